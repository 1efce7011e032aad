//! The screen that lists what is in the content folder, with the errors of anything that cannot be
//! used.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::vec2;
use passframe_render::{Canvas, Color, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_session::text::pluralize;

use crate::context::GameContext;
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::ui::hints::draw_hints;
use crate::ui::widgets::{ALERT, MUTED, begin_menu_screen, draw_panel, wrap_paragraphs};
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Screen, Transition};

/// How many lines of text fit in the details panel.
const MAX_DETAIL_LINES: usize = 18;
const MAX_LINES_PER_PARAGRAPH: usize = 6;
const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(40.0, 96.0), row_size: vec2(420.0, 42.0), visible_rows: 13 };

/// A menu with a row that rescans the folder, followed by a row for each item.
#[derive(Default)]
pub(super) struct CustomContentScreen {
    menu: Menu,
}

impl Screen for CustomContentScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        let rows = rows(context);
        match self.menu.handle_input(context, &input.presses, &rows) {
            None => {}
            Some(MenuAction::Back) => return Ok(Transition::Pop),
            Some(_) => {
                context.scan_content();
                // Items may have gone. Row 0 rescans, so the last row's index is the count of
                // items.
                self.menu.cursor = self.menu.cursor.min(context.content.custom_items.len());
            }
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Custom content");
        self.menu.draw(canvas, &rows(context), MENU_LAYOUT);
        if self.menu.cursor == 0 {
            draw_details(canvas, "Add your own", GOLD, &instructions(context));
        } else {
            match &context.content.custom_items[self.menu.cursor - 1].status {
                Ok(summary) => draw_details(
                    canvas,
                    summary,
                    GOLD,
                    &["Loaded, and available in the menus.".into()],
                ),
                Err(errors) => {
                    draw_details(canvas, &pluralize(errors.len(), "error"), ALERT, errors)
                }
            }
        }
        let hints = [
            (UiCommand::Up, "Navigate"),
            (UiCommand::Confirm, "Rescan"),
            (UiCommand::Back, "Back"),
        ];
        draw_hints(canvas, context, &hints);
    }
}

fn rows(context: &GameContext) -> Vec<Row> {
    let mut rows = vec![Row::button("Rescan")];
    for item in &context.content.custom_items {
        let suffix = if item.status.is_err() { " (broken)" } else { "" };
        rows.push(Row::button(format!("{}{suffix}", item.relative_path)));
    }
    rows
}

fn instructions(context: &GameContext) -> [String; 3] {
    [
        "Put movesets (a folder or a .moves file), packages (.pfpack) and stages or levels (.tmx) \
         in this folder, and they appear in the menus:"
            .into(),
        context.folders.content.display().to_string(),
        "To create your own fighter, run: passframe new".into(),
    ]
}

/// Draws the panel beside the menu, with as many of the paragraphs as fit.
fn draw_details(canvas: &mut Canvas, heading: &str, heading_color: Color, paragraphs: &[String]) {
    draw_panel(canvas, vec2(484.0, 98.0), vec2(756.0, 552.0), INK.with_alpha(0.88));
    let heading_style = TextStyle::left(21.0, heading_color).bold_italic().max_width(700.0);
    canvas.text(heading, vec2(512.0, 142.0), heading_style);

    let style = TextStyle::left(13.0, WHITE).max_width(700.0);
    // Each paragraph takes at least a line, so there is no need to wrap more of them than that.
    let paragraphs = &paragraphs[..paragraphs.len().min(MAX_DETAIL_LINES)];
    let mut lines = wrap_paragraphs(canvas, paragraphs, style, MAX_LINES_PER_PARAGRAPH);
    // The last line is blank, so it need not fit.
    if lines.len() > MAX_DETAIL_LINES + 1 {
        lines.truncate(MAX_DETAIL_LINES);
        canvas.text(
            "To see all errors, run: passframe check",
            vec2(512.0, 626.0),
            TextStyle::left(13.0, MUTED),
        );
    }
    canvas.paragraph(&lines, vec2(512.0, 184.0), style);
}
