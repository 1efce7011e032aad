//! What the game needs from the system that it runs on: files, background work, the clock, a console
//! and signals.
//!
//! The other game crates reach those only through this one, so a port to another platform, such as
//! a browser, changes only this crate and the entry point.
//!
//! `storage` is the interface to files, `disk` implements it, and `folders` says where a player's
//! files go. `task` runs work in the background, `clock` tells the time, `console` prints, and
//! `interrupt` turns Ctrl+C into a request to stop.

pub mod clock;
pub mod console;
pub mod disk;
mod folders;
pub mod interrupt;
mod storage;
mod task;

pub use disk::DISK;
pub use folders::Folders;
pub use storage::{
    Depth, Entry, EntryKind, Guard, Metadata, Storage, Walk, WalkError, WriteError, is_hidden,
};
pub use task::Task;
