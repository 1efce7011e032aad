//! What is different in a test. It sees all that its entity does, but acts only as a player or a
//! referee could: by pressing buttons and by setting variables.

use passframe_runtime::builtins::{self, Builtin, BuiltinClass, TEST_BUILTINS};

use super::Scope;
use super::calls::Callable;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{self, Binding, ExprKind, Name, StatementKind};

const USE_BUTTONS: &str = "a test plays as a player does, as in `tap(attack)` and then `wait 10`";

impl Scope<'_, '_, '_> {
    pub(super) fn in_test(&self) -> bool {
        self.routine.is_some_and(|routine| self.model()[routine].is_test_only)
    }

    /// Those whose names mean something here.
    pub(super) fn builtins(&self) -> impl Iterator<Item = &'static Builtin> + use<> {
        builtins::all().chain(if self.in_test() { TEST_BUILTINS } else { &[] })
    }

    /// What a test, and nothing else, calls by this name.
    pub(super) fn of_tests(&self, name: &str) -> Option<Callable> {
        let function = self.members().and_then(|members| members.test_functions.get(name));
        let builtin =
            TEST_BUILTINS.iter().find(|builtin| builtin.name == name && !builtin.is_property);
        function.copied().map(Callable::Function).or(builtin.map(Callable::Builtin))
    }

    pub(super) fn find_placings(&mut self, test: &ast::Block) {
        let placing = |statement: &ast::Statement| match &statement.kind {
            StatementKind::Let(Binding { value, .. }) | StatementKind::Expr(value) => {
                matches!(&value.kind, ExprKind::Call(name, _) if name.text == "place")
                    .then_some(value.span)
            }
            _ => None,
        };
        self.placings = test.iter().map_while(placing).collect();
        if let Some(&extra) = self.placings.get(limits::PLACED_FIGHTERS) {
            self.report(Diagnostic::too_many(
                extra,
                limits::PLACED_FIGHTERS,
                "fighters placed in one test",
            ));
        }
    }

    pub(super) fn refused_in_test(&mut self, statement: &ast::Statement) -> bool {
        let (word, hint) = match statement.kind {
            _ if !self.in_test() => return false,
            StatementKind::Hold(..) => {
                ("hold", "to hold a button, write `press(attack)`; to wait, write `wait_until(…)`")
            }
            StatementKind::Play(..) => ("play", USE_BUTTONS),
            StatementKind::Pass(_) => ("pass", USE_BUTTONS),
            StatementKind::Goto(_) => ("goto", USE_BUTTONS),
            _ => return false,
        };
        self.report(
            Diagnostic::new(Code::Misplaced, statement.span, format!("a test cannot `{word}`"))
                .hint(hint),
        );
        true
    }

    pub(super) fn refuses_call(&mut self, callable: &Callable, name: &Name, call: Span) -> bool {
        let cannot = || format!("a test cannot call `{}`", name.text);
        let (message, hint) = match *callable {
            _ if !self.in_test() => return false,
            Callable::Builtin(builtin)
                if builtin.name == "place" && !self.placings.contains(&call) =>
            {
                (
                    "`place` belongs in a test's first lines".into(),
                    "start the test with `let dummy = place(Fighter)`; to move it later, set `dummy.position`",
                )
            }
            _ if self.of_tests(&name.text).is_some() => return false,
            Callable::Builtin(builtin)
                if builtin.class == BuiltinClass::Query || builtin.name == "log" =>
            {
                return false;
            }
            Callable::Builtin(_) => (cannot(), USE_BUTTONS),
            Callable::Function(_) => {
                (cannot(), "it is part of the fighter; steps that tests share go in a `test fn`")
            }
        };
        self.report(Diagnostic::new(Code::Misplaced, name.span, message).hint(hint));
        true
    }
}
