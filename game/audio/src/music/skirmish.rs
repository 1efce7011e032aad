//! A brisk march in D minor.

use super::band::{Band, Bar, hertz};
use crate::synth::Wave::*;
use crate::synth::{Tape, noise};

const VERSE: [Bar; 8] = [
    ("D2", true, "D5 - . A4 D5 E5 F5 -"),
    ("D2", true, "E5 D5 . A4 - - C5 D5"),
    ("Bb1", false, "F5 - . D5 F5 G5 A5 -"),
    ("C2", false, "G5 - E5 - C5 - . ."),
    ("D2", true, "D5 - . A4 D5 E5 F5 -"),
    ("F2", false, "A5 - G5 F5 - C5 F5 A5"),
    ("G2", true, "Bb5 - A5 G5 - D5 G5 F5"),
    ("A1", false, "E5 - - - Db5 - A4 ."),
];

const CHORUS: [Bar; 8] = [
    ("Bb1", false, "D5 F5 Bb5 - - A5 Bb5 -"),
    ("C2", false, "C6 - G5 - - E5 G5 -"),
    ("A1", true, "A5 - - E5 - A5 C6 -"),
    ("D2", true, "A5 - F5 - D5 - . D5"),
    ("G2", true, "G5 - Bb5 - D6 - C6 Bb5"),
    ("C2", false, "C6 - - G5 - E5 F5 G5"),
    ("Bb1", false, "F5 - - D5 - F5 G5 -"),
    ("A1", false, "A5 - - - E5 - Db5 -"),
];

/// The verse on a bell, the verse again on the lead, and the chorus twice.
pub(super) fn play() -> Tape {
    let mut band = Band::new(150.0, 4, 32);
    for (section, bars) in [VERSE, VERSE, CHORUS, CHORUS].into_iter().enumerate() {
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
            band.next_bar();
        }
    }
    band.tape
}
