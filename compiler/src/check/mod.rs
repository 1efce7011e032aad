//! The type checker. It resolves the names in the syntax tree, checks types, folds constants, and
//! produces the typed [`tree`](crate::model::tree).
//!
//! Anything with an error gets the unknown type, which is compatible with every type. So an error
//! is reported where it is, and causes no others.
//!
//! `declarations`, `signatures` and `subactions` check what is declared. `statement`, `assignment`,
//! `expression`, `operators`, `calls` and `field_access` check code, with `names` and `name_errors`
//! for bare names, and `types` and `coercion` for types. `testing` has the rules for tests, and
//! `completion` lists what an editor offers. `commands`, `presets` and `entity_loops` each check one
//! construct, and reduce it to simpler ones.

mod assignment;
mod calls;
mod cels;
mod coercion;
mod commands;
mod completion;
mod declarations;
mod entity_loops;
mod expression;
mod field_access;
mod name_errors;
mod names;
mod operators;
mod presets;
mod signatures;
mod statement;
mod subactions;
mod testing;
mod types;

use std::collections::BTreeMap;

use crate::context::{Context, LocalDeclaration};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::{Body, ControlEffect, ControlEffectKind, Expr, LocalId};
use crate::model::{Constant, Definition, Field, Id, Members, Model, Owner, Routine, Ty};
use crate::resolve::PendingChecks;
use crate::rig::Rig;
use crate::source::Span;
use crate::syntax::ast::{self, Name};

/// The most bytes of source that a message quotes, so that it stays one readable line.
const MAX_QUOTED_BYTES: usize = 40;

/// Checks every pending declaration, and stores its type, value or body in the model.
pub(crate) fn check(context: &mut Context, pending: PendingChecks) {
    let constants: Vec<_> = pending.constants.keys().copied().collect();
    let mut checker = Checker {
        context,
        unevaluated_constants: pending.constants,
        constants_in_progress: Vec::new(),
    };

    // Each step depends only on those before it. A constant evaluates those that it uses on demand.
    for id in constants {
        checker.evaluate_constant(id, None);
    }
    for (id, syntax) in pending.functions {
        checker.check_function_signature(id, syntax);
    }
    for (id, syntax) in pending.actions {
        checker.check_action_signature(id, syntax);
    }
    checker.check_fields(&pending.fields);
    for setting in pending.settings {
        checker.check_setting(setting);
    }
    checker.check_subactions(&pending.subactions);
    for body in pending.bodies {
        checker.check_body(body);
    }
}

/// The state that lasts for the whole pass. `'a` is the lifetime of the syntax trees.
struct Checker<'c, 'a> {
    context: &'c mut Context,
    unevaluated_constants: BTreeMap<Id<Constant>, &'a ast::Binding>,
    /// The stack of constants that are being evaluated. Each is needed by the one before it.
    constants_in_progress: Vec<Id<Constant>>,
}

/// The state for checking one routine, signature or constant expression.
struct Scope<'s, 'c, 'a> {
    checker: &'s mut Checker<'c, 'a>,
    /// The entity and the action that the code is declared in, whose members are in scope.
    owner: Owner,
    /// The routine whose body is being checked, if the code is in one.
    routine: Option<Id<Routine>>,
    /// A description of what requires the current expression to be a constant, such as "a default",
    /// or `None` if nothing does.
    constant_context: Option<&'static str>,
    /// The checked body so far.
    body: Body,
    /// The locals that are in scope, with the innermost last.
    bindings: Vec<LocalBinding>,
    /// The variables that have no value yet, while those of an action are being initialised.
    uninitialized_fields: Vec<Id<Field>>,
    /// Whether `break` and `continue` have a loop or a `hold` to act on.
    in_loop: bool,
    /// Whether the code is in a `hold`, the loop that runs once per tick while the frame stands
    /// still.
    in_hold: bool,
    /// Whether the code is the arguments of a `preset`.
    in_preset: bool,
    /// The calls at the start of a test that set up its match, such as `place`. Those builtins are
    /// allowed nowhere else.
    leading_setup_calls: Vec<Span>,
}

/// The name by which source refers to a local.
struct LocalBinding {
    name: Name,
    local: LocalId,
    mutability: Mutability,
}

/// Whether a local can be assigned to. Only the counter of a `for` cannot.
#[derive(Clone, Copy, PartialEq)]
enum Mutability {
    Mutable,
    Immutable,
}

impl<'c, 'a> Checker<'c, 'a> {
    /// Opens an empty scope for code that is declared in `owner`.
    fn scope(&mut self, owner: Owner) -> Scope<'_, 'c, 'a> {
        Scope {
            checker: self,
            owner,
            routine: None,
            constant_context: None,
            body: Body::default(),
            bindings: Vec::new(),
            uninitialized_fields: Vec::new(),
            in_loop: false,
            in_hold: false,
            in_preset: false,
            leading_setup_calls: Vec::new(),
        }
    }

    /// Evaluates a constant, unless that has been done. `use_span` is the name that needs its
    /// value, which is where a cycle is reported.
    fn evaluate_constant(&mut self, id: Id<Constant>, use_span: Option<Span>) {
        let Constant { ref name, keyword, owner, .. } = self.context.model[id];
        if let Some(use_span) = use_span
            && self.constants_in_progress.contains(&id)
        {
            let message = format!("`{}` depends on itself", name.text);
            let error = Diagnostic::new(Code::Circular, use_span, message)
                .label("this needs the value that it helps to work out");
            self.context.report(error);
            return;
        }
        let Some(binding) = self.unevaluated_constants.remove(&id) else { return };
        if self.constants_in_progress.len() > limits::CHAIN_DEPTH {
            let things = "constants that each wait for a later one";
            let error = Diagnostic::too_many(name.span, limits::CHAIN_DEPTH, things)
                .hint("write each constant after those that it uses");
            self.context.report(error);
            return;
        }

        self.constants_in_progress.push(id);
        let description = match keyword {
            "command" => "a `command`",
            "preset" => "a `preset`",
            _ => "a `const`",
        };
        let (ty, value) = self
            .scope(owner)
            .in_constant_context(description, |scope| scope.check_binding(binding));
        self.constants_in_progress.pop();
        if let Some(scalars) = value.constant() {
            let constant = &mut self.context.model[id];
            constant.ty = ty;
            constant.value = scalars.to_vec();
        }
    }
}

impl Scope<'_, '_, '_> {
    fn model(&self) -> &Model {
        &self.checker.context.model
    }

    /// Returns the members of the enclosing entity, if there is one.
    fn entity_members(&self) -> Option<&Members> {
        Some(&self.model()[self.owner.entity?].members)
    }

    /// Returns the rig of the enclosing entity, if it has one.
    fn rig(&self) -> Option<&Rig> {
        let model = self.model();
        let rig = model[self.owner.entity?].rig?;
        Some(&model[rig])
    }

    /// Returns whether an earlier error means that the entity's rig may have any name.
    fn has_incomplete_rig(&self) -> bool {
        self.rig().is_some_and(|rig| rig.is_incomplete)
    }

    fn has_action(&self, name: &str) -> bool {
        self.entity_members().is_some_and(|members| members.actions.contains_key(name))
    }

    fn has_subaction(&self, name: &str) -> bool {
        self.entity_members().is_some_and(|members| members.subactions.contains_key(name))
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.checker.context.report(diagnostic);
    }

    /// Reports an error, and returns the broken expression that stands in for the faulty code.
    fn fail(&mut self, error: Diagnostic) -> Expr {
        let span = error.span();
        self.report(error);
        Expr::broken(span)
    }

    /// Returns whether an earlier error may be why a name is unknown here.
    fn suppresses_unknown_name(&self, name: &str) -> bool {
        self.checker.context.suppresses_unknown_name(name, self.owner.entity)
    }

    /// Records what the name at `span` refers to, for the language server and the lints.
    fn record_name_ref(&mut self, span: Span, definition: impl Into<Option<Definition>>) {
        self.checker.context.record_name_ref(span, definition);
    }

    /// Returns the source text of a span for use in a message, or "…" if it is too long to quote.
    fn quote(&self, span: Span) -> &str {
        let text = self.model().sources.text(span);
        if text.len() > MAX_QUOTED_BYTES || text.contains(['\n', '\r']) { "…" } else { text }
    }

    /// Runs `check` with only constant expressions allowed. `description` names what requires that,
    /// with its article.
    fn in_constant_context<T>(
        &mut self,
        description: &'static str,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.constant_context.replace(description);
        let result = check(self);
        self.constant_context = outer;
        result
    }

    /// Passes on an expression whose value is known only at run time. In a constant context,
    /// reports an error instead.
    fn reject_in_constant_context(&mut self, expr: Expr) -> Expr {
        match self.constant_context {
            Some(description) => self.fail(not_constant_error(description, expr.span)),
            None => expr,
        }
    }

    /// Adds a local that has no name.
    fn add_local(&mut self, ty: Ty) -> LocalId {
        self.body.locals.push(ty);
        LocalId(self.body.locals.len() - 1)
    }

    /// Adds a local, and puts its name in scope.
    fn declare_local(&mut self, name: &Name, ty: Ty, mutability: Mutability) -> LocalId {
        self.record_name_ref(name.span, Definition::Local(name.span, ty.clone()));
        let declaration =
            LocalDeclaration { name: name.clone(), ty: ty.clone(), in_test: self.in_test() };
        self.checker.context.local_declarations.push(declaration);
        let local = self.add_local(ty);
        self.bindings.push(LocalBinding { name: name.clone(), local, mutability });
        local
    }

    fn binding_of(&self, local: LocalId) -> Option<&LocalBinding> {
        self.bindings.iter().rfind(|binding| binding.local == local)
    }

    fn record_control_effect(&mut self, kind: ControlEffectKind, span: Span) {
        self.body.control_effects.push(ControlEffect { kind, span, in_hold: self.in_hold });
    }
}

fn not_constant_error(description: &str, span: Span) -> Diagnostic {
    let message = format!("{description} must be known before the match starts");
    let hint =
        "use numbers, constants and the maths builtins; a variable can be set later, in `enter`";
    Diagnostic::new(Code::NotConstant, span, message)
        .label("this is known only while playing")
        .hint(hint)
}
