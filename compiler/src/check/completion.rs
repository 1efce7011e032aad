//! Lists the completions that an editor offers in an expression.

use passframe_runtime::builtins::{self, ENGINE_FIELDS};

use super::Scope;
use crate::context::COMPLETION_MARKER;
use crate::model::{Definition, Entity, Id, Model, NamedValue, Ty};

const STATEMENT_KEYWORDS: [&str; 16] = [
    "at", "wait", "hold", "play", "pass", "goto", "let", "if", "else", "repeat", "for", "while",
    "loop", "break", "continue", "return",
];

pub(super) const LITERAL_KEYWORDS: [&str; 3] = ["true", "false", "none"];

impl Scope<'_, '_, '_> {
    /// Offers the result of `completions` to the editor, if `name` is the [`COMPLETION_MARKER`]
    /// that stands for the word at the cursor.
    pub(super) fn offer_completions(
        &mut self,
        name: &str,
        completions: impl FnOnce(&Self) -> Vec<Definition>,
    ) {
        if name == COMPLETION_MARKER {
            let completions = completions(self);
            self.checker.context.offer_completions(name, |_| completions);
        }
    }

    /// Lists the completions for a bare name.
    ///
    /// If the expected type has named values or assets, they are offered with just the variables of
    /// that type. Otherwise every variable, function and keyword is.
    pub(super) fn value_completions(&self, expected: Option<&Ty>) -> Vec<Definition> {
        let variables = self.variable_names().filter_map(|name| self.variable_definition(name));
        let mut completions = Vec::new();
        if let Some(ty) = expected {
            let names = self.literal_names(ty).into_iter().chain(self.asset_names(ty));
            completions.extend(names.filter_map(|name| self.literal_definition(name, ty)));
            if !completions.is_empty() {
                completions.extend(variables.filter(|variable| self.has_type(variable, ty)));
                return completions;
            }
        }

        completions.extend(variables);
        completions.extend(self.callable_completions());
        // A name that starts a statement is checked with no expected type.
        if expected.is_none() {
            completions.extend(STATEMENT_KEYWORDS.map(Definition::Keyword));
        }
        completions.extend(LITERAL_KEYWORDS.map(Definition::Keyword));
        completions
    }

    /// Returns whether a definition is a local, a field or a constant of exactly this type.
    fn has_type(&self, definition: &Definition, ty: &Ty) -> bool {
        match definition {
            Definition::Local(_, local_ty) => local_ty == ty,
            Definition::Value(NamedValue::Field(id)) => self.model()[*id].ty == *ty,
            Definition::Value(NamedValue::Constant(id)) => self.model()[*id].ty == *ty,
            _ => false,
        }
    }

    fn callable_completions(&self) -> Vec<Definition> {
        let mut names = Vec::new();
        if let Some(members) = self.entity_members() {
            let functions =
                if self.in_test() { &members.test_functions } else { &members.functions };
            names.extend(functions.keys().map(String::as_str));
        }
        names.extend(self.model().top_level_names(|top| &top.functions));
        names.extend(self.visible_builtins().map(|builtin| builtin.name));
        let callables = names.into_iter().filter_map(|name| self.find_callable(name));
        callables.map(Definition::from).collect()
    }

    /// Lists the completions for a string that names an asset of this type.
    pub(super) fn asset_completions(&self, ty: &Ty) -> Vec<Definition> {
        let names = self.asset_names(ty).into_iter();
        names.filter_map(|name| self.literal_definition(name, ty)).collect()
    }

    /// Lists the completions after the `.` that follows a value of this type.
    pub(super) fn field_completions(&self, ty: &Ty) -> Vec<Definition> {
        match *ty {
            Ty::VEC => vec![Definition::Keyword("x"), Definition::Keyword("y")],
            Ty::Array(..) => vec![Definition::Keyword("length")],
            Ty::Entity(entity) => self.entity_field_completions(entity),
            _ => Vec::new(),
        }
    }

    /// Lists what can be read through a handle, which is a reference to an entity. In a test, that
    /// includes the builtin properties.
    pub(super) fn entity_field_completions(&self, entity: Option<Id<Entity>>) -> Vec<Definition> {
        let mut completions = Vec::new();
        if let Some(entity) = entity {
            let values = self.model()[entity].members.values.values();
            completions.extend(values.copied().map(Definition::Value));
        }
        let engine_fields =
            ENGINE_FIELDS.iter().filter_map(|field| Model::engine_field(field.name));
        completions.extend(engine_fields.map(|id| Definition::Value(NamedValue::Field(id))));
        if self.in_test() {
            let properties = builtins::all().filter(|builtin| builtin.is_property);
            completions.extend(properties.map(Definition::Builtin));
        }
        completions
    }
}
