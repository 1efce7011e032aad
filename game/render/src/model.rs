//! A fighter outside a match, posing in a menu.

use std::rc::Rc;

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::rig::{Animation, Appearance, Pose};
use passframe_runtime::{Kind, Program, well_known};

use super::figure::Figure;
use super::wardrobe::{ColorScheme, costumes};
use super::{Art, Canvas, Color};

/// Ticks that a move stands on its last frame before it is shown again.
const REST: u32 = 30;

pub struct FighterPreview<'a> {
    pub program: &'a Program,
    pub art: &'a Rc<Art>,
    pub kind: Kind,
    pub scheme: ColorScheme,
}

impl FighterPreview<'_> {
    /// Lists the names of the costumes as the rig spells them, with `default` first for the plain colours.
    pub fn costumes(&self) -> impl Iterator<Item = &str> {
        let declared = costumes(self.program.rig(self.kind)).map(|(name, _)| name);
        ["default"].into_iter().chain(declared)
    }

    fn figure(&self, animation: Option<&Animation>, frame: f32) -> Figure<'_> {
        let rig = self.program.rig(self.kind);
        let (pose, appearance) = (
            Pose::new(rig, animation, frame, Affine2::IDENTITY),
            Appearance::new(rig, animation, frame),
        );
        let colors = self.scheme.colors(self.program, rig, &[], &appearance);
        Figure {
            rig,
            pose,
            appearance,
            colors,
            team: self.scheme.color,
            overlay: Color::ZERO,
            bones: u64::MAX,
        }
    }

    /// Plays a subaction's animation over and over, or stands idle if it has no such subaction. A negative
    /// `scale` faces left. It is made smaller if it would stand more than `room` high or wide.
    pub fn draw_animated(
        &self,
        canvas: &mut Canvas,
        subaction: &str,
        ticks: u32,
        feet: Vec2,
        scale: f32,
        room: f32,
    ) {
        let idle = self.program.animation(self.kind, well_known::IDLE);
        let animation = self.program.animation(self.kind, subaction).or(idle);
        let frame = animation.map_or(0, |shown| {
            (ticks % (shown.frames.max(1) + if shown.looping { 0 } else { REST }))
                .min(shown.frames.saturating_sub(1))
        });
        let Some(bounds) = canvas.measure(|canvas| self.figure(idle, 1.0).draw(canvas, self.art))
        else {
            return;
        };
        let (page, size) = (canvas.transform, scale.abs().min(room / bounds.size().max_element()));
        canvas.art = Some(self.art.clone());
        canvas.transform *=
            Affine2::from_scale_angle_translation(vec2(size.copysign(scale), -size), 0.0, feet);
        self.figure(animation, frame as f32 + 1.0).draw(canvas, self.art);
        canvas.transform = page;
    }

    pub fn draw_portrait(&self, canvas: &mut Canvas, centre: Vec2, side: f32) {
        canvas.art = Some(self.art.clone());
        self.figure(self.program.animation(self.kind, well_known::IDLE), 1.0).portrait(
            canvas,
            self.program,
            self.art,
            centre,
            side,
        );
    }
}
