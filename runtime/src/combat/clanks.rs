//! Attacks that are stopped before they hit: clanks between two hitboxes, and reflected shots.
//!
//! In a *clank*, two opposing hitboxes meet, and each is stopped unless it is much the stronger.

use glam::Vec2;

use super::hit_records::{self, Target};
use super::{Attack, Combat, Hit, PendingHook};
use crate::EventKind;
use crate::builtins::fields::{CLANKS_IN_AIR, DAMAGE_SCALE, FACING, ON_GROUND, OWNER, VELOCITY};
use crate::builtins::{Hook, HookDetails};
use crate::simulation::Tick;

/// The highest `damage_scale` that a shot can reach by being reflected again and again.
const MAX_REFLECTED_DAMAGE_SCALE: f32 = 1000.0;

impl Combat {
    /// Stops the attacks that clank with each other, taking first the pairs whose hitbox ids have
    /// the lowest sum. A group clanks once with each opponent, so its lowest id counts, as in a
    /// hit.
    pub(super) fn resolve_clanks(&mut self, tick: &mut Tick) {
        let attacks = &self.attacks;
        self.clank_candidates.sort_unstable_by_key(|&(first, second)| {
            let id_sum = i64::from(attacks[first].hitbox.id) + i64::from(attacks[second].hitbox.id);
            (id_sum, first, second)
        });
        for &(first, second) in &self.clank_candidates {
            let first = &attacks[first];
            let second = &attacks[second];
            let clanks = can_clank(tick, first, second)
                && can_clank(tick, second, first)
                && first.shape().contact(Vec2::ZERO, &second.shape()).is_some();
            if clanks {
                stop_unless_stronger(tick, first, second, &mut self.pending_hooks);
                stop_unless_stronger(tick, second, first, &mut self.pending_hooks);
                let position = first.centre.midpoint(second.centre);
                tick.emit(first.slot, EventKind::Clank { position });
            }
        }
    }

    /// Carries out each `reflect` that an `incoming` hook asked for. If two victims reflect one shot,
    /// the first counts.
    pub(super) fn reflect_shots(&mut self, tick: &mut Tick) {
        for hit in &self.hits {
            let Some(damage_scale) = hit.details.reflect_damage_scale else { continue };
            let shot = hit.details.attacker;
            let is_already_reflected =
                self.pending_hooks.iter().any(|pending| pending.is_for(shot, Hook::Reflected));
            let are_both_alive =
                tick.world.is_alive(shot) && tick.world.is_alive(hit.details.victim);
            if are_both_alive && !is_already_reflected {
                reflect_shot(tick, hit, damage_scale);
                self.pending_hooks.push(PendingHook::new(
                    shot,
                    Hook::Reflected,
                    HookDetails::default(),
                ));
            }
        }
    }
}

/// Whether `attack` is able to clank, and has not already hit or clanked with the other's entity.
fn can_clank(tick: &Tick, attack: &Attack, other: &Attack) -> bool {
    let memory = tick.memory(attack.slot);
    attack.hitbox.clank
        && !attack.hitbox.grab
        && !attack.hitbox.wind
        && (ON_GROUND.get(memory) || CLANKS_IN_AIR.get(memory))
        && !hit_records::has_hit(tick.world, attack, Target::Entity(tick.world.handle(other.slot)))
}

/// Stops `attack`, unless its damage beats the other's by the clank margin. A group that is stopped
/// is recorded as having hit the other's entity, and so cannot go on to hit it.
fn stop_unless_stronger(
    tick: &mut Tick,
    attack: &Attack,
    other: &Attack,
    pending_hooks: &mut Vec<PendingHook>,
) {
    let rules = &tick.setup.config.rules;
    let damage = other.hitbox.damage;
    if attack.hitbox.damage - damage < rules.clank_margin {
        let opponent = tick.world.handle(other.slot);
        hit_records::try_record_hit(tick, attack, Target::Entity(opponent));
        // A clank ignores the hitboxes' own `hitlag` multipliers.
        let multiplier = 1.0;
        tick.apply_hitlag(attack.slot, rules.hitlag(damage, multiplier));
        let details = HookDetails {
            attacker: opponent,
            damage,
            hitbox: attack.hitbox,
            ..HookDetails::default()
        };
        pending_hooks.push(PendingHook::new(tick.world.handle(attack.slot), Hook::Clank, details));
    }
}

/// Sends the attacker of `hit` back the way that it came, to fight for the victim's side.
fn reflect_shot(tick: &mut Tick, hit: &Hit, damage_scale: f32) {
    let shot_slot = hit.attack.slot;
    let memory = tick.memory_mut(shot_slot);
    // Velocity is relative to facing, so turning round reverses its `x`, and only `y` needs
    // negating. Adding 0 turns -0 into 0, since traces and hashes tell the two apart.
    FACING.set(memory, -FACING.get(memory));
    VELOCITY.set(memory, VELOCITY.get(memory) * Vec2::new(1.0, -1.0) + 0.0);
    let total_scale = DAMAGE_SCALE.get(memory) * damage_scale;
    DAMAGE_SCALE.set(memory, total_scale.clamp(0.0, MAX_REFLECTED_DAMAGE_SCALE));
    OWNER.set(memory, hit.details.victim);
    tick.world.entities[shot_slot].side = tick.world.entities[hit.victim_slot].side;
    hit_records::forget_attacker(tick.world, hit.details.attacker);
    tick.emit(hit.victim_slot, EventKind::Clank { position: hit.details.point });
}
