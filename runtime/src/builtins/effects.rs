use super::fields::{FACING, POSITION, mirror};
use super::{Builtin, Class, Literal, Parameter};
use crate::EventKind;
use crate::bytecode::Type;

/// The sounds that any moveset can name, besides its own files.
pub const SOUNDS: &[&str] = &["swing", "swing_heavy", "shot", "jump", "land", "step", "charge"];

/// The particles that any moveset can name.
pub const PARTICLES: &[&str] = &["dust", "smoke", "spark", "flash"];

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(Class::Once, "sound", "Cues a sound.")
        .takes(&[Parameter::new("name", Type::Sound, "A standard sound, or one of the moveset's.")])
        .runs(|machine, site| {
            let position = POSITION.get(machine.memory);
            machine.announce(EventKind::Sound { name: machine.arguments(site).first(), position });
            Ok(())
        }),
    Builtin::new(Class::Once, "particle", "Shows a particle effect. It has no effect on play.")
        .takes(&[
            Parameter::new("name", Type::Particle, "A standard particle."),
            Parameter::new("offset", Type::Vec, "From the entity's feet, forward and up.")
                .or(Literal::Vec(0.0, 0.0)),
        ])
        .runs(|machine, site| {
            let mut arguments = machine.arguments(site);
            let (name, offset) = (arguments.next(), arguments.next());
            let position = POSITION.get(machine.memory) + mirror(machine.memory, offset);
            let facing = FACING.get(machine.memory);
            machine.announce(EventKind::Particle { name, position, facing });
            Ok(())
        }),
    Builtin::new(Class::Once, "log", "Shows a value in a trace, or on the terminal in a match.")
        .takes(&[Parameter { ty: None, ..Parameter::new("value", Type::Int, "Not an array.") }])
        .runs(|machine, site| {
            let value = machine.show(site.any, &machine.arguments(site).all::<_, 2>());
            machine.announce(EventKind::Log(Box::new(value)));
            Ok(())
        }),
];
