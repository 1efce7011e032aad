//! A slow tune in F major, for the results.
//!
//! The [parent module](super) explains a score's steps, rhythms and numbers.

use super::notation::{Bar, FIFTH, OCTAVE, ROOT};
use super::sequencer::{DrumPattern, Sequencer, Timing};
use crate::synth::Waveform::{Fm, Triangle};
use crate::synth::{MixBuffer, Voice};

const VERSE: [Bar; 8] = [
    Bar::major("F2", "A4 - C5 - F5 - - E5"),
    Bar::minor("A1", "E5 - C5 - A4 - - ."),
    Bar::major("Bb1", "D5 - F5 - Bb5 - A5 G5"),
    Bar::major("C2", "G5 - - - E5 - . ."),
    Bar::minor("D2", "F5 - A5 - D5 - - E5"),
    Bar::major("Bb1", "F5 - D5 - Bb4 - C5 D5"),
    Bar::minor("G2", "D5 - - Bb4 G4 - A4 Bb4"),
    Bar::major("C2", "C5 - - - G4 - . ."),
];

const TIMING: Timing =
    Timing { beats_per_minute: 100.0, beats_per_bar: 4, bar_count: 8, swing: 0.0 };

/// Renders the verse once, on a chime.
pub(super) fn render() -> MixBuffer {
    let mut sequencer = Sequencer::new(TIMING);
    for bar in VERSE {
        let drums = DrumPattern { kick: "x.......x.x.....", snare: "", hi_hat: "..x...x...x...x." };
        sequencer.drums(drums, 0.4);
        for (step, interval) in [(0.0, ROOT), (3.0, FIFTH), (4.0, OCTAVE)] {
            sequencer.play(step, bass(bar.hertz(interval), sequencer.seconds(3.0)));
        }
        sequencer.pad(bar, 0.05);
        sequencer.arpeggio(bar, 1.0, 0.13);
        sequencer.melody(bar, 0.3, chime);
        sequencer.next_bar();
    }
    sequencer.finish()
}

fn bass(hertz: f32, seconds: f32) -> Voice {
    Triangle.note(hertz, seconds).envelope(0.01, 0.9).gain(0.4)
}

fn chime(hertz: f32, seconds: f32) -> Voice {
    Fm(3.0).note(hertz, seconds + 0.6)
}
