//! The quick part of frame data: what each slot's buttons do when they hit nobody.

use std::sync::Arc;

use passframe_runtime::{Button, Kind, Program, Rect};

use crate::slots::{SLOTS, Stance, Studio};
use crate::{describe, whiff};

#[derive(Clone, Debug)]
pub struct Reach {
    pub name: &'static str,
    pub input: &'static str,
    pub description: Option<String>,
    pub stance: Stance,
    /// For a fighter who faces right.
    pub buttons: &'static [Button],
    pub subaction: Option<String>,
    /// Its first and last active frames, and all that its hitboxes cover, measured from the feet.
    pub hits: Option<(u32, u32, Rect)>,
}

/// A move that faults is left out.
pub fn reaches(program: &Arc<Program>, fighter: Kind) -> Vec<Reach> {
    let Ok(mut studio) = Studio::new(program, fighter) else { return Vec::new() };
    let each = SLOTS.iter().filter_map(|slot| {
        let attempt = studio.ready(slot).ok()??;
        let whiff = whiff::watch(&mut studio.open, &attempt).ok()??;
        let ends = whiff.active.first().zip(whiff.active.last());
        Some(Reach {
            name: slot.name,
            input: slot.input,
            description: describe(program, fighter, slot.name, &whiff),
            stance: slot.stance,
            buttons: slot.buttons,
            subaction: whiff.subaction(slot.name),
            hits: ends
                .zip(whiff.area)
                .map(|((first, last), area)| (first.frames.first, last.frames.last, area)),
        })
    });
    each.collect()
}
