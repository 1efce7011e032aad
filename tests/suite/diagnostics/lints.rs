//! The lints about shadowed names, pointless constants and unused names.

use passframe_runtime::builtins::{self, ENGINE_FIELDS, TEST_BUILTINS};
use passframe_tests::compile;

use crate::support::{NOTHING, diagnostic_names};

/// Lists the names of a moveset's warnings and the codes of its errors, leaving out `unused`.
fn lint(source: &str) -> Vec<&'static str> {
    diagnostic_names(compile(source).allow("unused"))
}

/// Writes a fighter that has these members.
fn fighter(members: &str) -> String {
    format!("entity A: Fighter {{\n{members}\n}}")
}

/// Writes a fighter with a list of these statements, which can use the float `x` and the int `n`.
fn in_list(statements: &str) -> String {
    fighter(&format!(
        "var x = 0.0; var n = 0\nsubaction S(frames: 99) {{ main {{ {statements} }} }}"
    ))
}

#[test]
fn every_kind_of_declaration_is_warned_of_for_hiding_any_engine_value() {
    let properties =
        builtins::all().filter(|builtin| builtin.is_property).map(|builtin| builtin.name);
    for name in ENGINE_FIELDS.iter().map(|field| field.name).chain(properties) {
        let source = format!(
            "const {name} = 1
             entity A {{ var {name} = 1 }}
             entity B {{ flag {name} = 1 }}
             entity C {{ const {name} = 1 }}
             entity D {{
                 action Own {{ var {name} = 1 }}
                 action Given({name}: int) {{}}
                 fn given({name}: int) {{}}
                 on tick {{ let {name} = 1 }}
                 on land {{ for {name} in 0..2 {{}} }}
                 on wall {{ let other: entity = none; if let {name} = other {{}} }}
             }}"
        );
        assert_eq!(lint(&source), ["hides_name"; 10], "{name}");
    }
}

#[test]
fn a_function_is_warned_of_for_hiding_any_builtin() {
    for builtin in builtins::all().filter(|builtin| !builtin.is_property) {
        let source = format!("fn {0}() {{}}\nentity A {{ fn {0}() {{}} }}", builtin.name);
        assert_eq!(lint(&source), ["hides_name"; 2], "{}", builtin.name);
    }
    for builtin in TEST_BUILTINS.iter().filter(|builtin| !builtin.is_property) {
        let source = format!("entity A {{ test fn {}() {{}} }}", builtin.name);
        assert_eq!(lint(&source), ["hides_name"], "{}", builtin.name);
    }
}

#[test]
fn other_hidden_names_are_warned_of_once() {
    for source in [
        "entity vec {}".into(),
        "enum sound { loud }".into(),
        fighter("var weight = 90"),
        fighter("var attack: button = special"),
        fighter("const root: bone = head"),
        fighter("var ticks = 0; test \"t\" { wait 1 }"),
        fighter("test \"t\" { let ticks = 0 }"),
        format!("const run_speed = 9\n{}", fighter("")),
        format!("fn finish() {{}}\n{}", fighter("")),
        "// allow(hides_name)\nentity A { var armor = 1 }\nentity B: A { var armor = 2 }".into(),
    ] {
        assert_eq!(lint(&source), ["hides_name"], "{source}");
    }
}

#[test]
fn names_that_hide_nothing_get_no_warning() {
    for members in [
        "var speed = 1; var shield = 2; var tick = 0; var int = 1; var ticks = 0",
        "fn weight() {}; fn frame() {}; fn hits() {}; fn land() {}",
        "on land(speed, normal) { let charge = 1; let root = 2 }",
        "action Wait { var ticks = 0 }; test \"t\" { assert(ticks == 0) }",
    ] {
        assert_eq!(lint(&fighter(members)), NOTHING, "{members}");
    }
    let resolved_by_type =
        fighter("var s: S = done; on tick { if done && s == done { s = S.done } }");
    assert_eq!(lint(&format!("enum S {{ done }}\n{resolved_by_type}")), NOTHING);
}

#[test]
fn constants_that_make_a_call_or_a_loop_pointless_are_warned_of() {
    for statements in [
        "n = random(0, 1)",
        "n = random(4, 4)",
        "n = random(high: 2, low: 9)",
        "x = random(0.5, 0.5)",
        "log(random(1, 6) == 6)",
        "log(random(0, 10) >= 10)",
        "log(0 <= random(0, 10))",
        "log(random(0, 10) == 0.5)",
        "log(random(0.0, 1.0) < 50)",
        "log(chance(0))",
        "log(chance(1))",
        "log(chance(-0.5))",
        "log(chance(250))",
        "x = clamp(x, 1, 0)",
        "n = clamp(n, high: 3, low: 3)",
        "x = min(max(x, 10), 0)",
        "x = max(10, min(0, x))",
        "x = approach(x, 5, 0)",
        "x = approach(x, -5, -1)",
        "x = lerp(x, 5, 0)",
        "x = lerp(0.5, x, 1)",
        "x = lerp(2, 2, x)",
        "speed(-1)",
        "impulse((0, 0))",
        "log(nearest(Fighter, allies: false, foes: false))",
        "log(nearest(Fighter, within: -50))",
        "log(offset_to(self))",
        "log(offset_to(none))",
        "attach(self)",
        "attach(none)",
        "join(none)",
        "credit_knockout(none)",
        "add_gems(0)",
        "sound(\"swing\", volume: 0)",
        "particle(\"dust\", scale: 0)",
        "trail(hand_l, frames: 0)",
        "trail(hand_l, radius: 0)",
        "shake(0)",
        "overlay(\"#ffffff\", alpha: 0)",
        "overlay(\"#ffffff\", fade: 0)",
        "grade(\"night\", ticks: 0, fade: 0)",
        "repeat 0 { n += 1 }",
        "repeat MAX_CHARGE - 61 { n += 1 }",
        "for i in 2..2 { n += i }",
        "for i in 3..0 { n += i }",
        "while false { n += 1 }",
        "while 1 > 2 && on_ground { n += 1 }",
        "while true { n += 1 }",
        "hold while false",
        "wait -2",
    ] {
        assert_eq!(lint(&in_list(statements)), ["pointless"], "{statements}");
    }
    for members in [
        "action T { tree { repeat 0 { wait 1 } } }",
        "action T { tree { until true { turn() } } }",
        "action T { tree { when false { wait 1 } } }",
        "action T { tree { cooldown 0 { wait 1 } } }",
        "action T { tree { wait -1 } }",
        "action T { var side = random(0, 1) }",
        "test \"t\" { wait_until(true) }",
        "test \"t\" { wait_until(false) }",
    ] {
        assert_eq!(lint(&fighter(members)), ["pointless"], "{members}");
    }
}

#[test]
fn constants_that_leave_something_to_do_get_no_warning() {
    for statements in [
        "n = random(0, 2); x = random(0, 1.0); x = random(1.0, -1.0); n = random(0, n)",
        "log(random(1, 7) == 6); log(random(0, 10) > 8); log(random(0, 10) <= 0)",
        "log(random(0, 2) < 0.5); log(0.25 > random(0.0, 1.0)); log(random(0, 4) + 1 == 4)",
        "log(chance(0.01)); log(chance(0.99)); log(chance(x))",
        "x = clamp(x, -1, 1); x = min(max(x, 0), 10); x = max(min(x, 10), 0); x = min(min(x, 9), 1)",
        "x = approach(x, 0, 0.1); x = lerp(0, 1, x); x = lerp(x, 9, 0.5); x = lerp(x, 9, 2)",
        "speed(0); impulse((0, 1)); log(nearest(Fighter, within: 0, foes: false))",
        "overlay(\"#ffffff\", ticks: 2, fade: 0); grade(\"night\", ticks: 0); shake(); add_gems()",
        "hitbox(id: 0, damage: 0, radius: 0); bend(scale: 0); wait 0",
        "repeat 1 { n += 1 }; repeat n { n += 1 }; for i in -1..0 { n += i }",
        "while true { if n > 3 { break }; n += 1 }; hold while true",
        "while true { wait 1 }",
    ] {
        assert_eq!(lint(&in_list(statements)), NOTHING, "{statements}");
    }
    let tree = "action T { tree { loop { until false { turn() }; repeat 2 { wait 0 } } } }";
    assert_eq!(lint(&fighter(tree)), NOTHING);
}

#[test]
fn what_the_game_uses_by_name_is_not_unused() {
    let warning_count = |source: &str| compile(source).diagnostics().len();
    assert_eq!(
        warning_count(&fighter("subaction Victory(animation: \"idle\") {}; var meter = 0.5")),
        0
    );
    assert_eq!(warning_count("entity Fighter { subaction Idle(frames: 9) {} }"), 0);
    assert_eq!(warning_count("entity Boss: Enemy { var meter = 1.0 }"), 0);
    let base = "entity Base { subaction Victory(frames: 9) {} }";
    assert_eq!(warning_count(&format!("{base}\nentity Fighter: Base {{}}")), 0);
    let art = "rig R: Humanoid { palette costume_red { skin = \"#ff0000\" } }
        particle hit { burst(life: 9) { ellipse(radius: 2) } }";
    assert_eq!(warning_count(&format!("{art}\n{}", fighter("rig = R"))), 0);

    // The game plays `Victory` only for a fighter, and draws only a variable that is a number.
    assert_eq!(warning_count(base), 1);
    assert_eq!(warning_count(&fighter("var meter = true")), 1);
    assert_eq!(warning_count(&fighter("const meter = 1.0")), 1);
}
