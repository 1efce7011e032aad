//! Posing a rig at compile time, with the runtime's own linker and poses.

use glam::{Affine2, Vec2};
use passframe_runtime::bytecode::{Code, Home};
use passframe_runtime::media::Media;
use passframe_runtime::rig::{self as linked, Animation, Pose, RigSource};
use passframe_runtime::{Package, Program, Rect};

use super::{LimitExceeded, WorkBudget};
use crate::model::{Id, Model};
use crate::rig::sprite_folder::IDLE;
use crate::rig::{ROOT_INDEX, Rig};

/// A linked rig that has its bones and animations, but nothing to draw.
pub(super) struct Skeleton {
    program: Program,
    /// An index into the program's rigs.
    rig_index: usize,
    /// Whether the rig has a `sprites` block.
    is_made_of_sprites: bool,
}

/// How one figure's size differs from another's.
#[derive(Clone, Copy)]
pub(super) struct Proportions {
    /// How many times as tall the figure is.
    pub(super) scale: f32,
    /// How much farther the figure reaches backward and forward than the other would at that height.
    extra_reach: [f32; 2],
    /// Half of the other figure's width.
    half_width: f32,
}

impl Proportions {
    pub(super) const SAME: Proportions =
        Proportions { scale: 1.0, extra_reach: [0.0; 2], half_width: 1.0 };

    /// Converts a point on the other figure to the matching point on this one. A point that was
    /// outside that figure stays outside this one.
    pub(super) fn convert(self, point: Vec2) -> Vec2 {
        let [backward, forward] = self.extra_reach;
        let outwardness = (point.x / self.half_width).clamp(-1.0, 1.0);
        let extra = outwardness * if point.x < 0.0 { backward } else { forward };
        point * self.scale + Vec2::X * extra
    }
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
        Ok(Skeleton {
            program,
            rig_index,
            is_made_of_sprites: !model[rig].sprite_animations.is_empty(),
        })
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

    /// Compares this figure's size with that of the one whose moves it inherits. Only a figure of
    /// sprites is measured, since the author of any other has placed its bones and hitboxes by eye.
    pub(super) fn proportions_to(&self, original: &Skeleton) -> Proportions {
        let bounds = self.standing_bounds().zip(original.standing_bounds());
        let Some((own, other)) = bounds.filter(|_| self.is_made_of_sprites) else {
            return Proportions::SAME;
        };
        let scale = own.max.y / other.max.y;
        let backward = (other.min.x * scale - own.min.x).max(0.0);
        let forward = (own.max.x - other.max.x * scale).max(0.0);
        Proportions { scale, extra_reach: [backward, forward], half_width: other.size().x / 2.0 }
    }

    /// Returns the bounds of the hurtboxes as the figure stands idle, if they rise above its feet.
    fn standing_bounds(&self) -> Option<Rect> {
        let rig = self.rig();
        let idle = self.animation(IDLE);
        let pose = Pose::new(rig, idle, 1.0, Affine2::IDENTITY);
        let mut circles = Vec::new();
        for bone in 0..rig.bones.len() {
            for hurtbox in rig.hurtboxes(bone, idle, 1.0) {
                for end in [hurtbox.from, hurtbox.to] {
                    let centre = pose.bone(bone).transform_point2(end);
                    circles.push(Rect { min: centre, max: centre }.expanded(hurtbox.radius));
                }
            }
        }
        circles
            .into_iter()
            .reduce(Rect::union)
            .filter(|bounds| bounds.max.y >= 1.0 && bounds.size().x >= 1.0)
    }

    pub(super) fn rest_transform(&self, bone: &str) -> Affine2 {
        self.transform(bone, None, 1)
    }
}
