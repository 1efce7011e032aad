//! Objects, and the templates that they inherit from.

use std::rc::Rc;

use glam::{Vec2, vec2};

use super::element::Element;
use super::files::{Files, Linked};
use super::properties::{self, Properties};
use super::tileset::{TileRef, Tilesets};
use crate::problem::{Problem, quoted};

/// An object in a layer, a template or a tile. Its fields are its template's, wherever it does not
/// override them.
#[derive(Default)]
pub(crate) struct Object {
    /// The object's id. Maps from before Tiled 0.11 have none.
    pub(crate) id: Option<u32>,
    pub(crate) name: Rc<str>,
    pub(crate) class: Rc<str>,
    /// The position in the object's layer, in pixels with `y` down.
    pub(crate) position: Vec2,
    pub(crate) size: Vec2,
    /// The angle in degrees, clockwise round the object's position.
    pub(crate) rotation: f32,
    pub(crate) shape: Shape,
    /// The tile that the object shows, if it is a tile object.
    pub(crate) tile: Option<TileRef>,
    own_properties: Properties,
    template: Option<Linked<Object>>,
}

#[derive(Clone, Default)]
pub(crate) enum Shape {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Rc<[Vec2]>),
    Polyline(Rc<[Vec2]>),
    Text,
}

impl Object {
    /// Reads an object. `tilesets` are those of its file, or `None` for a tile's collision shape.
    pub(super) fn read(
        element: &Element,
        tilesets: Option<&Tilesets>,
        files: &mut Files,
    ) -> Result<Object, Problem> {
        let template =
            element.path("template").map(|path| files.load_template(&path)).transpose()?;
        let blank = Object::default();
        let base = template.as_ref().and_then(|linked| linked.as_deref().ok()).unwrap_or(&blank);
        let inherit = |text: &str, inherited: &Rc<str>| {
            if text.is_empty() { inherited.clone() } else { text.into() }
        };

        // An instance overrides both sides of its template's size, or neither.
        let own_size = element.vector("width", "height")?;
        let has_own_size = template.is_none() || own_size.min_element() > 0.0;
        let own_tile = match (tilesets, element.whole_number("gid")?) {
            (Some(tilesets), Some(gid)) => {
                tilesets.find(gid).map_err(|message| element.error(message))?
            }
            _ => None,
        };
        Ok(Object {
            id: element.whole_number("id")?,
            name: inherit(element.text("name"), &base.name),
            class: inherit(element.class(), &base.class),
            position: element.vector("x", "y")?,
            size: if has_own_size { own_size } else { base.size },
            rotation: element.number("rotation")?.unwrap_or(base.rotation),
            shape: Shape::read(element)?.unwrap_or_else(|| base.shape.clone()),
            tile: own_tile.or_else(|| base.tile.clone()),
            own_properties: properties::read(element),
            template,
        })
    }

    /// Reads the object in a template's file.
    pub(super) fn read_template(root: &Element, files: &mut Files) -> Result<Object, Problem> {
        let tilesets = Tilesets::read(root, files)?;
        let object = root.child("object").ok_or_else(|| root.error("it has no object"))?;
        Object::read(object, Some(&tilesets), files)
    }

    /// Fails if a template that the object inherits from is not there.
    pub(crate) fn require_template(&self) -> Result<(), Problem> {
        match &self.template {
            Some(Ok(template)) => template.require_template(),
            Some(Err(missing)) => Err(Problem::clone(missing)),
            None => Ok(()),
        }
    }

    /// Returns the object's custom properties, over its template's. Its tile's are not among them.
    pub(crate) fn properties(&self) -> Properties {
        let mut properties = match &self.template {
            Some(Ok(template)) => template.properties(),
            _ => Properties::new(),
        };
        properties.extend(self.own_properties.clone());
        properties
    }
}

impl Shape {
    /// Reads the shape that an object states. One that states none is a rectangle, or has its
    /// template's.
    fn read(object: &Element) -> Result<Option<Shape>, Problem> {
        let mut shape = None;
        for child in &object.children {
            shape = Some(match child.name {
                "ellipse" => Shape::Ellipse,
                "capsule" => Shape::Capsule,
                "point" => Shape::Point,
                "polygon" => Shape::Polygon(read_points(child)?),
                "polyline" => Shape::Polyline(read_points(child)?),
                "text" => Shape::Text,
                _ => continue,
            });
        }
        Ok(shape)
    }
}

/// Reads points such as `0,0 10,-5`. Tiled lets a polygon have none, and that gives one at the
/// origin.
fn read_points(element: &Element) -> Result<Rc<[Vec2]>, Problem> {
    let error = |text| element.error(format!("its points should be numbers, not {}", quoted(text)));
    let parse = |text| match str::parse::<f32>(text) {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(error(text)),
    };
    let mut points = Vec::new();
    for pair in element.text("points").split_ascii_whitespace() {
        let (x, y) = pair.split_once(',').ok_or_else(|| error(pair))?;
        points.push(vec2(parse(x)?, parse(y)?));
    }
    if points.is_empty() {
        points.push(Vec2::ZERO);
    }
    Ok(points.into())
}
