//! Measures the menus with many fighters, beside the same menus with none. It draws to triangles and opens
//! no window.
//!
//! The argument, if any, is a content folder to use. Otherwise one is made, of 500 renamed copies of the
//! bundled fighters and the sprite template.

// A benchmark may use the disk and the clock directly.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use passframe_client::input::InputEvent;
use passframe_client::screens::TitleScreen;
use passframe_client::{App, External, GameContext, Host};
use passframe_platform::{DISK, Folders};
use passframe_render::{Canvas, RenderOptions, UI_SIZE};
use passframe_session::new_fighter::NewFighter;
use passframe_session::text::title_case;
use passframe_window::KeyCode;
use tempfile::TempDir;

const FIGHTER_COUNT: usize = 500;
const LAUNCHES: usize = 15;
const FRAME_TIME: Duration = Duration::from_micros(16_667);
/// Each step of browsing is given this many frames, which is time enough to load its pictures.
const FRAMES_PER_STEP: usize = 20;

struct NoHost;

impl Host for NoHost {
    fn is_page(&self) -> bool {
        false
    }

    fn open(&self, _: External) -> io::Result<()> {
        Ok(())
    }
}

/// A game that runs at 60 frames a second, and remembers its slowest.
struct TimedGame {
    app: App,
    canvas: Canvas,
    slowest_frame: Duration,
}

impl TimedGame {
    /// Starts the game, and draws the title once.
    fn launch(home: &Path, content: &Path) -> TimedGame {
        let folders = Folders { content: content.into(), ..Folders::within(home) };
        let mut context =
            GameContext::new(DISK, folders, Box::new(NoHost), RenderOptions::default());
        let title = TitleScreen::new(&mut context);
        let app = App::new(context, Box::new(title));
        let mut game = TimedGame { app, canvas: Canvas::default(), slowest_frame: Duration::ZERO };
        game.tick_and_draw();
        game
    }

    fn tick_and_draw(&mut self) {
        self.app.tick();
        self.canvas.begin(UI_SIZE);
        self.app.draw(&mut self.canvas);
    }

    fn run_frame(&mut self) {
        let start = Instant::now();
        self.tick_and_draw();
        self.slowest_frame = self.slowest_frame.max(start.elapsed());
        thread::sleep(FRAME_TIME.saturating_sub(start.elapsed()));
    }

    fn run_until_loaded(&mut self) {
        while self.app.context.is_scanning_content() {
            self.run_frame();
        }
    }

    fn tap(&mut self, key: KeyCode, times: usize) {
        for _ in 0..times {
            self.app.handle_event(InputEvent::KeyDown(key));
            self.app.handle_event(InputEvent::KeyUp(key));
            for _ in 0..FRAMES_PER_STEP {
                self.run_frame();
            }
        }
    }

    /// Prints the slowest frame since the last report, and the memory in use.
    fn report(&mut self, activity: &str) {
        let slowest = std::mem::take(&mut self.slowest_frame);
        println!("{activity}: slowest frame {slowest:.1?}, {}", resident_memory());
    }
}

fn resident_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    let kilobytes = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok());
    kilobytes.map_or("memory unknown".into(), |kilobytes| format!("{} MiB", kilobytes >> 10))
}

fn make_fighters(content: &Path) {
    let mut originals = vec![NewFighter::from_sprite_template()];
    for name in passframe_movesets::fighters() {
        originals.push(NewFighter::from_bundled(name, &title_case(name)));
    }
    for (number, original) in (0..FIGHTER_COUNT).zip(originals.iter().cycle()) {
        let name = format!("Copy{number}");
        let copy = original.renamed(&name).expect("the name is valid");
        copy.save(DISK, &content.join(name)).expect("the folder is writable");
    }
}

/// Returns the median times from launch until the title is drawn, and until every fighter is listed.
fn time_launches(home: &Path, content: &Path) -> (Duration, Duration) {
    let mut title_times = Vec::new();
    let mut listed_times = Vec::new();
    for _ in 0..LAUNCHES {
        let start = Instant::now();
        let mut game = TimedGame::launch(home, content);
        title_times.push(start.elapsed());
        game.run_until_loaded();
        listed_times.push(start.elapsed());
    }
    title_times.sort();
    listed_times.sort();
    (title_times[LAUNCHES / 2], listed_times[LAUNCHES / 2])
}

fn main() {
    let home = TempDir::new().expect("a temporary folder can be made");
    let home = home.path();
    // Cargo adds `--bench` to the arguments.
    let given_folder = env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let content = given_folder.map(PathBuf::from).unwrap_or_else(|| {
        make_fighters(&home.join("content"));
        home.join("content")
    });

    let start = Instant::now();
    let mut game = TimedGame::launch(home, &content);
    println!("with no cache, the title is drawn after {:.1?}", start.elapsed());
    game.run_until_loaded();
    game.report(&format!("compiling everything, in {:.1?}", start.elapsed()));

    game.tap(KeyCode::Enter, 1);
    game.tap(KeyCode::D, 40);
    game.report("stepping through 40 fighters");
    game.tap(KeyCode::Tab, 1);
    for _ in 0..3 {
        game.tap(KeyCode::PageDown, 16);
        game.report("turning 16 pages of the grid");
    }
    drop(game);

    let (empty_title, _) = time_launches(&home.join("empty"), &home.join("empty/content"));
    let (title, listed) = time_launches(home, &content);
    let ratio = title.as_secs_f64() / empty_title.as_secs_f64();
    println!(
        "the title is drawn after {title:.1?}, or {ratio:.2} times an empty folder's {empty_title:.1?}"
    );
    println!("every fighter is listed after {listed:.1?}");
}
