//! Why content could not be loaded, or a match could not be set up.

use std::io;

use passframe_platform::WriteError;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// An error of this crate. Each message is a clause for the user, with no capital and no full stop.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A moveset, a stage or a replay has a mistake in it.
    #[error("{0}")]
    Content(String),
    /// What was asked for does not exist, is ambiguous, or cannot be read.
    #[error("{0}")]
    Request(String),
    #[error(transparent)]
    Write(#[from] WriteError),
    /// A [`Reporter`](crate::load::Reporter) could not write a diagnostic.
    #[error("cannot write the output: {0}")]
    Report(io::Error),
}
