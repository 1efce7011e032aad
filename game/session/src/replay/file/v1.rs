//! Format version 1 of a replay. These types are frozen: see [`passframe_runtime::format`].

use passframe_runtime::format::Upgrade;
use passframe_runtime::format::v1::config::{Input, MatchConfig};
use serde::Deserialize;

use super::Contents;

#[derive(Deserialize)]
struct Body {
    /// A [`StoredSetup`], as JSON.
    setup_json: String,
    packages: Vec<Vec<u8>>,
    inputs: Vec<Input>,
    checksums: Vec<u16>,
    hash: u64,
}

#[derive(Deserialize)]
struct StoredSetup {
    config: MatchConfig,
    stage_title: String,
    #[serde(rename = "levels")]
    cpu_levels: Vec<Option<u8>>,
}

/// Decodes a decompressed body, and upgrades it to today's types.
pub(super) fn decode_body(body: &[u8]) -> Option<Contents> {
    super::check_leading_lengths(body)?;
    let Body { setup_json, packages, inputs, checksums, hash } = postcard::from_bytes(body).ok()?;
    let StoredSetup { config, stage_title, cpu_levels } = serde_json::from_str(&setup_json).ok()?;
    let setup = super::StoredSetup { config: config.upgrade(), stage_title, cpu_levels };
    Some(Contents {
        setup,
        packages,
        inputs: inputs.upgrade(),
        checksums,
        hash,
        result: None,
        shared_files: Vec::new(),
    })
}
