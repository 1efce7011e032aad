use super::reel::{Fate, Reel};
use super::run::{Dummy, Setup};
use super::{panels, stage};
use crate::tests::Bench;

const SOURCE: &str = r#"entity Rook: Fighter {
    const REACH = 20
    subaction Swing(frames: 20) {
        main {
            at 3
            hitbox(0, radius: 30, damage: 12, angle: 45, base: 40, growth: 100); hitbox(id: 1, offset: (REACH, -2),
                radius: REACH / 2, damage: 1)
            at 12
            clear_hitboxes()
            spawn(Projectile)
        }
        gfx { at 2; intangible = true; at 15; particle("dust") }
    }
    subaction Other: Swing {
        gfx { at 2; sound("swing"); armor = 5; at 9; armor = 0 }
    }
}"#;

fn setup() -> Setup {
    Setup { entity: "Rook".into(), subaction: "Swing".into(), ..Setup::default() }
}

fn reel(bench: &Bench, setup: Setup) -> Reel {
    Reel::new(&bench.built().program, &setup).unwrap()
}

fn story(reel: &Reel) -> Vec<String> {
    let lines = reel.marks.iter().map(|mark| {
        let (lane, until) = (&reel.lanes[mark.lane], mark.until.map(|tick| format!("-{tick}")));
        let (ticks, label) = (format!("{}{}", mark.tick, until.unwrap_or_default()), mark.label());
        format!(
            "{}.{} {ticks} {label}, line {}, {:?}",
            lane.subaction, lane.name, mark.note.line, mark.fate
        )
    });
    lines.collect()
}

#[test]
fn each_event_has_its_lane_its_stamp_its_line_and_its_length() {
    let bench = Bench::with(&[("a.moves", SOURCE)]);
    let reel = reel(&bench, setup());
    assert_eq!(
        story(&reel),
        [
            "Swing.gfx 2-20 intangible, line 12, Played",
            "Swing.main 3-11 hitbox 0, line 6, Played",
            "Swing.main 3-11 hitbox 1, line 6, Played",
            "Swing.main 12 clear_hitboxes, line 9, Played",
            "Swing.main 12 spawn Projectile, line 10, Played",
            "Swing.gfx 15 particle dust, line 12, Played",
        ]
    );
    let intangible =
        |tick: usize| reel.ticks[tick].readings.iter().find(|it| it.name == "intangible").unwrap();
    assert_eq!([0, 1].map(|tick| intangible(tick).value.to_string()), ["false", "true"]);
}

#[test]
fn a_pass_shows_what_is_kept_rebuilt_and_dropped() {
    let bench = Bench::with(&[("a.moves", SOURCE)]);
    assert_eq!(
        story(&reel(&bench, Setup { pass: Some(("Other".into(), 5)), ..setup() })),
        [
            "Swing.gfx 2-5 intangible, line 12, Played",
            "Swing.main 3-11 hitbox 0, line 6, Kept",
            "Swing.main 3-11 hitbox 1, line 6, Kept",
            "Other.gfx 2 sound swing, line 15, Dropped",
            "Other.gfx 2-8 armor = 5, line 15, Rebuilt",
            "Other.gfx 9-20 armor = 0, line 15, Played",
            "Swing.main 12 clear_hitboxes, line 9, Kept",
            "Swing.main 12 spawn Projectile, line 10, Kept",
            "Swing.gfx 15 particle dust, line 12, Dropped",
        ]
    );
}

#[test]
fn a_dummy_flies_by_its_weight_and_percent() {
    let bench = Bench::with(&[("a.moves", &SOURCE.replace("spawn(Projectile)", ""))]);
    let flights = [(100.0, 0.0), (60.0, 200.0), (900.0, 200.0)].map(|(weight, percent)| {
        let dummy = Dummy { distance: 25.0, weight, percent };
        reel(&bench, Setup { has_dummy: true, dummy, ..setup() }).flight
    });
    assert_eq!(
        flights.each_ref().map(|flight| (flight.hits.len(), flight.fall)),
        [(1, None), (1, Some(true)), (1, None)]
    );
    let end = flights[1].path.last().unwrap().0;
    assert!(!passframe_runtime::sandbox::BLAST_ZONE.contains(end), "{end}");
}

#[test]
fn a_drag_changes_only_the_plain_numbers_of_its_own_hitbox() {
    let mut bench = Bench::with(&[("a.moves", SOURCE)]);
    let mut drag = |mark: usize, name, to: &'static [f32]| {
        let (call, names) =
            stage::call(&bench.built().draft, &reel(&bench, setup()).marks[mark]).unwrap();
        bench.edit(move |draft| draft.apply(stage::dragged(&call, &names, name, to)?))
    };
    assert_eq!(
        [
            drag(1, "radius", &[9.0]),
            drag(1, "offset", &[4.0, -0.5]),
            drag(2, "offset", &[1.0, 6.0])
        ],
        [Ok(()), Ok(()), Ok(())]
    );
    assert_eq!(
        drag(2, "radius", &[3.0]).unwrap_err(),
        "Its radius is `REACH / 2`, not a plain number; change it in a.moves, line 6"
    );
    let wanted = SOURCE
        .replace("radius: 30", "radius: 9")
        .replace("100)", "100, offset: (4, -0.5))")
        .replace("-2)", "6)");
    assert_eq!(bench.text("a.moves"), wanted);
}

#[test]
fn every_subaction_of_a_fighter_and_of_the_adventure_can_be_shown() {
    for name in ["mallet", "adventure"] {
        let workshop = crate::Workshop::open(passframe_platform::DISK, name.as_ref()).unwrap();
        let built = workshop.built.as_ref().unwrap();
        for kind in built.program.kinds(0) {
            for (subaction, _) in panels::subactions(built, kind).into_iter().filter(|it| it.1) {
                let setup = Setup {
                    entity: built.program.kind_name(kind).into(),
                    subaction: subaction.into(),
                    ..setup()
                };
                let reel = Reel::new(&built.program, &setup).unwrap();
                let calls = reel
                    .marks
                    .iter()
                    .filter(|mark| mark.note.call.name == "hitbox" && mark.fate == Fate::Played);
                assert!(
                    !reel.ticks.is_empty()
                        && calls.into_iter().all(|mark| stage::call(&built.draft, mark).is_some()),
                    "{subaction}"
                );
            }
        }
    }
}
