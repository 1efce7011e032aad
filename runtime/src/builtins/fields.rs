//! The variables and flags that every entity has, because the engine reads or writes them.
//!
//! They are ordinary fields at the start of an entity's memory. So a skip, a handle and a `play`
//! treat them just as they treat an author's own.

use std::marker::PhantomData;

use glam::Vec2;

use super::Literal;
use crate::bytecode::{Type, Word};
use crate::value::MemoryValue;
use crate::{Handle, Symbol};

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

impl<T: MemoryValue> Address<T> {
    pub(crate) fn is_at(&self, address: usize) -> bool {
        self.0 == address
    }

    #[inline]
    pub(crate) fn get(&self, memory: &[Word]) -> T {
        T::load(&memory[self.0..])
    }

    #[inline]
    pub(crate) fn set(&self, memory: &mut [Word], value: T) {
        memory[self.0..self.0 + T::WORDS].copy_from_slice(&value.to_words()[..T::WORDS]);
    }
}

/// Those that scripts can name: all but the last two.
pub const ENGINE_FIELDS: &[EngineField] = ALL_FIELDS.split_at(ALL_FIELDS.len() - 2).0;

/// Makes [`ALL_FIELDS`], and for each field a typed address that follows the one before.
macro_rules! engine_fields {
    ($($constant:ident: $rust:ty = $access:ident $name:literal, $ty:ident, $default:expr, $doc:literal;)*) => {
        pub(crate) const ALL_FIELDS: &[EngineField] = &[$(EngineField {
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
    LAUNCH: Vec2 = Var "launch", Vec, Literal::Vec(0.0, 0.0),
        "Its speed from knockback, forward and up. It fades by itself.";
    FACING: f32 = ReadOnly "facing", Float, Literal::Float(1.0),
        "1 when it faces right, and -1 when it faces left. `turn()` changes it.";
    ON_GROUND: bool = ReadOnly "on_ground", Bool, Literal::Bool(false),
        "Whether it stands on the stage or a platform.";
    OWNER: Handle = ReadOnly "owner", Entity, Literal::None,
        "The entity that spawned it or last reflected it, or `none`.";
    PERCENT: f32 = Var "percent", Float, Literal::Float(0.0),
        "The damage it has taken, up to 999.";
    WEIGHT: f32 = Var "weight", Float, Literal::Float(100.0),
        "The heavier it is, the less knockback it takes, and the harder it is to push.";
    GRAVITY: f32 = Var "gravity", Float, Literal::Float(0.0),
        "Downward speed gained each tick in the air.";
    FALL_SPEED: f32 = Var "fall_speed", Float, Literal::Float(8.0),
        "The downward speed beyond which gravity adds no more.";
    SIZE: Vec2 = Var "size", Vec, Literal::Vec(2.0, 2.0),
        "The width and height of the box that meets the stage, each from 1 to 512.";
    COLLIDES: bool = Var "collides", Bool, Literal::Bool(true),
        "Whether the stage and its platforms stop it.";
    MAX_TILT: f32 = Var "max_tilt", Float, Literal::Float(0.0),
        "How many degrees its figure may lean with a slope.";
    DAMAGE_SCALE: f32 = Var "damage_scale", Float, Literal::Float(1.0),
        "Multiplies the damage that it deals.";
    INTANGIBLE_TICKS: i32 = Var "intangible_ticks", Int, Literal::Int(0),
        "Counts down to 0. Until then it is intangible, whatever it plays.";
    GRABBABLE: bool = Var "grabbable", Bool, Literal::Bool(false),
        "Whether a grab can take hold of it.";
    CLANKS_IN_AIR: bool = Var "clanks_in_air", Bool, Literal::Bool(false),
        "Its hitboxes clank even when it is off the ground.";
    INTANGIBLE: bool = Flag "intangible", Bool, Literal::Bool(false),
        "Hitboxes pass through it.";
    HIDDEN: bool = Flag "hidden", Bool, Literal::Bool(false),
        "Its body is not drawn.";
    ARMOR: f32 = Flag "armor", Float, Literal::Float(0.0),
        "Taken off the knockback of each hit. If none is left, the hit only does damage.";
    KNOCKBACK_SCALE: f32 = Flag "knockback_scale", Float, Literal::Float(1.0),
        "Multiplies the knockback that it takes, before armor.";
    SHIELD_RADIUS: f32 = Flag "shield_radius", Float, Literal::Float(0.0),
        "Above 0, a circle round the middle of its box takes hits in its place.";
    GRAVITY_SCALE: f32 = Flag "gravity_scale", Float, Literal::Float(1.0),
        "Multiplies `gravity`. 0 hovers.";
    PUSHES: bool = Flag "pushes", Bool, Literal::Bool(false),
        "It and any other body that pushes ease each other apart.";
    STOPS_AT_EDGES: bool = Flag "stops_at_edges", Bool, Literal::Bool(false),
        "It cannot slide or be pushed off the end of its floor.";
    IGNORES_PLATFORMS: bool = Flag "ignores_platforms", Bool, Literal::Bool(false),
        "It falls through platforms.";
    GRABS_LEDGE: bool = Flag "grabs_ledge", Bool, Literal::Bool(false),
        "It catches a free ledge in reach, and hangs there for as long as this stays true.";
    LEDGE_OFFSET: Vec2 = Flag "ledge_offset", Vec, Literal::Vec(-7.0, -36.0),
        "Where its feet are from the ledge that it hangs on.";
    GRIPS: bool = Flag "grips", Bool, Literal::Bool(false),
        "It keeps hold of whom it has grabbed for as long as this stays true.";
    GRIP_BONE: Symbol = Flag "grip_bone", Bone, Literal::Root,
        "The bone that carries whom it holds.";
    GRIP_OFFSET: Vec2 = Flag "grip_offset", Vec, Literal::Vec(19.0, 19.0),
        "From that bone's joint to the middle of whom it holds.";
    INTANGIBLE_BONES: u64 = Flag "intangible.bones", Vec, Literal::Vec(0.0, 0.0),
        "A bit for each bone. It is a flag so that it lasts and resets as one.";
    LOOPING_SOUND: Word = Flag "sound.looping", Int, Literal::Int(0),
        "Its symbol plus 1, or 0 for silence.";
}

/// Its place among an entity's flags: after those that scripts can name.
pub(crate) const INTANGIBLE_BONES_FLAG: usize = {
    let (mut flags, mut index) = (0, 0);
    while index < ENGINE_FIELDS.len() {
        flags += matches!(ENGINE_FIELDS[index].access, Access::Flag) as usize;
        index += 1;
    }
    flags
};

pub(crate) const LOOPING_SOUND_FLAG: usize = INTANGIBLE_BONES_FLAG + 1;

/// Turns a forward-and-up vector into the stage's directions, or back.
pub(crate) fn flip_by_facing(memory: &[Word], vector: Vec2) -> Vec2 {
    Vec2::new(vector.x * FACING.get(memory), vector.y)
}
