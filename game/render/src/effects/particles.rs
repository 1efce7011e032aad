//! The particle system. Movesets define what each particle looks like and how it moves.
//!
//! An effect is a list of *bursts*. A burst spawns a number of like particles, each of which is
//! drawn as the burst's *parts*: its shapes and sprites.

use std::ops::RangeBounds;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine2, Vec2, vec2};
use passframe_runtime::media::{Burst, Motion};
use passframe_runtime::rig::{Outline, Paint, Part};
use passframe_runtime::{EntityView, Handle, WorldView};

use super::anchor::BoneAnchor;
use crate::art::Art;
use crate::canvas::Canvas;
use crate::color::{self, Color, WHITE, WithAlpha};
use crate::figure::{PartInstance, draw_layer};

/// The most parts in all live particles together. A particle that would pass it is not spawned.
const MAX_LIVE_PARTS: usize = 30_000;

/// Where a particle effect is spawned, and in which player's colour.
#[derive(Clone, Copy)]
pub(crate) struct Emitter {
    /// The transform from the effect's own space to the stage.
    transform: Affine2,
    player_color_index: usize,
    attachment: Option<Attachment>,
}

/// The point on an entity that an emitter moves with.
#[derive(Clone, Copy, PartialEq)]
struct Attachment {
    entity: Handle,
    anchor: BoneAnchor,
}

impl Emitter {
    pub(crate) fn new(position: Vec2, player_color_index: usize) -> Emitter {
        let transform = Affine2::from_translation(position);
        Emitter { transform, player_color_index, attachment: None }
    }

    /// Rotates and scales the effect, and then mirrors it if `facing` is -1.
    pub(super) fn oriented(self, facing: f32, radians: f32, scale: f32) -> Emitter {
        let orientation =
            Affine2::from_scale(vec2(facing, 1.0) * scale) * Affine2::from_angle(radians);
        Emitter { transform: self.transform * orientation, ..self }
    }

    /// Moves the emitter to a bone, which bursts may then follow. On the root bone, which has index
    /// 0, the emitter starts where the script put it, which is where the entity was before it moved
    /// on this tick.
    pub(super) fn attach(&mut self, entity: EntityView, anchor: BoneAnchor) {
        if entity.rig().bone_index(anchor.bone).is_some_and(|index| index > 0) {
            self.transform.translation = anchor.position(entity);
        }
        self.attachment = Some(Attachment { entity: entity.handle(), anchor });
    }
}

/// One animated property of a particle.
#[derive(Clone, Copy)]
struct Property {
    value: Vec2,
    velocity: Vec2,
    acceleration: Vec2,
}

impl Property {
    /// Picks the start, the velocity and the acceleration at random from their ranges, in that
    /// order.
    fn random(motion: &Motion, rng: &mut Rng, sample: fn(&mut Rng, [Vec2; 2]) -> Vec2) -> Property {
        Property {
            value: sample(rng, motion.start),
            velocity: sample(rng, motion.velocity),
            acceleration: sample(rng, motion.acceleration),
        }
    }

    fn update(&mut self, motion: &Motion) {
        // Drag is the fraction of the velocity that is lost on each tick.
        self.velocity = self.velocity * (1.0 - motion.drag) + self.acceleration;
        self.value += self.velocity;
    }
}

fn random_ticks(rng: &mut Rng, [from, to]: [f32; 2]) -> f32 {
    (from + (to - from) * rng.f32()).round()
}

/// Picks x and y independently.
fn random_in_box(rng: &mut Rng, [from, to]: [Vec2; 2]) -> Vec2 {
    from + (to - from) * vec2(rng.f32(), rng.f32())
}

/// Picks one fraction for both x and y. A scale needs this, or circles would come out as ovals.
fn random_on_line(rng: &mut Rng, [from, to]: [Vec2; 2]) -> Vec2 {
    from + (to - from) * rng.f32()
}

#[derive(Clone)]
struct Particle {
    burst: Arc<Burst>,
    emitter: Emitter,
    /// The ticks since the particle appeared. The age is negative during the particle's delay.
    age: f32,
    /// The age at which the particle is removed.
    lifetime: f32,
    position: Property,
    /// The particle's angle, which is in degrees and is held in `x`.
    rotation: Property,
    scale: Property,
    /// A displacement that turns with the particle, unlike `position`.
    offset: Property,
}

impl Particle {
    fn random(burst: &Arc<Burst>, mut emitter: Emitter, rng: &mut Rng) -> Particle {
        if !burst.follows {
            emitter.attachment = None;
        }
        Particle {
            burst: burst.clone(),
            emitter,
            age: -random_ticks(rng, burst.delay),
            lifetime: random_ticks(rng, burst.life),
            position: Property::random(&burst.position, rng, random_in_box),
            rotation: Property::random(&burst.rotation, rng, random_in_box),
            scale: Property::random(&burst.scale, rng, random_on_line),
            offset: Property::random(&burst.offset, rng, random_in_box),
        }
    }

    fn update(&mut self) {
        if self.age >= 0.0 {
            self.position.update(&self.burst.position);
            self.rotation.update(&self.burst.rotation);
            self.scale.update(&self.burst.scale);
            self.offset.update(&self.burst.offset);
        }
        self.age += 1.0;
    }

    fn alpha(&self) -> f32 {
        self.burst.alpha - self.burst.fade * self.age
    }

    fn is_hidden(&self) -> bool {
        self.age < 0.0 || self.alpha() <= 0.0 || self.scale.value.min_element() <= 0.0
    }

    /// Returns the transform from the space of the particle's parts to the stage.
    fn transform(&self) -> Affine2 {
        let radians = self.rotation.value.x.to_radians();
        self.emitter.transform
            * Affine2::from_angle_translation(radians, self.position.value)
            * Affine2::from_scale_angle_translation(self.scale.value, 0.0, self.offset.value)
    }

    /// Returns the frame, counting from 1, of a part's sprite, which plays through once over the
    /// particle's lifetime.
    fn sprite_frame(&self, art: &Art, part: &Part) -> f32 {
        let frame_count = match &part.outline {
            Outline::Sprite(sprite) => art.sheet(sprite).frames.len(),
            _ => 1,
        };
        1.0 + (self.age / self.lifetime * frame_count as f32).floor()
    }
}

/// Returns what one of a burst's particles counts toward [`MAX_LIVE_PARTS`].
fn part_cost(burst: &Burst) -> usize {
    burst.parts.len().max(1)
}

/// Remembers the latest attachment that was looked up. Neighbouring particles mostly follow the same
/// bone, and computing a pose costs far more than updating a particle.
#[derive(Default)]
struct AttachmentCache {
    attachment: Option<Attachment>,
    position: Option<Vec2>,
}

impl AttachmentCache {
    /// Returns an attachment's position on the stage, unless its entity has left the match.
    fn position(&mut self, view: WorldView, attachment: Attachment) -> Option<Vec2> {
        if self.attachment != Some(attachment) {
            self.attachment = Some(attachment);
            self.position =
                view.find(attachment.entity).map(|entity| attachment.anchor.position(entity));
        }
        self.position
    }
}

/// All the live particles.
#[derive(Clone)]
pub(crate) struct Particles {
    /// The particles, sorted by layer, and then from oldest to newest.
    live: Vec<Particle>,
    live_part_count: usize,
    rng: Rng,
}

impl Default for Particles {
    /// Uses a fixed seed, so that a render comes out the same each time.
    fn default() -> Particles {
        Particles { live: Vec::new(), live_part_count: 0, rng: Rng::with_seed(1) }
    }
}

impl Particles {
    pub(crate) fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    pub(crate) fn spawn(&mut self, bursts: &[Arc<Burst>], emitter: Emitter) {
        for burst in bursts {
            let max_count = (MAX_LIVE_PARTS - self.live_part_count) / part_cost(burst);
            let count = (burst.count as usize).min(max_count);
            self.live_part_count += count * part_cost(burst);
            let index = self.live.partition_point(|other| other.burst.layer <= burst.layer);
            let spawned = (0..count).map(|_| Particle::random(burst, emitter, &mut self.rng));
            self.live.splice(index..index, spawned);
        }
    }

    /// Advances every particle by one tick. Attached particles follow their bones if there is a `view`.
    pub(crate) fn update(&mut self, view: Option<WorldView>) {
        let mut cache = AttachmentCache::default();
        self.live.retain_mut(|particle| {
            particle.update();
            if let Some(view) = view
                && let Some(attachment) = particle.emitter.attachment
                && let Some(position) = cache.position(view, attachment)
            {
                particle.emitter.transform.translation = position;
            }
            particle.age < particle.lifetime
        });
        self.live_part_count = self.live.iter().map(|particle| part_cost(&particle.burst)).sum();
    }

    /// Draws the particles in some layers. `flash_brightness` multiplies the alpha of additive parts.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        art: &Art,
        layers: impl RangeBounds<i32>,
        flash_brightness: f32,
    ) {
        let mut instances = Vec::new();
        for particle in &self.live {
            if !layers.contains(&particle.burst.layer) || particle.is_hidden() {
                continue;
            }
            let transform = particle.transform();
            instances.clear();
            for part in &particle.burst.parts {
                let color = part_color(part, particle.emitter.player_color_index);
                let brightness = if part.additive { flash_brightness } else { 1.0 };
                instances.push(PartInstance {
                    part,
                    transform,
                    tint: color.with_alpha(particle.alpha() * brightness),
                    palette_slot: 0,
                    sprite_frame: particle.sprite_frame(art, part),
                    layer: particle.burst.layer,
                });
            }
            draw_layer(canvas, art, &instances, &|_| WHITE);
        }
    }
}

/// Draws the art of a particle effect, at rest, as large as fits in a square in a space with y down.
pub(crate) fn draw_particle_icon(
    canvas: &mut Canvas,
    art: &Art,
    bursts: &[Arc<Burst>],
    centre: Vec2,
    side: f32,
    player_color_index: usize,
    opacity: f32,
) {
    let mut instances = Vec::new();
    for part in bursts.iter().flat_map(|burst| &burst.parts) {
        instances.push(PartInstance {
            part,
            transform: Affine2::IDENTITY,
            tint: part_color(part, player_color_index).with_alpha(opacity),
            palette_slot: 0,
            sprite_frame: 1.0,
            layer: 0,
        });
    }
    let draw = |canvas: &mut Canvas| draw_layer(canvas, art, &instances, &|_| WHITE);
    let Some(bounds) = canvas.measure(draw) else { return };
    let scale = side / bounds.size().max_element();
    let saved_transform = canvas.transform;
    canvas.transform *= Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, centre)
        * Affine2::from_translation(-bounds.centre());
    draw(canvas);
    canvas.transform = saved_transform;
}

/// Returns the colour of a particle's part. A particle has no rig, and so no named colours.
fn part_color(part: &Part, player_color_index: usize) -> Color {
    match part.paint {
        Paint::Fixed(fixed) => color::from_rig(fixed, player_color_index),
        Paint::Named(_) => WHITE,
    }
}
