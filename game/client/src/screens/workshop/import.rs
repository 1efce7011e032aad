//! The screen that imports a Rivals of Aether character into the content folder.

use std::path::PathBuf;

use passframe_platform::Task;
use passframe_render::Canvas;
use passframe_session::import::{
    ImportedFighter, REPORT_FILE, check_is_outside, find_characters, import_character,
};

use super::naming::{folder_for, free_name};
use super::own_fighter::OwnFighterScreen;
use crate::context::GameContext;
use crate::error::{Error, Result};
use crate::input::{InputFrame, UiCommand};
use crate::ui::details::{MENU_LAYOUT, draw_details};
use crate::ui::hints::draw_hints;
use crate::ui::widgets::begin_menu_screen;
use crate::ui::{Menu, MenuAction, Row, Screen, Transition};

pub(super) struct ImportScreen {
    /// The name and the folder of each character that was found. A last row pastes a path.
    characters: Vec<(String, PathBuf)>,
    menu: Menu,
    conversion: Option<Task<passframe_session::Result<ImportedFighter>>>,
}

impl ImportScreen {
    pub(super) fn new(context: &GameContext) -> ImportScreen {
        let folders = context.folders.rivals_workshop.iter().chain([&context.folders.content]);
        let characters = folders.flat_map(|folder| find_characters(context.storage, folder));
        ImportScreen { characters: characters.collect(), menu: Menu::default(), conversion: None }
    }

    fn rows(&self) -> Vec<Row> {
        let names = self.characters.iter().map(|(name, _)| name.as_str());
        names.chain(["Paste a folder's path"]).map(Row::button).collect()
    }

    fn start(&mut self, context: &GameContext) -> Result {
        let folder = match self.characters.get(self.menu.cursor) {
            Some((_, folder)) => folder.clone(),
            None => pasted_folder(context)?,
        };
        let storage = context.storage;
        check_is_outside(storage, &context.folders.content, &folder)?;
        self.conversion = Some(Task::spawn(move || import_character(storage, &folder)));
        Ok(())
    }
}

fn pasted_folder(context: &GameContext) -> Result<PathBuf> {
    let pasted = context.clipboard.paste("the path");
    // Windows Explorer's "Copy as path" adds quotes.
    let folder = PathBuf::from(pasted.trim().trim_matches('"'));
    if !context.storage.is_folder(&folder) {
        return Err(Error::Request("Copy the path of the character's folder first.".into()));
    }
    Ok(folder)
}

fn save(context: &mut GameContext, imported: &ImportedFighter) -> Result<Transition> {
    let folder = folder_for(context, &free_name(context, &imported.fighter.name));
    imported.fighter.save(context.storage, &folder).map_err(passframe_session::Error::from)?;
    context.notify(format!("{} See {REPORT_FILE} in its folder.", imported.summary));
    Ok(Transition::replace(OwnFighterScreen::new(context, folder)))
}

impl Screen for ImportScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        if let Some(task) = self.conversion.take_if(|task| task.is_finished()) {
            let stopped = || Error::Request("The import stopped unexpectedly.".into());
            return save(context, &task.join().ok_or_else(stopped)??);
        }
        match self.menu.handle_input(context, &input.presses, &self.rows()) {
            // Nothing has been written yet, so leaving cancels the import.
            Some(MenuAction::Back) => return Ok(Transition::Pop),
            Some(MenuAction::Confirm) if self.conversion.is_none() => self.start(context)?,
            _ => {}
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Import from Rivals");
        self.menu.draw(canvas, &self.rows(), MENU_LAYOUT);
        match self.characters.get(self.menu.cursor) {
            _ if self.conversion.is_some() => draw_details(canvas, "Importing...", &[]),
            Some((name, folder)) => draw_details(canvas, name, &[
                folder.display().to_string(),
                "You get a new fighter, and this folder is not changed. Code that cannot be converted, \
                 such as a special's, is listed in a report."
                    .into(),
            ]),
            None => draw_details(canvas, "A character in any folder", &[
                "Copy the path of the character's folder, which has its config.ini, and select this row."
                    .into(),
                "The characters in Rivals' own workshop folder, and in your content folder, are listed \
                 here already."
                    .into(),
            ]),
        }
        let hints = [
            (UiCommand::Up, "Navigate"),
            (UiCommand::Confirm, "Import"),
            (UiCommand::Back, "Back"),
        ];
        draw_hints(canvas, context, &hints);
    }
}
