//! Aseprite's own files: visible layers flattened as the editor shows them, with tags and slices.
//!
//! The layout is that of `docs/ase-file-specs.md` in Aseprite's repository. The crates that read it
//! trust a file's sizes, and none draws all of z-indexes, flipped tiles and composited groups.

mod blend;
mod document;
mod flatten;
mod parse;

use glam::Vec2;

use crate::limits::FRAMES;
use crate::{Budget, MediaResult, Slice, SpriteSheet, Tag};
use document::{Document, SliceKeys, TagRange};

const DAMAGED: &str = "is not an Aseprite file, or is damaged";

pub(crate) fn read(bytes: &[u8], budget: &mut Budget) -> MediaResult<SpriteSheet> {
    let document = parse::parse(bytes)?;
    budget.spend_pixels(document.size, document.frames.len())?;
    let frames = flatten::flatten(&document, budget)?;
    let tags =
        document.tags.iter().map(|range| tag(range, &document)).collect::<MediaResult<_>>()?;
    let slices = document.slices.iter().filter_map(|keys| slice(keys, frames.len())).collect();
    Ok(SpriteSheet { frames, tags, slices })
}

/// Spells out a tag's direction and repeats as a list of steps.
fn tag(range: &TagRange, document: &Document) -> MediaResult<Tag> {
    // Deleting frames can leave a tag that reaches past the last.
    let last_frame = document.frames.len() - 1;
    let indexes = range.first.min(last_frame)..=range.last.min(last_frame);
    let mut pass: Vec<_> =
        indexes.map(|index| (index, document.frames[index].milliseconds)).collect();
    if pass.is_empty() {
        return Err(DAMAGED.into());
    }
    if range.starts_reversed {
        pass.reverse();
    }

    // A ping-pong shows each end once as it turns, and each way counts as a repeat.
    let bounces = range.is_ping_pong && pass.len() > 1;
    let looping = range.repeats == 0;
    let passes = if looping { 1 + u16::from(bounces) } else { range.repeats };
    let mut steps = pass.clone();
    for _ in 1..passes {
        if bounces {
            pass.reverse();
        }
        steps.extend(&pass[usize::from(bounces)..]);
        if steps.len() > 2 * FRAMES {
            return Err(format!("repeats the tag `{}` too often", range.name.escape_debug()));
        }
    }
    if bounces && looping {
        steps.pop();
    }
    Ok(Tag { name: range.name.clone(), steps, looping })
}

/// A key holds until the next, and the first holds before its own frame too.
fn slice(slice: &SliceKeys, frames: usize) -> Option<Slice> {
    let point = |frame: usize| {
        let later = slice.keys.partition_point(|key| key.frame <= frame);
        Some(slice.keys.get(later.saturating_sub(1))?.point)
    };
    let points: Option<Vec<Vec2>> = (0..frames).map(point).collect();
    Some(Slice { name: slice.name.clone(), points: points? })
}
