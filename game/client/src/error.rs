//! Why a screen could not do what the player asked.

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// The game shows an error as a notice, and stays on the same screen.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Session(#[from] passframe_session::Error),
    #[error(transparent)]
    Net(#[from] passframe_net::Error),
    #[error(transparent)]
    Render(#[from] passframe_render::Error),
    #[error(transparent)]
    Audio(#[from] passframe_audio::Error),
    /// What the player has asked for cannot be done, such as joining with no invite on the clipboard.
    #[error("{0}")]
    Request(String),
}
