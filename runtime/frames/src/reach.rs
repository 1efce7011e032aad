//! The quick part of frame data: what each slot's buttons do when they hit nobody.

use std::sync::Arc;

use passframe_runtime::sandbox::TestedHitbox;
use passframe_runtime::{Button, Kind, Program, Rect, Rules};

use crate::slots::{SLOTS, Stance, Studio};
use crate::{describe, whiff};

#[derive(Clone, Debug)]
pub struct MoveSummary {
    pub name: &'static str,
    pub input: &'static str,
    pub description: Option<String>,
    pub stance: Stance,
    /// For a fighter who faces right.
    pub buttons: &'static [Button],
    pub subaction: Option<String>,
    /// Its first and last active frames, and all that its hitboxes cover, measured from the feet.
    pub coverage: Option<(u32, u32, Rect)>,
    pub strength: Strength,
}

/// The most of each that any of a move's hitboxes has. A grab counts only for its radius.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strength {
    pub damage: f32,
    /// On a middleweight at 0 percent.
    pub knockback: f32,
    pub radius: f32,
}

impl Strength {
    pub(crate) fn note(&mut self, hitbox: &TestedHitbox) {
        self.radius = self.radius.max(hitbox.radius);
        if !hitbox.is_grab {
            let knockback =
                Rules::default().reference_knockback(hitbox.damage, hitbox.knockback_params);
            self.damage = self.damage.max(hitbox.damage);
            self.knockback = self.knockback.max(knockback);
        }
    }
}

/// A move that faults is left out.
pub fn move_summaries(program: &Arc<Program>, fighter: Kind) -> Vec<MoveSummary> {
    let Ok(mut studio) = Studio::new(program, fighter) else { return Vec::new() };
    let each = SLOTS.iter().filter_map(|slot| {
        let attempt = studio.ready(slot).ok()??;
        let whiff = whiff::watch(&mut studio.open, &attempt).ok()??;
        let ends = whiff.active.first().zip(whiff.active.last());
        Some(MoveSummary {
            name: slot.name,
            input: slot.input,
            description: describe(program, fighter, slot.name, &whiff),
            stance: slot.stance,
            buttons: slot.buttons,
            subaction: whiff.subaction(slot.name),
            strength: whiff.strength,
            coverage: ends
                .zip(whiff.area)
                .map(|((first, last), area)| (first.frames.first, last.frames.last, area)),
        })
    });
    each.collect()
}
