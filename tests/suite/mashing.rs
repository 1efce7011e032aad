//! Invariants that must hold whatever four players do, checked with random input.

mod recipes;

use glam::Vec2;
use passframe_runtime::collision::{Shape, overlap};
use passframe_runtime::{MatchConfig, Stage, TICKS_PER_SECOND};
use passframe_tests::{Arena, FourMashers, Scene, build_bundled, find_kind, library_fighter, link};

use crate::support::{MAX_WORLD_BYTES, NOTHING};

/// A fighter that cannot act for this many ticks counts as stuck.
const STUCK_TICKS: u32 = 10 * TICKS_PER_SECOND;

/// The actions in which a player can start a move of their choice.
const FREE_ACTIONS: [&str; 15] = [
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

/// Lists the names of the bundled stages, and `gauntlet` for the stage that [`gauntlet`] makes.
fn stage_names() -> impl Iterator<Item = &'static str> {
    passframe_stages::names().chain(["gauntlet"])
}

/// Makes a stage that is harsher than anyone would draw. It has a press, a ram against a wall, a
/// steep notch, a low roof that slopes, and a block that comes back round whoever stands there.
fn gauntlet() -> Stage {
    let mut stage = Arena::island()
        .solid_rect((-420.0, -60.0), (-160.0, 0.0))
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
        .moving((-40.0, 160.0), 40)
        .spawn_point(-360.0, 0.0)
        .spawn_point(-240.0, 0.0)
        .spawn_point(-60.0, 0.0)
        .spawn_point(45.0, 0.0)
        .into_stage();
    stage.blast_zone = passframe_stages::bundled("islet").unwrap().blast_zone;
    stage
}

/// Sets up two Mallets and two of the library's `Fighter` with stocks to spare, after `edit` has
/// changed the configuration.
fn four_player_scene(stage_name: &str, edit: impl FnOnce(&mut MatchConfig)) -> Scene {
    let program = link([&build_bundled("mallet")]);
    let pair = [find_kind(&program, "Mallet"), library_fighter(&program)];
    let stage = passframe_stages::bundled(stage_name).unwrap_or_else(gauntlet);
    let mut config = MatchConfig::new(stage, pair.repeat(2));
    config.rules.stocks = u8::MAX;
    edit(&mut config);
    Scene::new(program, config)
}

/// Keeps track of when a fighter could last act.
#[derive(Clone, Default)]
struct StallTracker {
    previous_action: String,
    last_free_tick: u32,
}

impl StallTracker {
    /// Takes the fighter's action on a tick, and returns for how many ticks it has been unable to
    /// act.
    fn update(&mut self, tick: u32, action: &str) -> u32 {
        // A player who starts a move on the tick that the last one ends is never seen in a free
        // action.
        let has_started_move =
            action != self.previous_action && matches!(action, "Attack" | "Aerial" | "JumpSquat");
        if FREE_ACTIONS.contains(&action) || has_started_move {
            self.last_free_tick = tick;
        }
        action.clone_into(&mut self.previous_action);
        tick - self.last_free_tick
    }
}

/// Plays a match, and checks that no fighter faults, is inside a wall or is stuck on any tick.
fn play_and_check(stage_name: &str, seed: u64, ticks: u32) {
    let scene = four_player_scene(stage_name, |config| config.seed = seed);
    check_invariants(scene, stage_name, seed, ticks);
}

/// Does the checks of [`play_and_check`] on any scene. `stage_name` is only for messages.
fn check_invariants(mut scene: Scene, stage_name: &str, seed: u64, ticks: u32) {
    let mut mashers = FourMashers::new(seed);
    let mut trackers = vec![StallTracker::default(); 4];
    for tick in 0..ticks {
        scene.step(&mashers.inputs());
        let solids = scene.simulation.terrain(&scene.world).solids();
        for (port, tracker) in trackers.iter_mut().enumerate() {
            let action = scene.action(port);
            let context =
                || format!("{stage_name}, seed {seed}, tick {tick}: port {port} in {action}");
            // The body is shrunk a little, so that touching a wall does not count.
            let body = Shape::rect(scene.fighter(port).bounds().expanded(-0.1));
            assert_eq!(overlap(&body, Vec2::ZERO, &solids), None, "{} is inside a wall", context());

            let ticks_unable_to_act = tracker.update(tick, action);
            assert!(ticks_unable_to_act < STUCK_TICKS, "{} cannot act", context());
        }
    }
    assert_eq!(scene.faults(), NOTHING, "{stage_name}, seed {seed}");
    // The match must have had some fighting in it, or it tested little.
    assert!(scene.hit_count() > 20);
    assert!(scene.knockout_count() > 3);
}

#[test]
fn nobody_faults_enters_a_wall_or_is_unable_to_act() {
    for stage_name in stage_names() {
        play_and_check(stage_name, 0, 10_000);
    }
}

#[test]
#[ignore = "a soak test: run it with --release"]
fn a_million_ticks_on_each_stage() {
    for stage_name in stage_names() {
        for seed in 1..=50 {
            play_and_check(stage_name, seed, 20_000);
        }
    }
}

#[test]
fn a_restored_world_runs_on_to_the_same_hashes_and_events() {
    let new_scene = || four_player_scene("quarry", |_| {});
    assert!(new_scene().world.size_in_bytes() <= MAX_WORLD_BYTES);
    // CI runs this test in a debug build and a release build, which must both match the snapshot.
    insta::assert_snapshot!("hashes", check_rollback(new_scene, 600));
}

/// Plays rounds of ten ticks twice each, and checks that both give the same world and events. Returns
/// the hash after every hundredth round.
fn check_rollback(new_scene: impl Fn() -> Scene, rounds: u32) -> String {
    let mut scene = new_scene();
    let mut mashers = FourMashers::new(1);
    // The copy runs in a second simulation, which shows that all state is in the world.
    let mut second_simulation = new_scene().simulation;
    let mut copy = scene.world.clone();
    let mut hashes = String::new();

    for round in 1..=rounds {
        copy.clone_from(&scene.world);
        let round_inputs: Vec<_> = (0..10).map(|_| mashers.inputs()).collect();

        // Each simulation first plays a mispredicted tick and throws it away, as in a rollback. Any
        // wrong input will do, so every port gets the one that port 0 has on the round's last tick.
        let mispredicted = [round_inputs[9][0]; 4];
        second_simulation.step(&mut copy.clone(), &mispredicted);
        scene.simulation.step(&mut copy.clone(), &mispredicted);

        for inputs in &round_inputs {
            scene.events.clear();
            scene.step(inputs);
            let events_of_copy = second_simulation.step(&mut copy, inputs);
            assert_eq!(events_of_copy, scene.events, "tick {}", scene.world.tick());
        }
        let hash = second_simulation.hash(&copy);
        assert!(copy == scene.world);
        assert_eq!(hash, scene.world_hash());
        if round % 100 == 0 {
            hashes += &format!("tick {}: {hash:016x}\n", copy.tick());
        }
    }
    hashes
}

#[test]
fn swapping_port_numbers_gives_the_same_match() {
    for stage_name in stage_names() {
        let original = four_player_scene(stage_name, |_| {});
        let reversed = four_player_scene(stage_name, |config| config.players.reverse());
        check_swapped_ports(original, reversed, stage_name);
    }
}

/// Checks that two scenes, whose players are in opposite orders, stay the same.
fn check_swapped_ports(mut original: Scene, mut reversed: Scene, context: &str) {
    let mut mashers = FourMashers::new(2);
    for tick in 0..3000 {
        let mut inputs = mashers.inputs();
        original.step(&inputs);
        inputs.reverse();
        reversed.step(&inputs);
        assert!(original.world == reversed.world, "{context}, tick {tick}");
    }
    assert!(original.hit_count() > 5);
}
