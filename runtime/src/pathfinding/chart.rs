//! The terrain as columns of spans, which are quick to ask about.
//!
//! It never changes. A block's span counts only while the block stands, so whatever is worked out from
//! the chart is mended by itself when one breaks or comes back. Terrain that moves is left out.

use glam::{Vec2, vec2};

use crate::stage::{Mount, Surface};
use crate::terrain::{MIN_FLOOR_NORMAL_Y, TerrainPart, TerrainView};
use crate::{Rect, Stage};

/// In pixels.
pub(super) const COLUMN: f32 = 8.0;
/// No map reaches farther than this from its middle, in pixels.
const REACH: f32 = 32_000.0;
/// A step that a body walks up, with a little for rounding.
pub(super) const STEP: f32 = 3.5;
/// The rise of the steepest floor across a column.
pub(super) const RISE: f32 = 1.2 * COLUMN;

#[derive(Debug, Default)]
pub(crate) struct Chart {
    /// The middle of column 0.
    left: f32,
    columns: Vec<Vec<Span>>,
}

/// Where the middle line of a column goes through something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    bottom: f32,
    pub(super) top: f32,
    /// How far its top rises or falls across a column.
    pub(super) rise: f32,
    pub(super) surface: Surface,
    mount: Mount,
}

/// The chart as it is on one tick, for a body of one size.
#[derive(Clone, Copy)]
pub(super) struct Survey<'a> {
    pub(super) chart: &'a Chart,
    pub(super) ground: TerrainView<'a>,
    pub(super) size: Vec2,
}

fn span(part: TerrainPart, x: f32) -> Option<Span> {
    let bounds = part.shape.bounds().translated(part.offset);
    // A wall that is thinner than a column must not slip between two of them.
    let is_thin = bounds.size().x < COLUMN && (bounds.centre().x - x).abs() <= COLUMN / 2.0;
    let x = if is_thin { bounds.centre().x } else { x };
    let (corners, mut span) = (
        part.shape.corners(),
        Span {
            bottom: f32::MAX,
            top: f32::MIN,
            rise: 0.0,
            surface: part.surface,
            mount: part.mount,
        },
    );
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (from, way) = (from + part.offset, to - from);
        let share = (x - from.x) / way.x;
        if (0.0..=1.0).contains(&share) && x < bounds.max.x {
            let y = from.y + way.y * share;
            span.rise = if y > span.top { (way.y / way.x).abs() * COLUMN } else { span.rise };
            (span.bottom, span.top) = (span.bottom.min(y), span.top.max(y));
        }
    }
    let line = is_thin.then_some(Span { bottom: bounds.min.y, top: bounds.max.y, ..span });
    Some(span)
        .filter(|span| span.bottom <= span.top)
        .or(line)
        .filter(|_| part.mount.route.is_none())
}

impl Chart {
    pub(crate) fn new(stage: &Stage, ground: TerrainView) -> Chart {
        let Rect { min, max } = stage.blast_zone;
        let [first, last] =
            [min.x, max.x].map(|x| (x.clamp(-REACH, REACH) / COLUMN).floor() as i32);
        let column = |index: i32| {
            let (x, mut spans) = ((index as f32 + 0.5) * COLUMN, Vec::new());
            ground.visit_parts(
                Rect { min: vec2(x - COLUMN, min.y), max: vec2(x + COLUMN, max.y) },
                |part| spans.extend(span(part, x)),
            );
            spans.sort_by(|a: &Span, b| a.bottom.total_cmp(&b.bottom));
            // Tiles that lie on one another are one span.
            spans.dedup_by(|upper, lower| {
                let joins = [&upper, &lower]
                    .iter()
                    .all(|span| span.surface == Surface::Solid && span.mount.block.is_none())
                    && upper.bottom <= lower.top + 0.5;
                if joins && upper.top > lower.top {
                    (lower.top, lower.rise) = (upper.top, upper.rise);
                }
                joins
            });
            spans
        };
        Chart { left: (first as f32 + 0.5) * COLUMN, columns: (first..=last).map(column).collect() }
    }

    pub(super) fn column(&self, x: f32) -> i32 {
        (((x - self.left) / COLUMN).round() as i32).clamp(-1, self.columns.len() as i32)
    }

    pub(super) fn x(&self, column: i32) -> f32 {
        self.left + column as f32 * COLUMN
    }
}

impl<'a> Survey<'a> {
    fn spans(self, column: i32, low: f32, high: f32) -> impl Iterator<Item = &'a Span> {
        let spans = self.chart.columns.get(column as usize).into_iter().flatten();
        spans
            .take_while(move |span| span.bottom <= high)
            .filter(move |span| span.top >= low && self.ground.is_intact(span.mount))
    }

    /// Columns that the body covers on each side of its own.
    pub(super) fn wings(self) -> i32 {
        ((self.size.x / 2.0 + 3.0) / COLUMN) as i32
    }

    /// Whether the body has room with its feet here. One that `stands` may have a slope beside them.
    pub(super) fn fits(self, column: i32, y: f32, stands: bool) -> bool {
        (-self.wings()..=self.wings()).all(|aside| {
            let low = y + if stands { STEP + RISE * aside.abs() as f32 } else { 1.0 };
            self.spans(column + aside, low, y + self.size.y - 1.0)
                .all(|span| span.surface == Surface::Platform)
        })
    }

    /// The highest floor between two heights.
    pub(super) fn floor(self, column: i32, low: f32, high: f32) -> Option<&'a Span> {
        let is_floor = |span: &&Span| {
            span.top <= high && vec2(span.rise, COLUMN).normalize().y >= MIN_FLOOR_NORMAL_Y
        };
        self.spans(column, low, high).filter(is_floor).max_by(|a, b| a.top.total_cmp(&b.top))
    }
}
