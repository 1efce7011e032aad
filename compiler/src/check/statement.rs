//! Statements.

use passframe_runtime::builtins::{Access, BuiltinClass};

use super::Scope;
use super::operators::{alive, arithmetic};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::*;
use crate::model::{RoutineKind, Scalar, Signature, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, Name, Operator};

impl Scope<'_, '_, '_> {
    pub(super) fn block(&mut self, block: &ast::Block) -> Block {
        self.nested(|scope| {
            let checked = block
                .iter()
                .map(|source| Statement { kind: scope.statement(source), span: source.span });
            checked.collect()
        })
    }

    /// Names that are bound inside do not outlive it.
    fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, in_loop, in_hold) = (self.locals.len(), self.in_loop, self.in_hold);
        let checked = check(self);
        self.locals.truncate(locals);
        (self.in_loop, self.in_hold) = (in_loop, in_hold);
        checked
    }

    fn loop_body(&mut self, body: &ast::Block) -> Block {
        self.nested(|scope| {
            scope.in_loop = true;
            scope.block(body)
        })
    }

    fn statement(&mut self, source: &ast::Statement) -> StatementKind {
        use StatementKind::*;
        use ast::StatementKind as Written;
        let span = source.span;
        if matches!(source.kind, Written::Wait(_) | Written::At(_) | Written::Hold(..)) {
            self.note(ControlEffectKind::Timer, span);
        }
        if self.refused_in_test(source) {
            return Broken;
        }
        match &source.kind {
            Written::Broken => Broken,
            Written::Let(binding) => {
                let (ty, value) = self.binding(binding);
                self.checker.context.let_name_spans.push(binding.name.span);
                Let(self.bind(&binding.name, ty, true), value)
            }
            Written::Assign { target, operator, value } => self.assign(target, *operator, value),
            Written::Expr(value) => self.effect(value),
            Written::If { branches, else_block: otherwise } => If {
                branches: branches
                    .iter()
                    .map(|(condition, body)| self.branch(condition, body))
                    .collect(),
                else_block: self.block(otherwise),
            },
            Written::Repeat(times, body) => For {
                to: self.expect(times, &Ty::INT),
                from: Expr::scalar(Scalar::Int(0), Ty::INT, span),
                counter: self.new_local(Ty::INT),
                body: self.loop_body(body),
            },
            Written::For(Some((name, from, to)), body) => self.nested(|scope| For {
                from: scope.expect(from, &Ty::INT),
                to: scope.expect(to, &Ty::INT),
                counter: scope.bind(name, Ty::INT, false),
                body: scope.loop_body(body),
            }),
            Written::For(None, body) => {
                self.loop_body(body);
                Broken
            }
            Written::While(condition, body) => {
                While(Some(self.expect(condition, &Ty::BOOL)), self.loop_body(body))
            }
            Written::TreeNode(word, ..) => {
                let error = Diagnostic::new(
                    Code::Misplaced,
                    span,
                    format!("`{}` is a node of a behaviour tree", word.text),
                );
                self.fail(error.hint("it belongs in an action's `tree { … }`, and not inside an `until` or an `always`, whose blocks have statements"));
                Broken
            }
            Written::Loop(body) => While(None, self.loop_body(body)),
            Written::Break | Written::Continue if !self.in_loop => {
                let message = format!("`{}` is not inside a loop", self.quote(span));
                self.report(
                    Diagnostic::new(Code::OutsideLoop, span, message)
                        .hint("to end a list or a block early, write `return`"),
                );
                Broken
            }
            Written::Break => Break,
            Written::Continue => Continue,
            Written::Return(value) => self.leave(value.as_ref(), span),
            Written::Wait(frames) => Wait(self.expect(frames, &Ty::INT)),
            Written::At(frame) => At(self.expect(frame, &Ty::INT)),
            Written::Hold(condition, body) => self.nested(|scope| {
                scope.in_hold = true;
                Hold(scope.expect(condition, &Ty::BOOL), scope.loop_body(body))
            }),
            Written::Play(subaction, from) => {
                let subaction = self.subaction_to_start(subaction);
                let from = from.as_ref().map(|from| self.expect(from, &Ty::INT));
                from.iter()
                    .for_each(|from| _ = self.within(from, "`from`", 1.0, limits::FRAMES as f32));
                Play(subaction, from)
            }
            Written::Pass(subaction) => Pass(self.subaction_to_start(subaction)),
            Written::Goto(target) => {
                self.note(ControlEffectKind::Goto, span);
                self.goto(target).unwrap_or(Broken)
            }
        }
    }

    fn subaction_to_start(&mut self, source: &ast::Expr) -> Expr {
        if let ast::ExprKind::Call(name, _) = &source.kind
            && self.callable(&name.text).is_none()
            && self.members().is_some_and(|members| members.subactions.contains_key(&name.text))
        {
            let error =
                Diagnostic::new(Code::WrongArgument, source.span, "a subaction takes no arguments");
            return self.fail(error.hint(format!(
                "write just `{}`; its lists can read the entity's variables",
                name.text
            )));
        }
        self.expect(source, &Ty::SUBACTION)
    }

    fn branch(
        &mut self,
        ast::Condition { bound_name: binds, value }: &ast::Condition,
        body: &ast::Block,
    ) -> Branch {
        self.nested(|scope| {
            let Some(name) = binds else {
                return Branch {
                    binding: None,
                    condition: scope.expect(value, &Ty::BOOL),
                    body: scope.block(body),
                };
            };
            let mut handle = scope.value(value, None);
            if !matches!(handle.ty, Ty::Entity(_) | Ty::ACTION | Ty::SUBACTION | Ty::Unknown) {
                let hint =
                    "`if let` is for what may be `none`; for other values, use `let` and then `if`";
                handle = scope.fail(scope.mismatch(&handle, &Ty::Entity(None)).hint(hint));
            }
            let binds = Some(scope.bind(name, handle.ty.clone(), true));
            Branch { binding: binds, condition: alive(handle), body: scope.block(body) }
        })
    }

    fn effect(&mut self, source: &ast::Expr) -> StatementKind {
        if let ast::ExprKind::Name(name) = &source.kind
            && self.callable(name).is_some()
        {
            let error = Diagnostic::new(
                Code::DoesNothing,
                source.span,
                format!("`{name}` is named, but not called"),
            );
            self.report(error.hint(format!("add brackets: `{name}()`")));
            return StatementKind::Broken;
        }
        let value = self.expression(source, None);
        let text = self.quote(value.span);
        let hint = match (&value.kind, &source.kind, &value.ty) {
            (_, _, Ty::Unknown) => return StatementKind::Broken,
            (ExprKind::Call(..), ..) => return StatementKind::Call(value),
            // `take(attack)` alone uses up a press.
            (ExprKind::Builtin(builtin, _), ..)
                if builtin.class != BuiltinClass::Query || builtin.name == "take" =>
            {
                return StatementKind::Call(value);
            }
            (_, ast::ExprKind::Binary(Operator::Equal, _), _) => {
                "to assign, write a single `=`".into()
            }
            (_, _, &Ty::SUBACTION) => format!("to start it, write `play {text}`"),
            (_, _, &Ty::ACTION) => format!("to enter it, write `goto {text}`"),
            (ExprKind::Field(_), _, &Ty::BOOL) => format!("to switch it on, write `{text} = true`"),
            _ => "store it with `=`, test it with `if`, or remove it".into(),
        };
        let error = Diagnostic::new(
            Code::DoesNothing,
            value.span,
            "this value is worked out, and then not used",
        );
        self.report(error.label("it does nothing").hint(hint));
        StatementKind::Broken
    }

    fn assign(
        &mut self,
        target: &ast::Expr,
        operator: Option<Operator>,
        value: &ast::Expr,
    ) -> StatementKind {
        let mut target = self.expression(target, None);
        if let Some(error) = self.why_not_assignable(&target) {
            target = self.fail(error);
        }
        let value = self.value(value, Some(&target.ty));
        let (op, wanted) = match operator
            .map(|operator| (operator, arithmetic(operator, &target.ty, &value.ty)))
        {
            None => (None, target.ty.clone()),
            Some((_, Some(found))) if found.result == target.ty => {
                (Some(found.op), found.operands[1].clone())
            }
            Some((Operator::Divide, Some(_))) if target.ty == Ty::INT => {
                let (name, by) = (self.quote(target.span), self.quote(value.span));
                let error = Diagnostic::new(
                    Code::WrongType,
                    target.span,
                    format!("`/` always gives a `float`, and `{name}` is an `int`"),
                );
                self.report(
                    error.hint(format!("round the result: `{name} = floor({name} / {by})`")),
                );
                return StatementKind::Broken;
            }
            Some((_, Some(_))) => (None, target.ty.clone()),
            Some((operator, None)) => {
                self.wrong_operands(operator, &target, &value);
                return StatementKind::Broken;
            }
        };
        let needs_fractions = (&value.ty, &wanted) == (&Ty::FLOAT, &Ty::INT);
        let value = self.try_convert(value, &wanted).unwrap_or_else(|error| {
            let error = match self.declaration_of(&target).filter(|_| needs_fractions) {
                Some(declared) => error
                    .secondary_label(declared, "declared as an `int` here")
                    .hint("to let it hold fractions, start it at `0.0` and not `0`, or give it the type `float`"),
                None => error,
            };
            self.fail(error)
        });
        StatementKind::Assign { target, op, value }
    }

    /// Where the moveset declares the variable that is being assigned to.
    fn declaration_of(&self, target: &Expr) -> Option<Span> {
        match target.kind {
            ExprKind::Local(local) => {
                self.locals.iter().find(|b| b.local == local).map(|b| b.name.span)
            }
            ExprKind::Field(field) => {
                self.model()[field].span.filter(|&span| self.model().is_in_moveset(span))
            }
            _ => None,
        }
    }

    fn why_not_assignable(&self, target: &Expr) -> Option<Diagnostic> {
        let hint = match &target.kind {
            ExprKind::Broken => return None,
            ExprKind::Projection(whole, _) => return self.why_not_assignable(whole),
            ExprKind::Index(parts) => return self.why_not_assignable(&parts[0]),
            ExprKind::Local(local) => {
                self.locals
                    .iter()
                    .find(|binding| binding.local == *local && !binding.assignable)?;
                "the loop counts it; copy it with `let` first"
            }
            ExprKind::Field(field) | ExprKind::ForeignField(_, field) => {
                match &self.model()[*field] {
                    field if field.access != Access::ReadOnly => return None,
                    field if field.name == "facing" => "to face the other way, call `turn()`",
                    _ => "the engine sets it",
                }
            }
            ExprKind::Builtin(builtin, _) if builtin.name == "frame" => {
                "to go to a frame, write `at`, or `play … from`"
            }
            ExprKind::Builtin(builtin, _) if builtin.is_property => "the engine sets it",
            ExprKind::Constant(_) => {
                "it is a constant; what changes is declared with `var` or `let`"
            }
            _ => "only a variable, a flag or a part of one can stand before `=`",
        };
        let message = format!("`{}` cannot be changed", self.quote(target.span));
        Some(Diagnostic::new(Code::NotAssignable, target.span, message).hint(hint))
    }

    fn leave(&mut self, value: Option<&ast::Expr>, span: Span) -> StatementKind {
        let model = self.model();
        let role = self.routine.map(|routine| model[routine].kind);
        let result = match role {
            Some(RoutineKind::Function(id)) => {
                model[id].signature.as_ref().map_or(Ty::Unknown, |s| s.result.clone())
            }
            _ => Ty::Void,
        };
        let error = match (value, &result) {
            (None, Ty::Void | Ty::Unknown) => return StatementKind::Return(None),
            (None, _) => Diagnostic::new(
                Code::WrongType,
                span,
                format!("this `return` needs {}", model.describe_type(&result)),
            )
            .hint("write the function's result after it"),
            (Some(value), Ty::Void) => {
                Diagnostic::new(Code::WrongType, value.span, "this `return` cannot have a value")
                    .hint("only a function with a result gives one, as in `fn name() -> int`")
            }
            (Some(value), _) => return StatementKind::Return(Some(self.expect(value, &result))),
        };
        self.report(error);
        StatementKind::Broken
    }

    fn goto(&mut self, target: &ast::Expr) -> Option<StatementKind> {
        let is_action = |scope: &Self, name: &str| {
            scope.members().is_some_and(|m| m.actions.contains_key(name))
        };
        let (action, name, written) = match &target.kind {
            ast::ExprKind::Call(name, written)
                if is_action(self, &name.text) || self.callable(&name.text).is_none() =>
            {
                let action = self.name(&name.text, name.span, Some(&Ty::ACTION));
                (self.convert(action, &Ty::ACTION), name.clone(), &written[..])
            }
            _ => {
                let name = Name { text: self.quote(target.span).into(), span: target.span };
                (self.expect(target, &Ty::ACTION), name, &[][..])
            }
        };
        // An action that is only known while playing is given no arguments.
        let signature = match action.constant() {
            Some(&[Scalar::Action(id)]) => self.model()[id].signature.clone(),
            _ if action.is_broken() => None,
            _ => Some(Signature { parameters: Vec::new(), result: Ty::Void }.into()),
        };
        let Some(signature) = signature else {
            self.glance_at(written);
            return None;
        };
        Some(StatementKind::Goto(action, self.arguments(&name, &signature, written)?))
    }
}
