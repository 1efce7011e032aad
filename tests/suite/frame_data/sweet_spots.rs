//! Frame data takes each figure from the best hit that can really land.

use passframe_frames::{Move, measure};
use passframe_tests::{build, kind, link};

use super::runs;

const BLADE: &str = "offset: (22, 22), radius: 12, damage: 6";
const STRONG: &str = "damage: 18, angle: 40, base: 35, growth: 95";

/// Measures a fighter whose subactions have these `main` lists, and gives those moves in order.
/// `more` is other declarations.
fn moves<const N: usize>(more: &str, lists: [(&str, String); N]) -> [Move; N] {
    let subactions: String = lists
        .iter()
        .map(|(slot, list)| {
            format!("override subaction {slot}(frames: 40) {{ main {{ {list} }} }}\n")
        })
        .collect();
    let program = link([&build(&format!("entity Probe: Fighter {{ {subactions} }}\n{more}"))]);
    let data = measure(&program, kind(&program, 0, "Probe")).unwrap();
    lists.map(|(slot, _)| data.moves.iter().find(|each| each.name == slot).unwrap().clone())
}

/// A list that opens these hitboxes on frames 7 to 10, with ids in this order.
fn swing(hitboxes: &[&str]) -> String {
    let opened: String = (0..)
        .zip(hitboxes)
        .map(|(id, arguments)| format!("hitbox(id: {id}, {arguments}); "))
        .collect();
    format!("at 7; {opened} at 11; clear_hitboxes()")
}

fn figures(it: &Move) -> (Option<f32>, Option<u32>, Option<i32>) {
    (it.damage, it.ko_percent, it.on_shield)
}

#[test]
fn a_sweet_spot_counts_as_if_it_were_alone_and_a_covered_one_not_at_all() {
    let tip = format!("offset: (30, 22), radius: 6, {STRONG}");
    let inside = format!("offset: (22, 22), radius: 6, {STRONG}");
    let between = format!("offset: (40, 22), radius: 6, {STRONG}");
    let far_blade = "offset: (70, 22), radius: 12, damage: 6";
    let [tipped, tip_alone, covered, blade_alone, flanked] = moves(
        "",
        [
            ("ForwardTilt", swing(&[BLADE, &tip])),
            ("UpTilt", swing(&[&tip])),
            ("DownTilt", swing(&[BLADE, &inside])),
            ("ForwardSpecial", swing(&[BLADE])),
            ("DownSpecial", swing(&[BLADE, far_blade, &between])),
        ],
    );
    // Shield stun is floor(18 * 0.45 + 2), and 33 frames lie between frames 7 and 41.
    assert_eq!((tipped.damage, tipped.on_shield), (Some(18.0), Some(10 - 33)));
    assert!(tipped.ko_percent.is_some());
    assert_eq!(figures(&tipped), figures(&tip_alone));
    assert_eq!(figures(&covered), figures(&blade_alone));
    assert_eq!(runs(&covered), [(7, 10, 6.0)]);
    assert_eq!((flanked.damage, flanked.ko_percent), (Some(18.0), tipped.ko_percent));
}

#[test]
fn a_sweet_spot_counts_on_whichever_frame_and_at_whatever_height_it_lands() {
    let tip = format!("offset: (30, 22), radius: 6, {STRONG}");
    let uncovered_once = format!(
        "at 7; hitbox(id: 0, {BLADE}); hitbox(id: 1, offset: (22, 22), radius: 6, {STRONG})
         at 9; hitbox(id: 1, {tip}); at 10; clear_hitboxes()"
    );
    let pillar = "offset: (0, 50), radius: 30, damage: 6";
    let crown = format!("offset: (0, 76), radius: 6, {STRONG}");
    let heel = format!("offset: (0, -8), radius: 6, {STRONG}");
    // Only its angle tells the tip from the blade.
    let upward = "offset: (22, 22), radius: 12, damage: 18, angle: 80, base: 35, growth: 95";
    let [alone, late, overhead, aerial, sideways] = moves(
        "",
        [
            ("UpTilt", swing(&[&tip])),
            ("ForwardTilt", uncovered_once),
            ("DownTilt", swing(&[pillar, &crown])),
            ("DownAir", swing(&["offset: (0, 8), radius: 20, damage: 6", &heel])),
            ("ForwardSpecial", swing(&[upward, &tip])),
        ],
    );
    assert_eq!((late.damage, late.ko_percent), (Some(18.0), alone.ko_percent));
    assert_eq!((aerial.damage, aerial.ko_percent), (Some(18.0), alone.ko_percent));
    assert_eq!(sideways.ko_percent, alone.ko_percent);
    assert_eq!(overhead.damage, Some(18.0));
    assert!(overhead.ko_percent.unwrap().abs_diff(alone.ko_percent.unwrap()) < 20);
}

#[test]
fn a_move_of_several_hits_is_measured_at_the_spacing_that_does_most() {
    let still = "set_knockback: 1, base: 0";
    let flurry = format!(
        "repeat 3 {{
            hitbox(id: 0, offset: (20, 22), radius: 12, damage: 1, {still})
            hitbox(id: 1, offset: (30, 22), radius: 12, damage: 4, {still})
            wait 2; clear_hitboxes(); wait 1
        }}"
    );
    // Only a dummy between the two is touched by both.
    let two_groups = swing(&[
        "offset: (20, 22), radius: 12, damage: 5",
        "offset: (52, 22), radius: 12, damage: 7, group: 1",
    ]);
    let [flurry, both] = moves("", [("ForwardTilt", flurry), ("UpTilt", two_groups)]);
    assert_eq!((flurry.damage, both.damage), (Some(12.0), Some(12.0)));
}

#[test]
fn a_projectile_has_sweet_spots_in_space_and_in_time() {
    let shot = |name: &str, list: &str| {
        format!(
            "entity {name}: Projectile {{
                velocity = (5, 0)
                lifetime = 65
                override subaction Fly(frames: 70) {{ main {{ {list} }} }}
            }}\n"
        )
    };
    let core = "hitbox(id: 0, radius: 10, damage: 3)";
    let shots =
        shot("Dart", &format!("{core}; hitbox(id: 1, offset: (9, 0), radius: 6, {STRONG})"))
            + &shot("Comet", &format!("{core}; at 55; hitbox(id: 0, radius: 10, {STRONG})"));
    let [dart, comet, alone] = moves(
        &shots,
        [
            ("ForwardTilt", "at 5; spawn(Dart, offset: (20, 22))".into()),
            ("DownTilt", "at 5; spawn(Comet, offset: (20, 22))".into()),
            ("UpTilt", swing(&[&format!("offset: (30, 22), {STRONG}")])),
        ],
    );
    assert_eq!((dart.damage, dart.ko_percent), (Some(18.0), alone.ko_percent));
    // It is strong only from 290 pixels away, which is farther than the middle is from a ledge.
    assert_eq!((comet.damage, comet.ko_percent), (Some(18.0), alone.ko_percent));
}
