//! Splitting an attack into *parts*: runs of windows that play one after another with no input and no
//! script. Each part becomes a subaction.

use std::collections::BTreeSet;

use crate::limits;
use crate::rivals::{Attack, Window, WindowEnd};

/// A window in a part.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) window: &'a Window,
    /// The part's frame on which the window starts, counting from 1.
    pub(super) start: u32,
}

impl Step<'_> {
    /// Returns the frame after the window's last.
    pub(super) fn end(self) -> u32 {
        self.start + self.window.length
    }
}

pub(super) struct Part<'a> {
    /// The windows in the order that they play. There is at least one.
    pub(super) steps: Vec<Step<'a>>,
    /// Whether a player can reach the part: it is the first, or a cancel of such a part leads to it.
    pub(super) is_played: bool,
    /// Whether the last window's cancel leads to the next part in the list.
    pub(super) cancels_into_next: bool,
}

impl<'a> Part<'a> {
    pub(super) fn last_step(&self) -> Step<'a> {
        self.steps[self.steps.len() - 1]
    }

    pub(super) fn frames(&self) -> u32 {
        self.last_step().end() - 1
    }

    /// Returns the window after the first, which is where most attacks strike, or else the first.
    pub(super) fn striking_step(&self) -> Step<'a> {
        *self.steps.get(1).unwrap_or(&self.steps[0])
    }

    pub(super) fn step_of(&self, window_number: u32) -> Option<Step<'a>> {
        self.steps.iter().copied().find(|step| step.window.number == window_number)
    }
}

/// Returns the window that plays after another if nothing is pressed.
fn next_window<'a>(attack: &'a Attack, window: &Window) -> Option<&'a Window> {
    if let Some(number) = window.jump_to {
        return attack.windows.get(&number);
    }
    let is_last = window.number == attack.last_window || window.end == WindowEnd::Pratfall;
    if is_last || cancel_target(attack, window).is_some() {
        return None;
    }
    // A window of no length is passed over, but only among those that the attack counts.
    let furthest = attack.last_window.max(window.number + 1);
    attack.windows.range(window.number + 1..=furthest).next().map(|(_, next)| next)
}

fn cancel_target<'a>(attack: &'a Attack, window: &Window) -> Option<&'a Window> {
    window.cancel.and(attack.windows.get(&(window.number + 1)))
}

fn steps_from<'a>(attack: &'a Attack, first: &'a Window) -> Vec<Step<'a>> {
    let mut step = Step { window: first, start: 1 };
    let mut steps = vec![step];
    while let Some(window) = next_window(attack, step.window) {
        let is_repeat = steps.iter().any(|earlier| earlier.window.number == window.number);
        if is_repeat || step.end() > limits::MOVE_FRAMES {
            break;
        }
        step = Step { window, start: step.end() };
        steps.push(step);
    }
    steps
}

/// Lists an attack's parts, which have every window between them. The first is the one that it starts with.
pub(super) fn split_into_parts(attack: &Attack) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let mut covered = BTreeSet::new();
    for window in attack.windows.values() {
        let is_played = parts.is_empty();
        let mut next_start = Some(window).filter(|window| !covered.contains(&window.number));
        while let Some(first) = next_start {
            let steps = steps_from(attack, first);
            covered.extend(steps.iter().map(|step| step.window.number));
            let target = cancel_target(attack, steps[steps.len() - 1].window);
            next_start = target.filter(|window| !covered.contains(&window.number));
            parts.push(Part { steps, is_played, cancels_into_next: next_start.is_some() });
        }
    }
    parts
}
