//! Checks unary and binary operators, and folds those whose operands are constants.
//!
//! A word is the 32-bit unit of a value. A `vec` has two, and an operation applies to each.

use passframe_runtime::bytecode::{ArithmeticError, BinaryOp, UnaryOp, Word};

use super::Scope;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Expr, ExprKind};
use crate::model::{Scalar, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, Operator};

/// The operation that an arithmetic or ordering operator performs on one pair of types.
pub(super) struct Overload {
    pub(super) op: BinaryOp,
    /// The type that the left operand is coerced to.
    pub(super) left: Ty,
    /// The type that the right operand is coerced to.
    pub(super) right: Ty,
    pub(super) result: Ty,
}

/// Selects the overload of an arithmetic or ordering operator, or `None` if there is none for these
/// types. `>` and `>=` select the operations of `<` and `<=`, so the caller must swap the operands.
pub(super) fn select_overload(operator: Operator, left: &Ty, right: &Ty) -> Option<Overload> {
    use BinaryOp::*;
    use Operator::*;
    let (int_op, float_op) = match operator {
        Add => (Some(AddInt), AddFloat),
        Subtract => (Some(SubtractInt), SubtractFloat),
        Multiply => (Some(MultiplyInt), MultiplyFloat),
        Remainder => (Some(RemainderInt), RemainderFloat),
        Less | Greater => (Some(LessInt), LessFloat),
        LessOrEqual | GreaterOrEqual => (Some(LessOrEqualInt), LessOrEqualFloat),
        // Division is the only other operator that gets here, and it always gives a `float`.
        _ => (None, DivideFloat),
    };
    let (op, left, right) = match (left, operator, right) {
        (&Ty::INT, _, &Ty::INT) if let Some(int_op) = int_op => (int_op, Ty::INT, Ty::INT),
        (&(Ty::INT | Ty::FLOAT), _, &(Ty::INT | Ty::FLOAT)) => (float_op, Ty::FLOAT, Ty::FLOAT),
        (&Ty::VEC, Add | Subtract, &Ty::VEC) => (float_op, Ty::VEC, Ty::VEC),
        (&Ty::VEC, Multiply | Divide, &(Ty::INT | Ty::FLOAT)) => (float_op, Ty::VEC, Ty::FLOAT),
        (&(Ty::INT | Ty::FLOAT), Multiply, &Ty::VEC) => (float_op, Ty::FLOAT, Ty::VEC),
        _ => return None,
    };
    let result = match operator {
        Less | LessOrEqual | Greater | GreaterOrEqual => Ty::BOOL,
        _ if right == Ty::VEC => Ty::VEC,
        _ => left.clone(),
    };
    Some(Overload { op, left, right, result })
}

/// Returns the bits of an expression, if it is a constant made of numbers or `bool`s.
pub(super) fn constant_words(expr: &Expr) -> Option<Vec<Word>> {
    expr.constant()?.iter().map(Scalar::to_word).collect()
}

/// Applies `op` to each pair of words. A number is paired with both words of a `vec`.
fn apply_per_word(op: BinaryOp, a: &[Word], b: &[Word]) -> Result<Vec<Word>, ArithmeticError> {
    let pairs = a.iter().cycle().zip(b.iter().cycle()).take(a.len().max(b.len()));
    pairs.map(|(&a, &b)| op.apply(a, b)).collect()
}

/// Wraps a handle so that it reads as `none` once its entity is gone. A stale handle keeps its
/// bits, so it needs this before it is compared or tested. Other values are returned unchanged.
pub(super) fn with_liveness_check(value: Expr) -> Expr {
    // A constant handle is `none`, and a `Narrow` already tests that its entity is alive.
    let cannot_be_stale = matches!(value.kind, ExprKind::Constant(_) | ExprKind::Narrow(..));
    if cannot_be_stale || !matches!(value.ty, Ty::Entity(_)) {
        return value;
    }
    let ty = value.ty.clone();
    let span = value.span;
    Expr::new(ExprKind::Narrow(Box::new(value), None), ty, span)
}

impl Scope<'_, '_, '_> {
    /// Turns the outcome of constant folding into a constant, or reports its arithmetic error.
    pub(super) fn folded_constant(
        &mut self,
        outcome: Result<Vec<Word>, ArithmeticError>,
        ty: Ty,
        span: Span,
    ) -> Expr {
        match outcome {
            Ok(words) => {
                let scalars = words.into_iter().map(|word| Scalar::from_word(&ty, word)).collect();
                Expr::new(ExprKind::Constant(scalars), ty, span)
            }
            Err(error) => {
                let error = Diagnostic::new(Code::Arithmetic, span, error.to_string());
                self.fail(error.label("in working this out"))
            }
        }
    }

    /// Builds a unary operation, or folds it if its operand is a constant.
    pub(super) fn build_unary(&mut self, op: UnaryOp, ty: Ty, span: Span, operand: Expr) -> Expr {
        if operand.is_broken() {
            return Expr::broken(span);
        }
        let Some(words) = constant_words(&operand) else {
            return Expr::new(ExprKind::Unary(op, Box::new(operand)), ty, span);
        };
        let outcome = words.into_iter().map(|word| op.apply(word)).collect();
        self.folded_constant(outcome, ty, span)
    }

    pub(super) fn check_not(&mut self, operand: &ast::Expr, span: Span) -> Expr {
        let operand = self.check_as(operand, &Ty::BOOL);
        self.build_unary(UnaryOp::Not, Ty::BOOL, span, operand)
    }

    pub(super) fn check_negation(&mut self, operand: &ast::Expr, span: Span) -> Expr {
        let operand = self.check_value(operand, None);
        let op = match operand.ty {
            Ty::INT => UnaryOp::NegateInt,
            Ty::FLOAT | Ty::VEC | Ty::Unknown => UnaryOp::NegateFloat,
            _ => {
                let actual = self.model().describe_type(&operand.ty);
                let message = format!("`-` does not work on {actual}");
                let error = Diagnostic::new(Code::WrongOperands, operand.span, message)
                    .label(format!("this is {actual}"))
                    .hint("`-` is for numbers and vectors, and `!` for a `bool`");
                return self.fail(error);
            }
        };
        self.build_unary(op, operand.ty.clone(), span, operand)
    }

    pub(super) fn check_binary(
        &mut self,
        operator: Operator,
        operands: &[ast::Expr; 2],
        span: Span,
    ) -> Expr {
        match operator {
            Operator::And | Operator::Or => self.check_short_circuit(operator, operands, span),
            Operator::Equal | Operator::NotEqual => self.check_equality(operator, operands, span),
            _ => self.check_arithmetic(operator, operands, span),
        }
    }

    /// Checks an arithmetic or ordering operator, and folds it if both operands are constants.
    fn check_arithmetic(
        &mut self,
        operator: Operator,
        [left, right]: &[ast::Expr; 2],
        span: Span,
    ) -> Expr {
        let left = self.check_value(left, None);
        let right = self.check_value(right, None);
        let Some(overload) = select_overload(operator, &left.ty, &right.ty) else {
            return self.report_wrong_operands(operator, &left, &right);
        };
        let Overload { op, result, .. } = overload;
        let left = self.coerce(left, &overload.left);
        let right = self.coerce(right, &overload.right);
        let swapped = matches!(operator, Operator::Greater | Operator::GreaterOrEqual);

        if let Some(left) = constant_words(&left)
            && let Some(right) = constant_words(&right)
        {
            let outcome = if swapped {
                apply_per_word(op, &right, &left)
            } else {
                apply_per_word(op, &left, &right)
            };
            return self.folded_constant(outcome, result, span);
        }
        let operands = Box::new([left, right]);
        Expr::new(ExprKind::Binary { op, swapped, operands }, result, span)
    }

    /// Checks a `&&` or a `||`, and folds it if its left operand is a constant.
    fn check_short_circuit(
        &mut self,
        operator: Operator,
        [left, right]: &[ast::Expr; 2],
        span: Span,
    ) -> Expr {
        let left = self.check_as(left, &Ty::BOOL);
        let right = self.check_as(right, &Ty::BOOL);
        if left.is_broken() || right.is_broken() {
            return Expr::broken(span);
        }
        // This value of the left operand decides the result: true for `||`, and false for `&&`.
        let decided_by = operator == Operator::Or;
        match left.constant_bool() {
            Some(value) if value == decided_by => Expr { span, ..left },
            Some(_) => right,
            None => {
                let operands = Box::new([left, right]);
                Expr::new(ExprKind::ShortCircuit { decided_by, operands }, Ty::BOOL, span)
            }
        }
    }

    /// Checks a `==` or a `!=`, and folds it if both operands are constants.
    fn check_equality(
        &mut self,
        operator: Operator,
        operands: &[ast::Expr; 2],
        span: Span,
    ) -> Expr {
        let [left, right] = self.check_compared_operands(operands);
        let Some(ty) = self.comparison_type(&left.ty, &right.ty) else {
            return self.report_wrong_operands(operator, &left, &right);
        };
        let left = with_liveness_check(self.coerce(left, &ty));
        let right = with_liveness_check(self.coerce(right, &ty));
        if left.is_broken() || right.is_broken() {
            return Expr::broken(span);
        }
        let is_negated = operator == Operator::NotEqual;
        if let Some(left) = left.constant()
            && let Some(right) = right.constant()
        {
            let result = if is_negated { left != right } else { left == right };
            return Expr::scalar(Scalar::Bool(result), Ty::BOOL, span);
        }

        let operands = Box::new([left, right]);
        let compare =
            |op, ty| Expr::new(ExprKind::Binary { op, swapped: false, operands }, ty, span);
        // Floats have no operation for `!=`, so theirs is the negation of `==`.
        let equal = match ty {
            Ty::FLOAT => compare(BinaryOp::EqualFloat, Ty::BOOL),
            Ty::VEC => {
                // Comparing two `vec`s gives a `bool` for `x` and another for `y`.
                let per_word = compare(BinaryOp::EqualFloat, Ty::Array(Box::new(Ty::BOOL), 2));
                Expr::new(ExprKind::AllTrue(Box::new(per_word)), Ty::BOOL, span)
            }
            _ if is_negated => return compare(BinaryOp::NotEqual, Ty::BOOL),
            _ => return compare(BinaryOp::Equal, Ty::BOOL),
        };
        if is_negated { self.build_unary(UnaryOp::Not, Ty::BOOL, span, equal) } else { equal }
    }

    /// Checks the operands of a comparison, so that the type of one can resolve a bare name in the
    /// other: in both `current_action == Idle` and `Idle == current_action`, `Idle` is an action.
    fn check_compared_operands(&mut self, [left, right]: &[ast::Expr; 2]) -> [Expr; 2] {
        if matches!(&left.kind, ast::ExprKind::Name(name) if !self.is_variable(name)) {
            let right = self.check_value(right, None);
            let left = self.check_value_like(left, &right.ty);
            [left, right]
        } else {
            let left = self.check_value(left, None);
            let right = self.check_value_like(right, &left.ty);
            [left, right]
        }
    }

    /// Returns the type that both operands of `==` are coerced to, if they can be compared.
    fn comparison_type(&self, left: &Ty, right: &Ty) -> Option<Ty> {
        match (left, right) {
            (Ty::Unknown | Ty::Array(..), _) | (_, Ty::Unknown) => None,
            (Ty::Entity(_), Ty::Entity(_)) => Some(Ty::Entity(None)),
            (Ty::EntityKind(_), Ty::EntityKind(_)) => Some(Ty::EntityKind(None)),
            (&Ty::INT, &Ty::FLOAT) | (&Ty::FLOAT, &Ty::INT) => Some(Ty::FLOAT),
            (&Ty::STRING, &Ty::Primitive(asset)) | (&Ty::Primitive(asset), &Ty::STRING)
                if asset.is_asset() =>
            {
                Some(Ty::Primitive(asset))
            }
            _ if self.model().is_assignable(left, right) => Some(right.clone()),
            _ if self.model().is_assignable(right, left) => Some(left.clone()),
            _ => None,
        }
    }

    /// Reports that an operator does not work on these operands, unless one is already broken.
    pub(super) fn report_wrong_operands(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
    ) -> Expr {
        if left.is_broken() || right.is_broken() {
            return Expr::broken(left.span.to(right.span));
        }
        let left_type = self.model().describe_type(&left.ty);
        let right_type = self.model().describe_type(&right.ty);
        let symbol = operator.symbol();
        let message = format!("`{symbol}` does not work on {left_type} and {right_type}");
        let error = Diagnostic::new(Code::WrongOperands, left.span, message)
            .label(left_type)
            .secondary_label(right.span, right_type)
            .hint(wrong_operands_hint(left, right));
        self.fail(error)
    }
}

fn wrong_operands_hint(left: &Expr, right: &Expr) -> &'static str {
    match (&left.ty, &right.ty) {
        (&Ty::BOOL, other) if other.is_number() && matches!(left.kind, ExprKind::Binary { .. }) => {
            "compare two at a time, as in `a < b && b < c`"
        }
        (&Ty::BOOL, other) if other.is_number() => {
            "a `bool` is `true` or `false`, and never a number"
        }
        (&Ty::VEC, _) | (_, &Ty::VEC) => {
            "vectors add to vectors and multiply by numbers; for one part, write `.x` or `.y`"
        }
        (Ty::Array(..), _) => "work on its items one by one, in a `for`",
        (&Ty::STRING, _) | (_, &Ty::STRING) => {
            "a string is a fixed label; it can only be compared with another"
        }
        _ => "both sides must be of one type",
    }
}
