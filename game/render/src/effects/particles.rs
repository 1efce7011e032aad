//! Live particles. What each looks like and how it moves is written in a moveset.

use std::ops::RangeBounds;
use std::rc::Rc;

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::media::{Burst, Motion};
use passframe_runtime::rig::{Outline, Paint};
use passframe_runtime::{EntityView, Handle, Symbol, WorldView};

use super::point;
use crate::Canvas;
use crate::art::Art;
use crate::color::{self, WHITE};
use crate::figure::{Placed, draw_layer};

/// Shapes in all live particles. Beyond it, new ones are left out.
const MOST: usize = 30_000;

/// Where an effect is shown, and for whom.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    /// From the effect's own space to the stage.
    space: Affine2,
    team: usize,
    bone: Option<(Handle, (Symbol, Vec2))>,
}

impl Source {
    pub(crate) fn new(position: Vec2, team: usize) -> Source {
        Source { space: Affine2::from_translation(position), team, bone: None }
    }

    pub(super) fn turned(self, facing: f32, radians: f32, scale: f32) -> Source {
        let turn = Affine2::from_scale(vec2(facing, 1.0) * scale) * Affine2::from_angle(radians);
        Source { space: self.space * turn, ..self }
    }

    /// On the root it stays where the script was, which is before the entity moved.
    pub(super) fn on_bone(mut self, entity: EntityView, bone: Symbol, offset: Vec2) -> Source {
        if entity.rig().bone_index(bone).is_some_and(|index| index > 0) {
            self.space.translation = point(entity, entity.fractional_frame(), (bone, offset));
        }
        Source { bone: Some((entity.handle(), (bone, offset))), ..self }
    }
}

#[derive(Clone, Copy)]
struct Moving {
    value: Vec2,
    velocity: Vec2,
    acceleration: Vec2,
}

#[derive(Clone)]
struct Particle {
    burst: Rc<Burst>,
    source: Source,
    /// In ticks. It is below 0 until the particle appears.
    age: f32,
    life: f32,
    /// Position, rotation, scale and offset.
    motions: [Moving; 4],
}

#[derive(Clone)]
pub(crate) struct Particles {
    /// In order of layer, and then of birth.
    all: Vec<Particle>,
    shapes: usize,
    random: fastrand::Rng,
}

impl Default for Particles {
    /// Seeded, so that a render comes out the same each time.
    fn default() -> Particles {
        Particles { all: Vec::new(), shapes: 0, random: fastrand::Rng::with_seed(1) }
    }
}

fn motions(burst: &Burst) -> [&Motion; 4] {
    [&burst.position, &burst.rotation, &burst.scale, &burst.offset]
}

impl Particles {
    pub(crate) fn add(&mut self, bursts: &[Rc<Burst>], source: Source) {
        let random = &mut self.random;
        for burst in bursts {
            let cost = burst.parts.len().max(1);
            let count = (burst.count as usize).min((MOST - self.shapes) / cost);
            self.shapes += count * cost;
            let born = (0..count).map(|_| {
                let [delay, life] =
                    [burst.delay, burst.life].map(|[a, b]| (a + (b - a) * random.f32()).round());
                let motions = std::array::from_fn(|index| {
                    let Motion { start, velocity, acceleration, .. } = *motions(burst)[index];
                    let [value, velocity, acceleration] =
                        [start, velocity, acceleration].map(|[a, b]| {
                            // A scale draws once for both parts, or circles would come out as ovals.
                            let first = random.f32();
                            a + (b - a) * vec2(first, if index == 2 { first } else { random.f32() })
                        });
                    Moving { value, velocity, acceleration }
                });
                let source = Source { bone: source.bone.filter(|_| burst.follows), ..source };
                Particle { burst: burst.clone(), source, age: -delay, life, motions }
            });
            let place = self.all.partition_point(|other| other.burst.layer <= burst.layer);
            self.all.splice(place..place, born);
        }
    }

    pub(crate) fn age(&mut self, now: Option<WorldView>) {
        let mut last = None;
        self.all.retain_mut(|Particle { burst, source, age, life, motions: moving }| {
            for (moving, motion) in moving.iter_mut().zip(motions(burst)).filter(|_| *age >= 0.0) {
                moving.velocity = moving.velocity * (1.0 - motion.drag) + moving.acceleration;
                moving.value += moving.velocity;
            }
            if let Some((bone @ (handle, place), now)) = source.bone.zip(now) {
                // Neighbours mostly follow the same bone, and a pose costs far more than a particle.
                let find = || {
                    (
                        bone,
                        now.find(handle)
                            .map(|entity| point(entity, entity.fractional_frame(), place)),
                    )
                };
                let found =
                    *last.insert(last.filter(|last: &(_, _)| last.0 == bone).unwrap_or_else(find));
                source.space.translation = found.1.unwrap_or(source.space.translation);
            }
            *age += 1.0;
            age < life
        });
        self.shapes = self.all.iter().map(|particle| particle.burst.parts.len().max(1)).sum();
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// `flashes` multiplies the alpha of whatever adds light.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        art: &Art,
        layers: impl RangeBounds<i32>,
        flashes: f32,
    ) {
        let mut parts = Vec::new();
        for Particle { burst, source, age, life, motions } in &self.all {
            let [position, rotation, scale, offset] = motions.map(|moving| moving.value);
            let alpha = burst.alpha - burst.fade * age;
            if !layers.contains(&burst.layer)
                || *age < 0.0
                || alpha <= 0.0
                || scale.min_element() <= 0.0
            {
                continue;
            }
            let turned = Affine2::from_angle_translation(rotation.x.to_radians(), position);
            let transform =
                source.space * turned * Affine2::from_scale_angle_translation(scale, 0.0, offset);
            parts.clear();
            parts.extend(burst.parts.iter().map(|part| {
                let paint = if let Paint::Fixed(fixed) = part.paint {
                    color::worn(fixed, source.team)
                } else {
                    WHITE
                };
                let frames = if let Outline::Sprite(sprite) = &part.outline {
                    art.frames(sprite).packed.len()
                } else {
                    1
                };
                let tint = paint.with_w(alpha * if part.additive { flashes } else { 1.0 });
                Placed {
                    part,
                    transform,
                    tint,
                    slot: 0,
                    frame: 1.0 + (age / life * frames as f32).floor(),
                }
            }));
            draw_layer(canvas, art, &parts, &|_| WHITE);
        }
    }
}
