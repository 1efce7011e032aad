//! Where objects and tiles really are, after Tiled's flips, scaling and rotation.
//!
//! All here is in Tiled's own space, where `y` is down.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine2, BVec2, Mat2, Vec2, vec2};
use passframe_runtime::Rect;
use tiled::{FillMode, ObjectAlignment, ObjectData, ObjectShape, Tile, TileRenderSize};

/// Sides for each quarter of a round shape.
const QUARTER: u8 = 6;

/// An outline, a line or a point.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub(crate) points: Vec<Vec2>,
    pub(crate) closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Flips {
    pub(crate) horizontal: bool,
    pub(crate) vertical: bool,
    pub(crate) diagonal: bool,
}

impl Figure {
    fn rectangle(size: Vec2) -> Figure {
        Figure { points: Rect { min: Vec2::ZERO, max: size }.corners().into(), closed: true }
    }

    /// A box with its corners cut to quarters of an ellipse.
    fn rounded(size: Vec2, radii: Vec2) -> Figure {
        let centres = Rect { min: radii, max: size - radii }.corners();
        let points = (0_u8..).zip(centres).flat_map(|(corner, centre)| {
            (0..=QUARTER).map(move |step| {
                let turn = f32::from(corner) + f32::from(step) / f32::from(QUARTER);
                centre + Vec2::from_angle(PI + turn * FRAC_PI_2) * radii
            })
        });
        Figure { points: points.collect(), closed: true }
    }

    pub(crate) fn placed(mut self, transform: Affine2) -> Figure {
        self.points.iter_mut().for_each(|point| *point = transform.transform_point2(*point));
        self
    }
}

/// From an object's own space to its layer's.
fn placement(object: &ObjectData) -> Affine2 {
    Affine2::from_angle_translation(object.rotation.to_radians(), vec2(object.x, object.y))
}

/// The shape of an object that is not a tile.
pub(crate) fn of_object(object: &ObjectData) -> Figure {
    let listed = |points: &[(f32, f32)], closed| Figure {
        points: points.iter().map(|&point| point.into()).collect(),
        closed,
    };
    let figure = match object.shape {
        ObjectShape::Rect { width, height } | ObjectShape::Text { width, height, .. } => {
            Figure::rectangle(vec2(width, height))
        }
        ObjectShape::Ellipse { width, height } => {
            Figure::rounded(vec2(width, height), vec2(width, height) / 2.0)
        }
        ObjectShape::Capsule { width, height } => {
            Figure::rounded(vec2(width, height), Vec2::splat(width.min(height) / 2.0))
        }
        ObjectShape::Polygon { ref points } => listed(points, true),
        ObjectShape::Polyline { ref points } => listed(points, false),
        ObjectShape::Point(..) => listed(&[(0.0, 0.0)], false),
    };
    figure.placed(placement(object))
}

fn own_size(tile: &Tile) -> Vec2 {
    let part = tile.image_rect.map(|rect| vec2(rect.width as f32, rect.height as f32));
    let image = tile.image.as_ref().map(|image| vec2(image.width as f32, image.height as f32));
    let usual = vec2(tile.tileset().tile_width as f32, tile.tileset().tile_height as f32);
    part.or(image).unwrap_or(usual).max(Vec2::ONE)
}

/// A tile's collision shapes, or else its whole box, drawn `size` large with its bottom left corner
/// on the origin.
fn of_tile(tile: &Tile, flips: Flips, size: Vec2) -> Vec<Figure> {
    let (own, tileset) = (own_size(tile), tile.tileset());
    let mut scale = size / own;
    if tileset.fill_mode == FillMode::PreserveAspectFit {
        scale = Vec2::splat(scale.min_element());
    }
    // Tiled flips along the diagonal first, which also swaps the tile's width and height.
    let swap = if flips.diagonal { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
    let mirror = Vec2::select(BVec2::new(flips.horizontal, flips.vertical), -Vec2::ONE, Vec2::ONE);
    let offset = vec2(tileset.offset_x as f32, tileset.offset_y as f32) * scale;
    let middle = swap * size * vec2(0.5, -0.5) + offset;
    let linear = Mat2::from_diagonal(mirror) * swap * Mat2::from_diagonal(scale);
    let transform = Affine2::from_mat2_translation(linear, middle - linear * own / 2.0);

    let drawn = tile.collision.iter().flat_map(|layer| layer.object_data());
    let shapes = drawn.map(of_object).filter(|figure| figure.points.len() > 1);
    let mut figures: Vec<_> = shapes.collect();
    if figures.is_empty() {
        figures.push(Figure::rectangle(own));
    }
    figures.into_iter().map(|figure| figure.placed(transform)).collect()
}

/// From the bottom left corner of its cell.
pub(crate) fn of_layer_tile(tile: &Tile, flips: Flips, cell: Vec2) -> Vec<Figure> {
    let fills_cell = tile.tileset().tile_render_size == TileRenderSize::Grid;
    of_tile(tile, flips, if fills_cell { cell } else { own_size(tile) })
}

pub(crate) fn of_tile_object(object: &ObjectData, tile: &Tile, flips: Flips) -> Vec<Figure> {
    use ObjectAlignment::*;
    let size = match object.shape {
        ObjectShape::Rect { width, height } if width > 0.0 && height > 0.0 => vec2(width, height),
        _ => own_size(tile),
    };
    // Where the object's position is on the tile, from its bottom left corner.
    let anchor = match tile.tileset().object_alignment {
        TopLeft => vec2(0.0, -1.0),
        Top => vec2(0.5, -1.0),
        TopRight => vec2(1.0, -1.0),
        Left => vec2(0.0, -0.5),
        Center => vec2(0.5, -0.5),
        Right => vec2(1.0, -0.5),
        Unspecified | BottomLeft => Vec2::ZERO,
        Bottom => vec2(0.5, 0.0),
        BottomRight => vec2(1.0, 0.0),
    };
    let transform = placement(object) * Affine2::from_translation(-anchor * size);
    of_tile(tile, flips, size).into_iter().map(|figure| figure.placed(transform)).collect()
}
