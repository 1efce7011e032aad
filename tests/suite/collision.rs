//! The broad and narrow phases of collision, checked against brute force on seeded random scenes.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, vec2};
use passframe_runtime::Rect;
use passframe_runtime::collision::{Grid, Shape, SweepAndPrune, cast, overlap};

use crate::support::seed_count;

/// The rounding error, in pixels, that a result may have.
const TOLERANCE: f32 = 0.01;

/// Picks a point whose coordinates are each between `-extent` and `extent`.
fn random_point(random: &mut Rng, extent: f32) -> Vec2 {
    (vec2(random.f32(), random.f32()) * 2.0 - 1.0) * extent
}

/// What a broad phase should hold, by id.
type Proxies = BTreeMap<u32, Rect>;

/// Removes, adds, replaces or nudges one proxy, in both the broad phase and the plain map.
fn change_random_proxy(random: &mut Rng, broad_phase: &mut SweepAndPrune, proxies: &mut Proxies) {
    let id = random.u32(..120);
    // Of every 23 ids, 11 have small proxies, 11 have medium ones and 1 has a huge one.
    let max_size = [20.0, 60.0, 900.0][id as usize % 23 / 11];
    // Whole numbers make edges that touch exactly. Some proxies lie outside the broad phase's
    // bands.
    let min = random_point(random, 400.0).round();
    let max = min + random_point(random, max_size).abs().round();

    let bounds = match (random.u8(..4), proxies.get(&id)) {
        (0, _) => {
            broad_phase.remove_proxy(id);
            proxies.remove(&id);
            return;
        }
        (1, _) | (_, None) => Rect { min, max },
        (_, Some(old)) => old.translated(random_point(random, 9.0).round()),
    };
    broad_phase.set_proxy(id, bounds);
    proxies.insert(id, bounds);
}

/// Lists, in order of id, each pair of proxies that intersect.
fn brute_force_pairs(proxies: &Proxies) -> Vec<(u32, u32)> {
    let mut pairs = Vec::new();
    for (&a_id, a) in proxies {
        for (&b_id, &b) in proxies.range(a_id + 1..) {
            if a.intersects(b) {
                pairs.push((a_id, b_id));
            }
        }
    }
    pairs
}

/// Lists, in order, the id of each proxy that intersects an area.
fn brute_force_query(proxies: &Proxies, area: Rect) -> Vec<u32> {
    proxies.iter().filter(|(_, bounds)| bounds.intersects(area)).map(|(&id, _)| id).collect()
}

fn query(broad_phase: &SweepAndPrune, area: Rect) -> Vec<u32> {
    let mut ids = Vec::new();
    broad_phase.query(area, |id| ids.push(id));
    ids
}

#[test]
fn the_broad_phase_finds_the_pairs_that_brute_force_does() {
    for seed in 0..seed_count(12) {
        let mut random = Rng::with_seed(seed);
        let band_height = 64.0;
        let mut broad_phase = SweepAndPrune::new(-300.0..300.0, band_height);
        let mut proxies = Proxies::new();
        for round in 0..60 {
            for _ in 0..random.u32(..40) {
                change_random_proxy(&mut random, &mut broad_phase, &mut proxies);
            }
            assert_eq!(
                broad_phase.pairs(),
                brute_force_pairs(&proxies),
                "seed {seed}, round {round}"
            );

            let corners = [random_point(&mut random, 400.0), random_point(&mut random, 400.0)];
            let area = Rect::from_points(corners);
            let mut ids = query(&broad_phase, area);
            // A rollback must not change a query's order, since a limit may cut the query short.
            let mut with_no_history = SweepAndPrune::new(-300.0..300.0, band_height);
            for (&id, &bounds) in &proxies {
                with_no_history.set_proxy(id, bounds);
            }
            with_no_history.update();
            assert_eq!(ids, query(&with_no_history, area), "seed {seed}, round {round}");
            ids.sort_unstable();
            assert_eq!(ids, brute_force_query(&proxies, area), "seed {seed}, round {round}");
        }
    }
}

#[derive(Clone, Copy)]
enum ShapeKind {
    Circle,
    Capsule,
    Box,
    Segment,
    Polygon,
    Point,
}

const SHAPE_KINDS: [ShapeKind; 6] = [
    ShapeKind::Circle,
    ShapeKind::Capsule,
    ShapeKind::Box,
    ShapeKind::Segment,
    ShapeKind::Polygon,
    ShapeKind::Point,
];

/// A convex shape as plain numbers, which brute force can measure without the engine.
#[derive(Clone, Debug)]
struct ReferenceShape {
    corners: Vec<Vec2>,
    radius: f32,
}

impl ReferenceShape {
    fn random(random: &mut Rng, kind: ShapeKind) -> ReferenceShape {
        let centre = random_point(random, 25.0);
        let half_size = random_point(random, 20.0);
        let round_radius = 1.0 + random.f32() * 15.0;
        let ends = [centre - half_size, centre + half_size];

        let corners = match kind {
            ShapeKind::Circle | ShapeKind::Point => vec![centre],
            ShapeKind::Capsule | ShapeKind::Segment => ends.into(),
            ShapeKind::Box => Rect::from_points(ends).corners().into(),
            ShapeKind::Polygon => random_convex_polygon(random, centre, half_size.abs() + 2.0),
        };
        let is_round = matches!(kind, ShapeKind::Circle | ShapeKind::Capsule);
        ReferenceShape { corners, radius: if is_round { round_radius } else { 0.0 } }
    }

    fn to_shape(&self) -> Shape {
        Shape::new(&self.corners, self.radius)
    }

    /// Returns how far the shape extends along a unit vector.
    fn extent_along(&self, axis: Vec2) -> f32 {
        self.corners.iter().map(|corner| corner.dot(axis)).fold(f32::MIN, f32::max) + self.radius
    }

    /// Returns the distance to `other` when this shape is moved by `offset`. If they overlap, it is
    /// the depth of the overlap, negated.
    ///
    /// The distance is the widest gap on any axis along or across the line between any two corners.
    fn separation(&self, offset: Vec2, other: &ReferenceShape) -> f32 {
        let mut corners: Vec<_> = self.corners.iter().map(|&corner| corner + offset).collect();
        corners.extend(&other.corners);
        let mut widest_gap = f32::MIN;
        for &a in &corners {
            for &b in &corners {
                let Some(line) = (a - b).try_normalize() else { continue };
                for axis in [line, line.perp()] {
                    let gap =
                        axis.dot(offset) - self.extent_along(-axis) - other.extent_along(axis);
                    widest_gap = widest_gap.max(gap);
                }
            }
        }
        widest_gap
    }
}

/// Picks 3 to 8 corners on an ellipse, counter-clockwise.
fn random_convex_polygon(random: &mut Rng, centre: Vec2, radii: Vec2) -> Vec<Vec2> {
    let corner_count = random.u8(3..=8);
    let mut corners = Vec::new();
    for index in 0..corner_count {
        let turns = (f32::from(index) + random.f32() * 0.8) / f32::from(corner_count);
        corners.push(centre + Vec2::from_angle(turns * TAU) * radii);
    }
    corners
}

/// Calls `check` with two random shapes, `default_rounds` times for each ordered pair of kinds.
fn check_shape_pairs(
    default_rounds: u64,
    mut check: impl FnMut(&ReferenceShape, &ReferenceShape, &mut Rng),
) {
    let mut seed = 0;
    for _ in 0..seed_count(default_rounds) {
        for b_kind in SHAPE_KINDS {
            for a_kind in SHAPE_KINDS {
                let mut random = Rng::with_seed(seed);
                let a = ReferenceShape::random(&mut random, a_kind);
                let b = ReferenceShape::random(&mut random, b_kind);
                check(&a, &b, &mut random);
                seed += 1;
            }
        }
    }
}

#[test]
fn a_contact_is_the_shortest_way_out() {
    let mut contact_count = 0;
    check_shape_pairs(100, |a, b, _| {
        let separation = a.separation(Vec2::ZERO, b);
        let Some(contact) = a.to_shape().contact(Vec2::ZERO, &b.to_shape()) else {
            assert!(separation > -TOLERANCE, "{a:?} {b:?}");
            return;
        };
        contact_count += 1;
        assert!((contact.depth + separation).abs() < TOLERANCE, "{a:?} {b:?}");
        let separation_after_push = a.separation(contact.normal * contact.depth, b);
        assert!(separation_after_push.abs() < TOLERANCE, "{a:?} {b:?}");
    });
    // Enough of the pairs must overlap, or the test shows little.
    assert!(contact_count > 400, "{contact_count}");
}

/// Returns the least value of a convex function between 0 and `end`, found by ternary search.
fn convex_minimum(function: impl Fn(f32) -> f32, end: f32) -> f32 {
    let mut low = 0.0;
    let mut high = end;
    for _ in 0..40 {
        let third = (high - low) / 3.0;
        if function(low + third) < function(high - third) {
            high -= third;
        } else {
            low += third;
        }
    }
    function(low)
}

#[test]
fn a_cast_stops_at_the_first_touch() {
    let mut hit_count = 0;
    check_shape_pairs(30, |a, b, random| {
        let start = random_point(random, 1.0).normalize() * 150.0;
        let target = random_point(random, 30.0);
        // The motion stops short of the target, goes past it, or goes far past it.
        let motion = (target - start) * [0.8, 2.0, 20.0][random.usize(..3)];
        // The separation of two convex shapes is a convex function of how far one has moved.
        let separation_at = |fraction: f32| a.separation(start + motion * fraction, b);
        let context = format!("{a:?} {b:?} {start} {motion}");

        let Some(hit) = a.to_shape().cast(start, motion, &b.to_shape()) else {
            assert!(convex_minimum(separation_at, 1.0) > -TOLERANCE, "{context}");
            return;
        };
        hit_count += 1;
        assert!(separation_at(hit.fraction).abs() < TOLERANCE, "{context}");
        assert!(convex_minimum(separation_at, hit.fraction) > -TOLERANCE, "{context}");
        assert!(hit.normal.dot(motion) < 0.0, "{context}");
    });
    // Enough of the casts must hit, or the test shows little.
    assert!(hit_count > 200, "{hit_count}");
}

#[test]
fn a_ray_meets_every_segment_that_it_crosses() {
    let mut random = Rng::with_seed(0);
    for _ in 0..seed_count(3000) {
        let from = random_point(&mut random, 200.0);
        let to = random_point(&mut random, 200.0);
        let start = random_point(&mut random, 200.0);
        // The ray crosses the segment halfway through its motion.
        let crossing = from.lerp(to, 0.1 + 0.8 * random.f32());
        let motion = (crossing - start) * 2.0;

        let is_clearly_not_parallel =
            (to - from).normalize().perp_dot(motion.normalize()).abs() > 0.05;
        if is_clearly_not_parallel {
            let hit = Shape::point(start).cast(Vec2::ZERO, motion, &Shape::capsule(from, to, 0.0));
            let is_halfway = hit.is_some_and(|hit| (hit.fraction - 0.5).abs() < 0.01);
            assert!(is_halfway, "{from} {to} {start} {hit:?}");
        }
    }
}

/// Makes a grid of 5 by 6 cells, each a square, a slope or a hole. Also returns its tiles as
/// separate shapes.
fn random_grid(random: &mut Rng) -> (Grid, Vec<Shape>) {
    let origin = random_point(random, 10.0) - 30.0;
    let cell_size = vec2(12.0, 9.0);
    let square = Rect { min: Vec2::ZERO, max: cell_size }.corners();
    // Three corners of the square make a slope.
    let outlines = [&square[..], &square[..3]];
    // A cell of 0 is a hole, which most are. Any other cell counts into `outlines` from 1.
    let cells: Vec<u16> = (0..30).map(|_| random.u16(..8).saturating_sub(5)).collect();

    let mut tiles = Vec::new();
    for (index, &cell) in (0_u8..).zip(&cells) {
        if cell == 0 {
            continue;
        }
        let position = origin + cell_size * vec2((index % 5).into(), (index / 5).into());
        let outline = outlines[usize::from(cell - 1)];
        let corners: Vec<_> = outline.iter().map(|&corner| corner + position).collect();
        tiles.push(Shape::new(&corners, 0.0));
    }
    let tile_shapes = outlines.map(|corners| vec![Shape::new(corners, 0.0)]);
    (Grid::new(origin, cell_size, 5, cells, tile_shapes.into()), tiles)
}

/// Tells whether any of `moving`, when moved by `offset`, overlaps any of `still`.
fn brute_force_overlap(moving: &[Shape], offset: Vec2, still: &[Shape]) -> bool {
    moving.iter().any(|a| still.iter().any(|b| a.contact(offset, b).is_some()))
}

/// Returns the fraction of `motion` at which any of `moving` first touches any of `still`.
fn brute_force_cast(moving: &[Shape], offset: Vec2, motion: Vec2, still: &[Shape]) -> Option<f32> {
    let hits = moving.iter().flat_map(|a| still.iter().filter_map(|b| a.cast(offset, motion, b)));
    hits.map(|hit| hit.fraction).reduce(f32::min)
}

#[test]
fn a_grid_meets_any_shape_or_grid_as_its_tiles_do() {
    /// A fraction past the end of any cast, which stands for a miss.
    const MISS: f32 = 2.0;

    check_shape_pairs(10, |a, _, random| {
        let (grid, tiles) = random_grid(random);
        let (other_grid, other_tiles) = random_grid(random);
        let offset = random_point(random, 70.0);
        let motion = random_point(random, 200.0);
        let shape = a.to_shape();
        for (moving, contact, hit) in [
            (&[shape][..], overlap(&shape, offset, &grid), cast(&shape, offset, motion, &grid)),
            (&[shape][..], overlap(&grid, -offset, &shape), cast(&grid, -offset, -motion, &shape)),
            (
                &other_tiles,
                overlap(&other_grid, offset, &grid),
                cast(&other_grid, offset, motion, &grid),
            ),
        ] {
            let overlaps = brute_force_overlap(moving, offset, &tiles);
            assert_eq!(contact.is_some(), overlaps, "{a:?} {offset}");
            if !overlaps {
                let actual = hit.map_or(MISS, |hit| hit.fraction);
                let expected = brute_force_cast(moving, offset, motion, &tiles).unwrap_or(MISS);
                assert!((actual - expected).abs() < 1e-3, "{a:?} {offset} {motion}");
            }
        }
    });
}
