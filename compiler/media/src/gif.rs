//! Reading a GIF as a sprite, with the duration of each frame.

use ::gif::{ColorOutput, DecodeOptions, DecodingError};
use gif_dispose::Screen;
use glam::uvec2;

use crate::cel::CelList;
use crate::limits::check_frames;
use crate::unsupported::wrong_format_error;
use crate::{Budget, CUT_SHORT, Image, MediaResult, SpriteSheet};

const DAMAGED: &str = "is not a GIF, or is damaged";

/// A GIF counts time in hundredths of a second.
const MILLISECONDS_PER_DELAY: u16 = 10;
/// Browsers show a frame with a shorter delay than this for [`DEFAULT_MILLISECONDS`], and that is the
/// speed that its author has seen.
const MIN_DELAY: u16 = 2;
const DEFAULT_MILLISECONDS: u16 = 100;

pub(crate) fn read(bytes: &[u8], budget: &mut Budget) -> MediaResult<SpriteSheet> {
    if let Some(message) = wrong_format_error(bytes, "GIF") {
        return Err(message);
    }
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::Indexed);
    // `Screen` requires every frame to lie inside the picture.
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(bytes).map_err(describe_error)?;
    let size = uvec2(decoder.width().into(), decoder.height().into());
    check_frames(size, 1)?;

    let mut screen = Screen::new_decoder(&decoder);
    let mut cels = CelList::default();
    let mut milliseconds = Vec::new();
    while let Some(frame) = decoder.read_next_frame().map_err(describe_error)? {
        check_frames(size, cels.len() + 1)?;
        budget.spend_drawing(size)?;
        if frame.width > 0 && frame.height > 0 {
            screen.blit_frame(frame).map_err(|_| DAMAGED)?;
        }
        let pixels = screen.pixels_rgba().pixels().map(Into::into).collect();
        cels.add_whole(&Image { size, pixels }, budget)?;
        milliseconds.push(if frame.delay < MIN_DELAY {
            DEFAULT_MILLISECONDS
        } else {
            frame.delay.saturating_mul(MILLISECONDS_PER_DELAY)
        });
    }
    if milliseconds.is_empty() {
        return Err(DAMAGED.into());
    }
    Ok(SpriteSheet { size, frames: cels.into_cels(), milliseconds, ..SpriteSheet::default() })
}

fn describe_error(error: DecodingError) -> &'static str {
    match error {
        DecodingError::Io(_) | DecodingError::UnexpectedEof => CUT_SHORT,
        _ => DAMAGED,
    }
}
