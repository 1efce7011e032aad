//! Values: literals, arrays, and the parts of things.

use super::Scope;
use crate::diagnostic::wording::{did_you_mean, suggest_choices};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Expr, ExprKind};
use crate::model::*;
use crate::resolve::unknown_entity;
use crate::source::Span;
use crate::syntax::ast::{self, Name};
use passframe_runtime::builtins::{self, ENGINE_FIELDS, WHO_PARAMETER};

impl Scope<'_, '_, '_> {
    /// `wanted` guides what names and literals mean. The result may still be of another type.
    pub(super) fn expression(&mut self, source: &ast::Expr, wanted: Option<&Ty>) -> Expr {
        use ast::ExprKind as Written;
        let span = source.span;
        match &source.kind {
            Written::Broken => Expr::broken(span),
            Written::None => Expr::scalar(Scalar::None, Ty::None, span),
            Written::Bool(value) => Expr::scalar(Scalar::Bool(*value), Ty::BOOL, span),
            Written::Int(value) => self.int(*value, span),
            Written::Float(value) if !value.is_finite() => self.fail(Diagnostic::new(
                Code::OutOfRange,
                span,
                "this number is too large for a `float`",
            )),
            Written::Float(value) => Expr::scalar(Scalar::Float(*value), Ty::FLOAT, span),
            Written::Str(text) => Expr::scalar(Scalar::Name(text.clone()), Ty::STRING, span),
            Written::Name(name) => self.name(name, span, wanted),
            Written::Vec(parts) => {
                let parts = parts.iter().map(|part| self.expect(part, &Ty::FLOAT)).collect();
                join(parts, Ty::VEC, span)
            }
            Written::Array(items) => self.array(items, span, wanted),
            Written::ArrayRepeat(parts) => self.repeated(parts, span, wanted),
            Written::Not(operand) => self.not(operand, span),
            Written::Negate(operand) => match operand.kind {
                Written::Int(value) => self.int(-value, span),
                _ => self.negate(operand, span),
            },
            Written::Binary(operator, operands) => self.operation(*operator, operands, span),
            Written::Cast(handle, kind) => self.narrow(handle, kind, span),
            Written::Field(of, part) => self.part(of, part, span),
            Written::Index(parts) => self.index(parts, span),
            Written::Call(name, arguments) => self.call(name, arguments, span),
            Written::MethodCall(name) => self.fail(
                Diagnostic::new(
                    Code::NoSuchPart,
                    name.span,
                    "a function cannot be called with a `.`",
                )
                .hint(format!(
                    "write just `{}(…)`; to make another entity act, set one of its variables",
                    name.text
                )),
            ),
        }
    }

    /// Checks what must give a value, of any type.
    pub(super) fn value(&mut self, source: &ast::Expr, wanted: Option<&Ty>) -> Expr {
        let value = self.expression(source, wanted);
        if value.ty != Ty::Void {
            return value;
        }
        let error = Diagnostic::new(Code::WrongType, value.span, "a value is needed here");
        self.fail(
            error
                .label("this gives no value")
                .hint("a function that gives one says so: `fn name() -> int`"),
        )
    }

    fn int(&mut self, value: i64, span: Span) -> Expr {
        let Ok(value) = i32::try_from(value) else {
            let error =
                Diagnostic::new(Code::OutOfRange, span, "this number is too large for an `int`");
            return self.fail(error.hint(format!(
                "an `int` goes from {} to {}",
                i32::MIN,
                i32::MAX
            )));
        };
        Expr::scalar(Scalar::Int(value), Ty::INT, span)
    }

    fn array(&mut self, sources: &[ast::Expr], span: Span, wanted: Option<&Ty>) -> Expr {
        let given = item_of(wanted);
        let mut ty = given.cloned();
        let mut items = Vec::new();
        for source in sources {
            let item = self.value(source, ty.as_ref().filter(|ty| **ty != Ty::None));
            // With no type given, take the widest: `[1, 2.5]` is of floats.
            let wider = |ty: &Ty| {
                (ty, &item.ty) == (&Ty::INT, &Ty::FLOAT) || self.model().is_assignable(ty, &item.ty)
            };
            if let (Some(Ty::EntityKind(_)), Ty::EntityKind(_)) = (&ty, &item.ty) {
                ty = Some(Ty::EntityKind(None));
            } else if given.is_none()
                && ty.as_ref().is_none_or(|ty| *ty != Ty::Unknown && wider(ty))
            {
                ty = Some(item.ty.clone());
            }
            items.push(item);
        }
        let ty = ty.unwrap_or(Ty::Unknown);
        let items: Vec<_> = items.into_iter().map(|item| self.convert(item, &ty)).collect();
        let ty = self.array_of(ty, items.len(), span);
        join(items, ty, span)
    }

    fn repeated(
        &mut self,
        [item, length]: &[ast::Expr; 2],
        span: Span,
        wanted: Option<&Ty>,
    ) -> Expr {
        let item = match item_of(wanted) {
            Some(ty) => self.expect(item, ty),
            None => self.value(item, None),
        };
        let Some(length) = self.array_length(length) else { return Expr::broken(span) };
        match (self.array_of(item.ty.clone(), length, span), item.constant()) {
            (Ty::Unknown, _) => Expr::broken(span),
            (ty, Some(words)) => {
                Expr::new(ExprKind::Constant(vec![words.to_vec(); length].concat()), ty, span)
            }
            (ty, None) => Expr::new(ExprKind::Repeated(Box::new(item)), ty, span),
        }
    }

    fn narrow(&mut self, handle: &ast::Expr, kind: &Name, span: Span) -> Expr {
        let handle = self.expression(handle, Some(&Ty::Entity(None)));
        if !self.model().is_assignable(&handle.ty, &Ty::Entity(None)) {
            let hint = "`as` asks what kind an entity is; to make a number whole, use `round(…)`";
            return self.fail(self.mismatch(&handle, &Ty::Entity(None)).hint(hint));
        }
        match self.checker.context.find_type(kind) {
            Some(NamedType::Entity(id)) if !handle.is_broken() => {
                let narrowed = Expr::new(
                    ExprKind::Narrow(Box::new(handle), Some(id)),
                    Ty::Entity(Some(id)),
                    span,
                );
                self.not_constant(span).unwrap_or(narrowed)
            }
            _ if handle.is_broken()
                || self.checker.context.suppresses_unknown_name(&kind.text, None) =>
            {
                Expr::broken(span)
            }
            _ => {
                let hint = did_you_mean(&kind.text, self.model().top_level_names(|top| &top.types));
                self.fail(unknown_entity(kind).maybe_hint(hint))
            }
        }
    }

    fn part(&mut self, of: &ast::Expr, part: &Name, span: Span) -> Expr {
        if let ast::ExprKind::Name(name) = &of.kind
            && !self.is_variable(name)
            && let Some(ty) = self.model().find_top_level(|top| &top.types, name)
        {
            self.mention(of.span, Definition::Type(ty));
            return self.part_of_type(ty, part, span);
        }
        let of = self.value(of, None);
        self.offer(&part.text, |scope| match of.ty {
            Ty::VEC => ["x", "y"].map(Definition::Keyword).into(),
            Ty::Array(..) => vec![Definition::Keyword("length")],
            Ty::Entity(kind) => scope.parts_of(kind),
            _ => Vec::new(),
        });
        match (&of.ty, &part.text[..]) {
            (Ty::Unknown, _) => Expr::broken(span),
            (&Ty::VEC, "x") => slice(of, 0, Ty::FLOAT, span),
            (&Ty::VEC, "y") => slice(of, 1, Ty::FLOAT, span),
            (&Ty::Array(_, length), "length") => {
                Expr::scalar(Scalar::Int(length as i32), Ty::INT, span)
            }
            (&Ty::Entity(kind), _) => self.through_handle(of, kind, part, span),
            (ty, _) => {
                let hint = match *ty {
                    Ty::VEC => "a `vec` has `x` and `y`",
                    Ty::Array(..) => "an array has a `length`, and items such as `[0]`",
                    _ => "only a `vec`, an array and a handle have parts",
                };
                self.fail(no_part(&self.model().describe_type(ty), part).hint(hint))
            }
        }
    }

    /// `Mode.calm`, or `Mallet.MAX_AMMO`.
    fn part_of_type(&mut self, ty: NamedType, part: &Name, span: Span) -> Expr {
        let parts = |model: &Model| -> Vec<(String, Definition)> {
            match ty {
                NamedType::Enum(id) => model[id]
                    .members
                    .keys()
                    .map(|name| (name.clone(), Definition::EnumMember(id, name.clone())))
                    .collect(),
                NamedType::Entity(id) => {
                    let constants = model[id]
                        .members
                        .values
                        .iter()
                        .filter(|value| matches!(value.1, NamedValue::Constant(_)));
                    constants
                        .map(|(name, &value)| (name.clone(), Definition::Value(value)))
                        .collect()
                }
            }
        };
        self.checker.context.offer_completions(&part.text, |model| {
            parts(model).into_iter().map(|each| each.1).collect()
        });
        self.mention(
            part.span,
            parts(self.model()).into_iter().find(|each| each.0 == part.text).map(|each| each.1),
        );
        let model = self.model();
        let error = no_part(&format!("`{}`", model.type_name(ty).text), part);
        let error = match ty {
            NamedType::Enum(id) if model[id].members.contains_key(&part.text) => {
                return Expr::scalar(Scalar::Name(part.text.clone()), Ty::Enum(id), span);
            }
            NamedType::Enum(id) => error.maybe_hint(suggest_choices(&part.text, model[id].members.keys().map(String::as_str))),
            NamedType::Entity(id) => match model[id].members.values.get(&part.text) {
                Some(&NamedValue::Constant(constant)) => return self.constant(constant, span),
                _ => error.hint(format!(
                    "only its constants go by its name; reach a variable by a handle, as in `owner as {}`",
                    model[id].name.text
                )),
            },
        };
        if self.excuses(&part.text) { Expr::broken(span) } else { self.fail(error) }
    }

    pub(super) fn constant(&mut self, id: Id<Constant>, span: Span) -> Expr {
        self.checker.evaluate(id, Some(span));
        match &self.model()[id] {
            Constant { ty: Ty::Unknown, .. } => Expr::broken(span),
            Constant { ty, value, .. } => {
                Expr::new(ExprKind::Constant(value.clone()), ty.clone(), span)
            }
        }
    }

    fn through_handle(
        &mut self,
        handle: Expr,
        kind: Option<Id<Entity>>,
        part: &Name,
        span: Span,
    ) -> Expr {
        let member =
            kind.and_then(|kind| self.model()[kind].members.values.get(&part.text)).copied();
        let member = member.or(Model::engine_field(&part.text).map(NamedValue::Field));
        self.mention(part.span, member.map(Definition::Value));
        let model = self.model();
        let members = kind.map(|kind| &model[kind].members.values);
        match member {
            Some(NamedValue::Constant(constant)) => self.constant(constant, span),
            Some(NamedValue::Field(field)) => {
                let read = Expr::new(
                    ExprKind::ForeignField(Box::new(handle), field),
                    model[field].ty.clone(),
                    span,
                );
                self.not_constant(span).unwrap_or(read)
            }
            None if let Some(asked) =
                builtins::find(&part.text).filter(|it| it.is_property && self.in_test()) =>
            {
                self.mention(part.span, Definition::Builtin(asked));
                let ty = asked.result.map_or(Ty::Void, Ty::from);
                Expr::new(ExprKind::Builtin(asked, vec![(&WHO_PARAMETER, handle)]), ty, span)
            }
            None if self.checker.context.suppresses_unknown_name(&part.text, kind) => {
                Expr::broken(span)
            }
            None => {
                let known = members.into_iter().flat_map(NameMap::keys).map(String::as_str);
                let has_it = model
                    .all::<Entity>()
                    .find(|(_, entity)| entity.members.values.contains_key(&part.text));
                let narrowing = has_it.map(|(_, entity)| {
                    let (handle, entity) = (self.quote(handle.span), &entity.name.text);
                    format!(
                        "check what it is first: `if let it = {handle} as {entity} {{ it.{} }}`",
                        part.text
                    )
                });
                let error = no_part(&model.describe_type(&handle.ty), part)
                    .maybe_hint(did_you_mean(
                        &part.text,
                        known.chain(ENGINE_FIELDS.iter().map(|field| field.name)),
                    ))
                    .maybe_hint(narrowing);
                self.fail(error)
            }
        }
    }

    fn index(&mut self, [array, index]: &[ast::Expr; 2], span: Span) -> Expr {
        let (array, index) = (self.value(array, None), self.expect(index, &Ty::INT));
        let (item, length) = match &array.ty {
            Ty::Array(item, length) if !index.is_broken() => ((**item).clone(), *length),
            Ty::Array(..) | Ty::Unknown => return Expr::broken(span),
            other => {
                let found = self.model().describe_type(other);
                let error = Diagnostic::new(
                    Code::WrongType,
                    array.span,
                    format!("expected an array, found {found}"),
                );
                let hint =
                    (*other == Ty::VEC).then(|| "the parts of a `vec` are `.x` and `.y`".into());
                return self.fail(error.label(format!("this is {found}")).maybe_hint(hint));
            }
        };
        if self.within(&index, "an index into this array", 0.0, length as f32 - 1.0).is_none() {
            return Expr::broken(span);
        }
        match index.constant_int() {
            Some(index) => slice(array, index as usize * item.word_count(), item, span),
            None => Expr::new(ExprKind::Index(Box::new([array, index])), item, span),
        }
    }
}

fn item_of(array: Option<&Ty>) -> Option<&Ty> {
    match array? {
        Ty::Array(item, _) => Some(item),
        Ty::Unknown => array,
        _ => None,
    }
}

fn no_part(whole: &str, part: &Name) -> Diagnostic {
    Diagnostic::new(Code::NoSuchPart, part.span, format!("{whole} has no `{}`", part.text))
        .label("not found")
}

fn join(parts: Vec<Expr>, ty: Ty, span: Span) -> Expr {
    if ty == Ty::Unknown || parts.iter().any(Expr::is_broken) {
        return Expr::broken(span);
    }
    match parts.iter().map(Expr::constant).collect::<Option<Vec<_>>>() {
        Some(words) => Expr::new(ExprKind::Constant(words.concat()), ty, span),
        None => Expr::new(ExprKind::Aggregate(parts), ty, span),
    }
}

fn slice(whole: Expr, offset: usize, ty: Ty, span: Span) -> Expr {
    match whole.constant() {
        Some(words) => {
            Expr::new(ExprKind::Constant(words[offset..][..ty.word_count()].to_vec()), ty, span)
        }
        None => Expr::new(ExprKind::Projection(Box::new(whole), offset), ty, span),
    }
}
