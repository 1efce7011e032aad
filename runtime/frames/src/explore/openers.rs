//! Finding the moves that start straight from a stance: the standard slots, specials in the air,
//! commands, and any other input that a stance answers.

use passframe_runtime::Input;
use passframe_runtime::sandbox::SandboxState;

use super::survey::{Branch, Outline};
use super::{Explorer, Route};
use crate::harness::{ATTACKER, MoveStart};
use crate::inputs::{has_action_button, input_text, try_variations};
use crate::slots::{Slot, Stance, slots_of};
use crate::summary::Trigger;

/// What must be done before a move, for a move that needs something.
pub(super) struct Requirement {
    /// The words that follow the move's input, such as ` with a full meter`.
    pub(super) suffix: String,
    pub(super) inputs: Vec<Input>,
}

impl Explorer<'_> {
    /// Lists the move in each standard slot. A slot whose buttons start nothing is left out.
    pub(super) fn add_slots(&mut self) {
        let base = self.harness.initial_state.clone();
        for slot in slots_of(self.program, self.form.kind) {
            if self.should_stop() {
                break;
            }
            let start = self.harness.prepare(&base, &slot).unwrap_or_else(|fault| {
                self.fault.get_or_insert(fault);
                None
            });
            let Some(performance) = start.and_then(|start| self.perform(start)) else { continue };
            if !slot.is_taunt() || performance.whiff.hitboxes.startup().is_some() {
                let name = slot.name.unwrap_or_default().to_owned();
                self.add_move(name, performance, route_of(&slot, None, None));
            }
        }
    }

    /// Lists the new moves of a fighter who stands in `base`. With a `requirement`, which is what has
    /// been done to reach `base`, the standard slots are tried again too.
    ///
    /// Returns the specials in the air that play the same subactions as on the ground. Those are not
    /// listed, but may lead to other moves.
    pub(super) fn add_openers(
        &mut self,
        base: &SandboxState,
        requirement: Option<&Requirement>,
    ) -> Vec<(MoveStart, Route)> {
        let mut unlisted = Vec::new();
        for slot in slots_of(self.program, self.form.kind) {
            let parent = slot.name.and_then(|name| self.index_of(name));
            if requirement.is_some() {
                self.try_slot(base, &slot, route_of(&slot, parent, requirement));
            }
            if let Some(air_slot) = slot.special_in_air() {
                let route = route_of(&air_slot, parent, requirement);
                let start = self.try_slot(base, &air_slot, route.clone());
                unlisted.extend(start.map(|start| (start, route)));
            }
        }
        for command in self.program.commands(self.form.kind) {
            for stance in [Stance::Standing, Stance::Airborne] {
                let slot = Slot::of_command(command, stance);
                let route = route_of(&slot, None, requirement);
                let faces_left = false;
                let command = command.inputs(faces_left);
                self.try_slot(base, &slot, Route { trigger: Trigger::Command, command, ..route });
            }
        }
        for stance in Stance::ALL {
            self.add_moves_of_stance(base, stance, requirement);
        }
        unlisted
    }

    /// Presses a slot's buttons, and lists the move if it is new. If not, this returns its start.
    fn try_slot(&mut self, base: &SandboxState, slot: &Slot, route: Route) -> Option<MoveStart> {
        if self.should_stop() {
            return None;
        }
        let start = self.harness.prepare(base, slot).ok()??;
        self.try_opener(start, route)
    }

    fn try_opener(&mut self, start: MoveStart, route: Route) -> Option<MoveStart> {
        let parts = self.survey(&start);
        let is_deliberate = route.trigger == Trigger::Command || has_action_button(start.inputs[0]);
        let Some(part) = self.find_new_part(&parts, is_deliberate) else { return Some(start) };
        let move_count = self.form.moves.len();
        self.add_new_move(part.subaction.clone(), start.clone(), route);
        (self.form.moves.len() == move_count).then_some(start)
    }

    /// Tries every input that the scripts ask about in a stance.
    fn add_moves_of_stance(
        &mut self,
        base: &SandboxState,
        stance: Stance,
        requirement: Option<&Requirement>,
    ) {
        let slot = Slot::of_stance(stance);
        let Ok(Some(start)) = self.harness.prepare(base, &slot) else { return };
        let held = start.inputs[0];
        for input in self.inputs_that_start_a_new_subaction(&start) {
            if self.should_stop() {
                break;
            }
            let pressed = Input::holding(input.buttons().filter(|&button| !held.holds(button)));
            let words = format!("{}{}", input_text(pressed), stance.suffix());
            let route = route_of(&Slot { input: words.into(), ..slot.clone() }, None, requirement);
            self.try_opener(MoveStart { inputs: vec![input], ..start.clone() }, route);
        }
    }

    /// Lists the simplest input for each unlisted subaction that frame 1 can start.
    fn inputs_that_start_a_new_subaction(&mut self, start: &MoveStart) -> Vec<Input> {
        let sandbox = &mut self.harness.tall;
        sandbox.state.clone_from(&start.state);
        if start.step_frame(sandbox, 1).is_err() {
            return Vec::new();
        }
        let after = Outline::of(sandbox);
        let queries = sandbox.input_queries(ATTACKER);
        let branch = Branch { start, frame: 1, queries, before: &start.state, after: &after };

        let mut subactions = vec![after.subaction.clone()];
        let mut inputs = Vec::new();
        try_variations(start.inputs[0], queries, |input| {
            let reaction = branch.try_input(sandbox, input);
            let subaction = sandbox.fighter(ATTACKER).subaction().unwrap_or_default().to_owned();
            if !self.listed_subactions.contains(&subaction) && !subactions.contains(&subaction) {
                subactions.push(subaction);
                inputs.push(input);
            }
            reaction
        });
        inputs
    }
}

fn route_of(slot: &Slot, parent: Option<usize>, requirement: Option<&Requirement>) -> Route {
    let suffix = requirement.map_or("", |requirement| &requirement.suffix);
    Route {
        input: format!("{}{suffix}", slot.input),
        trigger: Trigger::Press,
        command: Vec::new(),
        stance: slot.stance,
        parent,
        preparation: requirement.map(|requirement| requirement.inputs.clone()),
    }
}
