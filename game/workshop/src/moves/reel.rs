//! A whole run, written down: each tick, each event in its lane, and the dummy's flight.

use std::sync::Arc;

use glam::Vec2;
use passframe_runtime::builtins::BuiltinClass;
use passframe_runtime::sandbox::{CallRecord, VariableValue};
use passframe_runtime::{EventKind, Program, Value};

use super::run::{DUMMY, Run, SUBJECT, Setup};

/// Ticks of a move that never ends; for which its shots are followed after it; and the dummy's flight.
const LONGEST: u32 = 600;
const AFTERMATH: u32 = 40;
const FLIGHT: u32 = 300;
/// A script can make thousands of calls in a tick.
const MARKS: usize = 2000;

pub(super) struct Tick {
    pub(super) subaction: String,
    pub(super) frame: u32,
    /// No frame ran on it, because of hitlag or because the move is over.
    pub(super) is_still: bool,
    pub(super) readings: Vec<VariableValue>,
    open: Vec<i32>,
    /// The move has ended, and only its shots go on.
    is_after: bool,
}

/// What a `pass` made of an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fate {
    Played,
    /// Its list is shared, and ran on.
    Kept,
    /// It is lasting state of an arriving list, set by the skip.
    Rebuilt,
    /// It happens once, and was skipped; or its list left before it came.
    Dropped,
}

pub(super) struct Mark {
    pub(super) note: CallRecord,
    pub(super) lane: usize,
    pub(super) tick: u32,
    /// The last tick of the state that it sets, if it sets any.
    pub(super) until: Option<u32>,
    pub(super) fate: Fate,
}

pub(super) struct Lane {
    pub(super) name: String,
    /// The subaction that brought it.
    pub(super) subaction: String,
    /// The same for two subactions that share the list. None for actions and hooks.
    list: Option<u32>,
}

#[derive(Default)]
pub(super) struct Flight {
    /// The damage, the knockback and the hitstun of each hit.
    pub(super) hits: Vec<(f32, f32, i32)>,
    /// Its middle on each tick from the first hit, and whether it is still in hitstun.
    pub(super) path: Vec<(Vec2, bool)>,
    /// Whether it crossed a blast line with no chance to save itself, or only because it did nothing.
    pub(super) fall: Option<bool>,
}

#[derive(Default)]
pub(super) struct Reel {
    /// Never empty.
    pub(super) ticks: Vec<Tick>,
    pub(super) lanes: Vec<Lane>,
    pub(super) marks: Vec<Mark>,
    pub(super) flight: Flight,
    pub(super) fault: Option<String>,
}

impl Mark {
    pub(super) fn first(&self) -> Option<&Value> {
        self.note.call.args.first().map(|argument| &argument.1)
    }

    pub(super) fn label(&self) -> String {
        let args = &self.note.call.args;
        match (self.note.call.name, self.first()) {
            ("flag", Some(name)) if args[1].1 == Value::Bool(true) => name.to_string(),
            ("flag", Some(name)) => format!("{name} = {}", args[1].1),
            (name @ ("hitbox" | "clear_hitbox" | "speed"), Some(first))
            | (name, Some(first @ Value::Text(_))) => {
                format!("{name} {first}")
            }
            (name, _) => name.into(),
        }
    }

    fn sets_state(&self) -> bool {
        let ends_it = |value: &Value| matches!(value, Value::Bool(false) | Value::None);
        let call = &self.note.call;
        let is_off = call.name != "hitbox" && call.args.last().is_none_or(|last| ends_it(&last.1));
        self.note.class == BuiltinClass::Lasting && !call.name.starts_with("clear") && !is_off
    }

    fn sets_same(&self, other: &Mark) -> bool {
        let name = self.note.call.name;
        let is_one_of_many = matches!(name, "hitbox" | "flag" | "intangible_bone");
        name == other.note.call.name && (!is_one_of_many || self.first() == other.first())
    }
}

impl Reel {
    pub(super) fn new(program: &Arc<Program>, setup: &Setup) -> Option<Reel> {
        let mut reel = Reel::played(program, setup)?;
        if let Some((other, after)) = &setup.pass {
            let plain = Reel::played(program, &Setup { pass: None, ..setup.clone() })?;
            let kind = program.kinds(0).find(|&kind| program.kind_name(kind) == setup.entity)?;
            reel.judge(plain, &program.subaction_lists(kind, other), *after);
        }
        reel.measure_state(setup.pass.as_ref().map(|pass| pass.1));
        Some(reel)
    }

    fn played(program: &Arc<Program>, setup: &Setup) -> Option<Reel> {
        let (mut run, mut reel) = (Run::new(program, setup)?, Reel::default());
        reel.add_lanes(&run, &setup.subaction);
        let mut end = None::<u32>;
        while end.is_none_or(|end| run.tick < end + FLIGHT && setup.has_dummy)
            || reel.ticks.len() as u32 == run.tick
        {
            let was_frozen = run.rehearsal.fighter(SUBJECT).hitlag() > 0;
            let (notes, subject) = (run.step(), run.rehearsal.fighter(SUBJECT));
            let (subaction, frame) =
                (subject.subaction().unwrap_or_default().to_owned(), subject.frame());
            let has_looped = reel
                .ticks
                .last()
                .is_some_and(|last| last.subaction == subaction && frame < last.frame);
            let has_faulted = reel.fault.is_some();
            // An action that it has gone to is no part of it.
            let has_left = subject.action().is_some() && !reel.ticks.is_empty();
            if !reel.ticks.is_empty()
                && (subject.done() || has_looped || has_left || has_faulted || run.tick > LONGEST)
            {
                let is_over = has_looped || has_faulted;
                end.get_or_insert(if is_over {
                    run.tick.saturating_sub(AFTERMATH)
                } else {
                    run.tick
                });
            }
            let has_shots = run.rehearsal.entities().count() > 1 + usize::from(setup.has_dummy);
            let is_shown =
                end.is_none_or(|end| has_shots && subject.done() && run.tick < end + AFTERMATH);
            if is_shown && reel.ticks.len() as u32 + 1 == run.tick {
                let open = subject.placed_hitboxes().map(|hitbox| hitbox.0).collect();
                let (is_still, readings) =
                    (was_frozen || subject.done(), run.rehearsal.variable_values(SUBJECT));
                reel.add_lanes(&run, &subaction);
                let is_after = end.is_some();
                reel.ticks.push(Tick { subaction, frame, is_still, readings, open, is_after });
                notes.into_iter().for_each(|note| reel.add_mark(&run, note));
                reel.fault = reel.fault.or(run.rehearsal.fault().map(ToString::to_string));
            }
            if setup.has_dummy {
                reel.flight.follow(&run);
            }
        }
        Some(reel)
    }

    fn lane(&mut self, name: &str, subaction: &str, list: Option<u32>) -> usize {
        self.lanes.iter().position(|lane| lane.list == list).unwrap_or_else(|| {
            self.lanes.push(Lane { name: name.into(), subaction: subaction.into(), list });
            self.lanes.len() - 1
        })
    }

    fn add_lanes(&mut self, run: &Run, subaction: &str) {
        let lists = run
            .rehearsal
            .program()
            .subaction_lists(run.rehearsal.fighter(SUBJECT).kind(), subaction);
        lists.into_iter().for_each(|(name, list)| _ = self.lane(name, subaction, Some(list)));
    }

    fn add_mark(&mut self, run: &Run, note: CallRecord) {
        let subaction = note.subaction.clone().unwrap_or_default();
        let lists = run
            .rehearsal
            .program()
            .subaction_lists(run.rehearsal.fighter(SUBJECT).kind(), &subaction);
        let lane = match lists.into_iter().find(|list| Some(list.0) == note.call.list.as_deref()) {
            Some((name, list)) => self.lane(name, &subaction, Some(list)),
            None => self.lane("hooks", "", None),
        };
        let fate = match (note.is_skipped, note.class) {
            (false, _) => Fate::Played,
            (true, BuiltinClass::Once) => Fate::Dropped,
            (true, _) => Fate::Rebuilt,
        };
        // A skipped event is shown where its frame went by.
        let passed =
            self.ticks.iter().position(|tick| note.is_skipped && tick.frame >= note.call.frame);
        let tick = passed.map_or(run.tick, |index| index as u32 + 1);
        if self.marks.len() < MARKS {
            self.marks.push(Mark { note, lane, tick, until: None, fate });
        }
    }

    /// Sets a run with a `pass` beside the `plain` one without it.
    fn judge(&mut self, plain: Reel, arriving: &[(&str, u32)], after: u32) {
        let leaves =
            |lane: &Lane| lane.list.is_some_and(|list| arriving.iter().all(|it| it.1 != list));
        let stays = |lane: &Lane| {
            lane.list.is_some()
                && !leaves(lane)
                && plain.lanes.iter().any(|old| old.list == lane.list)
        };
        for mark in self
            .marks
            .iter_mut()
            .filter(|mark| mark.fate == Fate::Played && stays(&self.lanes[mark.lane]))
        {
            mark.fate = Fate::Kept;
        }
        for mark in plain.marks {
            let lane = &plain.lanes[mark.lane];
            if mark.tick > after && leaves(lane) {
                let lane = self.lane(&lane.name, &lane.subaction, lane.list);
                self.marks.push(Mark { lane, fate: Fate::Dropped, ..mark });
            }
        }
    }

    /// Finds how long each piece of lasting state stays. `passed` is the tick after which a `pass` was tried.
    fn measure_state(&mut self, passed: Option<u32>) {
        for index in 0..self.marks.len() {
            let (mark, later) = (&self.marks[index], &self.marks[index + 1..]);
            let start = mark.tick;
            if !mark.sets_state() || mark.fate == Fate::Dropped {
                continue;
            }
            let replaces = |other: &&Mark| {
                other.fate != Fate::Dropped
                    && (other.sets_same(mark) || other.note.call.name == "play")
            };
            let (next, is_rebuilt) = (later.iter().find(replaces), mark.fate == Fate::Rebuilt);
            let last = next.map_or(u32::MAX, |next| {
                if next.fate == Fate::Rebuilt {
                    passed.unwrap_or(next.tick)
                } else {
                    next.tick.saturating_sub(1)
                }
            });
            let first = passed.filter(|_| is_rebuilt).map_or(start, |passed| passed + 1);
            let holds = |&tick: &u32| {
                let now = &self.ticks[tick as usize - 1];
                let is_set = match (mark.note.call.name, mark.first()) {
                    ("hitbox", Some(Value::Int(id))) => now.open.contains(id),
                    ("flag", Some(Value::Text(name))) => now
                        .readings
                        .iter()
                        .any(|it| it.name == *name && it.value == mark.note.call.args[1].1),
                    _ => true,
                };
                is_set && tick <= last && !now.is_after
            };
            let until = (first..=self.ticks.len() as u32).take_while(holds).last();
            self.marks[index].until = until.or((!is_rebuilt).then_some(start));
        }
    }
}

impl Flight {
    fn follow(&mut self, run: &Run) {
        let (dummy, take) = (run.rehearsal.fighter(DUMMY), &run.rehearsal.state);
        for event in take.events.iter().filter(|event| event.entity == dummy.handle()) {
            match event.kind {
                _ if self.fall.is_some() => {}
                EventKind::Hit { damage, knockback, hitstun, .. } => {
                    self.hits.push((damage, knockback, hitstun))
                }
                EventKind::Knockout { position, .. } if !self.hits.is_empty() => {
                    self.fall = Some(take.hit_stats[DUMMY].knockouts > 0);
                    self.path.push((position, take.hit_stats[DUMMY].knockouts > 0));
                }
                _ => {}
            }
        }
        if !self.hits.is_empty() && self.fall.is_none() {
            self.path.push((dummy.bounds().centre(), take.hit_stats[DUMMY].in_combo));
        }
    }
}
