//! A program's sprites, particles and grades, decoded once and shared by all that use them.

use std::collections::BTreeMap;
use std::rc::Rc;

use passframe_media::{Budget, Format, Lut, SpriteSheet};
use passframe_runtime::Program;
use passframe_runtime::media::Burst;
use passframe_runtime::rig::{Outline, Sprite};

use super::atlas::{Atlas, Packed};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Art {
    pub(super) atlas: Atlas,
    /// The library's, and then each package's.
    units: Vec<Unit>,
}

#[derive(Default)]
struct Unit {
    sheets: Vec<Frames>,
    particles: BTreeMap<String, Vec<Rc<Burst>>>,
    /// All of 32 steps.
    grades: BTreeMap<String, Rc<Lut>>,
}

pub(super) struct Frames {
    pub(super) packed: Vec<Option<Packed>>,
    /// The rig's names for the colours that palettes can change.
    pub(super) colors: Vec<String>,
}

impl Art {
    /// The compiler has checked a moveset's files, but a package may have come from anywhere.
    pub fn load(program: &Program) -> Result<Rc<Art>> {
        let mut art = Art::default();
        for (index, media) in program.media().iter().enumerate() {
            let (mut unit, mut budget) = (Unit::default(), Budget::default());
            for source in &media.sheets {
                let files = source.files.iter().map(|name| (&name[..], &media.files[name][..]));
                let sheet =
                    SpriteSheet::read(files, source.cell, &mut budget).map_err(Error::Image)?;
                let (values, colors): (Vec<_>, _) = source.colors.iter().cloned().unzip();
                unit.sheets.push(Frames { packed: art.atlas.add(&sheet.frames, &values), colors });
            }
            for (file, bytes) in &media.files {
                if let Some((Format::Lut, name)) = Format::from_path(file) {
                    let lut = Lut::from_png(bytes, &mut budget)
                        .map_err(|why| Error::Image(format!("`{}` {why}", file.escape_debug())))?;
                    unit.grades.insert(name.into(), Rc::new(lut.resized(32)));
                }
            }
            for (name, bursts) in &media.particles {
                let bursts = bursts.iter().map(|burst| Rc::new(placed(burst.clone(), index)));
                unit.particles.insert(name.clone(), bursts.collect());
            }
            art.units.push(unit);
        }
        Ok(Rc::new(art))
    }

    pub(super) fn frames(&self, sprite: &Sprite) -> &Frames {
        &self.units[sprite.unit].sheets[sprite.sheet as usize]
    }

    /// A unit's own comes before the library's.
    pub(super) fn particle(&self, unit: usize, name: &str) -> &[Rc<Burst>] {
        [unit, 0]
            .iter()
            .find_map(|&unit| self.units[unit].particles.get(name))
            .map_or(&[], |all| all)
    }

    pub(super) fn grade(&self, unit: usize, name: &str) -> Option<Rc<Lut>> {
        [unit, 0].iter().find_map(|&unit| self.units[unit].grades.get(name)).cloned()
    }
}

fn placed(mut burst: Burst, unit: usize) -> Burst {
    for part in &mut burst.parts {
        if let Outline::Sprite(sprite) = &mut part.outline {
            sprite.unit = unit;
        }
    }
    burst
}
