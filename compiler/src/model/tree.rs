//! Checked code. Every name is resolved, every conversion is written out, and constants are folded.

use passframe_runtime::builtins::{Builtin, Parameter};
use passframe_runtime::bytecode::{BinaryOp, UnaryOp};

use super::{Entity, Field, Function, Id, Scalar, Subaction, Ty};
use crate::source::Span;

#[derive(Debug, Default)]
pub(crate) struct Body {
    /// The type of each [`Local`]. Parameters come first.
    pub(crate) locals: Vec<Ty>,
    pub(crate) statements: Block,
    /// What it does that is not allowed everywhere, in the order written.
    pub(crate) control_effects: Vec<ControlEffect>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ControlEffect {
    pub(crate) kind: ControlEffectKind,
    pub(crate) span: Span,
    /// It is in the condition or the body of a `hold`.
    pub(crate) in_hold: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ControlEffectKind {
    Timer,
    Goto,
    Call(Callee),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Callee {
    Function(Id<Function>),
    Super,
}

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
    /// It had a mistake, and may have been meant as anything.
    Broken,
    Let(LocalId, Expr),
    /// `op` works word by word, as in [`ExprKind::Binary`].
    Assign {
        target: Expr,
        op: Option<BinaryOp>,
        value: Expr,
    },
    Call(Expr),
    If {
        branches: Vec<Branch>,
        else_block: Block,
    },
    /// A `for`, or a `repeat`.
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
    Play(Expr, Option<Expr>),
    Pass(Expr),
    Goto(Expr, Arguments),
}

impl StatementKind {
    /// Those directly inside it.
    pub(crate) fn child_blocks(&self) -> Vec<&Block> {
        use StatementKind::*;
        match self {
            If { branches, else_block: otherwise } => {
                branches.iter().map(|branch| &branch.body).chain([otherwise]).collect()
            }
            For { body, .. } | While(_, body) | Hold(_, body) => vec![body],
            _ => Vec::new(),
        }
    }

    /// The values directly in it, without those of its blocks.
    pub(crate) fn expressions(&self) -> Vec<&Expr> {
        use StatementKind::*;
        match self {
            Broken | Break | Continue => Vec::new(),
            Let(_, value)
            | Call(value)
            | Wait(value)
            | At(value)
            | Hold(value, _)
            | Pass(value) => {
                vec![value]
            }
            Assign { target, value, .. } => vec![target, value],
            If { branches, .. } => branches.iter().map(|branch| &branch.condition).collect(),
            For { from, to, .. } => vec![from, to],
            While(value, _) | Return(value) => value.iter().collect(),
            Play(subaction, from) => [subaction].into_iter().chain(from).collect(),
            Goto(action, arguments) => {
                [action].into_iter().chain(arguments.iter().map(|(_, value)| value)).collect()
            }
        }
    }
}

/// Every statement of a block at any depth, the outermost first.
pub(crate) fn all_statements(block: &Block) -> Vec<&Statement> {
    let mut all = Vec::from_iter(block);
    let mut next = 0;
    while let Some(&statement) = all.get(next) {
        all.extend(statement.kind.child_blocks().into_iter().flatten());
        next += 1;
    }
    all
}

/// Every value in a block and every part of those, the outermost first.
pub(crate) fn all_expressions(block: &Block) -> Vec<&Expr> {
    let mut all: Vec<_> =
        all_statements(block).into_iter().flat_map(|it| it.kind.expressions()).collect();
    let mut next = 0;
    while let Some(&value) = all.get(next) {
        all.extend(value.operands());
        next += 1;
    }
    all
}

#[derive(Debug)]
pub(crate) struct Branch {
    /// With `if let`, the condition is a handle that goes here.
    pub(crate) binding: Option<LocalId>,
    pub(crate) condition: Expr,
    pub(crate) body: Block,
}

/// Every argument with the place of its parameter, in the order that they are worked out.
pub(crate) type Arguments = Vec<(usize, Expr)>;

#[derive(Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) ty: Ty,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Broken,
    Constant(Vec<Scalar>),
    Local(LocalId),
    Field(Id<Field>),
    /// A field of the entity that a handle names.
    ForeignField(Box<Expr>, Id<Field>),
    /// What starts this many words into a `vec` or an array.
    Projection(Box<Expr>, usize),
    /// An array, and an index that is not a constant.
    Index(Box<[Expr; 2]>),
    /// A `vec` or an array, from its parts.
    Aggregate(Vec<Expr>),
    /// One value, as many times as the array is long.
    Repeated(Box<Expr>),
    /// Word by word.
    Unary(UnaryOp, Box<Expr>),
    /// Word by word; a single word goes with each of the other's. `swapped` turns `<` into `>`.
    Binary {
        op: BinaryOp,
        swapped: bool,
        operands: Box<[Expr; 2]>,
    },
    /// Whether both words of a comparison of vectors are true.
    AllTrue(Box<Expr>),
    /// `||` if the first being true decides it, and `&&` if its being false does.
    ShortCircuit {
        decided_by: bool,
        operands: Box<[Expr; 2]>,
    },
    /// The handle if its entity is alive and of that kind, and otherwise `none`.
    Narrow(Box<Expr>, Option<Id<Entity>>),
    Call(Callee, Arguments),
    /// Only the arguments that were written.
    Builtin(&'static Builtin, Vec<(&'static Parameter, Expr)>),
}

impl Expr {
    pub(crate) fn new(kind: ExprKind, ty: Ty, span: Span) -> Expr {
        Expr { kind, ty, span }
    }

    pub(crate) fn broken(span: Span) -> Expr {
        Expr::new(ExprKind::Broken, Ty::Unknown, span)
    }

    pub(crate) fn scalar(value: Scalar, ty: Ty, span: Span) -> Expr {
        Expr::new(ExprKind::Constant(vec![value]), ty, span)
    }

    pub(crate) fn is_broken(&self) -> bool {
        self.ty == Ty::Unknown
    }

    pub(crate) fn constant(&self) -> Option<&[Scalar]> {
        match &self.kind {
            ExprKind::Constant(words) => Some(words),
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

    /// What it is made of, in the order that they are worked out.
    pub(crate) fn operands(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Broken | Constant(_) | Local(_) | Field(_) => Vec::new(),
            ForeignField(of, _)
            | Projection(of, _)
            | Repeated(of)
            | Unary(_, of)
            | AllTrue(of)
            | Narrow(of, _) => vec![of],
            Index(operands) | Binary { operands, .. } | ShortCircuit { operands, .. } => {
                operands.iter().collect()
            }
            Aggregate(parts) => parts.iter().collect(),
            Call(_, arguments) => arguments.iter().map(|argument| &argument.1).collect(),
            Builtin(_, arguments) => arguments.iter().map(|argument| &argument.1).collect(),
        }
    }
}
