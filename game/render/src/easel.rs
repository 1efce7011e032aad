//! What the workshop shows outside a match: its room, a rig in a pose, and a particle effect.

use std::rc::Rc;

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::rig::{Animation, Appearance, Pose, Rig};
use passframe_runtime::{Program, Rect};

use super::effects::{Particles, Source};
use super::figure::Figure;
use super::{Art, Canvas, Color, ColorScheme, INK, WHITE, rgb};

/// Art pixels between the lines on the wall.
const GRID: f32 = 10.0;

/// Fills the canvas with a ruled wall and a floor, and leaves it in the space that `view` leads from.
pub fn draw_grid_backdrop(canvas: &mut Canvas, view: Affine2, floor: Rect) {
    canvas.transform = view;
    let (seen, wall, thin) = (canvas.seen(), rgb(0x9a90ba), 0.5 / canvas.zoom());
    canvas.gradient(seen.min, seen.max, [wall; 2]);
    let step = if canvas.zoom() < 1.5 { 10.0 * GRID } else { GRID };
    for axis in 0..2 {
        for line in (seen.min[axis] / step) as i32..=(seen.max[axis] / step) as i32 {
            let (mut from, mut to) = (seen.min, seen.max);
            (from[axis], to[axis]) = (line as f32 * step - thin, line as f32 * step + thin);
            canvas.gradient(from, to, [WHITE.with_w(if line % 5 == 0 { 0.2 } else { 0.08 }); 2]);
        }
    }
    if floor.intersects(seen) {
        canvas.gradient(floor.min, floor.max, [wall.lerp(INK, 0.3); 2]);
    }
}

/// A rig at a moment of an animation, with its feet at 0.
#[derive(Clone, Copy)]
pub struct RigPreview<'a> {
    pub program: &'a Program,
    pub art: &'a Rc<Art>,
    pub rig: &'a Rig,
    pub animation: Option<&'a Animation>,
    pub frame: f32,
}

impl RigPreview<'_> {
    pub fn pose(self) -> Pose {
        Pose::new(self.rig, self.animation, self.frame, Affine2::IDENTITY)
    }

    pub fn appearance(self) -> Appearance {
        Appearance::new(self.rig, self.animation, self.frame)
    }

    fn draw_as(self, canvas: &mut Canvas, change: impl FnOnce(&mut Figure)) {
        let (rig, pose, appearance) = (self.rig, self.pose(), self.appearance());
        let colors = ColorScheme::default().colors(self.program, rig, &[], &appearance);
        let mut figure = Figure {
            rig,
            pose,
            appearance,
            colors,
            team: 0,
            overlay: Color::ZERO,
            bones: u64::MAX,
        };
        change(&mut figure);
        canvas.art = Some(self.art.clone());
        figure.draw(canvas, self.art);
    }

    pub fn draw(self, canvas: &mut Canvas) {
        self.draw_as(canvas, |_| {});
    }

    /// `cycle` is by how many places its cycling colours have moved.
    pub fn draw_in_palette(self, canvas: &mut Canvas, palette: &str, cycle: f32) {
        let palette = self.rig.palettes.get(palette).map(|found| &**found);
        self.draw_as(canvas, |figure| {
            figure.colors =
                ColorScheme::default().painted(self.rig, &figure.colors, palette, cycle);
        });
    }

    /// As a faint shape of one colour.
    pub fn draw_onion_skin(self, canvas: &mut Canvas, color: Color) {
        self.draw_as(canvas, |figure| {
            figure.overlay = color;
            figure.appearance.bones.iter_mut().for_each(|bone| bone.tint.w *= 0.16);
        });
    }

    pub fn draw_hurtboxes(self, canvas: &mut Canvas) {
        let pose = self.pose();
        for (index, bone) in self.rig.bones.iter().enumerate() {
            for hurtbox in &bone.hurtboxes {
                let [from, to] =
                    [hurtbox.from, hurtbox.to].map(|end| pose.bone(index).transform_point2(end));
                canvas.line(from, to, hurtbox.radius, super::marks::HURTBOX);
            }
        }
    }

    /// What its figure covers.
    pub fn bounds(self) -> Rect {
        let bounds = Canvas::default().measure(|canvas| self.draw(canvas));
        bounds.unwrap_or(Rect { min: vec2(-10.0, 0.0), max: vec2(10.0, 40.0) })
    }
}

/// One effect, shown again and again at 0.
#[derive(Default)]
pub struct ParticlePreview {
    particles: Particles,
    /// Ticks for which there has been nothing to see.
    lull: u32,
    /// What the particles' sprites are in.
    art: Option<Rc<Art>>,
}

impl ParticlePreview {
    /// With `is_stream` it starts anew every few ticks, as behind a shot.
    pub fn update(&mut self, art: &Rc<Art>, name: &str, is_stream: bool) {
        if self.art.as_ref().is_none_or(|old| !Rc::ptr_eq(old, art)) {
            // It starts at once, so that a change is seen while it is being dragged.
            *self = ParticlePreview {
                art: Some(art.clone()),
                lull: u32::MAX - 1,
                ..ParticlePreview::default()
            };
        }
        self.particles.age(None);
        self.lull += u32::from(is_stream || self.particles.is_empty());
        if self.lull >= if is_stream { 4 } else { 12 } {
            self.particles.add(art.particle(1, name), Source::new(Vec2::ZERO, 0));
            self.lull = 0;
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.art.clone_from(&self.art);
        self.art.iter().for_each(|art| self.particles.draw(canvas, art, .., 1.0));
    }
}
