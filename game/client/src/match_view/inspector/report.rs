//! What the inspector says of an entity, as lines with a name at the left and a value at the right.

use passframe_runtime::inspect::{ListPosition, VariableValue};
use passframe_runtime::{EntityView, Handle, WorldView};
use passframe_session::logs::RecentLogs;

/// A longer value is cut short, since it would shrink until it could not be read.
const MAX_VALUE_CHARACTERS: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Heading,
    Normal,
    /// This marks a list that has ended, or a variable that still has its first value.
    Faint,
}

#[derive(Clone)]
pub(super) struct Line {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) style: Style,
}

impl Line {
    fn new(name: impl ToString, value: impl ToString, style: Style) -> Line {
        let mut value = value.to_string();
        if let Some((end, _)) = value.char_indices().nth(MAX_VALUE_CHARACTERS) {
            value.replace_range(end.., "...");
        }
        Line { name: name.to_string(), value, style }
    }

    pub(super) fn heading(name: &str, note: impl ToString) -> Line {
        Line::new(name, note, Style::Heading)
    }
}

pub(super) struct Report {
    /// The action, the subaction and its lists.
    pub(super) state: Vec<Line>,
    pub(super) variables: Vec<Line>,
    /// The logs under their heading, or nothing if there are none.
    pub(super) logs: Vec<Line>,
}

impl Report {
    pub(super) fn new(view: WorldView, recent_logs: &RecentLogs, handle: Handle) -> Report {
        let mut logs = Vec::new();
        for log in recent_logs.of_entity(handle) {
            logs.push(Line::new(format!("tick {}", log.tick), &log.text, Style::Normal));
        }
        if !logs.is_empty() {
            logs.insert(0, Line::heading("Logs", ""));
        }
        let Some(entity) = view.find(handle) else {
            let state = vec![Line::new("Not in play on this tick", "", Style::Faint)];
            return Report { state, variables: Vec::new(), logs };
        };
        Report { state: state_lines(entity), variables: variable_lines(view, entity), logs }
    }
}

/// Returns a name such as "Spark (P2)".
pub(super) fn title(view: WorldView, entity: EntityView) -> String {
    let name = view.simulation.program().kind_name(entity.kind());
    match entity.player() {
        Some(player) => format!("{name} (P{})", u32::from(player.number) + 1),
        None => name.into(),
    }
}

fn state_lines(entity: EntityView) -> Vec<Line> {
    let mut frame = entity.frame().to_string();
    if entity.hitlag() > 0 {
        frame += &format!(", in hitlag for {}", entity.hitlag());
    } else if entity.is_frozen() {
        frame += ", frozen";
    } else if entity.done() {
        frame += ", done";
    }
    let mut lines = vec![
        Line::new("Action", entity.action().unwrap_or("none"), Style::Normal),
        Line::new("Subaction", entity.subaction().unwrap_or("none"), Style::Normal),
        Line::new("Frame", frame, Style::Normal),
    ];
    let lists = entity.list_positions();
    if !lists.is_empty() {
        lines.push(Line::heading("Lists", ""));
    }
    lines.extend(lists.iter().map(list_line));
    lines
}

fn list_line(list: &ListPosition) -> Line {
    let ListPosition { name, file, line, .. } = list;
    match list.next_frame {
        Some(frame) => {
            Line::new(name, format!("{file}:{line}, until frame {frame}"), Style::Normal)
        }
        None => Line::new(name, format!("{file}:{line}, ended"), Style::Faint),
    }
}

/// Lists first what an author is most likely to look for: the action's variables, those of the entity's
/// own moveset, and then any others that have changed.
fn variable_lines(view: WorldView, entity: EntityView) -> Vec<Line> {
    let mut lines = Vec::new();
    for (name, value) in entity.action_variables() {
        lines.push(Line::new(name, value, Style::Normal));
    }
    let program = view.simulation.program();
    let own_unit = program.unit_index(entity.kind());
    let is_own = |variable: &VariableValue| {
        variable.owner.is_some_and(|owner| program.unit_index(owner) == own_unit)
    };
    let mut variables = entity.variables();
    variables
        .sort_by_key(|variable| (!is_own(variable), !is_own(variable) && !variable.has_changed));
    for variable in variables {
        let style = if variable.has_changed { Style::Normal } else { Style::Faint };
        lines.push(Line::new(variable.name, variable.value, style));
    }
    lines
}
