//! The map's own properties, which choose how it looks and sounds, and whether it is a level.
//!
//! A *level* is a stage for the adventure mode, and a *grade* is a colour look-up table that
//! recolours the screen.

use passframe_movesets::{BACKDROPS, Backdrop, GRADES, TUNES};
use passframe_runtime::stage::Scenery;

use crate::problem::Problems;
use crate::settings::Settings;
use crate::tiled::Properties;

const KEYS: [&str; 4] = ["backdrop", "grade", "music", "level"];
/// How a message names the owner of these properties.
const LOCATION: &str = "the map";

pub(crate) struct MapSettings {
    pub(crate) scenery: Scenery,
    pub(crate) is_level: bool,
}

/// Reads the map's properties. A grade or a tune that is not given is the one that goes with the
/// backdrop.
pub(crate) fn read(properties: &Properties, problems: &mut Problems) -> MapSettings {
    let settings = Settings::read(&KEYS, properties, LOCATION, problems);
    let mut read_choice = |key: &str, choices: &[&'static str]| {
        problems.ok_or_report(LOCATION, settings.choice(key, choices)).flatten()
    };

    let backdrop_names: Vec<_> = BACKDROPS.iter().map(|backdrop| backdrop.name).collect();
    let backdrop_name = read_choice("backdrop", &backdrop_names);
    let mut scenery = match BACKDROPS.iter().find(|backdrop| Some(backdrop.name) == backdrop_name) {
        Some(backdrop) => scenery_for(backdrop),
        None => default_scenery(),
    };
    if let Some(grade) = read_choice("grade", GRADES) {
        scenery.grade = grade.into();
    }
    if let Some(music) = read_choice("music", TUNES) {
        scenery.music = music.into();
    }
    let is_level = read_choice("level", &["true", "false"]) == Some("true");
    MapSettings { scenery, is_level }
}

/// Returns the scenery of a map that sets no backdrop, grade or music.
pub fn default_scenery() -> Scenery {
    scenery_for(&BACKDROPS[0])
}

fn scenery_for(backdrop: &Backdrop) -> Scenery {
    let mut scenery = Scenery::default();
    scenery.backdrop = backdrop.name.into();
    scenery.grade = backdrop.grade.into();
    scenery.music = backdrop.music.into();
    scenery
}
