//! The contours of objects and tiles, after Tiled's flips, scaling and rotation.
//!
//! Everything here is in Tiled's own space, where `y` is down.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine2, BVec2, Mat2, Vec2, vec2};
use passframe_runtime::Rect;

use crate::tiled::{Flips, Object, Shape, Tile};

/// The number of straight sides that stand for a quarter of an ellipse.
const SIDES_PER_QUARTER: u8 = 6;

/// A polygon, a polyline or a point.
#[derive(Clone, Debug)]
pub(crate) struct Contour {
    pub(crate) points: Vec<Vec2>,
    /// Whether the last point joins the first.
    pub(crate) is_closed: bool,
}

impl Contour {
    fn rectangle(size: Vec2) -> Contour {
        Contour { points: Rect { min: Vec2::ZERO, max: size }.corners().into(), is_closed: true }
    }

    /// Makes a rectangle whose corners are quarters of an ellipse.
    fn rounded_rectangle(size: Vec2, radii: Vec2) -> Contour {
        let centres = Rect { min: radii, max: size - radii }.corners();
        let mut points = Vec::new();
        for (corner, centre) in (0_u8..).zip(centres) {
            for step in 0..=SIDES_PER_QUARTER {
                let quarter_turns =
                    f32::from(corner) + f32::from(step) / f32::from(SIDES_PER_QUARTER);
                // The first corner is the top left, whose arc starts by pointing left.
                points.push(centre + Vec2::from_angle(PI + quarter_turns * FRAC_PI_2) * radii);
            }
        }
        Contour { points, is_closed: true }
    }

    fn is_point(&self) -> bool {
        self.points.iter().all(|&point| point == self.points[0])
    }

    pub(crate) fn transform(&mut self, transform: Affine2) {
        for point in &mut self.points {
            *point = transform.transform_point2(*point);
        }
    }
}

pub(crate) fn all_points(contours: &[Contour]) -> impl Iterator<Item = Vec2> {
    contours.iter().flat_map(|contour| contour.points.iter().copied())
}

/// Returns the transform from an object's own space to its layer's.
fn object_transform(object: &Object) -> Affine2 {
    Affine2::from_angle_translation(object.rotation.to_radians(), object.position)
}

/// Returns the contour of an object that is not a tile.
pub(crate) fn object_contour(object: &Object) -> Contour {
    let size = object.size;
    let mut contour = match &object.shape {
        Shape::Rectangle | Shape::Text => Contour::rectangle(size),
        Shape::Ellipse => Contour::rounded_rectangle(size, size / 2.0),
        Shape::Capsule => Contour::rounded_rectangle(size, Vec2::splat(size.min_element() / 2.0)),
        Shape::Polygon(points) => Contour { points: points.to_vec(), is_closed: true },
        Shape::Polyline(points) => Contour { points: points.to_vec(), is_closed: false },
        Shape::Point => Contour { points: vec![Vec2::ZERO], is_closed: false },
    };
    contour.transform(object_transform(object));
    contour
}

/// Returns the contours of a tile in a tile layer, measured from the bottom left corner of its
/// cell.
pub(crate) fn layer_tile_contours(tile: &Tile, flips: Flips, cell_size: Vec2) -> Vec<Contour> {
    let drawn_size = if tile.tileset.fills_cell { cell_size } else { tile.size };
    tile_contours(tile, flips, drawn_size)
}

/// Returns the contours of an object that is a tile.
pub(crate) fn tile_object_contours(object: &Object, tile: &Tile, flips: Flips) -> Vec<Contour> {
    // A side that is not given is the tile's own.
    let size = Vec2::select(object.size.cmpeq(Vec2::ZERO), tile.size, object.size);
    let transform =
        object_transform(object) * Affine2::from_translation(-tile.tileset.anchor * size);
    let mut contours = tile_contours(tile, flips, size);
    for contour in &mut contours {
        contour.transform(transform);
    }
    contours
}

/// Returns a tile's collision shapes, or else its whole box, for the tile drawn at `drawn_size`
/// with its bottom left corner on the origin.
fn tile_contours(tile: &Tile, flips: Flips, drawn_size: Vec2) -> Vec<Contour> {
    let shapes = tile.data.shapes.iter().map(object_contour);
    let mut contours: Vec<Contour> = shapes.filter(|contour| !contour.is_point()).collect();
    if contours.is_empty() {
        contours.push(Contour::rectangle(tile.size));
    }
    let transform = tile_transform(tile, flips, drawn_size);
    for contour in &mut contours {
        contour.transform(transform);
    }
    contours
}

/// Returns the transform that scales and flips a tile about its middle, and puts it in place.
fn tile_transform(tile: &Tile, flips: Flips, drawn_size: Vec2) -> Affine2 {
    let mut scale = drawn_size / tile.size;
    if tile.tileset.keeps_aspect {
        scale = Vec2::splat(scale.min_element());
    }
    // Tiled flips along the diagonal first, which also swaps the tile's width and height.
    let swap = if flips.diagonal { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
    let mirror = Vec2::select(BVec2::new(flips.horizontal, flips.vertical), -Vec2::ONE, Vec2::ONE);
    let linear = Mat2::from_diagonal(mirror) * swap * Mat2::from_diagonal(scale);
    // The tile's middle is to the right of its bottom left corner, and above it.
    let middle = swap * drawn_size * vec2(0.5, -0.5) + tile.tileset.offset * scale;
    Affine2::from_mat2_translation(linear, middle - linear * tile.size / 2.0)
}
