//! Finding the moves that come of landing, hitting or being hit in the course of another move.

use glam::Vec2;
use passframe_runtime::Entrance;
use passframe_runtime::sandbox::{Sandbox, SandboxState};

use super::follow_ups::FollowUps;
use super::survey::{Branch, Outline, for_each_branch};
use super::{Explorer, Performance, Route};
use crate::data::add_frame;
use crate::harness::{
    ATTACKER, DUMMY, MoveStart, drop_to_floor, protect_dummy, set_dummy_intangibility,
};
use crate::slots::Stance;
use crate::summary::Trigger;
use crate::trial::MoveUnderTest;

/// The subaction with which the dummy tests for a counter.
const STRIKE: &str = "Jab1";
/// The most frames that the dummy's strike is given to bring out its hitbox.
const MAX_STRIKE_STARTUP: u32 = 30;
/// The most hitboxes of one move on which the dummy is put, to see what a hit leads to.
const MAX_HITS_TRIED: usize = 4;

/// The dummy's strike, on its first active frame.
#[derive(Clone, Copy)]
struct Strike {
    frame: u32,
    /// Where the hitbox is from the dummy's feet, with `x` forward.
    offset: Vec2,
}

/// A run of frames on which being hit has the same unusual effect.
struct HitWindow {
    first_frame: u32,
    last_frame: u32,
    subaction: String,
    /// The rest of the move, from just after a hit on the first frame.
    start: MoveStart,
}

impl Explorer<'_> {
    /// Lands the attacker in the middle of each part of a move that it spends in the air.
    pub(super) fn add_landings(&mut self, start: &MoveStart, route: &Route) {
        if start.stance == Stance::Hanging {
            return;
        }
        for part in self.survey(start).iter().filter(|part| part.ends_airborne) {
            let frame = part.first_frame.midpoint(part.last_frame).max(2);
            let sandbox = &mut self.harness.tall;
            if start.play_up_to(sandbox, frame).is_err() {
                continue;
            }
            drop_to_floor(sandbox);
            let landing = MoveStart { stance: Stance::Standing, ..start.remainder(sandbox, frame) };
            self.try_contact(&landing, route, format!("land in {}", self.parent_name(route)));
        }
    }

    /// Lets a move hit the dummy, and explores the rest of the move from there.
    pub(super) fn add_moves_on_hit(&mut self, index: usize, route: &Route) {
        let name = self.parent_name(route);
        for start in self.starts_after_hits(index) {
            self.try_contact(&start, route, format!("hit with {name}"));
            self.add_follow_ups(&start, route, FollowUps::AfterHit);
        }
    }

    /// Lists the rest of a move from just after each of its different hits.
    fn starts_after_hits(&mut self, index: usize) -> Vec<MoveStart> {
        let Performance { start, whiff } = &self.form.moves[index].tapped;
        let sandbox = &mut self.harness.tall;
        let subject = MoveUnderTest::new(sandbox, start, whiff);
        let mut hitboxes = whiff.hitboxes.key_samples(subject.dummy_bounds.centre().y);
        hitboxes.dedup_by_key(|hitbox| hitbox.expected_hit());

        let mut starts = Vec::new();
        for hitbox in hitboxes.iter().take(MAX_HITS_TRIED) {
            let placement = subject.place_on(hitbox);
            let position = whiff.origin + placement.dummy_feet;
            if start.stance == Stance::Holding || start.play_up_to(sandbox, hitbox.frame).is_err() {
                continue;
            }
            set_dummy_intangibility(sandbox, 0);
            placement.place_dummy(sandbox, position.with_y(position.y.max(0.0)));
            if start.step_frame(sandbox, hitbox.frame).is_err() {
                continue;
            }
            let is_held = sandbox.fighter(DUMMY).held_by().is_some();
            // What follows a standard grab has been explored as a stance.
            let is_standard_hold = sandbox.fighter(ATTACKER).action() == Some("Holding");
            if (is_held || sandbox.state.hit_stats[DUMMY].hits > 0) && !is_standard_hold {
                let initial_state = &self.harness.initial_state;
                starts.push(start_after_contact(sandbox, start, hitbox.frame, initial_state));
            }
        }
        starts
    }

    /// Hits the attacker on each frame of a move, and notes the frames on which it strikes back.
    pub(super) fn add_counters(&mut self, index: usize, route: &Route) {
        let start = self.form.moves[index].tapped.start.clone();
        for window in self.find_hit_windows(&start) {
            let parts = self.survey(&window.start);
            let whiff = &self.form.moves[index].tapped.whiff;
            let strikes_back = parts.iter().any(|part| {
                !whiff.plays(&part.subaction)
                    && (part.attacks || self.program.is_original_subaction(&part.subaction))
            });
            if strikes_back {
                for frame in window.first_frame..=window.last_frame {
                    add_frame(&mut self.form.moves[index].summary.counter, frame);
                }
                let input = format!("be hit in {}", self.parent_name(route));
                self.try_contact(&window.start, route, input);
            }
        }
    }

    fn find_hit_windows(&mut self, start: &MoveStart) -> Vec<HitWindow> {
        let mut windows: Vec<HitWindow> = Vec::new();
        let Some(strike) = self.find_strike().filter(|_| start.stance != Stance::Holding) else {
            return windows;
        };
        let initial_state = &self.harness.initial_state;
        for_each_branch(&mut self.harness.tall, start, |sandbox, branch| {
            if start.has_ended(sandbox) || !strike.has_unusual_effect(sandbox, &branch) {
                return;
            }
            let subaction = sandbox.fighter(ATTACKER).subaction().unwrap_or_default().to_owned();
            match windows.last_mut() {
                Some(last)
                    if last.last_frame + 1 == branch.frame && last.subaction == subaction =>
                {
                    last.last_frame = branch.frame;
                }
                _ => windows.push(HitWindow {
                    first_frame: branch.frame,
                    last_frame: branch.frame,
                    subaction,
                    start: start_after_contact(sandbox, start, branch.frame, initial_state),
                }),
            }
        });
        windows
    }

    fn find_strike(&mut self) -> Option<Strike> {
        let sandbox = &mut self.harness.tall;
        sandbox.state.clone_from(&self.harness.initial_state);
        sandbox.enter(DUMMY, Entrance::Subaction(STRIKE, 1)).ok()?;
        for frame in 1..=MAX_STRIKE_STARTUP {
            sandbox.step(&[]);
            if let Some(hitbox) = sandbox.state.hitboxes.iter().find(|it| it.port == DUMMY) {
                // The dummy starts on the left, and so faces right.
                let offset = hitbox.centre - sandbox.fighter(DUMMY).position();
                return Some(Strike { frame, offset });
            }
        }
        None
    }

    /// Lists the rest of a move as a new move, if it reaches a new subaction that attacks.
    fn try_contact(&mut self, start: &MoveStart, route: &Route, input: String) {
        if self.should_stop() {
            return;
        }
        let parts = self.survey(start);
        let Some(part) = self.find_new_part(&parts, false) else { return };
        let Some(start) = self.start_at_part(start, part) else { return };
        let route =
            Route { input, trigger: Trigger::Contact, command: Vec::new(), ..route.clone() };
        self.add_new_move(part.subaction.clone(), start, route);
    }
}

impl Strike {
    /// Plays a frame with the attacker hit from the front. Returns whether that has changed its
    /// subaction or its own variables, without making it flinch.
    fn has_unusual_effect(self, sandbox: &mut Sandbox, branch: &Branch) -> bool {
        sandbox.state.clone_from(branch.before);
        let attacker = sandbox.fighter(ATTACKER);
        let facing = -attacker.facing();
        let position = attacker.bounds().centre() - self.offset * Vec2::new(facing, 1.0);
        sandbox.set_position(DUMMY, position.with_y(position.y.max(0.0)));
        sandbox.set_variable(DUMMY, "facing", &[facing.to_bits()]);
        protect_dummy(sandbox);
        let entered = sandbox.enter(DUMMY, Entrance::Subaction(STRIKE, self.frame));
        if entered.is_err() || branch.start.step_frame(sandbox, branch.frame).is_err() {
            return false;
        }
        if matches!(sandbox.fighter(ATTACKER).action(), Some("Hitstun" | "Rebound" | "Parried")) {
            return false;
        }
        let outline = Outline::of(sandbox);
        outline.subaction != branch.after.subaction
            || outline.moveset_variables != branch.after.moveset_variables
    }
}

/// Makes the start of the rest of a move, from a sandbox that has just played the frame of a hit. A
/// dummy who is not held stays where it is, but is otherwise as new.
fn start_after_contact(
    sandbox: &mut Sandbox,
    start: &MoveStart,
    frame: u32,
    initial_state: &SandboxState,
) -> MoveStart {
    let dummy = sandbox.fighter(DUMMY);
    let position = dummy.position();
    let stance = if dummy.held_by().is_some() {
        Stance::Holding
    } else if sandbox.fighter(ATTACKER).on_ground() {
        Stance::Standing
    } else {
        Stance::Airborne
    };
    if stance != Stance::Holding {
        sandbox.restore_fighter(DUMMY, initial_state);
        sandbox.set_position(DUMMY, position);
    }
    MoveStart { stance, is_dummy_near: true, ..start.remainder(sandbox, frame + 1) }
}
