//! Lines: combos in progress, as the search holds them.

use std::rc::Rc;

use glam::Vec2;
use passframe_runtime::{Button, Input};

use crate::defence::Defence;
use crate::duel::{Duel, State};
use crate::links::{GOOD_SPACING, Link};
use crate::tracker::{MoveId, Step};

/// A combo up to the first hit of its latest step. Lines that start alike share their earlier steps.
pub(super) struct Line {
    pub(super) parent: Option<Rc<Line>>,
    /// The index of the opening that the line starts from.
    pub(super) opening: usize,
    /// The attacker's inputs since the parent's hit.
    inputs: Vec<Input>,
    pub(super) step: Step,
    pub(super) state: State,
    /// The number of steps, counting this one.
    pub(super) length: u32,
    /// The number of steps that have needed a press of their own, apart from grabs.
    pub(super) move_count: u32,
    /// The latest input with an attack's button in it.
    pub(super) press: Input,
    pub(super) position: Position,
    /// The victim's percent.
    pub(super) percent: f32,
    /// A rough guess at how easy it is to go on, for comparing lines that end in the same move.
    pub(super) promise: f32,
}

/// Where the fighters are at a hit.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) attacker: Vec2,
    pub(super) victim: Vec2,
    pub(super) facing: f32,
    pub(super) is_victim_held: bool,
}

impl Position {
    /// Returns how different two positions are, wherever on the floor and whichever way round they are.
    pub(super) fn difference(self, other: Position) -> f32 {
        let shape =
            |it: Position| [(it.victim.x - it.attacker.x) * it.facing, it.attacker.y, it.victim.y];
        let differences = shape(self).into_iter().zip(shape(other)).map(|(a, b)| (a - b).abs());
        differences.fold(0.0, f32::max)
    }
}

impl Line {
    pub(super) fn new(
        duel: &Duel,
        parent: Option<&Rc<Line>>,
        opening: usize,
        link: Link,
    ) -> Rc<Line> {
        let Link { inputs, step, state } = link;
        let attacker = duel.attacker(&state);
        let victim = duel.victim(&state);
        let position = Position {
            attacker: attacker.position(),
            victim: victim.position(),
            facing: attacker.facing(),
            is_victim_held: victim.held_by().is_some(),
        };
        // Each term is roughly in ticks that the attacker gains or must spend.
        let distance = (position.victim.x + 4.0 * victim.launch().x - position.attacker.x).abs();
        let promise = step.hitstun as f32 + attacker.frame().min(30) as f32 / 2.0
            - (distance - GOOD_SPACING).abs() / 4.0
            - position.attacker.y / 8.0
            - position.victim.y / 12.0
            - step.gap as f32;

        let is_attack = |input: &&Input| {
            input.buttons().any(|button| !button.is_direction() && button != Button::Jump)
        };
        let own_press = inputs.iter().rfind(is_attack).copied();
        let was_held = parent.is_some_and(|parent| parent.position.is_victim_held);
        // A held button carries a move on, and is no press of its own.
        let is_new_press = own_press.is_some() && inputs.iter().any(|input| !is_attack(&input));
        let is_move = (is_new_press || was_held || parent.is_none()) && !position.is_victim_held;
        Rc::new(Line {
            opening,
            length: parent.map_or(0, |parent| parent.length) + 1,
            move_count: parent.map_or(0, |parent| parent.move_count) + u32::from(is_move),
            press: own_press.or(parent.map(|parent| parent.press)).unwrap_or_default(),
            parent: parent.cloned(),
            percent: victim.percent(),
            inputs,
            step,
            state,
            position,
            promise,
        })
    }

    /// Returns the same line with a victim who defends from here on.
    pub(super) fn with_defence(&self, defence: Defence) -> Rc<Line> {
        let mut state = self.state.clone();
        state.defender.defence = defence;
        self.with_state(state)
    }

    pub(super) fn with_state(&self, state: State) -> Rc<Line> {
        Rc::new(Line { parent: self.parent.clone(), inputs: self.inputs.clone(), state, ..*self })
    }

    /// Lists this line, and then each shorter one that it has grown from.
    pub(super) fn ancestry(self: &Rc<Line>) -> impl Iterator<Item = &Rc<Line>> {
        std::iter::successors(Some(self), |line| line.parent.as_ref())
    }

    /// Lists the move of each step, from the first.
    pub(super) fn route(self: &Rc<Line>) -> Vec<MoveId> {
        let mut route: Vec<_> = self.ancestry().map(|line| line.step.id).collect();
        route.reverse();
        route
    }

    /// Lists the attacker's input on each tick, from the start of the match.
    pub(super) fn all_inputs(self: &Rc<Line>) -> Vec<Input> {
        let lines: Vec<_> = self.ancestry().collect();
        lines.into_iter().rev().flat_map(|line| line.inputs.iter().copied()).collect()
    }

    pub(super) fn own_inputs(&self) -> &[Input] {
        &self.inputs
    }
}

/// Sorts lines with the most promising first, and drops each that is all but the same as a better one.
pub(super) fn rank(lines: &mut Vec<Rc<Line>>) {
    const SAME_POSITION: f32 = 1.0;
    lines.sort_by(|a, b| b.promise.total_cmp(&a.promise));
    let mut kept: Vec<Rc<Line>> = Vec::new();
    for line in lines.drain(..) {
        let is_repeat = kept.iter().any(|other| {
            other.step.id == line.step.id
                && other.position.difference(line.position) < SAME_POSITION
                && (other.promise - line.promise).abs() < SAME_POSITION
        });
        if !is_repeat {
            kept.push(line);
        }
    }
    *lines = kept;
}
