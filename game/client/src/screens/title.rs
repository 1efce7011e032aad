//! The first screen.

use glam::vec2;
use passframe_render::{Canvas, ColorScheme, GOLD, INK, TextStyle, WHITE};
use passframe_runtime::well_known;

use super::cast::Cast;
use super::custom::CustomContent;
use super::menu::{Act, Column, Menu, Row};
use super::online::Entrance;
use super::options::OptionsMenu;
use super::replays::Replays;
use super::select::{Mode, Select};
use super::widgets::{self, PANEL};
use super::{Flow, GameContext, Screen};
use crate::error::Result;
use crate::input::{Cue, InputFrame};

#[derive(Clone, Copy)]
enum Item {
    Versus,
    Online,
    Adventure,
    Training,
    Replays,
    Custom,
    Options,
    Quit,
}

const ITEMS: [(Item, &str, &str); 8] = [
    (Item::Versus, "Versus", "Up to four fighters, played by friends or by the CPU"),
    (Item::Online, "Online", "Play with friends anywhere, and with each other's fighters"),
    (
        Item::Adventure,
        "Adventure",
        "Brawl through levels of clockwork foes, alone or with a friend",
    ),
    (Item::Training, "Training", "Try moves on a dummy, a frame at a time if you like"),
    (Item::Replays, "Replays", "Watch any match again"),
    (Item::Custom, "Custom content", "The fighters and stages that you have added"),
    (Item::Options, "Options", "Controls, sound, picture and assists"),
    (Item::Quit, "Quit", "Until next time"),
];

/// Where the bundled fighters stand, across the page.
const MARKS: [f32; 4] = [585.0, 755.0, 1005.0, 1170.0];

#[derive(Default)]
pub struct TitleScreen {
    menu: Menu,
    cast: Cast,
}

impl TitleScreen {
    pub fn new(game: &mut GameContext) -> Result<TitleScreen> {
        // So that a player finds the folder there, when told to put things in it.
        _ = game.storage.create_folder(&game.folders.content);
        game.scan_content();
        let mut title = TitleScreen::default();
        title.cast.call(&game.content.fighters, 0..MARKS.len()).map(|()| title)
    }

    fn rows(game: &GameContext) -> [Row; ITEMS.len()] {
        ITEMS.map(|(item, label, _)| match (item, game.content.broken_items().count()) {
            (Item::Custom, broken @ 1..) => Row::button(format!("{label} ({broken} broken)")),
            _ => Row::button(label),
        })
    }
}

impl Screen for TitleScreen {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        game.play_menu_tune();
        Ok(
            match (
                self.menu.steer(game, &hands.presses, &TitleScreen::rows(game)),
                ITEMS[self.menu.at].0,
            ) {
                (Some(Act::Choose), Item::Versus) => {
                    Flow::Open(Box::new(Select::new(game, Mode::Versus)?))
                }
                (Some(Act::Choose), Item::Adventure) => {
                    Flow::Open(Box::new(Select::new(game, Mode::Adventure)?))
                }
                (Some(Act::Choose), Item::Training) => {
                    Flow::Open(Box::new(Select::new(game, Mode::Training)?))
                }
                (Some(Act::Choose), Item::Online) => Flow::Open(Box::new(Entrance::default())),
                (Some(Act::Choose), Item::Replays) => Flow::Open(Box::new(Replays::new(game))),
                (Some(Act::Choose), Item::Custom) => Flow::Open(Box::new(CustomContent::default())),
                (Some(Act::Choose), Item::Options) => Flow::Open(Box::new(OptionsMenu::default())),
                (Some(Act::Choose), Item::Quit) => Flow::Back,
                (Some(Act::Back), _) => {
                    self.menu.at = ITEMS.len() - 1;
                    Flow::Stay
                }
                _ => Flow::Stay,
            },
        )
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        widgets::scene(canvas, game, "");
        // The name trails its last few frames behind it.
        for (behind, color) in [(2.0, WHITE.with_w(0.12)), (1.0, WHITE.with_w(0.25)), (0.0, GOLD)] {
            let lag = behind * (14.0 + 4.0 * (game.ticks as f32 / 40.0).sin());
            canvas.text(
                "PASSFRAME",
                vec2(640.0 - lag, 175.0),
                TextStyle::centred(104.0, color).bold_italic(),
            );
        }
        self.menu.draw(
            canvas,
            &TitleScreen::rows(game),
            Column { corner: vec2(70.0, 216.0), row: vec2(400.0, 51.0), most: 8 },
        );
        widgets::caption(canvas, ITEMS[self.menu.at].2, WHITE);

        canvas.slanted_box(vec2(880.0, 578.0), vec2(350.0, 9.0), 11.0, INK);
        canvas.slanted_box(vec2(880.0, 578.0), vec2(350.0, 9.0), 7.0, PANEL.lerp(WHITE, 0.2));
        for (place, x) in MARKS.into_iter().enumerate() {
            let model = self.cast.model(place, ColorScheme { color: place, costume: 0 });
            model.into_iter().for_each(|model| {
                model.draw_animated(
                    canvas,
                    well_known::IDLE,
                    game.ticks,
                    vec2(x, 562.0),
                    3.4 * if place < 2 { 1.0 } else { -1.0 },
                    300.0,
                )
            });
        }
        widgets::hints(canvas, game, &[(Cue::Up, "Move"), (Cue::Confirm, "Choose")]);
    }
}
