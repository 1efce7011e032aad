//! Reading and writing replay files.
//!
//! A file is [`MAGIC`], the format version (`u16`, little-endian), and then a zlib stream of
//! [`Body`] in postcard. Each released version has a module of frozen types that reads it.
//!
//! A replay holds each *package* (compiled moveset) of its match, the standard library's included,
//! so it plays the same after any of them has changed.

#[cfg(test)]
mod tests;
mod v1;

use std::path::Path;
use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use passframe_platform::Storage;
use passframe_runtime::{Input, MatchConfig, Package, Program, Revision};
use serde::{Deserialize, Serialize};

use super::{MAX_TICKS, Replay};
use crate::error::{Error, Result};
use crate::match_setup::MatchSetup;
use crate::text::printable;

const MAGIC: &[u8; 9] = b"PFREPLAY\0";
/// The format version that is written, which is also the latest that can be read.
const VERSION: u16 = 2;
/// zlib's usual trade of speed for size.
const COMPRESSION_LEVEL: u8 = 6;

/// The limit on a file, and on its body once decompressed. The largest packages and the longest match
/// fit in it.
const MAX_BYTES: usize = 128 << 20;
/// The limit on the setup's JSON. The largest stage fits in it.
const MAX_SETUP_BYTES: usize = 32 << 20;
const MAX_PLAYERS: usize = 4;
/// The most packages that are no player's: the library's, and two for a level's entities.
const MAX_SHARED_PACKAGES: usize = 3;

const DAMAGED: &str = "the replay is damaged: it is cut short or altered";

/// What a file of the current version holds after its header.
#[derive(Serialize, Deserialize)]
struct Body {
    /// A [`StoredSetup`], as JSON.
    setup_json: String,
    /// Each package as its file's bytes, with the library's first.
    packages: Vec<Vec<u8>>,
    inputs: Vec<Input>,
    checksums: Vec<u16>,
    hash: u64,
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
}

impl Replay {
    /// Encodes the replay as a file of the current version.
    pub fn to_bytes(&self) -> Vec<u8> {
        let stored_setup = StoredSetup {
            config: self.setup.config().clone(),
            stage_title: self.setup.stage_title.clone(),
            cpu_levels: self.setup.cpu_levels.clone(),
        };
        let body = Body {
            setup_json: serde_json::json!(stored_setup).to_string(),
            packages: self.setup.packages.iter().map(|package| package.to_bytes()).collect(),
            inputs: self.inputs.clone(),
            checksums: self.checksums.clone(),
            hash: self.hash,
        };
        let body = postcard::to_allocvec(&body).expect("plain data always encodes");
        encode_file(&body, COMPRESSION_LEVEL)
    }

    /// Reads a replay file of any released version. The file need not be trusted.
    pub fn open(storage: &'static dyn Storage, path: &Path) -> Result<Replay> {
        let name = path.display();
        // Opening a pipe or a device could wait for ever.
        if !storage.is_file(path) {
            return Err(Error::Request(format!("there is no file `{name}`")));
        }
        let bytes = storage
            .read(path, MAX_BYTES)
            .map_err(|error| Error::Request(format!("cannot read `{name}`: {error}")))?;
        Replay::from_bytes(&bytes).map_err(|reason| Error::Content(format!("{name}: {reason}")))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Replay, String> {
        let contents = decode_file(bytes)?;
        contents.validate()?;
        contents.into_replay()
    }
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
    if bytes.len() > MAX_BYTES {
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
    let body = decompress(compressed)?;
    check_leading_lengths(&body)?;
    decode(&body).ok_or_else(|| DAMAGED.into())
}

fn decompress(compressed: &[u8]) -> Result<Vec<u8>, String> {
    decompress_to_vec_zlib_with_limit(compressed, MAX_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => too_large(),
        _ => DAMAGED.into(),
    })
}

/// Checks the setup's length and the number of packages, with which a body of any version begins.
/// This must come before decoding, because an empty package is one byte in a file but many in memory.
fn check_leading_lengths(body: &[u8]) -> Result<(), String> {
    let (setup_json, package_count): (&str, usize) =
        postcard::from_bytes(body).map_err(|_| DAMAGED)?;
    if setup_json.len() > MAX_SETUP_BYTES || package_count > MAX_PLAYERS + MAX_SHARED_PACKAGES {
        return Err(DAMAGED.into());
    }
    Ok(())
}

/// Decodes a decompressed body of the current version.
fn decode_body(body: &[u8]) -> Option<Contents> {
    let Body { setup_json, packages, inputs, checksums, hash } = postcard::from_bytes(body).ok()?;
    let setup = serde_json::from_str(&setup_json).ok()?;
    Some(Contents { setup, packages, inputs, checksums, hash })
}

fn too_large() -> String {
    format!("the replay is larger than {} MB", MAX_BYTES >> 20)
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
    fn into_replay(self) -> Result<Replay, String> {
        let mut packages = Vec::new();
        for bytes in &self.packages {
            let package =
                Package::from_bytes(bytes).map_err(|error| format!("in the replay, {error}"))?;
            packages.push(Arc::new(package));
        }
        let library = &packages[0];
        let movesets = packages[1..].iter().map(Arc::as_ref);
        let program = Program::link(library, movesets)
            .map_err(|error| format!("the replay does not fit this Passframe: {error}"))?;

        let StoredSetup { config, stage_title, cpu_levels } = self.setup;
        let stage_title = printable(&stage_title);
        let setup = MatchSetup::from_linked(packages, program, config, stage_title, cpu_levels)
            .map_err(|reason| format!("the replay is damaged: {reason}"))?;
        Ok(Replay { setup, inputs: self.inputs, checksums: self.checksums, hash: self.hash })
    }
}
