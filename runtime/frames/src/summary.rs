//! Move summaries: the quick part of frame data, which needs each slot (each standard move, such as
//! a jab) to be played only once, with nobody in its way.

use std::collections::BTreeMap;
use std::sync::Arc;

use passframe_runtime::sandbox::TestedHitbox;
use passframe_runtime::{Button, Input, Kind, Program, Rect, Rules};

use crate::describe;
use crate::harness::Harness;
use crate::slots::{Slot, Stance, slots_of};
use crate::whiff::Whiff;

/// A move's input, timing, range and strength.
#[derive(Clone, Debug)]
pub struct MoveSummary {
    /// The name of the move's slot or, for a command's move, of its subaction.
    pub name: String,
    /// What a player presses for the move, in words.
    pub input: String,
    /// The move's doc comment, on one line.
    pub description: Option<String>,
    pub stance: Stance,
    /// Whether a `command`, such as a motion input, starts the move.
    pub is_command: bool,
    /// The buttons to press together, for a fighter who faces right.
    pub buttons: Vec<Button>,
    /// The inputs that come before `buttons`, one for each tick, if the move is a command's.
    pub lead_in: Vec<Input>,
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
        if !hitbox.is_grab && !hitbox.is_wind {
            let knockback =
                Rules::default().reference_knockback(hitbox.damage, hitbox.knockback_params);
            self.damage = self.damage.max(hitbox.damage);
            self.knockback = self.knockback.max(knockback);
        }
    }
}

/// The most work that summarising one fighter may cost, in instructions. A bundled fighter needs about
/// a tenth of this.
const MAX_WORK: u64 = 400_000_000;
/// The work of setting up the sandboxes for one form.
const SETUP_WORK: u64 = 2_000_000;

/// The moves of a fighter, and of every form that it can take.
#[doc(hidden)]
pub struct FormSummaries {
    pub moves: BTreeMap<Kind, Vec<MoveSummary>>,
    /// False if the fighter's scripts are so heavy that some moves were left out.
    pub is_complete: bool,
}

/// Summarises the move in each of a fighter's slots. A move that faults is left out.
pub fn move_summaries(program: &Arc<Program>, fighter: Kind) -> Vec<MoveSummary> {
    summarize_form(program, fighter, &mut 0)
}

/// Does the same as [`move_summaries`] for a fighter and then for each of its other forms.
#[doc(hidden)]
pub fn form_summaries(program: &Arc<Program>, fighter: Kind) -> FormSummaries {
    let other_forms = program.forms_of(fighter).into_iter().filter(|&form| form != fighter);
    let mut moves = BTreeMap::new();
    let mut work = 0;
    for form in std::iter::once(fighter).chain(other_forms) {
        if work <= MAX_WORK {
            moves.insert(form, summarize_form(program, form, &mut work));
        }
    }
    FormSummaries { moves, is_complete: work <= MAX_WORK }
}

/// Summarises moves until `work`, which this adds to, is above [`MAX_WORK`].
fn summarize_form(program: &Arc<Program>, fighter: Kind, work: &mut u64) -> Vec<MoveSummary> {
    *work += SETUP_WORK;
    let Ok(mut harness) = Harness::new(program, fighter) else { return Vec::new() };
    let mut summaries = Vec::new();
    for slot in slots_of(program, fighter) {
        if *work + harness.tall.work_done() > MAX_WORK {
            break;
        }
        let summary = summarize(program, fighter, &mut harness, slot, &summaries);
        summaries.extend(summary);
    }
    *work += harness.tall.work_done();
    summaries
}

fn summarize(
    program: &Program,
    fighter: Kind,
    harness: &mut Harness,
    slot: Slot,
    earlier: &[MoveSummary],
) -> Option<MoveSummary> {
    let Ok(Some(start)) = harness.prepare(&slot) else { return None };
    let Ok(Some(whiff)) = Whiff::record(&mut harness.tall, &start) else { return None };
    let is_listed =
        |name: &str| earlier.iter().any(|other| other.subaction.as_deref() == Some(name));
    let name = whiff.listed_name(program, fighter, &slot, is_listed)?;
    Some(MoveSummary {
        input: slot.input.into_owned(),
        description: describe(program, fighter, &name, &whiff),
        stance: slot.stance,
        is_command: slot.name.is_none(),
        buttons: slot.buttons.into_owned(),
        lead_in: slot.lead_in,
        subaction: whiff.main_subaction(&name),
        name,
        coverage: whiff.hitboxes.coverage(),
        strength: whiff.hitboxes.strength,
    })
}
