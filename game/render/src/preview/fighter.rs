//! Draws a fighter in a menu, either animated or as a portrait.
//!
//! A subaction is one of a fighter's named animations, with its script.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::rig::Animation;
use passframe_runtime::{Kind, Program, well_known};

use super::RigPreview;
use crate::art::Art;
use crate::canvas::Canvas;
use crate::figure::Figure;
use crate::palette::ColorScheme;

/// An animation's frames count from 1.
const FIRST_FRAME: f32 = 1.0;
/// An animation that does not loop holds its last frame for this long before it plays again.
const REPLAY_PAUSE_TICKS: u32 = 30;

/// A fighter in a player's colours, outside any match.
pub struct FighterPreview<'a> {
    pub program: &'a Program,
    pub art: &'a Art,
    pub kind: Kind,
    pub scheme: ColorScheme,
}

impl FighterPreview<'_> {
    /// Draws a subaction's animation as it is after playing repeatedly for `ticks`, in a local space
    /// with y down. A fighter with no such subaction stands idle.
    ///
    /// A negative `scale` faces left. The scale is reduced if the idle fighter would be taller or wider
    /// than `max_size`.
    pub fn draw_animated(
        &self,
        canvas: &mut Canvas,
        subaction: &str,
        ticks: u32,
        feet: Vec2,
        scale: f32,
        max_size: f32,
    ) {
        let idle_figure = self.idle_figure();
        let Some(idle_bounds) = canvas.measure(|canvas| idle_figure.draw(canvas, self.art)) else {
            return;
        };
        let fitted_scale = scale.abs().min(max_size / idle_bounds.size().max_element());
        let axis_scales = vec2(fitted_scale.copysign(scale), -fitted_scale);
        let animation = self.program.animation(self.kind, subaction).or(self.idle_animation());
        let frame = animation.map_or(FIRST_FRAME, |animation| repeating_frame(animation, ticks));

        let saved_transform = canvas.transform;
        canvas.transform *= Affine2::from_scale_angle_translation(axis_scales, 0.0, feet);
        self.figure(animation, frame).draw(canvas, self.art);
        canvas.transform = saved_transform;
    }

    /// Draws the fighter's portrait in a square, in a local space with y down.
    pub fn draw_portrait(&self, canvas: &mut Canvas, centre: Vec2, side: f32) {
        self.idle_figure().draw_picture(
            canvas,
            self.art,
            [well_known::PORTRAIT, well_known::ICON],
            centre,
            side,
        );
    }

    fn idle_animation(&self) -> Option<&Animation> {
        self.program.animation(self.kind, well_known::IDLE)
    }

    fn idle_figure(&self) -> Figure<'_> {
        self.figure(self.idle_animation(), FIRST_FRAME)
    }

    fn figure<'a>(&'a self, animation: Option<&'a Animation>, frame: f32) -> Figure<'a> {
        let rig = self.program.rig(self.kind);
        let preview = RigPreview { program: self.program, art: self.art, rig, animation, frame };
        preview.figure(self.scheme)
    }
}

/// Returns the frame, counting from 1, of an animation that has played repeatedly for `ticks`.
fn repeating_frame(animation: &Animation, ticks: u32) -> f32 {
    let pause_ticks = if animation.looping { 0 } else { REPLAY_PAUSE_TICKS };
    let period = animation.frames.max(1) + pause_ticks;
    let index = (ticks % period).min(animation.frames.saturating_sub(1));
    index as f32 + FIRST_FRAME
}
