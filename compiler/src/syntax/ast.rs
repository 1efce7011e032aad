//! The abstract syntax tree of a file. A part that failed to parse is `Broken` or `None`.

use std::collections::BTreeSet;

use passframe_runtime::bytecode::Doc;

use crate::source::Span;

/// One parsed source file.
#[derive(Debug)]
pub(crate) struct File {
    pub(crate) items: Vec<Item>,
    pub(crate) comments: Vec<Span>,
    /// The words in declarations that failed to parse. The author may have meant to declare any of
    /// them, so none is reported as an unknown name.
    pub(crate) skipped_words: BTreeSet<String>,
    /// An outline of each behaviour tree. In `items`, the trees have been lowered to ordinary code.
    pub(crate) tree_outlines: Vec<Doc>,
}

/// An identifier and where it is written.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

/// A declaration at the top level of a file.
#[derive(Debug)]
pub(crate) enum Item {
    Import(Import),
    Entity(Entity),
    ExtendEntity(Entity),
    Enum { name: Name, members: Vec<Name> },
    Const(Binding),
    Function(Function),
    Rig(RigNode),
    ExtendRig(RigNode),
    Particle(RigNode),
}

/// `import name` or `import "path"`.
#[derive(Debug)]
pub(crate) struct Import {
    /// The name, or the path without its quotes.
    pub(crate) target: Name,
    pub(crate) is_path: bool,
}

/// The syntax between a name or keyword and its `{`, or `None` if that failed to parse.
pub(crate) type Header<T> = Option<T>;

/// `entity Name: Base { members }`, or the same after `extend`.
#[derive(Debug)]
pub(crate) struct Entity {
    pub(crate) name: Name,
    pub(crate) base: Header<Option<Name>>,
    pub(crate) members: Vec<Member>,
}

/// A declaration inside an entity or an action.
#[derive(Debug)]
pub(crate) struct Member {
    /// The span of the `override` keyword, if the member has one.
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
    /// `test "title" { … }`. The name holds the title, without its quotes.
    Test(Name, Block),
    /// `test fn name(…) { … }`
    TestFunction(Function),
    /// A named block of an action: `enter`, `step`, `exit` or, until it is lowered, `tree`.
    Block(Name, Block),
}

/// `name: type = value`. A `command` and a `preset` are constants too, each with its own kind of value.
#[derive(Debug)]
pub(crate) struct Binding {
    pub(crate) name: Name,
    pub(crate) ty: Option<Type>,
    pub(crate) value: Expr,
}

/// A type annotation.
#[derive(Debug)]
pub(crate) enum Type {
    Named(Name),
    /// `[element; length]`
    Array(Box<Type>, Expr),
}

/// `name: type = default`
#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) name: Name,
    pub(crate) ty: Option<Type>,
    pub(crate) default: Option<Expr>,
}

/// `fn name(parameters) -> type { body }`
#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) name: Name,
    /// The parameters and the return type.
    pub(crate) signature: Header<(Vec<Parameter>, Option<Type>)>,
    pub(crate) body: Block,
}

/// `on name(details) { body }`
#[derive(Debug)]
pub(crate) struct Hook {
    pub(crate) name: Name,
    /// The values of the event that the body asks for, by name and in any order.
    pub(crate) details: Vec<Name>,
    pub(crate) body: Block,
}

/// `action Name(parameters) { members }`
#[derive(Debug)]
pub(crate) struct Action {
    pub(crate) name: Name,
    pub(crate) parameters: Header<Vec<Parameter>>,
    /// The action's variables, hooks and blocks.
    pub(crate) members: Vec<Member>,
}

/// `subaction Name: Parent(settings) { lists }`
#[derive(Debug)]
pub(crate) struct Subaction {
    pub(crate) name: Name,
    /// The subaction that this one is a variant of, and the settings.
    pub(crate) header: Header<(Option<Name>, Vec<Argument>)>,
    /// The named scripts that run along the subaction's frames, such as `main { … }`.
    pub(crate) lists: Vec<(Name, Block)>,
}

/// A rig, a particle, or a line inside one: `first_word label: base(arguments) = value { children }`.
/// Every part but the first word is optional.
#[derive(Debug)]
pub(crate) struct RigNode {
    /// A keyword such as `bone`, or the name of the bone, colour or subanimation that the line sets.
    pub(crate) first_word: Name,
    /// A name or a literal, such as the frame of a `key`.
    pub(crate) label: Option<Expr>,
    pub(crate) base: Option<Name>,
    pub(crate) arguments: Vec<Argument>,
    /// The span from the `(` to the `)` around the arguments, if those are written.
    pub(crate) parentheses: Option<Span>,
    pub(crate) value: Option<Expr>,
    pub(crate) children: Vec<RigNode>,
    /// The span from the `{` to the `}` around the children, if those are written.
    pub(crate) braces: Option<Span>,
}

pub(crate) type Block = Vec<Statement>;

#[derive(Debug)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    /// The span of the whole statement, or of only its keyword if it can have a block.
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    Broken,
    Let(Binding),
    /// `target = value`, or a compound assignment such as `target += value` if there is an operator.
    Assign {
        target: Expr,
        operator: Option<Operator>,
        value: Expr,
    },
    Expr(Expr),
    /// The branches are the `if` and each `else if`. With no `else`, `else_block` is empty.
    If {
        branches: Vec<(Condition, Block)>,
        else_block: Block,
    },
    /// `repeat count { body }`
    Repeat(Expr, Block),
    /// `for counter in start..end { body }`
    For(Header<(Name, Expr, Expr)>, Block),
    /// `for entity in all(…) { body }`
    ForEach(Name, Expr, Block),
    While(Expr, Block),
    Loop(Block),
    /// A node that is only valid in a behaviour tree: `selector { … }` or `cooldown value { … }`.
    TreeNode(Name, Option<Expr>, Block),
    Break,
    Continue,
    Return(Option<Expr>),
    /// `wait frames`, which pauses for that many frames.
    Wait(Expr),
    /// `at frame`, which pauses until that frame.
    At(Expr),
    /// `hold while condition { body }`
    Hold(Expr, Block),
    /// `play subaction from frame`
    Play(Expr, Option<Expr>),
    /// `pass subaction`, which changes subaction and keeps the frame.
    Pass(Expr),
    /// `goto Action` or `goto Action(arguments)`
    Goto(Expr),
}

/// The condition of an `if` or an `else if`.
#[derive(Debug)]
pub(crate) struct Condition {
    /// The name that `if let` gives to the handle.
    pub(crate) bound_name: Option<Name>,
    pub(crate) value: Expr,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    /// The span of the expression, with any parentheses that group it.
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Broken,
    None,
    Bool(bool),
    /// An integer literal. The checker tests its range, which depends on whether a `-` precedes it.
    Int(i64),
    Float(f32),
    Str(String),
    Name(String),
    /// `(x, y)`
    Vec(Box<[Expr; 2]>),
    Array(Vec<Expr>),
    /// `[element; length]`
    ArrayRepeat(Box<[Expr; 2]>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    /// `handle as Kind`
    Cast(Box<Expr>, Name),
    /// `value.name`
    Field(Box<Expr>, Name),
    /// `array[index]`
    Index(Box<[Expr; 2]>),
    /// `name(arguments)`. In `super(…)`, the name is `super`.
    Call(Name, Vec<Argument>),
    /// `value.name(…)`. The language has no methods, so only the name is kept, for the error.
    MethodCall(Name),
    /// The value of a `command` declaration.
    Command(Box<Command>),
    /// The value of a `preset` declaration: its name, and the arguments that it holds.
    Preset(Name, Vec<Argument>),
}

/// `command name(settings) = step, step`
#[derive(Debug)]
pub(crate) struct Command {
    pub(crate) name: Name,
    pub(crate) settings: Vec<Argument>,
    pub(crate) steps: Vec<CommandStep>,
}

/// `down + attack`, or a charge such as `back for 40`.
#[derive(Debug)]
pub(crate) struct CommandStep {
    /// The inputs, parsed as any expression so that the checker can explain other notations.
    pub(crate) inputs: Expr,
    pub(crate) charge: Option<Expr>,
}

/// `name: value`, or just `value` for a positional argument.
#[derive(Debug)]
pub(crate) struct Argument {
    pub(crate) name: Option<Name>,
    pub(crate) value: Expr,
}

/// A binary operator.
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

impl Binding {
    /// Returns the keyword that declares this binding, if it is a constant.
    pub(crate) fn constant_keyword(&self) -> &'static str {
        match self.value.kind {
            ExprKind::Command(_) => "command",
            ExprKind::Preset(..) => "preset",
            _ => "const",
        }
    }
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

impl RigNode {
    /// Returns the span from the first word to the end of the last part that is written.
    pub(crate) fn span(&self) -> Span {
        let label = self.label.as_ref().map(|label| label.span);
        let base = self.base.as_ref().map(|base| base.span);
        let value = self.value.as_ref().map(|value| value.span);
        let last_part = self.braces.or(value).or(self.parentheses).or(base).or(label);
        self.first_word.span.to(last_part.unwrap_or(self.first_word.span))
    }
}

impl Operator {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Remainder => "%",
            Operator::Equal => "==",
            Operator::NotEqual => "!=",
            Operator::Less => "<",
            Operator::LessOrEqual => "<=",
            Operator::Greater => ">",
            Operator::GreaterOrEqual => ">=",
            Operator::And => "&&",
            Operator::Or => "||",
        }
    }
}
