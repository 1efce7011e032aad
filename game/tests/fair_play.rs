//! `passframe check --rules`, which checks a fighter against the rules of fair play.
//!
//! Those rules are a host's limits on a fighter's numbers, and a budget that its strengths must fit
//! in.

mod support;

use support::{folder_with, run};

/// A valid fighter that breaks many limits, four of them on line 9.
const OGRE: &str = "\
rig Tiny { bone body { ellipse(radius: 8); hurtbox(radius: 1) } }

entity Ogre: Fighter { // allow(missing_animations)
    rig = Tiny
    weight = 900
    var power = 500.0

    override subaction Jab1(frames: 18) {
        main { hitbox(id: 0, radius: 900, damage: 999, base: 900) }
    }
    override subaction UpTilt(frames: 18) {
        main {
            at 5
            hitbox(id: 0, radius: power)
            velocity.x = 40
        }
    }
}
";

#[test]
fn it_points_at_each_line_over_a_limit_and_shows_the_cost() {
    let folder = folder_with(&[("ogre.moves", OGRE.as_bytes())]);

    let output = run(&folder, "check ogre.moves --rules standard");

    output.assert_exit_code(1);
    insta::assert_snapshot!(output.stderr + &output.stdout);
}

#[test]
fn an_unfair_fighter_passes_a_check_with_no_rules() {
    let folder = folder_with(&[("ogre.moves", OGRE.as_bytes())]);

    run(&folder, "check ogre.moves").assert_success();
}

#[test]
fn json_gives_the_line_of_a_violation_in_source_and_in_a_package() {
    let folder = folder_with(&[("ogre.moves", OGRE.as_bytes())]);
    run(&folder, "build ogre.moves -o ogre.pfpack").assert_success();

    for path in ["ogre.moves", "ogre.pfpack"] {
        let output = run(&folder, &format!("check {path} --rules standard --json"));

        output.assert_exit_code(1);
        let records = output.json_lines();
        // E801 is a value over a limit.
        let on_line_9 =
            records.iter().filter(|record| record["line"] == 9 && record["code"] == "E801");
        assert_eq!(on_line_9.count(), 4, "{path}");
        assert_eq!(records.last().unwrap()["fair"], false, "{path}");
    }
}

#[test]
fn a_fighter_within_every_limit_can_still_be_over_the_budget() {
    let rules = "\u{feff}budget = 20\r\n[weight]\r\nmax = 160\r\ncost = 20";
    let folder = folder_with(&[("light.rules.toml", rules.as_bytes())]);

    let light = run(&folder, "check thistle --rules light.rules.toml");
    let heavy = run(&folder, "check cairn --rules light.rules.toml");

    light.assert_success();
    let verdict = "Thistle costs 18 of a budget of 20, and keeps to the rules.\n";
    assert!(light.stdout.ends_with(verdict), "{}", light.describe());
    heavy.assert_exit_code(1);
    let error = "error[E802]: Cairn costs 29, and the budget is 20";
    assert!(heavy.stderr.starts_with(error), "{}", heavy.describe());
}
