//! A heavy riff in C minor, with anvils and steam.
//!
//! The [parent module](super) explains a score's steps, rhythms and numbers.

use super::notation::{Bar, OCTAVE, ROOT};
use super::sequencer::{DrumPattern, Sequencer, Timing};
use crate::synth::Waveform::{Fm, Saw, Square};
use crate::synth::{MixBuffer, Voice, noise};

const RIFF: [Bar; 8] = [
    Bar::minor("C2", "C4 . C4 Eb4 . C4 G4 -"),
    Bar::minor("C2", "Gb4 F4 . Eb4 F4 - Eb4 C4"),
    Bar::minor("C2", "C4 . C4 Eb4 . C4 G4 -"),
    Bar::major("Db2", "Ab4 - F4 . Db4 - F4 ."),
    Bar::minor("C2", "C5 . C5 Bb4 . G4 Bb4 -"),
    Bar::major("Eb2", "G4 . Eb4 G4 Bb4 - G4 ."),
    Bar::minor("F2", "Ab4 . F4 Ab4 C5 - Bb4 Ab4"),
    Bar::major("G1", "G4 - . G4 B4 - D5 ."),
];

const CHORUS: [Bar; 8] = [
    Bar::major("Ab1", "Eb5 - - - C5 - Eb5 -"),
    Bar::major("Bb1", "F5 - - D5 - - Bb4 -"),
    Bar::minor("C2", "G5 - - - - F5 Eb5 D5"),
    Bar::minor("C2", "Eb5 - C5 - G4 - . ."),
    Bar::major("Ab1", "Eb5 - - - Ab5 - G5 -"),
    Bar::minor("F2", "F5 - - C5 - - F5 -"),
    Bar::major("Db2", "Ab5 - - F5 - - Db5 -"),
    Bar::major("G1", "D5 - - - B4 - G4 -"),
];

const TIMING: Timing =
    Timing { beats_per_minute: 126.0, beats_per_bar: 4, bar_count: 24, swing: 0.0 };

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Riff,
    /// A bell doubles the riff an octave up.
    DoubledRiff,
    HornChorus,
}

const ARRANGEMENT: [(Section, [Bar; 8]); 3] =
    [(Section::Riff, RIFF), (Section::DoubledRiff, RIFF), (Section::HornChorus, CHORUS)];

pub(super) fn render() -> MixBuffer {
    let mut sequencer = Sequencer::new(TIMING);
    for (section, bars) in ARRANGEMENT {
        for (bar_index, bar) in bars.into_iter().enumerate() {
            play_percussion(&mut sequencer, section, bar_index);
            play_pitched_parts(&mut sequencer, section, bar);
            sequencer.next_bar();
        }
    }
    sequencer.finish()
}

fn play_percussion(sequencer: &mut Sequencer, section: Section, bar_index: usize) {
    // The last bar of each section has a fill.
    let snare = if bar_index == 7 { "....x.....x.x.xx" } else { "....x.......x..." };
    let hi_hat = if section == Section::Riff { "..x...x...x...x." } else { ".xxx.xxx.xxx.xxx" };
    sequencer.drums(DrumPattern { kick: "x...x...x...x...", snare, hi_hat }, 0.85);

    let large_anvil = Fm(2.76).note(1047.0, 0.3).gain(0.11).pan(-0.5);
    let small_anvil = Fm(1.41).note(1568.0, 0.12).gain(0.07).pan(0.5);
    sequencer.rhythm("....x.......x...", large_anvil);
    sequencer.rhythm(".......x..x....x", small_anvil);

    // Steam hisses through the last beat of every second bar.
    if bar_index % 2 == 1 {
        let steam = noise(sequencer.seconds(2.0)).band_pass(2500.0, 7000.0).envelope(0.3, 0.4);
        sequencer.play(6.0, steam.gain(0.1));
    }
}

fn play_pitched_parts(sequencer: &mut Sequencer, section: Section, bar: Bar) {
    // The bass plays between the beats, and leaves the beats themselves to the kick.
    let bass_seconds = sequencer.seconds(0.5);
    sequencer.rhythm(".xx..x.x.xx..x..", bass(bar.hertz(ROOT), bass_seconds));
    sequencer.rhythm("...x..x....x..xx", bass(bar.hertz(OCTAVE), bass_seconds));
    if section != Section::Riff {
        sequencer.chords(bar, "x..x..x.........", stab);
    }
    match section {
        Section::Riff => sequencer.melody(bar, 0.2, lead),
        Section::DoubledRiff => {
            sequencer.melody(bar, 0.2, lead);
            sequencer.melody(bar, 0.11, |hertz, seconds| bell(hertz * 2.0, seconds));
        }
        Section::HornChorus => {
            sequencer.pad(bar, 0.06);
            // The two horns are an octave apart, and slightly detuned.
            sequencer.melody(bar, 0.17, |hertz, seconds| horn(hertz * 1.003, seconds));
            sequencer.melody(bar, 0.14, |hertz, seconds| horn(hertz * 0.499, seconds));
        }
    }
}

fn bass(hertz: f32, seconds: f32) -> Voice {
    Saw.note(hertz, seconds).low_pass(2100.0, 280.0).envelope(0.003, 0.6).gain(0.46)
}

fn stab(hertz: f32) -> Voice {
    Square.note(hertz, 0.2).low_pass(2600.0, 600.0).gain(0.08)
}

fn lead(hertz: f32, seconds: f32) -> Voice {
    Square.note(hertz, seconds * 0.85).low_pass(3200.0, 800.0).envelope(0.004, 0.6)
}

fn bell(hertz: f32, seconds: f32) -> Voice {
    Fm(1.0).note(hertz, seconds + 0.1)
}

fn horn(hertz: f32, seconds: f32) -> Voice {
    Saw.note(hertz, seconds).low_pass(1100.0, 3400.0).envelope(0.03, 0.35)
}
