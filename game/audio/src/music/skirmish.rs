//! A brisk march in D minor.
//!
//! The [parent module](super) explains a score's steps, rhythms and numbers.

use super::notation::{Bar, FIFTH, OCTAVE, ROOT};
use super::sequencer::{DrumPattern, Sequencer, Timing};
use crate::synth::Waveform::{Fm, Saw, Square};
use crate::synth::{MixBuffer, Voice, noise};

const VERSE: [Bar; 8] = [
    Bar::minor("D2", "D5 - . A4 D5 E5 F5 -"),
    Bar::minor("D2", "E5 D5 . A4 - - C5 D5"),
    Bar::major("Bb1", "F5 - . D5 F5 G5 A5 -"),
    Bar::major("C2", "G5 - E5 - C5 - . ."),
    Bar::minor("D2", "D5 - . A4 D5 E5 F5 -"),
    Bar::major("F2", "A5 - G5 F5 - C5 F5 A5"),
    Bar::minor("G2", "Bb5 - A5 G5 - D5 G5 F5"),
    Bar::major("A1", "E5 - - - Db5 - A4 ."),
];

const CHORUS: [Bar; 8] = [
    Bar::major("Bb1", "D5 F5 Bb5 - - A5 Bb5 -"),
    Bar::major("C2", "C6 - G5 - - E5 G5 -"),
    Bar::minor("A1", "A5 - - E5 - A5 C6 -"),
    Bar::minor("D2", "A5 - F5 - D5 - . D5"),
    Bar::minor("G2", "G5 - Bb5 - D6 - C6 Bb5"),
    Bar::major("C2", "C6 - - G5 - E5 F5 G5"),
    Bar::major("Bb1", "F5 - - D5 - F5 G5 -"),
    Bar::major("A1", "A5 - - - E5 - Db5 -"),
];

/// The bass's interval on each step of a bar.
const BASS_LINE: [u8; 8] = [ROOT, ROOT, OCTAVE, ROOT, ROOT, OCTAVE, FIFTH, OCTAVE];

const TIMING: Timing =
    Timing { beats_per_minute: 150.0, beats_per_bar: 4, bar_count: 32, swing: 0.0 };

/// The sections, which are named after the instruments that carry the melody.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    BellVerse,
    LeadVerse,
    LeadChorus,
    DuetChorus,
}

const ARRANGEMENT: [(Section, [Bar; 8]); 4] = [
    (Section::BellVerse, VERSE),
    (Section::LeadVerse, VERSE),
    (Section::LeadChorus, CHORUS),
    (Section::DuetChorus, CHORUS),
];

pub(super) fn render() -> MixBuffer {
    let mut sequencer = Sequencer::new(TIMING);
    for (section, bars) in ARRANGEMENT {
        let crash_cymbal = noise(1.3).high_pass(5000.0).gain(0.14);
        sequencer.play(0.0, crash_cymbal);
        for (bar_index, bar) in bars.into_iter().enumerate() {
            play_bar(&mut sequencer, section, bar_index, bar);
            sequencer.next_bar();
        }
    }
    sequencer.finish()
}

fn play_bar(sequencer: &mut Sequencer, section: Section, bar_index: usize, bar: Bar) {
    let is_chorus = matches!(section, Section::LeadChorus | Section::DuetChorus);
    let is_opening = section == Section::BellVerse;

    let kick = if is_chorus { "x...x...x...x..." } else { "x.....x.x......." };
    // The last bar of each section has a fill.
    let snare = if bar_index == 7 { "....x...x.x.xxxx" } else { "....x.......x..." };
    let hi_hat = if is_opening { "..x...x...x...x." } else { "x.xxx.xxx.xxx.xx" };
    sequencer.drums(DrumPattern { kick, snare, hi_hat }, 0.8);

    for (step, interval) in BASS_LINE.into_iter().enumerate() {
        sequencer.play(step as f32, bass(bar.hertz(interval), sequencer.seconds(0.95)));
    }
    sequencer.pad(bar, if is_chorus { 0.06 } else { 0.04 });
    if matches!(section, Section::LeadVerse | Section::DuetChorus) {
        sequencer.arpeggio(bar, 0.5, 0.13);
    }
    if matches!(section, Section::BellVerse | Section::DuetChorus) {
        sequencer.melody(bar, 0.2, bell);
    }
    if !is_opening {
        sequencer.melody(bar, 0.16, lead);
    }
}

fn bass(hertz: f32, seconds: f32) -> Voice {
    Saw.note(hertz, seconds).low_pass(1500.0, 260.0).envelope(0.004, 0.7).gain(0.42)
}

fn bell(hertz: f32, seconds: f32) -> Voice {
    Fm(2.0).note(hertz, seconds + 0.25)
}

fn lead(hertz: f32, seconds: f32) -> Voice {
    Square.note(hertz, seconds).low_pass(4200.0, 1900.0).envelope(0.008, 0.45)
}
