//! The numbers and the notes that describe a move. Every format of frame data shares them.

use passframe_frames::{ActiveKind, Frames, HitboxData, Move};

/// What goes between the ends of a range of frames in plain text.
pub const TEXT_DASH: &str = "-";

/// What comes before the names of the subactions that no input was found to reach.
pub const UNREACHED_LABEL: &str = "Has a hitbox, but no input was found for it";

/// One number that is measured for each move, such as its startup.
pub struct Metric {
    /// The heading of the metric's column in the text table.
    pub heading: &'static str,
    /// The metric's name in balance notes and on the page.
    pub label: &'static str,
    /// The metric's column in CSV, which is named as its field in JSON is.
    pub key: &'static str,
    /// What a lower value means for the move.
    pub when_lower: &'static str,
    /// What a higher value means for the move.
    pub when_higher: &'static str,
    /// Reads the metric, which is `None` for a move to which it does not apply.
    pub value: fn(&Move) -> Option<f32>,
    format: fn(f32) -> String,
}

/// Every metric, in the order of the columns.
pub const METRICS: [Metric; 10] = [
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
    Metric {
        heading: "Hit",
        label: "on hit",
        key: "on_hit",
        when_lower: "harder to follow up",
        when_higher: "easier to follow up",
        value: |move_data| Some(move_data.on_hit? as f32),
        format: format_advantage,
    },
    Metric {
        heading: "Reach",
        label: "reach",
        key: "reach",
        when_lower: "shorter",
        when_higher: "longer",
        value: |move_data| move_data.reach,
        format: format_plain,
    },
    Metric {
        heading: "Angle",
        label: "angle",
        key: "angle",
        when_lower: "clockwise",
        when_higher: "anticlockwise",
        value: |move_data| move_data.angle,
        format: format_rounded,
    },
];

impl Metric {
    /// Returns a move's value with its sign or its unit.
    pub fn text(&self, move_data: &Move) -> Option<String> {
        (self.value)(move_data).map(self.format)
    }
}

fn format_plain(number: f32) -> String {
    number.to_string()
}

/// Formats a number to at most two decimal places.
fn format_rounded(number: f32) -> String {
    ((number * 100.0).round() / 100.0).to_string()
}

pub fn format_percent(percent: f32) -> String {
    format!("{}%", format_rounded(percent))
}

/// Formats a frame advantage, with a sign unless it is zero.
fn format_advantage(ticks: f32) -> String {
    if ticks == 0.0 { "0".into() } else { format!("{ticks:+}") }
}

/// Formats ranges of frames as in `5-9, 12`, with `dash` between the ends of a range.
pub fn format_ranges<'a>(ranges: impl IntoIterator<Item = &'a Frames>, dash: &str) -> String {
    let mut parts = Vec::new();
    for Frames { first, last, .. } in ranges {
        parts.push(if first == last { first.to_string() } else { format!("{first}{dash}{last}") });
    }
    parts.join(", ")
}

pub fn format_active_frames(move_data: &Move, dash: &str) -> String {
    format_ranges(move_data.active.iter().map(|active| &active.frames), dash)
}

/// A fact about a move that is not a single number, such as its intangible frames.
pub struct Note {
    pub label: &'static str,
    /// The frames or the damages. The text is empty if the note does not apply to the move.
    pub text: String,
}

/// Lists a move's notes, always with the same labels in the same order.
pub fn notes(move_data: &Move, dash: &str) -> Vec<Note> {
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
        Note { label: "counters", text: format_ranges(&move_data.counter, dash) },
        Note { label: "charged", text: format_charge(move_data) },
    ]
}

/// Describes a full charge as in `19.6%, KO 71%, held 68 ticks`, or gives nothing for a move with none.
fn format_charge(move_data: &Move) -> String {
    let Some(charged) = &move_data.charged else { return String::new() };
    let mut parts = Vec::new();
    parts.extend(charged.damage.map(format_percent));
    parts.extend(charged.ko_percent.map(|percent| format!("KO {percent}%")));
    parts.push(format!("held {} ticks", charged.hold));
    parts.join(", ")
}

/// Describes what a hitbox does, as in `12%, angle 40, base 55, growth 70`.
pub fn format_hitbox(hitbox: &HitboxData) -> String {
    if hitbox.kind == ActiveKind::Grab {
        return "grab".into();
    }
    let mut text = format!(
        "{}, angle {}, base {}, growth {}",
        format_percent(hitbox.damage),
        format_rounded(hitbox.angle),
        format_rounded(hitbox.base),
        format_rounded(hitbox.growth)
    );
    if hitbox.set_knockback > 0.0 {
        text += &format!(", set knockback {}", format_rounded(hitbox.set_knockback));
    }
    text
}

/// Lists a move's active frames and then its [`notes`], for a format that has no column for either.
pub fn active_frames_and_notes(move_data: &Move, dash: &str) -> Vec<Note> {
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
