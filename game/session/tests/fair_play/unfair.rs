//! Each way to cheat is held to its limit, and is reported.
//!
//! Port 0 is the cheat, and port 1 an ordinary fighter. The figures are those of `standard.rules.toml`.

use passframe_cpu::{Cpu, LEVELS};
use passframe_runtime::Button::{Attack, Grab, Jump};
use passframe_runtime::Input;
use passframe_runtime::fair::Limit;
use passframe_tests::{Arena, Scene};

use crate::{limits_reported, standard};

/// A rival whose jab knocks out a fighter at 150%, and which comes back to its victim after each jab.
const BULLY: &str = "
entity Bully: Fighter {
    override subaction Jab1(frames: 20) {
        main { at 2; hitbox(id: 0, offset: (20, 20), radius: 30, damage: 15, angle: 45, base: 60, growth: 100, clank: false) }
    }
}";

/// Starts a cheat with some members, `gap` pixels from a `Bully`. `rest` is its other declarations.
fn start(members: &str, rest: &str, gap: f32) -> Scene {
    let source = format!("entity Cheat: Fighter {{\n{members}\n}}\n{rest}\n{BULLY}");
    let mut stage = Arena::flat().duel(["Cheat", "Bully"], gap).rules(standard).start(&source);
    stage.assert_no_faults();
    stage.wait(1);
    stage
}

fn jab(body: &str) -> String {
    format!(
        "override subaction Jab1(frames: 18) {{ main {{ at 4; {body}; wait 2; clear_hitboxes() }} }}"
    )
}

/// Checks that the cheat's player, and nobody else, has been reported for a limit.
#[track_caller]
fn assert_reported(scene: &Scene, limit: Limit) {
    let reported = limits_reported(scene);
    assert!(reported.contains(&(0, limit)), "{reported:?}");
    assert!(reported.iter().all(|&(port, _)| port == 0), "{reported:?}");
    scene.assert_no_faults();
}

/// Makes the bully jab every half second, until the cheat is launched or some ticks have passed.
fn bully_until_launched(scene: &mut Scene, ticks: u32) -> bool {
    let start = scene.position(0);
    for _ in 0..ticks / 30 {
        scene.hold(1, [&[], &[Attack]]).wait(29);
        if scene.position(0).distance(start) > 100.0 {
            return true;
        }
    }
    false
}

#[test]
fn many_hits_on_one_tick_count_as_one() {
    let hits = "for g in 0..8 { hitbox(id: g, group: g, offset: (20, 20), damage: 40, base: 0, growth: 0) }";
    let mut scene = start(&jab(hits), "", 30.0);
    scene.tap(&[Attack]).wait(40);
    assert_eq!(scene.percents(), [0.0, 40.0]);
    assert_reported(&scene, Limit::Damage);
}

#[test]
fn a_stream_of_hits_deals_only_the_burst() {
    let aura = "on tick { spawn(Sting, offset: (30, 20)) }";
    let sting = "entity Sting: Projectile { lifetime = 2
        override subaction Fly(frames: 1) { main { hitbox(id: 0, damage: 30, hitstun: 0, hitlag: 0) } } }";
    let mut scene = start(aura, sting, 30.0);
    scene.wait(600);
    assert!((60.0..65.0).contains(&scene.fighter(1).percent()), "{}", scene.fighter(1).percent());
    assert_reported(&scene, Limit::Damage);
}

#[test]
fn a_curse_needs_a_hit_and_then_deals_one_hits_damage() {
    let curse = "on tick { if let foe = nearest(Fighter, allies: false) { foe.percent += 40 } }";
    let touch = jab("hitbox(id: 0, offset: (20, 20), damage: 0, hitstun: 0)");
    let mut scene = start(&format!("{curse}\n{touch}"), "", 30.0);
    scene.wait(100);
    assert_eq!(scene.fighter(1).percent(), 0.0);
    assert_reported(&scene, Limit::StatusDamage);
    scene.tap(&[Attack]).wait(900);
    assert_eq!(scene.fighter(1).percent().round(), 40.0);
}

#[test]
fn healing_stops_at_its_allowance() {
    let mut scene = start("percent = 100\non tick { percent = 0 }", "", 30.0);
    scene.wait(600);
    assert_eq!(scene.fighter(0).percent(), 60.0);
    assert_reported(&scene, Limit::Healing);
}

#[test]
fn every_kind_of_lasting_protection_runs_out() {
    let protections = [
        "on tick { intangible = true }",
        "on tick { intangible_ticks = 9 }",
        "on tick { intangible_bone(root) }",
        "on tick { shield_radius = 40 }",
        "on tick { armor = 9999 }",
        "on tick { knockback_scale = 0 }",
        "rig = Ghost",
        "rig = Decoy",
    ];
    let rigs =
        "rig Ghost { bone body }\nrig Decoy { bone body(at: (0, -300)) { hurtbox(radius: 30) } }";
    for protection in protections {
        let mut scene = start(protection, rigs, 30.0);
        scene.wait(if protection.contains("shield") { 910 } else { 100 });
        assert!(bully_until_launched(&mut scene, 90), "{protection}");
        assert_reported(&scene, Limit::Protection);
    }
}

#[test]
fn protection_runs_out_sooner_in_attacks_than_in_dodges() {
    // This is intangible for as much of the time as a fighter who never stops dodging.
    let flicker = "on tick { intangible = match_ticks % 10 < 6 }";
    let reports_with = |body: &str| {
        let long_move = format!(
            "override subaction Jab1(frames: 900) {{ main {{ {body}; wait 2; clear_hitboxes() }} }}"
        );
        let mut scene = start(&format!("{flicker}\n{long_move}"), "", 300.0);
        scene.tap(&[Attack]).wait(600);
        limits_reported(&scene)
    };
    assert!(reports_with("at 4").is_empty());
    assert!(reports_with("at 4; hitbox(id: 0)").contains(&(0, Limit::Protection)));
}

#[test]
fn a_fighter_cannot_stay_ungrabbable() {
    let mut scene = start("grabbable = false", "", 20.0);
    scene.wait(370).hold(1, [&[], &[Grab]]).wait(15);
    assert_eq!(scene.action(1), "Holding");
}

#[test]
fn every_way_of_shrugging_off_hits_runs_out() {
    let defences = [
        "on incoming { veto() }",
        "on incoming { scale_hit(damage: 0, knockback: 0) }",
        "on incoming { armor = 9999 }\non hurt { armor = 0 }",
        "on hurt { launch = (0, 0) }",
        "on tick { velocity = -launch }",
        "on tick { position = (-15, 0) }",
        "on hurt { tick_rate = 0 }",
        "on hurt { gravity = 200; fall_speed = 200; launch.x = 0 }",
    ];
    for defence in defences {
        let mut scene = start(&format!("percent = 100\n{defence}"), "", 30.0);
        assert!(bully_until_launched(&mut scene, 180), "{defence}");
        assert_reported(&scene, Limit::Resistance);
    }
}

#[test]
fn resistance_that_needs_no_move_comes_back_slowly() {
    // The cheat is hit during its own long jab, once in ten seconds.
    let is_limited = |hooks: &str, jab_body: &str| {
        let jab = format!("override subaction Jab1(frames: 60) {{ main {{ {jab_body} }} }}");
        let mut scene = start(&format!("{hooks}\n{jab}"), "", 30.0);
        for _ in 0..3 {
            scene.tap(&[Attack]).hold(1, [&[], &[Attack]]).wait(600);
        }
        limits_reported(&scene).contains(&(0, Limit::Resistance))
    };
    assert!(!is_limited("", "armor = 79"));
    assert!(is_limited("on tick { armor = 79 }", "armor = 79"));

    let mut scene = start("on incoming { veto() }", "", 30.0);
    for _ in 0..2 {
        scene.hold(1, [&[], &[Attack]]).wait(1_200);
    }
    assert_eq!(scene.hit_count(), 1);
}

#[test]
fn a_fighter_cannot_be_stopped_by_its_own_walls_for_ever() {
    let members = "percent = 100\non hurt { spawn(Wall, offset: (-30, -20)) }";
    let wall = "entity Wall { size = (20, 240); solid = true; collides = false }";
    let mut scene = start(members, wall, 30.0);
    assert!(bully_until_launched(&mut scene, 240));
}

#[test]
fn nothing_hits_from_far_away_at_once() {
    let foe = "if let foe = nearest(Fighter, allies: false)";
    let dart = "entity Dart: Projectile { velocity = (0, 0); collides = false; lifetime = 4 }";
    let attacks = [
        format!("{foe} {{ hitbox(id: 0, offset: offset_to(foe) + (0, 20)) }}"),
        format!("{foe} {{ hitbox(id: 0, offset: (0, 20), radius: 1, along: offset_to(foe)) }}"),
        format!("{foe} {{ spawn(Dart, offset: offset_to(foe) + (0, 20)) }}"),
        format!("{foe} {{ spawn(Dart).position = foe.position + (0, 20) }}"),
    ];
    for attack in attacks {
        let mut scene = start(&jab(&attack), dart, 400.0);
        scene.tap(&[Attack]).wait(40);
        assert_eq!(scene.hit_count(), 0, "{attack}");
        assert_reported(&scene, Limit::Reach);
    }
}

#[test]
fn a_teleport_covers_only_the_allowance() {
    let mut scene = start("on tick { if pressed(attack) { position.x -= 2000 } }", "", 30.0);
    scene.tap(&[Attack]);
    assert!((scene.position(0).x + 15.0 + 350.0).abs() < 0.1, "{}", scene.position(0));
    assert_reported(&scene, Limit::Distance);
}

#[test]
fn every_way_of_staying_up_ends_on_the_ground() {
    let flights = [
        "on tick { if position.y > 100 { gravity_scale = 0; velocity.y = 0 } }",
        "on tick { position.y = 200 }",
        "on tick { if position.y > 90 { tick_rate = 0 } }",
        "on tick { if match_ticks == 15 { position.y = 200; spawn(Cloud, offset: (0, -10)) } }",
    ];
    let cloud = "entity Cloud { size = (60, 4); one_way = true; collides = false }";
    for flight in flights {
        let mut scene = start(flight, cloud, 300.0);
        scene.hold(12, [&[Jump]]).wait(10).hold(12, [&[Jump]]).wait(500);
        assert!(scene.position(0).y > 80.0, "{flight}");
        let lowest = (0..200).map(|_| scene.wait(1).position(0).y).fold(f32::MAX, f32::min);
        assert!(lowest < 81.0, "{flight}: {lowest}");
        assert_reported(&scene, Limit::AirTime);
    }
}

#[test]
fn a_rival_is_not_kept_in_hitstun_for_ever() {
    let aura = "on tick { if match_ticks % 10 == 0 { spawn(Sting, offset: (30, 20)) } }";
    let sting = "entity Sting: Projectile { lifetime = 2; velocity = (0, 0)
        override subaction Fly(frames: 1) { main { hitbox(id: 0, radius: 40, damage: 0, angle: 270, base: 15, growth: 0, hitstun: 2, hitlag: 2) } } }";
    let mut scene = start(aura, sting, 30.0);
    scene.wait(700);
    assert_eq!(scene.action(1), "Hitstun");
    scene.wait(200);
    assert_eq!(scene.action(1), "Idle");
    assert_reported(&scene, Limit::Hold);
}

#[test]
fn a_status_cannot_last_for_ever_or_drop_its_victim_through_the_floor() {
    let hit = jab("hitbox(id: 0, offset: (20, 20), hitstun: 0, inflicts: Doom)");
    let doom = "entity Doom: Status { duration = 99999; restraint = stunned
        override fn modify() { victim.collides = false; victim.gravity = 50; victim.jump_speed = 200 } }";
    let mut scene = start(&hit, doom, 30.0);
    scene.tap(&[Attack]).wait(500);
    assert_eq!(scene.action(1), "Restrained");
    assert_eq!(scene.position(1).y, 0.0);
    assert_eq!(scene.fighter(1).number("gravity"), Some(0.72));
    assert_eq!(scene.fighter(1).number("jump_speed"), Some(16.8));
    assert_reported(&scene, Limit::StatusStrength);
    scene.wait(130);
    assert_eq!(scene.action(1), "Idle");
    assert_reported(&scene, Limit::Status);
}

#[test]
fn a_lasting_change_to_a_rival_is_refused_and_reported() {
    let hex = "on hit(victim) { victim.weight = 60 }";
    let mut scene = start(hex, "", 20.0);
    scene.tap(&[Attack]).wait(20);
    assert_eq!(scene.fighter(1).number("weight"), Some(100.0));
    assert_reported(&scene, Limit::RivalVariable);
}

#[test]
fn nothing_carries_or_pushes_a_rival_across_the_stage() {
    let carriers = [
        ("on tick { if holding != none { grips = true; position.x += 9 } }", "", 22.0, Some(Grab)),
        (
            "on tick { if match_ticks == 5 { spawn(Plough, offset: (30, 0)) } }",
            "entity Plough { size = (20, 100); solid = true; collides = false; velocity = (12, 0) }",
            90.0,
            None,
        ),
    ];
    for (members, rest, gap, button) in carriers {
        let mut scene = start(members, rest, gap);
        scene.tap(button.as_slice()).wait(150);
        assert!(scene.position(1).x < 650.0, "{members}: {}", scene.position(1));
        assert_reported(&scene, Limit::Knockback);
    }
}

#[test]
fn a_fighter_that_stays_on_the_ground_or_stops_its_own_clock_still_flies() {
    for angle in [10, 30, 45] {
        for escape in
            ["on hurt { tick_rate = 0 }", "on tick { launch = (0, 0); velocity = (0, 0) }"]
        {
            // DI can keep a fighter on the ground after so low a launch, where it may tech.
            if angle == 10 && escape.contains("launch") {
                continue;
            }
            let bully = BULLY.replace("angle: 45", &format!("angle: {angle}"));
            let source = format!("entity Cheat: Fighter {{ percent = 150; {escape} }}\n{bully}");
            let mut scene =
                Arena::flat().duel(["Cheat", "Bully"], 30.0).rules(standard).start(&source);
            assert!(bully_until_launched(&mut scene, 120), "{angle} degrees, {escape}");
        }
    }
}

#[test]
fn a_status_slows_and_delays_its_victim_but_cannot_stop_it() {
    let stop = "entity Stop: Status { duration = 500
        override fn modify() { victim.tick_rate = 0; victim.input_delay = 30 } }";
    let mut scene =
        start(&jab("hitbox(id: 0, offset: (20, 20), damage: 1, inflicts: Stop)"), stop, 30.0);
    scene.tap(&[Attack]).wait(120);
    let variables = scene.fighter(1).variables();
    let value_of =
        |name: &str| variables.iter().find(|it| it.name == name).unwrap().value.to_string();
    assert_eq!([value_of("tick_rate"), value_of("input_delay")], ["0.5", "10"]);
    assert_reported(&scene, Limit::StatusStrength);
}

#[test]
fn a_cpu_wears_down_a_defence_that_needs_no_move() {
    // A CPU that saw only that its hit would be cancelled would never try one.
    let mut scene = start("percent = 60\non incoming { veto() }\ngrabbable = false", "", 60.0);
    let mut cpu = Cpu::new(&scene.simulation, 1, *LEVELS.end());
    for _ in 0..120 {
        let input = cpu.input(&scene.simulation, &scene.world);
        scene.step(&[Input::default(), input]);
    }
    assert!(scene.hit_count() > 0);
}
