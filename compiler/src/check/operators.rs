//! Operators, folded wherever their operands are constants.

use passframe_runtime::bytecode::{ArithmeticError, BinaryOp, UnaryOp, Word};

use super::Scope;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Expr, ExprKind};
use crate::model::{Scalar, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, Operator};

/// How an arithmetic operator works on two types.
pub(super) struct Arithmetic {
    pub(super) op: BinaryOp,
    /// What each operand is converted to.
    pub(super) operands: [Ty; 2],
    pub(super) result: Ty,
}

pub(super) fn arithmetic(operator: Operator, a: &Ty, b: &Ty) -> Option<Arithmetic> {
    use BinaryOp::*;
    use Operator::*;
    let (for_ints, for_floats) = match operator {
        Add => (Some(AddInt), AddFloat),
        Subtract => (Some(SubtractInt), SubtractFloat),
        Multiply => (Some(MultiplyInt), MultiplyFloat),
        Remainder => (Some(RemainderInt), RemainderFloat),
        Less | Greater => (Some(LessInt), LessFloat),
        LessOrEqual | GreaterOrEqual => (Some(LessOrEqualInt), LessOrEqualFloat),
        _ => (None, DivideFloat),
    };
    let (op, operands) = match (a, operator, b) {
        (&Ty::INT, _, &Ty::INT) if for_ints.is_some() => (for_ints?, [Ty::INT, Ty::INT]),
        (&(Ty::INT | Ty::FLOAT), _, &(Ty::INT | Ty::FLOAT)) => (for_floats, [Ty::FLOAT, Ty::FLOAT]),
        (&Ty::VEC, Add | Subtract, &Ty::VEC) => (for_floats, [Ty::VEC, Ty::VEC]),
        (&Ty::VEC, Multiply | Divide, &(Ty::INT | Ty::FLOAT)) => (for_floats, [Ty::VEC, Ty::FLOAT]),
        (&(Ty::INT | Ty::FLOAT), Multiply, &Ty::VEC) => (for_floats, [Ty::FLOAT, Ty::VEC]),
        _ => return None,
    };
    let result = match operator {
        Less | LessOrEqual | Greater | GreaterOrEqual => Ty::BOOL,
        _ if operands.contains(&Ty::VEC) => Ty::VEC,
        _ => operands[0].clone(),
    };
    Some(Arithmetic { op, operands, result })
}

pub(super) fn constant_words(value: &Expr) -> Option<Vec<Word>> {
    value.constant()?.iter().map(Scalar::to_word).collect()
}

impl Scope<'_, '_, '_> {
    /// A constant that has just been worked out, or the mistake in it.
    pub(super) fn folded(
        &mut self,
        words: Result<Vec<Word>, ArithmeticError>,
        ty: Ty,
        span: Span,
    ) -> Expr {
        match words {
            Ok(words) => {
                let words = words.into_iter().map(|word| Scalar::from_word(&ty, word)).collect();
                Expr::new(ExprKind::Constant(words), ty, span)
            }
            Err(error) => self.fail(
                Diagnostic::new(Code::Arithmetic, span, error.to_string())
                    .label("in working this out"),
            ),
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, ty: Ty, span: Span, operand: Expr) -> Expr {
        match constant_words(&operand) {
            _ if operand.is_broken() => Expr::broken(span),
            Some(words) => {
                self.folded(words.into_iter().map(|word| op.apply(word)).collect(), ty, span)
            }
            None => Expr::new(ExprKind::Unary(op, Box::new(operand)), ty, span),
        }
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        swapped: bool,
        operands: [Expr; 2],
        ty: Ty,
        span: Span,
    ) -> Expr {
        let [Some(a), Some(b)] = operands.each_ref().map(constant_words) else {
            return Expr::new(
                ExprKind::Binary { op, swapped, operands: Box::new(operands) },
                ty,
                span,
            );
        };
        let (a, b) = if swapped { (b, a) } else { (a, b) };
        let pairs = a.iter().cycle().zip(b.iter().cycle()).take(ty.word_count());
        self.folded(pairs.map(|(&a, &b)| op.apply(a, b)).collect(), ty, span)
    }

    pub(super) fn not(&mut self, operand: &ast::Expr, span: Span) -> Expr {
        let operand = self.expect(operand, &Ty::BOOL);
        self.unary(UnaryOp::Not, Ty::BOOL, span, operand)
    }

    pub(super) fn negate(&mut self, operand: &ast::Expr, span: Span) -> Expr {
        let operand = self.value(operand, None);
        match operand.ty {
            Ty::INT => self.unary(UnaryOp::NegateInt, Ty::INT, span, operand),
            Ty::FLOAT | Ty::VEC | Ty::Unknown => {
                self.unary(UnaryOp::NegateFloat, operand.ty.clone(), span, operand)
            }
            _ => {
                let found = self.model().describe_type(&operand.ty);
                let error = Diagnostic::new(
                    Code::WrongOperands,
                    operand.span,
                    format!("`-` does not work on {found}"),
                );
                self.fail(
                    error
                        .label(format!("this is {found}"))
                        .hint("`-` is for numbers and vectors, and `!` for a `bool`"),
                )
            }
        }
    }

    pub(super) fn operation(
        &mut self,
        operator: Operator,
        sources: &[ast::Expr; 2],
        span: Span,
    ) -> Expr {
        match operator {
            Operator::And | Operator::Or => {
                return self.either(operator == Operator::Or, sources, span);
            }
            Operator::Equal | Operator::NotEqual => return self.equality(operator, sources, span),
            _ => {}
        }
        let [a, b] = sources.each_ref().map(|source| self.value(source, None));
        let Some(Arithmetic { op, operands, result }) = arithmetic(operator, &a.ty, &b.ty) else {
            return self.wrong_operands(operator, &a, &b);
        };
        let operands = [self.convert(a, &operands[0]), self.convert(b, &operands[1])];
        let swapped = matches!(operator, Operator::Greater | Operator::GreaterOrEqual);
        self.binary(op, swapped, operands, result, span)
    }

    fn either(&mut self, decided_by: bool, sources: &[ast::Expr; 2], span: Span) -> Expr {
        let [a, b] = sources.each_ref().map(|source| self.expect(source, &Ty::BOOL));
        match a.constant_bool() {
            _ if a.is_broken() || b.is_broken() => Expr::broken(span),
            Some(first) if first == decided_by => Expr { span, ..a },
            Some(_) => b,
            None => Expr::new(
                ExprKind::ShortCircuit { decided_by, operands: Box::new([a, b]) },
                Ty::BOOL,
                span,
            ),
        }
    }

    /// Each side helps to tell what a name on the other means, as in `current_action == Idle`.
    fn sides(&mut self, [a, b]: &[ast::Expr; 2]) -> [Expr; 2] {
        let flipped = matches!(&a.kind, ast::ExprKind::Name(name) if !self.is_variable(name));
        let (first, second) = if flipped { (b, a) } else { (a, b) };
        let first = self.value(first, None);
        let second = self.value(second, Some(&first.ty).filter(|ty| **ty != Ty::None));
        if flipped { [second, first] } else { [first, second] }
    }

    fn equality(&mut self, operator: Operator, sources: &[ast::Expr; 2], span: Span) -> Expr {
        let [a, b] = self.sides(sources);
        let common = match (&a.ty, &b.ty) {
            (Ty::Unknown | Ty::Array(..), _) | (_, Ty::Unknown) => None,
            (Ty::Entity(_), Ty::Entity(_)) => Some(Ty::Entity(None)),
            (Ty::EntityKind(_), Ty::EntityKind(_)) => Some(Ty::EntityKind(None)),
            (&Ty::INT, &Ty::FLOAT) | (&Ty::FLOAT, &Ty::INT) => Some(Ty::FLOAT),
            (&Ty::STRING, &Ty::Primitive(asset)) | (&Ty::Primitive(asset), &Ty::STRING)
                if asset.is_asset() =>
            {
                Some(Ty::Primitive(asset))
            }
            (narrow, wide) | (wide, narrow) if self.model().is_assignable(narrow, wide) => {
                Some(wide.clone())
            }
            _ => None,
        };
        let Some(ty) = common else { return self.wrong_operands(operator, &a, &b) };
        let operands = [a, b].map(|side| alive(self.convert(side, &ty)));
        let wanted = operator == Operator::Equal;
        if operands.iter().any(Expr::is_broken) {
            return Expr::broken(span);
        }
        if let [Some(a), Some(b)] = operands.each_ref().map(Expr::constant) {
            return Expr::scalar(Scalar::Bool((a == b) == wanted), Ty::BOOL, span);
        }
        let equal = match ty {
            Ty::FLOAT => self.binary(BinaryOp::EqualFloat, false, operands, Ty::BOOL, span),
            Ty::VEC => {
                let each = self.binary(
                    BinaryOp::EqualFloat,
                    false,
                    operands,
                    Ty::Array(Box::new(Ty::BOOL), 2),
                    span,
                );
                Expr::new(ExprKind::AllTrue(Box::new(each)), Ty::BOOL, span)
            }
            _ => {
                let op = if wanted { BinaryOp::Equal } else { BinaryOp::NotEqual };
                return self.binary(op, false, operands, Ty::BOOL, span);
            }
        };
        if wanted { equal } else { self.unary(UnaryOp::Not, Ty::BOOL, span, equal) }
    }

    pub(super) fn wrong_operands(&mut self, operator: Operator, a: &Expr, b: &Expr) -> Expr {
        if a.is_broken() || b.is_broken() {
            return Expr::broken(a.span.to(b.span));
        }
        let hint = match (&a.ty, &b.ty) {
            (&Ty::BOOL, other)
                if other.is_number() && matches!(a.kind, ExprKind::Binary { .. }) =>
            {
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
        };
        let [first, second] = [a, b].map(|side| self.model().describe_type(&side.ty));
        let message = format!("`{}` does not work on {first} and {second}", operator.symbol());
        self.fail(
            Diagnostic::new(Code::WrongOperands, a.span, message)
                .label(first)
                .secondary_label(b.span, second)
                .hint(hint),
        )
    }
}

/// A handle whose entity is gone keeps its bits, so it is looked up before it is tested.
pub(super) fn alive(value: Expr) -> Expr {
    let fresh = matches!(value.kind, ExprKind::Constant(_) | ExprKind::Narrow(..));
    if fresh || !matches!(value.ty, Ty::Entity(_)) {
        return value;
    }
    let (ty, span) = (value.ty.clone(), value.span);
    Expr::new(ExprKind::Narrow(Box::new(value), None), ty, span)
}
