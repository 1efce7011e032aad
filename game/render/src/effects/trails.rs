//! Smears: behind a swinging bone, and behind a fighter who has been launched.

use glam::Vec2;
use passframe_runtime::{EntityView, Handle, Symbol, WorldView};

use super::point;
use crate::color::{self, Color, WHITE};
use crate::{Canvas, ColorScheme};

/// Beyond this many, new ones are left out.
const MOST: usize = 64;
/// Points for each tick of a swing, so that a fast one is still an arc.
const STEPS: u8 = 6;
/// Pixels a tick, from which a launch leaves a trail.
const FAST: f32 = 6.5;

#[derive(Clone, Default)]
pub(super) struct Trails(Vec<Trail>);

#[derive(Clone)]
struct Trail {
    entity: Handle,
    /// It follows a launch if it has none.
    swing: Option<Swing>,
    /// It gains no more points.
    ended: bool,
    color: Color,
    /// Ticks that a point lasts.
    life: f32,
    /// Each with its radius when new, and its age. The oldest is first.
    points: Vec<(Vec2, f32, f32)>,
}

#[derive(Clone)]
struct Swing {
    bone: (Symbol, Vec2),
    radius: f32,
    subaction: Option<String>,
    /// The moment of the subaction that it has reached, and where the entity was then.
    reached: (f32, Vec2),
    last_moment: f32,
}

impl Trails {
    pub(super) fn swing(
        &mut self,
        entity: EntityView,
        bone: (Symbol, Vec2),
        frames: f32,
        radius: f32,
        color: Option<Color>,
    ) {
        let start = (entity.fractional_frame() - 1.0).max(1.0);
        let (subaction, reached) =
            (entity.subaction().map(String::from), (start, entity.position()));
        self.add(
            entity,
            Some(Swing { bone, radius, subaction, reached, last_moment: start + frames }),
            color,
        );
    }

    fn add(&mut self, entity: EntityView, swing: Option<Swing>, color: Option<Color>) {
        let color =
            color.unwrap_or(color::player_color(ColorScheme::on(entity).color).lerp(WHITE, 0.3));
        let life = if swing.is_some() { 4.5 } else { 16.0 };
        let trail =
            Trail { entity: entity.handle(), swing, ended: false, color, life, points: Vec::new() };
        self.0.extend((self.0.len() < MOST).then_some(trail));
    }

    pub(super) fn follow(&mut self, now: WorldView) {
        for entity in now.entities().filter(|entity| entity.launch().length() >= FAST) {
            if !self.0.iter().any(|t| t.entity == entity.handle() && t.swing.is_none() && !t.ended)
            {
                self.add(entity, None, None);
            }
        }
        self.0.retain_mut(|trail| {
            let entity = now.find(trail.entity);
            // It stands still with its entity, which shows the whole swing at the moment of a hit.
            if entity.is_none_or(|entity| entity.hitlag() == 0 || trail.ended) {
                trail.points.iter_mut().for_each(|point| point.2 += 1.0);
            }
            trail.points.retain(|point| point.2 < trail.life);
            trail.ended = trail.ended || !entity.is_some_and(|entity| trail.extend(entity));
            !trail.ended || !trail.points.is_empty()
        });
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        for trail in &self.0 {
            for (share, color) in [(1.0, trail.color), (0.62, color::rgb(0xfffaf0))] {
                let end = |(at, radius, age): (Vec2, f32, f32)| {
                    (at, share * radius * (1.0 - age / trail.life).powf(1.3))
                };
                trail
                    .points
                    .windows(2)
                    .for_each(|pair| canvas.capsule(end(pair[0]), end(pair[1]), color));
            }
        }
    }
}

impl Trail {
    /// Adds this tick's points, and tells whether there may be more.
    fn extend(&mut self, entity: EntityView) -> bool {
        let Some(Swing { bone, radius, subaction, reached, last_moment }) = &mut self.swing else {
            let (speed, centre) = (entity.launch().length(), entity.bounds().centre());
            let moved = self.points.last().is_none_or(|last| last.0 != centre);
            self.points.extend((speed >= FAST && moved).then_some((
                centre,
                (speed * 0.5).min(9.0),
                0.0,
            )));
            return speed >= FAST;
        };
        let (moment, (from, was_at)) = (entity.fractional_frame().min(*last_moment), *reached);
        if entity.subaction() != subaction.as_deref() || moment < from || entity.done() {
            return false;
        }
        for step in (u8::from(!self.points.is_empty())..=STEPS).filter(|_| moment > from) {
            let share = f32::from(step) / f32::from(STEPS);
            let lag = (was_at - entity.position()) * (1.0 - share);
            self.points.push((
                point(entity, from + (moment - from) * share, *bone) + lag,
                *radius,
                1.0 - share,
            ));
        }
        *reached = (moment, entity.position());
        moment < *last_moment || entity.hitlag() > 0
    }
}
