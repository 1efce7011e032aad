//! Compares collision detection with parry2d: bounds, a broad phase, and a normal and a depth for
//! each overlap.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use parry2d::math::{Pose, Vector};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry2d::shape::ConvexPolygon;
use passframe_runtime::collision::{Contact, Shape, SweepAndPrune};

use crate::polygons::{Polygon, Variant, Workload};
use crate::{Metric, median, median_ratio, sample_in_turns, time_seconds};

/// The number of polygons in the small workload, and in the large one.
const POLYGON_COUNTS: [usize; 2] = [1500, 15_000];
const ROUNDS: usize = 41;
/// The ticks between rebuilds of parry's tree, which is its fastest setting. One sample spans this
/// many ticks, so that it includes one rebuild.
const REBUILD_INTERVAL: u32 = 16;
/// The height of a band of the sweep and prune, which is about that of four polygons.
const BAND_HEIGHT: f32 = 8.0;
/// How much two contenders' depths may differ. A contact shallower than this may also be missed.
const DEPTH_TOLERANCE: f32 = 5e-3;

/// Each pair of overlapping polygons, by index with the lower first, and their contact.
type Contacts = Vec<((u32, u32), Contact)>;

/// A collision library under test.
trait Detector {
    /// Catches up with one tick of the workload, and appends every contact in it.
    fn find_contacts(&mut self, workload: &Workload, contacts: &mut Contacts);
}

struct PassframeDetector {
    /// Each polygon's shape at an angle of 0.
    unrotated_shapes: Vec<Shape>,
    /// Each polygon's shape at its current angle.
    shapes: Vec<Shape>,
    broad_phase: SweepAndPrune,
}

impl PassframeDetector {
    fn new(workload: &Workload) -> PassframeDetector {
        let shapes: Vec<_> = workload.polygons.iter().map(passframe_shape).collect();
        let broad_phase = SweepAndPrune::new(0.0..workload.size.y, BAND_HEIGHT);
        PassframeDetector { unrotated_shapes: shapes.clone(), shapes, broad_phase }
    }
}

impl Detector for PassframeDetector {
    fn find_contacts(&mut self, workload: &Workload, contacts: &mut Contacts) {
        let polygons = &workload.polygons;
        for &index in &workload.replaced_indices {
            self.shapes[index] = passframe_shape(&polygons[index]);
        }
        for (index, (polygon, shape)) in polygons.iter().zip(&mut self.shapes).enumerate() {
            if polygon.spin != 0.0 {
                *shape = self.unrotated_shapes[index].rotated(Vec2::from_angle(polygon.angle));
            }
            let bounds = shape.bounds().translated(polygon.position);
            self.broad_phase.set_proxy(index as u32, bounds);
        }
        for &(a, b) in self.broad_phase.pairs() {
            let offset = polygons[a as usize].position - polygons[b as usize].position;
            if let Some(contact) = self.shapes[a as usize].contact(offset, &self.shapes[b as usize])
            {
                contacts.push(((a, b), contact));
            }
        }
    }
}

fn passframe_shape(polygon: &Polygon) -> Shape {
    Shape::new(&polygon.corners, 0.0)
}

struct ParryDetector {
    shapes: Vec<ConvexPolygon>,
    poses: Vec<Pose>,
    tree: Bvh,
    workspace: BvhWorkspace,
    ticks: u32,
}

impl ParryDetector {
    fn new(workload: &Workload) -> ParryDetector {
        ParryDetector {
            shapes: workload.polygons.iter().map(parry_shape).collect(),
            poses: vec![Pose::IDENTITY; workload.polygons.len()],
            tree: Bvh::new(),
            workspace: BvhWorkspace::default(),
            ticks: 0,
        }
    }
}

impl Detector for ParryDetector {
    fn find_contacts(&mut self, workload: &Workload, contacts: &mut Contacts) {
        let ParryDetector { shapes, poses, tree, workspace, ticks } = self;
        for &index in &workload.replaced_indices {
            shapes[index] = parry_shape(&workload.polygons[index]);
        }
        for (index, (polygon, pose)) in workload.polygons.iter().zip(&mut *poses).enumerate() {
            let position = Vector::new(polygon.position.x, polygon.position.y);
            *pose = if polygon.spin != 0.0 {
                Pose::new(position, polygon.angle)
            } else {
                Pose::from_translation(position)
            };
            tree.insert_or_update_partially(shapes[index].aabb(pose), index as u32, 0.0);
        }
        tree.refit(workspace);
        if ticks.is_multiple_of(REBUILD_INTERVAL) {
            tree.rebuild(workspace, BvhBuildStrategy::Binned);
        }
        *ticks += 1;
        tree.traverse_bvtt_single_tree::<false>(workspace, &mut |first, second| {
            let a = first.min(second) as usize;
            let b = first.max(second) as usize;
            let result = parry2d::query::contact(&poses[a], &shapes[a], &poses[b], &shapes[b], 0.0);
            if let Ok(Some(contact)) = result {
                let normal = vec2(contact.normal2.x, contact.normal2.y);
                contacts.push(((a as u32, b as u32), Contact { normal, depth: -contact.dist }));
            }
        });
    }
}

fn parry_shape(polygon: &Polygon) -> ConvexPolygon {
    let corners = polygon.corners.iter().map(|corner| Vector::new(corner.x, corner.y));
    ConvexPolygon::from_convex_polyline(corners.collect()).expect("the polygon is convex")
}

/// One detector, with its own copy of the workload.
struct Contender {
    workload: Workload,
    detector: Box<dyn Detector>,
    /// The contacts of the last tick.
    contacts: Contacts,
}

impl Contender {
    /// Sets up Passframe and then parry, on equal workloads.
    fn pair(polygon_count: usize, variant: Variant) -> [Contender; 2] {
        let workload = || Workload::new(polygon_count, variant);
        let detectors: [Box<dyn Detector>; 2] = [
            Box::new(PassframeDetector::new(&workload())),
            Box::new(ParryDetector::new(&workload())),
        ];
        detectors.map(|detector| Contender { workload: workload(), detector, contacts: Vec::new() })
    }

    /// Plays some ticks, and returns the mean seconds that the detector took for one. Moving the
    /// polygons is not timed.
    fn sample(&mut self) -> f64 {
        let mut total = 0.0;
        for _ in 0..REBUILD_INTERVAL {
            self.workload.step();
            self.contacts.clear();
            total +=
                time_seconds(|| self.detector.find_contacts(&self.workload, &mut self.contacts));
        }
        total / f64::from(REBUILD_INTERVAL)
    }
}

/// Finds the contacts with no broad phase, by testing every pair.
fn brute_force_contacts(workload: &Workload) -> Contacts {
    let polygons = &workload.polygons;
    let shapes: Vec<_> = polygons
        .iter()
        .map(|polygon| passframe_shape(polygon).rotated(Vec2::from_angle(polygon.angle)))
        .collect();
    let mut contacts = Contacts::new();
    for a in 0..shapes.len() {
        for b in a + 1..shapes.len() {
            let offset = polygons[a].position - polygons[b].position;
            if let Some(contact) = shapes[a].contact(offset, &shapes[b]) {
                contacts.push(((a as u32, b as u32), contact));
            }
        }
    }
    contacts
}

/// Checks that two lists give each pair the same depth. A pair that a list lacks has a depth of 0.
fn assert_same_depths(ours: &Contacts, theirs: &Contacts, their_name: &str) {
    let mut depths = BTreeMap::<_, [f32; 2]>::new();
    for (side, contacts) in [ours, theirs].into_iter().enumerate() {
        for (pair, contact) in contacts {
            depths.entry(*pair).or_default()[side] = contact.depth;
        }
    }
    // Enough pairs must overlap, or the comparison shows little.
    assert!(depths.len() > 100);
    for (pair, [ours, theirs]) in depths {
        assert!(
            (ours - theirs).abs() < DEPTH_TOLERANCE,
            "{pair:?} overlap by {ours}, and {their_name} says {theirs}"
        );
    }
}

pub(crate) fn run() -> Vec<Metric> {
    let mut metrics = Vec::new();
    println!("ms a tick        1,500  parry2d   15,000  parry2d");
    for variant in Variant::ALL {
        let mut contenders = POLYGON_COUNTS.map(|count| Contender::pair(count, variant));
        for [ours, parry] in &mut contenders {
            ours.sample();
            parry.sample();
            assert_same_depths(&ours.contacts, &parry.contacts, "parry");
            assert_same_depths(
                &ours.contacts,
                &brute_force_contacts(&ours.workload),
                "brute force",
            );
        }

        let [small, parry_small, large, parry_large] =
            sample_in_turns(ROUNDS, |index| contenders.as_flattened_mut()[index].sample() * 1e3);
        println!(
            "{:<13} {:8.3} {:8.3} {:8.3} {:8.3}",
            format!("{variant:?}"),
            median(&small),
            median(&parry_small),
            median(&large),
            median(&parry_large),
        );
        if variant == Variant::Plain {
            let small_speedup = median_ratio(&parry_small, &small);
            let large_speedup = median_ratio(&parry_large, &large);
            metrics.push(("collision_vs_parry", small_speedup.min(large_speedup)));
            metrics.push(("collision_growth", median_ratio(&large, &small)));
        }
    }
    metrics
}
