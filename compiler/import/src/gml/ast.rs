//! The syntax tree of a GML script. It has only what can affect a constant.

use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub(crate) struct Script {
    pub(super) statements: Vec<Statement>,
    /// The value of each `#macro`.
    pub(super) macros: BTreeMap<String, Expression>,
    /// The functions that `#define` declares.
    pub(super) functions: BTreeMap<String, Function>,
    /// The text of each `//` comment, by its line.
    pub(crate) comments: BTreeMap<u32, String>,
}

#[derive(Debug)]
pub(super) struct Function {
    pub(super) parameters: Vec<String>,
    pub(super) body: Vec<Statement>,
}

#[derive(Debug)]
pub(super) struct Statement {
    pub(super) line: u32,
    pub(super) kind: StatementKind,
}

#[derive(Debug)]
pub(super) enum StatementKind {
    /// `var a = 1, b`
    Declare(Vec<(String, Option<Expression>)>),
    /// `a = 1`, or with an operator `a += 1`
    Assign {
        target: Expression,
        operator: Option<BinaryOperator>,
        value: Expression,
    },
    Expression(Expression),
    Block(Vec<Statement>),
    /// An `if` and each of its `else if`s, and then its `else`.
    If {
        branches: Vec<(Expression, Statement)>,
        otherwise: Option<Box<Statement>>,
    },
    /// A `while`, or a `for` without its first statement.
    While {
        condition: Expression,
        step: Option<Box<Statement>>,
        body: Box<Statement>,
    },
    Repeat {
        count: Expression,
        body: Box<Statement>,
    },
    Switch {
        subject: Expression,
        cases: Vec<Case>,
        body: Vec<Statement>,
    },
    Break,
    Continue,
    Return(Option<Expression>),
    /// Code that has a syntax error, or that only a running game could follow, such as `with`.
    Unreadable,
}

#[derive(Debug)]
pub(super) struct Case {
    /// The value to match, or `None` for `default`.
    pub(super) label: Option<Expression>,
    /// The index of the case's first statement in the `switch`.
    pub(super) start: usize,
}

#[derive(Debug)]
pub(super) enum Expression {
    Number(f64),
    Text(String),
    Name(String),
    Array(Vec<Expression>),
    Index(Box<Expression>, Box<Expression>),
    Call {
        name: String,
        arguments: Vec<Expression>,
        line: u32,
    },
    Negate(Box<Expression>),
    Not(Box<Expression>),
    Binary(BinaryOperator, Box<Expression>, Box<Expression>),
    /// `condition ? a : b`
    Conditional(Box<[Expression; 3]>),
    /// `a++` or `--a`. `gives_old_value` is true if the operator follows the variable.
    Increment {
        target: Box<Expression>,
        amount: f64,
        gives_old_value: bool,
    },
    /// A value that is never a constant here, such as a struct or a field of one.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BinaryOperator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `div`, which drops the fraction.
    Quotient,
    Remainder,
    /// An operator that no declaration needs, such as `<<`.
    Other,
}
