//! The collision workload: convex polygons that drift through each other in a box.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, vec2};

/// The total area of the polygons, as a fraction of the box's.
const COVERAGE: f32 = 0.2;
/// How many large, still polygons [`Variant::Churning`] has. They come first, and are never
/// replaced.
const BOULDER_COUNT: usize = 6;
/// How many times as wide as an ordinary polygon a boulder is.
const BOULDER_SCALE: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Variant {
    Plain,
    /// Each polygon also rotates.
    Spinning,
    /// The box is 16 times as wide as it is high.
    Wide,
    /// The polygons move five times as fast.
    Fast,
    /// One polygon in a hundred is replaced on each tick, among a few boulders.
    Churning,
}

impl Variant {
    pub(crate) const ALL: [Variant; 5] =
        [Variant::Plain, Variant::Spinning, Variant::Wide, Variant::Fast, Variant::Churning];
}

pub(crate) struct Polygon {
    /// The corners, counter-clockwise and relative to `position`.
    pub(crate) corners: Vec<Vec2>,
    pub(crate) position: Vec2,
    /// The rotation, in radians.
    pub(crate) angle: f32,
    velocity: Vec2,
    /// The angular velocity, in radians a tick.
    pub(crate) spin: f32,
}

impl Polygon {
    fn area(&self) -> f32 {
        let next_corners = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next_corners).map(|(a, b)| a.perp_dot(*b) / 2.0).sum()
    }

    /// Moves by one tick, and bounces off the sides of a box that runs from the origin to
    /// `box_size`.
    fn step(&mut self, box_size: Vec2) {
        self.position += self.velocity;
        self.angle += self.spin;
        let speed = self.velocity.abs();
        self.velocity = Vec2::select(self.position.cmplt(Vec2::ZERO), speed, self.velocity);
        self.velocity = Vec2::select(self.position.cmpgt(box_size), -speed, self.velocity);
    }
}

/// A box of moving polygons. Two workloads that are made alike stay alike.
pub(crate) struct Workload {
    pub(crate) polygons: Vec<Polygon>,
    /// The indices of the polygons that the last tick replaced.
    pub(crate) replaced_indices: Vec<usize>,
    /// The size of the box.
    pub(crate) size: Vec2,
    variant: Variant,
    random: Rng,
}

impl Workload {
    pub(crate) fn new(polygon_count: usize, variant: Variant) -> Workload {
        // The box's size depends on the polygons, so they are made in a unit box and then spread
        // out.
        let mut workload = Workload {
            polygons: Vec::new(),
            replaced_indices: Vec::new(),
            size: Vec2::ONE,
            variant,
            random: Rng::with_seed(1),
        };
        workload.polygons = (0..polygon_count).map(|_| workload.random_polygon(1.0)).collect();

        let total_area: f32 = workload.polygons.iter().map(Polygon::area).sum();
        let aspect = if variant == Variant::Wide { vec2(4.0, 0.25) } else { Vec2::ONE };
        workload.size = (total_area / COVERAGE).sqrt() * aspect;
        for polygon in &mut workload.polygons {
            polygon.position *= workload.size;
        }

        if variant == Variant::Churning {
            for index in 0..BOULDER_COUNT {
                let boulder = workload.random_polygon(BOULDER_SCALE);
                workload.polygons[index] = Polygon { velocity: Vec2::ZERO, ..boulder };
            }
        }
        workload
    }

    fn random_between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    /// Makes a polygon anywhere in the box, with 3 to 8 corners on a circle of about `scale`
    /// radius.
    fn random_polygon(&mut self, scale: f32) -> Polygon {
        let corner_count = self.random.u8(3..=8);
        let radius = scale * self.random_between(0.5, 1.5);
        let first_angle = self.random_between(0.0, TAU);
        let mut corners = Vec::with_capacity(corner_count.into());
        for index in 0..corner_count {
            let jittered_index = f32::from(index) + self.random_between(0.0, 0.6);
            let angle = first_angle + TAU * jittered_index / f32::from(corner_count);
            corners.push(Vec2::from_angle(angle) * radius);
        }

        let speed_scale = if self.variant == Variant::Fast { 5.0 } else { 1.0 };
        let speed = self.random_between(0.02, 0.2) * speed_scale;
        let position =
            self.size * vec2(self.random_between(0.0, 1.0), self.random_between(0.0, 1.0));
        let velocity = Vec2::from_angle(self.random_between(0.0, TAU)) * speed;
        let spin =
            if self.variant == Variant::Spinning { self.random_between(-0.1, 0.1) } else { 0.0 };
        Polygon { corners, position, angle: 0.0, velocity, spin }
    }

    /// Advances the workload by one tick.
    pub(crate) fn step(&mut self) {
        for polygon in &mut self.polygons {
            polygon.step(self.size);
        }
        if self.variant == Variant::Churning {
            self.replace_some_polygons();
        }
    }

    fn replace_some_polygons(&mut self) {
        let count = self.polygons.len();
        let indices: Vec<_> =
            (0..count / 100).map(|_| self.random.usize(BOULDER_COUNT..count)).collect();
        for &index in &indices {
            self.polygons[index] = self.random_polygon(1.0);
        }
        self.replaced_indices = indices;
    }
}
