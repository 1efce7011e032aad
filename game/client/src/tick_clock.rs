//! A fixed timestep: the display's frames, at whatever rate, become 60 ticks a second.

use std::ops::Range;
use std::time::Duration;

use passframe_platform::clock::Instant;
use passframe_runtime::TICKS_PER_SECOND;

/// The most ticks that one frame catches up on. After a longer stall, such as the window being
/// dragged, the match resumes from where it stood.
const MAX_CATCH_UP_TICKS: f64 = 15.0;

/// A frame whose length and backlog are in these ranges, in ticks, runs exactly one tick. On a
/// display of about 60 Hz, jitter would otherwise give no tick on one frame and two on the next.
const STEADY_FRAME_TICKS: Range<f64> = 0.75..1.25;
const STEADY_BACKLOG_TICKS: Range<f64> = 0.25..1.75;

#[derive(Default)]
pub(crate) struct TickClock {
    /// The time that has passed but has not been simulated. The backlog is a little below 0 after a
    /// tick has run early.
    backlog_ticks: f64,
    last_reading: Option<Instant>,
}

impl TickClock {
    /// Returns how many ticks to run for the time since the last call.
    pub(crate) fn take_due_ticks(&mut self) -> u32 {
        let now = Instant::now();
        let previous = self.last_reading.replace(now).unwrap_or(now);
        self.advance(now - previous)
    }

    /// Adds a frame's time, and returns how many ticks to run for that frame.
    fn advance(&mut self, frame_time: Duration) -> u32 {
        let frame_ticks = frame_time.as_secs_f64() * f64::from(TICKS_PER_SECOND);
        self.backlog_ticks = (self.backlog_ticks + frame_ticks).min(MAX_CATCH_UP_TICKS);
        let is_steady = STEADY_FRAME_TICKS.contains(&frame_ticks)
            && STEADY_BACKLOG_TICKS.contains(&self.backlog_ticks);
        let ticks_due = if is_steady { 1.0 } else { self.backlog_ticks.round().max(0.0) };
        self.backlog_ticks -= ticks_due;
        ticks_due as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_per_frame(frame_seconds: &[f64]) -> Vec<u32> {
        let mut clock = TickClock::default();
        frame_seconds
            .iter()
            .map(|&seconds| clock.advance(Duration::from_secs_f64(seconds)))
            .collect()
    }

    #[test]
    fn a_minute_has_3600_ticks_at_any_frame_rate() {
        for rate in [8, 24, 30, 50, 59, 60, 61, 75, 144, 240, 1000] {
            let frames = vec![1.0 / rate as f64; 60 * rate];
            let total: u32 = ticks_per_frame(&frames).iter().sum();
            assert!(total.abs_diff(3600) <= 1, "{rate} Hz");
        }
    }

    #[test]
    fn a_jittery_60_hz_display_gets_one_tick_on_every_frame() {
        // The first frame leaves the backlog at half a tick, where rounding is least stable.
        let mut frames = vec![0.5 / 60.0];
        frames.extend([1.2 / 60.0, 0.8 / 60.0].repeat(300));
        assert_eq!(ticks_per_frame(&frames)[1..], [1; 600]);
    }

    #[test]
    fn a_long_stall_is_not_made_up() {
        assert_eq!(ticks_per_frame(&[30.0, 1.0 / 60.0]), [15, 1]);
    }
}
