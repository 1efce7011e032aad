//! Builtins with which an entity finds others, casts rays at the terrain and finds paths.

use glam::Vec2;

use super::fields::{FALL_SPEED, GRAVITY, ON_GROUND, POSITION, flip_by_facing};
use super::{ArgumentReader, Builtin, Parameter};
use crate::bytecode::Type;
use crate::collision::{Shape, cast};
use crate::limits::TOP_SPEED;
use crate::pathfinding::AgentParams;
use crate::vm::{CallSite, Machine, ScriptResult};
use crate::{Handle, Kind, Rect, movement, work};

/// The longest `ray`, in pixels. This bounds how much terrain one call looks at.
const MAX_RAY_LENGTH: f32 = 1024.0;

/// The lowest `speed` that `way_to` plans with, in pixels a tick.
const MIN_PATH_SPEED: f32 = 0.1;

// The linker looks for these builtins, to learn which optional features a match needs.
pub(crate) const NEAREST: &str = "nearest";
/// The builtin that a `for` over [`ALL`] compiles to. Its name has a dot, so no script can call it.
pub const NEXT_ENTITY: &str = "all.next";
pub(crate) const WAY_TO: &str = "way_to";
pub(crate) const HAS_WAY: &str = "has_way";

/// The builtin that stands after `in`, in a `for` over entities.
pub const ALL: &str = "all";

const KIND: Parameter = Parameter::new("kind", Type::Kind, "The name of the entity to look for.");
const WITHIN: Parameter = Parameter::float(
    "within",
    10_000.0,
    "The widest gap between the two collision boxes. At 0, the boxes must touch.",
);
const ALLIES: Parameter =
    Parameter::bool("allies", true, "Whether entities on the same side count.");
const FOES: Parameter = Parameter::bool("foes", true, "Whether entities on other sides count.");

pub(super) const LOOP_BUILTINS: &[Builtin] =
    &[Builtin::query(NEXT_ENTITY, "The first entity of `all` that comes after `previous`.")
        .takes(&[KIND, WITHIN, ALLIES, FOES, Parameter::new("previous", Type::Entity, "")])
        .returns(Type::Entity)
        .costs(40)
        .runs(next_entity)];

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::query(
        NEAREST,
        "Finds the nearest other entity that is a `kind` or inherits from one, or gives `none`.",
    )
    .takes(&[KIND, WITHIN, ALLIES, FOES])
    .returns(Type::Entity)
    .costs(200)
    .runs(nearest),
    // The compiler replaces each use, so this builtin needs no handler.
    Builtin::query(
        ALL,
        "Goes through every entity that is a `kind` or inherits from one, including this one. \
         Write it only in a loop: `for mine in all(Mine) { … }`.",
    )
    .takes(&[KIND, WITHIN, ALLIES, FOES]),
    Builtin::query(
        "ray",
        "Casts a ray (a raycast) at the terrain, which includes `solid` entities. \
         Gives how far along the line the terrain begins, \
         from 0 to 1, or 1 if the line is clear.",
    )
    .takes(&[
        Parameter::new(
            "start",
            Type::Vec,
            "Where the line starts, forward and up from the entity's feet.",
        ),
        Parameter::new(
            "along",
            Type::Vec,
            "Where the line ends, forward and up from `start`. The limit is 1,024 pixels.",
        ),
        Parameter::bool("platforms", false, "Whether platforms stop the ray too."),
    ])
    .returns(Type::Float)
    .with_variable_cost()
    .runs(ray),
    Builtin::once(
        WAY_TO,
        "Pathfinding: gives the velocity, forward and up, that leads round the terrain to a place. \
         Call this on every tick. For an entity that cannot fly, a `y` above 0 means jump now, and \
         a `y` below 0 means drop through the platform. Until a path is found, the velocity points \
         straight at the place. If there is no path, it leads as near as possible.",
    )
    .takes(&[
        Parameter::new("place", Type::Vec, "The goal, in stage coordinates like `position`."),
        Parameter::float("speed", 2.0, "The entity's horizontal speed, in pixels a tick.")
            .with_range(MIN_PATH_SPEED, TOP_SPEED),
        Parameter::float("jump", 0.0, "The upward speed of the entity's jump, or 0 for no jump.")
            .with_range(0.0, TOP_SPEED),
        Parameter::bool("flies", false, "Whether the entity can fly through open space."),
    ])
    .returns(Type::Vec)
    .costs(80)
    .runs(way_to),
    Builtin::property(
        HAS_WAY,
        Type::Bool,
        "False if the last `way_to` search found no path to its goal.",
    )
    .runs(has_way),
];

/// Gives the nearest match. A tie goes to the earlier slot, which is the entity's index in the
/// world's pools.
fn nearest(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let filter = Filter::read(&mut machine.arguments(site));
    let mut nearest: Option<(usize, f32)> = None;
    for (slot, gap) in filter.matches(machine, 0) {
        if slot != machine.slot && nearest.is_none_or(|(_, nearest_gap)| gap < nearest_gap) {
            nearest = Some((slot, gap));
        }
    }
    let handle = nearest.map_or(Handle::NONE, |(slot, _)| machine.slots[slot].handle(slot));
    machine.set_result(site, handle)
}

/// Gives the next match in order of slot. `previous` need not be alive, so a loop may wait.
fn next_entity(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let filter = Filter::read(&mut arguments);
    let previous: Handle = arguments.next();
    let next = filter.matches(machine, previous.next_slot()).next();
    let handle = next.map_or(Handle::NONE, |(slot, _)| machine.slots[slot].handle(slot));
    machine.set_result(site, handle)
}

/// The entities that `nearest` or `all` is asked for.
#[derive(Clone, Copy)]
struct Filter {
    kind: Option<Kind>,
    max_gap: f32,
    includes_allies: bool,
    includes_foes: bool,
}

impl Filter {
    fn read(arguments: &mut ArgumentReader) -> Filter {
        let kind = arguments.next();
        let max_gap = arguments.next();
        let includes_allies = arguments.next();
        let includes_foes = arguments.next();
        Filter { kind, max_gap, includes_allies, includes_foes }
    }

    /// Lists the slot and the gap of each match from `first_slot` on, as it was when the phase began.
    fn matches<'m>(
        self,
        machine: &'m Machine,
        first_slot: usize,
    ) -> impl Iterator<Item = (usize, f32)> + 'm {
        // An entity's side is the index of the player or the level that it fights for.
        let team_of = |side: u16| machine.setup.participants[usize::from(side)].team;
        let own_team = team_of(machine.entity.side);
        let own_bounds = movement::bounds(machine.memory);
        let entities = &machine.scratch.snapshot_entities;
        let first = entities.partition_point(|&(slot, _)| slot < first_slot);
        entities[first..].iter().filter_map(move |&(slot, side)| {
            let is_ally = team_of(side) == own_team;
            let side_counts = if is_ally { self.includes_allies } else { self.includes_foes };
            let is_candidate = side_counts
                && machine.slots[slot].occupied
                && machine.program.is_a(machine.slots[slot].kind, self.kind?);
            if !is_candidate {
                return None;
            }
            let gap = gap_between(own_bounds, movement::bounds(machine.snapshot_of(slot)));
            (gap <= self.max_gap).then_some((slot, gap))
        })
    }
}

/// Measures the shortest distance between two boxes, which is 0 if they touch.
fn gap_between(a: Rect, b: Rect) -> f32 {
    (b.min - a.max).max(a.min - b.max).max(Vec2::ZERO).length()
}

fn ray(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let start = flip_by_facing(machine.memory, arguments.next()).clamp_length_max(MAX_RAY_LENGTH);
    let along = flip_by_facing(machine.memory, arguments.next()).clamp_length_max(MAX_RAY_LENGTH);
    let stops_at_platforms: bool = arguments.next();
    machine.spend_work(work::cast_cost(along))?;

    let origin = Shape::point(POSITION.get(machine.memory) + start);
    let terrain = machine.terrain();
    let hit = if stops_at_platforms {
        cast(&origin, Vec2::ZERO, along, &terrain)
    } else {
        cast(&origin, Vec2::ZERO, along, &terrain.solids_and_solid_entities())
    };
    machine.set_result(site, hit.map_or(1.0, |hit| hit.fraction))
}

fn way_to(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    // Unlike `clamp`, this turns NaN into the lower bound.
    let limit_speed = |speed: f32, min: f32| speed.max(min).min(TOP_SPEED);
    let mut arguments = machine.arguments(site);
    let goal = arguments.next();
    let speed = limit_speed(arguments.next(), MIN_PATH_SPEED);
    let jump_speed = limit_speed(arguments.next(), 0.0);
    let flies = arguments.next();

    let memory = &*machine.memory;
    let agent = AgentParams {
        speed,
        jump_speed,
        flies,
        gravity: GRAVITY.get(memory),
        fall_speed: FALL_SPEED.get(memory),
        size: movement::bounds(memory).size(),
    };
    // Every slot whose code calls `way_to` was given a follower when the match was set up.
    let Some(index) = machine.setup.slot_layouts[machine.slot].path_follower else { return Ok(()) };
    let follower = &mut machine.optional.path_followers[index];
    follower.request(goal, agent, machine.tick);
    let steering = follower.steer(POSITION.get(memory), ON_GROUND.get(memory));
    // Adding 0 turns -0 into 0, since traces and hashes tell the two apart.
    let velocity =
        if steering.is_finite() { flip_by_facing(memory, steering) + 0.0 } else { Vec2::ZERO };
    machine.set_result(site, velocity)
}

fn has_way(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let is_reachable = match machine.setup.slot_layouts[machine.slot].path_follower {
        Some(index) => !machine.optional.path_followers[index].goal_is_unreachable,
        None => true,
    };
    machine.set_result(site, is_reachable)
}
