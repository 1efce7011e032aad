//! Reading Aseprite files: visible layers flattened as the editor shows them, with tags and slices.
//!
//! A *tag* is a named range of frames, and a *slice* is a named rectangle. `parse` reads a file
//! into the types of `document`, and `flatten` draws its frames with the modes of `blend`.
//! `layers` chooses the layers of the art and of its hurtbox masks.
//!
//! The layout is that of `docs/ase-file-specs.md` in Aseprite's repository. The existing crates
//! that read it are not used, since they trust a file's sizes, and none draws all of z-indexes,
//! flipped tiles and composited groups.

mod blend;
mod document;
mod flatten;
mod layers;
mod parse;

use crate::limits;
use crate::{Budget, MediaResult, SheetOptions, Slice, SpriteSheet, Tag};
use document::{Document, SliceKeys, TagRange};
use layers::LayerChoice;

const DAMAGED: &str = "is not an Aseprite file, or is damaged";

pub(crate) fn read(
    bytes: &[u8],
    options: &SheetOptions,
    budget: &mut Budget,
) -> MediaResult<SpriteSheet> {
    let document = parse::parse(bytes, LayerChoice::Art(options))?;
    let frames = flatten::flatten(&document, budget)?;
    let masks = if options.reads_mask_layers {
        layers::read_masks(bytes, &document, options, budget)?
    } else {
        None
    };
    let mut tags = Vec::new();
    for range in &document.tags {
        tags.push(expand_tag(range, &document)?);
    }
    let slices =
        document.slices.iter().filter_map(|keys| expand_slice(keys, frames.len())).collect();
    let milliseconds = document.frames.iter().map(|frame| frame.milliseconds).collect();
    let layer_names = document.layers.iter().map(|layer| layer.name.clone()).collect();
    Ok(SpriteSheet { size: document.size, frames, milliseconds, masks, tags, slices, layer_names })
}

pub(crate) fn tag_names(bytes: &[u8]) -> Vec<String> {
    let Ok(document) = parse::parse(bytes, LayerChoice::None) else { return Vec::new() };
    document.tags.into_iter().map(|tag| tag.name).collect()
}

/// Spells out a tag's direction and repeats as a list of steps.
fn expand_tag(range: &TagRange, document: &Document) -> MediaResult<Tag> {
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
    let passes = match range.repeats {
        0 if bounces => 2,
        0 => 1,
        repeats => repeats,
    };
    let mut steps = pass.clone();
    for _ in 1..passes {
        if bounces {
            pass.reverse();
            steps.extend(&pass[1..]);
        } else {
            steps.extend(&pass);
        }
        // The limit leaves room for one ping-pong through the most frames that a sprite can have.
        if steps.len() > 2 * limits::FRAMES {
            return Err(format!("repeats the tag `{}` too often", range.name.escape_debug()));
        }
    }
    // The last step is the first frame again, which the loop is about to show.
    if bounces && looping {
        steps.pop();
    }
    Ok(Tag { name: range.name.clone(), steps, looping })
}

/// Spells out a slice's point on every frame, or returns `None` if it has no keys. A key holds
/// until the next, and the first holds before its own frame too.
fn expand_slice(slice: &SliceKeys, frame_count: usize) -> Option<Slice> {
    let mut points = Vec::new();
    for frame in 0..frame_count {
        let next_key = slice.keys.partition_point(|key| key.frame <= frame);
        points.push(slice.keys.get(next_key.saturating_sub(1))?.point);
    }
    Some(Slice { name: slice.name.clone(), points })
}
