//! A record of a whole move: each tick, each event in its lane, and the dummy's trajectory.
//!
//! The subject is the entity that plays the move. Each list, which is one script of a subaction,
//! has a lane on the timeline. `event` describes the events and what a `pass` to another subaction
//! does to them, and `trajectory` follows the dummy that the move hits.
//!
//! Ticks count from 1.

mod event;
mod trajectory;

use std::sync::Arc;

pub(crate) use event::{PassOutcome, TimelineEvent};
use passframe_runtime::builtins::BuiltinClass;
use passframe_runtime::inspect::VariableValue;
use passframe_runtime::sandbox::CallRecord;
use passframe_runtime::{Program, Value};
pub(crate) use trajectory::{BlastExit, Trajectory};

use super::simulation::{MoveSetup, MoveSimulation};

/// A move that never ends is cut off after this many ticks.
const MAX_MOVE_TICKS: u32 = 600;
/// The time for which a move's projectiles are recorded after the move has ended.
const PROJECTILE_TAIL_TICKS: u32 = 40;
/// The time for which the dummy is followed after the move has ended.
const DUMMY_TAIL_TICKS: u32 = 300;
/// A script can make thousands of calls in a tick, so events past this number are left out.
const MAX_EVENTS: usize = 2000;

#[derive(Default)]
pub(crate) struct MoveRecording {
    /// The recorded ticks, of which there is always at least one.
    pub(crate) ticks: Vec<RecordedTick>,
    pub(crate) lanes: Vec<Lane>,
    pub(crate) events: Vec<TimelineEvent>,
    pub(crate) trajectory: Trajectory,
    /// The message of the fault (a script's runtime error) that ended the move, if there was one.
    pub(crate) fault: Option<String>,
}

/// The subject at the end of one tick.
pub(crate) struct RecordedTick {
    pub(crate) subaction: String,
    pub(crate) frame: u32,
    /// Whether no frame ran on this tick, because of hitlag or because the move was over.
    pub(crate) is_stalled: bool,
    /// The subject's variables and flags, which are in the same order on every tick.
    pub(crate) variables: Vec<VariableValue>,
    open_hitbox_ids: Vec<i32>,
    /// Whether the move had ended, and only its projectiles were still going.
    is_after_move: bool,
}

/// A row of the timeline, which holds the events of one list.
pub(crate) struct Lane {
    pub(crate) name: String,
    /// The first subaction in the recording that has the list.
    pub(crate) subaction: String,
    /// The list's id, which is the same in subactions that share the list. This is `None` for the
    /// lane of actions and hooks.
    list_id: Option<u32>,
}

impl RecordedTick {
    /// Whether the hitbox or the flag that an event set is still so. Other state cannot be checked,
    /// and is taken to hold.
    fn still_has_state_of(&self, event: &TimelineEvent) -> bool {
        match (event.name(), event.argument(0)) {
            ("hitbox", Some(Value::Int(id))) => self.open_hitbox_ids.contains(id),
            ("flag", Some(Value::Text(flag))) => self.variables.iter().any(|variable| {
                variable.name == *flag && Some(&variable.value) == event.argument(1)
            }),
            _ => true,
        }
    }
}

impl MoveRecording {
    /// Plays and records a move. Returns `None` if the entity cannot play the subaction.
    pub(crate) fn new(program: &Arc<Program>, setup: &MoveSetup) -> Option<MoveRecording> {
        let mut recording = MoveRecording::record(program, setup)?;
        if let Some(pass) = &setup.pass {
            let baseline =
                MoveRecording::record(program, &MoveSetup { pass: None, ..setup.clone() })?;
            let new_lists = program.subaction_lists(setup.find_entity(program)?, &pass.subaction);
            let new_list_ids: Vec<_> = new_lists.into_iter().map(|(_, id)| id).collect();
            recording.mark_kept_events(&baseline, &new_list_ids);
            recording.add_dropped_events(baseline, &new_list_ids, pass.after_tick);
        }
        for index in 0..recording.events.len() {
            recording.events[index].last_tick = recording.find_last_tick(index, setup.pass_tick());
        }
        Some(recording)
    }

    pub(crate) fn tick_count(&self) -> u32 {
        self.ticks.len() as u32
    }

    /// Returns the record of a tick, which must be within `1..=tick_count()`.
    pub(crate) fn tick(&self, tick: u32) -> &RecordedTick {
        &self.ticks[tick as usize - 1]
    }

    /// Plays a move to its end, and then for as long as its projectiles or the dummy are followed.
    fn record(program: &Arc<Program>, setup: &MoveSetup) -> Option<MoveRecording> {
        let mut simulation = MoveSimulation::new(program, setup)?;
        let mut recording = MoveRecording::default();
        recording.add_lanes(&simulation, &setup.subaction);
        let mut end_tick: Option<u32> = None;
        loop {
            // Once a tick has been left out, no later one is recorded.
            let is_recording = recording.tick_count() == simulation.tick;
            let is_following_dummy = end_tick.is_none_or(|end_tick| {
                setup.has_dummy && simulation.tick < end_tick + DUMMY_TAIL_TICKS
            });
            if !is_recording && !is_following_dummy {
                return Some(recording);
            }

            let was_in_hitlag = simulation.subject().hitlag() > 0;
            let calls = simulation.step();
            if end_tick.is_none() {
                end_tick = recording.detect_end(&simulation);
            }
            let subject = simulation.subject();
            let is_of_interest = end_tick.is_none_or(|end_tick| {
                let is_in_tail = simulation.tick < end_tick + PROJECTILE_TAIL_TICKS;
                is_in_tail && subject.done() && simulation.has_projectiles()
            });
            if is_recording && is_of_interest {
                let tick = RecordedTick {
                    subaction: subject.subaction().unwrap_or_default().to_owned(),
                    frame: subject.frame(),
                    is_stalled: was_in_hitlag || subject.done(),
                    variables: subject.variables(),
                    open_hitbox_ids: subject.placed_hitboxes().map(|hitbox| hitbox.id).collect(),
                    is_after_move: end_tick.is_some(),
                };
                recording.add_tick(&simulation, tick, calls);
            }
            if setup.has_dummy {
                recording.trajectory.record_tick(&simulation);
            }
        }
    }

    /// If the move ended on the tick that has just been played, returns the tick that
    /// [`PROJECTILE_TAIL_TICKS`] and [`DUMMY_TAIL_TICKS`] count from. A move cannot end on its
    /// first tick.
    fn detect_end(&self, simulation: &MoveSimulation) -> Option<u32> {
        let previous = self.ticks.last()?;
        let subject = simulation.subject();
        let has_looped = previous.subaction == subject.subaction().unwrap_or_default()
            && subject.frame() < previous.frame;
        if has_looped || self.fault.is_some() {
            // The end is dated earlier, so that the time for projectiles is already used up.
            return Some(simulation.tick.saturating_sub(PROJECTILE_TAIL_TICKS));
        }
        // The subaction plays with no action running, so any action is one that it has gone to.
        // That is no part of the move.
        let has_left = subject.action().is_some();
        let has_ended = subject.done() || has_left || simulation.tick > MAX_MOVE_TICKS;
        has_ended.then_some(simulation.tick)
    }

    fn add_tick(
        &mut self,
        simulation: &MoveSimulation,
        tick: RecordedTick,
        calls: Vec<CallRecord>,
    ) {
        self.add_lanes(simulation, &tick.subaction);
        self.ticks.push(tick);
        for call in calls {
            self.add_event(simulation, call);
        }
        if self.fault.is_none() {
            self.fault = simulation.sandbox.fault().map(ToString::to_string);
        }
    }

    /// Returns the index of a list's lane, and adds the lane if there is none yet.
    fn ensure_lane(&mut self, name: &str, subaction: &str, list_id: Option<u32>) -> usize {
        if let Some(index) = self.lanes.iter().position(|lane| lane.list_id == list_id) {
            return index;
        }
        self.lanes.push(Lane { name: name.into(), subaction: subaction.into(), list_id });
        self.lanes.len() - 1
    }

    /// Gives each of a subaction's lists a lane, even if it has no events.
    fn add_lanes(&mut self, simulation: &MoveSimulation, subaction: &str) {
        for (name, list_id) in simulation.subaction_lists(subaction) {
            self.ensure_lane(name, subaction, Some(list_id));
        }
    }

    fn add_event(&mut self, simulation: &MoveSimulation, record: CallRecord) {
        let subaction = record.subaction.as_deref().unwrap_or_default();
        let lists = simulation.subaction_lists(subaction);
        let list = lists.into_iter().find(|&(name, _)| record.call.list.as_deref() == Some(name));
        let lane = match list {
            Some((name, list_id)) => self.ensure_lane(name, subaction, Some(list_id)),
            // Calls from actions and hooks share a lane, which has no subaction and no list.
            None => self.ensure_lane("hooks", "", None),
        };

        let mut tick = simulation.tick;
        let mut outcome = PassOutcome::Played;
        if record.is_skipped {
            outcome = match record.class {
                BuiltinClass::Once => PassOutcome::Dropped,
                _ => PassOutcome::Rebuilt,
            };
            // A skipped event is shown on the tick on which its frame went by.
            if let Some(index) = self.ticks.iter().position(|tick| tick.frame >= record.call.frame)
            {
                tick = index as u32 + 1;
            }
        }
        if self.events.len() < MAX_EVENTS {
            self.events.push(TimelineEvent { record, lane, tick, last_tick: None, outcome });
        }
    }

    /// Marks the events of lists that run on both sides of a `pass`. The `baseline` is the same move
    /// with no pass, and `new_list_ids` are the lists of the subaction that is passed to.
    fn mark_kept_events(&mut self, baseline: &MoveRecording, new_list_ids: &[u32]) {
        for event in &mut self.events {
            let Some(list_id) = self.lanes[event.lane].list_id else { continue };
            let is_shared = new_list_ids.contains(&list_id)
                && baseline.lanes.iter().any(|lane| lane.list_id == Some(list_id));
            if is_shared && event.outcome == PassOutcome::Played {
                event.outcome = PassOutcome::Kept;
            }
        }
    }

    /// Adds the events of the `baseline` that never came, because the `pass` stopped their lists.
    fn add_dropped_events(
        &mut self,
        baseline: MoveRecording,
        new_list_ids: &[u32],
        pass_tick: u32,
    ) {
        for event in baseline.events {
            let old_lane = &baseline.lanes[event.lane];
            let is_stopped = old_lane.list_id.is_some_and(|id| !new_list_ids.contains(&id));
            if is_stopped && event.tick > pass_tick {
                let lane = self.ensure_lane(&old_lane.name, &old_lane.subaction, old_lane.list_id);
                self.events.push(TimelineEvent { lane, outcome: PassOutcome::Dropped, ..event });
            }
        }
    }

    /// Finds the last tick on which the state that an event sets still holds. Returns `None` if the
    /// event sets no state, or if its state was rebuilt by the `pass` and held on no tick after that.
    fn find_last_tick(&self, event_index: usize, pass_tick: Option<u32>) -> Option<u32> {
        let event = &self.events[event_index];
        if !event.starts_state() || event.outcome == PassOutcome::Dropped {
            return None;
        }

        // A rebuilt event takes effect at the pass, although it is shown on an earlier tick.
        let is_rebuilt = event.outcome == PassOutcome::Rebuilt;
        let first_tick = match pass_tick {
            Some(pass_tick) if is_rebuilt => pass_tick + 1,
            _ => event.tick,
        };
        let replacement = self.events[event_index + 1..].iter().find(|later| later.replaces(event));
        // The state can hold only until just before its replacement takes effect.
        let limit = match replacement {
            Some(later) if later.outcome == PassOutcome::Rebuilt => pass_tick.unwrap_or(later.tick),
            Some(later) => later.tick.saturating_sub(1),
            None => u32::MAX,
        };

        let mut last_tick = if is_rebuilt { None } else { Some(event.tick) };
        for tick in first_tick..=limit.min(self.tick_count()) {
            let recorded = self.tick(tick);
            if recorded.is_after_move || !recorded.still_has_state_of(event) {
                break;
            }
            last_tick = Some(tick);
        }
        last_tick
    }
}
