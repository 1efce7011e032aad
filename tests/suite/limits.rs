//! Each limit of the language and the engine, tested at the limit and one past it.

mod maps;
mod media;

use passframe_tests::{Arena, Scene, build, compile, plain_report};

use crate::support::{NOTHING, assert_contains, diagnostic_codes};

/// Writes source that has a given number of something.
type SourceWriter = fn(usize) -> String;

/// Joins `count` pieces of text, each written from its index.
fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// Writes an entity `Probe` that plays a list of these statements. They can use its variable `n`,
/// which starts at 1, to hide a value from constant folding.
fn in_list(statements: &str) -> String {
    format!(
        "entity Probe {{ var n = 1; start = Run; action Run {{ enter {{ play S }} }} subaction S(frames: 9) {{ main {{ {statements} }} }} }}"
    )
}

/// Compiles a source, and returns the report of its errors alone.
fn error_report(source: &str) -> String {
    plain_report(compile(source).allow("all"))
}

/// Checks a limit. `error_for` tries a count, and returns its error message or `""`. There must be
/// no error at the limit, and one past it there must be an error that contains `message`.
#[track_caller]
fn assert_limit(limit: usize, message: &str, error_for: impl Fn(usize) -> String) {
    assert_eq!(error_for(limit), "", "at {message}");
    assert_contains(&error_for(limit + 1), message);
}

#[test]
fn source_at_a_limit_compiles_and_past_it_gets_one_message() {
    let cases: [(&str, usize, SourceWriter); _] = [
        ("frames in a subaction", 10_000, |n| {
            format!("entity A {{ subaction S(frames: {n}) {{}} }}")
        }),
        ("the frame to play from", 10_000, |n| in_list(&format!("play S from {n}"))),
        ("lists in a subaction", 32, |n| {
            format!(
                "entity A {{ subaction S(frames: 1) {{ {} }} }}",
                numbered(n, |i| format!("l{i} {{}} "))
            )
        }),
        ("items in an array", 256, |n| format!("const A = [0; {n}]")),
        ("the length of a string", 1024, |n| format!("const A = \"{}\"", "a".repeat(n))),
        ("nested parentheses", 64, |n| format!("const A = {}1{}", "(".repeat(n), ")".repeat(n))),
        ("nested blocks", 63, |n| {
            format!("fn f() {{ {}{} }}", "if on_ground { ".repeat(n), "}".repeat(n))
        }),
        ("operators in a chain", 255, |n| {
            format!("fn f() {{ percent = percent{} }}", " + percent".repeat(n))
        }),
        ("constants in a chain", 64, |n| {
            numbered(n, |i| format!("const C{i} = C{}\n", i + 1)) + &format!("const C{n} = 0")
        }),
        ("nested calls", 64, |n| {
            format!(
                "entity A {{ on land {{ f1() }} {} fn f{n}() {{}} }}",
                numbered(n - 1, |i| format!("fn f{}() {{ f{}() }}\n", i + 1, i + 2))
            )
        }),
        ("entities", 256, |n| numbered(n, |i| format!("entity E{i} {{}}\n"))),
        ("bones in a rig", 63, |n| {
            format!("rig R {{ {} }}", numbered(n, |i| format!("bone b{i}\n")))
        }),
        ("flags in an entity", 238, |n| {
            format!("entity A {{ {} }}", numbered(n, |i| format!("flag f{i} = 0\n")))
        }),
        ("large arrays in an entity", 31, |n| {
            format!("entity A {{ {} }}", numbered(n, |i| format!("var v{i} = [0; 256]\n")))
        }),
        ("bytes of source", 4 << 20, |n| " ".repeat(n)),
        ("rigs", 256, |n| numbered(n, |i| format!("rig R{i} {{}}\n"))),
        ("fighters placed by a test", 7, |n| {
            let calls = "place(Fighter, at: (9, 0))\n".repeat(n);
            format!("entity A: Fighter {{ test \"a crowd\" {{ {calls} }} }}")
        }),
        ("nodes in a tree", 255, |n| {
            format!("entity A {{ action B {{ tree {{ {} }} }} }}", "wait 1\n".repeat(n))
        }),
        ("variants in a chain", 64, |n| {
            let variants = numbered(n, |i| format!("subaction S{i}: S{} {{}}\n", i + 1));
            format!("entity A {{ {variants} subaction S{n}(frames: 1) {{}} }}")
        }),
        ("overrides in a chain", 64, |n| {
            let derived = |i| format!("entity E{}: E{i} {{ override fn f() {{}} }}\n", i + 1);
            format!("entity E0 {{ fn f() {{}} }}\n{}", numbered(n - 1, derived))
        }),
    ];
    for (name, limit, write_source) in cases {
        assert_eq!(error_report(&write_source(limit)), "", "{name}");

        let mut past_limit = compile(&write_source(limit + 1));
        let codes = diagnostic_codes(past_limit.allow("all"));
        // E601 is a limit that has been passed, and E308 a value that is out of range.
        assert!(codes == ["E601"] || codes == ["E308"], "{name}: {}", plain_report(&past_limit));
    }
}

#[test]
fn a_rig_or_a_particle_at_a_limit_compiles_and_past_it_is_told_the_limit() {
    fn on_bone(parts: String) -> String {
        format!("rig R {{ bone b {{ {parts} }} }}")
    }
    fn rig(items: String) -> String {
        format!("rig R {{ animation step(frames: 9) {{}}\n{items} }}")
    }
    fn burst(arguments: &str) -> String {
        format!("burst({arguments}) {{ ellipse(radius: 1) }}\n")
    }
    let cases: [(usize, SourceWriter); _] = [
        (64, |n| on_bone("ellipse(radius: 1)\n".repeat(n))),
        (64, |n| on_bone("hurtbox(radius: 1)\n".repeat(n))),
        (64, |n| on_bone(format!("look a {{ {} }}", "ellipse(radius: 1)\n".repeat(n)))),
        (1024, |n| on_bone(numbered(n, |i| format!("look l{i} {{ ellipse(radius: 1) }}\n")))),
        (32, |n| {
            on_bone(format!("polygon(points: [{}])", numbered(n, |i| format!("({i}, {}),", i * i))))
        }),
        (10_000, |n| on_bone(format!("ellipse(radius: 1, at: (-{n}, 0))"))),
        (255, |n| rig(numbered(n, |i| format!("color c{i} = \"#102030\"\n")))),
        (255, |n| rig(numbered(n, |i| format!("palette p{i} {{}}\n")))),
        (255, |n| {
            rig(format!("color c = \"#102030\"; palette p(cycle: [{}]) {{}}", "c,".repeat(n)))
        }),
        (4096, |n| numbered(n, |i| format!("particle p{i} {{}}\n"))),
        (4096, |n| rig(numbered(n - 1, |i| format!("animation a{i}(frames: 1) {{}}\n")))),
        (10_000, |n| rig(format!("animation a(frames: {n}) {{}}"))),
        (16, |n| {
            let inner = numbered(n, |i| format!("subanimation s{i}: step\n"));
            rig(format!("animation a(frames: 1) {{ {inner} }}"))
        }),
        (64, |n| {
            let keys = numbered(n, |i| format!("key {} {{ step(speed: {i}) }}\n", i + 1));
            rig(format!("animation a(frames: 99) {{ subanimation step\n{keys} }}"))
        }),
        (16, |n| format!("particle p {{ {} }}", burst("life: 1").repeat(n))),
        (256, |n| format!("particle p {{ {} }}", burst(&format!("life: 1, count: {n}")))),
        (600, |n| format!("particle p {{ {} }}", burst(&format!("life: {n}")))),
        (600, |n| in_list(&format!("overlay(\"#ffffff\", ticks: {n})"))),
        (600, |n| in_list(&format!("grade(\"night\", ticks: {n})"))),
    ];
    for (limit, write_source) in cases {
        assert_limit(limit, &limit.to_string(), |n| {
            // A full report would quote the source, where the limit's number may also be.
            let mut compilation = compile(&write_source(n));
            let errors = compilation.allow("all").diagnostics().iter();
            errors.map(|error| format!("{}\n", error.message())).collect()
        });
    }
}

#[test]
fn an_entity_has_4096_members() {
    assert_limit(4096, "4096", |n| {
        let source = format!("entity A {{ {} }}", numbered(n, |i| format!("fn f{i}() {{}}\n")));
        error_report(&source)
    });
}

/// Each derived entity gets its own copy of 8000 statements. The linker's own ops count too, so the
/// test only shows that the limit lies between two numbers of copies.
#[test]
fn a_match_has_two_million_instructions() {
    let errors_with = |derived_count| {
        error_report(&format!(
            "entity A {{ var n = 0; on land {{ {} }} }}\n{}",
            "n += 1\n".repeat(8000),
            numbered(derived_count, |i| format!("entity B{i}: A {{}}\n"))
        ))
    };
    assert_eq!(errors_with(240), "");
    assert_contains(&errors_with(255), "2000000");
}

#[test]
fn a_hundred_messages_are_shown_and_the_rest_are_counted() {
    let report_of =
        |count| error_report(&numbered(count, |i| format!("const C{i} = missing{i}\n")));

    let at_limit = report_of(100);
    assert_eq!(at_limit.matches("error[").count(), 100);
    assert!(!at_limit.contains(" more"));

    let past_limit = report_of(101);
    assert_eq!(past_limit.matches("error[").count(), 100);
    assert_contains(&past_limit, "1 more");
}

#[test]
fn a_script_at_a_limit_runs_and_past_it_faults() {
    let cases: [(usize, SourceWriter, &str); 4] = [
        (16, |n| format!("for id in 0..{n} {{ hitbox(id: id) }}"), "more than 16 open hitboxes"),
        (16, |n| format!("if n < {n} {{ n += 1; play S }}"), "more than 16 changes"),
        (7, |n| format!("hitbox(id: 0, group: n * {n})"), "groups go from 0 to 7"),
        (10_000, |n| format!("play S from n * {n}"), "at most 10000"),
    ];
    for (limit, write_statements, message) in cases {
        let faults = |count| {
            let package = build(&in_list(&write_statements(count)));
            Scene::solo(&package, "Probe").wait(1).faults()
        };
        assert_eq!(faults(limit), NOTHING);
        assert_contains(&faults(limit + 1)[0], message);
    }
}

/// Checks the logs of `spawn(…) != none`: `limit` spawns must work, and then one must fail.
#[track_caller]
fn assert_spawn_limit(scene: &Scene, limit: usize) {
    let mut expected = vec!["true"; limit];
    expected.push("false");
    assert_eq!(scene.logs(), expected);
}

#[test]
fn a_player_has_twelve_spawns() {
    let source = in_list("repeat 13 { log(spawn(Dot) != none) }") + "entity Dot {}";
    let mut scene = Scene::solo(&build(&source), "Probe");
    scene.wait(1);
    assert_spawn_limit(&scene, 12);
}

#[test]
fn a_level_has_128_spawns() {
    let source = "entity Hero: Fighter {}  entity Dot {}
        entity Nest { start = Lay; action Lay { enter { repeat 129 { log(spawn(Dot) != none) } } } }";
    let mut scene = Arena::flat().fighter("Hero", 0.0, 0.0).place("Nest", 50.0, 0.0).start(source);
    scene.wait(1);
    assert_spawn_limit(&scene, 128);
}

/// Runs a statement on frame 1 of a subaction, with `n` set to 1, and then plays one more tick.
fn run_in_mid_air(statement: &str) -> Scene {
    let source = format!(
        "entity Probe {{
            start = Run; action Run {{ enter {{ play S }} }}
            subaction S(frames: 99) {{ main {{ let n = 1; {statement} }} }}
        }}"
    );
    let mut scene = Arena::flat().fighter("Probe", 0.0, 50.0).start(&source);
    scene.wait(1);
    scene
}

#[test]
fn a_subaction_plays_at_most_16_frames_a_tick() {
    for (speed, expected_frames) in [(15, 15), (16, 16), (17, 16)] {
        let mut scene = run_in_mid_air(&format!("speed(n * {speed})"));
        let frame_before = scene.fighter(0).frame();
        scene.wait(1);
        assert_eq!(scene.fighter(0).frame() - frame_before, expected_frames);
    }
}

#[test]
fn a_body_moves_at_most_256_pixels_a_tick() {
    for (velocity, expected_rise) in [(255, 255.0), (256, 256.0), (257, 256.0)] {
        let mut scene = run_in_mid_air(&format!("velocity.y = n * {velocity}"));
        let height_before = scene.position(0).y;
        scene.wait(1);
        assert_eq!(scene.position(0).y - height_before, expected_rise);
    }
}
