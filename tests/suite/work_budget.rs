//! The budget of work that all of a player's entities share on each tick.

use passframe_cpu::Cpu;
use passframe_runtime::Button::Jump;
use passframe_runtime::limits::WORK_PER_PLAYER;
use passframe_runtime::{Input, MatchConfig, Revision};
use passframe_tests::{Arena, FourMashers, Scene, build, find_kind, four_player_match, link};

/// Writes a fighter `Swarm`, which spawns some drones that each run some code on every tick.
fn swarm(drone_count: u32, code: &str) -> String {
    format!(
        "entity Swarm: Fighter {{ on tick {{ if match_ticks == 2 {{ for i in 0..{drone_count} {{ spawn(Drone) }} }} }} }}
        entity Drone {{ var sum = 0.0; on tick {{ {code} }} }}"
    )
}

/// A loop that takes about a third of the budget.
const SUMS: &str = "for i in 0..5000 { sum = sum * 0.5 + i }";

fn play(source: &str, fighters: [&str; 2]) -> Scene {
    let mut scene = Arena::flat().duel(fighters, 200.0).start(source);
    scene.wait(10);
    scene
}

#[test]
fn spawns_share_their_players_budget_and_not_their_opponents() {
    let within = play(&swarm(2, SUMS), ["Swarm"; 2]);
    within.assert_no_faults();
    assert_eq!(within.count("Drone"), 4);

    let beyond = play(&swarm(12, SUMS), ["Swarm", "Fighter"]);
    assert!(beyond.faults()[0].contains("too much work"));
    assert!((2..=4).contains(&beyond.count("Drone")));
    assert!(beyond.simulation.last_work(0) <= WORK_PER_PLAYER);
}

#[test]
fn a_replay_from_the_first_release_keeps_a_budget_for_each_entity() {
    let scene = Arena::flat().duel(["Swarm", "Fighter"], 200.0).start(&swarm(12, SUMS));
    let mut config = scene.simulation.config().clone();
    config.revision = Revision::FIRST;
    let mut old = Scene::new(scene.simulation.program().clone(), config);
    old.wait(10).assert_no_faults();
    assert_eq!(old.count("Drone"), 12);
}

#[test]
fn getting_large_bodies_out_of_walls_is_paid_for() {
    let source = "entity Quarrier: Fighter { on tick { if match_ticks == 2 { for i in 0..12 { spawn(Boulder) } } } }
        entity Boulder { size = (100, 100); on tick { position = (0, -60); velocity = (256, -256) } }";
    let program = link([&build(source)]);
    let stage = passframe_stages::bundled("islet").unwrap();
    let config = MatchConfig::new(stage, [find_kind(&program, "Quarrier"); 2]);
    let mut scene = Scene::new(program, config);
    scene.wait(10);
    assert!(scene.faults()[0].contains("too much work"));
    assert!(scene.count("Boulder") < 2 * 12);
}

#[test]
fn one_endless_loop_leaves_the_players_other_entities_running() {
    let source = swarm(3, "while sum == 0 && match_ticks == 5 {}");
    // Only the first drone has a sum of 0.
    let source = source.replace("spawn(Drone)", "spawn(Drone).sum = i");
    let mut scene = play(&source, ["Swarm", "Fighter"]);
    assert_eq!(scene.faults().len(), 1);
    assert_eq!(scene.count("Drone"), 2);
    assert_eq!(scene.tap(&[Jump]).action(0), "JumpSquat");
}

#[test]
fn costly_builtins_use_the_budget_up_sooner() {
    let faults = |call: &str| {
        let code = format!("for i in 0..400 {{ {call} }}");
        play(&swarm(1, &code), ["Swarm", "Fighter"]).faults().len()
    };
    assert_eq!(faults("sum = min(sum, i)"), 0);
    assert_eq!(faults("sum = ray((0, 9), along: (900, 0))"), 1);
    assert_eq!(faults("if nearest(Fighter) == none { sum = 1 }"), 1);
}

#[test]
fn code_with_no_loop_cannot_overspend() {
    let statements = "sum = sum / 3\n".repeat(WORK_PER_PLAYER as usize + 1000);
    assert_eq!(play(&swarm(1, &statements), ["Swarm", "Fighter"]).faults().len(), 1);
}

#[test]
fn bundled_fighters_use_under_a_fifth_of_the_budget() {
    let mut simulation = four_player_match(["mallet", "cairn", "wick", "pavise"], "quarry");
    let mut world = simulation.new_world();
    let mut mashers = FourMashers::new(1);
    for _ in 0..5_000 {
        simulation.step(&mut world, &mashers.inputs());
        assert!((0..4).all(|port| simulation.last_work(port) < WORK_PER_PLAYER / 5));
    }
}

#[test]
fn a_cpu_does_bounded_work_against_the_heaviest_fighter_and_still_attacks() {
    const TICKS: u32 = 400;
    let mut scene = play(&swarm(3, SUMS), ["Swarm", "Fighter"]);
    let mut cpu = Cpu::new(&scene.simulation, 1, 9);
    for _ in 0..TICKS {
        let input = cpu.input(&scene.simulation, &scene.world);
        scene.step(&[Input::default(), input]);
    }
    assert!(cpu.work_done() < u64::from(TICKS) * 1_000_000, "{}", cpu.work_done());
    assert!(scene.hit_count() > 0);
}
