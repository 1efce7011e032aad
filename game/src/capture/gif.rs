//! Frames as a looping GIF.

use std::collections::HashMap;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use passframe_media::Image;
use passframe_runtime::TICKS_PER_SECOND;

/// The colour of a pixel that is as it was on the frame before.
const UNCHANGED: u8 = 255;
/// Pixels that the colours are chosen from.
const SAMPLES: usize = 400_000;

/// There is at least one frame, each lasts `ticks`, and no side is above 65,535.
///
/// All frames share their colours, so nothing flickers and what stands still is stored once.
pub(crate) fn animation(frames: &[Image], ticks: u32) -> Result<Vec<u8>, EncodingError> {
    let stride = (frames.len() * frames[0].pixels.len() / SAMPLES) | 1;
    let samples: Vec<_> =
        frames.iter().flat_map(|frame| &frame.pixels).step_by(stride).copied().collect();
    let colors = NeuQuant::new(1, UNCHANGED.into(), samples.as_flattened());
    let (width, height) = (frames[0].size.x as u16, frames[0].size.y as u16);
    let mut encoder = Encoder::new(Vec::new(), width, height, &colors.color_map_rgb())?;
    encoder.set_repeat(Repeat::Infinite)?;

    let (mut nearest, mut shown) = (HashMap::new(), vec![UNCHANGED; frames[0].pixels.len()]);
    // A GIF counts in hundredths of a second, and viewers slow down any frame of less than two.
    let start = |frame: u32| (frame * ticks * 100 + TICKS_PER_SECOND / 2) / TICKS_PER_SECOND;
    for (number, frame) in (0..).zip(frames) {
        let buffer = frame.pixels.iter().zip(&mut shown).map(|(pixel, shown)| {
            let color = *nearest.entry(pixel).or_insert_with(|| colors.index_of(pixel) as u8);
            if std::mem::replace(shown, color) == color { UNCHANGED } else { color }
        });
        let (buffer, delay) =
            (buffer.collect(), (start(number + 1) - start(number)).clamp(2, 0xffff) as u16);
        let (transparent, dispose) = (Some(UNCHANGED), DisposalMethod::Keep);
        encoder.write_frame(&Frame {
            width,
            height,
            buffer,
            delay,
            transparent,
            dispose,
            ..Frame::default()
        })?;
    }
    encoder.into_inner()
}
