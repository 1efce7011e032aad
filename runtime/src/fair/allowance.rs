//! Allowances, which limit how much of something can happen in any stretch of time.

use serde::{Deserialize, Serialize};

use crate::TICKS_PER_SECOND;

/// A meter that has run out does not refill until this many ticks have passed with nothing refused.
/// So a script that never stops trying gets nothing more.
const LOCKOUT_TICKS: u8 = 60;

/// A token bucket: in any stretch of time, at most `burst` can be used, plus `per_second` for each
/// second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Allowance {
    pub burst: f32,
    pub per_second: f32,
}

/// How much of one [`Allowance`] is used up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Meter {
    used: f32,
    lockout_ticks: u8,
}

impl Meter {
    /// Gives back one tick's share of the allowance.
    pub(super) fn refill(&mut self, allowance: Allowance) {
        if self.lockout_ticks > 0 {
            self.lockout_ticks -= 1;
        } else {
            self.give_back(allowance.per_second / TICKS_PER_SECOND as f32);
        }
    }

    pub(super) fn used(self) -> f32 {
        self.used
    }

    pub(super) fn give_back(&mut self, amount: f32) {
        self.used = (self.used - amount).max(0.0);
    }

    /// Uses as much of `amount` as is left, and returns how much that was.
    pub(super) fn take_without_lockout(&mut self, allowance: Allowance, amount: f32) -> f32 {
        let taken = amount.min(allowance.burst - self.used).max(0.0);
        self.used += taken;
        taken
    }

    /// Does the same, and starts a lockout if too little was left.
    pub(super) fn take(&mut self, allowance: Allowance, amount: f32) -> f32 {
        let taken = self.take_without_lockout(allowance, amount);
        if taken < amount {
            self.lockout_ticks = LOCKOUT_TICKS;
        }
        taken
    }

    /// Uses `amount`, and returns whether all of it was left.
    pub(super) fn take_all(&mut self, allowance: Allowance, amount: f32) -> bool {
        self.take(allowance, amount) >= amount
    }

    /// Whether the meter is in a lockout. If so, asking renews it.
    pub(super) fn refuses(&mut self) -> bool {
        let is_locked = self.lockout_ticks > 0;
        if is_locked {
            self.lockout_ticks = LOCKOUT_TICKS;
        }
        is_locked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALLOWANCE: Allowance = Allowance { burst: 10.0, per_second: 30.0 };

    /// Returns the total that is granted in ten seconds, to a script that asks for `amount` each tick.
    fn total_granted(amount: f32) -> f32 {
        let mut meter = Meter::default();
        let mut total = 0.0;
        for _ in 0..10 * TICKS_PER_SECOND {
            meter.refill(ALLOWANCE);
            total += meter.take(ALLOWANCE, amount);
        }
        total
    }

    #[test]
    fn use_at_the_rate_is_never_refused() {
        assert_eq!(total_granted(0.5), 300.0);
    }

    #[test]
    fn a_script_that_keeps_asking_for_too_much_gets_only_the_burst() {
        assert_eq!(total_granted(40.0), 10.0);
    }

    #[test]
    fn a_meter_refills_after_a_second_with_nothing_refused() {
        let mut meter = Meter::default();
        assert!(!meter.take_all(ALLOWANCE, 11.0));
        for _ in 0..u32::from(LOCKOUT_TICKS) + 4 {
            meter.refill(ALLOWANCE);
        }
        assert_eq!(meter.take(ALLOWANCE, 5.0), 2.0);
    }
}
