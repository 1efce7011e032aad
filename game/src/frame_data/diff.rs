//! Balance notes: what has changed in the frame data between two versions of a fighter.

use passframe_frames::{FrameData, Move};

use passframe_session::move_metrics::{
    METRICS, Metric, TEXT_DASH, active_frames_and_notes, format_hitbox,
};

/// Lists the changes to the fighter's attributes, then those to each move, then the removed moves, and
/// last the changes to its combos.
pub(crate) fn balance_notes(
    old: &FrameData,
    new: &FrameData,
    combo_changes: Vec<String>,
) -> String {
    let mut sections = Vec::new();
    let mut add_section = |heading: &str, changes: Vec<String>| {
        if !changes.is_empty() {
            sections.push(format!("{heading}\n- {}\n", changes.join("\n- ")));
        }
    };
    add_section(&new.fighter, attribute_changes(old, new));
    for new_move in &new.moves {
        let changes = match find_move(old, &new_move.name) {
            Some(old_move) => move_changes(old_move, new_move),
            None => vec![format!("new: {}", new_move.input)],
        };
        add_section(&new_move.name, changes);
    }
    for old_move in &old.moves {
        if find_move(new, &old_move.name).is_none() {
            add_section(&old_move.name, vec!["removed".into()]);
        }
    }
    add_section("Combos", combo_changes);

    if sections.is_empty() {
        return "The frame data is the same.\n".into();
    }
    sections.join("\n")
}

fn find_move<'d>(data: &'d FrameData, name: &str) -> Option<&'d Move> {
    data.moves.iter().find(|move_data| move_data.name == name)
}

fn attribute_changes(old: &FrameData, new: &FrameData) -> Vec<String> {
    let mut changes = Vec::new();
    for (name, new_value) in &new.attributes {
        let old_attribute = old.attributes.iter().find(|(old_name, _)| old_name == name);
        if let Some((_, old_value)) = old_attribute
            && old_value != new_value
        {
            changes.push(format!("{name}: {old_value} -> {new_value}"));
        }
    }
    changes
}

fn move_changes(old: &Move, new: &Move) -> Vec<String> {
    let mut changes: Vec<_> =
        METRICS.iter().filter_map(|metric| metric_change(metric, old, new)).collect();
    let old_notes = active_frames_and_notes(old, TEXT_DASH);
    let new_notes = active_frames_and_notes(new, TEXT_DASH);
    // Every move has the same notes in the same order, so they pair up.
    for (old_note, new_note) in old_notes.iter().zip(&new_notes) {
        if old_note.text != new_note.text {
            changes.push(format_change(old_note.label, &old_note.text, &new_note.text));
        }
    }
    if old.input != new.input {
        changes.push(format_change("input", &old.input, &new.input));
    }
    // Hitboxes pair up only while there are as many. If not, the active frames or the damages have changed.
    if old.hitboxes.len() == new.hitboxes.len() {
        for (old_hitbox, new_hitbox) in old.hitboxes.iter().zip(&new.hitboxes) {
            let old_text = format_hitbox(old_hitbox);
            let new_text = format_hitbox(new_hitbox);
            if old_text != new_text {
                let label =
                    format!("hitbox {} on frame {}", new_hitbox.id, new_hitbox.frames.first);
                changes.push(format_change(&label, &old_text, &new_text));
            }
        }
    }
    changes
}

/// Describes a change as in `startup: 5 -> 3 (faster)`, or returns `None` if the text is the same.
fn metric_change(metric: &Metric, old: &Move, new: &Move) -> Option<String> {
    let old_text = metric.text(old).unwrap_or_default();
    let new_text = metric.text(new).unwrap_or_default();
    if old_text == new_text {
        return None;
    }
    let mut change = format_change(metric.label, &old_text, &new_text);
    if let Some(old_value) = (metric.value)(old)
        && let Some(new_value) = (metric.value)(new)
    {
        let meaning = if new_value > old_value { metric.when_higher } else { metric.when_lower };
        change += &format!(" ({meaning})");
    }
    Some(change)
}

fn format_change(label: &str, old_text: &str, new_text: &str) -> String {
    format!("{label}: {} -> {}", or_none(old_text), or_none(new_text))
}

fn or_none(text: &str) -> &str {
    if text.is_empty() { "none" } else { text }
}
