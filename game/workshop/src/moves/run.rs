//! One subaction, played through the real simulation, with or without a dummy.

use std::sync::Arc;

use glam::{Vec2, vec2};
use passframe_runtime::sandbox::{BLAST_ZONE, CallRecord, Sandbox};
use passframe_runtime::{Button, Entrance, Input, Program, WorldView};

pub(super) const SUBJECT: usize = 0;
pub(super) const DUMMY: usize = 1;

/// All that decides how a run goes.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Setup {
    pub(super) entity: String,
    pub(super) subaction: String,
    /// Where it starts. Above the floor it hovers.
    pub(super) place: Vec2,
    /// They go down on the first tick, and stay down.
    pub(super) held: Vec<Button>,
    pub(super) has_dummy: bool,
    pub(super) dummy: Dummy,
    /// What to `pass` to, after which tick.
    pub(super) pass: Option<(String, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Dummy {
    /// Ahead of the subject.
    pub(super) distance: f32,
    pub(super) weight: f32,
    pub(super) percent: f32,
}

impl Default for Dummy {
    fn default() -> Dummy {
        Dummy { distance: 30.0, weight: 100.0, percent: 60.0 }
    }
}

pub(super) struct Run {
    pub(super) rehearsal: Sandbox,
    /// How many have been played.
    pub(super) tick: u32,
    setup: Setup,
}

impl Run {
    pub(super) fn new(program: &Arc<Program>, setup: &Setup) -> Option<Run> {
        let kind = program.kinds(0).find(|&kind| program.kind_name(kind) == setup.entity)?;
        let dummy = program.library_kind("Fighter").filter(|_| setup.has_dummy);
        // They start far apart, so that nothing is hit on the tick in which they enter their actions.
        let cast =
            [(kind, vec2(-200.0, 0.0))].into_iter().chain(dummy.map(|it| (it, vec2(200.0, 0.0))));
        let mut rehearsal =
            Sandbox::new(program.clone(), &Vec::from_iter(cast), BLAST_ZONE).ok()?;
        rehearsal.set_position(SUBJECT, setup.place);
        if setup.place.y > 0.0 {
            rehearsal.set_variable(SUBJECT, "gravity", &[0]);
            rehearsal.set_variable(SUBJECT, "on_ground", &[0]);
        }
        if setup.has_dummy {
            let Dummy { distance, weight, percent } = setup.dummy;
            rehearsal.set_position(DUMMY, vec2(setup.place.x + distance, 0.0));
            rehearsal.set_variable(DUMMY, "weight", &[weight.to_bits()]);
            rehearsal.set_variable(DUMMY, "percent", &[percent.to_bits()]);
        }
        rehearsal.enter(SUBJECT, Entrance::Subaction(&setup.subaction, 1)).ok()?;
        rehearsal.record_calls(SUBJECT);
        Some(Run { rehearsal, tick: 0, setup: setup.clone() })
    }

    pub(super) fn now(&self) -> WorldView<'_> {
        let (simulation, world) = self.rehearsal.simulation_and_world();
        WorldView { simulation, world }
    }

    /// Gives what the subject ran.
    pub(super) fn step(&mut self) -> Vec<CallRecord> {
        if let Some((other, _)) = self.setup.pass.as_ref().filter(|pass| pass.1 == self.tick) {
            self.rehearsal.pass(SUBJECT, other);
        }
        let skipped = self.rehearsal.take_call_records();
        self.rehearsal.step(&[Input::holding(self.setup.held.iter().copied())]);
        self.tick += 1;
        skipped.into_iter().chain(self.rehearsal.take_call_records()).collect()
    }
}
