//! Hitboxes that hit the stage's breakable blocks.

use super::hit_records::{self, Target};
use super::{Attack, Combat};
use crate::EventKind;
use crate::simulation::Tick;

/// An attack that touches a piece of a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct BlockHit {
    attack_index: usize,
    block: u16,
}

impl Combat {
    /// Damages each block that an attack touches. Grabs and wind do nothing to blocks.
    pub(super) fn damage_blocks(&mut self, tick: &mut Tick) {
        if tick.setup.config.stage.blocks.is_empty() {
            return;
        }
        self.find_block_hits(tick);
        // A group hits a block once, so this order lets each attacker's lowest id count, as on a
        // victim.
        self.block_hits.sort_by_key(|hit| {
            let attack = &self.attacks[hit.attack_index];
            (hit.block, attack.slot, attack.hitbox.id)
        });
        for hit in &self.block_hits {
            damage_block(tick, &self.attacks[hit.attack_index], hit.block);
        }
    }

    fn find_block_hits(&mut self, tick: &Tick) {
        self.block_hits.clear();
        for (attack_index, attack) in self.attacks.iter().enumerate() {
            if attack.hitbox.grab || attack.hitbox.wind {
                continue;
            }
            let shape = attack.shape();
            tick.terrain().visit_pieces(shape.bounds(), |part| {
                if let Some(block) = part.mount.block
                    && shape.contact(-part.offset, part.shape).is_some()
                {
                    self.block_hits.push(BlockHit { attack_index, block });
                }
            });
        }
    }
}

/// Damages a block, unless the attack's group has already hit it in this swing (this use of the
/// group).
fn damage_block(tick: &mut Tick, attack: &Attack, block: u16) {
    let target = Target::Block(block);
    let health = tick.terrain().block_health(block);
    let breaks = attack.hitbox.damage.ceil() >= f32::from(health);
    // A block that breaks needs no hit record, so one swing can clear any number of blocks.
    let is_new_hit = if breaks {
        health > 0 && !hit_records::has_hit(tick.world, attack, target)
    } else {
        hit_records::try_record_hit(tick, attack, target)
    };
    if !is_new_hit {
        return;
    }
    let index = usize::from(block);
    tick.world.blocks[index]
        .take_damage(attack.hitbox.damage, &tick.setup.config.stage.blocks[index]);
    let bounds = tick.terrain().block_bounds(block);
    tick.emit(attack.slot, EventKind::BlockHit { bounds, broken: breaks });
}
