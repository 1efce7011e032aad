//! A state-variable filter. Its integrators are trapezoidal, which keeps it stable while its cutoff
//! sweeps.

use std::f32::consts::PI;

use super::SAMPLES_PER_SECOND;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FilterMode {
    Low,
    Band,
    High,
}

impl FilterMode {
    /// The reciprocal of the filter's Q. The band-pass is the more resonant, to narrow its band.
    fn damping(self) -> f32 {
        match self {
            FilterMode::Band => 0.6,
            FilterMode::Low | FilterMode::High => 1.2,
        }
    }
}

#[derive(Default)]
pub(super) struct StateVariableFilter {
    band_integrator: f32,
    low_integrator: f32,
}

impl StateVariableFilter {
    /// Filters one sample.
    pub(super) fn process(&mut self, input: f32, mode: FilterMode, cutoff_hertz: f32) -> f32 {
        let gain = (PI * cutoff_hertz / SAMPLES_PER_SECOND).tan();
        let feedback = mode.damping() + gain;
        let high = (input - feedback * self.band_integrator - self.low_integrator)
            / (1.0 + gain * feedback);
        let band = self.band_integrator + gain * high;
        let low = self.low_integrator + gain * band;
        self.band_integrator = band + gain * high;
        self.low_integrator = low + gain * band;
        match mode {
            FilterMode::Low => low,
            FilterMode::Band => band,
            FilterMode::High => high,
        }
    }
}
