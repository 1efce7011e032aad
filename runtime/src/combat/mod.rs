//! Phases 4 and 5: all hits are found, and only then applied, so that equal attacks trade.

mod apply;
mod clanks;
mod find;
pub(crate) mod grabs;
mod knockback;
mod memory;
mod staling;
mod strikes;

use glam::Vec2;

use crate::builtins::{Hook, HookDetails};
use crate::collision::SweepAndPrune;
use crate::simulation::{Setup, Tick};
use crate::{Capsule, Handle};

pub(crate) use memory::Struck;
pub(crate) use staling::{RecentMoves, Staleness};
pub(crate) use strikes::{Strike, Trail};

/// Working space for the hit test. Between ticks, `strikes` is what the last one tested.
#[derive(Debug)]
pub(crate) struct Combat {
    pub(crate) strikes: Vec<Strike>,
    /// In order of slot.
    hurtboxes: Vec<(usize, Capsule)>,
    broad_phase: SweepAndPrune,
    /// Pairs of indices into `strikes`.
    meetings: Vec<(usize, usize)>,
    touches: Vec<Touch>,
    grabs: Vec<Touch>,
    /// The hooks to run once every hit is applied.
    news: Vec<(Handle, Hook, HookDetails)>,
}

/// A hitbox on a victim.
#[derive(Clone, Copy, Debug)]
struct Touch {
    strike: Strike,
    victim: usize,
    shielded: bool,
    position: Vec2,
    details: HookDetails,
}

impl Touch {
    fn new(tick: &Tick, strike: Strike, victim: usize, position: Vec2) -> Touch {
        let details = HookDetails {
            attacker: tick.world.handle(strike.slot),
            victim: tick.world.handle(victim),
            hitbox_id: strike.hitbox.id,
            damage: strike.hitbox.damage * staling::freshness(tick, strike.slot),
            ..HookDetails::default()
        };
        Touch { strike, victim, shielded: false, position, details }
    }
}

impl Combat {
    pub(crate) fn new(setup: &Setup) -> Combat {
        let room = setup.room();
        Combat {
            strikes: Vec::with_capacity(room),
            hurtboxes: Vec::with_capacity(2 * room),
            broad_phase: setup.broad_phase(),
            meetings: Vec::with_capacity(room),
            touches: Vec::with_capacity(room),
            grabs: Vec::with_capacity(room),
            news: Vec::with_capacity(room),
        }
    }

    pub(crate) fn run(&mut self, tick: &mut Tick) {
        memory::count_down(tick);
        strikes::place(tick, &mut self.strikes);
        if !self.strikes.is_empty() {
            self.find_touches(tick);
            self.clank(tick);
            self.keep_new_touches(tick);
            self.break_blocks(tick);
            self.ask_victims(tick);
        }
        // A hook may throw. Each throw ends a hold, so this ends too.
        loop {
            self.add_throws(tick);
            self.apply_touches(tick);
            self.apply_grabs(tick);
            if self.news.is_empty() {
                break;
            }
            self.run_hooks(tick);
        }
        grabs::reconcile(tick);
        memory::forget_finished_swings(tick);
    }

    /// Runs `on incoming`, and drops what it vetoes.
    fn ask_victims(&mut self, tick: &mut Tick) {
        if self.touches.is_empty() {
            return;
        }
        tick.late_phase(|tick| {
            for touch in &mut self.touches {
                touch.details = tick.tell(touch.victim, Hook::Incoming, touch.details);
            }
        });
        self.reflect(tick);
        self.touches.retain(|touch| !touch.details.vetoed && is_alive(tick, touch.details.victim));
    }

    /// In the order of [`Hook::ALL`], so every attacker's comes before any victim's.
    fn run_hooks(&mut self, tick: &mut Tick) {
        tick.late_phase(|tick| {
            for wanted in Hook::ALL {
                for &(handle, hook, details) in self.news.iter().filter(|news| news.1 == wanted) {
                    if let Some(slot) = handle.resolve(&tick.world.slots) {
                        tick.tell(slot, hook, details);
                    }
                }
            }
        });
        self.news.clear();
    }
}

fn is_alive(tick: &Tick, handle: Handle) -> bool {
    handle.resolve(&tick.world.slots).is_some()
}
