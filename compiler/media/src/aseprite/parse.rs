//! Parsing the bytes of an Aseprite file into a [`Document`].
//!
//! The bytes that are skipped are reserved, or are fields that have no bearing on what is shown.

use std::collections::BTreeMap;

use glam::{UVec2, ivec2, uvec2};

use super::DAMAGED;
use super::blend::BlendMode;
use super::document::{
    Cel, ColorDepth, Document, Frame, Grid, Layer, LayerKind, Palette, SliceKey, SliceKeys,
    TagRange, TileFormat, Tileset,
};
use super::layers::LayerChoice;
use crate::limits::{FRAMES, LAYERS, check_frames};
use crate::reader::Reader;
use crate::{CUT_SHORT, MediaResult};

const FILE_MAGIC: u16 = 0xa5e0;
const FRAME_MAGIC: u16 = 0xf1fa;
const HEADER_BYTES: usize = 128;

/// The types of chunk that bear on what is shown.
mod chunk {
    pub(super) const OLD_PALETTE: u16 = 0x0004;
    pub(super) const OLD_PALETTE_6_BIT: u16 = 0x0011;
    pub(super) const LAYER: u16 = 0x2004;
    pub(super) const CEL: u16 = 0x2005;
    pub(super) const TAGS: u16 = 0x2018;
    pub(super) const PALETTE: u16 = 0x2019;
    pub(super) const SLICE: u16 = 0x2022;
    pub(super) const TILESET: u16 = 0x2023;
}

/// The bits of the flags in the header and in each type of chunk.
mod flag {
    pub(super) const FILE_HAS_LAYER_OPACITY: u32 = 1;
    pub(super) const FILE_COMPOSITES_GROUPS: u32 = 2;
    pub(super) const LAYER_IS_VISIBLE: u16 = 1;
    pub(super) const LAYER_IS_BACKGROUND: u16 = 8;
    pub(super) const LAYER_IS_REFERENCE: u16 = 64;
    pub(super) const COLOR_HAS_NAME: u16 = 1;
    pub(super) const SLICE_HAS_CENTER: u32 = 1;
    pub(super) const SLICE_HAS_PIVOT: u32 = 2;
    pub(super) const TILESET_IS_LINKED: u32 = 1;
    pub(super) const TILESET_IS_EMBEDDED: u32 = 2;
    pub(super) const TILE_0_IS_EMPTY: u32 = 4;
}

struct Parser<'a> {
    document: Document<'a>,
    choice: LayerChoice<'a>,
    has_layer_opacity: bool,
    /// The length of a frame that gives none, in milliseconds.
    default_milliseconds: u16,
    /// The palette as the chunks so far have left it. A frame's chunks change that of the frame
    /// before.
    palette: Palette,
    /// Once a file has had a new palette chunk, its old ones are only copies for old readers.
    has_new_palette: bool,
    /// The child level (the depth of nesting) and the layer index of each group that the next layer
    /// could be in.
    open_groups: Vec<(u16, usize)>,
    /// The cels of the frame that is being read.
    cels: BTreeMap<usize, Cel<'a>>,
}

/// Parses a file, and keeps the cels of the layers that `choice` selects.
pub(super) fn parse<'a>(bytes: &'a [u8], choice: LayerChoice<'a>) -> MediaResult<Document<'a>> {
    let mut file = Reader::new(bytes, DAMAGED);
    let mut header = file;
    let file_bytes = header.u32()? as usize;
    if header.u16()? != FILE_MAGIC {
        return Err(DAMAGED.into());
    }
    if file_bytes.max(HEADER_BYTES) > bytes.len() {
        return Err(CUT_SHORT.into());
    }
    let frame_count = usize::from(header.u16()?);
    let mut parser = Parser::new(header, choice)?;
    check_frames(parser.document.size, frame_count)?;
    if frame_count == 0 {
        return Err(DAMAGED.into());
    }
    file.skip(HEADER_BYTES)?;
    for _ in 0..frame_count {
        parser.read_frame(read_sized_block(&mut file)?)?;
    }
    Ok(parser.document)
}

/// Reads a frame or a chunk. Each starts with its size, which counts those four bytes too.
fn read_sized_block<'a>(reader: &mut Reader<'a>) -> MediaResult<Reader<'a>> {
    let size = (reader.u32()? as usize).checked_sub(4).ok_or(DAMAGED)?;
    Ok(Reader::new(reader.take(size)?, DAMAGED))
}

fn read_string(reader: &mut Reader) -> MediaResult<String> {
    let length = reader.u16()?;
    Ok(String::from_utf8_lossy(reader.take(length.into())?).into())
}

fn read_size(reader: &mut Reader) -> MediaResult<UVec2> {
    Ok(uvec2(reader.u16()?.into(), reader.u16()?.into()))
}

fn too_many_error() -> String {
    format!("has more than {LAYERS} layers, {LAYERS} slices or {FRAMES} tags")
}

fn unknown_feature_error(feature: &str, layer: &str) -> String {
    let layer = layer.escape_debug();
    format!("has an unknown {feature} in the layer `{layer}`; hide it, or merge it with another")
}

impl<'a> Parser<'a> {
    /// Reads the rest of the file's header, from the width of the canvas on.
    fn new(mut header: Reader, choice: LayerChoice<'a>) -> MediaResult<Parser<'a>> {
        let size = read_size(&mut header)?;
        let depth = match header.u16()? {
            32 => ColorDepth::Rgba,
            16 => ColorDepth::Grayscale,
            8 => ColorDepth::Indexed,
            _ => return Err(DAMAGED.into()),
        };
        let flags = header.u32()?;
        let default_milliseconds = header.u16()?;
        header.skip(8)?;
        let document = Document {
            size,
            depth,
            transparent_index: header.u8()?,
            composites_groups: flags & flag::FILE_COMPOSITES_GROUPS != 0,
            layers: Vec::new(),
            frames: Vec::new(),
            tilesets: BTreeMap::new(),
            tags: Vec::new(),
            slices: Vec::new(),
        };
        Ok(Parser {
            document,
            choice,
            has_layer_opacity: flags & flag::FILE_HAS_LAYER_OPACITY != 0,
            default_milliseconds,
            palette: [[0; 4]; 256],
            has_new_palette: false,
            open_groups: Vec::new(),
            cels: BTreeMap::new(),
        })
    }

    fn read_frame(&mut self, mut frame: Reader<'a>) -> MediaResult<()> {
        if frame.u16()? != FRAME_MAGIC {
            return Err(DAMAGED.into());
        }
        // The 16-bit count of chunks is used only if the 32-bit one after it is 0.
        let old_chunk_count = frame.u16()?;
        let milliseconds = match frame.u16()? {
            0 => self.default_milliseconds,
            stated => stated,
        };
        frame.skip(2)?;
        let chunk_count = match frame.u32()? {
            0 => old_chunk_count.into(),
            stated => stated,
        };
        for _ in 0..chunk_count {
            self.read_chunk(read_sized_block(&mut frame)?)?;
        }
        let cels = std::mem::take(&mut self.cels);
        self.document.frames.push(Frame { milliseconds, palette: self.palette, cels });
        Ok(())
    }

    fn read_chunk(&mut self, mut data: Reader<'a>) -> MediaResult<()> {
        match data.u16()? {
            chunk::OLD_PALETTE if !self.has_new_palette => {
                self.read_old_palette(data, |value| value)
            }
            chunk::OLD_PALETTE_6_BIT if !self.has_new_palette => {
                // Repeating the top bits at the bottom stretches 0 to 63 over 0 to 255.
                self.read_old_palette(data, |value| value << 2 | value >> 4)
            }
            chunk::PALETTE => self.read_new_palette(data),
            chunk::LAYER => self.read_layer(data),
            chunk::CEL => self.read_cel(data),
            chunk::TILESET => self.read_tileset(data),
            chunk::TAGS => self.read_tags(data),
            chunk::SLICE => self.read_slice(data),
            _ => Ok(()),
        }
    }

    fn read_old_palette(&mut self, mut data: Reader, to_8_bits: fn(u8) -> u8) -> MediaResult<()> {
        // Aseprite counts each packet's skip from the start of the packet before.
        let mut first = 0;
        for _ in 0..data.u16()? {
            first += usize::from(data.u8()?);
            let count = match data.u8()? {
                0 => 256,
                stated => usize::from(stated),
            };
            for index in first..first + count {
                let [red, green, blue] = data.array()?.map(to_8_bits);
                if let Some(entry) = self.palette.get_mut(index) {
                    *entry = [red, green, blue, u8::MAX];
                }
            }
        }
        Ok(())
    }

    fn read_new_palette(&mut self, mut data: Reader) -> MediaResult<()> {
        self.has_new_palette = true;
        let entries = data.u32()? as usize;
        let first = data.u32()?;
        let last = data.u32()?;
        data.skip(8)?;
        // `entries` is the palette's new size, so any colours past it are removed.
        if entries > 0
            && let Some(removed) = self.palette.get_mut(entries..)
        {
            removed.fill([0; 4]);
        }
        for index in first..=last {
            let flags = data.u16()?;
            let color = data.array()?;
            if flags & flag::COLOR_HAS_NAME != 0 {
                read_string(&mut data)?;
            }
            if let Some(entry) = self.palette.get_mut(index as usize) {
                *entry = color;
            }
        }
        Ok(())
    }

    fn read_layer(&mut self, mut data: Reader) -> MediaResult<()> {
        const IMAGE: u16 = 0;
        const GROUP: u16 = 1;
        const TILEMAP: u16 = 2;

        let flags = data.u16()?;
        let layer_type = data.u16()?;
        let child_level = data.u16()?;
        data.skip(4)?;
        let blend_mode = BlendMode::from_number(data.u16()?);
        let opacity = data.u8()?;
        data.skip(3)?;
        let name = read_string(&mut data)?;

        let layers = &mut self.document.layers;
        if layers.len() == LAYERS {
            return Err(too_many_error());
        }
        self.open_groups.retain(|&(level, _)| level < child_level);
        let parent = self.open_groups.last().map(|&(_, index)| index);
        let is_visible =
            flags & flag::LAYER_IS_VISIBLE != 0 && flags & flag::LAYER_IS_REFERENCE == 0;
        let is_shown = self.choice.selects(&name, is_visible, parent.map(|parent| &layers[parent]));
        let kind = match layer_type {
            IMAGE => LayerKind::Image,
            GROUP => LayerKind::Group,
            TILEMAP => LayerKind::Tilemap { tileset: data.u32()? },
            _ if is_shown => return Err(unknown_feature_error("kind of content", &name)),
            _ => LayerKind::Image,
        };
        if kind == LayerKind::Group {
            self.open_groups.push((child_level, layers.len()));
        }

        let is_background = flags & flag::LAYER_IS_BACKGROUND != 0;
        // The blend mode and the opacity count only on a layer that is drawn over others, so an
        // unknown mode is no error on any other.
        let blends = is_shown
            && !is_background
            && (kind != LayerKind::Group || self.document.composites_groups);
        let blend_mode = if blends { blend_mode } else { Some(BlendMode::Normal) };
        let blend_mode = blend_mode.ok_or_else(|| unknown_feature_error("blend mode", &name))?;
        let opacity = if blends && self.has_layer_opacity { opacity } else { u8::MAX };
        layers.push(Layer { name, kind, parent, is_shown, is_background, blend_mode, opacity });
        Ok(())
    }

    fn read_cel(&mut self, mut data: Reader<'a>) -> MediaResult<()> {
        const RAW: u16 = 0;
        const LINKED: u16 = 1;
        const COMPRESSED: u16 = 2;
        const TILEMAP: u16 = 3;

        let layer_index = usize::from(data.u16()?);
        let layer = self.document.layers.get(layer_index).ok_or(DAMAGED)?;
        if !layer.is_shown || layer.kind == LayerKind::Group {
            return Ok(());
        }
        let position = ivec2(data.i16()?.into(), data.i16()?.into());
        let opacity = data.u8()?;
        let cel_type = data.u16()?;
        let z_index = data.i16()?;
        data.skip(5)?;
        let cel = match cel_type {
            // A linked cel shares the pixels of its layer's cel on an earlier frame.
            LINKED => {
                let frame = self.document.frames.get(usize::from(data.u16()?));
                let Some(&original) = frame.and_then(|frame| frame.cels.get(&layer_index)) else {
                    return Ok(());
                };
                Cel { position, opacity, z_index, ..original }
            }
            RAW | COMPRESSED | TILEMAP => {
                let size = read_size(&mut data)?;
                let tile_format =
                    if cel_type == TILEMAP { Some(read_tile_format(&mut data)?) } else { None };
                let grid = Grid { size, data: data.rest(), is_compressed: cel_type != RAW };
                Cel { position, opacity, z_index, grid, tile_format }
            }
            _ => return Err(unknown_feature_error("kind of cel", &layer.name)),
        };
        if cel.grid.size.min_element() > 0 {
            self.cels.insert(layer_index, cel);
        }
        Ok(())
    }

    fn read_tileset(&mut self, mut data: Reader<'a>) -> MediaResult<()> {
        let id = data.u32()?;
        let flags = data.u32()?;
        let count = data.u32()?;
        let tile_size = read_size(&mut data)?;
        data.skip(16)?;
        read_string(&mut data)?;
        if flags & flag::TILESET_IS_LINKED != 0 {
            data.skip(8)?;
        }
        if flags & flag::TILESET_IS_EMBEDDED == 0 {
            return Ok(());
        }
        if tile_size.min_element() == 0 {
            return Err(DAMAGED.into());
        }
        let length = if count > 0 { data.u32()? as usize } else { 0 };
        let image = Grid {
            size: tile_size.with_y(tile_size.y.saturating_mul(count)),
            data: data.take(length)?,
            is_compressed: true,
        };
        let empty_cell = if flags & flag::TILE_0_IS_EMPTY != 0 { 0 } else { u32::MAX };
        self.document.tilesets.insert(id, Tileset { tile_size, image, empty_cell });
        Ok(())
    }

    fn read_tags(&mut self, mut data: Reader) -> MediaResult<()> {
        const REVERSE: u8 = 1;
        const PING_PONG: u8 = 2;
        const PING_PONG_REVERSE: u8 = 3;

        let count = usize::from(data.u16()?);
        if self.document.tags.len() + count > FRAMES {
            return Err(too_many_error());
        }
        data.skip(8)?;
        for _ in 0..count {
            let first = data.u16()?.into();
            let last = data.u16()?.into();
            let direction = data.u8()?;
            let repeats = data.u16()?;
            data.skip(10)?;
            self.document.tags.push(TagRange {
                name: read_string(&mut data)?,
                first,
                last,
                starts_reversed: matches!(direction, REVERSE | PING_PONG_REVERSE),
                is_ping_pong: matches!(direction, PING_PONG | PING_PONG_REVERSE),
                repeats,
            });
        }
        Ok(())
    }

    fn read_slice(&mut self, mut data: Reader) -> MediaResult<()> {
        if self.document.slices.len() == LAYERS {
            return Err(too_many_error());
        }
        let count = data.u32()?;
        let flags = data.u32()?;
        data.skip(4)?;
        let name = read_string(&mut data)?;
        let mut keys = Vec::new();
        for _ in 0..count {
            let frame = data.u32()? as usize;
            let corner = ivec2(data.i32()?, data.i32()?).as_vec2();
            let size = uvec2(data.u32()?, data.u32()?);
            if flags & flag::SLICE_HAS_CENTER != 0 {
                data.skip(16)?;
            }
            let offset = if flags & flag::SLICE_HAS_PIVOT != 0 {
                ivec2(data.i32()?, data.i32()?).as_vec2()
            } else {
                size.as_vec2() / 2.0
            };
            // A key with no width hides the slice, which here leaves it where it was.
            if size.x > 0 {
                keys.push(SliceKey { frame, point: corner + offset });
            }
        }
        keys.sort_by_key(|key| key.frame);
        self.document.slices.push(SliceKeys { name, keys });
        Ok(())
    }
}

fn read_tile_format(data: &mut Reader) -> MediaResult<TileFormat> {
    let bits = data.u16()?;
    if !matches!(bits, 8 | 16 | 32) {
        return Err(DAMAGED.into());
    }
    let format = TileFormat {
        bytes: usize::from(bits / 8),
        index_mask: data.u32()?,
        x_flip_mask: data.u32()?,
        y_flip_mask: data.u32()?,
        diagonal_flip_mask: data.u32()?,
    };
    data.skip(10)?;
    Ok(format)
}
