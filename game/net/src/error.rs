//! Why a lobby could not be opened or joined, or has ended.

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Each message is a clause for the player, with no capital and no full stop.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The network or the other end is unavailable.
    #[error("{0}")]
    Connection(String),
    /// A message, a fighter or a stage is not acceptable.
    #[error("{0}")]
    Content(String),
    #[error(transparent)]
    Session(#[from] passframe_session::Error),
}
