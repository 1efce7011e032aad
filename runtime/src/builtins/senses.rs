use glam::Vec2;

use super::fields::*;
use super::{Builtin, BuiltinClass, Literal, Parameter};
use crate::bytecode::Type;
use crate::collision::{Shape, cast};
use crate::limits::TOP_SPEED;
use crate::pathfinding::AgentParams;
use crate::vm::{CallSite, Machine};
use crate::{Handle, Kind, movement};

/// The longest `ray`, in pixels. It bounds how much terrain one call looks at.
const FARTHEST: f32 = 1024.0;
/// What a look at the terrain or at every entity costs of a tick's instructions.
const COST: u32 = 200;

pub(crate) const NEAREST: &str = "nearest";
pub(crate) const WAYS: [&str; 2] = ["way_to", "has_way"];

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(BuiltinClass::Query, NEAREST, "The nearest other entity that is of a kind, or built on it; or `none`.")
        .takes(&[
            Parameter::new("kind", Type::Kind, "The name of an entity."),
            Parameter::new("within", Type::Float, "The widest gap between their boxes. At 0 they must touch.").or(Literal::Float(10_000.0)),
            Parameter::new("allies", Type::Bool, "Whether those on its own side count.").or(Literal::Bool(true)),
            Parameter::new("foes", Type::Bool, "Whether the rest do.").or(Literal::Bool(true)),
        ])
        .gives(Type::Entity)
        .runs(|machine, site| {
            machine.spend(COST)?;
            machine.give(site, nearest(machine, site))
        }),
    Builtin::new(BuiltinClass::Query, "ray", "How far along a line the terrain begins, from 0 to 1; 1 if the line is clear.")
        .takes(&[
            Parameter::new("start", Type::Vec, "From its feet, forward and up."),
            Parameter::new("along", Type::Vec, "From there, forward and up, for at most 1,024 pixels."),
            Parameter::new("platforms", Type::Bool, "Whether they stop it too.").or(Literal::Bool(false)),
        ])
        .gives(Type::Float)
        .runs(|machine, site| {
            machine.spend(COST)?;
            let mut arguments = machine.arguments(site);
            let [start, along] = [(); 2].map(|()| flip_by_facing(machine.memory, arguments.next()).clamp_length_max(FARTHEST));
            let (from, ground) = (Shape::point(POSITION.get(machine.memory) + start), machine.ground());
            let impact = match arguments.next() {
                true => cast(&from, Vec2::ZERO, along, &ground),
                false => cast(&from, Vec2::ZERO, along, &ground.solids()),
            };
            machine.give(site, impact.map_or(1.0, |impact| impact.fraction))
        }),
    Builtin::new(
        BuiltinClass::Once,
        WAYS[0],
        "The velocity, forward and up, that leads round the terrain to a place. Call it on every tick. For one \
         who cannot fly, a `y` above 0 means jump now, and below 0, drop through the platform. Until a way is \
         found it leads straight there; if there is none, as near as it can.",
    )
    .takes(&[
        Parameter::new("place", Type::Vec, "On the stage, as `position` is."),
        Parameter::new("speed", Type::Float, "Across, in pixels a tick.").or(Literal::Float(2.0)).within(0.1, TOP_SPEED),
        Parameter::new("jump", Type::Float, "The upward speed of its jump, or 0 if it has none.").or(Literal::Float(0.0)).within(0.0, TOP_SPEED),
        Parameter::new("flies", Type::Bool, "It goes through open space.").or(Literal::Bool(false)),
    ])
    .gives(Type::Vec)
    .runs(|machine, site| {
        let (mut arguments, memory) = (machine.arguments(site), &*machine.memory);
        let (goal, mut speed) = (arguments.next(), |least: f32| arguments.next::<f32>().max(least).min(TOP_SPEED));
        let (speed, jump, flies) = (speed(0.1), speed(0.0), arguments.next());
        let legs = AgentParams { speed, jump_speed: jump, flies, gravity: GRAVITY.get(memory), fall_speed: FALL_SPEED.get(memory), size: movement::bounds(memory).size() };
        let Some(trip) = machine.setup.slot_layouts[machine.slot].path_follower.map(|index| &mut machine.annex.path_followers[index]) else { return Ok(()) };
        trip.request(goal, legs, machine.tick);
        let way = trip.steer(POSITION.get(memory), ON_GROUND.get(memory));
        machine.give(site, if way.is_finite() { flip_by_facing(memory, way) + 0.0 } else { Vec2::ZERO })
    }),
    Builtin::property(WAYS[1], Type::Bool, "False if the last search for `way_to` could not reach its place.").runs(|machine, site| {
        let trip = machine.setup.slot_layouts[machine.slot].path_follower.map(|index| &machine.annex.path_followers[index]);
        machine.give(site, trip.is_none_or(|trip| !trip.goal_is_unreachable))
    }),
];

/// Of two that are as near, the one with the earlier slot.
fn nearest(machine: &Machine, site: &CallSite) -> Handle {
    let mut arguments = machine.arguments(site);
    let (kind, within, [allies, foes]): (_, f32, [bool; 2]) =
        (Kind(arguments.next()), arguments.next(), arguments.all());
    let (own, team) = (movement::bounds(machine.memory), |side: u16| {
        machine.setup.participants[usize::from(side)].team
    });
    let others = machine.scratch.snapshot_entities.iter().filter(|&&(slot, side)| {
        let counts = if team(side) == team(machine.entity.side) { allies } else { foes };
        counts
            && slot != machine.slot
            && machine.slots[slot].occupied
            && machine.program.is_a(machine.slots[slot].kind, kind)
    });
    let gaps = others.map(|&(slot, _)| {
        let other = movement::bounds(
            &machine.scratch.snapshot[machine.setup.slot_layouts[slot].memory.clone()],
        );
        ((other.min - own.max).max(own.min - other.max).max(Vec2::ZERO).length(), slot)
    });
    let found = gaps.filter(|gap| gap.0 <= within).min_by(|a, b| a.0.total_cmp(&b.0));
    found.map_or(Handle::NONE, |(_, slot)| machine.slots[slot].handle(slot))
}
