//! Phase 4: which hitboxes touch which victims.

use super::{Combat, Hit, Strike, Touch};
use crate::collision::Shape;
use crate::hitbox::bits;
use crate::simulation::Tick;
use crate::world::Struck;
use crate::{Capsule, EntityView};

impl Capsule {
    fn shape(self) -> Shape {
        Shape::new(&[self.from, self.to], self.radius)
    }
}

impl Strike {
    fn shape(&self) -> Shape {
        Shape::new(&[self.centre], self.hitbox.radius.max(0.0))
    }
}

impl Combat {
    pub(super) fn find_touches(&mut self, tick: &mut Tick) {
        self.touches.clear();
        self.place_hitboxes(tick);
        if self.strikes.is_empty() {
            return;
        }
        self.place_hurtboxes(tick);
        self.bounds.clear();
        self.bounds.extend(self.strikes.iter().map(|strike| strike.shape().bounds()));
        self.bounds.extend(self.hurtboxes.iter().map(|(_, capsule)| capsule.shape().bounds()));

        let player = |slot: usize| tick.setup.shares[slot].player;
        for &(first, second) in self.broad_phase.pairs(&self.bounds) {
            let hurtbox = second.checked_sub(self.strikes.len()).map(|i| self.hurtboxes[i]);
            if let (Some(&strike), Some((victim, capsule))) = (self.strikes.get(first), hurtbox)
                && player(strike.slot) != player(victim)
                && let Some(contact) = strike.shape().contact(&capsule.shape())
            {
                let hit = Hit {
                    attacker: tick.world.handle(strike.slot),
                    victim: tick.world.handle(victim),
                    damage: strike.hitbox.damage.max(0.0),
                    ..Hit::default()
                };
                let reach = (strike.hitbox.radius - contact.depth / 2.0).max(0.0);
                let position = strike.centre - contact.normal * reach;
                self.touches.push(Touch { strike, victim, position, hit });
            }
        }

        // Of a group's hitboxes the lowest id comes first, and it alone finds the victim unstruck.
        self.touches.sort_by_key(|touch| (touch.victim, touch.strike.slot, touch.strike.hitbox.id));
        let (room, memory) = (tick.setup.struck_capacity(), &mut tick.world.struck);
        self.touches.retain(|&Touch { strike: Strike { hitbox, .. }, hit, .. }| {
            let Hit { attacker, victim, .. } = hit;
            let struck = Struck { attacker, victim, group: hitbox.group, swing: hitbox.swing };
            let new = memory.len() < room && !memory.contains(&struck);
            memory.extend(new.then_some(struck));
            new
        });
    }

    /// Afterimages come first, since they opened first.
    fn place_hitboxes(&mut self, tick: &mut Tick) {
        self.strikes.clear();
        for &afterimage in &tick.scratch.afterimages {
            let view = EntityView::new(tick.setup, tick.world, afterimage.slot);
            let pose = view.pose_in(afterimage.subaction, afterimage.frame as f32);
            let (slot, hitbox) = (afterimage.slot, afterimage.hitbox);
            self.strikes.push(Strike { slot, hitbox, centre: view.centre(&pose, &hitbox) });
        }
        for slot in 0..tick.world.entities.len() {
            let state = &mut tick.world.entities[slot].hitboxes;
            state.untested = 0;
            let open = state.open;
            if open != 0 {
                let view = EntityView::new(tick.setup, tick.world, slot);
                let pose = view.pose();
                self.strikes.extend(bits(open).map(|place| {
                    let hitbox = view.hitbox(place);
                    Strike { slot, hitbox, centre: view.centre(&pose, &hitbox) }
                }));
            }
        }
        self.strikes.retain(|strike| strike.centre.is_finite() && strike.hitbox.radius.is_finite());
    }

    fn place_hurtboxes(&mut self, tick: &Tick) {
        self.hurtboxes.clear();
        for slot in (0..tick.world.entities.len()).filter(|&s| tick.world.entities[s].present) {
            let view = EntityView::new(tick.setup, tick.world, slot);
            if !view.intangible() {
                self.hurtboxes.extend(view.hurtboxes().map(|capsule| (slot, capsule)));
            }
        }
    }
}
