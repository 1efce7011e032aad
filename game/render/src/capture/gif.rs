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
/// In hundredths of a second, which a GIF counts in. Viewers slow down any shorter frame.
const SHORTEST_DELAY: u64 = 2;

/// A picture, and the ticks of play that it stands for.
pub struct GifFrame {
    pub image: Image,
    pub ticks: u32,
}

pub struct Gif {
    pub bytes: Vec<u8>,
    /// Fewer than the stills, if those come faster than a GIF can show them.
    pub frames: usize,
}

/// Makes a GIF that lasts as long as the stills' ticks, to the nearest hundredth of a second. There must
/// be at least one still, and no side above 65,535.
///
/// All frames share their colours, so nothing flickers and what stands still is stored once.
pub fn encode_gif(stills: &[GifFrame]) -> Result<Gif, EncodingError> {
    let first = &stills[0].image;
    let stride = (stills.len() * first.pixels.len() / SAMPLES) | 1;
    let pixels = stills.iter().flat_map(|still| &still.image.pixels);
    let samples: Vec<_> = pixels.step_by(stride).copied().collect();
    let colors = NeuQuant::new(1, UNCHANGED.into(), samples.as_flattened());
    let width = first.size.x as u16;
    let height = first.size.y as u16;
    let mut encoder = Encoder::new(Vec::new(), width, height, &colors.color_map_rgb())?;
    encoder.set_repeat(Repeat::Infinite)?;

    let ticks: Vec<_> = stills.iter().map(|still| still.ticks).collect();
    let mut nearest = HashMap::new();
    let mut shown = vec![UNCHANGED; first.pixels.len()];
    let mut frames = 0;
    for (still, delay) in stills.iter().zip(delays(&ticks)) {
        let Some(delay) = delay else { continue };
        let buffer = still.image.pixels.iter().zip(&mut shown).map(|(pixel, shown)| {
            let color = *nearest.entry(pixel).or_insert_with(|| colors.index_of(pixel) as u8);
            if std::mem::replace(shown, color) == color { UNCHANGED } else { color }
        });
        encoder.write_frame(&Frame {
            width,
            height,
            buffer: buffer.collect(),
            delay,
            transparent: Some(UNCHANGED),
            dispose: DisposalMethod::Keep,
            ..Frame::default()
        })?;
        frames += 1;
    }
    Ok(Gif { bytes: encoder.into_inner()?, frames })
}

/// Gives each still its delay in hundredths of a second, or `None` if it is left out because the
/// stills before it have used up its time.
fn delays(ticks: &[u32]) -> Vec<Option<u16>> {
    let rate = u64::from(TICKS_PER_SECOND);
    let hundredths = |ticks: u64| (ticks * 100 + rate / 2) / rate;
    let total = hundredths(ticks.iter().copied().map(u64::from).sum());
    let mut delays = Vec::new();
    let mut ticks_played = 0;
    let mut time_shown = 0;
    for &length in ticks {
        ticks_played += u64::from(length);
        let due = hundredths(ticks_played);
        if due <= time_shown {
            delays.push(None);
            continue;
        }
        let mut end = due.max(time_shown + SHORTEST_DELAY);
        // What would be left is too short for a frame, so this one takes it.
        if end + SHORTEST_DELAY > total {
            end = total;
        }
        delays.push(Some(u16::try_from(end - time_shown).unwrap_or(u16::MAX)));
        time_shown = end;
    }
    delays
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gif_keeps_time_at_every_step_and_length() {
        for every in (1..=13).chain([60, 36_000]) {
            for length in (1..=130_u32).chain([36_000]) {
                let starts = (0..length).step_by(every as usize);
                let ticks: Vec<_> = starts.map(|start| every.min(length - start)).collect();
                let mut time = 0.0;
                for (index, delay) in delays(&ticks).into_iter().enumerate() {
                    let Some(delay) = delay else { continue };
                    let due = f64::from(index as u32 * every) / 0.6;
                    assert!(delay >= 2 && (time - due).abs() < 2.0, "{every} {length} {index}");
                    time += f64::from(delay);
                }
                assert_eq!(time, (f64::from(length) / 0.6).round(), "{every} {length}");
            }
        }
    }

    #[test]
    fn a_second_of_single_ticks_is_fifty_even_frames() {
        let kept: Vec<_> = delays(&[1; 60]).into_iter().flatten().collect();
        assert_eq!(kept, [2; 50]);
    }
}
