//! Training is shown as a versus match is, but it never ends and so has no clock.

use super::versus::Versus;

pub(super) static TRAINING: Versus = Versus { shows_clock: false };
