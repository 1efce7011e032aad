//! Custom properties, of every type that Tiled has.

use std::collections::BTreeMap;

use super::element::Element;

/// Custom properties by name.
pub(crate) type Properties = BTreeMap<String, Value>;

/// The value of a custom property.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// A string, a number or a bool, as it is spelt.
    Plain(String),
    /// The name of a choice, or its index if the enum is saved as a number.
    Enum(String),
    Color(String),
    File(String),
    /// The id of an object, or 0 for none.
    Object(String),
    /// The members that are set. Their defaults are in the Tiled project, and not in the map.
    Class(Properties),
    List,
}

impl Value {
    fn read(property: &Element) -> Value {
        // A string of several lines is saved as the element's content.
        let text = match property.text("value") {
            "" => &property.content,
            value => value,
        };
        let is_enum = !property.text("propertytype").is_empty();
        match (property.text("type"), text.trim()) {
            ("class", _) => Value::Class(read(property)),
            ("list", _) => Value::List,
            _ if is_enum => Value::Enum(text.into()),
            ("color", _) => Value::Color(text.into()),
            ("file", _) => Value::File(text.into()),
            ("object", _) => Value::Object(text.into()),
            ("int" | "float", "") => Value::Plain("0".into()),
            ("bool", "" | "0") => Value::Plain("false".into()),
            ("bool", "1") => Value::Plain("true".into()),
            _ => Value::Plain(text.into()),
        }
    }

    /// Returns the value's text without the space round it. A class and a list have none.
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Value::Plain(text)
            | Value::Enum(text)
            | Value::Color(text)
            | Value::File(text)
            | Value::Object(text) => Some(text.trim()),
            Value::Class(_) | Value::List => None,
        }
    }

    /// Names the value's type, for a message.
    pub(crate) fn describe(&self) -> &'static str {
        match self {
            Value::Plain(_) | Value::Enum(_) => "text",
            Value::Color(_) => "a colour",
            Value::File(_) => "a file",
            Value::Object(_) => "a link to an object",
            Value::Class(_) => "a class",
            Value::List => "a list",
        }
    }
}

/// Reads the custom properties of a map, a layer, an object, a tile or a class.
pub(super) fn read(owner: &Element) -> Properties {
    let elements = owner.children_named("properties").flat_map(|list| &list.children);
    elements.map(|property| (property.text("name").to_owned(), Value::read(property))).collect()
}
