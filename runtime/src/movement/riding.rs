//! Being carried and shoved by the parts of the stage that move.

use glam::Vec2;

use super::body::Body;
use crate::limits::ROUTE_SPEED;
use crate::terrain::Part;

impl Body<'_> {
    /// Catches up with this tick's terrain. `underfoot` is the route of the floor that it stood on.
    pub(super) fn ride(&mut self, underfoot: Option<u16>) {
        let carried = self.ground.travel(underfoot);
        let mut motion = carried;
        self.ground.pieces(self.bounds().swept(carried).grown(ROUTE_SPEED), |part| {
            if part.mount.route.is_none() || part.mount.route == underfoot {
                return;
            }
            // Seen from the piece, it is the body that moved.
            let travel = self.ground.travel(part.mount.route);
            let before = Part { offset: part.offset - travel, ..part };
            if let Some(bump) = self.cast_at(carried - travel, before) {
                let normal = bump.normal();
                let short = self.resting_level(&bump) + normal.dot(travel - self.position - motion);
                motion +=
                    short.max(0.0) * if bump.is_floor() { Vec2::Y / normal.y } else { normal };
            }
        });
        if motion != Vec2::ZERO {
            self.slide(motion, |part| part.mount.route.is_none(), |_| true);
        }
    }
}
