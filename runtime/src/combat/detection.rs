//! Phase 4: finding which hitboxes touch which victims, and which may touch each other.
//!
//! In the broad phase, each bounding box is a proxy with an id. An entity's id is its slot, which
//! is its index in the world's pools. The attacks' ids follow the last slot. The players' fighters are
//! kept out of it and tested against every attack, so that no crowd of decoys can shield one.

use glam::Vec2;

use super::hit_records::{self, Target};
use super::{Attack, Combat, Hit, PlacedHurtbox};
use crate::builtins::fields::{GRABBABLE, ON_GROUND};
use crate::collision::Shape;
use crate::fair::{self, Culprit, Limit, defence, reach};
use crate::limits::HIT_TESTS_PER_PLAYER;
use crate::simulation::Tick;
use crate::work::{HIT_TEST_COST, OVERLAP_COST};
use crate::world::Pause;
use crate::{Capsule, Rect};

impl Capsule {
    pub(crate) fn shape(self) -> Shape {
        Shape::capsule(self.from, self.to, self.radius)
    }

    /// Returns the point of the capsule that is nearest to `point`.
    fn closest_point(self, point: Vec2) -> Vec2 {
        /// The floor on the squared length keeps a circle from dividing by 0.
        const MIN_LENGTH_SQUARED: f32 = 1e-6;
        let axis = self.to - self.from;
        let fraction =
            (point - self.from).dot(axis) / axis.length_squared().max(MIN_LENGTH_SQUARED);
        self.from.lerp(self.to, fraction.clamp(0.0, 1.0)).move_towards(point, self.radius)
    }
}

impl Combat {
    /// Fills `hits` and `clank_candidates`. Entities of one team do not clank, and hit each other only
    /// with `hits_allies`.
    pub(super) fn detect_hits(&mut self, tick: &mut Tick) {
        let slot_count = tick.world.entities.len();
        self.broad_phase.clear();
        self.hurtboxes.clear();
        self.fighter_bounds.clear();
        for slot in 0..slot_count {
            if tick.world.entities[slot].active {
                self.add_victim(tick, slot);
            }
        }
        for (id, attack) in (slot_count as u32..).zip(&self.attacks) {
            self.broad_phase.set_proxy(id, attack.shape().bounds());
        }
        self.broad_phase.update();

        self.clank_candidates.clear();
        self.counts.restart(HIT_TESTS_PER_PLAYER);
        for index in 0..self.attacks.len() {
            let bounds = self.attacks[index].shape().bounds();
            if bounds.is_finite() {
                self.test_against_fighters(tick, index, bounds);
                self.test_against_proxies(tick, index, bounds);
            }
        }
    }

    fn test_against_fighters(&mut self, tick: &Tick, attack_index: usize, bounds: Rect) {
        let attack = &self.attacks[attack_index];
        for &(slot, fighter_bounds) in &self.fighter_bounds {
            if bounds.intersects(fighter_bounds) && may_hit(tick, attack, slot) {
                self.work += HIT_TEST_COST;
                self.hits.extend(test_hit(tick, *attack, slot, &self.hurtboxes));
            }
        }
    }

    /// Tests an attack against the other entities and the earlier attacks, while its player has tests
    /// left. A query for each attack can stop there, whereas a list of all pairs could be huge.
    fn test_against_proxies(&mut self, tick: &Tick, attack_index: usize, bounds: Rect) {
        let attack = &self.attacks[attack_index];
        if self.counts.is_full(tick, attack.slot) {
            return;
        }
        self.broad_phase.query(bounds, |id| {
            self.work += OVERLAP_COST;
            let id = id as usize;
            if let Some(other_index) = id.checked_sub(tick.world.entities.len()) {
                if other_index < attack_index
                    && are_opponents(tick, self.attacks[other_index].slot, attack.slot)
                    && self.counts.add(tick, attack.slot)
                {
                    self.work += HIT_TEST_COST;
                    self.clank_candidates.push((other_index, attack_index));
                }
            } else if may_hit(tick, attack, id) && self.counts.add(tick, attack.slot) {
                self.work += HIT_TEST_COST;
                self.hits.extend(test_hit(tick, *attack, id, &self.hurtboxes));
            }
        });
    }

    /// Adds an entity's hurtboxes, and a box that covers them and its shield over the whole tick.
    fn add_victim(&mut self, tick: &mut Tick, slot: usize) {
        // Under fair play, a `freeze` is for show, and never makes a hit impossible to avoid.
        let is_frozen = tick.world.entities[slot].pause == Some(Pause::Freeze);
        if is_frozen && tick.setup.fighter_clamps(slot).is_some() {
            return;
        }
        let first = self.hurtboxes.len();
        let view = tick.view(slot);
        let is_exposed = defence::is_exposed(tick, slot);
        let hurtboxes = view.hurtboxes_except(if is_exposed { 0 } else { view.intangible_bones() });
        self.hurtboxes.extend(hurtboxes.map(|capsule| PlacedHurtbox { slot, capsule }));
        self.enlarge_small_hurtboxes(tick, slot, first);

        let hittable = capsules(&self.hurtboxes[first..]).chain(hittable_shield(tick, slot));
        if let Some(bounds) = hittable.map(|capsule| capsule.shape().bounds()).reduce(Rect::union) {
            // The entity has already moved, so the sweep goes back to where it began the tick.
            let swept = bounds.swept(-tick.world.entities[slot].displacement);
            if tick.setup.player_of_fighter(slot).is_none() {
                self.broad_phase.set_proxy(slot as u32, swept);
            } else if swept.is_finite() {
                self.fighter_bounds.push((slot, swept));
            }
        }
    }

    /// Under fair play, gives an extra hurtbox to a fighter whose own, from index `first` on, are too
    /// small. A fighter with none at all is dodging, which is allowed until it is exposed.
    fn enlarge_small_hurtboxes(&mut self, tick: &mut Tick, slot: usize, first: usize) {
        /// The size of an exposed fighter's extra hurtbox, if the rules set no least size.
        const EXPOSED_SIZE: f32 = 16.0;
        let Some(clamps) = tick.setup.fighter_clamps(slot) else { return };
        let is_exposed = defence::is_exposed(tick, slot);
        let Some(min_size) = clamps.least_hurtbox.or(is_exposed.then_some(EXPOSED_SIZE)) else {
            return;
        };
        if self.hurtboxes.len() == first && !is_exposed {
            return;
        }
        let view = tick.view(slot);
        let is_small = fair::hurtbox_size(capsules(&self.hurtboxes[first..])) < min_size;
        if is_small || is_exposed {
            let capsule = fair::circle_of_size(view.bounds().centre(), min_size);
            self.hurtboxes.push(PlacedHurtbox { slot, capsule });
        }
        if is_small && !is_exposed {
            fair::report(tick, slot, Limit::HurtboxSize, Culprit::Unknown);
        }
    }

    /// Drops the hits and the clanks that fair play finds too far from their attackers.
    pub(super) fn drop_out_of_reach(&mut self, tick: &mut Tick) {
        if tick.setup.outcome_limits.is_none() {
            return;
        }
        self.hits.retain(|hit| reach::allows_attack(tick, &hit.attack, hit.details.point));
        self.clank_candidates.retain(|&(first, second)| {
            let pair = [&self.attacks[first], &self.attacks[second]];
            pair.iter().all(|attack| reach::allows_attack(tick, attack, attack.centre))
        });
    }

    /// Keeps one hit for each hitbox group and victim, unless the group has hit that victim already,
    /// and moves the grabs to `grabs`. A hit on a shield is preferred, and then the lowest id.
    pub(super) fn keep_new_hits(&mut self, tick: &mut Tick) {
        // The first hit of a group to be recorded is the one that is kept. Later steps rely on this
        // order too: hits are merged by victim, and the attacker's slot breaks ties.
        self.hits.sort_by_key(|hit| {
            (hit.victim_slot, hit.attack.slot, !hit.is_shielded, hit.attack.hitbox.id)
        });
        self.hits.retain(|hit| {
            let target = Target::Entity(hit.details.victim);
            if !hit.attack.hitbox.grab {
                return hit_records::try_record_hit(tick, &hit.attack, target);
            }
            // A grab is recorded only when it takes hold, so that one that fails can try again.
            if !hit_records::has_hit(tick.world, &hit.attack, target) {
                self.grabs.push(*hit);
            }
            false
        });
    }
}

fn capsules(hurtboxes: &[PlacedHurtbox]) -> impl Iterator<Item = Capsule> {
    hurtboxes.iter().map(|hurtbox| hurtbox.capsule)
}

pub(crate) fn are_opponents(tick: &Tick, first_slot: usize, second_slot: usize) -> bool {
    let team = |slot: usize| {
        let side = tick.world.entities[slot].side;
        tick.setup.participants[usize::from(side)].team
    };
    team(first_slot) != team(second_slot)
}

fn may_hit(tick: &Tick, attack: &Attack, victim_slot: usize) -> bool {
    let hits_anyone_else = attack.hitbox.hits_allies && victim_slot != attack.slot;
    hits_anyone_else || are_opponents(tick, victim_slot, attack.slot)
}

fn hittable_shield(tick: &Tick, slot: usize) -> Option<Capsule> {
    let view = tick.view(slot);
    if view.intangible() || defence::is_exposed(tick, slot) { None } else { view.shield() }
}

/// Tests an attack against a victim's shield, and then against the victim's hurtboxes. A grab, wind
/// and an unblockable hit go through a shield. `hurtboxes` are those of all entities, in order of slot.
fn test_hit(
    tick: &Tick,
    attack: Attack,
    victim_slot: usize,
    hurtboxes: &[PlacedHurtbox],
) -> Option<Hit> {
    let hitbox = &attack.hitbox;
    let victim = tick.memory(victim_slot);
    let is_in_reach = if ON_GROUND.get(victim) { hitbox.hits_ground } else { hitbox.hits_air };
    let is_grabbable = GRABBABLE.get(victim) || defence::is_exposed(tick, victim_slot);
    if !is_in_reach || (hitbox.grab && !is_grabbable) {
        return None;
    }
    // The second sweep catches a victim who flew through the hitbox between two ticks.
    let victim_displacement = tick.world.entities[victim_slot].displacement;
    let sweeps = [attack.shape(), attack.shape_relative_to(victim_displacement)];
    let touches = |capsule: &Capsule| {
        let shape = capsule.shape();
        sweeps.iter().any(|sweep| sweep.contact(Vec2::ZERO, &shape).is_some())
    };
    let hit_on = |capsule: Capsule| {
        Hit::new(tick, attack, victim_slot, capsule.closest_point(attack.centre))
    };

    let can_be_shielded = !(hitbox.grab || hitbox.wind || hitbox.unblockable);
    if can_be_shielded
        && let Some(shield) = hittable_shield(tick, victim_slot)
        && touches(&shield)
    {
        return Some(Hit { is_shielded: true, ..hit_on(shield) });
    }
    let start = hurtboxes.partition_point(|hurtbox| hurtbox.slot < victim_slot);
    let end = hurtboxes.partition_point(|hurtbox| hurtbox.slot <= victim_slot);
    capsules(&hurtboxes[start..end]).find(touches).map(hit_on)
}
