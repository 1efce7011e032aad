//! The state and the services that every screen shares.

mod clipboard;
mod content;
mod host;

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use clipboard::Clipboard;
pub use clipboard::SystemClipboard;
#[cfg(test)]
pub(crate) use host::RecordingHost;
pub use host::{External, Host};
use passframe_audio::{MenuSound, Mixer};
use passframe_platform::console::eprint_line;
use passframe_platform::{Folders, Storage};
use passframe_render::RenderOptions;
use passframe_runtime::TICKS_PER_SECOND;
use passframe_session::content::{Content, ContentScan, FighterEntry, RecentPicks};
use passframe_session::load::PackageCache;
use passframe_session::profile::Profile;
use passframe_session::replay::{Replay, save_to_folder};
use passframe_window::KeyboardLayout;

use crate::error::{Error, Result};
use crate::input::{Device, InputFrame, Rumble, UiCommand};
use crate::settings::{Settings, SettingsFile};

/// How long a notice stays on the screen.
const NOTICE_TICKS: u32 = 9 * TICKS_PER_SECOND;

/// What every screen shares: settings, saved progress, content, sound and the clipboard.
pub struct GameContext {
    pub settings: Settings,
    settings_file: SettingsFile,
    /// The player's saved progress: level records and unlocked fighters.
    pub(crate) profile: Profile,
    pub(crate) storage: &'static dyn Storage,
    pub(crate) folders: Folders,
    host: Box<dyn Host>,
    /// The render options from the command line, which apply on top of the settings. The hitbox
    /// display is toggled here too, since it is never saved.
    render_overrides: RenderOptions,
    /// The fighters and stages in the menus. The lists are empty until
    /// [`GameContext::load_content`] is called, which a game that starts straight in a match never
    /// does.
    pub(crate) content: Content,
    /// The scan that is filling `content`, until it is over.
    content_scan: Option<ContentScan>,
    /// Whether the content folder may have changed since it was scanned.
    pub(crate) is_content_stale: bool,
    pub(crate) cache: PackageCache,
    pub(crate) recent_picks: RecentPicks,
    /// The fighter that is left out of `content` until the adventure is finished.
    pub(crate) locked_fighter: Option<Arc<FighterEntry>>,
    /// The index in `content.stages` of the stage that was chosen last. One past the end means
    /// random.
    pub(crate) selected_stage: usize,
    /// The sound output. It is `None` without a window, and when the game is muted.
    pub(crate) mixer: Option<Mixer>,
    pub clipboard: Clipboard,
    pub(crate) keyboard_layout: KeyboardLayout,
    notice: Option<Notice>,
    /// The ticks since the game started.
    pub(crate) ticks: u32,
    /// The device that was used last. Hints name its buttons.
    pub last_device: Device,
    /// The devices whose players no longer need their controls shown during a match.
    pub(crate) experienced_devices: Vec<Device>,
    /// The rumbles that the window has yet to start, with at most one for each device.
    pub(crate) rumbles: Vec<Rumble>,
}

/// A warning that is drawn over whichever screen is open.
struct Notice {
    message: String,
    expiry_tick: u32,
}

impl GameContext {
    /// Loads the settings and the profile. If either file is broken, the player gets a notice.
    pub fn new(
        storage: &'static dyn Storage,
        folders: Folders,
        host: Box<dyn Host>,
        render_overrides: RenderOptions,
    ) -> GameContext {
        let (settings_file, settings, settings_warning) =
            SettingsFile::open(storage, folders.settings.clone());
        let (profile, profile_warning) = Profile::open(storage, folders.profile.clone());
        let mut context = GameContext {
            settings,
            settings_file,
            profile,
            cache: PackageCache::new(storage, folders.cache.clone()),
            recent_picks: RecentPicks::open(storage, &folders),
            storage,
            folders,
            host,
            render_overrides,
            content: Content::default(),
            content_scan: None,
            is_content_stale: false,
            locked_fighter: None,
            selected_stage: 0,
            mixer: None,
            clipboard: Clipboard::default(),
            keyboard_layout: KeyboardLayout::default(),
            notice: None,
            ticks: 0,
            last_device: Device::Keyboard(0),
            experienced_devices: Vec::new(),
            rumbles: Vec::new(),
        };
        if let Some(warning) = settings_warning {
            context.notify(warning);
        }
        if let Some(warning) = profile_warning {
            context.notify(warning);
        }
        context
    }

    /// Has a device use a named player's controls, or a guest's, and warns of a key that both halves of
    /// the keyboard then use.
    pub(crate) fn set_player(&mut self, device: Device, name: Option<String>) {
        self.settings.set_player(device, name);
        if device.is_keyboard()
            && let Some(key) = self.settings.find_shared_key()
        {
            let key = key.label(&self.keyboard_layout);
            self.notify(format_args!("Both keyboard players use {key}. Rebind it in Options."));
        }
    }

    pub(crate) fn is_page(&self) -> bool {
        self.host.is_page()
    }

    pub(crate) fn open_external(&self, external: External) -> Result {
        let what = match &external {
            External::Workshop(_) => "the workshop".into(),
            External::Folder(path) | External::TextEditor(path) => path.display().to_string(),
        };
        self.host
            .open(external)
            .map_err(|error| Error::Request(format!("Cannot open {what}: {error}")))
    }

    /// Does the part of each tick that is the same on every screen.
    pub(crate) fn begin_tick(&mut self, input: &InputFrame) {
        for press in &input.presses {
            self.last_device = press.device;
            if press.command == UiCommand::ToggleHitboxes {
                self.toggle_hitboxes();
            }
        }
        self.ticks = self.ticks.saturating_add(1);
        if self.notice.as_ref().is_some_and(|notice| notice.expiry_tick <= self.ticks) {
            self.notice = None;
        }
        if let Some(mixer) = &mut self.mixer {
            mixer.set_volumes(self.settings.sound);
        }
    }

    pub(crate) fn page_address(&self) -> Option<String> {
        self.host.page_address()
    }

    /// Shows a warning on the screen, in place of any other, and prints it on the terminal.
    pub(crate) fn notify(&mut self, message: impl Display) {
        eprint_line(format_args!("warning: {message}"));
        let expiry_tick = self.ticks.saturating_add(NOTICE_TICKS);
        self.notice = Some(Notice { message: message.to_string(), expiry_tick });
    }

    /// Returns the warning that should be on the screen now.
    pub(crate) fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(|notice| notice.message.as_str())
    }

    /// Saves the settings if they have changed.
    pub(crate) fn save_settings(&mut self) {
        if let Err(error) = self.settings_file.save(&self.settings) {
            self.notify(error);
        }
    }

    /// Saves a replay in the replay folder, and returns its path. A failure is shown as a notice.
    pub(crate) fn save_replay(&mut self, replay: &Replay) -> Option<PathBuf> {
        match save_to_folder(self.storage, replay, &self.folders.replays) {
            Ok(path) => Some(path),
            Err(error) => {
                self.notify(format_args!("the replay could not be saved: {error}"));
                None
            }
        }
    }

    /// Saves a replay, unless its match never got past the countdown.
    pub(crate) fn save_replay_if_started(&mut self, replay: &Replay) {
        if replay.ticks() > replay.setup.config().rules.countdown {
            self.save_replay(replay);
        }
    }

    /// Combines the settings with the command line's overrides.
    pub(crate) fn render_options(&self) -> RenderOptions {
        let overrides = self.render_overrides;
        let picture = self.settings.picture;
        RenderOptions {
            scan_lines: overrides.scan_lines || picture.scan_lines,
            no_shake: overrides.no_shake || !picture.shake,
            no_flashes: overrides.no_flashes || !picture.flashes,
            ..overrides
        }
    }

    pub(crate) fn toggle_hitboxes(&mut self) {
        self.render_overrides.hitboxes = !self.render_overrides.hitboxes;
    }

    pub(crate) fn play_menu_sound(&mut self, sound: MenuSound) {
        if let Some(mixer) = &mut self.mixer {
            mixer.play_menu_sound(sound);
        }
    }

    /// Switches to a track, unless it is playing already. A screen may call this on every tick.
    pub fn play_music(&mut self, name: &str) {
        if let Some(mixer) = &mut self.mixer {
            mixer.play_music(name);
        }
    }

    pub(crate) fn play_menu_music(&mut self) {
        self.play_music("menu");
    }

    pub(crate) fn stop_match_sounds(&mut self) {
        if let Some(mixer) = &mut self.mixer {
            mixer.stop_match_sounds();
        }
    }
}
