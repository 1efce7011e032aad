//! Draws a rig at one frame of an animation, for the workshop.

use glam::{Affine2, vec2};
use passframe_runtime::rig::{Animation, Appearance, Pose, Rig};
use passframe_runtime::{Program, Rect};

use crate::art::Art;
use crate::canvas::Canvas;
use crate::color::Color;
use crate::debug::HURTBOX_COLOR;
use crate::figure::{ALL_BONES, Figure};
use crate::palette::{ColorScheme, find_palette};

const ONION_SKIN_OPACITY: f32 = 0.16;
/// The bounds of a rig that has nothing to draw, which are about the size of a fighter.
const DEFAULT_BOUNDS: Rect = Rect { min: vec2(-10.0, 0.0), max: vec2(10.0, 40.0) };

/// A rig at one frame of an animation, with its feet at the origin.
#[derive(Clone, Copy)]
pub struct RigPreview<'a> {
    pub program: &'a Program,
    pub art: &'a Art,
    pub rig: &'a Rig,
    /// The animation to show, or `None` for the rest pose.
    pub animation: Option<&'a Animation>,
    /// The frame to show, which counts from 1 and may have a fraction.
    pub frame: f32,
}

impl<'a> RigPreview<'a> {
    pub fn pose(self) -> Pose {
        Pose::new(self.rig, self.animation, self.frame, Affine2::IDENTITY)
    }

    pub fn appearance(self) -> Appearance {
        Appearance::new(self.rig, self.animation, self.frame)
    }

    /// Returns the area that the drawn figure covers.
    pub fn bounds(self) -> Rect {
        Canvas::default().measure(|canvas| self.draw(canvas)).unwrap_or(DEFAULT_BOUNDS)
    }

    pub fn draw(self, canvas: &mut Canvas) {
        self.figure(ColorScheme::default()).draw(canvas, self.art);
    }

    /// Draws the rig in one of its palettes, whose cycling colours are moved on by `cycle` places.
    pub fn draw_in_palette(self, canvas: &mut Canvas, palette_name: &str, cycle: f32) {
        let scheme = ColorScheme::default();
        let palette = find_palette(self.rig, palette_name);
        let mut figure = self.figure(scheme);
        figure.colors = scheme.apply_palette(self.rig, &figure.colors, palette, cycle);
        figure.draw(canvas, self.art);
    }

    /// Draws the rig as a faint silhouette of one colour.
    pub fn draw_onion_skin(self, canvas: &mut Canvas, color: Color) {
        let mut figure = self.figure(ColorScheme::default());
        figure.overlay = color;
        for bone in &mut figure.appearance.bones {
            bone.tint.w *= ONION_SKIN_OPACITY;
        }
        figure.draw(canvas, self.art);
    }

    pub fn draw_hurtboxes(self, canvas: &mut Canvas) {
        let pose = self.pose();
        for index in 0..self.rig.bones.len() {
            for hurtbox in self.rig.hurtboxes(index, self.animation, self.frame) {
                let from = pose.bone(index).transform_point2(hurtbox.from);
                let to = pose.bone(index).transform_point2(hurtbox.to);
                canvas.line(from, to, hurtbox.radius, HURTBOX_COLOR);
            }
        }
    }

    pub(super) fn figure(self, scheme: ColorScheme) -> Figure<'a> {
        let appearance = self.appearance();
        let script_blend = None;
        Figure {
            program: self.program,
            rig: self.rig,
            pose: self.pose(),
            colors: scheme.resolve_colors(self.program, self.rig, script_blend, &appearance),
            appearance,
            scheme,
            overlay: Color::ZERO,
            bone_mask: ALL_BONES,
        }
    }
}
