//! The music: a score for each tune, and the band that plays them.

mod band;
mod floe;
mod lantern;
mod menu;
mod piston;
mod skirmish;
mod switchback;

use passframe_media::Sound;

/// In decibels: under the sounds of the fight.
pub(super) const LOUDNESS: f32 = -21.0;

/// One time round a tune of `game.toml`, or nothing for `none` or an unknown name. It takes
/// longer than a frame.
pub(super) fn tune(name: &str) -> Option<Sound> {
    let tape = match name {
        "skirmish" => skirmish::play(),
        "switchback" => switchback::play(),
        "piston" => piston::play(),
        "floe" => floe::play(),
        "lantern" => lantern::play(),
        "menu" => menu::play(),
        _ => return None,
    };
    Some(tape.master(LOUDNESS))
}
