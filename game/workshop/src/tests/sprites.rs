//! What the Sprites tab's edits do to the source.

use glam::vec2;
use passframe_runtime::rig::Hurtbox;
use passframe_session::new_fighter::NewFighter;

use super::harness::Harness;
use crate::command::TabKind;
use crate::draft::EditResult;
use crate::edits::sprites::SpriteEditor;

const RIG: &str = "Puddle";

fn open_template() -> Harness {
    let template = NewFighter::from_sprite_template();
    let files: Vec<_> = template.files.iter().map(|(name, bytes)| (name.as_str(), bytes)).collect();
    Harness::with_files(&files)
}

fn edit(
    harness: &mut Harness,
    animation: &str,
    apply: impl FnOnce(&mut SpriteEditor) -> EditResult + 'static,
) {
    let layouts = harness.build().sprite_layouts(RIG);
    let layout = layouts.iter().find(|layout| layout.name == animation).unwrap().clone();
    harness
        .edit(move |draft| apply(&mut SpriteEditor { draft, rig: RIG, layout: &layout }))
        .unwrap();
}

/// Returns the `sprites` block, with its runs of spaces and line ends as single spaces.
fn block(harness: &Harness) -> String {
    let node = harness.build().draft.own_nodes(RIG, "sprites")[0];
    let lines = node.text(&node.range).lines().filter(|line| !line.trim().starts_with("//"));
    lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn origins_and_lengths_are_written_where_they_belong() {
    let mut harness = open_template();
    edit(&mut harness, "jump", |editor| editor.set("origin", "(30, 61)".into()));
    edit(&mut harness, "jump", |editor| editor.set_cel_origin(3, vec2(1.0, 2.0)));
    edit(&mut harness, "jump", |editor| editor.set_cel_origin(1, vec2(3.0, 4.0)));
    edit(&mut harness, "idle", |editor| editor.set_ticks(&[10, 4, 10, 10]));
    edit(&mut harness, "jab1", |editor| editor.set_ticks(&[5; 4]));
    edit(&mut harness, "run", |editor| editor.set_folder_origin(vec2(33.0, 60.0)));
    assert_eq!(
        block(&harness),
        "sprites(\"sprites\", origin: (33, 60)) { animation idle(ticks: [10, 4, 10, 10]) \
         animation run(ticks: 4) animation jab1(ticks: 5) animation jump(origin: (30, 61)) { \
         cel 1(origin: (3, 4)) cel 3(origin: (1, 2)) } }"
    );
}

#[test]
fn hurtboxes_are_taken_over_by_hand_and_given_back() {
    let mut harness = open_template();
    let hurtboxes_of_second_cel = |harness: &Harness| {
        let layouts = harness.build().sprite_layouts(RIG);
        layouts.iter().find(|layout| layout.name == "jab1").unwrap().cels[1].hurtboxes.clone()
    };
    let fitted = hurtboxes_of_second_cel(&harness);
    let ball = Hurtbox { from: vec2(0.0, 9.0), to: vec2(0.0, 9.0), radius: 4.5 };
    for hurtboxes in [[&fitted[..], &[ball]].concat(), vec![ball], vec![], vec![ball, fitted[0]]] {
        let written = hurtboxes.clone();
        edit(&mut harness, "jab1", move |editor| editor.set_hurtboxes(2, &written));
        assert_eq!(hurtboxes_of_second_cel(&harness), hurtboxes);
    }
    edit(&mut harness, "jab1", |editor| editor.refit_hurtboxes(2));
    assert_eq!(hurtboxes_of_second_cel(&harness), fitted);
}

#[test]
fn a_hitbox_joins_an_own_move_or_overrides_an_inherited_one() {
    let mut harness = open_template();
    edit(&mut harness, "jab1", |editor| editor.add_hitbox(RIG, "Jab1", 3, vec2(20.0, 22.0)));
    edit(&mut harness, "jump", |editor| editor.add_hitbox(RIG, "Jump", 3, vec2(0.0, 40.0)));
    assert_eq!(harness.build().warning_report, "");
    let text = harness.draft_text("fighter.moves");
    insta::assert_snapshot!(&text[text.find("        sfx").unwrap()..]);
}

#[test]
fn the_tab_describes_the_selected_animation() {
    let mut harness = open_template();
    harness.workshop.select_tab(TabKind::Sprites);
    harness.workshop.selection.animation = "jab1".into();
    let text = harness.show_frame();
    for expected in
        ["sprites/jab1_strip4.png\n4 cels, 16 frames", "6 ticks", "Add to Jab1 on cel 1"]
    {
        assert!(text.contains(expected), "{text}");
    }
}
