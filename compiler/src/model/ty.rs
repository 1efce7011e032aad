//! The checker's types, and the values of compile-time constants.

use passframe_runtime::builtins::Builtin;
use passframe_runtime::bytecode::{Type, Word};

use super::{Action, Entity, Enum, Id, Model, Subaction};
use crate::diagnostic::wording::{backticked, with_article};

/// A type as the checker sees it. The runtime's [`Type`] is coarser: it has no arrays, and does not
/// tell one enum or one kind of entity from another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ty {
    /// The error type. It is compatible with every type, so that an error is reported only once.
    Unknown,
    /// The result type of a function that returns no value.
    Void,
    /// The type of the literal `none`, until it is coerced to a type that can be `none`.
    None,
    Primitive(Type),
    Enum(Id<Enum>),
    /// A handle to an entity of this kind or, with `None`, of any kind.
    Entity(Option<Id<Entity>>),
    /// The name of an entity used as a value, as in `spawn(Bolt)`. `None` accepts any entity.
    EntityKind(Option<Id<Entity>>),
    /// An array's item type and length.
    Array(Box<Ty>, usize),
    /// A `preset`, with the name and the type of each argument that it holds, in the order of its words.
    Preset(Vec<(&'static str, Ty)>),
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Ty {
        match ty {
            Type::Entity => Ty::Entity(None),
            Type::Kind => Ty::EntityKind(None),
            primitive => Ty::Primitive(primitive),
        }
    }
}

impl Ty {
    pub(crate) const INT: Ty = Ty::Primitive(Type::Int);
    pub(crate) const FLOAT: Ty = Ty::Primitive(Type::Float);
    pub(crate) const BOOL: Ty = Ty::Primitive(Type::Bool);
    pub(crate) const VEC: Ty = Ty::Primitive(Type::Vec);
    pub(crate) const STRING: Ty = Ty::Primitive(Type::String);
    pub(crate) const BUTTON: Ty = Ty::Primitive(Type::Button);
    pub(crate) const BONE: Ty = Ty::Primitive(Type::Bone);
    pub(crate) const ACTION: Ty = Ty::Primitive(Type::Action);
    pub(crate) const SUBACTION: Ty = Ty::Primitive(Type::Subaction);

    /// The runtime's types that can be named in a type annotation.
    pub(crate) const BUILT_IN: [Type; 16] = {
        use Type::*;
        [
            Int, Float, Bool, Vec, String, Button, Bone, Sound, Particle, Palette, Grade, Color,
            Action, Subaction, Entity, Kind,
        ]
    };

    /// Returns the result type that a builtin declares.
    pub(crate) fn result_of(builtin: &Builtin) -> Ty {
        builtin.result.map_or(Ty::Void, Ty::from)
    }

    /// Returns the size of a value of this type, in 32-bit words.
    pub(crate) fn word_count(&self) -> usize {
        match self {
            Ty::Void => 0,
            Ty::Preset(arguments) => arguments.iter().map(|(_, ty)| ty.word_count()).sum(),
            Ty::Array(item, length) => item.word_count() * length,
            _ => self.runtime_type().words(),
        }
    }

    /// Returns the runtime's type for this one. For an array, it is that of the innermost items.
    pub(crate) fn runtime_type(&self) -> Type {
        match self {
            Ty::Primitive(ty) => *ty,
            Ty::Enum(_) => Type::Enum,
            Ty::EntityKind(_) => Type::Kind,
            Ty::Array(item, _) => item.runtime_type(),
            // The runtime has no type for the last four, so the type of a handle stands in.
            Ty::Entity(_) | Ty::None | Ty::Void | Ty::Unknown | Ty::Preset(_) => Type::Entity,
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(*self, Ty::INT | Ty::FLOAT)
    }
}

impl Model {
    /// Returns whether a value of type `actual` can be used as `expected` with no conversion. An
    /// `int` is not assignable to `float`, because it has to be converted.
    pub(crate) fn is_assignable(&self, actual: &Ty, expected: &Ty) -> bool {
        match (actual, expected) {
            (Ty::Unknown, _) | (_, Ty::Unknown) => true,
            (Ty::None, &(Ty::Entity(_) | Ty::EntityKind(_) | Ty::ACTION | Ty::SUBACTION)) => true,
            (Ty::None, Ty::Primitive(Type::Sound | Type::Particle)) => true,
            (Ty::Entity(actual), Ty::Entity(expected))
            | (Ty::EntityKind(actual), Ty::EntityKind(expected)) => {
                self.is_subtype(*actual, *expected)
            }
            (Ty::Array(actual, actual_length), Ty::Array(expected, expected_length)) => {
                actual_length == expected_length && self.is_assignable(actual, expected)
            }
            _ => actual == expected,
        }
    }

    /// Returns whether `entity` is `base` or inherits from it, where `None` means any entity. An
    /// entity with an unresolved base is assumed to inherit from everything.
    fn is_subtype(&self, entity: Option<Id<Entity>>, base: Option<Id<Entity>>) -> bool {
        let Some(base) = base else { return true };
        let Some(entity) = entity else { return false };
        self.inheritance_chain(entity).any(|id| id == base || self[id].has_unresolved_base)
    }

    /// Formats a type as it is written in source, such as `[int; 3]`.
    pub(crate) fn format_type(&self, ty: &Ty) -> String {
        match ty {
            Ty::Enum(enumeration) => self[*enumeration].name.text.clone(),
            Ty::Entity(Some(entity)) => self[*entity].name.text.clone(),
            Ty::Array(item, length) => format!("[{}; {length}]", self.format_type(item)),
            Ty::None => "none".into(),
            Ty::Preset(_) => "preset".into(),
            Ty::Unknown | Ty::Void => "…".into(),
            _ => ty.runtime_type().name().into(),
        }
    }

    /// Formats a type as a noun phrase for a diagnostic, such as "an `int`".
    pub(crate) fn describe_type(&self, ty: &Ty) -> String {
        let noun = || with_article(&backticked(self.format_type(ty)));
        match ty {
            Ty::Void => "no value".into(),
            Ty::None => "`none`".into(),
            Ty::EntityKind(_) => "the name of an entity".into(),
            Ty::Entity(_) => format!("a handle to {}", noun()),
            Ty::Array(..) => format!("an array `{}`", self.format_type(ty)),
            _ => noun(),
        }
    }
}

/// One word of a compile-time constant.
///
/// An override is the same value as what it overrides, so an action or a subaction is always the
/// original.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scalar {
    None,
    Bool(bool),
    Int(i32),
    Float(f32),
    /// A value that is identified by its text: a string, an enum member, a button or an asset.
    Name(String),
    Action(Id<Action>),
    Subaction(Id<Subaction>),
    EntityKind(Id<Entity>),
}

impl Scalar {
    /// Returns the bits of a number or a `bool`. Only the linker knows those of other scalars.
    pub(crate) fn to_word(&self) -> Option<Word> {
        match *self {
            Scalar::Bool(value) => Some(value.into()),
            Scalar::Int(value) => Some(value.cast_unsigned()),
            Scalar::Float(value) => Some(value.to_bits()),
            _ => None,
        }
    }

    /// Decodes one word of a value of type `ty`, which must be a number, a `vec` or a `bool`.
    pub(crate) fn from_word(ty: &Ty, word: Word) -> Scalar {
        match ty.runtime_type() {
            Type::Bool => Scalar::Bool(word != 0),
            Type::Int => Scalar::Int(word.cast_signed()),
            _ => Scalar::Float(f32::from_bits(word)),
        }
    }
}
