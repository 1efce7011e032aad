//! Frame data as people read it: a table, CSV, balance notes and a page.

mod balance;
mod film;
mod page;
mod table;

pub(crate) use balance::balance_notes;
pub(crate) use film::Film;
pub(crate) use page::{SIGNATURE, page};
use passframe_frames::{ActiveKind, Frames, Move};
pub(crate) use table::{table, write_csv};

/// One number of a move.
struct Figure {
    /// In the table; in a sentence; and in JSON and CSV.
    heading: &'static str,
    label: &'static str,
    key: &'static str,
    value: fn(&Move) -> Option<f32>,
    write: fn(f32) -> String,
    /// What a fall in it, and a rise, mean for the move.
    means: [&'static str; 2],
}

const fn figure(
    heading: &'static str,
    label: &'static str,
    key: &'static str,
    means: [&'static str; 2],
    value: fn(&Move) -> Option<f32>,
) -> Figure {
    Figure { heading, label, key, value, means, write: |number| number.to_string() }
}

const FIGURES: [Figure; 7] = [
    figure("Startup", "startup", "startup", ["faster", "slower"], |it| Some(it.startup? as f32)),
    figure("Total", "total frames", "total", ["shorter", "longer"], |it| Some(it.total? as f32)),
    figure("Act", "first actionable frame", "first_actionable", ["sooner", "later"], |it| {
        Some(it.first_actionable? as f32)
    }),
    Figure {
        write: percent,
        ..figure("Damage", "damage", "damage", ["weaker", "stronger"], |it| it.damage)
    },
    figure("Landing", "landing lag", "landing_lag", ["safer", "riskier"], |it| {
        Some(it.landing_lag? as f32)
    }),
    Figure {
        write: |ticks| if ticks == 0.0 { "0".into() } else { format!("{ticks:+}") },
        ..figure("Shield", "on shield", "on_shield", ["riskier", "safer"], |it| {
            Some(it.on_shield? as f32)
        })
    },
    Figure {
        write: percent,
        ..figure("KO", "KO percent", "ko_percent", ["stronger", "weaker"], |it| {
            Some(it.ko_percent? as f32)
        })
    },
];

impl Figure {
    fn of(&self, it: &Move) -> Option<String> {
        (self.value)(it).map(self.write)
    }
}

fn percent(number: f32) -> String {
    format!("{}%", (number * 100.0).round() / 100.0)
}

/// Such as `5-9, 12`, with `to` between the ends of each.
fn ranges(all: impl IntoIterator<Item = Frames>, to: &str) -> String {
    let range = |Frames { first, last, .. }| {
        if first == last { first.to_string() } else { format!("{first}{to}{last}") }
    };
    all.into_iter().map(range).collect::<Vec<_>>().join(", ")
}

fn active(it: &Move, to: &str) -> String {
    ranges(it.active.iter().map(|active| active.frames), to)
}

/// What else there is to say of a move: each a label, and its frames or figures.
fn remarks(it: &Move, to: &str) -> [(&'static str, String); 6] {
    let of_kind = |kind| {
        ranges(
            it.active.iter().filter(|active| active.kind == kind).map(|active| active.frames),
            to,
        )
    };
    let mut hits: Vec<_> = it
        .active
        .iter()
        .filter(|active| active.kind != ActiveKind::Grab)
        .map(|active| percent(active.damage))
        .collect();
    hits.dedup();
    [
        ("hits", if hits.len() > 1 { hits.join(", ") } else { String::new() }),
        ("grabs", of_kind(ActiveKind::Grab)),
        ("projectile", of_kind(ActiveKind::Projectile)),
        ("intangible", ranges(it.intangible.iter().copied(), to)),
        ("armor", ranges(it.armored.iter().copied(), to)),
        ("autocancels", ranges(it.autocancel.iter().copied(), to)),
    ]
}
