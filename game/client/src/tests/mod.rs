//! End-to-end tests of the screens. They send input events to an app with no window, and read the
//! text that it draws, as a player would.

mod controls;
mod fighter_grid;
mod harness;
mod inspector;
mod live_reload;
mod menus;
mod online;
mod replays;
mod workshop;
