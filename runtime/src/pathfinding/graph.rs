//! The navigation graph. It is never stored: a node's edges are worked out from the heightfield when
//! the search reaches that node.

use glam::{Vec2, vec2};

use super::heightfield::{COLUMN_WIDTH, Clearance, MAX_RISE, NavQuery, STEP_HEIGHT, Span};
use crate::stage::Surface;

/// A flying agent's nodes form a square grid, this many columns apart.
const FLIGHT_CELL_COLUMNS: i32 = 2;
pub(super) const FLIGHT_CELL_SIZE: f32 = FLIGHT_CELL_COLUMNS as f32 * COLUMN_WIDTH;

/// On a continuous floor, jumps and drops are only tried from one column in this many.
const JUMP_COLUMN_SPACING: i32 = 3;
/// The fractions of its speed with which an agent tries running off an edge, and jumping.
const FALL_SPEED_FRACTIONS: [f32; 2] = [0.1, 1.0];
const JUMP_SPEED_FRACTIONS: [f32; 2] = [0.4, 1.0];
/// A drop starts this many pixels below its platform, so that it does not land on that again.
const DROP_DEPTH: f32 = 2.0;

/// An arc is planned with this fraction of its velocity, so that the real one has some to spare.
const ARC_SPEED_FRACTION: f32 = 0.95;
/// An arc is simulated in steps of this many ticks, and is given up after this many steps.
const ARC_STEP_TICKS: u32 = 2;
const MAX_ARC_STEPS: u32 = 60;
/// The ticks that are added to the cost of leaving the ground, so that walking is preferred.
const AIRBORNE_PENALTY: f32 = 15.0;

/// What expanding a node takes from the search budget, not counting its arcs.
const FLYING_NODE_WORK: u32 = 16;
const WALKING_NODE_WORK: u32 = 4;

/// A position that an agent's feet can be at: a column, and a height in whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Node {
    column: i16,
    y: i16,
}

impl Node {
    fn new(column: i32, y: f32) -> Node {
        Node { column: column as i16, y: y.round() as i16 }
    }
}

/// How an agent gets along an edge or a segment of a path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Traversal {
    #[default]
    Walk,
    /// The agent runs off the end of a floor.
    Fall,
    /// The agent drops through a platform.
    Drop,
    Jump,
    Fly,
}

/// The size and the abilities of an entity that is finding a path. Speeds are in pixels a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AgentParams {
    pub(crate) speed: f32,
    /// The upward speed at the start of a jump, or 0 if the agent cannot jump.
    pub(crate) jump_speed: f32,
    pub(crate) flies: bool,
    pub(crate) gravity: f32,
    pub(crate) fall_speed: f32,
    pub(crate) size: Vec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Edge {
    pub(super) to: Node,
    pub(super) traversal: Traversal,
    /// The horizontal speed to go at, in pixels a tick.
    pub(super) speed: f32,
    /// The time that the edge takes, in ticks, with any penalty.
    pub(super) cost: f32,
}

/// The start of a move through the air.
#[derive(Clone, Copy)]
struct Takeoff {
    traversal: Traversal,
    position: Vec2,
    velocity: Vec2,
}

impl NavQuery<'_> {
    pub(super) fn node_position(&self, node: Node) -> Vec2 {
        vec2(self.heightfield.column_x(node.column.into()), node.y.into())
    }

    /// Returns the node at which a path from or to `position` starts or ends. For an agent that cannot
    /// fly, that is on the floor under the position, if there is one.
    pub(super) fn nearest_node(&self, position: Vec2) -> Node {
        /// A position in the air counts as being on a floor at most this many pixels below it.
        const MAX_FLOOR_DEPTH: f32 = 400.0;

        let column = self.heightfield.column_at(position.x);
        if self.agent.flies {
            let grid_column = column / FLIGHT_CELL_COLUMNS * FLIGHT_CELL_COLUMNS;
            let grid_y = (position.y / FLIGHT_CELL_SIZE).round() * FLIGHT_CELL_SIZE;
            return Node::new(grid_column, grid_y);
        }
        // A body can stand with its centre beyond the end of a floor, so nearby columns count too.
        let low = position.y - MAX_RISE - STEP_HEIGHT;
        for offset in [0, -1, 1, -2, 2] {
            if let Some(floor) = self.highest_floor(column + offset, low, position.y + STEP_HEIGHT)
            {
                return Node::new(column + offset, floor.top);
            }
        }
        let floor = self.highest_floor(column, position.y - MAX_FLOOR_DEPTH, position.y);
        Node::new(column, floor.map_or(position.y, |floor| floor.top))
    }

    /// Whether the agent fits at each of a row of points on the straight line between two positions.
    pub(super) fn can_fly_straight(&self, from: Vec2, to: Vec2) -> bool {
        /// The points are a column apart, unless that would take more than this many.
        const MAX_SAMPLES: f32 = 128.0;
        let samples = (from.distance(to) / COLUMN_WIDTH).ceil().min(MAX_SAMPLES) as u8;
        (1..=samples).all(|sample| {
            let point = from.lerp(to, f32::from(sample) / f32::from(samples));
            self.fits(self.heightfield.column_at(point.x), point.y, Clearance::Full)
        })
    }

    /// Calls `visitor` with each edge from a node. Returns the work that this took from the budget.
    pub(super) fn visit_edges(&self, from: Node, mut visitor: impl FnMut(Edge)) -> u32 {
        if self.agent.flies {
            self.visit_flying_edges(from, &mut visitor);
            FLYING_NODE_WORK
        } else {
            WALKING_NODE_WORK + self.visit_walking_edges(from, &mut visitor)
        }
    }

    /// Visits the edges to the eight neighbouring cells. A diagonal may not cut a corner.
    fn visit_flying_edges(&self, from: Node, visitor: &mut impl FnMut(Edge)) {
        let column_at = |dx: i32| i32::from(from.column) + FLIGHT_CELL_COLUMNS * dx;
        let y_at = |dy: i32| f32::from(from.y) + FLIGHT_CELL_SIZE * dy as f32;
        let fits = |dx, dy| self.fits(column_at(dx), y_at(dy), Clearance::Full);
        for dx in -1..=1 {
            for dy in -1..=1 {
                if (dx == 0 && dy == 0) || !fits(dx, dy) {
                    continue;
                }
                let is_diagonal = dx != 0 && dy != 0;
                if is_diagonal && !(fits(dx, 0) && fits(0, dy)) {
                    continue;
                }
                let distance = vec2(dx as f32, dy as f32).length() * FLIGHT_CELL_SIZE;
                visitor(Edge {
                    to: Node::new(column_at(dx), y_at(dy)),
                    traversal: Traversal::Fly,
                    speed: self.agent.speed,
                    cost: distance / self.agent.speed,
                });
            }
        }
    }

    /// Visits the walks, falls, jumps and drops from a node. Returns the work of simulating their arcs.
    fn visit_walking_edges(&self, from: Node, visitor: &mut impl FnMut(Edge)) -> u32 {
        let AgentParams { speed, jump_speed, .. } = self.agent;
        let column = i32::from(from.column);
        let position = self.node_position(from);
        // A node's height is rounded, so its floor may be up to a pixel from it.
        let floor = self.highest_floor(column, position.y - 1.0, position.y + 1.0);
        let is_jump_column = column % JUMP_COLUMN_SPACING == 0;
        let jump = |velocity| Takeoff { traversal: Traversal::Jump, position, velocity };

        let mut work = 0;
        for direction in [-1, 1] {
            let next_column = column + direction;
            let next_floor = self.adjacent_floor(next_column, position.y, floor);
            match next_floor {
                Some(next_floor) => visitor(Edge {
                    to: Node::new(next_column, next_floor.top),
                    traversal: Traversal::Walk,
                    speed,
                    cost: COLUMN_WIDTH / speed,
                }),
                None => work += self.visit_falls(from, direction, visitor),
            }
            if jump_speed > 0.0 && (is_jump_column || next_floor.is_none()) {
                let forward = Vec2::X * direction as f32;
                for fraction in JUMP_SPEED_FRACTIONS {
                    let velocity = forward * speed * fraction + Vec2::Y * jump_speed;
                    work += self.visit_arc(from, jump(velocity), visitor);
                }
            }
        }
        if is_jump_column && jump_speed > 0.0 {
            work += self.visit_arc(from, jump(Vec2::Y * jump_speed), visitor);
        }
        if is_jump_column && floor.is_some_and(|floor| floor.surface == Surface::Platform) {
            let drop = Takeoff {
                traversal: Traversal::Drop,
                position: position - Vec2::Y * DROP_DEPTH,
                velocity: Vec2::ZERO,
            };
            work += self.visit_arc(from, drop, visitor);
        }
        work
    }

    /// Returns the floor in `column` that the agent can walk onto from height `y` in the column beside
    /// it, where it stands on `current`.
    fn adjacent_floor(&self, column: i32, y: f32, current: Option<&Span>) -> Option<&Span> {
        let next =
            self.highest_floor(column, y - MAX_RISE - STEP_HEIGHT, y + MAX_RISE + STEP_HEIGHT)?;
        let rise = next.rise.max(current.map_or(0.0, |floor| floor.rise));
        let is_joined = (next.top - y).abs() <= STEP_HEIGHT + rise;
        (is_joined && self.fits(column, next.top, Clearance::AboveSlopes)).then_some(next)
    }

    /// Visits the edges for running off the end of a floor, unless a wall is in the way. Returns the
    /// work of simulating their arcs.
    fn visit_falls(&self, from: Node, direction: i32, visitor: &mut impl FnMut(Edge)) -> u32 {
        // The agent starts to fall only when its whole box is past the edge.
        let columns_to_clear = self.half_width_in_columns() + 1;
        let is_open = (1..=columns_to_clear).all(|distance| {
            let column = i32::from(from.column) + direction * distance;
            self.fits(column, f32::from(from.y) + 1.0, Clearance::Full)
        });
        if !is_open {
            return 0;
        }
        let forward = Vec2::X * direction as f32;
        let position = self.node_position(from) + forward * COLUMN_WIDTH * columns_to_clear as f32;
        let mut work = 0;
        for fraction in FALL_SPEED_FRACTIONS {
            let velocity = forward * self.agent.speed * fraction;
            let fall = Takeoff { traversal: Traversal::Fall, position, velocity };
            work += self.visit_arc(from, fall, visitor);
        }
        work
    }

    /// Visits the edge to where an arc lands, if that is anywhere but `from`. Returns the ticks that
    /// were simulated, which are the arc's work.
    fn visit_arc(&self, from: Node, takeoff: Takeoff, visitor: &mut impl FnMut(Edge)) -> u32 {
        let (landing, ticks) = self.simulate_arc(takeoff);
        if let Some(to) = landing
            && to != from
        {
            visitor(Edge {
                to,
                traversal: takeoff.traversal,
                speed: takeoff.velocity.x.abs(),
                cost: ticks as f32 + AIRBORNE_PENALTY,
            });
        }
        ticks
    }

    /// Follows the agent through the air, sliding along any wall. Returns the node that it lands on,
    /// if it lands where it fits, and the ticks that were simulated.
    fn simulate_arc(&self, takeoff: Takeoff) -> (Option<Node>, u32) {
        let mut position = takeoff.position;
        let mut vertical_speed = takeoff.velocity.y * ARC_SPEED_FRACTION;
        let dx = ARC_STEP_TICKS as f32 * (takeoff.velocity.x * ARC_SPEED_FRACTION);
        for step in 1..=MAX_ARC_STEPS {
            let mut dy = 0.0;
            for _ in 0..ARC_STEP_TICKS {
                vertical_speed = (vertical_speed - self.agent.gravity).max(-self.agent.fall_speed);
                dy += vertical_speed;
            }
            let next_column = self.heightfield.column_at(position.x + dx);
            if next_column == self.heightfield.column_at(position.x)
                || self.fits(next_column, position.y + dy.max(0.0), Clearance::Full)
            {
                position.x += dx;
            }

            let column = self.heightfield.column_at(position.x);
            if dy > 0.0 && !self.fits(column, position.y + dy, Clearance::AboveSlopes) {
                // The agent has hit a ceiling.
                vertical_speed = 0.0;
                dy = 0.0;
            } else if dy <= 0.0
                && let Some(floor) = self.highest_floor(column, position.y + dy, position.y + 1.0)
            {
                let fits = self.fits(column, floor.top, Clearance::AboveSlopes);
                return (fits.then_some(Node::new(column, floor.top)), ARC_STEP_TICKS * step);
            }
            position.y += dy;
        }
        (None, ARC_STEP_TICKS * MAX_ARC_STEPS)
    }
}
