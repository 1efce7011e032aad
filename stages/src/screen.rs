//! Checking each file before the `tiled` crate parses it.
//!
//! That crate trusts its input: it panics on a short layer, unpacks without limit, follows templates
//! in a circle, and cannot read Tiled's XML encoding. So it is given a copy with only the elements
//! that a stage needs, each within its limits, and every layer as CSV. A mistake that is found here
//! can name its layer or object too.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::{self, Cursor};
use std::path::Path;

use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};
use tiled::{Loader, Map, Orientation, ResourceReader};

use crate::problem::{Problem, layer_place, object_place, quoted};
use crate::typing::cause;
use crate::{cells, limits};

/// Each element that is kept, and those that are kept inside it.
const CHILDREN: &[(&str, &[&str])] = &[
    ("", &["map", "tileset", "template"]),
    ("map", &["properties", "tileset", "layer", "objectgroup", "group"]),
    ("group", &["properties", "layer", "objectgroup", "group"]),
    ("layer", &["properties", "data"]),
    ("data", &["chunk"]),
    ("objectgroup", &["properties", "object"]),
    ("object", &["properties", "ellipse", "capsule", "point", "polygon", "polyline", "text"]),
    ("properties", &["property"]),
    ("template", &["tileset", "object"]),
    ("tileset", &["image", "tileoffset", "tile"]),
    ("tile", &["properties", "image", "objectgroup"]),
];

const NUMBERS: &[&str] =
    &["x", "y", "width", "height", "rotation", "offsetx", "offsety", "tilewidth", "tileheight"];

/// The bits of a tile's number that are not flips.
const TILE: u32 = 0x0fff_ffff;
/// The flip that only hexagonal maps use. Tiled leaves it set when a map stops being one.
const HEXAGONAL: u32 = 0x1000_0000;

type Attributes = BTreeMap<String, String>;

struct Screen<'a> {
    open: &'a dyn Fn(&Path) -> io::Result<Vec<u8>>,
    files: usize,
    bytes: usize,
    cells: usize,
    tiles: usize,
    problem: Option<Problem>,
}

/// One file on its way through.
#[derive(Default)]
struct Screened {
    text: String,
    /// The elements that are open, each with its place in an author's words.
    open: Vec<(String, Attributes, String)>,
    /// How many elements deep it is in one that is left out.
    skipping: usize,
    /// What the open `data` or `chunk` holds.
    data: String,
    has_data: bool,
    /// Nothing has been written since the last start tag.
    is_bare: bool,
    first_tile: Option<u32>,
    infinite: bool,
}

pub(crate) fn load(
    path: &Path,
    open: &dyn Fn(&Path) -> io::Result<Vec<u8>>,
) -> Result<Map, Problem> {
    let screen = Screen { open, files: 0, bytes: 0, cells: 0, tiles: 0, problem: None };
    let mut loader = Loader::with_reader(screen);
    let map = loader.load_tmx_map(path).map_err(|error| {
        let own = loader.reader_mut().problem.take();
        own.unwrap_or_else(|| {
            Problem::error("", format!("Tiled did not save it like this: {error}"))
        })
    })?;
    if map.orientation != Orientation::Orthogonal {
        let message = format!("the map is {}; set its Orientation to Orthogonal", map.orientation);
        return Err(Problem::error("", message));
    }
    Ok(map)
}

impl ResourceReader for Screen<'_> {
    type Resource = Cursor<String>;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<Cursor<String>> {
        let file =
            if self.files == 0 { String::new() } else { format!("file `{}`", path.display()) };
        let mut copy = Screened::default();
        self.copy(path, &mut copy).map_err(|message| {
            let inner = copy.open.last().map_or("", |element| &element.2);
            let joint = if inner.is_empty() || file.is_empty() { "" } else { " of " };
            self.problem = Some(Problem::error(&format!("{inner}{joint}{file}"), message));
            io::ErrorKind::InvalidData
        })?;
        Ok(Cursor::new(copy.text))
    }
}

fn spend(total: &mut usize, amount: usize, limit: usize, what: &str) -> Result<(), String> {
    *total = total.saturating_add(amount);
    if *total > limit { Err(format!("a map can have at most {limit} {what}")) } else { Ok(()) }
}

fn whole(attributes: &Attributes, key: &str) -> Result<usize, String> {
    let text = attributes.get(key).map_or("0", String::as_str);
    text.parse().map_err(|_| {
        format!("its `{key}` should be a whole number, not {}", quoted(text) + &cause(text))
    })
}

impl Screen<'_> {
    fn copy(&mut self, path: &Path, copy: &mut Screened) -> Result<(), String> {
        let is_map = self.files == 0;
        spend(&mut self.files, 1, limits::FILES + 1, "files")?;
        let bytes = (self.open)(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound if !is_map => "the map needs it, and it is not there".into(),
            _ => format!("it cannot be read: {error}"),
        })?;
        spend(&mut self.bytes, bytes.len(), limits::BYTES, "bytes, with its tilesets")?;
        let text = String::from_utf8(bytes)
            .map_err(|_| "it is not UTF-8 text, as Tiled saves; save it as UTF-8")?;
        let text = text.trim_start_matches('\u{feff}');
        if text.trim_start().starts_with('{') {
            return Err("it is JSON; save it from Tiled as XML (`.tmx`, `.tsx` or `.tx`)".into());
        }

        let mut reader = quick_xml::Reader::from_str(text);
        reader.expand_empty_elements(true);
        loop {
            let event = reader.read_event().map_err(|error| {
                let read = text.as_bytes().iter().take(reader.buffer_position());
                let line = 1 + read.filter(|&&b| b == b'\n').count();
                format!("line {line} is not XML: {error}{}", cause(&error.to_string()))
            })?;
            match event {
                Event::Start(element) => self.start(copy, &element, is_map)?,
                Event::End(_) if copy.skipping > 0 => copy.skipping -= 1,
                Event::End(_) => {
                    self.end(copy)?;
                    if copy.open.is_empty() {
                        return Ok(());
                    }
                }
                Event::Text(text) if copy.skipping == 0 => {
                    copy.data.push_str(&String::from_utf8_lossy(&text));
                }
                Event::Eof if copy.open.is_empty() => {
                    return Err("it holds nothing of Tiled's".into());
                }
                Event::Eof => return Err("the file ends too soon".into()),
                _ => {}
            }
        }
    }

    fn start(
        &mut self,
        copy: &mut Screened,
        element: &BytesStart,
        is_map: bool,
    ) -> Result<(), String> {
        let name = String::from_utf8_lossy(element.name().as_ref()).into_owned();
        let (parent, within) = copy.open.last().map_or(("", ""), |open| (&open.0, &open.2));
        let mut attributes = Attributes::new();
        for attribute in element.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| {
                // Commas are at home in a tag.
                let tag = String::from_utf8_lossy(element).replace(',', "");
                format!("it is not XML: {error}{}", cause(&tag))
            })?;
            let value = attribute.unescape_value().map_err(|e| format!("it is not XML: {e}"))?;
            attributes.insert(String::from_utf8_lossy(attribute.key.0).into(), value.into());
        }
        let text = |key: &str| attributes.get(key).map_or("", String::as_str);

        if copy.skipping == 0 && name == "tile" && matches!(parent, "data" | "chunk") {
            _ = write!(copy.data, "{},", whole(&attributes, "gid")?);
        }
        let kept =
            CHILDREN.iter().any(|(outer, inner)| *outer == parent && inner.contains(&&*name));
        if copy.skipping > 0 || !kept {
            copy.skipping += 1;
            return Ok(());
        }
        if parent.is_empty() && is_map != (name == "map") {
            let wanted = if is_map { "a map" } else { "a tileset or a template" };
            return Err(format!("it is a {name}, and should be {wanted}"));
        }
        spend(&mut copy.open.len(), 1, limits::DEPTH, "things inside one another")?;

        let place = match &*name {
            "layer" | "objectgroup" | "group" if parent != "tile" => layer_place(text("name")),
            "object" => object_place(text("id"), text("name"), within),
            "tile" => format!("tile {}", text("id")),
            _ => within.to_owned(),
        };
        let follows_templates = is_map && copy.open.iter().all(|open| open.0 != "tileset");
        copy.open.push((name.clone(), attributes.clone(), place));
        copy.data.clear();
        self.mend(copy, &name, &mut attributes, follows_templates)?;

        _ = write!(copy.text, "<{name}");
        for (key, value) in
            attributes.iter().filter(|a| a.0.bytes().all(|b| b.is_ascii_lowercase()))
        {
            _ = write!(copy.text, " {key}=\"{}\"", escape(value));
        }
        copy.text.push('>');
        copy.is_bare = true;
        Ok(())
    }

    /// Holds an element to the limits, and spells it as the `tiled` crate expects.
    fn mend(
        &mut self,
        copy: &mut Screened,
        name: &str,
        attributes: &mut Attributes,
        follows_templates: bool,
    ) -> Result<(), String> {
        for (key, text) in attributes.iter().filter(|a| NUMBERS.contains(&a.0.as_str())) {
            if !text.parse().is_ok_and(|number: f32| number.abs() <= limits::REACH) {
                let (most, text) = (limits::REACH, quoted(text) + &cause(text));
                return Err(format!("its `{key}` should be from -{most} to {most}, not {text}"));
            }
        }
        for (_, path) in attributes.iter_mut().filter(|a| a.0 == "source" || a.0 == "template") {
            *path = path.replace('\\', "/");
        }
        // Tiled 1.9 wrote `class` where all others write `type`.
        if matches!(name, "object" | "tile")
            && let Some(class) = attributes.remove("class")
        {
            attributes.entry("type".into()).or_insert(class);
        }
        match name {
            "map" => copy.infinite = whole(attributes, "infinite")? == 1,
            "tileset" => {
                let count = whole(attributes, "tilecount")?;
                spend(&mut self.tiles, count, limits::CELLS, "tiles in its tilesets")?;
                let first = whole(attributes, "firstgid")? as u32;
                copy.first_tile = Some(copy.first_tile.map_or(first, |known| known.min(first)));
                attributes.insert("columns".into(), "1".into());
            }
            "layer" => copy.has_data = false,
            "data" => *attributes = [("encoding".into(), "csv".into())].into(),
            // Every property is read as text, whatever type it was given.
            "property" => {
                attributes.retain(|key, _| key == "name" || key == "value");
                attributes.entry("value".into()).or_default();
            }
            "polygon" | "polyline" => {
                let mut numbers = attributes.get("points").map_or("", |p| p).split([' ', ',']);
                if let Some(text) = numbers.find(|text| !text.parse().is_ok_and(f32::is_finite)) {
                    return Err(format!("its points should be numbers, not {}", quoted(text)));
                }
            }
            "text" => attributes.clear(),
            "object" if attributes.contains_key("template") && !follows_templates => {
                return Err("only a map's own objects can use a template".into());
            }
            "object" if attributes.contains_key("gid") => {
                let tile = copy.known_tile(whole(attributes, "gid")? as u32)?;
                attributes.insert("gid".into(), tile.to_string());
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, copy: &mut Screened) -> Result<(), String> {
        let holds_cells = if copy.infinite { "chunk" } else { "data" };
        let find = |name: &str| copy.open.iter().rfind(|open| open.0 == name).map(|open| &open.1);
        if copy.open.last().is_some_and(|open| open.0 == holds_cells)
            && let (Some(data), Some(sized)) = (find("data"), find("chunk").or(find("layer")))
        {
            let count = whole(sized, "width")? * whole(sized, "height")?;
            // The `tiled` crate keeps a whole chunk for even one tile.
            let kept = count.max(tiled::ChunkData::TILE_COUNT);
            spend(&mut self.cells, kept, limits::CELLS, "cells in its tile layers")?;
            let text = |key: &str| data.get(key).map_or("", String::as_str);
            let cells = cells::unpack(&copy.data, text("encoding"), text("compression"), count)?;
            copy.is_bare = false;
            for (index, cell) in cells.into_iter().enumerate() {
                let cell = copy.known_tile(cell)?;
                _ = write!(copy.text, "{}{cell}", if index > 0 { "," } else { "" });
            }
        }
        match copy.open.last().map(|open| open.0.as_str()) {
            Some("data") => copy.has_data = true,
            Some("layer") if !copy.has_data => return Err("it has no tile data".into()),
            _ => {}
        }
        let closed = copy.open.pop().ok_or("it is not XML")?;
        // The `tiled` crate would take the end tag of a tileset in another file for its parent's.
        if copy.is_bare {
            copy.text.insert(copy.text.len() - 1, '/');
        } else {
            _ = write!(copy.text, "</{}>", closed.0);
        }
        copy.is_bare = false;
        Ok(())
    }
}

impl Screened {
    /// The `tiled` crate would quietly leave out a tile that comes before every tileset.
    fn known_tile(&self, cell: u32) -> Result<u32, String> {
        match cell & TILE {
            0 => Ok(0),
            tile if self.first_tile.is_some_and(|first| first <= tile) => Ok(cell & !HEXAGONAL),
            tile => Err(format!("it uses tile {tile}, which no tileset has")),
        }
    }
}
