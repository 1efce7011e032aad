//! Walking a map's layers, and giving each object and tile its role.
//!
//! What comes out has `y` up, and its corners on a grid of 1/256 of a pixel, so that a rectangle
//! that was turned by 90 degrees is level.

use std::collections::BTreeMap;

use glam::{Affine2, IVec2, Vec2, vec2};

use crate::geometry::{self, Figure};
use crate::limits;
use crate::problem::{Problem, Problems, layer_place, object_place, quoted};
use crate::role::Role;
use crate::settings::{Settings, numbers_among};
use crate::tiled::{Files, Layer, LayerContent, Map, Object, Properties, Shape, Tile, TileRef};

/// An object, or a kind of tile in a layer.
#[derive(Debug)]
pub(crate) struct Thing {
    pub(crate) place: String,
    pub(crate) role: Role,
    pub(crate) class: String,
    pub(crate) figures: Vec<Figure>,
    pub(crate) settings: Settings,
    /// The numbers that an object's tile has as properties.
    pub(crate) tile_values: Vec<(String, f32)>,
}

pub(crate) struct Tiles {
    pub(crate) place: String,
    /// Where the bottom left corner of cell (0, 0) is. Rows count upward.
    pub(crate) origin: Vec2,
    pub(crate) cell: Vec2,
    /// Their figures are from the bottom left corner of a cell.
    pub(crate) kinds: Vec<Thing>,
    /// Each with an index into `kinds`.
    pub(crate) cells: Vec<(IVec2, usize)>,
}

#[derive(Default)]
pub(crate) struct Things {
    pub(crate) objects: Vec<Thing>,
    pub(crate) tiles: Vec<Tiles>,
    /// From an object's id, and from its name, to its figure.
    pub(crate) named: BTreeMap<String, Figure>,
}

/// What a layer passes on to all that is in it.
#[derive(Clone, Default)]
struct Inherited {
    place: String,
    /// Its own and its groups', where a role may be misspelt.
    names: String,
    offset: Vec2,
    role: Option<Role>,
    settings: Settings,
}

fn upright(figure: Figure, offset: Vec2) -> Figure {
    let mut figure = figure.placed(Affine2::from_translation(offset));
    for point in &mut figure.points {
        *point = (*point * vec2(256.0, -256.0)).round() / 256.0 + 0.0;
    }
    figure
}

/// `place` names what the points belong to.
fn in_reach(place: &str, mut points: impl Iterator<Item = Vec2>) -> Result<(), Problem> {
    if points.all(|point| point.abs().cmple(Vec2::splat(limits::REACH)).all()) {
        return Ok(());
    }
    let message = format!("it reaches more than {} pixels from the map's corner", limits::REACH);
    Err(Problem::error(place, message))
}

fn corners(figures: &[Figure]) -> impl Iterator<Item = Vec2> {
    figures.iter().flat_map(|figure| figure.points.iter().copied())
}

struct Gatherer<'a, 'open> {
    map: &'a Map,
    files: &'a mut Files<'open>,
    things: Things,
    problems: &'a mut Problems,
    is_level: bool,
    /// Each object's id and name, in the order of `things.objects`, and the hint for one with no role.
    labels: Vec<([String; 2], Option<String>)>,
}

pub(crate) fn gather(
    map: &Map,
    files: &mut Files,
    is_level: bool,
    problems: &mut Problems,
) -> Things {
    let mut gatherer =
        Gatherer { map, files, things: Things::default(), problems, is_level, labels: Vec::new() };
    for layer in &map.layers {
        gatherer.layer(layer, &Inherited::default());
    }
    let Gatherer { mut things, labels, .. } = gatherer;

    // Whatever is followed is a path, even if it was drawn in a layer of platforms.
    let all = things.objects.iter().chain(things.tiles.iter().flat_map(|tiles| &tiles.kinds));
    let followed: std::collections::BTreeSet<_> =
        all.filter_map(|thing| thing.settings.text("path")).map(str::to_owned).collect();
    for (thing, (keys, hint)) in things.objects.iter_mut().zip(labels) {
        for key in keys.into_iter().filter(|key| followed.contains(key)) {
            thing.role = Role::Path;
            if things.named.insert(key.clone(), thing.figures[0].clone()).is_some() {
                let message =
                    format!("a path is looked for by {}, and it is the second", quoted(&key));
                problems.error(&thing.place, message);
            }
        }
        match hint {
            Some(hint) if thing.role != Role::Path => {
                problems.warn(&thing.place, format!("it has no class, so it does nothing; {hint}"));
            }
            _ => {}
        }
    }
    things
}

impl Gatherer<'_, '_> {
    /// A hidden layer counts like any other, since authors hide them to see past them.
    fn layer(&mut self, layer: &Layer, outer: &Inherited) {
        let place = layer_place(&layer.name);
        let inherited = Inherited {
            names: format!("{} {}", layer.name, outer.names),
            offset: outer.offset + layer.offset,
            role: Role::named_in(&layer.class).or(Role::named_in(&layer.name)).or(outer.role),
            settings: outer.settings.with(&layer.properties, &place, self.problems),
            place,
        };
        match &layer.content {
            LayerContent::Group(layers) => {
                for inner in layers {
                    self.layer(inner, &inherited);
                }
            }
            _ if inherited.role == Some(Role::Scenery) => {}
            LayerContent::Objects(objects) => {
                for object in objects {
                    if let Err(problem) = self.object(object, &inherited) {
                        self.problems.add(problem);
                    }
                    if self.things.objects.len() > limits::PIECES {
                        return self
                            .problems
                            .error("", limits::exceeded(limits::PIECES, "objects"));
                    }
                }
            }
            LayerContent::Tiles(cells) => {
                if let Err(problem) = self.tiles(cells, &inherited) {
                    self.problems.add(problem);
                }
            }
        }
    }

    fn object(&mut self, object: &Object, inherited: &Inherited) -> Result<(), Problem> {
        object.require_template()?;
        // Text is an author's own note.
        if matches!(object.shape, Shape::Text) {
            return Ok(());
        }
        let id = object.id.map(|id| id.to_string()).unwrap_or_default();
        let place = object_place(&id, &object.name, &inherited.place);
        let mut class = &*object.class;
        let mut tile_properties = &Properties::new();
        let figures = match &object.tile {
            Some(used) => {
                let tile = self.resolve(used, &place)?;
                if class.is_empty() {
                    class = &tile.data.class;
                }
                tile_properties = &tile.data.properties;
                geometry::of_tile_object(object, &tile, used.flips)
            }
            None => vec![geometry::of_object(object)],
        };
        let figures: Vec<_> = figures.into_iter().map(|f| upright(f, inherited.offset)).collect();
        in_reach(&place, corners(&figures))?;

        let role = self.role_of_class(class, &place);
        let role = role.or(inherited.role).or(Role::named_in(&object.name));
        let class = class.trim().to_owned();
        let hint = (role.is_none() && class.is_empty())
            .then(|| Role::hint([&*object.name, &inherited.names]));
        let properties = object.properties();
        let settings = if role == Some(Role::Entity) {
            inherited
                .settings
                .of_entity(tile_properties, &properties, &place, self.problems)
                .map_err(|message| Problem::error(&place, message))?
        } else {
            let with_tile = inherited.settings.with(tile_properties, &place, self.problems);
            with_tile.with(&properties, &place, self.problems)
        };
        self.labels.push(([id, object.name.trim().to_owned()], hint));
        let role = role.unwrap_or(Role::Scenery);
        let tile_values = numbers_among(tile_properties);
        self.things.objects.push(Thing { place, class, role, figures, settings, tile_values });
        Ok(())
    }

    /// Gives the role that an object's class names, and warns of a class that does nothing.
    fn role_of_class(&mut self, class: &str, place: &str) -> Option<Role> {
        let is_entity = self.is_level && class.trim_start().starts_with(char::is_uppercase);
        let role = Role::named_in(class).or(is_entity.then_some(Role::Entity));
        if role.is_some_and(Role::is_of_levels) && !self.is_level {
            let message = "it does nothing unless the map has the property `level`, set to true";
            self.problems.warn(place, message);
        }
        if role.is_none() && !class.is_empty() {
            let hint = Role::hint([class]);
            let message = format!("{} is not a class of a stage; {hint}", quoted(class));
            self.problems.warn(place, message);
        }
        role
    }

    fn tiles(&mut self, cells: &[(IVec2, u32)], inherited: &Inherited) -> Result<(), Problem> {
        let error = |message: String| Problem::error(&inherited.place, message);
        let cell = self.map.cell_size;
        let origin = ((inherited.offset + cell.with_x(0.0)) * vec2(1.0, -1.0)) + 0.0;
        let place = inherited.place.clone();
        let mut tiles = Tiles { place, origin, cell, kinds: Vec::new(), cells: Vec::new() };
        let mut kind_of_gid = BTreeMap::new();
        for &(at, gid) in cells {
            let Some(used) = self.map.tilesets.find(gid).map_err(error)? else { continue };
            let kind = *kind_of_gid.entry(gid).or_insert(tiles.kinds.len());
            if kind == tiles.kinds.len() {
                if kind == limits::PIECES {
                    return Err(error(format!("it can have at most {kind} different tiles")));
                }
                tiles.kinds.push(self.tile(&used, inherited)?);
            }
            if tiles.kinds[kind].role != Role::Scenery {
                tiles.cells.push((at * IVec2::new(1, -1), kind));
            }
        }
        in_reach(&tiles.place, tiles.cells.iter().map(|(at, _)| origin + at.as_vec2() * cell))?;
        if !tiles.cells.is_empty() && cell.min_element() < limits::CELL_SIZE as f32 {
            let least = limits::CELL_SIZE;
            return Err(error(format!("its tiles must be at least {least} pixels across")));
        }
        self.things.tiles.push(tiles);
        Ok(())
    }

    fn tile(&mut self, used: &TileRef, inherited: &Inherited) -> Result<Thing, Problem> {
        let tile = self.resolve(used, &inherited.place)?;
        let tileset = quoted(&tile.tileset.name);
        let place = format!("tile {} of {tileset} in {}", used.id, inherited.place);
        let role = Role::named_in(&tile.data.class).or(inherited.role).unwrap_or_else(|| {
            let hint = Role::hint([&*inherited.names, &tile.data.class]);
            let message = format!("it has tiles with no class, which do nothing; {hint}");
            self.problems.warn(&inherited.place, message);
            Role::Scenery
        });
        if !role.is_terrain() && role != Role::Scenery {
            let message = "a tile can only be solid, a platform, a block or scenery; \
                           anything else is an object, in an object layer";
            return Err(Problem::error(&inherited.place, message));
        }
        let figures = geometry::of_layer_tile(&tile, used.flips, self.map.cell_size);
        let figures: Vec<_> = figures.into_iter().map(|f| upright(f, Vec2::ZERO)).collect();
        in_reach(&inherited.place, corners(&figures))?;
        let settings = inherited.settings.with(&tile.data.properties, &place, self.problems);
        Ok(Thing { place, role, class: String::new(), figures, settings, tile_values: Vec::new() })
    }

    /// Finds the tile that the layer or the object at `place` uses.
    fn resolve<'t>(&mut self, used: &'t TileRef, place: &str) -> Result<Tile<'t>, Problem> {
        let tile = used.resolve(place, self.files)?;
        if tile.is_size_guessed {
            let message = format!(
                "the image of tile {} of {} cannot be read, so the tile is taken to be {} by {}",
                used.id,
                quoted(&tile.tileset.name),
                tile.size.x,
                tile.size.y
            );
            self.problems.warn(place, message);
        }
        Ok(tile)
    }
}
