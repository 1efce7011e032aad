//! Reading and writing replay files.
//!
//! A file is [`MAGIC`], the format version (`u16`, little-endian), and then a zlib stream of
//! [`Body`] in postcard. Each released version has a module of frozen types that reads it.
//!
//! A replay holds each *package* (compiled moveset) of its match, the standard library's included,
//! so it plays the same after any of them has changed. Only the art and sound of a large package may be
//! left to `shared_media`.

mod shared_media;
#[cfg(test)]
mod tests;
mod v1;

use std::path::Path;
use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use passframe_platform::{Storage, WriteError};
use passframe_runtime::{Input, MatchConfig, Package, Program, Revision};
use serde::{Deserialize, Serialize};
use shared_media::{MediaStore, SharedFile, restore_media};

use super::{MAX_TICKS, Replay, Summary};
use crate::error::{Error, Result};
use crate::match_setup::MatchSetup;
use crate::text::{pluralize, printable};

const MAGIC: &[u8; 9] = b"PFREPLAY\0";
/// The format version that is written, which is also the latest that can be read.
const VERSION: u16 = 2;
/// zlib's usual trade of speed for size.
const COMPRESSION_LEVEL: u8 = 6;
const NO_COMPRESSION: u8 = 0;

/// The limit on a file. The largest packages and the longest match fit in it.
const MAX_FILE_BYTES: usize = 512 << 20;
/// The limit on a body that is compressed, so that a small file cannot fill memory. A larger body is
/// stored as it is.
const MAX_COMPRESSED_BODY_BYTES: usize = 128 << 20;
/// The most of a file, and of its body, that its summary can take up.
const SUMMARY_BYTES: usize = 4 << 10;
/// The limit on the setup's JSON. The largest stage fits in it.
const MAX_SETUP_BYTES: usize = 32 << 20;
const MAX_PLAYERS: usize = 4;
/// The most packages that are no player's: the library's, and two for a level's entities.
const MAX_SHARED_PACKAGES: usize = 3;

const DAMAGED: &str = "the replay is damaged: it is cut short or altered";

/// What a file of the current version holds after its header.
#[derive(Serialize, Deserialize)]
struct Body {
    summary: Summary,
    /// A [`StoredSetup`], as JSON.
    setup_json: String,
    /// Each package as its file's bytes, with the library's first.
    packages: Vec<Vec<u8>>,
    inputs: Vec<Input>,
    checksums: Vec<u16>,
    hash: u64,
    shared_files: Vec<SharedFile>,
}

/// The part of a [`MatchSetup`] that is stored as JSON.
#[derive(Serialize, Deserialize)]
struct StoredSetup {
    config: MatchConfig,
    stage_title: String,
    #[serde(rename = "levels")]
    cpu_levels: Vec<Option<u8>>,
}

/// What a file of any version holds, in today's types and not yet checked.
struct Contents {
    setup: StoredSetup,
    packages: Vec<Vec<u8>>,
    inputs: Vec<Input>,
    checksums: Vec<u16>,
    hash: u64,
    result: Option<String>,
    shared_files: Vec<SharedFile>,
}

impl Replay {
    /// Encodes the replay as a file that stands alone.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode(
            self.setup.packages.iter().map(|package| package.to_bytes()).collect(),
            Vec::new(),
        )
    }

    /// Encodes the replay as a file for a folder, and saves there the art and sound that it leaves out.
    pub(super) fn to_bytes_sharing_media(
        &self,
        storage: &'static dyn Storage,
        folder: &Path,
    ) -> Result<Vec<u8>, WriteError> {
        let store = MediaStore { storage, folders: &[folder] };
        let mut packages = Vec::new();
        let mut shared_files = Vec::new();
        for (index, package) in self.setup.packages.iter().enumerate() {
            packages.push(store.encode_package(package, index, &mut shared_files)?);
        }
        Ok(self.encode(packages, shared_files))
    }

    fn encode(&self, packages: Vec<Vec<u8>>, shared_files: Vec<SharedFile>) -> Vec<u8> {
        let stored_setup = StoredSetup {
            config: self.setup.config().clone(),
            stage_title: self.setup.stage_title.clone(),
            cpu_levels: self.setup.cpu_levels.clone(),
        };
        let body = Body {
            summary: self.summary(),
            setup_json: serde_json::json!(stored_setup).to_string(),
            packages,
            inputs: self.inputs.clone(),
            checksums: self.checksums.clone(),
            hash: self.hash,
            shared_files,
        };
        let body = postcard::to_allocvec(&body).expect("plain data always encodes");
        let is_huge = body.len() > MAX_COMPRESSED_BODY_BYTES;
        encode_file(&body, if is_huge { NO_COMPRESSION } else { COMPRESSION_LEVEL })
    }

    /// Reads a replay file of any released version. The file need not be trusted.
    pub fn open(storage: &'static dyn Storage, path: &Path) -> Result<Replay> {
        Replay::open_with_media_from(storage, path, None)
    }

    /// Reads a replay file that may have been copied out of `replay_folder`. The art and sound that it
    /// shares are looked for beside it, and then in that folder.
    pub fn open_with_media_from(
        storage: &'static dyn Storage,
        path: &Path,
        replay_folder: Option<&Path>,
    ) -> Result<Replay> {
        let folders = Vec::from_iter(path.parent().into_iter().chain(replay_folder));
        let store = MediaStore { storage, folders: &folders };
        let contents = decode_file(&read_file(storage, path)?);
        let replay = contents.and_then(|contents| contents.into_replay(Some(store)));
        replay.map_err(|reason| Error::Content(format!("{}: {reason}", path.display())))
    }

    /// Decodes a replay without any art and sound that it shares.
    pub fn from_bytes(bytes: &[u8]) -> Result<Replay, String> {
        decode_file(bytes)?.into_replay(None)
    }

    /// Returns the bytes of a copy of a replay file that stands alone. `replay_folder` is as for
    /// [`Replay::open_with_media_from`].
    pub fn export(
        storage: &'static dyn Storage,
        path: &Path,
        replay_folder: Option<&Path>,
    ) -> Result<Vec<u8>> {
        let replay = Replay::open_with_media_from(storage, path, replay_folder)?;
        if let Some(missing) = &replay.missing_media {
            return Err(Error::Content(format!("{}: {missing}", path.display())));
        }
        // A file with no summary is of version 1, which is always whole.
        match Summary::read(storage, path) {
            Some(_) => Ok(replay.to_bytes()),
            None => read_file(storage, path),
        }
    }
}

impl Summary {
    /// Reads the summary at the start of a replay file. A file of version 1 has none.
    pub fn read(storage: &'static dyn Storage, path: &Path) -> Option<Summary> {
        let start = storage.is_file(path).then(|| storage.read(path, SUMMARY_BYTES))?.ok()?;
        let compressed = start.strip_prefix(MAGIC)?.strip_prefix(&VERSION.to_le_bytes())?;
        // The stream is cut short on purpose, and the error has what came before the cut.
        let body = decompress_to_vec_zlib_with_limit(compressed, SUMMARY_BYTES);
        let Summary { stage_title, ticks, result } =
            postcard::from_bytes(&body.unwrap_or_else(|error| error.output)).ok()?;
        Some(Summary {
            stage_title: printable(&stage_title),
            ticks,
            result: result.as_deref().map(printable),
        })
    }
}

pub(super) fn read_file(storage: &'static dyn Storage, path: &Path) -> Result<Vec<u8>> {
    let name = path.display();
    // Opening a pipe or a device could wait for ever.
    if !storage.is_file(path) {
        return Err(Error::Request(format!("there is no file `{name}`")));
    }
    if storage.metadata(path).is_ok_and(|metadata| metadata.bytes > MAX_FILE_BYTES as u64) {
        return Err(Error::Content(format!("{name}: {}", too_large())));
    }
    storage
        .read(path, MAX_FILE_BYTES)
        .map_err(|error| Error::Request(format!("cannot read `{name}`: {error}")))
}

/// Compresses a body, and puts the header before it.
fn encode_file(body: &[u8], compression_level: u8) -> Vec<u8> {
    let compressed = compress_to_vec_zlib(body, compression_level);
    [&MAGIC[..], &VERSION.to_le_bytes(), &compressed].concat()
}

/// Reads a file's header, and decodes its body by the version that the header gives.
fn decode_file(bytes: &[u8]) -> Result<Contents, String> {
    let after_magic = bytes.strip_prefix(MAGIC).ok_or("this is not a Passframe replay")?;
    let (version, compressed) = after_magic.split_first_chunk().ok_or(DAMAGED)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let decode = match u16::from_le_bytes(*version) {
        0 => return Err(DAMAGED.into()),
        1 => v1::decode_body,
        VERSION => decode_body,
        later => {
            return Err(format!(
                "the replay has format version {later}, and this Passframe reads up to version {VERSION}; update Passframe"
            ));
        }
    };
    let contents = decode(&decompress(compressed)?).ok_or(DAMAGED)?;
    contents.validate()?;
    Ok(contents)
}

fn decompress(compressed: &[u8]) -> Result<Vec<u8>, String> {
    let limit = MAX_COMPRESSED_BODY_BYTES.max(compressed.len());
    decompress_to_vec_zlib_with_limit(compressed, limit).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => format!("the replay unpacks to over {} MB", limit >> 20),
        _ => DAMAGED.into(),
    })
}

/// Checks the setup's length and the number of packages, with which `rest_of_body` begins. This must
/// come before decoding, because an empty package is one byte in a file but many in memory.
fn check_leading_lengths(rest_of_body: &[u8]) -> Option<()> {
    let (setup_json, package_count): (&str, usize) = postcard::from_bytes(rest_of_body).ok()?;
    let are_valid =
        setup_json.len() <= MAX_SETUP_BYTES && package_count <= MAX_PLAYERS + MAX_SHARED_PACKAGES;
    are_valid.then_some(())
}

/// Decodes a decompressed body of the current version.
fn decode_body(body: &[u8]) -> Option<Contents> {
    let (_, after_summary) = postcard::take_from_bytes::<Summary>(body).ok()?;
    check_leading_lengths(after_summary)?;
    let Body { summary, setup_json, packages, inputs, checksums, hash, shared_files } =
        postcard::from_bytes(body).ok()?;
    let setup = serde_json::from_str(&setup_json).ok()?;
    let result = summary.result.as_deref().map(printable);
    Some(Contents { setup, packages, inputs, checksums, hash, result, shared_files })
}

fn too_large() -> String {
    format!("the replay is larger than {} MB", MAX_FILE_BYTES >> 20)
}

impl Contents {
    /// Checks that this engine has the match's rules, and that the lists' lengths and the stage are
    /// within their limits.
    fn validate(&self) -> Result<(), String> {
        let config = &self.setup.config;
        if config.revision > Revision::LATEST {
            return Err("the replay was played by a later engine's rules; update Passframe".into());
        }
        let player_count = config.players.len();
        let tick_count = self.checksums.len();
        // There must be a package, because `into_replay` takes the first as the library.
        let are_lengths_valid = player_count <= MAX_PLAYERS
            && self.setup.cpu_levels.len() == player_count
            && (1..=player_count + MAX_SHARED_PACKAGES).contains(&self.packages.len())
            && tick_count <= MAX_TICKS as usize
            && self.inputs.len() == tick_count * player_count;
        if !are_lengths_valid {
            return Err(DAMAGED.into());
        }
        match passframe_stages::limit_violation(&config.stage) {
            Some(violation) => Err(format!("the replay is damaged: {violation}")),
            None => Ok(()),
        }
    }

    /// Decodes the packages of validated contents, and links them with the replay's own library.
    fn into_replay(self, store: Option<MediaStore>) -> Result<Replay, String> {
        let mut packages = Vec::new();
        let mut missing_counts = Vec::new();
        for (index, bytes) in self.packages.iter().enumerate() {
            let shared =
                Vec::from_iter(self.shared_files.iter().filter(|file| file.package == index));
            let restored = Package::from_bytes(bytes)
                .and_then(|package| restore_media(package, &shared, store));
            let (package, missing_count) =
                restored.map_err(|error| format!("in the replay, {error}"))?;
            packages.push(Arc::new(package));
            missing_counts.push(missing_count);
        }
        let library = &packages[0];
        let movesets = packages[1..].iter().map(Arc::as_ref);
        let program = Program::link(library, movesets)
            .map_err(|error| format!("the replay does not fit this Passframe: {error}"))?;

        let StoredSetup { config, stage_title, cpu_levels } = self.setup;
        let stage_title = printable(&stage_title);
        let setup = MatchSetup::from_linked(packages, program, config, stage_title, cpu_levels)
            .map_err(|reason| format!("the replay is damaged: {reason}"))?;
        Ok(Replay {
            missing_media: describe_missing_media(&setup, &missing_counts),
            setup,
            inputs: self.inputs,
            checksums: self.checksums,
            hash: self.hash,
            result: self.result,
        })
    }
}

/// Says whose art and sound are missing, given how many files each of a match's packages lacks.
fn describe_missing_media(setup: &MatchSetup, missing_counts: &[usize]) -> Option<String> {
    let total = Some(missing_counts.iter().sum()).filter(|&total| total > 0)?;
    let mut owners = Vec::new();
    for (port, player) in setup.config().players.iter().enumerate() {
        let title = setup.fighter_title(port);
        if missing_counts[setup.program().unit_index(player.fighter)] > 0
            && !owners.contains(&title)
        {
            owners.push(title);
        }
    }
    let owners = if owners.is_empty() { "the level".into() } else { owners.join(" and ") };
    Some(format!(
        "the art and sound of {owners} are missing ({}); ask whoever saved this replay to export it",
        pluralize(total, "file")
    ))
}
