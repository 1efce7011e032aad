//! Frame data, measured by pressing a fighter's buttons in the real simulation.
//!
//! Nothing here reads a move's source, so the results are right for any moveset. For each of the
//! `slots`, which are the standard moves such as a jab, the `harness` gets the fighter ready and
//! presses the buttons. `whiff` records the move as it misses, with a log of its `hitboxes`.
//! `hit_search` uses `scan` to find where each of its hits lands, and `contact` runs a `trial`
//! against a dummy at each such place. `landing` measures an aerial's landing lag. `summary` is a
//! quicker measurement, from the miss alone.
//!
//! Items marked `#[doc(hidden)]` are how Passframe's own crates talk to each other, and may change
//! in any release.

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod bystanders;
mod contact;
mod harness;
mod hit_search;
mod hitboxes;
mod landing;
mod scan;
mod slots;
mod summary;
mod trial;
mod whiff;

use std::sync::Arc;

use passframe_runtime::bytecode::DocTopic;
use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{Event, Fault, Kind, Program, Simulation, World};
use serde::Serialize;

use contact::ContactData;
use harness::{ATTACKER, FaultResult, Harness, MoveStart};
use landing::LandingData;
use slots::{SLOTS, Slot, slots_of};
use whiff::Whiff;

#[doc(hidden)]
pub use slots::{Stance, slot_names};
#[doc(hidden)]
pub use summary::{Coverage, FormSummaries, MoveSummary, form_summaries, move_summaries};

/// The variables that describe how a fighter moves.
const ATTRIBUTES: [&str; 12] = [
    "weight",
    "walk_speed",
    "dash_speed",
    "run_speed",
    "air_speed",
    "gravity",
    "fall_speed",
    "fast_fall_speed",
    "jump_squat",
    "jump_speed",
    "short_hop_speed",
    "air_jumps",
];

/// One fighter's frame data. The fields are those of `passframe frames --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FrameData {
    pub fighter: String,
    /// The fighter's doc comment, on one line.
    pub description: Option<String>,
    /// The name and the value of each variable that describes how the fighter moves.
    #[serde(serialize_with = "serialize_as_map")]
    pub attributes: Vec<(&'static str, f32)>,
    pub moves: Vec<Move>,
}

/// One move's frame data. Frame 1 is the tick of the press, and ticks of hitlag are not counted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The standard name of the move, such as `Jab1`. A follow-up to another move, or a command's
    /// move, has the name of its subaction.
    pub name: String,
    /// What a player presses for the move, in words.
    pub input: String,
    /// The move's doc comment, on one line.
    pub description: Option<String>,
    /// The action, or state of the fighter, that the move starts.
    pub action: Option<String>,
    /// Every subaction, or timeline of frames, that the move plays.
    pub subactions: Vec<String>,
    /// The first active frame.
    pub startup: Option<u32>,
    pub active: Vec<Active>,
    /// The move's length in frames, or `None` if it is still going after ten seconds.
    pub total: Option<u32>,
    /// The first frame on which the player can act again, or `None` if that is not within a second
    /// of the move's end.
    pub first_actionable: Option<u32>,
    /// The most damage that one use does to a fighter who stands still.
    pub damage: Option<f32>,
    /// The ticks of lag from landing on an aerial's first active frame.
    pub landing_lag: Option<u32>,
    /// The frames on which a landing has less lag than `landing_lag`.
    pub autocancel: Vec<Frames>,
    /// Ticks by which the attacker can act before a defender who shielded the move's first swing,
    /// at the spacing where that swing is strongest.
    pub on_shield: Option<i32>,
    /// The least percent at which the move launches a middleweight from the middle of the stage
    /// through a blast line.
    pub ko_percent: Option<u32>,
    pub intangible: Vec<Frames>,
    pub armored: Vec<Frames>,
    #[serde(skip)]
    start: MoveStart,
}

/// A range of frames that includes both of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Frames {
    pub first: u32,
    pub last: u32,
}

/// A run of active frames over which the strongest hitbox that can land stays the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Active {
    #[serde(flatten)]
    pub frames: Frames,
    pub damage: f32,
    pub kind: ActiveKind,
}

/// How a run of active frames deals its damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ActiveKind {
    Hit,
    Grab,
    Throw,
    /// A hitbox of something that the move spawned.
    Projectile,
    /// A windbox, which only pushes.
    Wind,
}

/// Measures every move of a fighter, and stops at the first fault. A slot whose buttons start no
/// move is left out.
pub fn measure(program: &Arc<Program>, fighter: Kind) -> Result<FrameData, Box<Fault>> {
    let mut harness = Harness::new(program, fighter)?;
    let attacker = harness.tall.fighter(ATTACKER);
    let attributes =
        ATTRIBUTES.into_iter().filter_map(|name| Some((name, attacker.number(name)?))).collect();
    let mut moves = Vec::new();
    for slot in &slots_of(program, fighter) {
        add_slot(program, fighter, &mut harness, slot, Detail::Full, &mut moves)?;
    }
    Ok(FrameData {
        fighter: program.kind_name(fighter).into(),
        description: program.doc(fighter, &[DocTopic::Entity]).map(one_line),
        attributes,
        moves,
    })
}

/// How much of a move to measure.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Only what playing the move once shows, with nothing about hits or landings.
    Timing,
    Full,
}

/// Measures the move in one of the [`slot_names`], and its follow-ups.
#[doc(hidden)]
pub fn measure_slot(
    program: &Arc<Program>,
    fighter: Kind,
    slot_name: &str,
    detail: Detail,
) -> Result<Vec<Move>, Box<Fault>> {
    let mut moves = Vec::new();
    if let Some(slot) = SLOTS.iter().find(|slot| slot.name == Some(slot_name)) {
        add_slot(program, fighter, &mut Harness::new(program, fighter)?, slot, detail, &mut moves)?;
    }
    Ok(moves)
}

/// Adds a slot's move to `moves`, and then each follow-up that pressing the button again leads to.
fn add_slot(
    program: &Program,
    fighter: Kind,
    harness: &mut Harness,
    slot: &Slot,
    detail: Detail,
    moves: &mut Vec<Move>,
) -> FaultResult {
    let Some(mut start) = harness.prepare(slot)? else { return Ok(()) };
    let mut follow_up_name = None;
    let mut input = slot.input.to_string();
    while let Some(whiff) = Whiff::record(&mut harness.tall, &start)? {
        let is_listed =
            |name: &str| moves.iter().any(|other| other.subactions.iter().any(|it| it == name));
        let name = follow_up_name.or_else(|| whiff.listed_name(program, fighter, slot, is_listed));
        let Some(name) = name else { break };
        let follow_up = whiff.find_follow_up(&mut harness.tall, &start, moves)?;
        let mut contact = ContactData::default();
        let mut landing = LandingData::default();
        if detail == Detail::Full {
            contact = contact::measure(harness, &start, &whiff)?;
            landing = landing::measure(&mut harness.tall, &start, &whiff)?;
        }
        let follow_up_input = format!("{} again in {name}", slot.main_button().name());
        moves.push(Move {
            description: describe(program, fighter, &name, &whiff),
            name,
            input,
            startup: whiff.hitboxes.startup(),
            active: whiff.hitboxes.active_frames(&contact.shadowed_damages),
            action: whiff.action,
            subactions: whiff.subactions,
            total: whiff.total,
            first_actionable: whiff.first_actionable,
            damage: contact.damage,
            landing_lag: landing.lag,
            autocancel: landing.autocancel,
            on_shield: contact.on_shield,
            ko_percent: contact.ko_percent,
            intangible: whiff.intangible,
            armored: whiff.armored,
            start,
        });

        let Some(follow_up) = follow_up else { break };
        follow_up_name = Some(follow_up.subaction);
        input = follow_up_input;
        start = follow_up.start;
    }
    Ok(())
}

/// Finds a move's doc comment, on its subaction or, for a special, on its action.
fn describe(program: &Program, fighter: Kind, name: &str, whiff: &Whiff) -> Option<String> {
    let mut topics = Vec::new();
    if let Some(subaction) = whiff.main_subaction(name) {
        topics.push(DocTopic::Subaction(subaction));
    }
    // Other actions are shared by many moves, so their comments say nothing of this one.
    if name.ends_with("Special") && whiff.action.as_deref() == Some(name) {
        topics.push(DocTopic::Action(name.to_owned()));
    }
    program.doc(fighter, &topics).map(one_line)
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn serialize_as_map<S: serde::Serializer>(
    pairs: &[(&str, f32)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

/// Adds a frame to a sorted list of ranges, by extending the last range if the frame follows on
/// from it.
fn add_frame(ranges: &mut Vec<Frames>, frame: u32) {
    match ranges.last_mut() {
        Some(range) if range.last + 1 == frame => range.last = frame,
        _ => ranges.push(Frames { first: frame, last: frame }),
    }
}

impl Move {
    /// Plays the move's first `frames` frames as they were measured, and calls `on_frame` after
    /// each. A fault ends the replay early.
    #[doc(hidden)]
    pub fn replay(
        &self,
        program: &Arc<Program>,
        fighter: Kind,
        frames: u32,
        mut on_frame: impl FnMut(&Simulation, &World, &[Event]),
    ) {
        let Ok(mut harness) = Harness::new(program, fighter) else { return };
        let after_frame = |sandbox: &mut Sandbox, _| {
            let (simulation, world) = sandbox.simulation_and_world();
            on_frame(simulation, world, &sandbox.state.events);
            true
        };
        let _ = self.start.play(&mut harness.tall, frames, |_, _| {}, after_frame);
    }
}
