//! The map's own properties, which choose how its stage looks and sounds.

use passframe_runtime::stage::Scenery;
use tiled::Properties;

use crate::gather::Settings;
use crate::problem::{Problems, quoted};

const PLACE: &str = "the map";

/// A grade or a tune that is not given is the one that goes with the backdrop.
pub(crate) fn read(properties: &Properties, problems: &mut Problems) -> Scenery {
    let keys = ["backdrop", "grade", "music"];
    let settings = Settings::default().with_keys(&keys, properties, PLACE, problems);
    let mut choose = |key: &str, choices: &[&'static str]| {
        let text = settings.text(key)?;
        let choice = choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(text));
        if choice.is_none() {
            let (choices, text) = (choices.join("`, `"), quoted(text));
            problems.error(PLACE, format!("its `{key}` should be one of `{choices}`, not {text}"));
        }
        choice
    };
    let mut scenery =
        choose("backdrop", Scenery::BACKDROPS).map(Scenery::matching).unwrap_or_default();
    scenery.grade = choose("grade", Scenery::GRADES).map_or(scenery.grade, String::from);
    scenery.music = choose("music", Scenery::TUNES).map_or(scenery.music, String::from);
    scenery
}
