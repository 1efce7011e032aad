//! Builtins that open and close hitboxes, and defend against hits.

use super::{Builtin, Parameter};
use crate::bytecode::Type;
use crate::hitbox::Multiplier;
use crate::limits::{FREEZE_TICKS, HITBOX_GROUPS};
use crate::vm::{CallSite, Machine, ScriptResult};

// The linker gives these two builtins ops of their own. It also counts the ids that are passed to
// `hitbox`, to size an entity's array of hitboxes.
pub(crate) const HITBOX: &str = "hitbox";
pub(crate) const CLEAR_HITBOXES: &str = "clear_hitboxes";

pub(super) const DAMAGE: Parameter = Parameter::float(
    "damage",
    5.0,
    "The damage in percent. A stale move (one that has landed recently) does less.",
)
.with_range(0.0, 999.0);
pub(super) const ANGLE: Parameter = Parameter::float(
    "angle",
    361.0,
    "The launch angle in degrees: 0 is forward and 90 is up. 361 is the Sakurai angle, which is 45 \
     for a victim in the air, and on the ground 44, or 0 for a weak hit.",
);
pub(super) const BASE: Parameter = Parameter::float(
    "base",
    20.0,
    "Base knockback: the part of the knockback that does not depend on the victim's percent.",
);
pub(super) const GROWTH: Parameter = Parameter::float(
    "growth",
    80.0,
    "Knockback growth: how much the knockback rises with the victim's percent. 100 is normal.",
);
pub(super) const SET_KNOCKBACK: Parameter = Parameter::float(
    "set_knockback",
    0.0,
    "Set (fixed) knockback. Above 0, the knockback is the same at any percent.",
);

/// The linker looks for this parameter, since what it names is attached to its victim.
pub(crate) const INFLICTS: &str = "inflicts";

/// The elements that the standard `Fighter` shows. A moveset may make up others.
pub const STANDARD_ELEMENTS: &[&str] = &["fire", "ice", "electric", "water", "poison", "dark"];

const fn multiplier(name: &'static str, doc: &'static str) -> Parameter {
    Parameter::float(name, 1.0, doc).with_range(0.0, Multiplier::MAX)
}

pub(super) const HITSTUN: Parameter = Parameter::float(
    "hitstun",
    1.0,
    "Multiplies the hitstun. At 0 the hit only does damage, with no flinch and no launch.",
)
.with_range(0.0, 10.0);

pub(super) const ELEMENT: Parameter = Parameter::optional(
    "element",
    Type::String,
    "A label that hooks can read. A fighter flashes to match `\"fire\"`, `\"ice\"`, \
     `\"electric\"`, `\"water\"`, `\"poison\"` or `\"dark\"`.",
);

pub(super) const SOUND: Parameter =
    Parameter::optional("sound", Type::Sound, "The sound of the hit, in place of the usual one.");

pub(super) const PARTICLE: Parameter = Parameter::optional(
    "particle",
    Type::Particle,
    "The particle effect of the hit, in place of the usual one.",
);

pub(super) const STATUS: Parameter = Parameter::optional(
    INFLICTS,
    Type::Kind,
    "A status, such as `Burn`, to `inflict` on a victim who does not shield the hit.",
);

/// The parameters of `hitbox`. [`Hitbox`](crate::hitbox::Hitbox) relies on this order.
const HITBOX_PARAMETERS: &[Parameter] = &[
    Parameter::new(
        "id",
        Type::Int,
        "The hitbox's number. When several hitboxes touch a victim, the lowest id counts.",
    ),
    Parameter::bone("The bone that the hitbox follows."),
    Parameter::offset("The offset from the bone's joint. The offset turns with the bone."),
    Parameter::float("radius", 12.0, "The radius in pixels.").with_range(0.0, 10_000.0),
    DAMAGE,
    ANGLE,
    BASE,
    GROWTH,
    SET_KNOCKBACK,
    Parameter::float("hitlag", 1.0, "Multiplies the hitlag (the brief freeze when a hit lands).")
        .with_range(0.0, 10.0),
    Parameter::int("group", 0, "The hitbox's group. A group hits each victim only once.")
        .with_range(0.0, HITBOX_GROUPS as f32 - 1.0),
    Parameter::int("rehit", 0, "Above 0, the hitbox hits a victim again after this many ticks.")
        .with_range(0.0, 255.0),
    Parameter::bool(
        "clank",
        true,
        "Whether the hitbox can clank (stop another hitbox, or be stopped by one).",
    ),
    Parameter::bool(
        "outward",
        false,
        "If true, `angle` 0 points away from the attacker, whichever side the victim is on.",
    ),
    Parameter::bool(
        "drag",
        false,
        "If true, the hitbox pulls the victim in and carries them along, instead of launching.",
    ),
    Parameter::bool(
        "grab",
        false,
        "If true, the hitbox grabs instead of hitting, through any shield.",
    ),
    Parameter::vec("along", "Makes a capsule, by stretching the circle this far from `offset`."),
    Parameter::vec(
        "box",
        "Makes a box of this width and height, centred on `offset`. A box has no `radius`.",
    ),
    HITSTUN,
    multiplier("shield_damage", "Multiplies the damage that the hitbox does to a shield."),
    multiplier("shield_stun", "Multiplies the shield stun (the ticks that a blocker cannot act)."),
    multiplier("sdi", "Multiplies how far the victim can move during hitlag with SDI (smash DI)."),
    Parameter::bool("ground", true, "Whether the hitbox hits a victim who is on the ground."),
    Parameter::bool("air", true, "Whether the hitbox hits a victim who is in the air."),
    Parameter::bool(
        "wind",
        false,
        "If true, the hitbox is a windbox. Its knockback only pushes, even a shield, with no \
         damage, flinch or hitlag.",
    ),
    Parameter::bool("unblockable", false, "If true, the hitbox goes through any shield."),
    Parameter::bool(
        "hits_allies",
        false,
        "If true, the hitbox also hits its own player and their team, as a bomb does. No entity \
         hits itself.",
    ),
    ELEMENT,
    SOUND,
    PARTICLE,
    STATUS,
];

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::lasting(
        HITBOX,
        "Opens a hitbox, or changes the open hitbox that has this id. A hitbox stays open until \
         you clear it, or the subaction loops, finishes or is left by `play`.",
    )
    .takes(HITBOX_PARAMETERS)
    .with_preset()
    .runs(|machine, site| machine.open_hitbox(site)),
    Builtin::lasting(
        CLEAR_HITBOXES,
        "Closes every hitbox. Hitboxes opened afterwards can hit the same victims again.",
    )
    .runs(|machine, _| {
        machine.clear_hitboxes();
        Ok(())
    }),
    Builtin::lasting(
        "clear_hitbox",
        "Closes one hitbox. The hitbox's group still remembers the victims that it has hit.",
    )
    .takes(&[Parameter::new("id", Type::Int, "The number of the hitbox to close.")])
    .runs(|machine, site| {
        machine.clear_hitbox(machine.arguments(site).first());
        Ok(())
    }),
    Builtin::once(
        "veto",
        "Cancels the hit, when called in `on incoming` or `on outgoing`. The attacker's hitbox \
         group has missed.",
    )
    .runs(|machine, _| {
        machine.scratch.hook_details.vetoed = true;
        Ok(())
    }),
    Builtin::once(
        "scale_hit",
        "Makes this one hit stronger or weaker, when called in `on incoming` or `on outgoing`.",
    )
    .takes(&[
        Parameter::float("damage", 1.0, "Multiplies the damage, which knockback also grows with.")
            .with_range(0.0, 100.0),
        Parameter::float("knockback", 1.0, "Multiplies the knockback, and so the hitstun.")
            .with_range(0.0, 100.0),
    ])
    .runs(|machine, site| {
        let [damage, knockback] = machine.arguments(site).array();
        machine.scratch.hook_details.hitbox.scale(damage, knockback);
        Ok(())
    }),
    Builtin::once(
        "reflect",
        "Cancels the hit and sends the projectile back to fight for this side, when called in \
         `on incoming`. Any spawned attacker counts as a projectile. Gives false and does nothing \
         if the attacker is a fighter, is attached to a bone, or was placed by a level.",
    )
    .takes(&[Parameter::float(
        "damage_scale",
        1.5,
        "Multiplies the projectile's damage from now on.",
    )
    .with_range(0.0, 100.0)])
    .returns(Type::Bool)
    .runs(reflect),
    Builtin::lasting(
        "intangible_bone",
        "Makes a bone and all its child bones intangible (hitboxes pass through them). Like a \
         flag, this resets on `play` and when the subaction loops.",
    )
    .takes(&[
        Parameter::new("bone", Type::Bone, "The bone to change."),
        Parameter::bool("on", true, "False lets the bone be hit again."),
    ])
    .costs(60)
    .runs(intangible_bone),
    Builtin::once(
        "freeze",
        "Super freeze: stops every other entity from the next tick, except those attached to this \
         one. Their presses stay in the input buffer, and their open hitboxes stay active.",
    )
    .takes(&[Parameter::int("ticks", 30, "How many ticks the freeze lasts.")
        .with_range(1.0, FREEZE_TICKS as f32)])
    .runs(|machine, site| {
        machine.freeze_others(machine.arguments(site).first());
        Ok(())
    }),
];

fn reflect(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let attacker = machine.scratch.hook_details.attacker;
    let is_projectile = attacker != machine.handle() && machine.is_projectile(attacker);
    if is_projectile {
        let damage_scale = machine.arguments(site).first();
        machine.scratch.hook_details.reflect_damage_scale = Some(damage_scale);
        machine.scratch.hook_details.vetoed = true;
    }
    machine.set_result(site, is_projectile)
}

fn intangible_bone(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let bone = arguments.next();
    let intangible = arguments.next();
    machine.set_intangible_bone(bone, intangible);
    Ok(())
}
