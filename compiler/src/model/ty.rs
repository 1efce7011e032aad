//! Types, and values that are known at compile time.

use passframe_runtime::bytecode::{Type, Word};

use super::{Action, Entity, Enum, Id, Model, Subaction};
use crate::diagnostic::wording::{a, code};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ty {
    /// That of a mistake. It fits everywhere, so that the mistake is reported once.
    Unknown,
    /// What a function with no result gives.
    Nothing,
    /// That of `none`, until it is known what it stands in for.
    None,
    Plain(Type),
    Enum(Id<Enum>),
    /// A handle to an entity of this kind, or of any.
    Entity(Option<Id<Entity>>),
    /// An entity's name, as `spawn` takes it.
    Kind(Option<Id<Entity>>),
    Array(Box<Ty>, usize),
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Ty {
        match ty {
            Type::Entity => Ty::Entity(None),
            Type::Kind => Ty::Kind(None),
            plain => Ty::Plain(plain),
        }
    }
}

impl Ty {
    pub(crate) const INT: Ty = Ty::Plain(Type::Int);
    pub(crate) const FLOAT: Ty = Ty::Plain(Type::Float);
    pub(crate) const BOOL: Ty = Ty::Plain(Type::Bool);
    pub(crate) const VEC: Ty = Ty::Plain(Type::Vec);
    pub(crate) const STRING: Ty = Ty::Plain(Type::String);
    pub(crate) const BUTTON: Ty = Ty::Plain(Type::Button);
    pub(crate) const BONE: Ty = Ty::Plain(Type::Bone);
    pub(crate) const ACTION: Ty = Ty::Plain(Type::Action);
    pub(crate) const SUBACTION: Ty = Ty::Plain(Type::Subaction);

    /// The engine's types that an author can write.
    pub(crate) const WRITTEN: [Type; 15] = {
        use Type::*;
        [
            Int, Float, Bool, Vec, String, Button, Bone, Sound, Particle, Palette, Grade, Color,
            Action, Subaction, Entity,
        ]
    };

    pub(crate) fn words(&self) -> usize {
        match self {
            Ty::Nothing => 0,
            Ty::Array(item, length) => item.words() * length,
            _ => self.stored().words(),
        }
    }

    /// The engine's type for it or, in an array, for its innermost items.
    pub(crate) fn stored(&self) -> Type {
        match self {
            Ty::Plain(ty) => *ty,
            Ty::Enum(_) => Type::Enum,
            Ty::Kind(_) => Type::Kind,
            Ty::Array(item, _) => item.stored(),
            Ty::Entity(_) | Ty::None | Ty::Nothing | Ty::Unknown => Type::Entity,
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(*self, Ty::INT | Ty::FLOAT)
    }
}

impl Model {
    /// Whether a value can be used as it is. An `int` that is to be a `float` needs converting.
    pub(crate) fn fits(&self, found: &Ty, wanted: &Ty) -> bool {
        match (found, wanted) {
            (Ty::Unknown, _) | (_, Ty::Unknown) => true,
            (Ty::None, &(Ty::Entity(_) | Ty::ACTION | Ty::SUBACTION)) => true,
            (Ty::Entity(found), Ty::Entity(wanted)) | (Ty::Kind(found), Ty::Kind(wanted)) => {
                let mut line = found.iter().flat_map(|&kind| self.lineage(kind));
                wanted.is_none_or(|wanted| line.any(|kind| kind == wanted || self[kind].incomplete))
            }
            (Ty::Array(found, length), Ty::Array(wanted, wanted_length)) => {
                length == wanted_length && self.fits(found, wanted)
            }
            _ => found == wanted,
        }
    }

    /// A type as an author writes it.
    pub(crate) fn spell(&self, ty: &Ty) -> String {
        match ty {
            Ty::Enum(enumeration) => self[*enumeration].name.text.clone(),
            Ty::Entity(Some(entity)) => self[*entity].name.text.clone(),
            Ty::Array(item, length) => format!("[{}; {length}]", self.spell(item)),
            Ty::None => "none".into(),
            Ty::Unknown | Ty::Nothing => "…".into(),
            _ => ty.stored().name().into(),
        }
    }

    /// A type as a sentence has it: "an `int`".
    pub(crate) fn describe(&self, ty: &Ty) -> String {
        match ty {
            Ty::Nothing => "no value".into(),
            Ty::None => "`none`".into(),
            Ty::Kind(_) => "the name of an entity".into(),
            Ty::Entity(_) => format!("a handle to {}", a(&code(self.spell(ty)))),
            Ty::Array(..) => format!("an array `{}`", self.spell(ty)),
            _ => a(&code(self.spell(ty))),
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
    Kind(Id<Entity>),
}

impl Scalar {
    /// Its bits, unless only the linker knows them.
    pub(crate) fn word(&self) -> Option<Word> {
        match *self {
            Scalar::Bool(value) => Some(value.into()),
            Scalar::Int(value) => Some(value.cast_unsigned()),
            Scalar::Float(value) => Some(value.to_bits()),
            _ => None,
        }
    }

    /// A word of a number, a `vec` or a `bool`.
    pub(crate) fn from_word(ty: &Ty, word: Word) -> Scalar {
        match ty.stored() {
            Type::Bool => Scalar::Bool(word != 0),
            Type::Int => Scalar::Int(word.cast_signed()),
            _ => Scalar::Float(f32::from_bits(word)),
        }
    }
}
