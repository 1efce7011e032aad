//! The errors that keep a lobby from being opened or joined, or that end it.

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A failure of online play. Its message is a clause for the player, with no capital and no full
/// stop.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The network or the peer is unavailable.
    #[error("{0}")]
    Connection(String),
    /// A message, a fighter or a stage is not acceptable.
    #[error("{0}")]
    Content(String),
    #[error(transparent)]
    Session(#[from] passframe_session::Error),
}

impl Error {
    /// What the player is told when a peer breaks the protocol.
    pub(crate) fn invalid_message() -> Error {
        Error::Content("a message made no sense".into())
    }
}
