//! Parsing Tiled's JSON files (`.tmj`, `.tsj` and `.tj`) into the elements that their XML would
//! have.
//!
//! Most of a JSON object's fields have the names of XML's attributes, so only what nests is
//! translated.

use serde_json::Value;

use super::element::{Attributes, Element};
use crate::problem::Problem;
use crate::typos::typo_suffix;

type ElementResult = Result<Element, Problem>;

/// Parses a file, and returns its root element.
pub(super) fn parse(text: &str, document: Element) -> ElementResult {
    let root: Value =
        serde_json::from_str(text).map_err(|error| syntax_error(&error, text, &document))?;
    // Files from before Tiled 1.0 have no `type`.
    let has = |key: &str| !root[key].is_null();
    if root["type"] == "map" || has("layers") {
        map_element(&document, &root)
    } else if root["type"] == "template" || has("object") {
        template_element(&document, &root)
    } else if root["type"] == "tileset" || has("tilewidth") {
        tileset_element(&document, &root)
    } else {
        Err(document.error("it holds nothing of Tiled's"))
    }
}

fn syntax_error(error: &serde_json::Error, text: &str, document: &Element) -> Problem {
    // serde_json allows 128 levels, and a group takes two.
    if error.to_string().starts_with("recursion limit") {
        return document.too_deep_error();
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    // A comma between digits is no typo in a list of tiles.
    let line = if line.contains('[') { &line.replace(',', "") } else { line };
    document.error(format!("it is not JSON: {error}{}", typo_suffix(line)))
}

/// Spells a string, a number or a bool as XML would. Anything else is empty.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        // This drops the fraction of `32.0`, which some generators write for a whole number.
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Bool(bool) => bool.to_string(),
        _ => String::new(),
    }
}

/// Lists the items of an array. Any other value has none.
fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Lists the fields of an object. Any other value has none.
fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn attributes(value: &Value) -> Attributes {
    fields(value).map(|(key, value)| (key.clone(), text(value))).collect()
}

fn attribute(key: &str, value: impl Into<String>) -> (String, String) {
    (key.into(), value.into())
}

/// Makes an element that has the custom properties of `value`.
fn element_with_properties(
    parent: &Element,
    name: &'static str,
    attributes: Attributes,
    value: &Value,
) -> ElementResult {
    let mut element = parent.new_child(name, attributes)?;
    add_properties(&mut element, &value["properties"], &value["propertytypes"])?;
    Ok(element)
}

/// Adds a `properties` element to `owner`, if there are any `values`.
///
/// Properties are a list. Before Tiled 1.2 they were fields, with their types in the fields of
/// another object. The members of a class are still fields, with no types.
fn add_properties(owner: &mut Element, values: &Value, types: &Value) -> Result<(), Problem> {
    if values.is_null() {
        return Ok(());
    }
    let mut list = owner.new_child("properties", Vec::new())?;
    for item in items(values) {
        list.children.push(property_element(&list, attributes(item), &item["value"])?);
    }
    for (name, value) in fields(values) {
        let attributes = vec![attribute("name", name), attribute("type", text(&types[name]))];
        list.children.push(property_element(&list, attributes, value)?);
    }
    owner.children.push(list);
    Ok(())
}

fn property_element(parent: &Element, mut attributes: Attributes, value: &Value) -> ElementResult {
    attributes.push(match value {
        Value::Object(_) => attribute("type", "class"),
        Value::Array(_) => attribute("type", "list"),
        _ => attribute("value", text(value)),
    });
    let mut property = parent.new_child("property", attributes)?;
    if value.is_object() {
        add_properties(&mut property, value, &Value::Null)?;
    }
    Ok(property)
}

fn map_element(parent: &Element, value: &Value) -> ElementResult {
    let mut map = element_with_properties(parent, "map", attributes(value), value)?;
    for item in items(&value["tilesets"]) {
        map.children.push(tileset_element(&map, item)?);
    }
    add_layers(&mut map, value)?;
    Ok(map)
}

fn template_element(parent: &Element, value: &Value) -> ElementResult {
    let mut template = parent.new_child("template", Vec::new())?;
    if value["tileset"].is_object() {
        template.children.push(tileset_element(&template, &value["tileset"])?);
    }
    if value["object"].is_object() {
        template.children.push(object_element(&template, &value["object"])?);
    }
    Ok(template)
}

fn add_layers(parent: &mut Element, value: &Value) -> Result<(), Problem> {
    for item in items(&value["layers"]) {
        let name = match item["type"].as_str() {
            Some("tilelayer") => "layer",
            Some("objectgroup") => "objectgroup",
            Some("group") => "group",
            Some("imagelayer") => continue,
            _ => {
                let unknown = parent.new_child("layer", attributes(item))?;
                let types = "`tilelayer`, `objectgroup`, `imagelayer` or `group`";
                return Err(unknown.error(format!("its `type` should be {types}")));
            }
        };
        parent.children.push(layer_element(parent, name, item)?);
    }
    Ok(())
}

fn layer_element(parent: &Element, name: &'static str, value: &Value) -> ElementResult {
    let mut attributes = attributes(value);
    // A layer's `type` is not its class.
    attributes.retain(|(key, _)| key != "type");
    let mut layer = element_with_properties(parent, name, attributes, value)?;
    match name {
        "layer" => layer.children.push(data_element(&layer, value)?),
        "group" => add_layers(&mut layer, value)?,
        _ => {
            for item in items(&value["objects"]) {
                layer.children.push(object_element(&layer, item)?);
            }
        }
    }
    Ok(layer)
}

/// Makes the `data` element that holds a tile layer's cells or chunks.
fn data_element(parent: &Element, layer: &Value) -> ElementResult {
    let encoding = layer["encoding"].as_str().filter(|name| !name.is_empty()).unwrap_or("csv");
    let attributes = vec![
        attribute("encoding", encoding),
        attribute("compression", text(&layer["compression"])),
        attribute("x", text(&layer["startx"])),
        attribute("y", text(&layer["starty"])),
    ];
    let mut data = parent.new_child("data", attributes)?;
    data.content = cells(&layer["data"]);
    for item in items(&layer["chunks"]) {
        let mut chunk = data.new_child("chunk", self::attributes(item))?;
        chunk.content = cells(&item["data"]);
        data.children.push(chunk);
    }
    Ok(data)
}

/// Returns base64 as it is, and a list of tiles as CSV.
fn cells(data: &Value) -> String {
    let mut content = text(data);
    for gid in items(data) {
        content += &text(gid);
        content += ",";
    }
    content
}

fn object_element(parent: &Element, value: &Value) -> ElementResult {
    let mut object = element_with_properties(parent, "object", attributes(value), value)?;
    for shape in ["polygon", "polyline", "ellipse", "capsule", "point", "text"] {
        if !matches!(value[shape], Value::Null | Value::Bool(false)) {
            let points = vec![attribute("points", points(&value[shape]))];
            object.children.push(object.new_child(shape, points)?);
        }
    }
    Ok(object)
}

/// Spells a list of points as XML would, such as `0,0 10,-5`.
fn points(list: &Value) -> String {
    let coordinate = |value: &Value| if value.is_null() { "0".into() } else { text(value) };
    let pair = |point: &Value| format!("{},{} ", coordinate(&point["x"]), coordinate(&point["y"]));
    items(list).map(pair).collect()
}

fn tileset_element(parent: &Element, value: &Value) -> ElementResult {
    let mut tileset = parent.new_child("tileset", attributes(value))?;
    add_image(&mut tileset, value)?;
    tileset.children.push(tileset.new_child("tileoffset", attributes(&value["tileoffset"]))?);
    for item in items(&value["tiles"]) {
        tileset.children.push(tile_element(&tileset, &text(&item["id"]), item)?);
    }

    // Before Tiled 1.2, tiles were fields named by their ids, and their properties were apart.
    let old_tiles = &value["tiles"];
    let old_properties = &value["tileproperties"];
    let only_properties = fields(old_properties).filter(|(id, _)| old_tiles[id].is_null());
    for (id, _) in fields(old_tiles).chain(only_properties) {
        let mut tile = tile_element(&tileset, id, &old_tiles[id])?;
        add_properties(&mut tile, &old_properties[id], &value["tilepropertytypes"][id])?;
        tileset.children.push(tile);
    }
    Ok(tileset)
}

fn tile_element(parent: &Element, id: &str, value: &Value) -> ElementResult {
    let mut attributes = attributes(value);
    attributes.push(attribute("id", id));
    let mut tile = element_with_properties(parent, "tile", attributes, value)?;
    add_image(&mut tile, value)?;
    if value["objectgroup"].is_object() {
        tile.children.push(layer_element(&tile, "objectgroup", &value["objectgroup"])?);
    }
    Ok(tile)
}

fn add_image(owner: &mut Element, value: &Value) -> Result<(), Problem> {
    if value["image"].is_string() {
        let attributes = vec![
            attribute("source", text(&value["image"])),
            attribute("width", text(&value["imagewidth"])),
            attribute("height", text(&value["imageheight"])),
        ];
        owner.children.push(owner.new_child("image", attributes)?);
    }
    Ok(())
}
