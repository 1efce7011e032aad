//! Who is searched against whom, and turning a [`Setup`] into a match.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::vec2;
use passframe_runtime::sandbox::{TestStage, sandbox_config};
use passframe_runtime::{Kind, MatchConfig, Program, Rules, Simulation, StartingValue};

use crate::duel::{Duel, State};
use crate::report::Setup;

/// The victims that stand for every fighter. Each is the library's `Fighter` with these variables.
const STANDARD_VICTIMS: [(&str, &[(&str, f32)]); 4] = [
    ("standard", &[]),
    ("light", &[("weight", 75.0)]),
    ("heavy", &[("weight", 135.0), ("gravity", 0.44), ("fall_speed", 7.6)]),
    ("floaty", &[("weight", 90.0), ("gravity", 0.25), ("fall_speed", 4.8)]),
];

/// A fighter whose combos are searched for, and the victim of those.
#[derive(Clone)]
pub struct Matchup {
    pub program: Arc<Program>,
    pub fighter: Kind,
    /// The only victim, or `None` for a standard, a light, a heavy and a floaty one.
    pub opponent: Option<Kind>,
}

/// One victim of a search.
pub(crate) struct Victim {
    pub(crate) name: String,
    pub(crate) variables: BTreeMap<String, f32>,
}

impl Matchup {
    pub(crate) fn victim_kind(&self) -> Kind {
        self.opponent.or(self.program.library_kind("Fighter")).unwrap_or(self.fighter)
    }

    pub(crate) fn victims(&self) -> Vec<Victim> {
        if let Some(opponent) = self.opponent {
            let name = self.program.kind_name(opponent).to_owned();
            return vec![Victim { name, variables: BTreeMap::new() }];
        }
        let mut victims = Vec::new();
        for (name, values) in STANDARD_VICTIMS {
            let variables = values.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
            victims.push(Victim { name: name.into(), variables });
        }
        victims
    }

    /// Configures the match of a demonstration. The attacker is on port 0, and the victim on port 1.
    pub fn config(&self, setup: &Setup) -> MatchConfig {
        let mut forms = self.program.forms_of(self.fighter).into_iter();
        let form = forms.find(|&form| self.program.kind_name(form) == setup.attacker.entity);
        let fighters = [
            (form.unwrap_or(self.fighter), vec2(setup.attacker.x, 0.0)),
            (self.victim_kind(), vec2(setup.victim.x, 0.0)),
        ];
        let mut config = sandbox_config(&fighters, setup.stage.build(), Rules::default());
        for (port, placement) in [&setup.attacker, &setup.victim].into_iter().enumerate() {
            for (variable, &value) in &placement.variables {
                config.starting_values.push(StartingValue::new(port, variable, value));
            }
        }
        config
    }

    /// Makes the simulation of a demonstration, or returns `None` if its setup does not fit these fighters.
    pub fn simulation(&self, setup: &Setup) -> Option<Simulation> {
        Simulation::new(self.program.clone(), self.config(setup)).ok()
    }

    /// Starts the match of a demonstration.
    pub(crate) fn start(&self, setup: &Setup) -> Option<(Duel, State)> {
        let (mut duel, state) = Duel::start(self.simulation(setup)?);
        duel.has_wall = setup.stage == TestStage::Wall;
        Some((duel, state))
    }
}
