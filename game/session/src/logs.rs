//! Formatting the values that scripts `log`, as lines for the terminal.

use passframe_platform::console::eprint_line;
use passframe_runtime::{Event, EventKind, WorldView};

use crate::text::printable;

/// Returns a line such as "tick 5, player 1: 12" if the event is a `log`. A peer's fighter may log any
/// text, so control characters are replaced.
pub fn format_log(view: WorldView, event: &Event) -> Option<String> {
    let EventKind::Log(value) = &event.kind else { return None };
    let value = printable(&value.to_string());
    Some(match view.find(event.entity) {
        Some(entity) => format!("tick {}, player {}: {value}", event.tick, entity.port() + 1),
        None => format!("tick {}: {value}", event.tick),
    })
}

/// Writes one tick's logs to standard error, which leaves standard output to the command's result.
pub fn print_logs<'e>(view: WorldView, events: impl IntoIterator<Item = &'e Event>) {
    for line in events.into_iter().filter_map(|event| format_log(view, event)) {
        eprint_line(line);
    }
}
