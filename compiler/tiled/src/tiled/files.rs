//! Opening the files of one map, each at most once and all within the limits.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use glam::{Vec2, vec2};

use super::element::{Element, Source};
use super::object::Object;
use super::tileset::Tileset;
use super::{json, xml};
use crate::limits::{self, Budget};
use crate::problem::{Problem, file_location};

/// The contents of another file or, if that file is not there, the error for whatever needs it.
/// Tiled opens a map without such a file, and so can a stage that uses it only as scenery.
pub(crate) type Linked<T> = Result<Rc<T>, Rc<Problem>>;

/// The loader and the cache for a map's files.
pub(crate) struct Files<'a> {
    /// The function that every file is read through.
    open: &'a dyn Fn(&Path) -> io::Result<Vec<u8>>,
    tilesets: BTreeMap<PathBuf, Linked<Tileset>>,
    templates: BTreeMap<PathBuf, Linked<Object>>,
    image_sizes: BTreeMap<PathBuf, Option<Vec2>>,
    missing: Vec<PathBuf>,
    /// How many tilesets and templates are being read, each on behalf of the one before.
    nesting: usize,
    file_budget: Budget,
    byte_budget: Budget,
    image_byte_budget: Budget,
    pub(super) cell_budget: Budget,
    pub(super) tile_budget: Budget,
}

impl<'a> Files<'a> {
    pub(crate) fn new(open: &'a dyn Fn(&Path) -> io::Result<Vec<u8>>) -> Files<'a> {
        Files {
            open,
            tilesets: BTreeMap::new(),
            templates: BTreeMap::new(),
            image_sizes: BTreeMap::new(),
            missing: Vec::new(),
            nesting: 0,
            // The map itself is one more file.
            file_budget: Budget::new(limits::FILES + 1, "files"),
            byte_budget: Budget::new(limits::BYTES, "bytes, with its tilesets"),
            image_byte_budget: Budget::new(
                limits::IMAGE_BYTES,
                "bytes of images with no size given",
            ),
            cell_budget: Budget::new(limits::CELLS, "cells in its tile layers"),
            tile_budget: Budget::new(limits::CELLS, "tiles in its tilesets"),
        }
    }

    /// Lists the tilesets and templates that are named and are not there.
    pub(crate) fn missing(&self) -> &[PathBuf] {
        &self.missing
    }

    /// Parses the map's own file, and returns its root element.
    pub(super) fn load_map(&mut self, path: &Path) -> Result<Element, Problem> {
        let document = Element::document(Source { path: path.into(), is_map: true });
        self.file_budget.spend(1).map_err(|message| document.error(message))?;
        let bytes = (self.open)(path);
        self.parse(bytes, document, "map")
    }

    pub(super) fn load_tileset(&mut self, path: &Path) -> Result<Linked<Tileset>, Problem> {
        if let Some(cached) = self.tilesets.get(&cache_key(path)) {
            return Ok(cached.clone());
        }
        let tileset = self.read_linked(path, "tileset", Tileset::read)?;
        self.tilesets.insert(cache_key(path), tileset.clone());
        Ok(tileset)
    }

    pub(super) fn load_template(&mut self, path: &Path) -> Result<Linked<Object>, Problem> {
        if let Some(cached) = self.templates.get(&cache_key(path)) {
            return Ok(cached.clone());
        }
        let template = self.read_linked(path, "template", Object::read_template)?;
        self.templates.insert(cache_key(path), template.clone());
        Ok(template)
    }

    /// Returns an image's size in pixels, from its header, or `None` if it cannot be read.
    pub(super) fn image_size(&mut self, path: &Path) -> Result<Option<Vec2>, Problem> {
        if let Some(&cached) = self.image_sizes.get(&cache_key(path)) {
            return Ok(cached);
        }
        let bytes = (self.open)(path).unwrap_or_default();
        let spent = self.image_byte_budget.spend(bytes.len());
        spent.map_err(|message| Problem::error(&file_location(path), message))?;
        let size = imagesize::blob_size(&bytes).ok();
        let size = size.map(|size| vec2(size.width as f32, size.height as f32));
        self.image_sizes.insert(cache_key(path), size);
        Ok(size)
    }

    /// Parses a tileset's or a template's file, and converts its root element with `read`.
    fn read_linked<T>(
        &mut self,
        path: &Path,
        root_name: &str,
        read: fn(&Element, &mut Files) -> Result<T, Problem>,
    ) -> Result<Linked<T>, Problem> {
        let document = Element::document(Source { path: path.into(), is_map: false });
        self.file_budget.spend(1).map_err(|message| document.error(message))?;
        if self.nesting == limits::FILE_DEPTH {
            return Err(document.error(format!(
                "templates and tilesets use one another in a circle, or more than {} deep",
                limits::FILE_DEPTH
            )));
        }
        let bytes = (self.open)(path);
        if bytes.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            self.missing.push(path.into());
            return Ok(Err(Rc::new(document.error("the map needs it, and it is not there"))));
        }
        let root = self.parse(bytes, document, root_name)?;
        self.nesting += 1;
        let content = read(&root, self);
        self.nesting -= 1;
        Ok(Ok(Rc::new(content?)))
    }

    /// Parses a file, and returns its root. The first character tells the format, whatever the
    /// file's name.
    fn parse(
        &mut self,
        bytes: io::Result<Vec<u8>>,
        document: Element,
        root_name: &str,
    ) -> Result<Element, Problem> {
        let bytes = bytes.map_err(|error| document.error(format!("it cannot be read: {error}")))?;
        self.byte_budget.spend(bytes.len()).map_err(|message| document.error(message))?;
        // The decoder follows a byte order mark, so UTF-16 is read too.
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(document.error("it is not UTF-8 text, as Tiled saves; save it as UTF-8"));
        }
        let root = if text.trim_start().starts_with('{') {
            json::parse(&text, document)?
        } else {
            xml::parse(&text, document)?
        };
        if root.name != root_name {
            return Err(root.error(format!("it is a {}, and should be a {root_name}", root.name)));
        }
        Ok(root)
    }
}

/// Resolves `.` and `..` by the path's text alone, as Tiled does. A template in a subfolder names the
/// map's tileset as `../tiles.tsx`, and must find the copy that the map has loaded.
fn cache_key(path: &Path) -> PathBuf {
    let mut key = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if key.file_name().is_some() => _ = key.pop(),
            _ => key.push(component),
        }
    }
    key
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_tileset_that_is_spelt_in_two_ways_is_read_once() {
        let reads = Cell::new(0);
        let open = |_: &Path| {
            reads.set(reads.get() + 1);
            Ok(br#"<tileset tilewidth="8" tileheight="8" tilecount="1" columns="1"/>"#.to_vec())
        };
        let mut files = Files::new(&open);

        for path in ["maps/a.tsx", "maps/templates/../a.tsx", "./maps/a.tsx"] {
            assert!(files.load_tileset(Path::new(path)).is_ok());
        }
        assert_eq!(reads.get(), 1);

        assert!(files.load_tileset(Path::new("../../maps/a.tsx")).is_ok());
        assert_eq!(reads.get(), 2);
    }
}
