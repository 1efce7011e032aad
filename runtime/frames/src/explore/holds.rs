//! Finding what comes of keeping a move's button down: a charge, or another move.

use passframe_runtime::Input;

use super::survey::for_each_branch;
use super::{Explorer, Performance, Route};
use crate::harness::MoveStart;
use crate::inputs::is_free_to_act;
use crate::summary::Trigger;

/// The longest that a button is held for, in ticks.
pub(super) const MAX_HOLD: u32 = 300;
/// The ticks for which a button is held to see whether its move watches it.
const PROBING_HOLD: u32 = 30;
/// How many lengths of hold are tried, from a tap up to the longest that makes a difference.
const HOLD_SAMPLES: u32 = 6;

impl Explorer<'_> {
    pub(super) fn add_holds(&mut self, index: usize, route: &Route) {
        let start = self.form.moves[index].tapped.start.clone();
        let Some((held, longest)) = self.find_hold(&start) else { return };
        // One tick less than the longest hold lets go just before anything that a full charge sets off.
        let mut lengths: Vec<_> =
            (1..HOLD_SAMPLES).map(|sample| longest * sample / HOLD_SAMPLES).collect();
        lengths.extend([longest - 1, longest]);
        lengths.retain(|&length| length > 1);
        lengths.dedup();

        let mut shorter = 1;
        let mut charged_move = index;
        for length in lengths {
            if self.should_stop() {
                break;
            }
            let parts = self.survey(&with_hold(&start, held, length));
            if let Some(part) = self.find_new_part(&parts, false) {
                let name = part.subaction.clone();
                let least = self.shortest_hold_for(&name, &start, held, shorter + 1, length);
                let input = format!("{}, held for {least} ticks", route.input);
                let route = Route { input, trigger: Trigger::Hold, ..route.clone() };
                self.add_new_move(name.clone(), with_hold(&start, held, least), route);
                // A longer hold now charges the new move.
                charged_move = self.index_of(&name).unwrap_or(charged_move);
            }
            self.note_charge(charged_move, with_hold(&start, held, length));
            shorter = length;
        }
    }

    /// Finds which of a tapped move's buttons its scripts watch, and the longest hold that they notice.
    pub(super) fn find_hold(&mut self, start: &MoveStart) -> Option<(Input, u32)> {
        let &[press] = start.inputs.as_slice() else { return None };
        let mut held = self.watched_buttons(start, press);
        if held == Input::default() {
            // A move that ends as soon as its button is up is seen to watch that only while it is down.
            let buttons = Input::holding(press.buttons().filter(|button| !button.is_direction()));
            held = self.watched_buttons(&with_hold(start, buttons, PROBING_HOLD), buttons);
        }
        if held == Input::default() {
            return None;
        }
        let sandbox = &mut self.harness.tall;
        let mut longest = 1;
        for_each_branch(sandbox, &with_hold(start, held, MAX_HOLD), |sandbox, branch| {
            let is_watched = held.buttons().any(|button| branch.queries.holds.contains(button));
            if is_watched && branch.frame <= MAX_HOLD && !start.has_ended(sandbox) {
                longest = branch.frame;
            }
        });
        Some((held, longest))
    }

    /// Returns those of some buttons of which a move asks whether they are held, after its first frame.
    fn watched_buttons(&mut self, start: &MoveStart, buttons: Input) -> Input {
        let mut watched = Vec::new();
        for_each_branch(&mut self.harness.tall, start, |sandbox, branch| {
            if branch.frame > 1 && !is_free_to_act(branch.queries) && !start.has_ended(sandbox) {
                watched.extend(buttons.buttons().filter(|&it| branch.queries.holds.contains(it)));
            }
        });
        Input::holding(watched)
    }

    /// Finds the shortest hold from `low` to `high` that reaches a subaction, given that `high` does.
    fn shortest_hold_for(
        &mut self,
        subaction: &str,
        start: &MoveStart,
        held: Input,
        mut low: u32,
        mut high: u32,
    ) -> u32 {
        while low < high {
            let length = low.midpoint(high);
            let parts = self.survey(&with_hold(start, held, length));
            if parts.iter().any(|part| part.subaction == subaction) {
                high = length;
            } else {
                low = length + 1;
            }
        }
        high
    }

    /// Keeps a hold as a move's charged version, if it is stronger than any so far.
    fn note_charge(&mut self, index: usize, start: MoveStart) {
        let Some(performance) = self.perform(start) else { return };
        let found = &self.form.moves[index];
        let Performance { whiff: strongest, .. } = found.charged.as_ref().unwrap_or(&found.tapped);
        let is_stronger = performance.whiff.hitboxes.strength.exceeds(strongest.hitboxes.strength);
        self.listed_subactions.extend(performance.whiff.subactions.iter().cloned());
        let has_hint = |name: &String| self.program.has_cpu_hint(self.form.kind, name);
        let has_hint = performance.whiff.subactions.iter().any(has_hint);
        if is_stronger {
            let name = found.summary.name.clone();
            let summary = self.summarize(name, &performance, &self.route_from(index));
            let found = &mut self.form.moves[index];
            found.summary.charged = Some(Box::new(summary));
            found.charged = Some(performance);
        }
        self.form.moves[index].summary.has_cpu_hint |= has_hint;
    }
}

/// Makes the start of a tapped move with some of its buttons held up to a frame.
pub(super) fn with_hold(start: &MoveStart, held: Input, last_frame: u32) -> MoveStart {
    let mut inputs = vec![held; last_frame as usize];
    inputs[0] = start.inputs[0];
    MoveStart { inputs, ..start.clone() }
}
