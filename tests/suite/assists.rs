//! Each assist, against the same input with it off.

use passframe_runtime::Button::*;
use passframe_runtime::Rules;
use passframe_tests::{Arena, Scene};

/// What `play` gives with the usual rules, and then with one assist off.
fn on_and_off<T>(arena: Arena, off: fn(&mut Rules), play: impl Fn(&mut Scene) -> T) -> [T; 2] {
    [arena.clone(), arena.rules(off)].map(|arena| play(&mut arena.start("")))
}

#[test]
fn buffering_keeps_a_press_for_six_ticks() {
    let arena = || Arena::flat().fighter("Fighter", 0.0, 0.0);
    let busy = arena().start("").tap(&[Strong]).wait_for(0, "Idle");
    let jumps = |early: u32| {
        on_and_off(
            arena(),
            |rules| rules.input_buffer = 1,
            |scene| {
                scene.tap(&[Strong]).wait(busy - 1 - early).tap(&[Jump]).wait(early).action(0)
                    == "JumpSquat"
            },
        )
    };
    assert_eq!(
        [jumps(0), jumps(1), jumps(5), jumps(6)],
        [[true; 2], [true, false], [true, false], [false; 2]]
    );
}

#[test]
fn ledge_forgiveness_keeps_the_ground_jump_for_five_ticks() {
    let jump = |late: u32| {
        let arena = Arena::island().fighter("Fighter", 0.0, 0.0);
        on_and_off(
            arena,
            |rules| rules.ledge_forgiveness = 0,
            |scene| {
                scene.until([&[Right]], |scene| !scene.fighter(0).on_ground());
                scene.hold(late - 1, [&[Right]]).tap(&[Right, Jump]).subaction(0).to_owned()
            },
        )
    };
    assert_eq!(
        [jump(1), jump(5), jump(6)],
        [["Jump", "AirJump"], ["Jump", "AirJump"], ["AirJump"; 2]]
    );
}

#[test]
fn nudging_slips_a_falling_fighter_into_a_one_tile_gap() {
    let wall = Arena::empty()
        .solid_rect((10.0, 40.0), (90.0, 400.0))
        .solid_rect((10.0, -400.0), (90.0, 0.0));
    let falls = (150_u8..170).map(|height| {
        on_and_off(
            wall.clone().fighter("Fighter", 0.0, height.into()),
            |rules| rules.nudge = 0,
            |scene| scene.hold(70, [&[Right]]).position(0).x > 20.0,
        )
    });
    // Without the assist, it takes the luck of a tick that ends within the 2 spare pixels.
    let [with, without] =
        falls.fold([0; 2], |sum, inside| [0, 1].map(|i| sum[i] + u8::from(inside[i])));
    assert!(with == 20 && without < 10, "{with} and {without} of 20");
}

#[test]
fn nudging_slides_a_head_round_a_corner() {
    let clears = |clipped: f32| {
        let arena = Arena::flat()
            .solid_rect((7.0 - clipped, 60.0), (90.0, 80.0))
            .fighter("Fighter", 0.0, 0.0);
        on_and_off(
            arena,
            |rules| rules.nudge = 0,
            |scene| crate::movement::peak(scene.hold(6, [&[Jump]])) > 80.0,
        )
    };
    assert_eq!([clears(1.0), clears(5.0), clears(6.0)], [[true, false], [true, false], [false; 2]]);
}
