//! Format version 1 of a replay. These types are frozen: see [`passframe_runtime::format`].

use passframe_runtime::format::Upgrade;
use passframe_runtime::format::v1::config::{Input, MatchConfig};
use serde::Deserialize;

use super::Contents;

#[derive(Deserialize)]
struct Body {
    /// A [`Setup`], as JSON.
    setup: String,
    packages: Vec<Vec<u8>>,
    inputs: Vec<Input>,
    checks: Vec<u16>,
    hash: u64,
}

#[derive(Deserialize)]
struct Setup {
    config: MatchConfig,
    stage_title: String,
    levels: Vec<Option<u8>>,
}

pub(super) fn decode(body: &[u8]) -> Option<Contents> {
    let Body { setup, packages, inputs, checks, hash } = postcard::from_bytes(body).ok()?;
    let Setup { config, stage_title, levels } = serde_json::from_str(&setup).ok()?;
    let setup = super::Setup { config: config.upgrade(), stage_title, levels };
    Some(Contents { setup, packages, inputs: inputs.upgrade(), checks, hash })
}
