//! Sound, picture and assists.

use glam::vec2;
use passframe_audio::MAX_VOLUME;
use passframe_render::{Canvas, TextStyle, WHITE};

use super::controls::Controls;
use super::menu::{Act, Column, Menu, Row};
use super::{Flow, GameContext, Screen, widgets};
use crate::error::Result;
use crate::input::{Cue, InputFrame};
use crate::settings::Settings;

enum Item {
    Controls,
    Volume(fn(&mut Settings) -> &mut u8),
    Switch(fn(&mut Settings) -> &mut bool),
}

const ITEMS: [(&str, Item, &str); 10] = [
    ("Controls", Item::Controls, "Keys, buttons, dead zones and tap jump"),
    ("Music", Item::Volume(|it| &mut it.sound.music), ""),
    ("Sound effects", Item::Volume(|it| &mut it.sound.effects), ""),
    ("Full screen", Item::Switch(|it| &mut it.picture.fullscreen), "F11 does this too"),
    (
        "Shaking",
        Item::Switch(|it| &mut it.picture.shake),
        "Hard hits shake the camera, the fighters and their damage",
    ),
    (
        "Flashes",
        Item::Switch(|it| &mut it.picture.flashes),
        "Off dims every flash, and slows changes of colour",
    ),
    (
        "Scan lines",
        Item::Switch(|it| &mut it.picture.scan_lines),
        "The dark lines of an old screen",
    ),
    (
        "Buffering",
        Item::Switch(|it| &mut it.rules.buffering),
        "A press that comes a little early still counts. From the next match.",
    ),
    (
        "Ledge forgiveness",
        Item::Switch(|it| &mut it.rules.ledge_forgiveness),
        "You can still jump just after running off a floor. From the next match.",
    ),
    (
        "Nudging",
        Item::Switch(|it| &mut it.rules.nudging),
        "You slip into gaps and slide round corners. From the next match.",
    ),
];

#[derive(Default)]
pub(super) struct OptionsMenu {
    menu: Menu,
}

fn rows(game: &GameContext) -> Vec<Row> {
    let settings = &mut game.settings.clone();
    let row = |(label, item, _): &(&str, Item, &str)| match item {
        Item::Controls => Row::button(label),
        Item::Volume(place) => Row::dial(label, *place(settings)),
        Item::Switch(place) => Row::switch(label, *place(settings)),
    };
    ITEMS.iter().map(row).collect()
}

impl Screen for OptionsMenu {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        match (self.menu.steer(game, &hands.presses, &rows(game)), &ITEMS[self.menu.at].1) {
            (Some(Act::Back), _) => return Ok(Flow::Back),
            (Some(_), Item::Controls) => {
                return Ok(Flow::Open(Box::new(Controls::new(game.device))));
            }
            (Some(Act::Turn(by)), Item::Volume(place)) => {
                let volume = place(&mut game.settings);
                *volume = volume.saturating_add_signed(by as i8).min(MAX_VOLUME);
            }
            (Some(_), Item::Switch(place)) => *place(&mut game.settings) ^= true,
            _ => {}
        }
        Ok(Flow::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        widgets::scene(canvas, game, "Options");
        self.menu.draw(
            canvas,
            &rows(game),
            Column { corner: vec2(320.0, 96.0), row: vec2(640.0, 52.0), most: 10 },
        );
        canvas.text(ITEMS[self.menu.at].2, vec2(640.0, 650.0), TextStyle::centred(15.0, WHITE));
        widgets::hints(
            canvas,
            game,
            &[(Cue::Left, "Change"), (Cue::Confirm, "Choose"), (Cue::Back, "Back")],
        );
    }
}
