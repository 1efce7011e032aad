//! Writing names, numbers and comments. Whatever an author wrote passes through here, so it can never
//! become code or a path.

use std::collections::BTreeSet;

use glam::DVec2;
use unicode_normalization::UnicodeNormalization;

use crate::limits;

/// The most characters on a line, which leaves room for indentation.
const LINE_WIDTH: usize = 104;

/// Splits text into words of letters and digits. `fairAlt_2` has `fair`, `Alt` and `2`.
fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for character in text.nfc().filter(|&c| c != '\'').take(limits::NAME_LENGTH) {
        if character.is_alphabetic() || character.is_ascii_digit() {
            let continues_word = (previous.is_alphabetic() || previous.is_ascii_digit())
                && !(previous.is_lowercase() && character.is_uppercase());
            match words.last_mut() {
                Some(word) if continues_word => word.push(character),
                _ => words.push(character.into()),
            }
        }
        previous = character;
    }
    words
}

/// Makes a name of ASCII alone, which can also be a file's on any system.
pub(crate) fn snake_case(text: &str) -> String {
    // Decomposing parts a letter from its accent.
    let ascii: String = text.nfd().filter(char::is_ascii).collect();
    words(&ascii).join("_").to_ascii_lowercase()
}

pub(crate) fn pascal_case(text: &str) -> String {
    let mut name = String::new();
    for word in words(text) {
        let mut characters = word.chars();
        name.extend(characters.next().into_iter().flat_map(char::to_uppercase));
        name.extend(characters.flat_map(char::to_lowercase));
    }
    name
}

/// Gives out names, each only once.
#[derive(Default)]
pub(crate) struct UniqueNames(BTreeSet<String>);

impl UniqueNames {
    pub(crate) fn reserving<'a>(names: impl IntoIterator<Item = &'a str>) -> UniqueNames {
        UniqueNames(names.into_iter().map(String::from).collect())
    }

    /// Returns `wanted`, or else that with the lowest number from 2 that makes it new.
    pub(crate) fn claim(&mut self, wanted: &str) -> String {
        let separator = if wanted.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        let mut name = wanted.to_owned();
        let mut number = 1;
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{wanted}{separator}{number}");
        }
        name
    }
}

/// Writes a number with at most `decimals` decimal places, and no trailing zeros.
pub(crate) fn rounded(value: f64, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns -0 into 0.
    ((value * scale).round() / scale + 0.0).to_string()
}

pub(crate) fn number(value: f64) -> String {
    rounded(value, 2)
}

pub(crate) fn point(value: DVec2) -> String {
    format!("({}, {})", number(value.x), number(value.y))
}

pub(crate) fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Writes a call with some groups of arguments. If it is long, each group has a line of its own.
pub(crate) fn call(name: &str, groups: &[String]) -> String {
    let groups =
        Vec::from_iter(groups.iter().map(String::as_str).filter(|group| !group.is_empty()));
    let on_one_line = format!("{name}({})", groups.join(", "));
    if on_one_line.len() <= LINE_WIDTH || groups.len() < 2 {
        return on_one_line;
    }
    format!("{name}(\n{},\n)", groups.join(",\n"))
}

/// Puts text on one line, with single spaces and no invisible characters.
pub(crate) fn one_line(text: &str) -> String {
    let is_space = |c: char| c.is_whitespace() || c.is_control();
    let is_direction_mark =
        |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text.split(|c| is_space(c) || is_direction_mark(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Wraps text as lines that each start with `marker`, which is `//` or `///`.
pub(crate) fn comment(marker: &str, text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    // The compiler would obey a comment that starts with `allow(` or `allow_file(`.
    let text = one_line(text).replace("allow(", "allow (").replace("allow_file(", "allow_file (");
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("{marker} {word}")),
        }
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_have_only_letters_digits_and_underscores() {
        assert_eq!(pascal_case("the KNIGHT's \"friend\" 2"), "TheKnightsFriend2");
        assert_eq!(snake_case("../fairAlt (é) 2"), "fair_alt_e_2");
        assert_eq!(pascal_case("e\u{301}clair au café"), "ÉclairAuCafé");
        let mut names = UniqueNames::reserving(["jab2"]);
        assert_eq!([(); 3].map(|()| names.claim("jab")), ["jab", "jab3", "jab4"]);
    }

    #[test]
    fn a_comment_never_ends_early() {
        assert_eq!(comment("//", "a\r\nentity B {}\u{2028}c"), "// a entity B {} c\n");
        assert!(comment("///", &"word ".repeat(99)).lines().all(|line| line.starts_with("/// ")));
    }
}
