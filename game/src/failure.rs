//! How a command fails, and the exit code for each way.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub(crate) enum Failure {
    /// The moveset or the stage is at fault.
    Content(String),
    /// The call is wrong, or cannot be carried out on this machine.
    Call(String),
    /// Whatever was reading the output has stopped, as `head` does. That is no mistake.
    OutputClosed,
}

impl Failure {
    /// `why` is a clause about one of a package's images or sounds.
    pub(crate) fn in_file(name: &str, why: &str) -> Failure {
        Failure::Content(format!("`{}` {why}", name.escape_debug()))
    }

    pub(crate) fn report(self) -> ExitCode {
        let code = match self {
            Failure::Content(_) => 1,
            Failure::Call(_) => 2,
            Failure::OutputClosed => return ExitCode::SUCCESS,
        };
        tell(format_args!("error: {self}"));
        ExitCode::from(code)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Content(message) | Failure::Call(message) => f.write_str(message),
            Failure::OutputClosed => f.write_str("the output is closed"),
        }
    }
}

/// An error in writing to standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::OutputClosed,
            _ => Failure::Call(format!("cannot write the output: {error}")),
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub(crate) fn tell(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

/// Without whatever a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "?")
}

/// "1 error", "2 errors"
pub(crate) fn pluralize(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// "Sea green" from `sea_green`
pub(crate) fn title_case(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
