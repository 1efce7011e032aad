//! A rig in a pose: shapes with a shared outline and two-tone shading, and sprites.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::rig::{Appearance, Outline, Paint, Part, Pose, Rig, Sprite, frame_index};
use passframe_runtime::{Program, Rect, well_known};

use super::art::Art;
use super::canvas::{Brush, Canvas, Material};
use super::color::{self, Color, INK, WHITE, rgb};

/// The width of the line round solid things, in art pixels.
pub(super) const OUTLINE: f32 = 1.0;
/// How far the lit tone is from a shape's dark edge, in art pixels on the screen.
const LIGHT: Vec2 = vec2(0.85, -1.35);
/// Multiplies a colour in the shade. It leans to violet, as the sky does.
pub(super) const SHADE: Color = rgb(0xbfb0d8);

pub(super) struct Figure<'a> {
    pub(super) rig: &'a Rig,
    pub(super) pose: Pose,
    pub(super) appearance: Appearance,
    /// What each of the rig's colours is now.
    pub(super) colors: Vec<Color>,
    /// Which of the players' colours it wears.
    pub(super) team: usize,
    pub(super) overlay: Color,
    /// A bit for each bone that is drawn.
    pub(super) bones: u64,
}

/// A part, ready to draw.
pub(super) struct Placed<'a> {
    pub(super) part: &'a Part,
    /// From its own space to the canvas's present one.
    pub(super) transform: Affine2,
    pub(super) tint: Color,
    /// Its place in the brush's palette.
    pub(super) slot: usize,
    /// From 1.
    pub(super) frame: f32,
}

impl Figure<'_> {
    /// Draws it as large as fits in a square, in a space with y down, if there is anything to draw.
    pub(super) fn fit(
        &self,
        canvas: &mut Canvas,
        art: &Art,
        centre: Vec2,
        side: f32,
    ) -> Option<()> {
        let bounds = canvas.measure(|canvas| self.draw(canvas, art))?;
        // Something tall, such as ears, may stick out a little at the top.
        let (page, scale) = (canvas.transform, side / bounds.size().x.max(bounds.size().y / 1.2));
        let centre = centre - Vec2::Y * (bounds.size().y * scale - side).max(0.0) / 2.0;
        canvas.transform *= Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, centre)
            * Affine2::from_translation(-bounds.centre());
        self.draw(canvas, art);
        canvas.transform = page;
        Some(())
    }

    /// The bone `head` with all that hangs from it, or else the whole figure, at rest.
    pub(super) fn portrait(
        self,
        canvas: &mut Canvas,
        program: &Program,
        art: &Art,
        centre: Vec2,
        side: f32,
    ) {
        let head = self
            .rig
            .bones
            .iter()
            .position(|bone| program.name(bone.name) == well_known::PORTRAIT_BONE);
        let (pose, bones) = (
            Pose::new(self.rig, None, 1.0, Affine2::IDENTITY),
            self.rig.with_descendants(head.map_or(0, |head| 1 << head)),
        );
        let figure = Figure { pose, bones, overlay: Color::ZERO, ..self };
        figure
            .fit(canvas, art, centre, side)
            .or_else(|| Figure { bones: u64::MAX, ..figure }.fit(canvas, art, centre, side));
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, art: &Art) {
        let mut parts = Vec::new();
        for (index, (bone, shown)) in self.rig.bones.iter().zip(&self.appearance.bones).enumerate()
        {
            for part in bone
                .parts(shown.look)
                .filter(|_| self.bones >> index & 1 != 0 && shown.tint.w > 0.0)
            {
                let (slot, paint) = match &part.paint {
                    Paint::Named(name) => {
                        (self.rig.color_index(name).map_or(0, |place| place + 1), WHITE)
                    }
                    Paint::Fixed(fixed) => (0, color::worn(*fixed, self.team)),
                };
                let (transform, tint, frame) =
                    (self.pose.bone(index), shown.tint * paint, shown.frame);
                parts.push((
                    part.layer + shown.layer,
                    Placed { part, transform, tint, slot, frame },
                ));
            }
        }
        parts.sort_by_key(|part| part.0);
        let (layers, parts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();

        let row = canvas.palette(self.colors.iter().copied());
        canvas.brush = Brush { row, overlay: self.overlay, ..Brush::default() };
        let named =
            |name: &str| self.rig.color_index(name).map_or(WHITE, |place| self.colors[place]);
        let mut rest = &parts[..];
        for layer in layers.chunk_by(i32::eq) {
            draw_layer(canvas, art, rest.split_off(..layer.len()).unwrap_or_default(), &named);
        }
        canvas.brush = Brush::default();
    }
}

/// All of a layer's ink goes under all of its colour, so its shapes share one outline. Likewise
/// shapes of one colour share their shading. `named` gives a colour of the rig.
pub(super) fn draw_layer(
    canvas: &mut Canvas,
    art: &Art,
    layer: &[Placed],
    named: &dyn Fn(&str) -> Color,
) {
    let (view, brush, light) = (canvas.transform, canvas.brush, LIGHT * canvas.zoom());
    let mut paint = |placed: &Placed, brush: Brush, grown: f32, color: Color| {
        (canvas.transform, canvas.brush) = (view * placed.transform, brush);
        match placed.part.outline {
            Outline::Capsule { from, to, radius, end_radius } => {
                canvas.capsule((from, radius + grown), (to, end_radius + grown), color)
            }
            Outline::Ellipse { at, radii } => canvas.ellipse(at, radii + grown, color),
            Outline::Polygon { ref points, round } => canvas.polygon(points, round + grown, color),
            Outline::Sprite(ref image) => sprite(canvas, art, image, placed, named),
        }
    };
    for placed in layer.iter().filter(|placed| placed.part.inked) {
        // An overlay leaves the ink dark, unless it is nearly a silhouette.
        paint(
            placed,
            Brush { overlay: brush.overlay * brush.overlay.w.powi(6), ..brush },
            OUTLINE,
            INK.with_w(placed.tint.w),
        );
    }
    let filling =
        |placed: &Placed| Brush { slot: placed.slot, additive: placed.part.additive, ..brush };
    for run in layer.chunk_by(|a, b| a.part.paint == b.part.paint) {
        for placed in run.iter().filter(|placed| placed.part.shaded) {
            paint(placed, filling(placed), 0.0, placed.tint * SHADE);
        }
        for placed in run {
            let light = if placed.part.shaded { light } else { Vec2::ZERO };
            paint(placed, Brush { light, ..filling(placed) }, 0.0, placed.tint);
        }
    }
    (canvas.transform, canvas.brush) = (view, brush);
}

fn sprite(
    canvas: &mut Canvas,
    art: &Art,
    sprite: &Sprite,
    placed: &Placed,
    named: &dyn Fn(&str) -> Color,
) {
    let frames = art.frames(sprite);
    let Some(packed) = frames.packed[frame_index(placed.frame, frames.packed.len())] else {
        return;
    };
    let tint = match &placed.part.paint {
        Paint::Named(name) => placed.tint * named(name),
        Paint::Fixed(_) => placed.tint,
    };
    canvas.brush.row = canvas.palette(frames.colors.iter().map(|name| named(name)));
    canvas.transform *= Affine2::from_scale(vec2(sprite.scale, -sprite.scale));
    let sharpness = if sprite.smooth { 1.0 } else { canvas.zoom().max(1.0) };
    let corner = packed.corner - sprite.origin;
    let area = Rect { min: corner, max: corner + packed.texels.size() };
    let settings = vec2(canvas.brush_place().y, sharpness);
    canvas.stamp(Material::Sprite { page: packed.page }, area, packed.texels, settings, tint);
}
