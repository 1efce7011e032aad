//! Frame data in rows, for a terminal and for a spreadsheet.

use std::io::{self, Write};

use passframe_frames::{FrameData, Move};

use super::{FIGURES, active, remarks};

/// The columns do not widen to fit, so that a change to one move changes one line of a snapshot.
pub(crate) fn table(data: &FrameData) -> String {
    let row = |name: &str, figures: [String; 7], active: &str, notes: &str| {
        let [startup, total, act, damage, landing, shield, ko] = figures;
        let row = format!(
            "{name:<15} {startup:>7}  {active:<13} {total:>5} {act:>4} {damage:>7} {landing:>8} {shield:>7} {ko:>5}  {notes}"
        );
        format!("{}\n", row.trim_end())
    };
    let mut text = format!("{}\n", data.fighter);
    for line in data.attributes.chunks(4) {
        let line: Vec<_> = line.iter().map(|(name, value)| format!("{name} {value}")).collect();
        text += &format!("  {}\n", line.join(", "));
    }
    text += &format!(
        "\n{}",
        row("Move", FIGURES.map(|figure| figure.heading.into()), "Active", "Notes")
    );
    for each in &data.moves {
        let notes = remarks(each, "-").into_iter().filter(|remark| !remark.1.is_empty());
        let notes: Vec<_> = notes.map(|(label, text)| format!("{label} {text}")).collect();
        let active =
            Some(active(each, "-")).filter(|active| !active.is_empty()).unwrap_or("-".into());
        text += &row(
            &each.name,
            FIGURES.map(|figure| figure.of(each).unwrap_or("-".into())),
            &active,
            &notes.join("; "),
        );
    }
    text
}

/// A range is `5 to 9`, since a spreadsheet would take `5-9` for a date.
pub(crate) fn write_csv(data: &FrameData, out: impl Write) -> io::Result<()> {
    const TO: &str = " to ";
    let mut csv = csv::Writer::from_writer(Vec::new());
    let headings = ["move", "input"].into_iter().chain(FIGURES.map(|figure| figure.key));
    csv.write_record(headings.chain([
        "active",
        "intangible",
        "armored",
        "autocancel",
        "description",
    ]))?;
    for each @ Move { name, input, description, .. } in &data.moves {
        let figures = FIGURES.map(|figure| {
            (figure.value)(each).map(|number| number.to_string()).unwrap_or_default()
        });
        let [.., intangible, armored, autocancel] = remarks(each, TO).map(|remark| remark.1);
        let rest = [
            active(each, TO),
            intangible,
            armored,
            autocancel,
            inert(description.as_deref().unwrap_or_default()),
        ];
        csv.write_record([inert(name), inert(input)].into_iter().chain(figures).chain(rest))?;
    }
    csv.flush()?;
    { out }.write_all(csv.get_ref())
}

/// An author's text, such that a spreadsheet will not run it as a formula, nor a terminal obey it.
fn inert(text: &str) -> String {
    let text = text.replace(char::is_control, "?");
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
