//! The rules of a level: health, checkpoints, brawls, secrets, sleep and companions.

use glam::vec2;
use passframe_runtime::Button::*;
use passframe_runtime::{Outcome, Rect};
use passframe_tests::{Arena, Scene};

/// A hero's special beats all enemies, and its grab takes all of its own health.
const SOURCE: &str = "
    entity Hero: Fighter {
        override subaction NeutralSpecial(frames: 2) { main { hitbox(id: 0, radius: 400, damage: 50, base: 0, growth: 0) } }
        on tick { if pressed(grab) { percent = 100 } }
    }
    entity Post { on tick { if nearest(Fighter, within: 0) != none { checkpoint() } } }
    entity End { on tick { if nearest(Fighter, within: 0) != none { finish_level() } } }
    entity Clock { var age = 0; on tick { age += 1 } }
    entity Statue: Enemy { pace = 0.1; sight = 0 }";

fn solo() -> Arena {
    Arena::flat().fighter("Hero", -10.0, 0.0)
}

fn is_up(scene: &Scene, port: usize) -> bool {
    scene.simulation.fighter(&scene.world, port).is_some()
}

#[test]
fn a_player_with_no_health_comes_back_whole_at_the_last_checkpoint() {
    let mut scene = solo().place("Post", 100.0, 0.0).place("End", 400.0, 0.0).start(SOURCE);
    assert!(!is_up(scene.hold(60, [&[Right]]).tap(&[Grab]), 0));
    scene.until([], |scene| is_up(scene, 0));
    assert_eq!(
        (scene.position(0).x, scene.percents(), scene.simulation.score(&scene.world, 0).falls),
        (100.0, [0.0], 1)
    );
    scene.until([&[Right]], |scene| scene.world.outcome() == Some(Outcome::Winner(0)));
}

#[test]
fn partners_cannot_hurt_each_other_and_neither_is_left_behind() {
    let mut scene = solo().fighter("Hero", -40.0, 0.0).level(|_| {}).start(SOURCE);
    assert!(scene.tap(&[Special]).wait(9).hits().is_empty());
    scene.hold(1, [&[], &[Grab]]).hold(100, [&[Right]]);
    assert!(
        (190..210).contains(&scene.until([], |scene| is_up(scene, 1)))
            && scene.position(1).x > 300.0
    );
    scene.hold(400, [&[Right]]);
    assert!(scene.position(0).x > 1900.0 && scene.position(0).x - scene.position(1).x < 650.0);
}

#[test]
fn a_brawl_holds_the_players_through_its_waves_and_starts_again_if_they_go_down() {
    let room = solo()
        .level(|level| level.brawls.push(Rect { min: vec2(100.0, 0.0), max: vec2(400.0, 200.0) }));
    let mut scene = room
        .place("Statue", 120.0, 0.0)
        .in_wave(1)
        .place("Statue", 120.0, 0.0)
        .in_wave(5)
        .place("Statue", 150.0, 0.0)
        .in_wave(5)
        .start(SOURCE);
    let statues = |scene: &Scene| scene.all("Statue").len();
    assert_eq!(statues(scene.wait(99)), 0);
    assert_eq!((statues(scene.hold(150, [&[Right]])), scene.position(0).x), (1, 393.0));
    assert_eq!(statues(scene.wait(20).tap(&[Special]).wait(90)), 2);
    assert_eq!((statues(scene.tap(&[Grab]).wait(200)), scene.world.progress().brawl), (0, None));

    assert_eq!(statues(scene.hold(200, [&[Right]])), 1);
    scene.wait(20).tap(&[Special]).wait(90).tap(&[Special]).wait(90).hold(30, [&[Right]]);
    assert!(
        scene.position(0).x > 450.0
            && scene.world.progress().brawls_won == 1
            && scene.simulation.score(&scene.world, 0).kos == 4
    );
}

#[test]
fn what_is_far_away_sleeps_and_a_map_sets_its_variables() {
    let arena = solo()
        .place("Clock", 700.0, 0.0)
        .level(|level| level.placements[0].values.push(("age".into(), 1000.0)));
    let mut scene = arena.start(SOURCE);
    assert!(scene.wait(100).all("Clock").is_empty());
    scene.until([&[Right]], |scene| !scene.all("Clock").is_empty());
    assert_eq!(scene.all("Clock")[0].number("age"), Some(1001.0));
}

#[test]
fn gems_and_secrets_are_counted_once() {
    let arena = solo().place("Pickup", 50.0, 0.0).level(|level| {
        level.secrets =
            [900.0, 80.0].map(|x| Rect { min: vec2(x, 0.0), max: vec2(x + 20.0, 40.0) }).into()
    });
    let mut scene = arena.start(SOURCE);
    let progress = *scene.hold(40, [&[Right]]).hold(60, [&[Left]]).world.progress();
    assert_eq!((progress.gems, progress.secrets_found), (1, 0b10));
}

#[test]
fn a_companion_goes_over_the_wall_that_its_player_jumped() {
    let mut scene =
        solo().solid_rect((200.0, 0.0), (210.0, 60.0)).place("Companion", 20.0, 10.0).start(SOURCE);
    scene.until([&[Right]], |scene| scene.position(0).x > 150.0);
    scene.until([&[Right, Jump]], |scene| scene.all("Companion")[0].position().x > 205.0);
    assert!(scene.all("Companion")[0].position().y > 70.0);
    let behind =
        scene.hold(300, [&[Right]]).wait(60).position(0) - scene.all("Companion")[0].position();
    assert!((20.0..60.0).contains(&behind.x) && scene.all("Companion")[0].port() == 0, "{behind}");
}

#[test]
fn outside_a_level_nothing_can_finish_a_match() {
    let scene = Arena::flat()
        .duel(["A", "A"], 50.0)
        .start("entity A { on tick { finish_level(); join(self); log(in_level) } }");
    assert_eq!((scene.logs()[0].as_str(), scene.world.outcome()), ("false", None));
}

#[test]
fn only_a_shot_can_be_reflected() {
    let source = "
        entity Mirror: Fighter { on incoming(attacker, damage) { log(reflect()) } }
        entity Shot { start = Sting; action Sting { enter { play Out } }
            subaction Out(frames: 2) { main { hitbox(id: 0, radius: 60, damage: 1) } } }
        entity Gun { on tick { if match_ticks == 2 { spawn(Shot) } } }
        entity Arm { on tick { if match_ticks == 2 { attach(spawn(Shot)) } } }";
    for (placed, wanted) in [("Gun", "true"), ("Shot", "false"), ("Arm", "false")] {
        let mut scene =
            Arena::flat().fighter("Mirror", 0.0, 0.0).place(placed, 30.0, 0.0).start(source);
        assert_eq!(scene.wait(4).logs(), [wanted], "{placed}");
    }
}
