//! Objects, and the templates that they inherit from.

use std::rc::Rc;

use glam::{Vec2, vec2};

use super::element::Element;
use super::files::{Files, Linked};
use super::properties::{self, Properties};
use super::tileset::{TileRef, Tilesets};
use crate::problem::{Problem, quoted};

/// An object's fields are its template's, wherever it does not override them.
#[derive(Default)]
pub(crate) struct Object {
    /// Maps from before Tiled 0.11 have no ids.
    pub(crate) id: Option<u32>,
    pub(crate) name: Rc<str>,
    pub(crate) class: Rc<str>,
    pub(crate) position: Vec2,
    pub(crate) size: Vec2,
    /// In degrees, clockwise round its position.
    pub(crate) rotation: f32,
    pub(crate) shape: Shape,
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
    /// `tilesets` are those of the file that it is in. A tile's collision shape has none.
    pub(super) fn read(
        element: &Element,
        tilesets: Option<&Tilesets>,
        files: &mut Files,
    ) -> Result<Object, Problem> {
        let template = element.path("template").map(|path| files.template(&path)).transpose()?;
        let blank = Object::default();
        let base = template.as_ref().and_then(|linked| linked.as_deref().ok()).unwrap_or(&blank);
        let inherit = |own: &str, base: &Rc<str>| match own {
            "" => base.clone(),
            own => own.into(),
        };

        // An instance overrides both sides of its template's size, or neither.
        let own_size = element.vector("width", "height")?;
        let has_own_size = template.is_none() || own_size.min_element() > 0.0;
        let own_tile = match (tilesets, element.whole("gid")?) {
            (Some(tilesets), Some(gid)) => tilesets.find(gid).map_err(|why| element.error(why))?,
            _ => None,
        };
        Ok(Object {
            id: element.whole("id")?,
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

    pub(super) fn read_template(root: &Element, files: &mut Files) -> Result<Object, Problem> {
        let tilesets = Tilesets::read(root, files)?;
        let object = root.child("object").ok_or_else(|| root.error("it has no object"))?;
        Object::read(object, Some(&tilesets), files)
    }

    /// Fails if a template that it inherits from is not there.
    pub(crate) fn require_template(&self) -> Result<(), Problem> {
        match &self.template {
            Some(Ok(template)) => template.require_template(),
            Some(Err(missing)) => Err(Problem::clone(missing)),
            None => Ok(()),
        }
    }

    /// Gives its own custom properties over its template's. Its tile's are not among them.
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
    fn read(object: &Element) -> Result<Option<Shape>, Problem> {
        let mut shape = None;
        for child in &object.children {
            shape = Some(match child.name {
                "ellipse" => Shape::Ellipse,
                "capsule" => Shape::Capsule,
                "point" => Shape::Point,
                "polygon" => Shape::Polygon(points(child)?),
                "polyline" => Shape::Polyline(points(child)?),
                "text" => Shape::Text,
                _ => continue,
            });
        }
        Ok(shape)
    }
}

/// Reads points such as `0,0 10,-5`. It gives at least one, since Tiled lets a polygon have none.
fn points(element: &Element) -> Result<Rc<[Vec2]>, Problem> {
    let wrong = |text| element.error(format!("its points should be numbers, not {}", quoted(text)));
    let mut points = Vec::new();
    for pair in element.text("points").split_ascii_whitespace() {
        let (x, y) = pair.split_once(',').ok_or_else(|| wrong(pair))?;
        let [x, y] = [x, y].map(|text| {
            text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| wrong(text))
        });
        points.push(vec2(x?, y?));
    }
    if points.is_empty() {
        points.push(Vec2::ZERO);
    }
    Ok(points.into())
}
