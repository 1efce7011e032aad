//! What a bare name means.
//!
//! A moveset's own names always come before the library's and the engine's, whatever their sort.
//! That is what lets a release add names.

use passframe_runtime::Button;
use passframe_runtime::builtins::{Builtin, ENGINE_FIELDS};
use passframe_runtime::rig::ROOT;

use super::Scope;
use crate::diagnostic::wording::{
    backticked, did_you_mean, join_list, suggest_choices, with_article,
};
use crate::diagnostic::{Code, Diagnostic, foreign_name_hint};
use crate::model::tree::{Expr, ExprKind, LocalId};
use crate::model::*;
use crate::source::Span;

#[derive(Clone, Copy)]
enum Variable {
    Local(LocalId),
    Member(NamedValue),
    Property(&'static Builtin),
}

/// Something that is found by the type expected, such as a button or a subaction.
struct Named {
    ty: Ty,
    value: Scalar,
    own: bool,
}

impl Scope<'_, '_, '_> {
    /// The members of the entity whose code this is.
    pub(super) fn members(&self) -> Option<&Members> {
        self.owner.entity.map(|entity| &self.model()[entity].members)
    }

    /// Also tells whether the moveset declared it.
    fn variable(&self, name: &str) -> Option<(Variable, bool)> {
        if let Some(binding) = self.locals.iter().rfind(|binding| binding.name.text == name) {
            return Some((Variable::Local(binding.local), true));
        }
        let model = self.model();
        let nearest_first = [
            self.owner.action.and_then(|action| model[action].members.values.get(name)).copied(),
            self.members().and_then(|members| members.values.get(name)).copied(),
            model.find_top_level(|top| &top.constants, name).map(NamedValue::Constant),
            Model::engine_field(name).map(NamedValue::Field),
        ];
        let is_own = |value| model.value_span(value).is_some_and(|span| model.is_in_moveset(span));
        let member = nearest_first.into_iter().flatten().min_by_key(|&value| !is_own(value));
        let property =
            || self.builtins().find(|builtin| builtin.is_property && builtin.name == name);
        member
            .map(|value| (Variable::Member(value), is_own(value)))
            .or_else(|| Some((Variable::Property(property()?), false)))
    }

    pub(super) fn is_variable(&self, name: &str) -> bool {
        self.variable(name).is_some()
    }

    pub(super) fn variable_names(&self) -> impl Iterator<Item = &str> {
        let model = self.model();
        let action = self.owner.action.map(|action| &model[action].members);
        let members =
            action.into_iter().chain(self.members()).flat_map(|members| members.values.keys());
        (self.locals.iter().map(|binding| &binding.name.text).chain(members).map(String::as_str))
            .chain(model.top_level_names(|top| &top.constants))
            .chain(ENGINE_FIELDS.iter().map(|field| field.name))
            .chain(
                self.builtins().filter(|builtin| builtin.is_property).map(|builtin| builtin.name),
            )
    }

    pub(super) fn rig(&self) -> Option<&crate::rig::Rig> {
        self.owner.entity.and_then(|entity| self.model()[entity].rig).map(|rig| &self.model()[rig])
    }

    /// The names that a type has of its own.
    pub(super) fn names_of(&self, ty: &Ty) -> Vec<&str> {
        let model = self.model();
        match *ty {
            Ty::BUTTON => Button::ALL.iter().map(|button| button.name()).collect(),
            Ty::BONE => self.rig().map_or(vec![ROOT], |rig| rig.bone_names().collect()),
            Ty::ACTION => {
                self.members().iter().flat_map(|m| m.actions.keys()).map(String::as_str).collect()
            }
            Ty::SUBACTION => self
                .members()
                .iter()
                .flat_map(|m| m.subactions.keys())
                .map(String::as_str)
                .collect(),
            Ty::Enum(id) => model[id].members.keys().map(String::as_str).collect(),
            Ty::EntityKind(_) => model.top_level_names(|top| &top.types).collect(),
            _ => Vec::new(),
        }
    }

    fn named(&self, name: &str, ty: &Ty) -> Option<Named> {
        let model = self.model();
        let text = || Scalar::Name(name.into());
        let (ty, value, declared) = match *ty {
            Ty::BUTTON => Button::named(name).map(|_| (Ty::BUTTON, text(), None))?,
            Ty::BONE => self.names_of(ty).contains(&name).then(|| (Ty::BONE, text(), None))?,
            Ty::Enum(id) => model[id]
                .members
                .get(name)
                .map(|_| (Ty::Enum(id), text(), Some(&model[id].name)))?,
            Ty::ACTION => {
                let original = model[*self.members()?.actions.get(name)?].original;
                (Ty::ACTION, Scalar::Action(original), Some(&model[original].name))
            }
            Ty::SUBACTION => {
                let original = model[*self.members()?.subactions.get(name)?].original;
                (Ty::SUBACTION, Scalar::Subaction(original), Some(&model[original].name))
            }
            Ty::EntityKind(_) => match model.find_top_level(|top| &top.types, name)? {
                NamedType::Entity(id) => {
                    (Ty::EntityKind(Some(id)), Scalar::EntityKind(id), Some(&model[id].name))
                }
                NamedType::Enum(_) => return None,
            },
            _ => return None,
        };
        Some(Named { ty, value, own: declared.is_some_and(|name| model.is_in_moveset(name.span)) })
    }

    /// All that a name could be with no type to go by: the moveset's own, or else the others.
    fn named_anything(&self, name: &str) -> Vec<Named> {
        let enums = self.model().all::<Enum>().map(|(id, _)| Ty::Enum(id));
        let types = [Ty::ACTION, Ty::SUBACTION, Ty::EntityKind(None), Ty::BUTTON, Ty::BONE]
            .into_iter()
            .chain(enums);
        let mut found: Vec<_> = types.filter_map(|ty| self.named(name, &ty)).collect();
        if found.iter().any(|named| named.own) {
            found.retain(|named| named.own);
        }
        found
    }

    fn variable_type(&mut self, variable: Variable, used: Span) -> Ty {
        match variable {
            Variable::Local(local) => self.body.locals[local.0].clone(),
            Variable::Member(NamedValue::Field(field)) => self.model()[field].ty.clone(),
            Variable::Member(NamedValue::Constant(constant)) => {
                self.checker.evaluate(constant, Some(used));
                self.model()[constant].ty.clone()
            }
            Variable::Property(builtin) if builtin.name == "self" => Ty::Entity(self.owner.entity),
            Variable::Property(builtin) => builtin.result.map_or(Ty::Void, Ty::from),
        }
    }

    pub(super) fn name(&mut self, name: &str, span: Span, wanted: Option<&Ty>) -> Expr {
        self.offer(name, |scope| scope.values_for(wanted));
        let by_type = wanted.and_then(|ty| self.named(name, ty));
        let variable = self.variable(name);
        if let Some(named) = by_type {
            // A variable wins only if it has that very type. One whose value this is has none yet.
            let rival = variable.filter(|&(variable, own)| {
                let defining = matches!(variable, Variable::Member(NamedValue::Constant(id)) if self.checker.evaluating.contains(&id));
                (own || !named.own) && !defining
            });
            return match rival
                .filter(|&(rival, _)| Some(&self.variable_type(rival, span)) == wanted)
            {
                Some((variable, _)) => self.read(variable, span),
                None => self.named_value(name, named, span),
            };
        }
        if let Some((variable, true)) = variable {
            return self.read(variable, span);
        }

        let mut found = self.named_anything(name);
        match (variable, &found[..]) {
            (Some((variable, _)), _)
                if !found.iter().any(|named| named.own) || wanted.is_some() =>
            {
                self.read(variable, span)
            }
            _ if wanted == Some(&Ty::Unknown) => Expr::broken(span),
            (_, []) => self.unknown(name, span, wanted),
            // With a type wanted, the caller reports that this is not it.
            (_, [_, ..]) if wanted.is_some() && self.excuses(name) => Expr::broken(span),
            (_, [_, _, ..]) if wanted.is_none() => self.fail(self.ambiguous(name, span, &found)),
            (Some((hidden, _)), _) if self.is_engines(hidden) => {
                self.report(self.hides_engine_value(name, span, &found[0]));
                self.named_value(name, found.remove(0), span)
            }
            _ => self.named_value(name, found.remove(0), span),
        }
    }

    fn is_engines(&self, variable: Variable) -> bool {
        match variable {
            Variable::Local(_) => false,
            Variable::Member(value) => self.model().value_span(value).is_none(),
            Variable::Property(_) => true,
        }
    }

    /// An enum member, a move or an entity hides a value of the engine's only where no type is
    /// expected, so the warning is given there and not at its declaration.
    fn hides_engine_value(&self, name: &str, span: Span, named: &Named) -> Diagnostic {
        let model = self.model();
        let message = format!("your own `{name}` hides the engine's value of that name here");
        let hint = match named.ty {
            Ty::Enum(_) => format!(
                "if that is meant, write `{}.{name}`; if not, give the member another name",
                model.format_type(&named.ty)
            ),
            _ => "give your own another name".into(),
        };
        let label = format!("this is {}", model.describe_type(&named.ty));
        Diagnostic::new(Code::HidesName, span, message).label(label).hint(hint)
    }

    fn named_value(&mut self, name: &str, named: Named, span: Span) -> Expr {
        self.mention(span, self.of_type(name, &named.ty));
        Expr::scalar(named.value, named.ty, span)
    }

    fn target(&self, variable: Variable) -> Option<Definition> {
        Some(match variable {
            Variable::Local(local) => {
                let binding = self.locals.iter().rfind(|binding| binding.local == local)?;
                Definition::Local(binding.name.span, self.body.locals[local.0].clone())
            }
            Variable::Member(value) => Definition::Value(value),
            Variable::Property(builtin) => Definition::Builtin(builtin),
        })
    }

    pub(super) fn variable_target(&self, name: &str) -> Option<Definition> {
        self.target(self.variable(name)?.0)
    }

    fn read(&mut self, variable: Variable, span: Span) -> Expr {
        self.mention(span, self.target(variable));
        let kind = match variable {
            Variable::Member(NamedValue::Constant(constant)) => {
                return self.constant(constant, span);
            }
            Variable::Local(local) => ExprKind::Local(local),
            Variable::Member(NamedValue::Field(field)) if self.unset.contains(&field) => {
                let message = format!("`{}` has no value yet", self.model()[field].name);
                let hint = "an action's variables get their values in the order written";
                return self.fail(Diagnostic::new(Code::Circular, span, message).hint(hint));
            }
            Variable::Member(NamedValue::Field(field)) => ExprKind::Field(field),
            Variable::Property(builtin) => ExprKind::Builtin(builtin, Vec::new()),
        };
        let ty = self.variable_type(variable, span);
        self.not_constant(span).unwrap_or(Expr::new(kind, ty, span))
    }

    fn ambiguous(&self, name: &str, span: Span, found: &[Named]) -> Diagnostic {
        let model = self.model();
        let could_be = join_list(found.iter().map(|named| model.describe_type(&named.ty)), "or");
        let hint = format!(
            "say which with a type, as in `let it: {} = {name}`",
            model.format_type(&found[0].ty)
        );
        Diagnostic::new(Code::Ambiguous, span, format!("`{name}` could be {could_be}")).hint(hint)
    }

    fn unknown(&mut self, name: &str, span: Span, wanted: Option<&Ty>) -> Expr {
        let lost_rig = wanted == Some(&Ty::BONE) && self.rig().is_some_and(|rig| rig.incomplete);
        if lost_rig || self.excuses(name) {
            return Expr::broken(span);
        }
        let wanted = wanted.unwrap_or(&Ty::Unknown);
        let (mut error_code, mut hint) =
            (Code::UnknownName, suggest_choices(name, self.names_of(wanted)));
        let sort = match *wanted {
            Ty::BUTTON | Ty::ACTION | Ty::SUBACTION => wanted.runtime_type().name().to_owned(),
            Ty::BONE => {
                error_code = Code::UnknownAsset;
                "bone".to_owned()
            }
            Ty::EntityKind(_) => {
                hint = did_you_mean(name, self.names_of(wanted));
                "entity".to_owned()
            }
            Ty::Enum(_) => format!("{} called", backticked(self.model().format_type(wanted))),
            _ => "variable or constant".to_owned(),
        };
        let hint = self
            .not_a_value_here(name, wanted)
            .or_else(|| foreign_name_hint(name))
            .or(hint)
            .or_else(|| did_you_mean(name, self.variable_names().chain(["true", "false", "none"])));
        let hint = hint.unwrap_or_else(|| match *wanted {
            Ty::ACTION | Ty::SUBACTION | Ty::EntityKind(_) => {
                format!("declare it with `{sort} {name}`")
            }
            _ => format!(
                "declare it: `let {name} = …` in this block, or `var {name} = …` in the entity"
            ),
        });
        let error = Diagnostic::new(error_code, span, format!("there is no {sort} `{name}`"));
        self.fail(error.label("not found").hint(hint))
    }

    /// A hint for a name that exists, but not as a value here.
    fn not_a_value_here(&self, name: &str, wanted: &Ty) -> Option<String> {
        let model = self.model();
        if self.assets(wanted).contains(&name) {
            return Some(format!(
                "{} is named in quotes: `\"{name}\"`",
                with_article(wanted.runtime_type().name())
            ));
        }
        if self.callable(name).is_some() {
            return Some(format!(
                "`{name}` is a function: call it with brackets, as in `{name}(…)`"
            ));
        }
        let (_, field) = model
            .all::<Field>()
            .find(|(_, field)| field.name == name && field.owner.entity.is_some())?;
        match (field.owner, self.owner.entity) {
            (Owner { action: Some(action), entity }, here) if entity == here => Some(format!(
                "the action `{}` has one, which only it can see; to share it, move it out to the entity",
                model[action].name.text
            )),
            (Owner { action: None, entity: Some(entity) }, _) => {
                let entity = &model[entity].name.text;
                Some(format!(
                    "`{entity}` has one; reach it by a handle, as in `if let it = owner as {entity} {{ it.{name} }}`"
                ))
            }
            _ => None,
        }
    }
}
