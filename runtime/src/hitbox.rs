//! Hitboxes.

use glam::Vec2;

use crate::Symbol;
use crate::bytecode::Word;
use crate::limits::HITBOX_GROUPS;
use crate::program::SubactionIndex;
use crate::vm::LastSetter;

/// The `hitbox` builtin documents these.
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
    /// Its group's swing when it opened.
    pub(crate) swing: u16,
}

impl Hitbox {
    /// Its base, growth and set knockback.
    pub(crate) fn forces(&self) -> [f32; 3] {
        [self.base, self.growth, self.set_knockback]
    }
}

/// How many of the builtin's words are kept as they are. The rest are small, and are packed.
pub(crate) const UNPACKED_WORDS: usize = 11;

/// A hitbox as the world keeps it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StoredHitbox {
    pub(crate) arguments: [Word; UNPACKED_WORDS],
    group: u8,
    rehit: u8,
    /// A bit for each of the builtin's last four arguments.
    switches: u8,
    pub(crate) setter: LastSetter,
    pub(crate) swing: u16,
}

impl StoredHitbox {
    /// From the builtin's arguments, unless there is no such group.
    pub(crate) fn pack(words: [Word; UNPACKED_WORDS + 6]) -> Option<StoredHitbox> {
        let [arguments @ .., group, rehit, clank, outward, drag, grab] = words;
        let switches =
            [grab, drag, outward, clank].iter().fold(0, |all, &on| all << 1 | u8::from(on != 0));
        let rehit = rehit.cast_signed().clamp(0, u8::MAX.into()) as u8;
        let group = ((group as usize) < HITBOX_GROUPS).then_some(group as u8)?;
        Some(StoredHitbox { arguments, group, rehit, switches, ..StoredHitbox::default() })
    }

    pub(crate) fn id(&self) -> i32 {
        self.arguments[0].cast_signed()
    }

    pub(crate) fn group(&self) -> usize {
        usize::from(self.group) % HITBOX_GROUPS
    }

    pub(crate) fn unpack(&self) -> Hitbox {
        let [_, _, x, y, radius, damage, angle, base, growth, set_knockback, hitlag] =
            self.arguments.map(f32::from_bits);
        let [clank, outward, drag, grab] = [1, 2, 4, 8].map(|bit| self.switches & bit != 0);
        let StoredHitbox { group, rehit, swing, .. } = *self;
        let (id, bone) = (self.id(), Symbol(self.arguments[1]));
        Hitbox {
            id,
            bone,
            offset: Vec2::new(x, y),
            radius,
            damage,
            angle,
            base,
            growth,
            set_knockback,
            hitlag,
            group,
            rehit,
            clank,
            outward,
            drag,
            grab,
            swing,
        }
    }
}

/// Which of an entity's hitboxes are in use. Each mask has a bit for each of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OpenHitboxes {
    pub(crate) open: u16,
    /// Opened for real since the last frame ended, or the last hit test.
    pub(crate) untested: u16,
    /// Untested when a frame of this tick ended, and so sure of a place in its hit test.
    pub(crate) must_test: u16,
    /// A swing hits each victim once. A group forgets its victims by starting a new one.
    pub(crate) swings: [u16; HITBOX_GROUPS],
}

/// A hitbox that closed while it was owed a hit test. It lasts until the end of the tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LingeringHitbox {
    pub(crate) slot: usize,
    pub(crate) hitbox: Hitbox,
    /// The last moment that it was open, which gives its pose.
    pub(crate) subaction: Option<SubactionIndex>,
    pub(crate) frame: u32,
}

/// The places of a mask's set bits, lowest first.
pub(crate) fn set_bits(mask: impl Into<u32>) -> impl Iterator<Item = usize> {
    let mut mask: u32 = mask.into();
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}
