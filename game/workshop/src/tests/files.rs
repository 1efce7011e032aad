//! Saving, undoing and closing, beside a text editor that has the same files open.

use std::fs;

use super::harness::{Harness, TWO_COLOR_RIG, all_art_nodes, rig_with_first_color};
use crate::command::{Command, TabKind};
use crate::document::{HistoryDirection, Resolution};
use crate::tab_context::Selection;

/// Opens a rig, and changes its first colour to `aaaaaa` without saving.
fn open_with_unsaved_edit() -> Harness {
    let mut harness = Harness::with_files(&[("a.rig", TWO_COLOR_RIG)]);
    harness.set_first_color("aaaaaa");
    harness
}

/// Shows each tab for each of the first three rigs, with the rig's last bone selected.
fn show_every_tab(harness: &mut Harness) {
    let rigs: Vec<_> = harness.build().rigs().take(3).map(|rig| rig.name.clone()).collect();
    for rig in rigs {
        for kind in TabKind::ALL {
            let last_bone = harness.build().draft.own_nodes(&rig, "bone").pop();
            let bone = last_bone.map_or("", |node| node.name()).to_owned();
            harness.workshop.selection =
                Selection { rig: rig.clone(), bone, ..Selection::default() };
            harness.workshop.tabs.active = kind;
            // A tab that has been drawn has more text than the top bar alone.
            assert!(harness.show_frame().len() > 100);
        }
    }
}

#[test]
fn opening_looking_and_saving_changes_no_byte_of_a_bundled_moveset() {
    for name in passframe_movesets::names() {
        let files = Vec::from_iter(passframe_movesets::files(name));
        let mut harness = Harness::with_files(&files);
        show_every_tab(&mut harness);
        for direction in [HistoryDirection::Undo, HistoryDirection::Redo] {
            assert_eq!(harness.workshop.document.next_step_label(direction), None, "{name}");
        }

        // Every value of every node is replaced with its own text.
        let mut draft = harness.workshop.document.draft.clone();
        let mut changes = Vec::new();
        for node in all_art_nodes(&draft) {
            let values = node.arguments.iter().map(|argument| &argument.value).chain(&node.value);
            changes.extend(values.map(|value| node.replace(value, node.text(value))));
        }
        assert!(changes.len() > 100, "{name}: {}", changes.len());
        draft.apply(changes).unwrap();
        let gesture_id = 0;
        harness.workshop.document.commit("Rewrite", gesture_id, draft);
        assert!(harness.workshop.save());
        for (file, bytes) in files {
            assert!(fs::read(harness.folder.path().join(file)).unwrap() == bytes, "{name}/{file}");
        }
    }
}

#[test]
fn what_the_text_editor_saves_is_merged_and_survives_an_undo() {
    let mut harness = open_with_unsaved_edit();
    let theirs = TWO_COLOR_RIG.replace("000002", "bbbbbb");
    let merged = theirs.replace("000001", "aaaaaa");
    harness.save_externally("a.rig", &theirs);
    harness.wait_for_text("Reloaded");
    assert_eq!(harness.draft_text("a.rig"), merged);
    assert_eq!(harness.disk_text("a.rig"), theirs);

    harness.workshop.run_command(Command::Undo);
    assert_eq!(harness.draft_text("a.rig"), theirs);
    harness.workshop.run_command(Command::Redo);
    harness.workshop.run_command(Command::Save);
    assert_eq!(harness.disk_text("a.rig"), merged);
}

#[test]
fn a_conflict_is_never_overwritten_until_the_author_chooses() {
    let ours = rig_with_first_color("aaaaaa");
    let theirs = rig_with_first_color("cccccc");
    let cases =
        [(Resolution::KeepDraft, &ours, TWO_COLOR_RIG), (Resolution::UseDisk, &theirs, &ours)];
    for (resolution, expected_on_disk, expected_after_undo) in cases {
        let mut harness = open_with_unsaved_edit();
        // The workshop saves before its watcher can have reported the change.
        harness.save_externally("a.rig", &theirs);
        assert!(!harness.workshop.save());
        assert!(!harness.workshop.save());
        assert_eq!(harness.disk_text("a.rig"), theirs);

        harness.wait_for_text("a.rig has changed on disk Another program saved");
        let unused_gesture_id = 9;
        harness.workshop.document.resolve_conflict(resolution, unused_gesture_id);
        assert!(harness.workshop.save());
        assert_eq!(&harness.disk_text("a.rig"), expected_on_disk);
        harness.workshop.run_command(Command::Undo);
        assert_eq!(harness.draft_text("a.rig"), expected_after_undo);
    }
}

#[test]
fn a_broken_save_shows_its_errors_over_the_last_working_version() {
    let mut harness = open_with_unsaved_edit();
    harness.save_externally("b.moves", "entity A { wieght = 3 }");
    harness.wait_for_text("did you mean `weight`?");
    assert_eq!(harness.build().rigs().count(), 1);
    assert_eq!(harness.edit(|_| Ok(())), Err("Fix the errors first".into()));

    harness.save_externally("b.moves", "entity A { subaction Wave(frames: 9) {} }");
    harness.wait_for_text("Wave, frame 1");
    assert!(!harness.show_frame().contains("errors"));
    assert!(harness.draft_text("a.rig").contains("aaaaaa"));
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let mut harness = open_with_unsaved_edit();
    harness.workshop.run_command(Command::Quit);
    harness.wait_for_text("There are unsaved changes to a.rig.");
    assert!(!harness.workshop.has_quit);
    harness.workshop.run_command(Command::Save);
    harness.workshop.run_command(Command::Quit);
    assert!(harness.workshop.has_quit);
}

#[test]
fn a_fitted_rig_is_not_offered_for_editing() {
    // The compiler fits `R` to `Fighter`'s moves, in a copy that has more bones.
    let source = "rig R { bone body }\nentity A: Fighter { rig = R }";
    let harness = Harness::with_files(&[("a.moves", source)]);
    let build = harness.build();
    assert!(build.rigs().map(|rig| &rig.name).eq(["R"]));
    let rig = build.declared_rig(build.find_entity("A").unwrap());
    assert_eq!(build.bone_names(rig), ["root", "body"]);
}
