//! The stage select, where a mode that allows it also has its stocks and time limit chosen.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::{Vec2, vec2};
use passframe_render::{Canvas, Color, GOLD, INK, TextStyle, WHITE, WithAlpha, draw_stage_preview};
use passframe_runtime::Rect;
use passframe_runtime::modes::Mode;
use passframe_session::{MatchOptions, StageEntry};

use super::modes::{MatchRequest, ModeUi};
use super::player_slot::{Participants, PlayerSlots};
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::ui::hints::draw_hints;
use crate::ui::widgets::{PANEL, begin_menu_screen, draw_panel, draw_question_mark};
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Screen, Transition, rule_rows};

const THUMBNAIL_COUNT: usize = 5;
const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(810.0, 98.0), row_size: vec2(430.0, 54.0), visible_rows: 3 };

#[derive(Clone, Copy)]
enum Item {
    Stage,
    Stocks,
    Time,
}

pub(super) struct StageSelectScreen {
    mode_ui: &'static ModeUi,
    slots: PlayerSlots,
    menu: Menu,
}

impl StageSelectScreen {
    pub(super) fn new(mode: Mode, slots: PlayerSlots) -> StageSelectScreen {
        StageSelectScreen { mode_ui: ModeUi::of(mode), slots, menu: Menu::default() }
    }

    fn items(&self) -> &'static [Item] {
        if self.mode_ui.has_rule_choice {
            &[Item::Stage, Item::Stocks, Item::Time]
        } else {
            &[Item::Stage]
        }
    }

    fn rows(&self, context: &GameContext) -> Vec<Row> {
        let stage = context.content.stages.get(context.selected_stage);
        self.items()
            .iter()
            .map(|item| match item {
                Item::Stage => Row::selector("Stage", stage_title(stage)),
                Item::Stocks => rule_rows::stocks_row(context.settings.rules),
                Item::Time => rule_rows::time_row(context.settings.rules),
            })
            .collect()
    }

    fn start_match(&self, context: &GameContext) -> Result<Box<dyn Screen>> {
        let participants = Participants::from_slots(context, &self.slots)?;
        let stages = &context.content.stages;
        let large_enough: Vec<_> = stages
            .iter()
            .filter(|entry| entry.stage.spawn_points.len() >= participants.count())
            .collect();
        let random_stage = fastrand::choice(large_enough).unwrap_or(&stages[0]);
        // An index past the end is the random choice.
        let stage = stages.get(context.selected_stage).unwrap_or(random_stage);
        (self.mode_ui.start_match)(MatchRequest {
            participants,
            stage,
            options: context.settings.rules,
        })
    }
}

impl Screen for StageSelectScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        let rows = self.rows(context);
        match self.menu.handle_input(context, &input.presses, &rows) {
            None => {}
            Some(MenuAction::Back) => return Ok(Transition::Pop),
            Some(MenuAction::Confirm) => {
                return Ok(Transition::Replace(self.start_match(context)?));
            }
            Some(MenuAction::Adjust(step)) => match self.items()[self.menu.cursor] {
                Item::Stage => {
                    // The random choice comes after the last stage.
                    let choice_count = context.content.stages.len() + 1;
                    context.selected_stage = step.cycle_index(context.selected_stage, choice_count);
                }
                Item::Stocks => rule_rows::adjust_stocks(&mut context.settings.rules, step),
                Item::Time => rule_rows::adjust_time(&mut context.settings.rules, step),
            },
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Choose a stage");
        let selected = context.content.stages.get(context.selected_stage);
        draw_framed_stage(canvas, selected, vec2(56.0, 104.0), vec2(720.0, 405.0), INK);
        draw_thumbnails(canvas, context);
        self.menu.draw(canvas, &self.rows(context), MENU_LAYOUT);
        if self.mode_ui.has_rule_choice {
            draw_win_condition(canvas, context.settings.rules);
        }
        let hints = [
            (UiCommand::Left, "Change"),
            (UiCommand::Confirm, "Fight!"),
            (UiCommand::Back, "Back"),
        ];
        draw_hints(canvas, context, &hints);
    }
}

/// Names a stage, where `None` is the random choice.
fn stage_title(entry: Option<&StageEntry>) -> &str {
    entry.map_or("Random", |entry| &entry.title)
}

/// Draws a stage's preview in a frame, or a question mark for the random choice.
fn draw_framed_stage(
    canvas: &mut Canvas,
    entry: Option<&StageEntry>,
    top_left: Vec2,
    size: Vec2,
    frame_color: Color,
) {
    let area = Rect { min: top_left, max: top_left + size };
    canvas.rectangle(area.min, area.max, 5.0, frame_color);
    match entry {
        Some(entry) => draw_stage_preview(canvas, &entry.stage, area),
        None => {
            canvas.rectangle(area.min, area.max, 0.0, PANEL);
            draw_question_mark(canvas, top_left + size * vec2(0.48, 0.72), size.y * 0.45);
        }
    }
}

/// Draws small previews of the choices round the selected one.
fn draw_thumbnails(canvas: &mut Canvas, context: &GameContext) {
    let stages = &context.content.stages;
    // The random choice comes after the last stage.
    let choice_count = stages.len() + 1;
    let max_first = choice_count.saturating_sub(THUMBNAIL_COUNT);
    let first = context.selected_stage.saturating_sub(THUMBNAIL_COUNT / 2).min(max_first);
    for index in (first..choice_count).take(THUMBNAIL_COUNT) {
        let entry = stages.get(index);
        let top_left = vec2(56.0 + 148.0 * (index - first) as f32, 540.0);
        let frame_color = if index == context.selected_stage { GOLD } else { INK };
        draw_framed_stage(canvas, entry, top_left, vec2(128.0, 72.0), frame_color);
        let style = TextStyle::centred(13.0, WHITE).max_width(136.0);
        canvas.text(stage_title(entry), top_left + vec2(64.0, 98.0), style);
    }
}

fn draw_win_condition(canvas: &mut Canvas, rules: MatchOptions) {
    // A limit of 0 is no limit.
    let condition = match (rules.stocks, rules.minutes) {
        (0, _) => "A KO scores a point and a fall loses one. The highest score wins.",
        (_, 0) => "Knock opponents off the stage. The last player with stocks wins.",
        _ => "The last player with stocks wins, or whoever has most at time-out.",
    };
    let style = TextStyle::left(14.0, WHITE).max_width(370.0);
    let max_lines = 4;
    let lines =
        canvas.wrap_text(&format!("{condition} A tie goes to sudden death."), style, max_lines);
    let size = vec2(426.0, 36.0 + 24.0 * lines.len() as f32);
    draw_panel(canvas, vec2(812.0, 280.0), size, INK.with_alpha(0.7));
    canvas.paragraph(&lines, vec2(838.0, 316.0), style);
}
