//! Motion trails, behind a swinging bone and behind an entity that has been launched.
//!
//! A subaction is one animation of an entity, with its script, and its frames count from 1. Hitlag
//! is the brief freeze at the moment of a hit.

use glam::Vec2;
use passframe_runtime::{EntityView, Handle, WorldView};

use super::anchor::BoneAnchor;
use crate::canvas::Canvas;
use crate::color::{Color, WHITE, player_color, rgb};
use crate::palette::ColorScheme;

/// No new trail starts while there are this many.
const MAX_TRAILS: usize = 64;
/// A swing is sampled several times a tick, so that a fast one is still an arc.
const SWING_SAMPLES_PER_TICK: u8 = 6;
const SWING_POINT_LIFETIME_TICKS: f32 = 4.5;
const LAUNCH_POINT_LIFETIME_TICKS: f32 = 16.0;
/// The slowest launch that leaves a trail, in art pixels a tick.
const MIN_LAUNCH_SPEED: f32 = 6.5;
const MAX_LAUNCH_RADIUS: f32 = 9.0;
/// The width of a trail's pale core, as a fraction of the trail's.
const CORE_WIDTH: f32 = 0.62;
const CORE_COLOR: Color = rgb(0xfffaf0);

#[derive(Clone, Default)]
pub(super) struct Trails {
    trails: Vec<Trail>,
}

#[derive(Clone)]
struct Trail {
    entity: Handle,
    kind: TrailKind,
    /// A trail that has stopped growing remains until its last point has faded.
    is_growing: bool,
    color: Color,
    /// The points that the trail passes through, oldest first.
    points: Vec<TrailPoint>,
}

#[derive(Clone)]
enum TrailKind {
    Launch,
    Swing(Swing),
}

#[derive(Clone, Copy)]
struct TrailPoint {
    position: Vec2,
    /// The radius at age 0, which shrinks to nothing over the point's lifetime.
    radius: f32,
    age_ticks: f32,
}

/// The state of a trail that follows a bone through some frames of one subaction.
#[derive(Clone)]
struct Swing {
    anchor: BoneAnchor,
    radius: f32,
    subaction: Option<String>,
    /// The frame that has been sampled up to.
    sampled_frame: f32,
    /// Where the entity was on that frame.
    sampled_position: Vec2,
    end_frame: f32,
}

impl Trails {
    /// Starts a trail that follows a bone for some frames. Its default colour is the player's.
    pub(super) fn start_swing(
        &mut self,
        entity: EntityView,
        anchor: BoneAnchor,
        frames: f32,
        radius: f32,
        color: Option<Color>,
    ) {
        // The trail starts a frame back, so that it has some length on its first tick.
        let start_frame = (entity.fractional_frame() - 1.0).max(1.0);
        let swing = Swing {
            anchor,
            radius,
            subaction: entity.subaction().map(String::from),
            sampled_frame: start_frame,
            sampled_position: entity.position(),
            end_frame: start_frame + frames,
        };
        self.start(entity, TrailKind::Swing(swing), color.unwrap_or(default_color(entity)));
    }

    fn start(&mut self, entity: EntityView, kind: TrailKind, color: Color) {
        if self.trails.len() < MAX_TRAILS {
            let entity = entity.handle();
            self.trails.push(Trail { entity, kind, is_growing: true, color, points: Vec::new() });
        }
    }

    /// Starts a trail behind each newly launched entity, and advances every trail by one tick.
    pub(super) fn update(&mut self, view: WorldView) {
        for entity in view.entities() {
            if entity.launch().length() >= MIN_LAUNCH_SPEED && !self.has_launch_trail(entity) {
                self.start(entity, TrailKind::Launch, default_color(entity));
            }
        }
        self.trails.retain_mut(|trail| {
            trail.update(view.find(trail.entity));
            trail.is_growing || !trail.points.is_empty()
        });
    }

    fn has_launch_trail(&self, entity: EntityView) -> bool {
        self.trails.iter().any(|trail| {
            trail.entity == entity.handle()
                && trail.is_growing
                && matches!(trail.kind, TrailKind::Launch)
        })
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        for trail in &self.trails {
            let full_width = 1.0;
            trail.draw_ribbon(canvas, full_width, trail.color);
            trail.draw_ribbon(canvas, CORE_WIDTH, CORE_COLOR);
        }
    }
}

fn default_color(entity: EntityView) -> Color {
    player_color(ColorScheme::of_entity(entity).color).lerp(WHITE, 0.3)
}

impl Trail {
    fn point_lifetime_ticks(&self) -> f32 {
        match self.kind {
            TrailKind::Launch => LAUNCH_POINT_LIFETIME_TICKS,
            TrailKind::Swing(_) => SWING_POINT_LIFETIME_TICKS,
        }
    }

    /// Ages the points and adds this tick's. `entity` is `None` if it has left the match.
    fn update(&mut self, entity: Option<EntityView>) {
        // A growing trail freezes in hitlag, so the whole swing shows at the moment of a hit.
        let is_frozen = self.is_growing && entity.is_some_and(|entity| entity.hitlag() != 0);
        if !is_frozen {
            for point in &mut self.points {
                point.age_ticks += 1.0;
            }
        }
        let lifetime = self.point_lifetime_ticks();
        self.points.retain(|point| point.age_ticks < lifetime);

        if self.is_growing {
            self.is_growing = match (entity, &mut self.kind) {
                (None, _) => false,
                (Some(entity), TrailKind::Launch) => sample_launch(entity, &mut self.points),
                (Some(entity), TrailKind::Swing(swing)) => swing.sample(entity, &mut self.points),
            };
        }
    }

    fn draw_ribbon(&self, canvas: &mut Canvas, width_scale: f32, color: Color) {
        let lifetime = self.point_lifetime_ticks();
        let circle = |point: TrailPoint| {
            let taper = (1.0 - point.age_ticks / lifetime).powf(1.3);
            (point.position, width_scale * point.radius * taper)
        };
        for pair in self.points.windows(2) {
            canvas.capsule(circle(pair[0]), circle(pair[1]), color);
        }
    }
}

/// Adds a point at a launched entity's centre, if that has moved. Returns whether the trail goes on.
fn sample_launch(entity: EntityView, points: &mut Vec<TrailPoint>) -> bool {
    let speed = entity.launch().length();
    let is_fast = speed >= MIN_LAUNCH_SPEED;
    let position = entity.bounds().centre();
    if is_fast && points.last().is_none_or(|last| last.position != position) {
        let radius = (speed * 0.5).min(MAX_LAUNCH_RADIUS);
        points.push(TrailPoint { position, radius, age_ticks: 0.0 });
    }
    is_fast
}

impl Swing {
    /// Adds points along the bone's path since the last tick. Returns whether the trail goes on.
    fn sample(&mut self, entity: EntityView, points: &mut Vec<TrailPoint>) -> bool {
        let from_frame = self.sampled_frame;
        let to_frame = entity.fractional_frame().min(self.end_frame);
        let has_changed_subaction = entity.subaction() != self.subaction.as_deref();
        if has_changed_subaction || to_frame < from_frame || entity.done() {
            return false;
        }

        if to_frame > from_frame {
            // Sample 0 would repeat the previous tick's last point.
            let first_sample = if points.is_empty() { 0 } else { 1 };
            for sample in first_sample..=SWING_SAMPLES_PER_TICK {
                let fraction = f32::from(sample) / f32::from(SWING_SAMPLES_PER_TICK);
                let frame = from_frame + (to_frame - from_frame) * fraction;
                // Poses are at the entity's current position, so earlier samples are moved back.
                let lag = (self.sampled_position - entity.position()) * (1.0 - fraction);
                points.push(TrailPoint {
                    position: self.anchor.position_on_frame(entity, frame) + lag,
                    radius: self.radius,
                    age_ticks: 1.0 - fraction,
                });
            }
        }
        self.sampled_frame = to_frame;
        self.sampled_position = entity.position();
        // A swing that ends in hitlag counts as growing, so that it stays frozen.
        to_frame < self.end_frame || entity.hitlag() > 0
    }
}
