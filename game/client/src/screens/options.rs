//! The options screen: sound, video and assists.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::vec2;
use passframe_audio::MAX_VOLUME;
use passframe_render::{Canvas, TextStyle, WHITE};

use super::controls::ControlsScreen;
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::settings::Settings;
use crate::ui::hints::draw_hints;
use crate::ui::widgets::begin_menu_screen;
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Screen, Step, Transition};

const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(320.0, 96.0), row_size: vec2(640.0, 52.0), visible_rows: 10 };

struct Item {
    label: &'static str,
    kind: ItemKind,
    /// The line that is shown while the item is selected.
    help: &'static str,
}

/// What an item does. A setting's variant holds the function that finds that setting.
enum ItemKind {
    OpenControls,
    Volume(fn(&mut Settings) -> &mut u8),
    Toggle(fn(&mut Settings) -> &mut bool),
}

/// A page has a button of its own for this, since a browser allows fullscreen only after a click.
const FULLSCREEN_LABEL: &str = "Fullscreen";

const ITEMS: &[Item] = &[
    Item {
        label: "Controls",
        kind: ItemKind::OpenControls,
        help: "Keys, buttons, dead zones and tap jump",
    },
    Item { label: "Music", kind: ItemKind::Volume(|settings| &mut settings.sound.music), help: "" },
    Item {
        label: "Sound effects",
        kind: ItemKind::Volume(|settings| &mut settings.sound.effects),
        help: "",
    },
    Item {
        label: FULLSCREEN_LABEL,
        kind: ItemKind::Toggle(|settings| &mut settings.picture.fullscreen),
        help: "F11 also toggles fullscreen",
    },
    Item {
        label: "Screen shake",
        kind: ItemKind::Toggle(|settings| &mut settings.picture.shake),
        help: "Hard hits shake the camera, the fighters and the damage display",
    },
    Item {
        label: "Flashing effects",
        kind: ItemKind::Toggle(|settings| &mut settings.picture.flashes),
        help: "Turn off to dim flashes and slow down colour changes",
    },
    Item {
        label: "Scanlines",
        kind: ItemKind::Toggle(|settings| &mut settings.picture.scan_lines),
        help: "A CRT-style filter",
    },
    Item {
        label: "Input buffer",
        kind: ItemKind::Toggle(|settings| &mut settings.rules.buffering),
        help: "Slightly early presses still count. Applies next match.",
    },
    Item {
        label: "Ledge forgiveness",
        kind: ItemKind::Toggle(|settings| &mut settings.rules.ledge_forgiveness),
        help: "Coyote time: jump just after running off a ledge. Applies next match.",
    },
    Item {
        label: "Nudging",
        kind: ItemKind::Toggle(|settings| &mut settings.rules.nudging),
        help: "Corner correction: slip into gaps and round corners. Applies next match.",
    },
];

#[derive(Default)]
pub(super) struct OptionsScreen {
    menu: Menu,
}

impl Screen for OptionsScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        let rows = rows(context);
        let Some(action) = self.menu.handle_input(context, &input.presses, &rows) else {
            return Ok(Transition::Stay);
        };
        match (action, &items(context)[self.menu.cursor].kind) {
            (MenuAction::Back, _) => return Ok(Transition::Pop),
            (_, ItemKind::OpenControls) => {
                return Ok(Transition::push(ControlsScreen::new(context.last_device)));
            }
            (_, ItemKind::Toggle(setting)) => {
                let is_on = setting(&mut context.settings);
                *is_on = !*is_on;
            }
            (MenuAction::Adjust(step), ItemKind::Volume(setting)) => {
                let volume = setting(&mut context.settings);
                *volume = match step {
                    Step::Previous => volume.saturating_sub(1),
                    Step::Next => volume.saturating_add(1).min(MAX_VOLUME),
                };
            }
            (MenuAction::Confirm, ItemKind::Volume(_)) => {}
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Options");
        self.menu.draw(canvas, &rows(context), MENU_LAYOUT);
        canvas.text(
            items(context)[self.menu.cursor].help,
            vec2(640.0, 650.0),
            TextStyle::centred(15.0, WHITE),
        );
        let hints = [
            (UiCommand::Left, "Change"),
            (UiCommand::Confirm, "Select"),
            (UiCommand::Back, "Back"),
        ];
        draw_hints(canvas, context, &hints);
    }
}

fn items(context: &GameContext) -> Vec<&'static Item> {
    ITEMS.iter().filter(|item| !(context.is_page() && item.label == FULLSCREEN_LABEL)).collect()
}

fn rows(context: &GameContext) -> Vec<Row> {
    // The items find their settings through a mutable reference, so they are read from a copy.
    let mut settings = context.settings.clone();
    items(context)
        .iter()
        .map(|item| match item.kind {
            ItemKind::OpenControls => Row::button(item.label),
            ItemKind::Volume(setting) => Row::selector(item.label, *setting(&mut settings)),
            ItemKind::Toggle(setting) => Row::toggle(item.label, *setting(&mut settings)),
        })
        .collect()
}
