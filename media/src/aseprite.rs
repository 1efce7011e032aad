//! Aseprite's own files: visible layers flattened, with tags and slices.
//!
//! The `aseprite-loader` crate trusts sizes and indexes, and knows nothing of groups or of a cel's
//! opacity. So the file is screened first, and each frame is told what to show.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::CelContent;
use aseprite_loader::binary::chunks::layer::{LayerFlags, LayerType};
use aseprite_loader::binary::chunks::slice::SliceChunk;
use aseprite_loader::binary::chunks::tags::AnimationDirection::*;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::raw_file::parse_raw_file;
use aseprite_loader::loader::{self, AsepriteFile, LayerSelection};
use glam::{UVec2, Vec2, uvec2, vec2};

use crate::limits::{FRAMES, LAYERS, check_frames};
use crate::{Budget, Image, Read, Sheet, Slice, Tag};

const DAMAGED: &str = "is not an Aseprite file, or is damaged";

/// A layer to trace over. The crate's own constant for it is wrong.
const REFERENCE: u16 = 64;
/// In the header: a group's opacity counts.
const GROUP_OPACITY: u32 = 2;

pub(crate) fn read(bytes: &[u8], budget: &mut Budget) -> Read<Sheet> {
    let size = screen(bytes, budget)?;
    let mut file = AsepriteFile::load(bytes).map_err(|_| DAMAGED)?;
    for (index, image) in file.images.iter().enumerate() {
        let mut pixels = vec![0; usize::from(image.width) * usize::from(image.height) * 4];
        file.load_image(index, &mut pixels).map_err(|_| DAMAGED)?;
    }

    let opacities = opacities(&file);
    let shown = LayerSelection::Mask(opacities.iter().map(|&opacity| opacity > 0.0).collect());
    let mut frames = Vec::new();
    for index in 0..file.frames.len() {
        let cels = &file.file.frames[index].cels;
        for ((layer, cel), opacity) in file.layers.iter_mut().zip(cels).zip(&opacities) {
            layer.opacity =
                cel.as_ref().map_or(0.0, |cel| f32::from(cel.opacity) * opacity).round() as u8;
        }
        file.frames[index].cels.sort_by_key(|cel| {
            let lift = cels[cel.layer_index].as_ref().map_or(0, |cel| cel.z_index);
            (cel.layer_index as i32 + i32::from(lift), lift)
        });
        // A linked cel is unpacked again on each frame.
        for cel in &file.frames[index].cels {
            budget.spend_pixels(uvec2(cel.size.0.into(), u32::from(cel.size.1).div_ceil(8)), 1)?;
        }
        let mut frame = Image::new(size, |_| [0; 4]);
        file.render_frame(index, frame.pixels.as_flattened_mut(), &shown).map_err(|_| DAMAGED)?;
        frames.push(frame);
    }
    let tags = file.tags.iter().map(|each| tag(each, &file)).collect::<Read<_>>()?;
    let slices = file.slices().iter().filter_map(|each| slice(each, frames.len())).collect();
    Ok(Sheet { frames, tags, slices })
}

/// Gives the size of a frame.
fn screen(bytes: &[u8], budget: &mut Budget) -> Read<UVec2> {
    if let [a, b, c, d, 0xe0, 0xa5, ..] = *bytes
        && u32::from_le_bytes([a, b, c, d]) as usize > bytes.len()
    {
        return Err("is cut short".into());
    }
    let raw = parse_raw_file(bytes).map_err(|_| DAMAGED)?;
    let size = uvec2(raw.header.width.into(), raw.header.height.into());
    check_frames(size, raw.frames.len())?;
    budget.spend_pixels(size, raw.frames.len())?;
    let depth = match raw.header.color_depth {
        ColorDepth::Rgba => 4,
        ColorDepth::Grayscale => 2,
        _ => 1,
    };

    let [mut layers, mut tags, mut slices] = [0; 3];
    for chunk in raw.frames.iter().flat_map(|frame| &frame.chunks) {
        match chunk {
            Chunk::Layer(layer) if matches!(layer.blend_mode, BlendMode::Unknown(_)) => {
                return Err(DAMAGED.into());
            }
            Chunk::Layer(layer)
                if matches!(layer.layer_type, LayerType::Normal | LayerType::Group) =>
            {
                layers += 1;
            }
            Chunk::Layer(layer) => {
                let name = layer.name.escape_debug();
                return Err(format!(
                    "has the tilemap layer `{name}`; convert it to an ordinary layer"
                ));
            }
            Chunk::Cel(cel) if usize::from(cel.layer_index) >= layers => return Err(DAMAGED.into()),
            Chunk::Cel(cel) => {
                if let CelContent::Image(image) = &cel.content {
                    let size = uvec2(image.width.into(), image.height.into());
                    // Cels are not kept, so they count for less than frames.
                    budget.spend_pixels(size.with_y(size.y.div_ceil(8)), 1)?;
                    let bytes = size.element_product() as usize * depth;
                    if !image.compressed && image.data.len() != bytes {
                        return Err(DAMAGED.into());
                    }
                }
            }
            Chunk::Tags(chunk) => tags += chunk.tags.len(),
            Chunk::Slice(_) => slices += 1,
            _ => {}
        }
    }
    if layers.max(slices) > LAYERS || tags > FRAMES {
        return Err(format!("has more than {LAYERS} layers, {LAYERS} slices or {FRAMES} tags"));
    }
    Ok(size)
}

/// Each layer's, from 0 to 1, with its groups' counted in. A hidden one has 0.
fn opacities(file: &AsepriteFile) -> Vec<f32> {
    let mut groups: Vec<f32> = Vec::new();
    let all = file.file.layers.iter().map(|layer| {
        groups.truncate(layer.child_level.into());
        let shown =
            layer.flags.contains(LayerFlags::VISIBLE) && layer.flags.bits() & REFERENCE == 0;
        let counts =
            layer.layer_type != LayerType::Group || file.file.header.flags & GROUP_OPACITY != 0;
        let own = if counts { f32::from(layer.opacity) / 255.0 } else { 1.0 };
        groups.push(if shown { own } else { 0.0 });
        groups.iter().product()
    });
    all.collect()
}

fn tag(tag: &loader::Tag, file: &AsepriteFile) -> Read<Tag> {
    let step = |index: u16| Some((index.into(), file.frames.get(usize::from(index))?.duration));
    let mut pass: Vec<_> = tag.range.clone().map(step).collect::<Option<_>>().ok_or(DAMAGED)?;
    if pass.is_empty() {
        return Err(DAMAGED.into());
    }
    if matches!(tag.direction, Reverse | PingPongReverse) {
        pass.reverse();
    }
    // Going there and back shows each end once, and each way counts as a repeat.
    let bounces = matches!(tag.direction, PingPong | PingPongReverse) && pass.len() > 1;
    let mut steps = pass.clone();
    for _ in 1..tag.repeat.unwrap_or(1 + u16::from(bounces)) {
        if bounces {
            pass.reverse();
        }
        steps.extend(&pass[usize::from(bounces)..]);
        if steps.len() > 2 * FRAMES {
            return Err(format!("repeats the tag `{}` too often", tag.name.escape_debug()));
        }
    }
    if bounces && tag.repeat.is_none() {
        steps.pop();
    }
    Ok(Tag { name: tag.name.clone(), steps, looping: tag.repeat.is_none() })
}

/// A key holds until the next. One with no size hides the slice, which here leaves it where it was.
fn slice(slice: &SliceChunk, frames: usize) -> Option<Slice> {
    let keys: Vec<_> = slice.slice_keys.iter().filter(|key| key.width > 0).collect();
    let point = |frame: usize| {
        let later = keys.partition_point(|key| key.frame_number as usize <= frame);
        let key = keys.get(later.saturating_sub(1))?;
        let middle = vec2(key.width as f32, key.height as f32) / 2.0;
        let inside = key.pivot.map_or(middle, |pivot| vec2(pivot.x as f32, pivot.y as f32));
        Some(vec2(key.x as f32, key.y as f32) + inside)
    };
    let points: Option<Vec<Vec2>> = (0..frames).map(point).collect();
    Some(Slice { name: slice.name.into(), points: points? })
}
