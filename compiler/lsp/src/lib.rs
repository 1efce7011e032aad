//! `passframe lsp`: a server for the Language Server Protocol, on standard input and output.
//!
//! Every language feature comes from the compiler's `analysis`. This crate adds the protocol:
//!
//! - `server` has the main loop, and `handlers` dispatches each request and notification.
//! - `workspace` keeps the open documents, and an analysis of each moveset that they belong to.
//! - `uri` compares and converts document URIs, and `paths` finds a file's moveset on the disk.

mod handlers;
mod paths;
mod server;
mod uri;
mod workspace;

pub use server::{Error, serve};
pub use workspace::ServerConfig;
