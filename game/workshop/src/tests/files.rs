//! Saving, undoing and closing, beside a text editor that has the same files open.

use super::*;
use crate::colors::paint;

const RIG: &str =
    "rig R {\n    color a = \"#000001\"\n\n    // Between.\n\n    color b = \"#000002\"\n}\n";

fn painted() -> Bench {
    let mut bench = Bench::with(&[("a.rig", RIG)]);
    bench.edit(|draft| paint(draft, "R", "plain", ("a", false), "\"#aaaaaa\"")).unwrap();
    bench
}

#[test]
fn opening_looking_and_saving_changes_no_byte_of_a_bundled_moveset() {
    for name in passframe_movesets::names() {
        let files = Vec::from_iter(passframe_movesets::files(name));
        let mut bench = Bench::with(&files);
        for rig in
            Vec::from_iter(bench.built().rigs().map(|rig| rig.name.clone())).into_iter().take(3)
        {
            for (tab, _) in TABS {
                let bone =
                    bench.built().draft.lines(&rig, "bone").pop().map(|line| line.name().into());
                bench.workshop.focus = Focus {
                    tab,
                    rig: rig.clone(),
                    bone: bone.unwrap_or_default(),
                    ..Focus::default()
                };
                assert!(bench.screen().len() > 100);
            }
        }
        assert_eq!(bench.workshop.document.next_steps(), [None, None], "{name}");

        // Every value of every line is written again, as it is.
        let mut draft = bench.workshop.document.draft.clone();
        let (mut lines, mut changes) =
            (Vec::from_iter(draft.declared("rig").chain(draft.declared("particle"))), vec![]);
        while let Some(line) = lines.pop() {
            lines.extend(&line.children);
            let values = line.arguments.iter().map(|argument| &argument.value).chain(&line.value);
            changes.extend(values.map(|value| line.replace(value, line.text(value))));
        }
        assert!(changes.len() > 1000, "{name}");
        draft.apply(changes).unwrap();
        bench.workshop.document.edit("Rewrite", 0, draft);
        assert!(bench.workshop.save());
        for (file, bytes) in files {
            assert!(fs::read(bench.folder.path().join(file)).unwrap() == bytes, "{name}/{file}");
        }
    }
}

#[test]
fn what_the_text_editor_saves_is_merged_and_outlives_an_undo() {
    let mut bench = painted();
    let theirs = RIG.replace("000002", "bbbbbb");
    bench.write("a.rig", &theirs);
    bench.until("Reloaded");
    assert_eq!(
        (bench.text("a.rig"), bench.on_disk("a.rig")),
        (theirs.replace("000001", "aaaaaa"), theirs.clone())
    );
    bench.workshop.obey(Command::Undo);
    assert_eq!(bench.text("a.rig"), theirs);
    [Command::Redo, Command::Save].into_iter().for_each(|command| bench.workshop.obey(command));
    assert_eq!(bench.on_disk("a.rig"), theirs.replace("000001", "aaaaaa"));
}

#[test]
fn a_clash_is_never_written_over_until_the_author_chooses() {
    let (ours, theirs) = (RIG.replace("000001", "aaaaaa"), RIG.replace("000001", "cccccc"));
    for keeps_ours in [true, false] {
        let mut bench = painted();
        // It saves before the watcher can have told it anything.
        bench.write("a.rig", &theirs);
        assert!(
            !bench.workshop.save() && !bench.workshop.save() && bench.on_disk("a.rig") == theirs
        );
        bench.until("a.rig has changed on the disk It has been saved");
        bench.workshop.document.settle(keeps_ours, 9);
        assert!(bench.workshop.save());
        assert_eq!(&bench.on_disk("a.rig"), if keeps_ours { &ours } else { &theirs });
        bench.workshop.obey(Command::Undo);
        assert_eq!(bench.text("a.rig"), if keeps_ours { RIG } else { &ours });
    }
}

#[test]
fn a_broken_save_shows_its_errors_over_the_last_good_version() {
    let mut bench = painted();
    bench.write("b.moves", "entity A { wieght = 3 }");
    bench.until("did you mean `weight`?");
    assert_eq!(
        (bench.built().rigs().count(), bench.edit(|_| Ok(()))),
        (1, Err("Mend the errors first".into()))
    );
    bench.write("b.moves", "entity A { subaction Wave(frames: 9) {} }");
    bench.until("Wave, frame 1");
    assert!(!bench.screen().contains("errors") && bench.text("a.rig").contains("aaaaaa"));
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let mut bench = painted();
    bench.workshop.obey(Command::Quit);
    bench.until("There are unsaved changes to a.rig.");
    assert!(!bench.workshop.is_over);
    [Command::Save, Command::Quit].into_iter().for_each(|command| bench.workshop.obey(command));
    assert!(bench.workshop.is_over);
}

#[test]
fn a_fitted_rig_is_not_offered_for_editing() {
    let bench = Bench::with(&[("a.moves", "rig R { bone body }\nentity A: Fighter { rig = R }")]);
    let built = bench.built();
    assert!(built.rigs().map(|rig| &rig.name).eq(["R"]));
    assert_eq!(built.bones(built.written_rig(built.kind("A").unwrap())), ["root", "body"]);
}
