//! The frame meter: what each fighter was doing on each tick of the last exchange.

use std::collections::VecDeque;

use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{EventKind, Input};

use super::{DUMMY, PLAYER};

pub const METER_CELLS: usize = 80;
/// After both have been free for this many ticks, the next move starts a fresh meter.
const LULL: u32 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FramePhase {
    #[default]
    Free,
    /// Busy, and no hitbox has come yet.
    Startup,
    Active,
    Recovery,
    /// Reeling from a hit, on the body or on the shield.
    Stun,
}

#[derive(Clone, Default)]
pub struct FrameMeter {
    /// The player's and the dummy's. Ticks of hitlag are left out, as in frame data.
    pub cells: VecDeque<[FramePhase; 2]>,
    /// The player's latest move: its first active frame, and its length so far.
    pub startup: Option<u32>,
    pub total_frames: u32,
    /// Ticks by which the player could act before the dummy, after the last hit on either.
    pub advantage: Option<i64>,
    phases: [FramePhase; 2],
    /// Since a hit, the tick from which each could act again.
    contact: Option<[Option<u32>; 2]>,
    idle: u32,
}

impl FrameMeter {
    /// Plays a tick, and reads it.
    pub(super) fn step(&mut self, rehearsal: &mut Sandbox, inputs: [Input; 2]) {
        let ports = [PLAYER, DUMMY];
        let could_act = ports.map(|port| rehearsal.can_act(port, &inputs));
        let player = rehearsal.fighter(PLAYER);
        let (is_frozen, before) = (
            player.hitlag() > 0,
            [player.action(), player.subaction()].map(|name| name.map(String::from)),
        );
        rehearsal.step(&inputs);
        let can_act = ports.map(|port| rehearsal.can_act(port, &inputs));

        let is_struck = ports.map(|port| {
            let mut events = rehearsal
                .state
                .events
                .iter()
                .filter(|event| event.entity == rehearsal.fighter(port).handle());
            events.any(|event| {
                matches!(event.kind, EventKind::Hit { .. } | EventKind::Shielded { .. })
            })
        });
        self.note_advantage(
            is_struck.contains(&true),
            can_act,
            rehearsal.simulation_and_world().1.tick(),
        );
        if is_frozen && !is_struck.contains(&true) {
            return;
        }

        // One jab leads to the next with no tick of freedom between.
        let player = rehearsal.fighter(PLAYER);
        let is_chained = matches!(self.phases[PLAYER], FramePhase::Active | FramePhase::Recovery)
            && player.frame() == 1
            && player.action() == before[0].as_deref()
            && player.subaction() != before[1].as_deref();
        if !can_act[PLAYER] && (could_act[PLAYER] || is_chained) {
            (self.phases[PLAYER], self.startup, self.total_frames) = (FramePhase::Free, None, 0);
        }
        self.phases = ports.map(|port| match self.phases[port] {
            _ if is_struck[port] => FramePhase::Stun,
            _ if could_act[port] && can_act[port] => FramePhase::Free,
            _ if rehearsal.state.hitboxes.iter().any(|hitbox| hitbox.port == port) => {
                FramePhase::Active
            }
            _ if could_act[port] => FramePhase::Startup,
            FramePhase::Free | FramePhase::Startup => FramePhase::Startup,
            FramePhase::Active | FramePhase::Recovery => FramePhase::Recovery,
            FramePhase::Stun => FramePhase::Stun,
        });
        if !matches!(self.phases[PLAYER], FramePhase::Free | FramePhase::Stun) {
            self.total_frames += 1;
            self.startup = self
                .startup
                .or((self.phases[PLAYER] == FramePhase::Active).then_some(self.total_frames));
        }

        if self.phases != [FramePhase::Free; 2] {
            match std::mem::take(&mut self.idle) {
                gap @ ..LULL if !self.cells.is_empty() => {
                    self.cells.extend((0..gap).map(|_| [FramePhase::Free; 2]))
                }
                _ => self.cells.clear(),
            }
            self.cells.push_back(self.phases);
            self.cells.drain(..self.cells.len().saturating_sub(METER_CELLS));
        } else {
            self.idle = self.idle.saturating_add(1);
        }
    }

    fn note_advantage(&mut self, is_hit: bool, can_act: [bool; 2], tick: u32) {
        if is_hit {
            (self.contact, self.advantage) = (Some([None; 2]), None);
        }
        let Some(free) = &mut self.contact else { return };
        *free = [PLAYER, DUMMY].map(|port| free[port].or(can_act[port].then_some(tick)));
        if let [Some(player), Some(dummy)] = *free {
            (self.contact, self.advantage) = (None, Some(i64::from(dummy) - i64::from(player)));
        }
    }
}
