//! Lines of text for the terminal that started the game, or for a browser's console.
//!
//! Unlike `println!`, these functions do not panic if the terminal or the pipe has closed, so a
//! match goes on when nobody is reading.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

/// Writes a line to standard output.
pub fn print_line(line: impl Display) {
    write_line(io::stdout(), line);
}

/// Writes a line to standard error.
pub fn eprint_line(line: impl Display) {
    write_line(io::stderr(), line);
}

#[cfg(not(target_family = "wasm"))]
fn write_line(mut stream: impl Write, line: impl Display) {
    _ = writeln!(stream, "{line}");
}

#[cfg(target_family = "wasm")]
fn write_line(_: impl Write, line: impl Display) {
    web_sys::console::log_1(&line.to_string().into());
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
