//! The rules of an adventure level: health, checkpoints, brawls, secrets, sleep and companions.
//!
//! A brawl is a room that shuts the players in until they have beaten each wave of its enemies.

use glam::vec2;
use passframe_runtime::Button::{Grab, Jump, Left, Right, Special};
use passframe_runtime::{Outcome, Rect};
use passframe_tests::Arena;

/// The entities of the levels here. A hero's special defeats all enemies, and its grab takes away
/// all of its own health.
const SOURCE: &str = "
    entity Hero: Fighter {
        override subaction NeutralSpecial(frames: 2) { main { hitbox(id: 0, radius: 400, damage: 50, base: 0, growth: 0) } }
        on tick { if pressed(grab) { percent = 100 } }
    }
    entity Post { on tick { if nearest(Fighter, within: 0) != none { checkpoint() } } }
    entity End { on tick { if nearest(Fighter, within: 0) != none { finish_level() } } }
    entity Clock { var age = 0; on tick { age += 1 } }
    entity Statue: Enemy { pace = 0.1; sight = 0 }";

fn lone_hero() -> Arena {
    Arena::flat().fighter("Hero", -10.0, 0.0)
}

#[test]
fn a_player_with_no_health_comes_back_healed_at_the_last_checkpoint() {
    let mut scene = lone_hero().place("Post", 100.0, 0.0).place("End", 400.0, 0.0).start(SOURCE);
    scene.hold(60, [&[Right]]).tap(&[Grab]);
    assert!(!scene.is_in_play(0));

    scene.wait_until(|scene| scene.is_in_play(0));
    assert_eq!(scene.position(0).x, 100.0);
    assert_eq!(scene.percents(), [0.0]);
    assert_eq!(scene.score(0).falls, 1);

    scene.hold_until([&[Right]], |scene| scene.world.outcome() == Some(Outcome::Winner(0)));
}

#[test]
fn partners_cannot_hurt_each_other_and_neither_is_left_behind() {
    let mut scene = lone_hero().fighter("Hero", -40.0, 0.0).level(|_| {}).start(SOURCE);
    scene.tap(&[Special]).wait(9);
    assert_eq!(scene.hit_count(), 0);

    // The second player goes down, and comes back near the first, who has run on.
    scene.hold(1, [&[], &[Grab]]).hold(100, [&[Right]]);
    let ticks_to_return = scene.wait_until(|scene| scene.is_in_play(1));
    // A player stays down for 300 ticks, of which 100 have passed.
    assert!((190..210).contains(&ticks_to_return), "{ticks_to_return}");
    assert!(scene.position(1).x > 300.0);

    // Two players can be at most 640 pixels apart, so the idle one is brought along.
    scene.hold(400, [&[Right]]);
    assert!(scene.position(0).x > 1900.0);
    assert!(scene.position(0).x - scene.position(1).x < 650.0);
}

#[test]
fn a_brawl_holds_the_players_through_its_waves_and_starts_again_if_they_go_down() {
    let brawl = Rect { min: vec2(100.0, 0.0), max: vec2(400.0, 200.0) };
    let mut scene = lone_hero()
        .level(|level| level.brawls.push(brawl))
        .place("Statue", 120.0, 0.0)
        .in_wave(1)
        .place("Statue", 120.0, 0.0)
        .in_wave(5)
        .place("Statue", 150.0, 0.0)
        .in_wave(5)
        .start(SOURCE);
    scene.wait(99);
    assert_eq!(scene.count("Statue"), 0);

    // Entering the brawl brings the first wave, and its far side stops the hero, whose right side
    // is 7 pixels from its middle.
    scene.hold(150, [&[Right]]);
    assert_eq!(scene.count("Statue"), 1);
    assert_eq!(scene.position(0).x, 393.0);

    // A beaten enemy takes 14 ticks to burst, and the next wave comes 40 after that.
    scene.wait(20).tap(&[Special]).wait(90);
    assert_eq!(scene.count("Statue"), 2);

    // The hero goes down, which resets the brawl, and is back within 80 ticks.
    scene.tap(&[Grab]).wait(200);
    assert_eq!(scene.count("Statue"), 0);
    assert_eq!(scene.world.progress().brawl, None);

    scene.hold(200, [&[Right]]);
    assert_eq!(scene.count("Statue"), 1);

    // Defeating both waves lets the hero out.
    scene.wait(20).tap(&[Special]).wait(90).tap(&[Special]).wait(90).hold(30, [&[Right]]);
    assert!(scene.position(0).x > 450.0);
    assert_eq!(scene.world.progress().brawls_won, 1);
    // The first wave's one statue was beaten twice, and the second wave's two once.
    assert_eq!(scene.score(0).kos, 4);
}

#[test]
fn what_is_far_away_sleeps_and_a_map_sets_its_variables() {
    let arena = lone_hero()
        // An entity sleeps while it is more than 520 pixels to the side of every player.
        .place("Clock", 700.0, 0.0)
        .level(|level| level.placements[0].values.push(("age".into(), 1000.0)));
    let mut scene = arena.start(SOURCE);
    scene.wait(100);
    assert_eq!(scene.count("Clock"), 0);

    scene.hold_until([&[Right]], |scene| scene.count("Clock") > 0);
    assert_eq!(scene.entity("Clock").number("age"), Some(1001.0));
}

#[test]
fn gems_and_secrets_are_counted_once() {
    let secret_at = |x: f32| Rect { min: vec2(x, 0.0), max: vec2(x + 20.0, 40.0) };
    let mut scene = lone_hero()
        .place("Pickup", 50.0, 0.0)
        .level(|level| level.secrets = vec![secret_at(900.0), secret_at(80.0)])
        .start(SOURCE);

    scene.hold(40, [&[Right]]).hold(60, [&[Left]]);

    assert_eq!(scene.world.progress().gems, 1);
    // Each secret has a bit, and only the second secret was reached.
    assert_eq!(scene.world.progress().secrets_found, 0b10);
}

#[test]
fn a_companion_goes_over_the_wall_that_its_player_jumped() {
    let mut scene = lone_hero()
        .solid_rect((200.0, 0.0), (210.0, 60.0))
        .place("Companion", 20.0, 10.0)
        .start(SOURCE);
    scene.hold_until([&[Right]], |scene| scene.position(0).x > 150.0);
    scene.hold_until([&[Right, Jump]], |scene| scene.entity("Companion").position().x > 205.0);
    assert!(scene.entity("Companion").position().y > 70.0);

    scene.hold(300, [&[Right]]).wait(60);
    let companion = scene.entity("Companion");
    let distance_behind = scene.position(0).x - companion.position().x;
    assert!((20.0..60.0).contains(&distance_behind), "{distance_behind}");
    assert_eq!(companion.port(), 0);
}

#[test]
fn outside_a_level_nothing_can_finish_a_match() {
    let scene = Arena::flat()
        .duel(["A", "A"], 50.0)
        .start("entity A { on tick { finish_level(); join(self); log(in_level) } }");
    assert_eq!(scene.logs()[0], "false");
    assert_eq!(scene.world.outcome(), None);
}

#[test]
fn only_a_shot_can_be_reflected() {
    let source = "
        entity Mirror: Fighter { on incoming(attacker, damage) { log(reflect()) } }
        entity Shot { start = Sting; action Sting { enter { play Out } }
            subaction Out(frames: 2) { main { hitbox(id: 0, radius: 60, damage: 1) } } }
        entity Gun { on tick { if match_ticks == 2 { spawn(Shot) } } }
        entity Arm { on tick { if match_ticks == 2 { attach(spawn(Shot)) } } }";
    for (placed, is_reflected) in [("Gun", "true"), ("Shot", "false"), ("Arm", "false")] {
        let mut scene =
            Arena::flat().fighter("Mirror", 0.0, 0.0).place(placed, 30.0, 0.0).start(source);
        scene.wait(4);
        assert_eq!(scene.logs(), [is_reflected], "{placed}");
    }
}
