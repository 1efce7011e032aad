//! What an Aseprite file holds, with its pixels still compressed.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, Vec2};

use super::blend::BlendMode;

pub(super) struct Document<'a> {
    /// The canvas, in pixels.
    pub(super) size: UVec2,
    pub(super) depth: ColorDepth,
    /// The palette entry that is clear on every layer but the background.
    pub(super) transparent_index: u8,
    /// Whether each group is flattened alone, and then drawn with its own opacity and blend mode.
    pub(super) composites_groups: bool,
    /// From the bottom up, with each group before its members.
    pub(super) layers: Vec<Layer>,
    /// Never empty.
    pub(super) frames: Vec<Frame<'a>>,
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
    /// The index of the group that it is in.
    pub(super) parent: Option<usize>,
    /// The layer and all of its groups are visible, and it is not a reference layer.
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
    /// By the index of their layer. Those of layers that are not shown are left out.
    pub(super) cels: BTreeMap<usize, Cel<'a>>,
}

/// What one layer has on one frame.
#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    /// The cel's top left corner on the canvas. A cel can reach past any edge.
    pub(super) position: IVec2,
    pub(super) opacity: u8,
    /// How many layers higher than its own it is drawn.
    pub(super) z_index: i16,
    pub(super) grid: Grid<'a>,
    /// With this the grid holds tiles, and without it pixels.
    pub(super) tile_format: Option<TileFormat>,
}

/// Pixels or tiles, in rows from the top.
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
    /// 1, 2 or 4.
    pub(super) bytes: usize,
    pub(super) index_mask: u32,
    pub(super) x_flip_mask: u32,
    pub(super) y_flip_mask: u32,
    pub(super) diagonal_flip_mask: u32,
}

pub(super) struct Tileset<'a> {
    /// Neither side is 0.
    pub(super) tile_size: UVec2,
    /// The tiles in one column.
    pub(super) column: Grid<'a>,
    /// The value of a cell that has no tile.
    pub(super) empty_cell: u32,
}

pub(super) struct TagRange {
    pub(super) name: String,
    /// Indexes of frames, both included.
    pub(super) first: usize,
    pub(super) last: usize,
    pub(super) starts_reversed: bool,
    pub(super) is_ping_pong: bool,
    /// 0 is for ever.
    pub(super) repeats: u16,
}

pub(super) struct SliceKeys {
    pub(super) name: String,
    /// In order of frame.
    pub(super) keys: Vec<SliceKey>,
}

pub(super) struct SliceKey {
    pub(super) frame: usize,
    /// The slice's pivot, or else its middle, on the canvas.
    pub(super) point: Vec2,
}
