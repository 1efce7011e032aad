//! Frame data, against figures worked out from the source and the rules.

mod sweet_spots;

use passframe_frames::{ActiveKind, FrameData, Move, measure};
use passframe_tests::{build, compile, kind, link};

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

fn data(more: &str) -> Result<FrameData, String> {
    let program = link([&build(&format!("{PROBE}{more}}}"))]);
    measure(&program, kind(&program, 0, "Probe")).map_err(|fault| fault.to_string())
}

fn runs(it: &Move) -> Vec<(u32, u32, f32)> {
    it.active.iter().map(|run| (run.frames.first, run.frames.last, run.damage)).collect()
}

#[test]
fn each_figure_is_as_the_source_and_the_rules_say() {
    let data = data("").unwrap();
    let find = |name| data.moves.iter().find(|each| each.name == name);
    let tilt = find("ForwardTilt").unwrap();
    assert_eq!(runs(tilt), [(6, 7, 12.0), (8, 10, 6.0)]);
    assert_eq!(
        (tilt.startup, tilt.total, tilt.first_actionable, tilt.damage),
        (Some(6), Some(30), Some(25), Some(12.0))
    );
    assert_eq!(
        (tilt.armored[0].first, tilt.armored[0].last, tilt.description.as_deref()),
        (3, 5, Some("A plain poke."))
    );
    // Shield stun is floor(12 * 0.45 + 2), and 18 frames lie between frames 6 and 25.
    assert_eq!(tilt.on_shield, Some(7 - 18));

    let slow = find("UpTilt").unwrap();
    assert_eq!((runs(slow), slow.total, slow.on_shield), (vec![(7, 8, 30.0)], Some(40), None));
    assert!(slow.ko_percent.is_some(), "a dummy in the air stands in for one out of reach");
    let flurry = find("DownTilt").unwrap();
    assert_eq!((runs(flurry).len(), flurry.damage, flurry.ko_percent), (3, Some(6.0), None));

    let aerial = find("NeutralAir").unwrap();
    assert_eq!(
        (aerial.landing_lag, aerial.autocancel[0].first, aerial.on_shield),
        (Some(15), 20, Some(6 - 16))
    );
    assert_eq!(find("Jab2").unwrap().input, "attack again in Jab1");
    assert_eq!(find("NeutralSpecial").unwrap().active[0].kind, ActiveKind::Projectile);
    assert_eq!(
        (runs(find("BackThrow").unwrap()), find("Grab").unwrap().damage),
        (vec![(16, 16, 10.0)], None)
    );
    assert_eq!(
        find("DownSpecial").map(|endless| (endless.total, endless.description.clone())),
        Some((None, None))
    );
    assert!(find("ForwardSpecial").is_none());

    // A test in the language agrees on the KO percent, to the point.
    let ko = tilt.ko_percent.unwrap();
    let tested = compile(&format!(
        "{PROBE} test \"ko\" {{
            let dummy = place(Fighter, at: (0, 0))
            for extra in 0..2 {{
                restart(); position = (-20, 0); dummy.position = (0, 0); dummy.percent = {ko} - 1 + extra
                tap(right); tap(attack); wait 200
                assert(knockouts(dummy) == extra)
            }}
        }} }}"
    ));
    tested.tests().next().unwrap().run("", false).failure.inspect(|failure| panic!("{failure}"));
}

#[test]
fn a_fault_is_reported_and_a_fighter_who_does_nothing_has_no_moves() {
    let fault = data("override subaction Jab1 { main { log(1 / charge) } }").unwrap_err();
    assert!(fault.contains("subaction Jab1, frame 1: division by zero"), "{fault}");
    let program = link([&build("entity Rock {}")]);
    assert!(measure(&program, kind(&program, 0, "Rock")).unwrap().moves.is_empty());
}
