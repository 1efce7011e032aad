//! The sounds, grades, particles and bones that a package's code names.
//!
//! A value of one of these types can only start as a constant, since a script cannot build one from
//! a string. So whatever variables it passes through, it is among the constants that are emitted.

use std::collections::BTreeSet;

use passframe_runtime::bytecode::Type;
use passframe_runtime::well_known::{EVENT_PARTICLES, EVENT_SOUNDS, PORTRAIT_BONE};

use crate::model::{AssetKind, Ty};

#[derive(Clone, Debug, Default)]
pub(crate) struct UsedAssets(BTreeSet<(AssetKind, String)>);

impl UsedAssets {
    /// Lists the assets that the game asks a moveset for by itself.
    pub(crate) fn required_by_game() -> UsedAssets {
        let sounds = EVENT_SOUNDS.iter().map(|&name| (AssetKind::Sound, name.into()));
        let particles = EVENT_PARTICLES.iter().map(|&name| (AssetKind::Particle, name.into()));
        UsedAssets(
            sounds.chain(particles).chain([(AssetKind::Bone, PORTRAIT_BONE.into())]).collect(),
        )
    }

    /// Notes a name that is a constant of this type, or an item of one.
    pub(super) fn note(&mut self, ty: &Ty, name: &str) {
        let art = match ty.runtime_type() {
            Type::Sound => AssetKind::Sound,
            Type::Grade => AssetKind::Grade,
            Type::Particle => AssetKind::Particle,
            Type::Bone => AssetKind::Bone,
            _ => return,
        };
        self.0.insert((art, name.into()));
    }

    pub(crate) fn extend(&mut self, other: &UsedAssets) {
        self.0.extend(other.0.iter().cloned());
    }

    pub(crate) fn contains(&self, art: AssetKind, name: &str) -> bool {
        self.0.contains(&(art, name.into()))
    }
}
