//! Phase 4: which hitboxes touch which victims, and each other.

use glam::Vec2;

use super::memory::Target;
use super::{Combat, Strike, Touch};
use crate::builtins::fields::GRABBABLE;
use crate::collision::{ProxyKind, Shape};
use crate::simulation::Tick;
use crate::{Capsule, EntityView, Rect, fair};

impl Capsule {
    fn shape(self) -> Shape {
        Shape::capsule(self.from, self.to, self.radius)
    }
}

impl Combat {
    /// In the broad phase, ids below the number of slots are entities, and the rest are strikes.
    pub(super) fn find_touches(&mut self, tick: &Tick) {
        let slots = tick.world.entities.len();
        self.broad_phase.clear();
        self.hurtboxes.clear();
        for slot in tick.present() {
            let view = EntityView::new(tick.setup, tick.world, slot);
            let first = self.hurtboxes.len();
            self.hurtboxes.extend(view.hurtboxes().map(|capsule| (slot, capsule)));
            if let Some(least) = tick.setup.clamps_on(slot).and_then(|clamps| clamps.least_hurtbox)
            {
                let own = self.hurtboxes[first..].iter().map(|hurtbox| hurtbox.1);
                // With none at all it is dodging, which is fair.
                if own.len() > 0 && fair::hurtbox_size(own) < least {
                    self.hurtboxes.push((slot, fair::stand_in(view.bounds().centre(), least)));
                }
            }
            let all = self.hurtboxes[first..].iter().map(|h| h.1).chain(shield(view));
            let bounds = all.map(|capsule| capsule.shape().bounds()).reduce(Rect::union);
            if let Some(bounds) = bounds {
                let swept = bounds.swept(-tick.world.entities[slot].moved);
                self.broad_phase.set_proxy(slot as u32, swept, ProxyKind::Passive);
            }
        }
        for (id, strike) in (slots as u32..).zip(&self.strikes) {
            self.broad_phase.set_proxy(id, strike.shape().bounds(), ProxyKind::Active);
        }

        self.meetings.clear();
        let side =
            |slot: usize| tick.setup.participants[usize::from(tick.world.entities[slot].side)].team;
        for &(first, second) in self.broad_phase.pairs() {
            let (first, second) = (first as usize, second as usize - slots);
            let strike = self.strikes[second];
            match first.checked_sub(slots) {
                Some(first) if side(self.strikes[first].slot) != side(strike.slot) => {
                    self.meetings.push((first, second));
                }
                None if side(first) != side(strike.slot) => {
                    self.touches.extend(touch(tick, strike, first, &self.hurtboxes));
                }
                _ => {}
            }
        }
    }

    /// Leaves one touch for each group and victim, if the group has not had that victim already. A
    /// shield comes before a hurtbox, and then the lowest id counts. Grabs are set apart.
    pub(super) fn keep_new_touches(&mut self, tick: &mut Tick) {
        self.touches.sort_by_key(|t| (t.victim, t.strike.slot, !t.shielded, t.strike.hitbox.id));
        self.touches.retain(|touch| {
            let target = Target::Entity(touch.details.victim);
            if touch.strike.hitbox.grab {
                // It is remembered only if it takes hold, so that it can try again.
                self.grabs.extend((!tick.remembers(&touch.strike, target)).then_some(*touch));
                return false;
            }
            tick.remember(&touch.strike, target)
        });
    }
}

fn shield(view: EntityView) -> Option<Capsule> {
    view.shield().filter(|_| !view.intangible())
}

fn touch(
    tick: &Tick,
    strike: Strike,
    victim: usize,
    hurtboxes: &[(usize, Capsule)],
) -> Option<Touch> {
    if strike.hitbox.grab && !GRABBABLE.get(tick.fields(victim)) {
        return None;
    }
    // The second sweep catches a victim who flew through the hitbox between two ticks.
    let sweeps = [strike.shape(), strike.shape_seen_from(tick.world.entities[victim].moved)];
    let meeting = |capsule: Capsule| {
        let shape = capsule.shape();
        sweeps.iter().find_map(|sweep| sweep.contact(Vec2::ZERO, &shape))?;
        Some(spark(strike.centre, capsule))
    };
    let guard = shield(EntityView::new(tick.setup, tick.world, victim));
    let on_shield = guard.filter(|_| !strike.hitbox.grab).and_then(meeting);
    let first = hurtboxes.partition_point(|hurtbox| hurtbox.0 < victim);
    let mut own = hurtboxes[first..].iter().take_while(|hurtbox| hurtbox.0 == victim);
    let position = on_shield.or_else(|| own.find_map(|hurtbox| meeting(hurtbox.1)))?;
    Some(Touch { shielded: on_shield.is_some(), ..Touch::new(tick, strike, victim, position) })
}

/// The place on a capsule that is nearest to a hitbox.
fn spark(centre: Vec2, Capsule { from, to, radius }: Capsule) -> Vec2 {
    let along = (centre - from).dot(to - from) / (to - from).length_squared().max(1e-6);
    from.lerp(to, along.clamp(0.0, 1.0)).move_towards(centre, radius)
}
