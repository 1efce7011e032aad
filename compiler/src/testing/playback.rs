//! The world that a test drives, with the buttons that it holds and a record of what has happened.
//!
//! A *port* is a player's index, a *handle* is a script's reference to an entity, and a *fault* is
//! a run-time error in a script.

use glam::Vec2;
use passframe_runtime::bytecode::Word;
use passframe_runtime::sandbox::{Sandbox, SandboxState};
use passframe_runtime::{Button, Command, EventKind, Input, TICKS_PER_SECOND};

use super::interpreter::{Eval, test_failure};
use super::timeline::Timeline;
use crate::limits;
use crate::source::Span;

/// The ticks that are played after a failure, so that the timeline can show what came next.
const TICKS_AFTER_FAILURE: u32 = 10;

/// A script that logs on every tick would otherwise bury the test's result.
const MAX_SCRIPT_LOGS: usize = 100;

/// A sandbox that a test plays one tick at a time.
pub(super) struct Playback {
    pub(super) sandbox: Sandbox,
    /// The handle of each fighter, indexed by port. The first is the entity under test.
    pub(super) fighters: Vec<Word>,
    /// The controller of each fighter, indexed by port.
    pub(super) controllers: Vec<ScriptedController>,
    /// The ticks played since the test started or last called `restart`.
    pub(super) ticks: u32,
    /// The entities spawned since the start or the last `restart`, oldest first.
    spawned: Vec<SpawnedEntity>,
    timeline: Timeline,
    /// What the test and the entities' scripts have logged, in order.
    pub(super) logs: Vec<String>,
    script_log_count: usize,
    /// The state that `restart` goes back to.
    initial_state: SandboxState,
    /// What remains of [`limits::TEST_TICKS`]. A `restart` does not refill it.
    ticks_left: u32,
}

/// The input that a test gives to one fighter.
#[derive(Clone, Default)]
pub(super) struct ScriptedController {
    /// The buttons that stay down until they are released.
    held: Vec<Button>,
    /// The buttons that are down for the next tick only.
    tapped: Vec<Button>,
    /// The stick's position. At zero, the direction buttons move the stick.
    pub(super) stick: Vec2,
}

#[derive(PartialEq)]
struct SpawnedEntity {
    kind: Word,
    handle: Word,
}

impl ScriptedController {
    pub(super) fn tap(&mut self, button: Button) {
        if !self.tapped.contains(&button) {
            self.tapped.push(button);
        }
    }

    pub(super) fn press(&mut self, button: Button) {
        if !self.held.contains(&button) {
            self.held.push(button);
        }
    }

    pub(super) fn release(&mut self, button: Button) {
        self.held.retain(|&held| held != button);
    }

    fn input(&self) -> Input {
        let input = Input::holding(self.held.iter().chain(&self.tapped).copied());
        if self.stick == Vec2::ZERO { input } else { input.with_stick(self.stick) }
    }
}

impl Playback {
    /// `titles` has the heading of each fighter's column in the timeline, in order of port.
    pub(super) fn new(sandbox: Sandbox, titles: Vec<String>) -> Playback {
        let fighter_count = titles.len();
        Playback {
            fighters: (0..fighter_count)
                .map(|port| sandbox.fighter(port).handle().word())
                .collect(),
            controllers: vec![ScriptedController::default(); fighter_count],
            ticks: 0,
            spawned: Vec::new(),
            timeline: Timeline::new(titles),
            logs: Vec::new(),
            script_log_count: 0,
            initial_state: sandbox.state.clone(),
            ticks_left: limits::TEST_TICKS,
            sandbox,
        }
    }

    /// Returns the handle of the entity that the test is written in.
    pub(super) fn tested_fighter(&self) -> Word {
        self.fighters[0]
    }

    /// Returns each fighter's input for the next tick.
    pub(super) fn next_inputs(&self) -> Vec<Input> {
        self.controllers.iter().map(ScriptedController::input).collect()
    }

    /// Lists the handles of the entities of one kind that have been spawned, oldest first.
    pub(super) fn spawned_handles(&self, kind: Word) -> impl DoubleEndedIterator<Item = Word> {
        self.spawned.iter().filter(move |entity| entity.kind == kind).map(|entity| entity.handle)
    }

    /// Plays a command's steps for a fighter, and taps the buttons of its last tick for the next.
    pub(super) fn enter_command(&mut self, port: usize, command: &Command, span: Span) -> Eval {
        let faces_left = self.sandbox.fighter(port).facing() < 0.0;
        for (index, input) in command.inputs(faces_left).into_iter().enumerate() {
            if index > 0 {
                self.play_tick(span)?;
            }
            for button in input.buttons() {
                self.controllers[port].tap(button);
            }
        }
        Ok(())
    }

    /// Plays one tick. A fault, or running out of ticks, fails the test at `span`.
    pub(super) fn play_tick(&mut self, span: Span) -> Eval {
        if self.ticks_left == 0 {
            let minutes = limits::TEST_TICKS / TICKS_PER_SECOND / 60;
            let message = format!("a test can play for at most {minutes} minutes");
            return Err(test_failure(span, message).into());
        }
        self.ticks_left -= 1;
        self.step();
        self.observe_tick(span)
    }

    /// Notes the entities that the last tick spawned, and fails the test at `span` if it had a
    /// fault.
    pub(super) fn observe_tick(&mut self, span: Span) -> Eval {
        for (kind, handle) in self.sandbox.slot_occupants() {
            let entity = SpawnedEntity { kind: kind.word(), handle: handle.word() };
            // An entity that is still in the world is usually recent, so the search starts from the
            // end.
            let is_recorded = || self.spawned.iter().rev().any(|earlier| *earlier == entity);
            if !self.fighters.contains(&entity.handle) && !is_recorded() {
                self.spawned.push(entity);
            }
        }
        match self.sandbox.fault() {
            Some(fault) => Err(test_failure(span, fault).label("while the test was here").into()),
            None => Ok(()),
        }
    }

    /// Puts the world, the controllers and the records back as they were when the test started.
    pub(super) fn restart(&mut self, span: Span) -> Eval {
        self.sandbox.state.clone_from(&self.initial_state);
        self.controllers.fill(ScriptedController::default());
        self.ticks = 0;
        self.spawned.clear();
        self.timeline.clear();
        self.observe_tick(span)
    }

    /// Marks the current tick as that of the failure, plays a few more, and renders the timeline.
    pub(super) fn finish_timeline(mut self) -> String {
        self.timeline.mark_failure(self.ticks, &self.sandbox);
        for _ in 0..TICKS_AFTER_FAILURE {
            self.step();
        }
        self.timeline.to_string()
    }

    /// Steps the sandbox with the controllers' input, and records the tick in the timeline.
    fn step(&mut self) {
        let inputs = self.next_inputs();
        self.sandbox.step(&inputs);
        for controller in &mut self.controllers {
            controller.tapped.clear();
        }
        self.ticks += 1;
        self.timeline.record(self.ticks, &self.sandbox, &inputs);
        self.record_script_logs();
    }

    fn record_script_logs(&mut self) {
        for event in &self.sandbox.state.events {
            let EventKind::Log(value) = &event.kind else { continue };
            let source = self.sandbox.program().kind_name(event.source);
            match self.script_log_count {
                ..MAX_SCRIPT_LOGS => {
                    self.logs.push(format!("tick {}, {source}: {value}", self.ticks))
                }
                MAX_SCRIPT_LOGS => self.logs.push("(later logs from scripts are left out)".into()),
                _ => return,
            }
            self.script_log_count += 1;
        }
    }
}
