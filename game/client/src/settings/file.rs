//! Reading and writing `settings.toml`. Only what has changed is written, so the player's comments
//! stay.

use std::path::{Path, PathBuf};

use passframe_net::RelayChoice;
use passframe_platform::Storage;
use passframe_session::toml;
use toml_edit::{DocumentMut, Item, Table, TableLike, value};

use super::{Settings, upgrade};

const FORMAT_VERSION: i64 = 2;

/// The file in which the settings are kept.
pub struct SettingsFile {
    storage: &'static dyn Storage,
    path: PathBuf,
    /// The settings as they were last read or saved, or `None` if the file was broken when it
    /// was opened, and then nothing is ever saved.
    last_saved: Option<Settings>,
}

impl SettingsFile {
    /// Reads the settings. A broken file gives safe ones, and a warning.
    pub fn open(
        storage: &'static dyn Storage,
        path: PathBuf,
    ) -> (SettingsFile, Settings, Option<String>) {
        let mut file = SettingsFile { storage, path, last_saved: None };
        match file.read() {
            Ok((_, settings)) => {
                file.last_saved = Some(settings.clone());
                (file, settings, None)
            }
            Err(warning) => (file, settings_for_broken_file(), Some(warning)),
        }
    }

    /// Writes whatever has changed since the last save. It reads the file again first, in case the
    /// player has been editing it.
    pub(crate) fn save(&mut self, settings: &Settings) -> Result<(), String> {
        let Some(last_saved) = &mut self.last_saved else { return Ok(()) };
        if last_saved == settings {
            return Ok(());
        }
        let old_settings = std::mem::replace(last_saved, settings.clone());
        let (mut document, _) = self.read()?;
        document.entry("version").or_insert(value(FORMAT_VERSION));
        apply_changes(
            document.as_table_mut(),
            to_document(&old_settings).as_table(),
            to_document(settings).as_table(),
        );
        self.storage
            .save_with_folder(&self.path, document.to_string().as_bytes())
            .map_err(|error| error.to_string())
    }

    /// Reads the file, or returns a warning for the player. A missing file counts as an empty one.
    fn read(&self) -> Result<(DocumentMut, Settings), String> {
        parse_file(self.storage, &self.path).map_err(|error| {
            format!(
                "{}: {error}. The file is unchanged, and settings will not be saved until it is fixed.",
                self.path.display()
            )
        })
    }
}

/// Returns the default settings, but with no relay, since the file may have forbidden the public ones.
fn settings_for_broken_file() -> Settings {
    let mut settings = Settings::default();
    settings.online.relay = RelayChoice::None;
    settings
}

fn parse_file(
    storage: &'static dyn Storage,
    path: &Path,
) -> Result<(DocumentMut, Settings), String> {
    let text = storage.read_text(path)?.unwrap_or_default();
    let (mut document, mut settings): (_, Settings) = toml::parse(&text, FORMAT_VERSION)?;
    settings.validate()?;
    if settings._version == 1 {
        let upgraded = upgrade::from_version_1(&settings);
        let table = document.as_table_mut();
        apply_changes(table, to_document(&settings).as_table(), to_document(&upgraded).as_table());
        set_value(table, "version", &value(FORMAT_VERSION));
        settings = upgraded;
    }
    // The version is cleared so that it plays no part when settings are compared.
    Ok((document, Settings { _version: 0, ..settings }))
}

fn to_document(settings: &Settings) -> DocumentMut {
    toml_edit::ser::to_document(settings).expect("settings are plain data")
}

/// Makes in `target` the changes that lead from `old` to `new`, and leaves the rest of it alone.
fn apply_changes(target: &mut dyn TableLike, old: &dyn TableLike, new: &dyn TableLike) {
    for (key, _) in old.iter() {
        if !new.contains_key(key) {
            target.remove(key);
        }
    }
    for (key, new_item) in new.iter() {
        let old_item = old.get(key);
        // Items have no equality of their own, so their text is compared.
        if old_item.is_some_and(|old_item| old_item.to_string() == new_item.to_string()) {
            continue;
        }
        if let Some(new_table) = new_item.as_table_like() {
            let empty_table = Table::new();
            let old_table = old_item.and_then(Item::as_table_like).unwrap_or(&empty_table);
            if let Some(target_table) = get_or_insert_table(target, key) {
                apply_changes(target_table, old_table, new_table);
            }
        } else {
            set_value(target, key, new_item);
        }
    }
}

/// Returns the table under a key, or `None` if the key holds something else. A table that this adds
/// is implicit, so it gets no header until it has a value of its own.
fn get_or_insert_table<'a>(
    parent: &'a mut dyn TableLike,
    key: &str,
) -> Option<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent.get_mut(key)?.as_table_like_mut()
}

/// Sets a key's value, and keeps the comment and the spacing round any value that it replaces.
fn set_value(table: &mut dyn TableLike, key: &str, item: &Item) {
    if let Some(existing) = table.get_mut(key).and_then(Item::as_value_mut) {
        let decor = existing.decor().clone();
        existing.clone_from(item.as_value().expect("what is not a table is a value"));
        *existing.decor_mut() = decor;
    } else {
        table.insert(key, item.clone());
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use passframe_platform::DISK;
    use passframe_window::KeyCode;

    use super::*;
    use crate::input::{Control, Device, GamepadButton, Layout, PhysicalButton};
    use crate::settings::BindMode;

    /// The result of opening a settings file, changing some settings and saving them.
    struct RoundTrip {
        /// The settings before the changes.
        loaded: Settings,
        /// The warning on opening, with `FILE` in place of the path.
        warning: Option<String>,
        saved_bytes: Vec<u8>,
    }

    /// With no `contents`, neither the file nor its folder exists at first.
    fn round_trip(contents: Option<&[u8]>) -> RoundTrip {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("home/settings.toml");
        if let Some(contents) = contents {
            DISK.save_with_folder(&path, contents).unwrap();
        }
        let (mut file, loaded, warning) = SettingsFile::open(DISK, path.clone());

        let mut changed = loaded.clone();
        changed.rules.stocks = 5;
        changed.picture.shake = false;
        let key = PhysicalButton::Key(KeyCode::Kp7);
        changed.bind(Device::Keyboard(0), Control::Grab, key, BindMode::Add);
        let button = PhysicalButton::Gamepad(GamepadButton::North);
        changed.bind(Device::Gamepad(1), Control::Strong, button, BindMode::Replace);
        file.save(&changed).unwrap();

        if warning.is_none() {
            let (_, reloaded, _) = SettingsFile::open(DISK, path.clone());
            assert_eq!(reloaded, changed);
        }
        let warning = warning.map(|warning| warning.replace(&*path.to_string_lossy(), "FILE"));
        RoundTrip { loaded, warning, saved_bytes: fs::read(path).unwrap() }
    }

    fn bound_buttons(settings: &Settings, device: Device, control: Control) -> Vec<PhysicalButton> {
        settings.layout(device).buttons(device, control)
    }

    #[test]
    fn the_manual_shows_the_default_settings() {
        let (_, rest) = include_str!("../../../../docs/game.md").split_once("```toml").unwrap();
        let (text, _) = rest.split_once("```").unwrap();
        let RoundTrip { mut loaded, warning, .. } = round_trip(Some(text.as_bytes()));
        assert_eq!(warning, None);

        // The manual spells out one default binding, which then counts as changed.
        let gamepad = Device::Gamepad(0);
        assert_eq!(
            bound_buttons(&loaded, gamepad, Control::Jump),
            bound_buttons(&Settings::default(), gamepad, Control::Jump)
        );
        *loaded.layout_mut(gamepad) = Layout::default();
        assert_eq!(loaded, Settings::default());
    }

    #[test]
    fn the_stored_settings_still_open() {
        let contents = include_bytes!("../../../tests/released/version-1/settings.toml");
        let RoundTrip { loaded, warning, .. } = round_trip(Some(contents));
        assert_eq!(warning, None);
        assert!(loaded.picture.scan_lines);
        assert_eq!(loaded.sound.music, 3);
        assert_eq!(loaded.rules.minutes, 5);
        assert_eq!(loaded.online.delay, 4);
        assert_eq!(
            bound_buttons(&loaded, Device::Keyboard(1), Control::Jump),
            [PhysicalButton::Key(KeyCode::LeftAlt)]
        );
        // The file names no key for this, and had Shift by default.
        assert_eq!(
            bound_buttons(&loaded, Device::Keyboard(0), Control::Walk),
            [PhysicalButton::Key(KeyCode::LeftShift)]
        );
        assert_eq!(loaded.layout(Device::Gamepad(3)).dead_zone, 35);
        assert!(!loaded.layout(Device::Gamepad(0)).rumble);
        assert_eq!(
            bound_buttons(&loaded, Device::Gamepad(3), Control::Strong),
            [PhysicalButton::Gamepad(GamepadButton::North)]
        );
    }

    #[test]
    fn an_old_files_key_does_not_also_make_the_other_player_taunt() {
        let text =
            "version = 1\n[keyboard_2.buttons]\njump = 'T'\n[keyboard_1.buttons]\njump = 'B'";
        let RoundTrip { loaded, .. } = round_trip(Some(text.as_bytes()));
        assert_eq!(bound_buttons(&loaded, Device::Keyboard(0), Control::Taunt), []);
        assert_eq!(
            bound_buttons(&loaded, Device::Keyboard(1), Control::Taunt),
            [PhysicalButton::Key(KeyCode::Kp6)]
        );
    }

    #[test]
    fn a_named_players_controls_are_saved_whatever_the_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let (mut file, mut settings, _) = SettingsFile::open(DISK, path.clone());
        let [gamepad, other_gamepad] = [0, 2].map(Device::Gamepad);
        for name in ["Sam", "a.b \"c\" = 葉", "gone"] {
            settings.add_player(gamepad, name);
            settings.layout_mut(gamepad).tap_jump = name != "Sam";
            file.save(&settings).unwrap();
        }
        settings.remove_player("gone");
        settings.set_player(other_gamepad, Some("a.b \"c\" = 葉".into()));
        file.save(&settings).unwrap();

        let (_, reloaded, warning) = SettingsFile::open(DISK, path);
        assert_eq!(warning, None);
        assert_eq!(reloaded, settings);
        assert_eq!(reloaded.player_choices(gamepad).len(), 3);
        assert!(reloaded.layout(other_gamepad).tap_jump && !reloaded.layout(gamepad).tap_jump);
    }

    #[test]
    fn a_new_file_holds_its_version_and_what_was_changed() {
        insta::assert_snapshot!(String::from_utf8(round_trip(None).saved_bytes).unwrap());
    }

    #[test]
    fn a_file_written_by_hand_keeps_its_comments() {
        let text = "# ours\ngamepad_2 = { dead_zone = 30 }\n[rules]\nstocks = 2 # quick\n[keyboard_1.buttons]\njump = 'left alt'\n";
        let RoundTrip { loaded, warning, saved_bytes } = round_trip(Some(text.as_bytes()));
        assert_eq!(warning, None);
        assert_eq!(loaded.rules.stocks, 2);
        let keyboard = Device::Keyboard(0);
        let left_alt = PhysicalButton::Key(KeyCode::LeftAlt);
        assert_eq!(loaded.layout(keyboard).control(keyboard, left_alt), Some(Control::Jump));
        insta::assert_snapshot!(String::from_utf8(saved_bytes).unwrap());

        let windows_text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(round_trip(Some(windows_text.as_bytes())).loaded, loaded);
    }

    #[test]
    fn a_broken_file_is_reported_and_never_overwritten() {
        let broken_files: [&[u8]; _] = [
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
            b"version = 3\nnew = 1",
            b"[keyboard_1.buttons]\njump = 'Esc'",
            b"[keyboard_1.buttons]\njump = 1",
            b"[gamepad_1.buttons]\njump = 'A'",
            b"online.bind = '7460'",
            b"[players.Sam.gamepad.buttons]\njump = 'A'",
            b"[players.' '.gamepad]",
            b"last_player.gamepad = 'Sam'",
            b"\xff\xfe[\0",
        ];
        let mut problems = Vec::new();
        for contents in broken_files {
            let RoundTrip { loaded, warning, saved_bytes } = round_trip(Some(contents));
            assert_eq!(loaded, settings_for_broken_file());
            assert_eq!(loaded.online.relay, RelayChoice::None);
            assert_eq!(saved_bytes, contents);
            problems.push(warning.unwrap().split(". The file").next().unwrap().to_owned());
        }
        insta::assert_snapshot!(problems.join("\n"));
    }

    #[test]
    fn a_file_that_breaks_while_the_game_runs_is_left_alone_too() {
        let temporary = tempfile::NamedTempFile::new().unwrap();
        let (mut file, mut settings, _) = SettingsFile::open(DISK, temporary.path().into());
        fs::write(&temporary, "[half").unwrap();
        settings.sound.music = 1;
        assert!(file.save(&settings).unwrap_err().contains("line 1"));
        assert_eq!(fs::read(&temporary).unwrap(), b"[half");
    }
}
