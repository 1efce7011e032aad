//! The music: scores, and the band that plays them.

use passframe_media::Sound;

use super::synth::Wave::*;
use super::synth::{Tape, Voice, noise};

/// In decibels: under the sounds of the fight.
pub(super) const LOUDNESS: f32 = -21.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tune {
    /// For a match.
    Skirmish,
    /// For the results.
    Lantern,
}

/// A chord, as its root and whether it is minor, and a melody of eight half-beats over it. In the
/// melody, `-` holds the note before and `.` is a rest.
type Bar = (&'static str, bool, &'static str);

const SKIRMISH_VERSE: [Bar; 8] = [
    ("D2", true, "D5 - . A4 D5 E5 F5 -"),
    ("D2", true, "E5 D5 . A4 - - C5 D5"),
    ("Bb1", false, "F5 - . D5 F5 G5 A5 -"),
    ("C2", false, "G5 - E5 - C5 - . ."),
    ("D2", true, "D5 - . A4 D5 E5 F5 -"),
    ("F2", false, "A5 - G5 F5 - C5 F5 A5"),
    ("G2", true, "Bb5 - A5 G5 - D5 G5 F5"),
    ("A1", false, "E5 - - - Db5 - A4 ."),
];

const SKIRMISH_CHORUS: [Bar; 8] = [
    ("Bb1", false, "D5 F5 Bb5 - - A5 Bb5 -"),
    ("C2", false, "C6 - G5 - - E5 G5 -"),
    ("A1", true, "A5 - - E5 - A5 C6 -"),
    ("D2", true, "A5 - F5 - D5 - . D5"),
    ("G2", true, "G5 - Bb5 - D6 - C6 Bb5"),
    ("C2", false, "C6 - - G5 - E5 F5 G5"),
    ("Bb1", false, "F5 - - D5 - F5 G5 -"),
    ("A1", false, "A5 - - - E5 - Db5 -"),
];

const LANTERN: [Bar; 8] = [
    ("F2", false, "A4 - C5 - F5 - - E5"),
    ("A1", true, "E5 - C5 - A4 - - ."),
    ("Bb1", false, "D5 - F5 - Bb5 - A5 G5"),
    ("C2", false, "G5 - - - E5 - . ."),
    ("D2", true, "F5 - A5 - D5 - - E5"),
    ("Bb1", false, "F5 - D5 - Bb4 - C5 D5"),
    ("G2", true, "D5 - - Bb4 G4 - A4 Bb4"),
    ("C2", false, "C5 - - - G4 - . ."),
];

/// A note such as `Bb4`, moved by some semitones.
fn hertz(note: &str, semitones: u8) -> f32 {
    let (name, octave) = note.split_at(note.len() - 1);
    let names = ["C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B"];
    let step = names.iter().position(|known| *known == name).expect("a score has notes") as u8;
    let number = step + 12 * (octave.as_bytes()[0] - b'0') + semitones;
    440.0 * 2.0_f32.powf((f32::from(number) - 57.0) / 12.0)
}

struct Band {
    tape: Tape,
    /// Seconds in half a beat.
    step: f32,
    /// The half-beat on which the present bar starts.
    bar: f32,
}

impl Band {
    fn new(beats_a_minute: f32, bars: u8) -> Band {
        let step = 30.0 / beats_a_minute;
        Band { tape: Tape::new(step * 8.0 * f32::from(bars)), step, bar: 0.0 }
    }

    fn add(&mut self, at: f32, voice: Voice) {
        self.tape.add((self.bar + at) * self.step, voice);
    }

    /// Plays on each `x` of sixteen quarter-beats.
    fn beat(&mut self, pattern: &str, voice: Voice) {
        pattern.match_indices('x').for_each(|(place, _)| self.add(place as f32 / 2.0, voice));
    }

    /// `voice` takes a pitch and a length. Each note echoes to one side and then the other.
    fn melody(&mut self, notes: &str, gain: f32, voice: impl Fn(f32, f32) -> Voice) {
        let notes: Vec<_> = notes.split(' ').collect();
        for (place, note) in notes.iter().enumerate().filter(|note| !matches!(*note.1, "-" | ".")) {
            let held = 1 + notes[place + 1..].iter().take_while(|&&next| next == "-").count();
            let voice = voice(hertz(note, 0), held as f32 * self.step);
            for (delay, share, pan) in [(0.0, 1.0, 0.0), (1.5, 0.25, -0.7), (3.0, 0.1, 0.7)] {
                self.add(place as f32 + delay, voice.gain(gain * share).pan(pan));
            }
        }
    }

    /// The chord, held by two voices to a note that are a little out of tune with each other.
    fn pad(&mut self, (root, minor, _): Bar, gain: f32) {
        for interval in [24, 28 - u8::from(minor), 31] {
            for (detune, pan) in [(0.997, -0.6), (1.003, 0.6)] {
                let voice =
                    Saw.note(hertz(root, interval) * detune, self.step * 9.0).below(1300.0, 800.0);
                self.add(0.0, voice.shaped(0.12, 0.5).gain(gain).pan(pan));
            }
        }
    }

    /// The chord, picked a note at a time with `gap` half-beats between.
    fn picking(&mut self, (root, minor, _): Bar, gap: f32, gain: f32) {
        let order = [24, 31, 36, 40 - u8::from(minor), 36, 31, 28 - u8::from(minor), 31];
        for (place, interval) in (0..(8.0 / gap) as u8).zip(order.into_iter().cycle()) {
            let voice = Triangle.note(hertz(root, interval), self.step * gap * 2.2);
            self.add(
                f32::from(place) * gap,
                voice.gain(gain).pan([-0.45, 0.45][usize::from(place % 2)]),
            );
        }
    }

    fn drums(&mut self, [kick, snare, hat]: [&str; 3], gain: f32) {
        self.beat(kick, Sine.glide(170.0, 42.0, 0.17).shaped(0.002, 1.8).gain(gain));
        self.beat(snare, noise(0.16).around(2600.0, 1500.0).gain(gain * 0.7));
        self.beat(snare, Triangle.glide(260.0, 170.0, 0.08).gain(gain * 0.4));
        self.beat(hat, noise(0.045).above(7500.0).gain(gain * 0.16).pan(0.3));
    }
}

impl Tune {
    pub(super) const ALL: [Tune; 2] = [Tune::Skirmish, Tune::Lantern];

    /// One time round.
    pub(super) fn make(self) -> Sound {
        match self {
            Tune::Skirmish => skirmish(),
            Tune::Lantern => lantern(),
        }
        .master(LOUDNESS)
    }
}

/// The verse on a bell, the verse again on the lead, and the chorus twice.
fn skirmish() -> Tape {
    let mut band = Band::new(150.0, 32);
    for (section, bars) in
        [SKIRMISH_VERSE, SKIRMISH_VERSE, SKIRMISH_CHORUS, SKIRMISH_CHORUS].into_iter().enumerate()
    {
        band.add(0.0, noise(1.3).above(5000.0).gain(0.14));
        for (number, bar @ (root, _, melody)) in bars.into_iter().enumerate() {
            let kick = if section < 2 { "x.....x.x......." } else { "x...x...x...x..." };
            let snare = if number == 7 { "....x...x.x.xxxx" } else { "....x.......x..." };
            band.drums(
                [kick, snare, if section == 0 { "..x...x...x...x." } else { "x.xxx.xxx.xxx.xx" }],
                0.8,
            );
            for (place, interval) in (0_u8..).zip([0, 0, 12, 0, 0, 12, 7, 12]) {
                let voice = Saw.note(hertz(root, interval), band.step * 0.95).below(1500.0, 260.0);
                band.add(place.into(), voice.shaped(0.004, 0.7).gain(0.42));
            }
            band.pad(bar, if section < 2 { 0.04 } else { 0.06 });
            if section % 2 == 1 {
                band.picking(bar, 0.5, 0.13);
            }
            if section != 1 && section != 2 {
                band.melody(melody, 0.2, |hertz, length| Bell(2.0).note(hertz, length + 0.25));
            }
            if section > 0 {
                band.melody(melody, 0.16, |hertz, length| {
                    Square.note(hertz, length).below(4200.0, 1900.0).shaped(0.008, 0.45)
                });
            }
            band.bar += 8.0;
        }
    }
    band.tape
}

fn lantern() -> Tape {
    let mut band = Band::new(100.0, 8);
    for bar @ (root, _, melody) in LANTERN {
        band.drums(["x.......x.x.....", "", "..x...x...x...x."], 0.4);
        for (place, interval) in [(0.0, 0), (3.0, 7), (4.0, 12)] {
            band.add(
                place,
                Triangle.note(hertz(root, interval), band.step * 3.0).shaped(0.01, 0.9).gain(0.4),
            );
        }
        band.pad(bar, 0.05);
        band.picking(bar, 1.0, 0.13);
        band.melody(melody, 0.3, |hertz, length| Bell(3.0).note(hertz, length + 0.6));
        band.bar += 8.0;
    }
    band.tape
}
