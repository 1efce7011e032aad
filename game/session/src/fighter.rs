//! A fighter that can be picked, and linking several into one program.
//!
//! A *package* is a compiled moveset, and a program is packages linked with the standard library. A
//! [`Kind`] identifies an entity declaration in one program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use passframe_runtime::bytecode::DocTopic;
use passframe_runtime::well_known::COSTUME_PREFIX;
use passframe_runtime::{Kind, Package, Program};

use crate::error::Result;
use crate::load::{self, FIRST_PACKAGE, LoadedMoveset, Loader, link};

/// What the menus call a fighter's plain colours.
const PLAIN_COSTUME: &str = "default";

/// One fighter entity of a package. Cloning one is cheap.
#[derive(Clone)]
pub struct Fighter {
    /// What commands call the fighter, such as `mallet`.
    pub name: String,
    /// The entity's name, which players see.
    pub title: String,
    /// The entity's doc comment.
    pub description: Option<String>,
    /// The costumes' names, starting with the plain colours.
    pub costumes: Vec<String>,
    pub package: Arc<Package>,
    /// The moveset's file or folder. A bundled or downloaded fighter has none.
    pub path: Option<PathBuf>,
}

impl Fighter {
    /// Describes one of a moveset's fighters, and names it after the moveset.
    pub(crate) fn new(loaded: &LoadedMoveset, program: &Program, kind: Kind) -> Fighter {
        let mut costumes = vec![PLAIN_COSTUME.to_string()];
        for palette in program.rig(kind).costumes() {
            costumes.push(palette[COSTUME_PREFIX.len()..].into());
        }
        Fighter {
            name: loaded.name.clone(),
            title: program.kind_name(kind).into(),
            description: program.doc(kind, &[DocTopic::Entity]).map(String::from),
            costumes,
            package: loaded.package.clone(),
            path: loaded.path.clone(),
        }
    }

    /// Loads the named entity of a moveset, or else its only main fighter. A main fighter is one
    /// that no other spawns or is built on.
    pub fn load(loader: Loader, path: &Path, entity: Option<&String>) -> Result<Fighter> {
        Fighter::choose(&loader.moveset(path)?, entity)
    }

    /// Loads a fighter that [`passframe_movesets::fighters`] lists.
    pub fn bundled(name: &str) -> Result<Fighter> {
        Fighter::choose(&load::load_bundled(name), None)
    }

    /// Returns the named entity of a moveset, or else its only main fighter.
    pub fn choose(loaded: &LoadedMoveset, entity: Option<&String>) -> Result<Fighter> {
        let program = link(&[loaded])?;
        let kind = load::choose_fighter(&program, FIRST_PACKAGE, loaded, entity)?;
        Ok(Fighter::new(loaded, &program, kind))
    }

    /// Loads a fighter that a moveset has had. If its entity has since been renamed, the moveset's
    /// main fighter takes its place.
    pub(crate) fn load_by_title(loader: Loader, path: &Path, title: &String) -> Result<Fighter> {
        let loaded = loader.moveset(path)?;
        Fighter::choose(&loaded, Some(title)).or_else(|_| Fighter::choose(&loaded, None))
    }

    /// Loads the fighter again from its files.
    pub fn reloaded(&self, loader: Loader) -> Result<Fighter> {
        let Some(path) = &self.path else { return Ok(self.clone()) };
        let fighter = Fighter::load_by_title(loader, path, &self.title)?;
        Ok(Fighter { name: self.name.clone(), ..fighter })
    }

    /// Lists every fighter of a moveset, even one that is only a base for another. The moveset must be
    /// the program's first package.
    pub fn list_all(loaded: &LoadedMoveset, program: &Program) -> Vec<Fighter> {
        let mut fighters = Vec::new();
        for kind in load::fighter_kinds(program, FIRST_PACKAGE) {
            let name = program.kind_name(kind).into();
            fighters.push(Fighter { name, ..Fighter::new(loaded, program, kind) });
        }
        fighters
    }

    /// Lists the fighters that a moveset adds to the menus.
    pub fn list_main(loaded: LoadedMoveset) -> Result<Vec<Fighter>> {
        let program = link(&[&loaded])?;
        let kinds = load::main_fighter_kinds(&program, FIRST_PACKAGE, &loaded)?;
        let mut fighters = Vec::new();
        for &kind in &kinds {
            let name = name_in_moveset(&loaded.name, program.kind_name(kind), kinds.len());
            fighters.push(Fighter { name, ..Fighter::new(&loaded, &program, kind) });
        }
        Ok(fighters)
    }
}

/// Returns what commands call a fighter: its moveset's name or, if that has several, `moveset/Entity`.
pub(crate) fn name_in_moveset(moveset_name: &str, title: &str, fighter_count: usize) -> String {
    if fighter_count == 1 { moveset_name.into() } else { format!("{moveset_name}/{title}") }
}

/// Several fighters, linked into one program.
pub struct LinkedFighters {
    pub program: Program,
    /// The program's packages in the order of linking, without the library's.
    pub packages: Vec<Arc<Package>>,
    /// Each fighter's kind in the program, in the order that the fighters were given.
    pub kinds: Vec<Kind>,
}

impl LinkedFighters {
    /// Links the fighters' packages, and then `other_movesets`. A package that several fighters share
    /// is linked once.
    pub fn new(fighters: &[&Fighter], other_movesets: &[LoadedMoveset]) -> Result<LinkedFighters> {
        let mut movesets = Vec::new();
        let mut package_indices = Vec::new();
        for fighter in fighters {
            package_indices.push(find_or_add_moveset(&mut movesets, fighter));
        }
        movesets.extend_from_slice(other_movesets);
        let program = link(&movesets.iter().collect::<Vec<_>>())?;

        let mut kinds = Vec::new();
        for (fighter, package_index) in fighters.iter().zip(package_indices) {
            if let Some(kind) = load::kind_named(&program, package_index, &fighter.title) {
                kinds.push(kind);
            }
        }
        let packages = movesets.into_iter().map(|moveset| moveset.package).collect();
        Ok(LinkedFighters { program, packages, kinds })
    }
}

/// Returns the index of the moveset with a fighter's package, which is added if the list lacks it.
fn find_or_add_moveset(movesets: &mut Vec<LoadedMoveset>, fighter: &Fighter) -> usize {
    if let Some(index) = movesets.iter().position(|moveset| moveset.package == fighter.package) {
        return index;
    }
    movesets.push(LoadedMoveset::from_package(&fighter.name, fighter.package.clone()));
    movesets.len() - 1
}
