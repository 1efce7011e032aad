//! Drawing the layers of each frame into one image.
//!
//! A *cel* is what one layer has on one frame: either pixels, or a *tilemap*, whose cells each name
//! a tile of a *tileset*.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;

use flate2::bufread::ZlibDecoder;
use glam::{I64Vec2, UVec2, i64vec2, uvec2};

use super::DAMAGED;
use super::blend::{BlendMode, multiply};
use super::document::{
    Cel, ColorDepth, Document, Frame, Grid, Layer, LayerKind, Palette, TileFormat, Tileset,
};
use crate::cel::CelList;
use crate::limits;
use crate::{Budget, Image, MediaResult};

/// Draws each frame of a document.
pub(super) fn flatten(document: &Document, budget: &mut Budget) -> MediaResult<Vec<crate::Cel>> {
    budget.spend_decoding(document.size, document.frames.len())?;
    let mut tileset_pixels = BTreeMap::new();
    let mut images = CelList::default();
    for frame in &document.frames {
        let mut renderer =
            FrameRenderer { document, frame, budget, tileset_pixels: &mut tileset_pixels };
        let image = renderer.render()?;
        images.add_whole(&image, budget)?;
    }
    Ok(images.into_cels())
}

/// Draws one frame's layers.
struct FrameRenderer<'a> {
    document: &'a Document<'a>,
    frame: &'a Frame<'a>,
    budget: &'a mut Budget,
    /// The pixels of each tileset that has been drawn from, by its id. They are kept from frame to
    /// frame, so that a tileset is decompressed only once.
    tileset_pixels: &'a mut BTreeMap<u32, Vec<u8>>,
}

/// Blends the pixels of one cel on to a canvas.
struct CelBlitter<'a> {
    canvas: &'a mut Image,
    document: &'a Document<'a>,
    palette: &'a Palette,
    blend_mode: BlendMode,
    opacity: u8,
}

impl FrameRenderer<'_> {
    fn render(&mut self) -> MediaResult<Image> {
        let document = self.document;
        let has_background =
            document.layers.iter().any(|layer| layer.is_shown && layer.is_background);
        // On the background layer the transparent index is a colour like any other.
        let base = match document.depth {
            ColorDepth::Indexed if has_background => {
                self.frame.palette[usize::from(document.transparent_index)]
            }
            _ => [0; 4],
        };
        let mut canvas = Image::filled(document.size, base);
        let group = None;
        let depth = 1;
        self.draw_layers(&mut canvas, group, depth)?;
        Ok(canvas)
    }

    /// Lists the layers to draw on one canvas, from the back. Unless groups are composited, that is
    /// all of them.
    ///
    /// A cel's z-index moves it that many places up or down this list. Hidden layers and groups
    /// stay in the list for that reason: each takes up a place, even if it draws nothing.
    fn drawing_order(&self, group: Option<usize>) -> Vec<usize> {
        let Document { layers, composites_groups, .. } = self.document;
        let members =
            (0..layers.len()).filter(|&index| !composites_groups || layers[index].parent == group);
        let mut order: Vec<(usize, i32)> = members.zip(0..).collect();
        order.sort_by_key(|&(index, position)| {
            let z_index = self.frame.cels.get(&index).map_or(0, |cel| i32::from(cel.z_index));
            // The background stays at the back, whatever the z-index of any cel.
            let is_over_background = !layers[index].is_background;
            let moved_position = position + z_index;
            // Of two layers that land on one place, the one with the higher z-index is in front.
            (is_over_background, moved_position, z_index)
        });
        order.into_iter().map(|(index, _)| index).collect()
    }

    /// Draws the members of a group, or of the document. `depth` counts the canvases in use, with
    /// this one.
    fn draw_layers(
        &mut self,
        canvas: &mut Image,
        group: Option<usize>,
        depth: u64,
    ) -> MediaResult<()> {
        let document = self.document;
        for index in self.drawing_order(group) {
            if let Some(cel) = self.frame.cels.get(&index) {
                self.draw_cel(canvas, &document.layers[index], cel)?;
            } else if document.composites_groups && self.has_cels_in(index) {
                self.draw_group(canvas, index, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Whether any layer in a group, at any depth, has a cel on this frame.
    fn has_cels_in(&self, group: usize) -> bool {
        let layers = &self.document.layers;
        // A group's members come straight after it, so the next cel is in it if any is.
        let Some((&next, _)) = self.frame.cels.range(group..).next() else { return false };
        let mut ancestors =
            std::iter::successors(layers[next].parent, |&index| layers[index].parent);
        ancestors.any(|ancestor| ancestor == group)
    }

    /// Flattens a group on a canvas of its own, and blends that on to `canvas`.
    fn draw_group(&mut self, canvas: &mut Image, group: usize, depth: u64) -> MediaResult<()> {
        // Every canvas in use is in memory at once.
        if depth * canvas.pixels.len() as u64 > limits::PIXELS_AT_ONCE {
            return Err("has too many groups inside one another for its size".into());
        }
        self.budget.spend_drawing(canvas.size)?;
        let mut members = Image::filled(canvas.size, [0; 4]);
        self.draw_layers(&mut members, Some(group), depth)?;
        let layer = &self.document.layers[group];
        for (backdrop, source) in canvas.pixels.iter_mut().zip(members.pixels) {
            *backdrop = layer.blend_mode.composite(*backdrop, source, layer.opacity);
        }
        Ok(())
    }

    fn draw_cel(&mut self, canvas: &mut Image, layer: &Layer, cel: &Cel) -> MediaResult<()> {
        self.budget.spend_drawing(cel.grid.size)?;
        let mut blitter = CelBlitter {
            canvas,
            document: self.document,
            palette: &self.frame.palette,
            blend_mode: layer.blend_mode,
            opacity: multiply(cel.opacity, layer.opacity),
        };
        let Some(format) = cel.tile_format else { return blitter.draw_image(cel) };

        let LayerKind::Tilemap { tileset: id } = layer.kind else { return Err(DAMAGED.into()) };
        let Some(tileset) = self.document.tilesets.get(&id) else {
            let name = layer.name.escape_debug();
            return Err(format!("does not hold the tiles of its tilemap layer `{name}`"));
        };
        let covered = cel.grid.size.saturating_mul(tileset.tile_size);
        self.budget.spend_drawing(covered.min(self.document.size))?;
        if !self.tileset_pixels.contains_key(&id) {
            let pixels = self.decompress(tileset.image)?;
            self.tileset_pixels.insert(id, pixels);
        }
        blitter.draw_tilemap(cel, format, tileset, &self.tileset_pixels[&id])
    }

    fn decompress(&mut self, grid: Grid) -> MediaResult<Vec<u8>> {
        self.budget.spend_keeping(grid.size)?;
        let mut pixels = Vec::new();
        visit_rows(grid, self.document.depth.bytes_per_pixel(), |_, row| pixels.extend(row))?;
        Ok(pixels)
    }
}

/// Calls `visit` with the number and the bytes of each row of a grid. It decompresses one row at a
/// time, since a cel can be far larger than the canvas.
fn visit_rows(grid: Grid, cell_bytes: usize, mut visit: impl FnMut(u32, &[u8])) -> MediaResult<()> {
    let mut stream: Box<dyn Read> = if grid.is_compressed {
        Box::new(ZlibDecoder::new(grid.data))
    } else {
        Box::new(grid.data)
    };
    let mut row = vec![0; grid.size.x as usize * cell_bytes];
    for y in 0..grid.size.y {
        stream.read_exact(&mut row).map_err(|_| DAMAGED)?;
        visit(y, &row);
    }
    Ok(())
}

/// Reads an unsigned little-endian number of up to 4 bytes.
fn read_little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |high, &low| high << 8 | u32::from(low))
}

/// Returns the part of a run of `length` pixels from `start` that is on a canvas `limit` pixels
/// long, counted from the start of the run.
fn clip(start: i64, length: u32, limit: u32) -> Range<u32> {
    let offset_of = |coordinate: i64| (coordinate - start).clamp(0, length.into()) as u32;
    offset_of(0)..offset_of(limit.into())
}

impl CelBlitter<'_> {
    fn draw_image(&mut self, cel: &Cel) -> MediaResult<()> {
        let pixel_bytes = self.document.depth.bytes_per_pixel();
        visit_rows(cel.grid, pixel_bytes, |y, row| {
            let corner = cel.position.as_i64vec2() + i64vec2(0, y.into());
            self.draw_rectangle(corner, cel.grid.size.with_y(1), row, |position| {
                Some(position.x as usize)
            });
        })
    }

    fn draw_tilemap(
        &mut self,
        cel: &Cel,
        format: TileFormat,
        tileset: &Tileset,
        pixels: &[u8],
    ) -> MediaResult<()> {
        visit_rows(cel.grid, format.bytes, |y, row| {
            for (x, bytes) in (0..).zip(row.chunks_exact(format.bytes)) {
                let cell = read_little_endian(bytes);
                if cell == tileset.empty_cell {
                    continue;
                }
                let offset = i64vec2(x, y.into()) * tileset.tile_size.as_i64vec2();
                let corner = cel.position.as_i64vec2() + offset;
                let source_index = |position| tile_pixel(cell, format, tileset, position);
                self.draw_rectangle(corner, tileset.tile_size, pixels, source_index);
            }
        })
    }

    /// Blends a rectangle on to the canvas. `source_index` takes a position in the rectangle, and
    /// gives the index of its pixel in `pixels`.
    fn draw_rectangle(
        &mut self,
        corner: I64Vec2,
        size: UVec2,
        pixels: &[u8],
        source_index: impl Fn(UVec2) -> Option<usize>,
    ) {
        let canvas_size = self.canvas.size;
        let columns = clip(corner.x, size.x, canvas_size.x);
        if columns.is_empty() {
            return;
        }
        for y in clip(corner.y, size.y, canvas_size.y) {
            for x in columns.clone() {
                let Some(index) = source_index(uvec2(x, y)) else { continue };
                let source = self.color(pixels, index);
                let target = (corner + uvec2(x, y).as_i64vec2()).as_uvec2();
                let backdrop =
                    &mut self.canvas.pixels[(target.y * canvas_size.x + target.x) as usize];
                *backdrop = self.blend_mode.composite(*backdrop, source, self.opacity);
            }
        }
    }

    /// Converts one pixel from the document's colour depth to RGBA.
    fn color(&self, pixels: &[u8], index: usize) -> [u8; 4] {
        match self.document.depth {
            ColorDepth::Rgba => {
                let (colors, _) = pixels.as_chunks();
                colors[index]
            }
            ColorDepth::Grayscale => {
                let (greys, _) = pixels.as_chunks();
                let [value, alpha] = greys[index];
                [value, value, value, alpha]
            }
            ColorDepth::Indexed if pixels[index] == self.document.transparent_index => [0; 4],
            ColorDepth::Indexed => self.palette[usize::from(pixels[index])],
        }
    }
}

/// Returns the index in a tileset's image of the pixel that a cell shows at a position. There is
/// none for a tile past the last, or where a diagonal flip turns a tile that is not square out of
/// its cell.
fn tile_pixel(
    cell: u32,
    format: TileFormat,
    tileset: &Tileset,
    mut position: UVec2,
) -> Option<usize> {
    let size = tileset.tile_size;
    if cell & format.x_flip_mask != 0 {
        position.x = size.x - 1 - position.x;
    }
    if cell & format.y_flip_mask != 0 {
        position.y = size.y - 1 - position.y;
    }
    if cell & format.diagonal_flip_mask != 0 {
        position = uvec2(position.y, position.x);
    }
    // The shift fails only for a mask of 0, which can name no tile.
    let tile = (cell & format.index_mask).checked_shr(format.index_mask.trailing_zeros())?;
    let exists = position.cmplt(size).all() && tile < tileset.image.size.y / size.y;
    exists.then(|| ((tile * size.y + position.y) * size.x + position.x) as usize)
}
