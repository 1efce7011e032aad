//! Turning the display's frames, at whatever rate, into 60 ticks a second.

use std::time::Duration;

use passframe_runtime::TICKS_PER_SECOND;

/// After a longer stall, such as a window being dragged, the match goes on from where it stood.
const MOST_AT_ONCE: f64 = 15.0;

#[derive(Default)]
pub(super) struct Clock {
    /// Ticks owed. It is a little below 0 when one has been played early.
    backlog: f64,
}

impl Clock {
    pub(super) fn ticks_due(&mut self, elapsed: Duration) -> u32 {
        let elapsed = elapsed.as_secs_f64() * f64::from(TICKS_PER_SECOND);
        self.backlog = (self.backlog + elapsed).min(MOST_AT_ONCE);
        // On a display of about 60 Hz, jitter would otherwise give no tick and then two.
        let in_step = (0.75..1.25).contains(&elapsed) && (0.25..1.75).contains(&self.backlog);
        let due = if in_step { 1.0 } else { self.backlog.round().max(0.0) };
        self.backlog -= due;
        due as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(frames: impl Iterator<Item = f64>) -> Vec<u32> {
        let mut clock = Clock::default();
        frames.map(|seconds| clock.ticks_due(Duration::from_secs_f64(seconds))).collect()
    }

    #[test]
    fn a_minute_has_3600_ticks_at_any_frame_rate() {
        for rate in [8, 24, 30, 50, 59, 60, 61, 75, 144, 240, 1000] {
            let frames = std::iter::repeat_n(1.0 / rate as f64, 60 * rate);
            assert!(ticks(frames).iter().sum::<u32>().abs_diff(3600) <= 1, "{rate} Hz");
        }
    }

    #[test]
    fn a_jittery_60_hz_display_gets_one_tick_on_every_frame() {
        let frames = [0.5].into_iter().chain([1.2, 0.8].into_iter().cycle().take(600));
        assert_eq!(ticks(frames.map(|ticks| ticks / 60.0))[1..], [1; 600]);
    }

    #[test]
    fn a_long_stall_is_not_made_up() {
        assert_eq!(ticks([30.0, 1.0 / 60.0].into_iter()), [15, 1]);
    }
}
