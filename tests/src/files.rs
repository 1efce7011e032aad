//! Writing images and sounds, to give the compiler.

use glam::uvec2;
use passframe_media::Image;

pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    Image::new(uvec2(width, height), |at| pixel(at.x, at.y)).to_png()
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A PNG file with one more chunk after its header.
pub fn with_png_chunk(png: &[u8], id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    const HEADER_END: usize = 33;
    let named = [id, body].concat();
    let length = (body.len() as u32).to_be_bytes();
    let checksum = crc32fast::hash(&named).to_be_bytes();
    [&png[..HEADER_END], &length, &named, &checksum, &png[HEADER_END..]].concat()
}

/// A chunk of a WAV file, with its padding.
pub fn riff_chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &longs(&[body.len() as u32])[..], body, &vec![0; body.len() % 2]].concat()
}

pub fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    riff_chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

/// The `fmt ` chunk of a WAV file with 8,000 samples a second.
pub fn wav_format(tag: u16, channels: u16, block_bytes: u16, bits: u16, rest: &[u8]) -> Vec<u8> {
    let rates = longs(&[8000, 8000 * u32::from(block_bytes)]);
    let body = [words(&[tag, channels]), rates, words(&[block_bytes, bits]), rest.into()];
    riff_chunk(b"fmt ", &body.concat())
}

/// A WAV file of 8-bit samples, 8,000 a second.
pub fn wav(channels: u16, samples: &[u8]) -> Vec<u8> {
    riff(&[wav_format(1, channels, channels, 8, &[]), riff_chunk(b"data", samples)])
}

/// An Aseprite file in the making, laid out as that editor's specification says.
#[derive(Clone)]
pub struct Aseprite {
    size: [u16; 2],
    /// Bits in a pixel: 32 for RGBA, 16 for grey and 8 for indexed.
    depth: u16,
    /// 1 says that layers have an opacity, and 2 that groups are composited.
    pub flags: u32,
    pub transparent_index: u8,
    /// Each one's milliseconds and chunks.
    frames: Vec<(u16, Vec<Vec<u8>>)>,
}

/// A layer of an [`Aseprite`] file. The default is a plain, visible one.
#[derive(Clone, Copy)]
pub struct Layer {
    pub name: &'static str,
    /// 1 is visible, 8 the background and 64 a reference.
    pub flags: u16,
    /// 1 is a group, and 2 a tilemap of tileset 0.
    pub kind: u16,
    pub child_level: u16,
    pub blend_mode: u16,
    pub opacity: u8,
}

impl Default for Layer {
    fn default() -> Layer {
        Layer { name: "Layer", flags: 1, kind: 0, child_level: 0, blend_mode: 0, opacity: 255 }
    }
}

/// Where a cel of an [`Aseprite`] file goes.
#[derive(Clone, Copy, Default)]
pub struct Cel {
    pub frame: usize,
    pub layer: u16,
    pub position: [i16; 2],
    /// 255 less its opacity.
    pub transparency: u8,
    pub z_index: i16,
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1)
}

fn text(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

impl Aseprite {
    pub fn new(size: [u16; 2], depth: u16, milliseconds: &[u16]) -> Aseprite {
        Aseprite {
            size,
            depth,
            flags: 1,
            transparent_index: 0,
            frames: milliseconds.iter().map(|&length| (length, Vec::new())).collect(),
        }
    }

    pub fn chunk(mut self, frame: usize, sort: u16, parts: &[Vec<u8>]) -> Aseprite {
        let data = parts.concat();
        self.frames[frame].1.push([longs(&[data.len() as u32 + 6]), words(&[sort]), data].concat());
        self
    }

    /// `flags` has 1 for visible and 64 for a reference. `sort` is 1 for a group.
    pub fn layer(self, flags: u16, sort: u16, depth: u16) -> Aseprite {
        self.add_layer(Layer { flags, kind: sort, child_level: depth, ..Layer::default() })
    }

    pub fn add_layer(self, layer: Layer) -> Aseprite {
        let fields = words(&[layer.flags, layer.kind, layer.child_level, 0, 0, layer.blend_mode]);
        let tileset = if layer.kind == 2 { longs(&[0]) } else { Vec::new() };
        self.chunk(0, 0x2004, &[fields, vec![layer.opacity, 0, 0, 0], text(layer.name), tileset])
    }

    fn add_cel(self, cel: Cel, kind: u16, content: &[Vec<u8>]) -> Aseprite {
        let [x, y] = cel.position.map(i16::cast_unsigned);
        let kind_and_z = words(&[kind, cel.z_index.cast_unsigned()]);
        let place = words(&[cel.layer, x, y]);
        let parts = [place, vec![!cel.transparency], kind_and_z, vec![0; 5], content.concat()];
        self.chunk(cel.frame, 0x2005, &parts)
    }

    /// One row of pixels, from the top left, not compressed.
    pub fn cel(self, frame: usize, layer: u16, opacity: u8, pixels: &[u8]) -> Aseprite {
        let size = words(&[pixels.len() as u16 * 8 / self.depth, 1]);
        let cel = Cel { frame, layer, transparency: !opacity, ..Cel::default() };
        self.add_cel(cel, 0, &[size, pixels.into()])
    }

    pub fn image_cel(self, cel: Cel, size: [u16; 2], pixels: &[u8]) -> Aseprite {
        self.add_cel(cel, 2, &[words(&size), zlib(pixels)])
    }

    pub fn linked_cel(self, cel: Cel, original_frame: u16) -> Aseprite {
        self.add_cel(cel, 1, &[words(&[original_frame])])
    }

    /// From the top, the bits of a cell flip it in x, in y and diagonally.
    pub fn tilemap_cel(self, cel: Cel, size: [u16; 2], cells: &[u32]) -> Aseprite {
        let masks = longs(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
        self.add_cel(cel, 3, &[words(&size), words(&[32]), masks, vec![0; 10], zlib(&longs(cells))])
    }

    /// `flags` has 2 for tiles in the file, and 4 if tile 0 is the empty one.
    pub fn tileset(self, flags: u32, tile_size: [u16; 2], count: u32, pixels: &[u8]) -> Aseprite {
        let tiles = zlib(pixels);
        let header = [longs(&[0, flags, count]), words(&tile_size), vec![0; 16], text("Tiles")];
        self.chunk(0, 0x2023, &[header.concat(), longs(&[tiles.len() as u32]), tiles])
    }

    pub fn palette(self, colors: &[[u8; 4]]) -> Aseprite {
        self.palette_change(0, 0, colors)
    }

    /// From a frame on, the palette ends with these colours, which start at the entry `first`.
    pub fn palette_change(self, frame: usize, first: u32, colors: &[[u8; 4]]) -> Aseprite {
        let count = first + colors.len() as u32;
        let entries = colors.iter().flat_map(|&[r, g, b, a]| [0, 0, r, g, b, a]).collect();
        self.chunk(frame, 0x2019, &[longs(&[count, first, count - 1, 0, 0]), entries])
    }

    /// `direction` is 0 for forward, 1 for reverse and 2 for there and back. 0 repeats for ever.
    pub fn tag(self, name: &str, frames: [u16; 2], direction: u8, repeats: u16) -> Aseprite {
        let tag = [words(&frames), vec![direction], words(&[repeats]), vec![0; 10], text(name)];
        self.chunk(0, 0x2018, &[words(&[1]), vec![0; 8], tag.concat()])
    }

    /// Each key is a frame, and then x, y, width and height.
    pub fn slice(self, name: &str, keys: &[[u32; 5]]) -> Aseprite {
        self.chunk(
            0,
            0x2022,
            &[longs(&[keys.len() as u32, 0, 0]), text(name), longs(keys.as_flattened())],
        )
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let frames = self.frames.iter().flat_map(|(milliseconds, chunks)| {
            let (count, data) = (chunks.len() as u16, chunks.concat());
            [
                longs(&[data.len() as u32 + 16]),
                words(&[0xf1fa, count, *milliseconds, 0, count, 0]),
                data,
            ]
            .concat()
        });
        let frames: Vec<_> = frames.collect();
        let sizes =
            words(&[0xa5e0, self.frames.len() as u16, self.size[0], self.size[1], self.depth]);
        // A frame that gives no length lasts 100 ms.
        let rest = [longs(&[self.flags]), words(&[100]), vec![0; 8], vec![self.transparent_index]];
        let mut header = [longs(&[frames.len() as u32 + 128]), sizes, rest.concat()].concat();
        header.resize(128, 0);
        [header, frames].concat()
    }
}
