//! Limits on what one player does to a rival's fighter: damage, knockback, and how long it is held.

use glam::Vec2;

use super::state::Rivalry;
use super::{Culprit, Limit, OutcomeLimits, flight, reach, report};
use crate::builtins::fields::{LAUNCH, flip_by_facing};
use crate::combat::{Hit, grabs};
use crate::simulation::Tick;
use crate::{Handle, movement};

/// Statuses work for this many ticks after a hit or a grab between two players, whichever landed it.
const CONTACT_TICKS: u16 = 600;
/// Solid entities that have pushed a rival too far stop being terrain for this many ticks.
const SOLIDS_OFF_TICKS: u8 = 120;

/// A player who acts on the fighter of another, in a match that limits outcomes.
#[derive(Clone, Copy)]
pub(super) struct Rivals<'a> {
    pub(super) limits: &'a OutcomeLimits,
    pub(super) attacker: usize,
    pub(super) victim: usize,
}

impl<'a> Rivals<'a> {
    /// Returns `None` unless outcomes are limited, and `victim_slot` is another player's fighter.
    pub(super) fn of(tick: &Tick<'a>, slot: usize, victim_slot: usize) -> Option<Rivals<'a>> {
        let limits = tick.setup.outcome_limits.as_ref()?;
        let attacker = tick.setup.player_of_slot(slot);
        let victim = tick.setup.player_of_fighter(victim_slot)?;
        (attacker != victim).then_some(Rivals { limits, attacker, victim })
    }

    pub(super) fn of_hit(tick: &Tick<'a>, hit: &Hit) -> Option<Rivals<'a>> {
        Rivals::of(tick, hit.attack.slot, hit.victim_slot)
    }

    pub(super) fn state<'t>(self, tick: &'t mut Tick) -> &'t mut Rivalry {
        tick.world.optional.fair_play.rivalry(self.attacker, self.victim)
    }

    /// Returns how much of some damage may be dealt, and counts that. All that one player deals to a
    /// victim on one tick counts as one hit.
    pub(super) fn take_damage(self, tick: &mut Tick, damage: f32) -> f32 {
        let clamps = tick.setup.config.rules.fair_play.as_ref();
        let most_in_a_hit = clamps.and_then(|clamps| clamps.damage.max).unwrap_or(f32::MAX);
        let state = self.state(tick);
        let wanted = damage.min(most_in_a_hit - state.damage_this_tick).max(0.0);
        let allowed = state.damage.take(self.limits.damage, wanted);
        state.damage_this_tick += allowed;
        allowed
    }

    /// Lets each of the two players' statuses work on the other for a while.
    pub(super) fn note_contact(self, tick: &mut Tick) {
        let state = &mut tick.world.optional.fair_play;
        state.rivalry(self.attacker, self.victim).contact_ticks = CONTACT_TICKS;
        state.rivalry(self.victim, self.attacker).contact_ticks = CONTACT_TICKS;
    }

    /// Counts pixels that the victim is carried or pushed as knockback, and returns whether they are
    /// allowed. If not, this reports the limit for the entity in `slot`.
    fn allows_carry(self, tick: &mut Tick, slot: usize, pixels: f32) -> bool {
        let is_allowed = self.state(tick).knockback.take_all(self.limits.knockback, pixels);
        if !is_allowed {
            report(tick, slot, Limit::Knockback, Culprit::Unknown);
        }
        is_allowed
    }
}

/// Whether a hit or a grab may land, given how long its player has already held the victim.
pub(crate) fn allows_hold(tick: &mut Tick, hit: &Hit) -> bool {
    let Some(rivals) = Rivals::of_hit(tick, hit) else { return true };
    if rivals.state(tick).hold.refuses() {
        report(tick, hit.attack.slot, Limit::Hold, hit.attack.hitbox.culprit());
        return false;
    }
    rivals.note_contact(tick);
    true
}

/// Lowers a hit's damage to what its player may still deal. Returns false if the hit must miss,
/// because none of its damage is allowed.
pub(crate) fn limit_damage(tick: &mut Tick, hit: &mut Hit) -> bool {
    let Some(rivals) = Rivals::of_hit(tick, hit) else { return true };
    let damage = hit.details.damage;
    let allowed = rivals.take_damage(tick, damage);
    if allowed >= damage {
        return true;
    }
    report(tick, hit.attack.slot, Limit::Damage, hit.attack.hitbox.culprit());
    hit.details.damage = allowed;
    // Knockback grows with the hitbox's damage, which the penalty for repeating a move leaves alone.
    hit.attack.hitbox.damage *= allowed / damage;
    allowed > 0.0
}

/// Weakens a hit's launch to what its player may still give.
///
/// A hit costs its knockback on a middleweight at 0 percent, so a knockout at a high percent costs no
/// more. A launch replaces the last one, so only the part that changes the victim's speed is counted.
pub(crate) fn limit_launch(tick: &mut Tick, hit: &mut Hit) {
    let Some(rivals) = Rivals::of_hit(tick, hit) else { return };
    let rules = &tick.setup.config.rules;
    let hitbox = &hit.attack.hitbox;
    let velocity = hit.details.velocity;
    if velocity == Vec2::ZERO {
        return;
    }
    let strength = if hitbox.drag {
        // A drag's speed has nothing to do with its hitbox's knockback.
        velocity.length() / rules.launch_speed
    } else {
        rules.reference_knockback(hitbox.damage, hitbox.knockback_params())
    };
    let victim = tick.memory(hit.victim_slot);
    let old_launch = flip_by_facing(victim, LAUNCH.get(victim));
    let speed_already = old_launch.dot(velocity.normalize_or_zero()).max(0.0);
    let added_share = (1.0 - speed_already / velocity.length()).max(0.0);
    let cost = strength * added_share;

    let paid = rivals.state(tick).knockback.take(rivals.limits.knockback, cost);
    if paid < cost {
        report(tick, hit.attack.slot, Limit::Knockback, hitbox.culprit());
        let scale = 1.0 - added_share * (1.0 - paid / cost);
        hit.details.velocity *= scale;
        hit.details.knockback *= scale;
        hit.details.hitstun = (hit.details.hitstun as f32 * scale) as i32;
    }
}

/// Records a hit that has been applied, with its victim's hitlag.
pub(crate) fn note_hit(tick: &mut Tick, hit: &Hit) {
    let Some(rivals) = Rivals::of_hit(tick, hit) else { return };
    if hit.attack.hitbox.wind {
        flight::note_wind(tick, rivals.victim, hit.details.velocity);
        return;
    }
    let hitlag = tick.setup.config.rules.hitlag(hit.details.damage, hit.attack.hitbox.hitlag);
    let hitstun = hit.details.hitstun.min(u16::MAX.into()) as u16;
    let state = rivals.state(tick);
    state.stun_ticks = state.stun_ticks.max(hitlag.saturating_add(hitstun));
    flight::note_hit(tick, rivals.victim, hit);
}

/// Counts this tick against each player who has a rival grabbed or stunned. A grab ends if it has
/// lasted too long, or has carried its victim too far.
pub(crate) fn limit_holds(tick: &mut Tick) {
    if tick.setup.outcome_limits.is_none() {
        return;
    }
    for victim in tick.setup.players() {
        let victim_slot = victim.fighter_slot;
        let holder_slot = tick.world.entities[victim_slot].held_by.resolve(&tick.world.slots);
        for (player, attacker) in tick.setup.players().iter().enumerate() {
            let Some(rivals) = Rivals::of(tick, attacker.fighter_slot, victim_slot) else {
                continue;
            };
            match holder_slot.filter(|&slot| tick.setup.player_of_slot(slot) == player) {
                Some(slot) => limit_grab(tick, rivals, slot, victim_slot),
                None if rivals.state(tick).stun_ticks > 0 => {
                    // Hitstun that has begun runs its course. Running out only refuses the next hits.
                    rivals.state(tick).hold.take(rivals.limits.hold, 1.0);
                }
                None => {}
            }
        }
    }
}

fn limit_grab(tick: &mut Tick, rivals: Rivals, holder_slot: usize, victim_slot: usize) {
    rivals.note_contact(tick);
    rivals.state(tick).stun_ticks = 0;
    let has_time = rivals.state(tick).hold.take_all(rivals.limits.hold, 1.0);
    if !has_time {
        report(tick, holder_slot, Limit::Hold, Culprit::Unknown);
    }
    let start = tick.scratch.fair_play.0[rivals.victim].position;
    let carried = tick.view(victim_slot).position().distance(start);
    let max_gap = rivals.limits.reach.gap + rivals.limits.reach.projectile_speed;
    let may_carry = reach::allows_gap(tick, holder_slot, victim_slot, max_gap, Culprit::Unknown)
        && rivals.allows_carry(tick, holder_slot, carried);
    if !may_carry {
        movement::redo_move(tick, victim_slot, start, Vec2::ZERO);
    }
    if !has_time || !may_carry {
        tick.world.entities[victim_slot].held_by = Handle::NONE;
        grabs::clear_broken_holds(tick.world);
    }
}

/// Whether an entity may jostle another. A spawned entity's push on a rival counts as knockback.
pub(crate) fn allows_jostle(tick: &mut Tick, slot: usize, other_slot: usize) -> bool {
    let Some(rivals) = Rivals::of(tick, slot, other_slot) else { return true };
    if tick.setup.player_of_fighter(slot).is_some() {
        return true;
    }
    let pixels = tick.setup.config.rules.push_speed;
    reach::allows_touch(tick, slot, other_slot) && rivals.allows_carry(tick, slot, pixels)
}

/// Whether the terrain may move a fighter by some pixels. If rivals' solid entities touch it, the move
/// counts as their knockback, and those that have none left stop being terrain for a while.
pub(crate) fn allows_terrain_push(tick: &mut Tick, victim_slot: usize, pixels: f32) -> bool {
    if tick.setup.outcome_limits.is_none() || pixels == 0.0 {
        return true;
    }
    let body = tick.view(victim_slot).bounds().expanded(1.0);
    for index in 0..tick.world.solids.len() {
        let solid = tick.world.solids[index];
        if let Some(slot) = solid.handle.resolve(&tick.world.slots)
            && let Some(rivals) = Rivals::of(tick, slot, victim_slot)
            && tick.view(slot).bounds().intersects(body)
        {
            if rivals.allows_carry(tick, slot, pixels) {
                return true;
            }
            tick.world.optional.fair_play.fighters[rivals.attacker].solids_off_ticks =
                SOLIDS_OFF_TICKS;
            return false;
        }
    }
    true
}

/// Whether an entity that is `solid` or `one_way` may be terrain on this tick.
pub(crate) fn allows_solid(tick: &mut Tick, slot: usize) -> bool {
    let Some(limits) = &tick.setup.outcome_limits else { return true };
    let state = &tick.world.optional.fair_play;
    if state.fighters[tick.setup.player_of_slot(slot)].solids_off_ticks > 0 {
        return false;
    }
    let corners = tick.view(slot).bounds().corners();
    let is_in_reach =
        corners.iter().all(|corner| corner.distance(state.anchors[slot]) <= limits.reach.max);
    if !is_in_reach {
        report(tick, slot, Limit::Reach, Culprit::Unknown);
    }
    is_in_reach
}
