//! Generates the code that runs each kind of behaviour tree node for one tick.
//!
//! A node that is reached while it is not `Running` starts afresh. So setting the state of a
//! branch's top node is enough to interrupt the whole branch.

use passframe_runtime::bytecode::NodeState::{Failed, Running, Succeeded, Waiting};

use super::builder::{AstBuilder, ROOT};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::SourceFile;
use crate::syntax::ast::{Block, Expr, Operator, Statement, StatementKind};

/// The most characters of a node's source that its line of the outline shows.
const MAX_LABEL_CHARS: usize = 36;

/// A hidden alias of the `done` builtin. No name in a moveset can shadow it.
const DONE_BUILTIN: &str = "tree.done";
/// A hidden alias of the `match_ticks` builtin.
const TICK_BUILTIN: &str = "tree.tick";

pub(super) struct LoweredTree {
    /// The statements that run the tree for one tick.
    pub(super) code: Block,
    /// A line for each node, in order of index, indented by the node's depth.
    pub(super) outline: Vec<String>,
}

/// Lowers the body of a `tree` block, which is a sequence.
pub(super) fn lower_tree(
    body: Block,
    builder: AstBuilder,
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> LoweredTree {
    let mut lowerer = Lowerer { outline: vec!["tree".into()], depth: 0, file, diagnostics };
    let mut code = vec![builder.restart_on_entry()];
    code.extend(lowerer.lower_composite(builder, ROOT, Composite::Sequence, body));
    LoweredTree { code, outline: lowerer.outline }
}

/// The kinds of node that run several children.
#[derive(Clone, Copy)]
enum Composite {
    /// Runs each child in turn, until one fails.
    Sequence,
    /// Tries the children in order on every tick, and takes the first that does not fail.
    Selector,
    /// Runs all children at once, until all succeed or one fails.
    Parallel,
    /// Runs all children at once, until one finishes.
    Race,
}

/// Lowers nodes depth first. In its methods, `node` is the index of the node being lowered, and
/// `build` attributes code to that node's source.
struct Lowerer<'a> {
    /// A line for each node so far, so its length is the index of the next node.
    outline: Vec<String>,
    depth: usize,
    file: &'a SourceFile,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Lowerer<'_> {
    fn lower_node(&mut self, build: AstBuilder, node: usize, statement: Statement) -> Block {
        use StatementKind::*;
        match statement.kind {
            TreeNode(keyword, None, body) => match keyword.text.as_str() {
                "always" => lower_always(build, node, body),
                "selector" => self.lower_composite(build, node, Composite::Selector, body),
                "parallel" => self.lower_composite(build, node, Composite::Parallel, body),
                "race" => self.lower_composite(build, node, Composite::Race, body),
                // The parser allows only `sequence` besides.
                _ => self.lower_composite(build, node, Composite::Sequence, body),
            },
            TreeNode(keyword, Some(value), body) => match keyword.text.as_str() {
                "when" => self.lower_when(build, node, value, body),
                "until" => lower_until(build, node, value, body),
                // The parser allows only `cooldown` besides.
                _ => self.lower_cooldown(build, node, value, body),
            },
            If { mut branches, else_block }
                if else_block.is_empty()
                    && matches!(&branches[..], [(condition, _)] if condition.bound_name.is_none()) =>
            {
                let (condition, body) = branches.remove(0);
                self.lower_if(build, node, condition.value, body)
            }
            Repeat(count, body) => self.lower_repeat(build, node, Some(count), body),
            Loop(body) => self.lower_repeat(build, node, None, body),
            Wait(ticks) => lower_wait(build, node, ticks),
            Play(..) => lower_play(build, node, statement),
            Broken | Assign { .. } | Expr(_) | Pass(_) | Goto(_) => {
                vec![build.set_state(node, Succeeded), statement]
            }
            _ => {
                self.diagnostics.push(not_a_node_error(&statement));
                vec![Statement { kind: Broken, span: statement.span }]
            }
        }
    }

    /// Lowers each statement of a block as a node, and returns the index and the code of each.
    fn lower_children(&mut self, build: AstBuilder, body: Block) -> Vec<(usize, Block)> {
        let mut children = Vec::new();
        self.depth += 1;
        for statement in body {
            let child = self.outline.len();
            let label = outline_label(&statement, self.file);
            self.outline.push(" ".repeat(self.depth) + &label);
            let code = self.lower_node(build.with_span(statement.span), child, statement);
            children.push((child, code));
        }
        self.depth -= 1;
        children
    }

    /// Lowers a node that runs its children and takes its state from theirs. Its state starts each
    /// tick as the one that lets the first child run.
    fn lower_composite(
        &mut self,
        build: AstBuilder,
        node: usize,
        kind: Composite,
        body: Block,
    ) -> Block {
        let children = self.lower_children(build, body);
        let reset_children = children.iter().map(|&(child, _)| build.set_state(child, Waiting));
        let initial_state = match kind {
            Composite::Selector => Failed,
            Composite::Race if !children.is_empty() => Running,
            _ => Succeeded,
        };
        let mut code = vec![
            build.if_starting(node, reset_children.collect()),
            build.set_state(node, initial_state),
        ];

        for (child, mut child_code) in children {
            let copy_state = build.assign(build.state(node), build.state(child));
            let has_not_succeeded = || build.state_is_not(child, Succeeded);
            code.push(match kind {
                Composite::Sequence => {
                    child_code.push(copy_state);
                    let is_next = build.and(build.state_is(node, Succeeded), has_not_succeeded());
                    build.if_then(is_next, child_code)
                }
                Composite::Parallel => {
                    child_code.push(build.if_then(has_not_succeeded(), vec![copy_state]));
                    let may_run = build.and(build.state_is_not(node, Failed), has_not_succeeded());
                    build.if_then(may_run, child_code)
                }
                Composite::Selector | Composite::Race => {
                    child_code.push(copy_state);
                    let interrupt = vec![build.set_state(child, Waiting)];
                    build.if_else(build.state_is(node, initial_state), child_code, interrupt)
                }
            });
        }
        code
    }

    /// Lowers `when condition { … }`, a sequence that fails on any tick when its condition is false.
    fn lower_when(
        &mut self,
        build: AstBuilder,
        node: usize,
        condition: Expr,
        body: Block,
    ) -> Block {
        let sequence = self.lower_composite(build, node, Composite::Sequence, body);
        vec![build.if_else(condition, sequence, vec![build.set_state(node, Failed)])]
    }

    /// Lowers `if condition { … }`, a sequence that tests its condition only when it starts.
    fn lower_if(&mut self, build: AstBuilder, node: usize, condition: Expr, body: Block) -> Block {
        let test_condition = build.if_else(
            condition,
            vec![build.set_state(node, Waiting)],
            vec![build.set_state(node, Failed)],
        );
        let sequence = self.lower_composite(build, node, Composite::Sequence, body);
        vec![
            build.if_starting(node, vec![test_condition]),
            build.if_then(build.state_is_not(node, Failed), sequence),
        ]
    }

    /// Lowers `cooldown ticks { … }`, a sequence that fails if it has run within that many ticks.
    ///
    /// The counter holds the tick from which the node may start again. It is set before the body
    /// runs, since the body may `goto`. On the node's first tick it is stored negated, so that a
    /// body which fails at once can cancel the cooldown.
    fn lower_cooldown(
        &mut self,
        build: AstBuilder,
        node: usize,
        ticks: Expr,
        body: Block,
    ) -> Block {
        let current_tick = || build.call_builtin(TICK_BUILTIN);
        let negated_counter =
            || build.binary(build.int(0), Operator::Subtract, build.counter(node));
        let mut run = vec![
            build.set_counter(node, ticks),
            build.update_counter(node, Operator::Add, current_tick()),
            build.if_starting(node, vec![build.set_counter(node, negated_counter())]),
        ];
        run.extend(self.lower_composite(build, node, Composite::Sequence, body));
        let is_first_tick = build.binary(build.counter(node), Operator::Less, build.int(0));
        let failed_at_once = build.and(build.state_is(node, Failed), is_first_tick);
        run.push(build.if_then(failed_at_once, vec![build.set_counter(node, build.int(0))]));

        let has_reached = |tick| build.binary(current_tick(), Operator::GreaterOrEqual, tick);
        // The counter may still be negated, so the tick is compared with both of its signs.
        let is_ready = build.and(has_reached(build.counter(node)), has_reached(negated_counter()));
        let may_run = build.binary(build.state_is(node, Running), Operator::Or, is_ready);
        vec![build.if_else(may_run, run, vec![build.set_state(node, Failed)])]
    }

    /// Lowers `repeat count { … }`, or `loop { … }` if there is no count.
    ///
    /// The counter holds the iterations that are left, and stays at 1 in a `loop`. Each iteration
    /// starts on a tick of its own, so no tree can hang.
    fn lower_repeat(
        &mut self,
        build: AstBuilder,
        node: usize,
        count: Option<Expr>,
        body: Block,
    ) -> Block {
        let decrement = if count.is_some() { 1 } else { 0 };
        let count = count.unwrap_or(build.int(1));
        let has_iterations = || build.binary(build.counter(node), Operator::Greater, build.int(0));

        let first_descendant = self.outline.len();
        let mut iteration = self.lower_composite(build, node, Composite::Sequence, body);
        let mut restart: Block = (first_descendant..self.outline.len())
            .map(|descendant| build.set_state(descendant, Waiting))
            .collect();
        restart.push(build.set_state(node, Running));
        let finish_iteration = vec![
            build.update_counter(node, Operator::Subtract, build.int(decrement)),
            build.if_then(has_iterations(), restart),
        ];
        iteration.push(build.if_then(build.state_is(node, Succeeded), finish_iteration));
        vec![
            build.if_starting(node, vec![build.set_counter(node, count)]),
            build.if_else(has_iterations(), iteration, vec![build.set_state(node, Succeeded)]),
        ]
    }
}

/// Lowers `always { … }`, a leaf that runs its statements on every tick and never finishes.
fn lower_always(build: AstBuilder, node: usize, mut statements: Block) -> Block {
    statements.insert(0, build.set_state(node, Running));
    statements
}

/// Lowers `until condition { … }`, a leaf that runs its statements until the condition is true.
fn lower_until(build: AstBuilder, node: usize, condition: Expr, statements: Block) -> Block {
    let keep_running = lower_always(build, node, statements);
    vec![build.if_else(condition, vec![build.set_state(node, Succeeded)], keep_running)]
}

/// Lowers `wait ticks`. The counter holds the ticks that are left.
fn lower_wait(build: AstBuilder, node: usize, ticks: Expr) -> Block {
    let is_over = build.binary(build.counter(node), Operator::LessOrEqual, build.int(0));
    let count_down = vec![
        build.update_counter(node, Operator::Subtract, build.int(1)),
        build.set_state(node, Running),
    ];
    vec![
        build.if_starting(node, vec![build.set_counter(node, ticks)]),
        build.if_else(is_over, vec![build.set_state(node, Succeeded)], count_down),
    ]
}

/// Lowers `play`, a leaf that starts a subaction and succeeds when that is done.
fn lower_play(build: AstBuilder, node: usize, play: Statement) -> Block {
    let start = vec![build.set_state(node, Running), play];
    let finish_if_done =
        build.if_then(build.call_builtin(DONE_BUILTIN), vec![build.set_state(node, Succeeded)]);
    vec![build.if_else(build.state_is_not(node, Running), start, vec![finish_if_done])]
}

fn not_a_node_error(statement: &Statement) -> Diagnostic {
    let (description, hint) = match &statement.kind {
        StatementKind::If { branches, .. }
            if branches.first().is_some_and(|(condition, _)| condition.bound_name.is_some()) =>
        {
            ("`if let`", "keep the handle in a `var`, and test that")
        }
        StatementKind::If { .. } => (
            "`else`",
            "put the choices in a `selector { … }`, which takes the first that does not fail",
        ),
        StatementKind::Let(_) => {
            ("`let`", "a node lasts many ticks, so make it a `var` of the action")
        }
        StatementKind::While(..) => (
            "`while`",
            "`until … { … }` runs statements on every tick, and `when … { … }` guards other nodes",
        ),
        _ => (
            "this statement",
            "move it into an `until … { … }` or a function, or play a subaction that has it",
        ),
    };
    let message = format!("{description} is not a node of a tree");
    Diagnostic::new(Code::Misplaced, statement.span, message).hint(hint)
}

/// Returns the start of a node's source, for the outline. The label of `until` or `always` includes
/// the statements on its first line, since those are not nodes with labels of their own.
fn outline_label(statement: &Statement, file: &SourceFile) -> String {
    let line = file.text[statement.span.start..].lines().next().unwrap_or_default();
    let source = match &statement.kind {
        StatementKind::TreeNode(keyword, ..) if matches!(&*keyword.text, "until" | "always") => {
            line.split_inclusive('}').next()
        }
        _ => line.split(['{', '}', ';']).next(),
    };
    let without_comment = source.unwrap_or_default().split("//").next().unwrap_or_default();
    without_comment.trim().chars().take(MAX_LABEL_CHARS).collect()
}
