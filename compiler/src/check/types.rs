//! Resolves type annotations, and infers the type of a binding that has none.

use super::Scope;
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::Expr;
use crate::model::{Definition, NamedType, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl Scope<'_, '_, '_> {
    pub(super) fn resolve_type(&mut self, annotation: &ast::Type) -> Ty {
        match annotation {
            ast::Type::Named(name) => self.resolve_type_name(name),
            ast::Type::Array(item, length_syntax) => {
                let item = self.resolve_type(item);
                match self.check_array_length(length_syntax) {
                    Some(length) => self.array_type(item, length, length_syntax.span),
                    None => Ty::Unknown,
                }
            }
        }
    }

    /// Looks up a type by name. Entities and enums shadow the built-in types.
    fn resolve_type_name(&mut self, name: &Name) -> Ty {
        self.offer_completions(&name.text, |_| {
            Ty::BUILT_IN.map(|ty| Definition::Keyword(ty.name())).into()
        });
        match self.checker.context.find_type(name) {
            Some(NamedType::Entity(entity)) => return Ty::Entity(Some(entity)),
            Some(NamedType::Enum(enumeration)) => return Ty::Enum(enumeration),
            None => {}
        }
        if let Some(ty) = Ty::BUILT_IN.into_iter().find(|ty| ty.name() == name.text) {
            return ty.into();
        }
        if !self.checker.context.suppresses_unknown_name(&name.text, None) {
            self.report(self.unknown_type_error(name));
        }
        Ty::Unknown
    }

    fn unknown_type_error(&self, name: &Name) -> Diagnostic {
        let built_in = Ty::BUILT_IN.iter().map(|ty| ty.name());
        let candidates = built_in.chain(self.model().top_level_names(|top| &top.types));
        Diagnostic::new(Code::UnknownName, name.span, format!("there is no type `{}`", name.text))
            .label("not found")
            .hint("the common types are `int`, `float`, `bool`, `vec` and `string`")
            .maybe_hint(did_you_mean(&name.text, candidates))
    }

    /// Evaluates the length in `[item; length]`, or returns `None` if it has an error.
    pub(super) fn check_array_length(&mut self, length: &ast::Expr) -> Option<usize> {
        let description = "an array's length";
        let length = self.check_constant_as(length, &Ty::INT, description);
        if !self.check_range(&length, description, 1.0, limits::VALUE_WORDS as f32) {
            return None;
        }
        usize::try_from(length.constant_int()?).ok()
    }

    /// Returns the type `[item; length]`, or the unknown type if such an array would be too large.
    pub(super) fn array_type(&mut self, item: Ty, length: usize, span: Span) -> Ty {
        if item == Ty::Unknown {
            return Ty::Unknown;
        }
        if item.word_count() * length > limits::VALUE_WORDS {
            let error = Diagnostic::too_many(span, limits::VALUE_WORDS, "numbers in one array");
            self.report(error.hint("a `vec` counts as two"));
            return Ty::Unknown;
        }
        Ty::Array(Box::new(item), length)
    }

    /// Checks `name: type = value`, and returns its type and its value. With no annotation, the
    /// type is that of the value.
    pub(super) fn check_binding(&mut self, binding: &ast::Binding) -> (Ty, Expr) {
        if let Some(annotation) = &binding.ty {
            let ty = self.resolve_type(annotation);
            let value = self.check_as(&binding.value, &ty);
            return (ty, value);
        }
        let value = self.check_value(&binding.value, None);
        if *innermost_item_type(&value.ty) != Ty::None {
            return (value.ty.clone(), value);
        }
        let Name { text: name, span } = &binding.name;
        // The hint shows the value's type with `Fighter` for `none`, as in `[Fighter; 3]`.
        let example = self.model().format_type(&value.ty).replace("none", "Fighter");
        let error = Diagnostic::new(Code::TypeNeeded, *span, format!("`{name}` needs a type"))
            .label("`none` does not show what it will hold")
            .hint(format!("write the type after the name, as in `{name}: {example}`"));
        (Ty::Unknown, self.fail(error))
    }
}

/// Strips every level of array from a type.
fn innermost_item_type(mut ty: &Ty) -> &Ty {
    while let Ty::Array(item, _) = ty {
        ty = item;
    }
    ty
}
