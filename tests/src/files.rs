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

/// A WAV file of 8-bit samples, 8,000 a second.
pub fn wav(channels: u16, samples: &[u8]) -> Vec<u8> {
    let length = samples.len() as u32;
    let format =
        [words(&[1, channels]), longs(&[8000, 8000 * u32::from(channels)]), words(&[channels, 8])];
    [
        b"RIFF",
        &longs(&[36 + length])[..],
        b"WAVEfmt ",
        &longs(&[16]),
        &format.concat(),
        b"data",
        &longs(&[length]),
        samples,
    ]
    .concat()
}

/// An Aseprite file in the making, laid out as that editor's specification says.
#[derive(Clone)]
pub struct Aseprite {
    size: [u16; 2],
    /// Bits in a pixel: 32 for RGBA, 16 for grey and 8 for indexed.
    depth: u16,
    /// Each one's milliseconds and chunks.
    frames: Vec<(u16, Vec<Vec<u8>>)>,
}

fn text(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

impl Aseprite {
    pub fn new(size: [u16; 2], depth: u16, milliseconds: &[u16]) -> Aseprite {
        Aseprite {
            size,
            depth,
            frames: milliseconds.iter().map(|&length| (length, Vec::new())).collect(),
        }
    }

    fn chunk(mut self, frame: usize, sort: u16, parts: &[Vec<u8>]) -> Aseprite {
        let data = parts.concat();
        self.frames[frame].1.push([longs(&[data.len() as u32 + 6]), words(&[sort]), data].concat());
        self
    }

    /// `flags` has 1 for visible and 64 for a reference. `sort` is 1 for a group.
    pub fn layer(self, flags: u16, sort: u16, depth: u16) -> Aseprite {
        self.chunk(
            0,
            0x2004,
            &[words(&[flags, sort, depth, 0, 0, 0]), vec![255, 0, 0, 0], text("Layer")],
        )
    }

    /// One row of pixels, from the top left.
    pub fn cel(self, frame: usize, layer: u16, opacity: u8, pixels: &[u8]) -> Aseprite {
        let size = words(&[pixels.len() as u16 * 8 / self.depth, 1]);
        self.chunk(
            frame,
            0x2005,
            &[words(&[layer, 0, 0]), vec![opacity], vec![0; 9], size, pixels.into()],
        )
    }

    pub fn palette(self, colors: &[[u8; 4]]) -> Aseprite {
        let count = colors.len() as u32;
        let entries = colors.iter().flat_map(|&[r, g, b, a]| [0, 0, r, g, b, a]).collect();
        self.chunk(0, 0x2019, &[longs(&[count, 0, count - 1, 0, 0]), entries])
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
        let mut header = [longs(&[frames.len() as u32 + 128]), sizes, longs(&[1])].concat();
        header.resize(128, 0);
        [header, frames].concat()
    }
}
