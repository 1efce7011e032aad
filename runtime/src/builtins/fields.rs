//! The engine fields: variables and flags that every entity has, because the engine uses them.
//!
//! They are ordinary fields at the start of an entity's memory. So skipped frames, handles and
//! `play` treat them just as they treat an author's own.

use std::marker::PhantomData;

use glam::Vec2;

use super::Literal;
use crate::bytecode::{Type, Word};
use crate::value::MemoryValue;
use crate::{Handle, Symbol, limits};

/// Says whether scripts can write an engine field, and how long a write lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only the engine writes the field.
    ReadOnly,
    /// A write lasts until the next one.
    Var,
    /// A write lasts until `play` starts a subaction, or until the subaction loops.
    Flag,
}

/// The description of one engine field.
#[derive(Debug)]
pub struct EngineField {
    pub name: &'static str,
    pub ty: Type,
    pub access: Access,
    pub default: Literal,
    pub doc: &'static str,
}

impl EngineField {
    /// Returns the lowest and highest sensible values, if the compiler should check a starting value.
    pub fn range(&self) -> Option<(f32, f32)> {
        match self.name {
            "tick_rate" => Some((0.0, 1.0)),
            "input_delay" => Some((0.0, limits::INPUT_DELAY as f32)),
            "max_spawns" => Some((0.0, limits::SPAWNS as f32)),
            _ => None,
        }
    }
}

/// A typed accessor, through which the engine reads and writes one field of an entity's memory.
pub(crate) struct FieldAccessor<T> {
    address: usize,
    ty: PhantomData<T>,
}

impl<T: MemoryValue> FieldAccessor<T> {
    /// Checks whether any of the field's words is at this address.
    pub(crate) fn is_at(&self, address: usize) -> bool {
        (self.address..self.address + T::WORDS).contains(&address)
    }

    #[inline]
    pub(crate) fn get(&self, memory: &[Word]) -> T {
        T::load(&memory[self.address..])
    }

    #[inline]
    pub(crate) fn set(&self, memory: &mut [Word], value: T) {
        memory[self.address..self.address + T::WORDS]
            .copy_from_slice(&value.to_words()[..T::WORDS]);
    }
}

/// How many fields at the end of [`ALL_FIELDS`] only builtins can write, and no script can name.
const HIDDEN_FIELD_COUNT: usize = 2;

/// The engine fields that scripts can name.
pub const ENGINE_FIELDS: &[EngineField] = {
    let (named_fields, _) = ALL_FIELDS.split_at(ALL_FIELDS.len() - HIDDEN_FIELD_COUNT);
    named_fields
};

/// Declares [`ALL_FIELDS`], and a [`FieldAccessor`] for each field. The fields lie one after
/// another from address 0.
macro_rules! engine_fields {
    ($(
        $accessor:ident: $rust_type:ty =
            $access:ident $name:literal, $ty:ident, $default:expr, $doc:literal;
    )*) => {
        /// Every engine field, the hidden ones included, in order of address.
        pub(crate) const ALL_FIELDS: &[EngineField] = &[$(EngineField {
            name: $name, ty: Type::$ty, access: Access::$access, default: $default, doc: $doc,
        }),*];
        engine_fields!(@accessors 0; $($accessor $rust_type;)*);
    };
    (@accessors $address:expr;) => {};
    (@accessors $address:expr; $accessor:ident $rust_type:ty; $($rest:tt)*) => {
        pub(crate) const $accessor: FieldAccessor<$rust_type> =
            FieldAccessor { address: $address, ty: PhantomData };
        engine_fields!(@accessors $accessor.address + <$rust_type>::WORDS; $($rest)*);
    };
}

engine_fields! {
    POSITION: Vec2 = Var "position", Vec, Literal::Vec(0.0, 0.0),
        "Where the entity's feet are on the stage. Unlike in other vectors, `x` is to the right \
         and not forward.";
    VELOCITY: Vec2 = Var "velocity", Vec, Literal::Vec(0.0, 0.0),
        "The entity's speed in pixels a tick, forward and up. Knockback is separate, in `launch`.";
    LAUNCH: Vec2 = Var "launch", Vec, Literal::Vec(0.0, 0.0),
        "The entity's speed from knockback, forward and up, which decays by itself. The standard \
         `Fighter` turns this vector for DI (directional influence: steering with the stick).";
    FACING: f32 = ReadOnly "facing", Float, Literal::Float(1.0),
        "1 when the entity faces right, and -1 when it faces left. Call `turn()` to change sides.";
    ON_GROUND: bool = ReadOnly "on_ground", Bool, Literal::Bool(false),
        "Whether the entity is grounded: standing on the stage or on a platform.";
    OWNER: Handle = ReadOnly "owner", Entity, Literal::None,
        "The entity that spawned this one or last reflected it, or `none`.";
    PERCENT: f32 = Var "percent", Float, Literal::Float(0.0),
        "The damage that the entity has taken, up to 999.";
    WEIGHT: f32 = Var "weight", Float, Literal::Float(100.0),
        "A heavier entity takes less knockback, and is harder to push.";
    GRAVITY: f32 = Var "gravity", Float, Literal::Float(0.0),
        "The downward speed that the entity gains on each tick in the air.";
    FALL_SPEED: f32 = Var "fall_speed", Float, Literal::Float(8.0),
        "The top falling speed (terminal velocity). Gravity adds no speed beyond this.";
    SIZE: Vec2 = Var "size", Vec, Literal::Vec(2.0, 2.0),
        "The width and height of the collision box, which meets the stage. Each is from 1 to 512.";
    COLLIDES: bool = Var "collides", Bool, Literal::Bool(true),
        "Whether the stage and its platforms stop the entity.";
    MAX_TILT: f32 = Var "max_tilt", Float, Literal::Float(0.0),
        "How many degrees the entity may lean to match a slope.";
    DAMAGE_SCALE: f32 = Var "damage_scale", Float, Literal::Float(1.0),
        "Multiplies the damage that the entity deals.";
    INTANGIBLE_TICKS: i32 = Var "intangible_ticks", Int, Literal::Int(0),
        "A timer that counts down to 0. Until then the entity is intangible (hitboxes pass \
         through), whatever subaction is playing.";
    GRABBABLE: bool = Var "grabbable", Bool, Literal::Bool(false),
        "Whether the entity can be grabbed.";
    CLANKS_IN_AIR: bool = Var "clanks_in_air", Bool, Literal::Bool(false),
        "Whether the entity's hitboxes clank (stop other hitboxes, and are stopped by them) even \
         while the entity is in the air.";
    SOLID: bool = Var "solid", Bool, Literal::Bool(false),
        "If true, the collision box is terrain for other entities: it blocks them, pushes them and \
         carries riders. It never crushes, and two such entities pass through each other.";
    ONE_WAY: bool = Var "one_way", Bool, Literal::Bool(false),
        "If true, the top of the collision box is a platform that other entities can land on, ride \
         and drop through.";
    SHARES_HITLAG: bool = Var "shares_hitlag", Bool, Literal::Bool(false),
        "If true, an attached entity and its parent both freeze when either is in hitlag.";
    TICK_RATE: f32 = Var "tick_rate", Float, Literal::Float(1.0),
        "Slow motion: the fraction of ticks on which the entity acts and moves, from 0 to 1.";
    INPUT_DELAY: i32 = Var "input_delay", Int, Literal::Int(0),
        "How many ticks late the entity sees its player's input, up to 30. A spawned entity can \
         change this only if its starting value is above 0.";
    REVERSES_INPUT: bool = Var "reverses_input", Bool, Literal::Bool(false),
        "If true, the player's left and right are swapped. This applies to a fighter, and to an \
         entity with an `input_delay`.";
    MAX_SPAWNS: i32 = Var "max_spawns", Int, Literal::Int(limits::DEFAULT_SPAWNS as i32),
        "How many spawned entities the player can have at once, up to 64. Only a fighter's starting \
         value counts.";
    INTANGIBLE: bool = Flag "intangible", Bool, Literal::Bool(false),
        "Whether hitboxes pass through the entity, as in a dodge's invincibility frames.";
    HIDDEN: bool = Flag "hidden", Bool, Literal::Bool(false),
        "Whether the entity's body is invisible.";
    ARMOR: f32 = Flag "armor", Float, Literal::Float(0.0),
        "Knockback that is subtracted from each hit on the entity. If none is left, the hit only \
         does damage, as with super armor.";
    KNOCKBACK_SCALE: f32 = Flag "knockback_scale", Float, Literal::Float(1.0),
        "Multiplies the knockback that the entity takes, before `armor` is subtracted.";
    SHIELD_RADIUS: f32 = Flag "shield_radius", Float, Literal::Float(0.0),
        "Above 0, a round shield at the middle of the collision box takes hits for the entity.";
    GRAVITY_SCALE: f32 = Flag "gravity_scale", Float, Literal::Float(1.0),
        "Multiplies `gravity`. At 0, the entity hovers.";
    LEAN: f32 = Flag "lean", Float, Literal::Float(0.0),
        "Tips the figure about its middle, with its hurtboxes and hitboxes, by up to 90 degrees. Above \
         0 is backward. The figure eases to the angle, and does not snap.";
    PUSHES: bool = Flag "pushes", Bool, Literal::Bool(false),
        "Whether the entity jostles. Two overlapping entities that both push are eased apart.";
    STOPS_AT_EDGES: bool = Flag "stops_at_edges", Bool, Literal::Bool(false),
        "If true, the entity cannot slide or be pushed off the end of its floor.";
    IGNORES_PLATFORMS: bool = Flag "ignores_platforms", Bool, Literal::Bool(false),
        "If true, the entity falls through platforms.";
    GRABS_LEDGE: bool = Flag "grabs_ledge", Bool, Literal::Bool(false),
        "If true, the entity grabs a free ledge in reach, and hangs there while this stays true.";
    SHARES_LEDGE: bool = Flag "shares_ledge", Bool, Literal::Bool(false),
        "If true, the ledge that this entity hangs from still counts as free for others.";
    LEDGE_OFFSET: Vec2 = Flag "ledge_offset", Vec, Literal::Vec(-7.0, -36.0),
        "The offset from a ledge to the feet of the entity that hangs from it.";
    GRIPS: bool = Flag "grips", Bool, Literal::Bool(false),
        "The entity keeps hold of a grabbed victim for as long as this stays true.";
    GRIP_BONE: Symbol = Flag "grip_bone", Bone, Literal::Root,
        "The bone that carries a grabbed victim.";
    GRIP_OFFSET: Vec2 = Flag "grip_offset", Vec, Literal::Vec(19.0, 19.0),
        "The offset from the joint of `grip_bone` to the middle of a grabbed victim.";
    INTANGIBLE_BONES: u64 = Flag "intangible.bones", Vec, Literal::Vec(0.0, 0.0),
        "A bit for each intangible bone. The mask is a flag so that it lasts and resets as one.";
    LOOPING_SOUND: Word = Flag "sound.looping", Int, Literal::Int(0),
        "The looping sound's symbol plus 1, or 0 for silence.";
}

/// The size of all the engine's fields, in words.
pub(crate) const ENGINE_WORDS: usize = LOOPING_SOUND.address + 1;

/// The index of [`INTANGIBLE_BONES`] among an entity's flags. It follows the engine's named flags.
pub(crate) const INTANGIBLE_BONES_FLAG: usize = {
    let mut flag_count = 0;
    let mut index = 0;
    while index < ENGINE_FIELDS.len() {
        if matches!(ENGINE_FIELDS[index].access, Access::Flag) {
            flag_count += 1;
        }
        index += 1;
    }
    flag_count
};

/// The index of [`LOOPING_SOUND`] among an entity's flags.
pub(crate) const LOOPING_SOUND_FLAG: usize = INTANGIBLE_BONES_FLAG + 1;

/// Converts a vector from an entity's forward-and-up axes to the stage's right-and-up axes, or
/// back.
pub(crate) fn flip_by_facing(memory: &[Word], vector: Vec2) -> Vec2 {
    Vec2::new(vector.x * FACING.get(memory), vector.y)
}
