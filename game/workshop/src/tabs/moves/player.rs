//! Seeking to any tick of a move, with its picture and its sound.

use std::sync::Arc;

use passframe_audio::Mixer;
use passframe_render::{MatchRenderer, RenderOptions};
use passframe_runtime::Program;

use super::recording::MoveRecording;
use super::simulation::{MoveSetup, MoveSimulation};
use crate::build::Build;

/// A seek over more ticks than this is a jump, and plays none of their sounds.
const MAX_AUDIBLE_SEEK_TICKS: u32 = 6;

/// One setup of a move in one build, with a simulation that follows the playhead.
pub(super) struct MovePlayer {
    program: Arc<Program>,
    pub(super) setup: MoveSetup,
    pub(super) recording: MoveRecording,
    pub(super) simulation: MoveSimulation,
    pub(super) renderer: MatchRenderer,
}

impl MovePlayer {
    /// Returns `None` if the entity cannot play the subaction.
    pub(super) fn new(build: &Build, setup: &MoveSetup) -> Option<MovePlayer> {
        let recording = MoveRecording::new(&build.program, setup)?;
        let simulation = MoveSimulation::new(&build.program, setup)?;
        let renderer = new_renderer(build, &simulation);
        let program = build.program.clone();
        Some(MovePlayer { program, setup: setup.clone(), recording, simulation, renderer })
    }

    pub(super) fn is_up_to_date(&self, build: &Build, setup: &MoveSetup) -> bool {
        Arc::ptr_eq(&self.program, &build.program) && self.setup == *setup
    }

    /// Simulates up to a tick. To go backward, the move is played again from the start.
    pub(super) fn seek(&mut self, build: &Build, tick: u32, mut mixer: Option<&mut Mixer>) {
        if tick < self.simulation.tick
            && let Some(simulation) = MoveSimulation::new(&build.program, &self.setup)
        {
            self.renderer = new_renderer(build, &simulation);
            self.simulation = simulation;
        }
        if tick > self.simulation.tick + MAX_AUDIBLE_SEEK_TICKS {
            mixer = None;
        }
        while self.simulation.tick < tick {
            self.simulation.step();
            let view = self.simulation.view();
            let events = &self.simulation.sandbox.state.events;
            self.renderer.update(view, events);
            if let Some(mixer) = &mut mixer {
                // Every sound is panned to the centre.
                mixer.update(view, events, |_| 0.0);
            }
        }
    }
}

/// Returns a renderer with no colour grade.
fn new_renderer(build: &Build, simulation: &MoveSimulation) -> MatchRenderer {
    let no_grade = "";
    MatchRenderer::with_grade(
        simulation.view(),
        build.art.clone(),
        RenderOptions::default(),
        no_grade,
    )
}
