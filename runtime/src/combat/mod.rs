//! Phases 4 and 5 of a tick: hit detection, and what hits do.
//!
//! All of a tick's hits are found before any is applied, so that simultaneous attacks trade.
//!
//! - `attacks` places the hitboxes on the stage, and `detection` finds what they touch.
//! - `hit_records` remembers what each has hit already, and `clanks` stops those that meet.
//! - `apply` carries out hits, with the formulas of `knockback`.
//! - `staling` weakens a move that lands often.
//! - `grabs` has holds and throws, and `blocks` has hits on breakable terrain.

mod apply;
mod attacks;
mod blocks;
mod clanks;
mod detection;
pub(crate) mod grabs;
mod hit_records;
mod knockback;
mod player_counts;
mod staling;

use glam::Vec2;

use crate::builtins::{Hook, HookDetails};
use crate::collision::SweepAndPrune;
use crate::fair::resistance::{self, Resistance};
use crate::fair::{self, Culprit};
use crate::hitbox::Hitbox;
use crate::simulation::{Setup, Tick};
use crate::{Capsule, Handle, Rect};
use apply::Armor;
use blocks::BlockHit;
use player_counts::PlayerCounts;

pub(crate) use attacks::{Attack, PreviousHitbox};
pub(crate) use detection::are_opponents;
pub(crate) use hit_records::{HitRecord, forget_attacker};
pub(crate) use staling::{RecentMoves, Staleness};

/// The most damage that a hit can deal, and the highest that an entity's percent can get.
pub(crate) const MAX_DAMAGE: f32 = 999.0;

/// The combat system, with its scratch space.
#[derive(Debug)]
pub(crate) struct Combat {
    /// The hitboxes of the hit test. Between ticks, these are the ones that the last tick tested.
    pub(crate) attacks: Vec<Attack>,
    /// The throws that have landed on this tick, for tools to read.
    pub(crate) throws: Vec<Attack>,
    /// Every active entity's hurtboxes, in order of slot (the entity's index in the world's pools).
    hurtboxes: Vec<PlacedHurtbox>,
    /// The slot of each player's fighter that can be hit, and the box that it swept on this tick.
    fighter_bounds: Vec<(usize, Rect)>,
    broad_phase: SweepAndPrune,
    /// The pairs of opposing attacks whose bounds overlap, as indices into `attacks`.
    clank_candidates: Vec<(usize, usize)>,
    counts: PlayerCounts,
    /// The work of every hit test so far, in instructions.
    pub(crate) work: u64,
    block_hits: Vec<BlockHit>,
    hits: Vec<Hit>,
    grabs: Vec<Hit>,
    /// The hooks to run once every hit has been applied.
    pending_hooks: Vec<PendingHook>,
}

/// A hurtbox, placed on the stage.
#[derive(Clone, Copy, Debug)]
struct PlacedHurtbox {
    slot: usize,
    capsule: Capsule,
}

/// An attack that touches a victim.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) attack: Attack,
    pub(crate) victim_slot: usize,
    is_shielded: bool,
    pub(crate) details: HookDetails,
    /// How fair play charges the victim's `incoming` hook for resisting the hit.
    pub(crate) resistance: Resistance,
}

impl Hit {
    /// Makes an unshielded hit with its damage staled, and its knockback not yet worked out.
    fn new(tick: &Tick, attack: Attack, victim_slot: usize, point: Vec2) -> Hit {
        let details = HookDetails {
            attacker: tick.world.handle(attack.slot),
            victim: tick.world.handle(victim_slot),
            hitbox: attack.hitbox,
            damage: attack.hitbox.damage * staling::damage_multiplier(tick, attack.slot),
            point,
            ..HookDetails::default()
        };
        let resistance = Resistance::of_hook(tick, attack.slot, victim_slot);
        Hit { attack, victim_slot, is_shielded: false, details, resistance }
    }

    /// Takes a hitbox that a hook may have changed with `scale_hit`, within the limits of fair play.
    fn rescale(&mut self, tick: &mut Tick, scaler_slot: usize, mut hitbox: Hitbox) {
        if hitbox == self.attack.hitbox {
            return;
        }
        if let Some(limit) = tick.setup.config.rules.clamp_hitbox(&mut hitbox) {
            fair::report(tick, scaler_slot, limit, Culprit::Unknown);
        }
        self.attack.hitbox = hitbox;
        self.details.hitbox = hitbox;
        self.details.damage = hitbox.damage * staling::damage_multiplier(tick, self.attack.slot);
    }
}

#[derive(Clone, Copy, Debug)]
struct PendingHook {
    entity: Handle,
    hook: Hook,
    details: HookDetails,
}

impl PendingHook {
    fn new(entity: Handle, hook: Hook, details: HookDetails) -> PendingHook {
        PendingHook { entity, hook, details }
    }

    fn is_for(&self, entity: Handle, hook: Hook) -> bool {
        self.entity == entity && self.hook == hook
    }
}

impl Combat {
    pub(crate) fn new(setup: &Setup) -> Combat {
        let capacity = setup.scratch_capacity();
        Combat {
            attacks: Vec::with_capacity(capacity),
            throws: Vec::with_capacity(setup.players().len()),
            hurtboxes: Vec::with_capacity(2 * capacity),
            fighter_bounds: Vec::with_capacity(setup.players().len()),
            broad_phase: setup.new_broad_phase(),
            clank_candidates: Vec::with_capacity(capacity),
            counts: PlayerCounts::new(setup),
            work: 0,
            block_hits: Vec::with_capacity(capacity),
            hits: Vec::with_capacity(capacity),
            grabs: Vec::with_capacity(capacity),
            pending_hooks: Vec::with_capacity(capacity),
        }
    }

    pub(crate) fn run(&mut self, tick: &mut Tick) {
        self.throws.clear();
        hit_records::count_down_rehits(tick.world);
        attacks::collect_attacks(tick, &mut self.attacks, &mut self.counts);
        if !self.attacks.is_empty() {
            self.detect_hits(tick);
            self.drop_out_of_reach(tick);
            self.resolve_clanks(tick);
            self.keep_new_hits(tick);
            self.damage_blocks(tick);
            self.run_incoming_hooks(tick);
        }
        // A hook may throw, which makes another hit. Each throw ends a hold, so the loop ends too.
        loop {
            self.add_throws(tick);
            self.apply_hits(tick);
            self.apply_grabs(tick);
            if self.pending_hooks.is_empty() {
                break;
            }
            self.run_pending_hooks(tick);
        }
        grabs::clear_broken_holds(tick.world);
        hit_records::forget_finished_swings(tick.world);
    }

    /// Runs each attacker's `outgoing` hook and then each victim's `incoming` hook, and drops the
    /// hits that are vetoed or reflected.
    fn run_incoming_hooks(&mut self, tick: &mut Tick) {
        if self.hits.is_empty() {
            return;
        }
        tick.run_late_phase(|tick| {
            for hit in &mut self.hits {
                let answer = tick.run_hook(hit.attack.slot, Hook::Outgoing, hit.details);
                hit.details.vetoed = answer.vetoed;
                hit.rescale(tick, hit.attack.slot, answer.hitbox);
            }
            for hit in self.hits.iter_mut().filter(|hit| !hit.details.vetoed) {
                // The hook is told what the hit would do. It may change that, as by raising `armor`,
                // so the launch is worked out again when the hit is applied.
                let mut forecast = *hit;
                apply::compute_launch(tick, &mut forecast, Armor::Counts);
                let answer = tick.run_hook(hit.victim_slot, Hook::Incoming, forecast.details);
                if resistance::allows_answer(tick, hit, &answer) {
                    hit.details.vetoed = answer.vetoed;
                    hit.details.reflect_damage_scale = answer.reflect_damage_scale;
                    hit.rescale(tick, hit.victim_slot, answer.hitbox);
                }
            }
        });
        self.reflect_shots(tick);
        self.hits.retain(|hit| !hit.details.vetoed && tick.world.is_alive(hit.details.victim));
    }

    /// Runs the hooks in the order of [`Hook::ALL`], so every attacker's comes before any victim's.
    /// A hit's status is inflicted here too, as if by the attacker's `hit` hook.
    fn run_pending_hooks(&mut self, tick: &mut Tick) {
        tick.run_late_phase(|tick| {
            for hook in Hook::ALL {
                for pending in self.pending_hooks.iter().filter(|pending| pending.hook == hook) {
                    if let Some(slot) = pending.entity.resolve(&tick.world.slots) {
                        let HookDetails { victim, hitbox, .. } = pending.details;
                        if hook == Hook::Hit
                            && let Some(kind) = hitbox.effects.inflicted_kind()
                        {
                            tick.machine(slot).inflict(victim, Some(kind));
                        }
                        tick.run_hook(slot, hook, pending.details);
                    }
                }
            }
        });
        self.pending_hooks.clear();
    }
}
