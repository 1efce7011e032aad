//! Each limit, at it and one past it.

use passframe_runtime::{MatchConfig, Stage};
use passframe_tests::{Scene, build, compile, kind, link};

/// Writes source that has this many of something.
type Source = fn(usize) -> String;

fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn in_list(statements: &str) -> String {
    format!(
        "entity Probe {{ var n = 1; start = Run; action Run {{ enter {{ play S }} }} subaction S(frames: 9) {{ main {{ {statements} }} }} }}"
    )
}

#[test]
fn source_at_a_limit_compiles_and_past_it_gets_one_message() {
    let cases: [(usize, Source); 15] = [
        (10_000, |n| format!("entity A {{ subaction S(frames: {n}) {{}} }}")),
        (10_000, |n| in_list(&format!("play S from {n}"))),
        (32, |n| {
            format!(
                "entity A {{ subaction S(frames: 1) {{ {} }} }}",
                each(n, |i| format!("l{i} {{}} "))
            )
        }),
        (256, |n| format!("const A = [0; {n}]")),
        (1024, |n| format!("const A = \"{}\"", "a".repeat(n))),
        (64, |n| format!("const A = {}1{}", "(".repeat(n), ")".repeat(n))),
        (63, |n| format!("fn f() {{ {}{} }}", "if on_ground { ".repeat(n), "}".repeat(n))),
        (255, |n| format!("fn f() {{ percent = percent{} }}", " + percent".repeat(n))),
        (64, |n| each(n, |i| format!("const C{i} = C{}\n", i + 1)) + &format!("const C{n} = 0")),
        (64, |n| {
            format!(
                "entity A {{ on land {{ f1() }} {} fn f{n}() {{}} }}",
                each(n - 1, |i| format!("fn f{}() {{ f{}() }}\n", i + 1, i + 2))
            )
        }),
        (256, |n| each(n, |i| format!("entity E{i} {{}}\n"))),
        (63, |n| format!("rig R {{ {} }}", each(n, |i| format!("bone b{i}\n")))),
        (240, |n| format!("entity A {{ {} }}", each(n, |i| format!("flag f{i} = 0\n")))),
        (31, |n| format!("entity A {{ {} }}", each(n, |i| format!("var v{i} = [0; 256]\n")))),
        (4 << 20, |n| " ".repeat(n)),
    ];
    for (index, (limit, source)) in cases.into_iter().enumerate() {
        assert_eq!(compile(&source(limit)).allow("all").report("", false), "", "case {index}");
        let mut past = compile(&source(limit + 1));
        past.allow("all");
        let codes: Vec<_> = past.diagnostics().iter().map(|found| found.code()).collect();
        assert!(codes == ["E601"] || codes == ["E308"], "case {index}: {}", past.report("", false));
    }
}

#[test]
fn a_script_at_a_limit_runs_and_past_it_faults() {
    let cases: [(usize, Source, &str); 4] = [
        (16, |n| format!("for id in 0..{n} {{ hitbox(id: id) }}"), "more than 16 open hitboxes"),
        (16, |n| format!("if n < {n} {{ n += 1; play S }}"), "more than 16 changes"),
        (7, |n| format!("hitbox(id: 0, group: n * {n})"), "groups go from 0 to 7"),
        (10_000, |n| format!("play S from n * {n}"), "at most 10000"),
    ];
    for (limit, statements, message) in cases {
        let faults = |count| {
            let program = link([&build(&in_list(&statements(count)))]);
            let probe = kind(&program, 0, "Probe");
            Scene::new(program, MatchConfig::new(Stage::flat(), [probe])).wait(1).faults()
        };
        assert_eq!(faults(limit), [""; 0]);
        assert!(faults(limit + 1)[0].contains(message), "{message}");
    }
}

#[test]
fn a_player_has_twelve_spawns() {
    let program =
        link([&build(&(in_list("repeat 13 { log(spawn(Dot) != none) }") + "entity Dot {}"))]);
    let probe = kind(&program, 0, "Probe");
    let logs = Scene::new(program, MatchConfig::new(Stage::flat(), [probe])).wait(1).logs();
    assert_eq!(logs, [&["true"; 12][..], &["false"]].concat());
}
