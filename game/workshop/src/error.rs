//! The errors of opening a moveset, writing a file and opening the workshop's window.

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Load(#[from] passframe_session::Error),
    #[error(transparent)]
    Save(#[from] passframe_platform::WriteError),
    #[error(transparent)]
    Window(#[from] passframe_window::NoDisplay),
}
