//! The language server's queries: completion, hover, renaming and the rest.
//!
//! In the sources here, `‸` marks the cursor.

use fastrand::Rng;
use lsp_types::{
    CompletionItem, CompletionTextEdit, DocumentSymbol, HoverContents, InlayHintLabel,
    ParameterLabel, Position, Range, TextEdit, Uri,
};
use passframe_compiler::Moveset;
use passframe_compiler::analysis::Analysis;
use passframe_tests::{LIBRARY, bundled_moveset, compile, moveset, plain_report};

use crate::support::{assert_contains, seed_count};

const CURSOR: char = '‸';

const WHOLE_FILE: Range = Range {
    start: Position { line: 0, character: 0 },
    end: Position { line: u32::MAX, character: 0 },
};

fn file_uri(path: &str) -> Uri {
    format!("file:///{path}").parse().unwrap()
}

fn analyse(moveset: Moveset) -> Analysis<'static> {
    Analysis::new(moveset, &LIBRARY, |path, in_library| {
        if in_library { file_uri(&format!("std/{path}")) } else { file_uri(path) }
    })
}

/// Returns the position at the end of a text, in lines and UTF-16 code units.
fn end_position(text: &str) -> Position {
    let last_line = text.rsplit('\n').next().unwrap();
    Position::new(text.matches('\n').count() as u32, last_line.encode_utf16().count() as u32)
}

fn byte_offset(text: &str, position: Position) -> usize {
    (0..=text.len())
        .find(|&offset| text.is_char_boundary(offset) && end_position(&text[..offset]) == position)
        .unwrap()
}

/// A file that is open in an editor.
struct Document {
    analysis: Analysis<'static>,
    uri: Uri,
    cursor: Position,
}

impl Document {
    /// Analyses a source. The cursor is at its [`CURSOR`] mark, or at its end if it has none.
    fn open(source: &str) -> Document {
        let before_cursor = source.split(CURSOR).next().unwrap();
        Document {
            analysis: analyse(moveset(source.replace(CURSOR, ""))),
            uri: file_uri("test.moves"),
            cursor: end_position(before_cursor),
        }
    }

    fn completions(&self) -> Vec<CompletionItem> {
        self.analysis.completions(&self.uri, self.cursor).unwrap_or_default()
    }
}

/// Writes a fighter that has this line in a list, with an enum, a variable and a local in scope.
fn in_list(line: &str) -> String {
    format!(
        "enum Mood {{ calm, angry }}\nentity A: Fighter {{\n    var größe = calm\n    subaction S(frames: 9) {{\n        main {{\n            let near = 1\n            {line}\n        }}\n    }}\n}}\n"
    )
}

/// Applies edits, which are in order of position, to a source, and removes its cursor mark.
fn apply_edits(source: &str, edits: &[TextEdit]) -> String {
    let mut text = source.replace(CURSOR, "");
    for TextEdit { range, new_text } in edits.iter().rev() {
        let start = byte_offset(&text, range.start);
        let end = byte_offset(&text, range.end);
        text.replace_range(start..end, new_text);
    }
    text
}

#[test]
fn completion_offers_what_can_stand_there_in_half_typed_code() {
    let member = |line: &str| format!("entity A: Fighter {{\n    {line}\n}}\n");
    let rig = |line: &str| format!("rig R: Humanoid {{\n    {line}\n}}\n");
    for (source, included, excluded) in [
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
        ("com‸".into(), "command", "Fighter"),
        ("command wave = down, for‸".into(), "forward special", "right hitbox"),
        (format!("command wave = down, attack\n{}", in_list("if take(‸")), "wave attack", "near"),
        (
            format!("preset heavy(damage: 9)\n{}", in_list("hitbox(id: 0, preset: ‸")),
            "heavy",
            "near",
        ),
        ("preset heavy(‸".into(), "damage along unblockable", "frames"),
        (in_list("hitbox(id: 0, inflicts: ‸"), "Burn Sleep", "hand_l"),
        (member("on incoming(‸) {}"), "element wind", "victim"),
        ("ent‸".into(), "entity", "Fighter"),
        (in_list("// hit‸"), "", "hitbox"),
    ] {
        let completions = Document::open(&source).completions();
        let labels: Vec<_> = completions.iter().map(|item| item.label.as_str()).collect();
        for name in included.split_whitespace() {
            assert!(labels.contains(&name), "{name} is missing in\n{source}{labels:?}");
        }
        for name in excluded.split_whitespace() {
            assert!(!labels.contains(&name), "{name} is offered in\n{source}{labels:?}");
        }
    }
}

#[test]
fn a_completion_brings_its_colon_or_its_quotes() {
    for (line, label, expected) in [
        ("log(\"🔥\"); hitbox(0, ra‸)", "radius", "hitbox(0, radius: )"),
        ("sound(‸)", "swing", "sound(\"swing\")"),
        ("sound(\"sw‸i\")", "swing", "sound(\"swing\")"),
    ] {
        let source = in_list(line);
        let completions = Document::open(&source).completions();
        let item = completions.into_iter().find(|item| item.label == label).unwrap();
        let Some(CompletionTextEdit::Edit(edit)) = item.text_edit else {
            panic!("the completion in `{line}` has no plain edit")
        };
        assert_contains(&apply_edits(&source, &[edit]), expected);
    }
}

#[test]
fn signature_help_marks_the_argument_at_the_cursor() {
    for (line, expected) in [
        ("hitbox(‸", "id: int"),
        ("hitbox(0, ‸)", "bone: bone = root"),
        ("hitbox(id: 0, offset: (3, 1‸", "offset: vec = (0, 0)"),
        ("hitbox(id: 0, damage: charged(‸", "damage: float"),
        ("goto Rebound(‸)", "lag: int"),
    ] {
        let Document { analysis, uri, cursor } = Document::open(&in_list(line));
        let help = analysis.signature_help(&uri, cursor).expect(line);

        let signature = &help.signatures[0];
        let parameters = signature.parameters.as_ref().unwrap();
        let active = &parameters[help.active_parameter.unwrap() as usize];
        let ParameterLabel::LabelOffsets([start, end]) = active.label else {
            panic!("the parameter in `{line}` is not given by offsets")
        };
        assert_eq!(&signature.label[start as usize..end as usize], expected);
    }
}

#[test]
fn hovering_tells_what_a_name_is_and_a_definition_is_where_it_was_declared() {
    for (line, hover_text, defining_file) in [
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
        let Document { analysis, uri, cursor } = Document::open(&in_list(line));

        let HoverContents::Markup(hover) = analysis.hover(&uri, cursor).expect(line).contents
        else {
            panic!("the hover in `{line}` is not markup")
        };
        assert_contains(&hover.value, hover_text);

        let definition = analysis.definition(&uri, cursor);
        let file_name =
            definition.as_ref().and_then(|location| location.uri.as_str().rsplit('/').next());
        assert_eq!(file_name, defining_file, "{line}");
    }
}

const RENAMING_SOURCE: &str = r#"rig R: Humanoid { bone tail(parent: chest); animation wag(frames: 9) { key 1 { tail(5) } } }
entity A: Fighter {
    rig = R
    var ammo = 1
    fn fire(count: int) { let left = 0; ammo -= count + left }
    subaction Wag(animation: "wag") { main { hitbox(0, tail); fire(count: 1) } }
    action Wag { enter { play Wag } }
}
entity B: A { ammo = 2; override subaction Wag { main { if let a = owner as A { a.ammo = 0 } } } }
"#;

/// Renames a name in [`RENAMING_SOURCE`], and returns the new source or the reason for refusing.
/// `excerpt` is a part of that source, with the cursor marked in it.
fn rename(excerpt: &str, new_name: &str) -> Result<String, String> {
    let source = RENAMING_SOURCE.replacen(&excerpt.replace(CURSOR, ""), excerpt, 1);
    let Document { analysis, uri, cursor } = Document::open(&source);
    let edits = analysis.rename(&uri, cursor, new_name)?.changes.unwrap().remove(&uri).unwrap();

    let include_declaration = true;
    let references = analysis.references(&uri, cursor, include_declaration).unwrap();
    assert_eq!(references.len(), edits.len());
    Ok(apply_edits(RENAMING_SOURCE, &edits))
}

#[test]
fn renaming_changes_every_mention_and_nothing_else() {
    for (excerpt, old_name) in
        [("a.‸ammo", "ammo"), ("(0, ‸tail", "tail"), ("\"‸wag", "wag"), ("(‸count: 1", "count")]
    {
        assert_eq!(rename(excerpt, "né"), Ok(RENAMING_SOURCE.replace(old_name, "né")));
    }

    // The action `Wag` shares the subaction's name, and keeps it.
    let expected =
        RENAMING_SOURCE.replace("subaction Wag", "subaction N").replace("play Wag", "play N");
    assert_eq!(rename("play ‸Wag", "N"), Ok(expected));
}

#[test]
fn a_rename_that_cannot_work_is_refused_with_a_reason() {
    for (excerpt, new_name, reason) in [
        ("‸hitbox", "box", "not declared in this moveset"),
        ("‸chest", "torso", "not declared in this moveset"),
        ("var ‸ammo", "wait", "cannot be a name"),
        ("var ‸ammo", "two words", "cannot be a name"),
        ("var ‸ammo", "left", "would clash"),
        ("fn ‸fire", "hitbox", "would clash"),
    ] {
        assert_contains(&rename(excerpt, new_name).unwrap_err(), reason);
    }
}

#[test]
fn hints_give_each_event_its_frames_even_beside_a_mistake() {
    let line = "wait 4; log(\"🔥\"); repeat 2 { wait 1; refresh() } at 9; armor = 1; nonsense(";
    let Document { analysis, uri, .. } = Document::open(&in_list(line));

    let mut hints = Vec::new();
    for hint in analysis.inlay_hints(&uri, WHOLE_FILE) {
        let InlayHintLabel::String(label) = hint.label else { panic!("a hint is not plain text") };
        hints.push((hint.position.character, label));
    }
    // Each hint's column is in UTF-16 code units, of which the emoji takes two.
    assert_eq!(hints, [(29, "frame 5".into()), (59, "frames 6-7".into()), (77, "frame 9".into())]);
}

#[test]
fn a_quick_fix_removes_its_diagnostic() {
    for line in [
        "log(\"🔥\"); log(naer)",
        "if near ~= 1 {}",
        "sound(\"swnig\"); log(near)",
        "at 5; log(near); at 2; log(0)",
    ] {
        // These changes leave the source with no unused names, so the line has its only diagnostic.
        let source = in_list(line)
            .replace("subaction S(", "override subaction Jab1(")
            .replace("var größe = calm", "");
        let Document { analysis, uri, .. } = Document::open(&source);

        let quick_fix = analysis.code_actions(&uri, WHOLE_FILE).remove(0);
        let edits = quick_fix.edit.unwrap().changes.unwrap().remove(&uri).unwrap();

        assert_eq!(plain_report(&compile(&apply_edits(&source, &edits))), "");
    }
}

/// Opens one of Mallet's files as if it were being typed: a stretch is cut out, and one awkward
/// character may stand in its place, before the cursor.
fn open_half_typed_file(random: &mut Rng) -> Document {
    let files: Vec<_> = passframe_movesets::files("mallet").collect();
    let (path, bytes) = random.choice(files).unwrap();
    let text = str::from_utf8(bytes).unwrap();
    let cut_start = random.usize(..bytes.len());
    let cut_length = random.choice([1, 5, 30, 9999]).unwrap();
    let cut_end = (cut_start + cut_length).min(text.len());
    let typed = random.choice(["", "é", "🔥", "\"", "(", ".", "\r"]).unwrap();

    let before_cursor = format!("{}{typed}", &text[..cut_start]);
    let mut moveset = bundled_moveset("mallet");
    moveset.add(path, format!("{before_cursor}{}", &text[cut_end..]));
    Document {
        analysis: analyse(moveset),
        uri: file_uri(path),
        cursor: end_position(&before_cursor),
    }
}

#[test]
fn every_query_has_an_answer_anywhere_in_broken_code() {
    for seed in 0..seed_count(24) {
        let Document { analysis, uri, cursor } = open_half_typed_file(&mut Rng::with_seed(seed));

        // These queries can give any answer, as long as they do not panic.
        _ = analysis.completions(&uri, cursor);
        _ = analysis.signature_help(&uri, cursor);
        _ = analysis.hover(&uri, cursor);
        _ = analysis.definition(&uri, cursor);
        _ = analysis.rename(&uri, cursor, "x");
        _ = analysis.references(&uri, cursor, true);
        _ = analysis.formatting(&uri);
        _ = analysis.diagnostics().count();
        _ = analysis.inlay_hints(&uri, WHOLE_FILE);
        _ = analysis.code_actions(&uri, WHOLE_FILE);

        for token in analysis.semantic_tokens(&uri).unwrap().data {
            assert!(token.length > 0, "seed {seed}");
        }
        let mut symbols = analysis.document_symbols(&uri);
        while let Some(DocumentSymbol { range, selection_range, children, .. }) = symbols.pop() {
            assert!(range.start <= selection_range.start, "seed {seed}");
            assert!(selection_range.end <= range.end, "seed {seed}");
            symbols.extend(children.unwrap_or_default());
        }
    }
}
