//! The map's own properties, which choose how it looks and sounds, and whether it is a level.

use passframe_movesets::{BACKDROPS, Backdrop, GRADES, TUNES};
use passframe_runtime::stage::Scenery;

use crate::problem::Problems;
use crate::settings::Settings;
use crate::tiled::Properties;

const PLACE: &str = "the map";

/// Also tells whether it is a level. A grade or a tune that is not given goes with the backdrop.
pub(crate) fn read(properties: &Properties, problems: &mut Problems) -> (Scenery, bool) {
    let keys = ["backdrop", "grade", "music", "level"];
    let settings = Settings::default().with_keys(&keys, properties, PLACE, problems);
    let mut choose = |key: &str, choices: &[&'static str]| {
        problems.note(PLACE, settings.choice(key, choices)).flatten()
    };
    let backdrop_names: Vec<_> = BACKDROPS.iter().map(|backdrop| backdrop.name).collect();
    let chosen = choose("backdrop", &backdrop_names);
    let backdrop = BACKDROPS.iter().find(|backdrop| Some(backdrop.name) == chosen);
    let mut scenery = backdrop.map_or_else(default_scenery, scenery_for);
    scenery.grade = choose("grade", GRADES).map_or(scenery.grade, String::from);
    scenery.music = choose("music", TUNES).map_or(scenery.music, String::from);
    (scenery, choose("level", &["true", "false"]) == Some("true"))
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
