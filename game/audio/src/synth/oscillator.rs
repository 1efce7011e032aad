//! The oscillator, which generates a voice's raw waveform.

use std::f32::consts::TAU;

use super::SAMPLES_PER_SECOND;

/// The modulation index of [`Waveform::Fm`] as a voice starts. It falls to 0 by the voice's end, so
/// the tone mellows as a struck bell's does.
const FM_INDEX: f32 = 2.2;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Waveform {
    Sine,
    Triangle,
    Saw,
    Square,
    /// White noise, which has no pitch.
    Noise,
    /// FM synthesis: a sine that is modulated by another at this multiple of its frequency. A whole
    /// number chimes like a bell, and any other clangs like metal.
    Fm(f32),
}

pub(super) struct Oscillator {
    waveform: Waveform,
    /// How many cycles have passed. It is not wrapped, since an FM ratio need not be whole.
    phase: f32,
    random: fastrand::Rng,
}

impl Oscillator {
    pub(super) fn new(waveform: Waveform, noise_seed: u64) -> Oscillator {
        Oscillator { waveform, phase: 0.0, random: fastrand::Rng::with_seed(noise_seed) }
    }

    /// Advances by one sample. `progress` runs from 0 to 1 over the voice's duration.
    pub(super) fn next_sample(&mut self, hertz: f32, progress: f32) -> f32 {
        let phase_step = hertz / SAMPLES_PER_SECOND;
        self.phase += phase_step;
        let phase = self.phase;
        match self.waveform {
            Waveform::Sine => (phase * TAU).sin(),
            // The offset starts the triangle at 0, like the sine.
            Waveform::Triangle => ((phase + 0.75).fract() * 4.0 - 2.0).abs() - 1.0,
            Waveform::Saw => saw(phase, phase_step),
            Waveform::Square => saw(phase, phase_step) - saw(phase + 0.5, phase_step),
            Waveform::Noise => self.random.f32() * 2.0 - 1.0,
            Waveform::Fm(ratio) => {
                let modulation = (phase * ratio * TAU).sin() * FM_INDEX * (1.0 - progress).powi(3);
                (phase * TAU + modulation).sin()
            }
        }
    }
}

/// A PolyBLEP sawtooth: its jump is smoothed over one sample on each side, so that high notes do
/// not alias.
fn saw(phase: f32, phase_step: f32) -> f32 {
    let phase = phase.fract();
    let after_jump = (1.0 - phase / phase_step).max(0.0);
    let before_jump = (1.0 - (1.0 - phase) / phase_step).max(0.0);
    2.0 * phase - 1.0 + after_jump * after_jump - before_jump * before_jump
}
