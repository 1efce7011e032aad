//! Dust, sparks and the like. They move once a tick, so they stop when the match does.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::Canvas;
use super::color::{Color, GOLD, WHITE, rgb};

/// Beyond this many, new ones are left out.
const MOST: usize = 2000;

#[derive(Clone, Copy)]
struct Particle {
    position: Vec2,
    /// Art pixels a tick. It fades as the particle does.
    velocity: Vec2,
    radius: f32,
    /// How many ticks of its movement trail behind it. A puff has none.
    streak: f32,
    color: Color,
    age: u8,
    life: u8,
    /// It is drawn over the fighters.
    in_front: bool,
}

#[derive(Default)]
pub(super) struct Particles {
    all: Vec<Particle>,
    random: fastrand::Rng,
}

impl Particle {
    fn puff(position: Vec2, radius: f32, color: Color, life: u8) -> Particle {
        Particle {
            position,
            velocity: Vec2::ZERO,
            radius,
            streak: 0.0,
            color,
            age: 0,
            life,
            in_front: false,
        }
    }

    fn spark(position: Vec2, radius: f32, color: Color, life: u8) -> Particle {
        Particle { streak: 3.0, in_front: true, ..Particle::puff(position, radius, color, life) }
    }

    fn moving(self, velocity: Vec2) -> Particle {
        Particle { velocity, ..self }
    }
}

impl Particles {
    /// Adds `count` like this one, each with up to `speed` more in some direction.
    fn scatter(&mut self, count: usize, like: Particle, speed: f32) {
        for _ in 0..count.min(MOST - self.all.len()) {
            let way = Vec2::from_angle(self.random.f32() * TAU) * (0.5 + self.random.f32() / 2.0);
            let radius = like.radius * (0.7 + self.random.f32() * 0.5);
            self.all.push(Particle { velocity: like.velocity + way * speed, radius, ..like });
        }
    }

    fn flash(&mut self, position: Vec2, radius: f32) {
        self.scatter(
            1,
            Particle { in_front: true, ..Particle::puff(position, radius, rgb(0xfff8dc), 5) },
            0.0,
        );
    }

    /// One of the particles that a script can name.
    pub(super) fn named(&mut self, name: &str, at: Vec2, facing: f32) {
        match name {
            "dust" => self.scatter(
                3,
                Particle::puff(at + vec2(0.0, 2.0), 3.2, rgb(0xfff0dc), 18)
                    .moving(vec2(-0.3 * facing, 0.5)),
                0.7,
            ),
            "smoke" => self.scatter(3, Particle::puff(at, 5.0, rgb(0xe6dff0), 26), 0.8),
            "spark" => self.scatter(2, Particle::spark(at, 0.9, GOLD, 12), 1.4),
            _ => {
                self.flash(at, 7.0);
                self.scatter(6, Particle::spark(at, 1.1, GOLD, 9), 3.0);
            }
        }
    }

    pub(super) fn hit(&mut self, at: Vec2, knockback: f32) {
        let force = (knockback / 100.0).min(2.0);
        self.scatter(7, Particle::spark(at, 1.3 + force, rgb(0xff9a3c), 14), 3.0 + 4.0 * force);
        self.scatter(5, Particle::spark(at, 1.0 + force, WHITE, 10), 3.0 + 3.0 * force);
        self.flash(at, 7.0 + 6.0 * force);
    }

    pub(super) fn knockout(&mut self, at: Vec2, inward: Vec2, color: Color) {
        for (count, radius, color, speed) in
            [(22, 16.0, color, 22.0), (12, 9.0, GOLD, 18.0), (8, 7.0, WHITE, 14.0)]
        {
            let jet = Particle { streak: 9.0, ..Particle::spark(at, radius, color, 44) };
            self.scatter(count, jet.moving(inward * speed), speed * 0.55);
        }
        self.flash(at, 70.0);
    }

    /// A blow that was stopped, by a shield or by another blow.
    pub(super) fn glance(&mut self, at: Vec2, color: u32) {
        self.scatter(8, Particle::spark(at, 1.1, rgb(color), 10), 4.0);
        self.flash(at, 7.0);
    }

    pub(super) fn rubble(&mut self, at: Vec2, broken: bool) {
        let (count, speed) = if broken { (14, 3.5) } else { (4, 2.0) };
        self.scatter(count, Particle::puff(at, 3.5, rgb(0xe6b563), 22), speed);
        self.scatter(count / 2, Particle::puff(at, 2.5, rgb(0xb9803f), 26), speed);
    }

    pub(super) fn age(&mut self) {
        self.all.retain_mut(|particle| {
            particle.position += particle.velocity;
            particle.velocity *= 0.9;
            particle.age += 1;
            particle.age < particle.life
        });
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, in_front: bool) {
        for particle in self.all.iter().filter(|particle| particle.in_front == in_front) {
            let Particle { position, velocity, radius, streak, color, age, life, .. } = *particle;
            let radius = radius * (1.0 - (f32::from(age) / f32::from(life)).powi(2));
            canvas.capsule(
                (position, radius),
                (position - velocity * streak, radius * 0.15),
                color,
            );
        }
    }
}
