//! The real window, with real key presses. It needs Xvfb, xdotool and OpenGL, so it is opt-in:
//! `cargo test --test window -- --ignored`.

#[cfg(unix)]
#[path = "support/signals.rs"]
mod signals;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, thread};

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
        #[cfg(unix)]
        signals::stop_ignoring_sighup();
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

const ARM: &str = "\
// One arm.
rig Arm {
    bone arm(at: (0, 20)) {
        capsule(to: (20, 0), radius: 3) // the sleeve
    }

    animation swing(frames: 10) {
        key 1 { arm(turn: 0) } // level
    }
}

entity Swinger {
    rig = Arm

    subaction Swing(animation: \"swing\") {
        main { hitbox(id: 0, bone: arm, offset: (20, 0), radius: 8, damage: 8) } // the fist
    }
}
";

impl Desk {
    fn drag(&self, [x, y]: [i32; 2], [to_x, to_y]: [i32; 2]) {
        self.xdotool(&format!("mousemove {x} {y} mousedown 1 mousemove {to_x} {to_y} mouseup 1"));
    }

    /// Presses Ctrl+S, and gives the file as it then is.
    fn save(&self, file: &Path) -> String {
        self.xdotool("key ctrl+s");
        self.game.until("Saved arm.moves", || {});
        fs::read_to_string(file).unwrap()
    }
}

/// Its tests know where things are in a window of 1280 by 720.
fn workshop() -> (Desk, std::path::PathBuf, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("arm.moves");
    fs::write(&file, ARM).unwrap();
    let desk = Desk::open(folder.path(), &["workshop", "arm.moves"]);
    desk.game.until("Nothing to save", || desk.xdotool("key ctrl+s"));
    (desk, file, folder)
}

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn in_the_workshop_the_mouse_poses_a_bone_and_keys_add_undo_redo_and_save() {
    let (desk, file, _folder) = workshop();
    desk.xdotool("key 2");
    desk.drag([751, 208], [575, 80]);
    let posed = ARM.replace("arm(turn: 0)", "arm(turn: 90)");
    assert_eq!(desk.save(&file), posed);

    desk.xdotool("key Right Right Right Right k");
    let keyed = posed.replace("// level\n", "// level\n        key 5 { arm(turn: 90) }\n");
    assert_eq!(desk.save(&file), keyed);
    desk.drag([498, 531], [618, 531]);
    assert_eq!(desk.save(&file), keyed.replace("key 5", "key 8"));

    desk.xdotool("key ctrl+z ctrl+z ctrl+z");
    assert_eq!(desk.save(&file), ARM);
    desk.xdotool("key ctrl+y ctrl+shift+z");
    assert_eq!(desk.save(&file), keyed);
}

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn in_the_workshop_dragging_a_hitbox_changes_its_numbers_alone() {
    let (desk, file, _folder) = workshop();
    desk.drag([655, 303], [676, 303]);
    let wider = ARM.replace("radius: 8", "radius: 12");
    assert_eq!(desk.save(&file), wider);
    desk.drag([611, 303], [638, 324]);
    assert_eq!(desk.save(&file), wider.replace("offset: (20, 0)", "offset: (25, -4)"));
}

#[test]
#[cfg(unix)]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn a_signal_closes_the_window_and_saves_the_replay() {
    let matches = ["a.moves --cpu 1", "a.moves --stage windmill_way", "a.moves"];
    for (signal, arguments) in signals::ENDING_SIGNALS.into_iter().zip(matches) {
        let folder = tempfile::tempdir().unwrap();
        let source = "entity A: Fighter { on tick { log(0) } }";
        fs::write(folder.path().join("a.moves"), source).unwrap();
        let arguments = Vec::from_iter(["play"].into_iter().chain(arguments.split(' ')));
        let mut desk = Desk::open(folder.path(), &arguments);
        desk.game.until("tick 200,", || {});
        signals::send(&desk.game.0, signal);
        signals::assert_ends_by(&mut desk.game.0, signal);

        let replay = fs::read_dir(folder.path().join("replays")).unwrap().next().unwrap().unwrap();
        let mut verify = Command::new(env!("CARGO_BIN_EXE_passframe"));
        let verified = verify.args(["replay", "--verify"]).arg(replay.path()).output().unwrap();
        let logs = String::from_utf8_lossy(&verified.stderr);
        assert!(verified.status.success() && logs.contains("tick 200,"), "{arguments:?}");
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn a_signal_leaves_the_source_alone_and_the_next_workshop_has_the_edits() {
    let (mut desk, file, folder) = workshop();
    desk.drag([655, 303], [676, 303]);
    desk.xdotool("key ctrl+z ctrl+y");
    desk.game.until("Redone", || {});
    signals::send(&desk.game.0, 1);
    signals::assert_ends_by(&mut desk.game.0, 1);
    assert_eq!(fs::read_to_string(&file).unwrap(), ARM);

    let desk = Desk::open(folder.path(), &["workshop", "arm.moves"]);
    desk.game.until("Restored unsaved changes to arm.moves", || {});
    assert_eq!(desk.save(&file), ARM.replace("radius: 8", "radius: 12"));
}
