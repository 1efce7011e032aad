//! What players send each other: packages and stages, each named by the hash of its bytes.

use std::fmt;
use std::sync::Arc;

use passframe_runtime::{Package, Stage};
use passframe_session::Fighter;
use passframe_session::load::{LoadedMoveset, link};
use serde::{Deserialize, Serialize};

use super::tidy;

/// Of a package, and likewise a stage.
pub(super) const MOST_BYTES: usize = passframe_runtime::limits::PACKAGE_BYTES;

/// SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Digest(pub(super) [u8; 32]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Sort {
    Package,
    /// As JSON, like the one in a replay.
    Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Parcel {
    pub(super) digest: Digest,
    pub(super) bytes: usize,
    pub(super) sort: Sort,
}

/// What was in a parcel. It has passed every check.
pub(super) enum Goods {
    Fighters(Vec<Fighter>),
    Stage(Box<Stage>),
}

impl Digest {
    pub(super) fn of(bytes: &[u8]) -> Digest {
        let digest = ring::digest::digest(&ring::digest::SHA256, bytes);
        Digest(digest.as_ref().try_into().expect("SHA-256 has 32 bytes"))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        data_encoding::HEXLOWER.encode_display(&self.0).fmt(f)
    }
}

impl Parcel {
    pub(super) fn of(sort: Sort, bytes: &[u8]) -> Parcel {
        Parcel { digest: Digest::of(bytes), bytes: bytes.len(), sort }
    }

    /// The error is a clause.
    pub(super) fn open(self, bytes: &[u8]) -> Result<Goods, String> {
        if bytes.len() < self.bytes {
            return Err("it was cut short".into());
        } else if Digest::of(bytes) != self.digest {
            return Err("it was altered: it does not have the hash that names it".into());
        }
        match self.sort {
            Sort::Package => fighters(bytes).map(Goods::Fighters),
            Sort::Stage => stage(bytes).map(Goods::Stage),
        }
        .map_err(|why| tidy(&why))
    }
}

fn fighters(bytes: &[u8]) -> Result<Vec<Fighter>, String> {
    let package = Arc::new(Package::from_bytes(bytes).map_err(|error| error.to_string())?);
    let loaded = LoadedMoveset { name: "the package".into(), package, warnings: 0, path: None };
    // Images and sounds have their limits once unpacked, which is only known by unpacking them.
    let unpacked = link(&[&loaded]).and_then(|program| {
        passframe_session::load::verify_media(&program)?;
        Ok(Fighter::list_all(&loaded, &program))
    });
    let fighters = unpacked.map_err(|failure| failure.to_string())?;
    match fighters.iter().all(|fighter| tidy(&fighter.title) == fighter.title) {
        true => Ok(fighters),
        false => Err("a fighter's name cannot be shown".into()),
    }
}

fn stage(bytes: &[u8]) -> Result<Box<Stage>, String> {
    let stage: Box<Stage> = serde_json::from_slice(bytes).map_err(|_| "it is not a stage")?;
    let problem = passframe_stages::limit_violation(&stage);
    let problem = problem.or(stage.level.as_ref().map(|_| "it is a level"));
    problem.map_or(Ok(stage), |problem| Err(problem.into()))
}
