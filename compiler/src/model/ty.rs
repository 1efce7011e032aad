//! Types, and values that are known at compile time.

use passframe_runtime::bytecode::{Type, Word};

use super::{Action, Entity, Enum, Id, Model, Subaction};
use crate::diagnostic::wording::{backticked, with_article};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ty {
    /// That of a mistake. It fits everywhere, so that the mistake is reported once.
    Unknown,
    /// What a function with no result gives.
    Void,
    /// That of `none`, until it is known what it stands in for.
    None,
    Primitive(Type),
    Enum(Id<Enum>),
    /// A handle to an entity of this kind, or of any.
    Entity(Option<Id<Entity>>),
    /// An entity's name, as `spawn` takes it.
    EntityKind(Option<Id<Entity>>),
    Array(Box<Ty>, usize),
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Ty {
        match ty {
            Type::Entity => Ty::Entity(None),
            Type::Kind => Ty::EntityKind(None),
            plain => Ty::Primitive(plain),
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

    /// The engine's types that an author can write.
    pub(crate) const BUILT_IN: [Type; 15] = {
        use Type::*;
        [
            Int, Float, Bool, Vec, String, Button, Bone, Sound, Particle, Palette, Grade, Color,
            Action, Subaction, Entity,
        ]
    };

    pub(crate) fn word_count(&self) -> usize {
        match self {
            Ty::Void => 0,
            Ty::Array(item, length) => item.word_count() * length,
            _ => self.runtime_type().words(),
        }
    }

    /// The engine's type for it or, in an array, for its innermost items.
    pub(crate) fn runtime_type(&self) -> Type {
        match self {
            Ty::Primitive(ty) => *ty,
            Ty::Enum(_) => Type::Enum,
            Ty::EntityKind(_) => Type::Kind,
            Ty::Array(item, _) => item.runtime_type(),
            Ty::Entity(_) | Ty::None | Ty::Void | Ty::Unknown => Type::Entity,
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(*self, Ty::INT | Ty::FLOAT)
    }
}

impl Model {
    /// Whether a value can be used as it is. An `int` that is to be a `float` needs converting.
    pub(crate) fn is_assignable(&self, found: &Ty, wanted: &Ty) -> bool {
        match (found, wanted) {
            (Ty::Unknown, _) | (_, Ty::Unknown) => true,
            (Ty::None, &(Ty::Entity(_) | Ty::ACTION | Ty::SUBACTION)) => true,
            (Ty::Entity(found), Ty::Entity(wanted))
            | (Ty::EntityKind(found), Ty::EntityKind(wanted)) => {
                let mut line = found.iter().flat_map(|&kind| self.inheritance_chain(kind));
                wanted.is_none_or(|wanted| {
                    line.any(|kind| kind == wanted || self[kind].has_unresolved_base)
                })
            }
            (Ty::Array(found, length), Ty::Array(wanted, wanted_length)) => {
                length == wanted_length && self.is_assignable(found, wanted)
            }
            _ => found == wanted,
        }
    }

    /// A type as an author writes it.
    pub(crate) fn format_type(&self, ty: &Ty) -> String {
        match ty {
            Ty::Enum(enumeration) => self[*enumeration].name.text.clone(),
            Ty::Entity(Some(entity)) => self[*entity].name.text.clone(),
            Ty::Array(item, length) => format!("[{}; {length}]", self.format_type(item)),
            Ty::None => "none".into(),
            Ty::Unknown | Ty::Void => "…".into(),
            _ => ty.runtime_type().name().into(),
        }
    }

    /// A type as a sentence has it: "an `int`".
    pub(crate) fn describe_type(&self, ty: &Ty) -> String {
        match ty {
            Ty::Void => "no value".into(),
            Ty::None => "`none`".into(),
            Ty::EntityKind(_) => "the name of an entity".into(),
            Ty::Entity(_) => {
                format!("a handle to {}", with_article(&backticked(self.format_type(ty))))
            }
            Ty::Array(..) => format!("an array `{}`", self.format_type(ty)),
            _ => with_article(&backticked(self.format_type(ty))),
        }
    }
}

/// One word of a constant.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scalar {
    None,
    Bool(bool),
    Int(i32),
    Float(f32),
    /// A string, an enum member, a button, a bone, a sound or a particle.
    Name(String),
    // An override is the same value as what it replaces, so these are always the originals.
    Action(Id<Action>),
    Subaction(Id<Subaction>),
    EntityKind(Id<Entity>),
}

impl Scalar {
    /// Its bits, unless only the linker knows them.
    pub(crate) fn to_word(&self) -> Option<Word> {
        match *self {
            Scalar::Bool(value) => Some(value.into()),
            Scalar::Int(value) => Some(value.cast_unsigned()),
            Scalar::Float(value) => Some(value.to_bits()),
            _ => None,
        }
    }

    /// A word of a number, a `vec` or a `bool`.
    pub(crate) fn from_word(ty: &Ty, word: Word) -> Scalar {
        match ty.runtime_type() {
            Type::Bool => Scalar::Bool(word != 0),
            Type::Int => Scalar::Int(word.cast_signed()),
            _ => Scalar::Float(f32::from_bits(word)),
        }
    }
}
