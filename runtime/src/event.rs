//! The events that a tick reports. Drawing and sound read events, and nothing flows back.

use glam::Vec2;

use crate::fair::{Culprit, Limit};
use crate::{Fault, Handle, Kind, Rect, Symbol, Value};

/// Something that happened to one entity on one tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The tick of the event. The first tick of a match is 1.
    pub tick: u32,
    /// The entity that caused the event or, for a hit, the victim.
    pub entity: Handle,
    /// The kind of `entity`. A name in the event is looked up in that kind's moveset first.
    pub source: Kind,
    pub kind: EventKind,
}

/// What happened in an [`Event`]. Positions are on the stage, in art pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A script played a sound.
    #[non_exhaustive]
    Sound { name: Symbol, position: Vec2, volume: f32, pitch: f32, pan: f32 },
    /// A script started a particle effect. `facing` is 1 for right and -1 for left, and `position`
    /// is where the effect is if `bone` is the root.
    #[non_exhaustive]
    Particle {
        name: Symbol,
        position: Vec2,
        facing: f32,
        bone: Symbol,
        offset: Vec2,
        angle: f32,
        scale: f32,
    },
    /// A hitbox or a throw hit the entity.
    #[non_exhaustive]
    Hit {
        attacker: Handle,
        position: Vec2,
        damage: f32,
        knockback: f32,
        /// The length of the hitstun, in ticks.
        hitstun: i32,
        /// The attacker's kind, in whose moveset `sound` and `particle` are looked up first.
        attacker_kind: Kind,
        /// The hitbox's own sound, if it has one.
        sound: Option<Symbol>,
        /// The hitbox's own particle effect, if it has one.
        particle: Option<Symbol>,
    },
    /// A hitbox hit the entity's shield.
    #[non_exhaustive]
    Shielded { attacker: Handle, position: Vec2, damage: f32 },
    /// Two hitboxes met, or a shot was reflected.
    #[non_exhaustive]
    Clank { position: Vec2 },
    /// The entity hit a breakable block of the stage.
    #[non_exhaustive]
    BlockHit { bounds: Rect, broken: bool },
    /// A player's fighter crossed a blast line. `port` is that player's index in the configuration.
    #[non_exhaustive]
    Knockout { port: usize, position: Vec2 },
    /// The entity has taken a hit that looks sure to end the match, which freezes for `ticks` ticks.
    #[doc(hidden)]
    FinishingBlow { position: Vec2, ticks: u8 },
    #[doc(hidden)]
    VisualEffect(VisualEffect),
    /// A limit of fair play has acted on something that the entity did. `port` is that of the player
    /// whose moveset the entity is from.
    #[doc(hidden)]
    Limited { port: usize, limit: Limit, culprit: Culprit },
    /// A script has said what a CPU player gains by what it has just done, in percent of damage.
    #[doc(hidden)]
    CpuHint { worth: f32 },
    /// A script logged a value.
    Log(Box<Value>),
    /// The entity's script faulted, and was stopped.
    Fault(Box<Fault>),
}

/// A change to the picture. Each variant holds the arguments of the builtin of the same name. A
/// script computed those arguments, so they may be out of range.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VisualEffect {
    Trail {
        bone: Symbol,
        frames: i32,
        radius: f32,
        offset: Vec2,
        color: Symbol,
    },
    Shake {
        pixels: f32,
    },
    Overlay {
        color: Symbol,
        alpha: f32,
        ticks: i32,
        fade: i32,
        who: Handle,
    },
    Palette {
        name: Symbol,
        fade: i32,
        cycle: f32,
    },
    Grade {
        name: Symbol,
        ticks: i32,
        fade: i32,
    },
    Zoom {
        scale: f32,
        ticks: i32,
    },
    Darken {
        amount: f32,
        ticks: i32,
        fade: i32,
    },
    Afterimage {
        color: Symbol,
        alpha: f32,
        fade: i32,
    },
    /// `hud_meter`, `hud_counter` or `hud_icon`, for the player whom `who` fights for.
    Hud {
        label: Symbol,
        widget: HudWidget,
        who: Handle,
    },
}

/// What a script shows in one row of a player's HUD.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HudWidget {
    Meter { fill: f32, color: Symbol },
    Counter { count: i32, color: Symbol },
    Icons { particle: Symbol, count: i32 },
}
