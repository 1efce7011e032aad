//! Finding the moves that need something first: some meter, or another move that leaves a lasting
//! change, such as a stored charge, a stance or a planted mine.

use passframe_runtime::bytecode::Type;
use passframe_runtime::sandbox::{Sandbox, SandboxState};
use passframe_runtime::{Input, Kind, Program, well_known};

use super::Explorer;
use super::holds::with_hold;
use super::openers::Requirement;
use crate::harness::{ATTACKER, MAX_FRAMES, MoveStart, protect_dummy};
use crate::slots::Stance;
use crate::summary::Preparation;

/// The most moves of one form that are tried as preparations.
const MAX_PREPARATIONS: usize = 8;
/// A move that changes the fighter again with each use is also tried this many times in a row, as for
/// building up stacks or using up ammunition.
const MAX_USES: u32 = 6;
/// An entity that is gone within this many ticks is no use as a preparation for a combo.
const BRIEF_TICKS: usize = 90;

/// Whether a fighter has the variable that the HUD draws as a meter.
pub(crate) fn has_meter(program: &Program, fighter: Kind) -> bool {
    program.find_variable(Some(fighter), well_known::METER).is_some_and(|(ty, _)| ty == Type::Float)
}

impl Explorer<'_> {
    pub(super) fn add_prepared_moves(&mut self) {
        if has_meter(self.program, self.form.kind) {
            self.add_moves_with_meter(1.0, " with a full meter");
            // A full meter can hide a cheaper move that has the same input.
            self.add_moves_with_meter(0.5, " with half a meter");
        }
        let mut tried = 0;
        for (name, start) in self.list_standing_moves() {
            if tried < MAX_PREPARATIONS && !self.should_stop() {
                tried += usize::from(self.try_preparation(&name, &start));
            }
        }
    }

    /// Looks for new moves with the meter at `level`, from 0 to 1. `suffix` says that in words.
    fn add_moves_with_meter(&mut self, level: f32, suffix: &str) {
        if !self.is_missing_subactions() {
            return;
        }
        let sandbox = &mut self.harness.tall;
        sandbox.state.clone_from(&self.harness.initial_state);
        sandbox.set_variable(ATTACKER, well_known::METER, &[level.to_bits()]);
        let base = sandbox.state.clone();
        let requirement = Requirement { suffix: suffix.into(), inputs: Vec::new() };
        self.add_openers(&base, Some(&requirement));
    }

    /// Lists each move that starts from standing, both tapped and fully held, with its name.
    fn list_standing_moves(&mut self) -> Vec<(String, MoveStart)> {
        let mut moves = Vec::new();
        for found in &self.form.moves {
            let summary = &found.summary;
            if summary.stance == Stance::Standing
                && summary.starts_from_stance()
                && !summary.needs_preparation
            {
                moves.push((summary.name.clone(), found.tapped.start.clone()));
            }
        }
        for index in 0..moves.len() {
            let (name, start) = &moves[index];
            if let Some((held, longest)) = self.find_hold(start) {
                moves.push((format!("holding {name}"), with_hold(start, held, longest)));
            }
        }
        moves
    }

    /// Uses a move, and looks for new moves if it has left the fighter changed. Returns whether it has.
    fn try_preparation(&mut self, name: &str, start: &MoveStart) -> bool {
        let mut state = self.harness.initial_state.clone();
        let mut inputs = Vec::new();
        for uses in 1..=MAX_USES {
            let Some(change) = use_move(&mut self.harness.tall, &state, start) else {
                return uses > 1;
            };
            state = change.state;
            inputs.extend(change.inputs);
            if uses == 1 && !change.is_brief {
                self.form.preparations.push(Preparation {
                    name: name.into(),
                    is_held: start.inputs.len() > 1,
                    inputs: inputs.clone(),
                });
            }
            // The moves of another form are found by exploring that form.
            if change.is_transformation {
                break;
            }
            let times = if uses == 1 { String::new() } else { format!(" {uses} times") };
            let suffix = format!(", after {name}{times}");
            if self.is_missing_subactions() {
                self.add_openers(&state, Some(&Requirement { suffix, inputs: inputs.clone() }));
            }
            if !change.is_of_variables || !self.is_missing_subactions() {
                break;
            }
        }
        true
    }
}

/// What one use of a move has left behind.
struct LastingChange {
    /// The state in which the attacker stands again.
    state: SandboxState,
    /// The input on each tick up to that state.
    inputs: Vec<Input>,
    is_of_variables: bool,
    is_transformation: bool,
    /// Whether the move has spawned something that is soon gone, as a plain projectile is.
    is_brief: bool,
}

/// Uses a move from `base`, and compares the fighter with one who has stood still for as long. Returns
/// `None` if they are alike, or if the fighter does not come to stand again.
fn use_move(
    sandbox: &mut Sandbox,
    base: &SandboxState,
    start: &MoveStart,
) -> Option<LastingChange> {
    let mut inputs = [&start.lead_in[..], &start.inputs[..]].concat();
    sandbox.state.clone_from(base);
    let position = sandbox.fighter(ATTACKER).position();
    play(sandbox, &inputs);
    while sandbox.fighter(ATTACKER).action() != Some("Idle") {
        if inputs.len() > MAX_FRAMES as usize || sandbox.state.hit_stats[ATTACKER].falls > 0 {
            return None;
        }
        play(sandbox, &[Input::default()]);
        inputs.push(Input::default());
    }
    // A lunge that is repeated would otherwise end off the stage.
    sandbox.set_position(ATTACKER, position);
    let state = sandbox.state.clone();
    let attacker = sandbox.fighter(ATTACKER);
    let kind = attacker.kind();
    let variables = attacker.moveset_variable_words().to_vec();
    let entity_count = sandbox.entities().count();
    play(sandbox, &[Input::default(); BRIEF_TICKS]);
    let is_brief = sandbox.entities().count() < entity_count;

    sandbox.state.clone_from(base);
    play(sandbox, &vec![Input::default(); inputs.len()]);
    let control = sandbox.fighter(ATTACKER);
    let is_transformation = control.kind() != kind;
    let is_of_variables = control.moveset_variable_words() != variables;
    let is_changed =
        is_transformation || is_of_variables || sandbox.entities().count() < entity_count;
    is_changed.then_some(LastingChange {
        state,
        inputs,
        is_of_variables,
        is_transformation,
        is_brief,
    })
}

fn play(sandbox: &mut Sandbox, inputs: &[Input]) {
    for &input in inputs {
        protect_dummy(sandbox);
        sandbox.step(&[input]);
    }
}
