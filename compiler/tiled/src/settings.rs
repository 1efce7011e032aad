//! Settings: the custom properties that a stage reads, with warnings about those that do nothing.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::problem::{Problems, quoted};
use crate::tiled::{Properties, Value};
use crate::typos::{closest_word, typo_suffix};

/// The properties that terrain and markers can have.
const ITEM_KEYS: [&str; 10] = [
    "path",
    "speed",
    "wait",
    "health",
    "returns_after",
    "facing",
    "wave",
    "grade",
    "music",
    "caption",
];

/// The properties that say which way an entity faces, and in which wave of enemies it comes. An
/// entity's others are its variables.
const PLACEMENT_KEYS: [&str; 2] = ["facing", "wave"];

/// A property whose name has this many bytes is too long to be a misspelt key.
const LONG_NAME_BYTES: usize = 32;

/// The settings of the map, a layer, an object or a tile. An object has its own, and inherits those
/// of its template, its tile, its layer and its groups.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    values: BTreeMap<String, Value>,
}

impl Settings {
    /// Reads the properties that are among `keys`.
    pub(crate) fn read(
        keys: &[&'static str],
        properties: &Properties,
        location: &str,
        problems: &mut Problems,
    ) -> Settings {
        let mut settings = Settings::default();
        settings.add_properties(keys, properties, location, problems);
        settings
    }

    /// Returns these inherited settings, overridden by the properties of a layer, an object or a
    /// tile.
    pub(crate) fn overridden(
        &self,
        properties: &Properties,
        location: &str,
        problems: &mut Problems,
    ) -> Settings {
        let mut settings = self.clone();
        settings.add_properties(&ITEM_KEYS, properties, location, problems);
        settings
    }

    /// Takes in the properties that are among `keys`, and warns of any other that seems meant to
    /// be.
    fn add_properties(
        &mut self,
        keys: &[&'static str],
        properties: &Properties,
        location: &str,
        problems: &mut Problems,
    ) {
        for (name, value) in properties {
            let normalized = normalize(name);
            let advice = match closest_key(&normalized, keys) {
                Some(key) if key != normalized => format!("did you mean `{key}`?"),
                Some(key) if value.text().is_some() => {
                    self.values.insert(key.into(), value.clone());
                    continue;
                }
                Some(_) => format!("it is {}, and should be one value", value.describe()),
                None => match find_member_key(keys, value) {
                    Some(key) => format!("make its `{key}` a property of its own"),
                    None => continue,
                },
            };
            warn_unused(name, &advice, location, problems);
        }
    }

    /// Returns the settings of an entity that inherits these.
    ///
    /// An entity's own properties are its variables, whatever they are called. From its layer and
    /// its groups it takes only the [`PLACEMENT_KEYS`], and from its tile only a valid `facing`.
    pub(crate) fn for_entity(
        &self,
        tile_properties: &Properties,
        properties: &Properties,
        location: &str,
        problems: &mut Problems,
    ) -> Result<Settings, String> {
        let mut settings = self.clone();
        settings.values.retain(|key, _| PLACEMENT_KEYS.contains(&key.as_str()));
        for (name, value) in tile_properties {
            let is_side = |text| matches!(normalize(text).as_str(), "left" | "right");
            if normalize(name) == "facing" && value.text().is_some_and(is_side) {
                settings.values.insert("facing".into(), value.clone());
            }
        }
        for (name, value) in properties {
            settings.add_entity_property(name, value, location, problems)?;
        }
        Ok(settings)
    }

    /// Takes in one of an entity's own properties, as a placement key or as a variable.
    fn add_entity_property(
        &mut self,
        name: &str,
        value: &Value,
        location: &str,
        problems: &mut Problems,
    ) -> Result<(), String> {
        const EXPECTED: &str = "a number, `true` or `false`";
        let placement_key =
            PLACEMENT_KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(name.trim()));
        let text = value.text().unwrap_or_default();
        match value {
            Value::Plain(_) | Value::Enum(_)
                if placement_key.is_some() || parse_number(text).is_some() =>
            {
                self.values.insert(placement_key.unwrap_or(name.trim()).into(), value.clone());
            }
            // One line of text on the object itself is most likely a number that was mistyped.
            Value::Plain(_) if text.lines().count() == 1 => {
                let actual = quoted(text) + &typo_suffix(text);
                return Err(format!("its {} should be {EXPECTED}, not {actual}", quoted(name)));
            }
            _ => {
                let reason = format!("it is {}, and a variable takes {EXPECTED}", value.describe());
                warn_unused(name, &reason, location, problems);
            }
        }
        Ok(())
    }

    /// Lists an entity's variables with their values.
    pub(crate) fn variables(&self) -> Vec<(String, f32)> {
        self.values
            .iter()
            .filter(|(key, _)| !PLACEMENT_KEYS.contains(&key.as_str()))
            .filter_map(|(key, value)| Some((key.clone(), parse_number(value.text()?)?)))
            .collect()
    }

    /// Returns a setting's text, unless it is absent or empty.
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        let text = self.values.get(key)?.text()?;
        // Tiled writes 0 for a link to no object.
        let is_unset = text.is_empty() || (key == "path" && text == "0");
        if is_unset { None } else { Some(text) }
    }

    /// Reads a setting that must be a number in `range`, or returns `default` if it is not set.
    pub(crate) fn number(
        &self,
        key: &str,
        default: f32,
        range: RangeInclusive<f32>,
    ) -> Result<f32, String> {
        let Some(text) = self.text(key) else { return Ok(default) };
        match text.parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => {
                let (min, max) = range.into_inner();
                let actual = quoted(text) + &typo_suffix(text);
                Err(format!("its `{key}` should be a number from {min} to {max}, not {actual}"))
            }
        }
    }

    /// Reads a setting that must be one of `choices`, in either case, if it is set.
    pub(crate) fn choice(
        &self,
        key: &str,
        choices: &[&'static str],
    ) -> Result<Option<&'static str>, String> {
        let Some(text) = self.text(key) else { return Ok(None) };
        if let Some(choice) = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text)) {
            return Ok(Some(choice));
        }
        let actual = quoted(text) + self.enum_advice(key);
        Err(format!("its `{key}` should be one of `{}`, not {actual}", choices.join("`, `")))
    }

    /// Returns what to add to a message about a wrong choice. The names of an enum that is saved as
    /// a number are in the Tiled project, and not in the map.
    pub(crate) fn enum_advice(&self, key: &str) -> &'static str {
        match self.values.get(key) {
            Some(Value::Enum(text)) if text.parse::<i32>().is_ok() => {
                "; in Tiled's Custom Types Editor, save its enum as a string"
            }
            _ => "",
        }
    }
}

fn warn_unused(name: &str, advice: &str, location: &str, problems: &mut Problems) {
    problems.warn(location, format!("its property {} does nothing; {advice}", quoted(name)));
}

/// Lists a tile's numbers and bools. A tileset may serve other games too, so its other properties
/// are no mistake.
pub(crate) fn numeric_properties(properties: &Properties) -> Vec<(String, f32)> {
    let mut numbers = Vec::new();
    for (name, value) in properties {
        if let Value::Plain(text) | Value::Enum(text) = value
            && let Some(number) = parse_number(text.trim())
            && !PLACEMENT_KEYS.contains(&normalize(name).as_str())
        {
            numbers.push((name.trim().to_owned(), number));
        }
    }
    numbers
}

/// Spells a property's name as the keys are spelt, so that `Returns After` counts.
fn normalize(name: &str) -> String {
    name.trim().to_lowercase().replace(' ', "_")
}

/// Finds the key that a normalised name is, or is a misspelling of.
fn closest_key(name: &str, keys: &[&'static str]) -> Option<&'static str> {
    if name.len() < LONG_NAME_BYTES { closest_word(name, keys.iter().copied()) } else { None }
}

/// Finds one of `keys` among the members of a class, at any depth.
fn find_member_key(keys: &[&'static str], value: &Value) -> Option<&'static str> {
    let Value::Class(members) = value else { return None };
    members.iter().find_map(|(name, member)| {
        let normalized = normalize(name);
        keys.iter()
            .copied()
            .find(|key| *key == normalized)
            .or_else(|| find_member_key(keys, member))
    })
}

/// Parses a finite number, or a bool as 0 or 1.
fn parse_number(text: &str) -> Option<f32> {
    match text.to_lowercase().as_str() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        other => other.parse().ok().filter(|number: &f32| number.is_finite()),
    }
}
