//! Results in words, for a terminal, a page or a panel.

use crate::matchup::Matchup;
use crate::report::{Combo, Demonstration, Loop, LoopKind, PercentRange, Report, SearchExtent};
use crate::search::Changes;

/// The most escapes that a verdict names.
const MAX_NAMED_ESCAPES: usize = 3;

/// Joins moves as in `Jab1 > Jab2`. A move that comes several times in a row is written once, with `x3`.
fn route_text(moves: &[String]) -> String {
    let mut parts = Vec::new();
    for run in moves.chunk_by(|a, b| a == b) {
        parts.push(if run.len() > 1 {
            format!("{} x{}", run[0], run.len())
        } else {
            run[0].clone()
        });
    }
    parts.join(" > ")
}

fn range_text(range: PercentRange) -> String {
    let PercentRange { from, to } = range;
    if from == to { format!("{from}%") } else { format!("{from}-{to}%") }
}

fn escapes_text(escapes: &[String]) -> String {
    escapes[..escapes.len().min(MAX_NAMED_ESCAPES)].join("; or ")
}

/// One result of a search.
#[derive(Clone, Copy)]
pub enum Finding<'a> {
    Loop(&'a Loop),
    Combo(&'a Combo),
}

impl<'a> Finding<'a> {
    /// Names the moves and says what they do, as in `UpTilt > UpAir: 17%`.
    pub fn heading(self) -> String {
        match self {
            Finding::Loop(found) => format!("{}: {}", found.title(), found.kind_text()),
            Finding::Combo(combo) => format!("{}: {}", combo.title(), combo.result_text()),
        }
    }

    /// Lists sentences on where the result works, and on what escapes it.
    pub fn details(self) -> Vec<String> {
        match self {
            Finding::Loop(found) => vec![found.verdict_text()],
            Finding::Combo(combo) => {
                vec![format!("Works on {}.", combo.works_text()), combo.verdict_text()]
            }
        }
    }

    /// Whether this is a loop that cannot be escaped.
    pub fn is_fault(self) -> bool {
        matches!(self, Finding::Loop(found) if !found.escapable)
    }

    pub fn demonstration(self) -> &'a Demonstration {
        match self {
            Finding::Loop(found) => &found.demonstration,
            Finding::Combo(combo) => &combo.demonstration,
        }
    }

    /// Writes a test that passes for as long as the demonstration lands.
    pub fn to_test_block(self, matchup: &Matchup) -> Option<String> {
        let setup = &self.demonstration().setup;
        let place = format!("on {} at {}%", setup.victim_name, setup.percent());
        let (title, is_knockout) = match self {
            Finding::Loop(found) => (format!("{} goes on and on, {place}", found.title()), false),
            Finding::Combo(combo) => (format!("{} lands {place}", combo.title()), combo.ko),
        };
        self.demonstration().to_test_block(matchup, &title, is_knockout)
    }
}

impl Report {
    /// Lists the loops and then the combos. A result's number is its place here, from 1.
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        self.loops.iter().map(Finding::Loop).chain(self.combos.iter().map(Finding::Combo))
    }

    /// Writes the whole report for a terminal. The loops come last, where they are seen first.
    pub fn text(&self) -> String {
        let entry = |(index, finding): (usize, Finding)| {
            let details = finding.details().join("\n       ");
            format!("  {:>3}  {}\n       {details}\n", index + 1, finding.heading())
        };
        let mut text = format!("Combos of {}\n", self.fighter);
        let mut starter = None;
        for (index, combo) in self.combos.iter().enumerate() {
            if starter.replace(&combo.starter) != Some(&combo.starter) {
                text += &format!("\n{}\n", combo.starter);
            }
            text += &entry((self.loops.len() + index, Finding::Combo(combo)));
        }
        if self.combos.is_empty() {
            text += "  None was found.\n";
        }
        text += &format!("\nLoops of {}\n", self.fighter);
        text.extend(self.loops.iter().map(Finding::Loop).enumerate().map(entry));
        if self.loops.is_empty() {
            text += "  None was found.\n";
        }
        format!("{text}\n{}\n", self.search.text().replace(". ", ".\n"))
    }
}

impl Changes {
    /// Lists a line for each change, with the loops first.
    pub fn lines(&self) -> Vec<String> {
        let describe = |verb: &str, finding: Finding| {
            format!("{verb}: {}. {}", finding.heading(), finding.details().join(" "))
        };
        let mut lines = Vec::new();
        lines.extend(self.made_loops.iter().map(|it| describe("new loop", Finding::Loop(it))));
        lines.extend(
            self.mended_loops
                .iter()
                .map(|it| format!("loop gone: {}", Finding::Loop(it).heading())),
        );
        lines.extend(self.made_combos.iter().map(|it| describe("new", Finding::Combo(it))));
        lines.extend(
            self.broken_combos.iter().map(|it| format!("broken: {}", Finding::Combo(it).heading())),
        );
        for (old, new) in &self.moved_combos {
            let change = if old.works_text() == new.works_text() {
                format!("guaranteed on {} -> {}", old.guaranteed_text(), new.guaranteed_text())
            } else {
                format!("works on {} -> {}", old.works_text(), new.works_text())
            };
            lines.push(format!("changed: {}, {change}", Finding::Combo(new).heading()));
        }
        lines
    }
}

impl Demonstration {
    fn title(&self, moves: &[String]) -> String {
        match &self.setup.preparation {
            Some(preparation) => format!("{}, {preparation}", route_text(moves)),
            None => route_text(moves),
        }
    }
}

impl Combo {
    /// Names the moves, and whatever must come before them.
    pub fn title(&self) -> String {
        self.demonstration.title(&self.moves)
    }

    /// Says what the combo does, as in `KO` or `24.5%`.
    pub fn result_text(&self) -> String {
        if self.ko { "KO".into() } else { format!("{}%", self.damage) }
    }

    /// Says where the combo works, as in `standard 0-40%, heavy 0-70%`.
    pub fn works_text(&self) -> String {
        let ranges =
            self.percents.iter().map(|it| format!("{} {}", it.victim, range_text(it.works)));
        ranges.collect::<Vec<_>>().join(", ")
    }

    fn guaranteed_text(&self) -> String {
        let mut ranges = Vec::new();
        for percents in &self.percents {
            ranges.extend(
                percents.guaranteed.map(|it| format!("{} {}", percents.victim, range_text(it))),
            );
        }
        if ranges.is_empty() { "nobody".into() } else { ranges.join(", ") }
    }

    /// Says where the combo is guaranteed, and what escapes it elsewhere.
    pub fn verdict_text(&self) -> String {
        match self.escapes.first() {
            None => "Guaranteed.".into(),
            Some(_) if self.escapable => format!("Escaped by {}.", escapes_text(&self.escapes)),
            Some(escape) => {
                format!("Guaranteed on {}. Elsewhere escaped by {escape}.", self.guaranteed_text())
            }
        }
    }
}

impl Loop {
    /// Names the moves of one time round, and whatever must come before them.
    pub fn title(&self) -> String {
        self.demonstration.title(&self.moves)
    }

    /// Says what kind of loop this is and where it was shown, as in `a chain grab, on heavy from 0%`.
    pub fn kind_text(&self) -> String {
        let kind = match self.kind {
            LoopKind::Loop => "a loop",
            LoopKind::ChainGrab => "a chain grab",
            LoopKind::Wall => "a loop against a wall",
            LoopKind::Carry => "a carry across the stage",
        };
        let setup = &self.demonstration.setup;
        format!("{kind}, on {} from {}%", setup.victim_name, setup.percent())
    }

    pub fn verdict_text(&self) -> String {
        if self.escapable {
            format!("Escaped by {}.", escapes_text(&self.escapes))
        } else {
            "CANNOT BE ESCAPED.".into()
        }
    }
}

impl SearchExtent {
    /// Says how far the search went, in whole sentences.
    pub fn text(&self) -> String {
        let mut targets = Vec::new();
        for (target, percents) in [("combos", &self.combo_percents), ("loops", &self.loop_percents)]
        {
            let percents: Vec<_> = percents.iter().map(|percent| format!("{percent}%")).collect();
            if !percents.is_empty() {
                targets.push(format!("{target} from {}", percents.join(", ")));
            }
        }
        let mut text = format!(
            "At depth {}, the search tried {} starters on these victims: {}. It looked for {}. It tried {} \
             positions, over {:.1} million ticks, and its longest combo had {} steps.",
            self.depth,
            self.starters,
            self.victims.join(", "),
            targets.join(", and for "),
            self.positions,
            self.ticks as f64 / 1e6,
            self.longest_combo,
        );
        if self.parts_cut_short > 0 {
            text += &format!(
                " {} of its {} parts stopped at the limit on work.",
                self.parts_cut_short, self.parts
            );
        }
        if !self.undecided.is_empty() {
            let routes: Vec<_> = self.undecided.iter().map(|moves| route_text(moves)).collect();
            text += &format!(
                " It could not tell whether these loop, and a greater depth may: {}.",
                routes.join("; ")
            );
        }
        text + " Finding no loop is no proof that there is none."
    }
}
