//! The results of a search. Their fields are those of `passframe combos --json`.

use std::collections::BTreeMap;

use passframe_runtime::sandbox::TestStage;
use passframe_runtime::{Button, Input};
use serde::{Deserialize, Serialize};

/// All that a search has found for one fighter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    pub fighter: String,
    /// The combos, grouped by starter in the order of the move list.
    pub combos: Vec<Combo>,
    /// The loops, with those that cannot be escaped first.
    pub loops: Vec<Loop>,
    pub search: SearchExtent,
}

/// A true combo of at least two moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Combo {
    /// The subaction that lands each step.
    pub moves: Vec<String>,
    /// The first move that is not a grab.
    pub starter: String,
    /// Whether this is a KO confirm, whose last move KOs a victim who does not steer its launch.
    pub ko: bool,
    /// The damage that the demonstration does, in percent.
    pub damage: f32,
    /// Whether every victim can get out of the combo, at every percent.
    pub escapable: bool,
    /// What a victim can do to get out.
    pub escapes: Vec<String>,
    /// The percents at which the combo works, for each victim that it works on.
    pub percents: Vec<VictimPercents>,
    #[serde(flatten)]
    pub demonstration: Demonstration,
}

/// The percents at which a combo works on one victim, as they are before its first hit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VictimPercents {
    pub victim: String,
    /// Where the combo works on a victim who does nothing.
    pub works: PercentRange,
    /// Where it works whatever the victim does.
    pub guaranteed: Option<PercentRange>,
}

/// A range of percents that includes both of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PercentRange {
    pub from: u32,
    pub to: u32,
}

/// A combo that goes on and on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loop {
    /// The subaction that lands each step, for one time round.
    pub moves: Vec<String>,
    pub kind: LoopKind,
    /// Whether some defence has ended the loop, against every victim and at every percent.
    pub escapable: bool,
    /// What a victim can do to get out.
    pub escapes: Vec<String>,
    /// How many steps the demonstration lands.
    pub steps: u32,
    #[serde(flatten)]
    pub demonstration: Demonstration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LoopKind {
    /// The moves repeat on an open floor.
    Loop,
    /// The same, with a grab among the moves.
    ChainGrab,
    /// The moves repeat only against a wall.
    Wall,
    /// The moves take the victim across a whole stage.
    Carry,
}

/// A match in which a result can be seen. The victim presses nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Demonstration {
    pub setup: Setup,
    /// What the attacker presses, from the tick after the one on which the fighters are placed.
    pub inputs: Vec<HeldButtons>,
}

/// How a demonstration starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    pub stage: TestStage,
    pub attacker: Placement,
    pub victim: Placement,
    /// The name of the victim: `standard`, `light`, `heavy`, `floaty` or a fighter's.
    pub victim_name: String,
    /// What the attacker has or does before the first hit, such as `with a full meter`.
    pub preparation: Option<String>,
}

/// One fighter at the start of a demonstration. It stands on the floor, and faces `x` = 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    /// The name of the fighter's entity.
    pub entity: String,
    pub x: f32,
    /// The variables that differ from the fighter's own, such as `percent`.
    pub variables: BTreeMap<String, f32>,
}

/// Buttons that are held together for some ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeldButtons {
    pub buttons: Vec<String>,
    pub ticks: u32,
}

/// How far a search has gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SearchExtent {
    pub depth: u8,
    pub victims: Vec<String>,
    /// The percents from which combos were looked for.
    pub combo_percents: Vec<u32>,
    /// The percents from which loops were looked for.
    pub loop_percents: Vec<u32>,
    /// How many moves could start a combo.
    pub starters: usize,
    /// How many positions were searched for a next hit.
    pub positions: u64,
    /// How many ticks were simulated.
    pub ticks: u64,
    /// The most steps in any true combo that was seen.
    pub longest_combo: u32,
    /// How many tasks the search was cut into.
    pub parts: usize,
    /// How many of those ran out of work before they ran out of things to try.
    pub parts_cut_short: usize,
    /// The moves of each possible loop whose test ran out of work, so that it is neither listed nor ruled out.
    pub undecided: Vec<Vec<String>>,
}

impl Report {
    pub fn inescapable_loops(&self) -> impl Iterator<Item = &Loop> {
        self.loops.iter().filter(|found| !found.escapable)
    }
}

impl Setup {
    /// Returns the victim's percent at the start.
    pub fn percent(&self) -> f32 {
        self.victim.variables.get("percent").copied().unwrap_or(0.0)
    }
}

/// The name, among held buttons, of the key that tilts the stick only halfway.
const WALK: &str = "walk";

/// Returns an input with the walk key held too.
pub(crate) fn walking(input: Input) -> Input {
    input.with_stick(input.stick() / 2.0)
}

pub(crate) fn is_walking(input: Input) -> bool {
    input != Input::holding(input.buttons())
}

impl Demonstration {
    pub(crate) fn new(setup: Setup, inputs: &[Input]) -> Demonstration {
        let mut runs = Vec::new();
        for run in inputs.chunk_by(|a, b| a == b) {
            let names =
                run[0].buttons().map(Button::name).chain(is_walking(run[0]).then_some(WALK));
            let buttons = names.map(str::to_owned).collect();
            runs.push(HeldButtons { buttons, ticks: run.len() as u32 });
        }
        Demonstration { setup, inputs: runs }
    }

    /// Lists the attacker's input on each tick.
    pub fn attacker_inputs(&self) -> impl Iterator<Item = Input> {
        self.inputs.iter().flat_map(|run| {
            let input = Input::holding(run.buttons.iter().filter_map(|name| Button::named(name)));
            let input =
                if run.buttons.iter().any(|name| name == WALK) { walking(input) } else { input };
            std::iter::repeat_n(input, run.ticks as usize)
        })
    }
}
