//! Recording a whiff: a move played with nobody in its way, apart from a dummy who is already held.
//!
//! An *action* is a state of a fighter, and a *subaction* is a timeline of frames that an action
//! plays. A *slot* is a standard move, such as a jab.

use glam::Vec2;
use passframe_runtime::Handle;
use passframe_runtime::sandbox::{Sandbox, SandboxState};
use passframe_runtime::{Kind, Program};

use crate::bystanders::Bystanders;
use crate::harness::{ATTACKER, FaultResult, MAX_FRAMES, MoveStart, protect_dummy, step};
use crate::hitboxes::HitboxLog;
use crate::slots::{Slot, Stance};
use crate::{Frames, Move, add_frame};

/// The most frames after a move's end that the recording waits for the player to be able to act.
const MAX_ACTIONABLE_WAIT: u32 = 60;
/// A move is over once the fighter is in one of these actions.
const NEUTRAL_ACTIONS: [&str; 9] =
    ["Idle", "Walk", "Dash", "Run", "Turn", "Crouch", "Fall", "Helpless", "Land"];

/// What a move does when it hits nobody. The fields that [`Move`] also has mean the same here.
#[derive(Default)]
pub(crate) struct Whiff {
    pub(crate) action: Option<String>,
    pub(crate) subactions: Vec<String>,
    pub(crate) total: Option<u32>,
    pub(crate) first_actionable: Option<u32>,
    pub(crate) intangible: Vec<Frames>,
    pub(crate) armored: Vec<Frames>,
    /// Where on the stage the attacker's feet were as the move began.
    pub(crate) origin: Vec2,
    pub(crate) hitboxes: HitboxLog,
    /// The sandbox's state after each frame, up to the move's end.
    pub(crate) states: Vec<SandboxState>,
}

/// A move that a second press leads to, such as the next hit of a jab.
pub(crate) struct FollowUp {
    pub(crate) subaction: String,
    pub(crate) start: MoveStart,
}

impl Whiff {
    /// Plays a move until it is over, the player can act, and all that it spawned is gone. Returns
    /// `None` if the press starts nothing.
    pub(crate) fn record(sandbox: &mut Sandbox, start: &MoveStart) -> FaultResult<Option<Whiff>> {
        sandbox.state.clone_from(&start.state);
        let attacker = sandbox.fighter(ATTACKER);
        let stance_subaction = attacker.subaction().map(str::to_owned);
        let mut bystanders = Bystanders::new(sandbox);
        let mut whiff = Whiff { origin: attacker.position(), ..Whiff::default() };

        let before_frame = |sandbox: &mut Sandbox, _| {
            if start.stance != Stance::Holding {
                protect_dummy(sandbox);
            }
        };
        start.play(sandbox, MAX_FRAMES, before_frame, |sandbox, frame| {
            if whiff.total.is_none() {
                if has_ended(sandbox, stance_subaction.as_deref()) {
                    whiff.total = Some(frame - 1);
                } else {
                    whiff.record_state(sandbox, frame);
                }
            }
            bystanders.update(sandbox, start, frame);
            whiff.hitboxes.record(sandbox, frame, whiff.origin, bystanders.handles());
            if whiff.first_actionable.is_none() && can_act_next_frame(sandbox) {
                whiff.first_actionable = Some(frame + 1);
            }
            whiff.is_waiting_for_attacker(frame)
                || has_spawned_entities(sandbox, bystanders.handles())
        })?;
        Ok(if whiff.total == Some(0) { None } else { Some(whiff) })
    }

    fn record_state(&mut self, sandbox: &Sandbox, frame: u32) {
        let attacker = sandbox.fighter(ATTACKER);
        if self.action.is_none() {
            self.action = attacker.action().map(str::to_owned);
        }
        if let Some(subaction) = attacker.subaction()
            && !contains(&self.subactions, subaction)
        {
            self.subactions.push(subaction.to_owned());
        }
        if attacker.intangible() {
            add_frame(&mut self.intangible, frame);
        }
        if attacker.number("armor").is_some_and(|armor| armor > 0.0) {
            add_frame(&mut self.armored, frame);
        }
        self.states.push(sandbox.state.clone());
    }

    /// Whether the move's end or its first actionable frame may still come after `frame`.
    fn is_waiting_for_attacker(&self, frame: u32) -> bool {
        match self.total {
            None => true,
            Some(total) => self.first_actionable.is_none() && frame < total + MAX_ACTIONABLE_WAIT,
        }
    }

    /// Returns the name to list a slot's move by, or `None` to leave the move out. A command gives a
    /// move only if it starts one of the moveset's own subactions that `is_listed` does not know.
    pub(crate) fn listed_name(
        &self,
        program: &Program,
        fighter: Kind,
        slot: &Slot,
        is_listed: impl Fn(&str) -> bool,
    ) -> Option<String> {
        if slot.is_taunt() && self.hitboxes.startup().is_none() {
            return None;
        }
        if let Some(name) = slot.name {
            return Some(name.into());
        }
        let first = self.subactions.first()?;
        let is_new = !program.is_library_subaction(fighter, first) && !is_listed(first);
        is_new.then(|| first.clone())
    }

    /// Returns the subaction that stands for the move: the one named after its slot, or else the
    /// first.
    pub(crate) fn main_subaction(&self, slot_name: &str) -> Option<String> {
        let named_after_slot = self.subactions.iter().find(|&name| name == slot_name);
        named_after_slot.or(self.subactions.first()).cloned()
    }

    /// Finds the earliest follow-up that a second press leads to before the player is free to act.
    /// A subaction that this move or one of `known_moves` plays is not a follow-up.
    pub(crate) fn find_follow_up(
        &self,
        sandbox: &mut Sandbox,
        start: &MoveStart,
        known_moves: &[Move],
    ) -> FaultResult<Option<FollowUp>> {
        let is_known = |subaction: &str| {
            contains(&self.subactions, subaction)
                || known_moves.iter().any(|known| contains(&known.subactions, subaction))
        };
        // The first frame is skipped, since the button must come up for a tick between presses.
        for (frame, state) in (1..).zip(&self.states).skip(1) {
            // A press once the player can act, or once the move is over, would start a new move.
            if Some(frame + 1) == self.first_actionable || Some(frame) == self.total {
                break;
            }
            sandbox.state.clone_from(state);
            step(sandbox, start.press, start.dummy_input)?;
            let attacker = sandbox.fighter(ATTACKER);
            // A subaction that is joined part of the way through, such as a walking shot that a
            // held button leads to, is the same move.
            if let Some(subaction) = attacker.subaction()
                && !is_known(subaction)
                && attacker.frame() == 1
            {
                let start = MoveStart { state: state.clone(), ..*start };
                return Ok(Some(FollowUp { subaction: subaction.to_owned(), start }));
            }
        }
        Ok(None)
    }
}

fn contains(names: &[String], name: &str) -> bool {
    names.iter().any(|candidate| candidate == name)
}

/// Whether the attacker is in a neutral action, or back in the subaction that it started from.
fn has_ended(sandbox: &Sandbox, stance_subaction: Option<&str>) -> bool {
    let attacker = sandbox.fighter(ATTACKER);
    attacker.action().is_none_or(|action| NEUTRAL_ACTIONS.contains(&action))
        || attacker.subaction() == stance_subaction
}

fn can_act_next_frame(sandbox: &mut Sandbox) -> bool {
    sandbox.fighter(ATTACKER).hitlag() == 0 && sandbox.can_act(ATTACKER, &[])
}

/// Whether there is any entity besides the attacker and the bystanders.
fn has_spawned_entities(sandbox: &Sandbox, bystanders: &[Handle]) -> bool {
    sandbox.entities().filter(|entity| !bystanders.contains(&entity.handle())).count() > 1
}
