//! Hitboxes: their parameters, their stored form in the world, and which of them are open.

use glam::Vec2;

use crate::builtins::ArgumentReader;
use crate::bytecode::Word;
use crate::combat::MAX_DAMAGE;
use crate::fair::Culprit;
use crate::limits::HITBOX_GROUPS;
use crate::program::SubactionIndex;
use crate::vm::LastSetter;
use crate::{Kind, Program, Symbol};

/// The greatest width, height or length of a hitbox, in pixels. This is larger than any stage.
const MAX_EXTENT: f32 = 10_000.0;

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
    /// The call that made the hitbox, as an index into the program's call sites.
    pub(crate) site: u32,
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
    /// Makes the shape that the `along` and `box` arguments describe. A box wins over a capsule.
    fn new(along: Vec2, box_size: Vec2) -> HitboxShape {
        let limit = Vec2::splat(MAX_EXTENT);
        if box_size != Vec2::ZERO {
            HitboxShape::Box(box_size.abs().min(limit))
        } else if along != Vec2::ZERO {
            HitboxShape::Capsule(along.clamp(-limit, limit))
        } else {
            HitboxShape::Circle
        }
    }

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

/// A factor from 0 to [`Multiplier::MAX`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Multiplier(f32);

impl Multiplier {
    pub(crate) const MAX: f32 = 60.0;

    pub(crate) fn new(factor: f32) -> Multiplier {
        Multiplier(factor.clamp(0.0, Multiplier::MAX))
    }

    pub(crate) fn get(self) -> f32 {
        self.0
    }
}

impl Default for Multiplier {
    fn default() -> Multiplier {
        Multiplier(1.0)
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
    /// The index of `id` among the words of the `hitbox` builtin's arguments.
    pub(crate) const ID_WORD: usize = 0;
    /// The index of `group` among those words.
    pub(crate) const GROUP_WORD: usize = 11;

    /// Reads the `hitbox` builtin's arguments. The fields are written in the order of its parameters.
    fn read(mut arguments: ArgumentReader, swing: u16, site: u32) -> Hitbox {
        Hitbox {
            id: arguments.next(),
            bone: arguments.next(),
            offset: arguments.next(),
            radius: arguments.next(),
            damage: arguments.next(),
            angle: arguments.next(),
            base: arguments.next(),
            growth: arguments.next(),
            set_knockback: arguments.next(),
            hitlag: arguments.next(),
            group: arguments.next::<Word>() as u8,
            rehit: arguments.next::<i32>().clamp(0, u8::MAX.into()) as u8,
            clank: arguments.next(),
            outward: arguments.next(),
            drag: arguments.next(),
            grab: arguments.next(),
            shape: HitboxShape::new(arguments.next(), arguments.next()),
            multipliers: Multipliers {
                hitstun: Multiplier::new(arguments.next()),
                shield_damage: Multiplier::new(arguments.next()),
                shield_stun: Multiplier::new(arguments.next()),
                sdi: Multiplier::new(arguments.next()),
            },
            hits_ground: arguments.next(),
            hits_air: arguments.next(),
            wind: arguments.next(),
            unblockable: arguments.next(),
            hits_allies: arguments.next(),
            effects: HitEffects::read(&mut arguments),
            swing,
            site,
        }
    }

    /// Returns the code that fair play blames for the hitbox.
    pub(crate) fn culprit(&self) -> Culprit {
        Culprit::Call(self.site)
    }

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

/// An open hitbox as the world stores it.
///
/// Most arguments of a `hitbox` call are constants, and those stay in the program. The values of the
/// rest are in the entity's memory, at
/// [`Layout::hitbox_argument_addresses`](crate::program::Layout::hitbox_argument_addresses).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StoredHitbox {
    /// The call that opened the hitbox, as an index into the program's call sites.
    pub(crate) site: u32,
    pub(crate) id: i32,
    pub(crate) group: u8,
    /// The script that opened the hitbox, which decides whether a `pass` keeps it open.
    pub(crate) setter: LastSetter,
    pub(crate) swing: u16,
}

impl StoredHitbox {
    /// Returns the hitbox's parameters, given the values of its call's computed arguments.
    pub(crate) fn parameters(&self, program: &Program, computed_values: &[Word]) -> Hitbox {
        let call_site = &program.code.call_sites[self.site as usize];
        let arguments = call_site.arguments.with_computed_values(computed_values);
        Hitbox::read(arguments.reader(&[]), self.swing, self.site)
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
pub(crate) fn set_bits(mask: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut mask: u64 = mask.into();
    std::iter::from_fn(move || {
        if mask == 0 {
            return None;
        }
        let index = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        Some(index)
    })
}
