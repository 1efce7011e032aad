//! Checks `base.name`: a component of a `vec`, an array's length, a field that is read through a
//! handle (a reference to an entity), a member of an enum, or an entity's constant.

use passframe_runtime::builtins::{self, ENGINE_FIELDS, WHO_PARAMETER};

use super::Scope;
use super::expression::build_projection;
use crate::diagnostic::wording::{backticked, did_you_mean, suggest_choices};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Expr, ExprKind};
use crate::model::{Definition, Entity, Enum, Id, Model, NamedType, NamedValue, Scalar, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl Scope<'_, '_, '_> {
    pub(super) fn check_field_access(
        &mut self,
        base: &ast::Expr,
        field: &Name,
        span: Span,
    ) -> Expr {
        // The base is the name of a type, unless a variable of that name shadows it.
        if let ast::ExprKind::Name(name) = &base.kind
            && !self.is_variable(name)
            && let Some(ty) = self.model().find_top_level(|top| &top.types, name)
        {
            self.record_name_ref(base.span, Definition::Type(ty));
            return match ty {
                NamedType::Enum(id) => self.check_enum_member(id, field, span),
                NamedType::Entity(id) => self.check_entity_constant(id, field, span),
            };
        }

        let base = self.check_value(base, None);
        self.offer_completions(&field.text, |scope| scope.field_completions(&base.ty));
        match (&base.ty, field.text.as_str()) {
            (Ty::Unknown, _) => Expr::broken(span),
            (&Ty::VEC, "x") => build_projection(base, 0, Ty::FLOAT, span),
            (&Ty::VEC, "y") => build_projection(base, 1, Ty::FLOAT, span),
            (&Ty::Array(_, length), "length") => {
                Expr::scalar(Scalar::Int(length as i32), Ty::INT, span)
            }
            (&Ty::Entity(entity), _) => self.check_handle_field(base, entity, field, span),
            (ty, _) => {
                let hint = match *ty {
                    Ty::VEC => "a `vec` has `x` and `y`",
                    Ty::Array(..) => "an array has a `length`, and items such as `[0]`",
                    _ => "only a `vec`, an array and a handle have parts",
                };
                self.fail(no_field_error(&self.model().describe_type(ty), field).hint(hint))
            }
        }
    }

    /// Checks a qualified enum member, such as `Mode.calm`.
    fn check_enum_member(&mut self, id: Id<Enum>, name: &Name, span: Span) -> Expr {
        self.offer_completions(&name.text, |scope| {
            let members = scope.model()[id].members.keys();
            members.map(|member| Definition::EnumMember(id, member.clone())).collect()
        });
        let enumeration = &self.model()[id];
        if enumeration.members.contains_key(&name.text) {
            self.record_name_ref(name.span, Definition::EnumMember(id, name.text.clone()));
            return Expr::scalar(Scalar::Name(name.text.clone()), Ty::Enum(id), span);
        }
        if self.suppresses_unknown_name(&name.text) {
            return Expr::broken(span);
        }
        let hint = suggest_choices(&name.text, enumeration.members.keys().map(String::as_str));
        self.fail(no_field_error(&backticked(&enumeration.name.text), name).maybe_hint(hint))
    }

    /// Checks a constant that is qualified with its entity, such as `Mallet.MAX_AMMO`.
    fn check_entity_constant(&mut self, id: Id<Entity>, name: &Name, span: Span) -> Expr {
        self.offer_completions(&name.text, |scope| {
            let values = scope.model()[id].members.values.values().copied();
            let constants = values.filter(|value| matches!(value, NamedValue::Constant(_)));
            constants.map(Definition::Value).collect()
        });
        let entity = &self.model()[id];
        if let Some(&NamedValue::Constant(constant)) = entity.members.values.get(&name.text) {
            self.record_name_ref(name.span, Definition::Value(NamedValue::Constant(constant)));
            return self.read_constant(constant, span);
        }
        if self.suppresses_unknown_name(&name.text) {
            return Expr::broken(span);
        }
        let entity = &entity.name.text;
        let hint = format!(
            "only its constants go by its name; reach a variable by a handle, as in \
             `owner as {entity}`"
        );
        self.fail(no_field_error(&backticked(entity), name).hint(hint))
    }

    /// Checks `handle.name`, where `entity` is the handle's kind if that is known.
    fn check_handle_field(
        &mut self,
        handle: Expr,
        entity: Option<Id<Entity>>,
        name: &Name,
        span: Span,
    ) -> Expr {
        if let Some(value) = find_entity_value(self.model(), entity, &name.text) {
            self.record_name_ref(name.span, Definition::Value(value));
            return match value {
                NamedValue::Constant(constant) => self.read_constant(constant, span),
                NamedValue::Field(field) => {
                    let kind = ExprKind::ForeignField(Box::new(handle), field);
                    let ty = self.model()[field].ty.clone();
                    self.reject_in_constant_context(Expr::new(kind, ty, span))
                }
            };
        }
        // A test can also read another entity's builtin properties, as in `dummy.frame`.
        if self.in_test()
            && let Some(property) = builtins::find(&name.text)
            && property.is_property
        {
            self.record_name_ref(name.span, Definition::Builtin(property));
            let kind = ExprKind::Builtin(property, vec![(&WHO_PARAMETER, handle)]);
            return Expr::new(kind, Ty::result_of(property), span);
        }
        if self.checker.context.suppresses_unknown_name(&name.text, entity) {
            return Expr::broken(span);
        }
        self.fail(self.unknown_handle_field_error(&handle, entity, name))
    }

    fn unknown_handle_field_error(
        &self,
        handle: &Expr,
        entity: Option<Id<Entity>>,
        name: &Name,
    ) -> Diagnostic {
        let model = self.model();
        let error = no_field_error(&model.describe_type(&handle.ty), name);
        let field = &name.text;
        if builtins::find(field).is_some_and(|builtin| builtin.is_property) {
            return error.hint(format!(
                "only an entity itself can read its `{field}`; a handle reaches variables, so have \
                 that entity copy it into one"
            ));
        }
        let mut entities = model.all::<Entity>().map(|(_, entity)| entity);
        if let Some(other) = entities.find(|other| other.members.values.contains_key(field)) {
            let handle = self.quote(handle.span);
            let other = &other.name.text;
            return error.hint(format!(
                "check what it is first: `if let it = {handle} as {other} {{ it.{field} }}`"
            ));
        }
        error.maybe_hint(did_you_mean(field, entity_value_names(model, entity)))
    }
}

/// Looks up a field or a constant of an entity, or else one of the engine's fields. With no entity,
/// only the engine's are known.
pub(super) fn find_entity_value(
    model: &Model,
    entity: Option<Id<Entity>>,
    name: &str,
) -> Option<NamedValue> {
    let member = entity.and_then(|entity| model[entity].members.values.get(name));
    member.copied().or(Model::engine_field(name).map(NamedValue::Field))
}

/// Lists the names that [`find_entity_value`] can find.
pub(super) fn entity_value_names(model: &Model, entity: Option<Id<Entity>>) -> Vec<&str> {
    let mut names = Vec::new();
    if let Some(entity) = entity {
        names.extend(model[entity].members.values.keys().map(String::as_str));
    }
    names.extend(ENGINE_FIELDS.iter().map(|field| field.name));
    names
}

/// Builds the error for a name after a `.` that `base` lacks. `base` is a noun phrase.
fn no_field_error(base: &str, field: &Name) -> Diagnostic {
    Diagnostic::new(Code::NoSuchPart, field.span, format!("{base} has no `{}`", field.text))
        .label("not found")
}
