//! Checks the signatures of functions and actions, and that each override matches its original.

use std::sync::Arc;

use super::{Checker, Scope};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Action, Function, Id, Model, Owner, Parameter, Signature, Ty};
use crate::syntax::ast::{self, Name};

impl Checker<'_, '_> {
    /// Checks a function's signature. An override inherits the defaults that it does not restate.
    pub(super) fn check_function_signature(&mut self, id: Id<Function>, syntax: &ast::Function) {
        let Some((parameters, result)) = &syntax.signature else { return };
        let Function { routine, overridden, .. } = self.context.model[id];
        let owner = self.context.model[routine].owner;
        let mut signature = self.scope(owner).check_signature(parameters, result.as_ref());

        let model = &self.context.model;
        if let Some(overridden) = overridden
            && let Function { name, signature: Some(inherited), .. } = &model[overridden]
        {
            if !have_same_types(&signature, inherited) {
                let error = override_differs_error(model, &syntax.name, name, inherited);
                self.context.diagnostics.push(error);
            }
            for (parameter, inherited) in signature.parameters.iter_mut().zip(&inherited.parameters)
            {
                if parameter.default.is_none() {
                    parameter.default = inherited.default.clone();
                }
            }
        }
        self.context.model[id].signature = Some(Arc::new(signature));
    }

    /// Checks an action's parameters, and gives their types to the fields that hold them. An
    /// override always has the signature of the original.
    pub(super) fn check_action_signature(&mut self, id: Id<Action>, syntax: &ast::Action) {
        let Action { entity, original, .. } = self.context.model[id];
        if original != id {
            self.context.model[id].signature = self.context.model[original].signature.clone();
        }
        let Some(parameters) = &syntax.parameters else { return };
        let signature = self.scope(Owner::entity(entity)).check_signature(parameters, None);
        if original != id {
            self.check_restated_parameters(&syntax.name, signature, original);
            return;
        }

        let model = &mut self.context.model;
        let fields = model[id].parameters.clone();
        for (field, parameter) in fields.into_iter().zip(&signature.parameters) {
            model[field].ty = parameter.ty.clone();
        }
        model[id].signature = Some(Arc::new(signature));
    }

    /// Checks that an overriding action either leaves its parameters out or repeats the original's.
    fn check_restated_parameters(
        &mut self,
        name: &Name,
        restated: Signature,
        original: Id<Action>,
    ) {
        let model = &self.context.model;
        let Some(inherited) = &model[original].signature else { return };
        if restated.parameters.is_empty() {
            return;
        }
        let mut pairs = restated.parameters.iter().zip(&inherited.parameters);
        let is_renamed = pairs.any(|(new, old)| new.name.text != old.name.text);
        if is_renamed || !have_same_types(&restated, inherited) {
            let error = override_differs_error(model, name, &model[original].name, inherited);
            self.context.report(error);
        }
        // The new names were never declared, so their uses would each be a second error.
        if is_renamed {
            let names = restated.parameters.into_iter().map(|parameter| parameter.name.text);
            self.context.suppressed_names.extend(names);
        }
    }
}

impl Scope<'_, '_, '_> {
    fn check_signature(
        &mut self,
        parameters: &[ast::Parameter],
        result: Option<&ast::Type>,
    ) -> Signature {
        let mut checked: Vec<Parameter> = Vec::new();
        for parameter in parameters {
            let Name { text, span } = &parameter.name;
            if let Some(first) = checked.iter().find(|earlier| earlier.name.text == *text) {
                self.report(Diagnostic::duplicate("a parameter", text, *span, first.name.span));
            }
            checked.push(self.check_parameter(parameter));
        }
        let result = result.map_or(Ty::Void, |annotation| self.resolve_type(annotation));
        Signature { parameters: checked, result }
    }

    fn check_parameter(&mut self, parameter: &ast::Parameter) -> Parameter {
        let name = &parameter.name;
        let ty = if let Some(annotation) = &parameter.ty {
            self.resolve_type(annotation)
        } else {
            let message = format!("`{}` needs a type", name.text);
            let hint = format!("write it after the name, as in `{}: int`", name.text);
            self.report(Diagnostic::new(Code::TypeNeeded, name.span, message).hint(hint));
            Ty::Unknown
        };
        // A default with an error is kept as an empty value, so that calls may still leave it out.
        let default = parameter.default.as_ref().map(|default| {
            let value = self.check_constant_as(default, &ty, "a default");
            value.constant().unwrap_or_default().to_vec()
        });
        Parameter { name: name.clone(), ty, default }
    }
}

/// Returns whether two signatures take and return the same types. An override must, because it is
/// called in place of the original.
fn have_same_types(a: &Signature, b: &Signature) -> bool {
    let is_same = |a: &Ty, b: &Ty| a == b || *a == Ty::Unknown || *b == Ty::Unknown;
    a.parameters.len() == b.parameters.len()
        && a.parameters.iter().zip(&b.parameters).all(|(a, b)| is_same(&a.ty, &b.ty))
        && is_same(&a.result, &b.result)
}

fn override_differs_error(
    model: &Model,
    name: &Name,
    inherited_name: &Name,
    inherited: &Signature,
) -> Diagnostic {
    let parameters: Vec<_> = inherited
        .parameters
        .iter()
        .map(|parameter| format!("{}: {}", parameter.name.text, model.format_type(&parameter.ty)))
        .collect();
    let result = match &inherited.result {
        Ty::Void => String::new(),
        ty => format!(" -> {}", model.format_type(ty)),
    };
    let message = format!("this `{}` does not match the one that it overrides", name.text);
    Diagnostic::new(Code::OverrideDiffers, name.span, message)
        .secondary_label(inherited_name.span, "the inherited one")
        .hint(format!("write it as `{}({}){result}`", name.text, parameters.join(", ")))
}
