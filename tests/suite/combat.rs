//! Hits: knockback, trades, clanks, hitlag, staling, and the library's attacks.
//!
//! Hitlag is the freeze of both fighters on a hit, and hitstun is the time after it in which the
//! victim cannot act. In a trade both attacks hit, and in a clank they cancel out. Staling weakens
//! a move that is repeated.

use glam::vec2;
use passframe_runtime::Button::{
    self, Attack, Down, Grab, Jump, Left, Right, Shield, Special, Strong, Up,
};
use passframe_runtime::EventKind;
use passframe_tests::{Arena, Scene};

use crate::support::{NOTHING, assert_near, striker_source};

/// The launch speed for each point of knockback, in pixels a tick.
const LAUNCH_PER_KNOCKBACK: f32 = 0.09;
/// The launch speed that is lost on each tick.
const LAUNCH_DECAY: f32 = 0.153;
/// The least knockback that makes a victim tumble.
const TUMBLE_KNOCKBACK: f32 = 80.0;

/// Sets up a striker with these hitbox arguments, `gap` pixels from a victim with these members.
fn striker_and_victim(hitbox: &str, victim_members: &str, gap: f32) -> Scene {
    let source = striker_source("A", hitbox) + &format!("entity B: Fighter {{ {victim_members} }}");
    Arena::flat().duel(["A", "B"], gap).start(&source)
}

#[test]
fn knockback_hitlag_and_hitstun_follow_their_formulas() {
    for (damage, percent, weight, growth, base, set, knockback, hitstun) in [
        (20, 80.0, 75, 70, 80, 0, 215.8, 86),
        (4, 9.0, 80, 50, 20, 0, 32.033, 12),
        (12, 50.9, 100, 100, 10, 0, 88.76, 35),
        (5, 150.0, 75, 100, 0, 80, 83.6, 33),
        (10, 70.0, 100, 0, 45, 0, 45.0, 18),
    ] {
        let hitbox = format!(
            "damage: {damage}, growth: {growth}, base: {base}, set_knockback: {set}, angle: 90"
        );
        let victim = format!("percent = {percent:?}; weight = {weight}; gravity = 0");
        let mut scene = striker_and_victim(&hitbox, &victim, 24.0);
        let launch_speed = knockback * LAUNCH_PER_KNOCKBACK;
        let hitlag = damage / 3 + 3;

        scene.tap(&[Attack]);
        assert_near(scene.hit_knockbacks()[0], knockback);
        assert_near(scene.fighter(1).launch().y, launch_speed);
        assert_eq!(scene.fighter(0).hitlag(), hitlag);
        assert_eq!(scene.fighter(1).hitlag(), hitlag);

        scene.wait(hitlag + 1);
        assert_near(scene.fighter(1).launch().y, launch_speed - LAUNCH_DECAY);

        // The victim can act on the first tick after both the hitlag and the hitstun.
        let ticks_stunned = scene.wait_until(|scene| scene.action(1) != "Hitstun");
        assert_eq!(ticks_stunned, hitstun);
        assert_eq!(scene.action(1), if knockback >= TUMBLE_KNOCKBACK { "Tumble" } else { "Fall" });
    }
}

#[test]
fn crouching_and_armor_lessen_knockback_and_charging_adds_to_it() {
    let knockback = |victim_members: &str, victim_holds: &[Button]| {
        let mut scene = striker_and_victim("base: 60, growth: 0", victim_members, 20.0);
        scene.hold(15, [&[], victim_holds]).hold(1, [&[Attack], victim_holds]);
        scene.hit_knockbacks()[0]
    };
    // Crouching leaves two thirds of the knockback, and charging a smash gives 1.2 times as much.
    // Armor is taken off after that.
    assert_near(knockback("", &[]), 60.0);
    assert_near(knockback("", &[Down]), 40.0);
    assert_near(knockback("", &[Strong]), 72.0);
    assert_near(knockback("armor = 25", &[Down]), 15.0);
}

#[test]
fn directional_influence_turns_a_launch_by_at_most_18_degrees() {
    for (stick, degrees) in [(&[][..], 90.0), (&[Right], 72.0), (&[Left], 108.0), (&[Up], 90.0)] {
        let mut scene = striker_and_victim("angle: 90, base: 100, growth: 0", "", 24.0);
        // The stick is read on the first tick after the 4 of hitlag.
        scene.tap(&[Attack]).hold(5, [&[], stick]);
        assert_near(scene.fighter(1).launch().to_angle().to_degrees(), degrees);
    }
}

#[test]
fn equal_attacks_in_the_air_trade() {
    let mut scene = Arena::empty().duel(["Fighter"; 2], 24.0).start("");
    scene.hold(1, [&[Attack], &[Attack]]).wait_until(|scene| scene.hit_count() > 0);
    // The library's neutral aerial does 8 damage.
    assert_eq!(scene.percents(), [8.0; 2]);
    assert_eq!(scene.action(0), "Hitstun");
    assert_eq!(scene.action(1), "Hitstun");
    assert_eq!(scene.fighter(0).launch() * vec2(-1.0, 1.0), scene.fighter(1).launch());
}

#[test]
fn attacks_on_the_ground_clank_unless_one_is_stronger_by_9() {
    for (hitboxes, actions, percents) in [
        (["damage: 13", "damage: 5"], ["Rebound", "Rebound"], [0.0, 0.0]),
        (["damage: 14", "damage: 5"], ["Attack", "Hitstun"], [0.0, 14.0]),
        // A hitbox does 5 damage by default.
        (["clank: false", "clank: false"], ["Hitstun", "Hitstun"], [5.0, 5.0]),
    ] {
        let source = striker_source("A", hitboxes[0]) + &striker_source("B", hitboxes[1]);
        let mut scene = Arena::flat().duel(["A", "B"], 28.0).start(&source);
        scene.hold(1, [&[Attack], &[Attack]]);
        assert_eq!([scene.action(0), scene.action(1)], actions, "{hitboxes:?}");
        scene.wait(30);
        assert_eq!(scene.percents(), percents, "{hitboxes:?}");
    }
}

#[test]
fn two_hits_on_one_victim_add_their_damage_and_the_stronger_launches() {
    let source = striker_source("A", "damage: 3, base: 90, growth: 0, angle: 0, clank: false")
        + &striker_source("B", "damage: 7, base: 40, growth: 0, angle: 0, clank: false");
    let mut scene =
        Arena::flat().duel(["A", "B"], 56.0).fighter("Fighter", 0.0, 0.0).start(&source);
    scene.hold(1, [&[Attack], &[Attack]]);
    assert_eq!(scene.percents(), [0.0, 0.0, 10.0]);
    assert_near(scene.fighter(2).launch().x, 90.0 * LAUNCH_PER_KNOCKBACK);
}

#[test]
fn a_third_fighter_is_hit_by_a_hitbox_whose_owner_is_in_hitlag() {
    let arena = Arena::flat().duel(["A", "Fighter"], 24.0).fighter("Fighter", 8.0, 42.0);
    let mut scene = arena.start(&striker_source("A", "damage: 30, radius: 8"));
    scene.tap(&[Attack]);
    assert_eq!(scene.percents(), [0.0, 30.0, 0.0]);

    // The third fighter falls into the hitbox while the attacker is frozen on frame 1.
    scene.wait_until(|scene| scene.fighter(0).hitlag() <= 1 || scene.hit_count() == 2);
    assert_eq!(scene.percents(), [0.0, 30.0, 30.0]);
    assert_eq!(scene.fighter(0).frame(), 1);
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
    assert_eq!(scene.hit_damages(), [30.0]);
    assert_eq!(scene.count("Projectile"), 1);
}

/// Counts the hits of a jab that opens a tiny hitbox and then runs `statements`, on a victim with
/// these members who starts 100 pixels away.
fn swept_hit_count(statements: &str, victim_members: &str) -> usize {
    let source = format!(
        "entity A: Fighter {{
             pushes = false
             override subaction Jab1(frames: 9) {{
                 main {{ hitbox(id: 0, offset: (0, 20), radius: 1); {statements} }}
             }}
         }}
         entity B: Fighter {{ {victim_members} }}"
    );
    let mut scene = Arena::flat().duel(["A", "B"], 100.0).start(&source);
    scene.tap(&[Attack]).wait(9);
    scene.hit_count()
}

#[test]
fn a_hitbox_sweeps_and_so_does_its_victim() {
    assert_eq!(swept_hit_count("wait 1; velocity.x = 200", ""), 1);
    // Setting a position teleports, so the hitbox does not pass through the victim.
    assert_eq!(swept_hit_count("wait 1; position.x = 150", ""), 0);
    assert_eq!(swept_hit_count("", "on tick { if frame == 4 { velocity.x = 200 } }"), 1);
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
        let ticks = scene.wait_until(|scene| scene.hit_count() == count);
        assert_eq!(ticks, 6);
    }
}

#[test]
fn a_repeated_move_stales_until_its_owner_is_knocked_out() {
    // The striker's special takes it past the blast line.
    let source = striker_source("A", "damage: 10")
        + "entity B: Fighter { armor = 999 }
           extend A { on tick { if take(special) { position.y = -9000 } } override fn try_special() {} }";
    let mut scene = Arena::flat().duel(["A", "B"], 24.0).start(&source);
    for _ in 0..11 {
        scene.tap(&[Attack]).wait(30);
    }
    scene.tap(&[Special]).wait(2).wait_for(0, "Idle");
    scene.tap(&[Attack]);

    let tenths: Vec<_> =
        scene.hit_damages().iter().map(|damage| (damage * 10.0).round() as u8).collect();
    // Each of the last nine hits takes a share off: 9% for the latest, down to 1% for the oldest.
    assert_eq!(tenths, [100, 91, 83, 76, 70, 65, 61, 58, 56, 55, 55, 100]);
}

#[test]
fn each_ground_move_has_its_input_and_hits() {
    let moves: [(&[Button], &str); 11] = [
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
    for (buttons, subaction) in moves {
        let mut scene = Arena::flat().duel(["Fighter"; 2], 20.0).start("");
        scene.tap(buttons);
        assert_eq!(scene.subaction(0), subaction);
        scene.wait(40);
        assert_eq!(scene.hit_count(), 1, "{subaction}");
    }
}

#[test]
fn each_aerial_has_its_input_and_hits() {
    let moves: [(&[Button], &str, (f32, f32)); 5] = [
        (&[Attack], "NeutralAir", (22.0, 0.0)),
        (&[Attack, Right], "ForwardAir", (24.0, 0.0)),
        (&[Attack, Left], "BackAir", (-24.0, 0.0)),
        (&[Attack, Up], "UpAir", (0.0, 44.0)),
        (&[Attack, Down], "DownAir", (0.0, -42.0)),
    ];
    for (buttons, subaction, (victim_x, victim_y)) in moves {
        let mut scene = Arena::empty()
            .fighter("Fighter", 0.0, 0.0)
            .fighter("Fighter", victim_x, victim_y)
            .start("");
        scene.tap(buttons);
        assert_eq!(scene.subaction(0), subaction);
        scene.wait(30);
        assert_eq!(scene.hit_count(), 1, "{subaction}");
    }
}

#[test]
fn attacking_in_a_dash_gives_a_dash_attack_that_hits() {
    let mut scene = Arena::flat().duel(["Fighter"; 2], 100.0).start("");
    // In the first 10 ticks of a dash, attack would give a tilt.
    scene.hold(11, [&[Right]]).tap(&[Right, Attack]);
    assert_eq!(scene.subaction(0), "DashAttack");
    scene.wait(30);
    assert_eq!(scene.hit_count(), 1);
}

#[test]
fn a_full_charge_adds_two_fifths_to_a_smash() {
    let damages = |charge_ticks| {
        let mut scene = Arena::flat().duel(["Fighter"; 2], 30.0).start("");
        scene.hold(charge_ticks, [&[Strong]]).wait(20);
        scene.hit_damages()
    };
    // The library's smash does 14 damage, and its charge is full after 60 ticks.
    assert_eq!(damages(1), [14.0]);
    assert_near(damages(200)[0], 19.6);
}

#[test]
fn landing_in_an_aerial_costs_its_lag_unless_it_autocancels() {
    let landing_lag = |height| {
        let mut scene = Arena::flat().fighter("Fighter", 0.0, height).start("");
        scene.tap(&[Attack, Down]).wait_for(0, "Land");
        // The tick on which the fighter is idle again is no part of the lag.
        scene.wait_for(0, "Idle") - 1
    };
    // The down aerial has 16 ticks of landing lag. From the lowest and the highest start, the
    // fighter lands in an autocancel window, which has only a jump's 3.
    assert_eq!(landing_lag(10.0), 3);
    assert_eq!(landing_lag(60.0), 16);
    assert_eq!(landing_lag(165.0), 3);
}

#[test]
fn a_recovery_leaves_the_fighter_helpless_until_it_lands() {
    let mut scene = Arena::flat().fighter("Fighter", 0.0, 400.0).start("");
    scene.tap(&[Special, Up]).wait_for(0, "Helpless");
    for button in [Jump, Attack, Special, Shield] {
        scene.tap(&[button]);
        assert_eq!(scene.action(0), "Helpless", "{button:?}");
    }
    scene.wait_for(0, "Idle");
}

/// A fighter whose jab sets much that should last only until the move ends, and logs if it ever
/// reaches frame 20.
const STATEFUL_JABBER: &str = "entity B: Fighter {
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

/// Makes the victim press `victim_buttons`, and strikes or grabs it four ticks later.
fn interrupt(interruption: Button, victim_buttons: &[Button]) -> Scene {
    let source =
        striker_source("A", "angle: 90, base: 55, growth: 0, clank: false") + STATEFUL_JABBER;
    let mut scene = Arena::flat().duel(["A", "B"], 22.0).start(&source);
    scene.hold(1, [&[], victim_buttons]).wait(4).tap(&[interruption]).wait(12);
    scene
}

#[test]
fn an_interrupted_move_leaves_nothing_behind() {
    for interruption in [Attack, Grab] {
        let was_jabbing = interrupt(interruption, &[Attack]);
        let was_idle = interrupt(interruption, &[]);
        let hurtbox_count = |scene: &Scene| scene.fighter(1).hurtboxes().count();
        assert_eq!(was_jabbing.action(1), was_idle.action(1));
        assert_eq!(hurtbox_count(&was_jabbing), hurtbox_count(&was_idle));

        for mut scene in [was_jabbing, was_idle] {
            assert!(!scene.fighter(1).hidden());
            assert_eq!(scene.fighter(1).open_hitboxes().count(), 0);
            scene.wait_for(1, "Idle");
            // This is time enough for the jab to reach frame 20, if it were still running.
            scene.wait(90);
            assert_eq!(scene.logs(), NOTHING);
        }
    }
}

#[test]
fn a_block_breaks_under_enough_damage_and_comes_back() {
    let arena = Arena::flat()
        .solid_rect((20.0, 0.0), (40.0, 60.0))
        .breakable(8, 100)
        .fighter("A", 0.0, 0.0);
    let mut scene = arena.start(&striker_source("A", "damage: 5"));
    scene.tap(&[Attack]).wait(25).tap(&[Attack]);
    let broke_on_each_hit = scene.filter_map_events(|kind| match kind {
        EventKind::BlockHit { broken, .. } => Some(*broken),
        _ => None,
    });
    assert_eq!(broke_on_each_hit, [false, true]);

    let ticks_broken =
        scene.wait_until(|scene| scene.simulation.terrain(&scene.world).block_health(0) == 8);
    assert_eq!(ticks_broken, 100);

    // The block is solid again, so it stops the fighter, whose right side is 7 pixels from its
    // middle.
    scene.hold(30, [&[Right]]);
    assert_eq!(scene.position(0).x, 13.0);
}
