//! A slow tune in F major, for the results.

use super::band::{Band, Bar, hertz};
use crate::synth::Tape;
use crate::synth::Wave::*;

const VERSE: [Bar; 8] = [
    ("F2", false, "A4 - C5 - F5 - - E5"),
    ("A1", true, "E5 - C5 - A4 - - ."),
    ("Bb1", false, "D5 - F5 - Bb5 - A5 G5"),
    ("C2", false, "G5 - - - E5 - . ."),
    ("D2", true, "F5 - A5 - D5 - - E5"),
    ("Bb1", false, "F5 - D5 - Bb4 - C5 D5"),
    ("G2", true, "D5 - - Bb4 G4 - A4 Bb4"),
    ("C2", false, "C5 - - - G4 - . ."),
];

pub(super) fn play() -> Tape {
    let mut band = Band::new(100.0, 4, 8);
    for bar @ (root, _, melody) in VERSE {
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
        band.next_bar();
    }
    band.tape
}
