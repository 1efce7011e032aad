//! Parsing Tiled's XML files: `.tmx`, `.tsx` and `.tx`.

use std::error::Error;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::name::QName;
use quick_xml::{Reader, XmlVersion};

use super::element::{Attributes, Element};
use crate::problem::Problem;
use crate::typos::typo_suffix;

/// The elements that are kept inside each element. Any other is passed over with all that it holds.
const CHILDREN: &[(&str, &[&str])] = &[
    ("", &["map", "tileset", "template"]),
    ("map", &["properties", "tileset", "layer", "objectgroup", "group"]),
    ("group", &["properties", "layer", "objectgroup", "group"]),
    ("layer", &["properties", "data"]),
    ("data", &["chunk"]),
    ("objectgroup", &["properties", "object"]),
    ("object", &["properties", "ellipse", "capsule", "point", "polygon", "polyline", "text"]),
    ("properties", &["property"]),
    ("property", &["properties"]),
    ("template", &["tileset", "object"]),
    ("tileset", &["image", "tileoffset", "tile"]),
    ("tile", &["properties", "image", "objectgroup"]),
];

/// The elements whose characters mean something.
const WITH_CONTENT: [&str; 3] = ["property", "data", "chunk"];

/// Parses a file, and returns its root element.
pub(super) fn parse(text: &str, document: Element) -> Result<Element, Problem> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;

    let mut current = document;
    let mut ancestors: Vec<Element> = Vec::new();
    // How many elements deep the reader is in one that is passed over.
    let mut skipped_depth = 0_usize;
    loop {
        let event = reader.read_event().map_err(|error| {
            let before = text.bytes().take(reader.error_position() as usize);
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            let reason = reason(&error);
            current.error(format!("line {line} is not XML: {reason}{}", typo_suffix(&reason)))
        })?;
        let keeps_content = skipped_depth == 0 && WITH_CONTENT.contains(&current.name);
        match event {
            Event::Start(_) if skipped_depth > 0 => skipped_depth += 1,
            Event::End(_) if skipped_depth > 0 => skipped_depth -= 1,
            Event::Start(tag) => match start_element(&tag, &mut current)? {
                Some(child) => ancestors.push(std::mem::replace(&mut current, child)),
                None => skipped_depth = 1,
            },
            // The outermost ancestor is the document, so the element that ends just inside it is
            // the root.
            Event::End(_) => match ancestors.pop() {
                Some(mut parent) if !ancestors.is_empty() => {
                    parent.children.push(current);
                    current = parent;
                }
                _ => return Ok(current),
            },
            Event::Text(text) if keeps_content => current.content += &text.xml10_content(),
            Event::CData(text) if keeps_content => current.content += &text.xml10_content(),
            Event::GeneralRef(name) if keeps_content => current.content += &expand(&name),
            Event::Eof if ancestors.is_empty() => {
                return Err(current.error("it holds nothing of Tiled's"));
            }
            Event::Eof => return Err(current.error("the file ends too soon")),
            _ => {}
        }
    }
}

/// Describes an error by its source, since its own text names only its category.
fn reason(error: &quick_xml::Error) -> String {
    error.source().unwrap_or(error).to_string()
}

/// Makes the element that a start tag begins, unless it is one to pass over.
fn start_element(tag: &BytesStart, parent: &mut Element) -> Result<Option<Element>, Problem> {
    let attributes = attributes(tag).map_err(|message| parent.error(message))?;
    let QName(name) = tag.name();
    // A layer can have millions of these, so they are kept as CSV and not as elements.
    if name == "tile" && matches!(parent.name, "data" | "chunk") {
        let gid = attributes.iter().find(|(key, value)| key == "gid" && !value.is_empty());
        parent.content += gid.map_or("0", |(_, value)| value);
        parent.content += ",";
        return Ok(None);
    }
    match kept_child_name(parent.name, name) {
        Some(name) => Ok(Some(parent.new_child(name, attributes)?)),
        None => Ok(None),
    }
}

/// Looks a name up in [`CHILDREN`], and returns it if it is kept inside the parent.
fn kept_child_name(parent_name: &str, name: &str) -> Option<&'static str> {
    let (_, child_names) =
        CHILDREN.iter().find(|(known_parent, _)| *known_parent == parent_name)?;
    child_names.iter().copied().find(|child_name| *child_name == name)
}

fn attributes(tag: &BytesStart) -> Result<Attributes, String> {
    let mut attributes = Attributes::new();
    for attribute in tag.attributes().with_checks(false) {
        // A comma between digits is no typo in a polygon's points.
        let attribute = attribute.map_err(|error| {
            format!("it is not XML: {error}{}", typo_suffix(&tag.replace(',', "")))
        })?;
        let value = attribute
            .normalized_value(XmlVersion::Implicit1_0)
            .map_err(|error| format!("it is not XML: {}", reason(&error)))?;
        let QName(key) = attribute.key;
        attributes.push((key.into(), value.into()));
    }
    Ok(attributes)
}

/// Returns the text that a reference such as `&amp;` or `&#10;` stands for. An unknown one stays as
/// it is.
fn expand(reference: &BytesRef) -> String {
    if let Ok(Some(character)) = reference.resolve_char_ref() {
        return character.into();
    }
    let name: &str = reference;
    match resolve_xml_entity(name) {
        Some(text) => text.into(),
        None => format!("&{name};"),
    }
}
