//! The title screen, with the main menu.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use std::sync::Arc;

use glam::vec2;
use passframe_render::{Canvas, ColorScheme, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_runtime::modes::Mode;
use passframe_runtime::well_known;
use passframe_session::content::FighterEntry;

use super::character_select::CharacterSelectScreen;
use super::custom_content::CustomContentScreen;
use super::modes::{ModeUi, TITLE_MODES};
use super::online::OnlineMenuScreen;
use super::options::OptionsScreen;
use super::replay_list::ReplayListScreen;
#[cfg(not(target_family = "wasm"))]
use super::workshop::WorkshopScreen;
use crate::context::{External, GameContext};
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::ui::hints::draw_hints;
use crate::ui::widgets::{PANEL, draw_caption, draw_loading_progress, draw_menu_backdrop};
use crate::ui::{FighterPreviews, Menu, MenuAction, MenuLayout, Row, Screen, Transition};

const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(70.0, 216.0), row_size: vec2(400.0, 45.5), visible_rows: 9 };
/// The x positions at which the first bundled fighters stand. The left half face the right half.
const FIGHTER_POSITIONS: [f32; 4] = [585.0, 755.0, 1005.0, 1170.0];

#[derive(Clone, Copy)]
enum Item {
    Play(Mode),
    Online,
    Workshop,
    Replays,
    CustomContent,
    Options,
    Quit,
}

impl Item {
    /// Lists the menu's items. Online play comes straight after the first mode.
    fn all(context: &GameContext) -> Vec<Item> {
        let mut items: Vec<_> = TITLE_MODES.iter().copied().map(Item::Play).collect();
        items.insert(1, Item::Online);
        items.extend([Item::Replays, Item::Workshop, Item::CustomContent, Item::Options]);
        if !context.is_page() {
            items.push(Item::Quit);
        }
        items
    }

    fn row(self, context: &GameContext) -> Row {
        match self {
            Item::Play(mode) => Row::button(ModeUi::of(mode).title_label),
            Item::Online => Row::button("Online"),
            Item::Workshop => Row::button("Workshop"),
            Item::Replays => Row::button("Replays"),
            Item::CustomContent => match context.content.broken_items().count() {
                0 => Row::button("Custom content"),
                count => Row::button(format!("Custom content ({count} broken)")),
            },
            Item::Options => Row::button("Options"),
            Item::Quit => Row::button("Quit"),
        }
    }

    fn caption(self) -> &'static str {
        match self {
            Item::Play(mode) => ModeUi::of(mode).title_caption,
            Item::Online => "Play friends online, with rollback and custom fighters",
            Item::Workshop => "Make a fighter of your own",
            Item::Replays => "Watch saved matches",
            Item::CustomContent => "The fighters and stages that you have added",
            Item::Options => "Controls, audio, video and assists",
            Item::Quit => "Exit the game",
        }
    }

    fn open(self, context: &GameContext) -> Result<Transition> {
        Ok(match self {
            Item::Play(mode) => Transition::push(CharacterSelectScreen::new(context, mode)),
            Item::Online => Transition::push(OnlineMenuScreen::default()),
            #[cfg(not(target_family = "wasm"))]
            Item::Workshop if !context.is_page() => Transition::push(WorkshopScreen::default()),
            // A page has the playground instead.
            Item::Workshop => {
                context.open_external(External::Workshop(context.folders.content.clone()))?;
                Transition::Stay
            }
            Item::Replays => Transition::push(ReplayListScreen::new(context)),
            Item::CustomContent => Transition::push(CustomContentScreen::default()),
            Item::Options => Transition::push(OptionsScreen::default()),
            Item::Quit => Transition::Pop,
        })
    }
}

/// The screen on which the game starts when it is given no command.
pub struct TitleScreen {
    menu: Menu,
    previews: FighterPreviews,
}

impl TitleScreen {
    /// Starts to load the content for all the menus, and makes the screen.
    pub fn new(context: &mut GameContext) -> TitleScreen {
        // The folder is made now, so that it is there when a player is told to put things in it.
        _ = context.storage.create_folder(&context.folders.content);
        context.load_content();
        let mut previews = FighterPreviews::animated();
        previews.update(context, shown_fighters(context));
        TitleScreen { menu: Menu::default(), previews }
    }

    /// Draws the fighters standing on a platform.
    fn draw_fighters(&self, canvas: &mut Canvas, context: &GameContext) {
        let platform_centre = vec2(880.0, 578.0);
        let platform_half_size = vec2(350.0, 9.0);
        canvas.slanted_box(platform_centre, platform_half_size, 11.0, INK);
        canvas.slanted_box(platform_centre, platform_half_size, 7.0, PANEL.lerp(WHITE, 0.2));
        for (index, fighter) in shown_fighters(context).iter().enumerate() {
            let scheme = ColorScheme { color: index, costume: 0 };
            if let Some(preview) = self.previews.get(fighter, scheme) {
                let facing = if index < FIGHTER_POSITIONS.len() / 2 { 1.0 } else { -1.0 };
                let feet = vec2(FIGHTER_POSITIONS[index], 562.0);
                let scale = 3.4 * facing;
                let max_size = 300.0;
                preview.draw_animated(
                    canvas,
                    well_known::IDLE,
                    context.ticks,
                    feet,
                    scale,
                    max_size,
                );
            }
        }
    }
}

impl Screen for TitleScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        context.play_menu_music();
        context.update_content();
        self.previews.update(context, shown_fighters(context));
        let rows = rows(context);
        match self.menu.handle_input(context, &input.presses, &rows) {
            Some(MenuAction::Confirm) => return Item::all(context)[self.menu.cursor].open(context),
            // Going back only selects Quit, so that one press too many does not end the game.
            Some(MenuAction::Back) if !context.is_page() => self.menu.cursor = rows.len() - 1,
            _ => {}
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        let darkness = 0.0;
        draw_menu_backdrop(canvas, context, darkness);
        draw_logo(canvas, context.ticks);
        self.menu.draw(canvas, &rows(context), MENU_LAYOUT);
        draw_caption(canvas, Item::all(context)[self.menu.cursor].caption(), WHITE);
        self.draw_fighters(canvas, context);
        draw_loading_progress(canvas, context);
        draw_hints(canvas, context, &[(UiCommand::Up, "Navigate"), (UiCommand::Confirm, "Select")]);
    }
}

fn shown_fighters(context: &GameContext) -> &[Arc<FighterEntry>] {
    &context.content.fighters[..FIGHTER_POSITIONS.len()]
}

fn rows(context: &GameContext) -> Vec<Row> {
    Item::all(context).into_iter().map(|item| item.row(context)).collect()
}

/// Draws the game's name, with two faint afterimages trailing behind it.
fn draw_logo(canvas: &mut Canvas, ticks: u32) {
    let spacing = 14.0 + 4.0 * (ticks as f32 / 40.0).sin();
    for (steps_behind, color) in
        [(2.0, WHITE.with_alpha(0.12)), (1.0, WHITE.with_alpha(0.25)), (0.0, GOLD)]
    {
        let position = vec2(640.0 - steps_behind * spacing, 175.0);
        canvas.text("PASSFRAME", position, TextStyle::centred(104.0, color).bold_italic());
    }
}
