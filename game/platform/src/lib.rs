//! What the game needs from the system that it runs on, which is a desktop or a web page.
//!
//! The other game crates reach files, threads, the clock and the sound device only through this one.
//!
//! `storage` is the interface to files, which `disk` and `memory` implement, and `folders` says where
//! a player's files go. `task` and `job` run work in the background, `clock` tells the time, `console`
//! prints, and `speaker` plays sound. Only a desktop has `interrupt`, which turns Ctrl+C into a request
//! to stop, `crash`, which logs a crash, and `desktop`, which opens other programs and dialogs.

pub mod clock;
pub mod console;
#[cfg(not(target_family = "wasm"))]
pub mod crash;
#[cfg(not(target_family = "wasm"))]
pub mod desktop;
#[cfg(not(target_family = "wasm"))]
pub mod disk;
mod folders;
#[cfg(not(target_family = "wasm"))]
pub mod interrupt;
pub mod job;
mod memory;
pub mod speaker;
mod storage;
pub mod task;

#[cfg(not(target_family = "wasm"))]
pub use disk::DISK;
pub use folders::Folders;
pub use memory::MemoryStorage;
pub use storage::{
    Depth, Entry, EntryKind, Guard, Metadata, Storage, Walk, WalkError, WriteError, is_hidden,
};
pub use task::Task;
