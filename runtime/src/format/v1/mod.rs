//! Format version 1 of packages (compiled movesets), and of the configuration and inputs in a
//! replay.
//!
//! `code`, `rig` and `media` have the types of a package's sections, and `config` has a replay's.
//! `defaults` lists the values that the release gave to whatever an author left out.

pub mod code;
pub mod config;
mod defaults;
pub mod media;
pub mod rig;

use super::Upgrade;
use crate::package::Sections;
use crate::{Package, PackageError};

/// Decodes the sections of a version 1 package, and upgrades them to today's types.
pub(crate) fn read_package(sections: &Sections) -> Result<Package, PackageError> {
    let mut code = sections.decode::<code::Code>("code")?.upgrade();
    defaults::DEFAULTS.preserve_in(&mut code);
    let rigs = sections.decode::<Vec<rig::RigSource>>("rigs")?.upgrade();
    let docs = sections.decode::<Vec<code::Doc>>("docs")?.upgrade();
    let media = sections.decode::<media::Media>("media")?.upgrade();
    Package::new(code, rigs, docs, media)
}
