//! The rules that apply only in a `test` or a `test fn`.
//!
//! A test can read all that its entity can, but acts only as a player or a referee could: by
//! pressing buttons and by setting variables.

use passframe_runtime::builtins::{self, Builtin, BuiltinClass, SETUP_BUILTINS, TEST_BUILTINS};

use super::Scope;
use super::calls::Callable;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{self, Binding, ExprKind, Name, StatementKind};

const USE_BUTTONS_HINT: &str =
    "a test plays as a player does, as in `tap(attack)` and then `wait 10`";

impl Scope<'_, '_, '_> {
    pub(super) fn in_test(&self) -> bool {
        self.routine.is_some_and(|routine| self.model()[routine].is_test_only)
    }

    /// Lists the builtins that are in scope, which in a test include the test builtins.
    pub(super) fn visible_builtins(&self) -> impl Iterator<Item = &'static Builtin> + use<> {
        let test_builtins = if self.in_test() { TEST_BUILTINS } else { &[] };
        builtins::all().chain(test_builtins)
    }

    /// Looks up a `test fn` or a test builtin, whether or not the current code may call it.
    pub(super) fn find_test_callable(&self, name: &str) -> Option<Callable> {
        if let Some(members) = self.entity_members()
            && let Some(&function) = members.test_functions.get(name)
        {
            return Some(Callable::Function(function));
        }
        TEST_BUILTINS
            .iter()
            .find(|builtin| builtin.name == name && !builtin.is_property)
            .map(Callable::Builtin)
    }

    /// Records the calls that set up the match at the start of a test, such as `place`, which adds a
    /// fighter. Reports an error if there are too many fighters.
    pub(super) fn collect_leading_setup_calls(&mut self, test: &ast::Block) {
        let calls: Vec<_> = test.iter().map_while(setup_call).collect();
        self.leading_setup_calls = calls.iter().map(|&(_, span)| span).collect();
        let mut place_calls = calls.into_iter().filter(|&(name, _)| name == "place");
        if let Some((_, excess)) = place_calls.nth(limits::PLACED_FIGHTERS) {
            let things = "fighters placed in one test";
            self.report(Diagnostic::too_many(excess, limits::PLACED_FIGHTERS, things));
        }
    }

    /// Returns an error if the current code is a test, and a test may not have this statement.
    pub(super) fn statement_in_test_error(&self, statement: &ast::Statement) -> Option<Diagnostic> {
        if !self.in_test() {
            return None;
        }
        let (keyword, hint) = match statement.kind {
            StatementKind::Hold(..) => {
                ("hold", "to hold a button, write `press(attack)`; to wait, write `wait_until(…)`")
            }
            StatementKind::Play(..) => ("play", USE_BUTTONS_HINT),
            StatementKind::Pass(_) => ("pass", USE_BUTTONS_HINT),
            StatementKind::Goto(_) => ("goto", USE_BUTTONS_HINT),
            _ => return None,
        };
        let message = format!("a test cannot `{keyword}`");
        Some(Diagnostic::new(Code::Misplaced, statement.span, message).hint(hint))
    }

    /// Returns an error if the current code is a test, and a test may not make this call. It may
    /// call test functions, test builtins, `log`, and queries, which are the builtins that answer a
    /// question.
    pub(super) fn call_in_test_error(
        &self,
        callable: Callable,
        name: &Name,
        call_span: Span,
    ) -> Option<Diagnostic> {
        if !self.in_test() {
            return None;
        }
        if let Callable::Builtin(builtin) = callable
            && SETUP_BUILTINS.contains(&builtin.name)
            && !self.leading_setup_calls.contains(&call_span)
        {
            let message = format!("`{}` belongs in a test's first lines", builtin.name);
            if builtin.name != "place" {
                let error = Diagnostic::new(Code::Misplaced, name.span, message);
                return Some(
                    error.hint("a test has one match, which is set up before its first tick"),
                );
            }
            let hint = "start the test with `let dummy = place(Fighter)`; to move it later, set \
                        `dummy.position`";
            return Some(Diagnostic::new(Code::Misplaced, name.span, message).hint(hint));
        }
        if self.find_test_callable(&name.text).is_some() {
            return None;
        }
        let hint = match callable {
            Callable::Builtin(builtin)
                if builtin.class == BuiltinClass::Query || builtin.name == "log" =>
            {
                return None;
            }
            Callable::Builtin(_) => USE_BUTTONS_HINT,
            Callable::Function(_) => {
                "it is part of the fighter; steps that tests share go in a `test fn`"
            }
        };
        let message = format!("a test cannot call `{}`", name.text);
        Some(Diagnostic::new(Code::Misplaced, name.span, message).hint(hint))
    }
}

/// Returns the name and the span of the call, if a statement is a call such as `place(…)` or
/// `let name = place(…)`.
fn setup_call(statement: &ast::Statement) -> Option<(&str, Span)> {
    let (StatementKind::Let(Binding { value, .. }) | StatementKind::Expr(value)) = &statement.kind
    else {
        return None;
    };
    match &value.kind {
        ExprKind::Call(name, _) if SETUP_BUILTINS.contains(&name.text.as_str()) => {
            Some((&name.text, value.span))
        }
        _ => None,
    }
}
