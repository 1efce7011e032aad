//! Hitboxes: their parameters, their packed form in the world, and which of them are open.

use glam::Vec2;

use crate::builtins::ArgumentReader;
use crate::bytecode::Word;
use crate::combat::MAX_DAMAGE;
use crate::limits::HITBOX_GROUPS;
use crate::program::SubactionIndex;
use crate::vm::LastSetter;
use crate::{Kind, Symbol};

/// A hitbox's parameters, which the `hitbox` builtin documents.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hitbox {
    pub(crate) id: i32,
    pub(crate) bone: Symbol,
    pub(crate) offset: Vec2,
    pub(crate) radius: f32,
    pub(crate) damage: f32,
    pub(crate) angle: f32,
    pub(crate) base: f32,
    pub(crate) growth: f32,
    pub(crate) set_knockback: f32,
    pub(crate) hitlag: f32,
    pub(crate) group: u8,
    pub(crate) rehit: u8,
    pub(crate) clank: bool,
    pub(crate) outward: bool,
    pub(crate) drag: bool,
    pub(crate) grab: bool,
    pub(crate) shape: HitboxShape,
    pub(crate) hits_ground: bool,
    pub(crate) hits_air: bool,
    pub(crate) wind: bool,
    pub(crate) unblockable: bool,
    pub(crate) hits_allies: bool,
    pub(crate) multipliers: Multipliers,
    pub(crate) effects: HitEffects,
    /// The number of the swing (one use of a group) that the hitbox is part of. This is the group's
    /// entry in [`OpenHitboxes::swings`] when the hitbox opened.
    pub(crate) swing: u16,
}

/// A hitbox's shape, in the space of its bone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum HitboxShape {
    #[default]
    Circle,
    /// A circle that is stretched from the hitbox's offset along this vector.
    Capsule(Vec2),
    /// A box of this width and height, centred on the hitbox's offset.
    Box(Vec2),
}

impl HitboxShape {
    /// Returns the offset from the hitbox's own offset to the shape's centre.
    pub(crate) fn centre_offset(self) -> Vec2 {
        match self {
            HitboxShape::Capsule(along) => along / 2.0,
            HitboxShape::Circle | HitboxShape::Box(_) => Vec2::ZERO,
        }
    }

    /// Returns two vectors whose sums and differences lead from the centre to the shape's corners.
    pub(crate) fn half_axes(self) -> [Vec2; 2] {
        match self {
            HitboxShape::Circle => [Vec2::ZERO; 2],
            HitboxShape::Capsule(along) => [along / 2.0, Vec2::ZERO],
            HitboxShape::Box(size) => [size.with_y(0.0) / 2.0, size.with_x(0.0) / 2.0],
        }
    }
}

/// A factor from 0 to [`Multiplier::MAX`], stored in thousandths to keep hitboxes small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Multiplier(u16);

impl Multiplier {
    pub(crate) const MAX: f32 = 60.0;

    pub(crate) fn new(factor: f32) -> Multiplier {
        Multiplier((factor.clamp(0.0, Multiplier::MAX) * 1000.0).round() as u16)
    }

    pub(crate) fn get(self) -> f32 {
        f32::from(self.0) / 1000.0
    }
}

impl Default for Multiplier {
    fn default() -> Multiplier {
        Multiplier(1000)
    }
}

/// The factors that a hitbox applies to the usual results of a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Multipliers {
    pub(crate) hitstun: Multiplier,
    pub(crate) shield_damage: Multiplier,
    pub(crate) shield_stun: Multiplier,
    pub(crate) sdi: Multiplier,
}

/// What a hit looks and sounds like, and what it leaves on its victim.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HitEffects {
    pub(crate) element: Symbol,
    pub(crate) sound: Symbol,
    pub(crate) particle: Symbol,
    /// The kind to inflict, as a script holds it.
    inflicted_word: Word,
}

impl HitEffects {
    /// Reads the four arguments that `hitbox` and `throw` both end with.
    pub(crate) fn read(arguments: &mut ArgumentReader) -> HitEffects {
        let element = arguments.next();
        let sound = arguments.next();
        let particle = arguments.next();
        let inflicted_word = arguments.next();
        HitEffects { element, sound, particle, inflicted_word }
    }

    pub(crate) fn inflicted_kind(self) -> Option<Kind> {
        Kind::from_word(self.inflicted_word)
    }
}

impl Hitbox {
    /// Returns the base knockback, the knockback growth and the set knockback.
    pub(crate) fn knockback_params(&self) -> [f32; 3] {
        [self.base, self.growth, self.set_knockback]
    }

    /// Multiplies the damage and the knockback. The results stay finite however often this is called.
    pub(crate) fn scale(&mut self, damage_factor: f32, knockback_factor: f32) {
        const LIMIT: f32 = 100_000.0;
        self.damage = (self.damage * damage_factor).clamp(0.0, MAX_DAMAGE);
        self.base = (self.base * knockback_factor.max(0.0)).clamp(-LIMIT, LIMIT);
        self.growth = (self.growth * knockback_factor.max(0.0)).clamp(-LIMIT, LIMIT);
    }
}

/// The greatest width, height or length of a hitbox, in pixels. This is larger than any stage.
const MAX_EXTENT: f32 = 10_000.0;

/// How many of the `hitbox` builtin's argument words are stored as they are.
pub(crate) const UNPACKED_WORDS: usize = 11;
/// A hitbox in the compact form that the world stores.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StoredHitbox {
    /// The builtin's arguments from `id` to `hitlag`, in the order of its parameters.
    pub(crate) arguments: [Word; UNPACKED_WORDS],
    group: u8,
    rehit: u8,
    /// A bit for each of the builtin's `bool` arguments, and one for a box.
    switches: u16,
    /// A box's size or a capsule's `along`.
    extent: Vec2,
    multipliers: Multipliers,
    effects: HitEffects,
    /// The script that opened the hitbox, which decides whether a `pass` keeps it open.
    pub(crate) setter: LastSetter,
    pub(crate) swing: u16,
}

impl StoredHitbox {
    const CLANK: u16 = 1;
    const OUTWARD: u16 = 1 << 1;
    const DRAG: u16 = 1 << 2;
    const GRAB: u16 = 1 << 3;
    const GROUND: u16 = 1 << 4;
    const AIR: u16 = 1 << 5;
    const WIND: u16 = 1 << 6;
    const UNBLOCKABLE: u16 = 1 << 7;
    const ALLIES: u16 = 1 << 8;
    const BOX: u16 = 1 << 9;

    /// Packs the `hitbox` builtin's arguments. Returns `None` if the group is out of range.
    pub(crate) fn pack(mut reader: ArgumentReader) -> Option<StoredHitbox> {
        let arguments = reader.next_array();
        let group: Word = reader.next();
        if group as usize >= HITBOX_GROUPS {
            return None;
        }
        let rehit: i32 = reader.next();
        let mut switches = 0;
        for bit in [Self::CLANK, Self::OUTWARD, Self::DRAG, Self::GRAB] {
            switches |= if reader.next() { bit } else { 0 };
        }
        let mut extent: Vec2 = reader.next();
        let box_size: Vec2 = reader.next();
        if box_size != Vec2::ZERO {
            extent = box_size.abs();
            switches |= Self::BOX;
        }
        let [hitstun, shield_damage, shield_stun, sdi] = reader.next_array().map(Multiplier::new);
        for bit in [Self::GROUND, Self::AIR, Self::WIND, Self::UNBLOCKABLE, Self::ALLIES] {
            switches |= if reader.next() { bit } else { 0 };
        }
        Some(StoredHitbox {
            arguments,
            group: group as u8,
            rehit: rehit.clamp(0, u8::MAX.into()) as u8,
            switches,
            extent: extent.clamp(Vec2::splat(-MAX_EXTENT), Vec2::splat(MAX_EXTENT)),
            multipliers: Multipliers { hitstun, shield_damage, shield_stun, sdi },
            effects: HitEffects::read(&mut reader),
            ..StoredHitbox::default()
        })
    }

    fn shape(&self) -> HitboxShape {
        if self.switches & Self::BOX != 0 {
            HitboxShape::Box(self.extent)
        } else if self.extent != Vec2::ZERO {
            HitboxShape::Capsule(self.extent)
        } else {
            HitboxShape::Circle
        }
    }

    pub(crate) fn id(&self) -> i32 {
        self.arguments[0].cast_signed()
    }

    /// Returns the group as an index. The group is always in range, and the remainder shows that to
    /// the optimizer.
    pub(crate) fn group(&self) -> usize {
        usize::from(self.group) % HITBOX_GROUPS
    }

    pub(crate) fn unpack(&self) -> Hitbox {
        let [_id, _bone, x, y, radius, damage, angle, base, growth, set_knockback, hitlag] =
            self.arguments.map(f32::from_bits);
        Hitbox {
            id: self.id(),
            bone: Symbol(self.arguments[1]),
            offset: Vec2::new(x, y),
            radius,
            damage,
            angle,
            base,
            growth,
            set_knockback,
            hitlag,
            group: self.group,
            rehit: self.rehit,
            clank: self.switches & Self::CLANK != 0,
            outward: self.switches & Self::OUTWARD != 0,
            drag: self.switches & Self::DRAG != 0,
            grab: self.switches & Self::GRAB != 0,
            shape: self.shape(),
            hits_ground: self.switches & Self::GROUND != 0,
            hits_air: self.switches & Self::AIR != 0,
            wind: self.switches & Self::WIND != 0,
            unblockable: self.switches & Self::UNBLOCKABLE != 0,
            hits_allies: self.switches & Self::ALLIES != 0,
            multipliers: self.multipliers,
            effects: self.effects,
            swing: self.swing,
        }
    }
}

/// Which of an entity's hitboxes are in use. Each mask has a bit for each [`StoredHitbox`] of the
/// entity's slot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OpenHitboxes {
    pub(crate) open: u16,
    /// The hitboxes that opened, outside skipped frames, since the last frame ended or the last hit
    /// test.
    pub(crate) untested: u16,
    /// The hitboxes that were untested when a frame of this tick ended. Each takes part in this
    /// tick's hit test, even if a later frame closes it.
    pub(crate) must_test: u16,
    /// The number of each group's current swing. A swing hits each victim once, so a group forgets
    /// its victims by starting a new swing.
    pub(crate) swings: [u16; HITBOX_GROUPS],
}

/// A hitbox that closed while it was in [`OpenHitboxes::must_test`]. It lasts until the tick ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LingeringHitbox {
    pub(crate) slot: usize,
    pub(crate) hitbox: Hitbox,
    /// The subaction in which the hitbox was last open. With `frame`, this gives the hitbox's pose.
    pub(crate) subaction: Option<SubactionIndex>,
    pub(crate) frame: u32,
}

/// Lists the indices of a mask's set bits, lowest first.
pub(crate) fn set_bits(mask: impl Into<u32>) -> impl Iterator<Item = usize> {
    let mut mask: u32 = mask.into();
    std::iter::from_fn(move || {
        if mask == 0 {
            return None;
        }
        let index = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        Some(index)
    })
}
