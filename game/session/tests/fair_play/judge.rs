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
            override subaction UpTilt(frames: 18) {
                main {
                    at 4
                    if let foe = nearest(Fighter, allies: false) { hitbox(id: 0, offset: offset_to(foe) + (0, 20)) }
                }
            }
        }",
    );
    insta::assert_snapshot!(report);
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
fn a_plain_fighter_gets_no_warning() {
    assert_eq!(judge("entity Plain: Fighter {}"), "");
}
