//! Noting what each name stands for, and what could stand where the cursor is.

use passframe_runtime::Button;
use passframe_runtime::builtins::ENGINE_FIELDS;
use passframe_runtime::bytecode::Type;

use super::Scope;
use super::calls::Callable;
use crate::context::COMPLETION_MARKER;
use crate::model::*;
use crate::source::Span;

const STATEMENTS: [&str; 16] = [
    "at", "wait", "hold", "play", "pass", "goto", "let", "if", "else", "repeat", "for", "while",
    "loop", "break", "continue", "return",
];

impl From<Callable> for Definition {
    fn from(callable: Callable) -> Definition {
        match callable {
            Callable::Function(id) => Definition::Function(id),
            Callable::Builtin(builtin) => Definition::Builtin(builtin),
        }
    }
}

impl Scope<'_, '_, '_> {
    pub(super) fn mention(&mut self, span: Span, target: impl Into<Option<Definition>>) {
        self.checker.context.record_mention(span, target);
    }

    pub(super) fn offer(&mut self, name: &str, choices: impl FnOnce(&Self) -> Vec<Definition>) {
        if name == COMPLETION_MARKER {
            let choices = choices(self);
            self.checker.context.offer_completions(name, |_| choices);
        }
    }

    /// What a name is where a value of this type is wanted, if it is one of the type's own.
    pub(super) fn of_type(&self, name: &str, ty: &Ty) -> Option<Definition> {
        let art = |sort| self.model().asset_definition(self.rig(), sort, name);
        Some(match *ty {
            Ty::BUTTON => Definition::Button(Button::named(name)?),
            Ty::ACTION => Definition::Action(*self.members()?.actions.get(name)?),
            Ty::SUBACTION => Definition::Subaction(*self.members()?.subactions.get(name)?),
            Ty::Enum(id) => Definition::EnumMember(id, name.into()),
            Ty::EntityKind(_) => {
                Definition::Type(self.model().find_top_level(|top| &top.types, name)?)
            }
            Ty::BONE => art(AssetKind::Bone),
            Ty::Primitive(Type::Sound) => art(AssetKind::Sound),
            Ty::Primitive(Type::Particle) => art(AssetKind::Particle),
            Ty::Primitive(Type::Palette) => art(AssetKind::Palette),
            Ty::Primitive(Type::Grade) => art(AssetKind::Grade),
            _ => return None,
        })
    }

    pub(super) fn assets_of(&self, ty: &Ty) -> Vec<Definition> {
        self.assets(ty).into_iter().filter_map(|name| self.of_type(name, ty)).collect()
    }

    /// A type with names of its own gets just those, and the variables that have that type.
    pub(super) fn values_for(&self, wanted: Option<&Ty>) -> Vec<Definition> {
        let own = wanted
            .into_iter()
            .flat_map(|ty| self.names_of(ty).into_iter().filter_map(|name| self.of_type(name, ty)));
        let mut all: Vec<_> =
            own.chain(wanted.into_iter().flat_map(|ty| self.assets_of(ty))).collect();
        let variables = self.variable_names().filter_map(|name| self.variable_target(name));
        if !all.is_empty() {
            let model = self.model();
            all.extend(variables.filter(|variable| match variable {
                Definition::Local(_, ty) => Some(ty) == wanted,
                Definition::Value(NamedValue::Field(id)) => Some(&model[*id].ty) == wanted,
                Definition::Value(NamedValue::Constant(id)) => Some(&model[*id].ty) == wanted,
                _ => false,
            }));
            return all;
        }

        let members = self.members().into_iter().flat_map(|members| match self.in_test() {
            true => members.test_functions.keys(),
            false => members.functions.keys(),
        });
        let calls =
            members.map(String::as_str).chain(self.model().top_level_names(|top| &top.functions));
        let calls = calls
            .chain(self.builtins().map(|builtin| builtin.name))
            .filter_map(|name| self.callable(name));
        all.extend(variables.chain(calls.map(Definition::from)));
        let statements = STATEMENTS.into_iter().filter(|_| wanted.is_none());
        all.extend(statements.chain(["true", "false", "none"]).map(Definition::Keyword));
        all
    }

    /// What can come after `handle.`
    pub(super) fn parts_of(&self, kind: Option<Id<Entity>>) -> Vec<Definition> {
        let declared =
            kind.into_iter().flat_map(|kind| self.model()[kind].members.values.values().copied());
        let of_engine = ENGINE_FIELDS
            .iter()
            .filter_map(|field| Model::engine_field(field.name))
            .map(NamedValue::Field);
        let asked = passframe_runtime::builtins::all()
            .filter(|builtin| builtin.is_property && self.in_test());
        declared
            .chain(of_engine)
            .map(Definition::Value)
            .chain(asked.map(Definition::Builtin))
            .collect()
    }
}
