//! An easy swing in E flat major, over a walking bass.
//!
//! The [parent module](super) explains a score's steps, rhythms and numbers.

use super::notation::{Bar, FIFTH, OCTAVE, ROOT};
use super::sequencer::{DrumPattern, Sequencer, Timing};
use crate::synth::Waveform::{Fm, Square, Triangle};
use crate::synth::{MixBuffer, Voice};

const VERSE: [Bar; 8] = [
    Bar::major("Eb2", "G4 Bb4 . Eb5 - Bb4 C5 Bb4"),
    Bar::minor("C2", "G4 - - Eb4 G4 - . ."),
    Bar::minor("F2", "Ab4 C5 . F5 - C5 Eb5 C5"),
    Bar::major("Bb1", "D5 - - Bb4 F4 - . ."),
    Bar::major("Eb2", "G4 Bb4 . Eb5 - F5 G5 -"),
    Bar::major("Ab2", "Ab5 - G5 Eb5 - C5 Eb5 -"),
    Bar::major("Bb1", "F5 - . D5 Bb4 - C5 D5"),
    Bar::major("Eb2", "Eb5 - - - . . . ."),
];

const BRIDGE: [Bar; 8] = [
    Bar::major("Ab2", "C5 - Eb5 Ab5 - G5 Eb5 -"),
    Bar::major("Bb1", "F5 - - D5 - Bb4 D5 F5"),
    Bar::minor("G2", "G5 - D5 Bb4 - D5 G5 -"),
    Bar::minor("C2", "Eb5 - - C5 - . C5 D5"),
    Bar::minor("F2", "Eb5 - C5 Ab4 - C5 F5 -"),
    Bar::major("Ab2", "Eb5 - C5 Eb5 - Ab5 G5 -"),
    Bar::major("Bb1", "F5 - - - D5 - . ."),
    Bar::major("Bb1", ". Bb4 . Bb4 Ab4 - F4 ."),
];

const TIMING: Timing =
    Timing { beats_per_minute: 116.0, beats_per_bar: 4, bar_count: 24, swing: 0.3 };

/// The sections, which are named after the instruments that carry the melody.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    MalletVerse,
    DuetVerse,
    ReedBridge,
}

const ARRANGEMENT: [(Section, [Bar; 8]); 3] =
    [(Section::MalletVerse, VERSE), (Section::DuetVerse, VERSE), (Section::ReedBridge, BRIDGE)];

pub(super) fn render() -> MixBuffer {
    let mut sequencer = Sequencer::new(TIMING);
    for (section, bars) in ARRANGEMENT {
        for bar in bars {
            play_bar(&mut sequencer, section, bar);
            sequencer.next_bar();
        }
    }
    sequencer.finish()
}

fn play_bar(sequencer: &mut Sequencer, section: Section, bar: Bar) {
    let snare = if section == Section::MalletVerse { "" } else { "....x.......x..." };
    let drums = DrumPattern { kick: "x.......x.......", snare, hi_hat: "x...x.x.x...x.x." };
    sequencer.drums(drums, 0.36);
    for (step, interval) in [(0.0, ROOT), (2.0, bar.third), (4.0, FIFTH), (6.0, OCTAVE)] {
        sequencer.play(step, bass(bar.hertz(interval), sequencer.seconds(1.9)));
    }
    sequencer.chords(bar, "x.....x.....x...", electric_piano);
    match section {
        Section::MalletVerse => sequencer.melody(bar, 0.27, mallets),
        Section::DuetVerse => {
            sequencer.melody(bar, 0.27, mallets);
            sequencer.melody(bar, 0.07, reed);
        }
        Section::ReedBridge => {
            sequencer.pad(bar, 0.04);
            sequencer.melody(bar, 0.15, reed);
        }
    }
}

fn bass(hertz: f32, seconds: f32) -> Voice {
    Triangle.note(hertz, seconds).envelope(0.006, 0.8).gain(0.45)
}

fn electric_piano(hertz: f32) -> Voice {
    Fm(1.0).note(hertz, 0.5).gain(0.09)
}

fn mallets(hertz: f32, seconds: f32) -> Voice {
    Fm(2.0).note(hertz, seconds + 0.35)
}

fn reed(hertz: f32, seconds: f32) -> Voice {
    Square.note(hertz, seconds * 0.85).low_pass(1900.0, 1300.0).envelope(0.025, 0.5)
}
