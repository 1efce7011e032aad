//! Splitting any outline into the convex pieces that collision needs.

use glam::Vec2;
use passframe_runtime::collision::MAX_CORNERS;

use crate::geometry::Figure;
use crate::limits;

/// A line gives one piece for each of its segments.
pub(crate) fn split(figure: &Figure) -> Result<Vec<Vec<Vec2>>, String> {
    let mut points = figure.points.clone();
    points.dedup();
    if figure.closed && points.len() > 1 && points.first() == points.last() {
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
    if !figure.closed || points.len() == 2 {
        return Ok(points.windows(2).map(<[Vec2]>::to_vec).collect());
    }
    if crosses_itself(&points) {
        return Err("its outline crosses itself".into());
    }
    if area(&points) < 0.0 {
        points.reverse();
    }
    if let Some(whole) = as_piece(points.clone()) {
        return Ok(vec![whole]);
    }

    let mut triangles: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(
        points.iter().map(|p| p.as_dvec2().to_array()),
        &[],
        &mut triangles,
    );
    let mut pieces: Vec<Vec<Vec2>> = Vec::new();
    for triangle in triangles.chunks(3) {
        let mut piece: Vec<_> = triangle.iter().map(|&corner| points[corner]).collect();
        if area(&piece) < 0.0 {
            piece.reverse();
        }
        // Fewer pieces have fewer seams, and are quicker to test.
        while let Some((at, both)) =
            pieces.iter().enumerate().find_map(|(at, other)| Some((at, join(&piece, other)?)))
        {
            pieces.remove(at);
            piece = both;
        }
        pieces.push(piece);
    }
    let pieces: Vec<_> = pieces.into_iter().filter_map(as_piece).collect();
    if pieces.is_empty() { Err("its corners are all in a line".into()) } else { Ok(pieces) }
}

/// Positive if the corners go counter-clockwise.
fn area(points: &[Vec2]) -> f64 {
    points.windows(2).map(|edge| turn(points[0], edge[0], edge[1])).sum::<f64>() / 2.0
}

/// Positive if the way from `a` through `b` to `c` bends left. Corners lie on a grid, so in `f64`
/// this is exact.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b.as_dvec2() - a.as_dvec2()).perp_dot(c.as_dvec2() - b.as_dvec2())
}

fn edges(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

fn crosses_itself(points: &[Vec2]) -> bool {
    let parts = |(a, b), (c, d)| turn(a, b, c) * turn(a, b, d) < 0.0;
    edges(points).any(|one| edges(points).any(|other| parts(one, other) && parts(other, one)))
}

/// A counter-clockwise outline without the corners that do not turn, if it is fit to be a piece.
fn as_piece(points: Vec<Vec2>) -> Option<Vec<Vec2>> {
    let count = points.len();
    let at = |index: usize| points[index % count];
    let bend = |index: usize| turn(at(index + count - 1), at(index), at(index + 1));
    let corners: Vec<_> = (0..count).filter(|&index| bend(index) != 0.0).map(at).collect();
    let convex = edges(&points).all(|(a, b)| points.iter().all(|&c| turn(a, b, c) >= 0.0));
    (convex && (3..=MAX_CORNERS).contains(&corners.len())).then_some(corners)
}

/// Two pieces that share an edge as one, if that is a piece too.
fn join(first: &[Vec2], second: &[Vec2]) -> Option<Vec<Vec2>> {
    let (i, j) = edges(first).enumerate().find_map(|(i, (from, to))| {
        Some((i, edges(second).position(|edge| edge == (to, from))?))
    })?;
    let after = |piece: &[Vec2], edge: usize| -> Vec<Vec2> {
        piece.iter().copied().cycle().skip(edge + 1).take(piece.len() - 1).collect()
    };
    let both = [after(first, i), after(second, j)].concat();
    as_piece(both.clone()).map(|_| both)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_of_a_jagged_outline_are_convex_and_cover_it_exactly() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let count = random.u8(5..60);
            let mut points: Vec<_> = (0..count)
                .map(|step| {
                    Vec2::from_angle(std::f32::consts::TAU * f32::from(step) / f32::from(count))
                })
                .map(|way| (way * f32::from(random.u8(100..))).round())
                .collect();
            let whole = area(&points);
            if random.bool() {
                points.reverse();
            }
            let pieces = split(&Figure { points, closed: true }).unwrap();
            assert!(pieces.iter().all(|piece| as_piece(piece.clone()).as_ref() == Some(piece)));
            assert_eq!(pieces.iter().map(|piece| area(piece)).sum::<f64>(), whole);
            assert!(pieces.len() <= usize::from(count) - 2);
        }
    }
}
