//! Entities that are terrain for others, because they are `solid` or `one_way`.
//!
//! Each is a moving piece with a route of its own, so bodies ride it as they ride any other. The
//! numbers of those routes follow the stage's, by slot.

use glam::Vec2;

use super::TerrainPart;
use crate::builtins::fields::{ONE_WAY, POSITION, SOLID};
use crate::bytecode::Word;
use crate::collision::Shape;
use crate::limits::ROUTE_SPEED;
use crate::simulation::Tick;
use crate::stage::{Mount, Surface};
use crate::{Handle, Rect, fair, movement};

/// An entity's box as terrain, with its latest move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SolidEntity {
    pub(crate) handle: Handle,
    pub(super) route: u16,
    surface: Surface,
    /// The box, relative to the entity's feet.
    local_bounds: Rect,
    position: Vec2,
    previous_position: Vec2,
}

impl SolidEntity {
    pub(super) fn offset(&self, is_rewound: bool) -> Vec2 {
        if is_rewound { self.previous_position } else { self.position }
    }

    /// Calls `visitor` with the box, if it touches `area` anywhere along its latest move.
    pub(super) fn visit(
        &self,
        area: Rect,
        is_rewound: bool,
        visitor: &mut impl FnMut(TerrainPart),
    ) {
        let bounds = self.local_bounds.translated(self.position);
        if bounds.swept(self.previous_position - self.position).intersects(area) {
            visitor(TerrainPart {
                shape: &Shape::rect(self.local_bounds),
                offset: self.offset(is_rewound),
                surface: self.surface,
                mount: Mount { route: Some(self.route), block: None },
                is_entity: true,
            });
        }
    }
}

/// Whether the entity with this memory is terrain for others.
#[inline]
pub(crate) fn is_terrain(memory: &[Word]) -> bool {
    SOLID.get(memory) || ONE_WAY.get(memory)
}

/// Lists the entities that are terrain, once they have moved. `previous` is scratch space.
pub(crate) fn update_solid_entities(tick: &mut Tick, previous: &mut Vec<SolidEntity>) {
    previous.clear();
    previous.append(&mut tick.world.solids);
    for slot in 0..tick.world.entities.len() {
        let wants_to_be = tick.world.entities[slot].active && is_terrain(tick.memory(slot));
        if !wants_to_be || !fair::attack::allows_solid(tick, slot) {
            continue;
        }
        let memory = tick.memory(slot);
        let position = POSITION.get(memory);
        if !position.is_finite() {
            continue;
        }
        let handle = tick.world.handle(slot);
        let earlier = previous.iter().find(|entity| entity.handle == handle);
        // A move that is faster than any stage's is a teleport, which leaves riders behind.
        let previous_position = earlier
            .map(|entity| entity.position)
            .filter(|earlier_position| earlier_position.distance(position) <= ROUTE_SPEED);
        let solid = SolidEntity {
            handle,
            route: (tick.setup.config.stage.routes.len() + slot) as u16,
            surface: if SOLID.get(memory) { Surface::Solid } else { Surface::Platform },
            local_bounds: movement::local_bounds_of(memory),
            position,
            previous_position: previous_position.unwrap_or(position),
        };
        tick.world.solids.push(solid);
    }
}
