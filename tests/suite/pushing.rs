//! Who gives way when two bodies are on one spot never depends on their order.

use passframe_runtime::Button::{self, *};
use passframe_tests::{Arena, Masher, Scene};

/// Gives the same match twice, with the order of the two spawn points swapped.
fn both_orders(arena: &Arena, places: [f32; 2]) -> [Scene; 2] {
    [[0, 1], [1, 0]].map(|[first, second]| {
        let arena = arena.clone().fighter("Fighter", places[first], 0.0);
        arena.fighter("Fighter", places[second], 0.0).start("")
    })
}

fn walled() -> Arena {
    Arena::flat()
        .solid_rect((100.0, 0.0), (120.0, 900.0))
        .solid_rect((-120.0, 0.0), (-100.0, 900.0))
}

#[test]
fn whoever_is_in_a_corner_first_keeps_it() {
    for (side, way) in [(1.0, Right), (-1.0, Left)] {
        for first in [0, 1] {
            let mut places = [side * 20.0; 2];
            places[first] = side * 70.0;
            let arena =
                walled().fighter("Fighter", places[0], 0.0).fighter("Fighter", places[1], 0.0);
            let mut scene = arena.start("");
            for (port, rolls) in [(first, 1), (1 - first, 2)] {
                for _ in 0..rolls {
                    let mut buttons: [&[Button]; 2] = [&[]; 2];
                    let roll = [Shield, way];
                    buttons[port] = &roll;
                    scene.hold(1, buttons).wait(60);
                }
            }
            let [kept, behind] = [first, 1 - first].map(|port| scene.position(port).x * side);
            assert!(kept > 92.9 && behind < 80.0, "{first} to the {way:?}: {kept}, {behind}");
        }
    }
}

#[test]
fn random_play_is_the_same_with_the_spawn_points_in_either_order() {
    for seed in 0..crate::seeds(20) {
        let [mut straight, mut swapped] = both_orders(&walled(), [-60.0, 50.0]);
        let mut mashers = [0, 1].map(|player| Masher::new(seed * 2 + player));
        for tick in 0..1500 {
            let [first, second] = mashers.each_mut().map(Masher::input);
            straight.step(&[first, second]);
            swapped.step(&[second, first]);
            let places = [swapped.position(1), swapped.position(0)];
            assert_eq!([0, 1].map(|port| straight.position(port)), places, "{seed}, tick {tick}");
        }
    }
}
