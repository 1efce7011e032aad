//! Phases 4 and 5: all hits are found, and only then applied, so that equal attacks trade.

mod apply;
mod find;
mod knockback;

use glam::Vec2;

use crate::builtins::Hook;
use crate::collision::SweepAndPrune;
use crate::hitbox::Hitbox;
use crate::simulation::Tick;
use crate::{Capsule, Handle, Rect};

/// Working space for the hit test. Between ticks, `strikes` is what the last one tested.
#[derive(Debug, Default)]
pub(crate) struct Combat {
    pub(crate) strikes: Vec<Strike>,
    hurtboxes: Vec<(usize, Capsule)>,
    /// Those of `strikes`, then those of `hurtboxes`.
    bounds: Vec<Rect>,
    broad_phase: SweepAndPrune,
    touches: Vec<Touch>,
    hurts: Vec<(usize, Hit)>,
}

/// A hitbox, placed on the stage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub(crate) slot: usize,
    pub(crate) hitbox: Hitbox,
    pub(crate) centre: Vec2,
}

/// A hitbox on a victim.
#[derive(Clone, Copy, Debug)]
struct Touch {
    strike: Strike,
    victim: usize,
    position: Vec2,
    hit: Hit,
}

/// What a hook can learn of a hit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hit {
    pub(crate) attacker: Handle,
    pub(crate) victim: Handle,
    pub(crate) damage: f32,
    pub(crate) knockback: f32,
    pub(crate) hitstun: i32,
    pub(crate) vetoed: bool,
}

pub(crate) fn resolve_hits(tick: &mut Tick, combat: &mut Combat) {
    combat.find_touches(tick);
    if !combat.touches.is_empty() {
        tick.late_phase(|tick| {
            for touch in &mut combat.touches {
                touch.hit = tell(tick, touch.victim, Hook::Incoming, touch.hit);
            }
        });
        let alive = |handle: Handle| handle.find(&tick.world.slots).is_some();
        combat.touches.retain(|touch| !touch.hit.vetoed && alive(touch.hit.victim));

        combat.apply_touches(tick);
        tick.late_phase(|tick| {
            for touch in &combat.touches {
                if let Some(attacker) = touch.hit.attacker.find(&tick.world.slots) {
                    tell(tick, attacker, Hook::Hit, touch.hit);
                }
            }
            for &(victim, hit) in &combat.hurts {
                tell(tick, victim, Hook::Hurt, hit);
            }
        });
    }
    forget_finished_swings(tick);
}

/// Runs a hook, and gives the hit back with any veto.
fn tell(tick: &mut Tick, slot: usize, hook: Hook, hit: Hit) -> Hit {
    tick.scratch.hit = hit;
    tick.machine(slot).guard(|machine| machine.hook(hook));
    std::mem::take(&mut tick.scratch.hit)
}

fn forget_finished_swings(tick: &mut Tick) {
    let world = &mut *tick.world;
    world.struck.retain(|struck| {
        let attacker = struck.attacker.find(&world.slots).map(|slot| &world.entities[slot]);
        attacker.is_some_and(|a| a.hitboxes.swings[usize::from(struck.group)] == struck.swing)
            && struck.victim.find(&world.slots).is_some()
    });
}
