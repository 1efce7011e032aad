//! Tessellates convex shapes. Most are anti-aliased by a fringe that fades out over one pixel.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Canvas, Material};
use crate::color::{Color, WithAlpha};
use crate::polygon::{clip, edges, winding};

/// Corners whose squared distance in window pixels is below this are merged.
const MERGE_DISTANCE_SQUARED: f32 = 0.01;

impl Canvas {
    /// Draws a rectangle with hard edges, whose colour changes from `from.y` to `to.y`.
    pub fn gradient(&mut self, from: Vec2, to: Vec2, [from_color, to_color]: [Color; 2]) {
        self.quad([
            (from, from_color),
            (from.with_x(to.x), from_color),
            (to, to_color),
            (to.with_x(from.x), to_color),
        ]);
    }

    /// Draws a quadrilateral with a colour at each corner. Its edges are hard, so it is cheap and
    /// meets its neighbours exactly.
    pub(crate) fn quad(&mut self, corners: [(Vec2, Color); 4]) {
        let vertices = corners.map(|(corner, color)| self.local_vertex(corner, color));
        self.add_quad(Material::Shape, vertices);
    }

    /// Draws a disc that fades from `color` at its centre to transparent at its rim.
    pub(crate) fn glow(&mut self, centre: Vec2, radius: f32, color: Color) {
        const SEGMENTS: u32 = 32;
        let first = self.vertices.len() as u32;
        self.vertices.push(self.local_vertex(centre, color));
        for segment in 0..SEGMENTS {
            let rim = centre + Vec2::from_angle(TAU * segment as f32 / SEGMENTS as f32) * radius;
            self.vertices.push(self.local_vertex(rim, color.with_alpha(0.0)));
            let triangle = [first, first + 1 + segment, first + 1 + (segment + 1) % SEGMENTS];
            self.add_triangles(Material::Shape, |indices| indices.extend(triangle));
        }
    }

    pub fn circle(&mut self, centre: Vec2, radius: f32, color: Color) {
        self.ellipse(centre, Vec2::splat(radius), color);
    }

    pub fn ellipse(&mut self, centre: Vec2, radii: Vec2, color: Color) {
        let segments = self.circle_segments(radii.max_element());
        for direction in rotations(Vec2::X, TAU / segments as f32).take(segments) {
            self.add_path_corner(centre + direction * radii);
        }
        self.fill_path(color);
    }

    /// Draws a line with round ends. `radius` is half of its thickness.
    pub fn line(&mut self, from: Vec2, to: Vec2, radius: f32, color: Color) {
        self.capsule((from, radius), (to, radius), color);
    }

    /// Draws a tapered capsule: two circles, each a centre and a radius, and all between them.
    pub(crate) fn capsule(&mut self, start: (Vec2, f32), end: (Vec2, f32), color: Color) {
        let (from, from_radius) = start;
        let (to, to_radius) = end;
        let length = from.distance(to);
        if length <= (from_radius - to_radius).abs() {
            // The larger circle contains the smaller.
            let (centre, radius) = if from_radius > to_radius { start } else { end };
            self.circle(centre, radius, color);
            return;
        }
        let heading = (to - from).to_angle();
        // The straight sides touch both circles at this angle to either side of the heading.
        let tangent_angle = ((from_radius - to_radius) / length).acos();
        self.add_path_arc(to, to_radius, heading - tangent_angle, 2.0 * tangent_angle);
        self.add_path_arc(from, from_radius, heading + tangent_angle, TAU - 2.0 * tangent_angle);
        self.fill_path(color);
    }

    /// Draws a convex polygon, grown on every side by `rounding`, which is also the radius of its
    /// corners. The corners may be in either winding order.
    pub fn polygon(&mut self, corners: &[Vec2], rounding: f32, color: Color) {
        let count = corners.len();
        let winding = winding(corners);
        let outward = |edge: Vec2| -edge.perp() * winding;
        for (index, &corner) in corners.iter().enumerate() {
            let previous = corners[(index + count - 1) % count];
            let next = corners[(index + 1) % count];
            let start = outward(corner - previous);
            let end = outward(next - corner);
            let sweep = start.perp_dot(end).atan2(start.dot(end));
            self.add_path_arc(corner, rounding, start.to_angle(), sweep);
        }
        self.fill_path(color);
    }

    /// Draws a rectangle between opposite corners, grown by `rounding` as a [`Canvas::polygon`] is.
    pub fn rectangle(&mut self, from: Vec2, to: Vec2, rounding: f32, color: Color) {
        self.polygon(&[from, from.with_x(to.x), to, to.with_x(from.x)], rounding, color);
    }

    /// Returns enough segments to keep a whole circle within a quarter of a pixel of round.
    fn circle_segments(&self, radius: f32) -> usize {
        // With n segments, a circle of r pixels is out by about r * (pi / n)^2 / 2.
        ((4.5 * (radius * self.zoom()).sqrt()) as usize).clamp(6, 96)
    }

    /// Adds an arc to the path. Both angles are in radians.
    fn add_path_arc(&mut self, centre: Vec2, radius: f32, start_angle: f32, sweep: f32) {
        let segments = (self.circle_segments(radius) as f32 * sweep.abs() / TAU).ceil().max(1.0);
        let directions = rotations(Vec2::from_angle(start_angle), sweep / segments);
        for direction in directions.take(segments as usize + 1) {
            self.add_path_corner(centre + direction * radius);
        }
    }

    /// Adds a point in local space to the path, unless the path already starts or ends there.
    fn add_path_corner(&mut self, point: Vec2) {
        let point = self.transform.transform_point2(point);
        let is_apart = |other: &Vec2| other.distance_squared(point) > MERGE_DISTANCE_SQUARED;
        if self.path.last().is_none_or(is_apart) && self.path.first().is_none_or(is_apart) {
            self.path.push(point);
        }
    }

    /// Fills the path with the current brush, and empties it for the next shape.
    fn fill_path(&mut self, color: Color) {
        let mut corners = std::mem::take(&mut self.path);
        if self.brush.light_offset != Vec2::ZERO {
            corners = lit_region(&corners, self.brush.light_offset);
        }
        if corners.len() >= 3 {
            let first = self.vertices.len() as u32;
            self.add_fringe_vertices(&corners, color);
            // The last solid vertex is followed by its transparent one.
            let last = self.vertices.len() as u32 - 2;
            self.add_triangles(Material::Shape, |indices| push_fill_indices(indices, first, last));
        }
        corners.clear();
        self.path = corners;
    }

    /// Adds two vertices for each corner: a solid one half a pixel inside the shape, and then a
    /// transparent one half a pixel outside it.
    fn add_fringe_vertices(&mut self, corners: &[Vec2], color: Color) {
        let solid = self.window_vertex(Vec2::ZERO, color);
        let transparent = self.window_vertex(Vec2::ZERO, color.with_alpha(0.0));
        let winding = winding(corners);
        let outward_normal = |edge: Vec2| -edge.perp().normalize_or_zero() * winding;
        let mut normal_before = outward_normal(corners[0] - corners[corners.len() - 1]);
        for (index, &corner) in corners.iter().enumerate() {
            let next = *corners.get(index + 1).unwrap_or(&corners[0]);
            let normal_after = outward_normal(next - corner);
            // The lower limit keeps the mitre of a sharp corner from growing into a spike.
            let mitre_scale = 0.5 / (1.0 + normal_before.dot(normal_after)).max(0.5);
            let mitre = (normal_before + normal_after) * mitre_scale;
            self.vertices.extend([
                solid.with_position(corner - mitre),
                transparent.with_position(corner + mitre),
            ]);
            normal_before = normal_after;
        }
    }
}

/// Appends a triangle fan over a shape's solid vertices, and a quad of fringe along each edge.
/// `first` and `last` are solid vertices, and each solid vertex is followed by its transparent one.
fn push_fill_indices(indices: &mut Vec<u32>, first: u32, last: u32) {
    let fringe = |from: u32, to: u32| [from, from + 1, to + 1, from, to + 1, to];
    indices.extend(fringe(first, first + 2));
    for solid in (first + 2..last).step_by(2) {
        indices.extend(fringe(solid, solid + 2));
        indices.extend([first, solid, solid + 2]);
    }
    indices.extend(fringe(last, first));
}

/// Yields a direction, and then that direction turned by `radians` again and again. This takes only
/// one sine and cosine in all.
fn rotations(first: Vec2, radians: f32) -> impl Iterator<Item = Vec2> {
    let rotation = Vec2::from_angle(radians);
    std::iter::successors(Some(first), move |&direction| Some(rotation.rotate(direction)))
}

/// Intersects a convex polygon with a copy of itself that is moved toward the light.
fn lit_region(corners: &[Vec2], light_offset: Vec2) -> Vec<Vec2> {
    let winding = winding(corners);
    let mut lit = corners.to_vec();
    for (from, to) in edges(corners) {
        let outward = -(to - from).perp() * winding;
        if outward.dot(light_offset) < 0.0 {
            lit = clip(&lit, |point| outward.dot(point - from - light_offset));
        }
    }
    lit.dedup_by(|a, b| a.distance_squared(*b) < MERGE_DISTANCE_SQUARED);
    lit
}
