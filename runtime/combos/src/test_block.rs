//! Writing a demonstration as a `test` block, which plays it and checks that it still lands.

use std::fmt::Write;

use passframe_runtime::sandbox::{Sandbox, TestStage};
use passframe_runtime::{Button, Input, Simulation};

use crate::matchup::Matchup;
use crate::report::Demonstration;
use crate::report::is_walking;

const ATTACKER: usize = 0;
const VICTIM: usize = 1;
const INDENT: &str = "        ";

impl Demonstration {
    /// Writes an `extend` block with one test in it. Returns `None` if the setup does not fit the matchup.
    pub fn to_test_block(
        &self,
        matchup: &Matchup,
        title: &str,
        is_knockout: bool,
    ) -> Option<String> {
        let setup = &self.setup;
        let mut lines = Vec::new();
        if setup.stage != TestStage::Plain || setup.attacker.x != 0.0 {
            lines.push(format!(
                "use_stage(\"{}\", at: ({}, 0))",
                setup.stage.name(),
                setup.attacker.x
            ));
        }
        lines.push(format!(
            "let victim = place({}, at: ({}, 0))",
            setup.victim.entity, setup.victim.x
        ));
        for (prefix, placement) in [("", &setup.attacker), ("victim.", &setup.victim)] {
            let variables = placement.variables.iter();
            lines.extend(variables.map(|(name, value)| format!("{prefix}{name} = {value}")));
        }
        lines.extend(self.input_lines());
        lines.extend(self.assertions(matchup)?);
        if is_knockout {
            lines.push("wait_until(knockouts(victim) == 1)".into());
        }

        let mut text = format!("extend {} {{\n    test \"{title}\" {{\n", setup.attacker.entity);
        for line in lines {
            writeln!(text, "{INDENT}{line}").expect("a string can be written to");
        }
        Some(text + "    }\n}\n")
    }

    /// Lists a line for each change of the buttons, with the wait until the next.
    fn input_lines(&self) -> Vec<String> {
        let inputs: Vec<_> = self.attacker_inputs().collect();
        let mut lines = Vec::new();
        let mut held = Input::default();
        for run in inputs.chunk_by(|a, b| a == b).chain([&[][..]]) {
            let input = run.first().copied().unwrap_or_default();
            let mut statements = Vec::new();
            for &button in Button::ALL {
                match (held.holds(button), input.holds(button)) {
                    (false, true) => statements.push(format!("press({})", button.name())),
                    (true, false) => statements.push(format!("release({})", button.name())),
                    _ => {}
                }
            }
            if is_walking(input) {
                let stick = input.stick();
                statements.push(format!("push_stick(({:.1}, {:.1}))", stick.x, stick.y));
            } else if is_walking(held) {
                statements.push("push_stick((0, 0))".into());
            }
            if !run.is_empty() {
                statements.push(format!("wait {}", run.len()));
            }
            if !statements.is_empty() {
                lines.push(statements.join("; "));
            }
            held = input;
        }
        lines
    }

    /// Plays the demonstration as a test would, and lists assertions of how it has ended.
    fn assertions(&self, matchup: &Matchup) -> Option<Vec<String>> {
        let mut config = matchup.config(&self.setup);
        let starting_values = std::mem::take(&mut config.starting_values);
        let mut sandbox =
            Sandbox::from_simulation(Simulation::new(matchup.program.clone(), config).ok()?);
        sandbox.step(&[]);
        for start in starting_values {
            sandbox.set_variable(start.port, &start.variable, &[start.value.to_bits()]);
        }
        let mut inputs = [Input::default(); 2];
        for input in self.attacker_inputs() {
            inputs[ATTACKER] = input;
            sandbox.step(&inputs);
        }

        let stats = sandbox.state.hit_stats[VICTIM];
        let mut assertions = Vec::new();
        if stats.hits > 0 {
            assertions.push(format!("assert(hits(victim) == {})", stats.hits));
            assertions.push(format!("assert(combo(victim) == {})", stats.combo));
        }
        if sandbox.fighter(VICTIM).held_by().is_some() {
            assertions.push("assert(victim.held_by != none)".into());
        }
        Some(assertions)
    }
}
