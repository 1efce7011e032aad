//! Noting what a list does as it is followed, for the warnings about time.

use passframe_runtime::builtins::{Builtin, BuiltinClass};
use passframe_runtime::bytecode::Word;

use super::Run;
use crate::flow::timeline::{Event, EventKind};
use crate::model::Scalar;
use crate::model::tree::{Expr, ExprKind, StatementKind};
use crate::source::Span;

impl Run<'_> {
    fn event(&mut self, span: Span, kind: EventKind, builtin: Option<&'static Builtin>) {
        let Some(state) = &self.state else { return };
        let span = self.site.unwrap_or(span);
        self.timeline.events.push(Event { span, stamps: state.stamps, kind, builtin });
    }

    /// Closes one hitbox, or all of them.
    fn close(&mut self, span: Span, id: Option<Word>) {
        let Some(frame) = self.state.as_ref().map(|state| state.stamps.first) else { return };
        let closed = self.just_opened.extract_if(.., |opened| id.is_none() || opened.0 == id);
        let span = self.site.unwrap_or(span);
        closed.for_each(|(_, opened)| {
            _ = self.timeline.unused_hitboxes.entry(opened).or_insert((span, frame))
        });
    }

    fn steer_by(&mut self, value: &Expr) {
        if let ExprKind::Field(field) = value.kind {
            self.timeline.control_reads.entry(field).or_insert(self.site.unwrap_or(value.span));
        }
        value.operands().into_iter().for_each(|operand| self.steer_by(operand));
    }

    pub(super) fn observe_statement(&mut self, statement: &StatementKind, span: Span) {
        use StatementKind::*;
        match statement {
            Assign { target, .. } => {
                let parts =
                    std::iter::successors(Some(target), |part| part.operands().first().copied());
                let kind = match parts.last().map(|whole| &whole.kind) {
                    Some(ExprKind::Local(_))
                        if !matches!(target.kind, ExprKind::ForeignField(..)) =>
                    {
                        return;
                    }
                    Some(&ExprKind::Field(field)) => {
                        self.timeline.written_fields.insert(field);
                        EventKind::Write(field)
                    }
                    _ => EventKind::Other,
                };
                self.event(span, kind, None);
            }
            Play(..) => {
                self.close(span, None);
                self.event(span, EventKind::Change, None);
            }
            Pass(target) => {
                let kind = target.constant_subaction().map_or(EventKind::Change, EventKind::Pass);
                self.event(span, kind, None);
            }
            Goto(..) => self.event(span, EventKind::Change, None),
            If { branches, .. } => {
                branches.iter().for_each(|branch| self.steer_by(&branch.condition))
            }
            Wait(value) | At(value) | For { to: value, .. } | While(Some(value), _) => {
                self.steer_by(value)
            }
            Hold(..) | Break | Continue | Return(_) => self.just_opened.clear(),
            _ => {}
        }
    }

    /// `frames` is its value, if that is known.
    pub(super) fn observe_timer(&mut self, timer: &StatementKind, frames: Option<u32>, span: Span) {
        let Some(now) = self.state.as_ref().map(|state| state.stamps.first) else { return };
        let is_at = matches!(timer, StatementKind::At(_));
        if frames.is_none_or(|frames| frames > if is_at { now } else { 0 }) {
            self.just_opened.clear();
        }
        if is_at && self.model.is_in_moveset(span) {
            // Nothing is before frame 1, so `at 0` can only mean the start.
            let late = frames.filter(|&frame| frame.max(1) < now).map(|frame| (frame, now));
            // That it is late is the mistake, and not that a hitbox is closed too soon because of it.
            self.just_opened.retain(|_| late.is_none());
            self.timeline
                .at_timers
                .entry(span)
                .and_modify(|old| *old = late.and(*old))
                .or_insert(late);
        }
    }

    /// `known` has the value of each argument, if that is known.
    pub(super) fn observe_builtin(&mut self, call: &Expr, known: &[Option<Word>]) {
        let ExprKind::Builtin(builtin, arguments) = &call.kind else { return };
        let first = arguments
            .iter()
            .position(|given| Some(given.0.name) == builtin.parameters.first().map(|p| p.name));
        let id = first.and_then(|first| known[first]);
        let kind = match (builtin.name, builtin.class) {
            (_, BuiltinClass::Query) => return,
            ("hitbox", _) => {
                let opened = self.state.as_ref().map(|_| (id, self.site.unwrap_or(call.span)));
                self.just_opened.extend(opened);
                EventKind::Other
            }
            ("clear_hitboxes" | "clear_hitbox", _) => {
                if first.is_none() || id.is_some() {
                    self.close(call.span, id);
                }
                EventKind::ClearHitboxes
            }
            (_, BuiltinClass::Lasting) => EventKind::Other,
            (name, BuiltinClass::Once) => {
                EventKind::Once(match first.and_then(|first| arguments[first].1.constant()) {
                    Some([Scalar::Name(text)]) => format!("{name}({text:?})"),
                    Some([Scalar::EntityKind(kind)]) => {
                        format!("{name}({})", self.model[*kind].name.text)
                    }
                    Some([Scalar::Int(number)]) => format!("{name}({number})"),
                    _ => name.into(),
                })
            }
        };
        self.event(call.span, kind, Some(builtin));
    }
}
