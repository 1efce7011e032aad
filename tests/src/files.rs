//! Writers of PNG, WAV and Aseprite files, which tests give to the compiler as assets.

pub mod aseprite;

use glam::uvec2;
use passframe_media::Image;

pub use aseprite::Aseprite;

/// The length of a PNG file's signature and its `IHDR` chunk, in bytes.
pub const PNG_HEADER_LENGTH: usize = 33;

/// The format tag of a WAV file of integer samples.
pub const WAV_PCM: u16 = 1;
const WAV_SAMPLE_RATE: u32 = 8000;

/// Encodes a PNG file, given the RGBA colour at each `x` and `y`.
pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    Image::new(uvec2(width, height), |position| pixel(position.x, position.y)).to_png()
}

/// Copies a PNG file, with one more chunk after its header.
pub fn with_png_chunk(png: &[u8], id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let (header, rest) = png.split_at(PNG_HEADER_LENGTH);
    let length = (body.len() as u32).to_be_bytes();
    let id_and_body = [id, body].concat();
    let checksum = crc32fast::hash(&id_and_body).to_be_bytes();
    [header, &length, &id_and_body, &checksum, rest].concat()
}

/// Encodes a chunk of a WAV file, padded to an even length.
pub fn riff_chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u32).to_le_bytes();
    let padding = vec![0; body.len() % 2];
    [id, &length[..], body, &padding].concat()
}

/// Wraps chunks in the header of a WAV file.
pub fn wav_from_chunks(chunks: &[Vec<u8>]) -> Vec<u8> {
    riff_chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

/// Encodes the `fmt ` chunk of a WAV file with 8,000 samples a second. `extension` follows the
/// standard fields.
pub fn wav_format(
    format_tag: u16,
    channels: u16,
    bytes_per_block: u16,
    bits_per_sample: u16,
    extension: &[u8],
) -> Vec<u8> {
    let bytes_per_second = WAV_SAMPLE_RATE * u32::from(bytes_per_block);
    let fields = [
        le_u16s(&[format_tag, channels]),
        le_u32s(&[WAV_SAMPLE_RATE, bytes_per_second]),
        le_u16s(&[bytes_per_block, bits_per_sample]),
        extension.into(),
    ];
    riff_chunk(b"fmt ", &fields.concat())
}

/// Encodes a WAV file of 8-bit samples, 8,000 a second. The channels are interleaved, and 128 is
/// silence.
pub fn wav(channels: u16, samples: &[u8]) -> Vec<u8> {
    let bytes_per_block = channels;
    let format = wav_format(WAV_PCM, channels, bytes_per_block, 8, &[]);
    wav_from_chunks(&[format, riff_chunk(b"data", samples)])
}

/// Encodes 16-bit values in little-endian order.
fn le_u16s(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Encodes 32-bit values in little-endian order.
fn le_u32s(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// One frame of a GIF that is one pixel high: its left edge, its opaque pixels, its delay in hundredths
/// of a second, and whether it is cleared before the next frame.
pub type GifFrame<'a> = (u16, &'a [[u8; 4]], u16, bool);

pub fn gif([width, height]: [u16; 2], frames: &[GifFrame]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder =
        gif::Encoder::new(&mut bytes, width, height, &[]).expect("memory is writable");
    for &(left, pixels, delay, is_cleared) in frames {
        let dispose =
            if is_cleared { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep };
        let palette: Vec<_> =
            pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        let indexes = Vec::from_iter(0..pixels.len() as u8);
        let picture =
            gif::Frame::from_palette_pixels(pixels.len() as u16, 1, indexes, palette, None);
        encoder
            .write_frame(&gif::Frame { left, delay, dispose, ..picture })
            .expect("memory is writable");
    }
    drop(encoder);
    bytes
}
