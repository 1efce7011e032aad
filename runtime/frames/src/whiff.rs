//! Recording a whiff: a move played with nobody in its way, apart from a dummy who is already held.
//!
//! An *action* is a state of a fighter, and a *subaction* is a timeline of frames that an action
//! plays.

use std::collections::BTreeSet;

use glam::Vec2;
use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{Handle, Kind};

use crate::bystanders::Bystanders;
use crate::data::{Frames, add_frame};
use crate::harness::{ATTACKER, FaultResult, MAX_FRAMES, MoveStart};
use crate::hitboxes::HitboxLog;

/// The most frames after a move's end that the recording waits for the player to be able to act.
const MAX_ACTIONABLE_WAIT: u32 = 60;

/// What a move does when it hits nobody. The fields that [`Move`](crate::Move) also has mean the same
/// here.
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
    /// The subactions that the attacker's other entities have played, each with its entity's kind.
    pub(crate) spawned_subactions: BTreeSet<(Kind, String)>,
}

impl Whiff {
    /// Plays a move until it is over, the player can act, and all that it spawned is gone. Returns
    /// `None` if the press starts nothing.
    pub(crate) fn record(sandbox: &mut Sandbox, start: &MoveStart) -> FaultResult<Option<Whiff>> {
        sandbox.state.clone_from(&start.state);
        let mut bystanders = Bystanders::new(sandbox);
        let mut whiff = Whiff { origin: sandbox.fighter(ATTACKER).position(), ..Whiff::default() };

        let before_frame = |sandbox: &mut Sandbox, _| start.keep_dummy_clear(sandbox);
        start.play(sandbox, MAX_FRAMES, before_frame, |sandbox, frame| {
            if whiff.total.is_none() {
                if start.has_ended(sandbox) {
                    whiff.total = Some(frame - 1);
                } else {
                    whiff.record_state(sandbox, frame);
                }
            }
            bystanders.update(sandbox, start, frame);
            whiff.hitboxes.record(sandbox, frame, whiff.origin, bystanders.handles());
            whiff.record_spawns(sandbox);
            if whiff.first_actionable.is_none() && can_act_next_frame(sandbox, start, frame) {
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
            && !self.plays(subaction)
        {
            self.subactions.push(subaction.to_owned());
        }
        if attacker.intangible() {
            add_frame(&mut self.intangible, frame);
        }
        if attacker.number("armor").is_some_and(|armor| armor > 0.0) {
            add_frame(&mut self.armored, frame);
        }
    }

    fn record_spawns(&mut self, sandbox: &Sandbox) {
        let attacker = sandbox.fighter(ATTACKER).handle();
        for entity in sandbox.entities() {
            if entity.port() == ATTACKER
                && entity.handle() != attacker
                && let Some(subaction) = entity.subaction()
            {
                self.spawned_subactions.insert((entity.kind(), subaction.to_owned()));
            }
        }
    }

    /// Whether the move's end or its first actionable frame may still come after `frame`.
    fn is_waiting_for_attacker(&self, frame: u32) -> bool {
        match self.total {
            None => true,
            Some(total) => self.first_actionable.is_none() && frame < total + MAX_ACTIONABLE_WAIT,
        }
    }

    pub(crate) fn plays(&self, subaction: &str) -> bool {
        self.subactions.iter().any(|name| name == subaction)
    }

    /// Returns the subaction that stands for the move: the one with the move's name, or else the
    /// first.
    pub(crate) fn main_subaction(&self, move_name: &str) -> Option<String> {
        let with_name = self.subactions.iter().find(|&name| name == move_name);
        with_name.or(self.subactions.first()).cloned()
    }
}

/// Whether the player can act on the frame after `frame`. Cancelling a charge does not count.
fn can_act_next_frame(sandbox: &mut Sandbox, start: &MoveStart, frame: u32) -> bool {
    let is_charging = (frame as usize) < start.inputs.len();
    !is_charging && sandbox.fighter(ATTACKER).hitlag() == 0 && sandbox.can_act(ATTACKER, &[])
}

/// Whether there is any entity besides the attacker and the bystanders.
fn has_spawned_entities(sandbox: &Sandbox, bystanders: &[Handle]) -> bool {
    sandbox.entities().filter(|entity| !bystanders.contains(&entity.handle())).count() > 1
}
