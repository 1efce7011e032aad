//! Converting `colors.gml` to named colours and costume palettes.

use std::collections::BTreeMap;

use crate::rivals::Colors;
use crate::text::{UniqueNames, snake_case};

/// The most colours with shades that a rig can have.
const MAX_SLOTS: usize = 32;

/// A longer comment is a remark, and not a name.
const MAX_NAME_WORDS: usize = 3;

/// The words that comments add to a name, as in `Blue Color` and `alt 3`.
const FILLER_WORDS: [&str; 6] = ["alt", "color", "colour", "colors", "palette", "default"];

/// Makes a name from a comment such as `Cape - Purple`.
fn name_in_comment(comment: &str) -> Option<String> {
    let phrases = comment.split(['-', '(', ':', ',', '/', '|']);
    let is_telling =
        |word: &&str| !FILLER_WORDS.contains(word) && word.contains(|c: char| c.is_alphabetic());
    for phrase in phrases.map(snake_case) {
        let words = Vec::from_iter(phrase.split('_').filter(is_telling));
        if !words.is_empty() {
            return (words.len() <= MAX_NAME_WORDS && !comment.contains("set_"))
                .then(|| words.join("_"));
        }
    }
    None
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("\"#{red:02x}{green:02x}{blue:02x}\"")
}

/// Writes the rig's `color` and `palette` lines.
pub(super) fn costume_source(colors: &Colors) -> String {
    let Some(base_colors) = colors.costumes.get(&0) else { return String::new() };
    let comment_on = |line: u32| colors.comments.get(&line).and_then(|text| name_in_comment(text));
    let is_slot_line = |line: u32| {
        colors.costumes.values().flat_map(BTreeMap::values).any(|&(_, other)| other == line)
    };
    let comment_above = |line: u32| comment_on(line - 1).filter(|_| !is_slot_line(line - 1));

    let mut source = String::from(
        "// A costume changes these colours. `hue`, `saturation` and `value` say how far each one's shades go.\n",
    );
    let mut names = UniqueNames::default();
    let mut slots = BTreeMap::new();
    for (&slot, &(color, line)) in base_colors.iter().take(MAX_SLOTS) {
        // Unused slots are often filled with a copy of another.
        if slots.values().any(|&(_, earlier)| earlier == color) {
            continue;
        }
        // The ending keeps the name from being a reserved word, or a colour of the library's.
        let name = comment_on(line).map_or(format!("slot_{slot}"), |name| format!("{name}_color"));
        let name = names.claim(&super::identifier(&name, "slot"));
        let [hue, saturation, value] = colors.ranges.get(&slot).copied().unwrap_or([1.0; 3]);
        let hue = hue.clamp(1.0, 180.0).round();
        let [saturation, value] = [saturation, value].map(|range| range.clamp(1.0, 100.0).round());
        source += &format!(
            "color {name}(hue: {hue}, saturation: {saturation}, value: {value}) = {}\n",
            hex(color)
        );
        slots.insert(slot, (name, color));
    }

    let mut has_costumes = false;
    for (&number, costume) in colors.costumes.range(1..) {
        if colors.costume_count.is_some_and(|count| f64::from(number) >= count) {
            break;
        }
        let mut changes = String::new();
        for (slot, &(color, _)) in costume {
            if let Some((name, _)) = slots.get(slot).filter(|&&(_, base)| base != color) {
                changes += &format!("{name} = {}\n", hex(color));
            }
        }
        if !changes.is_empty() {
            let first_line = costume.values().map(|&(_, line)| line).min();
            let name = first_line.and_then(comment_above).unwrap_or(format!("alt_{number}"));
            let name = names.claim(&format!("costume_{name}"));
            source += &format!("\npalette {name} {{\n{changes}}}\n");
            has_costumes = true;
        }
    }
    if has_costumes { source } else { String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_names_a_colour_only_if_it_is_short() {
        let cases = [
            ("Cape - Dark Red", Some("cape")),
            ("Blue Color", Some("blue")),
            ("ALT 7: Pale King", Some("pale_king")),
            ("this one took me all of a weekend", None),
            ("set_num_palettes(3);", None),
            ("-----", None),
        ];
        for (comment, name) in cases {
            assert_eq!(name_in_comment(comment).as_deref(), name, "{comment}");
        }
    }
}
