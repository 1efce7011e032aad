//! Constructors for the statements and expressions that a behaviour tree is lowered to.

use passframe_runtime::bytecode::NodeState;

use crate::source::Span;
use crate::syntax::ast::{
    Binding, Block, Condition, Expr, ExprKind, Member, MemberKind, Name, Operator, Statement,
    StatementKind,
};

// Each hidden variable is named by adding a suffix to the name of the state array.
const STATES_SUFFIX: &str = "";
const COUNTERS_SUFFIX: &str = ".counts";
const BEGUN_SUFFIX: &str = ".begun";

/// The index of a tree's root node.
pub(super) const ROOT: usize = 0;

/// Builds the syntax for one tree. A `node` argument is that node's index in the hidden arrays.
#[derive(Clone, Copy)]
pub(super) struct AstBuilder<'a> {
    /// The name of the array of node states.
    state_variable: &'a str,
    /// The span of all that is built. It is empty and at the start of the node's source, so that an
    /// error at run time names the right line and an editor sees nothing there.
    span: Span,
}

impl<'a> AstBuilder<'a> {
    pub(super) fn new(state_variable: &'a str, source: Span) -> AstBuilder<'a> {
        AstBuilder { state_variable, span: source.before() }
    }

    /// Returns a builder for the same tree that attributes its code to `source`.
    pub(super) fn with_span(self, source: Span) -> AstBuilder<'a> {
        AstBuilder::new(self.state_variable, source)
    }

    fn expr(self, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span }
    }

    fn variable_name(self, suffix: &str) -> String {
        format!("{}{suffix}", self.state_variable)
    }

    fn variable(self, suffix: &str) -> Expr {
        self.expr(ExprKind::Name(self.variable_name(suffix)))
    }

    fn declare_variable(self, suffix: &str, initial_value: ExprKind) -> Member {
        let name = Name { text: self.variable_name(suffix), span: self.span };
        let binding = Binding { name, ty: None, value: self.expr(initial_value) };
        Member { override_span: None, kind: MemberKind::Var(binding) }
    }

    /// Declares the arrays of states and counters. They belong to the entity, so that a cooldown
    /// goes on while another action runs.
    pub(super) fn declare_arrays(self, node_count: usize) -> [Member; 2] {
        let zeros = || ExprKind::ArrayRepeat(Box::new([self.int(0), self.int(node_count)]));
        [
            self.declare_variable(STATES_SUFFIX, zeros()),
            self.declare_variable(COUNTERS_SUFFIX, zeros()),
        ]
    }

    /// Declares the variable that says whether the tree has begun to run. It belongs to the action,
    /// so it is false again whenever the action is entered.
    pub(super) fn declare_begun_flag(self) -> Member {
        self.declare_variable(BEGUN_SUFFIX, ExprKind::Bool(false))
    }

    /// Builds the statement that resets the root on the first tick after the action is entered.
    pub(super) fn restart_on_entry(self) -> Statement {
        let restart = vec![
            self.assign(self.variable(BEGUN_SUFFIX), self.expr(ExprKind::Bool(true))),
            self.set_state(ROOT, NodeState::Waiting),
        ];
        self.if_else(self.variable(BEGUN_SUFFIX), Vec::new(), restart)
    }

    pub(super) fn int(self, value: usize) -> Expr {
        self.expr(ExprKind::Int(value as i64))
    }

    /// Builds `states[node]`.
    pub(super) fn state(self, node: usize) -> Expr {
        self.expr(ExprKind::Index(Box::new([self.variable(STATES_SUFFIX), self.int(node)])))
    }

    /// Builds `counters[node]`.
    pub(super) fn counter(self, node: usize) -> Expr {
        self.expr(ExprKind::Index(Box::new([self.variable(COUNTERS_SUFFIX), self.int(node)])))
    }

    /// Builds a call of a builtin that takes no arguments.
    pub(super) fn call_builtin(self, name: &str) -> Expr {
        self.expr(ExprKind::Call(Name { text: name.into(), span: self.span }, Vec::new()))
    }

    pub(super) fn binary(self, left: Expr, operator: Operator, right: Expr) -> Expr {
        self.expr(ExprKind::Binary(operator, Box::new([left, right])))
    }

    pub(super) fn and(self, left: Expr, right: Expr) -> Expr {
        self.binary(left, Operator::And, right)
    }

    pub(super) fn state_is(self, node: usize, state: NodeState) -> Expr {
        self.binary(self.state(node), Operator::Equal, self.int(state as usize))
    }

    pub(super) fn state_is_not(self, node: usize, state: NodeState) -> Expr {
        self.binary(self.state(node), Operator::NotEqual, self.int(state as usize))
    }

    pub(super) fn assign(self, target: Expr, value: Expr) -> Statement {
        Statement { kind: StatementKind::Assign { target, operator: None, value }, span: self.span }
    }

    pub(super) fn set_state(self, node: usize, state: NodeState) -> Statement {
        self.assign(self.state(node), self.int(state as usize))
    }

    pub(super) fn set_counter(self, node: usize, value: Expr) -> Statement {
        self.assign(self.counter(node), value)
    }

    /// Builds `counters[node] = counters[node] operator amount`.
    pub(super) fn update_counter(self, node: usize, operator: Operator, amount: Expr) -> Statement {
        self.set_counter(node, self.binary(self.counter(node), operator, amount))
    }

    pub(super) fn if_else(
        self,
        condition: Expr,
        then_block: Block,
        else_block: Block,
    ) -> Statement {
        let branches = vec![(Condition { bound_name: None, value: condition }, then_block)];
        Statement { kind: StatementKind::If { branches, else_block }, span: self.span }
    }

    pub(super) fn if_then(self, condition: Expr, then_block: Block) -> Statement {
        self.if_else(condition, then_block, Vec::new())
    }

    /// Builds a statement that runs `block` only on a tick when the node starts afresh.
    pub(super) fn if_starting(self, node: usize, block: Block) -> Statement {
        self.if_then(self.state_is_not(node, NodeState::Running), block)
    }
}
