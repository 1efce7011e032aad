//! Where each part of the fighter grid is, for drawing it and for the mouse.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use std::ops::Range;

use glam::{Vec2, vec2};
use passframe_runtime::Rect;

pub(super) const COLUMNS: usize = 8;
pub(super) const PAGE_SIZE: usize = COLUMNS * 4;
/// A longer list of groups scrolls.
const VISIBLE_GROUPS: usize = 12;

/// What a player with no keyboard can search for.
pub(super) const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
pub(super) const LETTER_COLUMNS: usize = 4;

pub(super) const SEARCH_FIELD: Rect = Rect { min: vec2(810.0, 24.0), max: vec2(1230.0, 68.0) };
pub(super) const PREVIOUS_PAGE: Rect = Rect { min: vec2(640.0, 598.0), max: vec2(690.0, 630.0) };
pub(super) const NEXT_PAGE: Rect = Rect { min: vec2(840.0, 598.0), max: vec2(890.0, 630.0) };

/// The top left corner of the list of groups, and of the letters that take its place in a search.
const SIDE_LIST_CORNER: Vec2 = vec2(50.0, 88.0);
/// The space between two tiles, two groups or two letters.
const GAP: f32 = 8.0;

/// Returns the area of a fighter's tile, from its position on its page.
pub(super) fn tile_area(position: usize) -> Rect {
    cell_area(vec2(300.0, 88.0), vec2(117.25, 128.0), COLUMNS, position)
}

/// Returns the area of a group, from its position among those that are visible.
pub(super) fn group_area(position: usize) -> Rect {
    let columns = 1;
    cell_area(SIDE_LIST_CORNER, vec2(236.0, 42.66), columns, position)
}

pub(super) fn letter_area(index: usize) -> Rect {
    cell_area(SIDE_LIST_CORNER, vec2(59.0, 56.9), LETTER_COLUMNS, index)
}

/// Returns the indices of the groups that are shown, with the selected one as near the middle as it can
/// be.
pub(super) fn visible_groups(selected: usize, count: usize) -> Range<usize> {
    let first =
        selected.saturating_sub(VISIBLE_GROUPS / 2).min(count.saturating_sub(VISIBLE_GROUPS));
    first..count.min(first + VISIBLE_GROUPS)
}

/// `pitch` is the distance from one cell's top left corner to the next one's, along each axis.
fn cell_area(corner: Vec2, pitch: Vec2, columns: usize, index: usize) -> Rect {
    let min = corner + pitch * vec2((index % columns) as f32, (index / columns) as f32);
    Rect { min, max: min + pitch - GAP }
}
