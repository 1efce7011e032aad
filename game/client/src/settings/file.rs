//! Reading and writing `settings.toml`. Only what has changed is written, so comments stay.

use std::path::{Path, PathBuf};

use passframe_platform::Storage;
use passframe_session::toml;
use toml_edit::{DocumentMut, Item, Table, TableLike, value};

use super::Settings;

const VERSION: i64 = 1;

pub struct SettingsFile {
    storage: &'static dyn Storage,
    path: PathBuf,
    /// The settings as they were last read or written. `None` if the file was broken.
    known: Option<Settings>,
}

impl SettingsFile {
    /// A broken file gives the usual settings, and a message.
    pub fn open(
        storage: &'static dyn Storage,
        path: PathBuf,
    ) -> (SettingsFile, Settings, Option<String>) {
        let (known, problem) = match read(storage, &path) {
            Ok((_, settings)) => (Some(settings), None),
            Err(why) => (None, Some(refusal(&path, &why))),
        };
        (SettingsFile { storage, path, known: known.clone() }, known.unwrap_or_default(), problem)
    }

    /// It reads the file again first, in case the player has been editing it.
    pub fn save(&mut self, settings: &Settings) -> Result<(), String> {
        let Some(known) = self.known.as_mut().filter(|known| *known != settings) else {
            return Ok(());
        };
        let before = std::mem::replace(known, settings.clone());
        let (mut document, _) =
            read(self.storage, &self.path).map_err(|why| refusal(&self.path, &why))?;
        let [before, after] = [&before, settings]
            .map(|it| toml_edit::ser::to_document(it).expect("settings are plain data"));
        document.entry("version").or_insert(value(VERSION));
        apply(document.as_table_mut(), before.as_table(), after.as_table());
        self.storage
            .save_with_folder(&self.path, document.to_string().as_bytes())
            .map_err(|failure| failure.to_string())
    }
}

fn refusal(path: &Path, why: &str) -> String {
    format!(
        "{}: {why}. The file is left as it is, and no change of settings is saved until it is mended.",
        path.display()
    )
}

fn read(storage: &'static dyn Storage, path: &Path) -> Result<(DocumentMut, Settings), String> {
    let text = storage.read_text(path)?.unwrap_or_default();
    let (document, settings): (_, Settings) = toml::parse(&text, VERSION)?;
    settings.problem().map_or(Ok((document, Settings { _version: 0, ..settings })), Err)
}

/// Makes in `file` the changes that lead from `before` to `after`.
fn apply(file: &mut dyn TableLike, before: &dyn TableLike, after: &dyn TableLike) {
    before
        .iter()
        .filter(|(key, _)| !after.contains_key(key))
        .for_each(|(key, _)| _ = file.remove(key));
    for (key, new) in after.iter() {
        let old = before.get(key);
        if old.is_some_and(|old| old.to_string() == new.to_string()) {
            continue;
        }
        match (
            old.and_then(Item::as_table_like),
            new.as_table_like(),
            file.get_mut(key).and_then(Item::as_value_mut),
        ) {
            (Some(old), Some(new), _) => {
                if !file.contains_key(key) {
                    let mut table = Table::new();
                    table.set_implicit(true);
                    file.insert(key, Item::Table(table));
                }
                file.get_mut(key)
                    .and_then(Item::as_table_like_mut)
                    .into_iter()
                    .for_each(|inner| apply(inner, old, new));
            }
            (.., Some(written)) => {
                let comment = written.decor().clone();
                written.clone_from(new.as_value().expect("what is not a table is a value"));
                *written.decor_mut() = comment;
            }
            _ => _ = file.insert(key, new.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use miniquad::KeyCode;

    use super::*;
    use crate::input::{Control, Device, PadButton, Switch};

    /// What opening a file gives, and the file after some changes have been saved.
    fn change(bytes: Option<&[u8]>) -> (Settings, Option<String>, Vec<u8>) {
        let folder = tempfile::tempdir().unwrap();
        let path =
            folder.path().join(if bytes.is_some() { "settings.toml" } else { "new/settings.toml" });
        bytes.into_iter().for_each(|bytes| fs::write(&path, bytes).unwrap());
        let (mut file, read, problem) = SettingsFile::open(passframe_platform::DISK, path.clone());
        let mut settings = read.clone();
        (settings.rules.stocks, settings.picture.shake) = (5, false);
        settings.bind(Device::Keyboard(0), Control::Grab, Switch::Key(KeyCode::Kp7), true);
        settings.bind(Device::Gamepad(1), Control::Strong, Switch::Pad(PadButton::North), false);
        file.save(&settings).unwrap();
        assert!(
            problem.is_some()
                || SettingsFile::open(passframe_platform::DISK, path.clone()).1 == settings
        );
        let problem = problem.map(|problem| problem.replace(&*path.to_string_lossy(), "FILE"));
        (read, problem, fs::read(path).unwrap())
    }

    #[test]
    fn the_manual_shows_the_usual_settings() {
        let text = include_str!("../../../../docs/game.md").split("```").nth(1).unwrap();
        let ((mut read, problem, _), pad) =
            (change(Some(text.trim_start_matches("toml").as_bytes())), Device::Gamepad(0));
        assert_eq!(
            read.layout(pad).switches(pad, Control::Jump),
            Settings::default().layout(pad).switches(pad, Control::Jump)
        );
        *read.layout_mut(pad) = <_>::default();
        assert_eq!((read, problem), (Settings::default(), None));
    }

    #[test]
    fn the_stored_settings_still_open() {
        let (read, problem, _) =
            change(Some(include_bytes!("../../../tests/released/version-1/settings.toml")));
        let (keys, pad) = (Device::Keyboard(1), Device::Gamepad(3));
        assert_eq!(
            (
                problem,
                read.picture.scan_lines,
                read.sound.music,
                read.rules.minutes,
                read.online.delay
            ),
            (None, true, 3, 5, 4)
        );
        assert_eq!(
            read.layout(keys).switches(keys, Control::Jump),
            [Switch::Key(KeyCode::LeftAlt)]
        );
        assert_eq!(
            (read.layout(pad).dead_zone, read.layout(pad).switches(pad, Control::Strong)),
            (35, vec![Switch::Pad(PadButton::North)])
        );
    }

    #[test]
    fn a_new_file_holds_its_version_and_what_was_changed() {
        insta::assert_snapshot!(String::from_utf8(change(None).2).unwrap());
    }

    #[test]
    fn a_file_written_by_hand_keeps_its_comments() {
        let text = "# ours\ngamepad_2 = { dead_zone = 30 }\n[rules]\nstocks = 2 # quick\n[keyboard_1.buttons]\njump = 'left alt'\n";
        let (read, problem, saved) = change(Some(text.as_bytes()));
        assert_eq!((read.rules.stocks, problem), (2, None));
        assert_eq!(
            read.layout(Device::Keyboard(0))
                .control(Device::Keyboard(0), Switch::Key(KeyCode::LeftAlt)),
            Some(Control::Jump)
        );
        insta::assert_snapshot!(String::from_utf8(saved).unwrap());
        assert_eq!(
            change(Some(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes())).0,
            read
        );
    }

    #[test]
    fn a_broken_file_is_reported_and_never_overwritten() {
        let files: [&[u8]; _] = [
            "online.address = “a.example.org”".as_bytes(),
            "rules.stocks\u{a0}= 3".as_bytes(),
            b"sound.music = 2,5",
            b"[\0r\0",
            b"online.address = 'a b'",
            b"[rules\n",
            b"\n[rules]\nstock = 2",
            b"[rules]\nstocks = 'two'",
            b"[rules]\nstocks = 0",
            b"sound.music = 11",
            b"version = 2\nnew = 1",
            b"[keyboard_1.buttons]\njump = 'Esc'",
            b"[keyboard_1.buttons]\njump = 1",
            b"[gamepad_1.buttons]\njump = 'A'",
            b"\xff\xfe[\0",
        ];
        let problems = files.map(|bytes| {
            let (read, problem, saved) = change(Some(bytes));
            assert_eq!((read, &saved[..]), (Settings::default(), bytes));
            problem.unwrap().split(". The file").next().unwrap().to_owned()
        });
        insta::assert_snapshot!(problems.join("\n"));
    }

    #[test]
    fn a_file_that_breaks_while_the_game_runs_is_left_alone_too() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (mut stored, mut settings, _) =
            SettingsFile::open(passframe_platform::DISK, file.path().into());
        fs::write(&file, "[half").unwrap();
        settings.sound.music = 1;
        assert!(stored.save(&settings).unwrap_err().contains("line 1"));
        assert_eq!(fs::read(&file).unwrap(), b"[half");
    }
}
