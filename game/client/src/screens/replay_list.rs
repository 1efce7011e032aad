//! The screen that lists the saved replays, and watches, renames, exports or deletes one.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use std::path::{Path, PathBuf};

use glam::vec2;
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_session::replay::{
    Playback, Replay, Summary, delete_saved, export_saved, label_of, list_saved, rename_saved,
};

use super::replay_viewer::ReplayViewer;
use crate::context::{External, GameContext};
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::ui::hints::draw_hints;
use crate::ui::text_prompt::{PromptAnswer, TextPrompt};
use crate::ui::widgets::{ALERT, MUTED, PANEL, begin_menu_screen, format_time};
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Screen, Step, Transition};

const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(50.0, 100.0), row_size: vec2(1180.0, 42.0), visible_rows: 12 };

/// The ticks of an old replay that are played on each tick of this screen, to find its result.
const SEARCH_TICKS: u32 = 400;

const MAX_LABEL_CHARACTERS: usize = 48;

/// What confirming does to the selected replay.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Watch,
    Rename,
    Export,
    Delete,
}

impl Action {
    fn all(context: &GameContext) -> &'static [Action] {
        use Action::{Delete, Export, Rename, Watch};
        // A page's Files dialog downloads a replay whole.
        if context.is_page() { &[Watch, Rename, Delete] } else { &[Watch, Rename, Export, Delete] }
    }
}

enum Details {
    Unread,
    Known(Summary),
    Unreadable,
}

struct Entry {
    path: PathBuf,
    details: Details,
}

impl Entry {
    fn row(&self) -> Row {
        let name = self.path.file_stem().unwrap_or_default().display();
        match &self.details {
            Details::Unread => Row::with_columns(name, Vec::new()),
            Details::Unreadable => Row::with_columns(name, vec!["Cannot be read".into()]),
            Details::Known(Summary { stage_title, ticks, result }) => {
                let result = result.clone().unwrap_or("Unfinished".into());
                Row::with_columns(
                    name,
                    vec![format!("{stage_title}, {}", format_time(*ticks)), result],
                )
            }
        }
    }
}

pub(super) struct ReplayListScreen {
    entries: Vec<Entry>,
    menu: Menu,
    action: Action,
    /// A replay of the first format version, which has no summary and is played to make one.
    search: Option<(PathBuf, Playback)>,
    rename_prompt: Option<TextPrompt>,
    /// Whether confirming again deletes the selected replay.
    is_delete_armed: bool,
    /// Where the last press has exported a replay to, if it has.
    export_folder: Option<PathBuf>,
}

impl ReplayListScreen {
    pub(super) fn new(context: &GameContext) -> ReplayListScreen {
        let paths = list_saved(context.storage, &context.folders.replays);
        ReplayListScreen {
            entries: paths
                .into_iter()
                .map(|path| Entry { path, details: Details::Unread })
                .collect(),
            menu: Menu::default(),
            action: Action::Watch,
            search: None,
            rename_prompt: None,
            is_delete_armed: false,
            export_folder: None,
        }
    }

    fn rows(&self) -> Vec<Row> {
        self.entries.iter().map(Entry::row).collect()
    }

    fn set_details(&mut self, path: &Path, details: Details) {
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.path == path) {
            entry.details = details;
        }
    }

    /// Does one tick's share of finding the details of the rows that are on the screen.
    fn read_details(&mut self, context: &GameContext) {
        if let Some((path, mut playback)) = self.search.take() {
            match playback.search_for_summary(SEARCH_TICKS) {
                Some(summary) => self.set_details(&path, Details::Known(summary)),
                None => self.search = Some((path, playback)),
            }
            return;
        }
        let shown = self.menu.visible_range(self.entries.len(), MENU_LAYOUT);
        let is_unread = |entry: &&mut Entry| matches!(entry.details, Details::Unread);
        let Some(entry) = self.entries[shown].iter_mut().find(is_unread) else { return };
        if let Some(summary) = Summary::read(context.storage, &entry.path) {
            entry.details = Details::Known(summary);
        } else if let Ok(replay) = Replay::open(context.storage, &entry.path) {
            self.search = Some((entry.path.clone(), Playback::new(replay)));
        } else {
            entry.details = Details::Unreadable;
        }
    }

    fn confirm(&mut self, context: &GameContext, was_delete_armed: bool) -> Result<Transition> {
        let path = &self.entries[self.menu.cursor].path;
        match self.action {
            Action::Watch => {
                let replay = Replay::open(context.storage, path)?;
                return Ok(Transition::push(ReplayViewer::new(replay)?));
            }
            Action::Rename => {
                let question = "Type the replay's name";
                self.rename_prompt =
                    Some(TextPrompt::new(question, label_of(path), MAX_LABEL_CHARACTERS));
            }
            Action::Export => {
                let folder = export_saved(context.storage, path)?;
                // The caption names the folder, so a system with no file manager loses nothing.
                _ = context.open_external(External::Folder(folder.clone()));
                self.export_folder = Some(folder);
            }
            Action::Delete if was_delete_armed => {
                delete_saved(context.storage, path)?;
                self.entries.remove(self.menu.cursor);
                self.menu.cursor = self.menu.cursor.min(self.entries.len().saturating_sub(1));
            }
            Action::Delete => self.is_delete_armed = true,
        }
        Ok(Transition::Stay)
    }

    fn answer_rename(&mut self, context: &GameContext, answer: PromptAnswer) -> Result {
        if let PromptAnswer::Accepted(label) = answer {
            let entry = &mut self.entries[self.menu.cursor];
            entry.path = rename_saved(context.storage, &entry.path, &label)?;
        }
        self.rename_prompt = None;
        Ok(())
    }

    /// Draws a tab for each action, above the list's right end.
    fn draw_actions(&self, canvas: &mut Canvas, context: &GameContext) {
        for (tabs_from_right, &action) in Action::all(context).iter().rev().enumerate() {
            let centre = vec2(1155.0 - 150.0 * tabs_from_right as f32, 62.0);
            let half_size = vec2(60.0, 9.0);
            let is_selected = action == self.action;
            if is_selected {
                canvas.slanted_box(centre, half_size, 10.0, GOLD);
            }
            let fill = if is_selected { PANEL.lerp(GOLD, 0.2) } else { INK.with_alpha(0.82) };
            canvas.slanted_box(centre, half_size, 7.0, fill);
            let style = TextStyle::centred(15.0, if is_selected { WHITE } else { MUTED });
            canvas.text(&format!("{action:?}"), centre + vec2(0.0, 7.5), style);
        }
    }

    fn caption(&self, context: &GameContext) -> String {
        if let Some(folder) = &self.export_folder {
            return format!("Exported to {}", folder.display());
        }
        match self.action {
            _ if self.is_delete_armed => "Press again to delete this replay for good".into(),
            Action::Export => {
                "Save a copy that has all its art and sound, to send to someone".into()
            }
            _ if context.is_page() => {
                "To add or download replays, open Files at the top of the page".into()
            }
            _ => format!("Replay folder: {}", context.folders.replays.display()),
        }
    }
}

impl Screen for ReplayListScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        context.play_menu_music();
        self.read_details(context);
        if let Some(prompt) = &mut self.rename_prompt {
            if let Some(answer) = prompt.handle_input(input) {
                self.answer_rename(context, answer)?;
            }
            return Ok(Transition::Stay);
        }
        let was_delete_armed = self.is_delete_armed;
        for press in &input.presses {
            self.is_delete_armed = false;
            self.export_folder = None;
            if matches!(press.command, UiCommand::Left | UiCommand::Right) {
                self.action = Step::of(press.command).cycle(self.action, Action::all(context));
            }
        }
        if input.presses.is_empty() {
            return Ok(Transition::Stay);
        }
        // The press that deletes must be the only one, or the cursor might have moved first.
        let was_delete_armed = was_delete_armed && input.presses.len() == 1;
        match self.menu.handle_input(context, &input.presses, &self.rows()) {
            None => Ok(Transition::Stay),
            Some(MenuAction::Back) => Ok(Transition::Pop),
            Some(_) => self.confirm(context, was_delete_armed),
        }
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Replays");
        if let Some(prompt) = &self.rename_prompt {
            return prompt.draw(canvas, context, "Rename");
        }
        self.draw_actions(canvas, context);
        self.menu.draw(canvas, &self.rows(), MENU_LAYOUT);
        if self.entries.is_empty() {
            let style = TextStyle::centred(24.0, WHITE);
            canvas.text("No replays yet. Every match is saved here.", vec2(640.0, 340.0), style);
        }
        let color = if self.is_delete_armed { ALERT } else { WHITE };
        let style = TextStyle::centred(13.0, color).max_width(1180.0);
        canvas.text(&self.caption(context), vec2(640.0, 654.0), style);
        let action = format!("{:?}", self.action);
        let hints = [
            (UiCommand::Up, "Navigate"),
            (UiCommand::Confirm, action.as_str()),
            (UiCommand::Left, "Change action"),
            (UiCommand::Back, "Back"),
        ];
        draw_hints(canvas, context, &hints);
    }

    fn has_text_field(&self) -> bool {
        self.rename_prompt.is_some()
    }
}
