//! An easy swing in E flat major, over a walking bass.

use super::band::{Band, Bar, hertz};
use crate::synth::Tape;
use crate::synth::Wave::*;

const VERSE: [Bar; 8] = [
    ("Eb2", false, "G4 Bb4 . Eb5 - Bb4 C5 Bb4"),
    ("C2", true, "G4 - - Eb4 G4 - . ."),
    ("F2", true, "Ab4 C5 . F5 - C5 Eb5 C5"),
    ("Bb1", false, "D5 - - Bb4 F4 - . ."),
    ("Eb2", false, "G4 Bb4 . Eb5 - F5 G5 -"),
    ("Ab2", false, "Ab5 - G5 Eb5 - C5 Eb5 -"),
    ("Bb1", false, "F5 - . D5 Bb4 - C5 D5"),
    ("Eb2", false, "Eb5 - - - . . . ."),
];

const BRIDGE: [Bar; 8] = [
    ("Ab2", false, "C5 - Eb5 Ab5 - G5 Eb5 -"),
    ("Bb1", false, "F5 - - D5 - Bb4 D5 F5"),
    ("G2", true, "G5 - D5 Bb4 - D5 G5 -"),
    ("C2", true, "Eb5 - - C5 - . C5 D5"),
    ("F2", true, "Eb5 - C5 Ab4 - C5 F5 -"),
    ("Ab2", false, "Eb5 - C5 Eb5 - Ab5 G5 -"),
    ("Bb1", false, "F5 - - - D5 - . ."),
    ("Bb1", false, ". Bb4 . Bb4 Ab4 - F4 ."),
];

/// The verse on mallets, the verse again with a reed, and the bridge on the reed.
pub(super) fn play() -> Tape {
    let mut band = Band::new(116.0, 4, 24);
    band.swing = 0.3;
    for (section, bars) in [VERSE, VERSE, BRIDGE].into_iter().enumerate() {
        for bar @ (root, minor, melody) in bars {
            let snare = if section == 0 { "" } else { "....x.......x..." };
            band.drums(["x.......x.......", snare, "x...x.x.x...x.x."], 0.36);
            for (place, interval) in [(0.0, 0), (2.0, 4 - u8::from(minor)), (4.0, 7), (6.0, 12)] {
                let voice = Triangle.note(hertz(root, interval), band.step * 1.9);
                band.add(place, voice.shaped(0.006, 0.8).gain(0.45));
            }
            band.chords(bar, "x.....x.....x...", |hertz| Bell(1.0).note(hertz, 0.5).gain(0.09));
            if section < 2 {
                band.melody(melody, 0.27, |hertz, length| Bell(2.0).note(hertz, length + 0.35));
            } else {
                band.pad(bar, 0.04);
            }
            if section > 0 {
                band.melody(melody, if section == 1 { 0.07 } else { 0.15 }, |hertz, length| {
                    Square.note(hertz, length * 0.85).below(1900.0, 1300.0).shaped(0.025, 0.5)
                });
            }
            band.next_bar();
        }
    }
    band.tape
}
