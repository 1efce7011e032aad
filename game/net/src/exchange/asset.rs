//! The assets that players send each other, which are packages (compiled movesets) and stages. Each
//! is identified by the digest of its bytes, and is validated before it is used.

use std::sync::Arc;

use passframe_runtime::limits::PACKAGE_BYTES;
use passframe_runtime::{Package, Stage};
use passframe_session::Fighter;
use passframe_session::load::{LoadedMoveset, link, verify_media};
use passframe_session::mode::ModeInfo;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::text::sanitize;

/// The size limit of an asset. A stage has the same limit as a package.
pub(crate) const MAX_ASSET_BYTES: usize = PACKAGE_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum AssetKind {
    /// A compiled moveset, which may hold several fighters.
    Package,
    /// A stage as JSON, in the same form as in a replay.
    Stage,
}

/// Identifies an asset by its content. A peer's reference is only a claim until the bytes arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct AssetRef {
    pub(crate) digest: Digest,
    /// The asset's size in bytes.
    pub(crate) size: usize,
    pub(crate) kind: AssetKind,
}

/// Identifies one fighter in a package.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FighterRef {
    pub(crate) package: AssetRef,
    /// The name of the fighter's entity.
    pub title: String,
}

/// The decoded content of an asset that has passed every check.
pub(crate) enum AssetContent {
    Fighters(Vec<Fighter>),
    Stage(Box<Stage>),
}

impl AssetKind {
    /// What messages to the player call an asset of this kind.
    pub(super) fn noun(self) -> &'static str {
        match self {
            AssetKind::Package => "fighter",
            AssetKind::Stage => "stage",
        }
    }
}

impl AssetRef {
    pub(crate) fn of(kind: AssetKind, bytes: &[u8]) -> AssetRef {
        AssetRef { digest: Digest::of(bytes), size: bytes.len(), kind }
    }

    /// Checks that the bytes are this asset, and then decodes and validates them. The error is a
    /// clause for the player.
    pub(crate) fn decode(self, bytes: &[u8]) -> Result<AssetContent, String> {
        if bytes.len() < self.size {
            return Err("it was cut short".into());
        }
        if Digest::of(bytes) != self.digest {
            return Err("it was altered: it does not have the hash that names it".into());
        }
        let content = match self.kind {
            AssetKind::Package => decode_fighters(bytes).map(AssetContent::Fighters),
            AssetKind::Stage => decode_stage(bytes).map(AssetContent::Stage),
        };
        // An error may quote text from the asset.
        content.map_err(|reason| sanitize(&reason))
    }
}

fn decode_fighters(bytes: &[u8]) -> Result<Vec<Fighter>, String> {
    let package = Arc::new(Package::from_bytes(bytes).map_err(|error| error.to_string())?);
    let moveset = LoadedMoveset::from_package("the package", package);
    let program = link(&[&moveset]).map_err(|error| error.to_string())?;
    // The limits on images and sounds are on their decoded sizes, so each must be decoded.
    verify_media(&program).map_err(|error| error.to_string())?;
    let fighters = Fighter::list_all(&moveset, &program);
    // The lobby sanitises each title and finds fighters by it, so sanitising must not change one.
    if fighters.iter().any(|fighter| sanitize(&fighter.title) != fighter.title) {
        return Err("a fighter's name cannot be shown".into());
    }
    Ok(fighters)
}

fn decode_stage(bytes: &[u8]) -> Result<Box<Stage>, String> {
    let stage: Box<Stage> = serde_json::from_slice(bytes).map_err(|_| "it is not a stage")?;
    if let Some(violation) = passframe_stages::limit_violation(&stage) {
        return Err(violation.into());
    }
    let mode = ModeInfo::of(stage.mode());
    if !mode.is_playable_online {
        return Err(format!("it is a {}", mode.stage_noun));
    }
    Ok(stage)
}
