//! The screen for one of the player's own movesets, which follows each save of its files.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use std::path::{Path, PathBuf};

use glam::vec2;
use passframe_render::{Canvas, ColorScheme, WHITE};
use passframe_runtime::well_known;
use passframe_session::load::{ErrorList, Loader, main_source_file};
use passframe_session::{Fighter, FileWatcher};

use crate::context::{External, GameContext};
use crate::error::{Error, Result};
use crate::input::{InputFrame, UiCommand};
use crate::screens::quick_match::{Opponent, start_quick_match};
use crate::ui::details::{MENU_LAYOUT, draw_details, draw_errors};
use crate::ui::hints::draw_hints;
use crate::ui::widgets::{begin_menu_screen, draw_caption};
use crate::ui::{FighterPreviews, Menu, MenuAction, Row, Screen, Transition};

#[derive(Clone, Copy)]
enum Item {
    Fight(Opponent),
    Workshop,
    EditSource,
    ShowFolder,
}

/// Each row's item, label and caption.
const ITEMS: [(Item, &str, &str); 5] = [
    (Item::Fight(Opponent::Cpu), "Fight a CPU", "The match reloads each time that you save a file"),
    (Item::Fight(Opponent::TrainingDummy), "Training", "Try moves on a dummy, with a frame meter"),
    (Item::Workshop, "Open in the workshop", "Drag hitboxes, draw and animate, in another window"),
    (Item::EditSource, "Edit the source", "Open the fighter's moves in your text editor"),
    (Item::ShowFolder, "Show folder", "Your sprites and sounds go here"),
];

pub(super) struct OwnFighterScreen {
    /// The moveset's file or folder.
    path: PathBuf,
    /// The moveset's first fighter, or else a line for each of its errors.
    fighter: Result<Fighter, Vec<String>>,
    previews: FighterPreviews,
    /// Without a watcher, the screen keeps the version that it opened with.
    watcher: Option<FileWatcher>,
    menu: Menu,
}

impl OwnFighterScreen {
    pub(super) fn new(context: &GameContext, path: PathBuf) -> OwnFighterScreen {
        let mut screen = OwnFighterScreen {
            watcher: FileWatcher::new(context.storage, [path.as_path()]).ok(),
            path,
            fighter: Err(Vec::new()),
            previews: FighterPreviews::default(),
            menu: Menu::default(),
        };
        screen.reload(context);
        screen
    }

    fn reload(&mut self, context: &GameContext) {
        let errors = ErrorList::default();
        let loader = Loader::new(context.storage).reporting_to(&errors);
        self.fighter =
            self.load(loader).map_err(|error| errors.explain_within(&error, self.parent()));
    }

    fn load(&mut self, loader: Loader) -> Result<Fighter> {
        let mut moveset = loader.moveset(&self.path)?;
        moveset.name = self.file_name();
        let mut fighters = Fighter::list_main(moveset)?;
        self.previews = FighterPreviews::default();
        self.previews.load(&fighters, [0])?;
        Ok(fighters.remove(0))
    }

    fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().display().to_string()
    }

    fn parent(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn confirm(&self, context: &GameContext, item: Item) -> Result<Transition> {
        let external = match item {
            Item::Fight(opponent) => {
                let Ok(fighter) = &self.fighter else {
                    return Err(Error::Request("Fix the errors first.".into()));
                };
                return start_quick_match(context, fighter.clone(), opponent);
            }
            Item::Workshop => External::Workshop(self.path.clone()),
            Item::EditSource => {
                External::TextEditor(main_source_file(context.storage, &self.path)?)
            }
            Item::ShowFolder if context.storage.is_file(&self.path) => {
                External::Folder(self.parent().into())
            }
            Item::ShowFolder => External::Folder(self.path.clone()),
        };
        context.open_external(external)?;
        Ok(Transition::Stay)
    }

    fn draw_fighter(&self, canvas: &mut Canvas, fighter: &Fighter, ticks: u32) {
        draw_details(canvas, &fighter.title, fighter.description.as_slice());
        if let Some(preview) = self.previews.get(0, ColorScheme { color: 0, costume: 0 }) {
            let feet = vec2(862.0, 590.0);
            let scale = 4.6;
            let max_size = 300.0;
            preview.draw_animated(canvas, well_known::IDLE, ticks, feet, scale, max_size);
        }
    }
}

fn rows() -> [Row; ITEMS.len()] {
    ITEMS.map(|(_, label, _)| Row::button(label))
}

impl Screen for OwnFighterScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        context.play_menu_music();
        if self.watcher.as_mut().and_then(FileWatcher::poll).is_some() {
            self.reload(context);
        }
        match self.menu.handle_input(context, &input.presses, &rows()) {
            None => Ok(Transition::Stay),
            Some(MenuAction::Back) => Ok(Transition::Pop),
            Some(_) => {
                let (item, _, _) = ITEMS[self.menu.cursor];
                self.confirm(context, item)
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, &format!("Workshop: {}", self.file_name()));
        self.menu.draw(canvas, &rows(), MENU_LAYOUT);
        match &self.fighter {
            Ok(fighter) => self.draw_fighter(canvas, fighter, context.ticks),
            Err(errors) => draw_errors(canvas, errors),
        }
        let (_, _, caption) = ITEMS[self.menu.cursor];
        draw_caption(canvas, caption, WHITE);
        let hints = [
            (UiCommand::Up, "Navigate"),
            (UiCommand::Confirm, "Select"),
            (UiCommand::Back, "Back"),
        ];
        draw_hints(canvas, context, &hints);
    }

    fn close(&mut self, context: &mut GameContext) {
        context.is_content_stale = true;
    }
}
