//! Drawing the fighter grid.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::{Vec2, vec2};
use passframe_render::{Canvas, Color, ColorScheme, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_runtime::{Rect, TICKS_PER_SECOND};
use passframe_session::text::pluralize;

use super::filter::{Group, relative_path};
use super::layout::{self, LETTERS, PAGE_SIZE};
use super::{FighterGrid, Focus};
use crate::context::GameContext;
use crate::input::UiCommand;
use crate::ui::hints::{Hint, draw_hints_for};
use crate::ui::widgets::{
    MUTED, PANEL, begin_menu_screen, draw_arrow, draw_caption, draw_panel, shorten_to_fit,
};

/// The x of the middle of the tiles.
const TILES_CENTRE_X: f32 = 765.0;
/// The baseline of the line under the tiles.
const FOOTER_Y: f32 = 620.0;

impl FighterGrid {
    pub(in crate::screens) fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, &self.heading);
        self.draw_search_field(canvas, context);
        match self.focus {
            Focus::Letter(selected) => draw_letters(canvas, selected),
            _ => self.draw_groups(canvas),
        }
        for index in self.page() {
            self.draw_tile(canvas, index);
        }
        if self.shown.is_empty() {
            let style = TextStyle::centred(19.0, WHITE);
            canvas.text(self.reason_for_no_fighters(), vec2(TILES_CENTRE_X, 340.0), style);
        }
        self.draw_footer(canvas, context);
        self.draw_description(canvas, context);
        let device = self.device.unwrap_or(context.last_device);
        draw_hints_for(canvas, device, self.hints());
    }

    fn draw_search_field(&self, canvas: &mut Canvas, context: &GameContext) {
        let is_searching = matches!(self.focus, Focus::Typing | Focus::Letter(_));
        let area = layout::SEARCH_FIELD;
        draw_cell(canvas, area, if is_searching { GOLD } else { INK }, PANEL);

        let baseline = vec2(area.min.x + 20.0, area.centre().y + 8.0);
        let style = TextStyle::left(16.0, WHITE).max_width(area.size().x - 50.0);
        if self.query.is_empty() && !is_searching {
            canvas.text("Search", baseline, TextStyle::left(style.size, MUTED));
            return;
        }
        canvas.text(&self.query, baseline, style);
        let is_caret_lit = context.ticks % TICKS_PER_SECOND < TICKS_PER_SECOND / 2;
        if is_searching && is_caret_lit {
            let x =
                baseline.x + canvas.text_width(&self.query, style.size).min(style.max_width) + 6.0;
            canvas.rectangle(vec2(x, area.min.y + 10.0), vec2(x, area.max.y - 10.0), 1.0, WHITE);
        }
    }

    fn draw_groups(&self, canvas: &mut Canvas) {
        let visible = layout::visible_groups(self.group_index, self.groups.len());
        for (position, index) in visible.clone().enumerate() {
            let group = &self.groups[index];
            let is_current = index == self.group_index;
            let has_cursor = is_current && self.focus == Focus::Groups;
            let is_shown = is_current && self.query.is_empty();
            let area = layout::group_area(position);
            let fill = if is_shown { PANEL.lerp(GOLD, 0.25) } else { PANEL };
            draw_cell(canvas, area, if has_cursor { GOLD } else { INK }, fill);

            let max_indents = 4;
            let margin = 16.0 + 14.0 * group.depth().min(max_indents) as f32;
            let color = if is_shown { WHITE } else { MUTED };
            let style = TextStyle::left(14.0, color).max_width(area.size().x - margin - 12.0);
            let label = shorten_to_fit(canvas, &group.label(), style);
            canvas.text(&label, vec2(area.min.x + margin, area.centre().y + 7.0), style);
        }
        let x = layout::group_area(0).centre().x;
        if visible.start > 0 {
            draw_arrow(canvas, vec2(x, 82.0), Vec2::NEG_Y, GOLD);
        }
        if visible.end < self.groups.len() {
            draw_arrow(canvas, vec2(x, 600.0), Vec2::Y, GOLD);
        }
    }

    /// Draws the portrait and the name of the fighter with this index in `shown`.
    fn draw_tile(&self, canvas: &mut Canvas, index: usize) {
        let fighter = &self.shown[index];
        let area = layout::tile_area(index % PAGE_SIZE);
        let has_cursor =
            index == self.cursor && matches!(self.focus, Focus::Fighters | Focus::Typing);
        if has_cursor {
            draw_cell(canvas, area.expanded(2.0), GOLD, PANEL.lerp(GOLD, 0.35));
        } else {
            draw_cell(canvas, area, INK, PANEL.lerp(WHITE, 0.18));
        }
        if let Some(preview) = self.portraits.get(fighter, ColorScheme::default()) {
            preview.draw_portrait(canvas, vec2(area.centre().x, area.min.y + 55.0), 74.0);
        }
        let style = TextStyle::centred(12.0, WHITE).max_width(area.size().x - 10.0);
        let title = shorten_to_fit(canvas, &fighter.title, style);
        canvas.text(&title, vec2(area.centre().x, area.max.y - 9.0), style);
    }

    fn reason_for_no_fighters(&self) -> &'static str {
        if self.query.is_empty() && self.groups[self.group_index] == Group::Recent {
            "The fighters that you play will be listed here."
        } else {
            "No fighter has that name."
        }
    }

    /// Draws the number of fighters, the page and the progress of loading.
    fn draw_footer(&self, canvas: &mut Canvas, context: &GameContext) {
        let count = pluralize(self.shown.len(), "fighter");
        canvas.text(&count, vec2(304.0, FOOTER_Y), TextStyle::left(13.0, MUTED));
        if self.page_count() > 1 {
            let page = format!("Page {} of {}", self.cursor / PAGE_SIZE + 1, self.page_count());
            canvas.text(&page, vec2(TILES_CENTRE_X, FOOTER_Y), TextStyle::centred(13.0, WHITE));
            draw_arrow(canvas, layout::PREVIOUS_PAGE.centre(), Vec2::NEG_X * 1.3, GOLD);
            draw_arrow(canvas, layout::NEXT_PAGE.centre(), Vec2::X * 1.3, GOLD);
        }
        let loading_count = context.content.loading_count();
        if loading_count > 0 {
            let progress = format!("Loading {loading_count} more...");
            canvas.text(&progress, vec2(1226.0, FOOTER_Y), TextStyle::right(13.0, MUTED));
        }
    }

    /// Describes the selected fighter. Its path tells it from another of the same name.
    fn draw_description(&self, canvas: &mut Canvas, context: &GameContext) {
        let Some(fighter) = self.shown.get(self.cursor) else { return };
        let mut text = fighter.title.clone();
        if let Some(path) = relative_path(context, fighter) {
            text += &format!(" ({})", path.display());
        }
        if let Some(description) = &fighter.description {
            text += &format!(": {description}");
        }
        draw_caption(canvas, &text, WHITE);
    }

    fn hints(&self) -> &'static [Hint<'static>] {
        use UiCommand::*;
        match self.focus {
            Focus::Fighters => {
                &[(Confirm, "Pick"), (Browse, "Search"), (NextPage, "Page"), (Back, "Back")]
            }
            Focus::Groups => {
                &[(Up, "Folder"), (Confirm, "Open"), (Browse, "Search"), (Back, "Back")]
            }
            Focus::Typing => &[(Confirm, "Pick"), (Browse, "Stop typing"), (Back, "Clear")],
            Focus::Letter(_) => &[(Confirm, "Type"), (Back, "Delete"), (Browse, "Done")],
        }
    }
}

fn draw_letters(canvas: &mut Canvas, selected: usize) {
    for (index, &letter) in LETTERS.iter().enumerate() {
        let area = layout::letter_area(index);
        if index == selected {
            draw_cell(canvas, area, GOLD, PANEL.lerp(GOLD, 0.25));
        } else {
            draw_cell(canvas, area, INK, PANEL.with_alpha(0.9));
        }
        let baseline = area.centre() + vec2(0.0, 9.0);
        canvas.text(&char::from(letter).to_string(), baseline, TextStyle::centred(18.0, WHITE));
    }
}

/// Draws a panel with a border round it.
fn draw_cell(canvas: &mut Canvas, area: Rect, border: Color, fill: Color) {
    let border_width = 2.5;
    draw_panel(canvas, area.min - border_width, area.size() + 2.0 * border_width, border);
    draw_panel(canvas, area.min, area.size(), fill);
}
