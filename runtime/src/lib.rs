//! The rules of Passframe: bytecode, interpreter, poses, collision, movement and combat.
//!
//! [`Program::link`] links [`Package`]s, which are movesets that were compiled separately. A
//! [`Simulation`] pairs that program with a [`MatchConfig`], and [`Simulation::step`] advances a
//! [`World`] by one tick. The world is plain data: to save it, clone it.
//!
//! Nothing here reads a clock, a file or a platform's maths library, so the same inputs give the
//! same match everywhere.
//!
//! The modules, by job:
//!
//! - Compiled movesets: `package`, `bytecode`, `rig`, `media`, `format`, `limits`, `well_known`.
//! - Scripts: `link`, `program`, `vm`, `builtins`, `value`, `random`, `work`.
//! - A match's settings: `config`, `stage`, `modes`, `fair`, `revision`.
//! - A match's state: `world`, `input`, `hitbox`, `joints`.
//! - A tick: `simulation`, `movement`, `combat`, `pathfinding`, `terrain`, `collision`.
//! - Watching a match: `view`, `world_view`, `inspect`, `event`, `sandbox`, `trace`.

#![deny(clippy::print_stdout, clippy::print_stderr)]

// Every `#[doc(hidden)]` item in this crate, module or not, is how the project's own crates, such
// as the compiler and the renderer, talk to this one. Those items change with the engine, and are
// not part of this crate's stable interface.
#[doc(hidden)]
pub mod builtins;
#[doc(hidden)]
pub mod bytecode;
#[doc(hidden)]
pub mod collision;
#[doc(hidden)]
pub mod fair;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod inspect;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod media;
#[doc(hidden)]
pub mod modes;
#[doc(hidden)]
pub mod pathfinding;
#[doc(hidden)]
pub mod rig;
#[doc(hidden)]
pub mod sandbox;
#[doc(hidden)]
pub mod stage;
#[doc(hidden)]
pub mod terrain;
#[doc(hidden)]
pub mod well_known;

mod combat;
mod config;
mod event;
mod hitbox;
mod input;
mod joints;
mod link;
mod movement;
mod package;
mod program;
mod random;
mod revision;
mod simulation;
mod trace;
mod value;
mod view;
mod vm;
mod work;
mod world;
mod world_view;

pub use collision::Rect;
pub use config::{ConfigError, MatchConfig, PlayerConfig, Rules, StartingValue};
pub use event::{Event, EventKind, HudWidget, VisualEffect};
#[doc(hidden)]
pub use hitbox::HitboxShape;
pub use input::{Button, Input};
#[doc(hidden)]
pub use input::{ButtonSet, Command, CommandStep, InputQueries};
pub use link::LinkError;
pub use package::{Package, PackageError};
pub use program::{Kind, Program};
pub use revision::Revision;
pub use simulation::Simulation;
pub use stage::{SpawnPoint, Stage};
pub use trace::{
    Entrance, Trace, TraceError, TracedCall, TracedHit, TracedHitbox, TracedOpponent, TracedTick,
};
pub use value::{Symbol, Value};
pub use view::{Capsule, EntityView};
#[doc(hidden)]
pub use view::{PlacedHitbox, SweptHitbox};
pub use vm::Fault;
pub use world::{Handle, Outcome, Score, World};
#[doc(hidden)]
pub use world_view::WorldView;

/// The number of ticks in one second of play.
pub const TICKS_PER_SECOND: u32 = 60;
