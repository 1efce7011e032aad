//! The screen for one of the player's own movesets, which follows each save of its files.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::vec2;
use passframe_platform::Task;
use passframe_render::{Canvas, ColorScheme, WHITE};
use passframe_runtime::well_known;
use passframe_session::content::FighterEntry;
use passframe_session::load::{ErrorList, Loader, PackageCache, main_source_file};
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

/// A moveset's first fighter, or else a line for each of its errors.
type LoadResult = Result<Arc<FighterEntry>, Vec<String>>;

pub(super) struct OwnFighterScreen {
    /// The moveset's file or folder.
    path: PathBuf,
    /// What the files held when they were last loaded. It is `None` until they first have been.
    fighter: Option<LoadResult>,
    /// The loading of the files, if it is under way.
    loading: Option<Task<LoadResult>>,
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
            fighter: None,
            loading: None,
            previews: FighterPreviews::animated(),
            menu: Menu::default(),
        };
        screen.reload(context);
        screen
    }

    fn reload(&mut self, context: &GameContext) {
        let cache = context.cache.clone();
        let path = self.path.clone();
        self.loading = Some(Task::spawn(move || load_first_fighter(&cache, &path)));
    }

    /// Takes the result of the loading, and waits for it if it is not over.
    fn finish_loading(&mut self) {
        if let Some(task) = self.loading.take() {
            self.fighter = task.join();
        }
    }

    fn confirm(&mut self, context: &GameContext, item: Item) -> Result<Transition> {
        let external = match item {
            Item::Fight(opponent) => {
                self.finish_loading();
                let Some(Ok(fighter)) = &self.fighter else {
                    return Err(Error::Request("Fix the errors first.".into()));
                };
                return start_quick_match(context, fighter.load(&context.cache)?, opponent);
            }
            Item::Workshop => External::Workshop(self.path.clone()),
            Item::EditSource => {
                External::TextEditor(main_source_file(context.storage, &self.path)?)
            }
            Item::ShowFolder if context.storage.is_file(&self.path) => {
                External::Folder(parent_of(&self.path).into())
            }
            Item::ShowFolder => External::Folder(self.path.clone()),
        };
        context.open_external(external)?;
        Ok(Transition::Stay)
    }

    fn draw_fighter(&self, canvas: &mut Canvas, fighter: &Arc<FighterEntry>, ticks: u32) {
        draw_details(canvas, &fighter.title, fighter.description.as_slice());
        if let Some(preview) = self.previews.get(fighter, ColorScheme { color: 0, costume: 0 }) {
            let feet = vec2(862.0, 590.0);
            let scale = 4.6;
            let max_size = 300.0;
            preview.draw_animated(canvas, well_known::IDLE, ticks, feet, scale, max_size);
        }
    }
}

fn load_first_fighter(cache: &PackageCache, path: &Path) -> LoadResult {
    let errors = ErrorList::default();
    let moveset = Loader::cached(cache).reporting_to(&errors).moveset(path);
    let fighters = moveset.and_then(|mut moveset| {
        moveset.name = file_name_of(path);
        Fighter::list_main(moveset)
    });
    match fighters {
        Ok(mut fighters) => Ok(Arc::new(fighters.remove(0).into())),
        Err(error) => Err(errors.explain_within(&error, parent_of(path))),
    }
}

fn file_name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn parent_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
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
        if self.loading.as_ref().is_some_and(Task::is_finished) {
            self.finish_loading();
        }
        if let Some(Ok(fighter)) = &self.fighter {
            self.previews.update(context, std::slice::from_ref(fighter));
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
        begin_menu_screen(canvas, context, &format!("Workshop: {}", file_name_of(&self.path)));
        self.menu.draw(canvas, &rows(), MENU_LAYOUT);
        match &self.fighter {
            None => draw_details(canvas, "Loading...", &[]),
            Some(Ok(fighter)) => self.draw_fighter(canvas, fighter, context.ticks),
            Some(Err(errors)) => draw_errors(canvas, errors),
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
