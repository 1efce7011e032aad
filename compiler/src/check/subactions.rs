//! Checks the header of each subaction: its parent, its length and its animation.
//!
//! A subaction is a timeline of frames, and its lists are the scripts that run along it. A variant,
//! written `subaction Name: Parent`, shares its parent's length and lists.

use passframe_runtime::bytecode::Timing;

use super::Checker;
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::Expr;
use crate::model::{AssetKind, Definition, Entity, Id, Model, Owner, Scalar, Subaction, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

/// The settings that a subaction takes, in positional order. None is required.
const SETTINGS: [(&str, Ty); 4] = [
    ("frames", Ty::INT),
    ("looping", Ty::BOOL),
    ("animation", Ty::STRING),
    ("fallback", Ty::STRING),
];

/// The checked values of the settings that a subaction was given.
struct Settings {
    frames: Option<Expr>,
    looping: Option<Expr>,
    animation: Option<Expr>,
    fallback: Option<Expr>,
    has_errors: bool,
}

impl Checker<'_, '_> {
    pub(super) fn check_subactions(&mut self, subactions: &[(Id<Subaction>, &ast::Subaction)]) {
        for &(id, syntax) in subactions {
            self.check_header(id, syntax);
        }
        // A parent can be declared after its variant, so every header is checked first.
        for &(id, syntax) in subactions {
            self.resolve_inherited_lists(id, syntax);
        }
    }

    fn check_header(&mut self, id: Id<Subaction>, syntax: &ast::Subaction) {
        let Some((parent, arguments)) = &syntax.header else { return };
        let Subaction { entity, is_override, .. } = self.context.model[id];
        if let Some(parent) = parent {
            self.context.model[id].variant_of = self.resolve_parent(id, parent);
        }

        let mut settings = self.check_settings(entity, &syntax.name, arguments);
        let mut animation_length = None;
        if let Some(value) = &settings.animation
            && let Some([Scalar::Name(name)]) = value.constant()
        {
            animation_length = self.resolve_animation(entity, name, value.span);
            settings.has_errors |= animation_length.is_none();
            self.context.model[id].animation = Some(name.clone());
        }

        if let Some(value) = &settings.fallback
            && let Some([Scalar::Name(name)]) = value.constant()
        {
            self.resolve_animation(entity, name, value.span);
            self.context.model[id].fallback = Some(name.clone());
            if settings.animation.is_none() {
                let message = "a `fallback` needs an `animation` to stand in for";
                let error = Diagnostic::new(Code::MissingArgument, value.span, message);
                self.context
                    .report(error.hint("add `animation: \"…\"`, or name this one with that"));
            }
        }
        if let Some(parent) = parent {
            if let Some(value) = settings.frames.or(settings.looping) {
                self.context.report(variant_length_error(parent, value.span));
            }
            return;
        }
        let explicit_looping = settings.looping.as_ref().and_then(Expr::constant_bool);
        let looping = explicit_looping.unwrap_or(false);
        let timing = if let Some(frames) = settings.frames.as_ref().and_then(Expr::constant_int) {
            Timing::Fixed { frames: frames.cast_unsigned(), looping }
        } else if let Some(frames) = animation_length {
            Timing::Animation { frames, looping }
        } else if is_override || settings.has_errors {
            // An override keeps the length of what it replaces. After an error in the settings, a
            // missing length is not reported as another.
            Timing::Replaced { looping: explicit_looping }
        } else {
            self.context.report(no_length_error(&syntax.name));
            return;
        };
        self.context.model[id].timing = Some(timing);
    }

    /// Looks up the parent of a variant. One that names itself is a variant of the inherited
    /// subaction of that name.
    fn resolve_parent(&mut self, id: Id<Subaction>, name: &Name) -> Option<Id<Subaction>> {
        let model = &self.context.model;
        let entity = model[id].entity;
        let visible = &model[entity].members.subactions;
        let parent = if name.text == model[id].name.text
            && let Some(base) = model[entity].base
            && let Some(&inherited) = model[base].members.subactions.get(&name.text)
        {
            Some(inherited)
        } else {
            visible.get(&name.text).copied()
        };
        if parent.is_none() && !self.context.suppresses_unknown_name(&name.text, Some(entity)) {
            let message = format!("there is no subaction `{}`", name.text);
            let error = Diagnostic::new(Code::UnknownName, name.span, message)
                .label("not found")
                .hint("after the `:` comes the subaction whose lists this one shares")
                .maybe_hint(did_you_mean(&name.text, visible.keys().map(String::as_str)));
            self.context.report(error);
        }
        self.context.offer_completions(&name.text, |model| {
            model[entity].members.subactions.values().copied().map(Definition::Subaction).collect()
        });
        self.context.record_name_ref(name.span, parent.map(Definition::Subaction));
        parent
    }

    fn check_settings(
        &mut self,
        entity: Id<Entity>,
        subaction: &Name,
        arguments: &[ast::Argument],
    ) -> Settings {
        let optional_settings = SETTINGS.map(|(name, _)| (name, false));
        let (matched, all_matched) =
            self.context.match_settings(subaction, &optional_settings, arguments);
        let mut has_errors = !all_matched;
        let mut values: [Option<Expr>; SETTINGS.len()] = Default::default();
        for (index, value) in matched {
            let (_, ty) = &SETTINGS[index];
            let mut scope = self.scope(Owner::entity(entity));
            let value = scope.check_constant_as(value, ty, "a subaction's setting");
            // The range applies only to numbers, and `frames` is the only setting that is one.
            if value.is_broken()
                || !scope.check_range(&value, "`frames`", 1.0, limits::FRAMES as f32)
            {
                has_errors = true;
            }
            values[index] = Some(value);
        }
        let [frames, looping, animation, fallback] = values;
        Settings { frames, looping, animation, fallback, has_errors }
    }

    /// Looks up an animation in an entity's rig and returns its length in frames, or reports that
    /// there is no such animation.
    fn resolve_animation(&mut self, entity: Id<Entity>, name: &str, span: Span) -> Option<u32> {
        let rig_id = self.context.model[entity].rig;
        let definition = |model: &Model, name: &str| {
            model.asset_definition(rig_id.map(|id| &model[id]), AssetKind::Animation, name)
        };
        self.context.offer_completions(name, |model| {
            let Some(rig_id) = rig_id else { return Vec::new() };
            model[rig_id].animation_lengths.keys().map(|name| definition(model, name)).collect()
        });
        self.context.record_name_ref(span, definition(&self.context.model, name));

        let model = &self.context.model;
        if let Some(rig) = rig_id.map(|id| &model[id]) {
            if let Some(&length) = rig.animation_lengths.get(name) {
                return Some(length);
            }
            if rig.is_incomplete {
                return None;
            }
        }
        if !self.context.suppresses_unknown_name(name, Some(entity)) {
            self.context.report(unknown_animation_error(model, entity, name, span));
        }
        None
    }

    /// Finds the list that `super()` runs in each of a subaction's lists. If the subaction is a
    /// variant of itself, reports that and breaks the cycle instead.
    fn resolve_inherited_lists(&mut self, id: Id<Subaction>, syntax: &ast::Subaction) {
        let model = &mut self.context.model;
        let mut ancestors: Vec<_> = model.subaction_chain(model[id].entity, id).skip(1).collect();
        if ancestors.contains(&id)
            && let Some((Some(parent), _)) = &syntax.header
        {
            model[id].variant_of = None;
            self.context.report(variant_cycle_error(&syntax.name, parent));
            return;
        }

        // A subaction that is not a variant has only the lists that it writes, so nothing is
        // inherited from beyond the first such ancestor.
        if let Some(last) = ancestors.iter().position(|&id| model[id].variant_of.is_none()) {
            ancestors.truncate(last + 1);
        }
        for list in model[id].lists.clone() {
            let name = &model[list].name.text;
            let mut inherited = ancestors.iter().flat_map(|&ancestor| &model[ancestor].lists);
            let overridden = inherited.find(|&&other| model[other].name.text == *name).copied();
            model[list].overridden = overridden;
        }
    }
}

fn variant_length_error(parent: &Name, span: Span) -> Diagnostic {
    let message = format!("a variant has the length and the looping of `{}`", parent.text);
    Diagnostic::new(Code::VariantLength, span, message)
        .label("it cannot set its own")
        .hint(format!("remove this, or remove `: {}` and write the lists out", parent.text))
}

fn no_length_error(name: &Name) -> Diagnostic {
    Diagnostic::new(Code::NoLength, name.span, format!("`{}` has no length", name.text))
        .hint(format!("write `{}(frames: 20)`, or name an `animation`", name.text))
}

fn variant_cycle_error(name: &Name, parent: &Name) -> Diagnostic {
    Diagnostic::new(Code::Circular, parent.span, format!("`{}` is a variant of itself", name.text))
        .label(format!("this leads back to `{}`", name.text))
        .hint("one of them must have `frames` and lists of its own")
}

fn unknown_animation_error(
    model: &Model,
    entity: Id<Entity>,
    name: &str,
    span: Span,
) -> Diagnostic {
    let escaped = name.escape_debug();
    let Some(rig) = model[entity].rig.map(|id| &model[id]) else {
        let entity = &model[entity].name.text;
        let message = format!("`{entity}` has no rig, so it has no animation `{escaped}`");
        return Diagnostic::new(Code::UnknownAsset, span, message)
            .label("not found")
            .hint("give it one, as in `rig = Humanoid`");
    };
    let message = format!("the rig `{}` has no animation `{escaped}`", rig.name.text);
    Diagnostic::new(Code::UnknownAsset, span, message)
        .label("not found")
        .hint("add it to a rig of your own, or leave `animation` out for now")
        .maybe_hint(did_you_mean(name, rig.animation_lengths.keys().map(String::as_str)))
}
