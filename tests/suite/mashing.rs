//! Four players pressing buttons at random: what must hold whatever they do.

use glam::Vec2;
use passframe_runtime::collision::{Shape, overlap};
use passframe_runtime::{EventKind, Input, MatchConfig, Stage, TICKS_PER_SECOND};
use passframe_tests::{Arena, LIBRARY, Masher, Scene, build_with, bundled, kind, link};

/// The actions in which a player can start a move of their choice.
const FREE: [&str; 15] = [
    "Idle",
    "Turn",
    "Walk",
    "Dash",
    "Run",
    "Skid",
    "Crouch",
    "Rise",
    "Fall",
    "Tumble",
    "Shield",
    "Hang",
    "Holding",
    "Knockdown",
    "Respawn",
];

/// The bundled stages, and [`gauntlet`].
fn stages() -> impl Iterator<Item = &'static str> {
    passframe_stages::names().chain(["gauntlet"])
}

/// Worse than anyone would draw: a press, a ram against a wall, a steep notch, a low roof that
/// slopes, and a block that comes back round whoever stands there.
fn gauntlet() -> Stage {
    let arena = (Arena::island().solid_rect((-420.0, -60.0), (-160.0, 0.0)))
        .solid_rect((-420.0, 0.0), (-400.0, 120.0))
        .solid_rect((-300.0, 0.0), (-280.0, 50.0))
        .moving((-110.0, 0.0), 70)
        .solid_rect((-30.0, 90.0), (30.0, 110.0))
        .moving((0.0, -95.0), 50)
        .solid_rect((60.0, 0.0), (90.0, 45.0))
        .breakable(1, 60)
        .solid_polygon(&[(140.0, 20.0), (140.0, -80.0), (180.0, -80.0)])
        .solid_polygon(&[(180.0, -80.0), (220.0, -80.0), (220.0, 20.0)])
        .solid_polygon(&[(-260.0, 60.0), (-170.0, 25.0), (-170.0, 70.0)])
        .platform(-140.0, -60.0, -30.0)
        .moving((-40.0, 160.0), 40);
    let mut stage = [-360.0, -240.0, -60.0, 45.0]
        .into_iter()
        .fold(arena, |arena, x| arena.fighter("", x, 0.0))
        .stage();
    stage.blast_zone = passframe_stages::bundled("islet").unwrap().blast_zone;
    stage
}

/// Two of Mallet and two plain fighters, with stocks to spare.
fn brawl(stage: &str, change: impl FnOnce(&mut MatchConfig)) -> Scene {
    let program = link([&build_with(&bundled("mallet"), &LIBRARY)]);
    let pair = [kind(&program, 0, "Mallet"), program.library_kind("Fighter").unwrap()];
    let stage = passframe_stages::bundled(stage).unwrap_or_else(gauntlet);
    let mut config = MatchConfig::new(stage, pair.repeat(2));
    config.rules.stocks = u8::MAX;
    change(&mut config);
    Scene::new(program, config)
}

fn mashers(seed: u64) -> impl FnMut() -> [Input; 4] {
    let mut mashers = [0, 1, 2, 3].map(|port| Masher::new(seed * 4 + port));
    move || mashers.each_mut().map(Masher::input)
}

/// Plays a match, and checks every tick of it.
fn play_soundly(stage: &str, seed: u64, ticks: u32) {
    let (mut scene, mut inputs) = (brawl(stage, |config| config.seed = seed), mashers(seed));
    let (mut last_free, mut actions) = ([0; 4], [const { String::new() }; 4]);
    for tick in 0..ticks {
        scene.step(&inputs());
        let solids = scene.simulation.terrain(&scene.world).solids();
        for port in 0..4 {
            let (fighter, action) = (scene.fighter(port), scene.action(port));
            let place = || format!("{stage}, seed {seed}, tick {tick}: port {port} in {action}");
            let wall = overlap(&Shape::rect(fighter.bounds().expanded(-0.1)), Vec2::ZERO, &solids);
            assert_eq!(wall, None, "{} is inside a wall", place());
            // A player who starts one move on the tick that the last ends is never seen between them.
            let has_acted =
                action != actions[port] && matches!(action, "Attack" | "Aerial" | "JumpSquat");
            if FREE.contains(&action) || has_acted {
                last_free[port] = tick;
            }
            assert!(tick - last_free[port] < 10 * TICKS_PER_SECOND, "{} cannot act", place());
            action.clone_into(&mut actions[port]);
        }
    }
    assert_eq!(scene.faults(), [""; 0], "{stage}, seed {seed}");
    let knockouts = scene.events.iter().filter(|e| matches!(e.kind, EventKind::Knockout { .. }));
    assert!(scene.hits().len() > 20 && knockouts.count() > 3);
}

#[test]
fn nobody_faults_enters_a_wall_or_is_unable_to_act() {
    stages().for_each(|stage| play_soundly(stage, 0, 10_000));
}

#[test]
#[ignore = "a soak test: run it with --release"]
fn a_million_ticks_on_each_stage() {
    for stage in stages() {
        (1..=50).for_each(|seed| play_soundly(stage, seed, 20_000));
    }
}

#[test]
fn a_restored_world_runs_on_to_the_same_hashes_and_events() {
    let (mut scene, mut inputs) = (brawl("quarry", |_| {}), mashers(1));
    // A simulation of its own shows that nothing outside the world is remembered.
    let mut other = brawl("quarry", |_| {}).simulation;
    let (mut saved, mut hashes) = (scene.world.clone(), String::new());
    for round in 1..=600 {
        saved.clone_from(&scene.world);
        let inputs = [(); 10].map(|()| inputs());
        for simulation in [&mut other, &mut scene.simulation] {
            // A wrong guess first, as in a rollback.
            simulation.step(&mut saved.clone(), &[inputs[9][0]; 4]);
        }
        for inputs in &inputs {
            scene.events.clear();
            scene.step(inputs);
            assert_eq!(other.step(&mut saved, inputs), scene.events, "tick {}", scene.world.tick());
        }
        let hash = other.hash(&saved);
        assert!(saved == scene.world && hash == scene.simulation.hash(&scene.world));
        assert!(saved.size_in_bytes() <= 32 * 1024);
        if round % 100 == 0 {
            hashes += &format!("tick {}: {hash:016x}\n", saved.tick());
        }
    }
    // CI runs this in a debug and a release build, which must both give these.
    insta::assert_snapshot!("hashes", hashes);
}

#[test]
fn swapping_port_numbers_gives_the_same_match() {
    for stage in stages() {
        let mut scenes = [brawl(stage, |_| {}), brawl(stage, |config| config.players.reverse())];
        let mut inputs = mashers(2);
        for tick in 0..3000 {
            let mut inputs = inputs();
            scenes[0].step(&inputs);
            inputs.reverse();
            scenes[1].step(&inputs);
            assert!(scenes[0].world == scenes[1].world, "{stage}, tick {tick}");
        }
        assert!(scenes[0].hits().len() > 5);
    }
}
