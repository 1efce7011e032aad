//! What a tick tells the outside. Presentation reads events, and nothing flows back.

use glam::Vec2;

use crate::{Fault, Handle, Rect, Symbol, Value};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Counts from 1.
    pub tick: u32,
    /// Who did it or, for a hit, who took it.
    pub entity: Handle,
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
    },
    /// `facing` is 1 for right and -1 for left.
    #[non_exhaustive]
    Particle {
        name: Symbol,
        position: Vec2,
        facing: f32,
    },
    #[non_exhaustive]
    Hit {
        attacker: Handle,
        position: Vec2,
        damage: f32,
        knockback: f32,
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
    Log(Box<Value>),
    Fault(Box<Fault>),
}
