//! Menus: what each input does in some state of the attacker, found by trying and then remembered.

use std::collections::BTreeMap;
use std::sync::Arc;

use passframe_frames::{Reaction, has_action_button, try_variations};
use passframe_runtime::{EntityView, Input, InputQueries, World};

use super::path::Frame;
use crate::duel::{Duel, State};
use crate::tracker::MoveId;

/// In a state in which the attacker is free to act, frames from this one on are taken to be alike.
const LAST_DISTINCT_FREE_FRAME: u32 = 6;

/// An input that has an effect.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// The input, as it is pressed for the way that the attacker faces.
    pub(super) input: Input,
    /// The subaction that the input starts, if it starts one.
    pub(super) starts: Option<MoveId>,
    /// The frame at which that subaction starts, which is usually 1.
    pub(super) first_frame: u32,
    pub(super) turns_round: bool,
}

/// As much of the attacker's state as is taken to decide its menu.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MenuKey {
    subaction: MoveId,
    action: Option<u16>,
    frame: u32,
    queries: InputQueries,
    faces_left: bool,
    is_grounded: bool,
    /// A bit for each of the moveset's own variables that is not 0, folded into one word.
    set_variables: u64,
}

#[derive(Default)]
pub(super) struct Menus {
    known: BTreeMap<MenuKey, Arc<[Choice]>>,
}

impl Menus {
    /// Lists the inputs that have an effect on a frame of a path. `state` is the one before that frame.
    pub(super) fn choices(
        &mut self,
        duel: &mut Duel,
        state: &State,
        frame: &Frame,
    ) -> Arc<[Choice]> {
        let attacker = duel.attacker(state);
        let last_frame = if frame.is_attacker_free() { LAST_DISTINCT_FREE_FRAME } else { u32::MAX };
        let mut set_variables = 0_u64;
        for &word in attacker.moveset_variable_words() {
            set_variables = set_variables.rotate_left(1) ^ u64::from(word != 0);
        }
        let key = MenuKey {
            subaction: MoveId::playing(attacker),
            action: attacker.action_index(),
            frame: attacker.frame().min(last_frame),
            queries: frame.tick.queries,
            faces_left: attacker.facing() < 0.0,
            is_grounded: attacker.on_ground(),
            set_variables,
        };
        self.known.entry(key).or_insert_with(|| find_choices(duel, state).into()).clone()
    }
}

/// Tries every input that the scripts ask about. Of those that start the same subaction facing the same
/// way, only the simplest is kept.
fn find_choices(duel: &mut Duel, state: &State) -> Vec<Choice> {
    let mut baseline = state.clone();
    duel.step_world(&mut baseline.world, Input::default(), Input::default());
    let queries = duel.simulation.input_queries(duel.attacker_port);
    let facing = duel.attacker(state).facing();

    let mut choices: Vec<Choice> = Vec::new();
    let mut trial = state.clone();
    try_variations(Input::default(), queries, |input| {
        trial.world.clone_from(&state.world);
        duel.step_world(&mut trial.world, input, Input::default());
        let attacker = duel.attacker(&trial);
        let unchanged = duel.attacker(&baseline);
        let has_started = MoveId::playing(attacker) != MoveId::playing(unchanged)
            || attacker.frame() < unchanged.frame();
        let choice = Choice {
            input,
            starts: has_started.then(|| MoveId::playing(attacker)),
            first_frame: attacker.frame().max(1),
            turns_round: attacker.facing() != facing,
        };
        let has_effect =
            has_started || differs(duel, &trial.world, &baseline.world, attacker, unchanged);
        // Steering in the air is left to the paths.
        let is_steering = !has_started && !has_action_button(input) && !attacker.on_ground();
        let is_repeat = choices.iter().any(|other| {
            other.starts == choice.starts
                && other.turns_round == choice.turns_round
                && (has_started || other.input.buttons().all(|button| input.holds(button)))
        });
        if has_effect && !is_steering && !is_repeat {
            choices.push(choice);
        }
        Reaction { queries: duel.simulation.input_queries(duel.attacker_port), has_effect }
    });
    choices
}

fn differs(duel: &Duel, a: &World, b: &World, in_a: EntityView, in_b: EntityView) -> bool {
    in_a.variable_words() != in_b.variable_words()
        || duel.simulation.entities(a).count() != duel.simulation.entities(b).count()
}
