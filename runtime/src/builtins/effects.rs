//! Builtins that play sounds and show visual effects. None of them affects the match.

use super::fields::{FACING, POSITION, flip_by_facing};
use super::{Builtin, Literal, Parameter};
use crate::bytecode::{Type, Word};
use crate::vm::{CallSite, Machine, ScriptResult};
use crate::{EventKind, Handle, VisualEffect};

/// The names of the sounds that the game synthesises, which any moveset can play.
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
    "parry",
    "clank",
    "dodge",
    "grab",
    "ledge",
    "tech",
    "crumble",
    "finish",
    "knockout",
    "count",
    "go",
    "game",
];

/// The longest that an effect lasts: ten seconds, so that no stray effect stays for long.
const MAX_EFFECT_TICKS: f32 = 600.0;

/// Makes a parameter for a duration in ticks.
const fn duration(name: &'static str, default: i32, doc: &'static str) -> Parameter {
    Parameter::int(name, default, doc).with_range(0.0, MAX_EFFECT_TICKS)
}

const SOUND_NAME: Parameter =
    Parameter::new("name", Type::Sound, "A standard sound, or one of the moveset's own.");
const OFFSET: Parameter =
    Parameter::offset("The offset from the bone's joint. The offset turns with the bone.");

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::once("sound", "Plays a sound.")
        .takes(&[
            SOUND_NAME,
            Parameter::float("volume", 1.0, "The volume. 1 plays the sound as it was recorded.")
                .with_range(0.0, 2.0),
            Parameter::float("pitch", 1.0, "The pitch. 2 is an octave higher, and twice as fast.")
                .with_range(0.25, 4.0),
            Parameter::float(
                "pan",
                0.0,
                "Shifts the sound left (-1) or right (1) from the entity's place on the screen.",
            )
            .with_range(-1.0, 1.0),
        ])
        .runs(sound),
    Builtin::lasting(
        "loop_sound",
        "Plays a sound on repeat. Like a flag, this resets on `play` and when the subaction loops.",
    )
    .takes(&[SOUND_NAME, Parameter::bool("on", true, "False stops the sound.")])
    .runs(loop_sound),
    Builtin::once("particle", "Shows a particle effect.")
        .takes(&[
            Parameter::new(
                "name",
                Type::Particle,
                "A standard particle, or one of the moveset's own.",
            ),
            OFFSET,
            Parameter::bone("The bone that the effect starts from."),
            Parameter::float("angle", 0.0, "Rotates the whole effect, in degrees."),
            Parameter::float("scale", 1.0, "Multiplies the effect's size.").with_range(0.0, 16.0),
        ])
        .runs(particle),
    Builtin::once(
        "trail",
        "Draws a motion trail (a smear) along a bone's path, until the move ends.",
    )
    .takes(&[
        Parameter::new("bone", Type::Bone, "The bone that swings."),
        duration("frames", 5, "How many frames to trace, starting from the previous frame."),
        Parameter::float("radius", 6.0, "Half of the trail's width.").with_range(0.0, 64.0),
        OFFSET,
        Parameter::new(
            "color",
            Type::Color,
            "The colour of the trail's edge. The default is the player's colour.",
        )
        .with_default(Literal::None),
    ])
    .runs(trail),
    Builtin::once("shake", "Shakes the camera (screen shake).")
        .takes(&[Parameter::float(
            "pixels",
            4.0,
            "The size of the first jolt. Later jolts die away.",
        )
        .with_range(0.0, 12.0)])
        .runs(shake),
    Builtin::once("overlay", "Flashes a colour over the entity, on top of any other overlays.")
        .takes(&[
            Parameter::new("color", Type::Color, "The colour, such as `\"#ffffff\"`."),
            Parameter::float("alpha", 1.0, "The opacity. 1 gives a solid silhouette.")
                .with_range(0.0, 1.0),
            duration("ticks", 0, "How many ticks the overlay stays at that opacity."),
            duration("fade", 12, "How many ticks the overlay then takes to fade out."),
            Parameter::optional("who", Type::Entity, "The entity to colour. The default is this one."),
        ])
        .runs(overlay),
    Builtin::once(
        "palette",
        "Swaps the entity's colours, until the next `palette` or until the entity is knocked out.",
    )
    .takes(&[
        Parameter::new("name", Type::Palette, "A palette of the entity's rig, or `\"plain\"`."),
        duration("fade", 0, "How many ticks the change takes."),
        Parameter::float(
            "cycle",
            0.0,
            "Colour cycling: how many places the palette's `cycle` rotates on each tick.",
        ),
    ])
    .runs(palette),
    Builtin::once("grade", "Applies a colour grade (a filter) to the whole screen for a while.")
        .takes(&[
            Parameter::new(
                "name",
                Type::Grade,
                "A standard grade, or one of the moveset's `.lut.png` files.",
            ),
            duration("ticks", 60, "How many ticks the grade stays."),
            duration("fade", 15, "How many ticks the grade takes to fade in, and to fade out."),
        ])
        .runs(grade),
    Builtin::once("zoom", "Moves the camera in on the entity for a while.")
        .takes(&[
            Parameter::float("scale", 2.0, "How many times larger everything looks.")
                .with_range(1.0, 6.0),
            duration("ticks", 30, "How many ticks the camera stays there."),
        ])
        .runs(zoom),
    Builtin::once("darken", "Darkens the stage and its backdrop for a while, but not the entities.")
        .takes(&[
            Parameter::float("amount", 0.7, "How dark the stage gets. 1 is black.")
                .with_range(0.0, 1.0),
            duration("ticks", 30, "How many ticks the stage stays dark."),
            duration("fade", 8, "How many ticks the darkness takes to fade in, and to fade out."),
        ])
        .runs(darken),
    Builtin::once("afterimage", "Leaves a fading copy of the entity, in its present pose and place.")
        .takes(&[
            Parameter::optional(
                "color",
                Type::Color,
                "The colour of the copy. The default is the player's colour.",
            ),
            Parameter::float("alpha", 0.5, "The copy's opacity at first.").with_range(0.0, 1.0),
            duration("fade", 14, "How many ticks the copy takes to fade out."),
        ])
        .runs(afterimage),
    Builtin::once(
        "log",
        "Prints a value for debugging: in a trace, in the inspector, or on the terminal in a match.",
    )
    .takes(&[Parameter::any("value", "Any value but an array.")])
    .costs(90)
.runs(log),
];

fn sound(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let position = POSITION.get(machine.memory);
    let mut arguments = machine.arguments(site);
    let name = arguments.next();
    let volume = arguments.next();
    let pitch = arguments.next();
    let pan = arguments.next();
    machine.emit_event(EventKind::Sound { name, position, volume, pitch, pan });
    Ok(())
}

fn loop_sound(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let name = arguments.next();
    let is_on: bool = arguments.next();
    machine.set_looping_sound(is_on.then_some(name));
    Ok(())
}

fn particle(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let name = arguments.next();
    let offset = arguments.next();
    let bone = arguments.next();
    let angle = arguments.next();
    let scale = arguments.next();
    let position = POSITION.get(machine.memory) + flip_by_facing(machine.memory, offset);
    let facing = FACING.get(machine.memory);
    machine.emit_event(EventKind::Particle { name, position, facing, bone, offset, angle, scale });
    Ok(())
}

fn trail(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let bone = arguments.next();
    let frames = arguments.next();
    let radius = arguments.next();
    let offset = arguments.next();
    let color = arguments.next();
    emit_effect(machine, VisualEffect::Trail { bone, frames, radius, offset, color })
}

fn shake(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let pixels = machine.arguments(site).first();
    emit_effect(machine, VisualEffect::Shake { pixels })
}

fn overlay(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let color = arguments.next();
    let alpha = arguments.next();
    let ticks = arguments.next();
    let fade = arguments.next();
    let who: Handle = arguments.next();
    let who = if who == Handle::NONE { machine.handle() } else { who };
    emit_effect(machine, VisualEffect::Overlay { color, alpha, ticks, fade, who })
}

fn palette(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let name = arguments.next();
    let fade = arguments.next();
    let cycle = arguments.next();
    emit_effect(machine, VisualEffect::Palette { name, fade, cycle })
}

fn grade(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let name = arguments.next();
    let ticks = arguments.next();
    let fade = arguments.next();
    emit_effect(machine, VisualEffect::Grade { name, ticks, fade })
}

fn zoom(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let scale = arguments.next();
    let ticks = arguments.next();
    emit_effect(machine, VisualEffect::Zoom { scale, ticks })
}

fn darken(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let amount = arguments.next();
    let ticks = arguments.next();
    let fade = arguments.next();
    emit_effect(machine, VisualEffect::Darken { amount, ticks, fade })
}

fn afterimage(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let color = arguments.next();
    let alpha = arguments.next();
    let fade = arguments.next();
    emit_effect(machine, VisualEffect::Afterimage { color, alpha, fade })
}

fn log(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let words: [Word; 2] = machine.arguments(site).array();
    let value = machine.decode_value(site.any_type, &words);
    machine.emit_event(EventKind::Log(Box::new(value)));
    Ok(())
}

fn emit_effect(machine: &mut Machine, effect: VisualEffect) -> ScriptResult {
    machine.emit_event(EventKind::VisualEffect(effect));
    Ok(())
}
