//! The level select, which shows the player's record for each level.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::vec2;
use passframe_audio::MenuSound;
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha, draw_stage_preview};
use passframe_runtime::Rect;
use passframe_runtime::modes::Mode;
use passframe_session::StageEntry;
use passframe_session::profile::LevelRecord;

use super::modes::{MatchRequest, ModeUi};
use super::player_slot::{Participants, PlayerSlots};
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::ui::hints::draw_hints;
use crate::ui::widgets::{MUTED, begin_menu_screen, draw_panel, format_time};
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Screen, Transition};

const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(40.0, 98.0), row_size: vec2(440.0, 58.0), visible_rows: 9 };
const PREVIEW_AREA: Rect = Rect { min: vec2(516.0, 104.0), max: vec2(1236.0, 509.0) };

/// A list of the bundled levels, followed by the custom ones.
pub(super) struct LevelSelectScreen {
    mode_ui: &'static ModeUi,
    slots: PlayerSlots,
    menu: Menu,
    /// How many bundled levels had been cleared as of the last tick. When that changes, the cursor
    /// moves to the next level.
    cleared_count: usize,
}

impl LevelSelectScreen {
    pub(super) fn new(mode: Mode, slots: PlayerSlots) -> LevelSelectScreen {
        LevelSelectScreen {
            mode_ui: ModeUi::of(mode),
            slots,
            menu: Menu::default(),
            cleared_count: 0,
        }
    }

    fn start_level(&self, context: &GameContext) -> Result<Box<dyn Screen>> {
        (self.mode_ui.start_match)(MatchRequest {
            participants: Participants::from_slots(context, &self.slots)?,
            stage: &context.content.levels[self.menu.cursor],
            options: context.settings.rules,
        })
    }
}

impl Screen for LevelSelectScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        context.play_menu_music();
        let cleared_count = cleared_level_count(context);
        if cleared_count != self.cleared_count {
            self.cleared_count = cleared_count;
            self.menu.cursor = cleared_count.min(bundled_level_count() - 1);
        }
        let rows = rows(context);
        match self.menu.handle_input(context, &input.presses, &rows) {
            None => {}
            Some(MenuAction::Back) => return Ok(Transition::Pop),
            Some(_) if is_locked(context, self.menu.cursor) => {
                context.play_menu_sound(MenuSound::Back)
            }
            Some(_) => return Ok(Transition::Push(self.start_level(context)?)),
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Choose a level");
        self.menu.draw(canvas, &rows(context), MENU_LAYOUT);
        let index = self.menu.cursor;
        let Some(entry) = context.content.levels.get(index) else { return };
        canvas.rectangle(PREVIEW_AREA.min, PREVIEW_AREA.max, 5.0, INK);
        draw_stage_preview(canvas, &entry.stage, PREVIEW_AREA);

        draw_panel(canvas, vec2(511.0, 530.0), vec2(730.0, 110.0), INK.with_alpha(0.85));
        if let Some(record) = context.profile.level_record(&entry.name) {
            draw_record(canvas, entry, record);
        } else if is_locked(context, index) {
            canvas.gradient(PREVIEW_AREA.min, PREVIEW_AREA.max, [INK.with_alpha(0.7); 2]);
            draw_status(canvas, "Clear the previous level to unlock this one");
        } else if context.locked_fighter.is_some() && index < bundled_level_count() {
            let count = bundled_level_count();
            draw_status(canvas, &format!("Clear all {count} levels to unlock a new fighter"));
        } else {
            draw_status(canvas, "Not cleared yet");
        }
        let hints =
            [(UiCommand::Up, "Navigate"), (UiCommand::Confirm, "Start"), (UiCommand::Back, "Back")];
        draw_hints(canvas, context, &hints);
    }
}

fn bundled_level_count() -> usize {
    passframe_stages::levels().count()
}

/// Counts the bundled levels that have been cleared, up to the first that has not.
fn cleared_level_count(context: &GameContext) -> usize {
    passframe_stages::levels()
        .take_while(|name| context.profile.level_record(name).is_some())
        .count()
}

/// Whether the level at an index is locked. The bundled levels unlock in order, and custom ones
/// never lock.
fn is_locked(context: &GameContext, index: usize) -> bool {
    index > cleared_level_count(context) && index < bundled_level_count()
}

fn rows(context: &GameContext) -> Vec<Row> {
    let mut rows = Vec::new();
    for (index, entry) in context.content.levels.iter().enumerate() {
        let suffix = if is_locked(context, index) { " (locked)" } else { "" };
        rows.push(Row::button(format!("{}{suffix}", entry.title)));
    }
    rows
}

fn draw_record(canvas: &mut Canvas, entry: &StageEntry, record: LevelRecord) {
    let secret_count = entry.stage.level.as_ref().map_or(0, |level| level.secrets.len());
    for (x, label, value) in [
        (650.0, "Best time", format_time(record.ticks)),
        (876.0, "Most gems", record.gems.to_string()),
        (1102.0, "Secrets", format!("{} of {secret_count}", record.secrets)),
    ] {
        canvas.text(label, vec2(x, 568.0), TextStyle::centred(14.0, MUTED));
        canvas.text(&value, vec2(x, 616.0), TextStyle::centred(28.0, GOLD).bold_italic());
    }
}

/// Draws a line of text in the place of a record.
fn draw_status(canvas: &mut Canvas, text: &str) {
    canvas.text(text, vec2(876.0, 594.0), TextStyle::centred(18.0, WHITE));
}
