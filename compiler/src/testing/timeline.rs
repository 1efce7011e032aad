//! The table under a failure. It has a row only where something changed, so it reaches a long way back.

use std::collections::VecDeque;
use std::fmt;

use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{Button, EventKind, Input};

const ROWS_BEFORE: usize = 14;
const ROWS_AFTER: usize = 3;

pub(super) struct Timeline {
    /// What the test calls each fighter.
    titles: Vec<String>,
    rows: VecDeque<Row>,
    /// The tick of the failure.
    marked: Option<u32>,
}

struct Row {
    tick: u32,
    /// For each fighter: what it is playing, its frame, and what else is going on.
    fighters: Vec<(String, u32, String)>,
}

impl Row {
    fn new(tick: u32, rehearsal: &Sandbox, inputs: &[Input]) -> Row {
        let fighter = |port: usize| {
            let (fighter, take) = (rehearsal.fighter(port), &rehearsal.state);
            let playing = match (fighter.action().unwrap_or("-"), fighter.subaction()) {
                (action, Some(subaction)) if action != subaction => format!("{action}/{subaction}"),
                (action, _) => action.to_owned(),
            };
            let held = Button::ALL
                .iter()
                .filter(|&&button| inputs.get(port).is_some_and(|input| input.holds(button)));
            let mut notes: Vec<_> = held.map(|button| format!("[{}]", button.name())).collect();
            notes.extend(
                take.hitboxes
                    .iter()
                    .any(|hitbox| hitbox.entity == fighter.handle())
                    .then(|| "hitbox".into()),
            );
            let events = take.events.iter().filter(|event| event.entity == fighter.handle());
            notes.extend(events.filter_map(|event| match &event.kind {
                EventKind::Hit { hitstun, .. } => {
                    Some(format!("hit to {:.1}%, stun {hitstun}", fighter.percent()))
                }
                EventKind::Shielded { .. } => Some("blocks".into()),
                EventKind::Knockout { .. } => Some("knocked out".into()),
                EventKind::Log(value) => Some(format!("log({value})")),
                _ => None,
            }));
            (playing, fighter.frame(), notes.join(" "))
        };
        Row { tick, fighters: (0..rehearsal.state.hit_stats.len()).map(fighter).collect() }
    }

    fn is_like(&self, other: &Row) -> bool {
        self.fighters.iter().zip(&other.fighters).all(|(a, b)| a.0 == b.0 && a.2 == b.2)
    }
}

impl Timeline {
    pub(super) fn new(titles: Vec<String>) -> Timeline {
        Timeline { titles, rows: VecDeque::new(), marked: None }
    }

    pub(super) fn clear(&mut self) {
        self.rows.clear();
    }

    pub(super) fn add(&mut self, tick: u32, rehearsal: &Sandbox, inputs: &[Input]) {
        let row = Row::new(tick, rehearsal, inputs);
        let after = self
            .rows
            .iter()
            .filter(|row| self.marked.is_some_and(|marked| row.tick > marked))
            .count();
        if after < ROWS_AFTER && self.rows.back().is_none_or(|last| !last.is_like(&row)) {
            if self.marked.is_none() && self.rows.len() == ROWS_BEFORE {
                self.rows.pop_front();
            }
            self.rows.push_back(row);
        }
    }

    /// Gives the present tick a row, even if nothing changed on it.
    pub(super) fn mark(&mut self, tick: u32, rehearsal: &Sandbox) {
        self.marked = Some(tick);
        let mut row = Row::new(tick, rehearsal, &[]);
        if let Some(last) = self.rows.back() {
            row.fighters
                .iter_mut()
                .zip(&last.fighters)
                .for_each(|(now, last)| now.2.clone_from(&last.2));
        }
        self.rows.retain(|row| row.tick != tick);
        self.rows.push_back(row);
    }
}

impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = vec![
            ["  tick".to_owned()]
                .into_iter()
                .chain(self.titles.iter().flat_map(|title| [title.clone(), String::new()]))
                .collect::<Vec<_>>(),
        ];
        for Row { tick, fighters } in &self.rows {
            let mark = if Some(*tick) == self.marked { '>' } else { ' ' };
            let cells = fighters
                .iter()
                .flat_map(|(playing, frame, notes)| [format!("{playing} f{frame}"), notes.clone()]);
            lines.push([format!("{mark}{tick:>5}")].into_iter().chain(cells).collect());
        }
        let width = |column: usize| {
            lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
        };
        for line in &lines {
            let cells =
                line.iter().enumerate().map(|(column, cell)| format!("{cell:0$}  ", width(column)));
            writeln!(f, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
