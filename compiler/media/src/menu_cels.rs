//! Picking out the few cels that a menu shows of a fighter, so that the rest need not be loaded.
//!
//! A program is linked from *units*: the standard library, and then each package, which is a compiled
//! moveset.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::media::Media;
use passframe_runtime::rig::{
    Animation, Appearance, Outline, Rig, SheetLayout, SheetSource, Sprite, frame_index,
};
use passframe_runtime::{Kind, Program, well_known};

/// An animation's frames count from 1.
const FIRST_FRAME: u32 = 1;

/// How much of a fighter a menu shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuDetail {
    /// One still picture.
    Portrait,
    /// That picture, and the idle and victory animations.
    Animated,
}

/// The cels that a menu can show of some fighters, in any of their costumes.
#[derive(Default)]
pub struct MenuCels {
    /// The indices of the shown frames, for each unit and index of a sheet in it.
    frames: BTreeMap<(usize, usize), BTreeSet<usize>>,
}

impl MenuCels {
    pub fn of(program: &Program, fighters: &[Kind], detail: MenuDetail) -> MenuCels {
        let mut cels = MenuCels::default();
        for &kind in fighters {
            cels.add_portrait(program, kind);
            if detail == MenuDetail::Animated {
                cels.add_subaction(program, kind, well_known::IDLE);
                cels.add_subaction(program, kind, well_known::VICTORY);
            }
        }
        cels
    }

    /// Adds each picture that can serve as the portrait.
    fn add_portrait(&mut self, program: &Program, kind: Kind) {
        let rig = program.rig(kind);
        let named = |name| rig.animation_index(name).map(|index| &*rig.animations[index]);
        let picture = named(well_known::PORTRAIT).or(named(well_known::ICON));
        let rest_pose = None;
        for animation in [picture, program.animation(kind, well_known::IDLE), rest_pose] {
            self.add_frame(program, rig, animation, FIRST_FRAME);
        }
    }

    fn add_subaction(&mut self, program: &Program, kind: Kind, subaction: &str) {
        let Some(animation) = program.animation(kind, subaction) else { return };
        for frame in FIRST_FRAME..=animation.frames {
            self.add_frame(program, program.rig(kind), Some(animation), frame);
        }
    }

    fn add_frame(
        &mut self,
        program: &Program,
        rig: &Rig,
        animation: Option<&Animation>,
        frame: u32,
    ) {
        let appearance = Appearance::new(rig, animation, frame as f32);
        let plain_costume = None;
        for costume in rig.costumes().map(Some).chain([plain_costume]) {
            for (bone, appearance) in rig.bones.iter().zip(&appearance.bones) {
                for part in bone.parts(program, appearance.look, costume) {
                    if let Outline::Sprite(sprite) = &part.outline {
                        self.add_cel(program, sprite, appearance.frame);
                    }
                }
            }
        }
    }

    fn add_cel(&mut self, program: &Program, sprite: &Sprite, sprite_frame: f32) {
        let sheet_index = sprite.sheet as usize;
        let frames = self.frames.entry((sprite.unit, sheet_index)).or_default();
        let sheet = &program.media()[sprite.unit].sheets[sheet_index];
        if let SheetLayout::Trimmed { cels } = &sheet.layout {
            frames.insert(frame_index(sprite_frame, cels.len()));
        }
    }

    /// Copies a unit's media with every other cel made clear, and with no sounds or effects. Each
    /// sheet and each frame keeps its index.
    pub fn extract(&self, program: &Program, unit: usize) -> Media {
        let media = &program.media()[unit];
        let mut extracted = Media::default();
        for (index, sheet) in media.sheets.iter().enumerate() {
            let sheet = match self.frames.get(&(unit, index)) {
                Some(frames) => keep_frames(sheet, frames),
                None => clear_sheet(),
            };
            for name in &sheet.files {
                extracted.files.entry(name.clone()).or_insert_with(|| media.files[name].clone());
            }
            extracted.sheets.push(sheet);
        }
        extracted
    }
}

fn clear_sheet() -> SheetSource {
    let layout = SheetLayout::Trimmed { cels: vec![None] };
    SheetSource { files: Vec::new(), layout, colors: Vec::new() }
}

/// Copies a sheet with only some of its frames, and only the files that those are in.
fn keep_frames(sheet: &SheetSource, frames: &BTreeSet<usize>) -> SheetSource {
    // A grid's frames are not known until it is decoded, so it is kept whole.
    let SheetLayout::Trimmed { cels } = &sheet.layout else { return sheet.clone() };
    let mut files: Vec<String> = Vec::new();
    let mut kept_cels = vec![None; cels.len()];
    for &frame in frames {
        let Some(mut cel) = cels[frame] else { continue };
        let name = &sheet.files[cel.file as usize];
        let file_index = files.iter().position(|file| file == name).unwrap_or(files.len());
        if file_index == files.len() {
            files.push(name.clone());
        }
        cel.file = file_index as u32;
        kept_cels[frame] = Some(cel);
    }
    let layout = SheetLayout::Trimmed { cels: kept_cels };
    SheetSource { files, layout, colors: sheet.colors.clone() }
}
