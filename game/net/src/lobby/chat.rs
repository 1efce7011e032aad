//! Text chat. Each line goes through the host, who names its sender.

use std::collections::VecDeque;
use std::time::Duration;

use passframe_platform::clock::Instant;
use serde::{Deserialize, Serialize};

use crate::text::{MAX_CHAT_CHARS, MAX_NAME_CHARS, sanitize_typed};

/// A member may send this many lines in any [`RATE_PERIOD`].
const MAX_LINES_PER_PERIOD: usize = 5;
const RATE_PERIOD: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChatLine {
    pub sender: String,
    pub text: String,
}

impl ChatLine {
    /// Makes a line that is safe to show.
    pub(super) fn new(sender: &str, text: &str) -> ChatLine {
        ChatLine {
            sender: sanitize_typed(sender, MAX_NAME_CHARS),
            text: sanitize_typed(text, MAX_CHAT_CHARS),
        }
    }
}

/// Keeps one member from flooding the chat.
#[derive(Default)]
pub(super) struct ChatRateLimit {
    /// When each of the member's recent lines was sent, oldest first.
    times: VecDeque<Instant>,
}

impl ChatRateLimit {
    /// Counts a line, unless it is one too many.
    pub(super) fn try_send(&mut self) -> bool {
        self.times.retain(|time| time.elapsed() < RATE_PERIOD);
        let is_allowed = self.times.len() < MAX_LINES_PER_PERIOD;
        if is_allowed {
            self.times.push_back(Instant::now());
        }
        is_allowed
    }
}
