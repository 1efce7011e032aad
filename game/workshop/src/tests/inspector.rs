//! The values that the inspector gives to new arguments.

use passframe_compiler::editing::parameters::{CHANNELS, TIMING};

use super::harness::{Harness, all_art_nodes};
use crate::build::Build;
use crate::widgets::inspector::schema::{initial_value, omitted_parameters, parameters_of};

const SOURCE: &str = r#"rig R {
    bone b { capsule((1, 0), 2); ellipse(2); polygon([(0, 0), (2, 0), (0, 2)]); hurtbox(3) }
    animation i(frames: 2) {}
    animation a(frames: 4) { subanimation i; key 1 { b(1); i(1) } }
}
particle q { burst(4) { ellipse(2); position; rotation; scale; offset } }"#;

#[test]
fn every_argument_can_be_added_and_removed_again() {
    let harness = Harness::with_files(&[("a.rig", SOURCE)]);
    let draft = &harness.workshop.document.draft;
    let mut argument_count = 0;
    for node in all_art_nodes(draft) {
        // In the keyframe, `b` names the bone and `i` names the subanimation.
        let parameters = match node.first_word() {
            "b" => CHANNELS,
            "i" => TIMING,
            keyword => parameters_of(keyword),
        };
        for name in omitted_parameters(node, parameters) {
            let mut edited = draft.clone();
            let value = initial_value(node.first_word(), name).into();
            edited.apply(node.set_arguments(parameters, &[(name, value)])).unwrap();
            let folder = "";
            let previous_build = None;
            let errors = Build::new(&edited, folder, previous_build).err();
            assert_eq!(errors.map(|errors| errors.report), None);

            let mut edited_nodes = all_art_nodes(&edited).into_iter();
            let edited_node = edited_nodes.find(|other| other.range.start == node.range.start);
            let changes = edited_node.unwrap().remove_argument(parameters, name);
            edited.apply(changes).unwrap();
            assert_eq!(&**edited.text("a.rig").unwrap(), SOURCE);
            argument_count += 1;
        }
    }
    assert!(argument_count > 70, "{argument_count}");
}
