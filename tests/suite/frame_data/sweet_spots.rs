//! Frame data takes each figure from the best hit that can really land.

use passframe_frames::Move;

use super::{active_windows, find_move, measure_source};

/// The arguments of a large, weak hitbox.
const BLADE: &str = "offset: (22, 22), radius: 12, damage: 6";
/// The arguments that make a hitbox a sweet spot.
const STRONG: &str = "damage: 18, angle: 40, base: 35, growth: 95";

/// Measures a fighter whose subactions, given by name, have these `main` lists. Returns those moves
/// in the same order.
fn measure_moves<const N: usize>(
    other_declarations: &str,
    lists: [(&str, String); N],
) -> [Move; N] {
    let mut subactions = String::new();
    for (name, list) in &lists {
        subactions += &format!("override subaction {name}(frames: 40) {{ main {{ {list} }} }}\n");
    }
    let source = format!("entity Probe: Fighter {{ {subactions} }}\n{other_declarations}");
    let data = measure_source(&source).unwrap();
    lists.map(|(name, _)| find_move(&data, name).clone())
}

/// Writes a list that opens these hitboxes on frames 7 to 10. Their ids are in this order, so an
/// earlier hitbox wins where two overlap.
fn swing(hitboxes: &[&str]) -> String {
    let mut calls = String::new();
    for (id, arguments) in hitboxes.iter().enumerate() {
        calls += &format!("hitbox(id: {id}, {arguments}); ");
    }
    format!("at 7; {calls} at 11; clear_hitboxes()")
}

#[track_caller]
fn assert_same_figures(actual: &Move, expected: &Move) {
    assert_eq!(actual.damage, expected.damage);
    assert_eq!(actual.ko_percent, expected.ko_percent);
    assert_eq!(actual.on_shield, expected.on_shield);
}

/// Checks that a move has the damage of [`STRONG`], and the KO percent of a move with only that
/// hit.
#[track_caller]
fn assert_lands_sweet_spot(actual: &Move, sweet_spot_alone: &Move) {
    assert_eq!(actual.damage, Some(18.0));
    assert_eq!(actual.ko_percent, sweet_spot_alone.ko_percent);
}

#[test]
fn a_sweet_spot_counts_as_if_it_were_alone_and_a_covered_one_not_at_all() {
    let tip = format!("offset: (30, 22), radius: 6, {STRONG}");
    let inside = format!("offset: (22, 22), radius: 6, {STRONG}");
    let between = format!("offset: (40, 22), radius: 6, {STRONG}");
    let far_blade = "offset: (70, 22), radius: 12, damage: 6";
    let [tipped, tip_alone, covered, blade_alone, flanked] = measure_moves(
        "",
        [
            ("ForwardTilt", swing(&[BLADE, &tip])),
            ("UpTilt", swing(&[&tip])),
            ("DownTilt", swing(&[BLADE, &inside])),
            ("ForwardSpecial", swing(&[BLADE])),
            ("DownSpecial", swing(&[BLADE, far_blade, &between])),
        ],
    );

    assert_eq!(tipped.damage, Some(18.0));
    // Shield stun is floor(18 * 0.45 + 2), and 33 frames lie between frames 7 and 41.
    assert_eq!(tipped.on_shield, Some(10 - 33));
    assert!(tipped.ko_percent.is_some());
    assert_same_figures(&tipped, &tip_alone);

    assert_same_figures(&covered, &blade_alone);
    assert_eq!(active_windows(&covered), [(7, 10, 6.0)]);

    assert_lands_sweet_spot(&flanked, &tipped);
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
    // This blade differs from the tip only in its angle.
    let upward = "offset: (22, 22), radius: 12, damage: 18, angle: 80, base: 35, growth: 95";
    let [alone, late, overhead, aerial, sideways] = measure_moves(
        "",
        [
            ("UpTilt", swing(&[&tip])),
            ("ForwardTilt", uncovered_once),
            ("DownTilt", swing(&[pillar, &crown])),
            ("DownAir", swing(&["offset: (0, 8), radius: 20, damage: 6", &heel])),
            ("ForwardSpecial", swing(&[upward, &tip])),
        ],
    );
    assert_lands_sweet_spot(&late, &alone);
    assert_lands_sweet_spot(&aerial, &alone);
    assert_eq!(sideways.ko_percent, alone.ko_percent);
    assert_eq!(overhead.damage, Some(18.0));
    assert!(overhead.ko_percent.unwrap().abs_diff(alone.ko_percent.unwrap()) < 20);
}

#[test]
fn a_move_of_several_hits_is_measured_at_the_spacing_that_does_most() {
    let no_launch = "set_knockback: 1, base: 0";
    let flurry = format!(
        "repeat 3 {{
            hitbox(id: 0, offset: (20, 22), radius: 12, damage: 1, {no_launch})
            hitbox(id: 1, offset: (30, 22), radius: 12, damage: 4, {no_launch})
            wait 2; clear_hitboxes(); wait 1
        }}"
    );
    // Only a dummy that stands between these two hitboxes is touched by both.
    let two_groups = swing(&[
        "offset: (20, 22), radius: 12, damage: 5",
        "offset: (52, 22), radius: 12, damage: 7, group: 1",
    ]);
    let [flurry, two_groups] = measure_moves("", [("ForwardTilt", flurry), ("UpTilt", two_groups)]);
    assert_eq!(flurry.damage, Some(12.0));
    assert_eq!(two_groups.damage, Some(12.0));
}

#[test]
fn a_projectile_has_sweet_spots_in_space_and_in_time() {
    let projectile = |name: &str, list: &str| {
        format!(
            "entity {name}: Projectile {{
                velocity = (5, 0)
                lifetime = 65
                override subaction Fly(frames: 70) {{ main {{ {list} }} }}
            }}\n"
        )
    };
    let core = "hitbox(id: 0, radius: 10, damage: 3)";
    let dart =
        projectile("Dart", &format!("{core}; hitbox(id: 1, offset: (9, 0), radius: 6, {STRONG})"));
    let comet = projectile("Comet", &format!("{core}; at 55; hitbox(id: 0, radius: 10, {STRONG})"));
    let [dart, comet, alone] = measure_moves(
        &(dart + &comet),
        [
            ("ForwardTilt", "at 5; spawn(Dart, offset: (20, 22))".into()),
            ("DownTilt", "at 5; spawn(Comet, offset: (20, 22))".into()),
            ("UpTilt", swing(&[&format!("offset: (30, 22), {STRONG}")])),
        ],
    );
    assert_lands_sweet_spot(&dart, &alone);
    // The comet is strong only from 290 pixels away, which is farther than a ledge is from the
    // middle.
    assert_lands_sweet_spot(&comet, &alone);
}
