//! Frame data, measured by pressing a fighter's buttons in the real simulation.
//!
//! Nothing here reads a move's source, so it is right for any moveset: `slots` gets a fighter ready
//! and presses, `whiff` watches the move miss, `survey` finds where each of its hits lands, and
//! `contact` plays a `meeting` with a dummy at each such spot.

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod contact;
mod meeting;
mod reach;
mod scan;
mod slots;
mod survey;
mod whiff;

use std::sync::Arc;

use passframe_runtime::bytecode::DocTopic;
use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{Event, Fault, Kind, Program, Simulation, World};
use serde::Serialize;

#[doc(hidden)]
pub use {reach::MoveSummary, reach::move_summaries, slots::Stance, slots::slot_names};

use slots::{Attempt, Studio};

/// The variables that make up how a fighter moves.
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

/// Its fields are those of `passframe frames --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FrameData {
    pub fighter: String,
    /// Its doc comment, on one line.
    pub description: Option<String>,
    #[serde(serialize_with = "as_map")]
    pub attributes: Vec<(&'static str, f32)>,
    pub moves: Vec<Move>,
}

/// Frames count from 1, on the tick of the press, and leave out hitlag.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// Its slot's or, if it follows another move, its subaction's.
    pub name: String,
    /// How a player asks for it.
    pub input: String,
    pub description: Option<String>,
    /// The action that it starts, and every subaction that it plays.
    pub action: Option<String>,
    pub subactions: Vec<String>,
    /// The first active frame.
    pub startup: Option<u32>,
    pub active: Vec<Active>,
    /// None if it is still going after ten seconds.
    pub total: Option<u32>,
    /// None if the player cannot act again within a second of its end.
    pub first_actionable: Option<u32>,
    /// The most that one use does to a fighter who stands still.
    pub damage: Option<f32>,
    /// Ticks, for landing on its first active frame. A landing in `autocancel` takes fewer.
    pub landing_lag: Option<u32>,
    pub autocancel: Vec<Frames>,
    /// Ticks by which the attacker can act before a defender who shielded its first swing, at the
    /// spacing where that is strongest.
    pub on_shield: Option<i32>,
    /// The least percent at which it launches a middleweight from the middle through a blast line.
    pub ko_percent: Option<u32>,
    pub intangible: Vec<Frames>,
    pub armored: Vec<Frames>,
    #[serde(skip)]
    attempt: Attempt,
}

/// Both are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Frames {
    pub first: u32,
    pub last: u32,
}

/// Frames on which the strongest hitbox that can land stays the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Active {
    #[serde(flatten)]
    pub frames: Frames,
    pub damage: f32,
    pub kind: ActiveKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ActiveKind {
    Hit,
    Grab,
    Throw,
    /// A hitbox of something that the move spawned.
    Projectile,
}

fn as_map<S: serde::Serializer>(pairs: &[(&str, f32)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn describe(program: &Program, fighter: Kind, name: &str, whiff: &whiff::Whiff) -> Option<String> {
    // An action that many moves share says nothing of this one.
    let action = whiff.action.clone().filter(|action| action == name && name.ends_with("Special"));
    let topics = whiff
        .subaction(name)
        .map(DocTopic::Subaction)
        .into_iter()
        .chain(action.map(DocTopic::Action));
    program.doc(fighter, &topics.collect::<Vec<_>>()).map(one_line)
}

/// A move that no button of the fighter's starts is left out. It stops at the first fault.
pub fn measure(program: &Arc<Program>, fighter: Kind) -> Result<FrameData, Box<Fault>> {
    let mut studio = Studio::new(program, fighter)?;
    let attributes = ATTRIBUTES
        .into_iter()
        .filter_map(|name| Some((name, studio.open.fighter(0).number(name)?)));
    let (attributes, mut moves) = (attributes.collect(), Vec::<Move>::new());
    for slot in &slots::SLOTS {
        let mut next = studio
            .ready(slot)?
            .map(|attempt| (slot.name.to_owned(), slot.input.to_owned(), attempt));
        while let Some((name, input, attempt)) = next.take() {
            let Some(whiff) = whiff::watch(&mut studio.open, &attempt)? else { break };
            let is_new = |follow_up: &str| {
                moves.iter().all(|known| !known.subactions.iter().any(|played| played == follow_up))
            };
            next =
                whiff.follow_up(&mut studio.open, &attempt, is_new)?.map(|(follow_up, attempt)| {
                    (follow_up, format!("{} again in {name}", slot.button().name()), attempt)
                });
            let contact = contact::measure(&mut studio, &attempt, &whiff)?;
            let (landing_lag, autocancel) = whiff.landings(&mut studio.open, &attempt)?;
            moves.push(Move {
                description: describe(program, fighter, &name, &whiff),
                name,
                input,
                startup: whiff.active.first().map(|active| active.frames.first),
                active: whiff.active_without(&contact.covered),
                action: whiff.action,
                subactions: whiff.subactions,
                total: whiff.total,
                first_actionable: whiff.first_actionable,
                damage: contact.damage,
                landing_lag,
                autocancel,
                on_shield: contact.on_shield,
                ko_percent: contact.ko_percent,
                intangible: whiff.intangible,
                armored: whiff.armored,
                attempt,
            });
        }
    }
    Ok(FrameData {
        fighter: program.kind_name(fighter).into(),
        description: program.doc(fighter, &[DocTopic::Entity]).map(one_line),
        attributes,
        moves,
    })
}

impl Move {
    /// Plays it as it was measured, and shows `each` its first `frames` frames.
    #[doc(hidden)]
    pub fn replay(
        &self,
        program: &Arc<Program>,
        fighter: Kind,
        frames: u32,
        mut each: impl FnMut(&Simulation, &World, &[Event]),
    ) {
        let Ok(Studio { open: mut rehearsal, .. }) = Studio::new(program, fighter) else { return };
        let show = |rehearsal: &mut Sandbox, _| {
            let (simulation, world) = rehearsal.simulation_and_world();
            each(simulation, world, &rehearsal.state.events);
            true
        };
        _ = self.attempt.play(&mut rehearsal, frames, |_, _| {}, show);
    }
}
