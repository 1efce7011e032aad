//! A gallop in G major, with a twanging string and a whistle.
//!
//! The [parent module](super) explains a score's steps, rhythms and numbers.

use super::notation::{Bar, FIFTH, ROOT};
use super::sequencer::{DrumPattern, Sequencer, Timing};
use crate::synth::Waveform::{Saw, Sine, Triangle};
use crate::synth::{MixBuffer, Voice, noise};

const VERSE: [Bar; 8] = [
    Bar::major("G2", "G4 - B4 D5 - B4 D5 E5"),
    Bar::major("G2", "D5 - - B4 G4 - . ."),
    Bar::major("F2", "F4 - A4 C5 - A4 C5 D5"),
    Bar::major("C2", "E5 - - D5 C5 - . ."),
    Bar::major("G2", "G4 - B4 D5 - B4 D5 E5"),
    Bar::minor("E2", "G5 - E5 D5 B4 - D5 E5"),
    Bar::major("F2", "F5 - C5 A4 - C5 A4 F4"),
    Bar::major("G2", "G4 - - - . G4 A4 B4"),
];

const CHORUS: [Bar; 8] = [
    Bar::major("C2", "E5 - G5 - C6 - - -"),
    Bar::major("G2", "B5 - A5 G5 D5 - - -"),
    Bar::minor("A2", "C5 - E5 - A5 - - B5"),
    Bar::minor("E2", "G5 - E5 - B4 - - ."),
    Bar::major("C2", "E5 - G5 - C6 - D6 E6"),
    Bar::major("G2", "D6 - B5 - G5 - A5 B5"),
    Bar::major("F2", "A5 - - F5 C5 - F5 A5"),
    Bar::major("D2", "A5 - - - Gb5 - D5 ."),
];

const TIMING: Timing =
    Timing { beats_per_minute: 138.0, beats_per_bar: 4, bar_count: 32, swing: 0.0 };

/// The sections, which are named after the instruments that carry the melody.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    StringVerse,
    WhistleChorus,
    /// The whistle doubles the string an octave up.
    DuetVerse,
    /// The string doubles the whistle an octave down.
    DuetChorus,
}

const ARRANGEMENT: [(Section, [Bar; 8]); 4] = [
    (Section::StringVerse, VERSE),
    (Section::WhistleChorus, CHORUS),
    (Section::DuetVerse, VERSE),
    (Section::DuetChorus, CHORUS),
];

pub(super) fn render() -> MixBuffer {
    let mut sequencer = Sequencer::new(TIMING);
    for (section, bars) in ARRANGEMENT {
        for (bar_index, bar) in bars.into_iter().enumerate() {
            play_accompaniment(&mut sequencer, section, bar_index, bar);
            play_melody(&mut sequencer, section, bar);
            sequencer.next_bar();
        }
    }
    sequencer.finish()
}

fn play_accompaniment(sequencer: &mut Sequencer, section: Section, bar_index: usize, bar: Bar) {
    let is_chorus = matches!(section, Section::WhistleChorus | Section::DuetChorus);

    // The last bar of each section has a fill.
    let snare = if bar_index == 7 { "....x...x.xxx.xx" } else { "....x.......x..." };
    let hi_hat = if is_chorus { "x.xxx.xxx.xxx.xx" } else { "" };
    sequencer.drums(DrumPattern { kick: "x.......x.......", snare, hi_hat }, 0.6);

    let low_hoof = Sine.glide(900.0, 760.0, 0.05).gain(0.16).pan(-0.4);
    let high_hoof = Sine.glide(1250.0, 1080.0, 0.04).gain(0.11).pan(0.4);
    sequencer.rhythm("x...x...x...x...", low_hoof);
    sequencer.rhythm("..xx..xx..xx..xx", high_hoof);

    for (step, interval) in [(0.0, ROOT), (2.0, FIFTH), (4.0, ROOT), (6.0, FIFTH)] {
        sequencer.play(step, bass(bar.hertz(interval), sequencer.seconds(1.7)));
    }
    sequencer.chords(bar, "..xx..x...xx..x.", strum);
    if is_chorus {
        let cymbal = noise(0.5).high_pass(6000.0).gain(0.04);
        sequencer.play(0.0, cymbal);
        sequencer.pad(bar, 0.04);
    }
}

fn play_melody(sequencer: &mut Sequencer, section: Section, bar: Bar) {
    match section {
        Section::StringVerse => sequencer.melody(bar, 0.32, string),
        Section::WhistleChorus => sequencer.melody(bar, 0.22, whistle),
        Section::DuetVerse => {
            sequencer.melody(bar, 0.32, string);
            sequencer.melody(bar, 0.1, |hertz, seconds| whistle(hertz * 2.0, seconds));
        }
        Section::DuetChorus => {
            sequencer.melody(bar, 0.32, |hertz, seconds| string(hertz * 0.5, seconds));
            sequencer.melody(bar, 0.22, whistle);
        }
    }
}

fn bass(hertz: f32, seconds: f32) -> Voice {
    Triangle.note(hertz, seconds).envelope(0.005, 0.9).gain(0.55)
}

fn strum(hertz: f32) -> Voice {
    Saw.note(hertz, 0.15).low_pass(3400.0, 900.0).gain(0.13)
}

fn string(hertz: f32, seconds: f32) -> Voice {
    Saw.note(hertz, seconds + 0.2).low_pass(5200.0, 650.0).envelope(0.002, 1.5)
}

fn whistle(hertz: f32, seconds: f32) -> Voice {
    Sine.note(hertz, seconds).envelope(0.035, 0.4)
}
