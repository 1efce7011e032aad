//! Visual effects, and the drawing of entities with them.
//!
//! A match's events start the effects. Effects advance once a tick, so they pause when the match does.
//!
//! `events` starts `particles`, `trails`, `afterimages`, the `color_effects` of one entity, and the
//! `grading` of the whole scene's colours. `anchor` ties an effect to a bone, and `shadow` draws
//! the shadow under an entity. Lengths are in art pixels, the stage's unit.

mod afterimages;
mod anchor;
mod color_effects;
mod events;
mod grading;
mod particles;
mod shadow;
mod trails;

use std::rc::Rc;
use std::sync::Arc;

use afterimages::Afterimages;
use color_effects::ColorEffects;
use glam::{Affine2, Vec2, vec2};
use grading::Grading;
pub(crate) use particles::{Emitter, Particles, draw_particle_icon};
use passframe_media::Lut;
use passframe_runtime::{Capsule, EntityView, Event, Handle, WorldView};
use trails::Trails;

use crate::art::{Art, LIBRARY_UNIT};
use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::color::{Color, WHITE, WithAlpha, composite, player_color, rgb};
use crate::envelope::Envelope;
use crate::figure::{ALL_BONES, Figure};
use crate::options::RenderOptions;
use crate::palette::ColorScheme;

/// One of a level's entities is not drawn when it is this many art pixels out of view, since its
/// figure is taken to reach no farther.
const CULLING_MARGIN: f32 = 200.0;
/// The brightness of flashes when the options dim them, as a fraction of the usual brightness.
const DIMMED_FLASH_BRIGHTNESS: f32 = 0.25;
/// How far a victim vibrates to each side in hitlag, the brief freeze at a hit, in art pixels.
const HITLAG_VIBRATION: f32 = 1.3;

const DARKNESS_COLOR: Color = rgb(0x000000);

/// The state of all the visual effects in a match.
#[derive(Clone)]
pub(crate) struct Effects {
    pub(crate) art: Rc<Art>,
    pub(crate) options: RenderOptions,
    grading: Grading,
    particles: Particles,
    trails: Trails,
    afterimages: Afterimages,
    /// The opacity of the darkness between the stage and the entities.
    darkness: Envelope,
    /// Each entity's colour effects. An entity has an entry from its first until it leaves the
    /// match.
    color_effects: Vec<(Handle, ColorEffects)>,
}

impl Effects {
    /// Starts with no effects. `base_grade` names one of the library's grades, or else means none.
    pub(crate) fn new(art: Rc<Art>, options: RenderOptions, base_grade: &str) -> Effects {
        Effects {
            grading: Grading::new(art.grade(LIBRARY_UNIT, base_grade)),
            art,
            options,
            particles: Particles::default(),
            trails: Trails::default(),
            afterimages: Afterimages::default(),
            darkness: Envelope::default(),
            color_effects: Vec::new(),
        }
    }

    /// Advances every effect by one tick, and starts those that the tick's events call for. If
    /// `base_grade` is given, the picture fades to that grade of the library and keeps it.
    pub(crate) fn update(
        &mut self,
        view: WorldView,
        events: &[Event],
        base_grade: Option<&str>,
        camera: &mut Camera,
    ) {
        self.color_effects.retain_mut(|(handle, color_effects)| {
            let Some(entity) = view.find(*handle) else { return false };
            color_effects.update(entity);
            true
        });
        self.particles.update(Some(view));
        self.afterimages.update();
        for event in events {
            self.handle_event(view, event, camera);
        }
        self.trails.update(view);
        self.darkness.update();
        if let Some(name) = base_grade {
            self.grading.set_base(self.art.grade(LIBRARY_UNIT, name));
        }
        self.grading.update();
    }

    /// Returns the LUT that the scene must be graded with, if any.
    pub(crate) fn lut(&self) -> Option<Arc<Lut>> {
        // The grade's shader draws the scan lines, so they need a LUT even if it changes nothing.
        if self.options.scan_lines {
            Some(self.grading.current_or_neutral())
        } else {
            self.grading.current()
        }
    }

    /// Returns an entity's figure in its current pose, with its colour effects applied.
    pub(crate) fn figure<'a>(&self, view: WorldView<'a>, entity: EntityView<'a>) -> Figure<'a> {
        let no_effects = ColorEffects::default();
        let color_effects = match self.color_effects_index(entity.handle()) {
            Some(index) => {
                let (_, color_effects) = &self.color_effects[index];
                color_effects
            }
            None => &no_effects,
        };
        let flashes = color_effects.overlay() * self.flash_brightness();
        let overlay = composite(self.intangibility_overlay(view, entity), flashes);

        let rig = entity.rig();
        let appearance = entity.appearance();
        let scheme = ColorScheme::of_entity(entity);
        let blend = Some(color_effects.palette_blend());
        let program = view.simulation.program();
        let colors = scheme.resolve_colors(program, rig, blend, &appearance);
        Figure {
            program,
            rig,
            pose: entity.pose(),
            appearance,
            colors,
            scheme,
            overlay,
            bone_mask: ALL_BONES,
        }
    }

    /// Draws every entity, and the effects behind and in front of them.
    pub(crate) fn draw_entities(&self, canvas: &mut Canvas, view: WorldView) {
        if self.darkness.level() > 0.0 {
            let area = canvas.visible_area();
            canvas.gradient(
                area.min,
                area.max,
                [DARKNESS_COLOR.with_alpha(self.darkness.level()); 2],
            );
        }
        for entity in view.entities() {
            shadow::draw_shadow(canvas, view.simulation.terrain(view.world), entity);
        }
        // Particles in layers below 0 go behind the entities, and the rest go in front.
        self.particles.draw(canvas, &self.art, ..0, self.flash_brightness());
        self.afterimages.draw(canvas, view.simulation.program(), &self.art);
        self.trails.draw(canvas);

        let stage_to_window = canvas.transform;
        // A darkened stage shows off one blow, so a large attacker must not hide its victim.
        let victims_in_front = self.darkness.level() > 0.0;
        for entity in entities_in_draw_order(canvas, view, victims_in_front) {
            let vibration = vec2(self.hitlag_vibration(entity), 0.0);
            canvas.transform = stage_to_window * Affine2::from_translation(vibration);
            self.figure(view, entity).draw(canvas, &self.art);
        }
        canvas.transform = stage_to_window;

        for entity in view.entities() {
            draw_shield(canvas, entity);
        }
        self.particles.draw(canvas, &self.art, 0.., self.flash_brightness());
    }

    fn color_effects_index(&self, entity: Handle) -> Option<usize> {
        self.color_effects.iter().position(|(handle, _)| *handle == entity)
    }

    /// Returns an entity's colour effects, after adding an entry for the entity if it has none.
    fn color_effects_mut(&mut self, entity: Handle) -> &mut ColorEffects {
        let index = self.color_effects_index(entity).unwrap_or(self.color_effects.len());
        if index == self.color_effects.len() {
            self.color_effects.push((entity, ColorEffects::default()));
        }
        let (_, color_effects) = &mut self.color_effects[index];
        color_effects
    }

    fn flash_brightness(&self) -> f32 {
        if self.options.no_flashes { DIMMED_FLASH_BRIGHTNESS } else { 1.0 }
    }

    /// Returns the pulsing white that marks an intangible entity, with premultiplied alpha.
    fn intangibility_overlay(&self, view: WorldView, entity: EntityView) -> Color {
        if !entity.intangible() {
            return Color::ZERO;
        }
        let pulse = (view.world.tick() as f32 * 0.35).sin();
        WHITE * (0.3 + 0.12 * pulse * self.flash_brightness())
    }

    /// Returns the sideways offset of an entity that has been hit and is about to be launched.
    fn hitlag_vibration(&self, entity: EntityView) -> f32 {
        let is_victim_in_hitlag = entity.hitlag() > 0 && entity.launch() != Vec2::ZERO;
        if !is_victim_in_hitlag || self.options.no_shake {
            return 0.0;
        }
        if entity.hitlag().is_multiple_of(2) { HITLAG_VIBRATION } else { -HITLAG_VIBRATION }
    }
}

/// Lists the entities to draw, from back to front. Players' entities go over a level's, and then
/// attackers go over the rest. With `victims_in_front`, a launched entity goes over an attacker too.
/// An entity and its descendants stay together.
fn entities_in_draw_order<'a>(
    canvas: &Canvas,
    view: WorldView<'a>,
    victims_in_front: bool,
) -> Vec<EntityView<'a>> {
    let drawn_area = canvas.visible_area().expanded(CULLING_MARGIN);
    let mut entities: Vec<_> = view
        .entities()
        .filter(|entity| !entity.hidden())
        .filter(|entity| entity.player().is_some() || drawn_area.contains(entity.position()))
        .collect();
    entities.sort_by_cached_key(|&entity| {
        // `false` sorts first, and so is drawn behind. The last key groups entities by their
        // topmost ancestor, and orders each group by layer.
        let root = root_ancestor(entity);
        let is_attacking = root.open_hitboxes().next().is_some();
        let is_shown_victim = victims_in_front && root.launch() != Vec2::ZERO;
        (root.player().is_some(), is_shown_victim, is_attacking, entity.draw_order())
    });
    entities
}

fn root_ancestor(mut entity: EntityView<'_>) -> EntityView<'_> {
    while let Some(parent) = entity.parent() {
        entity = parent;
    }
    entity
}

/// Draws an entity's shield, if it is up, as a bubble in the player's colour.
fn draw_shield(canvas: &mut Canvas, entity: EntityView) {
    let Some(Capsule { from: centre, radius, .. }) = entity.shield() else { return };
    let color = player_color(ColorScheme::of_entity(entity).color);
    canvas.circle(centre, radius, color.lerp(WHITE, 0.5).with_alpha(0.4));
    canvas.circle(centre, radius * 0.9, color.with_alpha(0.35));
    let highlight = centre + vec2(-0.35, 0.55) * radius;
    canvas.ellipse(highlight, vec2(0.24, 0.14) * radius, WHITE.with_alpha(0.6));
}
