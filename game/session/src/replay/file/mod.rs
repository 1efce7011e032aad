//! A replay's file.
//!
//! It is [`MAGIC`], the format version (`u16`, little-endian), and then a zlib stream of [`Body`] in
//! postcard. Each released version has a module of frozen types that reads it.

mod v1;

use std::path::Path;
use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use passframe_platform::Storage;
use passframe_runtime::{Input, MatchConfig, Package, Program, Revision};
use serde::{Deserialize, Serialize};

use super::{MOST_TICKS, Replay};
use crate::MatchSetup;
use crate::error::{Error, Result};
use crate::text::printable;

const MAGIC: &[u8; 9] = b"PFREPLAY\0";
const VERSION: u16 = 2;
/// Packed or unpacked. It has room for the largest packages and the longest match.
const BYTES: usize = 128 << 20;
const MOST_PLAYERS: usize = 4;
/// The library's, each player's, and two for a level.
const MOST_PACKAGES: usize = MOST_PLAYERS + 3;
/// It has room for the largest stage.
const SETUP_BYTES: usize = 32 << 20;

#[derive(Serialize, Deserialize)]
struct Body {
    /// A [`Setup`], as JSON.
    setup: String,
    packages: Vec<Vec<u8>>,
    inputs: Vec<Input>,
    checks: Vec<u16>,
    hash: u64,
}

#[derive(Serialize, Deserialize)]
struct Setup {
    config: MatchConfig,
    stage_title: String,
    levels: Vec<Option<u8>>,
}

/// What a file of any version holds, in today's types and not yet checked.
struct Contents {
    setup: Setup,
    packages: Vec<Vec<u8>>,
    inputs: Vec<Input>,
    checks: Vec<u16>,
    hash: u64,
}

/// Decodes a body of the current version.
fn decode(body: &[u8]) -> Option<Contents> {
    let Body { setup, packages, inputs, checks, hash } = postcard::from_bytes(body).ok()?;
    let setup = serde_json::from_str(&setup).ok()?;
    Some(Contents { setup, packages, inputs, checks, hash })
}

impl Replay {
    pub fn to_bytes(&self) -> Vec<u8> {
        let Replay { setup: lineup, inputs, checks, hash } = self.clone();
        let packages = lineup.packages.iter().map(|package| package.to_bytes()).collect();
        let setup = Setup {
            config: lineup.config().clone(),
            stage_title: lineup.stage_title,
            levels: lineup.cpu_levels,
        };
        let body =
            Body { setup: serde_json::json!(setup).to_string(), packages, inputs, checks, hash };
        let body = postcard::to_allocvec(&body).expect("plain data always encodes");
        [&MAGIC[..], &VERSION.to_le_bytes(), &compress_to_vec_zlib(&body, 6)].concat()
    }

    pub fn open(storage: &'static dyn Storage, path: &Path) -> Result<Replay> {
        let name = path.display();
        // Opening a pipe or a device could wait for ever.
        if !storage.is_file(path) {
            return Err(Error::Request(format!("there is no file `{name}`")));
        }
        let bytes = storage
            .read(path, BYTES)
            .map_err(|error| Error::Request(format!("cannot read `{name}`: {error}")))?;
        Replay::from_bytes(&bytes).map_err(|why| Error::Content(format!("{name}: {why}")))
    }

    /// The bytes need not be trusted.
    fn from_bytes(bytes: &[u8]) -> Result<Replay, String> {
        const DAMAGED: &str = "the replay is damaged: it is cut short or altered";
        let too_large = || format!("the replay is larger than {} MB", BYTES >> 20);
        let rest = bytes.strip_prefix(MAGIC).ok_or("this is not a Passframe replay")?;
        let (version, packed) = rest.split_first_chunk().ok_or(DAMAGED)?;
        let decode = match u16::from_le_bytes(*version) {
            _ if bytes.len() > BYTES => return Err(too_large()),
            0 => return Err(DAMAGED.into()),
            1 => v1::decode,
            VERSION => decode,
            later => {
                return Err(format!(
                    "the replay has format version {later}, and this Passframe reads up to version {VERSION}; update Passframe"
                ));
            }
        };
        let body = decompress_to_vec_zlib_with_limit(packed, BYTES).map_err(|error| {
            if error.status == TINFLStatus::HasMoreOutput { too_large() } else { DAMAGED.into() }
        })?;
        // Each empty list is a byte here and many in memory, so the counts are looked at first.
        let (setup, packages): (&str, usize) = postcard::from_bytes(&body).map_err(|_| DAMAGED)?;
        if setup.len() > SETUP_BYTES || packages > MOST_PACKAGES {
            return Err(DAMAGED.into());
        }
        let Contents { setup, packages, inputs, checks, hash } = decode(&body).ok_or(DAMAGED)?;
        let Setup { config, stage_title, levels } = setup;
        if config.revision > Revision::LATEST {
            return Err("the replay was played by a later engine's rules; update Passframe".into());
        }
        let ports = config.players.len();
        let fits = ports <= MOST_PLAYERS
            && levels.len() == ports
            && (1..=ports + 3).contains(&packages.len());
        if !fits || checks.len() > MOST_TICKS as usize || inputs.len() != checks.len() * ports {
            return Err(DAMAGED.into());
        }
        if let Some(problem) = passframe_stages::limit_violation(&config.stage) {
            return Err(format!("the replay is damaged: {problem}"));
        }
        let stage_title = printable(&stage_title);
        let packages = packages.iter().map(|bytes| Package::from_bytes(bytes).map(Arc::new));
        let packages = packages
            .collect::<Result<Vec<_>, _>>()
            .map_err(|error| format!("in the replay, {error}"))?;
        let program = Program::link(&packages[0], packages[1..].iter().map(Arc::as_ref))
            .map_err(|error| format!("the replay does not fit this Passframe: {error}"))?;
        let lineup = MatchSetup::linked(packages, program, config, stage_title, levels)
            .map_err(|why| format!("the replay is damaged: {why}"))?;
        Ok(Replay { setup: lineup, inputs, checks, hash })
    }
}

#[cfg(test)]
mod tests;
