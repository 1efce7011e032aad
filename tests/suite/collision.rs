//! The broad and narrow phases, against brute force on seeded random scenes.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use glam::{Vec2, vec2};
use passframe_runtime::Rect;
use passframe_runtime::collision::{Grid, ProxyKind, Shape, SweepAndPrune, cast, overlap};

/// Pixels of rounding that a result may be out by.
const SLACK: f32 = 0.01;

fn point(random: &mut Rng, reach: f32) -> Vec2 {
    (vec2(random.f32(), random.f32()) * 2.0 - 1.0) * reach
}

#[test]
fn the_broad_phase_finds_the_pairs_that_brute_force_does() {
    for seed in 0..crate::seeds(12) {
        let mut random = Rng::with_seed(seed);
        let mut broad_phase = SweepAndPrune::new(-300.0..300.0, 64.0);
        let mut scene: BTreeMap<u32, (Rect, ProxyKind)> = BTreeMap::new();
        for round in 0..60 {
            for _ in 0..random.u32(..40) {
                let id = random.u32(..120);
                // Whole numbers make edges that exactly touch, and some lie outside the bands.
                let (min, size) =
                    (point(&mut random, 400.0).round(), [20.0, 60.0, 900.0][id as usize % 23 / 11]);
                let fresh = Rect { min, max: min + point(&mut random, size).abs().round() };
                let role = if random.bool() { ProxyKind::Active } else { ProxyKind::Passive };
                let entry = match (random.u8(..4), scene.get(&id)) {
                    (0, _) => None,
                    (1, _) | (_, None) => Some((fresh, role)),
                    (_, Some(&(old, role))) => {
                        Some((old.translated(point(&mut random, 9.0).round()), role))
                    }
                };
                match entry {
                    Some((bounds, role)) => {
                        broad_phase.set_proxy(id, bounds, role);
                        scene.insert(id, (bounds, role));
                    }
                    None => {
                        broad_phase.remove_proxy(id);
                        scene.remove(&id);
                    }
                }
            }
            let mut wanted = Vec::new();
            for (&a, first) in &scene {
                let meets = |other: &(Rect, ProxyKind)| {
                    first.0.intersects(other.0) && [first.1, other.1].contains(&ProxyKind::Active)
                };
                wanted.extend(scene.range(a + 1..).filter(|b| meets(b.1)).map(|b| (a, *b.0)));
            }
            assert_eq!(broad_phase.pairs(), wanted, "seed {seed}, round {round}");

            let (area, mut near) =
                (Rect::from_points([(); 2].map(|()| point(&mut random, 400.0))), Vec::new());
            broad_phase.query(area, |id| near.push(id));
            let wanted: BTreeSet<_> =
                scene.iter().filter(|e| e.1.0.intersects(area)).map(|e| *e.0).collect();
            assert_eq!((near.len(), BTreeSet::from_iter(near)), (wanted.len(), wanted));
        }
    }
}

/// A shape as plain numbers, which brute force measures without the engine.
#[derive(Clone, Debug)]
struct Figure {
    corners: Vec<Vec2>,
    radius: f32,
}

impl Figure {
    /// By `sort`: a circle, a capsule, a box, a segment, a convex polygon or a point.
    fn random(random: &mut Rng, sort: u64) -> Figure {
        let (at, half) = (point(random, 25.0), point(random, 20.0));
        let round = 1.0 + random.f32() * 15.0;
        let (corners, radius) = match sort {
            0 => (vec![at], round),
            1 => (vec![at - half, at + half], round),
            2 => (Rect::from_points([at - half, at + half]).corners().into(), 0.0),
            3 => (vec![at - half, at + half], 0.0),
            4 => {
                let sides = random.u8(3..=8);
                let mut turn = |side| (f32::from(side) + random.f32() * 0.8) / f32::from(sides);
                let mut corner = |side| Vec2::from_angle(turn(side) * std::f32::consts::TAU);
                ((0..sides).map(|side| at + corner(side) * (half.abs() + 2.0)).collect(), 0.0)
            }
            _ => (vec![at], 0.0),
        };
        Figure { corners, radius }
    }

    fn shape(&self) -> Shape {
        Shape::new(&self.corners, self.radius)
    }

    fn reach(&self, axis: Vec2) -> f32 {
        self.corners.iter().map(|corner| corner.dot(axis)).fold(f32::MIN, f32::max) + self.radius
    }

    /// The distance to `other` after a shift, or less than 0 by the depth of their overlap: the best
    /// of every axis along or across the line between any two corners.
    fn gap(&self, shift: Vec2, other: &Figure) -> f32 {
        let all: Vec<_> =
            self.corners.iter().map(|&c| c + shift).chain(other.corners.clone()).collect();
        let lines =
            all.iter().flat_map(|&a| all.iter().filter_map(move |&b| (a - b).try_normalize()));
        let gap = |axis: Vec2| axis.dot(shift) - self.reach(-axis) - other.reach(axis);
        lines.flat_map(|line| [line, line.perp()]).map(gap).fold(f32::MIN, f32::max)
    }
}

/// Calls back with each sort of shape against each.
fn each_pair(count: u64, mut check: impl FnMut(&Figure, &Figure, &mut Rng)) {
    for seed in 0..crate::seeds(count) * 36 {
        let mut random = Rng::with_seed(seed);
        let [a, b] = [seed % 6, seed / 6 % 6].map(|sort| Figure::random(&mut random, sort));
        check(&a, &b, &mut random);
    }
}

#[test]
fn a_contact_is_the_shortest_way_out() {
    let mut contacts = 0;
    each_pair(100, |a, b, _| {
        let gap = a.gap(Vec2::ZERO, b);
        match a.shape().contact(Vec2::ZERO, &b.shape()) {
            None => assert!(gap > -SLACK, "{a:?} {b:?}"),
            Some(contact) => {
                contacts += 1;
                let after = a.gap(contact.normal * contact.depth, b);
                assert!((contact.depth + gap).abs() < SLACK && after.abs() < SLACK, "{a:?} {b:?}");
            }
        }
    });
    assert!(contacts > 400, "{contacts}");
}

#[test]
fn a_cast_stops_at_the_first_touch() {
    let mut impacts = 0;
    each_pair(30, |a, b, random| {
        let start = point(random, 1.0).normalize() * 150.0;
        let motion = (point(random, 30.0) - start) * [0.8, 2.0, 20.0][random.usize(..3)];
        // The gap is convex in time, so thirds find its least.
        let gap = |time: f32| a.gap(start + motion * time, b);
        let least = |end: f32| {
            let thirds = |(low, high): (f32, f32), _| {
                let (early, late) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
                if gap(early) < gap(late) { (low, late) } else { (early, high) }
            };
            gap((0..40).fold((0.0, end), thirds).0)
        };
        match a.shape().cast(start, motion, &b.shape()) {
            None => assert!(least(1.0) > -SLACK, "{a:?} {b:?} {start} {motion}"),
            Some(impact) => {
                impacts += 1;
                let touches = gap(impact.fraction).abs() < SLACK && least(impact.fraction) > -SLACK;
                assert!(touches && impact.normal.dot(motion) < 0.0, "{a:?} {b:?} {start} {motion}");
            }
        }
    });
    assert!(impacts > 200, "{impacts}");
}

#[test]
fn a_ray_meets_every_segment_that_it_crosses() {
    let mut random = Rng::with_seed(0);
    for _ in 0..crate::seeds(3000) {
        let [from, to, start] = [(); 3].map(|()| point(&mut random, 200.0));
        let motion = (from.lerp(to, 0.1 + 0.8 * random.f32()) - start) * 2.0;
        if (to - from).normalize().perp_dot(motion.normalize()).abs() > 0.05 {
            let impact =
                Shape::point(start).cast(Vec2::ZERO, motion, &Shape::capsule(from, to, 0.0));
            assert!(
                impact.is_some_and(|i| (i.fraction - 0.5).abs() < 0.01),
                "{from} {to} {start} {impact:?}"
            );
        }
    }
}

/// A grid of squares, slopes and holes, and the same as loose shapes.
fn tiles(random: &mut Rng) -> (Grid, Vec<Shape>) {
    let (origin, cell) = (point(random, 10.0) - 30.0, vec2(12.0, 9.0));
    let square = Rect { min: Vec2::ZERO, max: cell }.corners();
    let outlines = [&square[..], &square[..3]];
    let cells: Vec<u16> = (0..30).map(|_| random.u16(..8).saturating_sub(5)).collect();
    let loose = (0_u8..).zip(&cells).filter(|cell| *cell.1 > 0).map(|(index, &tile)| {
        let corner = origin + cell * vec2((index % 5).into(), (index / 5).into());
        let corners: Vec<_> = outlines[usize::from(tile - 1)].iter().map(|&c| c + corner).collect();
        Shape::new(&corners, 0.0)
    });
    let (loose, shapes) = (loose.collect(), outlines.map(|corners| vec![Shape::new(corners, 0.0)]));
    (Grid::new(origin, cell, 5, cells, shapes.into()), loose)
}

#[test]
fn a_grid_meets_any_shape_or_grid_as_its_tiles_do() {
    each_pair(10, |a, _, random| {
        let ((grid, loose), (other, other_loose)) = (tiles(random), tiles(random));
        let (shift, motion) = (point(random, 70.0), point(random, 200.0));
        let brute = |own: &[Shape]| {
            let pairs = || own.iter().flat_map(|a| loose.iter().map(move |b| (a, b)));
            let times = pairs().filter_map(|(a, b)| Some(a.cast(shift, motion, b)?.fraction));
            (pairs().any(|(a, b)| a.contact(shift, b).is_some()), times.reduce(f32::min))
        };
        let shape = a.shape();
        for (own, contact, impact) in [
            (&[shape][..], overlap(&shape, shift, &grid), cast(&shape, shift, motion, &grid)),
            (&[shape][..], overlap(&grid, -shift, &shape), cast(&grid, -shift, -motion, &shape)),
            (&other_loose, overlap(&other, shift, &grid), cast(&other, shift, motion, &grid)),
        ] {
            let (overlaps, time) = brute(own);
            assert_eq!(contact.is_some(), overlaps, "{a:?} {shift}");
            let [found, wanted] =
                [impact.map(|impact| impact.fraction), time].map(|t| t.unwrap_or(2.0));
            assert!(overlaps || (found - wanted).abs() < 1e-3, "{a:?} {shift} {motion}");
        }
    });
}
