//! The player's settings. The names of the fields are the keys in `settings.toml`.

mod controls;
mod file;
mod upgrade;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::str::FromStr;

pub(crate) use controls::BindMode;
use controls::PlayerControls;
pub use file::SettingsFile;
use passframe_audio::{MAX_VOLUME, Volumes};
use passframe_net::{
    Address, HostOptions, Invite, MAX_INPUT_DELAY_TICKS, MAX_NAME_CHARS, RelayChoice, Site,
};
use passframe_session::{MAX_MINUTES, MAX_STOCKS, MatchOptions};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::input::Layout;

pub(crate) const MAX_DEAD_ZONE_PERCENT: u8 = 60;
const DEFAULT_UDP_PORT: u16 = 7460;

/// Everything that `settings.toml` holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub(crate) picture: PictureSettings,
    pub sound: Volumes,
    pub rules: MatchOptions,
    pub online: OnlineSettings,
    // A device uses its own layout until a named player picks it up.
    keyboard_1: Layout,
    keyboard_2: Layout,
    gamepad_1: Layout,
    gamepad_2: Layout,
    gamepad_3: Layout,
    gamepad_4: Layout,
    /// Each named player's controls, by name.
    players: BTreeMap<String, PlayerControls>,
    /// The player whose controls each device is using, by the device's key.
    last_player: BTreeMap<String, String>,
    /// The on-screen controls have no settings, so this is always the default.
    #[serde(skip)]
    touch: Layout,
    /// The file's format version, which [`SettingsFile`] handles. It is a field only so that the
    /// key is not refused as unknown.
    #[serde(skip_serializing, rename = "version")]
    _version: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PictureSettings {
    pub(crate) fullscreen: bool,
    pub(crate) shake: bool,
    pub(crate) flashes: bool,
    pub(crate) scan_lines: bool,
}

impl Default for PictureSettings {
    fn default() -> PictureSettings {
        PictureSettings { fullscreen: false, shake: true, flashes: true, scan_lines: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OnlineSettings {
    /// The name that others see. If it is empty, they see "Host" or "Guest".
    pub(crate) name: String,
    /// The input delay, in ticks.
    pub(crate) delay: u8,
    /// The relay that a host uses. A guest uses the invite's, unless this is none.
    pub relay: RelayChoice,
    /// The browser game to which invites are links. If it is empty, they are not links.
    site: String,
    /// The address and UDP port on which a host listens.
    #[serde(deserialize_with = "deserialize_bind")]
    pub bind: SocketAddr,
    /// The public address to put in invites. If it is empty, they have this machine's own address.
    pub(crate) address: String,
}

impl Default for OnlineSettings {
    fn default() -> OnlineSettings {
        let bind = SocketAddr::from((Ipv4Addr::UNSPECIFIED, DEFAULT_UDP_PORT));
        OnlineSettings {
            name: String::new(),
            delay: 2,
            relay: RelayChoice::default(),
            site: String::new(),
            bind,
            address: String::new(),
        }
    }
}

impl OnlineSettings {
    /// Returns the address to put in invites, if the player has set one.
    pub fn public_address(&self) -> Option<Address> {
        self.address.parse().ok()
    }

    /// Returns the browser game's site, if the player has set one.
    pub fn site(&self) -> Option<Site> {
        self.site.parse().ok()
    }

    pub(crate) fn host_options(&self) -> HostOptions {
        HostOptions::new(self.bind, self.public_address(), self.relay.clone())
    }

    /// Takes the relay out of an invite, if the player has chosen to contact none.
    pub fn restrict(&self, invite: Invite) -> Invite {
        if self.relay == RelayChoice::None { invite.with_relay(None) } else { invite }
    }

    fn validate(&self) -> Result<(), String> {
        check_maximum("delay", self.delay, MAX_INPUT_DELAY_TICKS)?;
        if self.name.chars().count() > MAX_NAME_CHARS {
            return Err(format!("`name` is longer than {MAX_NAME_CHARS} characters"));
        }
        check_unless_empty::<Site>("site", &self.site)?;
        check_unless_empty::<Address>("address", &self.address)
    }
}

fn deserialize_bind<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SocketAddr, D::Error> {
    let text = String::deserialize(deserializer)?;
    let hint = "`bind` needs an IP address and a port, such as \"0.0.0.0:7460\"";
    text.trim().parse().map_err(|_| de::Error::custom(hint))
}

fn check_unless_empty<T: FromStr<Err = &'static str>>(key: &str, text: &str) -> Result<(), String> {
    match text.parse::<T>() {
        Err(hint) if !text.is_empty() => Err(format!("`{key}` is wrong; {hint}")),
        _ => Ok(()),
    }
}

impl Settings {
    /// Checks what the types of the fields cannot express, and describes the first problem.
    fn validate(&self) -> Result<(), String> {
        check_maximum("stocks", self.rules.stocks, MAX_STOCKS)?;
        check_maximum("minutes", self.rules.minutes, MAX_MINUTES)?;
        check_maximum("music", self.sound.music, MAX_VOLUME)?;
        check_maximum("effects", self.sound.effects, MAX_VOLUME)?;
        self.validate_controls()?;
        self.online.validate()?;
        if self.rules.stocks == 0 && self.rules.minutes == 0 {
            return Err("`stocks` and `minutes` are both 0, so no match would end".into());
        }
        Ok(())
    }
}

fn check_maximum(key: &str, value: u8, maximum: u8) -> Result<(), String> {
    if value > maximum {
        return Err(format!("`{key}` is {value}, and the most is {maximum}"));
    }
    Ok(())
}
