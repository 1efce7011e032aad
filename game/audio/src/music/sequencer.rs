//! The sequencer, which mixes a score's parts into a buffer one bar at a time. It also has the
//! instruments that the tunes share: the pad, the arpeggio and the drum kit.
//!
//! A step is half a beat. A rhythm such as `"x...x..."` has a character for each quarter of a beat,
//! and `x` is a hit.

use super::notation::{Bar, FIFTH, OCTAVE, note_hertz};
use crate::synth::Waveform::{Saw, Sine, Triangle};
use crate::synth::{MixBuffer, Voice, noise};

/// One of the copies of a melody's note.
struct EchoTap {
    delay_steps: f32,
    gain: f32,
    pan: f32,
}

/// Each note of a melody sounds in the centre, and then echoes to the left and to the right.
const ECHO_TAPS: [EchoTap; 3] = [
    EchoTap { delay_steps: 0.0, gain: 1.0, pan: 0.0 },
    EchoTap { delay_steps: 1.5, gain: 0.25, pan: -0.7 },
    EchoTap { delay_steps: 3.0, gain: 0.1, pan: 0.7 },
];

/// The tempo, metre and length of a tune.
pub(super) struct Timing {
    pub(super) beats_per_minute: f32,
    pub(super) beats_per_bar: u8,
    pub(super) bar_count: u8,
    /// How late the second half of each beat comes, as a fraction of a step.
    pub(super) swing: f32,
}

/// One bar's rhythm for each drum of the kit. An empty rhythm is silence.
pub(super) struct DrumPattern {
    pub(super) kick: &'static str,
    pub(super) snare: &'static str,
    pub(super) hi_hat: &'static str,
}

pub(super) struct Sequencer {
    buffer: MixBuffer,
    step_seconds: f32,
    steps_per_bar: f32,
    swing: f32,
    /// The step on which the current bar starts.
    bar_start: f32,
}

impl Sequencer {
    pub(super) fn new(timing: Timing) -> Sequencer {
        // A step is half a beat.
        let step_seconds = 30.0 / timing.beats_per_minute;
        let steps_per_bar = 2.0 * f32::from(timing.beats_per_bar);
        Sequencer {
            buffer: MixBuffer::new(step_seconds * steps_per_bar * f32::from(timing.bar_count)),
            step_seconds,
            steps_per_bar,
            swing: timing.swing,
            bar_start: 0.0,
        }
    }

    pub(super) fn next_bar(&mut self) {
        self.bar_start += self.steps_per_bar;
    }

    pub(super) fn finish(self) -> MixBuffer {
        self.buffer
    }

    /// Converts a duration in steps to seconds.
    pub(super) fn seconds(&self, steps: f32) -> f32 {
        self.step_seconds * steps
    }

    /// Plays a voice on a step of the current bar, counting from 0.
    pub(super) fn play(&mut self, step: f32, voice: Voice) {
        // The swing's delay is nothing on the beat, and greatest half-way between two beats.
        let swing_delay = self.swing * (1.0 - (step % 2.0 - 1.0).abs());
        self.buffer.add(self.seconds(self.bar_start + step + swing_delay), voice);
    }

    /// Plays a voice on each `x` of a rhythm.
    pub(super) fn rhythm(&mut self, rhythm: &str, voice: Voice) {
        for (quarter_beat, _) in rhythm.match_indices('x') {
            self.play(quarter_beat as f32 / 2.0, voice);
        }
    }

    /// Plays a bar's melody, with an echo. `instrument` takes a note's hertz and its seconds.
    pub(super) fn melody(&mut self, bar: Bar, gain: f32, instrument: impl Fn(f32, f32) -> Voice) {
        let words: Vec<_> = bar.melody.split(' ').collect();
        debug_assert_eq!(words.len() as f32, self.steps_per_bar, "{words:?} should fill a bar");
        for (step, &word) in words.iter().enumerate() {
            if matches!(word, "-" | ".") {
                continue;
            }
            let held_steps = words[step + 1..].iter().take_while(|&&next| next == "-").count();
            let voice = instrument(note_hertz(word), self.seconds((1 + held_steps) as f32));
            for tap in ECHO_TAPS {
                self.play(step as f32 + tap.delay_steps, voice.gain(gain * tap.gain).pan(tap.pan));
            }
        }
    }

    /// Sustains a bar's chord into the next bar. Each note has two saws that are slightly detuned,
    /// one on each side.
    pub(super) fn pad(&mut self, bar: Bar, gain: f32) {
        let seconds = self.seconds(self.steps_per_bar + 1.0);
        for interval in [2 * OCTAVE, 2 * OCTAVE + bar.third, 2 * OCTAVE + FIFTH] {
            for (detune, pan) in [(0.997, -0.6), (1.003, 0.6)] {
                let voice = Saw.note(bar.hertz(interval) * detune, seconds).low_pass(1300.0, 800.0);
                self.play(0.0, voice.envelope(0.12, 0.5).gain(gain).pan(pan));
            }
        }
    }

    /// Plucks a bar's chord up and down, one note every `gap_steps`, on alternate sides.
    pub(super) fn arpeggio(&mut self, bar: Bar, gap_steps: f32, gain: f32) {
        let root = 2 * OCTAVE;
        let third = root + bar.third;
        let fifth = root + FIFTH;
        let intervals =
            [root, fifth, root + OCTAVE, third + OCTAVE, root + OCTAVE, fifth, third, fifth];
        // Each note rings on under the next two.
        let seconds = self.seconds(gap_steps) * 2.2;
        let note_count = (self.steps_per_bar / gap_steps) as usize;
        for index in 0..note_count {
            let voice = Triangle.note(bar.hertz(intervals[index % intervals.len()]), seconds);
            let pan = if index % 2 == 0 { -0.45 } else { 0.45 };
            self.play(index as f32 * gap_steps, voice.gain(gain).pan(pan));
        }
    }

    /// Strikes a bar's chord on each `x` of a rhythm, with its notes spread from left to right.
    /// `instrument` takes a note's hertz.
    pub(super) fn chords(&mut self, bar: Bar, rhythm: &str, instrument: impl Fn(f32) -> Voice) {
        let voicing = [(OCTAVE + FIFTH, -0.5), (2 * OCTAVE, 0.0), (2 * OCTAVE + bar.third, 0.5)];
        for (interval, pan) in voicing {
            self.rhythm(rhythm, instrument(bar.hertz(interval)).pan(pan));
        }
    }

    pub(super) fn drums(&mut self, pattern: DrumPattern, gain: f32) {
        let kick = Sine.glide(170.0, 42.0, 0.17).envelope(0.002, 1.8);
        let snare_rattle = noise(0.16).band_pass(2600.0, 1500.0);
        let snare_body = Triangle.glide(260.0, 170.0, 0.08);
        let hi_hat = noise(0.045).high_pass(7500.0).pan(0.3);
        self.rhythm(pattern.kick, kick.gain(gain));
        self.rhythm(pattern.snare, snare_rattle.gain(gain * 0.7));
        self.rhythm(pattern.snare, snare_body.gain(gain * 0.4));
        self.rhythm(pattern.hi_hat, hi_hat.gain(gain * 0.16));
    }
}
