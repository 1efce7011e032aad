//! Matches on a bundled stage: hit groups, the order of hooks, stocks and platforms.
//!
//! A hit group is a set of hitboxes that share one memory of whom they have hit.

use passframe_runtime::Button::{Attack, Down, Grab, Jump, Left, Special};
use passframe_runtime::{MatchConfig, Outcome};
use passframe_tests::{Scene, build, build_bundled, find_kind, link};

/// Sets up two Mallets on the stage `islet`, after `edit` has changed the configuration.
fn two_mallets(edit: impl FnOnce(&mut MatchConfig)) -> Scene {
    let program = link([&build_bundled("mallet")]);
    let stage = passframe_stages::bundled("islet").unwrap();
    let mut config = MatchConfig::new(stage, [find_kind(&program, "Mallet"); 2]);
    edit(&mut config);
    Scene::new(program, config)
}

/// Starts the source's fighters `Left` and `Right`, face to face and within reach of a jab.
fn duel(source: &str) -> Scene {
    let program = link([&build(source)]);
    let fighters = ["Left", "Right"].map(|name| find_kind(&program, name));
    let mut scene = Scene::duel(program, fighters, 24.0);
    scene.wait(1);
    scene
}

/// Lists the damage of each hit of one jab, on a victim whose armor keeps it in place. `jab` is the
/// subaction's source after its name. It can call `strike(id)`, whose hitbox does `1 + id` damage.
fn jab_damages(jab: &str) -> Vec<f32> {
    let mut scene = duel(&format!(
        "fn strike(id: int = 0) {{ hitbox(id: id, offset: (20, 20), damage: 1 + id, hitlag: 0) }}
         entity Left: Fighter {{ override subaction Jab1{jab} }}
         entity Right: Fighter {{ armor = 999 }}"
    ));
    scene.tap(&[Attack]).wait(20);
    scene.hit_damages()
}

#[test]
fn a_group_hits_each_victim_once_until_it_forgets() {
    for (jab, expected) in [
        ("(frames: 9) { main { strike(2); strike(1); wait 2; strike(1) } }", &[2.0][..]),
        ("(frames: 9) { main { strike(); wait 2; clear_hitboxes(); strike() } }", &[1.0, 1.0]),
        (
            "(frames: 9) { main { strike(); hitbox(id: 1, offset: (20, 20), group: 1) } }",
            &[1.0, 5.0],
        ),
        ("(frames: 3, looping: true) { main { strike() } }", &[1.0]),
        ("(frames: 9, looping: true) { main { at 2; strike() } }", &[1.0, 1.0, 1.0]),
        (
            "(frames: 9) { main { strike(); wait 2; pass B } } subaction B(frames: 9) { main { strike() } }",
            &[1.0],
        ),
        (
            "(frames: 9) { main { strike(); wait 2; play B } } subaction B(frames: 9) { main { strike() } }",
            &[1.0, 1.0],
        ),
        ("(frames: 99) { main { speed(16); at 3; strike(); wait 1; clear_hitboxes() } }", &[1.0]),
    ] {
        assert_eq!(jab_damages(jab), expected, "{jab}");
    }
}

#[test]
fn every_attackers_hook_runs_before_any_victims() {
    let mut scene = duel(
        r#"entity Left: Fighter {
               on hit { log("hit") }
               on hurt { log("hurt") }
               override subaction Jab1(frames: 9) { main { hitbox(id: 0, offset: (20, 20), clank: false) } }
           }
           entity Right: Left {}"#,
    );
    scene.hold(1, [&[Attack], &[Attack]]).wait(4);
    assert_eq!(scene.logs(), ["hit", "hit", "hurt", "hurt"]);
}

#[test]
fn a_counter_vetoes_the_hit_and_its_frame_1_strikes_back() {
    let mut scene = duel(
        "entity Left: Fighter {}
         entity Right: Fighter {
             var stored = 0.0
             on incoming(damage) { veto(); stored = damage; goto Attack(Riposte) }
             subaction Riposte(frames: 9) {
                 main { hitbox(id: 0, offset: (20, 20), damage: stored * 10); wait 1; clear_hitboxes() }
             }
         }",
    );
    scene.tap(&[Attack]).wait(9);
    // The riposte does ten times the jab's 2 damage.
    assert_eq!(scene.percents(), [20.0, 0.0]);
}

#[test]
fn a_press_in_hitlag_is_taken_once() {
    let mut scene = duel(
        "entity Left: Fighter {
             override subaction Jab1(frames: 40) {
                 main {
                     hitbox(id: 0, offset: (20, 20), damage: 40)
                     loop { wait 1; if take(grab) { log(frame) } }
                 }
             }
         }
         entity Right: Fighter {}",
    );
    scene.tap(&[Attack]).tap(&[Grab]).wait(40);
    assert_eq!(scene.logs(), ["2"]);
}

#[test]
fn falling_costs_a_stock_and_the_last_one_the_match() {
    let mut scene = two_mallets(|config| config.rules.stocks = 2);
    scene.hold(150, [&[Left]]);
    assert_eq!(scene.stocks(0), 1);
    assert_eq!(scene.world.outcome(), None);

    scene.hold(400, [&[Left]]);
    assert_eq!(scene.world.outcome(), Some(Outcome::Winner(1)));
}

#[test]
fn a_platform_is_jumped_through_landed_on_and_dropped_through() {
    let mut scene = two_mallets(|_| {});
    // Port 0 starts under a platform that is 82 pixels up.
    scene.hold(15, [&[Jump]]).wait(55);
    assert_eq!(scene.position(0).y, 82.0);
    scene.hold(70, [&[Down]]);
    assert_eq!(scene.position(0).y, 0.0);
}

#[test]
fn a_special_needs_only_an_enter_block() {
    let mut scene = duel(
        "entity Left: Fighter {
             override action NeutralSpecial { enter { play Wave } }
             subaction Wave(frames: 5) {}
         }
         entity Right: Fighter {}",
    );
    scene.hold(5, [&[Special], &[Special]]);
    assert_eq!(scene.subaction(0), "Wave");
    assert_eq!(scene.subaction(1), "NeutralSpecial");
    scene.wait(1);
    assert_eq!(scene.action(0), "Idle");
}
