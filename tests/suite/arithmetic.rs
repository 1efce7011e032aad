//! The linker merges steps of a sum into single ops. They must give what the plain operators give,
//! which is what the compiler's folding uses.

use fastrand::Rng;
use passframe_runtime::{MatchConfig, Stage};
use passframe_tests::{Scene, build, kind, link};

const VALUES: &str = "i = 7; # j = -3; # x = 0.1; # y = -2.5; # z = 0.0; # v = (1.5, -4)";

fn number(random: &mut Rng, depth: u32) -> String {
    if depth == 0 || random.u8(..5) == 0 {
        return random
            .choice(["i", "j", "x", "y", "z", "v.y", "0", "1", "3", "-2", "1.0", "0.7"])
            .unwrap()
            .into();
    }
    let [a, b] = [(); 2].map(|()| number(random, depth - 1));
    match random.u8(..10) {
        0 => format!("-({a})"),
        1 => format!("({a} / 3)"),
        2 => format!("(v * {a} - (1, {b})).y"),
        3 => format!("min({a}, {b} % 5)"),
        _ => format!("({a} {} {b})", random.choice(["+", "-", "*"]).unwrap()),
    }
}

fn logs(keyword: &str, statements: &str) -> Vec<String> {
    let values = VALUES.replace('#', keyword);
    let source = format!(
        "entity Probe {{ start = Run; {keyword} {values}\n action Run {{ enter {{\n{statements}}} }} }}"
    );
    let program = link([&build(&source)]);
    let probe = kind(&program, 0, "Probe");
    Scene::new(program, MatchConfig::new(Stage::flat(), [probe])).wait(1).logs()
}

#[test]
fn a_sum_of_variables_gives_the_same_as_one_of_constants() {
    let mut random = Rng::with_seed(1);
    let sums: Vec<_> = (0..1500).map(|_| number(&mut random, 3)).collect();
    let compared = sums.windows(2).take(300).map(|pair| {
        format!(
            "{} {} {}",
            pair[0],
            random.choice(["<", "<=", ">", ">=", "==", "!="]).unwrap(),
            pair[1]
        )
    });
    let all: Vec<_> = compared.chain(sums.clone()).collect();
    let statements: String = all.iter().map(|sum| format!("log({sum})\n")).collect();
    let (computed, folded) = (logs("var", &statements), logs("const", &statements));
    assert_eq!((computed.len(), folded.len()), (all.len(), all.len()));
    for ((computed, folded), sum) in computed.iter().zip(folded).zip(all) {
        assert_eq!(*computed, folded, "{sum}");
    }
}
