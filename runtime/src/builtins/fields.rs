//! The variables and flags that every entity has, because the engine reads or writes them.
//!
//! They are ordinary fields at the start of an entity's memory. So a skip, a handle and a `play`
//! treat them just as they treat an author's own.

use std::marker::PhantomData;

use glam::Vec2;

use super::Literal;
use crate::Handle;
use crate::bytecode::{Type, Word};
use crate::value::Stored;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadOnly,
    Var,
    Flag,
}

#[derive(Debug)]
pub struct EngineField {
    pub name: &'static str,
    pub ty: Type,
    pub access: Access,
    pub default: Literal,
    pub doc: &'static str,
}

/// Where the engine finds one of its fields.
pub(crate) struct Address<T>(usize, PhantomData<T>);

impl<T: Stored> Address<T> {
    #[inline]
    pub(crate) fn get(&self, memory: &[Word]) -> T {
        T::load(&memory[self.0..])
    }

    #[inline]
    pub(crate) fn set(&self, memory: &mut [Word], value: T) {
        memory[self.0..self.0 + T::WORDS].copy_from_slice(&value.to_words()[..T::WORDS]);
    }
}

/// Makes [`FIELDS`], and for each field a typed address that follows the one before.
macro_rules! engine_fields {
    ($($constant:ident: $rust:ty = $access:ident $name:literal, $ty:ident, $default:expr, $doc:literal;)*) => {
        pub const FIELDS: &[EngineField] = &[$(EngineField {
            name: $name, ty: Type::$ty, access: Access::$access, default: $default, doc: $doc,
        }),*];
        engine_fields!(@addresses 0; $($constant $rust;)*);
    };
    (@addresses $at:expr;) => {};
    (@addresses $at:expr; $constant:ident $rust:ty; $($rest:tt)*) => {
        pub(crate) const $constant: Address<$rust> = Address($at, PhantomData);
        engine_fields!(@addresses $constant.0 + <$rust>::WORDS; $($rest)*);
    };
}

engine_fields! {
    POSITION: Vec2 = Var "position", Vec, Literal::Vec(0.0, 0.0),
        "Where its feet are on the stage. Here alone, `x` is to the right and not forward.";
    VELOCITY: Vec2 = Var "velocity", Vec, Literal::Vec(0.0, 0.0),
        "Pixels a tick, forward and up. Knockback is apart from it.";
    FACING: f32 = ReadOnly "facing", Float, Literal::Float(1.0),
        "1 when it faces right, and -1 when it faces left. `turn()` changes it.";
    ON_GROUND: bool = ReadOnly "on_ground", Bool, Literal::Bool(false),
        "Whether it stands on the stage or a platform.";
    OWNER: Handle = ReadOnly "owner", Entity, Literal::None,
        "The entity that spawned it, or `none`.";
    PERCENT: f32 = Var "percent", Float, Literal::Float(0.0),
        "The damage it has taken, up to 999.";
    WEIGHT: f32 = Var "weight", Float, Literal::Float(100.0),
        "The heavier it is, the less knockback it takes.";
    GRAVITY: f32 = Var "gravity", Float, Literal::Float(0.0),
        "Downward speed gained each tick in the air.";
    FALL_SPEED: f32 = Var "fall_speed", Float, Literal::Float(8.0),
        "The downward speed beyond which gravity adds no more.";
    SIZE: Vec2 = Var "size", Vec, Literal::Vec(2.0, 2.0),
        "The width and height of the box that meets the stage.";
    COLLIDES: bool = Var "collides", Bool, Literal::Bool(true),
        "Whether the stage and its platforms stop it.";
    INTANGIBLE: bool = Flag "intangible", Bool, Literal::Bool(false),
        "Hitboxes pass through it.";
    HIDDEN: bool = Flag "hidden", Bool, Literal::Bool(false),
        "Its body is not drawn.";
    ARMOR: f32 = Flag "armor", Float, Literal::Float(0.0),
        "Taken off the knockback of each hit. If none is left, the hit only does damage.";
}

/// Turns a forward-and-up vector into the stage's directions, or back.
pub(crate) fn mirror(memory: &[Word], vector: Vec2) -> Vec2 {
    Vec2::new(vector.x * FACING.get(memory), vector.y)
}
