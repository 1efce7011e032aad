//! The content folder's cache must save all work on unchanged files, and must never change a result.

// Tests may use the disk and the clock directly.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use passframe_platform::{DISK, Depth, Entry, Guard, Metadata, Storage, Walk};
use passframe_render::{Art, Canvas, ColorScheme, FighterPreview, MenuDetail, UI_SIZE};
use passframe_runtime::{Package, well_known};
use passframe_session::content::{Content, ContentScan, ItemStatus};
use passframe_session::load::{self, FIRST_PACKAGE, LoadedMoveset, Loader, PackageCache};
use passframe_session::new_fighter::NewFighter;
use tempfile::TempDir;

/// The disk, with a record of the files that are read and written.
#[derive(Default)]
struct WatchedDisk {
    /// How much older every file seems. The cache does not trust the times of a file that is new.
    age: Duration,
    reads: Mutex<Vec<PathBuf>>,
    writes: Mutex<Vec<PathBuf>>,
}

fn aged(metadata: Metadata, age: Duration) -> Metadata {
    let modified = metadata.modified.map(|time| time - age);
    let changed = metadata.changed.map(|time| time - age);
    Metadata { modified, changed, ..metadata }
}

impl Storage for WatchedDisk {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        Ok(aged(DISK.metadata(path)?, self.age))
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.reads.lock().unwrap().push(path.into());
        DISK.read(path, limit)
    }

    fn walk(&self, folder: &Path, depth: Depth) -> Walk {
        let age = self.age;
        let age_entry = move |entry: Entry| Entry { metadata: aged(entry.metadata, age), ..entry };
        Box::new(DISK.walk(folder, depth).map(move |entry| entry.map(age_entry)))
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.writes.lock().unwrap().push(path.into());
        DISK.replace(path, bytes)
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        DISK.create(path, bytes)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        DISK.create_folder(path)
    }

    fn remove(&self, file: &Path) -> io::Result<()> {
        DISK.remove(file)
    }

    fn touch(&self, file: &Path) -> io::Result<()> {
        DISK.touch(file)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        DISK.canonicalize(path)
    }

    fn try_lock(&self, file: &Path) -> io::Result<Option<Guard>> {
        DISK.try_lock(file)
    }

    fn watch(
        &self,
        folders: &[(&Path, Depth)],
        on_change: Box<dyn Fn(&Path) + Send>,
    ) -> io::Result<Guard> {
        DISK.watch(folders, on_change)
    }
}

/// A player's folders.
struct Home {
    folder: TempDir,
    disk: &'static WatchedDisk,
}

impl Home {
    /// Makes a home whose files all seem an hour old. Each file is a path in the home, and its text.
    fn with_files(files: &[(&str, &str)]) -> Home {
        Home::with_age(Duration::from_secs(3600), files)
    }

    fn with_age(age: Duration, files: &[(&str, &str)]) -> Home {
        let disk = Box::leak(Box::new(WatchedDisk { age, ..WatchedDisk::default() }));
        let home = Home { folder: TempDir::new().unwrap(), disk };
        for (path, text) in files {
            home.write(path, text);
        }
        home
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        DISK.save_with_folder(&self.path(path), text.as_bytes()).unwrap();
    }

    fn add_sprite_fighter(&self, path: &str) {
        NewFighter::from_sprite_template().save(DISK, &self.path(path)).unwrap();
    }

    fn cache(&self) -> PackageCache {
        PackageCache::new(self.disk, self.path("cache"))
    }

    /// Scans the content folder, with the record of reads and writes emptied first.
    fn scan(&self) -> Content {
        self.disk.reads.lock().unwrap().clear();
        self.disk.writes.lock().unwrap().clear();
        let mut content = Content::default();
        let parallel_builds = 2;
        ContentScan::start(&self.path("content"), &self.cache(), parallel_builds)
            .finish(&mut content);
        content
    }

    fn has_read_content(&self) -> bool {
        self.disk.reads.lock().unwrap().iter().any(|path| path.starts_with(self.path("content")))
    }

    /// Counts the movesets that the last scan has compiled without error.
    fn compiled_count(&self) -> usize {
        self.disk.writes.lock().unwrap().iter().filter(|path| !path.ends_with("index")).count()
    }

    fn cache_files(&self) -> Vec<PathBuf> {
        DISK.list(&self.path("cache")).collect()
    }

    /// Checks that each fighter's package is what its files compile to now.
    #[track_caller]
    fn assert_plays_its_files(&self, content: &Content) {
        assert!(!content.fighters.is_empty());
        for entry in &content.fighters {
            let compiled = Loader::new(DISK).moveset(entry.path().unwrap()).unwrap();
            assert!(
                entry.load(&self.cache()).unwrap().package == compiled.package,
                "{}",
                entry.name
            );
        }
    }
}

/// Says what has come of each item.
fn statuses(content: &Content) -> Vec<String> {
    let mut lines = Vec::new();
    for item in &content.custom_items {
        let status = match &item.status {
            ItemStatus::Loading => panic!("{} has not been loaded", item.relative_path),
            ItemStatus::Loaded(summary) => summary.clone(),
            ItemStatus::Broken(errors) => errors.join(" "),
        };
        lines.push(format!("{}: {status}", item.relative_path).replace('\\', "/"));
    }
    lines
}

const ROOK: (&str, &str) = ("content/rook/a.moves", "/// A tower.\nentity Rook: Fighter {}");
const PAWN: (&str, &str) = ("content/pawn.moves", "entity Pawn: Fighter { weight = 80 }");

#[test]
fn unchanged_movesets_are_neither_compiled_nor_read_again() {
    let home = Home::with_files(&[ROOK, PAWN]);
    home.add_sprite_fighter("content/pond/puddle");
    let first = home.scan();
    assert_eq!(home.compiled_count(), 3);

    let second = home.scan();
    assert!(!home.has_read_content());
    assert!(home.disk.writes.lock().unwrap().is_empty());
    assert_eq!(statuses(&second), statuses(&first));
    let rook = second.fighter_named("rook").unwrap();
    assert_eq!(rook.description.as_deref(), Some("A tower."));
    home.assert_plays_its_files(&second);
}

#[test]
fn a_moveset_that_has_only_just_been_saved_is_read_again() {
    let home = Home::with_age(Duration::ZERO, &[PAWN]);
    home.scan();
    // A time that is a little ahead stays recent for longer, however busy the machine is.
    let file = File::options().append(true).open(home.path(PAWN.0)).unwrap();
    file.set_modified(std::time::SystemTime::now() + Duration::from_secs(1)).unwrap();
    home.scan();

    home.scan();
    assert!(home.has_read_content());
    assert_eq!(home.compiled_count(), 0);
}

#[test]
fn a_change_to_source_art_or_an_import_is_compiled_and_nothing_else_is() {
    let importer = "import \"../shared\"\nentity Knight: Fighter { weight = HEAVY }";
    let home = Home::with_files(&[ROOK, ("content/knight.moves", importer)]);
    home.add_sprite_fighter("content/puddle");
    assert!(statuses(&home.scan())[0].contains("`../shared` cannot be imported"));

    let sprites = home.path("content/puddle/sprites");
    let changes: [&dyn Fn(); 6] = [
        &|| home.write("shared/a.moves", "const HEAVY = 120.0"),
        &|| home.write("shared/a.moves", "const HEAVY = 130.55"),
        &|| home.write("content/rook/b.moves", "entity Castle: Fighter {}"),
        &|| fs::remove_file(home.path("content/rook/a.moves")).unwrap(),
        &|| _ = fs::copy(sprites.join("icon.png"), sprites.join("portrait.png")).unwrap(),
        &|| fs::rename(sprites.join("icon.png"), sprites.join("crouch.png")).unwrap(),
    ];
    for change in changes {
        change();
        let content = home.scan();
        assert_eq!(home.compiled_count(), 1, "{:?}", statuses(&content));
        home.assert_plays_its_files(&content);
    }
    let expected =
        ["knight.moves: Fighter: Knight", "puddle: Fighter: Puddle", "rook: Fighter: Castle"];
    assert_eq!(statuses(&home.scan()), expected);
    // The index is the fourth.
    assert_eq!(home.cache_files().len(), 4);
}

#[test]
fn a_change_that_keeps_the_size_and_the_time_is_still_played() {
    let home = Home::with_files(&[PAWN]);
    let content = home.scan();
    let path = home.path(PAWN.0);
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    fs::write(&path, PAWN.1.replace("Pawn", "King")).unwrap();
    File::options().append(true).open(&path).unwrap().set_modified(modified).unwrap();

    assert_eq!(content.fighters[0].load(&home.cache()).unwrap().title, "King");
    if cfg!(unix) {
        assert_eq!(statuses(&home.scan()), ["pawn.moves: Fighter: King"]);
    }
}

#[test]
fn a_moved_moveset_is_not_compiled_again_and_its_errors_name_its_new_place() {
    let home = Home::with_files(&[ROOK, ("content/bad/a.moves", "entity Bad: Nothing {}")]);
    home.scan();
    fs::rename(home.path("content"), home.path("chess")).unwrap();
    fs::create_dir(home.path("content")).unwrap();
    fs::rename(home.path("chess"), home.path("content/chess")).unwrap();

    let moved = statuses(&home.scan());
    assert_eq!(home.compiled_count(), 0);
    assert!(moved[0].starts_with("chess/bad: chess/bad/a.moves, line 1: "), "{}", moved[0]);
    assert_eq!(moved[1], "chess/rook: Fighter: Rook");
    assert_eq!(statuses(&home.scan()), moved);
}

#[test]
fn a_cache_that_is_deleted_or_damaged_at_any_time_changes_nothing() {
    let home = Home::with_files(&[PAWN]);
    let expected = statuses(&home.scan());
    let flip_byte = |path: &Path, fraction: f32| {
        let mut bytes = fs::read(path).unwrap();
        let index = ((bytes.len() - 1) as f32 * fraction) as usize;
        bytes[index] ^= 0x41;
        fs::write(path, bytes).unwrap();
    };
    let damages: [&dyn Fn(&Path); 7] = [
        &|path| fs::remove_file(path).unwrap(),
        &|path| fs::write(path, "").unwrap(),
        &|path| fs::write(path, [0xff; 64]).unwrap(),
        &|path| fs::write(path, &fs::read(path).unwrap()[..40]).unwrap(),
        &|path| flip_byte(path, 0.0),
        &|path| flip_byte(path, 0.3),
        &|path| flip_byte(path, 1.0),
    ];
    for damage in damages {
        for file in home.cache_files() {
            let before = home.scan();
            damage(&file);
            assert!(before.fighters[0].load_preview(&home.cache()).is_ok());
            home.assert_plays_its_files(&before);
            assert_eq!(statuses(&home.scan()), expected);
            home.scan();
            assert!(!home.has_read_content(), "the cache has not been mended");
        }
    }
}

#[test]
fn content_loads_where_no_cache_can_be_written() {
    let home = Home::with_files(&[PAWN, ("cache", "a file is in the folder's way")]);
    let content = home.scan();
    assert!(content.fighters[0].load_preview(&home.cache()).is_ok());
    home.assert_plays_its_files(&content);
}

#[test]
fn a_moveset_with_no_fighter_is_an_error_once_nothing_imports_it() {
    let importer = "import \"../base\"\nentity Knight: Fighter { weight = HEAVY }";
    let home = Home::with_files(&[
        ("content/base/a.moves", "const HEAVY = 120.0"),
        ("content/knight/a.moves", importer),
    ]);
    for _ in 0..2 {
        assert_eq!(statuses(&home.scan())[0], "base: For other movesets to import");
    }
    fs::remove_dir_all(home.path("content/knight")).unwrap();
    assert!(statuses(&home.scan())[0].starts_with("base: base has no fighter"));
}

fn draw_in_menu(moveset: &LoadedMoveset, subaction: &str, ticks: u32) -> Canvas {
    let program = load::link(&[moveset]).unwrap();
    let kind = load::kind_named(&program, FIRST_PACKAGE, "Puddle").unwrap();
    let art = &Art::load_for_menu(&program, kind, MenuDetail::Animated).unwrap();
    let preview = FighterPreview { program: &program, art, kind, scheme: ColorScheme::default() };
    let mut canvas = Canvas::default();
    canvas.begin(UI_SIZE);
    preview.draw_portrait(&mut canvas, UI_SIZE / 2.0, 100.0);
    preview.draw_animated(&mut canvas, subaction, ticks, UI_SIZE / 2.0, 3.0, 200.0);
    canvas
}

#[test]
fn a_preview_comes_from_the_cache_alone_and_looks_like_the_whole_fighter() {
    let home = Home::with_files(&[]);
    home.add_sprite_fighter("content/puddle");
    home.scan();
    let entry = &home.scan().fighters[0];

    let preview = entry.load_preview(&home.cache()).unwrap();
    assert!(!home.has_read_content());
    let whole = Loader::new(DISK).moveset(entry.path().unwrap()).unwrap();
    let media_bytes =
        |package: &Package| package.media().files.values().map(Vec::len).sum::<usize>();
    assert!(media_bytes(&preview.package) < media_bytes(&whole.package) / 2);
    for subaction in [well_known::IDLE, well_known::VICTORY] {
        for ticks in (0..60).step_by(7) {
            let expected = draw_in_menu(&whole, subaction, ticks);
            assert!(draw_in_menu(&preview, subaction, ticks).has_same_vertices(&expected));
        }
    }
}

#[test]
fn a_source_file_that_is_left_among_fighters_is_named_as_the_cause_of_their_errors() {
    let home = Home::with_files(&[
        ("content/Jokes/boxer.moves", "entity Boxer: Fighter {}"),
        ("content/Jokes/rook/a.moves", "const SIZE = 1\nentity Rook: Fighter {}"),
        ("content/Jokes/pawn/a.moves", "const SIZE = 2\nentity Pawn: Fighter {}"),
        ("content/split/a.moves", "entity Split: Fighter { oops }"),
        ("content/split/air/a.moves", "const A = 1"),
        ("content/split/ground/a.moves", "const B = 1"),
    ]);
    let lines = statuses(&home.scan());
    assert!(
        lines[0].starts_with("Jokes: `Jokes/boxer.moves` makes its folder one"),
        "{}",
        lines[0]
    );
    assert!(lines[1].starts_with("split: split/a.moves, line 1"), "{}", lines[1]);
}
