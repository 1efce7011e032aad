//! The tests that need the compiler and the runtime together. They share one binary, which keeps
//! the build quick.
//!
//! Each module tests the feature that it is named after, and `support` has what they share.
//!
//! In a [`passframe_tests::Scene`], a wait or a hold counts ticks, and `action(1)` and the like
//! take a port, which is a player's index. Positions are of the feet, in pixels with `y` up. The
//! library's `Fighter`, whose numbers are in `movesets/std`, is 14 pixels wide and 38 high. A wait
//! with no comment is just long enough, with room to spare, for what came before it to play out.

mod animation;
mod arithmetic;
mod assists;
mod attachments;
mod behaviour_trees;
mod bosses;
mod buffering;
mod bundled_stages;
mod collision;
mod combat;
mod combos;
mod cookbook;
mod cpu;
mod defence;
mod diagnostics;
mod editor;
mod error_recovery;
mod formatting;
mod frame_data;
mod fuzz;
mod grabs;
mod imports;
mod jab_loops;
mod language;
mod laws;
mod ledges;
mod levels;
mod limits;
mod listings;
mod mallet;
mod manual;
mod mashing;
mod matches;
mod media;
mod movement;
mod packages;
mod pathfinding;
mod pushing;
mod rivals;
mod roster;
mod scenarios;
mod scoring;
mod solid_terrain;
mod stages;
mod support;
mod terrain;
mod test_blocks;
mod work_budget;
