//! A map and its layers.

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
    /// From the bottom one up, leaving out image layers.
    pub(crate) layers: Vec<Layer>,
}

pub(crate) struct Layer {
    pub(crate) name: String,
    pub(crate) class: String,
    /// In pixels, from its group.
    pub(crate) offset: Vec2,
    pub(crate) properties: Properties,
    pub(crate) content: LayerContent,
}

pub(crate) enum LayerContent {
    /// The column, row and gid of each cell that has a tile, in reading order.
    Tiles(Vec<(IVec2, u32)>),
    Objects(Vec<Object>),
    Group(Vec<Layer>),
}

impl Map {
    pub(crate) fn read(path: &Path, files: &mut Files) -> Result<Map, Problem> {
        let root = files.map(path)?;
        let advice = "set its Orientation to Orthogonal";
        match root.text("orientation") {
            "orthogonal" => {}
            known @ ("isometric" | "staggered" | "hexagonal" | "oblique") => {
                return Err(root.error(format!("the map is {known}; {advice}")));
            }
            _ => return Err(root.error("the map's `orientation` should be `orthogonal`")),
        }
        let cell_size = root.vector("tilewidth", "tileheight")?;
        let tilesets = Tilesets::read(&root, files)?;
        let layers = LayerReader { map: &root, tilesets: &tilesets, files }.layers(&root)?;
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
    fn layers(&mut self, parent: &Element) -> Result<Vec<Layer>, Problem> {
        let mut layers = Vec::new();
        for element in &parent.children {
            let content = match element.name {
                "layer" => LayerContent::Tiles(self.tiles(element)?),
                "objectgroup" => LayerContent::Objects(self.objects(element)?),
                "group" => LayerContent::Group(self.layers(element)?),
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

    fn objects(&mut self, layer: &Element) -> Result<Vec<Object>, Problem> {
        let objects = layer.children_named("object");
        objects.map(|object| Object::read(object, Some(self.tilesets), self.files)).collect()
    }

    /// A layer's tiles are in one block or in chunks. Tiled takes either, on any map.
    fn tiles(&mut self, layer: &Element) -> Result<Vec<(IVec2, u32)>, Problem> {
        let Some(data) = layer.child("data") else { return Ok(Vec::new()) };
        let layer_corner = layer.vector("x", "y")?.as_ivec2();
        let mut cells = Vec::new();
        let mut unpacked = 0;
        for block in [data].into_iter().chain(&data.children) {
            if block.content.trim_ascii().is_empty() {
                continue;
            }
            let sized = if block.name == "chunk" { block } else { layer };
            let width = self.side(sized, "width")?;
            let count = width.saturating_mul(self.side(sized, "height")?);
            self.files.cells.spend(count).map_err(|message| layer.error(message))?;
            unpacked += count;

            let corner = layer_corner + block.vector("x", "y")?.as_ivec2();
            let gids = cells::unpack(
                &block.content,
                data.text("encoding"),
                data.text("compression"),
                count,
            )
            .map_err(|message| layer.error(message))?;
            for (index, gid) in gids.into_iter().enumerate() {
                if self.tilesets.find(gid).map_err(|message| layer.error(message))?.is_some() {
                    let step = IVec2::new((index % width) as i32, (index / width) as i32);
                    cells.push((corner + step, canonical_gid(gid)));
                }
            }
        }
        if !cells.is_empty() {
            let shortfall = limits::LAYER_CELLS.saturating_sub(unpacked);
            self.files.cells.spend(shortfall).map_err(|message| layer.error(message))?;
        }
        // Where chunks overlap, the last one's tile is kept.
        cells.reverse();
        cells.sort_by_key(|(at, _)| (at.y, at.x));
        cells.dedup_by_key(|(at, _)| *at);
        Ok(cells)
    }

    /// Reads the width or the height of a layer or a chunk, in cells. It is the map's if it is absent.
    fn side(&self, element: &Element, key: &str) -> Result<usize, Problem> {
        let side = match element.whole(key)? {
            Some(side) => side,
            None => self.map.whole(key)?.unwrap_or(0),
        };
        Ok(side as usize)
    }
}
