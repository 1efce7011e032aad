//! Copying a character's sounds, and finding standard ones for those that belong to Rivals.

use std::collections::BTreeMap;

use passframe_media::{Budget, MediaResult, Sound, SoundFile};
use passframe_runtime::builtins::STANDARD_SOUNDS;

use crate::gml::Value;
use crate::report::Report;
use crate::rivals::{Character, CharacterFiles, File};
use crate::text::UniqueNames;

/// The sound that the game plays when a fighter wins.
const VICTORY_THEME: &str = "victory";

/// Each variable of `init.gml` that names a sound, with the standard sound that it replaces.
const REPLACEMENTS: [(&str, &str); 4] = [
    ("jump_sound", "jump"),
    ("djump_sound", "air_jump"),
    ("land_sound", "land"),
    ("air_dodge_sound", "dodge"),
];

/// Words in the names of Rivals' own sounds, each with the standard sound that is most like those.
/// The first that matches counts.
const STAND_INS: [(&str, &str); 16] = [
    ("heavy", "swing_heavy"),
    ("swipe", "swing"),
    ("swish", "swing"),
    ("charge", "charge"),
    ("jump", "jump"),
    ("land", "land"),
    ("dash", "skid"),
    ("dodge", "dodge"),
    ("grab", "grab"),
    ("shot", "shot"),
    ("shoot", "shot"),
    ("throw", "shot"),
    ("rock", "crumble"),
    ("explo", "slam"),
    ("slam", "slam"),
    ("blow", "slam"),
];

struct OwnSound<'a> {
    file: &'a File,
    /// The name that scripts play it by.
    new_name: String,
    /// Whether the sound could be decoded, once something has played it.
    decoding: Option<MediaResult<()>>,
}

pub(super) struct Sounds<'a> {
    /// Each sound that can be played, by its name in Rivals.
    own: BTreeMap<String, OwnSound<'a>>,
    /// Only the sounds that are played count toward a moveset's limit.
    budget: Budget,
}

impl<'a> Sounds<'a> {
    pub(super) fn new(files: &'a CharacterFiles, report: &mut Report) -> Sounds<'a> {
        // A file with a standard name would replace that sound wherever the fighter makes it.
        let mut names =
            UniqueNames::reserving(STANDARD_SOUNDS.iter().copied().chain([VICTORY_THEME]));
        let mut own = BTreeMap::new();
        for file in files.in_folder("sounds") {
            match SoundFile::parse(&file.bytes) {
                Ok(_) => {
                    let new_name = names.claim(&super::file_stem(file.stem(), "sound"));
                    own.insert(
                        file.stem().to_lowercase(),
                        OwnSound { file, new_name, decoding: None },
                    );
                }
                Err(error) => report.add_file(&file.path, format!("it {error}")),
            }
        }
        Sounds { own, budget: Budget::default() }
    }

    /// Finds one of the character's own sounds, if it can be played.
    fn find(&mut self, sound: &Value) -> Option<&OwnSound<'a>> {
        let Value::Sound(name) = sound else { return None };
        let own = self.own.get_mut(&**name)?;
        let decode = || Sound::read(&own.file.bytes, &mut self.budget).map(drop);
        own.decoding.get_or_insert_with(decode).is_ok().then_some(own)
    }

    /// Returns the new name of one of the character's own sounds.
    pub(super) fn own_name(&mut self, sound: &Value) -> Option<&str> {
        self.find(sound).map(|own| own.new_name.as_str())
    }

    /// Returns the name of the sound to play for a window's.
    pub(super) fn name_or_stand_in(&mut self, sound: &Value) -> Option<&str> {
        let Value::Asset(asset) = sound else { return self.own_name(sound) };
        let stand_in = STAND_INS.iter().find(|(word, _)| asset.contains(word));
        Some(stand_in.map_or("swing", |&(_, standard)| standard))
    }

    pub(super) fn into_files(
        mut self,
        character: &Character,
        report: &mut Report,
    ) -> Vec<(String, Vec<u8>)> {
        let copy = |sound: &OwnSound, name: &str| {
            (format!("sounds/{name}.{}", sound.file.extension()), sound.file.bytes.clone())
        };
        let mut files = Vec::new();
        let replacements = REPLACEMENTS.map(|(variable, name)| (character.value(variable), name));
        for (value, name) in
            replacements.into_iter().chain([(&character.victory_theme, VICTORY_THEME)])
        {
            files.extend(self.find(value).map(|sound| copy(sound, name)));
        }
        for sound in self.own.values() {
            match &sound.decoding {
                Some(Err(error)) => report.add_file(&sound.file.path, format!("it {error}")),
                _ => files.push(copy(sound, &sound.new_name)),
            }
        }
        files
    }
}
