//! What an editor asks. In a source here, `‸` is the cursor.

use lsp_types::*;
use passframe_compiler::Moveset;
use passframe_compiler::analysis::Analysis;
use passframe_tests::LIBRARY;

const EVERYWHERE: Range = Range {
    start: Position { line: 0, character: 0 },
    end: Position { line: u32::MAX, character: 0 },
};

fn uri(name: &str) -> Uri {
    format!("file:///{name}").parse().unwrap()
}

fn analyse(moveset: Moveset) -> Analysis<'static> {
    Analysis::new(moveset, &LIBRARY, |name, in_library| {
        uri(&format!("{}{name}", if in_library { "std/" } else { "" }))
    })
}

fn end_of(text: &str) -> Position {
    Position::new(
        text.matches('\n').count() as u32,
        text.rsplit('\n').next().unwrap().encode_utf16().count() as u32,
    )
}

fn open(source: &str) -> (Analysis<'static>, Uri, Position) {
    let moveset = passframe_tests::moveset(source.replace('‸', ""));
    (analyse(moveset), uri("test.moves"), end_of(source.split('‸').next().unwrap()))
}

fn in_list(line: &str) -> String {
    format!(
        "enum Mood {{ calm, angry }}\nentity A: Fighter {{\n    var größe = calm\n    subaction S(frames: 9) {{\n        main {{\n            let near = 1\n            {line}\n        }}\n    }}\n}}\n"
    )
}

fn edited(source: &str, edits: &[TextEdit]) -> String {
    let mut text = source.replace('‸', "");
    for TextEdit { range, new_text } in edits.iter().rev() {
        let [start, end] = [range.start, range.end].map(|at| {
            (0..=text.len())
                .find(|&i| text.is_char_boundary(i) && end_of(&text[..i]) == at)
                .unwrap()
        });
        text.replace_range(start..end, new_text);
    }
    text
}

#[test]
fn completion_offers_what_can_stand_there_in_half_typed_code() {
    let member = |line: &str| format!("entity A: Fighter {{\n    {line}\n}}\n");
    let rig = |line: &str| format!("rig R: Humanoid {{\n    {line}\n}}\n");
    for (source, wanted, unwanted) in [
        (in_list("hit‸"), "hitbox near größe wait finish", "tap hand_l"),
        (in_list("hitbox(id: 0, ra‸"), "radius bone", "id near"),
        (in_list("hitbox(id: 0, bone: ‸"), "hand_l root", "hitbox radius"),
        (in_list("hitbox(\n id: 0,\n ‸\n)"), "radius", "id"),
        (in_list("log(\"🔥\"); if held(‸"), "attack", "near"),
        (in_list("if on_gr‸"), "on_ground", "wait"),
        (in_list("sound(\"‸"), "swing", "dust"),
        (in_list("if near > 0 { particle(\"d‸ }"), "dust", "swing"),
        (in_list("play ‸"), "Jab1 S", "Hitstun"),
        (in_list("goto Hit‸"), "Hitstun", "Jab1"),
        (in_list("goto Hitstun(‸)"), "ticks near", "Jab1"),
        (in_list("größe = ‸"), "calm angry größe", "near"),
        (in_list("größe = Mood.‸"), "calm", "größe"),
        (in_list("velocity.‸"), "x y", "percent"),
        (in_list("log(owner.‸"), "percent", "run_speed"),
        (member("wei‸"), "weight run_speed override", "facing hitbox"),
        (member("override subaction For‸"), "ForwardTilt", "Hitstun"),
        (member("override fn ‸"), "refresh", "hitbox"),
        (member("on ‸"), "land", "weight"),
        (member("on hit(‸) {}"), "victim", "attacker"),
        (member("subaction S(animation: \"‸"), "jab1", "swing"),
        (member("subaction S(‸"), "frames looping", "radius"),
        (member("var prey: ‸"), "Fighter float", "weight"),
        (member("test \"t\" { ‸ }"), "tap assert ticks percent", "finish"),
        (rig("pose p: ‸"), "guard", "idle"),
        (rig("pose p { ar‸ }"), "arm_l", "guard"),
        (rig("bone b(parent: ‸"), "hand_l", "guard"),
        (rig("bone b { ‸ }"), "capsule hurtbox", "pose"),
        ("entity A: ‸".into(), "Fighter", "Humanoid"),
        ("ent‸".into(), "entity", "Fighter"),
        (in_list("// hit‸"), "", "hitbox"),
    ] {
        let (analysis, uri, at) = open(&source);
        let offered: Vec<_> =
            analysis.completions(&uri, at).into_iter().flatten().map(|item| item.label).collect();
        let has = |name: &str| offered.iter().any(|label| label == name);
        assert!(
            wanted.split_whitespace().all(has) && !unwanted.split(' ').any(has),
            "{source}{offered:?}"
        );
    }
}

#[test]
fn a_completion_brings_its_colon_or_its_quotes() {
    for (line, label, result) in [
        ("log(\"🔥\"); hitbox(0, ra‸)", "radius", "hitbox(0, radius: )"),
        ("sound(‸)", "swing", "sound(\"swing\")"),
        ("sound(\"sw‸i\")", "swing", "sound(\"swing\")"),
    ] {
        let (analysis, uri, at) = open(&in_list(line));
        let item = analysis
            .completions(&uri, at)
            .unwrap()
            .into_iter()
            .find(|item| item.label == label)
            .unwrap();
        let Some(CompletionTextEdit::Edit(edit)) = item.text_edit else { panic!() };
        assert!(edited(&in_list(line), &[edit]).contains(result), "{line}");
    }
}

#[test]
fn signature_help_marks_the_argument_at_the_cursor() {
    for (line, wanted) in [
        ("hitbox(‸", "id: int"),
        ("hitbox(0, ‸)", "bone: bone = root"),
        ("hitbox(id: 0, offset: (3, 1‸", "offset: vec = (0, 0)"),
        ("hitbox(id: 0, damage: charged(‸", "damage: float"),
        ("goto Rebound(‸)", "lag: int"),
    ] {
        let (analysis, uri, at) = open(&in_list(line));
        let help = analysis.signature_help(&uri, at).expect(line);
        let SignatureInformation { label, parameters, .. } = &help.signatures[0];
        let ParameterLabel::LabelOffsets([start, end]) =
            parameters.as_ref().unwrap()[help.active_parameter.unwrap() as usize].label
        else {
            panic!()
        };
        assert_eq!(&label[start as usize..end as usize], wanted);
    }
}

#[test]
fn hovering_tells_what_a_name_is_and_a_definition_is_where_it_was_declared() {
    for (line, says, file) in [
        ("log(\"🔥\"); log(grö‸ße)", "var größe: Mood = calm", Some("test.moves")),
        ("log(near‸)", "near: int", Some("test.moves")),
        (
            "log(‸jump_squat)",
            "var jump_squat: int = 4\n```\nticks on the ground",
            Some("fighter.moves"),
        ),
        ("fini‸sh()", "Gives control back", Some("fighter.moves")),
        ("play Ja‸b1", "// 18 frames", Some("attacks.moves")),
        ("hitbox(0, bone: han‸d_l)", "bone hand_l", Some("humanoid.rig")),
        ("particle(\"du‸st\")", "particle dust", Some("particles.rig")),
        ("hitbox(0, gro‸wth: 1)", "100 is normal", None),
        ("a‸t 5", "happens on frame 5", None),
    ] {
        let (analysis, uri, at) = open(&in_list(line));
        let HoverContents::Markup(hover) = analysis.hover(&uri, at).expect(line).contents else {
            panic!()
        };
        assert!(hover.value.contains(says), "{}", hover.value);
        let found = analysis
            .definition(&uri, at)
            .map(|found| found.uri.as_str().rsplit('/').next().unwrap().to_owned());
        assert_eq!(found.as_deref(), file, "{line}");
    }
}

const NAMES: &str = r#"rig R: Humanoid { bone tail(parent: chest); animation wag(frames: 9) { key 1 { tail(5) } } }
entity A: Fighter {
    rig = R
    var ammo = 1
    fn fire(count: int) { let left = 0; ammo -= count + left }
    subaction Wag(animation: "wag") { main { hitbox(0, tail); fire(count: 1) } }
    action Wag { enter { play Wag } }
}
entity B: A { ammo = 2; override subaction Wag { main { if let a = owner as A { a.ammo = 0 } } } }
"#;

#[test]
fn renaming_changes_every_mention_and_nothing_else() {
    let rename = |at: &str, name: &str| {
        let (analysis, uri, at) = open(&NAMES.replacen(&at.replace('‸', ""), at, 1));
        let edits = analysis.rename(&uri, at, name)?.changes.unwrap().remove(&uri).unwrap();
        assert_eq!(analysis.references(&uri, at, true).unwrap().len(), edits.len());
        Ok::<_, String>(edited(NAMES, &edits))
    };
    for (at, old) in
        [("a.‸ammo", "ammo"), ("(0, ‸tail", "tail"), ("\"‸wag", "wag"), ("(‸count: 1", "count")]
    {
        assert_eq!(rename(at, "né"), Ok(NAMES.replace(old, "né")));
    }
    assert_eq!(
        rename("play ‸Wag", "N"),
        Ok(NAMES.replace("subaction Wag", "subaction N").replace("play Wag", "play N"))
    );
    for (at, name, why) in [
        ("‸hitbox", "box", "not declared in this moveset"),
        ("‸chest", "torso", "not declared in this moveset"),
        ("var ‸ammo", "wait", "cannot be a name"),
        ("var ‸ammo", "two words", "cannot be a name"),
        ("var ‸ammo", "left", "would clash"),
        ("fn ‸fire", "hitbox", "would clash"),
    ] {
        assert!(rename(at, name).unwrap_err().contains(why), "{at} {name}");
    }
}

#[test]
fn hints_give_each_event_its_frames_even_beside_a_mistake() {
    let (analysis, uri, _) = open(&in_list(
        "wait 4; log(\"🔥\"); repeat 2 { wait 1; refresh() } at 9; armor = 1; nonsense(",
    ));
    let label = |hint: InlayHint| match hint.label {
        InlayHintLabel::String(label) => (hint.position.character, label),
        InlayHintLabel::LabelParts(_) => panic!(),
    };
    let hints: Vec<_> = analysis.inlay_hints(&uri, EVERYWHERE).into_iter().map(label).collect();
    assert_eq!(hints, [(29, "frame 5".into()), (59, "frames 6-7".into()), (77, "frame 9".into())]);
}

#[test]
fn a_quick_fix_mends_its_diagnostic() {
    for line in [
        "log(\"🔥\"); log(naer)",
        "if near ~= 1 {}",
        "sound(\"swnig\"); log(near)",
        "at 5; log(near); at 2; log(0)",
    ] {
        let source = in_list(line)
            .replace("subaction S(", "override subaction Jab1(")
            .replace("var größe = calm", "");
        let (analysis, uri, _) = open(&source);
        let edits = analysis
            .code_actions(&uri, EVERYWHERE)
            .remove(0)
            .edit
            .unwrap()
            .changes
            .unwrap()
            .remove(&uri)
            .unwrap();
        assert_eq!(passframe_tests::compile(&edited(&source, &edits)).report("", false), "");
    }
}

/// Mallet's files, each with a stretch cut out, as if it were being typed.
#[test]
fn every_question_has_an_answer_anywhere_in_broken_code() {
    let files: Vec<_> = passframe_movesets::files("mallet").collect();
    for seed in 0..crate::seeds(24) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (name, bytes) = random.choice(&files).unwrap();
        let (text, start) = (str::from_utf8(bytes).unwrap(), random.usize(..bytes.len()));
        let end = (start + random.choice([1, 5, 30, 9999]).unwrap()).min(text.len());
        let typed = format!(
            "{}{}",
            &text[..start],
            random.choice(["", "é", "🔥", "\"", "(", ".", "\r"]).unwrap()
        );
        let mut moveset = passframe_tests::bundled("mallet");
        moveset.add(*name, format!("{typed}{}", &text[end..]));
        let (analysis, uri, at) = (analyse(moveset), uri(name), end_of(&typed));

        _ = (
            analysis.completions(&uri, at),
            analysis.signature_help(&uri, at),
            analysis.hover(&uri, at),
            analysis.definition(&uri, at),
        );
        _ = (
            analysis.rename(&uri, at, "x"),
            analysis.references(&uri, at, true),
            analysis.formatting(&uri),
            analysis.diagnostics().count(),
        );
        _ = (analysis.inlay_hints(&uri, EVERYWHERE), analysis.code_actions(&uri, EVERYWHERE));
        assert!(analysis.semantic_tokens(&uri).unwrap().data.iter().all(|token| token.length > 0));
        let mut symbols = analysis.document_symbols(&uri);
        while let Some(DocumentSymbol { range, selection_range, children, .. }) = symbols.pop() {
            assert!(
                range.start <= selection_range.start && selection_range.end <= range.end,
                "seed {seed}"
            );
            symbols.extend(children.into_iter().flatten());
        }
    }
}
