//! Convex decomposition: splitting any contour into the convex pieces that collision needs.

use glam::Vec2;
use passframe_runtime::collision::MAX_CORNERS;

use crate::geometry::Contour;
use crate::limits;

/// An edge of a polygon, from one corner to the next.
type Edge = (Vec2, Vec2);

/// Splits a polygon into convex pieces with their corners counter-clockwise. A polyline gives one
/// piece for each of its segments.
pub(crate) fn decompose(contour: &Contour) -> Result<Vec<Vec<Vec2>>, String> {
    let mut points = contour.points.clone();
    points.dedup();
    if contour.is_closed && points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    if points.len() > limits::CORNERS {
        return Err(format!(
            "it has {} corners, and the most is {}",
            points.len(),
            limits::CORNERS
        ));
    }
    if points.len() < 2 {
        return Err("it has no size; draw a rectangle, a polygon, an ellipse or a line".into());
    }
    if !contour.is_closed || points.len() == 2 {
        return Ok(points.windows(2).map(<[Vec2]>::to_vec).collect());
    }
    if crosses_itself(&points) {
        return Err("its outline crosses itself".into());
    }
    make_counter_clockwise(&mut points);
    if let Some(piece) = to_convex_piece(&points) {
        return Ok(vec![piece]);
    }

    let polygons = merge_triangles(&points, &triangulate(&points));
    let pieces: Vec<_> = polygons.iter().filter_map(|polygon| to_convex_piece(polygon)).collect();
    if pieces.is_empty() { Err("its corners are all in a line".into()) } else { Ok(pieces) }
}

/// Triangulates a polygon by ear clipping, and returns three indexes of corners for each triangle.
fn triangulate(points: &[Vec2]) -> Vec<usize> {
    let mut indexes = Vec::new();
    let coordinates = points.iter().map(|point| point.as_dvec2().to_array());
    earcut::Earcut::new().earcut(coordinates, &[], &mut indexes);
    indexes
}

/// Greedily merges neighbouring triangles into convex polygons. Fewer pieces have fewer seams, and
/// are quicker to test.
fn merge_triangles(points: &[Vec2], triangles: &[usize]) -> Vec<Vec<Vec2>> {
    let mut polygons: Vec<Vec<Vec2>> = Vec::new();
    for triangle in triangles.chunks(3) {
        let mut polygon: Vec<Vec2> = triangle.iter().map(|&corner| points[corner]).collect();
        make_counter_clockwise(&mut polygon);
        while let Some((index, merged)) = first_merge(&polygon, &polygons) {
            polygons.remove(index);
            polygon = merged;
        }
        polygons.push(polygon);
    }
    polygons
}

/// Finds the first of `others` that a polygon can merge with, and returns its index and the result.
fn first_merge(polygon: &[Vec2], others: &[Vec<Vec2>]) -> Option<(usize, Vec<Vec2>)> {
    others.iter().enumerate().find_map(|(index, other)| Some((index, merge(polygon, other)?)))
}

/// Merges two polygons that share an edge, if the result is fit to be a piece.
fn merge(first: &[Vec2], second: &[Vec2]) -> Option<Vec<Vec2>> {
    let (first_edge, second_edge) = shared_edge(first, second)?;
    let merged: Vec<Vec2> =
        corners_after(first, first_edge).chain(corners_after(second, second_edge)).collect();
    to_convex_piece(&merged).is_some().then_some(merged)
}

/// Finds an edge that two polygons have in opposite directions, and returns its index in each.
fn shared_edge(first: &[Vec2], second: &[Vec2]) -> Option<(usize, usize)> {
    for (first_index, (from, to)) in edges(first).enumerate() {
        if let Some(second_index) = edges(second).position(|edge| edge == (to, from)) {
            return Some((first_index, second_index));
        }
    }
    None
}

/// Lists a polygon's corners from the end of an edge, leaving out the corner that the edge starts
/// from.
fn corners_after(polygon: &[Vec2], edge_index: usize) -> impl Iterator<Item = Vec2> {
    polygon.iter().copied().cycle().skip(edge_index + 1).take(polygon.len() - 1)
}

/// Returns a counter-clockwise polygon without its collinear corners, if it is convex and has few
/// enough corners to be a piece.
fn to_convex_piece(points: &[Vec2]) -> Option<Vec<Vec2>> {
    let count = points.len();
    let mut corners = Vec::new();
    for (index, &corner) in points.iter().enumerate() {
        let previous = points[(index + count - 1) % count];
        let next = points[(index + 1) % count];
        if orientation(previous, corner, next) != 0.0 {
            corners.push(corner);
        }
    }
    let is_convex = edges(points)
        .all(|(from, to)| points.iter().all(|&point| orientation(from, to, point) >= 0.0));
    (is_convex && (3..=MAX_CORNERS).contains(&corners.len())).then_some(corners)
}

fn make_counter_clockwise(points: &mut [Vec2]) {
    if signed_area(points) < 0.0 {
        points.reverse();
    }
}

/// Returns a polygon's area, which is positive if its corners go counter-clockwise.
fn signed_area(points: &[Vec2]) -> f64 {
    points.windows(2).map(|edge| orientation(points[0], edge[0], edge[1])).sum::<f64>() / 2.0
}

/// Returns a number that is positive if the way from `a` through `b` to `c` bends left. Corners lie
/// on a grid of 1/256 of a pixel, so in `f64` this is exact.
fn orientation(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b.as_dvec2() - a.as_dvec2()).perp_dot(c.as_dvec2() - b.as_dvec2())
}

fn edges(points: &[Vec2]) -> impl Iterator<Item = Edge> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

fn crosses_itself(points: &[Vec2]) -> bool {
    edges(points)
        .any(|edge| edges(points).any(|other| separates(edge, other) && separates(other, edge)))
}

/// Whether the line through the first edge has the second edge's ends strictly on opposite sides.
fn separates((a, b): Edge, (c, d): Edge) -> bool {
    orientation(a, b, c) * orientation(a, b, d) < 0.0
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;

    /// Makes a counter-clockwise polygon whose corners are at random distances from the origin,
    /// from 100 to 255.
    fn jagged_polygon(corner_count: u8, random: &mut fastrand::Rng) -> Vec<Vec2> {
        let mut points = Vec::new();
        for corner in 0..corner_count {
            let direction = Vec2::from_angle(TAU * f32::from(corner) / f32::from(corner_count));
            points.push((direction * f32::from(random.u8(100..))).round());
        }
        points
    }

    #[test]
    fn the_pieces_of_a_jagged_outline_are_convex_and_cover_it_exactly() {
        // Any seed will do.
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let corner_count = random.u8(5..60);
            let mut points = jagged_polygon(corner_count, &mut random);
            let area = signed_area(&points);
            if random.bool() {
                points.reverse();
            }
            let pieces = decompose(&Contour { points, is_closed: true }).unwrap();
            assert!(pieces.iter().all(|piece| to_convex_piece(piece).as_ref() == Some(piece)));
            assert_eq!(pieces.iter().map(|piece| signed_area(piece)).sum::<f64>(), area);
            // There are never more pieces than a triangulation has triangles.
            assert!(pieces.len() <= usize::from(corner_count) - 2);
        }
    }
}
