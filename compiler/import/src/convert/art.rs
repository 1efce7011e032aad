//! The new moveset's art: its image files, and the `sprites` block and particles that use them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use glam::DVec2;

use super::masks::aligned_mask;
use super::sprites::Sprite;
use super::units::DISTANCE_SCALE;
use crate::rivals::CharacterFiles;
use crate::text::{UniqueNames, call, list, number, point, snake_case};

/// The folder of the files that animations are made from.
const SPRITES_FOLDER: &str = "sprites";
const EFFECTS_FOLDER: &str = "effects";
/// The folder of the images that nothing uses yet.
const SPARE_FOLDER: &str = "spare";

/// One `animation` line of the `sprites` block.
pub(super) struct Animation<'a> {
    pub(super) name: String,
    pub(super) sprite: Rc<Sprite<'a>>,
    /// The sprite's pictures to play, counting from 0.
    pub(super) pictures: Vec<u32>,
    /// How long each cel lasts, or how long all do. With none, the art is stretched to its move.
    pub(super) ticks: Vec<f64>,
    pub(super) origin: DVec2,
    pub(super) mask: Option<Rc<Sprite<'a>>>,
    /// Any other arguments, as they are written.
    pub(super) arguments: Vec<String>,
    /// The `hurtbox` lines in the animation's braces.
    pub(super) hurtboxes: String,
}

impl<'a> Animation<'a> {
    /// Makes an animation of all of a sprite's pictures.
    pub(super) fn new(name: &str, sprite: Rc<Sprite<'a>>) -> Animation<'a> {
        Animation {
            name: name.into(),
            pictures: (0..sprite.picture_count()).collect(),
            ticks: Vec::new(),
            origin: sprite.origin_or_bottom(),
            mask: None,
            arguments: Vec::new(),
            hurtboxes: String::new(),
            sprite,
        }
    }
}

/// Where one of the character's sprites is in the new moveset.
struct PlacedSprite {
    file_name: String,
    /// The sprite that has been saved as this one's mask.
    mask: Option<String>,
}

pub(super) struct Art {
    /// The size of one of the character's pixels in Rivals' pixels, which is 1 or 2.
    pixel_size: u32,
    /// The origin of the animations that give none.
    usual_origin: DVec2,
    /// The lines in the braces of the `sprites` block.
    lines: String,
    particles: BTreeMap<String, String>,
    placed: BTreeMap<String, PlacedSprite>,
    /// The character's paths of the images that have been used.
    used_paths: BTreeSet<String>,
    files: Vec<(String, Vec<u8>)>,
}

impl Art {
    pub(super) fn new(has_small_sprites: bool, usual_origin: DVec2) -> Art {
        Art {
            pixel_size: if has_small_sprites { 2 } else { 1 },
            usual_origin,
            lines: String::new(),
            particles: BTreeMap::new(),
            placed: BTreeMap::new(),
            used_paths: BTreeSet::new(),
            files: Vec::new(),
        }
    }

    /// Returns the size of one of the character's pixels in art pixels.
    pub(super) fn scale(&self) -> f64 {
        f64::from(self.pixel_size) * DISTANCE_SCALE
    }

    /// Adds source text, such as a comment, to the `sprites` block.
    pub(super) fn add_lines(&mut self, lines: &str) {
        self.lines += lines;
    }

    pub(super) fn mark_as_used(&mut self, sprite: &Sprite) {
        self.used_paths.insert(sprite.file.path.clone());
    }

    fn add_file(&mut self, folder: &str, file_name: &str, bytes: Vec<u8>) {
        self.files.push((format!("{folder}/{file_name}"), bytes));
    }

    /// Saves a portrait or an icon, which needs no line.
    pub(super) fn add_picture(&mut self, name: &str, sprite: &Sprite) {
        self.mark_as_used(sprite);
        self.add_file(SPRITES_FOLDER, &format!("{name}.png"), sprite.png.to_vec());
    }

    /// Saves an animation's sprite and mask under its name, unless an earlier animation has saved
    /// them. Returns the arguments that name those files.
    fn place_files(&mut self, animation: &Animation) -> Vec<String> {
        let Animation { name, sprite, mask, .. } = animation;
        let mask_name = mask.as_ref().map(|mask| mask.name.clone());
        let mut arguments = Vec::new();
        let earlier = self.placed.get(&sprite.name);
        let has_mask_already = earlier.is_some_and(|earlier| earlier.mask == mask_name);
        if let Some(earlier) = earlier {
            arguments.push(format!("\"{}\"", earlier.file_name));
        } else {
            let file_name = sprite.strip_name(name);
            self.mark_as_used(sprite);
            self.add_file(SPRITES_FOLDER, &file_name, sprite.png.to_vec());
            self.placed.insert(sprite.name.clone(), PlacedSprite { file_name, mask: mask_name });
        }
        if let Some(mask) = mask.as_ref().filter(|_| !has_mask_already) {
            let (png, count) = aligned_mask(mask, sprite, self.pixel_size);
            let file_name = format!("{name}_hurt_strip{count}.png");
            self.mark_as_used(mask);
            self.add_file(SPRITES_FOLDER, &file_name, png);
            if !arguments.is_empty() {
                arguments.push(format!("mask: \"{file_name}\""));
            }
        }
        arguments
    }

    pub(super) fn add_animation(&mut self, animation: Animation) {
        let mut arguments = self.place_files(&animation);
        let Animation { name, sprite, pictures, ticks, origin, hurtboxes, .. } = animation;
        if origin != self.usual_origin {
            arguments.push(format!("origin: {}", point(origin)));
        }
        if !pictures.iter().copied().eq(0..sprite.picture_count()) {
            // Rivals wraps round to a sprite's first picture when a window asks for too many.
            let cels = pictures.iter().map(|picture| picture % sprite.picture_count() + 1);
            arguments.push(format!("cels: [{}]", list(cels)));
        }
        match ticks.as_slice() {
            [] => {}
            [first, rest @ ..] if rest.iter().all(|other| other == first) => {
                arguments.push(format!("ticks: {}", number(*first)));
            }
            _ => arguments.push(format!("ticks: [{}]", list(ticks.iter().copied().map(number)))),
        }
        arguments.extend(animation.arguments);
        if arguments.is_empty() && hurtboxes.is_empty() {
            return;
        }

        let header = format!("animation {name}");
        self.lines += &if arguments.is_empty() { header } else { call(&header, &arguments) };
        if !hurtboxes.is_empty() {
            self.lines += &format!(" {{\n{hurtboxes}}}");
        }
        self.lines += "\n";
    }

    /// Declares a particle that plays a sprite once, and returns the particle's name.
    pub(super) fn add_hit_effect(&mut self, sprite: &Sprite, ticks: f64) -> String {
        /// The longest life that a particle can have.
        const LONGEST_TICKS: f64 = 600.0;
        let name =
            format!("hit_{}_effect", snake_case(&sprite.name)).replacen("hit_hit_", "hit_", 1);
        if !self.particles.contains_key(&name) {
            let file_name = sprite.strip_name(&name);
            let cell = point(sprite.size());
            let origin = point(sprite.origin_or_middle());
            let life = ticks.round().clamp(1.0, LONGEST_TICKS);
            let declaration = format!(
                "particle {name} {{\nburst(life: {life}) {{\nsprite(\"{EFFECTS_FOLDER}/{file_name}\", \
                 cell: {cell}, origin: {origin}, scale: {DISTANCE_SCALE})\n}}\n}}\n"
            );
            self.particles.insert(name.clone(), declaration);
            self.mark_as_used(sprite);
            self.add_file(EFFECTS_FOLDER, &file_name, sprite.png.to_vec());
        }
        name
    }

    pub(super) fn rig_source(&self, fighter: &str, costumes: &str) -> String {
        let origin = point(self.usual_origin);
        let scale =
            if self.scale() == 1.0 { String::new() } else { format!(", scale: {}", self.scale()) };
        let mut source = format!(
            "version 1\n\n\
             // The rig: what the fighter looks like, and where it can be hit.\n\
             rig {fighter} {{\n\
             // Each file in `{SPRITES_FOLDER}` is an animation with the file's name, and a `_hurt` file is its mask.\n\
             // `origin` is the point between the feet. `cels` picks the pictures to play, and `ticks` is how long\n\
             // each lasts. The art that nothing uses yet is in `{SPARE_FOLDER}`.\n\
             sprites(\"{SPRITES_FOLDER}\", origin: {origin}{scale}) {{\n{}}}\n\n{costumes}}}\n",
            self.lines
        );
        for declaration in self.particles.values() {
            source += &format!("\n{declaration}");
        }
        source
    }

    /// Returns every image file: those that are used, and a copy of each of the character's others.
    pub(super) fn into_files(mut self, originals: &CharacterFiles) -> Vec<(String, Vec<u8>)> {
        let mut names = UniqueNames::default();
        for file in originals.in_folder("sprites").chain(originals.in_folder("")) {
            if file.extension() == "png" && !self.used_paths.contains(&file.path) {
                let stem = names.claim(&super::file_stem(file.stem(), "image"));
                self.add_file(SPARE_FOLDER, &format!("{stem}.png"), file.bytes.clone());
            }
        }
        self.files
    }
}
