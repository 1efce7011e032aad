//! Afterimages: fading copies of an entity, in one colour, that stay where they were made.

use passframe_runtime::rig::{Appearance, Pose};
use passframe_runtime::{EntityView, Kind, Program};

use crate::art::Art;
use crate::canvas::Canvas;
use crate::color::{Color, WHITE, WithAlpha};
use crate::figure::{ALL_BONES, Figure};
use crate::palette::ColorScheme;

/// One more afterimage than this removes the oldest.
const MAX_AFTERIMAGES: usize = 48;

/// The live afterimages, oldest first.
#[derive(Clone, Default)]
pub(super) struct Afterimages(Vec<Afterimage>);

#[derive(Clone)]
struct Afterimage {
    kind: Kind,
    scheme: ColorScheme,
    pose: Pose,
    appearance: Appearance,
    /// The colour, with the opacity that the afterimage starts at.
    color: Color,
    age_ticks: f32,
    fade_ticks: f32,
}

impl Afterimages {
    pub(super) fn add(&mut self, entity: EntityView, color: Color, fade_ticks: f32) {
        if entity.hidden() || fade_ticks <= 0.0 {
            return;
        }
        if self.0.len() == MAX_AFTERIMAGES {
            self.0.remove(0);
        }
        self.0.push(Afterimage {
            kind: entity.kind(),
            scheme: ColorScheme::of_entity(entity),
            pose: entity.pose(),
            appearance: entity.appearance(),
            color,
            age_ticks: 0.0,
            fade_ticks,
        });
    }

    /// Advances by one tick.
    pub(super) fn update(&mut self) {
        for image in &mut self.0 {
            image.age_ticks += 1.0;
        }
        self.0.retain(|image| image.age_ticks < image.fade_ticks);
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, program: &Program, art: &Art) {
        for image in &self.0 {
            let rig = program.rig(image.kind);
            let figure = Figure {
                program,
                rig,
                pose: image.pose.clone(),
                appearance: image.appearance.clone(),
                colors: vec![WHITE; rig.colors.len()],
                scheme: image.scheme,
                overlay: image.color.with_alpha(1.0),
                bone_mask: ALL_BONES,
            };
            let opacity = image.color.w * (1.0 - image.age_ticks / image.fade_ticks);
            figure.draw_fills(canvas, art, opacity);
        }
    }
}
