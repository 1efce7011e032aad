//! The errors that stop the art of a package (a compiled moveset) from loading.

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// One of a package's images is damaged or past a limit. The message names the file.
    #[error("{0}")]
    Image(String),
}
