//! The custom properties that a stage reads, and what an author is told about the rest.

use std::collections::BTreeMap;

use crate::problem::{Problems, quoted};
use crate::role::nearest;
use crate::tiled::{Properties, Value};
use crate::typos::cause;

/// The properties of terrain and marks.
const KEYS: [&str; 10] = [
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

/// The properties that say when and how an entity is placed. Its others are its variables.
const PLACING: [&str; 2] = ["facing", "wave"];

/// An object has its own settings, and its template's, its tile's, its layer's and its groups'.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings(BTreeMap<String, Value>);

impl Settings {
    pub(crate) fn with(
        &self,
        properties: &Properties,
        place: &str,
        problems: &mut Problems,
    ) -> Settings {
        self.with_keys(&KEYS, properties, place, problems)
    }

    /// Takes in the properties that are among `keys`, and warns of any that seems meant to be.
    pub(crate) fn with_keys(
        &self,
        keys: &[&'static str],
        properties: &Properties,
        place: &str,
        problems: &mut Problems,
    ) -> Settings {
        let mut settings = self.clone();
        for (name, value) in properties {
            let spelt = spelling(name);
            let near = (spelt.len() < 32).then(|| nearest(&spelt, keys.iter().copied())).flatten();
            let advice = match near {
                Some(key) if key != spelt => format!("did you mean `{key}`?"),
                Some(key) if value.text().is_some() => {
                    settings.0.insert(key.into(), value.clone());
                    continue;
                }
                Some(_) => format!("it is {}, and should be one value", value.describe()),
                None => match member_among(keys, value) {
                    Some(key) => format!("make its `{key}` a property of its own"),
                    None => continue,
                },
            };
            problems.warn(place, format!("its property {} does nothing; {advice}", quoted(name)));
        }
        settings
    }

    /// An entity's own properties are its variables, whatever they are called. From its layer and its
    /// groups it takes only those of [`PLACING`], and from its tile only a `facing` that makes sense.
    pub(crate) fn of_entity(
        &self,
        of_tile: &Properties,
        own: &Properties,
        place: &str,
        problems: &mut Problems,
    ) -> Result<Settings, String> {
        let mut settings = self.clone();
        settings.0.retain(|key, _| PLACING.contains(&key.as_str()));
        let is_side = |text: &str| ["left", "right"].contains(&&*spelling(text));
        for (name, value) in of_tile {
            if spelling(name) == "facing" && value.text().is_some_and(is_side) {
                settings.0.insert("facing".into(), value.clone());
            }
        }
        for (name, value) in own {
            let placing = PLACING.into_iter().find(|key| key.eq_ignore_ascii_case(name.trim()));
            let text = value.text().unwrap_or_default();
            let is_usable = match value {
                Value::Plain(_) | Value::Enum(_) => placing.is_some() || number_in(text).is_some(),
                _ => false,
            };
            // One line of text on the object itself is most likely a number that was mistyped.
            let is_mistyped = matches!(value, Value::Plain(_)) && text.lines().count() == 1;
            let wanted = "a number, `true` or `false`";
            if is_usable {
                settings.0.insert(placing.unwrap_or(name.trim()).into(), value.clone());
            } else if is_mistyped {
                let found = quoted(text) + &cause(text);
                return Err(format!("its {} should be {wanted}, not {found}", quoted(name)));
            } else {
                let reason = format!("it is {}, and a variable takes {wanted}", value.describe());
                problems
                    .warn(place, format!("its property {} does nothing; {reason}", quoted(name)));
            }
        }
        Ok(settings)
    }

    /// Lists an entity's variables with their values.
    pub(crate) fn values(&self) -> Vec<(String, f32)> {
        let variables = self.0.iter().filter(|(key, _)| !PLACING.contains(&key.as_str()));
        variables
            .filter_map(|(key, value)| Some((key.clone(), number_in(value.text()?)?)))
            .collect()
    }

    pub(crate) fn choice(
        &self,
        key: &str,
        choices: &[&'static str],
    ) -> Result<Option<&'static str>, String> {
        let Some(text) = self.text(key) else { return Ok(None) };
        let choice = choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(text));
        choice.map(Some).ok_or_else(|| {
            let found = quoted(text) + self.enum_advice(key);
            format!("its `{key}` should be one of `{}`, not {found}", choices.join("`, `"))
        })
    }

    /// Gives what to add to a message about a wrong choice. The names of an enum that is saved as a
    /// number are in the Tiled project, and not in the map.
    pub(crate) fn enum_advice(&self, key: &str) -> &'static str {
        match self.0.get(key) {
            Some(Value::Enum(text)) if text.parse::<i32>().is_ok() => {
                "; in Tiled's Custom Types Editor, save its enum as a string"
            }
            _ => "",
        }
    }

    /// Tiled writes 0 for a link to no object.
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        let unset = |text: &str| text.is_empty() || key == "path" && text == "0";
        self.0.get(key)?.text().filter(|text| !unset(text))
    }

    pub(crate) fn number(
        &self,
        key: &str,
        usual: f32,
        least: f32,
        most: f32,
    ) -> Result<f32, String> {
        let Some(text) = self.text(key) else { return Ok(usual) };
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        let text = quoted(text) + &cause(text);
        number.ok_or_else(|| {
            format!("its `{key}` should be a number from {least} to {most}, not {text}")
        })
    }
}

/// Lists a tile's numbers and bools. A tileset may serve other games too, so the rest are no mistake.
pub(crate) fn numbers_among(properties: &Properties) -> Vec<(String, f32)> {
    let mut numbers = Vec::new();
    for (name, value) in properties {
        if let Value::Plain(text) | Value::Enum(text) = value
            && let Some(number) = number_in(text.trim())
            && !PLACING.contains(&spelling(name).as_str())
        {
            numbers.push((name.trim().to_owned(), number));
        }
    }
    numbers
}

/// Spells a property's name as the keys are spelt, so that `Returns After` counts.
fn spelling(name: &str) -> String {
    name.trim().to_lowercase().replace(' ', "_")
}

/// Finds a key among the members of a class, at any depth.
fn member_among(keys: &[&'static str], value: &Value) -> Option<&'static str> {
    let Value::Class(members) = value else { return None };
    members.iter().find_map(|(name, member)| {
        let spelt = spelling(name);
        keys.iter().copied().find(|key| *key == spelt).or_else(|| member_among(keys, member))
    })
}

/// Reads a number, or a bool as 0 or 1.
fn number_in(text: &str) -> Option<f32> {
    let text = text.to_lowercase();
    let number = text.parse::<bool>().map(f32::from).ok().or(text.parse().ok());
    number.filter(|number| number.is_finite())
}
