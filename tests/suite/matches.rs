//! Whole matches: hit groups, hooks and stocks.

use passframe_runtime::Button::*;
use passframe_runtime::{MatchConfig, Outcome};
use passframe_tests::{LIBRARY, Scene, build, build_with, bundled, kind, link};

fn mallets<const PLAYERS: usize>(change: impl FnOnce(&mut MatchConfig)) -> Scene {
    let program = link([&build_with(&bundled("mallet"), &LIBRARY)]);
    let mut config = MatchConfig::new(
        passframe_stages::bundled("islet").unwrap(),
        [kind(&program, 0, "Mallet"); PLAYERS],
    );
    change(&mut config);
    Scene::new(program, config)
}

/// `Left` and `Right` face each other within arm's reach.
fn duel(source: &str) -> Scene {
    let program = link([&build(source)]);
    let fighters = ["Left", "Right"].map(|name| kind(&program, 0, name));
    let mut scene = Scene::duel(program, fighters, 24.0);
    scene.wait(1);
    scene
}

/// The damage of each hit when `Left`'s jab is this subaction, and `Right` has heavy armor.
fn hits_of(jab: &str) -> Vec<f32> {
    let mut scene = duel(&format!(
        "fn strike(id: int = 0) {{ hitbox(id: id, offset: (20, 20), damage: 1 + id, hitlag: 0) }}
         entity Left: Fighter {{ override subaction Jab1{jab} }}
         entity Right: Fighter {{ armor = 999 }}"
    ));
    scene.hold(1, [&[Attack], &[]]).wait(20).hits()
}

#[test]
fn a_group_hits_each_victim_once_until_it_forgets() {
    for (jab, hits) in [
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
        assert_eq!(hits_of(jab), hits, "{jab}");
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
    assert_eq!(
        scene.hold(1, [&[Attack], &[Attack]]).wait(4).logs(),
        ["hit", "hit", "hurt", "hurt"]
    );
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
    scene.hold(1, [&[Attack], &[]]).wait(9);
    assert_eq!([0, 1].map(|port| scene.fighter(port).percent()), [20.0, 0.0]);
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
    scene.hold(1, [&[Attack], &[]]).hold(1, [&[Grab], &[]]).wait(40);
    assert_eq!(scene.logs(), ["2"]);
}

#[test]
fn falling_costs_a_stock_and_the_last_one_the_match() {
    let mut scene = mallets::<2>(|config| config.rules.stocks = 2);
    scene.hold(150, [&[Left], &[]]);
    assert_eq!((scene.simulation.stocks(&scene.world, 0), scene.world.outcome()), (1, None));
    assert_eq!(scene.hold(400, [&[Left], &[]]).world.outcome(), Some(Outcome::Winner(1)));
}

#[test]
fn a_platform_is_jumped_through_landed_on_and_dropped_through() {
    let mut scene = mallets::<2>(|_| {});
    assert_eq!(scene.hold(70, [&[Jump], &[]]).fighter(0).position().y, 82.0);
    assert_eq!(scene.hold(70, [&[Down], &[]]).fighter(0).position().y, 0.0);
}

#[test]
fn a_special_needs_only_its_enter() {
    let mut scene = duel(
        "entity Left: Fighter {
             override action NeutralSpecial { enter { play Wave } }
             subaction Wave(frames: 5) {}
         }
         entity Right: Fighter {}",
    );
    scene.hold(5, [&[Special], &[Special]]);
    assert_eq!(
        [0, 1].map(|port| scene.fighter(port).subaction()),
        [Some("Wave"), Some("NeutralSpecial")]
    );
    assert_eq!(scene.wait(1).fighter(0).action(), Some("Idle"));
}
