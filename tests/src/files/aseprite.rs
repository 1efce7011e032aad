//! A builder of Aseprite files, laid out as that editor's specification says.
//!
//! A tag is a named run of frames, and a slice is a named rectangle that can move from frame to
//! frame. Each literal 0 among a chunk's fields is one that is reserved, or that no test needs.

use super::{le_u16s, le_u32s};

/// The file flag which says that layers have an opacity.
pub const FILE_HAS_LAYER_OPACITY: u32 = 1;
/// The file flag which says that a group is composited apart, with its own opacity and blend mode.
pub const FILE_COMPOSITES_GROUPS: u32 = 2;

// These are the bits of `Layer::flags`.
pub const LAYER_VISIBLE: u16 = 1;
pub const LAYER_BACKGROUND: u16 = 8;
pub const LAYER_REFERENCE: u16 = 64;

/// The tileset flag which says that the tiles are stored in the file.
pub const TILESET_EMBEDDED: u32 = 2;
/// The tileset flag which says that tile 0 is the empty one.
pub const TILESET_ZERO_IS_EMPTY: u32 = 4;

// These are the directions in which a tag can play.
pub const TAG_FORWARD: u8 = 0;
pub const TAG_REVERSE: u8 = 1;
pub const TAG_PING_PONG: u8 = 2;
pub const TAG_PING_PONG_REVERSE: u8 = 3;
/// The repeat count of a tag that loops.
pub const REPEAT_FOREVER: u16 = 0;

const FILE_MAGIC: u16 = 0xa5e0;
const FRAME_MAGIC: u16 = 0xf1fa;

// These lengths are in bytes.
const FILE_HEADER_LENGTH: usize = 128;
const FRAME_HEADER_LENGTH: usize = 16;
const CHUNK_HEADER_LENGTH: usize = 6;

const LAYER_CHUNK: u16 = 0x2004;
const CEL_CHUNK: u16 = 0x2005;
const TAGS_CHUNK: u16 = 0x2018;
const PALETTE_CHUNK: u16 = 0x2019;
const SLICE_CHUNK: u16 = 0x2022;
const TILESET_CHUNK: u16 = 0x2023;

/// The duration in the file's header, in milliseconds, which a frame of duration 0 falls back on.
const DEFAULT_FRAME_DURATION: u16 = 100;

/// How a file stores its pixels. Each value is the number of bits in a pixel.
#[derive(Clone, Copy)]
pub enum ColorDepth {
    Rgba = 32,
    Grey = 16,
    Indexed = 8,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LayerKind {
    Image = 0,
    Group = 1,
    /// A grid of tiles from the file's first tileset.
    Tilemap = 2,
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub name: &'static str,
    pub flags: u16,
    pub kind: LayerKind,
    /// How many groups the layer is inside.
    pub child_level: u16,
    /// The index of a blend mode, where 0 is normal.
    pub blend_mode: u16,
    pub opacity: u8,
}

impl Layer {
    /// A visible, opaque image layer outside any group.
    pub const PLAIN: Layer = Layer {
        name: "Layer",
        flags: LAYER_VISIBLE,
        kind: LayerKind::Image,
        child_level: 0,
        blend_mode: 0,
        opacity: 255,
    };
    pub const HIDDEN: Layer = Layer { flags: 0, ..Layer::PLAIN };
    pub const GROUP: Layer = Layer { kind: LayerKind::Group, ..Layer::PLAIN };
    /// A plain layer inside the group before it.
    pub const CHILD: Layer = Layer { child_level: 1, ..Layer::PLAIN };
    pub const TILEMAP: Layer = Layer { kind: LayerKind::Tilemap, ..Layer::PLAIN };
}

/// Where a cel goes, and how it is composited. A cel is one layer's picture on one frame.
#[derive(Clone, Copy)]
pub struct Cel {
    pub frame: usize,
    pub layer: u16,
    /// The cel's top left corner on the canvas, in pixels.
    pub position: [i16; 2],
    pub opacity: u8,
    /// How many layers the cel is moved toward the front.
    pub z_index: i16,
}

impl Cel {
    /// Describes an opaque cel at the top left of the canvas.
    pub fn new(frame: usize, layer: u16) -> Cel {
        Cel { frame, layer, position: [0, 0], opacity: 255, z_index: 0 }
    }
}

/// How a cel stores its picture.
enum CelKind {
    Raw = 0,
    Linked = 1,
    Compressed = 2,
    Tilemap = 3,
}

#[derive(Clone)]
struct Frame {
    milliseconds: u16,
    chunks: Vec<Vec<u8>>,
}

impl Frame {
    fn to_bytes(&self) -> Vec<u8> {
        let chunks = self.chunks.concat();
        let length = (FRAME_HEADER_LENGTH + chunks.len()) as u32;
        // The header has the chunk count twice: in an old 16-bit field, and in a new 32-bit one.
        let count = self.chunks.len() as u16;
        let fields = le_u16s(&[FRAME_MAGIC, count, self.milliseconds, 0, count, 0]);
        [le_u32s(&[length]), fields, chunks].concat()
    }
}

/// A builder of an Aseprite file. Frames and layers are numbered from 0.
#[derive(Clone)]
pub struct Aseprite {
    size: [u16; 2],
    depth: ColorDepth,
    pub flags: u32,
    /// The palette entry that stands for a clear pixel in an indexed file.
    pub transparent_index: u8,
    frames: Vec<Frame>,
}

impl Aseprite {
    /// Starts a file with no layers, and a frame for each duration, which is in milliseconds.
    pub fn new(size: [u16; 2], depth: ColorDepth, durations: &[u16]) -> Aseprite {
        let frames = durations
            .iter()
            .map(|&milliseconds| Frame { milliseconds, chunks: Vec::new() })
            .collect();
        Aseprite { size, depth, flags: FILE_HAS_LAYER_OPACITY, transparent_index: 0, frames }
    }

    /// Starts a file of RGBA pixels.
    pub fn rgba(size: [u16; 2], durations: &[u16]) -> Aseprite {
        Aseprite::new(size, ColorDepth::Rgba, durations)
    }

    /// Adds a chunk of any type to a frame. Its data is `fields`, end to end.
    pub fn chunk(mut self, frame: usize, chunk_type: u16, fields: &[Vec<u8>]) -> Aseprite {
        let data = fields.concat();
        let length = (CHUNK_HEADER_LENGTH + data.len()) as u32;
        let chunk = [le_u32s(&[length]), le_u16s(&[chunk_type]), data].concat();
        self.frames[frame].chunks.push(chunk);
        self
    }

    /// Adds a layer in front of the others.
    pub fn layer(self, layer: Layer) -> Aseprite {
        let mut fields = vec![
            le_u16s(&[layer.flags, layer.kind as u16, layer.child_level, 0, 0, layer.blend_mode]),
            vec![layer.opacity, 0, 0, 0],
            encode_string(layer.name),
        ];
        if layer.kind == LayerKind::Tilemap {
            let tileset_index = 0;
            fields.push(le_u32s(&[tileset_index]));
        }
        self.chunk(0, LAYER_CHUNK, &fields)
    }

    /// Adds an opaque cel that is one row of pixels, from the top left of the canvas.
    pub fn cel(self, frame: usize, layer: u16, pixels: &[u8]) -> Aseprite {
        self.raw_cel(Cel::new(frame, layer), pixels)
    }

    /// Adds an uncompressed cel that is one row of pixels.
    pub fn raw_cel(self, cel: Cel, pixels: &[u8]) -> Aseprite {
        let width = pixels.len() as u16 * 8 / self.depth as u16;
        self.cel_chunk(cel, CelKind::Raw, &[le_u16s(&[width, 1]), pixels.into()])
    }

    pub fn compressed_cel(self, cel: Cel, size: [u16; 2], pixels: &[u8]) -> Aseprite {
        self.cel_chunk(cel, CelKind::Compressed, &[le_u16s(&size), zlib(pixels)])
    }

    /// Adds a cel that shares the picture which its layer has on another frame.
    pub fn linked_cel(self, cel: Cel, source_frame: u16) -> Aseprite {
        self.cel_chunk(cel, CelKind::Linked, &[le_u16s(&[source_frame])])
    }

    /// Adds a cel of tiles. A cell's top three bits, from the highest, flip its tile in x, in y and
    /// diagonally. The other bits are the tile's index.
    pub fn tilemap_cel(self, cel: Cel, size: [u16; 2], cells: &[u32]) -> Aseprite {
        let bits_per_cell = le_u16s(&[32]);
        let masks = le_u32s(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
        let fields = [le_u16s(&size), bits_per_cell, masks, reserved(10), zlib(&le_u32s(cells))];
        self.cel_chunk(cel, CelKind::Tilemap, &fields)
    }

    fn cel_chunk(self, cel: Cel, kind: CelKind, content: &[Vec<u8>]) -> Aseprite {
        let [x, y] = cel.position.map(i16::cast_unsigned);
        let fields = [
            le_u16s(&[cel.layer, x, y]),
            vec![cel.opacity],
            le_u16s(&[kind as u16, cel.z_index.cast_unsigned()]),
            reserved(5),
            content.concat(),
        ];
        self.chunk(cel.frame, CEL_CHUNK, &fields)
    }

    /// Adds tileset 0. `pixels` has the tiles one below another.
    pub fn tileset(
        self,
        flags: u32,
        tile_size: [u16; 2],
        tile_count: u32,
        pixels: &[u8],
    ) -> Aseprite {
        let compressed = zlib(pixels);
        let fields = [
            le_u32s(&[0, flags, tile_count]),
            le_u16s(&tile_size),
            reserved(16),
            encode_string("Tiles"),
            le_u32s(&[compressed.len() as u32]),
            compressed,
        ];
        self.chunk(0, TILESET_CHUNK, &fields)
    }

    /// Sets the whole palette, from the first frame on.
    pub fn palette(self, colors: &[[u8; 4]]) -> Aseprite {
        self.palette_change(0, 0, colors)
    }

    /// Changes the palette from a frame on, so that `colors` start at `first_index` and end it.
    pub fn palette_change(self, frame: usize, first_index: u32, colors: &[[u8; 4]]) -> Aseprite {
        let size = first_index + colors.len() as u32;
        let last_index = size - 1;
        // Each entry starts with 16 bits of flags.
        let entries = colors.iter().flat_map(|&[r, g, b, a]| [0, 0, r, g, b, a]).collect();
        let fields = [le_u32s(&[size, first_index, last_index]), reserved(8), entries];
        self.chunk(frame, PALETTE_CHUNK, &fields)
    }

    /// Adds a tag that loops forward. `frames` is its first frame and its last.
    pub fn tag(self, name: &str, frames: [u16; 2]) -> Aseprite {
        self.directed_tag(name, frames, TAG_FORWARD, REPEAT_FOREVER)
    }

    /// Adds a tag that plays in a given direction, a given number of times.
    pub fn directed_tag(
        self,
        name: &str,
        frames: [u16; 2],
        direction: u8,
        repeats: u16,
    ) -> Aseprite {
        let tag_count = 1;
        let fields = [
            le_u16s(&[tag_count]),
            reserved(8),
            le_u16s(&frames),
            vec![direction],
            le_u16s(&[repeats]),
            reserved(10),
            encode_string(name),
        ];
        self.chunk(0, TAGS_CHUNK, &fields)
    }

    /// Adds a slice. Each key is `[frame, x, y, width, height]`.
    pub fn slice(self, name: &str, keys: &[[u32; 5]]) -> Aseprite {
        let header = le_u32s(&[keys.len() as u32, 0, 0]);
        self.chunk(0, SLICE_CHUNK, &[header, encode_string(name), le_u32s(keys.as_flattened())])
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let frames: Vec<u8> = self.frames.iter().flat_map(Frame::to_bytes).collect();
        let [width, height] = self.size;
        let header_fields = [
            le_u32s(&[(FILE_HEADER_LENGTH + frames.len()) as u32]),
            le_u16s(&[FILE_MAGIC, self.frames.len() as u16, width, height, self.depth as u16]),
            le_u32s(&[self.flags]),
            le_u16s(&[DEFAULT_FRAME_DURATION]),
            reserved(8),
            vec![self.transparent_index],
        ];
        let mut bytes = header_fields.concat();
        bytes.resize(FILE_HEADER_LENGTH, 0);
        bytes.extend(frames);
        bytes
    }
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let fastest_level = 1;
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, fastest_level)
}

/// Encodes a string as its length in 16 bits, and then its bytes.
fn encode_string(text: &str) -> Vec<u8> {
    [&le_u16s(&[text.len() as u16]), text.as_bytes()].concat()
}

/// Fills fields that are reserved, or that no test needs, with zeros.
fn reserved(length: usize) -> Vec<u8> {
    vec![0; length]
}
