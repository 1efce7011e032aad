//! The fighters and stages that can be picked: the bundled ones, and those in the content folder.

mod cast;
mod search;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use passframe_runtime::bytecode::DocTopic;
use passframe_runtime::{Kind, Package, Program, Stage};

use crate::disk::Folders;
use crate::draw::Art;
use crate::failure::{Failure, Outcome, title_case};
use crate::fair::{self, FairRules};
use crate::load::{self, LoadedMoveset, Reporting, link};
use crate::sound::SoundBank;
pub(crate) use cast::resolve;
use search::{Item, Sort};

#[derive(Clone)]
pub(crate) struct Fighter {
    /// What commands call it.
    pub(crate) name: String,
    /// Its entity's name, which players see.
    pub(crate) title: String,
    pub(crate) about: Option<String>,
    pub(crate) package: Arc<Package>,
    /// Its moveset's file or folder, unless that is bundled.
    pub(crate) path: Option<PathBuf>,
}

#[derive(Clone)]
pub(crate) struct StageEntry {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) stage: Stage,
    /// For a level, those that its entities come from.
    pub(crate) movesets: Vec<LoadedMoveset>,
    /// Its file, unless it is bundled.
    pub(crate) path: Option<PathBuf>,
}

/// One thing in the content folder.
pub(crate) struct Custom {
    /// From that folder.
    pub(crate) file: String,
    /// What it adds to the menus, or why it cannot.
    pub(crate) verdict: Result<String, Vec<String>>,
}

#[derive(Default)]
pub(crate) struct Content {
    pub(crate) fighters: Vec<Fighter>,
    pub(crate) stages: Vec<StageEntry>,
    /// The adventure's come first.
    pub(crate) levels: Vec<StageEntry>,
    pub(crate) enemies: Vec<String>,
    /// Rules of fair play, by title.
    pub(crate) rulebooks: Vec<(String, FairRules)>,
    pub(crate) custom: Vec<Custom>,
}

impl Content {
    pub(crate) fn gather(folder: &Path) -> Content {
        let mut content = Content::default();
        for name in passframe_movesets::fighters() {
            let fighters = load::load_bundled(name).and_then(Fighter::all_in);
            content.fighters.extend(fighters.expect("the bundled fighters are tested"));
        }
        for name in passframe_stages::names().chain(passframe_stages::levels()) {
            let arena = passframe_stages::bundled(name)
                .map(|stage| StageEntry::new(name, stage, None, Reporting::default()));
            arena.into_iter().for_each(|arena| {
                _ = content.add_arena(arena.expect("the bundled levels are tested"))
            });
        }
        content.rulebooks.push(("Standard".into(), FairRules::standard()));
        content.enemies = cast::bundled_enemies();
        for item in search::items(folder) {
            let errors = RefCell::new(Vec::new());
            let verdict = content
                .add(&item, Reporting { kept: Some(&errors), ..Reporting::default() })
                .map_err(|failure| {
                    let mut errors = errors.take();
                    errors.extend(errors.is_empty().then(|| failure.to_string()));
                    let prefix = folder.join("").display().to_string();
                    errors.iter().map(|error| error.replace(&prefix, "")).collect()
                });
            let file = item.path.strip_prefix(folder).unwrap_or(&item.path).display().to_string();
            content.custom.push(Custom { file, verdict });
        }
        content
    }

    fn add(&mut self, item: &Item, reporting: Reporting) -> Outcome<String> {
        match &item.sort {
            Sort::Moveset => {
                let loaded = LoadedMoveset {
                    name: item.name.clone(),
                    ..load::load_reporting(&item.path, reporting)?
                };
                // A package's images and sounds are not looked into until they are needed.
                let program = link(&[&loaded])?;
                Art::load(&program)?;
                SoundBank::load(&program)?;
                let enemies = cast::enemies(&loaded)?;
                // One that is beside a level need have no fighter.
                let has_map = item
                    .path
                    .read_dir()
                    .into_iter()
                    .flatten()
                    .flatten()
                    .any(|file| load::has_tiled_ending(&file.path()));
                let is_for_levels =
                    (has_map || !enemies.is_empty()) && load::fighters(&program, 0).is_empty();
                let fighters = if is_for_levels { Vec::new() } else { Fighter::all_in(loaded)? };
                let titles: Vec<_> = fighters.iter().map(|fighter| &fighter.title[..]).collect();
                let added = if is_for_levels {
                    format!("For levels: {}", enemies.join(", "))
                } else {
                    format!("Fighter: {}", titles.join(", "))
                };
                self.fighters.extend(fighters);
                self.enemies.extend(enemies);
                Ok(added)
            }
            Sort::Stage => {
                let stage = load::load_stage_reporting(&item.path, reporting)?.0;
                Ok(self.add_arena(StageEntry::new(&item.name, stage, Some(&item.path), reporting)?))
            }
            Sort::Rules => {
                let title = fair::title(&item.path);
                self.rulebooks.push((title.clone(), FairRules::find(&item.path)?));
                Ok(format!("Fair play: {title}"))
            }
            Sort::Unusable(why) => Err(Failure::Content(why.clone())),
        }
    }

    /// Says what it has added.
    fn add_arena(&mut self, arena: StageEntry) -> String {
        let (sort, list) = if arena.stage.level.is_some() {
            ("Level", &mut self.levels)
        } else {
            ("Stage", &mut self.stages)
        };
        let added = format!("{sort}: {}", arena.title);
        list.push(arena);
        added
    }

    pub(crate) fn broken(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.custom
            .iter()
            .filter_map(|custom| Some((&custom.file[..], &custom.verdict.as_ref().err()?[..])))
    }
}

impl Fighter {
    fn new(loaded: &LoadedMoveset, program: &Program, kind: Kind, name: String) -> Fighter {
        let (title, about) = (
            program.kind_name(kind).into(),
            program.doc(kind, &[DocTopic::Entity]).map(String::from),
        );
        Fighter { name, title, about, package: loaded.package.clone(), path: loaded.path.clone() }
    }

    /// As it now is on the disk. If its entity has been renamed, that is the moveset's main one.
    pub(crate) fn reloaded(&self, reporting: Reporting) -> Outcome<Fighter> {
        let Some(path) = &self.path else { return Ok(self.clone()) };
        let loaded = load::load_reporting(path, reporting)?;
        let program = link(&[&loaded])?;
        let kind = load::main_fighter(&program, 0, &loaded, Some(&self.title))
            .or_else(|_| load::main_fighter(&program, 0, &loaded, None))?;
        Ok(Fighter::new(&loaded, &program, kind, self.name.clone()))
    }

    /// Every one in a program's first package, bases too.
    pub(crate) fn each_in(loaded: &LoadedMoveset, program: &Program) -> Vec<Fighter> {
        let kinds = load::fighters(program, 0).into_iter();
        kinds
            .map(|kind| Fighter::new(loaded, program, kind, program.kind_name(kind).into()))
            .collect()
    }

    /// If there are several, each is called `moveset/Entity`.
    pub(crate) fn all_in(loaded: LoadedMoveset) -> Outcome<Vec<Fighter>> {
        let program = link(&[&loaded])?;
        let kinds = load::main_fighters(&program, 0, &loaded)?;
        let name = |kind| {
            if kinds.len() == 1 {
                loaded.name.clone()
            } else {
                format!("{}/{}", loaded.name, program.kind_name(kind))
            }
        };
        Ok(kinds.iter().map(|&kind| Fighter::new(&loaded, &program, kind, name(kind))).collect())
    }

    /// One that is named twice is read once.
    pub(crate) fn find_all(wanted: &[PathBuf]) -> Outcome<Vec<Fighter>> {
        let mut found = Vec::<Fighter>::new();
        for path in wanted {
            let earlier = wanted.iter().zip(&found).find(|earlier| earlier.0 == path);
            found.push(
                earlier
                    .map_or_else(|| Fighter::find(path, None), |earlier| Ok(earlier.1.clone()))?,
            );
        }
        Ok(found)
    }

    /// By a path, or by a name that `passframe list` gives.
    pub(crate) fn find(wanted: &Path, entity: Option<&String>) -> Outcome<Fighter> {
        let is_moveset = |path: &Path| path.exists() || load::bundled_name(path).is_some();
        let locate = |path: &Path| {
            if is_moveset(path) {
                Some(path.to_owned())
            } else {
                in_content_folder(path, &Sort::Moveset)
            }
        };
        let within = wanted
            .parent()
            .zip(wanted.file_name())
            .filter(|(parent, _)| !parent.is_dir() || search::is_moveset(parent));
        let within = || {
            within.and_then(|(parent, entity)| {
                Some((locate(parent)?, Some(entity.to_string_lossy().into_owned())))
            })
        };
        let (path, inner) = locate(wanted)
            .map(|path| (path, None))
            .or_else(within)
            .unwrap_or((wanted.into(), None));
        let loaded = load::load(&path)?;
        let program = link(&[&loaded])?;
        let kind = load::main_fighter(&program, 0, &loaded, entity.or(inner.as_ref()))?;
        Ok(Fighter::new(&loaded, &program, kind, wanted.display().to_string()))
    }
}

impl StageEntry {
    /// `file` is where it was read from, unless it is bundled.
    pub(crate) fn new(
        name: &str,
        stage: Stage,
        file: Option<&Path>,
        reporting: Reporting,
    ) -> Outcome<StageEntry> {
        let movesets = stage
            .level
            .as_ref()
            .map_or(Ok(Vec::new()), |level| cast::movesets(level, file, reporting))?;
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let title = title_case(file_name.trim_end_matches(".tmx").trim_end_matches(".tmj"));
        Ok(StageEntry { name: name.into(), title, stage, movesets, path: file.map(Path::to_owned) })
    }

    /// As it now is on the disk.
    pub(crate) fn reloaded(&self, reporting: Reporting) -> Outcome<StageEntry> {
        let Some(path) = &self.path else { return Ok(self.clone()) };
        StageEntry::new(
            &self.name,
            load::load_stage_reporting(path, reporting)?.0,
            Some(path),
            reporting,
        )
    }

    /// By a path, or by a name that `passframe list` gives.
    pub(crate) fn find(wanted: &Path) -> Outcome<StageEntry> {
        let custom = in_content_folder(wanted, &Sort::Stage).filter(|_| !wanted.is_file());
        let file = custom.as_deref().unwrap_or(wanted);
        StageEntry::new(
            &wanted.to_string_lossy(),
            load::load_stage(file)?,
            Some(file).filter(|file| file.is_file()),
            Reporting::default(),
        )
    }
}

fn in_content_folder(name: &Path, sort: &Sort) -> Option<PathBuf> {
    let mut items = search::items(&Folders::find().content).into_iter();
    items
        .find(|item| item.sort == *sort && name.as_os_str().eq_ignore_ascii_case(&item.name))
        .map(|item| item.path)
}

/// Some fighters in one program, with the packages that it was linked from and each one's kind.
/// `more` are linked after them.
pub(crate) fn link_fighters(
    fighters: &[&Fighter],
    more: &[LoadedMoveset],
) -> Outcome<(Program, Vec<Arc<Package>>, Vec<Kind>)> {
    let mut movesets = Vec::<LoadedMoveset>::new();
    let places: Vec<_> = (fighters.iter())
        .map(|&Fighter { name, package, .. }| {
            movesets.iter().position(|known| known.package == *package).unwrap_or_else(|| {
                movesets.push(LoadedMoveset {
                    name: name.clone(),
                    package: package.clone(),
                    warnings: 0,
                    path: None,
                });
                movesets.len() - 1
            })
        })
        .collect();
    movesets.extend_from_slice(more);
    let program = link(&movesets.iter().collect::<Vec<_>>())?;
    let kind = |(fighter, place): (&&Fighter, usize)| {
        program.kinds(place).find(|&kind| program.kind_name(kind) == fighter.title)
    };
    let kinds = fighters.iter().zip(places).filter_map(kind).collect();
    Ok((program, movesets.into_iter().map(|loaded| loaded.package).collect(), kinds))
}
