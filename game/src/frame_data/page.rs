//! Frame data as a web page to share. Maud escapes every author's text, and the page fetches nothing
//! but its own sprite sheets.

use glam::UVec2;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use passframe_combos::Report;
use passframe_frames::{ActiveKind, FrameData, Frames, Move};

use super::sprite_sheet::{SHEET_COLUMNS, sheet_file_name, sheet_rows, shown_frames};
use passframe_session::move_metrics::{
    METRICS, UNREACHED_LABEL, active_frames_and_notes, format_active_frames, format_hitbox,
    format_ranges,
};

/// The page's `generator` tag. It marks a page that Passframe wrote, and so may replace.
pub(crate) const PAGE_GENERATOR: &str = "passframe frames";

const EN_DASH: &str = "–";

/// The CSS class of each kind of frame, and what the legend calls it.
const LEGEND: [(&str, &str); 9] = [
    ("startup", "startup"),
    ("active", "active"),
    ("recovery", "recovery"),
    ("free", "can act"),
    ("projectile", "projectile out"),
    ("intangible", "intangible"),
    ("armor", "armor"),
    ("counter", "counters"),
    ("autocancel", "autocancels"),
];

/// Builds the page. `cell_size` is the size in pixels of one frame in the sprite sheets, or `None` for
/// a page with no animations.
pub(crate) fn html_page(
    data: &FrameData,
    combos: Option<&Report>,
    cell_size: Option<UVec2>,
) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="generator" content=(PAGE_GENERATOR);
                title { (data.fighter) " frame data" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                (fighter_header(data))
                (toolbar(combos.is_some()))
                main {
                    @for (index, move_data) in data.moves.iter().enumerate() {
                        (move_card(index, move_data, cell_size))
                    }
                }
                @if let Some(report) = combos { (combo_list(report)) }
                (summary_table(data))
                @if !data.unreached.is_empty() {
                    p.unreached { (UNREACHED_LABEL) ": " (data.unreached.join(", ")) }
                }
                footer {
                    "Point at a bar to hold a frame, or focus it and use the arrow keys. "
                    "Frames count from 1, on the press. "
                    "KO percents are for a fighter of weight 100 in mid-stage who does nothing."
                }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string()
}

fn fighter_header(data: &FrameData) -> Markup {
    html! {
        header {
            h1 { (data.fighter) " " small { "frame data" } }
            @if let Some(description) = &data.description { p { (description) } }
            dl.attributes {
                @for (name, value) in &data.attributes {
                    div { dt { (name.replace('_', " ")) } dd { (value) } }
                }
            }
        }
    }
}

/// Builds the legend, the choice of playback speed and the links to the lower sections.
fn toolbar(has_combos: bool) -> Markup {
    html! {
        nav {
            ul.legend {
                @for (class, meaning) in LEGEND {
                    li { i class=(class) {} (meaning) }
                }
            }
            label {
                "Speed "
                select #speed {
                    option value="1" { "full" }
                    option value="0.5" selected { "half" }
                    option value="0.2" { "a fifth" }
                    option value="0" { "paused" }
                }
            }
            @if has_combos { a href="#combos" { "Combos" } }
            a href="#all" { "All moves in one table" }
        }
    }
}

/// Builds a move's card: its animation, a bar with a cell for each frame, and its numbers.
fn move_card(index: usize, move_data: &Move, cell_size: Option<UVec2>) -> Markup {
    let frames = shown_frames(move_data);
    // The card opens on the first active frame, and stays there if the page is paused.
    let still_frame = move_data.startup.unwrap_or(1).min(frames);
    html! {
        article id={ "move-" (index) } data-still=(still_frame) {
            h2 { (move_data.name) " " small { (move_data.input) } }
            @if let Some(cell_size) = cell_size { (animation(index, move_data, cell_size)) }
            .bar tabindex="0" {
                @for frame in 1..=frames {
                    i class=(frame_classes(move_data, frame)) title={ "frame " (frame) } {}
                }
            }
            @if let Some(description) = &move_data.description { p { (description) } }
            dl {
                @for metric in &METRICS {
                    @if let Some(text) = metric.text(move_data) {
                        div { dt { (metric.label) } dd { (text) } }
                    }
                }
                @for note in active_frames_and_notes(move_data, EN_DASH) {
                    @if !note.text.is_empty() {
                        div { dt { (note.label) } dd { (note.text) } }
                    }
                }
            }
            @if !move_data.hitboxes.is_empty() { (hitbox_list(move_data)) }
        }
    }
}

fn hitbox_list(move_data: &Move) -> Markup {
    html! {
        details {
            summary { "Hitboxes" }
            ul {
                @for hitbox in &move_data.hitboxes {
                    li {
                        b { (format_ranges([&hitbox.frames], EN_DASH)) }
                        " id " (hitbox.id) ": " (format_hitbox(hitbox))
                    }
                }
            }
        }
    }
}

/// Builds a box of one cell's size, behind which `page.js` slides the move's sprite sheet.
fn animation(index: usize, move_data: &Move, cell_size: UVec2) -> Markup {
    html! {
        .screen style={ "aspect-ratio: " (cell_size.x) "/" (cell_size.y) } {
            img src=(sheet_file_name(index))
                alt={ "The frames of " (move_data.name) }
                loading="lazy"
                data-columns=(SHEET_COLUMNS)
                data-rows=(sheet_rows(move_data))
                style={ "width: " (SHEET_COLUMNS * 100) "%" };
            output {}
        }
    }
}

/// Returns the CSS classes of one frame's cell in a bar: its phase, and then its marks.
fn frame_classes(move_data: &Move, frame: u32) -> String {
    let covers_frame = |range: &Frames| (range.first..=range.last).contains(&frame);
    let active_runs = || move_data.active.iter().filter(|active| covers_frame(&active.frames));

    let phase = if active_runs().any(|active| active.kind != ActiveKind::Projectile) {
        "active"
    } else if move_data.first_actionable.is_some_and(|actionable| frame >= actionable) {
        "free"
    } else if move_data.startup.is_some_and(|startup| frame < startup) {
        "startup"
    } else {
        "recovery"
    };
    let mut classes = vec![phase];
    if active_runs().any(|active| active.kind == ActiveKind::Projectile) {
        classes.push("projectile");
    }
    if move_data.intangible.iter().any(covers_frame) {
        classes.push("intangible");
    }
    if move_data.armored.iter().any(covers_frame) {
        classes.push("armor");
    }
    if move_data.counter.iter().any(covers_frame) {
        classes.push("counter");
    }
    if move_data.autocancel.iter().any(covers_frame) {
        classes.push("autocancel");
    }
    classes.join(" ")
}

fn combo_list(report: &Report) -> Markup {
    html! {
        section #combos {
            h2 { "Combos and loops" }
            ul {
                @for finding in report.findings() {
                    li.fault[finding.is_fault()] {
                        b { (finding.heading()) }
                        small { (finding.details().join(" ")) }
                    }
                }
            }
            p { small { (report.search.text()) } }
        }
    }
}

fn summary_table(data: &FrameData) -> Markup {
    html! {
        section #all {
            table {
                thead {
                    tr {
                        th { "move" }
                        @for metric in &METRICS { th { (metric.label) } }
                        th { "active" }
                    }
                }
                tbody {
                    @for (index, move_data) in data.moves.iter().enumerate() {
                        (summary_row(index, move_data))
                    }
                }
            }
        }
    }
}

fn summary_row(index: usize, move_data: &Move) -> Markup {
    html! {
        tr {
            th { a href={ "#move-" (index) } { (move_data.name) } }
            @for metric in &METRICS { td { (metric.text(move_data).unwrap_or_default()) } }
            td { (format_active_frames(move_data, EN_DASH)) }
        }
    }
}
