//! What the picture remembers between ticks. Events start it, and it moves once a tick, so it stops
//! when the match does.

mod coat;
mod grading;
mod particles;
mod trails;

use std::rc::Rc;

use coat::{Coat, Overlay};
use glam::{Affine2, Vec2, vec2};
pub(super) use grading::Grading;
pub(super) use particles::{Particles, Source};
use passframe_runtime::rig::parse_color;
use passframe_runtime::{EntityView, Event, EventKind, Handle, Symbol, VisualEffect, WorldView};
use trails::Trails;

use super::art::Art;
use super::camera::Camera;
use super::color::{self, Color, WHITE};
use super::figure::Figure;
use super::{Canvas, ColorScheme, RenderOptions};
use crate::InLevel;

/// From this knockback a hit looks heavy.
const HEAVY: f32 = 80.0;

/// Pixels beyond the view from which one of a level's entities may reach into it.
const FIGURE: f32 = 200.0;

#[derive(Clone)]
pub(super) struct Effects {
    pub(super) art: Rc<Art>,
    pub(super) options: RenderOptions,
    pub(super) grading: Grading,
    particles: Particles,
    trails: Trails,
    coats: Vec<(Handle, Coat)>,
}

fn script_color(now: WorldView, symbol: Symbol) -> Option<Color> {
    parse_color(now.name(symbol)).map(color::from_bytes)
}

/// A number from a script, kept from 0 to `most`.
fn sane(value: f32, most: f32) -> f32 {
    value.max(0.0).min(most)
}

fn ticks(count: i32) -> f32 {
    sane(count as f32, 600.0)
}

impl Effects {
    pub(super) fn new(art: Rc<Art>, options: RenderOptions, grade: &str) -> Effects {
        let (particles, trails, coats) = Default::default();
        Effects {
            grading: Grading::new(art.grade(0, grade)),
            art,
            options,
            particles,
            trails,
            coats,
        }
    }

    pub(super) fn follow(&mut self, now: WorldView, events: &[Event], camera: &mut Camera) {
        self.coats.retain_mut(|(handle, coat)| {
            now.find(*handle).map(|entity| coat.age(entity)).is_some()
        });
        self.particles.age(Some(now));
        events.iter().for_each(|event| self.start(now, event, camera));
        self.trails.follow(now);
        if let Some(grade) = now.level().and(now.mood(|mood| &mood.grade)) {
            self.grading.move_home(self.art.grade(
                0,
                if grade.is_empty() { &now.simulation.config().stage.scenery.grade } else { grade },
            ));
        }
        self.grading.age();
    }

    fn start(&mut self, now: WorldView, event: &Event, camera: &mut Camera) {
        let entity = now.find(event.entity);
        let team = entity.map_or(0, |entity| ColorScheme::on(entity).color);
        let mut show = |name: &str, source: Source| {
            self.particles.add(self.art.particle(now.unit(event), name), source)
        };
        let at = |position| Source::new(position, team);
        match event.kind {
            EventKind::Particle { name, position, facing, bone, offset, angle, scale, .. } => {
                let source = at(position).turned(facing, angle.to_radians(), sane(scale, 16.0));
                show(
                    now.name(name),
                    entity.map_or(source, |entity| source.on_bone(entity, bone, offset)),
                );
            }
            EventKind::Hit { attacker, position, knockback, hitstun, .. } => {
                let way =
                    entity.and_then(|victim| victim.launch().try_normalize()).unwrap_or(Vec2::Y);
                let source = Source::new(
                    position,
                    now.find(attacker).map_or(team, |from| ColorScheme::on(from).color),
                );
                let source =
                    source.turned(1.0, way.to_angle(), 0.75 + sane(knockback / 220.0, 0.9));
                show(if knockback < HEAVY { "hit" } else { "hit_heavy" }, source);
                camera.shake(knockback / 32.0 - 0.5);
                self.coat(event.entity).flash(hitstun);
            }
            EventKind::Shielded { position, .. } => show("shield_hit", at(position)),
            EventKind::Clank { position, .. } => show("clank", at(position)),
            EventKind::BlockHit { bounds, broken, .. } => {
                show(
                    "debris",
                    at(bounds.centre()).turned(1.0, 0.0, if broken { 1.0 } else { 0.5 }),
                );
                show(if broken { "swirl" } else { "dust" }, at(bounds.centre()));
            }
            EventKind::Knockout { port, position, .. } => {
                let (edge, inward) = camera.edge_toward(position);
                show(
                    "knockout",
                    Source::new(edge, now.simulation.config().players[port].color()).turned(
                        1.0,
                        inward.to_angle(),
                        camera.reach() / 200.0,
                    ),
                );
                camera.shake(10.0);
                *self.coat(event.entity) = Coat::default();
            }
            EventKind::VisualEffect(cue) => self.cue(now, event, cue, camera),
            _ => {}
        }
    }

    fn cue(&mut self, now: WorldView, event: &Event, cue: VisualEffect, camera: &mut Camera) {
        match cue {
            VisualEffect::Trail { bone, frames, radius, offset, color } => {
                if let Some(entity) = now.find(event.entity) {
                    self.trails.swing(
                        entity,
                        (bone, offset),
                        ticks(frames),
                        sane(radius, 64.0),
                        script_color(now, color),
                    );
                }
            }
            VisualEffect::Shake { pixels } => camera.shake(pixels),
            VisualEffect::Overlay { color, alpha, ticks: stay, fade } => {
                let color = script_color(now, color).unwrap_or(WHITE).with_w(sane(alpha, 1.0));
                self.coat(event.entity).overlay(Overlay::new(color, ticks(stay), ticks(fade)));
            }
            VisualEffect::Palette { name, fade, cycle } => {
                self.coat(event.entity).change_palette(name, ticks(fade), cycle)
            }
            VisualEffect::Grade { name, ticks: stay, fade } => {
                let fade = ticks(fade).max(if self.options.no_flashes { 30.0 } else { 0.0 });
                if let Some(lut) = self.art.grade(now.unit(event), now.name(name)) {
                    self.grading.visit(lut, ticks(stay), fade);
                }
            }
        }
    }

    fn coat(&mut self, entity: Handle) -> &mut Coat {
        let index = self.coats.iter().position(|coat| coat.0 == entity).unwrap_or(self.coats.len());
        self.coats.extend((index == self.coats.len()).then(|| (entity, Coat::default())));
        &mut self.coats[index].1
    }

    /// How bright flashes are, from 0 to 1.
    fn flashes(&self) -> f32 {
        if self.options.no_flashes { 0.25 } else { 1.0 }
    }

    pub(super) fn figure<'a>(&self, now: WorldView, entity: EntityView<'a>) -> Figure<'a> {
        let bare = Coat::default();
        let coat =
            self.coats.iter().find(|coat| coat.0 == entity.handle()).map_or(&bare, |coat| &coat.1);
        let (appearance, pulse) = (entity.appearance(), (now.world.tick() as f32 * 0.35).sin());
        let ghostly = if entity.intangible() { 0.3 + 0.12 * pulse * self.flashes() } else { 0.0 };
        let overlay = coat::stack(WHITE * ghostly, coat.overlays() * self.flashes());
        let wear = ColorScheme::on(entity);
        let colors =
            wear.colors(now.simulation.program(), entity.rig(), &[coat.palettes()], &appearance);
        Figure {
            rig: entity.rig(),
            pose: entity.pose(),
            appearance,
            colors,
            team: wear.color,
            overlay,
            bones: u64::MAX,
        }
    }

    /// Every entity, with the trails and particles behind and in front of them.
    pub(super) fn draw(&self, canvas: &mut Canvas, now: WorldView) {
        let view = canvas.transform;
        self.particles.draw(canvas, &self.art, ..0, self.flashes());
        self.trails.draw(canvas);
        // Whoever is attacking is drawn over whoever is not.
        // In a level, players are drawn over the rest. A skeleton stays together.
        let seen = canvas.seen().expanded(FIGURE);
        let mut entities: Vec<_> = now
            .entities()
            .filter(|entity| {
                !entity.hidden() && (entity.player().is_some() || seen.contains(entity.position()))
            })
            .collect();
        entities.sort_by_cached_key(|&entity| {
            let root =
                std::iter::successors(Some(entity), EntityView::parent).last().unwrap_or(entity);
            (root.player().is_some(), root.open_hitboxes().next().is_some(), entity.draw_order())
        });
        for entity in entities {
            let reels =
                entity.hitlag() > 0 && entity.launch() != Vec2::ZERO && !self.options.no_shake;
            let tremble = if reels { [1.3, -1.3][entity.hitlag() as usize % 2] } else { 0.0 };
            canvas.transform = view * Affine2::from_translation(vec2(tremble, 0.0));
            self.figure(now, entity).draw(canvas, &self.art);
        }
        canvas.transform = view;
        now.entities().for_each(|entity| super::marks::shield(canvas, entity));
        self.particles.draw(canvas, &self.art, 0.., self.flashes());
    }
}

/// Where a place on an entity's bone is on the stage. A bone that it lacks counts as the root.
fn point(entity: EntityView, moment: f32, (bone, offset): (Symbol, Vec2)) -> Vec2 {
    entity.pose_at(moment).bone(entity.rig().bone_index(bone).unwrap_or(0)).transform_point2(offset)
}
