//! A gallop in G major, with a twanging string and a whistle.

use super::band::{Band, Bar, hertz};
use crate::synth::Wave::*;
use crate::synth::{Tape, noise};

const VERSE: [Bar; 8] = [
    ("G2", false, "G4 - B4 D5 - B4 D5 E5"),
    ("G2", false, "D5 - - B4 G4 - . ."),
    ("F2", false, "F4 - A4 C5 - A4 C5 D5"),
    ("C2", false, "E5 - - D5 C5 - . ."),
    ("G2", false, "G4 - B4 D5 - B4 D5 E5"),
    ("E2", true, "G5 - E5 D5 B4 - D5 E5"),
    ("F2", false, "F5 - C5 A4 - C5 A4 F4"),
    ("G2", false, "G4 - - - . G4 A4 B4"),
];

const CHORUS: [Bar; 8] = [
    ("C2", false, "E5 - G5 - C6 - - -"),
    ("G2", false, "B5 - A5 G5 D5 - - -"),
    ("A2", true, "C5 - E5 - A5 - - B5"),
    ("E2", true, "G5 - E5 - B4 - - ."),
    ("C2", false, "E5 - G5 - C6 - D6 E6"),
    ("G2", false, "D6 - B5 - G5 - A5 B5"),
    ("F2", false, "A5 - - F5 C5 - F5 A5"),
    ("D2", false, "A5 - - - Gb5 - D5 ."),
];

/// The verse on the string, the chorus whistled, and then both again with the two together.
pub(super) fn play() -> Tape {
    let mut band = Band::new(138.0, 4, 32);
    for (section, bars) in [VERSE, CHORUS, VERSE, CHORUS].into_iter().enumerate() {
        let is_chorus = section % 2 == 1;
        for (number, bar @ (root, _, melody)) in bars.into_iter().enumerate() {
            let snare = if number == 7 { "....x...x.xxx.xx" } else { "....x.......x..." };
            band.drums(
                ["x.......x.......", snare, if is_chorus { "x.xxx.xxx.xxx.xx" } else { "" }],
                0.6,
            );
            // Hooves.
            band.beat("x...x...x...x...", Sine.glide(900.0, 760.0, 0.05).gain(0.16).pan(-0.4));
            band.beat("..xx..xx..xx..xx", Sine.glide(1250.0, 1080.0, 0.04).gain(0.11).pan(0.4));
            for (place, interval) in [(0.0, 0), (2.0, 7), (4.0, 0), (6.0, 7)] {
                let voice = Triangle.note(hertz(root, interval), band.step * 1.7);
                band.add(place, voice.shaped(0.005, 0.9).gain(0.55));
            }
            band.chords(bar, "..xx..x...xx..x.", |hertz| {
                Saw.note(hertz, 0.15).below(3400.0, 900.0).gain(0.13)
            });
            if is_chorus {
                band.add(0.0, noise(0.5).above(6000.0).gain(0.04));
                band.pad(bar, 0.04);
            }
            if section != 1 {
                let octave = if is_chorus { 0.5 } else { 1.0 };
                band.melody(melody, 0.32, |hertz, length| {
                    Saw.note(hertz * octave, length + 0.2).below(5200.0, 650.0).shaped(0.002, 1.5)
                });
            }
            if section > 0 {
                let (octave, gain) = if is_chorus { (1.0, 0.22) } else { (2.0, 0.1) };
                band.melody(melody, gain, |hertz, length| {
                    Sine.note(hertz * octave, length).shaped(0.035, 0.4)
                });
            }
            band.next_bar();
        }
    }
    band.tape
}
