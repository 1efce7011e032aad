//! Builtins that find places on the stage: ledges, blast lines and free space.

use glam::{Vec2, vec2};

use super::fields::{FACING, POSITION, flip_by_facing};
use super::{Builtin, Parameter};
use crate::bytecode::Type;
use crate::vm::{CallSite, Machine, ScriptResult};
use crate::{movement, work};

/// The distance that stands for "nowhere", in pixels. It fails any check of range.
const FAR_AWAY: f32 = 100_000.0;

/// The farthest that `free_place` looks from the entity, in pixels. This bounds its work.
const MAX_OFFSET: f32 = 1024.0;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::query(
        "nearest_ledge",
        "The offset from the entity's feet to the nearest ledge, forward and up. With no ledge, the \
         offset is 100,000 pixels long.",
    )
    .takes(&[Parameter::bool(
        "facing",
        false,
        "If true, a ledge counts only if the entity would hang from it without turning round.",
    )])
    .returns(Type::Vec)
    .costs(100)
.runs(nearest_ledge),
    Builtin::query(
        "to_blast_line",
        "How many pixels the entity can go in a direction before it crosses a blast line (the edge \
         of the blast zone).",
    )
    .takes(&[Parameter::new("direction", Type::Vec, "The direction, forward and up.")])
    .returns(Type::Float)
    .runs(to_blast_line),
    Builtin::query(
        "free_place",
        "Finds room for the entity's body, as near as possible to an offset. Gives a place in stage \
         coordinates, so a safe teleport is `position = free_place((120, 0))`.",
    )
    .takes(&[
        Parameter::new(
            "offset",
            Type::Vec,
            "The offset from the entity's feet, forward and up. The limit is 1,024 pixels.",
        ),
        Parameter::bool(
            "through_walls",
            true,
            "If false, the body slides there, and walls, floors and platforms stop it short.",
        ),
    ])
    .returns(Type::Vec)
    .with_variable_cost()
.runs(free_place),
];

fn nearest_ledge(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let needs_same_facing: bool = machine.arguments(site).first();
    let terrain = machine.terrain_under_bodies();
    let feet = POSITION.get(machine.memory);
    let facing = FACING.get(machine.memory);
    let mut nearest = vec2(0.0, FAR_AWAY);
    for ledge in &machine.setup.config.stage.ledges {
        let offset = ledge.position + terrain.route_offset(ledge.mount.route) - feet;
        let faces_right_way = !needs_same_facing || ledge.facing * facing > 0.0;
        if faces_right_way && terrain.is_intact(ledge.mount) && offset.length() < nearest.length() {
            nearest = offset;
        }
    }
    // Adding 0 turns -0 into 0, since traces and hashes tell the two apart.
    machine.set_result(site, flip_by_facing(machine.memory, nearest) + 0.0)
}

fn to_blast_line(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let direction = flip_by_facing(machine.memory, machine.arguments(site).first());
    let direction = direction.normalize_or_zero();
    let zone = machine.setup.config.stage.blast_zone;
    let feet = POSITION.get(machine.memory);
    let mut distance = FAR_AWAY;
    for axis in 0..2 {
        if direction[axis] != 0.0 {
            let line = if direction[axis] > 0.0 { zone.max[axis] } else { zone.min[axis] };
            distance = distance.min((line - feet[axis]) / direction[axis]);
        }
    }
    machine.set_result(site, distance.max(0.0) + 0.0)
}

fn free_place(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let offset = flip_by_facing(machine.memory, arguments.next()).clamp_length_max(MAX_OFFSET);
    let offset = if offset.is_finite() { offset } else { Vec2::ZERO };
    let passes_through_walls: bool = arguments.next();
    // A slide casts again from each surface that it meets.
    machine.spend_work(2 * work::cast_cost(offset))?;
    let place = machine.run_metered(|machine, meter| {
        let terrain = machine.terrain_under_bodies().metered(meter);
        if passes_through_walls {
            movement::free_place(terrain, machine.memory, offset)
        } else {
            movement::place_after_slide(terrain, machine.memory, offset)
        }
    })?;
    machine.set_result(site, place + 0.0)
}
