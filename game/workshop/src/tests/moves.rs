//! The Moves tab: recording a move, dragging its hitboxes, and handing its animation to other tabs.

use passframe_platform::DISK;
use passframe_runtime::sandbox::BLAST_ZONE;

use super::harness::Harness;
use crate::build::Build;
use crate::command::TabKind;
use crate::draft::EditResult;
use crate::edits::calls::CallSite;
use crate::tabs::moves::recording::{BlastExit, MoveRecording, PassOutcome};
use crate::tabs::moves::simulation::{DummySetup, MoveSetup, PassSetup};
use crate::tabs::moves::subactions::subactions;
use crate::workshop::Workshop;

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

fn swing_setup() -> MoveSetup {
    MoveSetup { entity: "Rook".into(), subaction: "Swing".into(), ..MoveSetup::default() }
}

fn record(build: &Build, setup: MoveSetup) -> MoveRecording {
    MoveRecording::new(&build.program, &setup).unwrap()
}

/// Describes each event by its lane, its ticks, its label, its line and its outcome.
fn describe_events(recording: &MoveRecording) -> Vec<String> {
    let mut descriptions = Vec::new();
    for event in &recording.events {
        let lane = &recording.lanes[event.lane];
        let ticks = match event.last_tick {
            Some(last_tick) => format!("{}-{last_tick}", event.tick),
            None => event.tick.to_string(),
        };
        let label = event.label();
        descriptions.push(format!(
            "{}.{} {ticks} {label}, line {}, {:?}",
            lane.subaction, lane.name, event.record.line, event.outcome
        ));
    }
    descriptions
}

#[test]
fn each_event_has_its_lane_its_stamp_its_line_and_its_length() {
    let harness = Harness::with_files(&[("a.moves", SOURCE)]);
    let recording = record(harness.build(), swing_setup());
    assert_eq!(
        describe_events(&recording),
        [
            "Swing.gfx 2-20 intangible, line 12, Played",
            "Swing.main 3-11 hitbox 0, line 6, Played",
            "Swing.main 3-11 hitbox 1, line 6, Played",
            "Swing.main 12 clear_hitboxes, line 9, Played",
            "Swing.main 12 spawn Projectile, line 10, Played",
            "Swing.gfx 15 particle dust, line 12, Played",
        ]
    );
    for (tick, expected) in [(1, "false"), (2, "true")] {
        let variables = &recording.tick(tick).variables;
        let intangible = variables.iter().find(|variable| variable.name == "intangible").unwrap();
        assert_eq!(intangible.value.to_string(), expected);
    }
}

#[test]
fn a_pass_shows_what_is_kept_rebuilt_and_dropped() {
    let harness = Harness::with_files(&[("a.moves", SOURCE)]);
    let pass = Some(PassSetup { subaction: "Other".into(), after_tick: 5 });
    assert_eq!(
        describe_events(&record(harness.build(), MoveSetup { pass, ..swing_setup() })),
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
    let harness = Harness::with_files(&[("a.moves", &SOURCE.replace("spawn(Projectile)", ""))]);
    let cases =
        [(100.0, 0.0, None), (60.0, 200.0, Some(BlastExit::Knockout)), (900.0, 200.0, None)];
    for (weight, percent, expected_exit) in cases {
        let dummy = DummySetup { distance: 25.0, weight, percent };
        let setup = MoveSetup { has_dummy: true, dummy, ..swing_setup() };
        let trajectory = record(harness.build(), setup).trajectory;
        assert_eq!(trajectory.hits.len(), 1, "weight {weight}");
        assert_eq!(trajectory.blast_exit, expected_exit, "weight {weight}");
        if expected_exit.is_some() {
            let end = trajectory.path.last().unwrap().position;
            assert!(!BLAST_ZONE.contains(end), "{end}");
        }
    }
}

/// Sets an argument of one of `Swing`'s events, as dragging a hitbox's handle does.
fn drag(harness: &mut Harness, event_index: usize, name: &str, numbers: &[f32]) -> EditResult {
    let recording = record(harness.build(), swing_setup());
    let call = CallSite::find(&harness.build().draft, &recording.events[event_index].record);
    let changes = call.unwrap().set_numbers(name, numbers)?;
    harness.edit(|draft| draft.apply(changes))
}

#[test]
fn a_drag_changes_only_the_plain_numbers_of_its_own_hitbox() {
    let mut harness = Harness::with_files(&[("a.moves", SOURCE)]);
    // These are the indices of the events that open hitboxes 0 and 1.
    let literal_hitbox = 1;
    let computed_hitbox = 2;
    drag(&mut harness, literal_hitbox, "radius", &[9.0]).unwrap();
    drag(&mut harness, literal_hitbox, "offset", &[4.0, -0.5]).unwrap();
    drag(&mut harness, computed_hitbox, "offset", &[1.0, 6.0]).unwrap();
    assert_eq!(
        drag(&mut harness, computed_hitbox, "radius", &[3.0]).unwrap_err(),
        "The radius is `REACH / 2`, not a plain number; change it in a.moves, line 6"
    );
    let expected = SOURCE
        .replace("radius: 30", "radius: 9")
        .replace("100)", "100, offset: (4, -0.5))")
        .replace("-2)", "6)");
    assert_eq!(harness.draft_text("a.moves"), expected);
}

#[test]
fn every_subaction_of_a_fighter_and_of_the_adventure_can_be_shown() {
    for moveset in ["mallet", "adventure"] {
        let build = Workshop::open(DISK, moveset.as_ref()).unwrap().build.unwrap();
        for entity in build.entities() {
            for entry in subactions(&build, entity) {
                if entry.is_own {
                    assert_can_be_shown(&build, build.program.kind_name(entity), entry.name);
                }
            }
        }
    }
}

/// Asserts that a subaction can be recorded, and that the source of each of its hitboxes is found.
fn assert_can_be_shown(build: &Build, entity: &str, subaction: &str) {
    let setup =
        MoveSetup { entity: entity.into(), subaction: subaction.into(), ..MoveSetup::default() };
    let recording = record(build, setup);
    assert!(!recording.ticks.is_empty(), "{subaction}");
    for event in &recording.events {
        if event.name() == "hitbox" && event.outcome == PassOutcome::Played {
            assert!(CallSite::find(&build.draft, &event.record).is_some(), "{subaction}");
        }
    }
}

/// Shows a subaction, goes to the Animations tab, and returns the animation that is selected there.
fn animation_after_showing(harness: &mut Harness, subaction: &str) -> String {
    harness.workshop.start_with(None, Some(subaction.into())).unwrap();
    harness.workshop.select_tab(TabKind::Moves);
    harness.show_frame();
    harness.workshop.select_tab(TabKind::Animations);
    harness.workshop.selection.animation.clone()
}

#[test]
fn the_animation_follows_the_move_but_a_selection_survives_a_return_to_the_same_move() {
    let mut harness = Harness::with_files(&[("a.moves", "entity Rook: Fighter {}")]);
    assert_eq!(animation_after_showing(&mut harness, "Jab1"), "jab1");
    harness.workshop.selection.animation = "dizzy".into();
    assert_eq!(animation_after_showing(&mut harness, "Jab1"), "dizzy");
    assert_eq!(animation_after_showing(&mut harness, "ForwardTilt"), "forward_tilt");
}
