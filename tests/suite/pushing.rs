//! When two bodies overlap, which one gives way never depends on the order of their spawn points.

use passframe_runtime::Button::{self, Left, Right, Shield};
use passframe_tests::{Arena, Masher, Scene};

use crate::support::seed_count;

/// Starts two fighters at these `x` positions, between walls at -100 and 100.
fn between_walls([first_x, second_x]: [f32; 2]) -> Scene {
    Arena::flat()
        .solid_rect((100.0, 0.0), (120.0, 900.0))
        .solid_rect((-120.0, 0.0), (-100.0, 900.0))
        .fighter("Fighter", first_x, 0.0)
        .fighter("Fighter", second_x, 0.0)
        .start("")
}

/// Makes one port roll in a direction, and waits until the roll is over.
fn roll(scene: &mut Scene, port: usize, direction: Button) {
    let roll_buttons = [Shield, direction];
    let mut buttons: [&[Button]; 2] = [&[]; 2];
    buttons[port] = &roll_buttons;
    scene.hold(1, buttons).wait(60);
}

#[test]
fn whoever_is_in_a_corner_first_keeps_it() {
    for (side, direction) in [(1.0, Right), (-1.0, Left)] {
        for (early_port, late_port) in [(0, 1), (1, 0)] {
            let mut start_xs = [0.0; 2];
            start_xs[early_port] = side * 70.0;
            start_xs[late_port] = side * 20.0;
            let mut scene = between_walls(start_xs);

            roll(&mut scene, early_port, direction);
            roll(&mut scene, late_port, direction);
            roll(&mut scene, late_port, direction);

            let early_x = scene.position(early_port).x * side;
            let late_x = scene.position(late_port).x * side;
            // A body is 14 pixels wide, so one against the wall stands at 93, and the next at 79.
            assert!(early_x > 92.9, "port {early_port} to the {direction:?}: {early_x}");
            assert!(late_x < 80.0, "port {late_port} to the {direction:?}: {late_x}");
        }
    }
}

#[test]
fn random_play_is_the_same_with_the_spawn_points_in_either_order() {
    for seed in 0..seed_count(20) {
        let mut original = between_walls([-60.0, 50.0]);
        let mut swapped = between_walls([50.0, -60.0]);
        let mut left_player = Masher::new(seed * 2);
        let mut right_player = Masher::new(seed * 2 + 1);
        for tick in 0..1500 {
            let left_input = left_player.input();
            let right_input = right_player.input();
            original.step(&[left_input, right_input]);
            swapped.step(&[right_input, left_input]);
            assert_eq!(original.position(0), swapped.position(1), "seed {seed}, tick {tick}");
            assert_eq!(original.position(1), swapped.position(0), "seed {seed}, tick {tick}");
        }
    }
}
