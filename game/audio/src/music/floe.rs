//! A quick waltz in B minor, on glass and a flute.
//!
//! The [parent module](super) explains a score's steps, rhythms and numbers.

use super::notation::{Bar, ROOT};
use super::sequencer::{DrumPattern, Sequencer, Timing};
use crate::synth::Waveform::{Fm, Triangle};
use crate::synth::{MixBuffer, Voice, noise};

const VERSE: [Bar; 8] = [
    Bar::minor("B1", "Gb5 - - B5 Db6 D6"),
    Bar::major("G2", "D6 - - B5 G5 -"),
    Bar::major("D2", "A5 - - Gb5 A5 D6"),
    Bar::major("A1", "Db6 - - - A5 -"),
    Bar::minor("E2", "G5 - - B5 E6 D6"),
    Bar::minor("B1", "D6 - B5 - Gb5 -"),
    Bar::major("G2", "G5 - B5 - D6 B5"),
    Bar::major("Gb2", "Db6 - - - Bb5 -"),
];

const CHORUS: [Bar; 8] = [
    Bar::major("G2", "B4 - D5 - G5 -"),
    Bar::major("A2", "A5 - - G5 E5 -"),
    Bar::minor("Gb2", "Gb5 - A5 - Db6 -"),
    Bar::minor("B1", "B5 - - - Gb5 -"),
    Bar::minor("E2", "E5 - G5 - B5 -"),
    Bar::major("A1", "A5 - - B5 Db6 -"),
    Bar::major("D2", "D6 - A5 - Gb5 -"),
    Bar::major("Gb2", "Gb5 - - E5 Db5 -"),
];

const TIMING: Timing =
    Timing { beats_per_minute: 168.0, beats_per_bar: 3, bar_count: 40, swing: 0.0 };

/// The sections, which are named after the instruments that carry the melody.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    GlassVerse,
    DuetVerse,
    FluteChorus,
    DuetChorus,
    FluteVerse,
}

const ARRANGEMENT: [(Section, [Bar; 8]); 5] = [
    (Section::GlassVerse, VERSE),
    (Section::DuetVerse, VERSE),
    (Section::FluteChorus, CHORUS),
    (Section::DuetChorus, CHORUS),
    (Section::FluteVerse, VERSE),
];

pub(super) fn render() -> MixBuffer {
    let mut sequencer = Sequencer::new(TIMING);
    for (section, bars) in ARRANGEMENT {
        let gust_of_wind = noise(3.0).band_pass(700.0, 2400.0).envelope(1.2, 1.2).gain(0.07);
        sequencer.play(0.0, gust_of_wind);
        for bar in bars {
            play_bar(&mut sequencer, section, bar);
            sequencer.next_bar();
        }
    }
    sequencer.finish()
}

fn play_bar(sequencer: &mut Sequencer, section: Section, bar: Bar) {
    let is_chorus = matches!(section, Section::FluteChorus | Section::DuetChorus);
    let has_glass = !matches!(section, Section::FluteChorus | Section::FluteVerse);
    let has_flute = section != Section::GlassVerse;

    let kick = if is_chorus { "x.....x....." } else { "x..........." };
    let snare = if is_chorus { "........x..." } else { "" };
    sequencer.drums(DrumPattern { kick, snare, hi_hat: "....x.xxx.x." }, 0.55);
    sequencer.play(0.0, bass(bar.hertz(ROOT), sequencer.seconds(5.5)));
    sequencer.chords(bar, "....x...x...", electric_piano);
    sequencer.pad(bar, 0.045);
    if has_flute {
        let gap_steps = if is_chorus { 0.5 } else { 1.0 };
        sequencer.arpeggio(bar, gap_steps, 0.11);
    }
    if has_glass {
        sequencer.melody(bar, 0.2, glass);
    }
    if has_flute {
        // The flute plays the verse an octave down.
        let pitch_ratio = if is_chorus { 1.0 } else { 0.5 };
        sequencer.melody(bar, 0.22, |hertz, seconds| flute(hertz * pitch_ratio, seconds));
    }
}

fn bass(hertz: f32, seconds: f32) -> Voice {
    Triangle.note(hertz, seconds).envelope(0.01, 0.8).gain(0.42)
}

fn electric_piano(hertz: f32) -> Voice {
    Fm(1.0).note(hertz, 0.3).gain(0.08)
}

fn glass(hertz: f32, seconds: f32) -> Voice {
    Fm(2.0).note(hertz, seconds + 0.7)
}

fn flute(hertz: f32, seconds: f32) -> Voice {
    Triangle.note(hertz, seconds + 0.04).envelope(0.05, 0.45)
}
