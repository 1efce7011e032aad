//! The real window, with real key presses. It needs Xvfb, xdotool and OpenGL, so it is opt-in:
//! `cargo test --test window -- --ignored`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// Far longer than any step takes, even in software rendering on a busy machine.
const PATIENCE: Duration = Duration::from_secs(180);

/// A program that is stopped when this is dropped, and the lines that it prints.
struct Running(Child, Receiver<String>);

impl Running {
    fn start(command: &mut Command) -> Running {
        let mut child = command
            .stdout(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let (lines, (sender, receiver)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Running(child, receiver)
    }

    /// Does something again and again, until the program prints a line with this in it.
    fn until(&self, wanted: &str, mut act: impl FnMut()) {
        let start = Instant::now();
        while !self.1.try_iter().any(|line| line.contains(wanted)) {
            assert!(start.elapsed() < PATIENCE, "it never printed `{wanted}`");
            act();
            thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The game on a screen of its own, with its files in `folder`.
struct Desk {
    game: Running,
    display: String,
    _screen: Running,
}

impl Desk {
    fn open(folder: &Path, arguments: &[&str]) -> Desk {
        let screen = Running::start(Command::new("Xvfb").args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x720x24",
        ]));
        let display = format!(":{}", screen.1.recv_timeout(PATIENCE).unwrap());
        let mut game = Command::new(env!("CARGO_BIN_EXE_passframe"));
        game.args(arguments)
            .arg("--mute")
            .current_dir(folder)
            .env("PASSFRAME_HOME", folder)
            .env("DISPLAY", &display);
        let desk = Desk { game: Running::start(&mut game), display, _screen: screen };
        desk.xdotool("search --sync --onlyvisible --name Passframe windowfocus --sync");
        desk
    }

    fn xdotool(&self, line: &str) {
        assert!(
            Command::new("xdotool")
                .args(line.split(' '))
                .env("DISPLAY", &self.display)
                .status()
                .unwrap()
                .success()
        );
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn keys_go_from_the_title_to_the_results_and_a_rematch() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("settings.toml"), "rules.stocks = 1").unwrap();
    let desk = Desk::open(folder.path(), &[]);
    desk.game.until("Mallet v Thistle on Islet", || desk.xdotool("key Return"));
    desk.xdotool("keydown a");
    desk.game.until("player 2 wins", || {});
    desk.xdotool("keyup a");
    desk.game.until("Mallet v Thistle on Islet", || desk.xdotool("key Return"));

    let replay =
        fs::read_dir(folder.path().join("replays")).unwrap().next().unwrap().unwrap().path();
    let verified = Command::new(env!("CARGO_BIN_EXE_passframe"))
        .args(["replay", "--verify"])
        .arg(replay)
        .output()
        .unwrap();
    assert!(
        verified.status.success() && String::from_utf8_lossy(&verified.stdout).contains("P2 won")
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn two_play_on_one_keyboard_and_save_a_screenshot() {
    // Mallet as she is, but telling the terminal what happens to her.
    let folder = tempfile::tempdir().unwrap();
    passframe_movesets::files("mallet")
        .for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let tell = "extend Mallet { on hurt { log(percent) } }";
    fs::write(folder.path().join("tell.moves"), tell).unwrap();

    let desk = Desk::open(folder.path(), &["play", ".", "--stocks", "1"]);

    // From where they start, player 1's bolt reaches player 2.
    desk.game.until("player 2: 4", || desk.xdotool("key k"));
    desk.xdotool("key F12 keydown Right");
    desk.game.until("player 1 wins", || {});

    let saved = fs::read(folder.path().join("passframe-1.png")).unwrap();
    let saved = passframe_media::Image::from_png(&saved, &mut <_>::default()).unwrap();
    let colors: std::collections::BTreeSet<_> = saved.pixels.iter().collect();
    assert!(saved.size.to_array() == [1280, 720] && colors.len() > 1000);
}
