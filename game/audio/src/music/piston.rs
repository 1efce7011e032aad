//! A heavy riff in C minor, with anvils and steam.

use super::band::{Band, Bar, hertz};
use crate::synth::Wave::*;
use crate::synth::{Tape, noise};

const RIFF: [Bar; 8] = [
    ("C2", true, "C4 . C4 Eb4 . C4 G4 -"),
    ("C2", true, "Gb4 F4 . Eb4 F4 - Eb4 C4"),
    ("C2", true, "C4 . C4 Eb4 . C4 G4 -"),
    ("Db2", false, "Ab4 - F4 . Db4 - F4 ."),
    ("C2", true, "C5 . C5 Bb4 . G4 Bb4 -"),
    ("Eb2", false, "G4 . Eb4 G4 Bb4 - G4 ."),
    ("F2", true, "Ab4 . F4 Ab4 C5 - Bb4 Ab4"),
    ("G1", false, "G4 - . G4 B4 - D5 ."),
];

const CHORUS: [Bar; 8] = [
    ("Ab1", false, "Eb5 - - - C5 - Eb5 -"),
    ("Bb1", false, "F5 - - D5 - - Bb4 -"),
    ("C2", true, "G5 - - - - F5 Eb5 D5"),
    ("C2", true, "Eb5 - C5 - G4 - . ."),
    ("Ab1", false, "Eb5 - - - Ab5 - G5 -"),
    ("F2", true, "F5 - - C5 - - F5 -"),
    ("Db2", false, "Ab5 - - F5 - - Db5 -"),
    ("G1", false, "D5 - - - B4 - G4 -"),
];

/// The riff, the riff again with an octave over it, and the chorus on horns.
pub(super) fn play() -> Tape {
    let mut band = Band::new(126.0, 4, 24);
    for (section, bars) in [RIFF, RIFF, CHORUS].into_iter().enumerate() {
        for (number, bar @ (root, _, melody)) in bars.into_iter().enumerate() {
            let snare = if number == 7 { "....x.....x.x.xx" } else { "....x.......x..." };
            let hat = if section == 0 { "..x...x...x...x." } else { ".xxx.xxx.xxx.xxx" };
            band.drums(["x...x...x...x...", snare, hat], 0.85);
            band.beat("....x.......x...", Bell(2.76).note(1047.0, 0.3).gain(0.11).pan(-0.5));
            band.beat(".......x..x....x", Bell(1.41).note(1568.0, 0.12).gain(0.07).pan(0.5));
            if number % 2 == 1 {
                band.add(
                    6.0,
                    noise(band.step * 2.0).around(2500.0, 7000.0).shaped(0.3, 0.4).gain(0.1),
                );
            }
            // The bass leaves each beat to the kick.
            for (pattern, interval) in [(".xx..x.x.xx..x..", 0), ("...x..x....x..xx", 12)] {
                let voice = Saw.note(hertz(root, interval), band.step * 0.5).below(2100.0, 280.0);
                band.beat(pattern, voice.shaped(0.003, 0.6).gain(0.46));
            }
            if section > 0 {
                band.chords(bar, "x..x..x.........", |hertz| {
                    Square.note(hertz, 0.2).below(2600.0, 600.0).gain(0.08)
                });
            }
            if section < 2 {
                band.melody(melody, 0.2, |hertz, length| {
                    Square.note(hertz, length * 0.85).below(3200.0, 800.0).shaped(0.004, 0.6)
                });
            }
            if section == 1 {
                band.melody(melody, 0.11, |hertz, length| {
                    Bell(1.0).note(hertz * 2.0, length + 0.1)
                });
            }
            if section == 2 {
                band.pad(bar, 0.06);
                for (pitch, gain) in [(1.003, 0.17), (0.499, 0.14)] {
                    band.melody(melody, gain, |hertz, length| {
                        Saw.note(hertz * pitch, length).below(1100.0, 3400.0).shaped(0.03, 0.35)
                    });
                }
            }
            band.next_bar();
        }
    }
    band.tape
}
