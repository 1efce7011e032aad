//! One subaction, played in the real simulation, with or without a dummy.
//!
//! A subaction is a move's timeline of frames. The dummy is the standard library's `Fighter`, which
//! stands by to be hit.

use std::sync::Arc;

use glam::{Vec2, vec2};
use passframe_runtime::sandbox::{BLAST_ZONE, CallRecord, Sandbox};
use passframe_runtime::{Button, EntityView, Entrance, Input, Kind, Program, WorldView};

use crate::build::MOVESET_INDEX;

/// The port (the player's index) of the subject, which is the entity that performs the move.
pub(super) const SUBJECT_PORT: usize = 0;
pub(super) const DUMMY_PORT: usize = 1;

/// The subject and the dummy spawn this far to each side of the middle, so that nothing is hit on the
/// tick in which they enter their first actions. They are moved into position afterwards.
const SPAWN_X: f32 = 200.0;

/// Everything but the program that decides how a move plays out.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct MoveSetup {
    pub(crate) entity: String,
    pub(crate) subaction: String,
    /// The subject's starting position. A subject that starts above the floor hovers there.
    pub(crate) start_position: Vec2,
    /// The buttons that are pressed on the first tick, and stay down.
    pub(crate) held_buttons: Vec<Button>,
    pub(crate) has_dummy: bool,
    /// The dummy's settings, which are kept while the dummy is turned off.
    pub(crate) dummy: DummySetup,
    pub(crate) pass: Option<PassSetup>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct DummySetup {
    /// The distance in front of the subject, in pixels.
    pub(crate) distance: f32,
    pub(crate) weight: f32,
    pub(crate) percent: f32,
}

impl Default for DummySetup {
    fn default() -> DummySetup {
        DummySetup { distance: 30.0, weight: 100.0, percent: 60.0 }
    }
}

/// A `pass` that the subject is made to do during the move. It switches to another subaction, and
/// keeps the frame.
#[derive(Clone, PartialEq)]
pub(crate) struct PassSetup {
    /// The subaction to pass to.
    pub(crate) subaction: String,
    pub(crate) after_tick: u32,
}

impl MoveSetup {
    pub(super) fn find_entity(&self, program: &Program) -> Option<Kind> {
        program.kinds(MOVESET_INDEX).find(|&entity| program.kind_name(entity) == self.entity)
    }

    pub(super) fn dummy_position(&self) -> Vec2 {
        vec2(self.start_position.x + self.dummy.distance, 0.0)
    }

    /// Returns the tick after which the `pass` happens, if there is one.
    pub(super) fn pass_tick(&self) -> Option<u32> {
        self.pass.as_ref().map(|pass| pass.after_tick)
    }
}

pub(super) struct MoveSimulation {
    pub(super) sandbox: Sandbox,
    /// The number of ticks that have been played.
    pub(super) tick: u32,
    setup: MoveSetup,
}

impl MoveSimulation {
    /// Sets the scene for a move's first tick. Returns `None` if the entity cannot play the subaction.
    pub(super) fn new(program: &Arc<Program>, setup: &MoveSetup) -> Option<MoveSimulation> {
        let mut fighters = vec![(setup.find_entity(program)?, vec2(-SPAWN_X, 0.0))];
        if setup.has_dummy
            && let Some(dummy) = program.library_kind("Fighter")
        {
            fighters.push((dummy, vec2(SPAWN_X, 0.0)));
        }
        let mut sandbox = Sandbox::new(program.clone(), &fighters, BLAST_ZONE).ok()?;

        sandbox.set_position(SUBJECT_PORT, setup.start_position);
        // Variables are set as raw words, in which 0 is both 0.0 and false.
        if setup.start_position.y > 0.0 {
            sandbox.set_variable(SUBJECT_PORT, "gravity", &[0]);
            sandbox.set_variable(SUBJECT_PORT, "on_ground", &[0]);
        }
        if setup.has_dummy {
            sandbox.set_position(DUMMY_PORT, setup.dummy_position());
            sandbox.set_variable(DUMMY_PORT, "weight", &[setup.dummy.weight.to_bits()]);
            sandbox.set_variable(DUMMY_PORT, "percent", &[setup.dummy.percent.to_bits()]);
        }
        let first_frame = 1;
        sandbox.enter(SUBJECT_PORT, Entrance::Subaction(&setup.subaction, first_frame)).ok()?;
        sandbox.record_calls(SUBJECT_PORT);
        Some(MoveSimulation { sandbox, tick: 0, setup: setup.clone() })
    }

    pub(super) fn view(&self) -> WorldView<'_> {
        let (simulation, world) = self.sandbox.simulation_and_world();
        WorldView { simulation, world }
    }

    pub(super) fn subject(&self) -> EntityView<'_> {
        self.sandbox.fighter(SUBJECT_PORT)
    }

    /// Whether there is any entity besides the subject and the dummy.
    pub(super) fn has_projectiles(&self) -> bool {
        let fighter_count = if self.setup.has_dummy { 2 } else { 1 };
        self.sandbox.entities().count() > fighter_count
    }

    /// Returns the name and the id of each list (script) of one of the subject's subactions. Two
    /// subactions have an id in common only if they share that list.
    pub(super) fn subaction_lists(&self, subaction: &str) -> Vec<(&str, u32)> {
        self.sandbox.program().subaction_lists(self.subject().kind(), subaction)
    }

    /// Plays one tick, and returns the subject's calls. Those in frames that a `pass` skipped come first.
    pub(super) fn step(&mut self) -> Vec<CallRecord> {
        if let Some(pass) = &self.setup.pass
            && pass.after_tick == self.tick
        {
            self.sandbox.pass(SUBJECT_PORT, &pass.subaction);
        }
        let mut calls = self.sandbox.take_call_records();
        self.sandbox.step(&[Input::holding(self.setup.held_buttons.iter().copied())]);
        self.tick += 1;
        calls.extend(self.sandbox.take_call_records());
        calls
    }
}
