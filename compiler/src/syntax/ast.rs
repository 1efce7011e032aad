//! The tree of a file, as it was written. A part that failed to parse is `Broken` or `None`.

use std::collections::BTreeSet;

use passframe_runtime::bytecode::Doc;

use crate::source::Span;

#[derive(Debug)]
pub(crate) struct File {
    pub(crate) items: Vec<Item>,
    pub(crate) comments: Vec<Span>,
    /// The words in declarations that failed to parse. Any of them may be a name.
    pub(crate) unsure: BTreeSet<String>,
    /// Those of its behaviour trees, which are ordinary code by now.
    pub(crate) tree_outlines: Vec<Doc>,
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum Item {
    Entity(Entity),
    ExtendEntity(Entity),
    Enum { name: Name, members: Vec<Name> },
    Const(Binding),
    Function(Function),
    Rig(RigNode),
    ExtendRig(RigNode),
    Particle(RigNode),
}

/// What stands between a name and its `{`. It is `None` if that failed to parse.
pub(crate) type Header<T> = Option<T>;

#[derive(Debug)]
pub(crate) struct Entity {
    pub(crate) name: Name,
    pub(crate) base: Header<Option<Name>>,
    pub(crate) members: Vec<Member>,
}

#[derive(Debug)]
pub(crate) struct Member {
    /// Where it says `override`.
    pub(crate) override_span: Option<Span>,
    pub(crate) kind: MemberKind,
}

#[derive(Debug)]
pub(crate) enum MemberKind {
    Const(Binding),
    Var(Binding),
    Flag(Binding),
    /// `weight = 104`, `start = Idle` or `rig = Humanoid`.
    Setting(Name, Expr),
    Function(Function),
    Hook(Hook),
    Action(Action),
    Subaction(Subaction),
    /// Its name is its title.
    Test(Name, Block),
    TestFunction(Function),
    /// An action's `enter`, `step` or `exit`.
    Block(Name, Block),
}

/// `name: type = value`
#[derive(Debug)]
pub(crate) struct Binding {
    pub(crate) name: Name,
    pub(crate) ty: Option<Type>,
    pub(crate) value: Expr,
}

#[derive(Debug)]
pub(crate) enum Type {
    Named(Name),
    Array(Box<Type>, Expr),
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) name: Name,
    pub(crate) ty: Option<Type>,
    pub(crate) default: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) name: Name,
    pub(crate) signature: Header<(Vec<Parameter>, Option<Type>)>,
    pub(crate) body: Block,
}

#[derive(Debug)]
pub(crate) struct Hook {
    pub(crate) name: Name,
    pub(crate) details: Vec<Name>,
    pub(crate) body: Block,
}

#[derive(Debug)]
pub(crate) struct Action {
    pub(crate) name: Name,
    pub(crate) parameters: Header<Vec<Parameter>>,
    /// Variables, hooks and blocks.
    pub(crate) members: Vec<Member>,
}

#[derive(Debug)]
pub(crate) struct Subaction {
    pub(crate) name: Name,
    /// What it is a variant of, and its settings.
    pub(crate) header: Header<(Option<Name>, Vec<Argument>)>,
    pub(crate) lists: Vec<(Name, Block)>,
}

/// A line of a rig: `word label: base(arguments) = value { children }`. All but the first word
/// are optional.
#[derive(Debug)]
pub(crate) struct RigNode {
    pub(crate) first_word: Name,
    pub(crate) label: Option<Expr>,
    pub(crate) base: Option<Name>,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) value: Option<Expr>,
    pub(crate) children: Vec<RigNode>,
}

pub(crate) type Block = Vec<Statement>;

#[derive(Debug)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    /// For one with a block, just its keyword.
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    Broken,
    Let(Binding),
    /// The operator is that of `+=` and its like.
    Assign {
        target: Expr,
        operator: Option<Operator>,
        value: Expr,
    },
    Expr(Expr),
    If {
        branches: Vec<(Condition, Block)>,
        else_block: Block,
    },
    Repeat(Expr, Block),
    For(Header<(Name, Expr, Expr)>, Block),
    While(Expr, Block),
    Loop(Block),
    /// A word that only a behaviour tree knows, such as `selector` or `cooldown`, with any value.
    TreeNode(Name, Option<Expr>, Block),
    Break,
    Continue,
    Return(Option<Expr>),
    Wait(Expr),
    At(Expr),
    Hold(Expr, Block),
    Play(Expr, Option<Expr>),
    Pass(Expr),
    Goto(Expr),
}

#[derive(Debug)]
pub(crate) struct Condition {
    /// The name that `if let` gives to the handle.
    pub(crate) bound_name: Option<Name>,
    pub(crate) value: Expr,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Broken,
    None,
    Bool(bool),
    /// Its range is yet to be checked, since a `-` may come before it.
    Int(i64),
    Float(f32),
    Str(String),
    Name(String),
    Vec(Box<[Expr; 2]>),
    Array(Vec<Expr>),
    /// `[item; length]`
    ArrayRepeat(Box<[Expr; 2]>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Cast(Box<Expr>, Name),
    Field(Box<Expr>, Name),
    Index(Box<[Expr; 2]>),
    /// `super(…)` is a call of that name.
    Call(Name, Vec<Argument>),
    /// `target.name(…)`, which the language lacks.
    MethodCall(Name),
}

#[derive(Debug)]
pub(crate) struct Argument {
    pub(crate) name: Option<Name>,
    pub(crate) value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

impl Member {
    pub(crate) fn name(&self) -> &Name {
        use MemberKind::*;
        match &self.kind {
            Const(binding) | Var(binding) | Flag(binding) => &binding.name,
            Setting(name, _) | Block(name, _) | Test(name, _) => name,
            Function(function) | TestFunction(function) => &function.name,
            Hook(hook) => &hook.name,
            Action(action) => &action.name,
            Subaction(subaction) => &subaction.name,
        }
    }
}

impl Operator {
    pub(crate) fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||"][self as usize]
    }
}
