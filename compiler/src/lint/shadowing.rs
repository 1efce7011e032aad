//! Warnings for declarations that hide one of the engine's names, or one that an entity inherits
//! from the library, which is the standard source that every moveset builds on.
//!
//! Functions, values and types have separate namespaces, so `var speed` does not hide `speed(…)`.

use std::collections::BTreeSet;

use passframe_runtime::Button;
use passframe_runtime::builtins::{self, Access, Builtin, TEST_BUILTINS};
use passframe_runtime::rig::ROOT;

use crate::context::{Context, LocalDeclaration};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{
    Constant, Entity, Field, Function, Members, Model, NamedValue, Owner, Routine, Ty,
};
use crate::source::Span;
use crate::syntax::ast::Name;

pub(super) fn check(context: &Context) -> Vec<Diagnostic> {
    let model = &context.model;
    let mut warnings = Vec::new();
    for (_, field) in model.all::<Field>() {
        if let Some(span) = field.span
            && model.is_in_moveset(span)
        {
            let name = Name { text: field.name.clone(), span };
            warnings.extend(check_value(model, &name, &field.ty, field.owner));
        }
    }
    for (_, constant) in model.all::<Constant>() {
        if model.is_in_moveset(constant.name.span) {
            warnings.extend(check_value(model, &constant.name, &constant.ty, constant.owner));
        }
    }
    for local in &context.local_declarations {
        warnings.extend(check_local(model, local));
    }
    for (_, function) in model.all::<Function>() {
        if model.is_in_moveset(function.name.span) && function.overridden.is_none() {
            warnings.extend(check_function(model, function));
        }
    }
    for &ty in model.moveset.types.values() {
        warnings.extend(check_type(model.type_name(ty)));
    }

    // Earlier passes warn of names that hide an inherited member, and one warning is enough.
    let earlier = context.diagnostics.iter().filter(|earlier| earlier.code == Code::HidesName);
    let already_warned: BTreeSet<Span> = earlier.map(Diagnostic::span).collect();
    warnings.retain(|warning| !already_warned.contains(&warning.span()));
    warnings
}

/// Checks a `var`, a `flag`, a `const` or an action's parameter.
fn check_value(model: &Model, name: &Name, ty: &Ty, owner: Owner) -> Option<Diagnostic> {
    let is_top_level = owner.entity.is_none();
    let is_entity_member = owner.entity.is_some() && owner.action.is_none();
    let hides_test_property = is_test_property(&name.text) && is_visible_to_tests(model, owner);
    let Some(mut warning) = check_engine_value(name, ty, hides_test_property) else {
        return if is_top_level { check_inherited_value(model, name) } else { None };
    };
    // The author probably meant to set the engine's variable.
    if is_entity_member && can_assign_to_engine_field(model, &name.text, ty) {
        warning = warning.hint(format!(
            "to give the engine's another starting value, write just `{} = …`; or give this another name",
            name.text
        ));
        if let Some(head) = declaration_head(model, name.span) {
            warning = warning.fix(head, &name.text);
        }
    }
    Some(warning)
}

fn check_local(model: &Model, local: &LocalDeclaration) -> Option<Diagnostic> {
    let LocalDeclaration { name, ty, in_test } = local;
    let warning = check_engine_value(name, ty, *in_test && is_test_property(&name.text))?;
    if !is_let_statement(model, name.span) || !can_assign_to_engine_field(model, &name.text, ty) {
        return Some(warning);
    }
    Some(warning.hint(format!(
        "to change the engine's, write `{} = …` with no `let`; or give this another name",
        name.text
    )))
}

/// Warns if a value hides one of the engine's. Only the caller can tell whether it hides a property
/// that is confined to tests.
fn check_engine_value(name: &Name, ty: &Ty, hides_test_property: bool) -> Option<Diagnostic> {
    let text = name.text.as_str();
    let hidden = if Model::engine_field(text).is_some() {
        "the engine's variable"
    } else if builtins::all().any(|builtin| builtin.is_property && builtin.name == text) {
        "the engine's value"
    } else if hides_test_property {
        "the value that tests have"
    } else if *ty == Ty::BUTTON && Button::named(text).is_some() {
        "the button"
    } else if *ty == Ty::BONE && text == ROOT {
        "the bone"
    } else {
        return None;
    };
    let warning = shadowing_warning(name, &format!("{hidden} of that name"));
    Some(warning.label("a new one, which the engine does not use").hint("give it another name"))
}

/// Warns if a top-level constant hides a value that the moveset's entities inherit from the
/// library.
fn check_inherited_value(model: &Model, name: &Name) -> Option<Diagnostic> {
    let hidden = *inherited_members(model).find_map(|members| members.values.get(&name.text))?;
    let hint = match hidden {
        NamedValue::Field(_) => format!(
            "to give that another starting value, write `{} = …` in the entity; or give this another name",
            name.text
        ),
        NamedValue::Constant(_) => {
            "inherited code goes on using its own; give this another name".into()
        }
    };
    Some(hides_inherited_warning(name, model.value_span(hidden)?).hint(hint))
}

/// Warns if a function hides a builtin or, at the top level, a function inherited from the library.
fn check_function(model: &Model, function: &Function) -> Option<Diagnostic> {
    let name = &function.name;
    let routine = &model[function.routine];
    let is_hidden = |builtin: &Builtin| !builtin.is_property && builtin.name == name.text;
    if builtins::all().any(is_hidden)
        || (routine.is_test_only && TEST_BUILTINS.iter().any(is_hidden))
    {
        let warning = shadowing_warning(name, "the builtin of that name")
            .label("your calls run this, and never the builtin")
            .hint("give it another name; a builtin cannot be overridden");
        return Some(warning);
    }
    if routine.owner.entity.is_some() {
        return None;
    }
    let hidden = *inherited_members(model).find_map(|members| members.functions.get(&name.text))?;
    let hint = format!(
        "inherited code goes on using its own; to replace that, write `override fn {}` in the entity",
        name.text
    );
    Some(hides_inherited_warning(name, model[hidden].name.span).hint(hint))
}

fn check_type(name: &Name) -> Option<Diagnostic> {
    if !Ty::BUILT_IN.iter().any(|ty| ty.name() == name.text) {
        return None;
    }
    let warning = shadowing_warning(name, "the engine's type of that name")
        .label(format!("`: {}` now means this", name.text))
        .hint("give it another name; by custom, a type's starts with a capital");
    Some(warning)
}

fn shadowing_warning(name: &Name, hidden: &str) -> Diagnostic {
    Diagnostic::new(Code::HidesName, name.span, format!("this `{}` hides {hidden}", name.text))
}

fn hides_inherited_warning(name: &Name, inherited: Span) -> Diagnostic {
    shadowing_warning(name, "an inherited one")
        .label("your entities' code gets this instead")
        .secondary_label(inherited, "the inherited one")
}

/// Whether a value of this type could be assigned to the engine's variable of this name.
fn can_assign_to_engine_field(model: &Model, name: &str, ty: &Ty) -> bool {
    let Some(id) = Model::engine_field(name) else { return false };
    let field = &model[id];
    let converts = *ty == Ty::INT && field.ty == Ty::FLOAT;
    (model.is_assignable(ty, &field.ty) || converts) && field.access != Access::ReadOnly
}

/// Returns the part of a declaration before its `=`, such as `var weight: float`. A parameter has
/// none.
fn declaration_head(model: &Model, name: Span) -> Option<Span> {
    const KEYWORDS: [&str; 4] = ["var", "flag", "const", "let"];
    let text = &model.sources.file(name.file).text;
    let before_name = text[..name.start].trim_end();
    let before_keyword = KEYWORDS.iter().find_map(|keyword| before_name.strip_suffix(keyword))?;
    let (annotation, _) = text[name.end..].split_once('=')?;
    Some(Span::new(name.file, before_keyword.len()..name.end + annotation.trim_end().len()))
}

/// Whether a local is declared by a plain `let`, and not by `if let`, a loop or a parameter list.
fn is_let_statement(model: &Model, name: Span) -> bool {
    let Some(head) = declaration_head(model, name) else { return false };
    !model.sources.file(head.file).line_up_to(head.start).trim_end().ends_with("if")
}

/// Whether a name is that of a value which only tests have, such as `ticks`.
fn is_test_property(name: &str) -> bool {
    TEST_BUILTINS.iter().any(|builtin| builtin.is_property && builtin.name == name)
}

/// Whether the moveset has a test or a `test fn` that can see what `owner` declares.
fn is_visible_to_tests(model: &Model, owner: Owner) -> bool {
    if owner.action.is_some() {
        return false;
    }
    model.all::<Routine>().any(|(_, routine)| {
        let is_in_scope = owner.entity.is_none() || owner.entity == routine.owner.entity;
        routine.is_test_only && model.is_in_moveset(routine.name.span) && is_in_scope
    })
}

/// Lists the members of each library entity that one of the moveset's entities builds on directly.
fn inherited_members(model: &Model) -> impl Iterator<Item = &Members> {
    model.all::<Entity>().filter_map(|(_, entity)| {
        let base = &model[entity.base?];
        let inherits_from_library =
            model.is_in_moveset(entity.name.span) && !model.is_in_moveset(base.name.span);
        inherits_from_library.then_some(&base.members)
    })
}
