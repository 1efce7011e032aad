//! Finding and reporting faults, which are the run-time errors of scripts, and the limits of fair play
//! that have acted on scripts.

use passframe_platform::console::eprint_line;
use passframe_runtime::fair::Limit;
use passframe_runtime::{Event, EventKind, Fault};

use crate::text::printable;

/// The most faults that one reporter prints. A peer's fighter may have any number.
const MAX_REPORTED_FAULTS: usize = 100;

/// Prints faults and limits to standard error. Each is printed once, since a broken move faults
/// whenever it is used.
#[derive(Default)]
pub struct FaultReporter {
    reported: Vec<Fault>,
    /// The port and the limit of each that has been printed.
    reported_limits: Vec<(usize, Limit)>,
}

impl FaultReporter {
    /// Prints the new faults and limits among one tick's events.
    pub fn report(&mut self, events: &[Event]) {
        for fault in faults(events) {
            if self.reported.len() < MAX_REPORTED_FAULTS && !self.reported.contains(fault) {
                // A peer's fighter may have any text in its names.
                eprint_line(printable(&fault.to_string()));
                self.reported.push(fault.clone());
            }
        }
        for event in events {
            if let EventKind::Limited { port, limit, .. } = event.kind
                && !self.reported_limits.contains(&(port, limit))
            {
                let tick = event.tick;
                let number = port + 1;
                let label = limit.label();
                eprint_line(format_args!(
                    "tick {tick}: P{number} ran into fair play's limit on {label}"
                ));
                self.reported_limits.push((port, limit));
            }
        }
    }
}

/// Lists the faults among some events.
pub fn faults(events: &[Event]) -> impl Iterator<Item = &Fault> {
    events.iter().filter_map(|event| match &event.kind {
        EventKind::Fault(fault) => Some(&**fault),
        _ => None,
    })
}
