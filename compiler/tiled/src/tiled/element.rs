//! A parsed file, as a tree in the shape of Tiled's XML, with checked access to its attributes.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{Vec2, vec2};

use crate::limits;
use crate::problem::{Problem, file_location, layer_location, object_location, quoted};
use crate::typos::typo_suffix;

pub(super) type Attributes = Vec<(String, String)>;

/// The file that an element is in.
pub(super) struct Source {
    pub(super) path: PathBuf,
    /// Whether this is the map's own file, which is the only one that messages do not name.
    pub(super) is_map: bool,
}

/// An element of a parsed file.
pub(super) struct Element {
    pub(super) name: &'static str,
    pub(super) children: Vec<Element>,
    /// The text directly inside the element.
    pub(super) content: String,
    attributes: Attributes,
    source: Rc<Source>,
    /// The layer, object or tile that the element belongs to, as a message names it.
    location: Rc<str>,
    /// The element's depth in its file, where the root's is 1.
    depth: usize,
}

impl Element {
    /// Makes the nameless element that holds a file's root.
    pub(super) fn document(source: Source) -> Element {
        Element {
            name: "",
            children: Vec::new(),
            content: String::new(),
            attributes: Vec::new(),
            source: Rc::new(source),
            location: "".into(),
            depth: 0,
        }
    }

    /// Makes an element to go inside this one. The caller fills it, and adds it to `children`.
    pub(super) fn new_child(
        &self,
        name: &'static str,
        attributes: Attributes,
    ) -> Result<Element, Problem> {
        if self.depth == limits::DEPTH {
            return Err(self.too_deep_error());
        }
        let mut child = Element {
            name,
            children: Vec::new(),
            content: String::new(),
            attributes,
            source: self.source.clone(),
            location: self.location.clone(),
            depth: self.depth + 1,
        };
        match name {
            // A tile's `objectgroup` holds its collision shapes, and keeps the tile's location.
            "layer" | "objectgroup" | "group" if self.name != "tile" => {
                child.location = layer_location(child.text("name")).into();
            }
            "object" => {
                child.location =
                    object_location(child.text("id"), child.text("name"), &self.location).into();
            }
            "tile" => child.location = format!("tile {}", child.text("id")).into(),
            _ => {}
        }
        Ok(child)
    }

    /// Makes an error at this element's location.
    pub(super) fn error(&self, message: impl Display) -> Problem {
        let file = file_location(&self.source.path);
        match (self.source.is_map, &*self.location) {
            (true, location) => Problem::error(location, message),
            (false, "") => Problem::error(&file, message),
            (false, location) => Problem::error(&format!("{location} of {file}"), message),
        }
    }

    pub(super) fn too_deep_error(&self) -> Problem {
        self.error(limits::exceeded(limits::DEPTH, "things inside one another"))
    }

    pub(super) fn children_named(&self, name: &str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// Returns the last child with a name.
    pub(super) fn child(&self, name: &str) -> Option<&Element> {
        self.children_named(name).last()
    }

    /// Returns an attribute's value. An absent attribute is empty: Tiled makes no difference
    /// between the two. Of repeated attributes the last counts, which `json` relies on to override
    /// one.
    pub(super) fn text(&self, key: &str) -> &str {
        let attribute = self.attributes.iter().rfind(|(name, _)| name == key);
        attribute.map_or("", |(_, value)| value)
    }

    /// Returns an object's or a tile's class. Tiled 1.9 saved it as `class`, and every other
    /// version as `type`.
    pub(super) fn class(&self) -> &str {
        match self.text("class") {
            "" => self.text("type"),
            class => class,
        }
    }

    /// Reads a position, a size or an angle.
    pub(super) fn number(&self, key: &str) -> Result<Option<f32>, Problem> {
        let text = self.text(key).trim_ascii();
        if text.is_empty() {
            return Ok(None);
        }
        let limit = limits::COORDINATE;
        match text.parse::<f32>() {
            Ok(number) if number.abs() <= limit => Ok(Some(number)),
            _ => Err(self.invalid_attribute_error(key, &format!("from -{limit} to {limit}"))),
        }
    }

    /// Reads two numbers, each of which is 0 if it is absent.
    pub(super) fn vector(&self, x_key: &str, y_key: &str) -> Result<Vec2, Problem> {
        let x = self.number(x_key)?.unwrap_or(0.0);
        let y = self.number(y_key)?.unwrap_or(0.0);
        Ok(vec2(x, y))
    }

    /// Reads an id or a count.
    pub(super) fn whole_number(&self, key: &str) -> Result<Option<u32>, Problem> {
        match self.text(key).trim_ascii() {
            "" => Ok(None),
            text => text
                .parse()
                .map(Some)
                .map_err(|_| self.invalid_attribute_error(key, "a whole number")),
        }
    }

    /// Reads the name of another file, which is relative to this element's own file.
    pub(super) fn path(&self, key: &str) -> Option<PathBuf> {
        let folder = self.source.path.parent().unwrap_or(Path::new(""));
        let name = self.text(key).replace('\\', "/");
        if name.is_empty() { None } else { Some(folder.join(name)) }
    }

    fn invalid_attribute_error(&self, key: &str, expected: &str) -> Problem {
        let text = self.text(key);
        self.error(format!(
            "its `{key}` should be {expected}, not {}{}",
            quoted(text),
            typo_suffix(text)
        ))
    }
}
