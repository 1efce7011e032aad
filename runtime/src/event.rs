//! What a tick tells the outside. Presentation reads events, and nothing flows back.

use glam::Vec2;

use crate::{Fault, Handle, Kind, Rect, Symbol, Value};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Counts from 1.
    pub tick: u32,
    /// Who did it or, for a hit, who took it.
    pub entity: Handle,
    /// What that entity is. A name in the event is looked for in its moveset first.
    pub source: Kind,
    pub kind: EventKind,
}

/// Positions are on the stage, in art pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    #[non_exhaustive]
    Sound {
        name: Symbol,
        position: Vec2,
        volume: f32,
        pitch: f32,
        pan: f32,
    },
    /// `facing` is 1 for right and -1 for left. `position` is where it is if `bone` is the root.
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
    #[non_exhaustive]
    Hit {
        attacker: Handle,
        position: Vec2,
        damage: f32,
        knockback: f32,
        /// In ticks.
        hitstun: i32,
    },
    /// A hit on a shield.
    #[non_exhaustive]
    Shielded {
        attacker: Handle,
        position: Vec2,
        damage: f32,
    },
    /// Two hitboxes met, or a shot was reflected.
    #[non_exhaustive]
    Clank {
        position: Vec2,
    },
    /// A hit on a breakable block of the stage.
    #[non_exhaustive]
    BlockHit {
        bounds: Rect,
        broken: bool,
    },
    /// A player's fighter crossed a blast line.
    #[non_exhaustive]
    Knockout {
        port: usize,
        position: Vec2,
    },
    #[doc(hidden)]
    VisualEffect(VisualEffect),
    Log(Box<Value>),
    Fault(Box<Fault>),
}

/// A change to the picture, with the arguments of the builtin of its name. A script worked them
/// out, so they may be out of range.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VisualEffect {
    Trail { bone: Symbol, frames: i32, radius: f32, offset: Vec2, color: Symbol },
    Shake { pixels: f32 },
    Overlay { color: Symbol, alpha: f32, ticks: i32, fade: i32 },
    Palette { name: Symbol, fade: i32, cycle: f32 },
    Grade { name: Symbol, ticks: i32, fade: i32 },
}
