//! Lines of text for the terminal that started the game.
//!
//! Unlike `println!`, these functions do not panic if the terminal or the pipe has closed, so a
//! match goes on when nobody is reading.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

/// Writes a line to standard output.
pub fn print_line(line: impl Display) {
    _ = writeln!(io::stdout(), "{line}");
}

/// Writes a line to standard error.
pub fn eprint_line(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

pub fn stdout_has_color() -> bool {
    io::stdout().is_terminal() && is_color_allowed()
}

pub fn stderr_has_color() -> bool {
    io::stderr().is_terminal() && is_color_allowed()
}

/// By convention, any `NO_COLOR` that is not empty turns colour off.
fn is_color_allowed() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
