//! What a moveset declares, and then never names.

use std::collections::BTreeSet;

use passframe_runtime::builtins::{ENGINE_FIELDS, Hook};
use passframe_runtime::well_known::{FIGHTER, FIGHTER_SUBACTIONS, METER, VICTORY};

use crate::context::Context;
use crate::diagnostic::wording::closest_match;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::*;
use crate::rig::Rig;
use crate::source::Span;

pub(super) fn check(context: &Context) -> Vec<Diagnostic> {
    let model = &context.model;
    // What hides an inherited name has been warned of as that.
    let warned = context.diagnostics.iter().map(Diagnostic::span);
    let uses = context.mentions.iter().filter_map(|mention| {
        Some(
            model
                .declaration_spans(&mention.definition)
                .filter(|declared| declared.latest != mention.span)?
                .original,
        )
    });
    let used: BTreeSet<_> = uses.chain(warned).chain(used_by_game(model)).collect();

    let remove = || "remove it".to_owned();
    let mut declared: Vec<(&str, Span, String)> = Vec::new();
    declared.extend(context.let_name_spans.iter().map(|&span| ("value", span, remove())));
    declared.extend(
        model.all::<Constant>().map(|(_, constant)| ("constant", constant.name.span, remove())),
    );
    let functions = model.all::<Function>().filter(|each| each.1.overridden.is_none());
    for (_, Function { name, .. }) in functions {
        let hint = match Hook::from_name(&name.text) {
            Some(_) => format!("for the engine to run it, write `on {} {{ … }}`", name.text),
            None => "call it, or remove it".into(),
        };
        declared.push(("function", name.span, hint));
    }
    let is_new = |span: Span| model.is_in_moveset(span) && !used.contains(&span);
    for (_, field) in model.all::<Field>() {
        if let Some(span) = field.span.filter(|&span| is_new(span)) {
            declared.push((
                "variable",
                span,
                meant_as_setting(model, field).unwrap_or_else(remove),
            ));
        }
    }
    for (_, Action { name, entity, .. }) in
        model.all::<Action>().filter(|a| a.1.overridden.is_none() && is_new(a.1.name.span))
    {
        let inherited =
            model[*entity].base.into_iter().flat_map(|base| model[base].members.actions.keys());
        declared.push(("action", name.span, way_in(&name.text, "action", "goto", inherited)));
    }
    for (_, Subaction { name, entity, .. }) in
        model.all::<Subaction>().filter(|s| !s.1.is_override && is_new(s.1.name.span))
    {
        let inherited =
            model[*entity].base.into_iter().flat_map(|base| model[base].members.subactions.keys());
        let hint = match closest_match(&name.text, [VICTORY]) {
            Some(meant) => format!("for the game to play it on a win, call it `{meant}`"),
            None => way_in(&name.text, "subaction", "play", inherited),
        };
        declared.push(("subaction", name.span, hint));
    }

    declared.extend(art(model).filter(|each| is_new(each.1)));

    let unused = declared.into_iter().filter(|each| is_new(each.1));
    let warnings = unused.filter_map(|(sort, span, hint)| {
        let name = Some(model.sources.text(span)).filter(|name| !name.starts_with('_'))?;
        let warning =
            Diagnostic::new(Code::Unused, span, format!("the {sort} `{name}` is never used"));
        Some(warning.hint(format!("{hint}; to keep it for later, start its name with `_`")))
    });
    warnings.collect()
}

/// The declarations that the game finds by their names.
fn used_by_game(model: &Model) -> Vec<Span> {
    let mut used = Vec::new();
    for (id, entity) in model.all::<Entity>() {
        if let Some(&NamedValue::Field(meter)) = entity.members.values.get(METER)
            && model[meter].ty.is_number()
        {
            used.extend(model[meter].span);
        }
        if model.inheritance_chain(id).any(|base| model[base].name.text == FIGHTER) {
            let played =
                FIGHTER_SUBACTIONS.iter().filter_map(|it| entity.members.subactions.get(*it));
            used.extend(played.map(|&subaction| model[model[subaction].original].name.span));
        }
    }
    used
}

/// Bones and colours are left out, since they show whether or not anything names them.
fn art(model: &Model) -> impl Iterator<Item = (&str, Span, String)> {
    let of_rigs = model.all::<Rig>().flat_map(|(_, rig)| &rig.declarations).filter_map(
        |((sort, name), versions)| {
            let hint = match sort {
                AssetKind::Pose => format!("use it in a key, as in `key 1: {name}`, or remove it"),
                // A subaction plays the animation of its name in whatever rig an heir wears.
                AssetKind::Animation
                    if model
                        .all::<Subaction>()
                        .all(|(_, each)| each.animation.as_ref() != Some(name)) =>
                {
                    format!("give it to a subaction, as in `animation: \"{name}\"`, or remove it")
                }
                _ => return None,
            };
            Some((sort.name(), versions.original, hint))
        },
    );
    let rigs = model.own.rigs.values().map(|&rig| &model[rig].name);
    let rigs = rigs.map(|name| {
        ("rig", name.span, format!("give it to an entity with `rig = {}`, or remove it", name.text))
    });
    let particles =
        model.particles.iter().filter(|(name, _)| !model.standard_particles.contains(*name));
    let particles = particles.map(|(name, &span)| {
        ("particle", span, format!("show it with `particle(\"{name}\")`, or remove it"))
    });
    let shot = model.library.types.get("Projectile").map(|&shot| model.type_name(shot).span);
    let shots = model.all::<Entity>().filter(move |&(id, _)| {
        model.inheritance_chain(id).skip(1).any(|base| Some(model[base].name.span) == shot)
    });
    let shots = shots.map(|(_, Entity { name, .. })| {
        ("projectile", name.span, format!("fire it with `spawn({})`, or remove it", name.text))
    });
    of_rigs.chain(rigs).chain(particles).chain(shots)
}

/// A move that nothing starts is often a slot whose name is slightly off.
fn way_in<'a>(
    name: &str,
    sort: &str,
    change: &str,
    inherited: impl Iterator<Item = &'a String>,
) -> String {
    match closest_match(name, inherited.map(String::as_str)) {
        Some(slot) => format!(
            "to replace `{slot}`, write `override {sort} {slot}`; or start it with `{change} {name}`"
        ),
        None => format!("start it with `{change} {name}`, or remove it"),
    }
}

/// `var wieght = 120` was meant to change an inherited variable.
fn meant_as_setting(model: &Model, field: &Field) -> Option<String> {
    let base = model[field.owner.entity?].base.map(|base| &model[base].members.values);
    let inherited = base.into_iter().flat_map(|values| values.keys().map(String::as_str));
    let settings = inherited.chain(ENGINE_FIELDS.iter().map(|field| field.name));
    let meant = match &field.name[..] {
        exact @ "start" => exact,
        name => closest_match(name, settings)?,
    };
    Some(format!("to change `{meant}`, write `{meant} = …` with no `var`"))
}
