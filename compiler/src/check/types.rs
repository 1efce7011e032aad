//! Written types, and making a value the type that its place wants.

use passframe_runtime::builtins::STANDARD_SOUNDS;
use passframe_runtime::bytecode::Type;
use passframe_runtime::bytecode::{BinaryOp, UnaryOp};
use passframe_runtime::rig::{PLAIN, parse_color};

use super::Scope;
use crate::diagnostic::wording::{did_you_mean, suggest_choices};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::{Expr, ExprKind};
use crate::model::{Definition, NamedType, Scalar, Ty};
use crate::source::Span;
use crate::syntax::ast;

impl Scope<'_, '_, '_> {
    pub(super) fn written_type(&mut self, written: &ast::Type) -> Ty {
        let name = match written {
            ast::Type::Named(name) => name,
            ast::Type::Array(item, length) => {
                let item = self.written_type(item);
                return self
                    .array_length(length)
                    .map_or(Ty::Unknown, |n| self.array_of(item, n, length.span));
            }
        };
        self.offer(&name.text, |_| Ty::BUILT_IN.map(|ty| Definition::Keyword(ty.name())).into());
        let found = self.checker.context.find_type(name);
        let model = self.model();
        match found {
            Some(NamedType::Entity(entity)) => return Ty::Entity(Some(entity)),
            Some(NamedType::Enum(enumeration)) => return Ty::Enum(enumeration),
            None => {}
        }
        if let Some(ty) = Ty::BUILT_IN.into_iter().find(|ty| ty.name() == name.text) {
            return ty.into();
        }
        if !self.checker.context.suppresses_unknown_name(&name.text, None) {
            let known = Ty::BUILT_IN
                .iter()
                .map(|ty| ty.name())
                .chain(model.top_level_names(|top| &top.types));
            let error = Diagnostic::new(
                Code::UnknownName,
                name.span,
                format!("there is no type `{}`", name.text),
            )
            .label("not found")
            .hint("the common types are `int`, `float`, `bool`, `vec` and `string`")
            .maybe_hint(did_you_mean(&name.text, known));
            self.report(error);
        }
        Ty::Unknown
    }

    pub(super) fn array_length(&mut self, length: &ast::Expr) -> Option<usize> {
        let length = self.constantly("an array's length", |scope| scope.expect(length, &Ty::INT));
        self.within(&length, "an array's length", 1.0, limits::VALUE_WORDS as f32)?;
        usize::try_from(length.constant_int()?).ok()
    }

    pub(super) fn array_of(&mut self, item: Ty, length: usize, span: Span) -> Ty {
        if item == Ty::Unknown {
            return item;
        }
        if item.word_count() * length > limits::VALUE_WORDS {
            let error = Diagnostic::too_many(span, limits::VALUE_WORDS, "numbers in one array");
            self.report(error.hint("a `vec` counts as two"));
            return Ty::Unknown;
        }
        Ty::Array(Box::new(item), length)
    }

    /// Gives nothing if the value is a constant outside the range.
    pub(super) fn within(&mut self, value: &Expr, what: &str, least: f32, most: f32) -> Option<()> {
        let number = match value.constant() {
            Some(&[Scalar::Int(number)]) => f64::from(number),
            Some(&[Scalar::Float(number)]) => number.to_string().parse().unwrap_or_default(),
            _ => return Some(()),
        };
        if (f64::from(least)..=f64::from(most)).contains(&number) {
            return Some(());
        }
        let message = format!("{what} must be from {least} to {most}");
        self.report(
            Diagnostic::new(Code::OutOfRange, value.span, message)
                .label(format!("this is {number}")),
        );
        None
    }

    /// The type and the value of `name: type = value`.
    pub(super) fn binding(&mut self, binding: &ast::Binding) -> (Ty, Expr) {
        if let Some(written) = &binding.ty {
            let ty = self.written_type(written);
            let value = self.expect(&binding.value, &ty);
            return (ty, value);
        }
        let value = self.value(&binding.value, None);
        let mut innermost = &value.ty;
        while let Ty::Array(item, _) = innermost {
            innermost = item;
        }
        if *innermost != Ty::None {
            return (value.ty.clone(), value);
        }
        let name = &binding.name;
        let example = self.model().format_type(&value.ty).replace("none", "Fighter");
        let error =
            Diagnostic::new(Code::TypeNeeded, name.span, format!("`{}` needs a type", name.text))
                .label("`none` does not show what it will hold")
                .hint(format!("write the type after the name, as in `{}: {example}`", name.text));
        (Ty::Unknown, self.fail(error))
    }

    /// Checks a value whose type is known beforehand.
    pub(super) fn expect(&mut self, source: &ast::Expr, wanted: &Ty) -> Expr {
        let value = self.expression(source, Some(wanted));
        self.convert(value, wanted)
    }

    pub(super) fn convert(&mut self, value: Expr, wanted: &Ty) -> Expr {
        self.try_convert(value, wanted).unwrap_or_else(|error| self.fail(error))
    }

    pub(super) fn try_convert(&mut self, value: Expr, wanted: &Ty) -> Result<Expr, Diagnostic> {
        match (&value.ty, wanted, value.constant()) {
            (Ty::Unknown, ..) | (_, Ty::Unknown, _) => Ok(Expr::broken(value.span)),
            (&Ty::INT, &Ty::FLOAT, _) => {
                Ok(self.unary(UnaryOp::ToFloat, Ty::FLOAT, value.span, value))
            }
            (&Ty::STRING, Ty::Primitive(asset), Some([Scalar::Name(name)])) if asset.is_asset() => {
                self.offer(name, |scope| scope.assets_of(wanted));
                self.mention(value.span, self.of_type(name, wanted));
                self.check_asset(name, wanted, value.span)?;
                Ok(Expr { ty: wanted.clone(), ..value })
            }
            (found, ..) if self.model().is_assignable(found, wanted) => {
                Ok(Expr { ty: wanted.clone(), ..value })
            }
            _ => Err(self.mismatch(&value, wanted)),
        }
    }

    pub(super) fn assets(&self, ty: &Ty) -> Vec<&str> {
        let model = self.model();
        let (declared, given): (_, &[_]) = match ty.runtime_type() {
            Type::Sound => (Some(&model.sounds), STANDARD_SOUNDS),
            Type::Particle => return model.particles.keys().map(String::as_str).collect(),
            Type::Grade => (Some(&model.grades), &[]),
            Type::Palette => (self.rig().map(|rig| &rig.palettes), &[PLAIN]),
            _ => (None, &[]),
        };
        declared.into_iter().flatten().map(String::as_str).chain(given.iter().copied()).collect()
    }

    fn check_asset(&self, name: &str, ty: &Ty, span: Span) -> Result<(), Diagnostic> {
        if ty.runtime_type() == Type::Color {
            let error =
                Diagnostic::new(Code::WrongType, span, "a colour is six hex digits after a `#`");
            return parse_color(name).map(drop).ok_or(error.hint("for instance: \"#f2b632\""));
        }
        let lost_rig =
            ty.runtime_type() == Type::Palette && self.rig().is_some_and(|rig| rig.incomplete);
        if self.assets(ty).contains(&name)
            || lost_rig
            || self.checker.context.suppresses_unknown_name(name, None)
        {
            return Ok(());
        }
        let message = format!("there is no {} `{}`", ty.runtime_type().name(), name.escape_debug());
        let error = Diagnostic::new(Code::UnknownAsset, span, message).label("not found");
        let known = self.assets(ty);
        let nearest = suggest_choices(name, known.iter().copied());
        let shelf = &self.checker.context.media_store;
        Err(error.maybe_hint(shelf.asset_hint(ty.runtime_type(), name, &known, nearest)))
    }

    pub(super) fn mismatch(&self, value: &Expr, wanted: &Ty) -> Diagnostic {
        let (model, text) = (self.model(), self.quote(value.span));
        let found = model.describe_type(&value.ty);
        let hint = match (&value.ty, wanted) {
            (&Ty::FLOAT, &Ty::INT) => {
                let divides =
                    matches!(value.kind, ExprKind::Binary { op: BinaryOp::DivideFloat, .. })
                        || text.contains('/');
                let why = if divides {
                    "`/` always gives a `float`"
                } else {
                    "it must be a whole number"
                };
                Some(format!("{why}; round it, as in `round({text})`"))
            }
            (&(Ty::INT | Ty::FLOAT), &Ty::BOOL) if value.constant().is_some() => {
                Some("write `true` or `false`".into())
            }
            (&(Ty::INT | Ty::FLOAT), &Ty::BOOL) => Some(format!("compare it, as in `{text} > 0`")),
            (&Ty::BUTTON, &Ty::BOOL) => {
                Some(format!("ask about the button: `held({text})` or `take({text})`"))
            }
            (Ty::Entity(_), &Ty::BOOL) => {
                Some(format!("to see whether it is there, write `{text} != none`"))
            }
            (&(Ty::INT | Ty::FLOAT), &Ty::VEC) => {
                Some("a `vec` is written `(x, y)`, brackets and all".into())
            }
            (&Ty::ACTION, &Ty::SUBACTION) => {
                Some("an action is entered with `goto`; `play` and `pass` take a subaction".into())
            }
            (&Ty::SUBACTION, &Ty::ACTION) => {
                Some("a subaction is started with `play`; `goto` takes an action".into())
            }
            (&Ty::STRING, Ty::Primitive(asset)) if asset.is_asset() => Some(format!(
                "so that its name can be checked, declare it with `: {}`",
                model.format_type(wanted)
            )),
            (
                &Ty::STRING,
                &(Ty::BONE
                | Ty::BUTTON
                | Ty::ACTION
                | Ty::SUBACTION
                | Ty::Enum(_)
                | Ty::EntityKind(_)),
            ) => Some(format!("write it without quotes: `{}`", text.trim_matches('"'))),
            (Ty::Entity(_), Ty::Entity(_)) => Some(format!(
                "check what it is first: `if let it = {text} as {} {{ … }}`",
                model.format_type(wanted)
            )),
            (Ty::EntityKind(_), Ty::Entity(_)) => {
                Some(format!("to make one, write `spawn({text})`"))
            }
            _ => None,
        };
        let message = format!("expected {}, found {found}", model.describe_type(wanted));
        let verb = if value.ty == Ty::Void { "gives" } else { "is" };
        Diagnostic::new(Code::WrongType, value.span, message)
            .label(format!("this {verb} {found}"))
            .maybe_hint(hint)
    }
}
