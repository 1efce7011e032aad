//! Unsaved edits, when the workshop ends without having asked about them.

use super::*;
use crate::colors::paint;

const RIG: &str =
    "rig R {\n    color a = \"#000001\"\n\n    // Between.\n\n    color b = \"#000002\"\n}\n";

fn painted(color: &str) -> String {
    RIG.replace("000001", color)
}

impl Bench {
    /// Opens the moveset again, and gives the workshop that was open.
    fn reopen(&mut self, recovery: &TempDir) -> Workshop {
        let old = std::mem::replace(
            &mut self.workshop,
            Workshop::open(passframe_platform::DISK, self.folder.path()).unwrap(),
        );
        self.workshop.recover_from(recovery.path());
        old
    }

    /// As after a crash, the old workshop gets no chance to close.
    fn restart(&mut self, recovery: &TempDir) {
        self.workshop = Workshop::open(passframe_platform::DISK, self.folder.path()).unwrap();
        self.workshop.recover_from(recovery.path());
    }

    fn paint(&mut self, color: &str) {
        let color = format!("\"#{color}\"");
        self.edit(move |draft| paint(draft, "R", "plain", ("a", false), &color)).unwrap();
        self.screen();
    }
}

fn edited() -> (Bench, TempDir) {
    let recovery = TempDir::new().unwrap();
    let mut bench = Bench::with(&[("a.rig", RIG)]);
    bench.workshop.recover_from(recovery.path());
    bench.paint("aaaaaa");
    (bench, recovery)
}

#[test]
fn edits_come_back_unsaved_and_can_be_undone() {
    let (mut bench, recovery) = edited();
    for _ in 0..2 {
        bench.restart(&recovery);
        bench.until("Restored unsaved changes to a.rig");
        assert_eq!((bench.text("a.rig"), bench.on_disk("a.rig")), (painted("aaaaaa"), RIG.into()));
        bench.workshop.close();
    }
    bench.workshop.obey(Command::Undo);
    assert_eq!(bench.text("a.rig"), RIG);
}

#[test]
fn what_was_saved_meanwhile_is_merged_or_asked_about() {
    let (mut bench, recovery) = edited();
    bench.write("a.rig", &RIG.replace("000002", "bbbbbb"));
    bench.restart(&recovery);
    assert_eq!(bench.text("a.rig"), painted("aaaaaa").replace("000002", "bbbbbb"));

    bench.write("a.rig", &painted("cccccc"));
    for _ in 0..2 {
        bench.restart(&recovery);
        bench.until("a.rig has changed on the disk");
        assert!(bench.text("a.rig").contains("aaaaaa") && !bench.workshop.save());
        assert_eq!(bench.on_disk("a.rig"), painted("cccccc"));
    }
}

#[test]
fn edits_that_were_saved_undone_or_given_up_do_not_come_back() {
    let endings: [fn(&mut Workshop); 3] = [
        |workshop| workshop.obey(Command::Save),
        |workshop| workshop.obey(Command::Undo),
        |workshop| {
            workshop.is_over = true;
            workshop.close();
        },
    ];
    for end in endings {
        let (mut bench, recovery) = edited();
        end(&mut bench.workshop);
        bench.screen();
        bench.write("a.rig", RIG);
        bench.restart(&recovery);
        assert_eq!(bench.text("a.rig"), RIG);
    }
}

#[test]
fn two_workshops_on_one_moveset_each_keep_their_own_edits() {
    let (mut bench, recovery) = edited();
    let first = bench.reopen(&recovery);
    assert_eq!(bench.text("a.rig"), RIG);
    bench.paint("bbbbbb");
    drop(first);
    for color in ["aaaaaa", "bbbbbb"] {
        bench.restart(&recovery);
        assert_eq!(bench.text("a.rig"), painted(color));
        bench.workshop.obey(Command::Undo);
        bench.screen();
    }
}

#[test]
fn a_damaged_copy_is_left_alone() {
    let (mut bench, recovery) = edited();
    let mut files = fs::read_dir(&recovery).unwrap().map(|entry| entry.unwrap().path());
    let copy = files.find(|file| file.extension().unwrap() == "json").unwrap();
    fs::write(&copy, "{ cut").unwrap();
    bench.restart(&recovery);
    bench.paint("bbbbbb");
    bench.restart(&recovery);
    assert_eq!(bench.text("a.rig"), painted("bbbbbb"));
    assert_eq!(fs::read_to_string(copy).unwrap(), "{ cut");
}
