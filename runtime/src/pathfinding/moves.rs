//! The edges of the graph. They are worked out from the chart as they are needed, and never stored.

use glam::{Vec2, vec2};

use super::chart::{COLUMN, RISE, STEP, Survey};
use crate::stage::Surface;

/// Pixels between the places that a flyer's way goes through.
pub(super) const CELL: f32 = 2.0 * COLUMN;
/// A jump is planned with this share of its speed, so that the real one has some to spare.
const MARGIN: f32 = 0.95;
/// Ticks added to the cost of leaving the ground, so that a walk is preferred.
const BOTHER: f32 = 15.0;
/// An arc is followed two ticks at a time, this many times.
const ARC: u32 = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Node {
    pub(super) column: i16,
    pub(super) y: i16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Traversal {
    #[default]
    Walk,
    /// Off the end of a floor.
    Fall,
    /// Through a platform.
    Drop,
    Jump,
    Fly,
}

/// What a body can do. Speeds are pixels a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AgentParams {
    pub(crate) speed: f32,
    pub(crate) jump_speed: f32,
    pub(crate) flies: bool,
    pub(crate) gravity: f32,
    pub(crate) fall_speed: f32,
    pub(crate) size: Vec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Edge {
    pub(super) to: Node,
    pub(super) gait: Traversal,
    /// Across, in pixels a tick.
    pub(super) speed: f32,
    pub(super) ticks: f32,
}

impl Node {
    pub(super) fn new(column: i32, y: f32) -> Node {
        Node { column: column as i16, y: y.round() as i16 }
    }
}

impl Survey<'_> {
    pub(super) fn point(self, node: Node) -> Vec2 {
        vec2(self.chart.x(node.column.into()), node.y.into())
    }

    /// Where a way from or to a point is taken to start or end.
    pub(super) fn node(self, point: Vec2, legs: AgentParams) -> Node {
        let column = self.chart.column(point.x);
        if legs.flies {
            return Node::new(column / 2 * 2, (point.y / CELL).round() * CELL);
        }
        // A body stands with its middle beyond the end of a floor, too.
        let beside = [0, -1, 1, -2, 2].into_iter().find_map(|aside| {
            Some((
                column + aside,
                self.floor(column + aside, point.y - RISE - STEP, point.y + STEP)?,
            ))
        });
        let floor =
            beside.or_else(|| Some((column, self.floor(column, point.y - 400.0, point.y)?)));
        floor.map_or(Node::new(column, point.y), |(column, floor)| Node::new(column, floor.top))
    }

    /// Whether a flyer can go straight from one point to another.
    pub(super) fn is_clear(self, from: Vec2, to: Vec2) -> bool {
        let steps = (from.distance(to) / COLUMN).ceil().min(128.0) as u8;
        (1..=steps)
            .map(|step| from.lerp(to, f32::from(step) / f32::from(steps)))
            .all(|at| self.fits(self.chart.column(at.x), at.y, false))
    }

    /// Gives each edge from a node, and then how many places it had to look at.
    pub(super) fn edges(self, from: Node, legs: AgentParams, mut each: impl FnMut(Edge)) -> u32 {
        let (column, y) = (i32::from(from.column), f32::from(from.y));
        if legs.flies {
            let fits = |x: i32, up: i32| self.fits(column + 2 * x, y + CELL * up as f32, false);
            for (x, up) in (-1..=1).flat_map(|x| (-1..=1).map(move |up| (x, up))) {
                if (x, up) != (0, 0) && fits(x, up) && (x * up == 0 || fits(x, 0) && fits(0, up)) {
                    let ticks = vec2(x as f32, up as f32).length() * CELL / legs.speed;
                    each(Edge {
                        to: Node::new(column + 2 * x, y + CELL * up as f32),
                        gait: Traversal::Fly,
                        speed: legs.speed,
                        ticks,
                    });
                }
            }
            return 16;
        }
        let (here, start) = (self.floor(column, y - 1.0, y + 1.0), self.point(from));
        let mut work = 4;
        let mut leap = |each: &mut dyn FnMut(Edge), gait, start, velocity| {
            let (edge, steps) = self.arc(gait, start, velocity, legs);
            edge.filter(|edge| edge.to != from).into_iter().for_each(each);
            work += steps;
        };
        let is_mark = column % 3 == 0;
        for side in [-1, 1] {
            let next = self.floor(column + side, y - RISE - STEP, y + RISE + STEP);
            let next = next.filter(|next| {
                (next.top - y).abs() <= STEP + next.rise.max(here.map_or(0.0, |here| here.rise))
                    && self.fits(column + side, next.top, true)
            });
            let ahead = Vec2::X * side as f32;
            match next {
                Some(next) => each(Edge {
                    to: Node::new(column + side, next.top),
                    gait: Traversal::Walk,
                    speed: legs.speed,
                    ticks: COLUMN / legs.speed,
                }),
                None if (1..=self.wings() + 1)
                    .all(|out| self.fits(column + side * out, y + 1.0, false)) =>
                {
                    [0.1, 1.0].into_iter().for_each(|share| {
                        leap(
                            &mut each,
                            Traversal::Fall,
                            start + ahead * COLUMN * (self.wings() + 1) as f32,
                            ahead * legs.speed * share,
                        )
                    });
                }
                None => {}
            }
            for share in [0.4, 1.0]
                .into_iter()
                .filter(|_| legs.jump_speed > 0.0 && (is_mark || next.is_none()))
            {
                leap(
                    &mut each,
                    Traversal::Jump,
                    start,
                    ahead * legs.speed * share + Vec2::Y * legs.jump_speed,
                );
            }
        }
        if is_mark && legs.jump_speed > 0.0 {
            leap(&mut each, Traversal::Jump, start, Vec2::Y * legs.jump_speed);
        }
        if is_mark && here.is_some_and(|here| here.surface == Surface::Platform) {
            leap(&mut each, Traversal::Drop, start - Vec2::Y * 2.0, Vec2::ZERO);
        }
        work
    }

    /// Follows a body through the air, sliding along any wall, to where it lands.
    fn arc(
        self,
        gait: Traversal,
        mut at: Vec2,
        velocity: Vec2,
        legs: AgentParams,
    ) -> (Option<Edge>, u32) {
        let (across, mut up) = (velocity.x * MARGIN, velocity.y * MARGIN);
        for step in 1..=ARC {
            let mut rise = 0.0;
            for _ in 0..2 {
                up = (up - legs.gravity).max(-legs.fall_speed);
                rise += up;
            }
            let ahead = self.chart.column(at.x + 2.0 * across);
            if ahead == self.chart.column(at.x) || self.fits(ahead, at.y + rise.max(0.0), false) {
                at.x += 2.0 * across;
            }
            let column = self.chart.column(at.x);
            if rise > 0.0 && !self.fits(column, at.y + rise, true) {
                (up, rise) = (0.0, 0.0);
            } else if rise <= 0.0
                && let Some(floor) = self.floor(column, at.y + rise, at.y + 1.0)
            {
                let edge = Edge {
                    to: Node::new(column, floor.top),
                    gait,
                    speed: velocity.x.abs(),
                    ticks: 2.0 * step as f32 + BOTHER,
                };
                return (self.fits(column, floor.top, true).then_some(edge), 2 * step);
            }
            at.y += rise;
        }
        (None, 2 * ARC)
    }
}
