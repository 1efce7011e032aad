//! Finding the moves that an input leads to in the course of another move.

use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{Command, Input};

use super::survey::{Branch, for_each_branch};
use super::{Explorer, Route};
use crate::harness::{ATTACKER, MoveStart};
use crate::inputs::{has_action_button, input_text, is_free_to_act, try_variations};
use crate::summary::Trigger;

/// The ticks for which a try keeps down a button that a script asks to be held.
const HOLD_TICKS: usize = 90;
/// The most tries of one move that are played to their ends.
const MAX_TRIES: usize = 64;
/// A command is tried on one frame in this many, of those on which a script asks about commands.
const COMMAND_INTERVAL: u32 = 4;

/// Which of a move's follow-ups to look for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FollowUps {
    /// Only those on the frames before the player can start any ordinary move, when few inputs matter.
    BeforeActionable,
    Any,
    /// Any, in a move that has just hit.
    AfterHit,
}

/// An input that has had an effect on some frame of a move.
struct Try {
    start: MoveStart,
    /// The input in words.
    words: String,
    /// Whether the input has a button or a command, and not just a direction.
    is_deliberate: bool,
    /// The inputs of the command, if the input is one.
    command: Vec<Input>,
}

/// An input, and the subaction that the attacker is in after it.
type Effect = (Input, String);

impl Explorer<'_> {
    /// Lists the new moves that inputs lead to during `start`.
    pub(super) fn add_follow_ups(&mut self, start: &MoveStart, route: &Route, which: FollowUps) {
        let condition = if which == FollowUps::AfterHit { ", after a hit" } else { "" };
        let mut tries = self.find_tries(start, which);
        tries.truncate(MAX_TRIES);
        for Try { start, words, is_deliberate, command } in tries {
            if self.should_stop() {
                break;
            }
            let parts = self.survey(&start);
            let Some(part) = self.find_new_part(&parts, is_deliberate) else { continue };
            let Some(mut start) = self.start_at_part(&start, part) else { continue };
            // Whatever has been held has done its job once the subaction has started.
            start.inputs.truncate(1);
            let input = format!("{words} in {}{condition}", self.parent_name(route));
            let route = Route { input, trigger: Trigger::FollowUp, command, ..route.clone() };
            self.add_new_move(part.subaction.clone(), start, route);
        }
    }

    /// Returns what to call the move that a route leads on from.
    pub(super) fn parent_name(&self, route: &Route) -> String {
        let Some(index) = route.parent else { return route.input.clone() };
        let parent = &self.form.moves[index].summary;
        let is_other_stance = parent.stance != route.stance;
        format!("{}{}", parent.name, if is_other_stance { route.stance.suffix() } else { "" })
    }

    /// Tries, on each frame, every input that the scripts ask about. An input whose effect is the same
    /// on a run of frames is kept only for the first of them.
    fn find_tries(&mut self, start: &MoveStart, which: FollowUps) -> Vec<Try> {
        let commands: Vec<_> = self.program.commands(self.form.kind).collect();
        let listed = &self.listed_subactions;
        let mut tries = Vec::new();
        let mut earlier_effects: Vec<Effect> = Vec::new();
        let mut earlier_queries = None;
        let work_limit = self.work_limit;
        let form = self.form.kind;
        for_each_branch(&mut self.harness.tall, start, |sandbox, branch| {
            let is_press_frame = branch.frame == 1 && !start.inputs.is_empty();
            // What a fighter is free to do after a transformation is a move of the new form.
            let has_transformed = sandbox.fighter(ATTACKER).kind() != form;
            let is_skipped = is_free_to_act(branch.queries)
                && (which == FollowUps::BeforeActionable || has_transformed);
            if is_press_frame
                || is_skipped
                || start.has_ended(sandbox)
                || sandbox.work_done() > work_limit
            {
                return;
            }
            let is_new_window = earlier_queries.replace(branch.queries) != Some(branch.queries);
            if branch.queries.commands && (is_new_window || branch.frame % COMMAND_INTERVAL == 0) {
                for command in &commands {
                    let attempt = try_command(sandbox, &branch, command);
                    let subaction = sandbox.fighter(ATTACKER).subaction().unwrap_or_default();
                    tries.extend(attempt.filter(|_| !listed.contains(subaction)));
                }
            }

            let effects = find_effects(sandbox, &branch);
            for effect in effects.iter().filter(|effect| !earlier_effects.contains(effect)) {
                let (input, subaction) = effect;
                let is_cancel = *subaction != branch.after.subaction && listed.contains(subaction);
                if !is_cancel {
                    tries.push(try_of_input(sandbox, &branch, *input));
                }
            }
            earlier_effects = effects;
        });
        tries
    }
}

/// Lists the inputs that have an effect on a frame. Of those that start the same subaction, only the
/// simplest is kept.
fn find_effects(sandbox: &mut Sandbox, branch: &Branch) -> Vec<Effect> {
    let mut effects: Vec<Effect> = Vec::new();
    try_variations(branch.start.input_on(branch.frame), branch.queries, |input| {
        let reaction = branch.try_input(sandbox, input);
        let subaction = sandbox.fighter(ATTACKER).subaction().unwrap_or_default();
        let is_repeat = subaction != branch.after.subaction
            && effects.iter().any(|(_, other)| other == subaction);
        if reaction.has_effect && !is_repeat {
            effects.push((input, subaction.to_owned()));
        }
        reaction
    });
    effects
}

fn try_of_input(sandbox: &mut Sandbox, branch: &Branch, input: Input) -> Try {
    let is_deliberate = has_action_button(input);
    let is_tap = input.buttons().any(|button| {
        branch.queries.presses.contains(button) && !branch.queries.includes_hold_of(button)
    });
    let earlier_press = branch.start.lead_in.iter().chain(&branch.start.inputs).last();
    let is_repeat = is_deliberate
        && earlier_press.is_some_and(|press| input.buttons().all(|button| press.holds(button)))
        && input.buttons().count() == 1;
    let text = input_text(input);
    let (words, ticks) = match (is_tap, is_repeat) {
        (true, true) => (format!("{text} again"), 1),
        (true, false) => (text, 1),
        (false, _) => (format!("hold {text}"), HOLD_TICKS),
    };
    Try {
        start: branch.start_with(sandbox, vec![input; ticks]),
        words,
        is_deliberate,
        command: Vec::new(),
    }
}

/// Enters a command so that it ends on a frame, and leaves the sandbox just after that frame. Returns
/// `None` if the move is too short for the command, or if the command starts nothing.
fn try_command(sandbox: &mut Sandbox, branch: &Branch, command: &Command) -> Option<Try> {
    let faces_left = false;
    let steps = command.inputs(faces_left);
    let first_step = (branch.frame as usize).checked_sub(steps.len())?;
    if first_step == 0 && !branch.start.inputs.is_empty() {
        return None;
    }
    let mut start = branch.start.clone();
    start.inputs.resize(first_step, Input::default());
    start.inputs.extend(&steps);

    start.play_up_to(sandbox, branch.frame).ok()?;
    let start = start.remainder(sandbox, branch.frame);
    start.step_frame(sandbox, 1).ok()?;
    let has_started = sandbox.fighter(ATTACKER).subaction() != Some(&branch.after.subaction);
    has_started.then(|| Try {
        start,
        words: command.steps_text(),
        is_deliberate: true,
        command: steps,
    })
}
