//! Checks blocks and statements. Assignments are in `assignment`.
//!
//! The statements of time are `wait` and `at` (the timers), and `hold`, which loops while the frame
//! stands still. `goto` enters an action, `play` starts a subaction, and `pass` changes to a
//! subaction and keeps the frame.

use std::sync::Arc;

use passframe_runtime::builtins::BuiltinClass;

use super::operators::with_liveness_check;
use super::{Mutability, Scope};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::{
    Block, Branch, ControlEffectKind, Expr, ExprKind, Statement, StatementKind,
};
use crate::model::{RoutineKind, Scalar, Signature, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, Name, Operator};

impl Scope<'_, '_, '_> {
    pub(super) fn check_block(&mut self, block: &ast::Block) -> Block {
        self.in_nested_scope(|scope| {
            let mut statements = Block::with_capacity(block.len());
            for statement in block {
                if let ast::StatementKind::ForEach(name, entities, body) = &statement.kind {
                    statements.extend(scope.check_entity_loop(
                        name,
                        entities,
                        body,
                        statement.span,
                    ));
                    continue;
                }
                let kind = scope.check_statement(statement);
                statements.push(Statement { kind, span: statement.span });
            }
            statements
        })
    }

    /// Runs `check`, and then drops the locals that it declared and restores `in_loop` and
    /// `in_hold`.
    pub(super) fn in_nested_scope<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let binding_count = self.bindings.len();
        let in_loop = self.in_loop;
        let in_hold = self.in_hold;
        let result = check(self);
        self.bindings.truncate(binding_count);
        self.in_loop = in_loop;
        self.in_hold = in_hold;
        result
    }

    pub(super) fn check_loop_body(&mut self, body: &ast::Block) -> Block {
        self.in_nested_scope(|scope| {
            scope.in_loop = true;
            scope.check_block(body)
        })
    }

    /// Reports an error, and returns the broken statement that stands in for the faulty one.
    pub(super) fn fail_statement(&mut self, error: Diagnostic) -> StatementKind {
        self.report(error);
        StatementKind::Broken
    }

    fn check_statement(&mut self, statement: &ast::Statement) -> StatementKind {
        use StatementKind::*;
        use ast::StatementKind as Syntax;
        let span = statement.span;
        if matches!(statement.kind, Syntax::Wait(_) | Syntax::At(_) | Syntax::Hold(..)) {
            self.record_control_effect(ControlEffectKind::Timer, span);
        }
        if let Some(error) = self.statement_in_test_error(statement) {
            return self.fail_statement(error);
        }
        match &statement.kind {
            Syntax::Broken => Broken,
            Syntax::Let(binding) => {
                let (ty, value) = self.check_binding(binding);
                self.checker.context.let_name_spans.push(binding.name.span);
                Let(self.declare_local(&binding.name, ty, Mutability::Mutable), value)
            }
            Syntax::Assign { target, operator, value } => {
                self.check_assignment(target, *operator, value)
            }
            Syntax::Expr(expr) => self.check_expression_statement(expr),
            Syntax::If { branches, else_block } => If {
                branches: branches
                    .iter()
                    .map(|(condition, body)| self.check_branch(condition, body))
                    .collect(),
                else_block: self.check_block(else_block),
            },
            Syntax::Repeat(count, body) => For {
                to: self.check_as(count, &Ty::INT),
                from: Expr::scalar(Scalar::Int(0), Ty::INT, span),
                counter: self.add_local(Ty::INT),
                body: self.check_loop_body(body),
            },
            // The fields are evaluated as written, so the counter is in scope in the body and not
            // in the bounds.
            Syntax::For(Some((name, from, to)), body) => self.in_nested_scope(|scope| For {
                from: scope.check_as(from, &Ty::INT),
                to: scope.check_as(to, &Ty::INT),
                counter: scope.declare_local(name, Ty::INT, Mutability::Immutable),
                body: scope.check_loop_body(body),
            }),
            // The header failed to parse, but the body may have errors of its own.
            Syntax::For(None, body) => {
                self.check_loop_body(body);
                Broken
            }
            Syntax::ForEach(..) => unreachable!("`check_block` makes several statements of it"),
            Syntax::While(condition, body) => {
                While(Some(self.check_as(condition, &Ty::BOOL)), self.check_loop_body(body))
            }
            Syntax::Loop(body) => While(None, self.check_loop_body(body)),
            Syntax::TreeNode(keyword, ..) => self.fail_statement(stray_node_error(keyword, span)),
            Syntax::Break | Syntax::Continue if !self.in_loop => {
                let message = format!("`{}` is not inside a loop", self.quote(span));
                let error = Diagnostic::new(Code::OutsideLoop, span, message);
                self.fail_statement(error.hint("to end a list or a block early, write `return`"))
            }
            Syntax::Break => Break,
            Syntax::Continue => Continue,
            Syntax::Return(value) => self.check_return(value.as_ref(), span),
            Syntax::Wait(frames) => Wait(self.check_as(frames, &Ty::INT)),
            Syntax::At(frame) => At(self.check_as(frame, &Ty::INT)),
            Syntax::Hold(condition, body) => self.in_nested_scope(|scope| {
                scope.in_hold = true;
                Hold(scope.check_as(condition, &Ty::BOOL), scope.check_loop_body(body))
            }),
            Syntax::Play(subaction, from) => self.check_play(subaction, from.as_ref()),
            Syntax::Pass(subaction) => Pass(self.check_subaction_operand(subaction)),
            Syntax::Goto(target) => {
                self.record_control_effect(ControlEffectKind::Goto, span);
                self.check_goto(target)
            }
        }
    }

    fn check_branch(&mut self, condition: &ast::Condition, body: &ast::Block) -> Branch {
        match &condition.bound_name {
            Some(name) => self.check_if_let_branch(name, &condition.value, body),
            None => Branch {
                binding: None,
                condition: self.check_as(&condition.value, &Ty::BOOL),
                body: self.check_block(body),
            },
        }
    }

    fn check_if_let_branch(&mut self, name: &Name, value: &ast::Expr, body: &ast::Block) -> Branch {
        let mut value = self.check_value(value, None);
        if !matches!(value.ty, Ty::Entity(_) | Ty::ACTION | Ty::SUBACTION | Ty::Unknown) {
            let hint =
                "`if let` is for what may be `none`; for other values, use `let` and then `if`";
            value = self.fail(self.type_mismatch_error(&value, &Ty::Entity(None)).hint(hint));
        }
        self.in_nested_scope(|scope| Branch {
            binding: Some(scope.declare_local(name, value.ty.clone(), Mutability::Mutable)),
            condition: with_liveness_check(value),
            body: scope.check_block(body),
        })
    }

    /// Checks an expression that is used as a statement, which must be a call with a side effect.
    fn check_expression_statement(&mut self, syntax: &ast::Expr) -> StatementKind {
        if let ast::ExprKind::Name(name) = &syntax.kind
            && self.find_callable(name).is_some()
        {
            let message = format!("`{name}` is named, but not called");
            let error = Diagnostic::new(Code::DoesNothing, syntax.span, message);
            return self.fail_statement(error.hint(format!("add brackets: `{name}()`")));
        }
        let expr = self.check_expression(syntax, None);
        if expr.is_broken() {
            return StatementKind::Broken;
        }
        if is_call_with_effect(&expr) {
            return StatementKind::Call(expr);
        }
        self.fail_statement(self.unused_value_error(syntax, &expr))
    }

    fn unused_value_error(&self, syntax: &ast::Expr, value: &Expr) -> Diagnostic {
        let text = self.quote(value.span);
        let hint = match value.ty {
            _ if matches!(syntax.kind, ast::ExprKind::Binary(Operator::Equal, _)) => {
                "to assign, write a single `=`".into()
            }
            Ty::SUBACTION => format!("to start it, write `play {text}`"),
            Ty::ACTION => format!("to enter it, write `goto {text}`"),
            Ty::BOOL if matches!(value.kind, ExprKind::Field(_)) => {
                format!("to switch it on, write `{text} = true`")
            }
            _ => "store it with `=`, test it with `if`, or remove it".into(),
        };
        let message = "this value is worked out, and then not used";
        Diagnostic::new(Code::DoesNothing, value.span, message).label("it does nothing").hint(hint)
    }

    fn check_return(&mut self, value: Option<&ast::Expr>, span: Span) -> StatementKind {
        let result = self.return_type();
        match (value, &result) {
            (None, Ty::Void | Ty::Unknown) => StatementKind::Return(None),
            (None, _) => {
                let expected = self.model().describe_type(&result);
                let message = format!("this `return` needs {expected}");
                let error = Diagnostic::new(Code::WrongType, span, message);
                self.fail_statement(error.hint("write the function's result after it"))
            }
            (Some(value), Ty::Void) => {
                let message = "this `return` cannot have a value";
                let error = Diagnostic::new(Code::WrongType, value.span, message)
                    .hint("only a function with a result gives one, as in `fn name() -> int`");
                self.fail_statement(error)
            }
            (Some(value), _) => StatementKind::Return(Some(self.check_as(value, &result))),
        }
    }

    /// Returns the result type of the current routine. Only a function can have one.
    fn return_type(&self) -> Ty {
        let model = self.model();
        let Some(RoutineKind::Function(function)) = self.routine.map(|id| model[id].kind) else {
            return Ty::Void;
        };
        model[function].signature.as_ref().map_or(Ty::Unknown, |signature| signature.result.clone())
    }

    fn check_play(&mut self, subaction: &ast::Expr, from: Option<&ast::Expr>) -> StatementKind {
        let subaction = self.check_subaction_operand(subaction);
        let from = from.map(|from| self.check_as(from, &Ty::INT));
        if let Some(from) = &from {
            self.check_range(from, "`from`", 1.0, limits::FRAMES as f32);
        }
        StatementKind::Play(subaction, from)
    }

    /// Checks the subaction that a `play` or a `pass` starts.
    fn check_subaction_operand(&mut self, syntax: &ast::Expr) -> Expr {
        if let ast::ExprKind::Call(name, _) = &syntax.kind
            && self.find_callable(&name.text).is_none()
            && self.has_subaction(&name.text)
        {
            let message = "a subaction takes no arguments";
            let hint =
                format!("write just `{}`; its lists can read the entity's variables", name.text);
            return self
                .fail(Diagnostic::new(Code::WrongArgument, syntax.span, message).hint(hint));
        }
        self.check_as(syntax, &Ty::SUBACTION)
    }

    /// Checks a `goto`. A target such as `Name(…)` is an action with its arguments, unless only a
    /// function or a builtin has that name.
    fn check_goto(&mut self, target: &ast::Expr) -> StatementKind {
        if let ast::ExprKind::Call(name, arguments) = &target.kind
            && (self.has_action(&name.text) || self.find_callable(&name.text).is_none())
        {
            let action = self.check_name(&name.text, name.span, Some(&Ty::ACTION));
            let action = self.coerce(action, &Ty::ACTION);
            return self.check_goto_arguments(action, name, arguments);
        }
        let name = Name { text: self.quote(target.span).into(), span: target.span };
        let action = self.check_as(target, &Ty::ACTION);
        self.check_goto_arguments(action, &name, &[])
    }

    fn check_goto_arguments(
        &mut self,
        action: Expr,
        name: &Name,
        arguments: &[ast::Argument],
    ) -> StatementKind {
        let signature = match action.constant() {
            Some(&[Scalar::Action(id)]) => self.model()[id].signature.clone(),
            _ if action.is_broken() => None,
            // An action that is known only at run time cannot be given arguments.
            _ => Some(Arc::new(Signature { parameters: Vec::new(), result: Ty::Void })),
        };
        let Some(signature) = signature else {
            self.check_orphaned_arguments(arguments);
            return StatementKind::Broken;
        };
        match self.check_arguments(name, &signature, arguments) {
            Some(arguments) => StatementKind::Goto(action, arguments),
            None => StatementKind::Broken,
        }
    }
}

fn is_call_with_effect(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Call(..) => true,
        // `take` is a query, but it also consumes the button press.
        ExprKind::Builtin(builtin, _) => {
            builtin.class != BuiltinClass::Query || builtin.name == "take"
        }
        _ => false,
    }
}

/// Builds the error for a behaviour tree's node outside a tree. Those in a tree have already been
/// rewritten into ordinary statements.
fn stray_node_error(keyword: &Name, span: Span) -> Diagnostic {
    let message = format!("`{}` is a node of a behaviour tree", keyword.text);
    let hint = "it belongs in an action's `tree { … }`, and not inside an `until` or an `always`, \
                whose blocks have statements";
    Diagnostic::new(Code::Misplaced, span, message).hint(hint)
}
