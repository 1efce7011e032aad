//! What stands in for a terminal when the game is started with a double click: the file manager, the
//! text editor, dialogs, and other copies of this program.

#[cfg(windows)]
mod windows;

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::{self, Path};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, thread};

/// The environment variable by which the game tells a copy that it starts to report in dialogs.
const DIALOGS_VARIABLE: &str = "PASSFRAME_DIALOGS";

static USES_DIALOGS: AtomicBool = AtomicBool::new(false);

/// Finds out whether the program was started with no terminal, so that [`alert`] must use dialogs. On
/// Windows it also closes the console that a double click has opened. Call it first in `main`.
pub fn detect_launch() {
    let has_arguments = env::args_os().len() > 1;
    #[cfg(windows)]
    if !has_arguments {
        windows::close_own_console();
    }
    // A command with arguments and no terminal belongs to a script, which a dialog would block.
    let is_double_click = !has_arguments && !io::stderr().is_terminal();
    // The Finder starts a program in `/`, where no screenshot could be saved.
    if cfg!(target_os = "macos")
        && env::current_dir().is_ok_and(|folder| folder == Path::new("/"))
        && is_double_click
        && let Some(home) = env::home_dir()
    {
        _ = env::set_current_dir(home);
    }
    let is_started_by_game = env::var_os(DIALOGS_VARIABLE).is_some();
    USES_DIALOGS.store(is_double_click || is_started_by_game, Ordering::Relaxed);
}

/// Shows a message in a dialog if there is no terminal to read it in, and waits for the dialog to close.
pub fn alert(message: &str) {
    if USES_DIALOGS.load(Ordering::Relaxed) {
        show_dialog(message);
    }
}

#[cfg(windows)]
use windows::show_dialog;

#[cfg(target_os = "macos")]
fn show_dialog(message: &str) {
    // The message is an argument of the script, and never a part of it.
    let script = "on run texts\ndisplay alert \"Passframe\" message (item 1 of texts)\nend run";
    _ = Command::new("osascript").args(["-e", script, "--", message]).output();
}

/// Uses the first of the usual dialog programs that is installed.
#[cfg(not(any(windows, target_os = "macos")))]
fn show_dialog(message: &str) {
    let programs: [(&str, &[&str]); 3] = [
        ("zenity", &["--error", "--title=Passframe", "--no-markup", "--text"]),
        ("kdialog", &["--title", "Passframe", "--error"]),
        ("xmessage", &["-center"]),
    ];
    for (program, arguments) in programs {
        if Command::new(program).args(arguments).arg(message).output().is_ok() {
            return;
        }
    }
}

/// Shows a folder in the file manager.
pub fn show_folder(folder: &Path) -> io::Result<()> {
    // An absolute path cannot be taken for an option or an address.
    let folder = path::absolute(folder)?;
    if cfg!(target_os = "macos") {
        // Opening a folder whose name ends in `.app` would run it, so this only selects it.
        return spawn(Command::new("open").arg("-R").arg(folder));
    }
    open::that_detached(folder)
}

/// Opens a text file in the program that the user has chosen for its kind, or else in the system's own
/// text editor.
pub fn edit_file(file: &Path) -> io::Result<()> {
    let file = path::absolute(file)?;
    if cfg!(target_os = "macos") {
        open::that(&file).or_else(|_| open::with(&file, "TextEdit"))
    } else if cfg!(windows) {
        open::that_detached(&file).or_else(|_| spawn(Command::new("notepad").arg(&file)))
    } else {
        open::that_detached(&file)
    }
}

/// Starts another copy of this program, which goes on if this one ends.
pub fn start_self(arguments: &[&OsStr]) -> io::Result<()> {
    let mut command = Command::new(env::current_exe()?);
    command.args(arguments).env(DIALOGS_VARIABLE, "1");
    #[cfg(windows)]
    windows::give_no_console(&mut command);
    spawn(&mut command)
}

fn spawn(command: &mut Command) -> io::Result<()> {
    let mut child = command.stdin(Stdio::null()).spawn()?;
    // On Unix, a process that nobody waits for stays listed after it ends.
    thread::Builder::new().spawn(move || child.wait())?;
    Ok(())
}
