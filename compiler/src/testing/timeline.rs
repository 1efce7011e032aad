//! The table of ticks under a test's failure. A tick has a row only if something changed on it, so
//! a short table reaches a long way back.

use std::collections::VecDeque;
use std::fmt;

use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{Button, EventKind, Input};

const MAX_ROWS_BEFORE_FAILURE: usize = 14;
const MAX_ROWS_AFTER_FAILURE: usize = 3;

pub(super) struct Timeline {
    /// The heading for each fighter, indexed by port (player index).
    titles: Vec<String>,
    rows: VecDeque<Row>,
    failure_tick: Option<u32>,
}

struct Row {
    tick: u32,
    fighters: Vec<FighterStatus>,
}

/// What one fighter was doing on one tick.
struct FighterStatus {
    /// The fighter's action (its state), followed by its subaction (the move that it is playing) if
    /// that has another name.
    playing: String,
    frame: u32,
    /// The fighter's held buttons, hitboxes and events.
    notes: String,
}

impl FighterStatus {
    fn new(sandbox: &Sandbox, port: usize, input: Option<&Input>) -> FighterStatus {
        let fighter = sandbox.fighter(port);
        let action = fighter.action().unwrap_or("-");
        let playing = match fighter.subaction() {
            Some(subaction) if subaction != action => format!("{action}/{subaction}"),
            _ => action.to_owned(),
        };

        let mut notes = Vec::new();
        for &button in Button::ALL.iter() {
            if input.is_some_and(|input| input.holds(button)) {
                notes.push(format!("[{}]", button.name()));
            }
        }
        if sandbox.state.hitboxes.iter().any(|hitbox| hitbox.entity == fighter.handle()) {
            notes.push("hitbox".into());
        }
        for event in sandbox.state.events.iter().filter(|event| event.entity == fighter.handle()) {
            match &event.kind {
                EventKind::Hit { hitstun, .. } => {
                    notes.push(format!("hit to {:.1}%, stun {hitstun}", fighter.percent()));
                }
                EventKind::Shielded { .. } => notes.push("blocks".into()),
                EventKind::Knockout { .. } => notes.push("knocked out".into()),
                EventKind::Log(value) => notes.push(format!("log({value})")),
                _ => {}
            }
        }
        FighterStatus { playing, frame: fighter.frame(), notes: notes.join(" ") }
    }
}

impl Row {
    fn new(tick: u32, sandbox: &Sandbox, inputs: &[Input]) -> Row {
        // The sandbox has one entry of `hit_stats` for each fighter.
        let ports = 0..sandbox.state.hit_stats.len();
        let fighters = ports.map(|port| FighterStatus::new(sandbox, port, inputs.get(port)));
        Row { tick, fighters: fighters.collect() }
    }

    /// Whether anything but the tick and the frame numbers differs between two rows.
    fn differs_from(&self, other: &Row) -> bool {
        let mut pairs = self.fighters.iter().zip(&other.fighters);
        pairs.any(|(a, b)| a.playing != b.playing || a.notes != b.notes)
    }
}

impl Timeline {
    pub(super) fn new(titles: Vec<String>) -> Timeline {
        Timeline { titles, rows: VecDeque::new(), failure_tick: None }
    }

    pub(super) fn clear(&mut self) {
        self.rows.clear();
    }

    /// Adds a row for the tick that was just played, if anything changed on it.
    pub(super) fn record(&mut self, tick: u32, sandbox: &Sandbox, inputs: &[Input]) {
        let row = Row::new(tick, sandbox, inputs);
        if self.rows.back().is_some_and(|previous| !row.differs_from(previous)) {
            return;
        }
        if let Some(failure_tick) = self.failure_tick {
            let rows_after_failure = self.rows.iter().filter(|row| row.tick > failure_tick).count();
            if rows_after_failure >= MAX_ROWS_AFTER_FAILURE {
                return;
            }
        } else if self.rows.len() == MAX_ROWS_BEFORE_FAILURE {
            self.rows.pop_front();
        }
        self.rows.push_back(row);
    }

    /// Marks the current tick as that of the failure, and gives it a row even if nothing changed.
    pub(super) fn mark_failure(&mut self, tick: u32, sandbox: &Sandbox) {
        self.failure_tick = Some(tick);
        let mut row = Row::new(tick, sandbox, &[]);
        // The tick's inputs are gone. Any change of notes adds a row, so the last row has the
        // notes.
        if let Some(last_row) = self.rows.back() {
            for (status, last_status) in row.fighters.iter_mut().zip(&last_row.fighters) {
                status.notes.clone_from(&last_status.notes);
            }
        }
        self.rows.retain(|row| row.tick != tick);
        self.rows.push_back(row);
    }

    /// Returns the text of each cell, by line. The tick has one column, and each fighter has two.
    fn cells(&self) -> Vec<Vec<String>> {
        let mut header = vec!["  tick".to_owned()];
        for title in &self.titles {
            header.extend([title.clone(), String::new()]);
        }
        let mut lines = vec![header];
        for Row { tick, fighters } in &self.rows {
            let marker = if Some(*tick) == self.failure_tick { '>' } else { ' ' };
            let mut line = vec![format!("{marker}{tick:>5}")];
            for FighterStatus { playing, frame, notes } in fighters {
                line.extend([format!("{playing} f{frame}"), notes.clone()]);
            }
            lines.push(line);
        }
        lines
    }
}

impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines = self.cells();
        let column_width = |column: usize| {
            lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
        };
        for line in &lines {
            let mut text = String::new();
            for (column, cell) in line.iter().enumerate() {
                text += &format!("{cell:width$}  ", width = column_width(column));
            }
            writeln!(f, "{}", text.trim_end())?;
        }
        Ok(())
    }
}
