//! The parts that screens are built from.
//!
//! `screen` has the trait that they implement. `menu` is a list of rows, `rule_rows` has the rows
//! for a match's limits, `hints` draws button prompts, `previews` loads the fighters that a menu
//! shows, `details` is the panel beside a list, and `widgets` has the shared colours and shapes.
//!
//! Everything is laid out in UI space, which is 1280 by 720 with y down, whatever the window's
//! size.

pub(crate) mod details;
pub(crate) mod hints;
mod menu;
mod previews;
pub(crate) mod rule_rows;
mod screen;
pub(crate) mod text_prompt;
pub(crate) mod widgets;

pub(crate) use menu::{Menu, MenuAction, MenuLayout, Row, Step};
pub(crate) use previews::FighterPreviews;
pub use screen::{Screen, Transition};
