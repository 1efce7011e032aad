use super::{Builtin, BuiltinClass, Literal, Parameter};
use crate::bytecode::Type;
use crate::limits::HITBOX_GROUPS;

/// The linker counts the ids given to this builtin, to size an entity's share of hitboxes.
pub(crate) const HITBOX: &str = "hitbox";

const fn number(name: &'static str, default: f32, doc: &'static str) -> Parameter {
    Parameter::new(name, Type::Float, doc).or(Literal::Float(default))
}

const fn switch(name: &'static str, default: bool, doc: &'static str) -> Parameter {
    Parameter::new(name, Type::Bool, doc).or(Literal::Bool(default))
}

const ID: Parameter =
    Parameter::new("id", Type::Int, "Which hitbox. Of those that touch, the lowest counts.");
pub(super) const DAMAGE: Parameter = number("damage", 5.0, "In percent.").within(0.0, 999.0);
pub(super) const ANGLE: Parameter = number(
    "angle",
    361.0,
    "Degrees: 0 is forward and 90 is up. 361 is 45 in the air; on the ground it is 44, or 0 for a \
     weak hit.",
);
pub(super) const BASE: Parameter =
    number("base", 20.0, "Knockback that does not depend on percent.");
pub(super) const GROWTH: Parameter =
    number("growth", 80.0, "How much knockback grows with percent; 100 is normal.");
pub(super) const SET_KNOCKBACK: Parameter =
    number("set_knockback", 0.0, "Above 0, knockback is the same at any percent.");

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        BuiltinClass::Lasting,
        HITBOX,
        "Opens a hitbox, or changes the open one with that id. It stays open until it is cleared, \
         or the subaction loops, is done or is left by `play`.",
    )
    // `StoredHitbox::unpack` reads these, in this order.
    .takes(&[
        ID,
        Parameter::new("bone", Type::Bone, "The bone that it rides on.").or(Literal::Root),
        Parameter::new("offset", Type::Vec, "From the bone's joint, turning with the bone.")
            .or(Literal::Vec(0.0, 0.0)),
        number("radius", 12.0, "In pixels.").within(0.0, 10_000.0),
        DAMAGE,
        ANGLE,
        BASE,
        GROWTH,
        SET_KNOCKBACK,
        number("hitlag", 1.0, "Multiplies the freeze on a hit.").within(0.0, 10.0),
        Parameter::new("group", Type::Int, "A group hits each victim once.")
            .or(Literal::Int(0))
            .within(0.0, HITBOX_GROUPS as f32 - 1.0),
        Parameter::new(
            "rehit",
            Type::Int,
            "Above 0, it hits a victim again after this many ticks.",
        )
        .or(Literal::Int(0))
        .within(0.0, 255.0),
        switch("clank", true, "Whether it can stop, and be stopped by, another hitbox."),
        switch("outward", false, "`angle` 0 is away from the attacker, on either side."),
        switch("drag", false, "It pulls the victim toward itself and along, and does not launch."),
        switch("grab", false, "It takes hold, through any shield, and does not hit."),
    ])
    .runs(|machine, site| machine.open_hitbox(&site.arguments)),
    Builtin::new(
        BuiltinClass::Lasting,
        "clear_hitboxes",
        "Closes every hitbox. Those opened afterwards can hit the same victims again.",
    )
    .runs(|machine, _| {
        machine.clear_hitboxes();
        Ok(())
    }),
    Builtin::new(
        BuiltinClass::Lasting,
        "clear_hitbox",
        "Closes one hitbox. Its group still remembers whom it has hit.",
    )
    .takes(&[Parameter { doc: "Which hitbox.", ..ID }])
    .runs(|machine, site| {
        machine.clear_hitbox(machine.arguments(site).first());
        Ok(())
    }),
    Builtin::new(BuiltinClass::Once, "veto", "In `on incoming`, stops the hit. That group has missed.")
        .runs(|machine, _| {
            machine.scratch.hook_details.vetoed = true;
            Ok(())
        }),
    Builtin::new(
        BuiltinClass::Once,
        "reflect",
        "In `on incoming`, stops the hit and sends a spawned attacker back, to play for this side. \
         False, with no effect, if the attacker is a fighter, is on a bone, or was placed by a level.",
    )
    .takes(&[number("damage_scale", 1.5, "Multiplies its damage from now on.").within(0.0, 100.0)])
    .gives(Type::Bool)
    .runs(|machine, site| {
        let is_shot = machine.is_shot(machine.scratch.hook_details.attacker);
        if is_shot {
            machine.scratch.hook_details.reflect_damage_scale = Some(machine.arguments(site).first());
            machine.scratch.hook_details.vetoed = true;
        }
        machine.give(site, is_shot)
    }),
    Builtin::new(
        BuiltinClass::Lasting,
        "intangible_bone",
        "Lets hitboxes pass through one bone, and all that hang from it. It lasts as a flag does.",
    )
    .takes(&[
        Parameter::new("bone", Type::Bone, "Which bone."),
        switch("on", true, "False makes it tangible again."),
    ])
    .runs(|machine, site| {
        let mut arguments = machine.arguments(site);
        let (bone, on) = (arguments.next(), arguments.next());
        machine.set_intangible_bone(bone, on);
        Ok(())
    }),
];
