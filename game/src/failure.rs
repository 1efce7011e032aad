//! The ways in which a command fails, and the exit code of each. Every crate's error converts to
//! [`Failure`].

use std::fmt::{self, Display};
use std::io;
use std::process::ExitCode;

use passframe_platform::console::eprint_line;
use passframe_platform::{WriteError, desktop};
use passframe_window::NoDisplay;

pub(crate) type Result<T = (), E = Failure> = std::result::Result<T, E>;

/// Why a command stopped early.
#[derive(Debug)]
pub(crate) enum Failure {
    /// The moveset or the stage is at fault. The exit code is 1.
    Content(String),
    /// The command line is wrong, or cannot be carried out on this machine. The exit code is 2.
    Request(String),
    /// Whatever was reading the output has stopped, as `head` does. The exit code is 0.
    OutputClosed,
}

impl Failure {
    pub(crate) fn exit_code(&self) -> u8 {
        match self {
            Failure::OutputClosed => 0,
            Failure::Content(_) => 1,
            Failure::Request(_) => 2,
        }
    }

    /// Prints the message on standard error, or shows it if there is no terminal, and returns the exit
    /// code. A closed pipe prints nothing.
    pub(crate) fn report(self) -> ExitCode {
        if !matches!(self, Failure::OutputClosed) {
            eprint_line(format_args!("error: {self}"));
            desktop::alert(&format!("Passframe has stopped: {self}"));
        }
        ExitCode::from(self.exit_code())
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Content(message) | Failure::Request(message) => f.write_str(message),
            Failure::OutputClosed => f.write_str("the output is closed"),
        }
    }
}

/// A bare I/O error comes from writing to standard output. Other errors name their file.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::OutputClosed,
            _ => Failure::Request(format!("cannot write the output: {error}")),
        }
    }
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Failure {
        Failure::Request(error.to_string())
    }
}

impl From<passframe_session::Error> for Failure {
    fn from(error: passframe_session::Error) -> Failure {
        use passframe_session::Error;
        match error {
            Error::Content(message) => Failure::Content(message),
            Error::Request(message) => Failure::Request(message),
            Error::Write(error) => error.into(),
            Error::Report(error) => error.into(),
        }
    }
}

impl From<passframe_render::Error> for Failure {
    fn from(error: passframe_render::Error) -> Failure {
        let passframe_render::Error::Image(message) = error;
        Failure::Content(message)
    }
}

impl From<NoDisplay> for Failure {
    fn from(error: NoDisplay) -> Failure {
        Failure::Request(format!(
            "{error}\nThe other commands work without one; see `passframe --help`."
        ))
    }
}

impl From<passframe_net::Error> for Failure {
    fn from(error: passframe_net::Error) -> Failure {
        use passframe_net::Error;
        match error {
            Error::Connection(message) => Failure::Request(message),
            Error::Content(message) => Failure::Content(message),
            Error::Session(error) => error.into(),
        }
    }
}

impl From<passframe_client::Error> for Failure {
    fn from(error: passframe_client::Error) -> Failure {
        use passframe_client::Error;
        match error {
            Error::Session(error) => error.into(),
            Error::Net(error) => error.into(),
            Error::Render(error) => error.into(),
            Error::Audio(error) => Failure::Content(error.to_string()),
            Error::Request(message) => Failure::Request(message),
        }
    }
}

impl From<passframe_workshop::Error> for Failure {
    fn from(error: passframe_workshop::Error) -> Failure {
        use passframe_workshop::Error;
        match error {
            Error::Load(error) => error.into(),
            Error::Save(error) => error.into(),
            Error::Window(error) => error.into(),
        }
    }
}

impl From<passframe_lsp::Error> for Failure {
    fn from(error: passframe_lsp::Error) -> Failure {
        Failure::Request(error.to_string())
    }
}
