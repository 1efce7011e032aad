//! Walking a map's layers, and giving each object and tile its role.
//!
//! The results have `y` up, and their corners on a grid of 1/256 of a pixel, so that a rectangle
//! that was turned by 90 degrees is exactly level.
//!
//! A *role* is what something is for, such as solid terrain or a spawn point. A *gid* is Tiled's
//! global id for a tile, with its flips.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine2, IVec2, Vec2, ivec2, vec2};

use crate::geometry::{self, Contour};
use crate::item::{MapItem, MapItems, TileLayer};
use crate::limits;
use crate::problem::{Problem, Problems, layer_location, object_location, quoted};
use crate::role::Role;
use crate::settings::{Settings, numeric_properties};
use crate::tiled::{Files, Layer, LayerContent, Map, Object, Properties, Shape, Tile, TileRef};

/// Corners are rounded to this many steps in a pixel.
const SUBPIXELS: f32 = 256.0;

/// What a layer passes on to all that is in it.
#[derive(Clone, Default)]
struct LayerContext {
    /// The layer, as a message names it.
    location: String,
    /// The names of the layer and of its groups, in which a role may be misspelt.
    names: String,
    /// The sum of the offsets of the layer and of its groups, in Tiled's space.
    offset: Vec2,
    role: Option<Role>,
    settings: Settings,
}

/// What is kept of an object until it is known whether anything follows it as a path.
struct ObjectLabel {
    id: String,
    name: String,
    /// The hint to give if the object has no role and no class.
    missing_class_hint: Option<String>,
}

struct Classifier<'a, 'open> {
    map: &'a Map,
    files: &'a mut Files<'open>,
    problems: &'a mut Problems,
    /// Whether the map is an adventure level, in which objects can place entities.
    is_level: bool,
    items: MapItems,
    /// A label for each of `items.objects`.
    labels: Vec<ObjectLabel>,
}

/// Gives a role to everything in a map. Whatever has an error is left out.
pub(crate) fn classify(
    map: &Map,
    files: &mut Files,
    is_level: bool,
    problems: &mut Problems,
) -> MapItems {
    let items = MapItems::default();
    let mut classifier = Classifier { map, files, problems, is_level, items, labels: Vec::new() };
    for layer in &map.layers {
        classifier.add_layer(layer, &LayerContext::default());
    }
    classifier.finish()
}

impl Classifier<'_, '_> {
    /// Adds all that is in a layer. A hidden layer counts like any other, since authors hide layers
    /// to see past them.
    fn add_layer(&mut self, layer: &Layer, parent: &LayerContext) {
        let location = layer_location(&layer.name);
        let context = LayerContext {
            names: format!("{} {}", layer.name, parent.names),
            offset: parent.offset + layer.offset,
            role: Role::named_in(&layer.class).or(Role::named_in(&layer.name)).or(parent.role),
            settings: parent.settings.overridden(&layer.properties, &location, self.problems),
            location,
        };
        match &layer.content {
            LayerContent::Group(children) => {
                for child in children {
                    self.add_layer(child, &context);
                }
            }
            _ if context.role == Some(Role::Scenery) => {}
            LayerContent::Objects(objects) => self.add_objects(objects, &context),
            LayerContent::Tiles(cells) => {
                if let Err(problem) = self.add_tile_layer(cells, &context) {
                    self.problems.add(problem);
                }
            }
        }
    }

    fn add_objects(&mut self, objects: &[Object], context: &LayerContext) {
        for object in objects {
            if let Err(problem) = self.add_object(object, context) {
                self.problems.add(problem);
            }
            if self.items.objects.len() > limits::PIECES {
                self.problems.error("", limits::exceeded(limits::PIECES, "objects"));
                return;
            }
        }
    }

    fn add_object(&mut self, object: &Object, context: &LayerContext) -> Result<(), Problem> {
        object.require_template()?;
        // A text object is an author's own note.
        if matches!(object.shape, Shape::Text) {
            return Ok(());
        }
        let id = object.id.map(|id| id.to_string()).unwrap_or_default();
        let location = object_location(&id, &object.name, &context.location);

        let mut class = &*object.class;
        let mut tile_properties = &Properties::new();
        let contours = match &object.tile {
            Some(tile_ref) => {
                let tile = self.resolve_tile(tile_ref, &location)?;
                if class.is_empty() {
                    class = &tile.data.class;
                }
                tile_properties = &tile.data.properties;
                geometry::tile_object_contours(object, &tile, tile_ref.flips)
            }
            None => vec![geometry::object_contour(object)],
        };
        let contours = to_stage_space(contours, context.offset, &location)?;

        let class_role = self.role_of_class(class, &location);
        let role = class_role.or(context.role).or(Role::named_in(&object.name));
        let properties = object.properties();
        let settings = if role == Some(Role::Entity) {
            context
                .settings
                .for_entity(tile_properties, &properties, &location, self.problems)
                .map_err(|message| Problem::error(&location, message))?
        } else {
            let with_tile = context.settings.overridden(tile_properties, &location, self.problems);
            with_tile.overridden(&properties, &location, self.problems)
        };

        let class = class.trim().to_owned();
        let is_classless = role.is_none() && class.is_empty();
        self.labels.push(ObjectLabel {
            id,
            name: object.name.trim().to_owned(),
            missing_class_hint: is_classless.then(|| Role::hint([&*object.name, &context.names])),
        });
        self.items.objects.push(MapItem {
            location,
            class,
            role: role.unwrap_or(Role::Scenery),
            contours,
            settings,
            tile_values: numeric_properties(tile_properties),
        });
        Ok(())
    }

    /// Returns the role that an object's class names, and warns of a class that does nothing.
    fn role_of_class(&mut self, class: &str, location: &str) -> Option<Role> {
        if let Some(role) = Role::named_in(class) {
            if role.is_level_only() && !self.is_level {
                let message =
                    "it does nothing unless the map has the property `level`, set to true";
                self.problems.warn(location, message);
            }
            return Some(role);
        }
        // An entity's name starts with a capital.
        if self.is_level && class.trim_start().starts_with(char::is_uppercase) {
            return Some(Role::Entity);
        }
        if !class.is_empty() {
            let hint = Role::hint([class]);
            let message = format!("{} is not a class of a stage; {hint}", quoted(class));
            self.problems.warn(location, message);
        }
        None
    }

    /// Adds a tile layer, from the column, row and gid of each of its cells.
    fn add_tile_layer(
        &mut self,
        cells: &[(IVec2, u32)],
        context: &LayerContext,
    ) -> Result<(), Problem> {
        let error = |message: String| Problem::error(&context.location, message);
        let cell_size = self.map.cell_size;
        // Tiled's cell (0, 0) hangs down from the layer's offset, since its `y` points down.
        let bottom_left = context.offset + vec2(0.0, cell_size.y);
        let mut layer = TileLayer {
            location: context.location.clone(),
            origin: without_negative_zero(bottom_left * vec2(1.0, -1.0)),
            cell_size,
            kinds: Vec::new(),
            cells: Vec::new(),
        };

        let mut kind_by_gid = BTreeMap::new();
        for &(cell, gid) in cells {
            let Some(tile_ref) = self.map.tilesets.find(gid).map_err(error)? else { continue };
            let next_kind = layer.kinds.len();
            let kind = *kind_by_gid.entry(gid).or_insert(next_kind);
            if kind == next_kind {
                if kind == limits::PIECES {
                    return Err(error(format!("it can have at most {kind} different tiles")));
                }
                layer.kinds.push(self.classify_tile(&tile_ref, context)?);
            }
            if layer.kinds[kind].role != Role::Scenery {
                layer.cells.push((ivec2(cell.x, -cell.y), kind));
            }
        }

        check_in_range(
            &layer.location,
            layer.cells.iter().map(|&(cell, _)| layer.corner_of(cell)),
        )?;
        if !layer.cells.is_empty() && cell_size.min_element() < limits::MIN_CELL_SIZE as f32 {
            let least = limits::MIN_CELL_SIZE;
            return Err(error(format!("its tiles must be at least {least} pixels across")));
        }
        self.items.tile_layers.push(layer);
        Ok(())
    }

    /// Makes the item for one kind of tile in a layer.
    fn classify_tile(
        &mut self,
        tile_ref: &TileRef,
        context: &LayerContext,
    ) -> Result<MapItem, Problem> {
        let tile = self.resolve_tile(tile_ref, &context.location)?;
        let role = Role::named_in(&tile.data.class).or(context.role);
        if role.is_none() {
            let hint = Role::hint([&*context.names, &tile.data.class]);
            let message = format!("it has tiles with no class, which do nothing; {hint}");
            self.problems.warn(&context.location, message);
        }
        let role = role.unwrap_or(Role::Scenery);
        if !role.is_terrain() && role != Role::Scenery {
            let message = "a tile can only be solid, a platform, a block or scenery; \
                           anything else is an object, in an object layer";
            return Err(Problem::error(&context.location, message));
        }

        let contours = geometry::layer_tile_contours(&tile, tile_ref.flips, self.map.cell_size);
        let contours = to_stage_space(contours, Vec2::ZERO, &context.location)?;
        let tileset = quoted(&tile.tileset.name);
        let location = format!("tile {} of {tileset} in {}", tile_ref.id, context.location);
        let settings = context.settings.overridden(&tile.data.properties, &location, self.problems);
        Ok(MapItem {
            location,
            role,
            class: String::new(),
            contours,
            settings,
            tile_values: Vec::new(),
        })
    }

    /// Finds the tile that the layer or the object at `location` uses, and warns if its size is a
    /// guess.
    fn resolve_tile<'t>(
        &mut self,
        tile_ref: &'t TileRef,
        location: &str,
    ) -> Result<Tile<'t>, Problem> {
        let tile = tile_ref.resolve(location, self.files)?;
        if tile.is_size_guessed {
            let message = format!(
                "the image of tile {} of {} cannot be read, so the tile is taken to be {} by {}",
                tile_ref.id,
                quoted(&tile.tileset.name),
                tile.size.x,
                tile.size.y
            );
            self.problems.warn(location, message);
        }
        Ok(tile)
    }

    /// Makes a path of each object that something follows, even if it was drawn in a layer of
    /// platforms, and warns of the objects that still have no role.
    fn finish(self) -> MapItems {
        let Classifier { mut items, labels, problems, .. } = self;
        let followed = followed_path_keys(&items);
        for (object, label) in items.objects.iter_mut().zip(labels) {
            for key in [label.id, label.name] {
                if !followed.contains(&key) {
                    continue;
                }
                object.role = Role::Path;
                if items.paths.insert(key.clone(), object.contours[0].clone()).is_some() {
                    let message =
                        format!("a path is looked for by {}, and it is the second", quoted(&key));
                    problems.error(&object.location, message);
                }
            }
            if let Some(hint) = label.missing_class_hint
                && object.role != Role::Path
            {
                problems
                    .warn(&object.location, format!("it has no class, so it does nothing; {hint}"));
            }
        }
        items
    }
}

/// Collects the ids and the names that objects and tiles give as their `path`.
fn followed_path_keys(items: &MapItems) -> BTreeSet<String> {
    let tiles = items.tile_layers.iter().flat_map(|layer| &layer.kinds);
    let keys = items.objects.iter().chain(tiles).filter_map(|item| item.settings.text("path"));
    keys.map(str::to_owned).collect()
}

/// Moves contours by a layer's offset, turns `y` up and rounds their corners. It fails if one is
/// too far out, and `location` names their owner for that error.
fn to_stage_space(
    mut contours: Vec<Contour>,
    offset: Vec2,
    location: &str,
) -> Result<Vec<Contour>, Problem> {
    for contour in &mut contours {
        contour.transform(Affine2::from_translation(offset));
        for point in &mut contour.points {
            let rounded = (*point * vec2(SUBPIXELS, -SUBPIXELS)).round() / SUBPIXELS;
            *point = without_negative_zero(rounded);
        }
    }
    check_in_range(location, geometry::all_points(&contours))?;
    Ok(contours)
}

/// Turns -0 into 0, which adding 0 does. Turning `y` up makes -0 of every 0, and equal points would
/// then differ in the bytes of a serialised stage.
fn without_negative_zero(point: Vec2) -> Vec2 {
    point + 0.0
}

/// Checks that points are within [`limits::COORDINATE`]. `location` names what they belong to.
fn check_in_range(location: &str, mut points: impl Iterator<Item = Vec2>) -> Result<(), Problem> {
    let limit = limits::COORDINATE;
    if points.all(|point| point.abs().cmple(Vec2::splat(limit)).all()) {
        return Ok(());
    }
    Err(Problem::error(
        location,
        format!("it reaches more than {limit} pixels from the map's corner"),
    ))
}
