//! What each edit does to the text.

use passframe_compiler::editing::find_declarations;

use super::*;
use crate::animate::keys::{Keys, Track};
use crate::bones::edits as bones;
use crate::colors::paint;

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

type Step = (&'static str, fn(&mut Draft) -> Edited);

fn keys(draft: &mut Draft) -> Keys<'_> {
    Keys { draft, rig: "R", animation: "slash" }
}

fn channel(part: &str, channel: &'static str) -> Track {
    Track { channel: Some(channel), ..Track::of(part) }
}

fn rename(draft: &mut Draft, word: &str, old: &str, new: &str) -> Edited {
    draft.rename(&draft.need("R", word, old)?.clone(), new)
}

const STEPS: &[Step] = &[
    ("pose a keyed bone", |it| keys(it).set(7, &Track::of("sword"), &[("turn", "33".into())])),
    ("key another channel", |it| keys(it).set(11, &Track::of("sword"), &[("alpha", "0.5".into())])),
    ("key another bone", |it| keys(it).set(7, &Track::of("cape"), &[("turn", "1".into())])),
    ("key another bone, on a line of its own", |it| {
        keys(it).set(11, &Track::of("cape"), &[("turn", "1".into())])
    }),
    ("pose over a named pose", |it| keys(it).set(1, &Track::of("cape"), &[("turn", "1".into())])),
    ("make a key", |it| keys(it).set(9, &Track::of("idle"), &[("weight", "0".into())])),
    ("key a palette", |it| keys(it).set(26, &Track::default(), &[("palette", "plain".into())])),
    ("move a key a little", |it| keys(it).shift(&Track::default(), 7, 9)),
    ("move a key past another", |it| keys(it).shift(&Track::default(), 7, 20)),
    ("move a key on to another", |it| keys(it).shift(&Track::default(), 7, 11)),
    ("move one bone's key", |it| keys(it).shift(&Track::of("head"), 7, 4)),
    ("move one channel's key", |it| keys(it).shift(&channel("sword", "turn"), 7, 26)),
    ("copy a key", |it| {
        let clip = Track::default().copy(it.need("R", "animation", "slash")?, 11).ok_or("")?;
        keys(it).paste(15, &clip)
    }),
    ("delete a key", |it| keys(it).delete(7, &Track::default())),
    ("delete a subanimation", |it| keys(it).delete_subanimation("idle")),
    ("rename a bone", |it| rename(it, "bone", "sword", "blade")),
    ("rename an animation", |it| rename(it, "animation", "slash", "cut")),
    ("rename a bone as another", |it| rename(it, "bone", "sword", "cape")),
    ("delete a bone that is in use", |it| it.apply([it.need("R", "bone", "sword")?.remove()])),
    ("add a bone", |it| it.declare("R", "bone", "bone hat(parent: head)")),
    ("move an inherited bone", |it| bones::set(it, "R", "head", &[("at", "(1, 13)".into())])),
    ("hang a bone on a later one", |it| {
        bones::reparent(it, "R", "sword", &[("parent", "cape".into())])
    }),
    ("reorder bones", |it| bones::reorder(it, "R", "cape", true)),
    ("put a child before its parent", |it| bones::reorder(it, "R", "tassel", true)),
    ("add a shape to a bare bone", |it| {
        bones::attach(it, "R", "tassel", Some("ellipse(radius: 1)".into()))
    }),
    ("add a hurtbox beside a shape", |it| {
        bones::attach(it, "R", "sword", Some("hurtbox(radius: 2)".into()))
    }),
    ("add a shape to an inherited bone", |it| {
        bones::attach(it, "R", "hand_l", Some("ellipse(radius: 1)".into()))
    }),
    ("paint a colour", |it| paint(it, "R", "plain", ("steel", false), "\"#112233\"")),
    ("paint an inherited colour", |it| paint(it, "R", "plain", ("shirt", true), "\"#112233\"")),
    ("paint in a new palette", |it| {
        it.declare("R", "palette", "palette hot {}")?;
        paint(it, "R", "hot", ("steel", false), "\"#ff0000\"")
    }),
    ("add a particle", |it| {
        it.declare_at_top("particle", "particle p {\n    burst(life: 1) { ellipse(1) }\n}")
    }),
];

/// What each step makes of the files, or why it is refused. Each is undone before the next.
fn outcomes(saved_as: fn(&str) -> String) -> Vec<Result<[String; 2], String>> {
    let files = [RIG, CODE].map(saved_as);
    let mut bench = Bench::with(&[("a.rig", &files[0]), ("b.moves", &files[1])]);
    let outcomes = STEPS.iter().map(|&(_, step)| {
        let texts = |bench: &Bench| ["a.rig", "b.moves"].map(|name| bench.text(name));
        let outcome = bench.edit(step).map(|()| texts(&bench));
        bench.workshop.obey(Command::Undo);
        assert_eq!(texts(&bench), files);
        outcome
    });
    outcomes.collect()
}

#[test]
fn each_edit_changes_only_its_own_lines_however_the_file_was_saved() {
    let (plain, mut report) = (outcomes(str::to_owned), String::new());
    for ((name, _), outcome) in STEPS.iter().zip(&plain) {
        report += &format!("\n# {name}\n");
        match outcome {
            Err(why) => report += &format!("{why}\n"),
            Ok(texts) => {
                let (old, new) = ([RIG, CODE].concat(), texts.concat());
                report += &similar::TextDiff::from_lines(&old, &new)
                    .unified_diff()
                    .context_radius(0)
                    .to_string();
            }
        }
    }
    insta::assert_snapshot!(report);

    let on_windows =
        |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n").replace("    ", "\t"));
    let wanted =
        plain.into_iter().map(|outcome| outcome.map(|texts| texts.map(|text| on_windows(&text))));
    for (found, wanted) in outcomes(on_windows).into_iter().zip(wanted) {
        assert_eq!(found, wanted);
    }
}

#[test]
fn any_run_of_edits_keeps_the_comments_and_can_be_undone_and_redone() {
    let (mut random, mut bench) =
        (fastrand::Rng::with_seed(8), Bench::with(&[("a.rig", RIG), ("b.moves", CODE)]));
    let mut versions = vec![bench.text("a.rig")];
    for _ in 0..60 {
        let [from, to] = [(); 2].map(|()| random.choice([1, 4, 7, 9, 11, 20, 26]).unwrap());
        let (part, choice) = (random.choice(["sword", "head", "cape"]).unwrap(), random.u8(..4));
        let edited = bench.edit(move |draft| match choice {
            0 => keys(draft).set(to, &Track::of(part), &[("scale", from.to_string())]),
            1 => keys(draft).shift(&Track::default(), from, to),
            2 => keys(draft).shift(&Track::of(part), from, to),
            _ => keys(draft).shift(&channel(part, "scale"), from, to),
        });
        assert!(
            edited.as_ref().err().is_none_or(|why| why.ends_with("has a key already")),
            "{edited:?}"
        );
        versions.push(bench.text("a.rig"));
    }
    versions.dedup();
    assert!(
        versions.len() > 20
            && ["// The wind-up.", "// high"].iter().all(|it| bench.text("a.rig").contains(it))
    );
    for (is_undo, wanted) in versions
        .iter()
        .rev()
        .skip(1)
        .map(|it| (true, it))
        .chain(versions[1..].iter().map(|it| (false, it)))
    {
        bench.workshop.document.retrace(is_undo).unwrap();
        assert_eq!(&bench.text("a.rig"), wanted);
    }
}

#[test]
fn any_part_of_a_file_can_be_read() {
    let counts = RIG
        .char_indices()
        .flat_map(|(at, _)| [&RIG[..at], &RIG[at..]])
        .map(|text| find_declarations(&"a.rig".into(), &text.into()).len());
    // Cut off inside the first comment, it begins with one more: `rig 剣`.
    assert_eq!(counts.max(), Some(2));
}
