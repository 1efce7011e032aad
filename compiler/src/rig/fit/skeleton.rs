//! Posing a rig at compile time, with the runtime's own linker and poses.

use glam::Affine2;
use passframe_runtime::bytecode::{Code, Home};
use passframe_runtime::media::Media;
use passframe_runtime::rig::{self as linked, Animation, Pose, RigSource};
use passframe_runtime::{Package, Program};

use super::{Budget, PastLimit};
use crate::model::{Id, Model};
use crate::rig::Rig;

/// A linked rig with its bones and animations, but nothing to draw.
pub(super) struct Skeleton {
    program: Program,
    /// An index into the program's rigs.
    index: usize,
}

impl Skeleton {
    /// Links a rig and its bases, with `addition` laid over them.
    pub(super) fn link(
        model: &Model,
        rig: Id<Rig>,
        addition: Option<&RigSource>,
        budget: &mut Budget,
    ) -> Result<Skeleton, PastLimit> {
        let mut sources = Vec::from_iter(addition.cloned());
        sources.extend(model.rig_lineage(rig).map(|rig| model[rig].source.clone()));
        sources.reverse();
        for source in &mut sources {
            // Each base is in the same package here, and comes just before its heir.
            if let Some((home, _)) = &mut source.base {
                *home = Home::Own;
            }
            for bone in &mut source.bones {
                bone.parts.clear();
                bone.looks.clear();
            }
            budget.spend(source.animations.iter().map(|it| 1 + it.tracks.len()).sum())?;
        }
        let index = sources.len() - 1;
        let package = Package::new(Code::default(), sources, Vec::new(), Media::default());
        let program = Program::link(&package.map_err(|_| PastLimit)?, []).map_err(|_| PastLimit)?;
        Ok(Skeleton { program, index })
    }

    pub(super) fn rig(&self) -> &linked::Rig {
        &self.program.rigs()[self.index]
    }

    /// The names of its bones, in order of index.
    pub(super) fn bone_names(&self) -> impl Iterator<Item = &str> {
        self.rig().bones.iter().map(|bone| self.program.name(bone.name))
    }

    pub(super) fn animation(&self, name: &str) -> Option<&Animation> {
        Some(&self.rig().animations[self.rig().animation_index(name)?])
    }

    /// From a bone's space to the entity's, on a frame of an animation or else at rest. A bone that
    /// the rig lacks is at the feet.
    pub(super) fn transform(
        &self,
        bone: &str,
        animation: Option<&Animation>,
        frame: u32,
    ) -> Affine2 {
        let pose = Pose::new(self.rig(), animation, frame as f32, Affine2::IDENTITY);
        pose.bone(self.bone_names().position(|name| name == bone).unwrap_or(0))
    }
}
