//! Records in the timeline what a list does, as the abstract interpreter runs it.
//!
//! A list is a script that runs along a subaction's frames, and a statement's stamps are the frames
//! on which it can run. When frames are skipped, a lasting builtin such as `hitbox` still takes
//! effect, and a once-builtin such as `sound` is dropped.

use passframe_runtime::builtins::{Builtin, BuiltinClass, Parameter};
use passframe_runtime::bytecode::Word;

use super::state::union;
use super::{Interpreter, TimerKind};
use crate::flow::timeline::{Event, EventKind};
use crate::model::tree::{Expr, ExprKind, Statement, StatementKind};
use crate::model::{Model, Scalar};
use crate::source::Span;

/// A call of `hitbox` that the list has made on the current frame.
pub(super) struct OpenedHitbox {
    /// The hitbox's id, if that is known.
    id: Option<Word>,
    span: Span,
}

impl Interpreter<'_> {
    /// Returns the span to report for the current code: `span` itself in the list, and that of the
    /// list's call inside a function.
    pub(super) fn span_in_list(&self, span: Span) -> Span {
        self.outermost_call.unwrap_or(span)
    }

    /// Returns the earliest frame that the list can be on, or `None` in unreachable code.
    fn earliest_frame(&self) -> Option<u32> {
        self.state.as_ref().map(|state| state.stamps.first)
    }

    /// Adds the current frames to the stamps of the code at `span`. Code in a called function gets
    /// no stamps, because other lists may call it too.
    pub(super) fn record_stamps(&mut self, span: Span) {
        if let Some(state) = &self.state
            && self.call_stack.len() == 1
        {
            self.timeline
                .stamps
                .entry(span)
                .and_modify(|stamps| *stamps = union(*stamps, state.stamps))
                .or_insert(state.stamps);
        }
    }

    fn record_event(&mut self, span: Span, kind: EventKind, builtin: Option<&'static Builtin>) {
        let Some(state) = &self.state else { return };
        let span = self.span_in_list(span);
        self.timeline.events.push(Event { span, stamps: state.stamps, kind, builtin });
    }

    /// Records the fields that are read by an expression that decides control flow or timing.
    fn record_control_reads(&mut self, expr: &Expr) {
        if let ExprKind::Field(field) = expr.kind {
            let span = self.span_in_list(expr.span);
            self.timeline.control_reads.entry(field).or_insert(span);
        }
        for operand in expr.operands() {
            self.record_control_reads(operand);
        }
    }

    /// Closes the hitbox with this id or, with `None`, all of them. One that was opened on this
    /// frame can never hit, and is recorded as unused.
    fn close_hitboxes(&mut self, span: Span, id: Option<Word>) {
        let Some(frame) = self.earliest_frame() else { return };
        let closed_at = self.span_in_list(span);
        for hitbox in self.just_opened.extract_if(.., |hitbox| id.is_none() || hitbox.id == id) {
            self.timeline.unused_hitboxes.entry(hitbox.span).or_insert((closed_at, frame));
        }
    }

    /// Records what a statement does, just before the interpreter runs it.
    pub(super) fn observe_statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        let span = statement.span;
        match &statement.kind {
            Assign { target, .. } => self.observe_assignment(target, span),
            Play(..) => {
                self.close_hitboxes(span, None);
                self.record_event(span, EventKind::Change, None);
            }
            Pass(target) => {
                let kind = target.constant_subaction().map_or(EventKind::Change, EventKind::Pass);
                self.record_event(span, kind, None);
            }
            Goto(..) => self.record_event(span, EventKind::Change, None),
            If { branches, .. } => {
                for branch in branches {
                    self.record_control_reads(&branch.condition);
                }
            }
            Wait(value) | At(value) | For { to: value, .. } | While(Some(value), _) => {
                self.record_control_reads(value);
            }
            // A `hold` lets ticks go by and a jump leaves this path, so no hitbox is certain to be
            // just opened afterwards.
            Hold(..) | Break | Continue | Return(_) => self.just_opened.clear(),
            _ => {}
        }
    }

    /// Records an assignment as an event, unless it changes only a local.
    fn observe_assignment(&mut self, target: &Expr, span: Span) {
        // The root of a target such as `points[i].x` is the variable `points`.
        let mut root = target;
        while let Some(&base) = root.operands().first() {
            root = base;
        }
        let kind = match root.kind {
            // In `handle.field = …` the root is a local too, but another entity changes.
            ExprKind::Local(_) if !matches!(target.kind, ExprKind::ForeignField(..)) => return,
            ExprKind::Field(field) => {
                self.timeline.written_fields.insert(field);
                EventKind::Write(field)
            }
            _ => EventKind::Other,
        };
        self.record_event(span, kind, None);
    }

    /// Records a timer, before it changes the stamps. `operand` is its value, if that is known.
    pub(super) fn observe_timer(&mut self, kind: TimerKind, operand: Option<u32>, span: Span) {
        let Some(current_frame) = self.earliest_frame() else { return };
        let may_advance = match (kind, operand) {
            (_, None) => true,
            (TimerKind::Wait, Some(frames)) => frames > 0,
            (TimerKind::At, Some(frame)) => frame > current_frame,
        };
        if may_advance {
            self.just_opened.clear();
        }
        if kind != TimerKind::At || !self.model.is_in_moveset(span) {
            return;
        }
        match operand {
            // Nothing is before frame 1, so `at 0` can only mean the start.
            Some(frame) if frame.max(1) < current_frame => {
                // A hitbox that closes too soon because of a late `at` gets no warning of its own.
                self.just_opened.clear();
                self.timeline.at_timers.entry(span).or_insert(Some((frame, current_frame)));
            }
            _ => {
                // An `at` that is in time even once is not late, so this replaces any record.
                self.timeline.at_timers.insert(span, None);
            }
        }
    }

    /// Records a call of a builtin. `values` has the value of each argument, if that is known.
    pub(super) fn observe_builtin(
        &mut self,
        builtin: &'static Builtin,
        arguments: &[(&Parameter, Expr)],
        values: &[Option<Word>],
        span: Span,
    ) {
        // Named arguments can come in any order, so the first parameter's has to be searched for.
        let first_index = builtin.parameters.first().and_then(|first| {
            arguments.iter().position(|(parameter, _)| parameter.name == first.name)
        });
        let hitbox_id = first_index.and_then(|index| values[index]);
        let kind = match (builtin.name, builtin.class) {
            (_, BuiltinClass::Query) => return,
            ("hitbox", _) => {
                if self.state.is_some() {
                    let span = self.span_in_list(span);
                    self.just_opened.push(OpenedHitbox { id: hitbox_id, span });
                }
                EventKind::Other
            }
            ("clear_hitboxes" | "clear_hitbox", _) => {
                let has_unknown_id = first_index.is_some() && hitbox_id.is_none();
                if !has_unknown_id {
                    self.close_hitboxes(span, hitbox_id);
                }
                EventKind::ClearHitboxes
            }
            (_, BuiltinClass::Lasting) => EventKind::Other,
            (name, BuiltinClass::Once) => {
                let first_argument = first_index.map(|index| &arguments[index]);
                let constant = first_argument.and_then(|(_, value)| value.constant());
                EventKind::Once(describe_call(self.model, name, constant))
            }
        };
        self.record_event(span, kind, Some(builtin));
    }
}

/// Formats a call of a once-builtin for [`EventKind::Once`].
fn describe_call(model: &Model, name: &str, first_argument: Option<&[Scalar]>) -> String {
    match first_argument {
        Some([Scalar::Name(text)]) => format!("{name}({text:?})"),
        Some([Scalar::EntityKind(entity)]) => format!("{name}({})", model[*entity].name.text),
        Some([Scalar::Int(number)]) => format!("{name}({number})"),
        _ => name.into(),
    }
}
