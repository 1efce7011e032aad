//! The music. `notation` has the notes and bars that scores use, and `sequencer` renders them. Each
//! other module is the score of the tune of its name.
//!
//! A score lists its bars, defines its instruments, and plays each bar part by part. In a score:
//!
//! - A *step* is half a beat. Positions within a bar are in steps, and intervals are in semitones.
//! - A rhythm such as `"x...x..."` has a character for each quarter of a beat, and `x` is a hit.
//! - The number that is passed with a part, such as `pad(bar, 0.04)`, is that part's gain.
//! - An instrument makes a [`Voice`](crate::synth::Voice), whose arguments are frequencies in hertz
//!   and times in seconds. Those of `envelope` are the attack's time and the decay's exponent.

mod floe;
mod lantern;
mod menu;
mod notation;
mod piston;
mod sequencer;
mod skirmish;
mod switchback;

use passframe_media::Sound;

/// The tune that plays over a match's results.
pub const RESULTS_MUSIC: &str = "lantern";
/// The name that asks for silence in place of a tune.
pub(crate) const NO_MUSIC: &str = "none";

/// The loudness of every tune, which leaves the sounds of hits above it.
pub(crate) const LOUDNESS_DB: f32 = -21.0;

/// Renders one loop of a tune that `movesets/game.toml` lists, which takes longer than a frame.
/// There is nothing to render for [`NO_MUSIC`] or an unknown name.
pub(crate) fn render_tune(name: &str) -> Option<Sound> {
    let buffer = match name {
        "skirmish" => skirmish::render(),
        "switchback" => switchback::render(),
        "piston" => piston::render(),
        "floe" => floe::render(),
        "lantern" => lantern::render(),
        "menu" => menu::render(),
        _ => return None,
    };
    Some(buffer.master(LOUDNESS_DB))
}
