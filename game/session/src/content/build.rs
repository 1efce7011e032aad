//! Compiling one moveset of the content folder into an entry of the cache.

use std::path::Path;

use passframe_media::{MenuCels, MenuDetail};
use passframe_platform::clock::SystemTime;
use passframe_platform::job::Job;
use passframe_platform::task::pause;
use passframe_runtime::Package;
use serde::{Deserialize, Serialize};

use super::index::Record;
use super::search::ContentItem;
use crate::error::{Error, Result};
use crate::fighter::Fighter;
use crate::level_entities;
use crate::load::cache::{CacheKey, PackageCache};
use crate::load::{self, ErrorList, FIRST_PACKAGE, LoadedMoveset, MovesetFile, link};

/// Turns an encoded `BuildRequest` into an encoded `BuildResult`.
pub static BUILD_MOVESET: Job = Job { name: "build moveset", run: run_build_job };

/// The index of a program's first package among its units. The standard library comes before it.
const FIRST_PACKAGE_UNIT: usize = 1;

/// What a moveset adds to the menus.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct MovesetSummary {
    pub(super) fighters: Vec<FighterSummary>,
    /// The names of the enemies that a level can place.
    pub(super) enemy_names: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct FighterSummary {
    pub(super) title: String,
    pub(super) description: Option<String>,
    pub(super) costumes: Vec<String>,
}

/// The part of a cache entry that is read without its package.
#[derive(Serialize, Deserialize)]
pub(super) struct EntryHead {
    summary: MovesetSummary,
    /// The file of a copy of the package that has no sounds, and only the art that menus show.
    #[serde(with = "serde_bytes")]
    pub(super) preview_package: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct BuildRequest<'a> {
    /// What messages call the moveset.
    name: String,
    /// What goes before a file's name to make its path.
    folder: String,
    #[serde(with = "serde_bytes")]
    encoded_moveset: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct BuiltEntry {
    head: EntryHead,
    /// The package's file. It is empty if the moveset is a package already.
    #[serde(with = "serde_bytes")]
    package: Vec<u8>,
}

/// An entry for the cache, or else a line for each of the moveset's errors.
type BuildResult = Result<BuiltEntry, Vec<String>>;

/// Reads a moveset, and compiles it unless these very files have been compiled before. `earlier` is
/// what the last scan found at the same path.
///
/// An error here may not happen again, so it is not kept. The moveset's own errors are in the record.
pub(super) async fn read_and_build(
    cache: &PackageCache,
    item: &ContentItem,
    earlier: Option<Record>,
) -> Result<Record> {
    let read_time = SystemTime::now();
    let file = MovesetFile::read(cache.storage, &item.path)?;
    pause().await;
    let encoded_moveset = file.encode();
    let key = CacheKey::of_in_steps(&encoded_moveset).await;
    let (folder, imported_paths) = match file {
        MovesetFile::Source(source) => (source.folder, source.imported_paths),
        MovesetFile::Package(_) => Default::default(),
    };

    let outcome = if let Some(Record { outcome: Err(errors), .. }) =
        earlier.filter(|earlier| earlier.key == key)
    {
        Err(errors)
    } else if let Some(head) = cache.head::<EntryHead>(key) {
        Ok(head.summary)
    } else {
        let built = build_in_job(&item.path, folder, &encoded_moveset).await?;
        built.map(|entry| {
            cache.insert(key, &entry.head, &entry.package);
            entry.head.summary
        })
    };

    // An error may be an import that is missing, whose arrival no stamp would show.
    let files = item.stamp_with_imports(cache.storage, &imported_paths);
    let stamp = files.stamp_to_keep(read_time).filter(|_| outcome.is_ok());
    Ok(Record { stamp, imported_paths, key, outcome })
}

async fn build_in_job(path: &Path, folder: String, encoded_moveset: &[u8]) -> Result<BuildResult> {
    let request = BuildRequest { name: path.display().to_string(), folder, encoded_moveset };
    let input = postcard::to_allocvec(&request).expect("plain data always encodes");
    match BUILD_MOVESET.result(input).await {
        Ok(output) => Ok(postcard::from_bytes(&output).expect("the job has encoded this")),
        Err(reason) => Err(Error::Content(format!("it cannot be compiled here, as {reason}"))),
    }
}

fn run_build_job(input: &[u8]) -> Vec<u8> {
    let request = postcard::from_bytes(input).expect("`build_in_job` has encoded this");
    let errors = ErrorList::default();
    let result: BuildResult = build(request, &errors).map_err(|error| errors.explain(&error));
    postcard::to_allocvec(&result).expect("plain data always encodes")
}

fn build(request: BuildRequest, errors: &ErrorList) -> Result<BuiltEntry> {
    let file = MovesetFile::decode(request.encoded_moveset, request.folder);
    let is_source = matches!(file, MovesetFile::Source(_));
    let moveset = file.load(request.name, errors)?;
    let head = describe(&moveset)?;
    let package = if is_source { moveset.package.to_bytes() } else { Vec::new() };
    Ok(BuiltEntry { head, package })
}

/// Checks that a moveset can be played, and works out what menus need of it.
fn describe(moveset: &LoadedMoveset) -> Result<EntryHead> {
    let program = link(&[moveset])?;
    load::verify_media(&program)?;

    let kinds = load::main_fighter_kinds(&program, FIRST_PACKAGE, moveset).unwrap_or_default();
    let mut fighters = Vec::new();
    for &kind in &kinds {
        let Fighter { title, description, costumes, .. } = Fighter::new(moveset, &program, kind);
        fighters.push(FighterSummary { title, description, costumes });
    }
    let summary = MovesetSummary { fighters, enemy_names: level_entities::enemy_names(moveset)? };

    let cels = MenuCels::of(&program, &kinds, MenuDetail::Animated);
    let preview_package = Package::clone(&moveset.package)
        .with_media(cels.extract(&program, FIRST_PACKAGE_UNIT))
        .expect("a part of valid media is valid");
    Ok(EntryHead { summary, preview_package: preview_package.to_bytes() })
}
