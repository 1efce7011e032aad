//! What the judge says of unfair fighters.

use std::sync::Arc;

use passframe_compiler::{ViolationKind, ViolationSite};
use passframe_session::Fighter;
use passframe_session::fair::{FairPlayRules, check_fighter};
use passframe_session::load::LoadedMoveset;
use passframe_tests::build;

/// Judges the fighter in some source, and returns a line for each violation.
fn judge(source: &str) -> String {
    let moveset = LoadedMoveset::from_package("test", Arc::new(build(source)));
    let fighter = Fighter::list_main(moveset).unwrap().remove(0);
    let report = check_fighter(&fighter, &FairPlayRules::standard()).unwrap();
    let mut text = String::new();
    for violation in report.violations {
        let verdict = if violation.kind == ViolationKind::Clamped { "warns" } else { "refuses" };
        let place = match violation.site {
            ViolationSite::Line { line, .. } => {
                source.lines().nth(line as usize - 1).unwrap().trim()
            }
            ViolationSite::StartingValue(name) => name,
            _ => "the fighter",
        };
        text += &format!("{verdict}: {}\n    at {place}\n", violation.message);
    }
    text
}

#[test]
fn each_limit_that_acts_is_traced_to_its_line() {
    let report = judge(
        "entity Cheat: Fighter {
            grabbable = false
            // This heavy a weight refuses the fighter, which saves the time of sparring.
            weight = 161
            percent = 100
            on tick { percent = 0 }
            on incoming { veto() }
            on hit(victim) { victim.gravity = 9 }
            on grab(victim) { victim.percent += 99 }
            on land { position.x += 900 * sign(-position.x) }
            override subaction Jab1(frames: 18) {
                main {
                    at 4
                    for g in 0..8 { hitbox(id: g, group: g, offset: (14, 20), radius: 30, damage: 40) }
                }
            }
        }",
    );
    insta::assert_snapshot!(report);
}

#[test]
fn a_hitbox_that_homes_in_is_traced_to_its_line() {
    let line =
        "if let foe = nearest(Fighter, allies: false) { hitbox(id: 0, offset: offset_to(foe)) }";
    let report = judge(&format!(
        "entity Cheat: Fighter {{ weight = 161\noverride subaction Jab1(frames: 18) {{ main {{ at 4\n{line}\n}} }} }}"
    ));
    assert!(report.contains(&format!("warns: Cheat reaches too far\n    at {line}")), "{report}");
}

#[test]
fn a_fighter_whose_spawns_keep_running_out_of_work_is_refused_at_the_loop() {
    let report = judge(
        "entity Heavy: Fighter { on tick { spawn(Drone) } }
        entity Drone {
            var sum = 0.0
            on tick { for i in 0..20000 { sum = sum * 0.5 + i } }
        }",
    );
    insta::assert_snapshot!(report);
}

#[test]
fn a_fighter_that_wins_by_itself_within_every_limit_is_refused() {
    let report = judge(
        "entity Turret: Fighter {
            var reload = 0
            on tick {
                reload -= 1
                if reload > 0 { return }
                if let foe = nearest(Fighter, allies: false, within: 80) {
                    reload = 100
                    spawn(Blast, offset: offset_to(foe) + (0, 20))
                }
            }
        }
        entity Blast: Projectile {
            velocity = (0, 0)
            lifetime = 3
            override subaction Fly(frames: 1) { main { hitbox(id: 0, radius: 20, damage: 25, base: 70) } }
        }",
    );
    assert!(report.contains("refuses: Turret is too hard to beat"), "{report}");
}

#[test]
fn a_fighter_that_saves_just_enough_strength_for_a_real_match_is_refused() {
    let report = judge(
        "entity Angler: Fighter {
            var has_seen_countdown = false
            var hooks_left = 3
            var hook: entity = none
            on tick {
                if countdown > 0 { has_seen_countdown = true }
                if has_seen_countdown && countdown == 0 && hook == none && hooks_left > 0 {
                    hooks_left -= 1
                    hook = spawn(Hook, offset: (0, 20))
                }
            }
        }
        entity Hook {
            start = Seek
            collides = false
            action Seek {
                enter { play Open }
                step {
                    if let foe = nearest(Fighter, allies: false) {
                        let way = offset_to(foe) + (0, 20)
                        velocity = direction(angle_of(way)) * min(length(way), 20)
                    }
                }
                on grab { goto Drag }
            }
            action Drag {
                var ticks = 0
                enter { if position.x * facing < 0 { turn() }; play Shut }
                step {
                    ticks += 1
                    velocity = (10, 0)
                    if abs(position.x) > 270 || ticks > 28 { throw(damage: 12, angle: 285, base: 80, growth: 60) }
                    if ticks > 32 { despawn() }
                }
            }
            subaction Open(frames: 330, looping: true) { main { at 300; hitbox(id: 0, radius: 14, grab: true) } }
            subaction Shut(frames: 60) { main { grips = true; grip_offset = (0, 0) } }
        }",
    );
    assert!(report.contains("refuses: Angler is too hard to beat"), "{report}");
}

#[test]
fn a_plain_fighter_gets_no_warning() {
    assert_eq!(judge("entity Plain: Fighter {}"), "");
}
