//! The collision workload: convex polygons that drift through each other in a box.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

/// The share of the box that they cover.
const COVER: f32 = 0.2;
/// Large ones that stand still, among those that are replaced.
const BOULDERS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Variant {
    Plain,
    Spinning,
    /// The box is 16 times as wide as it is high.
    Wide,
    /// Five times the speed.
    Fast,
    /// One in a hundred is replaced on each tick.
    Churning,
}

pub(crate) struct Polygon {
    /// Counter-clockwise, from its centre.
    pub(crate) corners: Vec<Vec2>,
    pub(crate) position: Vec2,
    /// In radians.
    pub(crate) angle: f32,
    velocity: Vec2,
    pub(crate) spin: f32,
}

pub(crate) struct Polygons {
    pub(crate) all: Vec<Polygon>,
    /// Those that are new on this tick.
    pub(crate) replaced: Vec<usize>,
    pub(crate) size: Vec2,
    variant: Variant,
    random: fastrand::Rng,
}

impl Polygons {
    pub(crate) fn new(count: usize, variant: Variant) -> Polygons {
        let (all, replaced, random) = (Vec::new(), Vec::new(), fastrand::Rng::with_seed(1));
        let mut scene = Polygons { all, replaced, size: Vec2::ONE, variant, random };
        scene.all = (0..count).map(|_| scene.make(1.0)).collect();
        let area = |Polygon { corners, .. }: &Polygon| {
            corners
                .iter()
                .zip(corners.iter().cycle().skip(1))
                .map(|(a, b)| a.perp_dot(*b) / 2.0)
                .sum::<f32>()
        };
        let side = (scene.all.iter().map(area).sum::<f32>() / COVER).sqrt();
        scene.size = side * if variant == Variant::Wide { vec2(4.0, 0.25) } else { Vec2::ONE };
        scene.all.iter_mut().for_each(|polygon| polygon.position *= scene.size);
        for place in (0..BOULDERS).filter(|_| variant == Variant::Churning) {
            scene.all[place] = Polygon { velocity: Vec2::ZERO, ..scene.make(12.0) };
        }
        scene
    }

    fn make(&mut self, scale: f32) -> Polygon {
        let count = self.random.u8(3..=8);
        let mut between = |low: f32, high: f32| low + (high - low) * self.random.f32();
        let (radius, start) = (scale * between(0.5, 1.5), between(0.0, TAU));
        let corner = |index| {
            Vec2::from_angle(
                start + TAU * (f32::from(index) + between(0.0, 0.6)) / f32::from(count),
            ) * radius
        };
        let corners = (0..count).map(corner).collect();
        let speed = between(0.02, 0.2) * if self.variant == Variant::Fast { 5.0 } else { 1.0 };
        Polygon {
            corners,
            position: self.size * vec2(between(0.0, 1.0), between(0.0, 1.0)),
            angle: 0.0,
            velocity: Vec2::from_angle(between(0.0, TAU)) * speed,
            spin: if self.variant == Variant::Spinning { between(-0.1, 0.1) } else { 0.0 },
        }
    }

    pub(crate) fn drift(&mut self) {
        for Polygon { position, angle, velocity, spin, .. } in &mut self.all {
            (*position, *angle) = (*position + *velocity, *angle + *spin);
            *velocity = Vec2::select(position.cmplt(Vec2::ZERO), velocity.abs(), *velocity);
            *velocity = Vec2::select(position.cmpgt(self.size), -velocity.abs(), *velocity);
        }
        let count = if self.variant == Variant::Churning { self.all.len() / 100 } else { 0 };
        self.replaced = (0..count).map(|_| self.random.usize(BOULDERS..self.all.len())).collect();
        self.replaced.clone().into_iter().for_each(|place| self.all[place] = self.make(1.0));
    }
}
