//! Move summaries: the quick part of frame data, which needs no dummy to be hit. CPU players, move
//! lists, fair play and the combo search all work from these.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use passframe_runtime::sandbox::TestedHitbox;
use passframe_runtime::{Input, Kind, Program, Rect, Rules};

use crate::data::Frames;
use crate::explore::{self, WorkLimits};
use crate::slots::Stance;

/// The work that summarising one fighter may cost, in instructions. A bundled fighter needs about a tenth
/// of each.
const LIMITS: WorkLimits = WorkLimits { slots: 400_000_000, total: 800_000_000 };

/// A move's input, timing, range and strength. Inputs are for a fighter who faces right.
#[derive(Clone, Debug)]
pub struct MoveSummary {
    /// The name of the move's slot or, if it has none, of its subaction.
    pub name: String,
    /// What a player presses for the move, in words.
    pub input: String,
    /// The move's doc comment, on one line.
    pub description: Option<String>,
    pub trigger: Trigger,
    /// The name of the move that this one comes out of.
    pub follows: Option<String>,
    /// Whether the move needs meter, or another move to have been used.
    pub needs_preparation: bool,
    /// The state from which the inputs start.
    pub stance: Stance,
    /// The input on each tick before frame 1, as for a command or for the moves that this one follows.
    pub lead_in: Vec<Input>,
    /// The inputs of the command that starts the move, one for each tick, if a command does.
    pub command: Vec<Input>,
    /// The input on each frame, until nothing more is pressed.
    pub inputs: Vec<Input>,
    /// The subaction, or timeline of frames, that stands for the move.
    pub subaction: Option<String>,
    /// Every subaction that the move plays when it misses.
    pub subactions: Vec<String>,
    /// The first frame on which the player can act again.
    pub first_actionable: Option<u32>,
    /// When and where the move can hit, or `None` if it has no hitboxes.
    pub coverage: Option<Coverage>,
    /// What the hitboxes cover on each active frame.
    pub areas: Vec<ActiveArea>,
    pub strength: Strength,
    /// The same move with its button held, if that makes it stronger.
    pub charged: Option<Box<MoveSummary>>,
    /// The frames on which being hit makes the fighter strike back.
    pub counter: Vec<Frames>,
    /// Whether one of the move's subactions can call `cpu_hint`.
    pub has_cpu_hint: bool,
}

/// What starts a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    /// A press in the move's stance.
    Press,
    /// A `command`, such as a motion input, in the move's stance.
    Command,
    /// Keeping another move's button down.
    Hold,
    /// An input in the course of another move.
    FollowUp,
    /// Landing, hitting or being hit in the course of another move.
    Contact,
}

impl MoveSummary {
    /// Whether the move starts straight from its stance, with frame 1 on the tick of the press.
    pub fn starts_from_stance(&self) -> bool {
        matches!(self.trigger, Trigger::Press | Trigger::Command | Trigger::Hold)
    }

    /// Returns the input of frame 1.
    pub fn press(&self) -> Input {
        self.inputs.first().copied().unwrap_or_default()
    }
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

/// What a move's own hitboxes, or its projectiles', cover on one frame. Positions are measured from
/// where the fighter's feet began.
#[derive(Clone, Copy, Debug)]
pub struct ActiveArea {
    pub frame: u32,
    pub bounds: Rect,
    /// Where the fighter's feet are on that frame.
    pub feet: Vec2,
    pub is_projectile: bool,
}

/// The greatest damage, knockback and radius among a move's hitboxes. A grab counts only for its
/// radius.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

    pub(crate) fn exceeds(self, other: Strength) -> bool {
        (self.damage, self.knockback) > (other.damage, other.knockback)
    }
}

/// Something that a fighter can do first, which leaves it changed or leaves an entity behind.
#[derive(Clone, Debug)]
pub struct Preparation {
    /// The name of the move that is used.
    pub name: String,
    /// Whether the move's button is held.
    pub is_held: bool,
    /// The input on each tick, from standing until the fighter stands again.
    pub inputs: Vec<Input>,
}

/// The moves of a fighter, and of every form that it can take.
#[derive(Clone, Debug, Default)]
pub struct FormSummaries {
    pub moves: BTreeMap<Kind, Vec<MoveSummary>>,
    /// What the first form can do to prepare.
    pub preparations: Vec<Preparation>,
    /// Whether the first form has a `meter`, which may give it more to do when it is full.
    pub has_meter: bool,
    /// False if the fighter's scripts are so heavy that some standard moves were left out.
    pub is_complete: bool,
}

/// Finds and summarises the moves of a fighter and of its other forms. A move that faults is left out.
pub fn form_summaries(program: &Arc<Program>, fighter: Kind) -> FormSummaries {
    let exploration = explore::explore(program, fighter, LIMITS, None);
    let mut summaries = FormSummaries {
        has_meter: explore::has_meter(program, fighter),
        is_complete: exploration.has_every_slot,
        ..FormSummaries::default()
    };
    for form in exploration.forms {
        if form.kind == fighter {
            summaries.preparations = form.preparations;
        }
        let moves = form.moves.into_iter().map(|found| found.summary);
        summaries.moves.insert(form.kind, moves.collect());
    }
    summaries
}
