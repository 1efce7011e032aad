//! The numbers and the notes that describe a move. Every format of frame data shares them.

use passframe_frames::{ActiveKind, Frames, Move};

/// What goes between the ends of a range of frames in plain text.
pub(super) const TEXT_DASH: &str = "-";

/// One number that is measured for each move, such as its startup.
pub(super) struct Metric {
    /// The heading of the metric's column in the text table.
    pub(super) heading: &'static str,
    /// The metric's name in balance notes and on the page.
    pub(super) label: &'static str,
    /// The metric's column in CSV, which is named as its field in JSON is.
    pub(super) key: &'static str,
    /// What a lower value means for the move.
    pub(super) when_lower: &'static str,
    /// What a higher value means for the move.
    pub(super) when_higher: &'static str,
    /// Reads the metric, which is `None` for a move to which it does not apply.
    pub(super) value: fn(&Move) -> Option<f32>,
    format: fn(f32) -> String,
}

/// Every metric, in the order of the columns.
pub(super) const METRICS: [Metric; 7] = [
    Metric {
        heading: "Startup",
        label: "startup",
        key: "startup",
        when_lower: "faster",
        when_higher: "slower",
        value: |move_data| Some(move_data.startup? as f32),
        format: format_plain,
    },
    Metric {
        heading: "Total",
        label: "total frames",
        key: "total",
        when_lower: "shorter",
        when_higher: "longer",
        value: |move_data| Some(move_data.total? as f32),
        format: format_plain,
    },
    Metric {
        heading: "Act",
        label: "first actionable frame",
        key: "first_actionable",
        when_lower: "sooner",
        when_higher: "later",
        value: |move_data| Some(move_data.first_actionable? as f32),
        format: format_plain,
    },
    Metric {
        heading: "Damage",
        label: "damage",
        key: "damage",
        when_lower: "weaker",
        when_higher: "stronger",
        value: |move_data| move_data.damage,
        format: format_percent,
    },
    Metric {
        heading: "Landing",
        label: "landing lag",
        key: "landing_lag",
        when_lower: "safer",
        when_higher: "riskier",
        value: |move_data| Some(move_data.landing_lag? as f32),
        format: format_plain,
    },
    Metric {
        heading: "Shield",
        label: "on shield",
        key: "on_shield",
        when_lower: "riskier",
        when_higher: "safer",
        value: |move_data| Some(move_data.on_shield? as f32),
        format: format_advantage,
    },
    Metric {
        heading: "KO",
        label: "KO percent",
        key: "ko_percent",
        when_lower: "stronger",
        when_higher: "weaker",
        value: |move_data| Some(move_data.ko_percent? as f32),
        format: format_percent,
    },
];

impl Metric {
    /// Returns a move's value with its sign or its unit.
    pub(super) fn text(&self, move_data: &Move) -> Option<String> {
        (self.value)(move_data).map(self.format)
    }
}

fn format_plain(number: f32) -> String {
    number.to_string()
}

/// Formats a percentage to at most two decimal places.
fn format_percent(percent: f32) -> String {
    format!("{}%", (percent * 100.0).round() / 100.0)
}

/// Formats a frame advantage, with a sign unless it is zero.
fn format_advantage(ticks: f32) -> String {
    if ticks == 0.0 { "0".into() } else { format!("{ticks:+}") }
}

/// Formats ranges of frames as in `5-9, 12`, with `dash` between the ends of a range.
pub(super) fn format_ranges<'a>(
    ranges: impl IntoIterator<Item = &'a Frames>,
    dash: &str,
) -> String {
    let mut parts = Vec::new();
    for Frames { first, last, .. } in ranges {
        parts.push(if first == last { first.to_string() } else { format!("{first}{dash}{last}") });
    }
    parts.join(", ")
}

pub(super) fn format_active_frames(move_data: &Move, dash: &str) -> String {
    format_ranges(move_data.active.iter().map(|active| &active.frames), dash)
}

/// A fact about a move that is not a single number, such as its intangible frames.
pub(super) struct Note {
    pub(super) label: &'static str,
    /// The frames or the damages. The text is empty if the note does not apply to the move.
    pub(super) text: String,
}

/// Lists a move's notes, always with the same labels in the same order.
pub(super) fn notes(move_data: &Move, dash: &str) -> Vec<Note> {
    let frames_of_kind = |kind| {
        let runs = move_data.active.iter().filter(|active| active.kind == kind);
        format_ranges(runs.map(|active| &active.frames), dash)
    };
    vec![
        Note { label: "hits", text: format_damages(move_data) },
        Note { label: "grabs", text: frames_of_kind(ActiveKind::Grab) },
        Note { label: "projectile", text: frames_of_kind(ActiveKind::Projectile) },
        Note { label: "wind", text: frames_of_kind(ActiveKind::Wind) },
        Note { label: "intangible", text: format_ranges(&move_data.intangible, dash) },
        Note { label: "armor", text: format_ranges(&move_data.armored, dash) },
        Note { label: "autocancels", text: format_ranges(&move_data.autocancel, dash) },
    ]
}

/// Lists a move's active frames and then its [`notes`], for a format that has no column for either.
pub(super) fn active_frames_and_notes(move_data: &Move, dash: &str) -> Vec<Note> {
    let mut all_notes = vec![Note { label: "active", text: format_active_frames(move_data, dash) }];
    all_notes.extend(notes(move_data, dash));
    all_notes
}

/// Lists the damages that a move's hits go through, or nothing if the damage never changes.
fn format_damages(move_data: &Move) -> String {
    let is_harmless = |kind| matches!(kind, ActiveKind::Grab | ActiveKind::Wind);
    let hits = move_data.active.iter().filter(|active| !is_harmless(active.kind));
    let mut damages: Vec<_> = hits.map(|hit| format_percent(hit.damage)).collect();
    damages.dedup();
    if damages.len() > 1 { damages.join(", ") } else { String::new() }
}
