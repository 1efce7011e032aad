//! Binding keys and buttons.

use glam::vec2;
use passframe_render::{Canvas, GOLD, TextStyle, WHITE};
use passframe_runtime::TICKS_PER_SECOND;

use super::menu::{Act, Column, Menu, Row};
use super::widgets::{self, PALE, PANEL, panel};
use super::{Flow, GameContext, Screen};
use crate::error::Result;
use crate::input::{Control, Cue, Device, InputFrame, Layout, Switch};
use crate::settings::MOST_DEAD_ZONE;

/// Ticks that it waits for a switch.
const PATIENCE: u32 = 5 * TICKS_PER_SECOND;

#[derive(Clone, Copy)]
enum Item {
    Device,
    Bind(Control),
    TapJump,
    DeadZone,
    Reset,
}

pub(super) struct Controls {
    device: Device,
    menu: Menu,
    listening: Option<Listening>,
    /// It ignores the menu until all is let go, since the switch that was just bound may now work it.
    is_settling: bool,
}

struct Listening {
    control: Control,
    /// The new switch goes beside the old ones.
    beside: bool,
    ticks_left: u32,
}

impl Controls {
    pub(super) fn new(device: Device) -> Controls {
        Controls { device, menu: Menu::default(), listening: None, is_settling: false }
    }

    fn items(&self) -> Vec<Item> {
        // A pad's directions are its stick and its d-pad, which also work the menus.
        let controls = Control::ALL
            .into_iter()
            .filter(|&control| !self.device.is_pad() || control >= Control::Jump);
        let rest = [
            Some(Item::TapJump),
            self.device.is_pad().then_some(Item::DeadZone),
            Some(Item::Reset),
        ];
        [Item::Device]
            .into_iter()
            .chain(controls.map(Item::Bind))
            .chain(rest.into_iter().flatten())
            .collect()
    }

    fn rows(&self, game: &GameContext) -> Vec<Row> {
        let (device, layout) = (self.device, game.settings.layout(self.device));
        let row = |item| match item {
            Item::Device => Row::dial("For", device),
            Item::Bind(control) => {
                let stick =
                    (device.is_pad() && control == Control::Strong).then(|| "Right stick".into());
                let names: Vec<_> = stick
                    .into_iter()
                    .chain(layout.switches(device, control).iter().map(Switch::to_string))
                    .collect();
                Row::dial(
                    format!("{control:?}"),
                    if names.is_empty() { "-".into() } else { names.join(", ") },
                )
            }
            Item::TapJump => Row::switch("Up also jumps", layout.tap_jump),
            Item::DeadZone => Row::dial("Dead zone", format!("{}%", layout.dead_zone)),
            Item::Reset => Row::button("Go back to the usual controls"),
        };
        self.items().into_iter().map(row).collect()
    }
}

impl Screen for Controls {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        if let Some(Listening { control, beside, ticks_left }) = &mut self.listening {
            let fits = |switch: &&Switch| {
                switch.is_bindable() && matches!(switch, Switch::Pad(_)) == self.device.is_pad()
            };
            let switch = hands
                .switches
                .iter()
                .find(fits)
                .inspect(|&&switch| game.settings.bind(self.device, *control, switch, *beside));
            *ticks_left -= 1;
            if switch.is_some()
                || *ticks_left == 0
                || hands.presses.iter().any(|press| press.pauses())
            {
                (self.listening, self.is_settling) = (None, true);
            }
            return Ok(Flow::Stay);
        }
        if self.is_settling {
            self.is_settling = hands.input(self.device).buttons().next().is_some();
            return Ok(Flow::Stay);
        }
        let Some(act) = self.menu.steer(game, &hands.presses, &self.rows(game)) else {
            return Ok(Flow::Stay);
        };
        let layout = game.settings.layout_mut(self.device);
        match self.items()[self.menu.at] {
            _ if act == Act::Back => return Ok(Flow::Back),
            Item::Device => self.device = act.next(self.device, &Device::ALL),
            Item::Bind(control) => {
                self.listening =
                    Some(Listening { control, beside: act != Act::Choose, ticks_left: PATIENCE })
            }
            Item::TapJump => layout.tap_jump ^= true,
            Item::DeadZone => {
                layout.dead_zone =
                    5 * act.turned(layout.dead_zone / 5, usize::from(MOST_DEAD_ZONE / 5) + 1) as u8
            }
            // The two halves may have swapped keys, so they go back together.
            Item::Reset => (Device::ALL.into_iter().filter(|&device| {
                device == self.device || !device.is_pad() && !self.device.is_pad()
            }))
            .for_each(|device| *game.settings.layout_mut(device) = Layout::default()),
        }
        Ok(Flow::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        widgets::scene(canvas, game, "Controls");
        self.menu.draw(
            canvas,
            &self.rows(game),
            Column { corner: vec2(280.0, 84.0), row: vec2(720.0, 41.0), most: 14 },
        );
        let Some(Listening { control, ticks_left, .. }) = &self.listening else {
            return widgets::hints(
                canvas,
                game,
                match self.items()[self.menu.at] {
                    Item::Bind(_) => &[
                        (Cue::Confirm, "Replace"),
                        (Cue::Left, "Add another"),
                        (Cue::Back, "Back"),
                    ],
                    _ => &[(Cue::Left, "Change"), (Cue::Confirm, "Choose"), (Cue::Back, "Back")],
                },
            );
        };
        canvas.begin_ui(0.5);
        panel(canvas, vec2(337.0, 277.0), vec2(606.0, 146.0), GOLD);
        panel(canvas, vec2(340.0, 280.0), vec2(600.0, 140.0), PANEL);
        canvas.text(
            &format!(
                "Press a {} for {control:?}",
                if self.device.is_pad() { "button" } else { "key" }
            ),
            vec2(640.0, 345.0),
            TextStyle::centred(26.0, WHITE).bold_italic(),
        );
        canvas.text(
            &format!("or wait {} to keep it as it is", ticks_left.div_ceil(TICKS_PER_SECOND)),
            vec2(640.0, 385.0),
            TextStyle::centred(14.0, PALE),
        );
    }
}
