//! Each limit, at it and one past it.

mod maps;
mod media;

use passframe_runtime::{MatchConfig, Stage};
use passframe_tests::{Arena, Scene, build, compile, kind, link};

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

/// `message` is what a reader says of this many: nothing at the limit, and then the limit.
fn is_the_limit(limit: usize, named: &str, message: impl Fn(usize) -> String) {
    assert_eq!(message(limit), "", "at {named}");
    let past = message(limit + 1);
    assert!(past.contains(named), "past {named}: {past:.600}");
}

#[test]
fn source_at_a_limit_compiles_and_past_it_gets_one_message() {
    let cases: [(usize, Source); _] = [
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
        (256, |n| each(n, |i| format!("rig R{i} {{}}\n"))),
        (7, |n| {
            let placings = "place(Fighter, at: (9, 0))\n".repeat(n);
            format!("entity A: Fighter {{ test \"a crowd\" {{ {placings} }} }}")
        }),
        (255, |n| format!("entity A {{ action B {{ tree {{ {} }} }} }}", "wait 1\n".repeat(n))),
        (64, |n| {
            let variants = each(n, |i| format!("subaction S{i}: S{} {{}}\n", i + 1));
            format!("entity A {{ {variants} subaction S{n}(frames: 1) {{}} }}")
        }),
        (64, |n| {
            let heir = |i| format!("entity E{}: E{i} {{ override fn f() {{}} }}\n", i + 1);
            format!("entity E0 {{ fn f() {{}} }}\n{}", each(n - 1, heir))
        }),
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
    let cases: [(usize, Source); _] = [
        (64, |n| on_bone("ellipse(radius: 1)\n".repeat(n))),
        (64, |n| on_bone("hurtbox(radius: 1)\n".repeat(n))),
        (64, |n| on_bone(format!("look a {{ {} }}", "ellipse(radius: 1)\n".repeat(n)))),
        (256, |n| on_bone(each(n, |i| format!("look l{i} {{ ellipse(radius: 1) }}\n")))),
        (32, |n| {
            on_bone(format!("polygon(points: [{}])", each(n, |i| format!("({i}, {}),", i * i))))
        }),
        (10_000, |n| on_bone(format!("ellipse(radius: 1, at: (-{n}, 0))"))),
        (255, |n| rig(each(n, |i| format!("color c{i} = \"#102030\"\n")))),
        (255, |n| rig(each(n, |i| format!("palette p{i} {{}}\n")))),
        (255, |n| {
            rig(format!("color c = \"#102030\"; palette p(cycle: [{}]) {{}}", "c,".repeat(n)))
        }),
        (4096, |n| each(n, |i| format!("particle p{i} {{}}\n"))),
        (4096, |n| rig(each(n - 1, |i| format!("animation a{i}(frames: 1) {{}}\n")))),
        (10_000, |n| rig(format!("animation a(frames: {n}) {{}}"))),
        (16, |n| {
            let inner = each(n, |i| format!("subanimation s{i}: step\n"));
            rig(format!("animation a(frames: 1) {{ {inner} }}"))
        }),
        (64, |n| {
            let keys = each(n, |i| format!("key {} {{ step(speed: {i}) }}\n", i + 1));
            rig(format!("animation a(frames: 99) {{ subanimation step\n{keys} }}"))
        }),
        (16, |n| format!("particle p {{ {} }}", burst("life: 1").repeat(n))),
        (256, |n| format!("particle p {{ {} }}", burst(&format!("life: 1, count: {n}")))),
        (600, |n| format!("particle p {{ {} }}", burst(&format!("life: {n}")))),
        (600, |n| in_list(&format!("overlay(\"#ffffff\", ticks: {n})"))),
        (600, |n| in_list(&format!("grade(\"night\", ticks: {n})"))),
    ];
    for (limit, source) in cases {
        is_the_limit(limit, &limit.to_string(), |n| {
            let mut compilation = compile(&source(n));
            let found = compilation.allow("all").diagnostics().iter();
            found.map(|it| format!("{}\n", it.message())).collect()
        });
    }
}

#[test]
fn an_entity_has_4096_members() {
    is_the_limit(4096, "4096", |n| {
        let source = format!("entity A {{ {} }}", each(n, |i| format!("fn f{i}() {{}}\n")));
        compile(&source).allow("all").report("", false)
    });
}

/// The linker's own ops count too, so the limit lies between these two.
#[test]
fn a_match_has_two_million_instructions() {
    let [near, past] = [240, 255].map(|heirs| {
        let source = format!(
            "entity A {{ var n = 0; on land {{ {} }} }}\n{}",
            "n += 1\n".repeat(8000),
            each(heirs, |i| format!("entity B{i}: A {{}}\n"))
        );
        compile(&source).allow("all").report("", false)
    });
    assert!(near.is_empty() && past.contains("2000000"), "{near}{past}");
}

#[test]
fn a_hundred_messages_are_shown_and_the_rest_are_counted() {
    let [at, past] = [100, 101].map(|n| {
        compile(&each(n, |i| format!("const C{i} = missing{i}\n"))).allow("all").report("", false)
    });
    assert_eq!([&at, &past].map(|report| report.matches("error[").count()), [100, 100]);
    assert!(!at.contains(" more") && past.contains("1 more"), "{past}");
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

#[test]
fn a_level_has_128_spawns() {
    let source = "entity Hero: Fighter {}  entity Dot {}
        entity Nest { start = Lay; action Lay { enter { repeat 129 { log(spawn(Dot) != none) } } } }";
    let mut scene = Arena::flat().fighter("Hero", 0.0, 0.0).place("Nest", 50.0, 0.0).start(source);
    assert_eq!(scene.wait(1).logs(), [&["true"; 128][..], &["false"]].concat());
}

#[test]
fn a_move_or_a_body_goes_as_fast_as_its_limit_and_no_faster() {
    let after_a_tick = |setting: String| {
        let source = format!(
            "entity Probe {{
                start = Run; action Run {{ enter {{ play S }} }}
                subaction S(frames: 99) {{ main {{ let n = 1; {setting} }} }}
            }}"
        );
        let mut scene = Arena::flat().fighter("Probe", 0.0, 50.0).start(&source);
        let [before, after] =
            [(); 2].map(|()| (scene.wait(1).position(0).y, scene.fighter(0).frame()));
        (after.0 - before.0, after.1 - before.1)
    };
    assert_eq!([15, 16, 17].map(|n| after_a_tick(format!("speed(n * {n})")).1), [15, 16, 16]);
    let heights = [255, 256, 257].map(|n| after_a_tick(format!("velocity.y = n * {n}")).0);
    assert_eq!(heights, [255.0, 256.0, 256.0]);
}
