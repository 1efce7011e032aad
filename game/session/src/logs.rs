//! The values that scripts `log`: as lines for the terminal, and kept for the inspector.

use std::collections::VecDeque;
use std::sync::Arc;

use passframe_platform::console::eprint_line;
use passframe_runtime::{Event, EventKind, Handle, WorldView};

use crate::text::printable;

/// How many of each entity's logs are kept.
const MAX_LOGS_PER_ENTITY: usize = 5;
/// How many logs are kept in all, since those of entities that have gone stay too.
const MAX_LOGS: usize = 100;

/// The latest logs of a match, oldest first. Saved and restored with the world, they follow a rewind.
#[derive(Clone, Default)]
pub struct RecentLogs(VecDeque<Log>);

#[derive(Clone)]
pub struct Log {
    entity: Handle,
    pub tick: u32,
    pub text: Arc<str>,
}

impl RecentLogs {
    /// Keeps the logs among one tick's events.
    pub fn record(&mut self, events: &[Event]) {
        for event in events {
            let EventKind::Log(value) = &event.kind else { continue };
            if self.of_entity(event.entity).count() == MAX_LOGS_PER_ENTITY
                && let Some(oldest) = self.0.iter().position(|log| log.entity == event.entity)
            {
                self.0.remove(oldest);
            } else if self.0.len() == MAX_LOGS {
                self.0.pop_front();
            }
            let text = printable(&value.to_string()).into();
            self.0.push_back(Log { entity: event.entity, tick: event.tick, text });
        }
    }

    pub fn of_entity(&self, entity: Handle) -> impl Iterator<Item = &Log> {
        self.0.iter().filter(move |log| log.entity == entity)
    }
}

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
