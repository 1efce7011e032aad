//! PNG files that say that Passframe drew them, so that a later run can tell them from an author's art.

use std::io::{BufRead, Seek};

use passframe_media::Image;
use png::{ColorType, Decoder, Encoder, EncodingError};

/// The PNG specification's keyword for the program that made an image.
const KEYWORD: &str = "Software";
const SOFTWARE: &str = "Passframe";

pub fn encode_png(image: &Image) -> Vec<u8> {
    encode(image).expect("an image has as many pixels as its size says")
}

fn encode(image: &Image) -> Result<Vec<u8>, EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, image.size.x, image.size.y);
    encoder.set_color(ColorType::Rgba);
    encoder.add_text_chunk(KEYWORD.into(), SOFTWARE.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

/// Whether [`to_png`] made a file. It reads no pixels.
pub fn is_passframe_png(file: impl BufRead + Seek) -> bool {
    let Ok(reader) = Decoder::new(file).read_info() else { return false };
    let texts = &reader.info().uncompressed_latin1_text;
    texts.iter().any(|chunk| chunk.keyword == KEYWORD && chunk.text == SOFTWARE)
}
