//! Paths: recordings of the attacker moving one way, with no new attack, while the victim is stunned.
//!
//! A path keeps the state before each of its ticks, so that an attack can be tried from any of them.
//! Ticks count from the start of the search for a link, and one path can branch off another.

use glam::Vec2;
use passframe_frames::is_free_to_act;
use passframe_runtime::{Button, Input, Rect};

use super::movement::{Movement, Mover};
use crate::duel::{Duel, State, Tick};

/// The most ticks in a path. The standard hold is the longest stun, at five seconds.
const MAX_TICKS: usize = 330;

/// One tick of a path.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The index of the state before the tick. The next index is that of the state after it.
    state_index: usize,
    pub(super) input: Input,
    pub(super) tick: Tick,
    /// The attacker's feet and the victim's box after the tick.
    pub(super) feet: Vec2,
    pub(super) victim_bounds: Rect,
    pub(super) is_grounded: bool,
}

impl Frame {
    /// Whether the attacker could have started any ordinary move on this tick.
    pub(super) fn is_attacker_free(&self) -> bool {
        is_free_to_act(self.tick.queries)
    }
}

pub(super) struct Path {
    /// Every tick from the first, including those that are shared with another path.
    pub(super) frames: Vec<Frame>,
    /// The first tick that is this path's own.
    pub(super) branch_tick: usize,
}

impl Path {
    pub(super) fn inputs(&self, ticks: usize) -> Vec<Input> {
        self.frames[..ticks].iter().map(|frame| frame.input).collect()
    }
}

/// When a path ends, besides when the combo is over.
#[derive(Clone, Copy)]
pub(super) struct PathLimits {
    /// The most ticks for which the victim may have been able to act.
    pub(super) max_gap: u32,
    /// The most ticks for which the attacker is followed once it is free to act.
    pub(super) max_free_ticks: usize,
}

/// The states of all the paths from one start. They are reused, so that a search seldom allocates.
#[derive(Default)]
pub(super) struct PathStore {
    states: Vec<State>,
    used: usize,
}

impl PathStore {
    pub(super) fn before(&self, frame: &Frame) -> &State {
        &self.states[frame.state_index]
    }

    pub(super) fn after(&self, frame: &Frame) -> &State {
        &self.states[frame.state_index + 1]
    }

    /// Forgets every path, and records the one on which the attacker presses nothing.
    pub(super) fn restart(&mut self, duel: &mut Duel, start: &State, limits: PathLimits) -> Path {
        if self.states.is_empty() {
            self.states.push(start.clone());
        }
        self.states[0].clone_from(start);
        self.used = 1;
        let path = Path { frames: Vec::new(), branch_tick: 0 };
        self.extend(duel, path, &[], Movement::default(), limits)
    }

    /// Records a path that follows `base` up to a tick, and then has some `presses` and a movement.
    pub(super) fn branch(
        &mut self,
        duel: &mut Duel,
        base: &Path,
        branch_tick: usize,
        presses: &[Input],
        movement: Movement,
        limits: PathLimits,
    ) -> Path {
        let (source, copy) = self.allocate_after(base.frames[branch_tick].state_index);
        copy.clone_from(source);
        let path = Path { frames: base.frames[..branch_tick].to_vec(), branch_tick };
        self.extend(duel, path, presses, movement, limits)
    }

    /// Takes an unused state, and returns it after the one at an index.
    fn allocate_after(&mut self, index: usize) -> (&State, &mut State) {
        if self.used == self.states.len() {
            self.states.push(self.states[0].clone());
        }
        let (earlier, later) = self.states.split_at_mut(self.used);
        self.used += 1;
        (&earlier[index], &mut later[0])
    }

    /// Plays on from the newest state.
    fn extend(
        &mut self,
        duel: &mut Duel,
        mut path: Path,
        presses: &[Input],
        movement: Movement,
        limits: PathLimits,
    ) -> Path {
        let mut mover = Mover::new(movement, duel.attacker(&self.states[self.used - 1]));
        let mut presses = presses.iter();
        let mut free_ticks = 0;
        while path.frames.len() < MAX_TICKS && free_ticks <= limits.max_free_ticks {
            let state_index = self.used - 1;
            let (before, after) = self.allocate_after(state_index);
            let press = presses.next().copied();
            let steering = mover.next_input(duel.attacker(before), duel.victim(before));
            let mut input = press.unwrap_or(steering);
            let mut tick = duel.step(before, after, input);
            if press.is_none() && mover.wants_jump(tick.queries) {
                input = input.with_button(Button::Jump);
                tick = duel.step(before, after, input);
            }
            let attacker = duel.attacker(after);
            let frame = Frame {
                state_index,
                input,
                tick,
                feet: attacker.position(),
                victim_bounds: duel.victim(after).bounds(),
                is_grounded: attacker.on_ground(),
            };
            path.frames.push(frame);
            if free_ticks > 0 || frame.is_attacker_free() {
                free_ticks += 1;
            }
            // The tick on which the gap grows too long is kept, since a hit on it would come first.
            let is_after_gap = tick.step.is_some_and(|step| step.gap > 0);
            if tick.is_over || is_after_gap || after.tracker.gap > limits.max_gap {
                break;
            }
        }
        path
    }
}
