//! Tests of finding nodes in source.

use super::{SourceNode, find_calls, find_declarations};
use crate::limits;

const RIG: &str = r##"extend rig R {
    color steel = "#c3cbe0"
    key 7: guard(ease: slow_end) { sword((20), move: (1, -2)) } // high
}
"##;

fn declarations(source: &str) -> Vec<SourceNode> {
    find_declarations(&"a.rig".into(), &source.into())
}

/// Returns the text of each call of `max` on a line.
fn max_calls(source: &str, line_number: usize) -> Vec<String> {
    let calls = find_calls(&"a.moves".into(), &source.into(), "max", line_number);
    calls.iter().map(|call| call.text(&call.range).to_owned()).collect()
}

#[test]
fn finds_each_part_of_a_node_however_the_file_was_saved() {
    let on_windows = format!("\u{feff}{}", RIG.replace('\n', "\r\n"));
    for source in [RIG, &on_windows] {
        let rig = &declarations(source)[0];
        assert_eq!((rig.first_word(), rig.name()), ("rig", "R"));
        assert!(source[..rig.range.start].ends_with("extend "));

        let color = rig.child("color", "steel").unwrap();
        assert_eq!(color.text(color.value.as_ref().unwrap()), "\"#c3cbe0\"");

        let key = rig.child("key", "7").unwrap();
        assert_eq!((key.base(), key.line_number()), (Some("guard"), 3));
        assert!(key.text(&key.range).ends_with("-2)) }"));

        let sword = &key.children[0];
        assert_eq!(sword.argument_text(&["turn?"], "turn"), Some("(20)"));
        let [x, y] = sword.vec_components(&sword.arguments[1].value).unwrap();
        assert_eq!((sword.number_literal(&x), sword.number_literal(&y)), (Some(1.0), Some(-2.0)));
    }
}

#[test]
fn finds_the_outermost_calls_that_touch_a_line() {
    let source = "fn f() {\n    log((max(1, max(2, 3))), max(4, // )\n        5,))\n}\n";
    assert_eq!(max_calls(source, 2), ["max(1, max(2, 3))", "max(4, // )\n        5,)"]);
    assert_eq!(max_calls(source, 3), ["max(4, // )\n        5,)"]);
    assert!(max_calls(source, 4).is_empty());
}

#[test]
fn finds_calls_in_a_behavior_tree() {
    let source = "entity E { action A { tree { cooldown max(1, 2) { wait max(3, 4) } } } }";
    assert_eq!(max_calls(source, 1), ["max(1, 2)", "max(3, 4)"]);
}

#[test]
fn a_syntax_error_hides_only_its_own_node() {
    let rigs = declarations("rig R {\n    bone a(1 2)\n    bone b\n}\nrig S {}\n");
    assert_eq!(rigs.len(), 2);
    assert!(rigs[0].children.iter().map(SourceNode::name).eq(["b"]));
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let nested = |depth| format!("{}{}", "rig R { ".repeat(depth), "}".repeat(depth));
    assert_eq!(declarations(&nested(limits::NESTING)).len(), 1);
    assert!(declarations(&nested(100_000)).is_empty());
    assert!(max_calls(&format!("const A = {}1", "max(".repeat(100_000)), 1).is_empty());
}
