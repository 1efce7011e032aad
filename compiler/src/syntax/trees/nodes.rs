//! What each sort of node does on one tick.
//!
//! A node that is reached and is not `Running` starts afresh. So to interrupt a branch, it is enough to set
//! the state of its top node.

use passframe_runtime::bytecode::NodeState::*;

use super::code::Writer;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{SourceFile, Span};
use crate::syntax::ast::{Block, Expr, Operator, Statement, StatementKind};

/// The most letters of a node's source that its line of the outline has.
const LABEL: usize = 36;

pub(super) struct Tree<'a> {
    pub(super) writer: Writer<'a>,
    /// A line for each node. A node's number is its place here.
    pub(super) outline: Vec<String>,
    pub(super) depth: usize,
    pub(super) file: &'a SourceFile,
    pub(super) diagnostics: &'a mut Vec<Diagnostic>,
}

/// Each with its number and its code.
type Children = Vec<(usize, Block)>;

impl Tree<'_> {
    pub(super) fn root(&mut self, body: Block) -> Block {
        self.outline.push("tree".into());
        self.group("sequence", 0, body)
    }

    fn children(&mut self, body: Block) -> Children {
        self.depth += 1;
        let children =
            body.into_iter().map(|statement| (self.outline.len(), self.node(statement))).collect();
        self.depth -= 1;
        children
    }

    fn group(&mut self, sort: &str, me: usize, body: Block) -> Block {
        let (w, children) = (self.writer, self.children(body));
        let restart = w.when(
            w.is_not(me, Running),
            children.iter().map(|child| w.set(child.0, Waiting)).collect(),
        );
        let so_far = match sort {
            "selector" => Failed,
            "race" if !children.is_empty() => Running,
            _ => Succeeded,
        };
        let turns = children.into_iter().map(|(child, mut code)| {
            let (adopt, is_unfinished) =
                (w.assign(w.state(me), w.state(child)), w.is_not(child, Succeeded));
            code.push(if sort == "parallel" {
                w.when(w.is_not(child, Succeeded), vec![adopt])
            } else {
                adopt
            });
            match sort {
                "selector" | "race" => {
                    w.choose(w.is(me, so_far), code, vec![w.set(child, Waiting)])
                }
                "parallel" => {
                    w.when(w.binary(w.is_not(me, Failed), Operator::And, is_unfinished), code)
                }
                _ => w.when(w.binary(w.is(me, Succeeded), Operator::And, is_unfinished), code),
            }
        });
        [restart, w.set(me, so_far)].into_iter().chain(turns).collect()
    }

    fn node(&mut self, Statement { kind, span }: Statement) -> Block {
        use StatementKind::*;
        let (me, w) = (self.outline.len(), self.writer.at(span));
        self.outline.push(self.label(
            span,
            matches!(&kind, TreeNode(word, ..) if ["until", "always"].contains(&&word.text[..])),
        ));
        let outer = std::mem::replace(&mut self.writer, w);
        let fail = || vec![w.set(me, Failed)];
        let code = match kind {
            TreeNode(word, None, body) if word.text == "always" => {
                [w.set(me, Running)].into_iter().chain(body).collect()
            }
            TreeNode(word, None, body) => self.group(&word.text, me, body),
            TreeNode(word, Some(value), body) if word.text == "when" => {
                vec![w.choose(value, self.group("sequence", me, body), fail())]
            }
            TreeNode(word, Some(value), mut body) if word.text == "until" => {
                body.insert(0, w.set(me, Running));
                vec![w.choose(value, vec![w.set(me, Succeeded)], body)]
            }
            TreeNode(_, Some(ticks), body) => self.cooldown(me, ticks, body),
            If { mut branches, else_block: otherwise }
                if branches.len() == 1
                    && otherwise.is_empty()
                    && branches[0].0.bound_name.is_none() =>
            {
                let (condition, body) = branches.remove(0);
                let may_start = w.choose(condition.value, vec![w.set(me, Waiting)], fail());
                vec![
                    w.when(w.is_not(me, Running), vec![may_start]),
                    w.when(w.is_not(me, Failed), self.group("sequence", me, body)),
                ]
            }
            Repeat(times, body) => self.repeat(me, Some(times), body),
            Loop(body) => self.repeat(me, None, body),
            Wait(ticks) => {
                let go_on =
                    vec![w.add_to_count(me, Operator::Subtract, w.int(1)), w.set(me, Running)];
                let is_over = w.binary(w.count(me), Operator::LessOrEqual, w.int(0));
                vec![
                    w.when(w.is_not(me, Running), vec![w.assign(w.count(me), ticks)]),
                    w.choose(is_over, vec![w.set(me, Succeeded)], go_on),
                ]
            }
            Play(..) => vec![w.choose(
                w.is_not(me, Running),
                vec![w.set(me, Running), Statement { kind, span }],
                vec![w.when(w.ask("done"), vec![w.set(me, Succeeded)])],
            )],
            Broken | Assign { .. } | Expr(_) | Pass(_) | Goto(_) => {
                vec![w.set(me, Succeeded), Statement { kind, span }]
            }
            other => self.refuse(&other, span),
        };
        self.writer = outer;
        code
    }

    /// The count is the tick from which it may start again. It is set before the body runs, since that may
    /// `goto`. On the first tick it is negated, so that a body which fails at once can take it back.
    fn cooldown(&mut self, me: usize, ticks: Expr, body: Block) -> Block {
        let w = self.writer;
        let negated = || w.binary(w.int(0), Operator::Subtract, w.count(me));
        let mut code = vec![
            w.assign(w.count(me), ticks),
            w.add_to_count(me, Operator::Add, w.ask("tick")),
            w.when(w.is_not(me, Running), vec![w.assign(w.count(me), negated())]),
        ];
        code.extend(self.group("sequence", me, body));
        let is_first = w.binary(w.count(me), Operator::Less, w.int(0));
        code.push(w.when(
            w.binary(w.is(me, Failed), Operator::And, is_first),
            vec![w.assign(w.count(me), w.int(0))],
        ));
        let has_come = |tick| w.binary(w.ask("tick"), Operator::GreaterOrEqual, tick);
        let is_ready = w.binary(has_come(w.count(me)), Operator::And, has_come(negated()));
        vec![w.choose(
            w.binary(w.is(me, Running), Operator::Or, is_ready),
            code,
            vec![w.set(me, Failed)],
        )]
    }

    /// The count is the laps that are left. Each starts on a tick of its own, so no tree can hang.
    fn repeat(&mut self, me: usize, times: Option<Expr>, body: Block) -> Block {
        let (w, first) = (self.writer, self.outline.len());
        let (lap, is_endless) = (self.group("sequence", me, body), times.is_none());
        let has_more = || w.binary(w.count(me), Operator::Greater, w.int(0));
        let again = (first..self.outline.len())
            .map(|node| w.set(node, Waiting))
            .chain([w.set(me, Running)]);
        let lapped = vec![
            w.add_to_count(me, Operator::Subtract, w.int(usize::from(!is_endless))),
            w.when(has_more(), again.collect()),
        ];
        let lap = lap.into_iter().chain([w.when(w.is(me, Succeeded), lapped)]).collect();
        vec![
            w.when(w.is_not(me, Running), vec![w.assign(w.count(me), times.unwrap_or(w.int(1)))]),
            w.choose(has_more(), lap, vec![w.set(me, Succeeded)]),
        ]
    }

    fn refuse(&mut self, kind: &StatementKind, span: Span) -> Block {
        let (what, hint) = match kind {
            StatementKind::If { branches, .. } if branches[0].0.bound_name.is_some() => {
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
        self.diagnostics.push(
            Diagnostic::new(Code::Misplaced, span, format!("{what} is not a node of a tree"))
                .hint(hint),
        );
        vec![Statement { kind: StatementKind::Broken, span }]
    }

    /// A leaf's statements are no nodes, so those on its first line are part of its label.
    fn label(&self, span: Span, has_statements: bool) -> String {
        let rest = self.file.text[span.start..].lines().next().unwrap_or_default();
        let source = if has_statements {
            rest.split_inclusive('}').next()
        } else {
            rest.split(['{', '}', ';']).next()
        }
        .unwrap_or_default();
        let words: String =
            source.split("//").next().unwrap_or_default().trim().chars().take(LABEL).collect();
        format!("{}{words}", " ".repeat(self.depth))
    }
}
