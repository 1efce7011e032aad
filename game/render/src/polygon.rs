//! Geometry on convex polygons, each given as a slice of its corners.

use glam::Vec2;

/// Lists each edge as its start and end, including the edge from the last corner to the first.
pub(crate) fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// Clips a polygon to the half-plane where `signed_distance` is not above 0. That function must be
/// linear, but may have any scale.
pub(crate) fn clip(corners: &[Vec2], signed_distance: impl Fn(Vec2) -> f32) -> Vec<Vec2> {
    let mut clipped = Vec::with_capacity(corners.len() + 1);
    for (from, to) in edges(corners) {
        let from_distance = signed_distance(from);
        let to_distance = signed_distance(to);
        let starts_inside = from_distance <= 0.0;
        let ends_inside = to_distance <= 0.0;
        if starts_inside {
            clipped.push(from);
        }
        if starts_inside != ends_inside {
            clipped.push(from.lerp(to, from_distance / (from_distance - to_distance)));
        }
    }
    clipped
}

/// Returns 1 if the corners turn from +x toward +y, and -1 if they turn the other way.
pub(crate) fn winding(corners: &[Vec2]) -> f32 {
    // The polygon is cut into a fan of triangles from its first corner.
    let signed_areas =
        corners.windows(2).map(|edge| (edge[0] - corners[0]).perp_dot(edge[1] - corners[0]));
    signed_areas.sum::<f32>().signum()
}
