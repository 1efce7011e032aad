//! The canvas, which collects one frame as triangles in painting order, with all that the GPU needs
//! to draw them. The submodules add shapes, text and the layout of menus to it.

mod picture;
mod shapes;
mod text;
mod ui;

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine2, Vec2, vec2};
use passframe_media::{Image, Lut};
use passframe_runtime::Rect;
pub use picture::Picture;
pub(crate) use text::SLANT;
pub use text::TextStyle;
pub use ui::UI_SIZE;

use crate::color::{Color, WHITE, to_bytes};
use crate::font::Font;

/// The side of the palette texture, in which each row is a palette and each texel, or slot, is one
/// of its colours. The side is both the most palettes in a frame, and the slots in each.
/// `sprite.glsl` assumes this size.
pub(crate) const PALETTE_TEXTURE_SIZE: usize = 256;

/// The fraction of the brightness that scan lines vary by.
const SCAN_LINE_STRENGTH: f32 = 0.3;
/// The number of scan lines to aim for, whatever the window's height.
const TARGET_SCAN_LINE_COUNT: f32 = 240.0;
const MIN_PIXELS_PER_SCAN_LINE: f32 = 3.0;

/// One vertex, as `vertex.glsl` takes it.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(crate) struct Vertex {
    /// The position in window pixels, with y down.
    position: [f32; 2],
    /// The texture coordinates, in the units that the material's shader expects.
    uv: [f32; 2],
    color: [u8; 4],
    overlay: [u8; 4],
    /// The first number is 1 for additive blending and 0 for normal blending. Each material's shader
    /// says what the other two mean.
    params: [f32; 3],
}

impl Vertex {
    fn with_position(self, position: Vec2) -> Vertex {
        Vertex { position: position.to_array(), ..self }
    }

    fn with_texture(self, uv: Vec2, material_params: Vec2) -> Vertex {
        let params = [self.params[0], material_params.x, material_params.y];
        Vertex { uv: uv.to_array(), params, ..self }
    }
}

/// The shader and the textures that triangles are drawn with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Material {
    Shape,
    /// Samples the atlas page with this index in the canvas's `sprite_pages`.
    Sprite {
        page: usize,
    },
    Text,
    /// Samples all that was drawn before it, and applies the colour grade.
    Grade,
}

/// One draw call.
#[derive(Clone)]
pub(crate) struct Batch {
    pub(crate) material: Material,
    pub(crate) indices: Range<usize>,
    /// The scissor rectangle, in window pixels.
    pub(crate) clip: Option<Rect>,
}

/// The state that modifies whatever is drawn next. The default leaves colours as they are given.
#[derive(Clone, Copy, Default)]
pub(crate) struct Brush {
    /// The row of the palette texture that holds the current palette.
    pub(crate) palette_row: usize,
    /// The slot in that palette whose colour multiplies a shape's own.
    pub(crate) palette_slot: usize,
    /// A colour with premultiplied alpha that is laid over the result.
    pub(crate) overlay: Color,
    pub(crate) is_additive: bool,
    /// A vector toward the light, in window pixels. Unless it is zero, a shape leaves out a crescent
    /// this wide on its far side, where a darker copy underneath can show through.
    pub(crate) light_offset: Vec2,
}

/// One frame's triangles. Drawing methods take their coordinates in *local space*, which the current
/// transform maps to window pixels. A canvas is reused from frame to frame.
#[derive(Default)]
pub struct Canvas {
    size: Vec2,
    /// The transform from local space to window pixels.
    pub(crate) transform: Affine2,
    pub(crate) brush: Brush,
    clip: Option<Rect>,
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) batches: Vec<Batch>,
    /// The rows of the palette texture. Slot 0 of each is white, and so is the whole of row 0.
    pub(crate) palettes: Vec<[[u8; 4]; PALETTE_TEXTURE_SIZE]>,
    pub(crate) font: Font,
    /// The atlas pages that this frame's sprites are on.
    pub(crate) sprite_pages: Vec<Arc<Image>>,
    /// The lookup table of this frame's colour grade.
    pub(crate) lut: Option<Arc<Lut>>,
    /// The corners of the shape that is being built, in window pixels.
    path: Vec<Vec2>,
    /// Every string that has been drawn, so that a test can read the screen.
    #[cfg(any(test, feature = "testing"))]
    pub drawn_text: Vec<String>,
}

impl Canvas {
    #[cfg(any(test, feature = "testing"))]
    pub fn has_same_vertices(&self, other: &Canvas) -> bool {
        self.vertices == other.vertices
    }

    /// Starts an empty frame for a window of this size in pixels.
    pub fn begin(&mut self, size: Vec2) {
        self.size = size.max(Vec2::ONE);
        self.transform = Affine2::IDENTITY;
        self.brush = Brush::default();
        self.vertices.clear();
        self.indices.clear();
        self.batches.clear();
        self.palettes.clear();
        self.sprite_pages.clear();
        self.font.begin_frame();
        // Row 0 is the all-white palette that the default brush uses.
        self.add_palette([]);
    }

    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Returns the area that the window shows, in local space.
    pub(crate) fn visible_area(&self) -> Rect {
        let to_local = self.transform.inverse();
        let top_left = to_local.transform_point2(Vec2::ZERO);
        let bottom_right = to_local.transform_point2(self.size);
        Rect::from_points([top_left, bottom_right])
    }

    /// Returns the number of window pixels in one unit of local space.
    pub(crate) fn zoom(&self) -> f32 {
        self.transform.matrix2.x_axis.length().max(self.transform.matrix2.y_axis.length())
    }

    /// Finds or adds a palette that has these colours from slot 1 on, and returns its row. Returns
    /// the white row 0 if the palette texture is full.
    pub(crate) fn add_palette(&mut self, colors: impl IntoIterator<Item = Color>) -> usize {
        let mut palette = [to_bytes(WHITE); PALETTE_TEXTURE_SIZE];
        for (slot, color) in palette[1..].iter_mut().zip(colors) {
            *slot = to_bytes(color);
        }
        if let Some(row) = self.palettes.iter().position(|existing| *existing == palette) {
            return row;
        }
        if self.palettes.len() == PALETTE_TEXTURE_SIZE {
            return 0;
        }
        self.palettes.push(palette);
        self.palettes.len() - 1
    }

    /// Finds or adds an atlas page, and returns its index for [`Material::Sprite`].
    pub(crate) fn use_sprite_page(&mut self, page: &Arc<Image>) -> usize {
        if let Some(index) = self.sprite_pages.iter().position(|used| Arc::ptr_eq(used, page)) {
            return index;
        }
        self.sprite_pages.push(page.clone());
        self.sprite_pages.len() - 1
    }

    /// Returns the texture coordinates of the brush's colour in the palette texture.
    pub(crate) fn palette_uv(&self) -> Vec2 {
        let texel = vec2(self.brush.palette_slot as f32, self.brush.palette_row as f32);
        (texel + 0.5) / PALETTE_TEXTURE_SIZE as f32
    }

    /// Makes a vertex with the current brush, at a position in window pixels.
    fn window_vertex(&self, position: Vec2, color: Color) -> Vertex {
        Vertex {
            position: position.to_array(),
            uv: self.palette_uv().to_array(),
            color: to_bytes(color),
            overlay: to_bytes(self.brush.overlay),
            params: [self.brush.is_additive.into(), 0.0, 0.0],
        }
    }

    /// Makes a vertex with the current brush, at a position in local space.
    fn local_vertex(&self, position: Vec2, color: Color) -> Vertex {
        self.window_vertex(self.transform.transform_point2(position), color)
    }

    /// Adds triangles, for each of which `push_indices` must append three indices. They join the last
    /// batch if it has the same material and clip.
    fn add_triangles(&mut self, material: Material, push_indices: impl FnOnce(&mut Vec<u32>)) {
        let start = self.indices.len();
        push_indices(&mut self.indices);
        let end = self.indices.len();
        match self.batches.last_mut() {
            Some(batch) if batch.material == material && batch.clip == self.clip => {
                batch.indices.end = end;
            }
            _ => self.batches.push(Batch { material, indices: start..end, clip: self.clip }),
        }
    }

    fn add_quad(&mut self, material: Material, corners: [Vertex; 4]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.add_triangles(material, |indices| {
            indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        });
    }

    /// Draws the part `uv_area` of the material's texture over an area of local space.
    pub(crate) fn textured_quad(
        &mut self,
        material: Material,
        area: Rect,
        uv_area: Rect,
        material_params: Vec2,
        color: Color,
    ) {
        let corners = area.corners();
        let uvs = uv_area.corners();
        let vertices = std::array::from_fn(|index| {
            self.local_vertex(corners[index], color).with_texture(uvs[index], material_params)
        });
        self.add_quad(material, vertices);
    }

    /// Applies a colour grade to all that has been drawn so far, and resets the transform. A frame
    /// can be graded only once, and the LUT must have [`LUT_STEPS`](crate::art::LUT_STEPS) steps.
    pub(crate) fn apply_grade(&mut self, lut: Arc<Lut>, has_scan_lines: bool) {
        self.lut = Some(lut);
        self.transform = Affine2::IDENTITY;
        // A whole number of pixels for each line keeps the lines even.
        let pixels_per_line =
            (self.size.y / TARGET_SCAN_LINE_COUNT).round().max(MIN_PIXELS_PER_SCAN_LINE);
        let strength = if has_scan_lines { SCAN_LINE_STRENGTH } else { 0.0 };
        // The shader takes the strength of the scan lines, and their number.
        let params = vec2(strength, self.size.y / pixels_per_line);
        let window = Rect { min: Vec2::ZERO, max: self.size };
        // OpenGL stores a render target from its bottom row up.
        let flipped_uvs = Rect { min: Vec2::Y, max: Vec2::X };
        self.textured_quad(Material::Grade, window, flipped_uvs, params, WHITE);
    }

    /// Clips whatever `draw` draws to an area of local space.
    pub(crate) fn with_clip(&mut self, area: Rect, draw: impl FnOnce(&mut Canvas)) {
        let corners = area.corners().map(|corner| self.transform.transform_point2(corner));
        let saved_clip = self.clip.replace(Rect::from_points(corners));
        draw(self);
        self.clip = saved_clip;
    }

    /// Returns the area of local space that `draw` would cover, if any, and discards what it drew.
    pub(crate) fn measure(&mut self, draw: impl FnOnce(&mut Canvas)) -> Option<Rect> {
        /// This many pixels to a unit is enough that anti-aliased edges hardly add to the area.
        const ZOOM: f32 = 4.0;
        let vertex_count = self.vertices.len();
        let index_count = self.indices.len();
        let batch_count = self.batches.len();
        let saved_transform = self.transform;
        self.transform = Affine2::from_scale(Vec2::splat(ZOOM));
        draw(self);
        self.transform = saved_transform;

        let new_vertices = self.vertices.drain(vertex_count..);
        let points = new_vertices.map(|vertex| Vec2::from(vertex.position) / ZOOM);
        let bounds = Rect::from_points(points.filter(|point| point.is_finite()));
        self.indices.truncate(index_count);
        self.batches.truncate(batch_count);
        // The discarded triangles may have joined the last batch that is kept.
        if let Some(batch) = self.batches.last_mut() {
            batch.indices.end = index_count;
        }
        (bounds.size().min_element() > 0.0).then_some(bounds)
    }
}
