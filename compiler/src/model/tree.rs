//! The typed syntax tree that `check` produces. Every name is resolved, every conversion is
//! explicit, and constant expressions are folded.
//!
//! Sizes and offsets are in words, the 32-bit units of a value. Only a `vec` and an array can have
//! more than one. A handle is a reference to an entity.

use std::iter;

use passframe_runtime::builtins::{Builtin, Parameter};
use passframe_runtime::bytecode::{BinaryOp, UnaryOp};

use super::{Entity, Field, Function, Id, Scalar, Subaction, Ty};
use crate::source::Span;

/// The checked code of one routine.
#[derive(Debug, Default)]
pub(crate) struct Body {
    /// The type of each local, indexed by [`LocalId`]. A function's parameters come first.
    pub(crate) locals: Vec<Ty>,
    pub(crate) statements: Block,
    /// The timers, `goto`s and calls in the body, in source order.
    pub(crate) control_effects: Vec<ControlEffect>,
}

/// A timer or a `goto`, which not every routine may contain, or a call that could lead to one.
/// `flow` checks these once every body is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ControlEffect {
    pub(crate) kind: ControlEffectKind,
    pub(crate) span: Span,
    /// Whether the effect is in the condition or the body of a `hold`.
    pub(crate) in_hold: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ControlEffectKind {
    /// A `wait`, an `at` or a `hold`.
    Timer,
    Goto,
    Call(Callee),
}

/// What a call names. Which routine it runs depends on the overrides of the running entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Callee {
    Function(Id<Function>),
    Super,
}

/// An index into [`Body::locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LocalId(pub(crate) usize);

pub(crate) type Block = Vec<Statement>;

#[derive(Debug)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    /// A statement with an error. Later passes assume that it could have been meant as anything.
    Broken,
    Let(LocalId, Expr),
    /// An assignment. In a compound one, `op` applies to each word, as in [`ExprKind::Binary`].
    Assign {
        target: Expr,
        op: Option<BinaryOp>,
        value: Expr,
    },
    /// A call of a function or a builtin, whose result is discarded.
    Call(Expr),
    If {
        branches: Vec<Branch>,
        else_block: Block,
    },
    /// A `for` over `from..to`, or a `repeat`, which counts from 0 with a hidden counter.
    For {
        counter: LocalId,
        from: Expr,
        to: Expr,
        body: Block,
    },
    /// A `while` or, with no condition, a `loop`.
    While(Option<Expr>, Block),
    Break,
    Continue,
    Return(Option<Expr>),
    Wait(Expr),
    At(Expr),
    Hold(Expr, Block),
    /// A `play` of a subaction, with the frame after `from` if there is one.
    Play(Expr, Option<Expr>),
    Pass(Expr),
    Goto(Expr, Arguments),
}

impl StatementKind {
    /// Returns the blocks that are directly inside the statement.
    pub(crate) fn child_blocks(&self) -> Vec<&Block> {
        use StatementKind::*;
        match self {
            If { branches, else_block } => {
                branches.iter().map(|branch| &branch.body).chain([else_block]).collect()
            }
            For { body, .. } | While(_, body) | Hold(_, body) => vec![body],
            _ => Vec::new(),
        }
    }

    /// Returns the expressions that are directly in the statement, without those in its blocks.
    pub(crate) fn expressions(&self) -> Vec<&Expr> {
        use StatementKind::*;
        match self {
            Broken | Break | Continue | While(None, _) | Return(None) => Vec::new(),
            Let(_, value)
            | Call(value)
            | While(Some(value), _)
            | Return(Some(value))
            | Wait(value)
            | At(value)
            | Hold(value, _)
            | Play(value, None)
            | Pass(value) => vec![value],
            Assign { target, value, .. } => vec![target, value],
            If { branches, .. } => branches.iter().map(|branch| &branch.condition).collect(),
            For { from, to, .. } => vec![from, to],
            Play(subaction, Some(from)) => vec![subaction, from],
            Goto(action, arguments) => {
                iter::once(action).chain(arguments.iter().map(|(_, value)| value)).collect()
            }
        }
    }
}

/// Returns every statement in a block at any depth, in breadth-first order.
pub(crate) fn all_statements(block: &Block) -> Vec<&Statement> {
    let mut statements = Vec::from_iter(block);
    let mut index = 0;
    while let Some(&statement) = statements.get(index) {
        statements.extend(statement.kind.child_blocks().into_iter().flatten());
        index += 1;
    }
    statements
}

/// Returns every expression and subexpression in a block, in breadth-first order.
pub(crate) fn all_expressions(block: &Block) -> Vec<&Expr> {
    let mut expressions = Vec::new();
    for statement in all_statements(block) {
        expressions.extend(statement.kind.expressions());
    }
    let mut index = 0;
    while let Some(&expression) = expressions.get(index) {
        expressions.extend(expression.operands());
        index += 1;
    }
    expressions
}

/// The `if` or one `else if` of an `if` statement.
#[derive(Debug)]
pub(crate) struct Branch {
    /// The local that an `if let` binds. The condition is then the value to bind, and the branch
    /// is taken unless that is `none`.
    pub(crate) binding: Option<LocalId>,
    pub(crate) condition: Expr,
    pub(crate) body: Block,
}

/// A call's arguments in evaluation order, each with the index of its parameter. Defaults are
/// included.
pub(crate) type Arguments = Vec<(usize, Expr)>;

#[derive(Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) ty: Ty,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    /// An expression with an error. Its type is [`Ty::Unknown`].
    Broken,
    /// A value that is known at compile time, with a scalar for each word.
    Constant(Vec<Scalar>),
    Local(LocalId),
    /// A field of the running entity.
    Field(Id<Field>),
    /// A field of the entity that a handle refers to.
    ForeignField(Box<Expr>, Id<Field>),
    /// The part of a `vec` or an array that starts at a constant offset, in words.
    Projection(Box<Expr>, usize),
    /// An array, and an index that is not a constant.
    Index(Box<[Expr; 2]>),
    /// A `vec` or an array that is built from its elements.
    Aggregate(Vec<Expr>),
    /// An array `[item; length]`. The length is in the expression's type.
    ArrayRepeat(Box<Expr>),
    /// An operation on each word of the operand.
    Unary(UnaryOp, Box<Expr>),
    /// An operation on each pair of words. An operand of one word is paired with every word of the
    /// other.
    Binary {
        op: BinaryOp,
        /// Whether `op` takes the operands in reverse, which is how `<` implements `>`. They are
        /// still evaluated from left to right.
        swapped: bool,
        operands: Box<[Expr; 2]>,
    },
    /// Whether both words of a word-by-word comparison of vectors are true.
    AllTrue(Box<Expr>),
    /// A `||` or a `&&`.
    ShortCircuit {
        /// The value of the left operand that skips the right one: true for `||`, false for `&&`.
        decided_by: bool,
        operands: Box<[Expr; 2]>,
    },
    /// A test of a handle. It gives `none` if the entity is gone or, where a kind is given, is not
    /// of that kind. Otherwise it gives the handle.
    Narrow(Box<Expr>, Option<Id<Entity>>),
    Call(Callee, Arguments),
    /// A call of a builtin with the arguments that were written. The engine supplies the defaults.
    Builtin(&'static Builtin, Vec<(&'static Parameter, Expr)>),
}

impl Expr {
    pub(crate) fn new(kind: ExprKind, ty: Ty, span: Span) -> Expr {
        Expr { kind, ty, span }
    }

    /// Creates the placeholder for an expression whose error has been reported.
    pub(crate) fn broken(span: Span) -> Expr {
        Expr::new(ExprKind::Broken, Ty::Unknown, span)
    }

    /// Creates a constant of one word.
    pub(crate) fn scalar(value: Scalar, ty: Ty, span: Span) -> Expr {
        Expr::new(ExprKind::Constant(vec![value]), ty, span)
    }

    /// Returns whether an error has left the expression's type unknown.
    pub(crate) fn is_broken(&self) -> bool {
        self.ty == Ty::Unknown
    }

    /// Returns the expression's value if it is a constant.
    pub(crate) fn constant(&self) -> Option<&[Scalar]> {
        match &self.kind {
            ExprKind::Constant(scalars) => Some(scalars),
            _ => None,
        }
    }

    pub(crate) fn constant_int(&self) -> Option<i32> {
        match self.constant()? {
            [Scalar::Int(value)] => Some(*value),
            _ => None,
        }
    }

    pub(crate) fn constant_bool(&self) -> Option<bool> {
        match self.constant()? {
            [Scalar::Bool(value)] => Some(*value),
            _ => None,
        }
    }

    pub(crate) fn constant_subaction(&self) -> Option<Id<Subaction>> {
        match self.constant()? {
            [Scalar::Subaction(id)] => Some(*id),
            _ => None,
        }
    }

    /// Returns the direct subexpressions, in evaluation order.
    pub(crate) fn operands(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Broken | Constant(_) | Local(_) | Field(_) => Vec::new(),
            ForeignField(operand, _)
            | Projection(operand, _)
            | ArrayRepeat(operand)
            | Unary(_, operand)
            | AllTrue(operand)
            | Narrow(operand, _) => vec![operand],
            Index(operands) | Binary { operands, .. } | ShortCircuit { operands, .. } => {
                operands.iter().collect()
            }
            Aggregate(elements) => elements.iter().collect(),
            Call(_, arguments) => arguments.iter().map(|(_, value)| value).collect(),
            Builtin(_, arguments) => arguments.iter().map(|(_, value)| value).collect(),
        }
    }
}

/// Returns whether a `for` over `from..to` is known at compile time to run at least once.
pub(crate) fn is_nonempty_range(from: &Expr, to: &Expr) -> bool {
    match (from.constant_int(), to.constant_int()) {
        (Some(from), Some(to)) => from < to,
        _ => false,
    }
}
