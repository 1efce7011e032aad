//! Enemies that find a path to the player, alone and in crowds.

use passframe_runtime::Button::{Down, Special};
use passframe_runtime::pathfinding::Traversal;
use passframe_tests::{Arena, Scene};

/// A `Chaser` can jump, a `Walker` cannot, a `Flyer` flies, and an `Ox` is a heavy walker. They all
/// chase the player's `Prey`.
const SOURCE: &str = "
    entity Chaser: Enemy { sight = 2000; pace = 2; leap = 8 }
    entity Walker: Chaser { leap = 0 }
    entity Flyer: Walker { flies = true; gravity = 0 }
    entity Ox: Walker { weight = 400 }
    /// Special breaks every block, and nothing can push it.
    entity Prey: Fighter {
        pushes = false
        override subaction NeutralSpecial(frames: 2) { main { hitbox(id: 0, radius: 900, damage: 1, base: 0, growth: 0, hitlag: 0) } }
    }";

fn distance_to_player(scene: &Scene, enemy: &str) -> f32 {
    scene.entity(enemy).position().distance(scene.position(0))
}

/// Plays until an enemy reaches the player, and returns how many ticks that took. The test fails if
/// it never does.
#[track_caller]
fn wait_for_arrival(scene: &mut Scene, enemy: &str) -> u32 {
    let ticks = scene.wait_until(|scene| distance_to_player(scene, enemy) < 20.0);
    scene.assert_no_faults();
    ticks
}

/// Lists how an enemy means to cross each segment of its current path.
fn planned_traversals(scene: &Scene, enemy: &str) -> Vec<Traversal> {
    scene.entity(enemy).path().map(|segment| segment.traversal).collect()
}

#[test]
fn a_chaser_reaches_a_player_three_platforms_up_and_follows_them_down() {
    let arena = Arena::flat()
        .platform(60.0, 140.0, 65.0)
        .platform(-60.0, 20.0, 130.0)
        .platform(-180.0, -100.0, 195.0);
    let mut scene = arena.fighter("Prey", -150.0, 195.0).place("Chaser", -200.0, 0.0).start(SOURCE);
    scene.wait(8);
    let traversals = planned_traversals(&scene, "Chaser");
    let jump_count = traversals.iter().filter(|&&traversal| traversal == Traversal::Jump).count();
    assert_eq!(jump_count, 3);
    let ticks_up = wait_for_arrival(&mut scene, "Chaser");
    assert!(ticks_up < 400);

    scene.hold(12, [&[Down]]).wait(60);
    assert_eq!(scene.position(0).y, 0.0);
    let ticks_down = wait_for_arrival(&mut scene, "Chaser");
    assert!(ticks_down < 200);
}

#[test]
fn a_chaser_crosses_slopes_steps_and_gaps_whichever_way_it_goes() {
    let arena = Arena::empty()
        .solid_rect((-260.0, -50.0), (-40.0, 0.0))
        .solid_polygon(&[(-200.0, 0.0), (-120.0, 0.0), (-120.0, 60.0)])
        .solid_rect((10.0, -50.0), (260.0, 0.0))
        .solid_rect((80.0, 0.0), (120.0, 12.0))
        .solid_rect((160.0, 0.0), (180.0, 70.0));
    for x in [-235.0, 235.0] {
        let mut scene =
            arena.clone().fighter("Prey", x, 0.0).place("Chaser", -x, 0.0).start(SOURCE);
        wait_for_arrival(&mut scene, "Chaser");
    }
}

#[test]
fn a_chaser_with_no_path_waits_at_the_edge_and_does_not_fall() {
    let arena = Arena::empty()
        .solid_rect((-300.0, -50.0), (-100.0, 0.0))
        .solid_rect((100.0, -50.0), (300.0, 0.0));
    let mut scene = arena.fighter("Prey", 200.0, 0.0).place("Chaser", -250.0, 0.0).start(SOURCE);
    scene.wait(400);
    let position = scene.entity("Chaser").position();
    // The edge is at -100.
    assert!((-115.0..-85.0).contains(&position.x), "{position}");
    assert_eq!(position.y, 0.0);
}

#[test]
fn a_walker_finds_a_path_when_a_wall_breaks() {
    let walled = Arena::flat().solid_rect((-10.0, 0.0), (10.0, 400.0)).breakable(1, 0);
    let mut scene = walled.fighter("Prey", 100.0, 0.0).place("Walker", -200.0, 0.0).start(SOURCE);
    scene.wait(300);
    // The wall's far side is 110 pixels from the player, so the walker is still behind it.
    assert!(distance_to_player(&scene, "Walker") > 115.0);

    scene.tap(&[Special]);
    let ticks = wait_for_arrival(&mut scene, "Walker");
    assert!(ticks < 120);
}

#[test]
fn a_chaser_finds_a_new_path_when_a_bridge_breaks() {
    let shores = Arena::empty()
        .solid_rect((-400.0, -50.0), (-70.0, 0.0))
        .solid_rect((70.0, -50.0), (300.0, 0.0));
    let bridged =
        shores.solid_rect((-70.0, -20.0), (70.0, 0.0)).breakable(1, 0).platform(-30.0, 30.0, 50.0);
    let mut scene = bridged.fighter("Prey", 150.0, 0.0).place("Chaser", -330.0, 0.0).start(SOURCE);
    scene.wait(10);
    assert_eq!(planned_traversals(&scene, "Chaser"), [Traversal::Walk]);

    // With the bridge gone, the only way across is the platform over it.
    scene.tap(&[Special]).wait(40);
    assert!(planned_traversals(&scene, "Chaser").contains(&Traversal::Jump));
    wait_for_arrival(&mut scene, "Chaser");
}

#[test]
fn a_flyer_gets_out_of_a_cup_that_faces_away() {
    let cup = Arena::flat()
        .solid_rect((-10.0, 0.0), (10.0, 200.0))
        .solid_rect((-150.0, 180.0), (-10.0, 200.0));
    let mut scene = cup.fighter("Prey", 100.0, 0.0).place("Flyer", -60.0, 80.0).start(SOURCE);
    wait_for_arrival(&mut scene, "Flyer");
}

#[test]
fn fifty_enemies_from_one_spot_spread_out_and_stay_apart_as_they_chase() {
    let mut arena = Arena::flat().fighter("Prey", 0.0, 0.0);
    for _ in 0..50 {
        arena = arena.place("Walker", 30.0, 0.0);
    }
    let mut scene = arena.start(SOURCE);
    scene.wait(600);

    let mut positions: Vec<_> =
        scene.entities("Walker").iter().map(|enemy| enemy.position()).collect();
    positions.sort_by(|a, b| a.x.total_cmp(&b.x));
    assert_eq!(positions.len(), 50);
    assert!(positions.iter().all(|position| position.y == 0.0), "{positions:?}");
    for pair in positions.windows(2) {
        assert!(pair[1].x - pair[0].x > 12.0, "{pair:?} are too close");
    }
}

#[test]
fn the_lighter_of_two_gives_way() {
    let mut scene = Arena::flat()
        .fighter("Prey", 0.0, 0.0)
        .place("Walker", -30.0, 0.0)
        .place("Ox", 200.0, 0.0)
        .start(SOURCE);
    scene.wait(300);
    assert!(distance_to_player(&scene, "Ox") < 6.0);
    assert!(distance_to_player(&scene, "Walker") > 12.0);
}
