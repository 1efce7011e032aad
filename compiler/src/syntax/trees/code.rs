//! The pieces of code that a tree is written in.

use passframe_runtime::bytecode::NodeState;

use crate::source::Span;
use crate::syntax::ast::*;

/// What it writes has an empty span, so that a fault names the right line and an editor sees nothing.
#[derive(Clone, Copy)]
pub(super) struct Writer<'a> {
    states: &'a str,
    span: Span,
}

impl<'a> Writer<'a> {
    pub(super) fn new(states: &'a str, at: Span) -> Writer<'a> {
        Writer { states, span: Span { end: at.start, ..at } }
    }

    pub(super) fn at(self, span: Span) -> Writer<'a> {
        Writer::new(self.states, span)
    }

    fn expr(self, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span }
    }

    fn name(self, ending: &str) -> Name {
        Name { text: format!("{}{ending}", self.states), span: self.span }
    }

    fn variable(self, ending: &str) -> Expr {
        self.expr(ExprKind::Name(self.name(ending).text))
    }

    fn declare(self, ending: &str, value: ExprKind) -> Member {
        Member {
            override_span: None,
            kind: MemberKind::Var(Binding {
                name: self.name(ending),
                ty: None,
                value: self.expr(value),
            }),
        }
    }

    /// They are the entity's, so that a cooldown goes on while another action runs.
    pub(super) fn arrays(self, nodes: usize) -> [Member; 2] {
        ["", ".counts"].map(|ending| {
            self.declare(ending, ExprKind::ArrayRepeat(Box::new([self.int(0), self.int(nodes)])))
        })
    }

    /// It is the action's, so it is false again whenever that is entered.
    pub(super) fn begun(self) -> Member {
        self.declare(".begun", ExprKind::Bool(false))
    }

    pub(super) fn restart_on_entry(self) -> Statement {
        let begin = self.assign(self.variable(".begun"), self.expr(ExprKind::Bool(true)));
        self.choose(
            self.variable(".begun"),
            Vec::new(),
            vec![begin, self.set(0, NodeState::Waiting)],
        )
    }

    pub(super) fn int(self, value: usize) -> Expr {
        self.expr(ExprKind::Int(value as i64))
    }

    pub(super) fn state(self, node: usize) -> Expr {
        self.expr(ExprKind::Index(Box::new([self.variable(""), self.int(node)])))
    }

    pub(super) fn count(self, node: usize) -> Expr {
        self.expr(ExprKind::Index(Box::new([self.variable(".counts"), self.int(node)])))
    }

    /// One of the engine's builtins for trees.
    pub(super) fn ask(self, builtin: &str) -> Expr {
        self.expr(ExprKind::Call(
            Name { text: format!("tree.{builtin}"), span: self.span },
            Vec::new(),
        ))
    }

    pub(super) fn binary(self, left: Expr, operator: Operator, right: Expr) -> Expr {
        self.expr(ExprKind::Binary(operator, Box::new([left, right])))
    }

    pub(super) fn is(self, node: usize, state: NodeState) -> Expr {
        self.binary(self.state(node), Operator::Equal, self.int(state as usize))
    }

    pub(super) fn is_not(self, node: usize, state: NodeState) -> Expr {
        self.binary(self.state(node), Operator::NotEqual, self.int(state as usize))
    }

    pub(super) fn assign(self, target: Expr, value: Expr) -> Statement {
        Statement { kind: StatementKind::Assign { target, operator: None, value }, span: self.span }
    }

    pub(super) fn set(self, node: usize, state: NodeState) -> Statement {
        self.assign(self.state(node), self.int(state as usize))
    }

    pub(super) fn add_to_count(self, node: usize, operator: Operator, amount: Expr) -> Statement {
        self.assign(self.count(node), self.binary(self.count(node), operator, amount))
    }

    pub(super) fn choose(self, value: Expr, then: Block, otherwise: Block) -> Statement {
        self.choose_on(Condition { bound_name: None, value }, then, otherwise)
    }

    pub(super) fn choose_on(
        self,
        condition: Condition,
        then: Block,
        otherwise: Block,
    ) -> Statement {
        Statement {
            kind: StatementKind::If { branches: vec![(condition, then)], else_block: otherwise },
            span: self.span,
        }
    }

    pub(super) fn when(self, value: Expr, then: Block) -> Statement {
        self.choose(value, then, Vec::new())
    }
}
