//! The game's screens.
//!
//! A local match goes from `title` to `character_select`, then to `stage_select` or `level_select`,
//! then to `match_screen` and `results`, or to `training`. None of these names a game mode in order
//! to decide what to do: they ask `modes`.
//!
//! The title also leads to `online`, to `replay_list` and its `replay_viewer`, to `workshop`, to
//! `custom_content`, and to `options` and its `controls`. `pause` is the menu over a paused match,
//! `player_slot` holds what is chosen for each player, `fighter_grid` browses every fighter, and
//! `quick_match` starts a match with no menus.

mod character_select;
mod controls;
mod custom_content;
mod fighter_grid;
mod level_select;
mod match_screen;
mod modes;
mod online;
mod options;
mod pause;
mod player_slot;
mod quick_match;
mod replay_list;
mod replay_viewer;
mod results;
mod stage_select;
mod title;
mod training;
#[cfg(not(target_family = "wasm"))]
mod workshop;

pub use custom_content::CustomContentScreen;
pub use match_screen::MatchScreen;
pub use online::{HostSetup, LobbyScreen, OnlineMenuScreen};
pub use quick_match::{Opponent, start_quick_match};
pub use replay_viewer::ReplayViewer;
pub use title::TitleScreen;
pub use training::TrainingScreen;
