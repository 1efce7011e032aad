//! The events on a move's timeline, each of which is a call that the move made.
//!
//! A subaction is a move's timeline, and each of its lists is one script on that timeline. A call
//! either happens once, as a sound does, or sets lasting state that holds until it is changed, as a
//! hitbox does. A `pass` switches to another subaction and keeps the frame. The new subaction's
//! lists skip to that frame: they run the earlier frames at once, for their lasting state alone.

use passframe_runtime::Value;
use passframe_runtime::builtins::BuiltinClass;
use passframe_runtime::sandbox::CallRecord;

/// What a `pass` did to an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PassOutcome {
    /// The event ran as it would have with no pass.
    Played,
    /// The event is in a list that both subactions share, which kept running.
    Kept,
    /// The event is lasting state in a list of the new subaction, and was set by the skip.
    Rebuilt,
    /// The event did not happen: it happens once and was skipped, or its list stopped before it.
    Dropped,
}

pub(crate) struct TimelineEvent {
    pub(crate) record: CallRecord,
    /// The index in the recording of the event's lane, which is its list's row on the timeline.
    pub(crate) lane: usize,
    /// The tick on which the event is shown, counting from 1.
    pub(crate) tick: u32,
    /// The last tick on which the state that the event sets still holds, if it sets any.
    pub(crate) last_tick: Option<u32>,
    pub(crate) outcome: PassOutcome,
}

impl TimelineEvent {
    /// Returns the name of the builtin, which is `flag` for a write to a flag.
    pub(crate) fn name(&self) -> &'static str {
        self.record.call.name
    }

    pub(crate) fn argument(&self, index: usize) -> Option<&Value> {
        let (_, value) = self.record.call.args.get(index)?;
        Some(value)
    }

    /// Returns the text beside the event on the timeline.
    pub(crate) fn label(&self) -> String {
        match (self.name(), self.record.call.args.as_slice()) {
            ("flag", [(_, flag), (_, Value::Bool(true)), ..]) => flag.to_string(),
            ("flag", [(_, flag), (_, value), ..]) => format!("{flag} = {value}"),
            (name @ ("hitbox" | "clear_hitbox" | "speed"), [(_, first), ..])
            | (name, [(_, first @ Value::Text(_)), ..]) => format!("{name} {first}"),
            (name, _) => name.into(),
        }
    }

    /// Returns the label with the event's frame before it.
    pub(crate) fn title(&self) -> String {
        format!("Frame {}: {}", self.record.call.frame, self.label())
    }

    /// Whether the event turns some lasting state on. One that clears state or turns it off does not.
    pub(super) fn starts_state(&self) -> bool {
        // A call turns its state off if it has no argument, or if its last is `false` or `none`. A
        // `hitbox` opens one whatever its last argument is.
        let last_argument = self.record.call.args.last().map(|(_, value)| value);
        let turns_off = self.name() != "hitbox"
            && matches!(last_argument, None | Some(Value::Bool(false) | Value::None));
        self.record.class == BuiltinClass::Lasting
            && !self.name().starts_with("clear")
            && !turns_off
    }

    /// Whether this event ends the state that an earlier one set, by setting it again or by playing
    /// another subaction.
    pub(super) fn replaces(&self, earlier: &TimelineEvent) -> bool {
        // These calls set a separate piece of state for each value of their first argument.
        let is_indexed = matches!(self.name(), "hitbox" | "flag" | "intangible_bone");
        let sets_same_state = self.name() == earlier.name()
            && (!is_indexed || self.argument(0) == earlier.argument(0));
        self.outcome != PassOutcome::Dropped && (sets_same_state || self.name() == "play")
    }
}
