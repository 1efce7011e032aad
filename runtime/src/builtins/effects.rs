//! What scripts can show and play. None of it has any effect on the match.

use super::fields::{FACING, POSITION, flip_by_facing};
use super::{Builtin, BuiltinClass, Literal, Parameter};
use crate::bytecode::Type;
use crate::vm::{Machine, ScriptResult};
use crate::{EventKind, VisualEffect};

/// The sounds that the game makes itself, which any moveset can name.
pub const STANDARD_SOUNDS: &[&str] = &[
    "swing",
    "swing_heavy",
    "shot",
    "jump",
    "air_jump",
    "land",
    "step",
    "skid",
    "charge",
    "hum",
    "hit",
    "hit_heavy",
    "slam",
    "shield",
    "shield_hit",
    "shield_break",
    "clank",
    "dodge",
    "grab",
    "ledge",
    "tech",
    "crumble",
    "knockout",
    "count",
    "go",
    "game",
];

const fn number(name: &'static str, usual: f32, doc: &'static str) -> Parameter {
    Parameter::new(name, Type::Float, doc).or(Literal::Float(usual))
}

/// Ten seconds is the longest, so that nothing that is left behind stays for long.
const fn ticks(name: &'static str, usual: i32, doc: &'static str) -> Parameter {
    Parameter::new(name, Type::Int, doc).or(Literal::Int(usual)).within(0.0, 600.0)
}

const SOUND: Parameter =
    Parameter::new("name", Type::Sound, "A standard sound, or one of the moveset's.");
const BONE: Parameter = Parameter::new("bone", Type::Bone, "Where it starts.").or(Literal::Root);
const OFFSET: Parameter =
    Parameter::new("offset", Type::Vec, "From that bone's joint, in its space.")
        .or(Literal::Vec(0.0, 0.0));

fn cue(machine: &mut Machine, cue: VisualEffect) -> ScriptResult {
    machine.announce(EventKind::VisualEffect(cue));
    Ok(())
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(BuiltinClass::Once, "sound", "Plays a sound.")
        .takes(&[
            SOUND,
            number("volume", 1.0, "1 is as it was recorded.").within(0.0, 2.0),
            number("pitch", 1.0, "2 is an octave higher, and twice as fast.").within(0.25, 4.0),
            number(
                "pan",
                0.0,
                "From -1 for left to 1 for right, added to its place on the screen.",
            )
            .within(-1.0, 1.0),
        ])
        .runs(|machine, site| {
            let (mut given, position) = (machine.arguments(site), POSITION.get(machine.memory));
            let (name, volume, pitch, pan) =
                (given.next(), given.next(), given.next(), given.next());
            machine.announce(EventKind::Sound { name, position, volume, pitch, pan });
            Ok(())
        }),
    Builtin::new(
        BuiltinClass::Lasting,
        "loop_sound",
        "Plays a sound round and round. It lasts as a flag does.",
    )
    .takes(&[SOUND, Parameter::new("on", Type::Bool, "False stops it.").or(Literal::Bool(true))])
    .runs(|machine, site| {
        let mut given = machine.arguments(site);
        let (name, on) = (given.next(), given.next::<bool>());
        machine.set_looping_sound(on.then_some(name));
        Ok(())
    }),
    Builtin::new(BuiltinClass::Once, "particle", "Shows a particle effect.")
        .takes(&[
            Parameter::new("name", Type::Particle, "A standard particle, or one of the moveset's."),
            OFFSET,
            BONE,
            number("angle", 0.0, "Turns the whole effect, in degrees."),
            number("scale", 1.0, "Its size.").within(0.0, 16.0),
        ])
        .runs(|machine, site| {
            let mut given = machine.arguments(site);
            let (name, offset, bone) = (given.next(), given.next(), given.next());
            let (angle, scale) = (given.next(), given.next());
            let position = POSITION.get(machine.memory) + flip_by_facing(machine.memory, offset);
            let facing = FACING.get(machine.memory);
            machine.announce(EventKind::Particle {
                name,
                position,
                facing,
                bone,
                offset,
                angle,
                scale,
            });
            Ok(())
        }),
    Builtin::new(
        BuiltinClass::Once,
        "trail",
        "Smears the path that a bone takes, until the move ends.",
    )
    .takes(&[
        Parameter::new("bone", Type::Bone, "What swings."),
        ticks("frames", 5, "For how long, from the frame before this."),
        number("radius", 6.0, "Half of its width.").within(0.0, 64.0),
        OFFSET,
        Parameter::new("color", Type::Color, "Its edge; without one, the player's.")
            .or(Literal::None),
    ])
    .runs(|machine, site| {
        let mut given = machine.arguments(site);
        let (bone, frames, radius) = (given.next(), given.next(), given.next());
        let (offset, color) = (given.next(), given.next());
        cue(machine, VisualEffect::Trail { bone, frames, radius, offset, color })
    }),
    Builtin::new(BuiltinClass::Once, "shake", "Shakes the camera.")
        .takes(&[number("pixels", 4.0, "The first jump; they die away.").within(0.0, 12.0)])
        .runs(|machine, site| {
            cue(machine, VisualEffect::Shake { pixels: machine.arguments(site).first() })
        }),
    Builtin::new(
        BuiltinClass::Once,
        "overlay",
        "Lays a colour over the entity, on top of any others.",
    )
    .takes(&[
        Parameter::new("color", Type::Color, "Such as `\"#ffffff\"`."),
        number("alpha", 1.0, "1 gives a silhouette.").within(0.0, 1.0),
        ticks("ticks", 0, "How long it stays at that."),
        ticks("fade", 12, "How long it then takes to go."),
    ])
    .runs(|machine, site| {
        let mut given = machine.arguments(site);
        let (color, alpha, ticks, fade) = (given.next(), given.next(), given.next(), given.next());
        cue(machine, VisualEffect::Overlay { color, alpha, ticks, fade })
    }),
    Builtin::new(
        BuiltinClass::Once,
        "palette",
        "Changes the entity's colours, until it is changed back or knocked out.",
    )
    .takes(&[
        Parameter::new("name", Type::Palette, "One of its rig's, or `\"plain\"`."),
        ticks("fade", 0, "How long the change takes."),
        number("cycle", 0.0, "Places a tick by which the palette's `cycle` goes round."),
    ])
    .runs(|machine, site| {
        let mut given = machine.arguments(site);
        let (name, fade, cycle) = (given.next(), given.next(), given.next());
        cue(machine, VisualEffect::Palette { name, fade, cycle })
    }),
    Builtin::new(BuiltinClass::Once, "grade", "Grades the whole picture's colours for a while.")
        .takes(&[
            Parameter::new(
                "name",
                Type::Grade,
                "A standard grade, or a `.lut.png` of the moveset's.",
            ),
            ticks("ticks", 60, "How long it stays."),
            ticks("fade", 15, "How long it takes to come, and to go."),
        ])
        .runs(|machine, site| {
            let mut given = machine.arguments(site);
            let (name, ticks, fade) = (given.next(), given.next(), given.next());
            cue(machine, VisualEffect::Grade { name, ticks, fade })
        }),
    Builtin::new(
        BuiltinClass::Once,
        "log",
        "Shows a value in a trace, or on the terminal in a match.",
    )
    .takes(&[Parameter { ty: None, ..Parameter::new("value", Type::Int, "Not an array.") }])
    .runs(|machine, site| {
        let value = machine.show(site.any_type, &machine.arguments(site).all::<_, 2>());
        machine.announce(EventKind::Log(Box::new(value)));
        Ok(())
    }),
];
