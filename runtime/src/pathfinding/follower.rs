//! One entity's path, and steering along it.

use glam::{Vec2, vec2};

use super::graph::{AgentParams, Traversal};
use super::search::{Search, SearchResult};

/// The most segments of a path that are kept. The rest is searched for again from where these end.
const MAX_SEGMENTS: usize = 12;
/// A path is dropped if its script has not asked for it for longer than this many ticks, as after a
/// hit. Most hitlag is shorter.
const MAX_REQUEST_GAP: u32 = 12;

/// The ticks after a search before the next, if nothing has changed.
const REPATH_INTERVAL: u32 = 90;
/// The ticks after a search before the next, if the goal has moved or a block has broken or returned.
const REPATH_INTERVAL_AFTER_CHANGE: u32 = 12;
/// A goal can move by this many pixels and still count as the same goal.
const GOAL_TOLERANCE: f32 = 32.0;

/// A landing may be this many pixels above or below the planned one.
const LANDING_TOLERANCE: f32 = 14.0;
/// A flying agent has reached the end of a segment within this many pixels, however slow it is.
const FLIGHT_ARRIVAL_DISTANCE: f32 = 4.0;
/// A dropping agent holds down until its feet are this many pixels below the platform.
const DROP_CLEARANCE: f32 = 4.0;
/// The speed at which an agent may steer sideways even in a straight jump, in pixels a tick.
const MIN_AIR_SPEED: f32 = 0.3;

/// A part of a path that is covered by one walk, jump, fall, drop or straight flight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PathSegment {
    pub from: Vec2,
    pub to: Vec2,
    pub traversal: Traversal,
    /// The horizontal speed that the segment was planned with, in pixels a tick.
    speed: f32,
}

/// The conditions at the start of a search, for deciding when its path is out of date.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct LastSearch {
    pub(super) goal: Vec2,
    /// The tick on which the search began, or 0 if there has been no search, or if the next is
    /// needed at once.
    pub(super) tick: u32,
    pub(super) intact_blocks: usize,
}

/// The pathfinding state of one entity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PathFollower {
    pub(super) goal: Vec2,
    pub(super) agent: AgentParams,
    /// The tick on which the script last asked for a path, and so set `goal` and `agent`.
    pub(crate) request_tick: u32,
    pub(super) last_search: LastSearch,
    /// Whether the last search failed to reach the goal.
    pub(crate) goal_is_unreachable: bool,
    /// The rest of the path, as a stack with the next segment at index `segment_count - 1`.
    segments: [PathSegment; MAX_SEGMENTS],
    segment_count: u8,
    /// Whether the agent has left the ground on its current segment.
    has_taken_off: bool,
}

impl PathFollower {
    /// Sets the goal. A script must call this on every tick for as long as it wants a path.
    pub(crate) fn request(&mut self, goal: Vec2, agent: AgentParams, tick: u32) {
        if tick.wrapping_sub(self.request_tick) > MAX_REQUEST_GAP {
            *self = PathFollower::default();
        }
        self.goal = goal;
        self.agent = agent;
        self.request_tick = tick;
    }

    /// Returns the segments that are left, from the last to the next.
    pub(crate) fn reversed_path(&self) -> &[PathSegment] {
        &self.segments[..self.segment_count.into()]
    }

    /// Whether a search is wanted on this tick, is due, and can start from where the agent is.
    pub(super) fn needs_search(&self, tick: u32, intact_blocks: usize, on_ground: bool) -> bool {
        let last = &self.last_search;
        let has_changed =
            last.goal.distance(self.goal) > GOAL_TOLERANCE || last.intact_blocks != intact_blocks;
        let interval = if has_changed { REPATH_INTERVAL_AFTER_CHANGE } else { REPATH_INTERVAL };
        let is_due = last.tick == 0 || tick.wrapping_sub(last.tick) >= interval;
        let can_start = self.agent.flies || (on_ground && !self.has_taken_off);
        self.request_tick == tick && is_due && can_start
    }

    pub(super) fn request_new_search(&mut self) {
        self.last_search.tick = 0;
    }

    /// Drops the path, so that the agent heads straight for its goal.
    pub(super) fn head_straight_for_goal(&mut self) {
        self.segment_count = 0;
        self.goal_is_unreachable = false;
    }

    /// Replaces the path with the one that a search has found, following its nodes back to the start.
    pub(super) fn set_path(&mut self, search: &Search, result: SearchResult) {
        self.goal_is_unreachable = !result.reaches_goal;
        self.segment_count = 0;
        self.has_taken_off = false;
        let mut index = result.last_index;
        // Node 0 is the start of the search.
        while index != 0 {
            let node = search.nodes[index];
            let parent = usize::from(node.parent);
            let segment = PathSegment {
                from: search.position(parent),
                to: search.position(index),
                traversal: node.edge.traversal,
                speed: node.edge.speed,
            };
            if !self.try_extend_first_segment(segment, search) {
                self.prepend_segment(segment);
            }
            index = parent;
        }
    }

    /// Merges a segment into the one that follows it, if both are walks or both lie on one clear
    /// flight. Returns whether it did.
    fn try_extend_first_segment(&mut self, segment: PathSegment, search: &Search) -> bool {
        let Some(first) = self.segments[..self.segment_count.into()].last_mut() else {
            return false;
        };
        let can_merge = match (segment.traversal, first.traversal) {
            (Traversal::Walk, Traversal::Walk) => true,
            (Traversal::Fly, Traversal::Fly) => {
                search.query.can_fly_straight(segment.from, first.to)
            }
            _ => false,
        };
        if can_merge {
            first.from = segment.from;
        }
        can_merge
    }

    /// Adds a segment at the start of the path. If the path is full, its last segment is dropped.
    fn prepend_segment(&mut self, segment: PathSegment) {
        if usize::from(self.segment_count) == MAX_SEGMENTS {
            self.segments.rotate_left(1);
            self.segment_count -= 1;
        }
        self.segments[usize::from(self.segment_count)] = segment;
        self.segment_count += 1;
    }

    /// Returns the velocity to take on this tick, to the right and up. For an agent that cannot fly,
    /// a positive `y` means jump, and a negative one means drop through the platform.
    ///
    /// At the end of the path, the agent heads straight for the goal, unless that is unreachable.
    pub(crate) fn steer(&mut self, feet: Vec2, on_ground: bool) -> Vec2 {
        while let Some(&segment) = self.reversed_path().last() {
            if let Some(velocity) = self.steer_along(segment, feet, on_ground) {
                return velocity;
            }
            self.segment_count -= 1;
            self.has_taken_off = false;
        }
        if self.goal_is_unreachable {
            Vec2::ZERO
        } else if self.agent.flies {
            (self.goal - feet).clamp_length_max(self.agent.speed)
        } else {
            vec2(speed_toward(self.goal, feet, self.agent.speed), 0.0)
        }
    }

    /// Returns the velocity along one segment, or `None` if the agent has finished that segment.
    fn steer_along(&mut self, segment: PathSegment, feet: Vec2, on_ground: bool) -> Option<Vec2> {
        let PathSegment { from, to, traversal, .. } = segment;
        let speed = self.agent.speed;
        match traversal {
            Traversal::Fly => {
                let is_on_the_way = feet.distance(to) > speed.max(FLIGHT_ARRIVAL_DISTANCE);
                is_on_the_way.then(|| (to - feet).clamp_length_max(speed))
            }
            Traversal::Walk => {
                // The agent has arrived when it is within half a tick's move, and a pixel more.
                let is_on_the_way = (to.x - feet.x).abs() > speed / 2.0 + 1.0;
                is_on_the_way.then(|| vec2(speed_toward(to, feet, speed), 0.0))
            }
            _ if on_ground && self.has_taken_off => {
                if (feet.y - to.y).abs() > LANDING_TOLERANCE {
                    // The agent has landed somewhere else, so the segments after this one are no use.
                    self.segment_count = 1;
                    self.request_new_search();
                }
                None
            }
            Traversal::Fall if on_ground => Some(vec2(speed.copysign(to.x - from.x), 0.0)),
            Traversal::Jump if on_ground => {
                self.has_taken_off = true;
                Some(vec2(speed_toward(to, feet, segment.speed), self.agent.jump_speed))
            }
            Traversal::Fall | Traversal::Jump | Traversal::Drop => {
                if !on_ground {
                    self.has_taken_off = true;
                }
                Some(self.steer_in_air(segment, feet))
            }
        }
    }

    /// Returns the velocity during a jump or a fall, or at any point of a drop.
    fn steer_in_air(&self, segment: PathSegment, feet: Vec2) -> Vec2 {
        // Below its starting height the agent may hurry, since only a rise can meet a ceiling.
        let max_speed = if feet.y < segment.from.y {
            self.agent.speed
        } else {
            segment.speed.max(MIN_AIR_SPEED)
        };
        let holds_down =
            segment.traversal == Traversal::Drop && feet.y > segment.from.y - DROP_CLEARANCE;
        vec2(speed_toward(segment.to, feet, max_speed), if holds_down { -1.0 } else { 0.0 })
    }
}

/// Returns the horizontal velocity that leads from `feet` toward `target` without overshooting.
fn speed_toward(target: Vec2, feet: Vec2, max_speed: f32) -> f32 {
    (target.x - feet.x).max(-max_speed).min(max_speed)
}
