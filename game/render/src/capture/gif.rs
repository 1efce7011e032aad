//! Encodes frames as a looping GIF.

use std::collections::HashMap;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use passframe_media::Image;
use passframe_runtime::TICKS_PER_SECOND;

/// The palette index of a pixel that has not changed since the previous frame. The indices below it
/// are the GIF's colours.
const TRANSPARENT_INDEX: u8 = 255;
/// The palette is chosen from about this many pixels.
const PALETTE_SAMPLE_COUNT: usize = 400_000;
/// The shortest delay in centiseconds, which a GIF counts in. Viewers slow down any shorter frame.
const MIN_DELAY_CENTISECONDS: u64 = 2;

/// An image, and the ticks of play that it stands for.
pub struct GifFrame {
    pub image: Image,
    pub ticks: u32,
}

/// An encoded GIF file.
pub struct Gif {
    pub bytes: Vec<u8>,
    /// The number of frames in the file. Frames that come faster than a GIF can show are left out.
    pub frames: usize,
}

/// Makes a GIF that lasts as long as the frames' ticks, to the nearest centisecond. There must be at
/// least one frame, and no side above 65,535 pixels.
///
/// All frames share one palette, so nothing flickers and whatever stands still is stored once.
pub fn encode_gif(frames: &[GifFrame]) -> Result<Gif, EncodingError> {
    let first_image = &frames[0].image;
    let width = first_image.size.x as u16;
    let height = first_image.size.y as u16;
    let palette = choose_palette(frames);
    let mut encoder = Encoder::new(Vec::new(), width, height, &palette.color_map_rgb())?;
    encoder.set_repeat(Repeat::Infinite)?;

    let frame_ticks: Vec<_> = frames.iter().map(|frame| frame.ticks).collect();
    let mut index_cache = HashMap::new();
    let mut previous_indices = vec![TRANSPARENT_INDEX; first_image.pixels.len()];
    let mut frames_written = 0;
    for (frame, delay) in frames.iter().zip(delays(&frame_ticks)) {
        let Some(delay) = delay else { continue };
        let mut indices = Vec::with_capacity(previous_indices.len());
        for (pixel, previous) in frame.image.pixels.iter().zip(&mut previous_indices) {
            let index = *index_cache.entry(pixel).or_insert_with(|| palette.index_of(pixel) as u8);
            indices.push(if index == *previous { TRANSPARENT_INDEX } else { index });
            *previous = index;
        }
        encoder.write_frame(&Frame {
            width,
            height,
            buffer: indices.into(),
            delay,
            transparent: Some(TRANSPARENT_INDEX),
            dispose: DisposalMethod::Keep,
            ..Frame::default()
        })?;
        frames_written += 1;
    }
    Ok(Gif { bytes: encoder.into_inner()?, frames: frames_written })
}

fn choose_palette(frames: &[GifFrame]) -> NeuQuant {
    let pixel_count = frames.len() * frames[0].image.pixels.len();
    // Setting the low bit makes the stride odd, and so never 0.
    let stride = (pixel_count / PALETTE_SAMPLE_COUNT) | 1;
    let pixels = frames.iter().flat_map(|frame| &frame.image.pixels);
    let samples: Vec<_> = pixels.step_by(stride).copied().collect();
    // The pixels have been thinned out already, so the quantizer is to use every one.
    let sample_factor = 1;
    let color_count = TRANSPARENT_INDEX.into();
    NeuQuant::new(sample_factor, color_count, samples.as_flattened())
}

/// Gives each frame its delay in centiseconds, or `None` if it is left out because the frames before
/// it have used up its time.
fn delays(frame_ticks: &[u32]) -> Vec<Option<u16>> {
    let total_time = to_centiseconds(frame_ticks.iter().copied().map(u64::from).sum());
    let mut delays = Vec::new();
    let mut ticks_played = 0;
    let mut time_shown = 0;
    for &ticks in frame_ticks {
        ticks_played += u64::from(ticks);
        let ideal_end = to_centiseconds(ticks_played);
        if ideal_end <= time_shown {
            delays.push(None);
            continue;
        }
        let mut end = ideal_end.max(time_shown + MIN_DELAY_CENTISECONDS);
        // If the time that would be left is too short for another frame, this frame takes it.
        if end + MIN_DELAY_CENTISECONDS > total_time {
            end = total_time;
        }
        delays.push(Some(u16::try_from(end - time_shown).unwrap_or(u16::MAX)));
        time_shown = end;
    }
    delays
}

/// Converts ticks to the nearest whole number of centiseconds.
fn to_centiseconds(ticks: u64) -> u64 {
    let tick_rate = u64::from(TICKS_PER_SECOND);
    (ticks * 100 + tick_rate / 2) / tick_rate
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICKS_PER_CENTISECOND: f64 = 0.6;

    #[test]
    fn a_gif_keeps_time_at_every_step_and_length() {
        for step in (1..=13).chain([60, 36_000]) {
            for length in (1..=130_u32).chain([36_000]) {
                let starts = (0..length).step_by(step as usize);
                let frame_ticks: Vec<_> = starts.map(|start| step.min(length - start)).collect();
                let mut time = 0.0;
                for (index, delay) in delays(&frame_ticks).into_iter().enumerate() {
                    let Some(delay) = delay else { continue };
                    let ideal_time = f64::from(index as u32 * step) / TICKS_PER_CENTISECOND;
                    assert!(delay >= 2, "{step} {length} {index}");
                    assert!((time - ideal_time).abs() < 2.0, "{step} {length} {index}");
                    time += f64::from(delay);
                }
                let total_time = (f64::from(length) / TICKS_PER_CENTISECOND).round();
                assert_eq!(time, total_time, "{step} {length}");
            }
        }
    }

    #[test]
    fn a_second_of_single_ticks_is_fifty_even_frames() {
        let kept_delays: Vec<_> = delays(&[1; 60]).into_iter().flatten().collect();
        assert_eq!(kept_delays, [2; 50]);
    }
}
