//! Why a package's sounds cannot be played.

/// One of a package's sounds is damaged or past a limit.
#[derive(Debug, thiserror::Error)]
#[error("`{}` {reason}", file.escape_debug())]
pub struct Error {
    pub file: String,
    /// A clause about the file.
    pub reason: String,
}
