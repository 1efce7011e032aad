//! What a player can set. The names of the fields are those in `settings.toml`.

mod file;

use std::net::SocketAddr;

pub use file::SettingsFile;
use passframe_audio::{MAX_VOLUME, Volumes};
use passframe_net::{Address, MAX_INPUT_DELAY_TICKS};
use passframe_session::{MAX_MINUTES, MAX_STOCKS, MatchOptions};
use serde::{Deserialize, Serialize};

use crate::input::{Control, Device, Layout, Switch};

pub const MOST_DEAD_ZONE: u8 = 60;
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub picture: PictureSettings,
    pub sound: Volumes,
    pub rules: MatchOptions,
    pub online: OnlineSettings,
    keyboard_1: Layout,
    keyboard_2: Layout,
    gamepad_1: Layout,
    gamepad_2: Layout,
    gamepad_3: Layout,
    gamepad_4: Layout,
    /// The file's own business, which is here so that it is not an unknown field.
    #[serde(skip_serializing, rename = "version")]
    _version: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PictureSettings {
    pub fullscreen: bool,
    pub shake: bool,
    pub flashes: bool,
    pub scan_lines: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OnlineSettings {
    /// In ticks.
    pub delay: u8,
    /// Where a host listens.
    pub bind: SocketAddr,
    /// What goes in an invite. If it is empty, that is this machine's own.
    pub address: String,
}

impl OnlineSettings {
    pub fn public_address(&self) -> Option<Address> {
        self.address.parse().ok()
    }
}

impl Default for OnlineSettings {
    fn default() -> OnlineSettings {
        OnlineSettings { delay: 2, bind: ([0; 4], 7460).into(), address: String::new() }
    }
}

impl Default for PictureSettings {
    fn default() -> PictureSettings {
        PictureSettings { fullscreen: false, shake: true, flashes: true, scan_lines: false }
    }
}

impl Settings {
    pub fn layout(&self, device: Device) -> &Layout {
        [
            &self.keyboard_1,
            &self.keyboard_2,
            &self.gamepad_1,
            &self.gamepad_2,
            &self.gamepad_3,
            &self.gamepad_4,
        ][device.index()]
    }

    pub fn layout_mut(&mut self, device: Device) -> &mut Layout {
        let Settings { keyboard_1, keyboard_2, gamepad_1, gamepad_2, gamepad_3, gamepad_4, .. } =
            self;
        [keyboard_1, keyboard_2, gamepad_1, gamepad_2, gamepad_3, gamepad_4][device.index()]
    }

    /// Gives a control a switch, beside those that it has or in their place. Another control that loses
    /// its last switch by this gets those in exchange, so that nobody is left unable to work a menu.
    pub fn bind(&mut self, device: Device, control: Control, switch: Switch, beside: bool) {
        let mut old = self.layout(device).switches(device, control);
        old.retain(|&kept| kept != switch);
        for other in Device::ALL.into_iter().filter(|&other| other == device || !other.is_pad()) {
            let layout = self.layout_mut(other);
            if let Some(loser) = layout.control(other, switch) {
                let mut left = layout.switches(other, loser);
                left.retain(|&kept| kept != switch);
                layout.set(loser, if left.is_empty() { std::mem::take(&mut old) } else { left });
            }
        }
        old.retain(|_| beside);
        self.layout_mut(device).set(control, old.into_iter().chain([switch]).collect());
    }

    /// What the types of the fields cannot say.
    fn problem(&self) -> Option<String> {
        let (rules, sound) = (self.rules, self.sound);
        let dead_zones =
            Device::ALL.map(|device| ("dead_zone", self.layout(device).dead_zone, MOST_DEAD_ZONE));
        let numbers = [
            ("stocks", rules.stocks, MAX_STOCKS),
            ("minutes", rules.minutes, MAX_MINUTES),
            ("delay", self.online.delay, MAX_INPUT_DELAY_TICKS),
            ("music", sound.music, MAX_VOLUME),
            ("effects", sound.effects, MAX_VOLUME),
        ];
        let misfit = Device::ALL
            .into_iter()
            .find_map(|device| Some((device, self.layout(device).misfit(device)?)));
        if let Some((name, value, most)) =
            numbers.into_iter().chain(dead_zones).find(|number| number.1 > number.2)
        {
            Some(format!("`{name}` is {value}, and the most is {most}"))
        } else if let Some((device, switch)) = misfit {
            Some(format!("{device} has no \"{switch}\""))
        } else if let (Err(why), false) =
            (self.online.address.parse::<Address>(), self.online.address.is_empty())
        {
            Some(format!("`address` is wrong; {why}"))
        } else {
            (rules.stocks == 0 && rules.minutes == 0)
                .then(|| "`stocks` and `minutes` are both 0, so no match would end".into())
        }
    }
}
