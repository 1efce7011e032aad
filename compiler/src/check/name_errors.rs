//! The diagnostics for a bare name that is unknown, ambiguous, or shadows one of the engine's.

use super::Scope;
use super::completion::LITERAL_KEYWORDS;
use super::names::NamedLiteral;
use crate::diagnostic::wording::{
    backticked, did_you_mean, join_list, suggest_choices, with_article,
};
use crate::diagnostic::{Code, Diagnostic, foreign_name_hint};
use crate::model::tree::Expr;
use crate::model::{Field, Ty};
use crate::source::Span;

impl Scope<'_, '_, '_> {
    /// Reports a name that resolves to nothing, unless an earlier error may be the cause.
    /// `expected` is the unknown type if no type is expected.
    pub(super) fn report_unknown_name(&mut self, name: &str, span: Span, expected: &Ty) -> Expr {
        let is_bone = *expected == Ty::BONE;
        if (is_bone && self.has_incomplete_rig()) || self.suppresses_unknown_name(name) {
            return Expr::broken(span);
        }
        let noun = match *expected {
            Ty::BUTTON | Ty::ACTION | Ty::SUBACTION => expected.runtime_type().name().to_owned(),
            Ty::BONE => "bone".to_owned(),
            Ty::EntityKind(_) => "entity".to_owned(),
            Ty::Enum(_) => format!("{} called", backticked(self.model().format_type(expected))),
            _ => "variable or constant".to_owned(),
        };
        let declaration_hint = match *expected {
            Ty::ACTION | Ty::SUBACTION | Ty::EntityKind(_) => {
                format!("declare it with `{noun} {name}`")
            }
            _ => format!(
                "declare it: `let {name} = …` in this block, or `var {name} = …` in the entity"
            ),
        };
        let hint = self
            .misused_name_hint(name, expected)
            .or_else(|| foreign_name_hint(name))
            .or_else(|| self.spelling_hint(name, expected))
            .unwrap_or(declaration_hint);
        let code = if is_bone { Code::UnknownAsset } else { Code::UnknownName };
        let error = Diagnostic::new(code, span, format!("there is no {noun} `{name}`"));
        self.fail(error.label("not found").hint(hint))
    }

    /// Suggests a literal of the expected type or, failing that, a variable with a similar name.
    fn spelling_hint(&self, name: &str, expected: &Ty) -> Option<String> {
        let literals = self.literal_names(expected);
        let literal_hint = match expected {
            Ty::EntityKind(_) => did_you_mean(name, literals),
            _ => suggest_choices(name, literals),
        };
        literal_hint.or_else(|| did_you_mean(name, self.variable_names().chain(LITERAL_KEYWORDS)))
    }

    /// Explains a name that exists, but cannot be used as a value here: an asset without its
    /// quotes, a function without its brackets, or a field of another action or entity.
    fn misused_name_hint(&self, name: &str, expected: &Ty) -> Option<String> {
        if self.asset_names(expected).contains(&name) {
            let asset = with_article(expected.runtime_type().name());
            return Some(format!("{asset} is named in quotes: `\"{name}\"`"));
        }
        if self.find_callable(name).is_some() {
            return Some(format!(
                "`{name}` is a function: call it with brackets, as in `{name}(…)`"
            ));
        }

        let model = self.model();
        let (_, field) = model
            .all::<Field>()
            .find(|(_, field)| field.name == name && field.owner.entity.is_some())?;
        match field.owner.action {
            Some(action) if field.owner.entity == self.owner.entity => Some(format!(
                "the action `{}` has one, which only it can see; to share it, move it out to the \
                 entity",
                model[action].name.text
            )),
            Some(_) => None,
            None => {
                let entity = &model[field.owner.entity?].name.text;
                Some(format!(
                    "`{entity}` has one; reach it by a handle, as in \
                     `if let it = owner as {entity} {{ it.{name} }}`"
                ))
            }
        }
    }

    /// Builds the error for a name that is a literal of several types, where no type is expected.
    pub(super) fn ambiguous_name_error(
        &self,
        name: &str,
        span: Span,
        literals: &[NamedLiteral],
    ) -> Diagnostic {
        let model = self.model();
        let types =
            join_list(literals.iter().map(|literal| model.describe_type(&literal.ty)), "or");
        let example = model.format_type(&literals[0].ty);
        Diagnostic::new(Code::Ambiguous, span, format!("`{name}` could be {types}"))
            .hint(format!("say which with a type, as in `let it: {example} = {name}`"))
    }

    /// Builds the warning for a literal that shadows one of the engine's values. That happens only
    /// where no type is expected, so the warning is at the use and not at the declaration.
    pub(super) fn shadowed_engine_value_warning(
        &self,
        name: &str,
        span: Span,
        literal: &NamedLiteral,
    ) -> Diagnostic {
        let model = self.model();
        let message = format!("your own `{name}` hides the engine's value of that name here");
        let hint = match literal.ty {
            Ty::Enum(_) => format!(
                "if that is meant, write `{}.{name}`; if not, give the member another name",
                model.format_type(&literal.ty)
            ),
            _ => "give your own another name".into(),
        };
        Diagnostic::new(Code::HidesName, span, message)
            .label(format!("this is {}", model.describe_type(&literal.ty)))
            .hint(hint)
    }
}
