//! The frame meter, which shows what each fighter was doing on each tick of the latest exchange.
//!
//! *Hitlag* is the freeze of both fighters when a hit lands. An *action* is a fighter's state, and
//! a *subaction* is the timeline that it is playing. Each pair is indexed by port, with the player
//! first.

use std::collections::VecDeque;
use std::mem;

use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{EventKind, Input};

use super::{DUMMY, PLAYER};

/// How many ticks the meter shows.
pub const METER_CELLS: usize = 80;
/// Once both fighters have been free for this long, the next move clears the meter.
const IDLE_TICKS_TO_CLEAR: u32 = 12;

const PORTS: [usize; 2] = [PLAYER, DUMMY];
const BOTH_FREE: [FramePhase; 2] = [FramePhase::Free; 2];

/// What a fighter is doing on one tick. The meter's legend shows the variants' names.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FramePhase {
    /// The fighter can act.
    #[default]
    Free,
    /// The fighter cannot act, and its move has had no hitbox yet.
    Startup,
    /// The fighter has a hitbox out.
    Active,
    /// The fighter cannot act, and its move has had a hitbox.
    Recovery,
    /// The fighter is in hitstun or shieldstun.
    Stun,
}

/// The phases of the latest exchange, and the frame data that has been measured from them.
#[derive(Clone, Default)]
pub struct FrameMeter {
    /// The player's phase and the dummy's on each tick, with the oldest first. Ticks of hitlag are left
    /// out, as they are in frame data.
    pub cells: VecDeque<[FramePhase; 2]>,
    /// The first active frame of the player's latest move.
    pub startup: Option<u32>,
    /// The length so far of the player's latest move.
    pub total_frames: u32,
    /// How many ticks before the dummy the player could act, after the latest hit on either.
    pub advantage: Option<i64>,
    /// Each fighter's phase on the latest tick.
    phases: [FramePhase; 2],
    /// The first tick after the latest hit on which each fighter could act, as far as that is known.
    /// The pair exists only while the advantage is being measured.
    actionable_ticks: Option<[Option<u32>; 2]>,
    /// How long both fighters have been free. These ticks become cells only if a move soon follows.
    idle_ticks: u32,
}

/// What the meter observes of one fighter over one tick.
#[derive(Clone, Copy)]
struct Observation {
    could_act_before: bool,
    can_act_after: bool,
    /// Whether the fighter was hit, on its body or on its shield.
    was_hit: bool,
    has_hitbox: bool,
}

impl Observation {
    /// Observes a fighter just after a tick that was played with `inputs`.
    fn new(
        sandbox: &mut Sandbox,
        port: usize,
        inputs: &[Input],
        could_act_before: bool,
    ) -> Observation {
        let can_act_after = sandbox.can_act(port, inputs);
        let handle = sandbox.fighter(port).handle();
        let was_hit = sandbox.state.events.iter().any(|event| {
            event.entity == handle
                && matches!(event.kind, EventKind::Hit { .. } | EventKind::Shielded { .. })
        });
        let has_hitbox = sandbox.state.hitboxes.iter().any(|hitbox| hitbox.port == port);
        Observation { could_act_before, can_act_after, was_hit, has_hitbox }
    }

    /// Returns the fighter's phase on this tick, given its phase on the one before.
    fn phase(self, previous: FramePhase) -> FramePhase {
        if self.was_hit {
            FramePhase::Stun
        } else if self.could_act_before && self.can_act_after {
            FramePhase::Free
        } else if self.has_hitbox {
            FramePhase::Active
        } else if self.could_act_before {
            FramePhase::Startup
        } else {
            match previous {
                FramePhase::Free | FramePhase::Startup => FramePhase::Startup,
                FramePhase::Active | FramePhase::Recovery => FramePhase::Recovery,
                FramePhase::Stun => FramePhase::Stun,
            }
        }
    }
}

impl FrameMeter {
    /// Plays a tick, and measures it. The meter steps the sandbox itself because it must look at the
    /// fighters both before and after.
    pub(super) fn step(&mut self, sandbox: &mut Sandbox, inputs: [Input; 2]) {
        let could_act = PORTS.map(|port| sandbox.can_act(port, &inputs));
        let player = sandbox.fighter(PLAYER);
        let is_hitlag = player.hitlag() > 0;
        let previous_action = player.action().map(String::from);
        let previous_subaction = player.subaction().map(String::from);

        sandbox.step(&inputs);

        let observations =
            PORTS.map(|port| Observation::new(sandbox, port, &inputs, could_act[port]));
        let was_either_hit = observations.iter().any(|observation| observation.was_hit);
        if was_either_hit {
            self.actionable_ticks = Some([None; 2]);
            self.advantage = None;
        }
        self.measure_advantage(&observations, sandbox.view().world.tick());
        // Hitlag makes no cell, unless a new hit lands during it.
        if is_hitlag && !was_either_hit {
            return;
        }

        // One jab leads to the next with no free tick between, so only its subaction shows the change.
        let player = sandbox.fighter(PLAYER);
        let is_follow_up = matches!(self.phases[PLAYER], FramePhase::Active | FramePhase::Recovery)
            && player.frame() == 1
            && player.action() == previous_action.as_deref()
            && player.subaction() != previous_subaction.as_deref();
        if !observations[PLAYER].can_act_after && (could_act[PLAYER] || is_follow_up) {
            self.start_player_move();
        }

        self.phases = PORTS.map(|port| observations[port].phase(self.phases[port]));
        self.count_player_frame();
        self.add_cell();
    }

    /// Notes which fighters can act again after a hit, and sets the advantage once both can.
    fn measure_advantage(&mut self, observations: &[Observation; 2], tick: u32) {
        let Some(actionable_ticks) = &mut self.actionable_ticks else { return };
        for port in PORTS {
            if observations[port].can_act_after {
                actionable_ticks[port].get_or_insert(tick);
            }
        }
        if let [Some(player_tick), Some(dummy_tick)] = *actionable_ticks {
            self.advantage = Some(i64::from(dummy_tick) - i64::from(player_tick));
            self.actionable_ticks = None;
        }
    }

    fn start_player_move(&mut self) {
        self.phases[PLAYER] = FramePhase::Free;
        self.startup = None;
        self.total_frames = 0;
    }

    /// Counts the latest tick toward the player's move, if the player is in one.
    fn count_player_frame(&mut self) {
        match self.phases[PLAYER] {
            FramePhase::Free | FramePhase::Stun => {}
            FramePhase::Startup | FramePhase::Recovery => self.total_frames += 1,
            FramePhase::Active => {
                self.total_frames += 1;
                self.startup.get_or_insert(self.total_frames);
            }
        }
    }

    /// Adds the latest tick's phases to the cells, unless both fighters are free.
    fn add_cell(&mut self) {
        if self.phases == BOTH_FREE {
            self.idle_ticks = self.idle_ticks.saturating_add(1);
            return;
        }
        let idle_ticks = mem::take(&mut self.idle_ticks);
        if idle_ticks >= IDLE_TICKS_TO_CLEAR {
            self.cells.clear();
        } else if !self.cells.is_empty() {
            for _ in 0..idle_ticks {
                self.cells.push_back(BOTH_FREE);
            }
        }
        self.cells.push_back(self.phases);
        while self.cells.len() > METER_CELLS {
            self.cells.pop_front();
        }
    }
}
