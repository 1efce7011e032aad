//! Choosing which layers make a sprite's art, and which make its hurtbox masks.
//!
//! A *mask* is a picture of where a frame can be hit. The names of the mask layers are those that
//! Rivals of Aether's modders already use.

use std::sync::Arc;

use glam::UVec2;

use super::document::{Document, Layer};
use super::{flatten, parse};
use crate::{Budget, Cel, Image, MediaResult, SheetOptions};

/// The layer that is a frame's mask, wherever it has anything on it.
const HURTBOX: &str = "hurtbox";
/// The layer that is cut out of the mask.
const HURTMASK: &str = "hurtmask";
/// The start of the name of a layer that is drawn but cannot be hit, such as a smear.
const NOHURT: &str = "nohurt";

/// The layers to draw.
#[derive(Clone, Copy)]
pub(super) enum LayerChoice<'a> {
    /// The visible layers, apart from those that the options leave out.
    Art(&'a SheetOptions),
    /// The layers of the art that can be hit.
    HittableArt(&'a SheetOptions),
    /// The layer or the group of this name, whether or not it is visible.
    Named(&'static str),
    None,
}

impl LayerChoice<'_> {
    /// Whether a layer is drawn. `parent` is the group that the layer is in.
    pub(super) fn selects(self, name: &str, is_visible: bool, parent: Option<&Layer>) -> bool {
        match self {
            LayerChoice::Art(options) => {
                let is_mask = is_named(name, HURTBOX) || is_named(name, HURTMASK);
                let is_left_out = options.hides(name) || (options.reads_mask_layers && is_mask);
                is_visible && !is_left_out && parent.is_none_or(|parent| parent.is_shown)
            }
            LayerChoice::HittableArt(options) => {
                !is_unhittable(name) && LayerChoice::Art(options).selects(name, is_visible, parent)
            }
            LayerChoice::Named(wanted) => {
                is_named(name, wanted) || parent.is_some_and(|parent| parent.is_shown)
            }
            LayerChoice::None => false,
        }
    }
}

/// Reduces a name to its letters and digits in lower case, so that `Hurt Box` is `hurtbox`.
fn plain_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_named(name: &str, wanted: &str) -> bool {
    plain_name(name) == wanted
}

fn is_unhittable(name: &str) -> bool {
    plain_name(name).starts_with(NOHURT)
}

/// Draws the mask of each frame, or returns `None` if no layer has to do with masks.
pub(super) fn read_masks(
    bytes: &[u8],
    document: &Document,
    options: &SheetOptions,
    budget: &mut Budget,
) -> MediaResult<Option<Vec<Cel>>> {
    let names = || document.layers.iter().map(|layer| layer.name.as_str());
    let has_hurtbox = names().any(|name| is_named(name, HURTBOX));
    let has_hurtmask = names().any(|name| is_named(name, HURTMASK));
    if !has_hurtbox && !has_hurtmask && !names().any(is_unhittable) {
        return Ok(None);
    }

    let mut draw = |choice| {
        let document = parse::parse(bytes, choice)?;
        budget.for_temporary_images(|budget| flatten::flatten(&document, budget))
    };
    let mut masks = draw(LayerChoice::HittableArt(options))?;
    if has_hurtbox {
        for (mask, drawn) in masks.iter_mut().zip(draw(LayerChoice::Named(HURTBOX))?) {
            if !drawn.is_clear() {
                *mask = drawn;
            }
        }
    }
    if has_hurtmask {
        for (mask, hole) in masks.iter_mut().zip(draw(LayerChoice::Named(HURTMASK))?) {
            cut_out(mask, &hole);
        }
    }
    Ok(Some(masks))
}

/// Clears each pixel of `mask` that `hole` covers.
fn cut_out(mask: &mut Cel, hole: &Cel) {
    if hole.is_clear() {
        return;
    }
    let color_at = |position: UVec2| {
        let [.., hole_alpha] = hole.get(mask.offset + position);
        if hole_alpha > 0 { [0; 4] } else { mask.image.get(position) }
    };
    mask.image = Arc::new(Image::new(mask.image.size, color_at));
}
