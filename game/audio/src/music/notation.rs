//! The notation of the scores: notes, intervals and bars.

// These are intervals, in semitones.
pub(super) const ROOT: u8 = 0;
const MINOR_THIRD: u8 = 3;
const MAJOR_THIRD: u8 = 4;
pub(super) const FIFTH: u8 = 7;
pub(super) const OCTAVE: u8 = 12;

/// The notes of an octave, in order. Every black key is spelt as a flat.
const NOTE_NAMES: [&str; 12] = ["C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B"];
const A4_HERTZ: f32 = 440.0;
/// How many semitones A4 is above C0.
const A4_SEMITONES: f32 = 57.0;

/// One bar: a chord, and a melody over it.
#[derive(Clone, Copy)]
pub(super) struct Bar {
    /// The chord's root in the bass's octave, such as `Bb1`.
    root: &'static str,
    /// The interval from the root to the chord's third, which makes it major or minor.
    pub(super) third: u8,
    /// A word for each step, which is half a beat: a note such as `Gb5`, `-` to hold the note
    /// before, or `.` for a rest.
    pub(super) melody: &'static str,
}

impl Bar {
    pub(super) const fn major(root: &'static str, melody: &'static str) -> Bar {
        Bar { root, third: MAJOR_THIRD, melody }
    }

    pub(super) const fn minor(root: &'static str, melody: &'static str) -> Bar {
        Bar { root, third: MINOR_THIRD, melody }
    }

    /// The frequency of the note that is an interval above the chord's root.
    pub(super) fn hertz(self, interval: u8) -> f32 {
        to_hertz(parse_note(self.root) + interval)
    }
}

/// The frequency of a note such as `Bb4`.
pub(super) fn note_hertz(note: &str) -> f32 {
    to_hertz(parse_note(note))
}

/// Counts the semitones from C0 up to a note.
fn parse_note(note: &str) -> u8 {
    let (name, octave) = note.split_at(note.len() - 1);
    let semitone = NOTE_NAMES.iter().position(|&known| known == name).expect("a note has a name");
    let octave: u8 = octave.parse().expect("a note ends with its octave");
    semitone as u8 + OCTAVE * octave
}

/// Converts semitones above C0 to a frequency, in equal temperament.
fn to_hertz(semitones: u8) -> f32 {
    A4_HERTZ * 2.0_f32.powf((f32::from(semitones) - A4_SEMITONES) / f32::from(OCTAVE))
}
