//! Slopes, moving ground, and walls at any speed.

use glam::Vec2;
use passframe_runtime::Button::{self, *};
use passframe_tests::{Arena, Scene};

use crate::assert_near;

/// Teeth 60 wide and 24 high, over a floor.
fn hills() -> Arena {
    (-20_i8..20).map(|tooth| f32::from(tooth) * 60.0).fold(Arena::flat(), |arena, x| {
        arena.solid_polygon(&[(x, 0.0), (x + 60.0, 0.0), (x + 30.0, 24.0)])
    })
}

#[test]
fn a_runner_sticks_to_slopes_and_keeps_its_speed() {
    let mut scene = hills().fighter("Fighter", 0.0, 6.0).start("");
    scene.wait_for(0, "Idle");
    let start = scene.hold(30, [&[Right]]).position(0).x;
    for _ in 0..100 {
        assert!(scene.tap(&[Right]).fighter(0).on_ground());
    }
    assert!((scene.position(0).x - start - 420.0).abs() < 0.5);
}

#[test]
fn a_fighter_tilts_with_a_slope_and_does_not_slide_down_it() {
    let arena = Arena::empty().solid_polygon(&[(-100.0, -25.0), (100.0, -25.0), (100.0, 25.0)]);
    let mut scene = arena.fighter("Fighter", 0.0, 9.0).start("");
    let rest = scene.wait(30).position(0);
    assert_eq!((rest.x, scene.wait(300).position(0)), (0.0, rest));
    let lean = scene.fighter(0).pose().bone(0).matrix2.x_axis.to_angle().to_degrees();
    assert_near(lean, 0.25_f32.atan().to_degrees());
}

#[test]
fn no_move_is_cut_short_by_a_slope_or_a_moving_platform() {
    let lift = |by| Arena::empty().platform(-900.0, 900.0, 0.0).moving(by, 20);
    let slab = Arena::empty().solid_rect((-900.0, -20.0), (900.0, 0.0)).moving((90.0, -150.0), 20);
    let arenas = [hills(), lift((0.0, 200.0)), lift((0.0, -200.0)), lift((150.0, 60.0)), slab];
    let moves: [(&[Button], &[Button]); 5] = [
        (&[], &[Strong]),
        (&[Right], &[Right, Attack]),
        (&[Shield], &[Shield, Right]),
        (&[], &[Special, Right]),
        (&[], &[Grab]),
    ];
    for (lead, press) in moves {
        let frames = |arena: &Arena| {
            let mut scene = arena.clone().fighter("Fighter", 0.0, 6.0).start("");
            scene.wait_for(0, "Idle");
            scene.hold(20, [lead]).tap(press);
            let see = |_| {
                let fighter = scene.wait(1).fighter(0);
                (fighter.subaction().map(String::from), fighter.frame(), fighter.on_ground())
            };
            (0..50).map(see).collect::<Vec<_>>()
        };
        let on_flat = frames(&Arena::flat());
        for (index, arena) in arenas.iter().enumerate() {
            assert_eq!(frames(arena), on_flat, "{press:?} in arena {index}");
        }
    }
}

#[test]
fn a_rider_keeps_its_place_on_a_platform_even_in_hitlag() {
    let arena = Arena::empty().platform(-60.0, 60.0, 0.0).moving((130.0, -70.0), 45);
    let mut scene = arena.duel(["Fighter", "B"], 22.0).start("entity B: Fighter { armor = 999 }");
    let place = |scene: &Scene| {
        scene.position(1) - scene.simulation.terrain(&scene.world).route_offset(Some(0))
    };
    let start = place(&scene);
    for tick in 0..200 {
        scene.tap(if tick % 30 == 0 { &[Attack] } else { &[] });
        assert!(place(&scene).distance(start) < 0.05, "tick {tick}");
    }
    assert!(scene.hits().len() > 4);
}

#[test]
fn moving_ground_shoves_and_picks_up() {
    let wall = Arena::flat().solid_rect((-60.0, 0.0), (-40.0, 90.0)).moving((200.0, 0.0), 20);
    assert_near(wall.fighter("Fighter", 0.0, 0.0).start("").wait(25).position(0).x, 167.0);
    let lift = Arena::flat().platform(-30.0, 30.0, -40.0).moving((0.0, 240.0), 20);
    assert_near(lift.fighter("Fighter", 0.0, 0.0).start("").wait(19).position(0).y, 200.0);
}

#[test]
fn nothing_tunnels_out_of_a_cage_of_wires_at_any_speed() {
    let corners = [(-80.0, -60.0), (70.0, -70.0), (110.0, 20.0), (0.0, 120.0), (-100.0, 50.0)];
    let wires = || corners.into_iter().zip(corners.into_iter().cycle().skip(1));
    let cage = wires().fold(Arena::empty(), |arena, (from, to)| arena.solid_polygon(&[from, to]));
    let mut scene = cage.fighter("Ball", 0.0, 0.0).fighter("Dot", 0.0, 0.0).start(
        "entity Ball: Fighter {
             on tick { if chance(0.3) { launch = direction(random(0.0, 360.0)) * random(1.0, 100.0) * random(0.1, 1000.0) } }
         }
         entity Dot: Ball { size = (1, 1) }",
    );
    for tick in 0..crate::seeds(5000) {
        for position in [0, 1].map(|port| scene.wait(1).fighter(port).bounds().centre()) {
            let mut sides = wires().map(|(from, to)| (Vec2::from(from), Vec2::from(to)));
            assert!(sides.all(|(a, b)| (b - a).perp_dot(position - a) > 0.0), "{tick}: {position}");
        }
    }
    assert_eq!(scene.faults(), [""; 0]);
}
