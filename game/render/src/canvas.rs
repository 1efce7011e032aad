//! One frame, as triangles in the order that they are painted, and all that the GPU needs for them.

use std::ops::Range;
use std::rc::Rc;

use glam::{Affine2, Vec2, vec2, vec3};
use passframe_media::Lut;
use passframe_runtime::Rect;

use super::art::Art;
use super::color::{Color, WHITE, bytes};
use super::font::Font;

/// Colours in a row of the table of palettes, and rows in the table.
pub(super) const PALETTE: usize = 256;

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(super) struct Vertex {
    /// In the window's pixels, with y down.
    position: [f32; 2],
    /// These two mean what the material's shader says. The first of `extra` is 1 to add light.
    place: [f32; 2],
    color: [u8; 4],
    overlay: [u8; 4],
    extra: [f32; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Material {
    Shape,
    Sprite {
        page: usize,
    },
    Letter,
    /// It shows all that came before it, graded.
    Grade,
}

/// One draw call.
pub(super) struct Batch {
    pub(super) material: Material,
    pub(super) indices: Range<usize>,
    /// In pixels. Nothing outside it is painted.
    pub(super) clip: Option<Rect>,
}

/// How things are being painted. The default leaves their colours as given.
#[derive(Clone, Copy, Default)]
pub(super) struct Brush {
    /// A row of the table of palettes, and a place in it. That colour multiplies a shape's own.
    pub(super) row: usize,
    pub(super) slot: usize,
    /// Laid over the result. Its alpha is premultiplied.
    pub(super) overlay: Color,
    pub(super) additive: bool,
    /// In pixels. Unless it is zero, a shape leaves out a crescent this wide on its far side.
    pub(super) light: Vec2,
}

#[derive(Default)]
pub struct Canvas {
    size: Vec2,
    /// From the space that shapes are given in to the window's pixels.
    pub(super) transform: Affine2,
    pub(super) brush: Brush,
    clip: Option<Rect>,
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u32>,
    pub(super) batches: Vec<Batch>,
    /// Each row starts with white.
    pub(super) palettes: Vec<[[u8; 4]; PALETTE]>,
    pub(super) font: Font,
    pub(super) art: Option<Rc<Art>>,
    pub(super) lut: Option<Rc<Lut>>,
    /// The corners of the shape that is being drawn, in pixels.
    pub(super) corners: Vec<Vec2>,
    /// So that a test can read the screen.
    #[cfg(any(test, feature = "testing"))]
    pub drawn_text: Vec<String>,
}

impl Vertex {
    pub(super) fn at(self, position: Vec2) -> Vertex {
        Vertex { position: position.to_array(), ..self }
    }

    pub(super) fn textured(self, place: Vec2, settings: Vec2) -> Vertex {
        Vertex { place: place.to_array(), extra: [self.extra[0], settings.x, settings.y], ..self }
    }
}

impl Canvas {
    #[cfg(any(test, feature = "testing"))]
    pub fn has_same_vertices(&self, other: &Canvas) -> bool {
        self.vertices == other.vertices
    }

    pub fn begin(&mut self, size: Vec2) {
        (self.size, self.transform, self.brush) =
            (size.max(Vec2::ONE), Affine2::IDENTITY, Brush::default());
        self.vertices.clear();
        self.indices.clear();
        self.batches.clear();
        self.palettes.clear();
        self.palette([]);
    }

    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The window, in the present space.
    pub(super) fn seen(&self) -> Rect {
        Rect::from_points(
            [Vec2::ZERO, self.size].map(|corner| self.transform.inverse().transform_point2(corner)),
        )
    }

    /// Pixels for each unit of the present space.
    pub(super) fn zoom(&self) -> f32 {
        self.transform.matrix2.x_axis.length().max(self.transform.matrix2.y_axis.length())
    }

    /// Gives a row of the table that has these colours from place 1 on, or row 0 if it is full.
    pub(super) fn palette(&mut self, colors: impl IntoIterator<Item = Color>) -> usize {
        let mut row = [bytes(WHITE); PALETTE];
        row[1..].iter_mut().zip(colors).for_each(|(place, color)| *place = bytes(color));
        let index =
            self.palettes.iter().position(|known| *known == row).unwrap_or(self.palettes.len());
        self.palettes.extend((index == self.palettes.len() && index < PALETTE).then_some(row));
        index % PALETTE
    }

    /// Where the brush's colour is in the table of palettes.
    pub(super) fn brush_place(&self) -> Vec2 {
        (vec2(self.brush.slot as f32, self.brush.row as f32) + 0.5) / PALETTE as f32
    }

    /// `position` is in pixels.
    pub(super) fn vertex(&self, position: Vec2, color: Color) -> Vertex {
        Vertex {
            position: position.to_array(),
            place: self.brush_place().to_array(),
            color: bytes(color),
            overlay: bytes(self.brush.overlay),
            extra: vec3(self.brush.additive.into(), 0.0, 0.0).to_array(),
        }
    }

    /// `add` appends three indices for each triangle.
    pub(super) fn triangles(&mut self, material: Material, add: impl FnOnce(&mut Vec<u32>)) {
        let (start, clip) = (self.indices.len(), self.clip);
        add(&mut self.indices);
        match self
            .batches
            .last_mut()
            .filter(|batch| batch.material == material && batch.clip == clip)
        {
            Some(batch) => batch.indices.end = self.indices.len(),
            None => self.batches.push(Batch { material, indices: start..self.indices.len(), clip }),
        }
    }

    pub(super) fn quad(&mut self, material: Material, corners: [Vertex; 4]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.triangles(material, |indices| indices.extend([0, 1, 2, 0, 2, 3].map(|i| first + i)));
    }

    /// Shows a part of the material's image in an area of the present space.
    pub(super) fn stamp(
        &mut self,
        material: Material,
        area: Rect,
        part: Rect,
        settings: Vec2,
        color: Color,
    ) {
        let (corners, places) = (area.corners(), part.corners());
        let vertex = |i: usize| {
            self.vertex(self.transform.transform_point2(corners[i]), color)
                .textured(places[i], settings)
        };
        self.quad(material, std::array::from_fn(vertex));
    }

    /// Grades all that has been drawn so far with a LUT of 32 steps. It can be done once a frame.
    pub(super) fn grade(&mut self, lut: Rc<Lut>, scan_lines: bool) {
        (self.lut, self.transform) = (Some(lut), Affine2::IDENTITY);
        // A whole number of pixels for each line keeps them even.
        let lines = self.size.y / (self.size.y / 240.0).round().max(3.0);
        let settings = vec2(if scan_lines { 0.3 } else { 0.0 }, lines);
        let (window, upturned) =
            (Rect { min: Vec2::ZERO, max: self.size }, Rect { min: Vec2::Y, max: Vec2::X });
        self.stamp(Material::Grade, window, upturned, settings, WHITE);
    }

    /// Keeps some drawing inside an area of the present space.
    pub(super) fn within(&mut self, area: Rect, draw: impl FnOnce(&mut Canvas)) {
        let pixels =
            Rect::from_points(area.corners().map(|at| self.transform.transform_point2(at)));
        let before = self.clip.replace(pixels);
        draw(self);
        self.clip = before;
    }

    /// What some drawing would cover, in the space that it is given in. Nothing is drawn.
    pub(super) fn measure(&mut self, draw: impl FnOnce(&mut Canvas)) -> Option<Rect> {
        /// Enough pixels to a unit that soft edges hardly count.
        const ZOOM: f32 = 4.0;
        let (vertices, indices, batches) =
            (self.vertices.len(), self.indices.len(), self.batches.len());
        let before = std::mem::replace(&mut self.transform, Affine2::from_scale(Vec2::splat(ZOOM)));
        draw(self);
        let points =
            self.vertices.drain(vertices..).map(|vertex| Vec2::from(vertex.position) / ZOOM);
        let bounds = Rect::from_points(points.filter(|point| point.is_finite()));
        self.indices.truncate(indices);
        self.batches.truncate(batches);
        self.batches.last_mut().into_iter().for_each(|batch| batch.indices.end = indices);
        self.transform = before;
        (bounds.size().min_element() > 0.0).then_some(bounds)
    }
}
