//! Hits: knockback, trades, clanks, hitlag, staling, and the library's attacks.

use passframe_runtime::Button::{self, *};
use passframe_runtime::EventKind;
use passframe_tests::{Arena, Scene};

use crate::assert_near;

/// An entity whose jab opens, on frame 1, a hitbox with these arguments 20 pixels ahead.
pub(crate) fn striker(name: &str, hitbox: &str) -> String {
    format!(
        "entity {name}: Fighter {{ override subaction Jab1(frames: 20) {{
             main {{ hitbox(id: 0, offset: (20, 20), {hitbox}); wait 2; clear_hitboxes() }}
         }} }}\n"
    )
}

/// `A` hits `B`, which has these members, from 24 pixels away.
fn struck(hitbox: &str, victim: &str) -> Scene {
    let source = striker("A", hitbox) + &format!("entity B: Fighter {{ {victim} }}");
    let mut scene = Arena::flat().duel(["A", "B"], 24.0).start(&source);
    scene.tap(&[Attack]);
    scene
}

#[test]
fn the_knockback_table() {
    for (damage, percent, weight, growth, base, set, knockback, hitstun) in [
        (20, 80.0, 75, 70, 80, 0, 215.8, 86),
        (4, 9.0, 80, 50, 20, 0, 32.033, 12),
        (12, 50.9, 100, 100, 10, 0, 88.76, 35),
        (5, 150.0, 75, 100, 0, 80, 83.6, 33),
        (10, 70.0, 100, 0, 45, 0, 45.0, 18),
    ] {
        let mut scene = struck(
            &format!(
                "damage: {damage}, growth: {growth}, base: {base}, set_knockback: {set}, angle: 90"
            ),
            &format!("percent = {percent:?}; weight = {weight}; gravity = 0"),
        );
        assert_near(scene.knockbacks()[0], knockback);
        assert_near(scene.fighter(1).launch().y, knockback * 0.09);
        let hitlag = damage / 3 + 3;
        assert_eq!([0, 1].map(|port| scene.fighter(port).hitlag()), [hitlag; 2]);

        // The first tick after both is the one on which the victim can act.
        scene.wait(hitlag + 1);
        assert_near(scene.fighter(1).launch().y, knockback * 0.09 - 0.153);
        assert_eq!(scene.until([], |scene| scene.action(1) != "Hitstun"), hitstun);
        assert_eq!(scene.action(1), if knockback >= 80.0 { "Tumble" } else { "Fall" });
    }
}

#[test]
fn crouching_and_armor_lessen_knockback_and_charging_adds_to_it() {
    let knockback = |victim: &str, buttons: &[Button]| {
        let source =
            striker("A", "base: 60, growth: 0") + &format!("entity B: Fighter {{ {victim} }}");
        let mut scene = Arena::flat().duel(["A", "B"], 20.0).start(&source);
        scene.hold(15, [&[], buttons]).hold(1, [&[Attack], buttons]).knockbacks()[0]
    };
    assert_near(knockback("", &[]), 60.0);
    assert_near(knockback("", &[Down]), 40.0);
    assert_near(knockback("", &[Strong]), 72.0);
    assert_near(knockback("armor = 25", &[Down]), 15.0);
}

#[test]
fn the_stick_turns_a_launch_by_at_most_18_degrees() {
    let angle = |buttons: &[Button]| {
        let mut scene = struck("angle: 90, base: 100, growth: 0", "");
        scene.hold(5, [&[], buttons]).fighter(1).launch().to_angle().to_degrees()
    };
    for (buttons, degrees) in [(&[][..], 90.0), (&[Right], 72.0), (&[Left], 108.0), (&[Up], 90.0)] {
        assert_near(angle(buttons), degrees);
    }
}

#[test]
fn equal_attacks_in_the_air_trade() {
    let arena = Arena::empty().duel(["Fighter"; 2], 24.0);
    let mut scene = arena.start("");
    scene.hold(1, [&[Attack], &[Attack]]).until([], |scene| !scene.hits().is_empty());
    assert_eq!(
        (scene.percents(), scene.action(0), scene.action(1)),
        ([8.0; 2], "Hitstun", "Hitstun")
    );
    assert_eq!(scene.fighter(0).launch() * glam::vec2(-1.0, 1.0), scene.fighter(1).launch());
}

#[test]
fn attacks_on_the_ground_clank_unless_one_is_stronger_by_9() {
    let meet = |left: &str, right: &str| {
        let source = striker("A", left) + &striker("B", right);
        let mut scene = Arena::flat().duel(["A", "B"], 28.0).start(&source);
        scene.hold(1, [&[Attack], &[Attack]]);
        let actions = [0, 1].map(|port| scene.action(port)).join(" ");
        (actions, scene.wait(30).percents())
    };
    assert_eq!(meet("damage: 13", "damage: 5"), ("Rebound Rebound".into(), [0.0, 0.0]));
    assert_eq!(meet("damage: 14", "damage: 5"), ("Attack Hitstun".into(), [0.0, 14.0]));
    assert_eq!(meet("clank: false", "clank: false"), ("Hitstun Hitstun".into(), [5.0, 5.0]));
}

#[test]
fn two_hits_on_one_victim_add_their_damage_and_the_stronger_launches() {
    let source = striker("A", "damage: 3, base: 90, growth: 0, angle: 0, clank: false")
        + &striker("B", "damage: 7, base: 40, growth: 0, angle: 0, clank: false");
    let mut scene =
        Arena::flat().duel(["A", "B"], 56.0).fighter("Fighter", 0.0, 0.0).start(&source);
    scene.hold(1, [&[Attack], &[Attack]]);
    assert_eq!(scene.percents(), [0.0, 0.0, 10.0]);
    assert_near(scene.fighter(2).launch().x, 8.1);
}

#[test]
fn a_third_fighter_is_hit_by_a_hitbox_whose_owner_is_in_hitlag() {
    let arena = Arena::flat().duel(["A", "Fighter"], 24.0).fighter("Fighter", 8.0, 42.0);
    let mut scene = arena.start(&striker("A", "damage: 30, radius: 8"));
    scene.tap(&[Attack]);
    assert_eq!(scene.percents(), [0.0, 30.0, 0.0]);
    scene.until([], |scene| scene.fighter(0).hitlag() <= 1 || scene.hits().len() == 2);
    assert_eq!((scene.percents(), scene.fighter(0).frame()), ([0.0, 30.0, 30.0], 1));
}

#[test]
fn a_move_that_lands_a_hit_on_its_firing_frame_fires_once() {
    let mut scene = Arena::flat().duel(["A", "Fighter"], 24.0).start(
        "entity A: Fighter { override subaction Jab1(frames: 20) { main {
             at 3
             hitbox(id: 0, offset: (20, 20), damage: 30)
             spawn(Projectile, offset: (0, 90))
         } } }",
    );
    scene.tap(&[Attack]).wait(35);
    assert_eq!((scene.hits(), scene.all("Projectile").len()), (vec![30.0], 1));
}

#[test]
fn a_hitbox_sweeps_and_so_does_its_victim() {
    let jab = |jab: &str| {
        format!(
            "entity A: Fighter {{ pushes = false; override subaction Jab1(frames: 9) {{ main {{ {jab} }} }} }}"
        )
    };
    let small = "hitbox(id: 0, offset: (0, 20), radius: 1)";
    let hits = |source: &str, victim| {
        Arena::flat().duel(["A", victim], 100.0).start(source).tap(&[Attack]).wait(9).hits().len()
    };
    assert_eq!(hits(&jab(&format!("{small}; wait 1; velocity.x = 200")), "Fighter"), 1);
    // Put there, it has not passed through the victim.
    assert_eq!(hits(&jab(&format!("{small}; wait 1; position.x = 150")), "Fighter"), 0);
    let flier = "entity B: Fighter { on tick { if frame == 4 { velocity.x = 200 } } }";
    assert_eq!(hits(&(jab(small) + flier), "B"), 1);
}

#[test]
fn a_rehit_rate_hits_again_after_that_many_ticks() {
    let mut scene = Arena::flat().duel(["A", "B"], 24.0).start(
        "entity A: Fighter { override subaction Jab1(frames: 20) {
             main { hitbox(id: 0, offset: (20, 20), damage: 1, hitlag: 0, rehit: 6) }
         } }
         entity B: Fighter { armor = 999 }",
    );
    scene.tap(&[Attack]);
    for count in 2..=4 {
        assert_eq!(scene.until([], |scene| scene.hits().len() == count), 6);
    }
}

#[test]
fn a_repeated_move_stales_until_its_owner_is_knocked_out() {
    let source = striker("A", "damage: 10") + "entity B: Fighter { armor = 999 }
        extend A { on tick { if take(special) { position.y = -9000 } } override fn try_special() {} }";
    let mut scene = Arena::flat().duel(["A", "B"], 24.0).start(&source);
    for _ in 0..11 {
        scene.tap(&[Attack]).wait(30);
    }
    scene.tap(&[Special]).wait(2).wait_for(0, "Idle");
    let tenths: Vec<_> =
        scene.tap(&[Attack]).hits().iter().map(|d| (d * 10.0).round() as u8).collect();
    assert_eq!(tenths, [100, 91, 83, 76, 70, 65, 61, 58, 56, 55, 55, 100]);
}

#[test]
fn each_slot_has_its_input_and_a_move_that_hits() {
    let ground: [(&[Button], &str); 11] = [
        (&[Attack], "Jab1"),
        (&[Attack, Right], "ForwardTilt"),
        (&[Attack, Up], "UpTilt"),
        (&[Attack, Down], "DownTilt"),
        (&[Strong], "ForwardSmash"),
        (&[Strong, Up], "UpSmash"),
        (&[Strong, Down], "DownSmash"),
        (&[Special], "NeutralSpecial"),
        (&[Special, Right], "ForwardSpecial"),
        (&[Special, Up], "UpSpecial"),
        (&[Special, Down], "DownSpecial"),
    ];
    for (buttons, slot) in ground {
        let mut scene = Arena::flat().duel(["Fighter"; 2], 20.0).start("");
        assert_eq!(scene.tap(buttons).subaction(0), slot);
        assert_eq!(scene.wait(40).hits().len(), 1, "{slot}");
    }
    let air: [(&[Button], &str, (f32, f32)); 5] = [
        (&[Attack], "NeutralAir", (22.0, 0.0)),
        (&[Attack, Right], "ForwardAir", (24.0, 0.0)),
        (&[Attack, Left], "BackAir", (-24.0, 0.0)),
        (&[Attack, Up], "UpAir", (0.0, 44.0)),
        (&[Attack, Down], "DownAir", (0.0, -42.0)),
    ];
    for (buttons, slot, (x, y)) in air {
        let mut scene =
            Arena::empty().fighter("Fighter", 0.0, 0.0).fighter("Fighter", x, y).start("");
        assert_eq!(scene.tap(buttons).subaction(0), slot);
        assert_eq!(scene.wait(30).hits().len(), 1, "{slot}");
    }
    let mut scene = Arena::flat().duel(["Fighter"; 2], 90.0).start("");
    assert_eq!(scene.hold(8, [&[Right]]).tap(&[Right, Attack]).subaction(0), "DashAttack");
    assert_eq!(scene.wait(30).hits().len(), 1);
}

#[test]
fn a_full_charge_adds_two_fifths_to_a_smash() {
    let damage = |held| {
        Arena::flat().duel(["Fighter"; 2], 30.0).start("").hold(held, [&[Strong]]).wait(20).hits()
    };
    assert_eq!(damage(1), [14.0]);
    assert_near(damage(200)[0], 19.6);
}

#[test]
fn landing_in_an_aerial_costs_its_lag_unless_it_autocancels() {
    let lag = |height| {
        let mut scene = Arena::flat().fighter("Fighter", 0.0, height).start("");
        scene.tap(&[Attack, Down]).wait_for(0, "Land");
        scene.wait_for(0, "Idle") - 1
    };
    assert_eq!([lag(10.0), lag(60.0), lag(165.0)], [3, 16, 3]);
}

#[test]
fn a_recovery_leaves_the_fighter_helpless_until_it_lands() {
    let mut scene = Arena::flat().fighter("Fighter", 0.0, 400.0).start("");
    scene.tap(&[Special, Up]).wait_for(0, "Helpless");
    for button in [Jump, Attack, Special, Shield] {
        assert_eq!(scene.tap(&[button]).action(0), "Helpless");
    }
    scene.wait_for(0, "Idle");
}

#[test]
fn an_interrupted_move_leaves_nothing_behind() {
    let messy = "entity B: Fighter {
        override subaction Jab1(frames: 60) {
            main {
                hitbox(id: 0, offset: (-60, 20))
                speed(0.5)
                hidden = true; gravity_scale = 0; armor = 5; helpless = true; ignores_platforms = true
                intangible_bone(head)
                at 20
                log(\"late\")
            }
        }
    }";
    let after = |interruption: Button, victim: &[Button]| {
        let source = striker("A", "angle: 90, base: 55, growth: 0, clank: false") + messy;
        let mut scene = Arena::flat().duel(["A", "B"], 22.0).start(&source);
        scene.hold(1, [&[], victim]).wait(4).tap(&[interruption]).wait(12);
        let b = scene.fighter(1);
        assert_eq!((b.hidden(), b.open_hitboxes().count()), (false, 0));
        let seen = (b.action().map(String::from), b.hurtboxes().count());
        scene.wait_for(1, "Idle");
        assert_eq!(scene.wait(90).logs(), [""; 0]);
        seen
    };
    for interruption in [Attack, Grab] {
        assert_eq!(after(interruption, &[Attack]), after(interruption, &[]));
    }
}

#[test]
fn a_block_breaks_under_enough_damage_and_comes_back() {
    let arena = Arena::flat()
        .solid_rect((20.0, 0.0), (40.0, 60.0))
        .breakable(8, 100)
        .fighter("A", 0.0, 0.0);
    let mut scene = arena.start(&striker("A", "damage: 5"));
    scene.tap(&[Attack]).wait(25).tap(&[Attack]);
    let blows = scene.events.iter().filter_map(|event| match event.kind {
        EventKind::BlockHit { broken, .. } => Some(broken),
        _ => None,
    });
    assert_eq!(blows.collect::<Vec<_>>(), [false, true]);
    assert_eq!(
        scene.until([], |scene| scene.simulation.terrain(&scene.world).block_health(0) == 8),
        100
    );
    assert_eq!(scene.hold(30, [&[Right]]).position(0).x, 13.0);
}
