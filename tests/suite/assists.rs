//! Input assists. Each test plays the same input with an assist on, and with it off.

use passframe_runtime::Button::{Jump, Right, Strong};
use passframe_runtime::Rules;
use passframe_tests::{Arena, Scene};

use crate::support::peak_height;

/// The results of one piece of play, with an assist on and with it off.
#[derive(Debug, PartialEq)]
struct Assist<T> {
    on: T,
    off: T,
}

/// Calls `play` once with the default rules, and once with the rules that `turn_off` leaves.
fn play_on_and_off<T>(
    arena: &Arena,
    turn_off: fn(&mut Rules),
    play: impl Fn(&mut Scene) -> T,
) -> Assist<T> {
    Assist {
        on: play(&mut arena.clone().start("")),
        off: play(&mut arena.clone().rules(turn_off).start("")),
    }
}

fn turn_off_buffering(rules: &mut Rules) {
    rules.input_buffer = 1;
}

fn turn_off_ledge_forgiveness(rules: &mut Rules) {
    rules.ledge_forgiveness = 0;
}

fn turn_off_nudging(rules: &mut Rules) {
    rules.nudge = 0;
}

#[test]
fn buffering_keeps_a_press_for_six_ticks() {
    let arena = Arena::flat().fighter("Fighter", 0.0, 0.0);
    let smash_ticks = arena.clone().start("").tap(&[Strong]).wait_for(0, "Idle");
    let jumps = |ticks_early: u32| {
        play_on_and_off(&arena, turn_off_buffering, |scene| {
            // With `ticks_early` at 0, jump is pressed on the very tick that the smash ends.
            scene.tap(&[Strong]).wait(smash_ticks - 1 - ticks_early);
            scene.tap(&[Jump]).wait(ticks_early);
            scene.action(0) == "JumpSquat"
        })
    };
    assert_eq!(jumps(0), Assist { on: true, off: true });
    assert_eq!(jumps(1), Assist { on: true, off: false });
    assert_eq!(jumps(5), Assist { on: true, off: false });
    assert_eq!(jumps(6), Assist { on: false, off: false });
}

#[test]
fn ledge_forgiveness_keeps_the_ground_jump_for_five_ticks() {
    let arena = Arena::island().fighter("Fighter", 0.0, 0.0);
    for (ticks_late, assisted_jump) in [(1, "Jump"), (5, "Jump"), (6, "AirJump")] {
        let jump = play_on_and_off(&arena, turn_off_ledge_forgiveness, |scene| {
            scene.hold_until([&[Right]], |scene| !scene.fighter(0).on_ground());
            scene.hold(ticks_late - 1, [&[Right]]).tap(&[Right, Jump]);
            scene.subaction(0).to_owned()
        });
        assert_eq!(jump.on, assisted_jump, "{ticks_late} ticks late");
        assert_eq!(jump.off, "AirJump", "{ticks_late} ticks late");
    }
}

#[test]
fn nudging_slips_a_falling_fighter_into_a_one_tile_gap() {
    // The gap is from height 0 to 40, and a fighter is 38 pixels high.
    let wall = Arena::empty()
        .solid_rect((10.0, 40.0), (90.0, 400.0))
        .solid_rect((10.0, -400.0), (90.0, 0.0));
    let mut unassisted_entries = 0;
    for height in 150_u8..170 {
        let arena = wall.clone().fighter("Fighter", 0.0, height.into());
        let enters = play_on_and_off(&arena, turn_off_nudging, |scene| {
            scene.hold(70, [&[Right]]);
            // The wall's face is at 10, so a fighter that is this far along is inside the gap.
            scene.position(0).x > 20.0
        });
        assert!(enters.on, "from a height of {height}");
        if enters.off {
            unassisted_entries += 1;
        }
    }
    // Without the assist, a fighter gets in only if a tick happens to end within the 2 spare
    // pixels.
    assert!(unassisted_entries < 10, "{unassisted_entries} of 20");
}

#[test]
fn nudging_slides_a_head_round_a_corner() {
    // The fighter's right side is at 7, and the assist forgives an overlap of up to 5 pixels. A
    // full hop rises above the block's top, at 80, unless the block stops it.
    let clears_corner = |overlap: f32| {
        let arena = Arena::flat()
            .solid_rect((7.0 - overlap, 60.0), (90.0, 80.0))
            .fighter("Fighter", 0.0, 0.0);
        play_on_and_off(&arena, turn_off_nudging, |scene| {
            scene.hold(6, [&[Jump]]);
            peak_height(scene) > 80.0
        })
    };
    assert_eq!(clears_corner(1.0), Assist { on: true, off: false });
    assert_eq!(clears_corner(5.0), Assist { on: true, off: false });
    assert_eq!(clears_corner(6.0), Assist { on: false, off: false });
}
