//! Constant folding: working out the arguments of a script's calls from its macros, variables, sums,
//! counted loops and helper functions.
//!
//! Nothing is called but the [`Calls`] that it is given, and the work is bounded by
//! [`limits::FOLDING_STEPS`].

use std::collections::BTreeMap;
use std::rc::Rc;

use super::ast::{BinaryOperator, Case, Expression, Function, Script, Statement, StatementKind};
use super::operators::{apply_operator, call_pure_function};
use super::value::{Setting, Value};
use crate::limits;
use crate::report::Place;

/// What names of attacks, of their settings and of their hitboxes' settings start with.
const KEY_PREFIXES: [&str; 3] = ["AT_", "AG_", "HG_"];

/// The character's variables, which all its scripts share.
pub(crate) type Variables = BTreeMap<String, Setting>;

/// The functions that Rivals gives to scripts.
pub(crate) trait Calls {
    /// Returns a call's result, or `None` if the function is not known.
    fn call(&mut self, name: &str, arguments: &[Value], place: &Place) -> Option<Value>;
}

/// How a statement ends.
enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

/// The variables of one call of a function, or of the script itself.
#[derive(Default)]
struct Scope {
    locals: BTreeMap<String, Value>,
    /// The line of the script's own code that led to this call. A helper's work is reported there.
    caller_line: Option<u32>,
}

pub(crate) struct ConstantFolder<'a> {
    script: &'a Script,
    file: Rc<str>,
    variables: &'a mut Variables,
    calls: &'a mut dyn Calls,
    steps_left: u32,
    scope: Scope,
    depth: usize,
    /// The line of the statement that was started last.
    line: u32,
    /// Each line that was left out, with a clause that says why.
    skipped: BTreeMap<u32, String>,
}

impl<'a> ConstantFolder<'a> {
    /// Folds a script, and returns each line that was left out, with a clause that says why.
    pub(crate) fn fold(
        script: &'a Script,
        file: &str,
        variables: &'a mut Variables,
        calls: &'a mut dyn Calls,
    ) -> BTreeMap<u32, String> {
        let mut folder = ConstantFolder {
            script,
            file: file.into(),
            variables,
            calls,
            steps_left: limits::FOLDING_STEPS,
            scope: Scope::default(),
            depth: 0,
            line: 1,
            skipped: BTreeMap::new(),
        };
        folder.block(&script.statements);
        folder.skipped
    }

    fn place(&self, line: u32) -> Place {
        Place { file: self.file.clone(), line: Some(self.scope.caller_line.unwrap_or(line)) }
    }

    fn skip(&mut self, line: u32, reason: &str) {
        self.skipped.entry(self.scope.caller_line.unwrap_or(line)).or_insert_with(|| reason.into());
    }

    /// Does one step of work, or returns `None` if that would pass a limit.
    fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.steps_left == 0 || self.depth >= limits::FOLDING_DEPTH {
            return None;
        }
        self.steps_left -= 1;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    fn block(&mut self, statements: &[Statement]) -> Flow {
        for statement in statements {
            match self.statement(statement) {
                Flow::Next => {}
                other => return other,
            }
        }
        Flow::Next
    }

    fn statement(&mut self, statement: &Statement) -> Flow {
        self.step(|folder| folder.statement_within_limits(statement)).unwrap_or_else(|| {
            self.skip(statement.line, "the code from here on takes too many steps to work out");
            Flow::Return(Value::Unknown)
        })
    }

    fn statement_within_limits(&mut self, statement: &Statement) -> Flow {
        let line = statement.line;
        self.line = line;
        match &statement.kind {
            StatementKind::Declare(variables) => {
                for (name, value) in variables {
                    let value = value.as_ref().map(|value| self.value(value)).unwrap_or_default();
                    self.scope.locals.insert(name.clone(), value);
                }
            }
            StatementKind::Assign { target, operator, value } => {
                let mut value = self.value(value);
                if let Some(operator) = *operator {
                    value = apply_operator(operator, &self.value(target), &value);
                }
                self.assign(target, value, line);
            }
            StatementKind::Expression(Expression::Call { name, arguments, line }) => {
                if self.call(name, arguments, *line).is_none() {
                    self.skip(*line, &format!("this call of `{name}` was not converted"));
                }
            }
            StatementKind::Expression(expression) => _ = self.value(expression),
            StatementKind::Block(statements) => return self.block(statements),
            StatementKind::If { branches, otherwise } => {
                return self.if_statement(branches, otherwise.as_deref(), line);
            }
            StatementKind::While { condition, step, body } => {
                let goes_on = |folder: &mut Self| folder.condition(condition, line);
                return self.repeat_while(goes_on, body, step.as_deref());
            }
            StatementKind::Repeat { count, body } => return self.repeat(count, body, line),
            StatementKind::Switch { subject, cases, body } => {
                return self.switch(subject, cases, body, line);
            }
            StatementKind::Break => return Flow::Break,
            StatementKind::Continue => return Flow::Continue,
            StatementKind::Return(value) => {
                let value = value.as_ref().map(|value| self.value(value));
                return Flow::Return(value.unwrap_or_default());
            }
            StatementKind::Unreadable => self.skip(line, "this code could not be read"),
        }
        Flow::Next
    }

    /// Works out a condition. One that depends on the match is reported, and counts as false.
    fn condition(&mut self, condition: &Expression, line: u32) -> bool {
        let truth = self.value(condition).truth();
        if truth.is_none() {
            self.skip(line, "this condition depends on the match, so it was taken as false");
        }
        truth.unwrap_or(false)
    }

    fn if_statement(
        &mut self,
        branches: &[(Expression, Statement)],
        otherwise: Option<&Statement>,
        line: u32,
    ) -> Flow {
        for (condition, body) in branches {
            if self.condition(condition, line) {
                return self.statement(body);
            }
        }
        otherwise.map_or(Flow::Next, |body| self.statement(body))
    }

    fn repeat(&mut self, count: &Expression, body: &Statement, line: u32) -> Flow {
        let Some(mut times_left) = self.value(count).number() else {
            self.skip(line, "this loop depends on the match");
            return Flow::Next;
        };
        let goes_on = |_: &mut Self| {
            times_left -= 1.0;
            times_left >= 0.0
        };
        self.repeat_while(goes_on, body, None)
    }

    fn repeat_while(
        &mut self,
        mut goes_on: impl FnMut(&mut Self) -> bool,
        body: &Statement,
        step: Option<&Statement>,
    ) -> Flow {
        for _ in 0..limits::LOOP_TURNS {
            if !goes_on(self) {
                return Flow::Next;
            }
            match self.statement(body) {
                Flow::Break => return Flow::Next,
                Flow::Return(value) => return Flow::Return(value),
                Flow::Next | Flow::Continue => {}
            }
            if let Some(step) = step {
                self.statement(step);
            }
        }
        self.skip(body.line, &format!("this loop was stopped after {} turns", limits::LOOP_TURNS));
        Flow::Next
    }

    fn switch(
        &mut self,
        subject: &Expression,
        cases: &[Case],
        body: &[Statement],
        line: u32,
    ) -> Flow {
        let subject = self.value(subject);
        if matches!(subject, Value::Unknown | Value::Array(_)) {
            self.skip(line, "this `switch` depends on the match");
            return Flow::Next;
        }
        let mut start = body.len();
        for case in cases {
            match &case.label {
                None => start = case.start,
                Some(label) if self.value(label) == subject => {
                    start = case.start;
                    break;
                }
                Some(_) => {}
            }
        }
        match self.block(&body[start..]) {
            Flow::Break => Flow::Next,
            other => other,
        }
    }

    fn assign(&mut self, target: &Expression, value: Value, line: u32) {
        match target {
            Expression::Name(name) => match self.scope.locals.get_mut(name) {
                Some(local) => *local = value,
                None => {
                    let place = self.place(line);
                    self.variables.insert(name.clone(), Setting { value, place });
                }
            },
            // An array that has been changed is no longer followed.
            Expression::Index(array, _) => self.assign(array, Value::Unknown, line),
            _ => {}
        }
    }

    fn value(&mut self, expression: &Expression) -> Value {
        self.step(|folder| folder.value_within_limits(expression)).unwrap_or_default()
    }

    fn value_within_limits(&mut self, expression: &Expression) -> Value {
        match expression {
            Expression::Number(number) => Value::from_number(*number),
            Expression::Text(text) if text.len() <= limits::TEXT_BYTES => {
                Value::Text(text.as_str().into())
            }
            Expression::Text(_) | Expression::Opaque => Value::Unknown,
            Expression::Name(name) => self.look_up(name),
            Expression::Array(items) => array_of(self.values(items)),
            Expression::Index(array, index) => match (self.value(array), self.value(index)) {
                (Value::Array(items), Value::Number(index)) if index >= 0.0 => {
                    items.get(index as usize).cloned().unwrap_or_default()
                }
                _ => Value::Unknown,
            },
            Expression::Call { name, arguments, line } => {
                self.call(name, arguments, *line).unwrap_or_default()
            }
            Expression::Negate(operand) => {
                apply_operator(BinaryOperator::Subtract, &Value::Number(0.0), &self.value(operand))
            }
            Expression::Not(operand) => self
                .value(operand)
                .truth()
                .map(|truth| Value::from_bool(!truth))
                .unwrap_or_default(),
            Expression::Binary(operator, left, right) => {
                apply_operator(*operator, &self.value(left), &self.value(right))
            }
            Expression::Conditional(parts) => {
                let [condition, if_true, if_false] = &**parts;
                match self.value(condition).truth() {
                    Some(true) => self.value(if_true),
                    Some(false) => self.value(if_false),
                    None => Value::Unknown,
                }
            }
            Expression::Increment { target, amount, gives_old_value } => {
                let old = self.value(target);
                let new = apply_operator(BinaryOperator::Add, &old, &Value::Number(*amount));
                self.assign(target, new.clone(), self.line);
                if *gives_old_value { old } else { new }
            }
        }
    }

    fn values(&mut self, expressions: &[Expression]) -> Vec<Value> {
        // Once the steps have run out, a long list must not be walked.
        let count = expressions.len().min(self.steps_left as usize);
        expressions[..count].iter().map(|expression| self.value(expression)).collect()
    }

    fn look_up(&mut self, name: &str) -> Value {
        let value = if let Some(definition) = self.script.macros.get(name) {
            self.value(definition)
        } else if let Some(local) = self.scope.locals.get(name) {
            local.clone()
        } else if let Some(variable) = self.variables.get(name) {
            variable.value.clone()
        } else {
            built_in_constant(name)
        };
        // Authors give numbers to attacks and settings of their own, whose names say more.
        let is_key = KEY_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        match value {
            Value::Number(_) | Value::Unknown if is_key => Value::Key(name.into()),
            value => value,
        }
    }

    /// Returns a call's result, or `None` if the function is not known.
    fn call(&mut self, name: &str, arguments: &[Expression], line: u32) -> Option<Value> {
        let arguments = self.values(arguments);
        if let Some(function) = self.script.functions.get(name) {
            return Some(self.call_helper(function, arguments, line));
        }
        let place = self.place(line);
        call_pure_function(name, &arguments).or_else(|| self.calls.call(name, &arguments, &place))
    }

    fn call_helper(&mut self, function: &Function, arguments: Vec<Value>, line: u32) -> Value {
        let mut locals = BTreeMap::new();
        for (index, argument) in arguments.iter().enumerate() {
            locals.insert(format!("argument{index}"), argument.clone());
            if let Some(parameter) = function.parameters.get(index) {
                locals.insert(parameter.clone(), argument.clone());
            }
        }
        locals.insert("argument_count".into(), Value::Number(arguments.len() as f64));
        locals.insert("argument".into(), array_of(arguments));

        let scope = Scope { locals, caller_line: self.place(line).line };
        let outer_scope = std::mem::replace(&mut self.scope, scope);
        let flow = self.block(&function.body);
        self.scope = outer_scope;
        match flow {
            Flow::Return(value) => value,
            _ => Value::Unknown,
        }
    }
}

/// Makes an array that is at most two levels deep, so that dropping one needs little stack.
fn array_of(mut items: Vec<Value>) -> Value {
    let is_array = |value: &Value| matches!(value, Value::Array(_));
    if items.len() > limits::ARRAY_LENGTH {
        return Value::Unknown;
    }
    for item in &mut items {
        if matches!(item, Value::Array(inner) if inner.iter().any(is_array)) {
            *item = Value::Unknown;
        }
    }
    Value::Array(items.into())
}

fn built_in_constant(name: &str) -> Value {
    match name {
        "true" => Value::Number(1.0),
        "false" => Value::Number(0.0),
        "noone" => Value::Number(-4.0),
        "pi" => Value::Number(std::f64::consts::PI),
        _ => Value::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gml::parse;

    /// Keeps each argument of `note`, with its line.
    #[derive(Default)]
    struct Notes(Vec<String>);

    impl Calls for Notes {
        fn call(&mut self, name: &str, arguments: &[Value], place: &Place) -> Option<Value> {
            (name == "note").then(|| {
                let line = place.line.unwrap();
                self.0.extend(arguments.iter().map(|argument| match argument {
                    Value::Number(number) => format!("{number}@{line}"),
                    Value::Text(text) | Value::Key(text) => format!("{text}@{line}"),
                    _ => format!("?@{line}"),
                }));
                Value::Unknown
            })
        }
    }

    /// Describes the notes of a script, and then each skipped line after a `!`.
    fn fold(source: &str) -> String {
        let mut notes = Notes::default();
        let mut variables = Variables::new();
        let skipped = ConstantFolder::fold(&parse(source), "a.gml", &mut variables, &mut notes);
        notes.0.extend(skipped.keys().map(|line| format!("!{line}")));
        notes.0.join(" ")
    }

    #[test]
    fn constants_are_worked_out_as_gml_would() {
        let cases = [
            ("note(1 + 2 * 3, -.5, 7 div 2, 7 mod 4, $10, true,)", "7@1 -0.5@1 3@1 3@1 16@1 1@1"),
            ("note(LATE)\r\n#macro LATE EARLY * 2\r\n#macro EARLY 4 // four", "8@1"),
            ("var a = 1, b\na++\n++a; a += 2\nnote(a++, a, b)", "5@4 6@4 ?@4"),
            ("for (var i = 1; i < 4; i++) { if i = 2 continue; note(i) }", "1@1 3@1"),
            ("repeat (2) note(\"fx_\" + string(3))", "fx_3@1 fx_3@1"),
            ("switch 2 { case 1: note(1) case 2: note(2) default: note(3); break; }", "2@1 3@1"),
            ("a = [4, [5, 6]]; note(a[1][0], array_length(a), a[9])", "5@1 2@1 ?@1"),
            ("/* note(1)\n*/ note(2) // note(3)\n#region note(4)", "2@2"),
            ("AT_GRAB = 47; AT_ALIAS = AT_JAB; note(AT_GRAB, AT_ALIAS)", "AT_GRAB@1 AT_JAB@1"),
            (
                "\ntwice(3)\n#define twice(x)\nnote(x * 2, argument[0], argument_count)",
                "6@2 3@2 1@2",
            ),
            ("note(half(3))\n#define half\nreturn argument0 / 2", "1.5@1"),
        ];
        for (source, expected) in cases {
            assert_eq!(fold(source), expected, "{source}");
        }
    }

    #[test]
    fn what_cannot_be_worked_out_is_skipped_by_its_line() {
        let cases = [
            ("if free { note(1) } else { note(2) }", "2@1 !1"),
            ("if free && false note(1)\nnote(x, 1 / 0)", "?@2 ?@2"),
            ("with oPlayer { note(1) }\nnote(2)", "2@2 !1"),
            ("note(1, 2;\nnote(3)\n)\nnote(4)", "3@2 4@4 !1 !3"),
            ("a = { b: { c: 1 } }\nother.x = 1\nprint(a.b)\nnote(1)", "1@4 !3"),
            ("if \"x\" not in self { note(1) }", "!1"),
        ];
        for (source, expected) in cases {
            assert_eq!(fold(source), expected, "{source}");
        }
    }

    #[test]
    fn endless_and_deep_scripts_are_cut_short() {
        let scripts = [
            "while true { while true { while true { a = [a, a] } } }".into(),
            "again()\n#define again\nagain() again()".into(),
            "#macro A A + A\nif A {}".into(),
            "a = 0\nwhile true { a = wrap(a) }\n#define wrap\nreturn argument".into(),
            "a = 0\nwhile true { wrap(a) }\n#define wrap\na = argument".into(),
            format!("a = {}", "(".repeat(100_000)),
            format!("a = 1{}", " + 1".repeat(100_000)),
            "{".repeat(100_000),
            "if a\n".repeat(100_000),
        ];
        for source in scripts {
            assert!(fold(&source).starts_with('!'), "{:.40}", source);
        }
    }
}
