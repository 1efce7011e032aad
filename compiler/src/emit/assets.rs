//! Tracks the sounds, grades (colour look-up tables), particles and bones that a package's code
//! names.
//!
//! A value of one of these types can only start as a constant, since a script cannot build one from
//! a string. So whatever variables it passes through, it is among the constants that are emitted.

use std::collections::BTreeSet;

use passframe_runtime::bytecode::Type;
use passframe_runtime::well_known::{EVENT_PARTICLES, EVENT_SOUNDS, PORTRAIT_BONE, VICTORY_THEME};

use crate::model::{AssetKind, Ty};

/// A set of assets that can be asked for during play, and so must stay in the package.
#[derive(Clone, Debug, Default)]
pub(crate) struct UsedAssets {
    names: BTreeSet<(AssetKind, String)>,
}

impl UsedAssets {
    /// Returns the assets that the game itself asks any moveset for.
    pub(crate) fn required_by_game() -> UsedAssets {
        let mut names = BTreeSet::from([(AssetKind::Bone, PORTRAIT_BONE.into())]);
        names.insert((AssetKind::Sound, VICTORY_THEME.into()));
        names.extend(EVENT_SOUNDS.iter().map(|&name| (AssetKind::Sound, name.into())));
        names.extend(EVENT_PARTICLES.iter().map(|&name| (AssetKind::Particle, name.into())));
        UsedAssets { names }
    }

    /// Records a name in a constant of type `ty`, if that is an asset type or an array of one.
    pub(super) fn record(&mut self, ty: &Ty, name: &str) {
        let kind = match ty.runtime_type() {
            Type::Sound => AssetKind::Sound,
            Type::Grade => AssetKind::Grade,
            Type::Particle => AssetKind::Particle,
            Type::Bone => AssetKind::Bone,
            _ => return,
        };
        self.names.insert((kind, name.into()));
    }

    pub(crate) fn extend(&mut self, other: &UsedAssets) {
        self.names.extend(other.names.iter().cloned());
    }

    pub(crate) fn contains(&self, kind: AssetKind, name: &str) -> bool {
        self.names.contains(&(kind, name.into()))
    }
}
