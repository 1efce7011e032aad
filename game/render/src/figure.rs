//! Draws a posed rig: its sprites, and its shapes with a shared outline and two-tone shading.
//!
//! A rig is an entity's skeleton, and its *parts* are the shapes and sprites on the bones. An art
//! pixel is the stage's unit of length.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::rig::{Appearance, Outline, Paint, Part, Pose, Rig, Sprite, frame_index};
use passframe_runtime::{Program, Rect, well_known};

use crate::art::Art;
use crate::canvas::{Brush, Canvas, Material};
use crate::color::{self, Color, INK, SHADE, WHITE, WithAlpha};
use crate::palette::ColorScheme;

/// The width of the outline round solid things, in art pixels.
pub(crate) const OUTLINE_WIDTH: f32 = 1.0;
/// The offset of a shape's lit tone from its shaded tone, in art pixels with y down.
const LIGHT_OFFSET: Vec2 = vec2(0.85, -1.35);
/// A figure that is fitted in a square may be this much taller than it, so that something tall, such
/// as ears, sticks out a little at the top.
const MAX_HEIGHT_OVERFLOW: f32 = 1.2;

pub(crate) const ALL_BONES: u64 = u64::MAX;

/// A rig with all that is needed to draw it.
pub(crate) struct Figure<'a> {
    pub(crate) program: &'a Program,
    pub(crate) rig: &'a Rig,
    pub(crate) pose: Pose,
    pub(crate) appearance: Appearance,
    /// The current value of each of the rig's named colours.
    pub(crate) colors: Vec<Color>,
    pub(crate) scheme: ColorScheme,
    /// A colour with premultiplied alpha that is laid over the whole figure.
    pub(crate) overlay: Color,
    /// A bit for each bone that is drawn.
    pub(crate) bone_mask: u64,
}

/// A shape or a sprite, with its transform and colour worked out.
pub(crate) struct PartInstance<'a> {
    pub(crate) part: &'a Part,
    /// The transform from the part's own space to the canvas's local space.
    pub(crate) transform: Affine2,
    pub(crate) tint: Color,
    /// The slot of the part's colour in the brush's palette. Slot 0 is white.
    pub(crate) palette_slot: usize,
    /// The frame that a sprite shows, counting from 1.
    pub(crate) sprite_frame: f32,
    /// Higher layers are drawn later.
    pub(crate) layer: i32,
}

impl Figure<'_> {
    pub(crate) fn draw(&self, canvas: &mut Canvas, art: &Art) {
        let mut parts = self.visible_parts();
        parts.sort_by_key(|instance| instance.layer);

        let palette_row = canvas.add_palette(self.colors.iter().copied());
        canvas.brush = Brush { palette_row, overlay: self.overlay, ..Brush::default() };
        for layer in parts.chunk_by(|a, b| a.layer == b.layer) {
            draw_layer(canvas, art, layer, &|name| self.named_color(name));
        }
        canvas.brush = Brush::default();
    }

    /// Draws the figure translucent. Outlines and shading are left out, since they would show through.
    pub(crate) fn draw_fills(&self, canvas: &mut Canvas, art: &Art, opacity: f32) {
        let saved_transform = canvas.transform;
        for mut instance in self.visible_parts() {
            instance.tint.w *= opacity;
            canvas.transform = saved_transform * instance.transform;
            canvas.brush = Brush { overlay: self.overlay, ..Brush::default() };
            let growth = 0.0;
            fill_part(canvas, art, &instance, growth, instance.tint, &|_| WHITE);
        }
        canvas.transform = saved_transform;
        canvas.brush = Brush::default();
    }

    /// Draws the figure as large as fits in a square, in a local space with y down. Returns whether
    /// there was anything to draw.
    pub(crate) fn draw_in_square(
        &self,
        canvas: &mut Canvas,
        art: &Art,
        centre: Vec2,
        side: f32,
    ) -> bool {
        let Some(bounds) = canvas.measure(|canvas| self.draw(canvas, art)) else { return false };
        let size = bounds.size();
        let scale = side / size.x.max(size.y / MAX_HEIGHT_OVERFLOW);
        let overflow = (size.y * scale - side).max(0.0);
        let centre = centre - Vec2::Y * overflow / 2.0;

        let saved_transform = canvas.transform;
        canvas.transform *= Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, centre)
            * Affine2::from_translation(-bounds.centre());
        self.draw(canvas, art);
        canvas.transform = saved_transform;
        true
    }

    /// Draws the figure's picture in a square, with no overlay. That is the first frame of the first of
    /// `animation_names` that the rig has. Failing those, it is the head and its descendant bones in the
    /// rest pose or, if there is no head to see, the whole figure.
    pub(crate) fn draw_picture(
        mut self,
        canvas: &mut Canvas,
        art: &Art,
        animation_names: [&str; 2],
        centre: Vec2,
        side: f32,
    ) {
        let frame = 1.0;
        let index = animation_names.into_iter().find_map(|name| self.rig.animation_index(name));
        let animation = index.map(|index| &*self.rig.animations[index]);
        self.pose = Pose::new(self.rig, animation, frame, Affine2::IDENTITY);
        self.overlay = Color::ZERO;
        // A sprite would otherwise show whichever cel the figure is on.
        if animation.is_some() || self.rig.has_cel_hurtboxes() {
            self.appearance = Appearance::new(self.rig, animation, frame);
        }
        if animation.is_some() {
            self.draw_in_square(canvas, art, centre, side);
            return;
        }

        let mut bone_names = self.rig.bones.iter().map(|bone| self.program.name(bone.name));
        let head_index = bone_names.position(|name| name == well_known::PORTRAIT_BONE);
        self.bone_mask = self.rig.with_descendants(head_index.map_or(0, |index| 1 << index));
        if !self.draw_in_square(canvas, art, centre, side) {
            self.bone_mask = ALL_BONES;
            self.draw_in_square(canvas, art, centre, side);
        }
    }

    fn visible_parts(&self) -> Vec<PartInstance<'_>> {
        let costume = self.scheme.costume_name(self.rig);
        let mut parts = Vec::new();
        let bones = self.rig.bones.iter().zip(&self.appearance.bones);
        for (index, (bone, appearance)) in bones.enumerate() {
            let is_in_mask = self.bone_mask >> index & 1 != 0;
            let is_visible = is_in_mask && appearance.tint.w > 0.0;
            if !is_visible {
                continue;
            }
            for part in bone.parts(self.program, appearance.look, costume) {
                let (palette_slot, color) = match &part.paint {
                    Paint::Named(name) => (self.palette_slot(name), WHITE),
                    Paint::Fixed(fixed) => (0, color::from_rig(*fixed, self.scheme.color)),
                };
                parts.push(PartInstance {
                    part,
                    transform: self.pose.bone(index),
                    tint: appearance.tint * color,
                    palette_slot,
                    sprite_frame: appearance.frame,
                    layer: part.layer + appearance.layer,
                });
            }
        }
        parts
    }

    /// Returns a named colour's slot. The rig's colours follow the white of slot 0.
    fn palette_slot(&self, color_name: &str) -> usize {
        self.rig.color_index(color_name).map_or(0, |index| index + 1)
    }

    fn named_color(&self, name: &str) -> Color {
        self.rig.color_index(name).map_or(WHITE, |index| self.colors[index])
    }
}

/// Draws the parts of one layer. All their outlines go under all their fills, so overlapping shapes
/// share one outline. In the same way, consecutive shapes of one colour share their shading.
/// `named_color` looks up one of the rig's colours.
pub(crate) fn draw_layer(
    canvas: &mut Canvas,
    art: &Art,
    layer: &[PartInstance],
    named_color: &dyn Fn(&str) -> Color,
) {
    let base_transform = canvas.transform;
    let base_brush = canvas.brush;
    let light_offset = LIGHT_OFFSET * canvas.zoom();
    let mut draw_part = |instance: &PartInstance, brush: Brush, growth: f32, color: Color| {
        canvas.transform = base_transform * instance.transform;
        canvas.brush = brush;
        fill_part(canvas, art, instance, growth, color, named_color);
    };

    for instance in layer.iter().filter(|instance| instance.part.inked) {
        // The high power keeps outlines dark under an overlay, unless the overlay is nearly opaque.
        let overlay = base_brush.overlay * base_brush.overlay.w.powi(6);
        let color = INK.with_alpha(instance.tint.w);
        draw_part(instance, Brush { overlay, ..base_brush }, OUTLINE_WIDTH, color);
    }

    let fill_brush = |instance: &PartInstance| Brush {
        palette_slot: instance.palette_slot,
        is_additive: instance.part.additive,
        ..base_brush
    };
    for same_color in layer.chunk_by(|a, b| a.part.paint == b.part.paint) {
        for instance in same_color.iter().filter(|instance| instance.part.shaded) {
            draw_part(instance, fill_brush(instance), 0.0, instance.tint * SHADE);
        }
        for instance in same_color {
            let light_offset = if instance.part.shaded { light_offset } else { Vec2::ZERO };
            draw_part(instance, Brush { light_offset, ..fill_brush(instance) }, 0.0, instance.tint);
        }
    }
    canvas.transform = base_transform;
    canvas.brush = base_brush;
}

/// Fills one part in the part's own space, grown on every side by `growth`.
fn fill_part(
    canvas: &mut Canvas,
    art: &Art,
    instance: &PartInstance,
    growth: f32,
    color: Color,
    named_color: &dyn Fn(&str) -> Color,
) {
    match instance.part.outline {
        Outline::Capsule { from, to, radius, end_radius } => {
            canvas.capsule((from, radius + growth), (to, end_radius + growth), color);
        }
        Outline::Ellipse { at, radii } => canvas.ellipse(at, radii + growth, color),
        Outline::Polygon { ref points, round } => canvas.polygon(points, round + growth, color),
        Outline::Sprite(ref sprite) => draw_sprite(canvas, art, sprite, instance, named_color),
    }
}

/// Draws one frame of a sprite. The caller must restore the canvas's transform and brush.
fn draw_sprite(
    canvas: &mut Canvas,
    art: &Art,
    sprite: &Sprite,
    instance: &PartInstance,
    named_color: &dyn Fn(&str) -> Color,
) {
    let sheet = art.sheet(sprite);
    let Some(cel) = &sheet.frames[frame_index(instance.sprite_frame, sheet.frames.len())] else {
        return;
    };
    let tint = match &instance.part.paint {
        Paint::Named(name) => instance.tint * named_color(name),
        Paint::Fixed(_) => instance.tint,
    };
    let palette = cel.slots.iter().map(|slot| {
        let followed = &sheet.colors[slot.color_index];
        slot.color(followed, named_color(&followed.name))
    });
    canvas.brush.palette_row = canvas.add_palette(palette);
    canvas.transform *= Affine2::from_scale(vec2(sprite.scale, -sprite.scale));

    let sharpness = if sprite.smooth { 1.0 } else { canvas.zoom().max(1.0) };
    // The shader takes the palette's row as a texture coordinate, and the window pixels in a texel.
    // A smooth sprite passes 1, which blends its texels fully.
    let params = vec2(canvas.palette_uv().y, sharpness);
    let region = cel.region;
    let corner = cel.offset - sprite.origin;
    let area = Rect { min: corner, max: corner + region.texels.size() };
    let page = canvas.use_sprite_page(&art.atlas_pages()[region.page]);
    canvas.textured_quad(Material::Sprite { page }, area, region.texels, params, tint);
}
