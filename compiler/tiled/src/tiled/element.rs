//! A parsed file, as a tree in the shape of Tiled's XML, with checked access to its attributes.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{Vec2, vec2};

use crate::limits;
use crate::problem::{Problem, file_place, layer_place, object_place, quoted};
use crate::typos::cause;

pub(super) type Attributes = Vec<(String, String)>;

/// The file that an element is in.
pub(super) struct Source {
    pub(super) path: PathBuf,
    /// Messages name every file but the map itself.
    pub(super) is_map: bool,
}

pub(super) struct Element {
    pub(super) name: &'static str,
    pub(super) children: Vec<Element>,
    /// The characters directly inside it.
    pub(super) content: String,
    attributes: Attributes,
    source: Rc<Source>,
    /// The layer, object or tile that it belongs to, as a message names it.
    place: Rc<str>,
    /// How many elements it is inside, counting itself.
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
            place: "".into(),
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
            return Err(self.too_deep());
        }
        let mut child = Element {
            name,
            children: Vec::new(),
            content: String::new(),
            attributes,
            source: self.source.clone(),
            place: self.place.clone(),
            depth: self.depth + 1,
        };
        match name {
            "layer" | "objectgroup" | "group" if self.name != "tile" => {
                child.place = layer_place(child.text("name")).into();
            }
            "object" => {
                child.place =
                    object_place(child.text("id"), child.text("name"), &self.place).into();
            }
            "tile" => child.place = format!("tile {}", child.text("id")).into(),
            _ => {}
        }
        Ok(child)
    }

    pub(super) fn error(&self, message: impl Display) -> Problem {
        let file = file_place(&self.source.path);
        match (self.source.is_map, &*self.place) {
            (true, place) => Problem::error(place, message),
            (false, "") => Problem::error(&file, message),
            (false, place) => Problem::error(&format!("{place} of {file}"), message),
        }
    }

    pub(super) fn too_deep(&self) -> Problem {
        self.error(limits::exceeded(limits::DEPTH, "things inside one another"))
    }

    pub(super) fn children_named(&self, name: &str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub(super) fn child(&self, name: &str) -> Option<&Element> {
        self.children_named(name).last()
    }

    /// An absent attribute is empty: Tiled makes no difference between the two.
    pub(super) fn text(&self, key: &str) -> &str {
        let attribute = self.attributes.iter().rfind(|(name, _)| name == key);
        attribute.map_or("", |(_, value)| value)
    }

    /// Tiled 1.9 saved an object's or a tile's class as `class`, and every other version as `type`.
    pub(super) fn class(&self) -> &str {
        match self.text("class") {
            "" => self.text("type"),
            class => class,
        }
    }

    /// Reads a position, a size or an angle.
    pub(super) fn number(&self, key: &str) -> Result<Option<f32>, Problem> {
        let text = self.text(key).trim_ascii();
        let most = limits::REACH;
        match text.parse::<f32>() {
            _ if text.is_empty() => Ok(None),
            Ok(number) if number.abs() <= most => Ok(Some(number)),
            _ => Err(self.should_be(key, &format!("from -{most} to {most}"))),
        }
    }

    /// Reads two numbers, each of which is 0 if it is absent.
    pub(super) fn vector(&self, x_key: &str, y_key: &str) -> Result<Vec2, Problem> {
        let x = self.number(x_key)?.unwrap_or(0.0);
        let y = self.number(y_key)?.unwrap_or(0.0);
        Ok(vec2(x, y))
    }

    /// Reads an id or a count.
    pub(super) fn whole(&self, key: &str) -> Result<Option<u32>, Problem> {
        match self.text(key).trim_ascii() {
            "" => Ok(None),
            text => text.parse().map(Some).map_err(|_| self.should_be(key, "a whole number")),
        }
    }

    /// Reads the name of another file, which is relative to this element's own file.
    pub(super) fn path(&self, key: &str) -> Option<PathBuf> {
        let folder = self.source.path.parent().unwrap_or(Path::new(""));
        let name = self.text(key).replace('\\', "/");
        (!name.is_empty()).then(|| folder.join(name))
    }

    fn should_be(&self, key: &str, wanted: &str) -> Problem {
        let text = self.text(key);
        self.error(format!("its `{key}` should be {wanted}, not {}{}", quoted(text), cause(text)))
    }
}
