//! Noting what each name stands for, and what could stand where the cursor is.

use passframe_runtime::Button;
use passframe_runtime::builtins::FIELDS;
use passframe_runtime::bytecode::Type;

use super::Scope;
use super::calls::Callable;
use crate::context::CURSOR;
use crate::model::*;
use crate::source::Span;

const STATEMENTS: [&str; 16] = [
    "at", "wait", "hold", "play", "pass", "goto", "let", "if", "else", "repeat", "for", "while",
    "loop", "break", "continue", "return",
];

impl From<Callable> for Target {
    fn from(callable: Callable) -> Target {
        match callable {
            Callable::Function(id) => Target::Function(id),
            Callable::Builtin(builtin) => Target::Builtin(builtin),
        }
    }
}

impl Scope<'_, '_, '_> {
    pub(super) fn mention(&mut self, span: Span, target: impl Into<Option<Target>>) {
        self.checker.context.mention(span, target);
    }

    pub(super) fn offer(&mut self, name: &str, choices: impl FnOnce(&Self) -> Vec<Target>) {
        if name == CURSOR {
            let choices = choices(self);
            self.checker.context.offer(name, |_| choices);
        }
    }

    /// What a name is where a value of this type is wanted, if it is one of the type's own.
    pub(super) fn of_type(&self, name: &str, ty: &Ty) -> Option<Target> {
        let art = |sort| self.model().art(self.rig(), sort, name);
        Some(match *ty {
            Ty::BUTTON => Target::Button(Button::named(name)?),
            Ty::ACTION => Target::Action(*self.members()?.actions.get(name)?),
            Ty::SUBACTION => Target::Subaction(*self.members()?.subactions.get(name)?),
            Ty::Enum(id) => Target::Member(id, name.into()),
            Ty::Kind(_) => Target::Type(self.model().top_level(|top| &top.types, name)?),
            Ty::BONE => art(Art::Bone),
            Ty::Plain(Type::Sound) => art(Art::Sound),
            Ty::Plain(Type::Particle) => art(Art::Particle),
            Ty::Plain(Type::Palette) => art(Art::Palette),
            Ty::Plain(Type::Grade) => art(Art::Grade),
            _ => return None,
        })
    }

    pub(super) fn assets_of(&self, ty: &Ty) -> Vec<Target> {
        self.assets(ty).into_iter().filter_map(|name| self.of_type(name, ty)).collect()
    }

    /// A type with names of its own gets just those, and the variables that have that type.
    pub(super) fn values_for(&self, wanted: Option<&Ty>) -> Vec<Target> {
        let own = wanted
            .into_iter()
            .flat_map(|ty| self.names_of(ty).into_iter().filter_map(|name| self.of_type(name, ty)));
        let mut all: Vec<_> =
            own.chain(wanted.into_iter().flat_map(|ty| self.assets_of(ty))).collect();
        let variables = self.variable_names().filter_map(|name| self.variable_target(name));
        if !all.is_empty() {
            let model = self.model();
            all.extend(variables.filter(|variable| match variable {
                Target::Local(_, ty) => Some(ty) == wanted,
                Target::Value(Value::Field(id)) => Some(&model[*id].ty) == wanted,
                Target::Value(Value::Constant(id)) => Some(&model[*id].ty) == wanted,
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
        all.extend(variables.chain(calls.map(Target::from)));
        let statements = STATEMENTS.into_iter().filter(|_| wanted.is_none());
        all.extend(statements.chain(["true", "false", "none"]).map(Target::Keyword));
        all
    }

    /// What can come after `handle.`
    pub(super) fn parts_of(&self, kind: Option<Id<Entity>>) -> Vec<Target> {
        let declared =
            kind.into_iter().flat_map(|kind| self.model()[kind].visible.values.values().copied());
        let of_engine =
            FIELDS.iter().filter_map(|field| Model::engine_field(field.name)).map(Value::Field);
        let asked =
            passframe_runtime::builtins::all().filter(|builtin| builtin.property && self.in_test());
        declared.chain(of_engine).map(Target::Value).chain(asked.map(Target::Builtin)).collect()
    }
}
