//! The band that plays the scores.

use crate::synth::Wave::*;
use crate::synth::{Tape, Voice, noise};

/// A chord, as its root and whether it is minor, and a melody over it with a word for each half-beat.
/// In the melody, `-` holds the note before and `.` is a rest.
pub(super) type Bar = (&'static str, bool, &'static str);

/// A note such as `Bb4`, moved by some semitones.
pub(super) fn hertz(note: &str, semitones: u8) -> f32 {
    let (name, octave) = note.split_at(note.len() - 1);
    let names = ["C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B"];
    let step = names.iter().position(|known| *known == name).expect("a score has notes") as u8;
    let number = step + 12 * (octave.as_bytes()[0] - b'0') + semitones;
    440.0 * 2.0_f32.powf((f32::from(number) - 57.0) / 12.0)
}

pub(super) struct Band {
    pub(super) tape: Tape,
    /// Seconds in half a beat.
    pub(super) step: f32,
    /// How late the second half of each beat comes, as a share of a half-beat.
    pub(super) swing: f32,
    /// Half-beats in a bar.
    metre: f32,
    /// The half-beat on which the present bar starts.
    bar: f32,
}

impl Band {
    pub(super) fn new(beats_a_minute: f32, beats_a_bar: u8, bars: u8) -> Band {
        let (step, metre) = (30.0 / beats_a_minute, 2.0 * f32::from(beats_a_bar));
        Band { tape: Tape::new(step * metre * f32::from(bars)), step, swing: 0.0, metre, bar: 0.0 }
    }

    pub(super) fn next_bar(&mut self) {
        self.bar += self.metre;
    }

    /// `at` is in half-beats from the start of the bar.
    pub(super) fn add(&mut self, at: f32, voice: Voice) {
        let late = self.swing * (1.0 - (at % 2.0 - 1.0).abs());
        self.tape.add((self.bar + at + late) * self.step, voice);
    }

    /// Plays on each `x` of a bar's quarter-beats.
    pub(super) fn beat(&mut self, pattern: &str, voice: Voice) {
        pattern.match_indices('x').for_each(|(place, _)| self.add(place as f32 / 2.0, voice));
    }

    /// `voice` takes a pitch and a length. Each note echoes to one side and then the other.
    pub(super) fn melody(&mut self, notes: &str, gain: f32, voice: impl Fn(f32, f32) -> Voice) {
        let notes: Vec<_> = notes.split(' ').collect();
        debug_assert_eq!(notes.len() as f32, self.metre, "{notes:?} should fill a bar");
        for (place, note) in notes.iter().enumerate().filter(|note| !matches!(*note.1, "-" | ".")) {
            let held = 1 + notes[place + 1..].iter().take_while(|&&next| next == "-").count();
            let voice = voice(hertz(note, 0), held as f32 * self.step);
            for (delay, share, pan) in [(0.0, 1.0, 0.0), (1.5, 0.25, -0.7), (3.0, 0.1, 0.7)] {
                self.add(place as f32 + delay, voice.gain(gain * share).pan(pan));
            }
        }
    }

    /// The chord, held by two voices to a note that are a little out of tune with each other.
    pub(super) fn pad(&mut self, (root, minor, _): Bar, gain: f32) {
        for interval in [24, 28 - u8::from(minor), 31] {
            for (detune, pan) in [(0.997, -0.6), (1.003, 0.6)] {
                let voice = Saw
                    .note(hertz(root, interval) * detune, self.step * (self.metre + 1.0))
                    .below(1300.0, 800.0);
                self.add(0.0, voice.shaped(0.12, 0.5).gain(gain).pan(pan));
            }
        }
    }

    /// The chord, picked a note at a time with `gap` half-beats between.
    pub(super) fn picking(&mut self, (root, minor, _): Bar, gap: f32, gain: f32) {
        let order = [24, 31, 36, 40 - u8::from(minor), 36, 31, 28 - u8::from(minor), 31];
        for (place, interval) in (0..(self.metre / gap) as u8).zip(order.into_iter().cycle()) {
            let voice = Triangle.note(hertz(root, interval), self.step * gap * 2.2);
            self.add(
                f32::from(place) * gap,
                voice.gain(gain).pan([-0.45, 0.45][usize::from(place % 2)]),
            );
        }
    }

    /// The chord, struck on each `x` of a bar's quarter-beats. `voice` takes a pitch.
    pub(super) fn chords(
        &mut self,
        (root, minor, _): Bar,
        pattern: &str,
        voice: impl Fn(f32) -> Voice,
    ) {
        for (interval, pan) in [(19, -0.5), (24, 0.0), (28 - u8::from(minor), 0.5)] {
            self.beat(pattern, voice(hertz(root, interval)).pan(pan));
        }
    }

    pub(super) fn drums(&mut self, [kick, snare, hat]: [&str; 3], gain: f32) {
        self.beat(kick, Sine.glide(170.0, 42.0, 0.17).shaped(0.002, 1.8).gain(gain));
        self.beat(snare, noise(0.16).around(2600.0, 1500.0).gain(gain * 0.7));
        self.beat(snare, Triangle.glide(260.0, 170.0, 0.08).gain(gain * 0.4));
        self.beat(hat, noise(0.045).above(7500.0).gain(gain * 0.16).pan(0.3));
    }
}
