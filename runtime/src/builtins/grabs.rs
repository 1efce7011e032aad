use super::combat::{ANGLE, BASE, DAMAGE, GROWTH, SET_KNOCKBACK};
use super::{Builtin, BuiltinClass};
use crate::Handle;
use crate::bytecode::Type;
use crate::combat::grabs::Throw;
use crate::hitbox::Hitbox;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::property("holding", Type::Entity, "Whom it holds, or `none`.")
        .runs(|machine, site| machine.give(site, machine.entity.holding)),
    Builtin::property("held_by", Type::Entity, "Who holds it, or `none`.")
        .runs(|machine, site| machine.give(site, machine.entity.held_by)),
    Builtin::new(
        BuiltinClass::Once,
        "throw",
        "Lets go of whom it holds, with a hit that cannot miss and has no hitlag.",
    )
    .takes(&[DAMAGE, ANGLE, BASE, GROWTH, SET_KNOCKBACK])
    .runs(|machine, site| {
        let [damage, angle, base, growth, set_knockback] = machine.arguments(site).all();
        let hitbox = Hitbox { damage, angle, base, growth, set_knockback, ..Hitbox::default() };
        let (holder, victim) = (machine.handle(), std::mem::take(&mut machine.entity.holding));
        machine.scratch.pending_throws.extend((victim != Handle::NONE).then_some(Throw {
            holder,
            victim,
            hitbox,
        }));
        Ok(())
    }),
    Builtin::new(
        BuiltinClass::Once,
        "let_go",
        "Ends a hold. Either the holder or the held can call it.",
    )
    .runs(|machine, _| {
        (machine.entity.holding, machine.entity.held_by) = (Handle::NONE, Handle::NONE);
        Ok(())
    }),
];
