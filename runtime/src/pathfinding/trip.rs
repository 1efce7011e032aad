//! One entity's way, and following it.

use glam::{Vec2, vec2};

use super::moves::{AgentParams, Traversal};

/// The stretches of a way that are kept. A longer one is searched again from where these end.
pub(super) const STRETCHES: usize = 12;
/// Pixels by which a landing may be above or below the planned one.
const SLACK: f32 = 14.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PathSegment {
    pub from: Vec2,
    pub to: Vec2,
    pub traversal: Traversal,
    pub(super) speed: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PathFollower {
    /// What the script last asked for, and on which tick.
    pub(super) goal: Vec2,
    pub(super) legs: AgentParams,
    pub(crate) asked: u32,
    /// What the last search was for, when it began, and how many blocks stood then. Tick 0 is never.
    pub(super) searched: (Vec2, u32, usize),
    /// The last search could not reach the goal.
    pub(crate) goal_is_unreachable: bool,
    /// The next is the last.
    pub(super) stretches: [PathSegment; STRETCHES],
    pub(super) left: u8,
    pub(super) has_left_floor: bool,
}

impl PathFollower {
    /// After a break, such as being hit, the old way is dropped. Hitlag is no break.
    pub(crate) fn request(&mut self, goal: Vec2, legs: AgentParams, tick: u32) {
        if tick.wrapping_sub(self.asked) > 12 {
            *self = PathFollower::default();
        }
        (self.goal, self.legs, self.asked) = (goal, legs, tick);
    }

    pub(crate) fn ahead(&self) -> impl Iterator<Item = &PathSegment> {
        self.stretches[..self.left.into()].iter().rev()
    }

    /// The velocity to take now, in the stage's directions.
    pub(crate) fn steer(&mut self, feet: Vec2, on_ground: bool) -> Vec2 {
        let toward = |x: f32, speed: f32| (x - feet.x).max(-speed).min(speed);
        let speed = self.legs.speed;
        loop {
            let Some(&PathSegment { from, to, traversal: gait, speed: across }) =
                self.ahead().next()
            else {
                break;
            };
            let has_landed = on_ground && self.has_left_floor;
            match gait {
                Traversal::Fly if feet.distance(to) > speed.max(4.0) => {
                    return (to - feet).clamp_length_max(speed);
                }
                Traversal::Walk if (to.x - feet.x).abs() > speed / 2.0 + 1.0 => {
                    return vec2(toward(to.x, speed), 0.0);
                }
                Traversal::Fly | Traversal::Walk => {}
                // It has come down somewhere else, so the rest of the way is no use.
                _ if has_landed && (feet.y - to.y).abs() > SLACK => {
                    (self.left, self.searched.1) = (1, 0)
                }
                _ if has_landed => {}
                Traversal::Fall if on_ground => return vec2(speed.copysign(to.x - from.x), 0.0),
                Traversal::Jump if on_ground => {
                    self.has_left_floor = true;
                    return vec2(toward(to.x, across), self.legs.jump_speed);
                }
                _ => {
                    self.has_left_floor |= !on_ground;
                    let drops = gait == Traversal::Drop && feet.y > from.y - 4.0;
                    // On the way down it may hurry, since only a rise can meet a ceiling.
                    return vec2(
                        toward(to.x, if feet.y < from.y { speed } else { across.max(0.3) }),
                        -f32::from(drops),
                    );
                }
            }
            (self.left, self.has_left_floor) = (self.left - 1, false);
        }
        match self.legs.flies {
            _ if self.goal_is_unreachable => Vec2::ZERO,
            true => (self.goal - feet).clamp_length_max(speed),
            false => vec2(toward(self.goal.x, speed), 0.0),
        }
    }
}
