//! Declarations that hide one of the engine's names, or one that an entity inherits from the library.
//!
//! Calls, variables and types are named apart, so `var speed` hides nothing, and gets no warning.

use std::collections::BTreeSet;

use passframe_runtime::Button;
use passframe_runtime::builtins::{self, Access, Builtin, TEST_BUILTINS};
use passframe_runtime::rig::ROOT;

use crate::context::{Context, LocalDeclaration};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::*;
use crate::source::Span;
use crate::syntax::ast::Name;

pub(super) fn check(context: &Context) -> Vec<Diagnostic> {
    let model = &context.model;
    let mut found = Vec::new();
    for (_, field) in model.all::<Field>() {
        let Some(span) = field.span.filter(|&span| model.is_in_moveset(span)) else { continue };
        let name = Name { text: field.name.clone(), span };
        found.extend(member_value(model, &name, &field.ty, field.owner));
    }
    for (_, constant) in model.all::<Constant>().filter(|(_, it)| model.is_in_moveset(it.name.span))
    {
        found.extend(member_value(model, &constant.name, &constant.ty, constant.owner));
    }
    for local in &context.local_declarations {
        found.extend(local_value(model, local));
    }
    for (_, function) in model.all::<Function>() {
        if model.is_in_moveset(function.name.span) && function.overridden.is_none() {
            found.extend(hides_call(model, function));
        }
    }
    for &ty in model.own.types.values() {
        found.extend(hides_type(model.type_name(ty)));
    }
    // What hides an inherited member has been warned of already.
    let warned = context.diagnostics.iter().filter(|earlier| earlier.code == Code::HidesName);
    let warned: BTreeSet<Span> = warned.map(Diagnostic::span).collect();
    found.retain(|warning| !warned.contains(&warning.span()));
    found
}

fn hides(name: &Name, what: &str) -> Diagnostic {
    Diagnostic::new(Code::HidesName, name.span, format!("this `{}` hides {what}", name.text))
}

fn hides_inherited(name: &Name, theirs: Span) -> Diagnostic {
    let warning = hides(name, "an inherited one").label("your entities' code gets this instead");
    warning.secondary_label(theirs, "the inherited one")
}

/// A `var`, a `flag`, a `const` or an action's parameter.
fn member_value(model: &Model, name: &Name, ty: &Ty, owner: Owner) -> Option<Diagnostic> {
    let has_tests = || {
        let mut tests = model.all::<Routine>().filter(|(_, routine)| routine.is_test_only);
        tests.any(|(_, test)| {
            model.is_in_moveset(test.name.span)
                && owner.entity.is_none_or(|it| Some(it) == test.owner.entity)
        })
    };
    let is_in_tests = owner.action.is_none() && test_builtin(&name.text, true) && has_tests();
    let Some(warning) = hides_value(name, ty, is_in_tests) else {
        return if owner.entity.is_none() { hides_library_value(model, name) } else { None };
    };
    if owner.entity.is_none() || owner.action.is_some() || !can_set(model, &name.text, ty) {
        return Some(warning);
    }
    let hint = format!(
        "to give the engine's another starting value, write just `{} = …`; or give this another name",
        name.text
    );
    Some(match declaration_head(model, name.span) {
        Some(head) => warning.hint(hint).fix(head, &name.text),
        None => warning.hint(hint),
    })
}

fn local_value(model: &Model, local: &LocalDeclaration) -> Option<Diagnostic> {
    let LocalDeclaration { name, ty, in_test } = local;
    let warning = hides_value(name, ty, *in_test && test_builtin(&name.text, true))?;
    let head = declaration_head(model, name.span);
    let is_plain_let = head.is_some_and(|head| {
        let before = model.sources.file(head.file).line_up_to(head.start);
        !before.trim_end().ends_with("if")
    });
    if !is_plain_let || !can_set(model, &name.text, ty) {
        return Some(warning);
    }
    Some(warning.hint(format!(
        "to change the engine's, write `{} = …` with no `let`; or give this another name",
        name.text
    )))
}

/// `is_in_tests` is whether it hides a value that only tests have.
fn hides_value(name: &Name, ty: &Ty, is_in_tests: bool) -> Option<Diagnostic> {
    let text = &name.text[..];
    let what = if Model::engine_field(text).is_some() {
        "the engine's variable"
    } else if builtins::all().any(|builtin| builtin.is_property && builtin.name == text) {
        "the engine's value"
    } else if is_in_tests {
        "the value that tests have"
    } else if *ty == Ty::BUTTON && Button::named(text).is_some() {
        "the button"
    } else if *ty == Ty::BONE && text == ROOT {
        "the bone"
    } else {
        return None;
    };
    let warning = hides(name, &format!("{what} of that name"));
    Some(warning.label("a new one, which the engine does not use").hint("give it another name"))
}

/// Whether a value of this type could be assigned to the engine's variable.
fn can_set(model: &Model, name: &str, ty: &Ty) -> bool {
    let Some(field) = Model::engine_field(name).map(|field| &model[field]) else { return false };
    let fits = model.is_assignable(ty, &field.ty) || (*ty == Ty::INT && field.ty == Ty::FLOAT);
    fits && field.access != Access::ReadOnly
}

/// The part of a declaration before its `=`, such as `var weight: float`. A parameter has none.
fn declaration_head(model: &Model, name: Span) -> Option<Span> {
    let text = &model.sources.file(name.file).text;
    let before = text[..name.start].trim_end();
    let keyword = ["var", "flag", "const", "let"].into_iter().find(|it| before.ends_with(it))?;
    let written_type = text[name.end..].split_once('=')?.0.trim_end();
    Some(Span::new(name.file, before.len() - keyword.len()..name.end + written_type.len()))
}

/// Whether tests have a builtin of this name that is written as a value, or else as a call.
fn test_builtin(name: &str, is_property: bool) -> bool {
    TEST_BUILTINS.iter().any(|builtin| builtin.name == name && builtin.is_property == is_property)
}

/// The library's members that the moveset's entities inherit.
fn inherited_members(model: &Model) -> impl Iterator<Item = &Members> {
    let own = model.all::<Entity>().filter(|(_, entity)| model.is_in_moveset(entity.name.span));
    let bases = own.filter_map(|(_, entity)| entity.base.map(|base| &model[base]));
    bases.filter(|base| !model.is_in_moveset(base.name.span)).map(|base| &base.members)
}

/// A moveset's top-level constant comes before a member that its entities inherit from the library.
fn hides_library_value(model: &Model, name: &Name) -> Option<Diagnostic> {
    let hidden = inherited_members(model).find_map(|members| members.values.get(&name.text))?;
    let hint = match hidden {
        NamedValue::Field(_) => format!(
            "to give that another starting value, write `{} = …` in the entity; or give this another name",
            name.text
        ),
        NamedValue::Constant(_) => {
            "inherited code goes on using its own; give this another name".into()
        }
    };
    let theirs = model.value_span(*hidden)?;
    Some(hides_inherited(name, theirs).hint(hint))
}

fn hides_call(model: &Model, function: &Function) -> Option<Diagnostic> {
    let name = &function.name;
    let routine = &model[function.routine];
    let is_hidden = |builtin: &Builtin| !builtin.is_property && builtin.name == name.text;
    if builtins::all().any(is_hidden) || (routine.is_test_only && test_builtin(&name.text, false)) {
        let warning = hides(name, "the builtin of that name")
            .label("your calls run this, and never the builtin");
        return Some(warning.hint("give it another name; a builtin cannot be overridden"));
    }
    if routine.owner.entity.is_some() {
        return None;
    }
    let hidden = inherited_members(model).find_map(|members| members.functions.get(&name.text))?;
    let hint = format!(
        "inherited code goes on using its own; to replace that, write `override fn {}` in the entity",
        name.text
    );
    let theirs = model[*hidden].name.span;
    Some(hides_inherited(name, theirs).hint(hint))
}

fn hides_type(name: &Name) -> Option<Diagnostic> {
    Ty::BUILT_IN.iter().find(|ty| ty.name() == name.text)?;
    let warning = hides(name, "the engine's type of that name")
        .label(format!("`: {}` now means this", name.text));
    Some(warning.hint("give it another name; by custom, a type's starts with a capital"))
}
