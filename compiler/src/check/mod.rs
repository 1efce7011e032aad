//! Types and names: from the tree as it was written to the checked [`tree`](crate::model::tree).
//!
//! Whatever has a mistake gets the unknown type, which fits everywhere. So a mistake is reported
//! where it is, and nowhere else.

mod calls;
mod declarations;
mod expression;
mod mentions;
mod names;
mod operators;
mod statement;
mod subactions;
mod testing;
mod types;

use std::collections::BTreeMap;

use crate::context::{Context, LocalDeclaration};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::{Body, ControlEffect, ControlEffectKind, Expr, LocalId};
use crate::model::*;
use crate::resolve::Work;
use crate::source::Span;
use crate::syntax::ast::{self, Name};

pub(crate) fn check(context: &mut Context, work: Work) {
    let Work { constants, fields, settings, functions, actions, subactions, bodies } = work;
    let ids: Vec<_> = constants.keys().copied().collect();
    let mut checker = Checker { context, unchecked: constants, evaluating: Vec::new() };

    // Each step needs only those before it. Constants come first, and pull in one another.
    ids.into_iter().for_each(|id| checker.evaluate(id, None));
    functions.into_iter().for_each(|(id, source)| checker.function_signature(id, source));
    actions.into_iter().for_each(|(id, source)| checker.action_signature(id, source));
    checker.fields(&fields);
    settings.into_iter().for_each(|(entity, name, value)| checker.setting(entity, name, value));
    checker.subactions(&subactions);
    bodies.into_iter().for_each(|(id, details, block)| checker.body(id, details, block));
}

struct Checker<'c, 'a> {
    context: &'c mut Context,
    unchecked: BTreeMap<Id<Constant>, &'a ast::Binding>,
    /// The constants that are being worked out, each for the one before.
    evaluating: Vec<Id<Constant>>,
}

/// The place in the source that is being checked.
struct Scope<'s, 'c, 'a> {
    checker: &'s mut Checker<'c, 'a>,
    owner: Owner,
    routine: Option<Id<Routine>>,
    /// If only constants will do here, what for.
    constant_for: Option<&'static str>,
    body: Body,
    /// Innermost last.
    locals: Vec<Binding>,
    /// While an action's variables get their first values, those that have none yet.
    unset: Vec<Id<Field>>,
    /// Whether `break` has a loop or a `hold` to leave.
    in_loop: bool,
    in_hold: bool,
    /// The calls of `place` that a test opens with.
    placings: Vec<Span>,
}

struct Binding {
    name: Name,
    local: LocalId,
    assignable: bool,
}

impl<'c, 'a> Checker<'c, 'a> {
    fn scope(&mut self, owner: Owner) -> Scope<'_, 'c, 'a> {
        let (routine, constant_for, body, locals, unset, in_loop, in_hold, placings) =
            Default::default();
        Scope {
            checker: self,
            owner,
            routine,
            constant_for,
            body,
            locals,
            unset,
            in_loop,
            in_hold,
            placings,
        }
    }

    /// Works out a constant, unless that has been done. `used` is where it is wanted.
    fn evaluate(&mut self, id: Id<Constant>, used: Option<Span>) {
        let Constant { name, owner, .. } = self.context.model[id].clone();
        if let Some(used) = used.filter(|_| self.evaluating.contains(&id)) {
            let error =
                Diagnostic::new(Code::Circular, used, format!("`{}` depends on itself", name.text));
            return self
                .context
                .report(error.label("this needs the value that it helps to work out"));
        }
        let Some(source) = self.unchecked.remove(&id) else { return };
        if self.evaluating.len() > limits::CHAIN_DEPTH {
            let things = "constants that each wait for a later one";
            let error = Diagnostic::too_many(name.span, limits::CHAIN_DEPTH, things);
            return self.context.report(error.hint("write each constant after those that it uses"));
        }
        self.evaluating.push(id);
        let (ty, value) = self.scope(owner).constantly("a `const`", |scope| scope.binding(source));
        self.evaluating.pop();
        if let Some(value) = value.constant() {
            let constant = &mut self.context.model[id];
            (constant.ty, constant.value) = (ty, value.to_vec());
        }
    }
}

impl Scope<'_, '_, '_> {
    fn model(&self) -> &Model {
        &self.checker.context.model
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.checker.context.report(diagnostic);
    }

    /// Reports a mistake, and gives what stands in for it.
    fn fail(&mut self, diagnostic: Diagnostic) -> Expr {
        let span = diagnostic.span();
        self.report(diagnostic);
        Expr::broken(span)
    }

    fn excuses(&self, name: &str) -> bool {
        self.checker.context.suppresses_unknown_name(name, self.owner.entity)
    }

    /// Source text for a hint, unless it is too long to quote.
    fn quote(&self, span: Span) -> &str {
        let text = self.model().sources.text(span);
        if text.len() > 40 || text.contains(['\n', '\r']) { "…" } else { text }
    }

    /// Checks something in which only constants will do. `purpose` has its article.
    fn constantly<T>(&mut self, purpose: &'static str, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.constant_for.replace(purpose);
        let checked = check(self);
        self.constant_for = outer;
        checked
    }

    /// The mistake of using, where only constants will do, what only a match can tell.
    fn not_constant(&mut self, span: Span) -> Option<Expr> {
        let purpose = self.constant_for?;
        let message = format!("{purpose} must be known before the match starts");
        let error = Diagnostic::new(Code::NotConstant, span, message)
            .label("this is known only while playing")
            .hint("use numbers, constants and the maths builtins; a variable can be set later, in `enter`");
        Some(self.fail(error))
    }

    fn new_local(&mut self, ty: Ty) -> LocalId {
        self.body.locals.push(ty);
        LocalId(self.body.locals.len() - 1)
    }

    fn bind(&mut self, name: &Name, ty: Ty, assignable: bool) -> LocalId {
        self.mention(name.span, Definition::Local(name.span, ty.clone()));
        let declared =
            LocalDeclaration { name: name.clone(), ty: ty.clone(), in_test: self.in_test() };
        self.checker.context.local_declarations.push(declared);
        let local = self.new_local(ty);
        self.locals.push(Binding { name: name.clone(), local, assignable });
        local
    }

    fn note(&mut self, kind: ControlEffectKind, span: Span) {
        self.body.control_effects.push(ControlEffect { kind, span, in_hold: self.in_hold });
    }
}
