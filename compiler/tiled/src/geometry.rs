//! Where objects and tiles really are, after Tiled's flips, scaling and rotation.
//!
//! All here is in Tiled's own space, where `y` is down.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine2, BVec2, Mat2, Vec2, vec2};
use passframe_runtime::Rect;

use crate::tiled::{Flips, Object, Shape, Tile};

/// Sides for each quarter of a round shape.
const QUARTER: u8 = 6;

/// An outline, a line or a point.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub(crate) points: Vec<Vec2>,
    pub(crate) closed: bool,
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

    fn is_point(&self) -> bool {
        self.points.iter().all(|&point| point == self.points[0])
    }

    pub(crate) fn placed(mut self, transform: Affine2) -> Figure {
        self.points.iter_mut().for_each(|point| *point = transform.transform_point2(*point));
        self
    }
}

/// From an object's own space to its layer's.
fn placement(object: &Object) -> Affine2 {
    Affine2::from_angle_translation(object.rotation.to_radians(), object.position)
}

/// The shape of an object that is not a tile.
pub(crate) fn of_object(object: &Object) -> Figure {
    let size = object.size;
    let figure = match &object.shape {
        Shape::Rectangle | Shape::Text => Figure::rectangle(size),
        Shape::Ellipse => Figure::rounded(size, size / 2.0),
        Shape::Capsule => Figure::rounded(size, Vec2::splat(size.min_element() / 2.0)),
        Shape::Polygon(points) => Figure { points: points.to_vec(), closed: true },
        Shape::Polyline(points) => Figure { points: points.to_vec(), closed: false },
        Shape::Point => Figure { points: vec![Vec2::ZERO], closed: false },
    };
    figure.placed(placement(object))
}

/// A tile's collision shapes, or else its whole box, drawn `size` large with its bottom left corner
/// on the origin.
fn of_tile(tile: &Tile, flips: Flips, size: Vec2) -> Vec<Figure> {
    let own = tile.size;
    let mut scale = size / own;
    if tile.tileset.keeps_aspect {
        scale = Vec2::splat(scale.min_element());
    }
    // Tiled flips along the diagonal first, which also swaps the tile's width and height.
    let swap = if flips.diagonal { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
    let mirror = Vec2::select(BVec2::new(flips.horizontal, flips.vertical), -Vec2::ONE, Vec2::ONE);
    let offset = tile.tileset.offset * scale;
    let middle = swap * size * vec2(0.5, -0.5) + offset;
    let linear = Mat2::from_diagonal(mirror) * swap * Mat2::from_diagonal(scale);
    let transform = Affine2::from_mat2_translation(linear, middle - linear * own / 2.0);

    let shapes = tile.data.shapes.iter().map(of_object).filter(|figure| !figure.is_point());
    let mut figures: Vec<_> = shapes.collect();
    if figures.is_empty() {
        figures.push(Figure::rectangle(own));
    }
    figures.into_iter().map(|figure| figure.placed(transform)).collect()
}

/// From the bottom left corner of its cell.
pub(crate) fn of_layer_tile(tile: &Tile, flips: Flips, cell: Vec2) -> Vec<Figure> {
    of_tile(tile, flips, if tile.tileset.fills_cell { cell } else { tile.size })
}

pub(crate) fn of_tile_object(object: &Object, tile: &Tile, flips: Flips) -> Vec<Figure> {
    // A side that is not given is the tile's own.
    let size = Vec2::select(object.size.cmpeq(Vec2::ZERO), tile.size, object.size);
    let transform = placement(object) * Affine2::from_translation(-tile.tileset.anchor * size);
    of_tile(tile, flips, size).into_iter().map(|figure| figure.placed(transform)).collect()
}
