//! The page to share. Maud escapes all that goes into it, and it fetches nothing.

use glam::UVec2;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use passframe_frames::{ActiveKind, FrameData, Frames, Move};

use super::film::{COLUMNS, Film, length};
use super::{FIGURES, active, remarks};

/// Tells a page of ours, which may be replaced, from any other.
pub(crate) const SIGNATURE: &str = "passframe frames";

/// The class of each sort of frame, and what the legend calls it.
const LEGEND: [(&str, &str); 8] = [
    ("startup", "startup"),
    ("active", "active"),
    ("recovery", "recovery"),
    ("free", "can act"),
    ("projectile", "projectile out"),
    ("intangible", "intangible"),
    ("armor", "armor"),
    ("autocancel", "autocancels"),
];

/// `cell` is the size of a frame in each move's picture, if there are any.
pub(crate) fn page(data: &FrameData, cell: Option<UVec2>) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="generator" content=(SIGNATURE);
                title { (data.fighter) " frame data" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (data.fighter) " " small { "frame data" } }
                    @if let Some(description) = &data.description { p { (description) } }
                    dl.attributes { @for (name, value) in &data.attributes { div { dt { (name.replace('_', " ")) } dd { (value) } } } }
                }
                nav {
                    ul.legend { @for (class, meaning) in LEGEND { li { i class=(class) {} (meaning) } } }
                    label { "Speed " select #speed {
                        option value="1" { "full" }
                        option value="0.5" selected { "half" }
                        option value="0.2" { "a fifth" }
                        option value="0" { "paused" }
                    } }
                    a href="#all" { "All moves in one table" }
                }
                main { @for (number, each) in data.moves.iter().enumerate() { (card(number, each, cell)) } }
                (summary(data))
                footer {
                    "Point at a bar to hold a frame, or focus it and use the arrow keys. Frames count from 1, on the press. "
                    "KO percents are for a fighter of weight 100 in mid-stage who does nothing."
                }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string()
}

fn card(number: usize, it: &Move, cell: Option<UVec2>) -> Markup {
    html! {
        article id={ "move-" (number) } data-still=(it.startup.unwrap_or(1).min(length(it))) {
            h2 { (it.name) " " small { (it.input) } }
            @if let Some(cell) = cell {
                .screen style={ "aspect-ratio: " (cell.x) "/" (cell.y) } {
                    img src=(Film::file(number)) alt={ "The frames of " (it.name) } loading="lazy" data-columns=(COLUMNS)
                        data-rows=(length(it).div_ceil(COLUMNS)) style={ "width: " (COLUMNS * 100) "%" };
                    output {}
                }
            }
            .bar tabindex="0" { @for frame in 1..=length(it) { i class=(classes(it, frame)) title={ "frame " (frame) } {} } }
            @if let Some(description) = &it.description { p { (description) } }
            dl {
                @for figure in &FIGURES {
                    @if let Some(value) = figure.of(it) { div { dt { (figure.label) } dd { (value) } } }
                }
                @for (label, text) in [("active", active(it, "–"))].into_iter().chain(remarks(it, "–")) {
                    @if !text.is_empty() { div { dt { (label) } dd { (text) } } }
                }
            }
        }
    }
}

fn classes(it: &Move, frame: u32) -> String {
    let covers = |frames: &Frames| (frames.first..=frames.last).contains(&frame);
    let is_out = |shot: bool| {
        it.active
            .iter()
            .any(|active| covers(&active.frames) && (active.kind == ActiveKind::Projectile) == shot)
    };
    let phase = match () {
        () if is_out(false) => "active",
        () if it.first_actionable.is_some_and(|free| frame >= free) => "free",
        () if it.startup.is_some_and(|startup| frame < startup) => "startup",
        () => "recovery",
    };
    let marks = [
        (" projectile", is_out(true)),
        (" intangible", it.intangible.iter().any(covers)),
        (" armor", it.armored.iter().any(covers)),
        (" autocancel", it.autocancel.iter().any(covers)),
    ];
    [phase].into_iter().chain(marks.into_iter().filter(|mark| mark.1).map(|mark| mark.0)).collect()
}

fn summary(data: &FrameData) -> Markup {
    html! {
        section #all { table {
            thead { tr { th { "move" } @for figure in &FIGURES { th { (figure.label) } } th { "active" } } }
            tbody { @for (number, each) in data.moves.iter().enumerate() { tr {
                th { a href={ "#move-" (number) } { (each.name) } }
                @for figure in &FIGURES { td { (figure.of(each).unwrap_or_default()) } }
                td { (active(each, "–")) }
            } } }
        } }
    }
}
