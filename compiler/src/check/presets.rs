//! Checks a `preset`, which is a named set of a hitbox's arguments, and expands it where it is used.

use passframe_runtime::builtins::{self, Builtin};

use super::Scope;
use crate::context::COMPLETION_MARKER;
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Arguments, Expr, ExprKind};
use crate::model::{Constant, Definition, Id, NamedValue, Scalar, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, Argument, Name};

/// The name of the argument that gives a preset to a call.
pub(super) const PRESET: &str = "preset";

impl Scope<'_, '_, '_> {
    /// Checks the arguments of a `preset` declaration as those of `hitbox`, with none required.
    pub(super) fn check_preset(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Expr {
        // An argument that is still being typed has no name yet, and must reach the completions.
        let mut finished = arguments
            .iter()
            .filter(|argument| self.quote(argument.value.span) != COMPLETION_MARKER);
        if let Some(unnamed) = finished.find(|argument| argument.name.is_none()) {
            let message = "each argument of a preset needs a name";
            let error = Diagnostic::new(Code::WrongArgument, unnamed.value.span, message);
            return self.fail(error.hint("write it as in `preset heavy(damage: 14, base: 60)`"));
        }
        let hitbox = builtins::find("hitbox").expect("the engine has `hitbox`");
        self.in_preset = true;
        let may_omit_any = true;
        let Some(checked) = self.check_builtin_arguments(hitbox, name, arguments, may_omit_any)
        else {
            return Expr::broken(span);
        };
        let mut types = Vec::new();
        let mut scalars = Vec::new();
        for (index, value) in checked {
            let Some(constant) = value.constant() else { return Expr::broken(span) };
            scalars.extend_from_slice(constant);
            types.push((hitbox.parameters[index].name, value.ty));
        }
        Expr::new(ExprKind::Constant(scalars), Ty::Preset(types), span)
    }

    /// Returns the arguments that a preset holds for a builtin, or `None` after an error. Those that
    /// the builtin lacks are left out, so one preset can serve both `hitbox` and `throw`.
    pub(super) fn expand_preset(
        &mut self,
        builtin: &Builtin,
        preset: &ast::Expr,
    ) -> Option<Arguments> {
        let id = self.resolve_preset(preset)?;
        self.checker.evaluate_constant(id, Some(preset.span));
        let Constant { ty: Ty::Preset(types), value, .. } = &self.model()[id] else { return None };
        let mut arguments = Arguments::new();
        let mut remaining = value.as_slice();
        for (name, ty) in types {
            let (scalars, rest) = remaining.split_at(ty.word_count());
            remaining = rest;
            if let Some(index) =
                builtin.parameters.iter().position(|parameter| parameter.name == *name)
            {
                let kind = ExprKind::Constant(scalars.to_vec());
                arguments.push((index, Expr::new(kind, ty.clone(), preset.span)));
            }
        }
        for (_, argument) in &arguments {
            self.check_preset_bone(argument);
        }
        Some(arguments)
    }

    /// Reports a preset's bone if the rig of the entity that uses the preset lacks it.
    fn check_preset_bone(&mut self, argument: &Expr) {
        if argument.ty == Ty::BONE
            && let Some([Scalar::Name(bone)]) = argument.constant()
            && self.rig().is_some_and(|rig| rig.bone_names().all(|name| name != bone))
            && !self.has_incomplete_rig()
        {
            let message = format!("this preset names the bone `{bone}`, which the rig lacks");
            let error = Diagnostic::new(Code::UnknownAsset, argument.span, message);
            self.report(error.hint("add the bone to the rig, or use another preset"));
        }
    }

    fn resolve_preset(&mut self, preset: &ast::Expr) -> Option<Id<Constant>> {
        let name = match &preset.kind {
            ast::ExprKind::Broken => return None,
            ast::ExprKind::Name(name) => name.clone(),
            _ => self.quote(preset.span).to_owned(),
        };
        let definition = |id| Definition::Value(NamedValue::Constant(id));
        self.offer_completions(&name, |scope| scope.visible_presets().map(definition).collect());
        let found = self.visible_presets().find(|&id| self.model()[id].name.text == name);
        if let Some(id) = found {
            self.record_name_ref(preset.span, definition(id));
        } else if !self.suppresses_unknown_name(&name) {
            let names = self.visible_presets().map(|id| self.model()[id].name.text.as_str());
            let error = Diagnostic::new(
                Code::UnknownName,
                preset.span,
                format!("there is no preset `{name}`"),
            )
            .label("not found")
            .hint("declare one as in `preset heavy(damage: 14)`, and name it without quotes")
            .maybe_hint(did_you_mean(&name, names));
            self.report(error);
        }
        found
    }

    fn visible_presets(&self) -> impl Iterator<Item = Id<Constant>> {
        self.variable_names().filter_map(|name| match self.variable_definition(name)? {
            Definition::Value(NamedValue::Constant(id)) if self.model()[id].keyword == PRESET => {
                Some(id)
            }
            _ => None,
        })
    }
}

/// Builds the error for a preset's name where a value is needed.
pub(super) fn preset_as_value_error(name: &Name, span: Span) -> Diagnostic {
    let name = &name.text;
    Diagnostic::new(Code::WrongType, span, format!("`{name}` is a preset, and not a value")).hint(
        format!("give it to `hitbox` or `throw` by name, as in `hitbox(id: 0, preset: {name})`"),
    )
}
