//! Hitboxes: their parameters, their packed form in the world, and which of them are open.

use glam::Vec2;

use crate::Symbol;
use crate::bytecode::Word;
use crate::limits::HITBOX_GROUPS;
use crate::program::SubactionIndex;
use crate::vm::LastSetter;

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
    /// The number of the swing (one use of a group) that the hitbox is part of. This is the group's
    /// entry in [`OpenHitboxes::swings`] when the hitbox opened.
    pub(crate) swing: u16,
}

impl Hitbox {
    /// Returns the base knockback, the knockback growth and the set knockback.
    pub(crate) fn knockback_params(&self) -> [f32; 3] {
        [self.base, self.growth, self.set_knockback]
    }
}

/// How many of the `hitbox` builtin's argument words are stored as they are.
pub(crate) const UNPACKED_WORDS: usize = 11;
/// How many argument words follow those. Their values are small, so they are packed into bytes.
const PACKED_WORDS: usize = 6;

/// A hitbox in the compact form that the world stores.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StoredHitbox {
    /// The builtin's arguments from `id` to `hitlag`, in the order of its parameters.
    pub(crate) arguments: [Word; UNPACKED_WORDS],
    group: u8,
    rehit: u8,
    /// A bit for each of the builtin's `bool` arguments.
    switches: u8,
    /// The script that opened the hitbox, which decides whether a `pass` keeps it open.
    pub(crate) setter: LastSetter,
    pub(crate) swing: u16,
}

impl StoredHitbox {
    const CLANK: u8 = 1;
    const OUTWARD: u8 = 2;
    const DRAG: u8 = 4;
    const GRAB: u8 = 8;

    /// Packs the `hitbox` builtin's arguments. Returns `None` if the group is out of range.
    pub(crate) fn pack(words: [Word; UNPACKED_WORDS + PACKED_WORDS]) -> Option<StoredHitbox> {
        let [arguments @ .., group, rehit, clank, outward, drag, grab] = words;
        if group as usize >= HITBOX_GROUPS {
            return None;
        }
        let bit_if = |argument: Word, bit: u8| if argument != 0 { bit } else { 0 };
        Some(StoredHitbox {
            arguments,
            group: group as u8,
            rehit: rehit.cast_signed().clamp(0, u8::MAX.into()) as u8,
            switches: bit_if(clank, Self::CLANK)
                | bit_if(outward, Self::OUTWARD)
                | bit_if(drag, Self::DRAG)
                | bit_if(grab, Self::GRAB),
            ..StoredHitbox::default()
        })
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
