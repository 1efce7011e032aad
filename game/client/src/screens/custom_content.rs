//! The screen that lists what is in the content folder, with the errors of anything that cannot be
//! used.

use std::path::{Path, PathBuf};

use passframe_render::Canvas;
use passframe_session::content::{CustomItem, ItemStatus};

use crate::context::{External, GameContext};
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::ui::details::{MENU_LAYOUT, draw_details, draw_errors};
use crate::ui::hints::draw_hints;
use crate::ui::widgets::{begin_menu_screen, draw_loading_progress};
use crate::ui::{Menu, MenuAction, Row, Screen, Transition};

/// The row that shows the content folder. A row for each item follows the [`command_rows`].
const FOLDER_ROW: usize = 0;

#[derive(Default)]
pub struct CustomContentScreen {
    menu: Menu,
    /// Whether the player has opened the folder, and so may have put something in it.
    has_shown_folder: bool,
    /// The path of the item to keep selected while the scan goes on.
    path_to_select: Option<PathBuf>,
}

impl CustomContentScreen {
    /// Loads the content folder again, and selects the item that has just been put at a path.
    pub fn showing(context: &mut GameContext, path: &Path) -> CustomContentScreen {
        context.is_content_stale = true;
        CustomContentScreen { path_to_select: Some(path.into()), ..CustomContentScreen::default() }
    }

    fn select_added_item(&mut self, context: &GameContext) {
        let Some(path) = &self.path_to_select else { return };
        let items = listed_items(context);
        if let Some(index) = items.iter().position(|item| item.path.starts_with(path)) {
            self.menu.cursor = command_rows(context).len() + index;
        }
    }
}

impl Screen for CustomContentScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        context.update_content();
        self.select_added_item(context);
        if !context.is_scanning_content() || !input.presses.is_empty() {
            self.path_to_select = None;
        }
        let rows = rows(context);
        // Items may have gone.
        self.menu.cursor = self.menu.cursor.min(rows.len() - 1);
        match self.menu.handle_input(context, &input.presses, &rows) {
            None => {}
            Some(MenuAction::Back) => return Ok(Transition::Pop),
            Some(_) if self.menu.cursor == FOLDER_ROW => {
                self.has_shown_folder = true;
                context.open_external(External::Folder(context.folders.content.clone()))?;
            }
            Some(_) => context.is_content_stale = true,
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Custom content");
        draw_loading_progress(canvas, context);
        self.menu.draw(canvas, &rows(context), MENU_LAYOUT);
        match self.menu.cursor.checked_sub(command_rows(context).len()) {
            None => draw_details(canvas, "Add your own", &instructions(context)),
            Some(index) => match &listed_items(context)[index].status {
                ItemStatus::Loading => draw_details(canvas, "Loading...", &[]),
                ItemStatus::Loaded(summary) => {
                    draw_details(canvas, summary, &["Loaded, and available in the menus.".into()]);
                }
                ItemStatus::Broken(errors) => draw_errors(canvas, errors),
            },
        }
        let confirm_label = if self.menu.cursor == FOLDER_ROW { "Select" } else { "Rescan" };
        let hints = [
            (UiCommand::Up, "Navigate"),
            (UiCommand::Confirm, confirm_label),
            (UiCommand::Back, "Back"),
        ];
        draw_hints(canvas, context, &hints);
    }

    fn close(&mut self, context: &mut GameContext) {
        context.is_content_stale |= self.has_shown_folder;
    }
}

fn command_rows(context: &GameContext) -> Vec<Row> {
    if context.is_page() {
        vec![Row::button("Add or download files")]
    } else {
        vec![Row::button("Show folder"), Row::button("Rescan")]
    }
}

/// Lists the items, with the broken ones first.
fn listed_items(context: &GameContext) -> Vec<&CustomItem> {
    let mut items: Vec<_> = context.content.custom_items.iter().collect();
    // `false` sorts first.
    items.sort_by_key(|item| !item.is_broken());
    items
}

fn rows(context: &GameContext) -> Vec<Row> {
    let mut rows = command_rows(context);
    for item in listed_items(context) {
        let suffix = if item.is_broken() { " (broken)" } else { "" };
        rows.push(Row::button(format!("{}{suffix}", item.relative_path)));
    }
    rows
}

fn instructions(context: &GameContext) -> Vec<String> {
    let kinds =
        "movesets (a folder or a .moves file), packages (.pfpack) and stages or levels (.tmx)";
    let mut paragraphs = if context.is_page() {
        vec![format!("Drop {kinds} on this page, and they appear in the menus.")]
    } else {
        vec![
            format!("Put {kinds} in this folder, and they appear in the menus:"),
            context.folders.content.display().to_string(),
        ]
    };
    paragraphs.push("To make a fighter of your own, choose Workshop on the title screen.".into());
    paragraphs
}
