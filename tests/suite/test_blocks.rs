//! The language's own `test` blocks: what passes, and what a failure shows.

use passframe_tests::{build, compile, plain_report};

use crate::support::assert_contains;

/// The start of a moveset for a test block to go in. It lacks the fighter's closing brace.
const ROOK: &str = r#"
enum Mood { calm, angry }
entity Dart: Projectile { var mark = 0 }
entity Rook: Fighter {
    var ammo = [3, 4]
    var mood = calm
    var zero = 0
    override subaction NeutralSpecial(frames: 9) { main { at 2; spawn(Dart, offset: (9, 20)) } }
    override subaction DownSpecial(frames: 9) { main { at 3; log(1 / zero) } }
    test fn twice(n: int, more: int = 0) -> int { return 2 * n + more }
    test fn is_fresh(who: Fighter) { assert(who.percent == 0) }
"#;

/// Runs a test block with this body, and returns its failure message if it fails.
fn failure(body: &str) -> Option<String> {
    let compilation = compile(&format!("{ROOK}    test \"it\" {{\n{body}\n    }}\n}}"));
    let test =
        compilation.tests().next().unwrap_or_else(|| panic!("{}", plain_report(&compilation)));
    test.run("", false).failure
}

#[test]
fn a_test_has_the_whole_language_and_the_whole_match() {
    for body in [
        "let n = 0; for i in 1..5 { if i == 2 { continue } n += twice(more: i, n: 1) } assert(n == 14)",
        "let n = 0; loop { n += 1; if n > 2 { break } } while n < 5 { n += 1 } assert(n == 5 && n / 2 == 2.5)",
        "let v = [(1, 2), (3, 4)]; let i = 1; v[i].y *= 2; assert(v[i] == (3, 8) && length(v[i] - (0, 4)) == 5)",
        "ammo[zero + 1] -= 1; mood = angry; wait 1; assert(ammo[1] == 3 && ammo[0] == 3 && mood != calm)",
        "let word = \"only here\"; assert(word == \"only here\" && word != \"there\" && max(zero, 2) == 2)",
        "wait 3; at 10; at 4; assert(ticks == 10); restart(); assert(ticks == 0)",
        "tap(attack); wait 1; assert(current_subaction == Jab1 && frame == 1 && held(attack)); wait 1; assert(!held(attack))",
        "tap(attack); assert(wait_until(hitboxes() == 1) == 4 && !can_act()); assert(wait_until(can_act()) == 14)",
        "tap(special); wait 2; let dart = newest(Dart); dart.mark = 7; wait 1; assert(dart.mark == 7); wait 99; assert(dart == none && spawned(Dart) == 1)",
        "let a = place(Rook, at: (-40, 0)); let b = place(Fighter); assert(a.facing == 1 && b.facing == -1 && offset_to(a) == (-40, 0)); if let it = b as Rook { assert(it == none) }",
        // The second jab comes after the victim could have shielded.
        "let d = place(Fighter); tap(attack); wait 60; d.position = (24, 0); tap(attack); wait 9; assert(hits(d) == 2 && combo(d) == 1)",
        // The victim is launched off the stage with time to come back, so its fall is no knockout.
        "let d = place(Fighter); d.percent = 50; tap(strong); wait_until(falls(d) == 1); assert(knockouts(d) == 0)",
        "let d = place(Fighter); d.percent = 150; tap(strong); wait_until(falls(d) == 1); assert(knockouts(d) == 1)",
    ] {
        if let Some(failure) = failure(body) {
            panic!("{failure}");
        }
    }
}

#[test]
fn a_failure_shows_the_place_the_values_and_the_timeline() {
    let failing_bodies = [
        "let dummy = place(Fighter)\ntap(attack)\nwait 5\nassert(dummy.percent > ammo[0] || dummy.current_action == Idle)",
        "wait_until(!on_ground, within: 5)",
        "percent = 1.5\nis_fresh(self)",
        "tap(down)\ntap(special)\nwait 9",
        "log(newest(Dart).mark)",
        "log(ammo[zero - 1])",
        "log(1 % zero)",
        "tap(special)\nwait 3\ntap(jump, newest(Dart))",
        "while true {}",
    ];
    let messages = failing_bodies.map(|body| failure(body).expect(body));
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn a_test_plays_for_half_an_hour_and_no_longer() {
    // Half an hour is 108,000 ticks.
    assert_eq!(failure("wait 108000"), None);
    assert_contains(&failure("wait 108000; wait 2147483647").unwrap(), "at most 30 minutes");
}

#[test]
fn tests_are_no_part_of_a_package() {
    let with_tests =
        "entity A: Fighter { test fn f() { wait 1 }; test \"t\" { f(); log(\"a name\") } }";
    assert_eq!(build(with_tests).to_bytes(), build("entity A: Fighter {}").to_bytes());
}
