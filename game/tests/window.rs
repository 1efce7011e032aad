//! The game and the workshop in a real window, with real key presses and mouse drags. These tests need
//! Xvfb, xdotool and OpenGL, so they are opt-in: `cargo test --test window -- --ignored`.

mod support;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};
use std::{fs, thread};

use passframe_media::{Budget, Image};
#[cfg(unix)]
use signal_hook::consts::SIGHUP;
#[cfg(unix)]
use support::signals::{TERMINATION_SIGNALS, stop_ignoring_sighup};
use support::{
    ChildGuard, PASSFRAME, RunOutput, folder_with, read_lines_in_background, run_args,
    split_arguments,
};
use tempfile::TempDir;

/// The longest wait for any step. It is ample even for software rendering on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(180);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// A process, and the lines that it prints on standard output.
struct WatchedProcess {
    process: ChildGuard,
    lines: Receiver<String>,
}

impl WatchedProcess {
    fn start(command: &mut Command) -> WatchedProcess {
        let mut process = ChildGuard::spawn(command.stdout(Stdio::piped()));
        let lines = read_lines_in_background(process.child.stdout.take().unwrap());
        WatchedProcess { process, lines }
    }
}

/// The binary's window, on a virtual display of its own that is 1280 by 720.
struct TestWindow {
    game: WatchedProcess,
    /// The value of `DISPLAY`, such as `:1`.
    display: String,
    /// The X server. It is the last field, so that it is stopped after the game.
    _xvfb: WatchedProcess,
}

impl TestWindow {
    /// Starts the binary with the player's files in `folder`, and gives its window the focus.
    fn open(folder: &Path, command_line: &str) -> TestWindow {
        TestWindow::open_after("true", folder, command_line)
    }

    /// Opens the window once a shell command has set the display up.
    fn open_after(setup: &str, folder: &Path, command_line: &str) -> TestWindow {
        #[cfg(unix)]
        stop_ignoring_sighup();
        // Xvfb picks a free display, and prints its number.
        let xvfb_arguments = ["-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"];
        let xvfb = WatchedProcess::start(Command::new("Xvfb").args(xvfb_arguments));
        let display = format!(":{}", xvfb.lines.recv_timeout(TIMEOUT).unwrap());

        let setup_status = Command::new("sh").args(["-c", setup]).env("DISPLAY", &display).status();
        assert!(setup_status.unwrap().success(), "{setup}");

        let mut command = Command::new(PASSFRAME);
        command.args(split_arguments(command_line)).arg("--mute");
        command.current_dir(folder).env("PASSFRAME_HOME", folder).env("DISPLAY", &display);
        let window = TestWindow { game: WatchedProcess::start(&mut command), display, _xvfb: xvfb };
        window.xdotool("search --sync --onlyvisible --name ^Passframe$ windowfocus --sync");
        window
    }

    fn xdotool(&self, script: &str) {
        let mut command = Command::new("xdotool");
        command.args(script.split(' ')).env("DISPLAY", &self.display);
        assert!(command.status().unwrap().success(), "xdotool {script}");
    }

    /// Drags the mouse between two positions, in pixels from the top left of the display.
    fn drag(&self, [from_x, from_y]: [i32; 2], [to_x, to_y]: [i32; 2]) {
        self.xdotool(&format!(
            "mousemove {from_x} {from_y} mousedown 1 mousemove {to_x} {to_y} mouseup 1"
        ));
    }

    /// Waits until the binary prints a line that contains `text`.
    fn wait_for(&self, text: &str) {
        self.repeat_until(text, || {});
    }

    /// Presses a key again and again, until the binary prints a line that contains `text`.
    fn press_until(&self, key: &str, text: &str) {
        self.repeat_until(text, || self.xdotool(&format!("key {key}")));
    }

    fn repeat_until(&self, text: &str, action: impl Fn()) {
        let start_time = Instant::now();
        while !self.game.lines.try_iter().any(|line| line.contains(text)) {
            assert!(start_time.elapsed() < TIMEOUT, "the binary never printed `{text}`");
            action();
            thread::sleep(POLL_INTERVAL);
        }
    }
}

/// Runs `replay --verify` on a replay that the game has saved.
fn verify_saved_replay(folder: &Path) -> RunOutput {
    let replay = fs::read_dir(folder.join("replays")).unwrap().next().unwrap().unwrap().path();
    run_args(folder, &["replay", "--verify", replay.to_str().unwrap()])
}

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn keys_go_from_the_title_to_the_results_and_a_rematch() {
    let folder = folder_with(&[("settings.toml", b"rules.stocks = 1")]);
    let window = TestWindow::open(folder.path(), "");

    window.press_until("Return", "Mallet v Thistle on Islet");
    // Player 1 runs off the left of the stage.
    window.xdotool("keydown a");
    window.wait_for("player 2 wins");
    window.xdotool("keyup a");
    window.press_until("Return", "Mallet v Thistle on Islet");

    let verified = verify_saved_replay(folder.path());
    verified.assert_success();
    verified.assert_stdout_contains("P2 won");
}

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn two_play_on_one_keyboard_and_save_a_screenshot() {
    // The moveset is Mallet, with a log of her damage whenever she is hit.
    let folder = folder_with(&[("log.moves", b"extend Mallet { on hurt { log(percent) } }")]);
    for (name, bytes) in passframe_movesets::files("mallet") {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let window = TestWindow::open(folder.path(), "play . --stocks 1");

    // From where they start, player 1's bolt reaches player 2. `k` is player 1's special, and the
    // bolt does 4 damage.
    window.press_until("k", "player 2: 4");
    // Player 2 runs off the right of the stage.
    window.xdotool("key F12 keydown Right");
    window.wait_for("player 1 wins");

    let png = fs::read(folder.path().join("passframe-1.png")).unwrap();
    let screenshot = Image::from_png(&png, &mut Budget::default()).unwrap();
    assert_eq!(screenshot.size.to_array(), [1280, 720]);
    let colors: BTreeSet<_> = screenshot.pixels.iter().collect();
    assert!(colors.len() > 1000, "the screenshot has only {} colours", colors.len());
}

#[test]
#[cfg(unix)]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn a_signal_closes_the_window_and_saves_the_replay() {
    let command_lines =
        ["play a.moves --cpu 1", "play a.moves --stage windmill_way", "play a.moves"];
    for (signal, command_line) in TERMINATION_SIGNALS.into_iter().zip(command_lines) {
        let folder = folder_with(&[("a.moves", b"entity A: Fighter { on tick { log(0) } }")]);
        let mut window = TestWindow::open(folder.path(), command_line);
        window.wait_for("tick 200,");

        window.game.process.send_signal(signal);

        window.game.process.assert_ends_by_signal(signal);
        let verified = verify_saved_replay(folder.path());
        verified.assert_success();
        verified.assert_stderr_contains("tick 200,");
    }
}

/// The X11 key codes of some positions, named as on a US keyboard.
const Q_POSITION: u8 = 24;
const W_POSITION: u8 = 25;
const A_POSITION: u8 = 38;

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn the_keys_for_play_are_in_the_same_places_on_any_layout() {
    for layout in ["fr", "ru"] {
        let folder = folder_with(&[]);
        let setup = format!("setxkbmap {layout}");
        let window = TestWindow::open_after(&setup, folder.path(), "play mallet --stocks 1");
        window.wait_for("Mallet v Mallet");

        window.xdotool(&format!("keydown {A_POSITION}"));

        window.wait_for("player 2 wins");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn the_title_leads_to_a_new_fighter_with_a_typed_name_and_to_its_workshop() {
    let folder = folder_with(&[]);
    let window = TestWindow::open(folder.path(), "");
    // A screenshot shows that a key has arrived, so that no two reach a menu on one tick.
    let tap_each = |keys: &str| {
        let screenshot = folder.path().join("passframe-1.png");
        for key in keys.split(' ') {
            window.xdotool(&format!("key {key} F12"));
            let start_time = Instant::now();
            while fs::remove_file(&screenshot).is_err() {
                assert!(start_time.elapsed() < TIMEOUT, "the game never saw `{key}`");
                thread::sleep(POLL_INTERVAL);
            }
        }
    };

    // Esc selects Quit, and Workshop is three rows above that.
    tap_each("Escape w w w Return Return j k x BackSpace Return Return");
    window.wait_for("Jk v Mallet");

    // This quits the match from the pause menu, and goes down to the workshop's row.
    tap_each("Escape w Return s s Return");
    window.repeat_until("Nothing to save", || {
        window.xdotool("search --onlyvisible --name ^Passframe$ windowfocus %@");
        window.xdotool("key ctrl+s");
    });
}

/// The moveset that the workshop edits. Its comments must survive every edit.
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

/// Opens the workshop on [`ARM`], and waits until it responds to keys.
fn open_workshop() -> (TempDir, TestWindow) {
    let folder = folder_with(&[("arm.moves", ARM.as_bytes())]);
    let window = TestWindow::open(folder.path(), "workshop arm.moves");
    window.press_until("ctrl+s", "Nothing to save");
    (folder, window)
}

fn read_source(folder: &TempDir) -> String {
    fs::read_to_string(folder.path().join("arm.moves")).unwrap()
}

/// Presses Ctrl+S in the workshop, and returns the saved source.
fn save(window: &TestWindow, folder: &TempDir) -> String {
    window.xdotool("key ctrl+s");
    window.wait_for("Saved arm.moves");
    read_source(folder)
}

/// Drags the rim of the hitbox from a radius of 8 to one of 12.
fn widen_hitbox(window: &TestWindow) {
    window.drag([655, 303], [676, 303]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn in_the_workshop_the_mouse_poses_a_bone_and_keys_add_undo_redo_and_save() {
    let (folder, window) = open_workshop();

    // Turn the arm upright, in the animation editor.
    window.xdotool("key 2");
    window.drag([751, 208], [575, 80]);
    let posed = ARM.replace("arm(turn: 0)", "arm(turn: 90)");
    assert_eq!(save(&window, &folder), posed);

    // Add a key on frame 5, and then drag it along the timeline.
    window.xdotool("key Right Right Right Right k");
    let keyed = posed.replace("// level\n", "// level\n        key 5 { arm(turn: 90) }\n");
    assert_eq!(save(&window, &folder), keyed);
    window.drag([498, 531], [618, 531]);
    assert_eq!(save(&window, &folder), keyed.replace("key 5", "key 8"));

    // Undo all three edits, and then redo two, one with each shortcut.
    window.xdotool("key ctrl+z ctrl+z ctrl+z");
    assert_eq!(save(&window, &folder), ARM);
    window.xdotool("key ctrl+y ctrl+shift+z");
    assert_eq!(save(&window, &folder), keyed);
}

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn in_the_workshop_dragging_a_hitbox_changes_its_numbers_alone() {
    let (folder, window) = open_workshop();

    widen_hitbox(&window);
    let widened = ARM.replace("radius: 8", "radius: 12");
    assert_eq!(save(&window, &folder), widened);

    // Drag the hitbox by its centre.
    window.drag([611, 303], [638, 324]);
    assert_eq!(save(&window, &folder), widened.replace("offset: (20, 0)", "offset: (25, -4)"));
}

#[test]
#[cfg(unix)]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn a_signal_leaves_the_source_alone_and_the_next_workshop_has_the_edits() {
    let (folder, mut window) = open_workshop();
    widen_hitbox(&window);
    // A redo prints a line, which shows that the workshop has handled the drag.
    window.xdotool("key ctrl+z ctrl+y");
    window.wait_for("Redone");

    window.game.process.send_signal(SIGHUP);

    window.game.process.assert_ends_by_signal(SIGHUP);
    assert_eq!(read_source(&folder), ARM);

    let reopened = TestWindow::open(folder.path(), "workshop arm.moves");
    reopened.wait_for("Restored unsaved changes to arm.moves");
    assert_eq!(save(&reopened, &folder), ARM.replace("radius: 8", "radius: 12"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn the_workshops_shortcuts_follow_their_letters_on_a_french_keyboard() {
    let folder = folder_with(&[("arm.moves", ARM.as_bytes())]);
    let window = TestWindow::open_after("setxkbmap fr", folder.path(), "workshop arm.moves");
    window.press_until("ctrl+s", "Nothing to save");

    // These keys are labelled A and Z, so the first must not quit, and the second undoes.
    window.xdotool(&format!("key ctrl+{Q_POSITION}"));
    widen_hitbox(&window);
    window.xdotool(&format!("key ctrl+{W_POSITION}"));

    window.wait_for("Undone");
}

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL"]
fn the_workshop_keeps_its_layout_after_shrinking_to_nothing() {
    let (folder, window) = open_workshop();
    for size in ["1 1", "300 200", "1280 720"] {
        window.xdotool(&format!("getwindowfocus windowsize --sync {size} sleep 1"));
    }

    widen_hitbox(&window);

    assert_eq!(save(&window, &folder), ARM.replace("radius: 8", "radius: 12"));
}
