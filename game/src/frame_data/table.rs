//! Frame data with a row for each move: a text table for a terminal, and CSV for a spreadsheet.

use std::io::{self, Write};

use passframe_frames::{FrameData, Move, slot_names};

use passframe_session::move_metrics::{
    METRICS, TEXT_DASH, UNREACHED_LABEL, format_active_frames, format_ranges, notes,
};

const ATTRIBUTES_PER_LINE: usize = 4;
/// What the text table shows where a move has no value.
const EMPTY_CELL: &str = "-";
/// What goes between the ends of a range in CSV, since a spreadsheet would take `5-9` for a date.
const CSV_DASH: &str = " to ";

/// How many metrics come before the text in CSV. Spreadsheets refer to columns by their places, so any
/// more go at the end.
const LEADING_CSV_METRICS: usize = 7;

/// Formats the fighter's name, its attributes and its moves.
pub(crate) fn text_table(data: &FrameData) -> String {
    let mut text = format!("{}\n", data.fighter);
    for attributes in data.attributes.chunks(ATTRIBUTES_PER_LINE) {
        let pairs: Vec<_> =
            attributes.iter().map(|(name, value)| format!("{name} {value}")).collect();
        text += &format!("  {}\n", pairs.join(", "));
    }
    text += "\n";
    text += &format_row("Move", METRICS.map(|metric| metric.heading.into()), "Active", "Notes");
    for move_data in &data.moves {
        text += &move_row(move_data);
    }
    if !data.unreached.is_empty() {
        text += &format!("\n{UNREACHED_LABEL}: {}\n", data.unreached.join(", "));
    }
    text
}

fn move_row(move_data: &Move) -> String {
    let metrics = METRICS.map(|metric| metric.text(move_data).unwrap_or(EMPTY_CELL.into()));
    let active_frames = format_active_frames(move_data, TEXT_DASH);
    let active_cell = if active_frames.is_empty() { EMPTY_CELL } else { &active_frames };
    let mut note_texts = Vec::new();
    // A standard move's input goes without saying.
    if slot_names().all(|name| name != move_data.name) {
        note_texts.push(move_data.input.clone());
    }
    for note in notes(move_data, TEXT_DASH) {
        if !note.text.is_empty() {
            note_texts.push(format!("{} {}", note.label, note.text));
        }
    }
    format_row(&move_data.name, metrics, active_cell, &note_texts.join("; "))
}

/// Lays out one line of the table. The columns do not widen to fit, so that a change to one move
/// changes one line of a snapshot.
fn format_row(name: &str, metrics: [String; METRICS.len()], active: &str, notes: &str) -> String {
    let [startup, total, actionable, damage, landing, shield, ko, hit, reach, angle] = metrics;
    let row = format!(
        "{name:<15} {startup:>7}  {active:<13} {total:>5} {actionable:>4} {damage:>7} \
         {landing:>8} {shield:>7} {ko:>5} {hit:>4} {reach:>5} {angle:>5}  {notes}"
    );
    format!("{}\n", row.trim_end())
}

pub(crate) fn write_csv(data: &FrameData, mut out: impl Write) -> io::Result<()> {
    // The CSV is built in memory, since the `csv` crate's errors would hide that a pipe has closed.
    let mut writer = csv::Writer::from_writer(Vec::new());
    let (first_metrics, later_metrics) = METRICS.split_at(LEADING_CSV_METRICS);
    let mut headings = vec!["move", "input"];
    headings.extend(first_metrics.iter().map(|metric| metric.key));
    headings.extend(["active", "intangible", "armored", "autocancel", "description"]);
    headings.extend(later_metrics.iter().map(|metric| metric.key));
    headings.extend(["counter", "charged_damage", "charged_ko_percent"]);
    writer.write_record(headings)?;
    for move_data in &data.moves {
        writer.write_record(csv_record(move_data))?;
    }
    writer.flush()?;
    out.write_all(writer.get_ref())
}

fn csv_record(move_data: &Move) -> Vec<String> {
    let cell = |value: Option<f32>| value.map(|number| number.to_string()).unwrap_or_default();
    let (first_metrics, later_metrics) = METRICS.split_at(LEADING_CSV_METRICS);
    let charged = move_data.charged.as_ref();

    let mut fields = vec![sanitize(&move_data.name), sanitize(&move_data.input)];
    fields.extend(first_metrics.iter().map(|metric| cell((metric.value)(move_data))));
    fields.extend([
        format_active_frames(move_data, CSV_DASH),
        format_ranges(&move_data.intangible, CSV_DASH),
        format_ranges(&move_data.armored, CSV_DASH),
        format_ranges(&move_data.autocancel, CSV_DASH),
        sanitize(move_data.description.as_deref().unwrap_or_default()),
    ]);
    fields.extend(later_metrics.iter().map(|metric| cell((metric.value)(move_data))));
    fields.extend([
        format_ranges(&move_data.counter, CSV_DASH),
        cell(charged.and_then(|charged| charged.damage)),
        cell(charged.and_then(|charged| Some(charged.ko_percent? as f32))),
    ]);
    fields
}

/// Escapes an author's text, so that a spreadsheet will not run it as a formula, nor a terminal obey it.
fn sanitize(text: &str) -> String {
    let text = text.replace(char::is_control, "?");
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
