//! Random players, on random stages in which most of the terrain moves.
//!
//! Each stage is cut up by barriers that are too long to go round. So a body that changes sides of
//! one has gone through it, whatever way the engine says that it took.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, overlap};
use passframe_runtime::stage::{Ledge, Mount, Piece, Route, RouteLeg, Surface};
use passframe_runtime::*;
use passframe_tests::{Masher, Scene, build, kind, link};

/// Between them, these grab, hang, shoot, grow, drop things and fly at any speed.
const FIGHTERS: &str = "
    entity Grower: Fighter {
        on tick { if chance(0.03) { size = (random(4.0, 40.0), random(6.0, 70.0)) } }
    }
    entity Rocket: Fighter {
        on tick { if chance(0.02) { velocity = direction(random(0.0, 360.0)) * random(1.0, 120.0) } }
    }
    entity Layer: Fighter {
        on tick { if chance(0.03) { spawn(Egg, offset: (random(-60.0, 60.0), random(-20.0, 60.0))) } }
    }
    entity Egg {
        gravity = 0.3
        size = (3, 3)
        var age = 0
        on tick { age += 1; if age > 200 { despawn() } }
    }";
const TICKS: u32 = 600;

/// A line through `point`, which moves with `route`.
struct Barrier {
    point: Vec2,
    normal: Vec2,
    route: Option<u16>,
}

struct StageBuilder {
    random: Rng,
    stage: Stage,
    barriers: Vec<Barrier>,
}

impl StageBuilder {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + self.random.f32() * (high - low)
    }

    /// Gives a new route at up to 16 pixels a tick, which is the most that a map can ask for.
    fn route(&mut self) -> Option<u16> {
        let to = Vec2::from_angle(self.between(0.0, 6.3)) * self.between(20.0, 160.0);
        let speed = self.random.choice([0.5, 1.0, 2.0, 5.0, 16.0]).unwrap();
        let ticks = (to.length() / speed).ceil() as u16;
        let legs = vec![RouteLeg { to, ticks }, RouteLeg { to: Vec2::ZERO, ticks }];
        self.stage.routes.push(Route { legs, eased: self.random.bool() });
        Some(self.stage.routes.len() as u16 - 1)
    }

    fn add_piece(&mut self, surface: Surface, corners: Vec<Vec2>, route: Option<u16>) {
        self.stage.pieces.push(Piece { corners, surface, mount: Mount { route, block: None } });
    }

    fn add_barrier(&mut self, point: Vec2, normal: Vec2, route: Option<u16>) {
        let along = normal.perp() * 1500.0;
        let mut corners = vec![point - along, point + along];
        if self.random.bool() {
            let depth = normal * self.between(1.0, 20.0);
            corners.extend([point + along - depth, point - along - depth]);
        }
        self.add_piece(Surface::Solid, corners, route);
        self.barriers.push(Barrier { point, normal, route });
    }

    /// Adds a box with a ledge at each top corner, a triangle or a platform.
    fn add_obstacle(&mut self) {
        let min = vec2(self.between(-160.0, 130.0), self.between(0.0, 120.0));
        let rect = Rect { min, max: min + vec2(self.between(2.0, 70.0), self.between(2.0, 50.0)) };
        let route = if self.random.u8(..4) > 0 { self.route() } else { None };
        let top_left = vec2(rect.min.x, rect.max.y);
        match self.random.u8(..4) {
            0 => self.add_piece(Surface::Platform, vec![top_left, rect.max], route),
            1 => self.add_piece(Surface::Solid, vec![rect.min, rect.max, top_left], route),
            _ => {
                self.add_piece(Surface::Solid, rect.corners().into(), route);
                let mount = Mount { route, block: None };
                self.stage.ledges.push(Ledge { position: top_left, facing: 1.0, mount });
                self.stage.ledges.push(Ledge { position: rect.max, facing: -1.0, mount });
            }
        }
    }
}

fn random_stage(seed: u64) -> (Stage, Vec<Barrier>) {
    let stage = Stage::empty(Rect::default().expanded(700.0));
    let mut builder = StageBuilder { random: Rng::with_seed(seed), stage, barriers: Vec::new() };
    builder.add_barrier(Vec2::ZERO, Vec2::Y, None);
    builder.add_barrier(vec2(-180.0, 0.0), Vec2::X, None);
    builder.add_barrier(vec2(180.0, 0.0), Vec2::NEG_X, None);
    for _ in 0..2 {
        let point = vec2(builder.between(-100.0, 100.0), builder.between(60.0, 200.0));
        let slanted = Vec2::from_angle(builder.between(0.0, 6.3));
        let normal = builder.random.choice([Vec2::X, Vec2::Y, slanted]).unwrap();
        let route = builder.route();
        builder.add_barrier(point, normal, route);
    }
    for _ in 0..5 {
        builder.add_obstacle();
    }
    for x in [-120.0, -90.0, 90.0, 120.0] {
        builder.stage.spawn_points.push(SpawnPoint::new(vec2(x, 0.0), x > 0.0));
    }
    (builder.stage, builder.barriers)
}

/// What happened in some matches.
#[derive(Debug, Default)]
struct Findings {
    breaches: Vec<String>,
    crushes: u32,
    ticks_held: u32,
    ticks_hanging: u32,
}

fn play(program: &Arc<Program>, seed: u64, revision: Revision, findings: &mut Findings) {
    let (stage, barriers) = random_stage(seed);
    let fighters = ["Grower", "Rocket", "Layer"].map(|name| kind(program, 0, name));
    let mut config =
        MatchConfig::new(stage, fighters.into_iter().chain(program.library_kind("Fighter")));
    config.rules.stocks = 0;
    config.seed = seed;
    config.revision = revision;
    let mut scene = Scene::new(program.clone(), config);
    let mut mashers = [0, 1, 2, 3].map(|port| Masher::new(seed * 4 + port));
    let mut last_sides = BTreeMap::new();

    for tick in 1..=TICKS {
        scene.events.clear();
        scene.step(&mashers.each_mut().map(Masher::input));
        assert_eq!(scene.faults(), [""; 0]);
        let ground = scene.simulation.terrain(&scene.world);
        let mut sides = BTreeMap::new();
        for entity in scene.simulation.entities(&scene.world) {
            let knockout = scene.events.iter().find_map(|event| match event.kind {
                EventKind::Knockout { position, .. } if event.entity == entity.handle() => {
                    Some(position)
                }
                _ => None,
            });
            // A respawn may be anywhere, even inside something that is passing.
            if let Some(position) = knockout {
                findings.crushes += u32::from(position.abs().max_element() < 700.0);
                continue;
            }
            findings.ticks_held += u32::from(entity.action() == Some("Grabbed"));
            findings.ticks_hanging += u32::from(entity.action() == Some("Hang"));

            let is_in_front = |barrier: &Barrier| {
                let point = barrier.point + ground.route_offset(barrier.route);
                barrier.normal.dot(entity.bounds().centre() - point) > 0.0
            };
            let now: Vec<_> = barriers.iter().map(is_in_front).collect();
            let name = program.kind_name(entity.kind());
            let place = || format!("seed {seed}, tick {tick}: {name} in {:?}", entity.action());
            if last_sides.get(&entity.handle()).is_some_and(|before| *before != now) {
                findings.breaches.push(format!("{} has crossed a barrier", place()));
            }
            let body = Shape::rect(entity.bounds().expanded(-0.25));
            if overlap(&body, Vec2::ZERO, &ground.solids()).is_some() {
                findings.breaches.push(format!("{} is inside a solid", place()));
            }
            sides.insert(entity.handle(), now);
        }
        last_sides = sides;
    }
}

fn play_many(seeds: u64, revision: Revision) -> Findings {
    let program = link([&build(FIGHTERS)]);
    let mut findings = Findings::default();
    for seed in 0..seeds {
        play(&program, seed, revision, &mut findings);
    }
    findings
}

#[test]
fn no_body_crosses_or_enters_a_solid() {
    let findings = play_many(crate::seeds(60), Revision::LATEST);
    assert_eq!(findings.breaches, [""; 0]);
    assert!(findings.crushes > 20 && findings.ticks_held > 100 && findings.ticks_hanging > 100);
}

#[test]
fn the_same_check_finds_the_faults_of_the_first_revision() {
    let findings = play_many(5, Revision::FIRST);
    assert!(findings.breaches.iter().any(|breach| breach.ends_with("crossed a barrier")));
}
