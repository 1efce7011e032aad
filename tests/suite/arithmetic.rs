//! The linker merges the steps of an expression into single ops. Those must give the same results
//! as the plain operators, which the compiler uses for constant folding.

use fastrand::Rng;
use passframe_tests::{Scene, build};

/// The operands that expressions can name, to be declared as variables or as constants.
const NAMED_OPERANDS: [&str; 6] =
    ["i = 7", "j = -3", "x = 0.1", "y = -2.5", "z = 0.0", "v = (1.5, -4)"];
const LEAVES: [&str; 12] = ["i", "j", "x", "y", "z", "v.y", "0", "1", "3", "-2", "1.0", "0.7"];
const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

/// Writes a numeric expression that is nested at most `depth` deep.
fn random_expression(random: &mut Rng, depth: u32) -> String {
    if depth == 0 || random.u8(..5) == 0 {
        return random.choice(LEAVES).unwrap().into();
    }
    let a = random_expression(random, depth - 1);
    let b = random_expression(random, depth - 1);
    match random.u8(..10) {
        0 => format!("-({a})"),
        1 => format!("({a} / 3)"),
        2 => format!("(v * {a} - (1, {b})).y"),
        3 => format!("min({a}, {b} % 5)"),
        _ => format!("({a} {} {b})", random.choice(["+", "-", "*"]).unwrap()),
    }
}

/// Evaluates each expression in a script whose operands are declared with `keyword`.
fn evaluate(keyword: &str, expressions: &[String]) -> Vec<String> {
    // One tick's budget of work has room for this many.
    const BATCH_SIZE: usize = 300;
    expressions.chunks(BATCH_SIZE).flat_map(|batch| evaluate_in_one_tick(keyword, batch)).collect()
}

fn evaluate_in_one_tick(keyword: &str, expressions: &[String]) -> Vec<String> {
    let operands = NAMED_OPERANDS.map(|operand| format!("{keyword} {operand}")).join("; ");
    let statements: String =
        expressions.iter().map(|expression| format!("log({expression})\n")).collect();
    let source = format!(
        "entity Probe {{ start = Run; {operands}\n action Run {{ enter {{\n{statements}}} }} }}"
    );
    Scene::solo(&build(&source), "Probe").wait(1).logs()
}

#[test]
fn an_expression_of_variables_gives_the_same_as_one_of_constants() {
    let mut random = Rng::with_seed(1);
    let numbers: Vec<_> = (0..1500).map(|_| random_expression(&mut random, 3)).collect();
    let mut expressions = Vec::new();
    for pair in numbers.windows(2).take(300) {
        let comparison = random.choice(COMPARISONS).unwrap();
        expressions.push(format!("{} {comparison} {}", pair[0], pair[1]));
    }
    expressions.extend(numbers);

    let computed = evaluate("var", &expressions);
    let folded = evaluate("const", &expressions);

    assert_eq!(computed.len(), expressions.len());
    assert_eq!(folded.len(), expressions.len());
    for (index, expression) in expressions.iter().enumerate() {
        assert_eq!(computed[index], folded[index], "{expression}");
    }
}
