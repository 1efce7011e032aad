//! Random players, on random stages in which most of the terrain moves.
//!
//! Each stage is cut up by barriers that are too long to go round. So a body that ends up on the
//! other side of one has gone through it, whatever path the engine claims.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, overlap};
use passframe_runtime::stage::{Ledge, Mount, Piece, Route, RouteLeg, Surface};
use passframe_runtime::{
    EntityView, EventKind, Handle, MatchConfig, Program, Rect, Revision, SpawnPoint, Stage,
};
use passframe_tests::{FourMashers, Scene, build, find_kind, library_fighter, link};

use crate::support::{NOTHING, seed_count};

/// Fighters that, besides their usual moves, change size, fly off at any speed, and drop things.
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
/// The distance from the origin to each blast line, in pixels.
const BLAST_DISTANCE: f32 = 700.0;
/// A full turn in radians, rounded up.
const FULL_TURN: f32 = 6.3;

/// A solid line that runs right across the stage.
struct Barrier {
    /// A point on the line, before the route moves it.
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
    fn random_between(&mut self, low: f32, high: f32) -> f32 {
        low + self.random.f32() * (high - low)
    }

    /// Adds a route there and back, and returns its index. Its speed is up to 16 pixels a tick,
    /// which is the most that a map can ask for.
    fn add_route(&mut self) -> u16 {
        let to = Vec2::from_angle(self.random_between(0.0, FULL_TURN))
            * self.random_between(20.0, 160.0);
        let speed = self.random.choice([0.5, 1.0, 2.0, 5.0, 16.0]).unwrap();
        let ticks = (to.length() / speed).ceil() as u16;
        let legs = vec![RouteLeg { to, ticks }, RouteLeg { to: Vec2::ZERO, ticks }];
        self.stage.routes.push(Route { legs, eased: self.random.bool() });
        self.stage.routes.len() as u16 - 1
    }

    fn add_piece(&mut self, surface: Surface, corners: Vec<Vec2>, route: Option<u16>) {
        self.stage.pieces.push(Piece { corners, surface, mount: Mount { route, block: None } });
    }

    /// Adds a barrier, which is either a bare line or a wall with some thickness behind that line.
    fn add_barrier(&mut self, point: Vec2, normal: Vec2, route: Option<u16>) {
        let along = normal.perp() * 1500.0;
        let mut corners = vec![point - along, point + along];
        if self.random.bool() {
            let depth = normal * self.random_between(1.0, 20.0);
            corners.extend([point + along - depth, point - along - depth]);
        }
        self.add_piece(Surface::Solid, corners, route);
        self.barriers.push(Barrier { point, normal, route });
    }

    /// Adds a box with a ledge at each top corner, a triangle or a platform.
    fn add_obstacle(&mut self) {
        let min = vec2(self.random_between(-160.0, 130.0), self.random_between(0.0, 120.0));
        let rect = Rect {
            min,
            max: min + vec2(self.random_between(2.0, 70.0), self.random_between(2.0, 50.0)),
        };
        let route = if self.random.u8(..4) > 0 { Some(self.add_route()) } else { None };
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

/// Builds a floor and two walls, with two moving barriers and five obstacles among them.
fn random_stage(seed: u64) -> (Stage, Vec<Barrier>) {
    let stage = Stage::empty(Rect::default().expanded(BLAST_DISTANCE));
    let mut builder = StageBuilder { random: Rng::with_seed(seed), stage, barriers: Vec::new() };
    builder.add_barrier(Vec2::ZERO, Vec2::Y, None);
    builder.add_barrier(vec2(-180.0, 0.0), Vec2::X, None);
    builder.add_barrier(vec2(180.0, 0.0), Vec2::NEG_X, None);
    for _ in 0..2 {
        let point =
            vec2(builder.random_between(-100.0, 100.0), builder.random_between(60.0, 200.0));
        let slanted = Vec2::from_angle(builder.random_between(0.0, FULL_TURN));
        let normal = builder.random.choice([Vec2::X, Vec2::Y, slanted]).unwrap();
        let route = builder.add_route();
        builder.add_barrier(point, normal, Some(route));
    }
    for _ in 0..5 {
        builder.add_obstacle();
    }
    for x in [-120.0, -90.0, 90.0, 120.0] {
        builder.stage.spawn_points.push(SpawnPoint::new(vec2(x, 0.0), x > 0.0));
    }
    (builder.stage, builder.barriers)
}

/// What happened in some matches. The counts show that the matches tested what they should.
#[derive(Debug, Default)]
struct Findings {
    /// A description of each time that a body crossed a barrier or was inside a solid.
    violations: Vec<String>,
    crushes: u32,
    ticks_held: u32,
    ticks_hanging: u32,
}

impl Findings {
    fn count_action(&mut self, entity: &EntityView) {
        match entity.action() {
            Some("Grabbed") => self.ticks_held += 1,
            Some("Hang") => self.ticks_hanging += 1,
            _ => {}
        }
    }
}

/// Returns where an entity was knocked out, if that is among the scene's events.
fn knockout_position(scene: &Scene, entity: Handle) -> Option<Vec2> {
    scene.events.iter().find_map(|event| match event.kind {
        EventKind::Knockout { position, .. } if event.entity == entity => Some(position),
        _ => None,
    })
}

/// Tells, for each barrier, whether an entity's centre is on the side that the normal points to.
fn barrier_sides(scene: &Scene, barriers: &[Barrier], entity: &EntityView) -> Vec<bool> {
    let terrain = scene.simulation.terrain(&scene.world);
    let is_in_front = |barrier: &Barrier| {
        let point = barrier.point + terrain.route_offset(barrier.route);
        barrier.normal.dot(entity.bounds().centre() - point) > 0.0
    };
    barriers.iter().map(is_in_front).collect()
}

fn is_inside_solid(scene: &Scene, entity: &EntityView) -> bool {
    // The body is shrunk a little, so that touching a solid does not count.
    let body = Shape::rect(entity.bounds().expanded(-0.25));
    overlap(&body, Vec2::ZERO, &scene.simulation.terrain(&scene.world).solids()).is_some()
}

/// Plays one match on a random stage, and adds what happens in it to `findings`.
fn play_match(program: &Arc<Program>, seed: u64, revision: Revision, findings: &mut Findings) {
    let (stage, barriers) = random_stage(seed);
    let fighters = [
        find_kind(program, "Grower"),
        find_kind(program, "Rocket"),
        find_kind(program, "Layer"),
        library_fighter(program),
    ];
    let mut config = MatchConfig::new(stage, fighters);
    config.rules.stocks = 0;
    config.seed = seed;
    config.revision = revision;
    let mut scene = Scene::new(program.clone(), config);
    let mut mashers = FourMashers::new(seed);
    let mut previous_sides = BTreeMap::new();

    for tick in 1..=TICKS {
        scene.events.clear();
        scene.step(&mashers.inputs());
        scene.assert_no_faults();

        let mut current_sides = BTreeMap::new();
        for entity in scene.simulation.entities(&scene.world) {
            // An entity that was knocked out may respawn anywhere, even inside something that is
            // passing.
            if let Some(position) = knockout_position(&scene, entity.handle()) {
                // A knockout inside the blast lines can only be a crush.
                if position.abs().max_element() < BLAST_DISTANCE {
                    findings.crushes += 1;
                }
                continue;
            }
            findings.count_action(&entity);

            let name = program.kind_name(entity.kind());
            let context = || format!("seed {seed}, tick {tick}: {name} in {:?}", entity.action());
            let sides = barrier_sides(&scene, &barriers, &entity);
            if previous_sides.get(&entity.handle()).is_some_and(|previous| *previous != sides) {
                findings.violations.push(format!("{} has crossed a barrier", context()));
            }
            if is_inside_solid(&scene, &entity) {
                findings.violations.push(format!("{} is inside a solid", context()));
            }
            current_sides.insert(entity.handle(), sides);
        }
        previous_sides = current_sides;
    }
}

fn play_matches(match_count: u64, revision: Revision) -> Findings {
    let program = link([&build(FIGHTERS)]);
    let mut findings = Findings::default();
    for seed in 0..match_count {
        play_match(&program, seed, revision, &mut findings);
    }
    findings
}

#[test]
fn no_body_crosses_or_enters_a_solid() {
    let findings = play_matches(seed_count(60), Revision::LATEST);
    assert_eq!(findings.violations, NOTHING);
    assert!(findings.crushes > 20, "{findings:?}");
    assert!(findings.ticks_held > 100, "{findings:?}");
    assert!(findings.ticks_hanging > 100, "{findings:?}");
}

/// The first revision of the engine's rules let bodies through, so it shows that the check can
/// fail.
#[test]
fn the_same_check_finds_the_tunnelling_of_the_first_revision() {
    let findings = play_matches(5, Revision::FIRST);
    assert!(findings.violations.iter().any(|violation| violation.ends_with("crossed a barrier")));
}
