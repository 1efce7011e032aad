//! Tests of whole lobbies, which run in one process over QUIC on the loopback address.

mod assets;
mod handshake;
mod harness;
mod matches;
mod members;
mod relays;
mod spectators;
mod sync_test;
