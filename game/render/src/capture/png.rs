//! Writes PNG files that name Passframe as their maker, so that a later run can tell its own output
//! from an author's art.

use std::io::{BufRead, Seek};

use passframe_media::Image;
use png::{ColorType, Decoder, Encoder, EncodingError};

/// The PNG specification's keyword for the program that made an image.
const SOFTWARE_KEYWORD: &str = "Software";
const SOFTWARE_NAME: &str = "Passframe";

pub fn encode_png(image: &Image) -> Vec<u8> {
    try_encode(image).expect("an image has as many pixels as its size says")
}

fn try_encode(image: &Image) -> Result<Vec<u8>, EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, image.size.x, image.size.y);
    encoder.set_color(ColorType::Rgba);
    encoder.add_text_chunk(SOFTWARE_KEYWORD.into(), SOFTWARE_NAME.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

/// Whether [`encode_png`] made a file. Only the chunks before the pixels are read.
pub fn is_passframe_png(file: impl BufRead + Seek) -> bool {
    let Ok(reader) = Decoder::new(file).read_info() else { return false };
    let text_chunks = &reader.info().uncompressed_latin1_text;
    text_chunks.iter().any(|chunk| chunk.keyword == SOFTWARE_KEYWORD && chunk.text == SOFTWARE_NAME)
}
