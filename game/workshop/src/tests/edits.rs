//! What each edit does to the source text.

use passframe_compiler::editing::find_declarations;
use similar::TextDiff;

use super::harness::{Harness, color_change};
use crate::command::Command;
use crate::document::HistoryDirection;
use crate::draft::{Draft, EditResult};
use crate::edits::bones::{self, Direction};
use crate::edits::colors::ColorChange;
use crate::edits::keyframes::{KeyframeEditor, Track};

const RIG: &str = r##"// Über-rig 剣
rig R: Humanoid {
    color steel = "#c3cbe0" // cold

    // The blade.
    bone sword(hand_l, angle: 60) { capsule(to: (24, 0), radius: 1.8, color: steel) }
    bone tassel(parent: sword)
    bone cape(parent: chest) {
        ellipse(radius: 3)
    }

    animation slash(frames: 26) {
        subanimation idle
        key 1: guard
        // The wind-up.
        key 7(ease: slow_end) { sword(20, move: (1, 2)); head(5) } // high
        key 11 {
            sword(turn: -70) // low
            idle(speed: 0)
        }
        key 26: guard
    }
}
"##;
const CODE: &str = "entity K: Fighter {\n    rig = R\n    subaction S(animation: \"slash\") { main { hitbox(id: 0, bone: sword, damage: 1) } }\n}\n";

/// The name of an edit in the snapshot, and the edit.
type NamedEdit = (&'static str, fn(&mut Draft) -> EditResult);

/// Returns an editor for the keyframes of the animation `slash`.
fn slash(draft: &mut Draft) -> KeyframeEditor<'_> {
    KeyframeEditor { draft, rig: "R", animation: "slash" }
}

fn channel_track(target: &str, channel: &'static str) -> Track {
    Track { channel: Some(channel), ..Track::for_target(target) }
}

/// Keys one channel of a bone or a subanimation in `slash`.
fn key(draft: &mut Draft, frame: u32, target: &str, channel: &str, value: &str) -> EditResult {
    slash(draft).set(frame, &Track::for_target(target), &[(channel, value.into())])
}

fn rename(draft: &mut Draft, keyword: &str, old_name: &str, new_name: &str) -> EditResult {
    let node = draft.require_own_node("R", keyword, old_name)?.clone();
    draft.rename(&node, new_name)
}

const EDITS: &[NamedEdit] = &[
    ("pose a keyed bone", |draft| key(draft, 7, "sword", "turn", "33")),
    ("key another channel", |draft| key(draft, 11, "sword", "alpha", "0.5")),
    ("key another bone", |draft| key(draft, 7, "cape", "turn", "1")),
    ("key another bone, on a line of its own", |draft| key(draft, 11, "cape", "turn", "1")),
    ("pose over a named pose", |draft| key(draft, 1, "cape", "turn", "1")),
    ("make a key", |draft| key(draft, 9, "idle", "weight", "0")),
    ("key a palette", |draft| slash(draft).set(26, &Track::WHOLE, &[("palette", "plain".into())])),
    ("move a key a little", |draft| slash(draft).retime(&Track::WHOLE, 7, 9)),
    ("move a key past another", |draft| slash(draft).retime(&Track::WHOLE, 7, 20)),
    ("move a key on to another", |draft| slash(draft).retime(&Track::WHOLE, 7, 11)),
    ("move one bone's key", |draft| slash(draft).retime(&Track::for_target("head"), 7, 4)),
    ("move one channel's key", |draft| slash(draft).retime(&channel_track("sword", "turn"), 7, 26)),
    ("copy a key", |draft| {
        let animation = draft.require_own_node("R", "animation", "slash")?;
        let copied = Track::WHOLE.copy(animation, 11).unwrap();
        slash(draft).paste(15, &copied)
    }),
    ("delete a key", |draft| slash(draft).delete(7, &Track::WHOLE)),
    ("delete a subanimation", |draft| slash(draft).delete_subanimation("idle")),
    ("rename a bone", |draft| rename(draft, "bone", "sword", "blade")),
    ("rename an animation", |draft| rename(draft, "animation", "slash", "cut")),
    ("rename a bone as another", |draft| rename(draft, "bone", "sword", "cape")),
    ("delete a bone that is in use", |draft| {
        draft.apply([draft.require_own_node("R", "bone", "sword")?.remove()])
    }),
    ("add a bone", |draft| draft.add_to_rig("R", "bone", "bone hat(parent: head)")),
    ("move an inherited bone", |draft| {
        bones::set_arguments(draft, "R", "head", &[("at", "(1, 13)".into())])
    }),
    ("hang a bone on a later one", |draft| {
        bones::reparent(draft, "R", "sword", &[("parent", "cape".into())])
    }),
    ("reorder bones", |draft| bones::reorder(draft, "R", "cape", Direction::Up)),
    ("put a child before its parent", |draft| bones::reorder(draft, "R", "tassel", Direction::Up)),
    ("add a shape to a bare bone", |draft| {
        bones::attach(draft, "R", "tassel", "ellipse(radius: 1)")
    }),
    ("add a hurtbox beside a shape", |draft| {
        bones::attach(draft, "R", "sword", "hurtbox(radius: 2)")
    }),
    ("add a shape to an inherited bone", |draft| {
        bones::attach(draft, "R", "hand_l", "ellipse(radius: 1)")
    }),
    ("paint a colour", |draft| color_change("steel", "112233").apply(draft, "R", "plain")),
    ("paint an inherited colour", |draft| {
        let change = ColorChange { is_team: true, ..color_change("shirt", "112233") };
        change.apply(draft, "R", "plain")
    }),
    ("paint in a new palette", |draft| {
        draft.add_to_rig("R", "palette", "palette hot {}")?;
        color_change("steel", "ff0000").apply(draft, "R", "hot")
    }),
    ("add a particle", |draft| {
        draft.add_declaration("particle", "particle p {\n    burst(life: 1) { ellipse(1) }\n}")
    }),
];

fn both_texts(harness: &Harness) -> [String; 2] {
    [harness.draft_text("a.rig"), harness.draft_text("b.moves")]
}

/// Tries each edit on the two files, and undoes it before the next. Returns the files after each edit,
/// or the reason why it was rejected.
fn try_each_edit(rig: &str, code: &str) -> Vec<Result<[String; 2], String>> {
    let mut harness = Harness::with_files(&[("a.rig", rig), ("b.moves", code)]);
    let mut outcomes = Vec::new();
    for &(_, edit) in EDITS {
        outcomes.push(harness.edit(edit).map(|()| both_texts(&harness)));
        harness.workshop.run_command(Command::Undo);
        assert_eq!(both_texts(&harness), [rig, code]);
    }
    outcomes
}

/// Rewrites a text with a byte order mark, CRLF line ends and tabs.
fn to_windows_style(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n").replace("    ", "\t"))
}

#[test]
fn each_edit_changes_only_its_own_lines_however_the_file_was_saved() {
    let outcomes = try_each_edit(RIG, CODE);
    let old_text = [RIG, CODE].concat();
    let mut report = String::new();
    for ((name, _), outcome) in EDITS.iter().zip(&outcomes) {
        report += &format!("\n# {name}\n");
        match outcome {
            Ok(texts) => {
                let new_text = texts.concat();
                let diff = TextDiff::from_lines(&old_text, &new_text);
                report += &diff.unified_diff().context_radius(0).to_string();
            }
            Err(reason) => report += &format!("{reason}\n"),
        }
    }
    insta::assert_snapshot!(report);

    let windows_outcomes = try_each_edit(&to_windows_style(RIG), &to_windows_style(CODE));
    for (windows_outcome, outcome) in windows_outcomes.into_iter().zip(outcomes) {
        let expected = outcome.map(|texts| texts.map(|text| to_windows_style(&text)));
        assert_eq!(windows_outcome, expected);
    }
}

#[test]
fn any_run_of_edits_keeps_the_comments_and_can_be_undone_and_redone() {
    const FRAMES: [u32; 7] = [1, 4, 7, 9, 11, 20, 26];
    let mut random = fastrand::Rng::with_seed(8);
    let mut harness = Harness::with_files(&[("a.rig", RIG), ("b.moves", CODE)]);
    let mut versions = vec![harness.draft_text("a.rig")];
    for _ in 0..60 {
        let from = random.choice(FRAMES).unwrap();
        let to = random.choice(FRAMES).unwrap();
        let bone = random.choice(["sword", "head", "cape"]).unwrap();
        let edit_kind = random.u8(..4);
        let result = harness.edit(move |draft| match edit_kind {
            0 => key(draft, to, bone, "scale", &from.to_string()),
            1 => slash(draft).retime(&Track::WHOLE, from, to),
            2 => slash(draft).retime(&Track::for_target(bone), from, to),
            _ => slash(draft).retime(&channel_track(bone, "scale"), from, to),
        });
        if let Err(reason) = result {
            assert!(reason.ends_with("already has a keyframe"), "{reason}");
        }
        versions.push(harness.draft_text("a.rig"));
    }
    versions.dedup();
    assert!(versions.len() > 20);
    for comment in ["// The wind-up.", "// high"] {
        assert!(harness.draft_text("a.rig").contains(comment), "{comment}");
    }

    for version in versions.iter().rev().skip(1) {
        harness.workshop.document.step_history(HistoryDirection::Undo).unwrap();
        assert_eq!(&harness.draft_text("a.rig"), version);
    }
    for version in &versions[1..] {
        harness.workshop.document.step_history(HistoryDirection::Redo).unwrap();
        assert_eq!(&harness.draft_text("a.rig"), version);
    }
}

#[test]
fn any_part_of_a_file_can_be_read() {
    let mut max_count = 0;
    for (offset, _) in RIG.char_indices() {
        for part in [&RIG[..offset], &RIG[offset..]] {
            max_count = max_count.max(find_declarations(&"a.rig".into(), &part.into()).len());
        }
    }
    // A part that starts inside the first comment has a second declaration: `rig 剣`.
    assert_eq!(max_count, 2);
}
