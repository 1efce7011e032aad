//! Recording what one fighter's script does, and from which lines.

use super::Sandbox;
use crate::TracedCall;
use crate::builtins::BuiltinClass;

/// A call of a builtin, a write to a flag, or a `play`, `pass` or `goto`, with its place in the source.
#[derive(Clone, Debug)]
pub struct CallRecord {
    pub call: TracedCall,
    pub class: BuiltinClass,
    /// Whether the call was in a skipped frame, where one-off builtins such as `sound` are dropped.
    pub is_skipped: bool,
    /// The subaction that was playing.
    pub subaction: Option<String>,
    pub file: String,
    pub line: u32,
}

impl Sandbox {
    /// Starts to record a fighter's calls, for [`take_call_records`](Self::take_call_records).
    pub fn record_calls(&mut self, port: usize) {
        self.simulation.scratch.traced_slot = Some(self.fighter_slot(port));
    }

    /// Removes and returns the records made since the last tick began, or since this was last called.
    pub fn take_call_records(&mut self) -> Vec<CallRecord> {
        std::mem::take(&mut self.simulation.scratch.call_records)
    }
}
