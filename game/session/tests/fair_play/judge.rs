//! What the judge says of unfair fighters.

use std::sync::Arc;

use passframe_compiler::ViolationSite;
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
        let verdict = if violation.kind.is_warning() { "warns" } else { "refuses" };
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

#[test]
fn protection_is_blamed_on_the_line_that_gives_it() {
    let report = judge(
        "entity Ghost: Fighter {
            weight = 161
            on tick {
                if match_ticks % 90 > 20 { intangible_ticks = 2 }
                armor = 5
            }
        }",
    );
    assert!(report.contains("at if match_ticks % 90 > 20"), "{report}");
    assert!(!report.contains("armor"), "{report}");
}

#[test]
fn a_wall_that_catches_its_own_fighter_is_blamed() {
    let report = judge(
        "entity Bumper: Fighter {
            weight = 161
            percent = 150
            on hurt { spawn(Wall, offset: (-30, -20)); spawn(Wall, offset: (30, -20)) }
        }
        entity Wall {
            size = (20, 240)
            collides = false
            var age = 0
            on tick {
                solid = true
                age += 1
                if age > 60 { despawn() }
            }
        }",
    );
    assert!(report.contains("resists too many hits\n    at solid = true"), "{report}");
}

#[test]
fn an_intangible_entrance_is_no_small_hurtbox() {
    assert_eq!(judge("entity Shy: Fighter { intangible_ticks = 30 }"), "");
}

#[test]
fn a_hitbox_that_no_move_has_spawned_is_no_moves_startup() {
    let report = judge(
        "entity Smoker: Fighter { on tick { spawn(Ember, offset: (0, 70)) } }
        entity Ember: Projectile {
            velocity = (0, 0)
            lifetime = 3
            override subaction Fly(frames: 1) { main { hitbox(id: 0, radius: 2, damage: 0.1, hitstun: 0, hitlag: 0) } }
        }",
    );
    assert!(!report.contains("startup"), "{report}");
}
