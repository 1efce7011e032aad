//! Builtins for holding and throwing. A grab starts from a `hitbox` with `grab: true`.

use super::Builtin;
use super::combat::{
    ANGLE, BASE, DAMAGE, ELEMENT, GROWTH, HITSTUN, PARTICLE, SET_KNOCKBACK, SOUND, STATUS,
};
use crate::Handle;
use crate::bytecode::Type;
use crate::combat::grabs::Throw;
use crate::hitbox::{HitEffects, Hitbox, Multiplier};
use crate::vm::{CallSite, Machine, ScriptResult};

pub(crate) const THROW: &str = "throw";

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::property(
        "holding",
        Type::Entity,
        "The victim that this entity has grabbed, or `none`.",
    )
    .runs(|machine, site| machine.set_result(site, machine.entity.holding)),
    Builtin::property("held_by", Type::Entity, "The entity that has grabbed this one, or `none`.")
        .runs(|machine, site| machine.set_result(site, machine.entity.held_by)),
    Builtin::once(
        THROW,
        "Throws the grabbed victim, with a hit that cannot miss and has no hitlag (freeze).",
    )
    .takes(&[DAMAGE, ANGLE, BASE, GROWTH, SET_KNOCKBACK, HITSTUN, ELEMENT, SOUND, PARTICLE, STATUS])
    .with_preset()
    .runs(throw),
    Builtin::once("let_go", "Releases a grab. Either the grabber or the victim can call this.")
        .runs(let_go),
];

fn throw(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let [damage, angle, base, growth, set_knockback] = arguments.next_array();
    let mut hitbox = Hitbox { damage, angle, base, growth, set_knockback, ..Hitbox::default() };
    hitbox.site = site.index;
    hitbox.multipliers.hitstun = Multiplier::new(arguments.next());
    hitbox.effects = HitEffects::read(&mut arguments);
    let holder = machine.handle();
    let victim = std::mem::take(&mut machine.entity.holding);
    if victim != Handle::NONE {
        machine.scratch.pending_throws.push(Throw { holder, victim, hitbox });
    }
    Ok(())
}

/// Drops this entity's end of a hold. The engine then drops the other end.
fn let_go(machine: &mut Machine, _: &CallSite) -> ScriptResult {
    machine.entity.holding = Handle::NONE;
    machine.entity.held_by = Handle::NONE;
    Ok(())
}
