//! Resolves a bare name in an expression.
//!
//! A name is either a [`Variable`], which is found by scope, or a [`NamedLiteral`], which is found
//! by the type that is expected. The moveset's names always come before the library's and the
//! engine's, whatever their kind, so that a release can add names without breaking a moveset.

use std::collections::BTreeSet;

use passframe_runtime::Button;
use passframe_runtime::builtins::{Builtin, ENGINE_FIELDS};
use passframe_runtime::bytecode::Type;
use passframe_runtime::rig::ROOT;

use super::Scope;
use super::presets::preset_as_value_error;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Expr, ExprKind, LocalId};
use crate::model::{
    AssetKind, Constant, Definition, Enum, Id, Model, NamedType, NamedValue, Scalar, Ty,
};
use crate::rig::Rig;
use crate::source::Span;

/// Something that a name can refer to whatever type is expected.
#[derive(Clone, Copy)]
enum Variable {
    Local(LocalId),
    /// A field or a constant.
    Value(NamedValue),
    /// A builtin that is read without brackets, such as `frame`.
    Property(&'static Builtin),
}

/// A constant that is written as a bare name, in a namespace that belongs to its type: a button, a
/// bone, an enum member, an action, a subaction or an entity.
pub(super) struct NamedLiteral {
    pub(super) ty: Ty,
    value: Scalar,
    /// Whether the moveset declares it, and not the library or the engine. A bone never counts.
    is_from_moveset: bool,
}

impl Scope<'_, '_, '_> {
    pub(super) fn check_name(&mut self, name: &str, span: Span, expected: Option<&Ty>) -> Expr {
        self.offer_completions(name, |scope| scope.value_completions(expected));
        let variable = self.find_variable(name);
        if let Some(expected) = expected
            && let Some(literal) = self.find_literal(name, expected)
        {
            if let Some(variable) = variable
                && self.takes_precedence(variable, &literal)
                && self.variable_type(variable, span) == *expected
            {
                return self.read_variable(variable, span);
            }
            return self.read_literal(name, literal, span);
        }
        // With no expected type, a variable of the library or the engine may yet lose to a literal
        // from the moveset.
        if let Some(variable) = variable
            && (expected.is_some() || self.is_from_moveset(variable))
        {
            return self.read_variable(variable, span);
        }

        match expected {
            Some(expected) => self.check_name_of_another_type(name, span, expected),
            None => self.check_name_without_expected_type(name, span, variable),
        }
    }

    /// Returns whether a variable of the expected type is chosen over a literal of the same name.
    fn takes_precedence(&self, variable: Variable, literal: &NamedLiteral) -> bool {
        // In `const Idle: action = Idle`, the constant has no value yet, so the action is meant.
        if let Variable::Value(NamedValue::Constant(constant)) = variable
            && self.checker.constants_in_progress.contains(&constant)
        {
            return false;
        }
        // The variable wins, unless only the literal is the moveset's.
        self.is_from_moveset(variable) || !literal.is_from_moveset
    }

    /// Resolves a name that is neither a variable nor a literal of the expected type. A literal of
    /// another type is returned as it is, so that the caller reports the mismatch.
    fn check_name_of_another_type(&mut self, name: &str, span: Span, expected: &Ty) -> Expr {
        if *expected == Ty::Unknown || self.suppresses_unknown_name(name) {
            return Expr::broken(span);
        }
        match self.find_literals_of_any_type(name).into_iter().next() {
            Some(literal) => self.read_literal(name, literal, span),
            None => self.report_unknown_name(name, span, expected),
        }
    }

    /// Resolves a name where no type is expected. `variable` is the library's or the engine's of
    /// that name, which only a literal from the moveset can shadow.
    fn check_name_without_expected_type(
        &mut self,
        name: &str,
        span: Span,
        variable: Option<Variable>,
    ) -> Expr {
        let mut literals = self.find_literals_of_any_type(name);
        if let Some(variable) = variable
            && !literals.iter().any(|literal| literal.is_from_moveset)
        {
            return self.read_variable(variable, span);
        }
        if literals.len() > 1 {
            return self.fail(self.ambiguous_name_error(name, span, &literals));
        }
        let Some(literal) = literals.pop() else {
            return self.report_unknown_name(name, span, &Ty::Unknown);
        };
        if variable.is_some_and(|shadowed| self.is_from_engine(shadowed)) {
            self.report(self.shadowed_engine_value_warning(name, span, &literal));
        }
        self.read_literal(name, literal, span)
    }

    /// Looks up a variable, from the innermost scope outwards. One from the moveset comes before
    /// one from the library or the engine, even if that is in a nearer scope.
    fn find_variable(&self, name: &str) -> Option<Variable> {
        if let Some(binding) = self.bindings.iter().rfind(|binding| binding.name.text == name) {
            return Some(Variable::Local(binding.local));
        }
        let model = self.model();
        let innermost_first = [
            self.owner.action.and_then(|action| model[action].members.values.get(name)).copied(),
            self.entity_members().and_then(|members| members.values.get(name)).copied(),
            model.find_top_level(|top| &top.constants, name).map(NamedValue::Constant),
            Model::engine_field(name).map(NamedValue::Field),
        ];
        let mut variables = innermost_first.into_iter().flatten().map(Variable::Value);
        let from_moveset = variables.clone().find(|&variable| self.is_from_moveset(variable));
        if let Some(variable) = from_moveset.or(variables.next()) {
            return Some(variable);
        }
        self.visible_builtins()
            .find(|builtin| builtin.is_property && builtin.name == name)
            .map(Variable::Property)
    }

    pub(super) fn is_variable(&self, name: &str) -> bool {
        self.find_variable(name).is_some()
    }

    /// Lists the name of every variable that is in scope.
    pub(super) fn variable_names(&self) -> impl Iterator<Item = &str> {
        let model = self.model();
        let mut names: Vec<_> =
            self.bindings.iter().map(|binding| binding.name.text.as_str()).collect();
        if let Some(action) = self.owner.action {
            names.extend(model[action].members.values.keys().map(String::as_str));
        }
        if let Some(members) = self.entity_members() {
            names.extend(members.values.keys().map(String::as_str));
        }
        names.extend(model.top_level_names(|top| &top.constants));
        names.extend(ENGINE_FIELDS.iter().map(|field| field.name));
        let properties = self.visible_builtins().filter(|builtin| builtin.is_property);
        names.extend(properties.map(|property| property.name));
        names.into_iter()
    }

    fn is_from_moveset(&self, variable: Variable) -> bool {
        let model = self.model();
        match variable {
            Variable::Local(_) => true,
            Variable::Value(value) => {
                model.value_span(value).is_some_and(|span| model.is_in_moveset(span))
            }
            Variable::Property(_) => false,
        }
    }

    fn is_from_engine(&self, variable: Variable) -> bool {
        match variable {
            Variable::Local(_) => false,
            Variable::Value(value) => self.model().value_span(value).is_none(),
            Variable::Property(_) => true,
        }
    }

    /// Returns a variable's type. A constant is evaluated first, on behalf of the name at `span`.
    fn variable_type(&mut self, variable: Variable, span: Span) -> Ty {
        match variable {
            Variable::Local(LocalId(index)) => self.body.locals[index].clone(),
            Variable::Value(NamedValue::Field(field)) => self.model()[field].ty.clone(),
            Variable::Value(NamedValue::Constant(constant)) => {
                self.checker.evaluate_constant(constant, Some(span));
                self.model()[constant].ty.clone()
            }
            Variable::Property(builtin) if builtin.name == "self" => Ty::Entity(self.owner.entity),
            Variable::Property(builtin) => Ty::result_of(builtin),
        }
    }

    /// Looks up a variable by name, and returns its definition.
    pub(super) fn variable_definition(&self, name: &str) -> Option<Definition> {
        self.definition_of(self.find_variable(name)?)
    }

    fn definition_of(&self, variable: Variable) -> Option<Definition> {
        match variable {
            Variable::Local(local @ LocalId(index)) => {
                let span = self.binding_of(local)?.name.span;
                Some(Definition::Local(span, self.body.locals[index].clone()))
            }
            Variable::Value(value) => Some(Definition::Value(value)),
            Variable::Property(builtin) => Some(Definition::Builtin(builtin)),
        }
    }

    fn read_variable(&mut self, variable: Variable, span: Span) -> Expr {
        self.record_name_ref(span, self.definition_of(variable));
        let kind = match variable {
            Variable::Value(NamedValue::Constant(id)) => return self.read_constant(id, span),
            Variable::Value(NamedValue::Field(id)) if self.uninitialized_fields.contains(&id) => {
                let message = format!("`{}` has no value yet", self.model()[id].name);
                let hint = "an action's variables get their values in the order written";
                return self.fail(Diagnostic::new(Code::Circular, span, message).hint(hint));
            }
            Variable::Value(NamedValue::Field(id)) => ExprKind::Field(id),
            Variable::Local(local) => ExprKind::Local(local),
            Variable::Property(builtin) => ExprKind::Builtin(builtin, Vec::new()),
        };
        let ty = self.variable_type(variable, span);
        self.reject_in_constant_context(Expr::new(kind, ty, span))
    }

    /// Returns the value of a constant, evaluating it first if that has not been done.
    pub(super) fn read_constant(&mut self, id: Id<Constant>, span: Span) -> Expr {
        self.checker.evaluate_constant(id, Some(span));
        let Constant { name, ty, value, .. } = &self.model()[id];
        if let Ty::Preset(_) = ty {
            return self.fail(preset_as_value_error(name, span));
        }
        if *ty == Ty::Unknown {
            return Expr::broken(span);
        }
        Expr::new(ExprKind::Constant(value.clone()), ty.clone(), span)
    }

    /// Lists the names in a type's namespace of literals. It is empty for a type that has none.
    pub(super) fn literal_names(&self, ty: &Ty) -> Vec<&str> {
        let model = self.model();
        match *ty {
            Ty::BUTTON => Button::ALL.iter().map(|button| button.name()).collect(),
            Ty::BONE => match self.rig() {
                Some(rig) => rig.bone_names().collect(),
                // A preset outside any entity may be for any rig. Each use of it checks the bone.
                None if self.in_preset => {
                    let rigs = model.all::<Rig>();
                    let names: BTreeSet<_> = rigs.flat_map(|(_, rig)| rig.bone_names()).collect();
                    names.into_iter().collect()
                }
                None => vec![ROOT],
            },
            Ty::ACTION if let Some(members) = self.entity_members() => {
                members.actions.keys().map(String::as_str).collect()
            }
            Ty::SUBACTION if let Some(members) = self.entity_members() => {
                members.subactions.keys().map(String::as_str).collect()
            }
            Ty::Enum(id) => model[id].members.keys().map(String::as_str).collect(),
            Ty::EntityKind(_) => model.top_level_names(|top| &top.types).collect(),
            _ => Vec::new(),
        }
    }

    /// Looks up a name in a type's namespace of literals.
    fn find_literal(&self, name: &str, ty: &Ty) -> Option<NamedLiteral> {
        let model = self.model();
        let literal = |ty, value, declaration: Option<Span>| {
            let is_from_moveset = declaration.is_some_and(|span| model.is_in_moveset(span));
            Some(NamedLiteral { ty, value, is_from_moveset })
        };
        match *ty {
            Ty::BUTTON if Button::named(name).is_some() => {
                literal(Ty::BUTTON, Scalar::Name(name.into()), None)
            }
            Ty::BONE if self.literal_names(ty).contains(&name) => {
                literal(Ty::BONE, Scalar::Name(name.into()), None)
            }
            Ty::Enum(id) if model[id].members.contains_key(name) => {
                literal(Ty::Enum(id), Scalar::Name(name.into()), Some(model[id].name.span))
            }
            Ty::ACTION => {
                let id = model[*self.entity_members()?.actions.get(name)?].original;
                literal(Ty::ACTION, Scalar::Action(id), Some(model[id].name.span))
            }
            Ty::SUBACTION => {
                let id = model[*self.entity_members()?.subactions.get(name)?].original;
                literal(Ty::SUBACTION, Scalar::Subaction(id), Some(model[id].name.span))
            }
            Ty::EntityKind(_) => {
                let NamedType::Entity(id) = model.find_top_level(|top| &top.types, name)? else {
                    return None;
                };
                literal(Ty::EntityKind(Some(id)), Scalar::EntityKind(id), Some(model[id].name.span))
            }
            _ => None,
        }
    }

    /// Returns every literal that has this name. If the moveset declares any, only those are kept.
    fn find_literals_of_any_type(&self, name: &str) -> Vec<NamedLiteral> {
        let built_in = [Ty::ACTION, Ty::SUBACTION, Ty::EntityKind(None), Ty::BUTTON, Ty::BONE];
        let enums = self.model().all::<Enum>().map(|(id, _)| Ty::Enum(id));
        let types = built_in.into_iter().chain(enums);
        let mut literals: Vec<_> = types.filter_map(|ty| self.find_literal(name, &ty)).collect();
        if literals.iter().any(|literal| literal.is_from_moveset) {
            literals.retain(|literal| literal.is_from_moveset);
        }
        literals
    }

    fn read_literal(&mut self, name: &str, literal: NamedLiteral, span: Span) -> Expr {
        self.record_name_ref(span, self.literal_definition(name, &literal.ty));
        Expr::scalar(literal.value, literal.ty, span)
    }

    /// Returns the definition of a named literal of type `ty`, or of an asset that a string names.
    pub(super) fn literal_definition(&self, name: &str, ty: &Ty) -> Option<Definition> {
        let model = self.model();
        let asset = |kind| model.asset_definition(self.rig(), kind, name);
        let definition = match *ty {
            Ty::BUTTON => Definition::Button(Button::named(name)?),
            Ty::ACTION => Definition::Action(*self.entity_members()?.actions.get(name)?),
            Ty::SUBACTION => Definition::Subaction(*self.entity_members()?.subactions.get(name)?),
            Ty::Enum(id) => Definition::EnumMember(id, name.into()),
            Ty::EntityKind(_) => Definition::Type(model.find_top_level(|top| &top.types, name)?),
            Ty::BONE => asset(AssetKind::Bone),
            Ty::Primitive(Type::Sound) => asset(AssetKind::Sound),
            Ty::Primitive(Type::Particle) => asset(AssetKind::Particle),
            Ty::Primitive(Type::Palette) => asset(AssetKind::Palette),
            Ty::Primitive(Type::Grade) => asset(AssetKind::Grade),
            _ => return None,
        };
        Some(definition)
    }
}
