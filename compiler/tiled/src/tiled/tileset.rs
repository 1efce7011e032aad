//! Tilesets, and finding the tile that a global tile id (gid) stands for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use glam::{Vec2, vec2};

use super::element::Element;
use super::files::{Files, Linked};
use super::object::Object;
use super::properties::{self, Properties};
use crate::problem::{Problem, quoted};

/// The top bits of a gid, which say how its tile is flipped.
const FLIP_HORIZONTAL: u32 = 1 << 31;
const FLIP_VERTICAL: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
/// Only hexagonal maps use this bit, but Tiled leaves it set when a map stops being one.
const ROTATE_HEXAGONAL: u32 = 1 << 28;
/// The bits of a gid that are not flips.
const TILE_BITS: u32 = ROTATE_HEXAGONAL - 1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flips {
    pub(crate) horizontal: bool,
    pub(crate) vertical: bool,
    pub(crate) diagonal: bool,
}

/// The tilesets of a map or a template.
pub(crate) struct Tilesets {
    by_first_gid: BTreeMap<u32, Linked<Tileset>>,
}

/// A tile as a cell or an object uses it.
#[derive(Clone)]
pub(crate) struct TileRef {
    tileset: Linked<Tileset>,
    pub(crate) id: u32,
    pub(crate) flips: Flips,
}

pub(crate) struct Tileset {
    pub(crate) name: String,
    /// The pixels by which every tile is drawn away from its position.
    pub(crate) offset: Vec2,
    /// Where a tile object's position is, from the tile's bottom left corner, in widths and
    /// heights, with `y` down.
    pub(crate) anchor: Vec2,
    /// Whether a tile in a layer is scaled to the map's grid, and not drawn at its own size.
    pub(crate) fills_cell: bool,
    /// Whether a scaled tile keeps its proportions.
    pub(crate) keeps_aspect: bool,
    tile_size: Vec2,
    margin: f32,
    spacing: f32,
    /// The number of tiles that the file states, which Tiled itself never reads.
    tile_count: Option<u32>,
    /// The image that is cut into tiles. A *collection* is a tileset that has an image for each
    /// tile instead.
    sheet: Option<Image>,
    /// Whether any tile has an image of its own.
    is_collection: bool,
    /// The tiles that the file says something about.
    tiles: BTreeMap<u32, TileData>,
    /// The data of any other tile.
    default_tile: TileData,
}

/// What a tileset says about one tile.
#[derive(Default)]
pub(crate) struct TileData {
    pub(crate) class: String,
    pub(crate) properties: Properties,
    /// The shapes that were drawn in the collision editor.
    pub(crate) shapes: Vec<Object>,
    image: Option<Image>,
    /// The size of the part of `image` that the tile shows, or zero for the whole.
    crop: Vec2,
}

struct Image {
    /// The image's file, or `None` if it is embedded in the tileset.
    path: Option<PathBuf>,
    /// The size that the tileset states, if it states one.
    size: Option<Vec2>,
}

/// A tile that is known to exist.
pub(crate) struct Tile<'a> {
    pub(crate) tileset: &'a Tileset,
    pub(crate) data: &'a TileData,
    /// The tile's size in pixels, which is at least 1 each way.
    pub(crate) size: Vec2,
    /// Whether `size` is only the tileset's, because neither the file nor the tile's image gives
    /// it.
    pub(crate) is_size_guessed: bool,
}

impl Tilesets {
    /// Reads the tilesets that a map or a template holds or names.
    pub(super) fn read(owner: &Element, files: &mut Files) -> Result<Tilesets, Problem> {
        let mut tilesets = BTreeMap::new();
        for element in owner.children_named("tileset") {
            let first_gid = element.whole_number("firstgid")?;
            let first_gid =
                first_gid.ok_or_else(|| element.error("a tileset has no `firstgid`"))?;
            let tileset = match element.path("source") {
                Some(path) => files.load_tileset(&path)?,
                None => Ok(Rc::new(Tileset::read(element, files)?)),
            };
            tilesets.insert(first_gid, tileset);
        }
        Ok(Tilesets { by_first_gid: tilesets })
    }

    /// Finds the tileset and the tile that a gid stands for, or returns `None` for an empty cell.
    pub(crate) fn find(&self, gid: u32) -> Result<Option<TileRef>, String> {
        let number = gid & TILE_BITS;
        if number == 0 {
            return Ok(None);
        }
        let Some((first_gid, tileset)) = self.by_first_gid.range(..=number).next_back() else {
            return Err(format!("it uses tile {number}, which no tileset has"));
        };
        let flips = Flips {
            horizontal: gid & FLIP_HORIZONTAL != 0,
            vertical: gid & FLIP_VERTICAL != 0,
            diagonal: gid & FLIP_DIAGONAL != 0,
        };
        Ok(Some(TileRef { tileset: tileset.clone(), id: number - first_gid, flips }))
    }
}

/// Returns one gid for all that mean the same on an orthogonal map, and 0 for an empty cell.
pub(super) fn canonical_gid(gid: u32) -> u32 {
    if gid & TILE_BITS == 0 { 0 } else { gid & !ROTATE_HEXAGONAL }
}

impl TileRef {
    /// Finds the tile, opening its image only if the tileset leaves its size or its existence in
    /// doubt. `location` names the layer or the object that uses it.
    pub(crate) fn resolve(&self, location: &str, files: &mut Files) -> Result<Tile<'_>, Problem> {
        let tileset = self.tileset.as_deref().map_err(|missing| Problem::clone(missing))?;
        if !tileset.has_tile(self.id, files)? {
            let name = quoted(&tileset.name);
            let message =
                format!("it uses tile {} of tileset {name}, which has no such tile", self.id);
            return Err(Problem::error(location, message));
        }
        let data = tileset.tiles.get(&self.id).unwrap_or(&tileset.default_tile);
        for shape in &data.shapes {
            shape.require_template()?;
        }
        let size = match &data.image {
            None => Some(tileset.tile_size),
            Some(_) if data.crop.min_element() > 0.0 => Some(data.crop),
            Some(Image { size: Some(size), .. }) => Some(*size),
            Some(image) => image.measure(files)?,
        };
        Ok(Tile {
            tileset,
            data,
            size: size.unwrap_or(tileset.tile_size).max(Vec2::ONE),
            is_size_guessed: size.is_none(),
        })
    }
}

impl Tileset {
    pub(super) fn read(element: &Element, files: &mut Files) -> Result<Tileset, Problem> {
        let tile_count = element.whole_number("tilecount")?;
        let spent = files.tile_budget.spend(tile_count.unwrap_or(0) as usize);
        spent.map_err(|message| element.error(message))?;

        let name = element.text("name");
        let tile_size = element.vector("tilewidth", "tileheight")?;
        let sheet = element.child("image").map(Image::read).transpose()?;
        if sheet.is_some() && tile_size.min_element() < 1.0 {
            let message =
                format!("tileset {} needs a `tilewidth` and a `tileheight`", quoted(name));
            return Err(element.error(message));
        }
        let mut tiles = BTreeMap::new();
        for tile in element.children_named("tile") {
            tiles.insert(tile.whole_number("id")?.unwrap_or(0), TileData::read(tile, files)?);
        }
        let offset = match element.child("tileoffset") {
            Some(offset) => offset.vector("x", "y")?,
            None => Vec2::ZERO,
        };
        Ok(Tileset {
            name: name.into(),
            offset,
            anchor: anchor(element.text("objectalignment")),
            fills_cell: element.text("tilerendersize") == "grid",
            keeps_aspect: element.text("fillmode") == "preserve-aspect-fit",
            tile_size,
            margin: element.number("margin")?.unwrap_or(0.0).max(0.0),
            spacing: element.number("spacing")?.unwrap_or(0.0).max(0.0),
            tile_count,
            sheet,
            is_collection: tiles.values().any(|tile| tile.image.is_some()),
            tiles,
            default_tile: TileData::default(),
        })
    }

    /// Whether the tileset has a tile. If nothing says how many tiles a sheet has, it is taken to
    /// have every one.
    fn has_tile(&self, id: u32, files: &mut Files) -> Result<bool, Problem> {
        if self.tiles.contains_key(&id) {
            return Ok(true);
        }
        if self.is_collection && self.sheet.is_none() {
            return Ok(false);
        }
        let stated_size = self.sheet.as_ref().and_then(|sheet| sheet.size);
        let stated_count = self.tile_count.max(stated_size.map(|size| self.tiles_in(size)));
        if stated_count.is_some_and(|count| id < count) {
            return Ok(true);
        }
        // Tiled goes by the image, which may have grown since the tileset was saved.
        let real_size = match &self.sheet {
            Some(sheet) => sheet.measure(files)?,
            None => None,
        };
        let count = real_size.map(|size| self.tiles_in(size)).or(stated_count);
        Ok(count.is_none_or(|count| id < count))
    }

    /// Counts the whole tiles in a sheet of this size. Its margin is only at the top and the left.
    fn tiles_in(&self, sheet_size: Vec2) -> u32 {
        let grid = (sheet_size - self.margin + self.spacing) / (self.tile_size + self.spacing);
        grid.floor().max(Vec2::ZERO).element_product() as u32
    }
}

/// Converts a tileset's `objectalignment` to its [`Tileset::anchor`].
fn anchor(alignment: &str) -> Vec2 {
    match alignment {
        "topleft" => vec2(0.0, -1.0),
        "top" => vec2(0.5, -1.0),
        "topright" => vec2(1.0, -1.0),
        "left" => vec2(0.0, -0.5),
        "center" => vec2(0.5, -0.5),
        "right" => vec2(1.0, -0.5),
        "bottom" => vec2(0.5, 0.0),
        "bottomright" => vec2(1.0, 0.0),
        _ => Vec2::ZERO,
    }
}

impl TileData {
    fn read(element: &Element, files: &mut Files) -> Result<TileData, Problem> {
        let mut tile = TileData {
            class: element.class().into(),
            image: element.child("image").map(Image::read).transpose()?,
            crop: element.vector("width", "height")?,
            ..TileData::default()
        };
        if let Some(group) = element.child("objectgroup") {
            // Before Tiled 1.1 the shapes' layer could have properties, which now count as the
            // tile's.
            tile.properties = properties::read(group);
            for shape in group.children_named("object") {
                tile.shapes.push(Object::read(shape, None, files)?);
            }
        }
        tile.properties.extend(properties::read(element));
        Ok(tile)
    }
}

impl Image {
    fn read(element: &Element) -> Result<Image, Problem> {
        let size = element.vector("width", "height")?;
        Ok(Image { path: element.path("source"), size: (size.min_element() > 0.0).then_some(size) })
    }

    /// Reads the size from the image's own file, if it can.
    fn measure(&self, files: &mut Files) -> Result<Option<Vec2>, Problem> {
        match &self.path {
            Some(path) => files.image_size(path),
            None => Ok(None),
        }
    }
}
