//! Reading a map and its layers from their elements.

use std::path::Path;

use glam::{IVec2, Vec2};

use super::cells;
use super::element::Element;
use super::files::Files;
use super::object::Object;
use super::properties::{self, Properties};
use super::tileset::{Tilesets, canonical_gid};
use crate::limits;
use crate::problem::Problem;

pub(crate) struct Map {
    /// The size of a cell, in pixels.
    pub(crate) cell_size: Vec2,
    pub(crate) properties: Properties,
    pub(crate) tilesets: Tilesets,
    /// The layers from the bottom one up, leaving out image layers.
    pub(crate) layers: Vec<Layer>,
}

pub(crate) struct Layer {
    pub(crate) name: String,
    pub(crate) class: String,
    /// The layer's offset from its group, in pixels.
    pub(crate) offset: Vec2,
    pub(crate) properties: Properties,
    pub(crate) content: LayerContent,
}

pub(crate) enum LayerContent {
    /// The column, row and gid (global tile id) of each cell that has a tile, in reading order.
    Tiles(Vec<(IVec2, u32)>),
    Objects(Vec<Object>),
    Group(Vec<Layer>),
}

impl Map {
    pub(crate) fn read(path: &Path, files: &mut Files) -> Result<Map, Problem> {
        let root = files.load_map(path)?;
        match root.text("orientation") {
            "orthogonal" => {}
            orientation @ ("isometric" | "staggered" | "hexagonal" | "oblique") => {
                let advice = "set its Orientation to Orthogonal";
                return Err(root.error(format!("the map is {orientation}; {advice}")));
            }
            _ => return Err(root.error("the map's `orientation` should be `orthogonal`")),
        }
        let cell_size = root.vector("tilewidth", "tileheight")?;
        let tilesets = Tilesets::read(&root, files)?;
        let layers = LayerReader { map: &root, tilesets: &tilesets, files }.read_layers(&root)?;
        Ok(Map { cell_size, properties: properties::read(&root), tilesets, layers })
    }
}

struct LayerReader<'a, 'open> {
    map: &'a Element,
    tilesets: &'a Tilesets,
    files: &'a mut Files<'open>,
}

impl LayerReader<'_, '_> {
    /// Reads the layers of the map or of a group.
    fn read_layers(&mut self, parent: &Element) -> Result<Vec<Layer>, Problem> {
        let mut layers = Vec::new();
        for element in &parent.children {
            let content = match element.name {
                "layer" => LayerContent::Tiles(self.read_tiles(element)?),
                "objectgroup" => LayerContent::Objects(self.read_objects(element)?),
                "group" => LayerContent::Group(self.read_layers(element)?),
                _ => continue,
            };
            layers.push(Layer {
                name: element.text("name").into(),
                class: element.class().into(),
                offset: element.vector("offsetx", "offsety")?,
                properties: properties::read(element),
                content,
            });
        }
        Ok(layers)
    }

    fn read_objects(&mut self, layer: &Element) -> Result<Vec<Object>, Problem> {
        let objects = layer.children_named("object");
        objects.map(|object| Object::read(object, Some(self.tilesets), self.files)).collect()
    }

    /// Reads the cells of a tile layer. They are in one block or in chunks, and Tiled takes either
    /// on any map.
    fn read_tiles(&mut self, layer: &Element) -> Result<Vec<(IVec2, u32)>, Problem> {
        let Some(data) = layer.child("data") else { return Ok(Vec::new()) };
        let error = |message| layer.error(message);
        let layer_corner = layer.vector("x", "y")?.as_ivec2();
        let mut cells = Vec::new();
        let mut unpacked_count = 0;
        for block in std::iter::once(data).chain(&data.children) {
            if block.content.trim_ascii().is_empty() {
                continue;
            }
            let size_owner = if block.name == "chunk" { block } else { layer };
            let width = self.read_side(size_owner, "width")?;
            let height = self.read_side(size_owner, "height")?;
            let count = width.saturating_mul(height);
            self.files.cell_budget.spend(count).map_err(error)?;
            unpacked_count += count;

            let corner = layer_corner + block.vector("x", "y")?.as_ivec2();
            let encoding = data.text("encoding");
            let compression = data.text("compression");
            let gids =
                cells::unpack(&block.content, encoding, compression, count).map_err(error)?;
            for (index, gid) in gids.into_iter().enumerate() {
                if self.tilesets.find(gid).map_err(error)?.is_some() {
                    let offset = IVec2::new((index % width) as i32, (index / width) as i32);
                    cells.push((corner + offset, canonical_gid(gid)));
                }
            }
        }
        if !cells.is_empty() {
            let shortfall = limits::MIN_LAYER_CELLS.saturating_sub(unpacked_count);
            self.files.cell_budget.spend(shortfall).map_err(error)?;
        }
        // Where chunks overlap, the last one's tile is kept: reversing puts it first, the sort is
        // stable, and `dedup` keeps the first of each run.
        cells.reverse();
        cells.sort_by_key(|(cell, _)| (cell.y, cell.x));
        cells.dedup_by_key(|(cell, _)| *cell);
        Ok(cells)
    }

    /// Reads the width or the height of a layer or a chunk, in cells. It is the map's if it is
    /// absent.
    fn read_side(&self, element: &Element, key: &str) -> Result<usize, Problem> {
        let side = match element.whole_number(key)? {
            Some(side) => side,
            None => self.map.whole_number(key)?.unwrap_or(0),
        };
        Ok(side as usize)
    }
}
