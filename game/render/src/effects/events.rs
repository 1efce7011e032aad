//! Starts the visual effects that each event of a match calls for.

use glam::Vec2;
use passframe_runtime::{EntityView, Event, EventKind, VisualEffect, WorldView};

use super::anchor::BoneAnchor;
use super::color_effects::{ColorEffects, Overlay};
use super::{Effects, Emitter};
use crate::camera::Camera;
use crate::color::{self, WHITE, WithAlpha, player_color};
use crate::palette::ColorScheme;

/// The facing of an effect that is not mirrored.
const UNMIRRORED: f32 = 1.0;
/// A hit with at least this much knockback shows the heavy hit effect.
const HEAVY_HIT_KNOCKBACK: f32 = 80.0;
const KNOCKOUT_SHAKE_PIXELS: f32 = 10.0;
/// The knockout effect has its natural size when half of the view is this many art pixels wide.
const KNOCKOUT_REFERENCE_HALF_WIDTH: f32 = 200.0;
const FINISH_ZOOM: f32 = 2.6;
const FINISH_DARKNESS: f32 = 0.7;
const FINISH_RETURN_TICKS: i32 = 8;
/// The shortest fade of a grade or of darkness when the options dim flashes.
const MIN_DIMMED_FADE_TICKS: f32 = 30.0;

// Scripts may pass any number, so their arguments are limited to these.
const MAX_EFFECT_TICKS: f32 = 600.0;
const MAX_PARTICLE_SCALE: f32 = 16.0;
const MAX_TRAIL_RADIUS: f32 = 64.0;
const MAX_ZOOM: f32 = 6.0;

impl Effects {
    pub(super) fn handle_event(&mut self, view: WorldView, event: &Event, camera: &mut Camera) {
        let entity = view.find(event.entity);
        let color_index = entity.map_or(0, player_color_index);
        let emitter_at = |position| Emitter::new(position, color_index);
        let mut spawn = |name: &str, emitter: Emitter| {
            // The effect is looked up in the event's unit, which is a package or the library.
            self.particles.spawn(self.art.particle_effect(view.unit(event), name), emitter);
        };
        match event.kind {
            EventKind::Particle { name, position, facing, bone, offset, angle, scale, .. } => {
                let scale = clamp_to(scale, MAX_PARTICLE_SCALE);
                let mut emitter = emitter_at(position).oriented(facing, angle.to_radians(), scale);
                if let Some(entity) = entity {
                    emitter.attach(entity, BoneAnchor { bone, offset });
                }
                spawn(view.name(name), emitter);
            }
            // A hitbox that only gives a status has no effect but its own.
            EventKind::Hit { damage: 0.0, hitstun: 0, particle: None, .. } => {}
            EventKind::Hit { attacker, position, knockback, hitstun, particle, .. } => {
                let attacker_color = view.find(attacker).map_or(color_index, player_color_index);
                let launch_direction = entity.and_then(|victim| victim.launch().try_normalize());
                let angle = launch_direction.unwrap_or(Vec2::Y).to_angle();
                // The effect grows with the knockback, from 0.75 to 1.65 times its natural size.
                let scale = 0.75 + clamp_to(knockback / 220.0, 0.9);
                let name = match particle {
                    Some(name) => view.name(name),
                    None if knockback < HEAVY_HIT_KNOCKBACK => "hit",
                    None => "hit_heavy",
                };
                spawn(
                    name,
                    Emitter::new(position, attacker_color).oriented(UNMIRRORED, angle, scale),
                );
                // The shake is in art pixels, and a knockback of up to 16 gives none.
                camera.shake(knockback / 32.0 - 0.5);
                self.color_effects_mut(event.entity).start_hit_flash(hitstun);
            }
            EventKind::Shielded { position, .. } => spawn("shield_hit", emitter_at(position)),
            EventKind::Clank { position, .. } => spawn("clank", emitter_at(position)),
            EventKind::BlockHit { bounds, broken, .. } => {
                let emitter = emitter_at(bounds.centre());
                let radians = 0.0;
                let debris_scale = if broken { 1.0 } else { 0.5 };
                spawn("debris", emitter.oriented(UNMIRRORED, radians, debris_scale));
                spawn(if broken { "swirl" } else { "dust" }, emitter);
            }
            EventKind::FinishingBlow { position, ticks } => {
                let launch_direction = entity.and_then(|victim| victim.launch().try_normalize());
                let angle = launch_direction.unwrap_or(Vec2::Y).to_angle();
                spawn("finish", emitter_at(position).oriented(UNMIRRORED, angle, 1.0));
                // The camera starts back a little early, so that it is wide again for the launch.
                let ticks = i32::from(ticks) - FINISH_RETURN_TICKS;
                let zoom = VisualEffect::Zoom { scale: FINISH_ZOOM, ticks };
                let darken = VisualEffect::Darken { amount: FINISH_DARKNESS, ticks, fade: 5 };
                self.start_scripted(view, event, zoom, camera);
                self.start_scripted(view, event, darken, camera);
            }
            EventKind::Knockout { port, position, .. } => {
                let color_index = view.simulation.config().players[port].color();
                spawn("knockout", knockout_emitter(camera, position, color_index));
                camera.shake(KNOCKOUT_SHAKE_PIXELS);
                *self.color_effects_mut(event.entity) = ColorEffects::default();
            }
            EventKind::VisualEffect(effect) => self.start_scripted(view, event, effect, camera),
            _ => {}
        }
    }

    /// Starts an effect that a script has asked for.
    fn start_scripted(
        &mut self,
        view: WorldView,
        event: &Event,
        effect: VisualEffect,
        camera: &mut Camera,
    ) {
        match effect {
            VisualEffect::Trail { bone, frames, radius, offset, color } => {
                let Some(entity) = view.find(event.entity) else { return };
                let anchor = BoneAnchor { bone, offset };
                let radius = clamp_to(radius, MAX_TRAIL_RADIUS);
                let color = color::parse(view.name(color));
                self.trails.start_swing(entity, anchor, duration(frames), radius, color);
            }
            VisualEffect::Shake { pixels } => camera.shake(pixels),
            VisualEffect::Overlay { color, alpha, ticks, fade, who } => {
                let color = color::parse(view.name(color))
                    .unwrap_or(WHITE)
                    .with_alpha(clamp_to(alpha, 1.0));
                let overlay = Overlay::new(color, duration(ticks), duration(fade));
                self.color_effects_mut(who).add_overlay(overlay);
            }
            VisualEffect::Palette { name, fade, cycle } => {
                self.color_effects_mut(event.entity).set_palette(
                    event.source,
                    name,
                    duration(fade),
                    cycle,
                );
            }
            VisualEffect::Grade { name, ticks, fade } => {
                let Some(lut) = self.art.grade(view.unit(event), view.name(name)) else { return };
                let mut fade_ticks = duration(fade);
                if self.options.no_flashes {
                    fade_ticks = fade_ticks.max(MIN_DIMMED_FADE_TICKS);
                }
                self.grading.start_transition(lut, duration(ticks), fade_ticks);
            }
            VisualEffect::Zoom { scale, ticks } => {
                camera.zoom_in(event.entity, clamp_to(scale, MAX_ZOOM).max(1.0), duration(ticks));
            }
            VisualEffect::Darken { amount, ticks, fade } => {
                let mut fade_ticks = duration(fade);
                if self.options.no_flashes {
                    fade_ticks = fade_ticks.max(MIN_DIMMED_FADE_TICKS);
                }
                self.darkness.start(clamp_to(amount, 1.0), duration(ticks), fade_ticks);
            }
            VisualEffect::Afterimage { color, alpha, fade } => {
                let Some(entity) = view.find(event.entity) else { return };
                let own_color = player_color(player_color_index(entity));
                let color = color::parse(view.name(color)).unwrap_or(own_color);
                self.afterimages.add(
                    entity,
                    color.with_alpha(clamp_to(alpha, 1.0)),
                    duration(fade),
                );
            }
            // The HUD reads these events itself.
            VisualEffect::Hud { .. } => {}
        }
    }
}

/// Places the knockout effect on the edge of the view, where it points inward and has the same size
/// on the screen at any zoom.
fn knockout_emitter(camera: &Camera, position: Vec2, player_color_index: usize) -> Emitter {
    let framing = camera.framing;
    let edge = framing.clamp_point(position);
    let inward = (framing.centre - edge).normalize_or(Vec2::Y);
    let scale = framing.half_size().x / KNOCKOUT_REFERENCE_HALF_WIDTH;
    Emitter::new(edge, player_color_index).oriented(UNMIRRORED, inward.to_angle(), scale)
}

fn player_color_index(entity: EntityView) -> usize {
    ColorScheme::of_entity(entity).color
}

/// Limits a number to the range from 0 to `max`. Unlike [`f32::clamp`], this turns NaN into 0.
fn clamp_to(value: f32, max: f32) -> f32 {
    value.max(0.0).min(max)
}

/// Converts a script's count of ticks or frames to a duration within the limit.
fn duration(ticks: i32) -> f32 {
    clamp_to(ticks as f32, MAX_EFFECT_TICKS)
}
