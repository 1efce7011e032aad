//! The screen that asks for a new fighter's name, and then makes its folder.

use std::path::PathBuf;

use passframe_render::Canvas;
use passframe_session::new_fighter::NewFighter;

use super::own_fighter::OwnFighterScreen;
use crate::context::GameContext;
use crate::error::{Error, Result};
use crate::input::InputFrame;
use crate::ui::text_prompt::{PromptAnswer, TextPrompt};
use crate::ui::widgets::begin_menu_screen;
use crate::ui::{Screen, Transition};

/// A longer name would be too small to read on a damage panel.
const MAX_NAME_CHARACTERS: usize = 24;

pub(super) struct NamingScreen {
    fighter: NewFighter,
    prompt: TextPrompt,
}

impl NamingScreen {
    pub(super) fn new(context: &GameContext, fighter: NewFighter, base_name: &str) -> NamingScreen {
        let suggestion = free_name(context, base_name);
        let prompt = TextPrompt::new("Type your fighter's name", suggestion, MAX_NAME_CHARACTERS);
        NamingScreen { fighter, prompt }
    }

    /// Saves the fighter in a new folder, and returns that folder.
    fn create(&self, context: &GameContext, name: &str) -> Result<PathBuf> {
        let Some(fighter) = self.fighter.renamed(name) else {
            return Err(Error::Request(format!(
                "\"{name}\" cannot be a fighter's name. Start with a letter, use only letters and digits, \
                 and avoid a name that the moveset uses already."
            )));
        };
        let folder = folder_for(context, &fighter.name);
        if context.storage.exists(&folder) {
            return Err(Error::Request(format!(
                "You have a fighter called {} already.",
                fighter.name
            )));
        }
        fighter.save(context.storage, &folder).map_err(passframe_session::Error::from)?;
        Ok(folder)
    }
}

/// Returns a name, with a number after it if that is needed for its folder to be new.
pub(super) fn free_name(context: &GameContext, base_name: &str) -> String {
    let mut name = base_name.to_owned();
    let mut number = 1;
    while context.storage.exists(&folder_for(context, &name)) {
        number += 1;
        name = format!("{base_name}{number}");
    }
    name
}

pub(super) fn folder_for(context: &GameContext, name: &str) -> PathBuf {
    context.folders.content.join(name.to_lowercase())
}

impl Screen for NamingScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        Ok(match self.prompt.handle_input(input) {
            None => Transition::Stay,
            Some(PromptAnswer::Cancelled) => Transition::Pop,
            Some(PromptAnswer::Accepted(name)) => {
                let folder = self.create(context, &name)?;
                Transition::replace(OwnFighterScreen::new(context, folder))
            }
        })
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Workshop");
        self.prompt.draw(canvas, context, "Create");
    }

    fn has_text_field(&self) -> bool {
        true
    }
}
