//! The strength of an effect that fades in, holds for a time, and fades out.

/// A level that moves toward a target while the hold lasts, and then back to 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Envelope {
    level: f32,
    target: f32,
    hold_ticks_left: f32,
    change_per_tick: f32,
}

impl Envelope {
    /// Starts from the present level. The fade in is part of `hold_ticks`, and the fade out is not.
    pub(crate) fn start(&mut self, target: f32, hold_ticks: f32, fade_ticks: f32) {
        self.target = target;
        self.hold_ticks_left = hold_ticks;
        self.change_per_tick = target.max(self.level) / fade_ticks.max(1.0);
    }

    /// Advances by one tick.
    pub(crate) fn update(&mut self) {
        let goal = if self.hold_ticks_left > 0.0 { self.target } else { 0.0 };
        self.hold_ticks_left = (self.hold_ticks_left - 1.0).max(0.0);
        self.level += (goal - self.level).clamp(-self.change_per_tick, self.change_per_tick);
    }

    pub(crate) fn level(self) -> f32 {
        self.level
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_level_rises_holds_and_returns_to_zero() {
        let mut envelope = Envelope::default();
        envelope.start(0.5, 3.0, 2.0);
        let levels = [(); 6].map(|()| {
            envelope.update();
            envelope.level()
        });
        assert_eq!(levels, [0.25, 0.5, 0.5, 0.25, 0.0, 0.0]);
    }
}
