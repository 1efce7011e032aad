//! Checks plain assignments, and compound ones such as `+=`.

use passframe_runtime::builtins::Access;
use passframe_runtime::bytecode::BinaryOp;

use super::operators::select_overload;
use super::{Mutability, Scope};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Ty;
use crate::model::tree::{Expr, ExprKind, StatementKind};
use crate::source::Span;
use crate::syntax::ast::{self, Operator};

impl Scope<'_, '_, '_> {
    /// Checks an assignment. `operator` is the `+` of `+=`, and is `None` for a plain `=`.
    pub(super) fn check_assignment(
        &mut self,
        target: &ast::Expr,
        operator: Option<Operator>,
        value: &ast::Expr,
    ) -> StatementKind {
        let mut target = self.check_expression(target, None);
        if let Some(error) = self.not_assignable_error(&target) {
            target = self.fail(error);
        }
        let value = self.check_value(value, Some(&target.ty));
        let Some(operator) = operator else {
            let expected = target.ty.clone();
            return self.build_assignment(target, None, value, &expected);
        };

        let Some(overload) = select_overload(operator, &target.ty, &value.ty) else {
            self.report_wrong_operands(operator, &target, &value);
            return StatementKind::Broken;
        };
        if overload.result == target.ty {
            return self.build_assignment(target, Some(overload.op), value, &overload.right);
        }
        if operator == Operator::Divide && target.ty == Ty::INT {
            return self.fail_statement(self.int_division_error(&target, &value));
        }
        // The value has a wider type than the target, as in `count += 0.5`. Checking it as a plain
        // assignment reports that mismatch.
        let expected = target.ty.clone();
        self.build_assignment(target, None, value, &expected)
    }

    /// Builds an assignment, with its value coerced to `expected`.
    fn build_assignment(
        &mut self,
        target: Expr,
        op: Option<BinaryOp>,
        value: Expr,
        expected: &Ty,
    ) -> StatementKind {
        let is_float_to_int = value.ty == Ty::FLOAT && *expected == Ty::INT;
        let value = match self.try_coerce(value, expected) {
            Ok(value) => value,
            Err(error)
                if is_float_to_int && let Some(declaration) = self.declaration_of(&target) =>
            {
                let hint = "to let it hold fractions, start it at `0.0` and not `0`, or give it \
                            the type `float`";
                self.fail(
                    error.secondary_label(declaration, "declared as an `int` here").hint(hint),
                )
            }
            Err(error) => self.fail(error),
        };
        StatementKind::Assign { target, op, value }
    }

    /// Returns where the target of an assignment is declared, if it is a variable of the moveset.
    fn declaration_of(&self, target: &Expr) -> Option<Span> {
        match target.kind {
            ExprKind::Local(local) => Some(self.binding_of(local)?.name.span),
            ExprKind::Field(field) => {
                self.model()[field].span.filter(|&span| self.model().is_in_moveset(span))
            }
            _ => None,
        }
    }

    fn int_division_error(&self, target: &Expr, divisor: &Expr) -> Diagnostic {
        let name = self.quote(target.span);
        let divisor = self.quote(divisor.span);
        let message = format!("`/` always gives a `float`, and `{name}` is an `int`");
        Diagnostic::new(Code::WrongType, target.span, message)
            .hint(format!("round the result: `{name} = floor({name} / {divisor})`"))
    }

    /// Returns an error if an expression cannot be assigned to.
    fn not_assignable_error(&self, target: &Expr) -> Option<Diagnostic> {
        let hint = match &target.kind {
            ExprKind::Broken => return None,
            ExprKind::Projection(base, _) => return self.not_assignable_error(base),
            ExprKind::Index(operands) => {
                let [array, _] = &**operands;
                return self.not_assignable_error(array);
            }
            ExprKind::Local(local) => match self.binding_of(*local)?.mutability {
                Mutability::Mutable => return None,
                Mutability::Immutable => "the loop counts it; copy it with `let` first",
            },
            ExprKind::Field(field) | ExprKind::ForeignField(_, field) => {
                let field = &self.model()[*field];
                if field.access != Access::ReadOnly {
                    return None;
                }
                match field.name.as_str() {
                    "facing" if matches!(target.kind, ExprKind::ForeignField(..)) => {
                        "only an entity itself can `turn()`; `reflect` and `unstow` also turn one"
                    }
                    "facing" => "to face the other way, call `turn()`",
                    _ => "the engine sets it",
                }
            }
            ExprKind::Builtin(builtin, _) if builtin.name == "frame" => {
                "to go to a frame, write `at`, or `play … from`"
            }
            ExprKind::Builtin(builtin, _) if builtin.is_property => "the engine sets it",
            ExprKind::Constant(_) => {
                "it is a constant; what changes is declared with `var` or `let`"
            }
            _ => "only a variable, a flag or a part of one can stand before `=`",
        };
        let message = format!("`{}` cannot be changed", self.quote(target.span));
        Some(Diagnostic::new(Code::NotAssignable, target.span, message).hint(hint))
    }
}
