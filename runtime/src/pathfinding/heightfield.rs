//! The terrain as a heightfield: narrow columns of spans, which are quick to query.
//!
//! The heightfield never changes. A block's span counts only while the block is intact, so nothing
//! has to be rebuilt when a block breaks or comes back. Terrain that moves is left out.

use glam::vec2;

use super::AgentParams;
use crate::stage::{Mount, Surface};
use crate::terrain::{MIN_FLOOR_NORMAL_Y, TerrainPart, TerrainView};
use crate::{Rect, Stage};

/// The width of a column, in pixels.
pub(super) const COLUMN_WIDTH: f32 = 8.0;
/// No map reaches farther than this from its middle, in pixels.
const MAX_EXTENT: f32 = 32_000.0;
/// The highest step that a body walks up, with a little extra for rounding.
pub(super) const STEP_HEIGHT: f32 = 3.5;
/// The rise of the steepest floor across one column. That floor is 50 degrees, a gradient of 1.2.
pub(super) const MAX_RISE: f32 = 1.2 * COLUMN_WIDTH;

#[derive(Debug, Default)]
pub(crate) struct Heightfield {
    /// The `x` of the centre line of column 0.
    first_column_x: f32,
    /// The spans of each column, sorted by their bottoms.
    columns: Vec<Vec<Span>>,
}

/// A range of heights over which a column's centre line is inside terrain.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    bottom: f32,
    pub(super) top: f32,
    /// How far the top surface rises or falls across the column. This is never negative.
    pub(super) rise: f32,
    pub(super) surface: Surface,
    mount: Mount,
}

impl Span {
    fn is_permanent_solid(&self) -> bool {
        self.surface == Surface::Solid && self.mount.block.is_none()
    }

    /// Whether the top is level enough to stand on.
    fn is_walkable(&self) -> bool {
        vec2(self.rise, COLUMN_WIDTH).normalize().y >= MIN_FLOOR_NORMAL_Y
    }
}

/// Returns the span of a part in the column whose centre line is at `column_x`, if it has one there.
fn span_of_part(part: TerrainPart, column_x: f32) -> Option<Span> {
    if part.mount.route.is_some() {
        return None;
    }
    let bounds = part.shape.bounds().translated(part.offset);
    // A wall that is thinner than a column must not slip between two centre lines, so the nearest
    // column samples it at its own centre.
    let is_thin = bounds.size().x < COLUMN_WIDTH
        && (bounds.centre().x - column_x).abs() <= COLUMN_WIDTH / 2.0;
    let x = if is_thin { bounds.centre().x } else { column_x };

    let mut span = Span {
        bottom: f32::MAX,
        top: f32::MIN,
        rise: 0.0,
        surface: part.surface,
        mount: part.mount,
    };
    let corners = part.shape.corners();
    for (index, &corner) in corners.iter().enumerate() {
        let start = corner + part.offset;
        let edge = corners[(index + 1) % corners.len()] - corner;
        let fraction = (x - start.x) / edge.x;
        if (0.0..=1.0).contains(&fraction) && x < bounds.max.x {
            let y = start.y + edge.y * fraction;
            if y > span.top {
                span.rise = (edge.y / edge.x).abs() * COLUMN_WIDTH;
            }
            span.bottom = span.bottom.min(y);
            span.top = span.top.max(y);
        }
    }
    if span.bottom <= span.top {
        return Some(span);
    }
    // A vertical line has no edge for the centre line to cross.
    is_thin.then_some(Span { bottom: bounds.min.y, top: bounds.max.y, ..span })
}

/// Returns the spans of the column at `x`, between the bottom and the top of `area`.
fn build_column(terrain: TerrainView, x: f32, area: Rect) -> Vec<Span> {
    /// Spans that are no more than this many pixels apart are touching.
    const MERGE_GAP: f32 = 0.5;

    let strip =
        Rect { min: area.min.with_x(x - COLUMN_WIDTH), max: area.max.with_x(x + COLUMN_WIDTH) };
    let mut spans = Vec::new();
    terrain.visit_parts(strip, |part| {
        if let Some(span) = span_of_part(part, x) {
            spans.push(span);
        }
    });
    spans.sort_by(|a, b| a.bottom.total_cmp(&b.bottom));
    // Tiles that lie on one another are merged into one span.
    spans.dedup_by(|upper, lower| {
        let should_merge = upper.is_permanent_solid()
            && lower.is_permanent_solid()
            && upper.bottom <= lower.top + MERGE_GAP;
        if should_merge && upper.top > lower.top {
            lower.top = upper.top;
            lower.rise = upper.rise;
        }
        should_merge
    });
    spans
}

impl Heightfield {
    /// Slices all of the terrain inside the stage's blast zone into columns.
    pub(crate) fn new(stage: &Stage, terrain: TerrainView) -> Heightfield {
        let zone = stage.blast_zone;
        // These indices count from the stage's origin, and not from the first column.
        let index_at = |x: f32| (x.clamp(-MAX_EXTENT, MAX_EXTENT) / COLUMN_WIDTH).floor() as i32;
        let centre_of = |index: i32| (index as f32 + 0.5) * COLUMN_WIDTH;
        let indices = index_at(zone.min.x)..=index_at(zone.max.x);
        Heightfield {
            first_column_x: centre_of(*indices.start()),
            columns: indices.map(|index| build_column(terrain, centre_of(index), zone)).collect(),
        }
    }

    /// Returns the column that contains `x`. Beyond either end, that is one empty column past the end.
    pub(super) fn column_at(&self, x: f32) -> i32 {
        let column = ((x - self.first_column_x) / COLUMN_WIDTH).round() as i32;
        column.clamp(-1, self.columns.len() as i32)
    }

    /// Returns the `x` of a column's centre line.
    pub(super) fn column_x(&self, column: i32) -> f32 {
        self.first_column_x + column as f32 * COLUMN_WIDTH
    }

    fn spans(&self, column: i32) -> &[Span] {
        // Column -1 wraps to an index that is out of range, and so is empty.
        self.columns.get(column as usize).map_or(&[], Vec::as_slice)
    }
}

/// How much space an agent needs round its feet.
#[derive(Clone, Copy)]
pub(super) enum Clearance {
    /// The agent's whole box must be clear.
    Full,
    /// A step or a slope may rise beside the agent's feet.
    AboveSlopes,
}

/// The heightfield as it is on one tick, for one agent.
#[derive(Clone, Copy)]
pub(super) struct NavQuery<'a> {
    pub(super) heightfield: &'a Heightfield,
    pub(super) terrain: TerrainView<'a>,
    pub(super) agent: AgentParams,
}

impl<'a> NavQuery<'a> {
    /// Lists the intact spans of a column that overlap the heights from `low` to `high`.
    fn spans_between(&self, column: i32, low: f32, high: f32) -> impl Iterator<Item = &'a Span> {
        self.heightfield
            .spans(column)
            .iter()
            .take_while(move |span| span.bottom <= high)
            .filter(move |span| span.top >= low && self.terrain.is_intact(span.mount))
    }

    /// Returns how many columns the agent covers on each side of its own.
    pub(super) fn half_width_in_columns(&self) -> i32 {
        /// A column counts as covered if its centre line is within this many pixels of the agent.
        const PADDING: f32 = 3.0;
        ((self.agent.size.x / 2.0 + PADDING) / COLUMN_WIDTH) as i32
    }

    /// Whether the agent is clear of solids with its feet in a column at height `y`. The top and
    /// bottom pixels of its box are ignored, so that it may touch a ceiling or a floor.
    pub(super) fn fits(&self, column: i32, y: f32, clearance: Clearance) -> bool {
        let half_width = self.half_width_in_columns();
        let head = y + self.agent.size.y - 1.0;
        (-half_width..=half_width).all(|offset| {
            let foot_allowance = match clearance {
                Clearance::Full => 1.0,
                Clearance::AboveSlopes => STEP_HEIGHT + MAX_RISE * offset.abs() as f32,
            };
            self.spans_between(column + offset, y + foot_allowance, head)
                .all(|span| span.surface == Surface::Platform)
        })
    }

    /// Returns the span with the highest walkable top between two heights.
    pub(super) fn highest_floor(&self, column: i32, low: f32, high: f32) -> Option<&'a Span> {
        self.spans_between(column, low, high)
            .filter(|span| span.top <= high && span.is_walkable())
            .max_by(|a, b| a.top.total_cmp(&b.top))
    }
}
