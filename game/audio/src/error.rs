//! The error of loading a package's sounds.

/// One of a package's sound files is damaged or exceeds a limit.
#[derive(Debug, thiserror::Error)]
#[error("`{}` {reason}", file.escape_debug())]
pub struct Error {
    pub(crate) file: String,
    /// What is wrong, worded to follow the file's name.
    pub(crate) reason: String,
}
