//! Frame data, checked against figures that are worked out from the source and the rules.

mod exploration;
mod sweet_spots;

use std::sync::LazyLock;

use passframe_frames::{ActiveKind, FrameData, Move, measure};
use passframe_tests::{build, compile, find_kind, link};

use crate::support::assert_contains;

/// The start of a fighter with one move of each kind. It lacks its closing brace, so that a test
/// can add members.
const PROBE: &str = r#"entity Probe: Fighter {
    /// A plain
    /// poke.
    override subaction ForwardTilt(frames: 30) {
        main {
            at 3; armor = 50
            at 6; armor = 0; hitbox(id: 0, offset: (20, 20), damage: 12, angle: 45, base: 40, growth: 100)
            at 8; hitbox(id: 0, offset: (20, 20), damage: 6)
            at 11; clear_hitboxes()
            at 25; interruptible = true
        }
    }
    override subaction UpTilt(frames: 20) { main { speed(1/2); at 4; hitbox(id: 0, offset: (0, 90), damage: 30, angle: 90); wait 1; clear_hitboxes() } }
    override subaction DownTilt(frames: 40) { main { repeat 3 { hitbox(id: 0, offset: (15, 20), radius: 30, damage: 2, set_knockback: 1, base: 0); wait 2; clear_hitboxes(); wait 1 } } }
    override subaction NeutralAir(frames: 30) { main { landing_lag = 15; at 5; hitbox(id: 0, damage: 10); at 9; clear_hitboxes(); at 20; autocancel = true } }
    override subaction DownSpecial(frames: 9, looping: true) {}
    override action ForwardSpecial { enter { goto Idle } }
"#;

/// Measures the entity `Probe` of a source. The error is the message of a script fault.
fn measure_source(source: &str) -> Result<FrameData, String> {
    let program = link([&build(source)]);
    measure(&program, find_kind(&program, "Probe")).map_err(|fault| fault.to_string())
}

/// [`PROBE`]'s frame data, measured once for all tests.
static PROBE_DATA: LazyLock<FrameData> =
    LazyLock::new(|| measure_source(&format!("{PROBE}}}")).unwrap());

#[track_caller]
fn find_move<'a>(data: &'a FrameData, name: &str) -> &'a Move {
    data.moves.iter().find(|candidate| candidate.name == name).expect("the move was measured")
}

/// Lists the first frame, the last frame and the damage of each of a move's active windows.
fn active_windows(measured: &Move) -> Vec<(u32, u32, f32)> {
    let windows = measured.active.iter();
    windows.map(|window| (window.frames.first, window.frames.last, window.damage)).collect()
}

#[test]
fn each_figure_of_a_ground_attack_is_as_the_source_and_the_rules_say() {
    let tilt = find_move(&PROBE_DATA, "ForwardTilt");
    assert_eq!(active_windows(tilt), [(6, 7, 12.0), (8, 10, 6.0)]);
    assert_eq!(tilt.startup, Some(6));
    assert_eq!(tilt.total, Some(30));
    assert_eq!(tilt.first_actionable, Some(25));
    assert_eq!(tilt.damage, Some(12.0));
    assert_eq!(tilt.armored[0].first, 3);
    assert_eq!(tilt.armored[0].last, 5);
    assert_eq!(tilt.description.as_deref(), Some("A plain poke."));
    // Shield stun is floor(12 * 0.45 + 2), and 18 frames lie between frames 6 and 25.
    assert_eq!(tilt.on_shield, Some(7 - 18));
}

#[test]
fn a_slowed_move_is_counted_in_ticks() {
    let slowed = find_move(&PROBE_DATA, "UpTilt");
    assert_eq!(active_windows(slowed), [(7, 8, 30.0)]);
    assert_eq!(slowed.total, Some(40));
}

#[test]
fn a_move_that_misses_a_grounded_dummy_is_measured_on_one_in_the_air() {
    let overhead = find_move(&PROBE_DATA, "UpTilt");
    assert_eq!(overhead.on_shield, None);
    assert!(overhead.ko_percent.is_some());
}

#[test]
fn the_hits_of_a_multi_hit_move_add_up() {
    let flurry = find_move(&PROBE_DATA, "DownTilt");
    assert_eq!(flurry.active.len(), 3);
    assert_eq!(flurry.damage, Some(6.0));
    assert_eq!(flurry.ko_percent, None);
}

#[test]
fn an_aerial_has_landing_lag_and_an_autocancel_window() {
    let aerial = find_move(&PROBE_DATA, "NeutralAir");
    assert_eq!(aerial.landing_lag, Some(15));
    assert_eq!(aerial.autocancel[0].first, 20);
    assert_eq!(aerial.on_shield, Some(6 - 16));
}

#[test]
fn a_command_a_beam_and_wind_are_measured() {
    let data = measure_source(
        "command wave = down, down + forward, forward, attack
        entity Probe: Fighter {
            override fn try_commands() { if take(wave) { goto Attack(Beam) } }
            subaction Beam(frames: 20) {
                main { at 6; hitbox(id: 0, offset: (150, 20), along: (90, 0), radius: 3, damage: 11); at 8; clear_hitboxes() }
            }
            override subaction UpTilt(frames: 20) {
                main { at 3; hitbox(id: 0, offset: (30, 20), box: (60, 40), wind: true); at 9; clear_hitboxes() }
            }
        }",
    )
    .unwrap();

    let beam = data.moves.iter().find(|measured| measured.subactions == ["Beam"]).unwrap();
    assert_eq!(beam.input, "down, down + forward, forward, attack");
    assert_eq!(active_windows(beam), [(6, 7, 11.0)]);
    assert_eq!(beam.damage, Some(11.0));

    let gust = find_move(&data, "UpTilt");
    assert_eq!(gust.active[0].kind, ActiveKind::Wind);
    assert_eq!(gust.ko_percent, None);
}

#[test]
fn inherited_follow_ups_projectiles_throws_and_grabs_are_measured() {
    assert_eq!(find_move(&PROBE_DATA, "Jab2").input, "attack again in Jab1");
    assert_eq!(find_move(&PROBE_DATA, "NeutralSpecial").active[0].kind, ActiveKind::Projectile);
    assert_eq!(active_windows(find_move(&PROBE_DATA, "BackThrow")), [(16, 16, 10.0)]);
    assert_eq!(find_move(&PROBE_DATA, "Grab").damage, None);
}

#[test]
fn an_endless_move_has_no_total_and_an_empty_one_is_left_out() {
    let endless = find_move(&PROBE_DATA, "DownSpecial");
    assert_eq!(endless.total, None);
    assert_eq!(endless.description, None);
    assert!(PROBE_DATA.moves.iter().all(|measured| measured.name != "ForwardSpecial"));
}

#[test]
fn a_test_block_agrees_on_the_ko_percent_to_the_point() {
    let ko = find_move(&PROBE_DATA, "ForwardTilt").ko_percent.unwrap();
    let compilation = compile(&format!(
        "{PROBE} test \"ko\" {{
            let dummy = place(Fighter, at: (0, 0))
            for extra in 0..2 {{
                restart(); position = (-20, 0); dummy.position = (0, 0); dummy.percent = {ko} - 1 + extra
                tap(right); tap(attack); wait 200
                assert(knockouts(dummy) == extra)
            }}
        }} }}"
    ));
    let test = compilation.tests().next().unwrap();
    if let Some(failure) = test.run("", false).failure {
        panic!("{failure}");
    }
}

#[test]
fn a_fault_is_reported() {
    let faulty_jab = "override subaction Jab1 { main { log(1 / charge) } }";
    let fault = measure_source(&format!("{PROBE}{faulty_jab}}}")).unwrap_err();
    assert_contains(&fault, "subaction Jab1, frame 1: division by zero");
}

#[test]
fn an_entity_that_does_nothing_has_no_moves() {
    assert!(measure_source("entity Probe {}").unwrap().moves.is_empty());
}
