//! `passframe check --rules`

mod support;

use support::{folder_with, run, words};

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
    let check = |line| run(folder.path(), &words(line));
    let source = check("check ogre.moves --rules standard");
    assert_eq!(
        (
            source.code,
            check("check ogre.moves").code,
            check("build ogre.moves -o ogre.pfpack").code
        ),
        (1, 0, 0)
    );
    insta::assert_snapshot!(source.err + &source.out);

    for line in
        ["check ogre.moves --rules standard --json", "check ogre.pfpack --rules standard --json"]
    {
        let ran = check(line);
        let records: Vec<serde_json::Value> =
            ran.out.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        let on_line_9 = records.iter().filter(|it| it["line"] == 9 && it["code"] == "E801").count();
        assert_eq!(
            (ran.code, on_line_9, &records.last().unwrap()["fair"]),
            (1, 4, &false.into()),
            "{line}"
        );
    }
}

#[test]
fn a_fighter_within_every_limit_can_still_be_over_the_budget() {
    let rules = "\u{feff}budget = 20\r\n[weight]\r\nmax = 160\r\ncost = 20";
    let folder = folder_with(&[("light.rules.toml", rules.as_bytes())]);
    let check = |name| run(folder.path(), &["check", name, "--rules", "light.rules.toml"]);
    let (light, heavy) = (check("thistle"), check("cairn"));
    assert!(
        light.code == 0
            && light.out.ends_with("Thistle costs 16 of a budget of 20, and keeps to the rules.\n")
    );
    assert!(
        heavy.code == 1
            && heavy.err.starts_with("error[E802]: Cairn costs 27, and the budget is 20")
    );
}
