//! The map's own properties, which choose how it looks and sounds, and whether it is a level.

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
    let mut scenery =
        choose("backdrop", Scenery::BACKDROPS).map(Scenery::matching).unwrap_or_default();
    scenery.grade = choose("grade", Scenery::GRADES).map_or(scenery.grade, String::from);
    scenery.music = choose("music", Scenery::TUNES).map_or(scenery.music, String::from);
    (scenery, choose("level", &["true", "false"]) == Some("true"))
}
