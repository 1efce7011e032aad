//! Posing a rig at compile time, with the runtime's own linker and poses.

use glam::Affine2;
use passframe_runtime::bytecode::{Code, Home};
use passframe_runtime::media::Media;
use passframe_runtime::rig::{self as linked, Animation, Pose, RigSource};
use passframe_runtime::{Package, Program};

use super::{LimitExceeded, WorkBudget};
use crate::model::{Id, Model};
use crate::rig::{ROOT_INDEX, Rig};

/// A linked rig that has its bones and animations, but nothing to draw.
pub(super) struct Skeleton {
    program: Program,
    /// An index into the program's rigs.
    rig_index: usize,
}

impl Skeleton {
    /// Links a rig and its bases. With an `heir` that builds on the rig, the result is the heir.
    pub(super) fn link(
        model: &Model,
        rig: Id<Rig>,
        heir: Option<&RigSource>,
        budget: &mut WorkBudget,
    ) -> Result<Skeleton, LimitExceeded> {
        let mut sources: Vec<_> =
            model.rig_inheritance_chain(rig).map(|rig| model[rig].source.clone()).collect();
        sources.reverse();
        if let Some(heir) = heir {
            sources.push(heir.clone());
        }
        for source in &mut sources {
            // Each base is in the same package here, and comes just before its heir.
            if let Some((home, _)) = &mut source.base {
                *home = Home::Own;
            }
            for bone in &mut source.bones {
                bone.parts.clear();
                bone.looks.clear();
            }
            budget.spend(
                source.animations.iter().map(|animation| 1 + animation.tracks.len()).sum(),
            )?;
        }
        let rig_index = sources.len() - 1;
        let package = Package::new(Code::default(), sources, Vec::new(), Media::default())
            .map_err(|_| LimitExceeded)?;
        // The package is linked alone, in the place of the library.
        let program = Program::link(&package, []).map_err(|_| LimitExceeded)?;
        Ok(Skeleton { program, rig_index })
    }

    pub(super) fn rig(&self) -> &linked::Rig {
        &self.program.rigs()[self.rig_index]
    }

    /// Lists the names of the bones, in order of index.
    pub(super) fn bone_names(&self) -> impl Iterator<Item = &str> {
        self.rig().bones.iter().map(|bone| self.program.name(bone.name))
    }

    pub(super) fn animation(&self, name: &str) -> Option<&Animation> {
        let index = self.rig().animation_index(name)?;
        Some(&self.rig().animations[index])
    }

    /// Returns the transform from a bone's space to the entity's, on a frame of an animation or,
    /// with none, at rest. A bone that the rig lacks is taken to be the root, at the feet.
    pub(super) fn transform(
        &self,
        bone: &str,
        animation: Option<&Animation>,
        frame: u32,
    ) -> Affine2 {
        let bone_index = self.bone_names().position(|name| name == bone).unwrap_or(ROOT_INDEX);
        Pose::new(self.rig(), animation, frame as f32, Affine2::IDENTITY).bone(bone_index)
    }

    pub(super) fn rest_transform(&self, bone: &str) -> Affine2 {
        self.transform(bone, None, 1)
    }
}
