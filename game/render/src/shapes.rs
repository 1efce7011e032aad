//! Convex shapes as triangles, with edges that fade over one pixel so that they are smooth.

use std::f32::consts::TAU;

use glam::Vec2;

use super::canvas::{Canvas, Material};
use super::color::Color;

impl Canvas {
    /// A rectangle with hard edges, whose colour changes from `from.y` to `to.y`.
    pub fn gradient(&mut self, from: Vec2, to: Vec2, colors: [Color; 2]) {
        let corners = [(from, 0), (from.with_x(to.x), 0), (to, 1), (to.with_x(from.x), 1)];
        let vertices = corners.map(|(corner, color)| {
            self.vertex(self.transform.transform_point2(corner), colors[color])
        });
        self.quad(Material::Shape, vertices);
    }

    /// A disc that fades from its middle to nothing.
    pub(super) fn glow(&mut self, centre: Vec2, radius: f32, color: Color) {
        const STEPS: u32 = 32;
        let first = self.vertices.len() as u32;
        self.vertices.push(self.vertex(self.transform.transform_point2(centre), color));
        for step in 0..STEPS {
            let rim = centre + Vec2::from_angle(TAU * step as f32 / STEPS as f32) * radius;
            self.vertices
                .push(self.vertex(self.transform.transform_point2(rim), color.with_w(0.0)));
            let slice = [first, first + 1 + step, first + 1 + (step + 1) % STEPS];
            self.triangles(Material::Shape, |indices| indices.extend(slice));
        }
    }

    pub fn circle(&mut self, centre: Vec2, radius: f32, color: Color) {
        self.ellipse(centre, Vec2::splat(radius), color);
    }

    pub fn ellipse(&mut self, centre: Vec2, radii: Vec2, color: Color) {
        let steps = self.steps(radii.max_element());
        for way in turning(Vec2::X, TAU / steps as f32).take(steps) {
            self.corner(centre + way * radii);
        }
        self.fill(color);
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, radius: f32, color: Color) {
        self.capsule((from, radius), (to, radius), color);
    }

    /// Two circles, each a centre and a radius, and all that lies between them.
    pub(super) fn capsule(&mut self, a: (Vec2, f32), b: (Vec2, f32), color: Color) {
        let (way, length) = (b.0 - a.0, a.0.distance(b.0));
        if length <= (a.1 - b.1).abs() {
            let (centre, radius) = if a.1 > b.1 { a } else { b };
            return self.circle(centre, radius, color);
        }
        let (ahead, spread) = (way.to_angle(), ((a.1 - b.1) / length).acos());
        self.arc(b.0, b.1, ahead - spread, 2.0 * spread);
        self.arc(a.0, a.1, ahead + spread, TAU - 2.0 * spread);
        self.fill(color);
    }

    /// A convex polygon, grown all round by `round`. Its corners may go either way round.
    pub fn polygon(&mut self, corners: &[Vec2], round: f32, color: Color) {
        let (count, side) = (corners.len(), winding(corners));
        for (index, &corner) in corners.iter().enumerate() {
            let [before, after] = [count - 1, 1].map(|step| corners[(index + step) % count]);
            let outward = |edge: Vec2| -edge.perp() * side;
            let (start, end) = (outward(corner - before), outward(after - corner));
            let sweep = start.perp_dot(end).atan2(start.dot(end));
            self.arc(corner, round, start.to_angle(), sweep);
        }
        self.fill(color);
    }

    pub fn rectangle(&mut self, from: Vec2, to: Vec2, round: f32, color: Color) {
        self.polygon(&[from, from.with_x(to.x), to, to.with_x(from.x)], round, color);
    }

    /// Corners for a whole circle, enough to keep it within a quarter of a pixel of round.
    fn steps(&self, radius: f32) -> usize {
        ((4.5 * (radius * self.zoom()).sqrt()) as usize).clamp(6, 96)
    }

    fn arc(&mut self, centre: Vec2, radius: f32, start: f32, sweep: f32) {
        let steps = (self.steps(radius) as f32 * sweep.abs() / TAU).ceil().max(1.0);
        for way in turning(Vec2::from_angle(start), sweep / steps).take(steps as usize + 1) {
            self.corner(centre + way * radius);
        }
    }

    fn corner(&mut self, point: Vec2) {
        let point = self.transform.transform_point2(point);
        let apart =
            |other: Option<&Vec2>| other.is_none_or(|other| other.distance_squared(point) > 0.01);
        if apart(self.corners.last()) && apart(self.corners.first()) {
            self.corners.push(point);
        }
    }

    /// Each corner gets a solid vertex half a pixel inside it, and a clear one half a pixel out.
    fn fill(&mut self, color: Color) {
        let mut corners = std::mem::take(&mut self.corners);
        if self.brush.light != Vec2::ZERO {
            corners = lit_part(&corners, self.brush.light);
        }
        if let [start, _, .., end] = corners[..] {
            let (first, side) = (self.vertices.len() as u32, winding(&corners));
            let (solid, clear) =
                (self.vertex(Vec2::ZERO, color), self.vertex(Vec2::ZERO, color.with_w(0.0)));
            let outward = |edge: Vec2| -edge.perp().normalize_or_zero() * side;
            let mut before = outward(start - end);
            for (index, &corner) in corners.iter().enumerate() {
                let after = outward(*corners.get(index + 1).unwrap_or(&start) - corner);
                let half = (before + after) * (0.5 / (1.0 + before.dot(after)).max(0.5));
                self.vertices.extend([solid.at(corner - half), clear.at(corner + half)]);
                before = after;
            }

            let last = self.vertices.len() as u32 - 2;
            let fringe = |this: u32, next: u32| [this, this + 1, next + 1, this, next + 1, next];
            self.triangles(Material::Shape, |indices| {
                indices.extend(fringe(first, first + 2));
                for this in (first + 2..last).step_by(2) {
                    indices.extend(fringe(this, this + 2));
                    indices.extend([first, this, this + 2]);
                }
                indices.extend(fringe(last, first));
            });
        }
        corners.clear();
        self.corners = corners;
    }
}

/// A direction, turned again and again. It takes one sine for them all.
fn turning(first: Vec2, radians: f32) -> impl Iterator<Item = Vec2> {
    let turn = Vec2::from_angle(radians);
    std::iter::successors(Some(first), move |&way| Some(turn.rotate(way)))
}

pub(super) fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The part of a convex polygon where `beyond`, which is linear, is not above 0.
pub(super) fn clip(corners: &[Vec2], beyond: impl Fn(Vec2) -> f32) -> Vec<Vec2> {
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for (from, to) in edges(corners) {
        let (start, end) = (beyond(from), beyond(to));
        kept.extend((start <= 0.0).then_some(from));
        kept.extend(((start <= 0.0) != (end <= 0.0)).then(|| from.lerp(to, start / (start - end))));
    }
    kept
}

/// What a convex polygon shares with a copy of itself that is moved toward the light.
fn lit_part(corners: &[Vec2], light: Vec2) -> Vec<Vec2> {
    let side = winding(corners);
    let outward = edges(corners).map(|(from, to)| (from, -(to - from).perp() * side));
    let mut lit = outward
        .filter(|edge| edge.1.dot(light) < 0.0)
        .fold(corners.to_vec(), |lit, (from, normal)| {
            clip(&lit, |point| normal.dot(point - from - light))
        });
    lit.dedup_by(|a, b| a.distance_squared(*b) < 0.01);
    lit
}

/// 1 if the corners go from +x toward +y, and -1 if they go the other way.
fn winding(corners: &[Vec2]) -> f32 {
    let triangles =
        corners.windows(2).map(|edge| (edge[0] - corners[0]).perp_dot(edge[1] - corners[0]));
    triangles.sum::<f32>().signum()
}
