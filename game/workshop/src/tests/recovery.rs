//! Restoring unsaved edits after a workshop has ended without asking about them.

use std::{fs, mem};

use passframe_platform::DISK;
use tempfile::TempDir;

use super::harness::{Harness, TWO_COLOR_RIG, rig_with_first_color};
use crate::command::Command;
use crate::workshop::Workshop;

impl Harness {
    /// Opens a second workshop on the moveset, and returns the first, which is still running.
    fn open_another(&mut self, recovery_folder: &TempDir) -> Workshop {
        let second = Workshop::open(DISK, self.folder.path()).unwrap();
        let first = mem::replace(&mut self.workshop, second);
        self.workshop.recover_from(recovery_folder.path());
        first
    }

    /// Replaces the workshop with a new one. As in a crash, the old one gets no chance to close.
    fn restart(&mut self, recovery_folder: &TempDir) {
        self.workshop = Workshop::open(DISK, self.folder.path()).unwrap();
        self.workshop.recover_from(recovery_folder.path());
    }

    /// Edits the first colour, and shows the frame that writes the recovery file.
    fn set_color_and_back_up(&mut self, hex: &str) {
        self.set_first_color(hex);
        self.show_frame();
    }
}

/// Returns a workshop with one unsaved edit, and the folder in which that is backed up.
fn open_with_backed_up_edit() -> (Harness, TempDir) {
    let recovery_folder = TempDir::new().unwrap();
    let mut harness = Harness::with_files(&[("a.rig", TWO_COLOR_RIG)]);
    harness.workshop.recover_from(recovery_folder.path());
    harness.set_color_and_back_up("aaaaaa");
    (harness, recovery_folder)
}

#[test]
fn edits_come_back_unsaved_and_can_be_undone() {
    let (mut harness, recovery_folder) = open_with_backed_up_edit();
    // The second round shows that restored edits are backed up again.
    for _ in 0..2 {
        harness.restart(&recovery_folder);
        harness.wait_for_text("Restored unsaved changes to a.rig");
        assert_eq!(harness.draft_text("a.rig"), rig_with_first_color("aaaaaa"));
        assert_eq!(harness.disk_text("a.rig"), TWO_COLOR_RIG);
        harness.workshop.close();
    }
    harness.workshop.run_command(Command::Undo);
    assert_eq!(harness.draft_text("a.rig"), TWO_COLOR_RIG);
}

#[test]
fn what_was_saved_meanwhile_is_merged_or_asked_about() {
    let (mut harness, recovery_folder) = open_with_backed_up_edit();
    harness.save_externally("a.rig", &TWO_COLOR_RIG.replace("000002", "bbbbbb"));
    harness.restart(&recovery_folder);
    let merged = rig_with_first_color("aaaaaa").replace("000002", "bbbbbb");
    assert_eq!(harness.draft_text("a.rig"), merged);

    harness.save_externally("a.rig", &rig_with_first_color("cccccc"));
    // The second round shows that an unresolved conflict survives a restart.
    for _ in 0..2 {
        harness.restart(&recovery_folder);
        harness.wait_for_text("a.rig has changed on disk");
        assert!(harness.draft_text("a.rig").contains("aaaaaa"));
        assert!(!harness.workshop.save());
        assert_eq!(harness.disk_text("a.rig"), rig_with_first_color("cccccc"));
    }
}

#[test]
fn edits_that_were_saved_undone_or_discarded_do_not_come_back() {
    let endings: [fn(&mut Workshop); 3] = [
        |workshop| workshop.run_command(Command::Save),
        |workshop| workshop.run_command(Command::Undo),
        |workshop| {
            workshop.has_quit = true;
            workshop.close();
        },
    ];
    for ending in endings {
        let (mut harness, recovery_folder) = open_with_backed_up_edit();
        ending(&mut harness.workshop);
        harness.show_frame();
        harness.save_externally("a.rig", TWO_COLOR_RIG);
        harness.restart(&recovery_folder);
        assert_eq!(harness.draft_text("a.rig"), TWO_COLOR_RIG);
    }
}

#[test]
fn two_workshops_on_one_moveset_each_keep_their_own_edits() {
    let (mut harness, recovery_folder) = open_with_backed_up_edit();
    let first = harness.open_another(&recovery_folder);
    assert_eq!(harness.draft_text("a.rig"), TWO_COLOR_RIG);
    harness.set_color_and_back_up("bbbbbb");
    drop(first);
    for hex in ["aaaaaa", "bbbbbb"] {
        harness.restart(&recovery_folder);
        assert_eq!(harness.draft_text("a.rig"), rig_with_first_color(hex));
        harness.workshop.run_command(Command::Undo);
        harness.show_frame();
    }
}

#[test]
fn a_damaged_recovery_file_is_left_alone() {
    let (mut harness, recovery_folder) = open_with_backed_up_edit();
    let mut paths = fs::read_dir(&recovery_folder).unwrap().map(|entry| entry.unwrap().path());
    let damaged_path = paths.find(|path| path.extension().unwrap() == "json").unwrap();
    fs::write(&damaged_path, "{ cut").unwrap();

    harness.restart(&recovery_folder);
    harness.set_color_and_back_up("bbbbbb");
    harness.restart(&recovery_folder);
    assert_eq!(harness.draft_text("a.rig"), rig_with_first_color("bbbbbb"));
    assert_eq!(fs::read_to_string(damaged_path).unwrap(), "{ cut");
}
