//! Watching a match. A spectator plays it from the first tick on the players' confirmed inputs, and
//! takes no part in the rollback, so no player ever waits for one.
//!
//! One player sends the confirmed inputs to the host, which keeps them all as the *feed*. A spectator
//! asks for the next part of the feed each time that it gets one, so nothing queues up for a spectator
//! who is slow.
//!
//! `server` is the host's side, and `spectated_match` is the spectator's.

mod server;
mod spectated_match;

use serde::{Deserialize, Serialize};
pub(crate) use server::FeedServer;
pub use spectated_match::{SpectatedMatch, SpectatedTick};

/// A spectator's wish for the next part of a feed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct FeedRequest {
    match_number: u32,
    /// How many inputs the spectator has had so far.
    received: usize,
}
