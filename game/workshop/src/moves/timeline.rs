//! The lanes of a move: a ruler of frames, events at their stamps, and lasting state as bars.

use egui::{Align2, Color32, FontId, Rect, ScrollArea, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::reel::{Fate, Mark, Reel};
use crate::ruler::{self, NAMES, ROW, Ruler};
use crate::style::{BLUE, FAINT, GOLD, GREEN, RED, RULE, TEXT, WELL};

pub(super) const FATES: [(Fate, &str, Color32); 3] = [
    (Fate::Kept, "kept", GREEN),
    (Fate::Rebuilt, "rebuilt", BLUE),
    (Fate::Dropped, "dropped", FAINT),
];

/// Rows of one lane. More events than fit share the last.
const ROWS: usize = 8;

pub(super) enum Click {
    Tick(u32),
    Mark(usize),
}

fn color(mark: &Mark) -> Color32 {
    let usual = match mark.note.call.name {
        "hitbox" => RED,
        _ if mark.until.is_some() => Color32::from_rgb(0xc9, 0xa6, 0xff),
        _ => GOLD,
    };
    FATES.iter().find(|fate| fate.0 == mark.fate).map_or(usual, |fate| fate.2)
}

/// `passed` is the tick after which a `pass` is tried.
pub(super) fn show(
    ui: &mut Ui,
    reel: &Reel,
    now: u32,
    chosen: Option<usize>,
    passed: Option<u32>,
) -> Option<Click> {
    let length = reel.marks.iter().map(|mark| mark.tick).fold(reel.ticks.len() as u32, u32::max);
    let area = ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        let label = |tick: u32| {
            reel.ticks.get(tick as usize - 1).filter(|it| !it.is_still).map(|it| it.frame)
        };
        let (ruler, scrubbed) = Ruler::show(ui, length, now, label);
        let mut click = scrubbed.map(Click::Tick);
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let top = ui.cursor().top();
            for index in 0..reel.lanes.len() {
                click = lane(ui, reel, index, &ruler, chosen).map(Click::Mark).or(click.take());
            }
            let span = top..=ui.cursor().top().max(ui.clip_rect().bottom());
            ui.painter().vline(
                ruler.middle(now),
                span.clone(),
                Stroke::new(1.5, TEXT.gamma_multiply(0.7)),
            );
            if let Some(tick) = passed {
                let ends = [span.start(), span.end()].map(|&y| pos2(ruler.start(tick + 1), y));
                ui.painter().extend(Shape::dashed_line(&ends, Stroke::new(2.0, BLUE), 5.0, 3.0));
            }
        });
        click
    });
    area.inner
}

/// Gives the mark that has been clicked.
fn lane(
    ui: &mut Ui,
    reel: &Reel,
    index: usize,
    ruler: &Ruler,
    chosen: Option<usize>,
) -> Option<usize> {
    let (font, top) = (FontId::proportional(12.0), ui.cursor().top());
    let mut marks: Vec<_> =
        reel.marks.iter().enumerate().filter(|mark| mark.1.lane == index).collect();
    marks.sort_by_key(|mark| mark.1.tick);
    let back = ui.painter().add(Shape::Noop);
    // How far each row is filled, and what has been named already.
    let (mut filled, mut named, mut clicked) = (Vec::<f32>::new(), Vec::new(), None);
    for (place, mark) in marks {
        let (label, color) = (mark.label(), color(mark));
        let is_repeat = named.contains(&(label.clone(), mark.fate));
        named.push((label.clone(), mark.fate));
        let words = ui.painter().layout_no_wrap(
            if is_repeat { String::new() } else { label },
            font.clone(),
            TEXT,
        );
        let (left, right) =
            (ruler.start(mark.tick) + 1.0, ruler.start(mark.until.unwrap_or(mark.tick) + 1) - 1.0);
        let is_inside = mark.until.is_some() && words.size().x + 8.0 < right - left;
        let text = if is_inside {
            left + 4.0
        } else if mark.until.is_some() {
            right + 3.0
        } else {
            ruler.middle(mark.tick) + 8.0
        };
        let end = if is_repeat { right } else { right.max(text + words.size().x + 2.0) };
        let row = filled.iter().position(|&x| x <= left).unwrap_or(filled.len()).min(ROWS - 1);
        filled.resize(filled.len().max(row + 1), 0.0);
        filled[row] = end;

        let area = Rect::from_x_y_ranges(left..=end, 0.0..=ROW - 3.0)
            .translate(vec2(0.0, top + 3.0 + row as f32 * ROW));
        let response = ui.interact(area, ui.id().with(("mark", place)), Sense::click());
        let edge = Stroke::new(
            1.5,
            if chosen == Some(place) || response.hovered() { Color32::WHITE } else { color },
        );
        match mark.until {
            Some(_) => {
                _ = ui.painter().rect(
                    area.with_max_x(right),
                    3,
                    color,
                    edge,
                    egui::StrokeKind::Inside,
                )
            }
            None => {
                let fill = if mark.fate == Fate::Dropped { WELL } else { color };
                ruler::diamond(ui, pos2(ruler.middle(mark.tick), area.center().y), fill, edge);
            }
        }
        let corner = pos2(text, area.center().y - words.size().y / 2.0);
        if mark.fate == Fate::Dropped {
            ui.painter().hline(
                text..=text + words.size().x,
                area.center().y,
                Stroke::new(1.0, FAINT),
            );
        }
        ui.painter().galley_with_override_text_color(
            corner,
            words,
            if is_inside { WELL } else { color },
        );
        let tip = format!("Frame {}: {}", mark.note.call.frame, mark.label());
        clicked = response.on_hover_text(tip).clicked().then_some(place).or(clicked);
    }
    let (area, _) = ui.allocate_exact_size(
        vec2(ruler.width(), 3.0 + ROW * filled.len().max(1) as f32),
        Sense::hover(),
    );
    ui.painter()
        .set(back, Shape::rect_filled(area.with_min_x(area.left() + NAMES).shrink(0.5), 0, WELL));
    ui.painter().hline(area.x_range(), area.bottom(), Stroke::new(1.0, RULE));
    let lane = &reel.lanes[index];
    let names = ui.painter().with_clip_rect(area.with_max_x(area.left() + NAMES - 4.0));
    let name = names.text(
        area.min + vec2(4.0, 3.0),
        Align2::LEFT_TOP,
        &lane.name,
        FontId::proportional(13.0),
        TEXT,
    );
    if reel
        .lanes
        .iter()
        .any(|other| !other.subaction.is_empty() && other.subaction != lane.subaction)
    {
        names.text(
            name.right_bottom() + vec2(5.0, 0.0),
            Align2::LEFT_BOTTOM,
            &lane.subaction,
            font,
            FAINT,
        );
    }
    clicked
}
