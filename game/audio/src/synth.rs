//! A small synthesizer: voices, and a tape to lay them on.

use std::f32::consts::{PI, TAU};

use passframe_media::Sound;

pub(super) const RATE: u32 = 44_100;
const SECOND: f32 = RATE as f32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wave {
    Sine,
    Triangle,
    Saw,
    Square,
    Noise,
    /// A sine, wobbled by another at this many times its pitch. A whole number chimes, and any other
    /// clangs.
    Bell(f32),
}

#[derive(Clone, Copy, PartialEq)]
enum Filter {
    Low,
    Band,
    High,
}

/// One note or one noise. A pair glides from its first value to its second. Times are seconds.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Voice {
    wave: Wave,
    hertz: [f32; 2],
    length: f32,
    attack: f32,
    /// How sharply it dies away. Below 1 it holds, and then stops.
    decay: f32,
    filter: Option<(Filter, [f32; 2])>,
    gain: f32,
    pan: f32,
}

impl Wave {
    pub(super) fn glide(self, from: f32, to: f32, length: f32) -> Voice {
        let hertz = [from, to];
        Voice {
            wave: self,
            hertz,
            length,
            attack: 0.002,
            decay: 2.5,
            filter: None,
            gain: 1.0,
            pan: 0.0,
        }
    }

    pub(super) fn note(self, hertz: f32, length: f32) -> Voice {
        self.glide(hertz, hertz, length)
    }
}

pub(super) fn noise(length: f32) -> Voice {
    Wave::Noise.note(1.0, length)
}

impl Voice {
    pub(super) fn shaped(self, attack: f32, decay: f32) -> Voice {
        Voice { attack, decay, ..self }
    }

    pub(super) fn below(self, from: f32, to: f32) -> Voice {
        Voice { filter: Some((Filter::Low, [from, to])), ..self }
    }

    pub(super) fn around(self, from: f32, to: f32) -> Voice {
        Voice { filter: Some((Filter::Band, [from, to])), ..self }
    }

    pub(super) fn above(self, hertz: f32) -> Voice {
        Voice { filter: Some((Filter::High, [hertz; 2])), ..self }
    }

    pub(super) fn gain(self, gain: f32) -> Voice {
        Voice { gain, ..self }
    }

    pub(super) fn pan(self, pan: f32) -> Voice {
        Voice { pan, ..self }
    }

    /// It starts and ends at 0, so it cannot click.
    fn render(&self) -> Vec<f32> {
        let count = (self.length * SECOND) as usize;
        let (mut random, mut phase, mut band, mut low) =
            (fastrand::Rng::with_seed(count as u64), 0.0_f32, 0.0, 0.0);
        let samples = (0..count).map(|index| {
            let (time, along) = (index as f32 / SECOND, index as f32 / count as f32);
            let glide = |[from, to]: [f32; 2]| from * (to / from).powf(along.sqrt());
            let step = glide(self.hertz) / SECOND;
            phase += step;
            let raw = match self.wave {
                Wave::Sine => (phase * TAU).sin(),
                Wave::Triangle => ((phase + 0.75).fract() * 4.0 - 2.0).abs() - 1.0,
                Wave::Saw => saw(phase, step),
                Wave::Square => saw(phase, step) - saw(phase + 0.5, step),
                Wave::Noise => random.f32() * 2.0 - 1.0,
                Wave::Bell(ratio) => {
                    (phase * TAU + (phase * ratio * TAU).sin() * 2.2 * (1.0 - along).powi(3)).sin()
                }
            };
            // A state-variable filter, with trapezoidal integrators so that it is stable as it glides.
            let filtered = self.filter.map_or(raw, |(filter, hertz)| {
                let (g, damping) = (
                    (PI * glide(hertz) / SECOND).tan(),
                    if filter == Filter::Band { 0.6 } else { 1.2 },
                );
                let high = (raw - (damping + g) * band - low) / (1.0 + g * (damping + g));
                let middle = band + g * high;
                let bottom = low + g * middle;
                (band, low) = (middle + g * high, bottom + g * middle);
                [bottom, middle, high][filter as usize]
            });
            let ends = (time / self.attack).min((self.length - time) / 0.008).min(1.0);
            filtered * ends * (1.0 - along).powf(self.decay) * self.gain
        });
        samples.collect()
    }
}

/// With its corner rounded over one sample each side, which keeps high notes from aliasing.
fn saw(phase: f32, step: f32) -> f32 {
    let phase = phase.fract();
    let (after, before) = ((1.0 - phase / step).max(0.0), (1.0 - (1.0 - phase) / step).max(0.0));
    2.0 * phase - 1.0 + after * after - before * before
}

/// Whatever runs past its end comes round to its start, so a loop has no seam.
pub(super) struct Tape {
    samples: Vec<[f32; 2]>,
    /// A tune has few different notes, so each is made once.
    rendered: Vec<(Voice, Vec<f32>)>,
}

impl Tape {
    pub(super) fn new(seconds: f32) -> Tape {
        Tape { samples: vec![[0.0; 2]; (seconds * SECOND).round() as usize], rendered: Vec::new() }
    }

    /// A tape just long enough for some voices, each with its start.
    pub(super) fn of(voices: &[(f32, Voice)]) -> Tape {
        let mut tape = Tape::new(
            voices.iter().map(|(start, voice)| start + voice.length).fold(0.0, f32::max) + 0.002,
        );
        voices.iter().for_each(|&(start, voice)| tape.add(start, voice));
        tape
    }

    pub(super) fn add(&mut self, start: f32, voice: Voice) {
        let plain = voice.gain(1.0).pan(0.0);
        let index =
            self.rendered.iter().position(|known| known.0 == plain).unwrap_or(self.rendered.len());
        self.rendered.extend((index == self.rendered.len()).then(|| (plain, plain.render())));
        let (length, sides) = (
            self.samples.len(),
            [1.0 - voice.pan, 1.0 + voice.pan].map(|side| side.sqrt() * voice.gain),
        );
        for (place, sample) in ((start * SECOND).round() as usize..).zip(&self.rendered[index].1) {
            let [left, right] = &mut self.samples[place % length];
            (*left, *right) = (*left + sample * sides[0], *right + sample * sides[1]);
        }
    }

    /// Brings it to a [`loudness`], rounding off any peak that would clip.
    pub(super) fn master(self, decibels: f32) -> Sound {
        const CEILING: f32 = 0.89;
        let mut samples = self.samples;
        // Rounding the peaks takes a little loudness away, which the next round gives back.
        for _ in 0..2 {
            let gain = 10.0_f32.powf((decibels - loudness(&samples)) / 20.0) / CEILING;
            samples
                .as_flattened_mut()
                .iter_mut()
                .for_each(|sample| *sample = (*sample * gain).tanh() * CEILING);
        }
        Sound { sample_rate: RATE, samples }
    }
}

/// The power of the loudest tenth of a second, in decibels from full scale.
pub(super) fn loudness(samples: &[[f32; 2]]) -> f32 {
    const BLOCK: usize = RATE as usize / 100;
    let mut blocks: Vec<f32> = samples
        .chunks(BLOCK)
        .map(|block| block.as_flattened().iter().map(|s| s * s).sum())
        .collect();
    blocks.resize(blocks.len().max(10), 0.0);
    let loudest = blocks.windows(10).map(|window| window.iter().sum::<f32>()).fold(0.0, f32::max);
    10.0 * (loudest / (20 * BLOCK) as f32).log10()
}
