//! What an Aseprite file holds, with its pixels still compressed.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, Vec2};

use super::blend::BlendMode;

pub(super) struct Document<'a> {
    /// The size of the canvas, in pixels.
    pub(super) size: UVec2,
    pub(super) depth: ColorDepth,
    /// The palette entry that is clear on every layer but the background.
    pub(super) transparent_index: u8,
    /// Whether each group is flattened alone, and then drawn with its own opacity and blend mode.
    pub(super) composites_groups: bool,
    /// The layers from the bottom up, with each group before its members.
    pub(super) layers: Vec<Layer>,
    /// The frames, of which there is at least one.
    pub(super) frames: Vec<Frame<'a>>,
    /// The tilesets that are embedded in the file, by id.
    pub(super) tilesets: BTreeMap<u32, Tileset<'a>>,
    pub(super) tags: Vec<TagRange>,
    pub(super) slices: Vec<SliceKeys>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ColorDepth {
    Rgba,
    Grayscale,
    Indexed,
}

impl ColorDepth {
    pub(super) fn bytes_per_pixel(self) -> usize {
        match self {
            ColorDepth::Rgba => 4,
            ColorDepth::Grayscale => 2,
            ColorDepth::Indexed => 1,
        }
    }
}

/// The entries that an indexed pixel can name. A file's palette may have more.
pub(super) type Palette = [[u8; 4]; 256];

pub(super) struct Layer {
    pub(super) name: String,
    pub(super) kind: LayerKind,
    /// The index of the group that the layer is in.
    pub(super) parent: Option<usize>,
    /// Whether the layer is among those that were chosen to be drawn.
    pub(super) is_shown: bool,
    pub(super) is_background: bool,
    pub(super) blend_mode: BlendMode,
    pub(super) opacity: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LayerKind {
    Image,
    Group,
    Tilemap { tileset: u32 },
}

pub(super) struct Frame<'a> {
    pub(super) milliseconds: u16,
    pub(super) palette: Palette,
    /// The cels of the layers that are shown, by the index of their layer.
    pub(super) cels: BTreeMap<usize, Cel<'a>>,
}

/// What one layer has on one frame.
#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    /// The cel's top left corner on the canvas. A cel can reach past any edge.
    pub(super) position: IVec2,
    pub(super) opacity: u8,
    /// How many layers above its own layer the cel is drawn, or below it if negative.
    pub(super) z_index: i16,
    pub(super) grid: Grid<'a>,
    /// The format of the grid's cells if they are tiles, or `None` if they are pixels.
    pub(super) tile_format: Option<TileFormat>,
}

/// A rectangle of pixels or tiles, in rows from the top.
#[derive(Clone, Copy)]
pub(super) struct Grid<'a> {
    pub(super) size: UVec2,
    pub(super) data: &'a [u8],
    /// Whether `data` is a zlib stream.
    pub(super) is_compressed: bool,
}

/// The size of a tilemap's cell, and which of its bits mean what.
#[derive(Clone, Copy)]
pub(super) struct TileFormat {
    /// The bytes in a cell: 1, 2 or 4.
    pub(super) bytes: usize,
    pub(super) index_mask: u32,
    pub(super) x_flip_mask: u32,
    pub(super) y_flip_mask: u32,
    pub(super) diagonal_flip_mask: u32,
}

pub(super) struct Tileset<'a> {
    /// The size of a tile in pixels. Neither side is 0.
    pub(super) tile_size: UVec2,
    /// One image of all the tiles, which is one tile wide and has tile 0 at the top.
    pub(super) image: Grid<'a>,
    /// The value of a cell that has no tile.
    pub(super) empty_cell: u32,
}

/// A tag as the file stores it: a range of frames, and how to play them.
pub(super) struct TagRange {
    pub(super) name: String,
    /// The indexes of the first and last frames, both included.
    pub(super) first: usize,
    pub(super) last: usize,
    pub(super) starts_reversed: bool,
    pub(super) is_ping_pong: bool,
    /// How many times the range plays, where 0 means for ever.
    pub(super) repeats: u16,
}

/// A slice as the file stores it, with a key for each frame on which it changes.
pub(super) struct SliceKeys {
    pub(super) name: String,
    /// The keys, in order of frame.
    pub(super) keys: Vec<SliceKey>,
}

pub(super) struct SliceKey {
    pub(super) frame: usize,
    /// The slice's pivot, or else its middle, on the canvas.
    pub(super) point: Vec2,
}
