//! The hits that the dummy takes, and the path on which they launch it.

use glam::Vec2;
use passframe_runtime::EventKind;

use crate::tabs::moves::simulation::{DUMMY_PORT, MoveSimulation};

#[derive(Default)]
pub(crate) struct Trajectory {
    pub(crate) hits: Vec<DummyHit>,
    /// A point for each tick from the first hit on.
    pub(crate) path: Vec<PathPoint>,
    /// How the dummy crossed a blast line, if it did. The path ends there.
    pub(crate) blast_exit: Option<BlastExit>,
}

pub(crate) struct DummyHit {
    pub(crate) damage: f32,
    pub(crate) knockback: f32,
    pub(crate) hitstun: i32,
}

pub(crate) struct PathPoint {
    /// The centre of the dummy, in the world.
    pub(crate) position: Vec2,
    /// Whether the dummy has had no chance to act since the last hit.
    pub(crate) is_in_hitstun: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BlastExit {
    /// The dummy had no chance to save itself.
    Knockout,
    /// The dummy fell only because it did nothing.
    Avoidable,
}

impl Trajectory {
    /// Adds what happened to the dummy on the tick that has just been played.
    pub(super) fn record_tick(&mut self, simulation: &MoveSimulation) {
        if self.blast_exit.is_some() {
            return;
        }
        let dummy = simulation.sandbox.fighter(DUMMY_PORT);
        let state = &simulation.sandbox.state;
        let stats = &state.hit_stats[DUMMY_PORT];
        for event in state.events.iter().filter(|event| event.entity == dummy.handle()) {
            match event.kind {
                EventKind::Hit { damage, knockback, hitstun, .. } => {
                    self.hits.push(DummyHit { damage, knockback, hitstun });
                }
                EventKind::Knockout { position, .. } if !self.hits.is_empty() => {
                    // The event comes with any fall, but the count has only those that could not be
                    // avoided.
                    let is_knockout = stats.knockouts > 0;
                    let exit = if is_knockout { BlastExit::Knockout } else { BlastExit::Avoidable };
                    self.blast_exit = Some(exit);
                    self.path.push(PathPoint { position, is_in_hitstun: is_knockout });
                    return;
                }
                _ => {}
            }
        }
        if !self.hits.is_empty() {
            let position = dummy.bounds().centre();
            self.path.push(PathPoint { position, is_in_hitstun: stats.in_combo });
        }
    }
}
