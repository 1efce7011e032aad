//! Collision against parry2d: bounds, a broad phase, and a normal and a depth for each overlap.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use parry2d::math::{Pose, Vector};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry2d::shape::ConvexPolygon;
use passframe_runtime::collision::{Contact, ProxyKind, Shape, SweepAndPrune};

use crate::polygons::{Polygon, Polygons, Variant};
use crate::{Rows, in_turns, median, ratio, seconds};

const COUNTS: [usize; 2] = [1500, 15_000];
/// Ticks between rebuilds of parry's tree, which is its best setting. A sample is this many ticks.
const REBUILD: u32 = 16;
/// About four polygons high.
const BAND: f32 = 8.0;
/// Shapes this near to touching may count either way, and depths may differ by this much.
const SLOP: f32 = 5e-3;

type Contacts = Vec<((u32, u32), Contact)>;

trait Contender {
    fn find(&mut self, scene: &Polygons, contacts: &mut Contacts);
}

struct Ours {
    /// Each at rest, and as it is turned now.
    resting: Vec<Shape>,
    shapes: Vec<Shape>,
    broad_phase: SweepAndPrune,
}

struct Parry {
    shapes: Vec<ConvexPolygon>,
    poses: Vec<Pose>,
    tree: Bvh,
    workspace: BvhWorkspace,
    ticks: u32,
}

impl Ours {
    fn new(scene: &Polygons) -> Ours {
        let shapes: Vec<_> = scene.all.iter().map(|it| Shape::new(&it.corners, 0.0)).collect();
        Ours {
            resting: shapes.clone(),
            shapes,
            broad_phase: SweepAndPrune::new(0.0..scene.size.y, BAND),
        }
    }
}

impl Contender for Ours {
    fn find(&mut self, scene: &Polygons, contacts: &mut Contacts) {
        for &place in &scene.replaced {
            self.shapes[place] = Shape::new(&scene.all[place].corners, 0.0);
        }
        for (id, (polygon, shape)) in scene.all.iter().zip(&mut self.shapes).enumerate() {
            if polygon.spin != 0.0 {
                *shape = self.resting[id].rotated(Vec2::from_angle(polygon.angle));
            }
            self.broad_phase.set_proxy(
                id as u32,
                shape.bounds().translated(polygon.position),
                ProxyKind::Active,
            );
        }
        for &(a, b) in self.broad_phase.pairs() {
            let shift = scene.all[a as usize].position - scene.all[b as usize].position;
            let contact = self.shapes[a as usize].contact(shift, &self.shapes[b as usize]);
            contacts.extend(contact.map(|contact| ((a, b), contact)));
        }
    }
}

fn convex(polygon: &Polygon) -> ConvexPolygon {
    let corners = polygon.corners.iter().map(|corner| Vector::new(corner.x, corner.y));
    ConvexPolygon::from_convex_polyline(corners.collect()).expect("it is convex")
}

impl Parry {
    fn new(scene: &Polygons) -> Parry {
        let (shapes, poses) =
            (scene.all.iter().map(convex).collect(), vec![Pose::IDENTITY; scene.all.len()]);
        Parry { shapes, poses, tree: Bvh::new(), workspace: BvhWorkspace::default(), ticks: 0 }
    }
}

impl Contender for Parry {
    fn find(&mut self, scene: &Polygons, contacts: &mut Contacts) {
        let Parry { shapes, poses, tree, workspace, ticks } = self;
        scene.replaced.iter().for_each(|&place| shapes[place] = convex(&scene.all[place]));
        for (id, (polygon, pose)) in scene.all.iter().zip(&mut *poses).enumerate() {
            let at = Vector::new(polygon.position.x, polygon.position.y);
            *pose = if polygon.spin != 0.0 {
                Pose::new(at, polygon.angle)
            } else {
                Pose::from_translation(at)
            };
            tree.insert_or_update_partially(shapes[id].aabb(pose), id as u32, 0.0);
        }
        tree.refit(workspace);
        if ticks.is_multiple_of(REBUILD) {
            tree.rebuild(workspace, BvhBuildStrategy::Binned);
        }
        *ticks += 1;
        tree.traverse_bvtt_single_tree::<false>(workspace, &mut |a, b| {
            let pair = (a.min(b), a.max(b));
            let [a, b] = [pair.0 as usize, pair.1 as usize];
            if let Ok(Some(found)) =
                parry2d::query::contact(&poses[a], &shapes[a], &poses[b], &shapes[b], 0.0)
            {
                contacts.push((
                    pair,
                    Contact { normal: vec2(found.normal2.x, found.normal2.y), depth: -found.dist },
                ));
            }
        });
    }
}

struct Run {
    scene: Polygons,
    contender: Box<dyn Contender>,
    contacts: Contacts,
}

impl Run {
    /// Ours, and then parry.
    fn both(count: usize, variant: Variant) -> [Run; 2] {
        let scene = || Polygons::new(count, variant);
        let contenders: [Box<dyn Contender>; 2] =
            [Box::new(Ours::new(&scene())), Box::new(Parry::new(&scene()))];
        contenders.map(|contender| Run { scene: scene(), contender, contacts: Vec::new() })
    }

    /// The mean of a tick, without the drifting.
    fn seconds(&mut self) -> f64 {
        let tick = |_| {
            self.scene.drift();
            self.contacts.clear();
            seconds(|| self.contender.find(&self.scene, &mut self.contacts))
        };
        (0..REBUILD).map(tick).sum::<f64>() / f64::from(REBUILD)
    }
}

fn brute_force(scene: &Polygons) -> Contacts {
    let place = |it: &Polygon| Shape::new(&it.corners, 0.0).rotated(Vec2::from_angle(it.angle));
    let shapes: Vec<_> = scene.all.iter().map(place).collect();
    let pairs = (0..shapes.len()).flat_map(|a| (a + 1..shapes.len()).map(move |b| (a, b)));
    let contact = |(a, b): (usize, usize)| {
        let found = shapes[a].contact(scene.all[a].position - scene.all[b].position, &shapes[b])?;
        Some(((a as u32, b as u32), found))
    };
    pairs.filter_map(contact).collect()
}

fn assert_agree(ours: &Contacts, theirs: &Contacts, who: &str) {
    let mut depths = BTreeMap::<_, [f32; 2]>::new();
    for (side, contacts) in [ours, theirs].into_iter().enumerate() {
        contacts
            .iter()
            .for_each(|(pair, contact)| depths.entry(*pair).or_default()[side] = contact.depth);
    }
    assert!(depths.len() > 100);
    for (pair, [ours, theirs]) in depths {
        assert!(
            (ours - theirs).abs() < SLOP,
            "{pair:?} overlap by {ours}, and {who} says {theirs}"
        );
    }
}

pub(crate) fn compare() -> Rows {
    use Variant::*;
    let mut rows = Rows::new();
    println!("ms a tick        1,500  parry2d   15,000  parry2d");
    for variant in [Plain, Spinning, Wide, Fast, Churning] {
        let mut runs = COUNTS.map(|count| Run::both(count, variant));
        for [ours, parry] in &mut runs {
            _ = (ours.seconds(), parry.seconds());
            assert_agree(&ours.contacts, &parry.contacts, "parry");
            assert_agree(&ours.contacts, &brute_force(&ours.scene), "brute force");
        }
        let times = in_turns(41, |turn| runs.as_flattened_mut()[turn].seconds() * 1e3);
        let [small, parry_small, large, parry_large] = times.each_ref().map(|it| median(it));
        println!(
            "{:<13} {small:8.3} {parry_small:8.3} {large:8.3} {parry_large:8.3}",
            format!("{variant:?}")
        );
        if variant == Plain {
            rows.push((
                "collision_vs_parry",
                ratio(&times[1], &times[0]).min(ratio(&times[3], &times[2])),
            ));
            rows.push(("collision_growth", ratio(&times[2], &times[0])));
        }
    }
    rows
}
