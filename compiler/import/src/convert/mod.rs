//! Converting a Rivals character to a moveset.
//!
//! - `movement` and `knockback` convert numbers, with the scales in `units`.
//! - `sprites` decodes the art, and `art` writes it out with the help of `masks`. `states` picks the
//!   art of everything but attacks, and `costumes` and `sounds` bring those.
//! - `moves` writes each attack into one of the `slots`. An attack is split into `parts`, each of which
//!   `subactions` writes on a `timeline`, from `schedule`, `hitboxes`, `projectiles` and `motion`.
//!   `stand_ins` fills in for scripts.

mod art;
mod costumes;
mod hitboxes;
mod knockback;
mod masks;
mod motion;
mod movement;
mod moves;
mod parts;
mod projectiles;
mod schedule;
mod slots;
mod sounds;
mod sprites;
mod stand_ins;
mod states;
mod subactions;
mod timeline;
mod units;

use std::rc::Rc;

use art::Art;
pub use knockback::RivalsLaunch;
use moves::MovesFile;
use passframe_compiler::{Library, Moveset, compile};
use slots::{SECOND_JAB, SLOTS};
use sounds::Sounds;
use sprites::{Sprite, Sprites};

use crate::report::{Issue, REPORT_FILE, Report};
use crate::rivals::{Character, CharacterFiles};
use crate::text::{UniqueNames, comment, pascal_case, snake_case};
use crate::{ImportError, Imported};

/// The file that declares the fighter.
pub const MAIN_FILE: &str = "fighter.moves";

/// The mechanics that imported moves share, with `FIGHTER` in place of the fighter's name.
const RULES_SOURCE: &str = include_str!("../../rivals.moves");

/// The most characters of a description that the character select screen has room for.
const DESCRIPTION_LENGTH: usize = 160;

struct Converter<'a> {
    character: &'a Character,
    files: &'a CharacterFiles,
    /// The name of the fighter's entity, and of its rig.
    fighter: String,
    idle: Rc<Sprite<'a>>,
    sprites: Sprites<'a>,
    sounds: Sounds<'a>,
    art: Art,
    /// The names of subactions and of projectiles.
    move_names: UniqueNames,
    animation_names: UniqueNames,
    /// The issues and the projectiles of the attack that is being written.
    issues: Vec<Issue>,
    entities: Vec<String>,
    attack_count: usize,
    report: Report,
}

pub(crate) fn convert(
    character: &Character,
    files: &CharacterFiles,
    library: &Library,
    mut report: Report,
) -> Result<Imported, ImportError> {
    let mut sprites = Sprites::new(character, files);
    let idle = sprites.try_named("idle").ok_or(ImportError::NoIdleSprite)?;
    let idle = idle.map_err(ImportError::BadIdleSprite)?;
    for (path, reason) in &files.unreadable {
        report.add_file(path, reason);
    }
    let fighter = fighter_name(character.config.text("name"), library);
    let taken_names = SLOTS.iter().map(|slot| slot.subaction).chain([SECOND_JAB, &fighter]);
    let mut converter = Converter {
        character,
        files,
        sprites,
        sounds: Sounds::new(files, &mut report),
        art: Art::new(character.has_small_sprites(), idle.origin_or_bottom()),
        move_names: UniqueNames::reserving(taken_names),
        animation_names: UniqueNames::default(),
        issues: Vec::new(),
        entities: Vec::new(),
        attack_count: 0,
        idle: idle.clone(),
        fighter,
        report,
    };
    converter.convert_states(&idle);
    let sources = converter.write_sources();
    Ok(converter.finish(sources))
}

/// Makes an entity's name from a character's, without hiding any of the library's.
fn fighter_name(character_name: &str, library: &Library) -> String {
    let name = pascal_case(character_name);
    let compiles = |source: String| {
        let mut trial = Moveset::new();
        trial.add(MAIN_FILE, source);
        compile(&trial, library).diagnostics().iter().all(|diagnostic| !diagnostic.is_error())
    };
    let is_in_library = compiles(format!("entity Heir_: {name} {{}}"))
        || compiles(format!("rig Heir_: {name} {{}}"));
    let candidates = [name.clone(), format!("Rival{name}")].into_iter().skip(is_in_library.into());
    let mut usable = candidates.filter(|name| compiles(format!("entity {name}: Fighter {{}}")));
    usable.next().unwrap_or("Rival".into())
}

/// Makes a name that starts with a letter, by putting `prefix` before one that does not.
fn identifier(name: &str, prefix: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.into()
    } else {
        format!("{prefix}_{name}")
    }
}

/// Makes a file's stem that is safe on every system, from one that may not be.
fn file_stem(stem: &str, prefix: &str) -> String {
    identifier(&snake_case(stem), prefix)
}

impl Converter<'_> {
    /// Writes every source file, without formatting.
    fn write_sources(&mut self) -> Moveset {
        let mut sources = Moveset::new();
        sources.add(MAIN_FILE, self.fighter_source());
        sources.add("rivals.moves", RULES_SOURCE.replace("FIGHTER", &self.fighter));
        for (file_name, MovesFile { heading, members, entities }) in self.convert_attacks() {
            let extension =
                format!("// {heading}\nextend {} {{\n{}}}\n", self.fighter, members.join("\n"));
            sources.add(file_name, [vec![extension], entities].concat().join("\n"));
        }
        let costumes = costumes::costume_source(&self.character.colors);
        sources.add("art.rig", self.art.rig_source(&self.fighter, &costumes));
        sources
    }

    fn fighter_source(&mut self) -> String {
        let config = &self.character.config;
        let author = config.text("author");
        let credit =
            if author.trim().is_empty() { String::new() } else { format!(", by {author:.100}") };
        let origin = format!(
            "Imported from the Rivals of Aether character \"{:.100}\"{credit}. Each TODO in these files \
             marks something to finish, and {REPORT_FILE} lists them all.",
            config.text("name")
        );
        let mut issues = self.character.free_code.clone();
        let movement = movement::movement_source(self.character, &mut issues);
        let todos = self.report.add_todos(&self.fighter, issues);
        let description = description_comment(config.text("description"));
        let name = &self.fighter;
        format!(
            "{}{todos}\n{description}entity {name}: Fighter {{\n\
             // Shielding, grabs, throws and ledges are inherited from `Fighter`.\n\
             rig = {name} // the sprites, in art.rig\n{movement}}}\n",
            comment("//", &origin)
        )
    }

    fn finish(mut self, mut sources: Moveset) -> Imported {
        for (file_name, text) in passframe_compiler::format(&sources).changed {
            sources.add(file_name, text);
        }
        self.sprites.report_damaged_files(&mut self.report);
        let mut files =
            Vec::from_iter(sources.sources().map(|(name, bytes)| (name.into(), bytes.to_vec())));
        files.extend(self.sounds.into_files(self.character, &mut self.report));
        files.push((REPORT_FILE.into(), self.report.to_text(&self.fighter).into()));
        files.extend(self.art.into_files(self.files));
        let todo_count = self.report.todo_count();
        Imported { name: self.fighter, files, attack_count: self.attack_count, todo_count }
    }
}

/// Writes the start of a character's description as a doc comment, which the select screen shows.
fn description_comment(description: &str) -> String {
    // `config.ini` has `\n` in place of a line break.
    let paragraph = description.split("\\n").next().unwrap_or_default().trim();
    let mut kept = String::new();
    for sentence in paragraph.split_inclusive(['.', '!', '?']) {
        if kept.chars().count() + sentence.chars().count() > DESCRIPTION_LENGTH {
            break;
        }
        kept += sentence;
    }
    if kept.trim().is_empty() { String::new() } else { comment("///", &kept) }
}
