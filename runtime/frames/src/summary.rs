//! Move summaries: the quick part of frame data, which needs each slot (each standard move, such as
//! a jab) to be played only once, with nobody in its way.

use std::sync::Arc;

use passframe_runtime::sandbox::TestedHitbox;
use passframe_runtime::{Button, Kind, Program, Rect, Rules};

use crate::describe;
use crate::harness::Harness;
use crate::slots::{SLOTS, Slot, Stance};
use crate::whiff::Whiff;

/// A move's input, timing, range and strength.
#[derive(Clone, Debug)]
pub struct MoveSummary {
    /// The name of the move's slot.
    pub name: &'static str,
    /// What a player presses for the move, in words.
    pub input: &'static str,
    /// The move's doc comment, on one line.
    pub description: Option<String>,
    pub stance: Stance,
    /// The buttons to press together, for a fighter who faces right.
    pub buttons: &'static [Button],
    /// The subaction, or timeline of frames, that stands for the move.
    pub subaction: Option<String>,
    /// When and where the move can hit, or `None` if it has no hitboxes.
    pub coverage: Option<Coverage>,
    pub strength: Strength,
}

/// The frames and the space that a move's hitboxes cover.
#[derive(Clone, Copy, Debug)]
pub struct Coverage {
    /// The first active frame.
    pub first_frame: u32,
    /// The last frame of the last run of active frames to start.
    pub last_frame: u32,
    /// The box round all of the hitboxes, measured from where the fighter's feet began.
    pub bounds: Rect,
}

/// The greatest damage, knockback and radius among a move's hitboxes. A grab counts only for its
/// radius.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strength {
    pub damage: f32,
    /// The knockback on a middleweight at 0 percent.
    pub knockback: f32,
    pub radius: f32,
}

impl Strength {
    pub(crate) fn include(&mut self, hitbox: &TestedHitbox) {
        self.radius = self.radius.max(hitbox.radius);
        if !hitbox.is_grab {
            let knockback =
                Rules::default().reference_knockback(hitbox.damage, hitbox.knockback_params);
            self.damage = self.damage.max(hitbox.damage);
            self.knockback = self.knockback.max(knockback);
        }
    }
}

/// Summarises the move in each of a fighter's slots. A move that faults is left out.
pub fn move_summaries(program: &Arc<Program>, fighter: Kind) -> Vec<MoveSummary> {
    let Ok(mut harness) = Harness::new(program, fighter) else { return Vec::new() };
    SLOTS.iter().filter_map(|slot| summarize(program, fighter, &mut harness, slot)).collect()
}

fn summarize(
    program: &Program,
    fighter: Kind,
    harness: &mut Harness,
    slot: &Slot,
) -> Option<MoveSummary> {
    let Ok(Some(start)) = harness.prepare(slot) else { return None };
    let Ok(Some(whiff)) = Whiff::record(&mut harness.tall, &start) else { return None };
    Some(MoveSummary {
        name: slot.name,
        input: slot.input,
        description: describe(program, fighter, slot.name, &whiff),
        stance: slot.stance,
        buttons: slot.buttons,
        subaction: whiff.main_subaction(slot.name),
        coverage: whiff.hitboxes.coverage(),
        strength: whiff.hitboxes.strength,
    })
}
