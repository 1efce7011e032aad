//! How long each change to a playing sound takes. A change with no fade would click.

use std::time::Duration;

use kira::Tween;

pub(super) const MUSIC_STOP_MS: u64 = 300;
pub(super) const PAUSE_MS: u64 = 120;
pub(super) const VOLUME_CHANGE_MS: u64 = 60;
pub(super) const LOOP_START_MS: u64 = 8;
pub(super) const LOOP_STOP_MS: u64 = 30;
/// A looping sound's panning is set on every tick, so each change takes about one tick.
pub(super) const LOOP_PAN_MS: u64 = 16;
/// A rollback cancels a sound whose event turns out not to have happened.
pub(super) const CANCEL_MS: u64 = 15;

pub(super) fn tween(milliseconds: u64) -> Tween {
    Tween { duration: Duration::from_millis(milliseconds), ..Tween::default() }
}
