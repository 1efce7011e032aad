//! The screen that asks for a new fighter's name, and then makes its folder.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use std::path::PathBuf;

use glam::vec2;
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_runtime::TICKS_PER_SECOND;
use passframe_session::new_fighter::NewFighter;

use super::own_fighter::OwnFighterScreen;
use crate::context::GameContext;
use crate::error::{Error, Result};
use crate::input::{InputFrame, TextEdit, UiCommand};
use crate::ui::hints::draw_hints;
use crate::ui::widgets::{MUTED, PANEL, begin_menu_screen, draw_panel};
use crate::ui::{Screen, Transition};

/// A longer name would be too small to read on a damage panel.
const MAX_NAME_CHARACTERS: usize = 24;

pub(super) struct NamingScreen {
    fighter: NewFighter,
    /// The name that counts until another is typed, so that a gamepad is enough. No folder has it.
    suggestion: String,
    typed: String,
}

impl NamingScreen {
    pub(super) fn new(context: &GameContext, fighter: NewFighter, base_name: &str) -> NamingScreen {
        let suggestion = free_name(context, base_name);
        NamingScreen { fighter, suggestion, typed: String::new() }
    }

    fn edit(&mut self, edit: TextEdit) {
        match edit {
            TextEdit::Backspace => _ = self.typed.pop(),
            TextEdit::Insert(' ') if self.typed.is_empty() => {}
            TextEdit::Insert(_) if self.typed.chars().count() == MAX_NAME_CHARACTERS => {}
            TextEdit::Insert(character) => self.typed.push(character),
        }
    }

    fn name(&self) -> &str {
        if self.typed.is_empty() { &self.suggestion } else { &self.typed }
    }

    /// Saves the fighter in a new folder, and returns that folder.
    fn create(&self, context: &GameContext) -> Result<PathBuf> {
        let Some(fighter) = self.fighter.renamed(self.name()) else {
            return Err(Error::Request(format!(
                "\"{}\" cannot be a fighter's name. Start with a letter, use only letters and digits, \
                 and avoid a name that the moveset uses already.",
                self.name()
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
        for &edit in &input.text_edits {
            self.edit(edit);
        }
        // The letter keys that work other menus are for typing here.
        for press in
            input.presses.iter().filter(|press| press.is_shared_key || !press.device.is_keyboard())
        {
            match press.command {
                UiCommand::Back => return Ok(Transition::Pop),
                UiCommand::Confirm | UiCommand::Start => {
                    let folder = self.create(context)?;
                    return Ok(Transition::replace(OwnFighterScreen::new(context, folder)));
                }
                _ => {}
            }
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Workshop");
        draw_panel(canvas, vec2(300.0, 230.0), vec2(680.0, 240.0), INK.with_alpha(0.88));
        canvas.text(
            "Type your fighter's name",
            vec2(640.0, 290.0),
            TextStyle::centred(21.0, WHITE),
        );
        draw_panel(canvas, vec2(340.0, 325.0), vec2(600.0, 96.0), PANEL);

        let size = 36.0;
        let max_width = 540.0;
        let color = if self.typed.is_empty() { MUTED.with_alpha(0.55) } else { GOLD };
        let style = TextStyle::left(size, color).max_width(max_width);
        canvas.text(self.name(), vec2(372.0, 391.0), style);
        let is_caret_lit = context.ticks % TICKS_PER_SECOND < TICKS_PER_SECOND / 2;
        if is_caret_lit {
            let x = 382.0 + canvas.text_width(&self.typed, size).min(max_width);
            let x = if self.typed.is_empty() { 360.0 } else { x };
            canvas.rectangle(vec2(x, 348.0), vec2(x, 398.0), 1.5, WHITE);
        }
        draw_hints(canvas, context, &[(UiCommand::Confirm, "Create"), (UiCommand::Back, "Cancel")]);
    }

    fn has_text_field(&self) -> bool {
        true
    }
}
