//! Splits a line into the runs that our typeface draws and those that a system font must.

use unicode_bidi::ParagraphBidiInfo;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::glyphs;

/// A stretch of a line that one font draws.
#[derive(Debug, PartialEq)]
pub(super) enum Run<'a> {
    Typeface(&'a str),
    System(&'a str),
}

/// Whether a character is one that no font shows. The typeface draws a box for it.
fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// Whether the typeface draws some text. NFD is the form in which each accent is a character.
pub(crate) fn is_in_typeface(text: &str) -> bool {
    text.nfd().all(|character| glyphs::has(character) || is_unprintable(character))
}

/// Lists a line's runs from left to right. Right-to-left text is kept whole, with its spaces and
/// punctuation, since its order and its joined forms are the text library's work.
pub(super) fn split(line: &str) -> Vec<Run<'_>> {
    if is_in_typeface(line) {
        return vec![Run::Typeface(line)];
    }
    let mut runs = Vec::new();
    // An unprintable character may end a paragraph, and direction is worked out for each paragraph.
    for piece in line.split_inclusive(is_unprintable) {
        let text = piece.trim_end_matches(is_unprintable);
        if !text.is_empty() {
            add_paragraph(&mut runs, text);
        }
        if text.len() < piece.len() {
            runs.push(Run::Typeface(&piece[text.len()..]));
        }
    }
    runs
}

fn add_paragraph<'a>(runs: &mut Vec<Run<'a>>, text: &'a str) {
    let default_direction = None;
    let (levels, ranges) =
        ParagraphBidiInfo::new(text, default_direction).visual_runs(0..text.len());
    for range in ranges {
        if levels[range.start].is_rtl() {
            runs.push(Run::System(&text[range]));
        } else {
            add_left_to_right(runs, &text[range]);
        }
    }
}

/// Splits between graphemes, so that a letter and its accents always come from one font.
fn add_left_to_right<'a>(runs: &mut Vec<Run<'a>>, text: &'a str) {
    let graphemes: Vec<_> = text.graphemes(true).collect();
    let mut rest = text;
    for group in graphemes.chunk_by(|a, b| is_in_typeface(a) == is_in_typeface(b)) {
        let (run, after) = rest.split_at(group.iter().map(|grapheme| grapheme.len()).sum());
        rest = after;
        runs.push(if is_in_typeface(run) { Run::Typeface(run) } else { Run::System(run) });
    }
}

#[cfg(test)]
mod tests {
    use super::Run::{System, Typeface};
    use super::*;

    #[test]
    fn the_typeface_draws_every_letter_that_it_has() {
        assert_eq!(split("Zoë wins"), [Typeface("Zoë wins")]);
        assert_eq!(
            split("P1: 侍 v Łukasz"),
            [Typeface("P1: "), System("侍"), Typeface(" v "), System("Ł"), Typeface("ukasz")]
        );
        // The typeface has one of this letter's two accents.
        assert_eq!(
            split("Vie\u{323}\u{302}t"),
            [Typeface("Vi"), System("e\u{323}\u{302}"), Typeface("t")]
        );
    }

    #[test]
    fn right_to_left_text_stays_whole_and_is_ordered_by_the_lines_direction() {
        assert_eq!(split("P1 שלום עולם"), [Typeface("P1 "), System("שלום עולם")]);
        assert_eq!(split("שלום P1"), [Typeface("P1"), System("שלום ")]);
        assert_eq!(split("שלום\n侍"), [System("שלום"), Typeface("\n"), System("侍")]);
    }
}
