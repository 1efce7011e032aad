//! Warnings for what a moveset declares and never uses.

use std::collections::BTreeSet;

use passframe_runtime::builtins::{ENGINE_FIELDS, Hook};
use passframe_runtime::well_known::{
    FIGHTER, FIGHTER_SUBACTIONS, MAY_BE_KEPT, METER, PICTURES, VICTORY,
};

use crate::context::Context;
use crate::diagnostic::wording::closest_match;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{
    Action, AssetKind, Constant, Entity, Field, Function, Id, Model, NamedValue, Subaction,
};
use crate::rig::Rig;
use crate::source::Span;

const REMOVE_HINT: &str = "remove it";

pub(super) fn check(context: &Context) -> Vec<Diagnostic> {
    let mut lint =
        UnusedLint { model: &context.model, used: used_names(context), warnings: Vec::new() };
    for &span in &context.let_name_spans {
        lint.warn_if_unused("value", span, || REMOVE_HINT.into());
    }
    lint.check_members();
    lint.check_rig_contents();
    lint.check_top_level_art();
    lint.check_spawned_entities();
    lint.warnings
}

struct UnusedLint<'m> {
    model: &'m Model,
    /// The span of the name of each declaration that needs no warning.
    used: BTreeSet<Span>,
    warnings: Vec<Diagnostic>,
}

impl UnusedLint<'_> {
    /// Warns of the declaration whose name is at `span`, if it is the moveset's and is unused. A
    /// leading `_` marks a name as unused on purpose.
    fn warn_if_unused(&mut self, noun: &str, span: Span, hint: impl FnOnce() -> String) {
        if !self.model.is_in_moveset(span) || self.used.contains(&span) {
            return;
        }
        let name = self.model.sources.text(span);
        if name.starts_with('_') {
            return;
        }
        let warning =
            Diagnostic::new(Code::Unused, span, format!("the {noun} `{name}` is never used"))
                .hint(format!("{}; to keep it for later, start its name with `_`", hint()));
        self.warnings.push(warning);
    }

    /// Checks constants, functions, variables, actions and subactions. An override is never unused.
    fn check_members(&mut self) {
        let model = self.model;
        for (_, constant) in model.all::<Constant>() {
            let name = &constant.name.text;
            let (noun, hint) = match constant.keyword {
                "command" => (
                    "command",
                    format!("test it with `take({name})` in `override fn try_commands()`"),
                ),
                "preset" => {
                    ("preset", format!("give it to a hitbox with `preset: {name}`, or remove it"))
                }
                _ => ("constant", REMOVE_HINT.into()),
            };
            self.warn_if_unused(noun, constant.name.span, || hint);
        }
        for (_, function) in model.all::<Function>() {
            if function.overridden.is_none() {
                self.warn_if_unused("function", function.name.span, || function_hint(function));
            }
        }
        for (_, field) in model.all::<Field>() {
            if let Some(span) = field.span {
                self.warn_if_unused("variable", span, || variable_hint(model, field));
            }
        }
        for (_, action) in model.all::<Action>() {
            if action.overridden.is_none() {
                self.warn_if_unused("action", action.name.span, || action_hint(model, action));
            }
        }
        for (_, subaction) in model.all::<Subaction>() {
            if !subaction.is_override {
                let span = subaction.name.span;
                self.warn_if_unused("subaction", span, || subaction_hint(model, subaction));
            }
        }
    }

    /// Checks poses and animations. Bones and colours show whether or not anything names them.
    fn check_rig_contents(&mut self) {
        let model = self.model;
        for ((kind, name), spans) in model.all::<Rig>().flat_map(|(_, rig)| &rig.declarations) {
            let hint = match kind {
                AssetKind::Pose => format!("use it in a key, as in `key 1: {name}`, or remove it"),
                AssetKind::Animation if PICTURES.contains(&name.as_str()) => continue,
                AssetKind::Animation if !is_played_by_a_subaction(model, name) => {
                    format!("give it to a subaction, as in `animation: \"{name}\"`, or remove it")
                }
                _ => continue,
            };
            self.warn_if_unused(kind.name(), spans.original, || hint);
        }
    }

    /// Checks rigs and particles. A particle that replaces a standard one needs no use of its own.
    fn check_top_level_art(&mut self) {
        let model = self.model;
        for &rig in model.moveset.rigs.values() {
            let name = &model[rig].name;
            self.warn_if_unused("rig", name.span, || {
                format!("give it to an entity with `rig = {}`, or remove it", name.text)
            });
        }
        for (name, &span) in &model.particles {
            if !model.standard_particles.contains(name) {
                self.warn_if_unused("particle", span, || {
                    format!("show it with `particle(\"{name}\")`, or remove it")
                });
            }
        }
    }

    /// Checks the projectiles, items and statuses, which are of no use unless something makes them.
    fn check_spawned_entities(&mut self) {
        let model = self.model;
        for (id, Entity { name, .. }) in model.all::<Entity>() {
            let text = &name.text;
            let (noun, hint) = if model.is_built_on(id, "Projectile") {
                ("projectile", format!("fire it with `spawn({text})`"))
            } else if model.is_built_on(id, "Item") {
                ("item", format!("make one with `spawn({text})`"))
            } else if model.is_built_on(id, "Status") {
                ("status", format!("give it to a hitbox with `inflicts: {text}`"))
            } else {
                continue;
            };
            self.warn_if_unused(noun, name.span, || format!("{hint}, or remove it"));
        }
    }
}

/// Collects the spans of the declared names that need no warning.
fn used_names(context: &Context) -> BTreeSet<Span> {
    let model = &context.model;
    let mut used = BTreeSet::new();
    for mention in &context.name_refs {
        // A mention is any place where a name is written. A declaration is one too, but not a use.
        if let Some(spans) = model.declaration_spans(&mention.definition)
            && spans.latest != mention.span
        {
            used.insert(spans.original);
        }
    }
    // A name that already has a warning, such as for hiding another, gets no second one.
    used.extend(context.diagnostics.iter().map(Diagnostic::span));
    for (id, _) in model.all::<Entity>() {
        add_names_used_by_game(model, id, &mut used);
    }
    used
}

/// Adds the members of an entity that the game looks up by name.
fn add_names_used_by_game(model: &Model, entity: Id<Entity>, used: &mut BTreeSet<Span>) {
    let members = &model[entity].members;
    if let Some(&NamedValue::Field(meter)) = members.values.get(METER)
        && model[meter].ty.is_number()
        && let Some(span) = model[meter].span
    {
        used.insert(span);
    }
    if let Some(&NamedValue::Field(permission)) = members.values.get(MAY_BE_KEPT) {
        used.extend(model[permission].span);
    }
    if model.inheritance_chain(entity).any(|base| model[base].name.text == FIGHTER) {
        for &subaction in FIGHTER_SUBACTIONS.iter().filter_map(|&name| members.subactions.get(name))
        {
            let original = model[subaction].original;
            used.insert(model[original].name.span);
        }
    }
}

/// Whether any subaction plays an animation of this name. The rig does not matter, since an heir of
/// the subaction's entity may wear any rig.
fn is_played_by_a_subaction(model: &Model, animation: &str) -> bool {
    model.all::<Subaction>().any(|(_, subaction)| subaction.animation.as_deref() == Some(animation))
}

fn function_hint(function: &Function) -> String {
    let name = &function.name.text;
    match Hook::from_name(name) {
        Some(_) => format!("for the engine to run it, write `on {name} {{ … }}`"),
        None => "call it, or remove it".into(),
    }
}

fn variable_hint(model: &Model, field: &Field) -> String {
    match intended_setting(model, field) {
        Some(setting) => format!("to change `{setting}`, write `{setting} = …` with no `var`"),
        None => REMOVE_HINT.into(),
    }
}

/// Finds the setting that a declaration such as `var wieght = 120` was probably meant to change.
fn intended_setting<'m>(model: &'m Model, field: &Field) -> Option<&'m str> {
    let entity = field.owner.entity?;
    // `start` names an entity's first action. It is a setting but not a variable, so the search
    // below would miss it.
    if field.name == "start" {
        return Some("start");
    }
    let mut settings = Vec::new();
    if let Some(base) = model[entity].base {
        settings.extend(model[base].members.values.keys().map(String::as_str));
    }
    settings.extend(ENGINE_FIELDS.iter().map(|field| field.name));
    closest_match(&field.name, settings)
}

fn action_hint(model: &Model, action: &Action) -> String {
    let name = &action.name.text;
    let similar_inherited = model[action.entity].base.and_then(|base| {
        closest_match(name, model[base].members.actions.keys().map(String::as_str))
    });
    move_hint(name, "action", "goto", similar_inherited)
}

fn subaction_hint(model: &Model, subaction: &Subaction) -> String {
    let name = &subaction.name.text;
    if closest_match(name, [VICTORY]).is_some() {
        return format!("for the game to play it on a win, call it `{VICTORY}`");
    }
    let similar_inherited = model[subaction.entity].base.and_then(|base| {
        closest_match(name, model[base].members.subactions.keys().map(String::as_str))
    });
    move_hint(name, "subaction", "play", similar_inherited)
}

/// Words the hint for an action or a subaction that nothing starts. Often it was meant to override
/// an inherited one, and its name is misspelt.
fn move_hint(
    name: &str,
    keyword: &str,
    start_keyword: &str,
    similar_inherited: Option<&str>,
) -> String {
    let start_it = format!("start it with `{start_keyword} {name}`");
    match similar_inherited {
        Some(inherited) => {
            format!(
                "to replace `{inherited}`, write `override {keyword} {inherited}`; or {start_it}"
            )
        }
        None => format!("{start_it}, or remove it"),
    }
}
