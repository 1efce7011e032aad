//! Pathfinding, and crowds.

use passframe_runtime::Button::*;
use passframe_runtime::pathfinding::Traversal;
use passframe_tests::{Arena, Scene};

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

fn gap(scene: &Scene, name: &str) -> f32 {
    scene.all(name)[0].position().distance(scene.position(0))
}

#[track_caller]
fn arrives(scene: &mut Scene, name: &str) -> u32 {
    let ticks = scene.until([], |scene| gap(scene, name) < 20.0);
    assert!(scene.faults().is_empty());
    ticks
}

#[test]
fn a_chaser_reaches_a_player_three_platforms_up_and_follows_them_down() {
    let arena = Arena::flat()
        .platform(60.0, 140.0, 65.0)
        .platform(-60.0, 20.0, 130.0)
        .platform(-180.0, -100.0, 195.0);
    let mut scene = arena.fighter("Prey", -150.0, 195.0).place("Chaser", -200.0, 0.0).start(SOURCE);
    let jumps = scene.wait(8).all("Chaser")[0]
        .path()
        .filter(|stretch| stretch.traversal == Traversal::Jump)
        .count();
    assert!(jumps == 3 && arrives(&mut scene, "Chaser") < 400);
    scene.hold(12, [&[Down]]).wait(60);
    assert!(scene.position(0).y == 0.0 && arrives(&mut scene, "Chaser") < 200);
}

#[test]
fn a_chaser_crosses_slopes_steps_and_gaps_whichever_way_it_goes() {
    let arena = (Arena::empty().solid_rect((-260.0, -50.0), (-40.0, 0.0)).solid_polygon(&[
        (-200.0, 0.0),
        (-120.0, 0.0),
        (-120.0, 60.0),
    ]))
    .solid_rect((10.0, -50.0), (260.0, 0.0))
    .solid_rect((80.0, 0.0), (120.0, 12.0))
    .solid_rect((160.0, 0.0), (180.0, 70.0));
    for side in [-235.0, 235.0] {
        arrives(
            &mut arena.clone().fighter("Prey", side, 0.0).place("Chaser", -side, 0.0).start(SOURCE),
            "Chaser",
        );
    }
}

#[test]
fn with_no_way_there_it_waits_at_the_edge_and_does_not_fall() {
    let arena = Arena::empty()
        .solid_rect((-300.0, -50.0), (-100.0, 0.0))
        .solid_rect((100.0, -50.0), (300.0, 0.0));
    let mut scene = arena.fighter("Prey", 200.0, 0.0).place("Chaser", -250.0, 0.0).start(SOURCE);
    let place = scene.wait(400).all("Chaser")[0].position();
    assert!((-115.0..-85.0).contains(&place.x) && place.y == 0.0, "{place}");
}

#[test]
fn it_finds_a_new_way_when_blocks_break() {
    let walled = Arena::flat().solid_rect((-10.0, 0.0), (10.0, 400.0)).breakable(1, 0);
    let mut scene = walled.fighter("Prey", 100.0, 0.0).place("Walker", -200.0, 0.0).start(SOURCE);
    assert!(gap(scene.wait(300), "Walker") > 115.0);
    assert!(arrives(scene.tap(&[Special]), "Walker") < 120);

    // The bridge goes, which leaves the platform over it.
    let shores = Arena::empty()
        .solid_rect((-400.0, -50.0), (-70.0, 0.0))
        .solid_rect((70.0, -50.0), (300.0, 0.0));
    let bridged =
        shores.solid_rect((-70.0, -20.0), (70.0, 0.0)).breakable(1, 0).platform(-30.0, 30.0, 50.0);
    let mut scene = bridged.fighter("Prey", 150.0, 0.0).place("Chaser", -330.0, 0.0).start(SOURCE);
    let gaits = |scene: &Scene| {
        scene.all("Chaser")[0].path().map(|stretch| stretch.traversal).collect::<Vec<_>>()
    };
    assert_eq!(gaits(scene.wait(10)), [Traversal::Walk]);
    assert!(gaits(scene.tap(&[Special]).wait(40)).contains(&Traversal::Jump));
    arrives(&mut scene, "Chaser");
}

#[test]
fn a_flyer_gets_out_of_a_cup_that_faces_away() {
    let cup = Arena::flat()
        .solid_rect((-10.0, 0.0), (10.0, 200.0))
        .solid_rect((-150.0, 180.0), (-10.0, 200.0));
    arrives(
        &mut cup.fighter("Prey", 100.0, 0.0).place("Flyer", -60.0, 80.0).start(SOURCE),
        "Flyer",
    );
}

#[test]
fn fifty_enemies_from_one_spot_spread_out_and_stay_apart_as_they_chase() {
    let crowd = (0..50)
        .fold(Arena::flat().fighter("Prey", 0.0, 0.0), |arena, _| arena.place("Walker", 30.0, 0.0));
    let mut scene = crowd.start(SOURCE);
    let mut places: Vec<_> =
        scene.wait(600).all("Walker").iter().map(|enemy| enemy.position()).collect();
    places.sort_by(|a, b| a.x.total_cmp(&b.x));
    let nearest = places.windows(2).map(|pair| pair[1].x - pair[0].x).fold(f32::MAX, f32::min);
    assert!(
        places.len() == 50 && places.iter().all(|place| place.y == 0.0) && nearest > 12.0,
        "{nearest} {places:?}"
    );
}

#[test]
fn the_lighter_of_two_gives_way() {
    let mut scene = Arena::flat()
        .fighter("Prey", 0.0, 0.0)
        .place("Walker", -30.0, 0.0)
        .place("Ox", 200.0, 0.0)
        .start(SOURCE);
    scene.wait(300);
    assert!(gap(&scene, "Ox") < 6.0 && gap(&scene, "Walker") > 12.0);
}
