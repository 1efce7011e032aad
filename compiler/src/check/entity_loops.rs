//! Checks `for name in all(Kind) { … }`, and reduces it to a `while` loop:
//!
//! ```text
//! let previous = none
//! while next(Kind, previous) != none {
//!     previous = next(Kind, previous)
//!     let name = previous
//!     …
//! }
//! ```
//!
//! The next entity is looked for only when it is needed, so the body may contain timers.

use passframe_runtime::builtins::{self, Builtin};
use passframe_runtime::bytecode::BinaryOp;

use super::calls::{Callable, spawned_type};
use super::{Mutability, Scope};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Block, Expr, ExprKind, LocalId, Statement, StatementKind};
use crate::model::{Definition, Scalar, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

/// An argument of the search that has been worked out once, before the loop.
struct SavedArgument {
    parameter_index: usize,
    value: SavedValue,
    ty: Ty,
}

enum SavedValue {
    Constant(Vec<Scalar>),
    Local(LocalId),
}

impl Scope<'_, '_, '_> {
    /// Returns the statements that a loop over entities stands for. `span` is that of its keyword.
    pub(super) fn check_entity_loop(
        &mut self,
        name: &Name,
        entities: &ast::Expr,
        body: &ast::Block,
        span: Span,
    ) -> Block {
        let next = builtins::find(builtins::NEXT_ENTITY).expect("the engine has it");
        let statement = |kind| Statement { kind, span };
        let Some(arguments) = self.check_call_of_all(entities) else {
            self.check_loop_body_with(name, Ty::Unknown, body);
            return vec![statement(StatementKind::Broken)];
        };
        let item_ty = spawned_type(next, &arguments).unwrap_or(Ty::Entity(None));
        let mut statements = Block::new();
        let mut saved = Vec::new();
        for (parameter_index, value) in arguments {
            let ty = value.ty.clone();
            let value = if let Some(scalars) = value.constant() {
                SavedValue::Constant(scalars.to_vec())
            } else {
                let local = self.add_local(ty.clone());
                statements.push(statement(StatementKind::Let(local, value)));
                SavedValue::Local(local)
            };
            saved.push(SavedArgument { parameter_index, value, ty });
        }
        let previous = self.add_local(item_ty.clone());
        let parameter_index = next.parameters.len() - 1;
        saved.push(SavedArgument {
            parameter_index,
            value: SavedValue::Local(previous),
            ty: item_ty.clone(),
        });

        let handle = |kind| Expr::new(kind, item_ty.clone(), span);
        let none = || handle(ExprKind::Constant(vec![Scalar::None]));
        let search = || handle(search_call(next, &saved, span));
        let operands = Box::new([search(), none()]);
        let has_next = ExprKind::Binary { op: BinaryOp::NotEqual, swapped: false, operands };
        let (item, checked_body) = self.check_loop_body_with(name, item_ty.clone(), body);
        let target = handle(ExprKind::Local(previous));
        let mut loop_body = vec![
            statement(StatementKind::Assign { target, op: None, value: search() }),
            statement(StatementKind::Let(item, handle(ExprKind::Local(previous)))),
        ];
        loop_body.extend(checked_body);
        statements.push(statement(StatementKind::Let(previous, none())));
        let condition = Expr::new(has_next, Ty::BOOL, span);
        statements.push(statement(StatementKind::While(Some(condition), loop_body)));
        statements
    }

    /// Checks what follows `in`, which must be a call of `all`, and returns that call's arguments.
    fn check_call_of_all(&mut self, entities: &ast::Expr) -> Option<Vec<(usize, Expr)>> {
        if let ast::ExprKind::Call(callee, arguments) = &entities.kind
            && let Some(Callable::Builtin(all)) = self.find_callable(&callee.text)
            && all.name == builtins::ALL
        {
            self.record_name_ref(callee.span, Definition::Builtin(all));
            let may_omit_any = false;
            return self.check_builtin_arguments(all, callee, arguments, may_omit_any);
        }
        let value = self.check_expression(entities, None);
        if value.is_broken() {
            return None;
        }
        let text = self.quote(entities.span);
        let hint = match value.ty {
            Ty::EntityKind(_) => format!("to go through every such entity, write `all({text})`"),
            Ty::Array(..) => format!("count through its indexes, with `0..{text}.length`"),
            Ty::INT => format!("to count, write `0..{text}`"),
            _ => "write a range, as in `0..3`, or entities, as in `all(Mine)`".into(),
        };
        let message = "a `for` goes through a range of numbers, or through `all(…)`";
        self.report(Diagnostic::new(Code::WrongType, entities.span, message).hint(hint));
        None
    }

    /// Checks a loop's body with one more local in scope, and returns that local with the body.
    fn check_loop_body_with(&mut self, name: &Name, ty: Ty, body: &ast::Block) -> (LocalId, Block) {
        self.in_nested_scope(|scope| {
            let item = scope.declare_local(name, ty, Mutability::Immutable);
            (item, scope.check_loop_body(body))
        })
    }
}

fn search_call(next: &'static Builtin, arguments: &[SavedArgument], span: Span) -> ExprKind {
    let mut checked = Vec::new();
    for SavedArgument { parameter_index, value, ty } in arguments {
        let kind = match value {
            SavedValue::Constant(scalars) => ExprKind::Constant(scalars.clone()),
            SavedValue::Local(local) => ExprKind::Local(*local),
        };
        checked.push((&next.parameters[*parameter_index], Expr::new(kind, ty.clone(), span)));
    }
    ExprKind::Builtin(next, checked)
}
