//! The game as a stack of screens. Each moves once a tick, so it is as fast on any display, and none
//! knows of the window.

mod cast;
mod clipboard;
mod clock;
mod controls;
mod custom;
mod house_rules;
mod levels;
mod live;
mod menu;
mod move_list;
mod online;
mod options;
mod pause;
mod practice;
mod replays;
mod results;
mod seats;
mod select;
mod show;
mod stages;
#[cfg(test)]
mod tests;
mod title;
mod versus;
mod viewer;
mod widgets;
mod window;

use std::fmt::Display;

use clipboard::Clipboard;
pub use online::LobbyScreen;
use passframe_audio::{MenuSound, Mixer};
use passframe_platform::console::eprint_line;
use passframe_platform::{Folders, Storage};
use passframe_render::{Canvas, RenderOptions};
use passframe_runtime::TICKS_PER_SECOND;
use passframe_session::Fighter;
use passframe_session::content::Content;
use passframe_session::profile::Profile;
pub use practice::TrainingScreen;
pub use title::TitleScreen;
pub use versus::MatchScreen;
pub use viewer::ReplayViewer;
pub use window::open_window;

use crate::error::Result;
use crate::input::{Cue, Device, Devices, InputFrame};
use crate::settings::{Settings, SettingsFile};

/// Ticks for which a notice stays up.
const NOTICE: u32 = 9 * TICKS_PER_SECOND;

pub trait Screen {
    /// An error is shown as a notice, and the screen stays.
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow>;

    fn draw(&self, canvas: &mut Canvas, game: &GameContext);

    /// It is being left for good, or the window is closing.
    fn close(&mut self, _: &mut GameContext) {}
}

pub enum Flow {
    Stay,
    Open(Box<dyn Screen>),
    Replace(Box<dyn Screen>),
    /// From the first screen, it ends the game.
    Back,
}

/// What every screen shares.
pub struct GameContext {
    pub settings: Settings,
    file: SettingsFile,
    profile: Profile,
    storage: &'static dyn Storage,
    folders: Folders,
    /// What the command line has asked of the picture, on top of the settings.
    asked: RenderOptions,
    /// It is empty unless the game began at the title.
    content: Content,
    /// The fighter who is left out of it until the adventure is finished.
    prize: Option<Fighter>,
    /// The place among its stages of the one that was chosen last.
    arena: usize,
    speaker: Option<Mixer>,
    clipboard: Clipboard,
    /// With the tick at which it goes.
    notice: Option<(String, u32)>,
    ticks: u32,
    /// The one that was used last, whose buttons the hints name.
    device: Device,
    /// Those whose players have been seen to jump and attack, and need no more telling.
    practised: Vec<Device>,
}

pub struct App {
    game: GameContext,
    devices: Devices,
    screens: Vec<Box<dyn Screen>>,
}

impl GameContext {
    pub fn new(
        storage: &'static dyn Storage,
        folders: Folders,
        asked: RenderOptions,
    ) -> GameContext {
        let (file, settings, problem) = SettingsFile::open(storage, folders.settings.clone());
        let (profile, damage) = Profile::open(storage, folders.profile.clone());
        let (content, prize, arena, speaker, notice, ticks, practised) = Default::default();
        let mut game = GameContext {
            settings,
            file,
            profile,
            prize,
            storage,
            folders,
            asked,
            content,
            arena,
            speaker,
            clipboard: Clipboard::default(),
            notice,
            ticks,
            device: Device::Keyboard(0),
            practised,
        };
        problem.into_iter().chain(damage).for_each(|problem| game.notify(problem));
        game
    }

    pub fn scan_content(&mut self) {
        (self.content, self.arena) = (Content::scan(self.storage, &self.folders.content), 0);
        let is_locked = |fighter: &mut Fighter| {
            fighter.name == passframe_movesets::PRIZE && !self.profile.has_unlocked(&fighter.name)
        };
        self.prize = self.content.fighters.extract_if(.., is_locked).next();
    }

    /// Tells the player, and the terminal too.
    fn notify(&mut self, message: impl Display) {
        eprint_line(format_args!("warning: {message}"));
        self.notice = Some((message.to_string(), self.ticks.saturating_add(NOTICE)));
    }

    /// Nothing is written unless the settings have changed.
    fn save_settings(&mut self) {
        if let Err(why) = self.file.save(&self.settings) {
            self.notify(why);
        }
    }

    fn options(&self) -> RenderOptions {
        let (asked, picture) = (self.asked, self.settings.picture);
        RenderOptions {
            scan_lines: asked.scan_lines || picture.scan_lines,
            no_shake: asked.no_shake || !picture.shake,
            no_flashes: asked.no_flashes || !picture.flashes,
            ..asked
        }
    }

    fn sound(&mut self, make: impl FnOnce(&mut Mixer)) {
        self.speaker.as_mut().map(make);
    }

    fn blip(&mut self, blip: MenuSound) {
        self.sound(|speaker| speaker.play_menu_sound(blip));
    }

    fn play_menu_tune(&mut self) {
        self.sound(|speaker| speaker.play_music("menu"));
    }
}

impl App {
    pub fn new(game: GameContext, first: Box<dyn Screen>) -> App {
        App { game, devices: Devices::default(), screens: vec![first] }
    }

    fn is_over(&self) -> bool {
        self.screens.is_empty()
    }

    fn tick(&mut self) {
        let App { game, devices, screens } = self;
        let (hands, volumes) = (devices.poll(&game.settings), game.settings.sound);
        for press in &hands.presses {
            game.device = press.device;
            game.asked.hitboxes ^= press.cue == Cue::Hitboxes;
        }
        game.ticks = game.ticks.saturating_add(1);
        game.notice.take_if(|notice| notice.1 <= game.ticks);
        game.sound(|speaker| speaker.set_volumes(volumes));

        match screens.last_mut().map_or(Ok(Flow::Stay), |screen| screen.tick(game, &hands)) {
            Ok(Flow::Stay) => {}
            Ok(Flow::Open(next)) => screens.push(next),
            Ok(Flow::Replace(next)) => {
                screens.pop().into_iter().for_each(|mut left| left.close(game));
                screens.push(next);
            }
            Ok(Flow::Back) => screens.pop().into_iter().for_each(|mut left| left.close(game)),
            Err(failure) => game.notify(failure),
        }
        game.save_settings();
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.screens.last().into_iter().for_each(|screen| screen.draw(canvas, &self.game));
        self.game.notice.iter().for_each(|notice| widgets::notice(canvas, &notice.0));
    }

    /// Ends the game, and saves whatever is under way: a match's replay, progress and settings.
    fn close(&mut self) {
        while let Some(mut screen) = self.screens.pop() {
            screen.close(&mut self.game);
        }
        self.game.save_settings();
    }
}
