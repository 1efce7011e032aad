//! A quick waltz in B minor, on glass and a flute.

use super::band::{Band, Bar, hertz};
use crate::synth::Wave::*;
use crate::synth::{Tape, noise};

const VERSE: [Bar; 8] = [
    ("B1", true, "Gb5 - - B5 Db6 D6"),
    ("G2", false, "D6 - - B5 G5 -"),
    ("D2", false, "A5 - - Gb5 A5 D6"),
    ("A1", false, "Db6 - - - A5 -"),
    ("E2", true, "G5 - - B5 E6 D6"),
    ("B1", true, "D6 - B5 - Gb5 -"),
    ("G2", false, "G5 - B5 - D6 B5"),
    ("Gb2", false, "Db6 - - - Bb5 -"),
];

const CHORUS: [Bar; 8] = [
    ("G2", false, "B4 - D5 - G5 -"),
    ("A2", false, "A5 - - G5 E5 -"),
    ("Gb2", true, "Gb5 - A5 - Db6 -"),
    ("B1", true, "B5 - - - Gb5 -"),
    ("E2", true, "E5 - G5 - B5 -"),
    ("A1", false, "A5 - - B5 Db6 -"),
    ("D2", false, "D6 - A5 - Gb5 -"),
    ("Gb2", false, "Gb5 - - E5 Db5 -"),
];

/// The verse on glass and then with the flute under it, the chorus on the flute and then with glass,
/// and the verse on the flute alone.
pub(super) fn play() -> Tape {
    let mut band = Band::new(168.0, 3, 40);
    for (section, bars) in [VERSE, VERSE, CHORUS, CHORUS, VERSE].into_iter().enumerate() {
        let is_chorus = matches!(section, 2 | 3);
        // A gust.
        band.add(0.0, noise(3.0).around(700.0, 2400.0).shaped(1.2, 1.2).gain(0.07));
        for bar @ (root, _, melody) in bars {
            let [kick, snare] =
                if is_chorus { ["x.....x.....", "........x..."] } else { ["x...........", ""] };
            band.drums([kick, snare, "....x.xxx.x."], 0.55);
            let bass = Triangle.note(hertz(root, 0), band.step * 5.5);
            band.add(0.0, bass.shaped(0.01, 0.8).gain(0.42));
            band.chords(bar, "....x...x...", |hertz| Bell(1.0).note(hertz, 0.3).gain(0.08));
            band.pad(bar, 0.045);
            if section > 0 {
                band.picking(bar, if is_chorus { 0.5 } else { 1.0 }, 0.11);
            }
            if matches!(section, 0 | 1 | 3) {
                band.melody(melody, 0.2, |hertz, length| Bell(2.0).note(hertz, length + 0.7));
            }
            if section > 0 {
                let octave = if is_chorus { 1.0 } else { 0.5 };
                band.melody(melody, 0.22, |hertz, length| {
                    Triangle.note(hertz * octave, length + 0.04).shaped(0.05, 0.45)
                });
            }
            band.next_bar();
        }
    }
    band.tape
}
