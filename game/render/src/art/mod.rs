//! A program's sprites, particle effects and colour grades, decoded once and then shared.
//!
//! A program is linked from *units*: the standard library, and then each package, which is a
//! compiled moveset. A colour grade is a lookup table that recolours the whole scene, and a burst
//! is one group of like particles in an effect.

mod atlas;
mod shades;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use atlas::{Atlas, AtlasRegion, DRAWN_PADDING};
use glam::Vec2;
use passframe_media::{
    Budget, Format, Image, Lut, MenuCels, MenuDetail, UnpackedCel, unpack_sheets,
};
use passframe_runtime::media::{Burst, Media};
use passframe_runtime::rig::{Outline, SheetColor, Sprite};
use passframe_runtime::{Kind, Program};
use shades::Slot;

use crate::error::{Error, Result};

/// The steps along each axis of a colour grade's lookup table (LUT). `grade.glsl` assumes this size.
pub(crate) const LUT_STEPS: u32 = 32;

/// The index of the standard library among a program's units.
pub(crate) const LIBRARY_UNIT: usize = 0;

/// The decoded images and particle effects of one program.
#[derive(Default)]
pub struct Art {
    atlas_pages: Vec<Arc<Image>>,
    /// The library's art comes first, and then each package's.
    units: Vec<UnitArt>,
}

/// The art of the library or of one package.
#[derive(Default)]
struct UnitArt {
    sheets: Vec<PackedSheet>,
    particle_effects: BTreeMap<String, Vec<Arc<Burst>>>,
    /// Every LUT has been resized to [`LUT_STEPS`].
    grades: BTreeMap<String, Arc<Lut>>,
}

/// A sprite sheet whose frames are in the atlas.
pub(crate) struct PackedSheet {
    /// A frame that is wholly transparent has no cel.
    pub(crate) frames: Vec<Option<PackedCel>>,
    /// The colours that palettes can change.
    pub(crate) colors: Vec<SheetColor>,
}

/// The visible part of one of a sprite's frames.
#[derive(Clone)]
pub(crate) struct PackedCel {
    pub(crate) region: AtlasRegion,
    /// The position of the region's top left corner in the untrimmed frame.
    pub(crate) offset: Vec2,
    /// The cel's palette, from slot 1 on.
    pub(crate) slots: Arc<[Slot]>,
}

impl Art {
    /// Decodes all of a program's art. This can fail even though the compiler checks a moveset's
    /// files, because a package may have come from anywhere.
    pub fn load(program: &Program) -> Result<Rc<Art>> {
        Art::from_media(program.media().iter().map(Arc::as_ref)).map(Rc::new)
    }

    /// Decodes only what a [`FighterPreview`](crate::FighterPreview) needs to show one fighter.
    pub fn load_for_menu(program: &Program, fighter: Kind, detail: MenuDetail) -> Result<Art> {
        let cels = MenuCels::of(program, &[fighter], detail);
        let units = 0..program.media().len();
        let media: Vec<_> = units.map(|unit| cels.extract(program, unit)).collect();
        Art::from_media(media.iter())
    }

    /// Decodes the media of each unit.
    fn from_media<'a>(unit_media: impl Iterator<Item = &'a Media>) -> Result<Art> {
        let mut atlas = Atlas::default();
        let mut units = Vec::new();
        for (unit, media) in unit_media.enumerate() {
            // Each unit has its own limit on how much may be decoded.
            let mut budget = Budget::default();
            let sheets = load_sheets(media, &mut atlas, &mut budget)?;
            let grades = load_grades(media, &mut budget)?;
            let particle_effects = load_particle_effects(media, unit);
            units.push(UnitArt { sheets, particle_effects, grades });
        }
        Ok(Art { atlas_pages: atlas.into_images(), units })
    }

    pub(crate) fn atlas_pages(&self) -> &[Arc<Image>] {
        &self.atlas_pages
    }

    pub(crate) fn sheet(&self, sprite: &Sprite) -> &PackedSheet {
        &self.units[sprite.unit].sheets[sprite.sheet as usize]
    }

    /// Finds a particle effect in a unit, or else in the library. An unknown name gives no bursts.
    pub(crate) fn particle_effect(&self, unit: usize, name: &str) -> &[Arc<Burst>] {
        let find_in = |unit: usize| self.units[unit].particle_effects.get(name);
        find_in(unit).or_else(|| find_in(LIBRARY_UNIT)).map_or(&[], Vec::as_slice)
    }

    /// Finds a colour grade in a unit, or else in the library.
    pub(crate) fn grade(&self, unit: usize, name: &str) -> Option<Arc<Lut>> {
        let find_in = |unit: usize| self.units[unit].grades.get(name);
        find_in(unit).or_else(|| find_in(LIBRARY_UNIT)).cloned()
    }
}

fn load_sheets(media: &Media, atlas: &mut Atlas, budget: &mut Budget) -> Result<Vec<PackedSheet>> {
    let unpacked_sheets = unpack_sheets(media, budget).map_err(Error::Image)?;
    // An image is packed once for each list of colours that it is used with. Every image was allocated
    // before the first is freed, so an address stands for one image.
    let mut packed_by_colors: HashMap<&[SheetColor], HashMap<*const Image, PackedCel>> =
        HashMap::new();
    let mut atlas_budget = Budget::default();
    let mut sheets = Vec::new();
    for (source, cels) in media.sheets.iter().zip(unpacked_sheets) {
        let packed_images = packed_by_colors.entry(&source.colors).or_default();
        let mut frames = Vec::new();
        for cel in cels {
            let Some(UnpackedCel { offset, image }) = cel else {
                frames.push(None);
                continue;
            };
            let address = Arc::as_ptr(&image);
            if let Entry::Vacant(entry) = packed_images.entry(address) {
                let charged = atlas_budget.spend_keeping(image.size);
                charged.map_err(|reason| Error::Image(format!("a sprite {reason}")))?;
                let (indexed, slots) = shades::index_pixels(&image, &source.colors);
                let region = atlas.insert(&indexed);
                entry.insert(PackedCel { region, offset, slots: slots.into() });
            }
            let offset = offset - DRAWN_PADDING;
            frames.push(Some(PackedCel { offset, ..packed_images[&address].clone() }));
        }
        sheets.push(PackedSheet { frames, colors: source.colors.clone() });
    }
    Ok(sheets)
}

fn load_grades(media: &Media, budget: &mut Budget) -> Result<BTreeMap<String, Arc<Lut>>> {
    let mut grades = BTreeMap::new();
    for (path, bytes) in &media.files {
        if let Some((Format::Lut, name)) = Format::from_path(path) {
            let lut = Lut::from_png(bytes, budget)
                .map_err(|reason| Error::Image(format!("`{}` {reason}", path.escape_debug())))?;
            grades.insert(name.into(), Arc::new(lut.resized(LUT_STEPS)));
        }
    }
    Ok(grades)
}

fn load_particle_effects(media: &Media, unit: usize) -> BTreeMap<String, Vec<Arc<Burst>>> {
    let mut effects = BTreeMap::new();
    for (name, bursts) in &media.particles {
        let bursts = bursts.iter().map(|burst| Arc::new(link_sprites(burst.clone(), unit)));
        effects.insert(name.clone(), bursts.collect());
    }
    effects
}

/// Points a burst's sprites at the unit that has their sheets, as the linker does for a rig's.
fn link_sprites(mut burst: Burst, unit: usize) -> Burst {
    for part in &mut burst.parts {
        if let Outline::Sprite(sprite) = &mut part.outline {
            sprite.unit = unit;
        }
    }
    burst
}
