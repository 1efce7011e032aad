//! A map's objects and tiles once each has a role, in the stage's space, where `y` is up.
//!
//! A *role* is what an item is for, such as solid terrain or a spawn point.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use passframe_runtime::Rect;

use crate::geometry::{self, Contour};
use crate::problem::Problems;
use crate::problem::quoted;
use crate::role::Role;
use crate::settings::Settings;

/// Everything in a map that a stage is built from.
#[derive(Default)]
pub(crate) struct MapItems {
    pub(crate) objects: Vec<MapItem>,
    pub(crate) tile_layers: Vec<TileLayer>,
    /// The contour of each object that is followed as a path, by the id or the name that refers to
    /// it.
    pub(crate) paths: BTreeMap<String, Contour>,
}

impl MapItems {
    /// Lists the objects with a role, up to a limit. The first one past the limit is an error.
    pub(crate) fn select(
        &self,
        role: Role,
        limit: usize,
        problems: &mut Problems,
    ) -> Vec<&MapItem> {
        if let Some(extra) = self.with_role(role).nth(limit) {
            problems.error(&extra.location, format!("a map can have only {limit} of its class"));
        }
        self.with_role(role).take(limit).collect()
    }

    pub(crate) fn with_role(&self, role: Role) -> impl Iterator<Item = &MapItem> {
        self.objects.iter().filter(move |object| object.role == role)
    }
}

/// An object, or one kind of tile in a layer.
#[derive(Debug)]
pub(crate) struct MapItem {
    /// The item, as a message names it.
    pub(crate) location: String,
    pub(crate) role: Role,
    /// An object's class, or its tile's. For an entity, this is the entity's name.
    pub(crate) class: String,
    pub(crate) contours: Vec<Contour>,
    pub(crate) settings: Settings,
    /// The numbers that an object's tile has as properties, which an entity takes as starting
    /// values for its variables.
    pub(crate) tile_values: Vec<(String, f32)>,
}

impl MapItem {
    pub(crate) fn bounds(&self) -> Rect {
        Rect::from_points(geometry::all_points(&self.contours))
    }

    /// Returns the position of a point, or the middle of the bottom of any other shape.
    pub(crate) fn feet(&self) -> Vec2 {
        let bounds = self.bounds();
        bounds.centre().with_y(bounds.min.y)
    }

    /// Returns the bounds of an item that must have an area.
    pub(crate) fn area(&self) -> Result<Rect, String> {
        let bounds = self.bounds();
        if bounds.size().min_element() > 0.0 {
            Ok(bounds)
        } else {
            Err("it has no area; draw a rectangle".into())
        }
    }

    /// Reads the `facing` setting, if the item has one.
    pub(crate) fn faces_left(&self) -> Result<Option<bool>, String> {
        let Some(facing) = self.settings.text("facing") else { return Ok(None) };
        match facing.to_lowercase().as_str() {
            "left" => Ok(Some(true)),
            "right" => Ok(Some(false)),
            other => {
                let actual = quoted(other) + self.settings.enum_advice("facing");
                Err(format!("its `facing` should be `left` or `right`, not {actual}"))
            }
        }
    }
}

/// The tiles of one layer.
pub(crate) struct TileLayer {
    /// The layer, as a message names it.
    pub(crate) location: String,
    /// The bottom left corner of cell (0, 0). Rows count upward.
    pub(crate) origin: Vec2,
    pub(crate) cell_size: Vec2,
    /// Each different tile, with its contours measured from the bottom left corner of a cell.
    pub(crate) kinds: Vec<MapItem>,
    /// The column and row of each cell that is not scenery (mere decoration), with an index into
    /// `kinds`.
    pub(crate) cells: Vec<(IVec2, usize)>,
}

impl TileLayer {
    /// Returns the bottom left corner of a cell.
    pub(crate) fn corner_of(&self, cell: IVec2) -> Vec2 {
        self.origin + cell.as_vec2() * self.cell_size
    }
}
