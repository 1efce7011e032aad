//! Voices: describing one note or one burst of noise, and rendering it.

use super::SAMPLES_PER_SECOND;
use super::filter::{FilterMode, StateVariableFilter};
use super::oscillator::{Oscillator, Waveform};

/// Every voice fades out over this time at its end, so that it cannot click.
const RELEASE_SECONDS: f32 = 0.008;
/// The envelope of a voice that is given none, which sounds plucked or struck.
const PERCUSSIVE: Envelope = Envelope { attack_seconds: 0.002, decay_exponent: 2.5 };

/// One note or one burst of noise. Start from [`Waveform::note`], [`Waveform::glide`] or [`noise`],
/// and chain the other settings.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Voice {
    waveform: Waveform,
    pitch: Sweep,
    pub(crate) seconds: f32,
    envelope: Envelope,
    filter: Option<Filter>,
    pub(super) gain: f32,
    pub(super) pan: f32,
}

/// A frequency that changes over a voice's duration.
#[derive(Clone, Copy, PartialEq)]
struct Sweep {
    from_hertz: f32,
    to_hertz: f32,
}

#[derive(Clone, Copy, PartialEq)]
struct Envelope {
    attack_seconds: f32,
    decay_exponent: f32,
}

#[derive(Clone, Copy, PartialEq)]
struct Filter {
    mode: FilterMode,
    cutoff: Sweep,
}

impl Waveform {
    /// Makes a voice of a steady pitch.
    pub(crate) fn note(self, hertz: f32, seconds: f32) -> Voice {
        self.glide(hertz, hertz, seconds)
    }

    /// Makes a voice that slides from one pitch to another.
    pub(crate) fn glide(self, from_hertz: f32, to_hertz: f32, seconds: f32) -> Voice {
        Voice {
            waveform: self,
            pitch: Sweep { from_hertz, to_hertz },
            seconds,
            envelope: PERCUSSIVE,
            filter: None,
            gain: 1.0,
            pan: 0.0,
        }
    }
}

/// Makes a burst of white noise.
pub(crate) fn noise(seconds: f32) -> Voice {
    // Noise ignores its pitch.
    Waveform::Noise.note(1.0, seconds)
}

impl Voice {
    /// Sets how the level rises and falls. The higher `decay_exponent` is, the sooner the voice
    /// dies away. Below 1, it is sustained and then stops.
    pub(crate) fn envelope(self, attack_seconds: f32, decay_exponent: f32) -> Voice {
        Voice { envelope: Envelope { attack_seconds, decay_exponent }, ..self }
    }

    /// Sets a low-pass filter whose cutoff sweeps between two frequencies.
    pub(crate) fn low_pass(self, from_hertz: f32, to_hertz: f32) -> Voice {
        self.with_filter(FilterMode::Low, Sweep { from_hertz, to_hertz })
    }

    /// Sets a band-pass filter whose centre sweeps between two frequencies.
    pub(crate) fn band_pass(self, from_hertz: f32, to_hertz: f32) -> Voice {
        self.with_filter(FilterMode::Band, Sweep { from_hertz, to_hertz })
    }

    /// Sets a high-pass filter with a fixed cutoff.
    pub(crate) fn high_pass(self, hertz: f32) -> Voice {
        self.with_filter(FilterMode::High, Sweep { from_hertz: hertz, to_hertz: hertz })
    }

    fn with_filter(self, mode: FilterMode, cutoff: Sweep) -> Voice {
        Voice { filter: Some(Filter { mode, cutoff }), ..self }
    }

    /// Sets the factor by which the amplitude is multiplied.
    pub(crate) fn gain(self, gain: f32) -> Voice {
        Voice { gain, ..self }
    }

    /// Sets the stereo position, from -1 for left to 1 for right.
    pub(crate) fn pan(self, pan: f32) -> Voice {
        Voice { pan, ..self }
    }

    /// Renders the voice in mono. Its envelope starts and ends at 0, so it cannot click.
    pub(super) fn render(&self) -> Vec<f32> {
        let sample_count = (self.seconds * SAMPLES_PER_SECOND) as usize;
        // Seeding the noise from the voice itself makes it the same on every run.
        let mut oscillator = Oscillator::new(self.waveform, sample_count as u64);
        let mut filter_state = StateVariableFilter::default();
        let mut samples = Vec::with_capacity(sample_count);
        for index in 0..sample_count {
            let time = index as f32 / SAMPLES_PER_SECOND;
            let progress = index as f32 / sample_count as f32;

            let mut sample = oscillator.next_sample(self.pitch.hertz_at(progress), progress);
            if let Some(Filter { mode, cutoff }) = self.filter {
                sample = filter_state.process(sample, mode, cutoff.hertz_at(progress));
            }

            let attack = time / self.envelope.attack_seconds;
            let release = (self.seconds - time) / RELEASE_SECONDS;
            let fade = attack.min(release).min(1.0);
            let decay = (1.0 - progress).powf(self.envelope.decay_exponent);
            samples.push(sample * fade * decay * self.gain);
        }
        samples
    }
}

impl Sweep {
    /// Interpolates in octaves as `progress` runs from 0 to 1, fastest at the start.
    fn hertz_at(self, progress: f32) -> f32 {
        self.from_hertz * (self.to_hertz / self.from_hertz).powf(progress.sqrt())
    }
}
