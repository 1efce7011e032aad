//! A game that tests can play and read.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use passframe_platform::{DISK, Folders};
use passframe_render::{Canvas, RenderOptions, UI_SIZE};
use passframe_session::replay::{Replay, list_saved};
use passframe_window::KeyCode;
use tempfile::TempDir;

use crate::app::App;
use crate::context::{External, GameContext, RecordingHost};
use crate::input::{GamepadButton, GamepadEvent, InputEvent, TextEdit};
use crate::screens::TitleScreen;

/// The text of a valid stage file.
pub(super) const ISLET_TMX: &str = include_str!("../../../../movesets/stages/islet.tmx");

/// An app with a temporary home folder. Its methods return `self`, so that steps can be chained.
pub(super) struct TestGame {
    pub(super) app: App,
    canvas: Canvas,
    home: TempDir,
    host: RecordingHost,
}

impl TestGame {
    /// Starts at the title screen. Each file is a path within the home folder, and its text.
    pub(super) fn with_files(files: &[(&str, &str)]) -> TestGame {
        let home = TempDir::new().unwrap();
        for (path, text) in files {
            DISK.save_with_folder(&home.path().join(path), text.as_bytes()).unwrap();
        }
        let host = RecordingHost::default();
        let mut context = GameContext::new(
            DISK,
            Folders::within(home.path()),
            Box::new(host.clone()),
            RenderOptions::default(),
        );
        let title = TitleScreen::new(&mut context);
        context.finish_content_scan();
        TestGame { app: App::new(context, Box::new(title)), canvas: Canvas::default(), home, host }
    }

    /// Runs some ticks. Any scan of the content folder ends within its first.
    pub(super) fn wait(&mut self, ticks: u32) -> &mut TestGame {
        for _ in 0..ticks {
            self.app.tick();
            self.app.context.finish_content_scan();
        }
        self
    }

    /// Sends an event, and runs one tick.
    pub(super) fn send(&mut self, event: InputEvent) -> &mut TestGame {
        self.app.handle_event(event);
        self.wait(1)
    }

    pub(super) fn send_gamepad(&mut self, id: usize, event: GamepadEvent) -> &mut TestGame {
        self.send(InputEvent::Gamepad(id, event))
    }

    /// Presses and releases each key in turn, which takes two ticks for each.
    pub(super) fn tap_keys(&mut self, keys: &[KeyCode]) -> &mut TestGame {
        for &key in keys {
            self.send(InputEvent::KeyDown(key));
            self.send(InputEvent::KeyUp(key));
        }
        self
    }

    pub(super) fn type_text(&mut self, text: &str) -> &mut TestGame {
        for character in text.chars() {
            self.send(InputEvent::Text(TextEdit::Insert(character)));
        }
        self
    }

    /// Returns what the game has opened outside its window since the last call.
    pub(super) fn take_opened(&mut self) -> Vec<External> {
        self.host.opened.take()
    }

    /// Presses and releases each of a gamepad's buttons in turn, which takes two ticks for each.
    pub(super) fn tap_buttons(&mut self, id: usize, buttons: &[GamepadButton]) -> &mut TestGame {
        for &button in buttons {
            self.send_gamepad(id, GamepadEvent::ButtonDown(button));
            self.send_gamepad(id, GamepadEvent::ButtonUp(button));
        }
        self
    }

    /// Draws a frame, and returns all of its text in the order of drawing, joined by spaces.
    pub(super) fn screen_text(&mut self) -> String {
        self.canvas.begin(UI_SIZE);
        self.app.draw(&mut self.canvas);
        std::mem::take(&mut self.canvas.drawn_text).join(" ")
    }

    #[track_caller]
    pub(super) fn assert_shows(&mut self, text: &str) -> &mut TestGame {
        let screen = self.screen_text();
        assert!(screen.contains(text), "`{text}` is not in: {screen}");
        self
    }

    /// Runs until the screen shows some text, and fails if that takes more than 10,000 ticks.
    #[track_caller]
    pub(super) fn wait_for(&mut self, text: &str) -> &mut TestGame {
        let ticks_per_look = 50;
        for _ in 0..10_000 / ticks_per_look {
            if self.wait(ticks_per_look).screen_text().contains(text) {
                break;
            }
        }
        self.assert_shows(text)
    }

    /// Saves a file by renaming, as many editors do, and waits until the screen shows some text.
    #[track_caller]
    pub(super) fn save_and_wait_for(
        &mut self,
        path: &str,
        contents: &str,
        text: &str,
    ) -> &mut TestGame {
        DISK.save(&self.path(path), contents.as_bytes()).unwrap();
        self.wait_in_real_time_for(text)
    }

    /// Runs in real time until the screen shows some text. It fails after half a minute or more.
    #[track_caller]
    pub(super) fn wait_in_real_time_for(&mut self, text: &str) -> &mut TestGame {
        for _ in 0..3000 {
            if self.wait(1).screen_text().contains(text) {
                break;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        self.assert_shows(text)
    }

    /// Returns the full path of a file in the home folder.
    pub(super) fn path(&self, path: &str) -> PathBuf {
        self.home.path().join(path)
    }

    pub(super) fn read_file(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub(super) fn saved_replays(&self) -> Vec<Replay> {
        let paths = list_saved(DISK, &self.path("replays"));
        paths.iter().map(|path| Replay::open(DISK, path).unwrap()).collect()
    }
}
