//! Behaviour trees: what each kind of node does, tick by tick.

use passframe_runtime::EventKind;
use passframe_runtime::bytecode::NodeState::{Failed, Running, Waiting};
use passframe_tests::{Arena, Scene};

/// Starts an entity that runs this tree. Its variable `t` counts ticks, and its action `Away` comes
/// back to the tree after a few. It has a variable `done`, which must not confuse the tree.
fn start_tree(tree: &str) -> Scene {
    Arena::flat().fighter("A", 0.0, 0.0).start(&format!(
        "entity A {{
            start = Think
            var t = 0
            var done = true
            on tick {{ t += 1 }}
            action Think {{ tree {{ {tree} }} }}
            action Away {{ var left = 3; step {{ left -= 1; if left < 0 {{ goto Think }} }} }}
            subaction Swing(frames: 3) {{}}
        }}"
    ))
}

/// Runs a tree for ten ticks, and returns what it logs. Each value comes after its tick, counted
/// from 0, so `3b` means that `b` was logged on the fourth tick.
fn log_timeline(tree: &str) -> String {
    let mut scene = start_tree(tree);
    // Starting the scene has played the first of the ten ticks.
    scene.wait(9);
    scene.assert_no_faults();

    let mut entries = Vec::new();
    for event in &scene.events {
        if let EventKind::Log(value) = &event.kind {
            entries.push(format!("{}{value}", event.tick - 1));
        }
    }
    entries.join(" ")
}

#[test]
fn each_node_does_as_the_manual_says() {
    for (tree, expected) in [
        (r#"log("a"); wait 3; log("b"); wait 2"#, "0a 3b 6a 9b"),
        (r#"play Swing; log("a"); wait 99"#, "3a"),
        (r#"until t >= 2 { log("a") }; log("b"); always {}"#, "0a 1a 2b"),
        (r#"log("a"); if t > 1 {}; log("b"); wait 99"#, "0a 1a 2a 2b"),
        (r#"if t == 0 { wait 3; log("a") }"#, "3a"),
        (r#"when t < 2 { wait 3; log("never") }"#, ""),
        (
            r#"selector { when t == 3 { log("a") }; sequence { log("b"); wait 4; log("c") } }"#,
            "0b 3a 4b 8c 9b",
        ),
        (r#"selector { cooldown 4 { log("a"); wait 1 }; always {} }"#, "0a 5a"),
        (r#"selector { when t == 2 {}; cooldown 5 { log("a"); wait 9 }; always {} }"#, "0a 6a"),
        (r#"parallel { sequence { wait 1; log("a") }; wait 4 }; log("b"); wait 99"#, "1a 4b"),
        (
            r#"selector { parallel { always { log("a") }; when t < 2 { always {} } }; sequence { log("b"); goto Away } }"#,
            "0a 1a 2a 2b 5a 5b 8a 8b",
        ),
        (r#"race { always { log("a") }; wait 2 }; log("b"); wait 99"#, "0a 1a 2a 2b"),
        (r#"repeat 3 { log("a"); wait 1 }; log("b"); wait 99"#, "0a 2a 4a 5b"),
        (r#"repeat 0 { log("never") }; log("a"); wait 99"#, "0a"),
        (
            r#"selector { loop { if t < 3 { log("a") } }; sequence { log("b"); wait 99 } }"#,
            "0a 1a 2a 3b",
        ),
        (r#"log("a"); wait 1; goto Away; log("never")"#, "0a 4a 8a"),
        (r#"selector { cooldown 7 { log("a") }; goto Away }"#, "0a 7a"),
        (r#"selector { cooldown 7 { log("a"); goto Away }; always {} }"#, "0a 7a"),
        (r#"selector { cooldown 7 { when t == 2 { log("a") } }; always {} }"#, "2a"),
    ] {
        assert_eq!(log_timeline(tree), expected, "{tree}");
    }
}

#[test]
fn the_debug_view_has_each_node_with_its_state() {
    let scene = start_tree("selector {\n when t > 5 { play Swing } // later\n always { t += 0 } }");
    let nodes: Vec<_> = scene.fighter(0).tree_nodes().unwrap().collect();
    assert_eq!(
        nodes,
        [
            ("tree", Running),
            (" selector", Running),
            ("  when t > 5", Failed),
            ("   play Swing", Waiting),
            ("  always { t += 0 }", Running)
        ]
    );
}

#[test]
fn the_words_of_a_tree_are_still_free_as_names() {
    let source = "
        fn when(until: int) { log(until) }
        entity A { var race = 1; on tick { race += 1; when(race) } }";
    let mut scene = Arena::flat().fighter("A", 0.0, 0.0).start(source);
    scene.wait(1);
    assert_eq!(scene.logs(), ["2", "3"]);
}
