//! The arguments that several commands share. `display` has the flags for the window and the
//! graphics, and `input_script` parses `--input`.
//!
//! The structs have no doc comments, since clap would use those to describe the commands.

mod display;
mod input_script;

use std::path::PathBuf;

use clap::builder::RangedI64ValueParser;
use clap::{Args, value_parser};
pub(super) use display::{GraphicsArgs, WindowArgs};
pub(super) use input_script::InputScript;

/// The level of the strongest CPU, which the commands with no window use by default.
pub(super) const MAX_CPU_LEVEL: u8 = 9;

#[derive(Args)]
pub(super) struct MovesetArg {
    /// A .moves file, a folder of them, a built package, or a bundled moveset's name
    pub(super) path: PathBuf,
}

pub(super) fn cpu_level_parser() -> RangedI64ValueParser<u8> {
    value_parser!(u8).range(1..=MAX_CPU_LEVEL.into())
}

/// Parses a position such as `24,0`.
pub(super) fn parse_position(text: &str) -> std::result::Result<glam::Vec2, String> {
    const LIMIT: f32 = 10_000.0;
    let coordinate =
        |text: &str| text.trim().parse().ok().filter(|value: &f32| value.abs() <= LIMIT);
    let (x, y) = text.split_once(',').unwrap_or((text, "0"));
    match (coordinate(x), coordinate(y)) {
        (Some(x), Some(y)) => Ok(glam::Vec2::new(x, y)),
        _ => Err(format!("write two numbers from -{LIMIT} to {LIMIT}, as in 24,0")),
    }
}
