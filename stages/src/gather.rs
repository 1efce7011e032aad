//! Walking a map's layers, and giving each object and tile its role.
//!
//! What comes out has `y` up, and its corners on a grid of 1/256 of a pixel, so that a rectangle
//! that was turned by 90 degrees is level.

use std::collections::BTreeMap;

use glam::{Affine2, IVec2, Vec2, vec2};
use tiled::{ChunkData, Layer, LayerTile, LayerType, Map, Object, ObjectShape, Properties};
use tiled::{PropertyValue, TileLayer};

use crate::geometry::{self, Figure, Flips};
use crate::limits;
use crate::problem::{Problems, layer_place, object_place, quoted};
use crate::role::{Role, nearest};
use crate::typing::cause;

const SETTINGS: [&str; 10] = [
    "path",
    "speed",
    "wait",
    "health",
    "returns_after",
    "facing",
    "wave",
    "grade",
    "music",
    "caption",
];

const PLACING: [&str; 2] = ["facing", "wave"];

/// The custom properties that a stage reads. An object has its tile's, its layer's and its groups'.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings(BTreeMap<String, String>);

/// An object, or a kind of tile in a layer.
#[derive(Debug)]
pub(crate) struct Thing {
    pub(crate) place: String,
    pub(crate) role: Role,
    pub(crate) class: String,
    pub(crate) figures: Vec<Figure>,
    pub(crate) settings: Settings,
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

impl Settings {
    fn with(&self, properties: &Properties, place: &str, problems: &mut Problems) -> Settings {
        self.with_keys(&SETTINGS, properties, place, problems)
    }

    /// Takes in the properties that are among `keys`, and warns of any that nearly is.
    pub(crate) fn with_keys(
        &self,
        keys: &[&'static str],
        properties: &Properties,
        place: &str,
        problems: &mut Problems,
    ) -> Settings {
        let mut settings = self.clone();
        for (name, value) in properties.iter().collect::<BTreeMap<_, _>>() {
            let spelt = name.trim().to_lowercase().replace(' ', "_");
            let near = (spelt.len() < 32).then(|| nearest(&spelt, keys.iter().copied())).flatten();
            match (near, value) {
                (Some(key), PropertyValue::StringValue(text)) if key == spelt => {
                    settings.0.insert(key.into(), text.trim().to_owned());
                }
                (Some(key), _) => problems.warn(
                    place,
                    format!("its property {} does nothing; did you mean `{key}`?", quoted(name)),
                ),
                _ => {}
            }
        }
        settings
    }

    /// An entity's own properties are its variables, whatever they are called. Of those round it, it has
    /// only the two that say when and how it is placed.
    fn of_entity(&self, properties: &Properties) -> Result<Settings, String> {
        let mut settings = Settings(
            self.0.clone().into_iter().filter(|(key, _)| PLACING.contains(&&key[..])).collect(),
        );
        for (name, value) in properties.iter().collect::<BTreeMap<_, _>>() {
            let PropertyValue::StringValue(text) = value else { continue };
            let key = PLACING.into_iter().find(|key| key.eq_ignore_ascii_case(name.trim()));
            if key.is_none() && value_of(text).is_none() {
                return Err(format!(
                    "its {} should be a number, `true` or `false`, not {}",
                    quoted(name),
                    quoted(text) + &cause(text)
                ));
            }
            settings.0.insert(key.unwrap_or(name.trim()).into(), text.trim().into());
        }
        Ok(settings)
    }

    pub(crate) fn values(&self) -> Vec<(String, f32)> {
        self.0
            .iter()
            .filter(|(key, _)| !PLACING.contains(&&key[..]))
            .filter_map(|(key, text)| Some((key.clone(), value_of(text)?)))
            .collect()
    }

    pub(crate) fn choice(
        &self,
        key: &str,
        choices: &[&'static str],
    ) -> Result<Option<&'static str>, String> {
        let Some(text) = self.text(key) else { return Ok(None) };
        let choice = choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(text));
        choice.map(Some).ok_or_else(|| {
            format!("its `{key}` should be one of `{}`, not {}", choices.join("`, `"), quoted(text))
        })
    }

    /// Tiled writes 0 for a link to no object.
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        let unset = |text: &str| text.is_empty() || key == "path" && text == "0";
        self.0.get(key).map(String::as_str).filter(|text| !unset(text))
    }

    pub(crate) fn number(
        &self,
        key: &str,
        usual: f32,
        least: f32,
        most: f32,
    ) -> Result<f32, String> {
        let Some(text) = self.text(key) else { return Ok(usual) };
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        let text = quoted(text) + &cause(text);
        number.ok_or_else(|| {
            format!("its `{key}` should be a number from {least} to {most}, not {text}")
        })
    }
}

fn value_of(text: &str) -> Option<f32> {
    let text = text.trim().to_lowercase();
    text.parse::<bool>()
        .map(f32::from)
        .ok()
        .or(text.parse().ok())
        .filter(|number| number.is_finite())
}

fn upright(figure: Figure, offset: Vec2) -> Figure {
    let mut figure = figure.placed(Affine2::from_translation(offset));
    for point in &mut figure.points {
        *point = (*point * vec2(256.0, -256.0)).round() / 256.0 + 0.0;
    }
    figure
}

pub(crate) fn in_reach(points: impl IntoIterator<Item = Vec2>) -> Result<(), String> {
    match points.into_iter().all(|point| point.abs().cmple(Vec2::splat(limits::REACH)).all()) {
        true => Ok(()),
        false => {
            Err(format!("it reaches more than {} pixels from the map's corner", limits::REACH))
        }
    }
}

struct Gatherer<'a> {
    things: Things,
    problems: &'a mut Problems,
    cell: Vec2,
    is_level: bool,
    /// Each object's id and name, in the order of `things.objects`, and the hint for one with no role.
    labels: Vec<([String; 2], Option<String>)>,
}

pub(crate) fn gather(map: &Map, is_level: bool, problems: &mut Problems) -> Things {
    let cell = vec2(map.tile_width as f32, map.tile_height as f32);
    let mut gatherer =
        Gatherer { things: Things::default(), problems, cell, is_level, labels: Vec::new() };
    map.layers().for_each(|layer| gatherer.layer(layer, &Inherited::default()));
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

impl Gatherer<'_> {
    /// A hidden layer counts like any other, since authors hide them to see past them.
    fn layer(&mut self, layer: Layer, outer: &Inherited) {
        let place = layer_place(&layer.name);
        let inherited = Inherited {
            names: format!("{} {}", layer.name, outer.names),
            offset: outer.offset + vec2(layer.offset_x, layer.offset_y),
            role: Role::named_in(&layer.user_type).or(Role::named_in(&layer.name)).or(outer.role),
            settings: outer.settings.with(&layer.properties, &place, self.problems),
            place,
        };
        match layer.layer_type() {
            LayerType::Group(group) => {
                group.layers().for_each(|inner| self.layer(inner, &inherited))
            }
            _ if inherited.role == Some(Role::Scenery) => {}
            LayerType::Objects(objects) => {
                for object in objects.objects() {
                    let result = self.object(object, &inherited);
                    self.problems
                        .note(&object_place(object.id(), &object.name, &inherited.place), result);
                    if self.things.objects.len() > limits::PIECES {
                        let message = format!("a map can have at most {} objects", limits::PIECES);
                        return self.problems.error("", message);
                    }
                }
            }
            LayerType::Tiles(tiles) => {
                let result = self.tiles(tiles, &inherited);
                self.problems.note(&inherited.place, result);
            }
            LayerType::Image(_) => {}
        }
    }

    fn object(&mut self, object: Object, inherited: &Inherited) -> Result<(), String> {
        // Text is an author's own note.
        if matches!(object.shape, ObjectShape::Text { .. }) {
            return Ok(());
        }
        let place = object_place(object.id(), &object.name, &inherited.place);
        let (mut class, mut settings) = (object.user_type.clone(), inherited.settings.clone());
        let figures = match object.get_tile() {
            Some(used) => {
                let tile =
                    used.get_tile().ok_or_else(|| no_such_tile(used.id(), used.get_tileset()))?;
                if class.is_empty() {
                    class.clone_from(&tile.user_type);
                }
                settings = settings.with(&tile.properties, &place, self.problems);
                let flips =
                    Flips { horizontal: used.flip_h, vertical: used.flip_v, diagonal: false };
                geometry::of_tile_object(&object, &tile, flips)
            }
            None => vec![geometry::of_object(&object)],
        };
        let figures: Vec<_> = figures.into_iter().map(|f| upright(f, inherited.offset)).collect();
        in_reach(figures.iter().flat_map(|figure| figure.points.iter().copied()))?;

        let is_entity = self.is_level && class.trim_start().starts_with(char::is_uppercase);
        let own = Role::named_in(&class).or(is_entity.then_some(Role::Entity));
        if own.is_some_and(Role::is_of_levels) && !self.is_level {
            self.problems.warn(
                &place,
                "it does nothing unless the map has the property `level`, set to true",
            );
        }
        if own.is_none() && !class.is_empty() {
            let (class, hint) = (quoted(&class), Role::hint([&*class]));
            self.problems.warn(&place, format!("{class} is not a class of a stage; {hint}"));
        }
        let role = own.or(inherited.role).or(Role::named_in(&object.name));
        let class = class.trim().to_owned();
        let hint = (role.is_none() && class.is_empty())
            .then(|| Role::hint([&*object.name, &inherited.names]));
        let settings = match role {
            Some(Role::Entity) => settings.of_entity(&object.properties)?,
            _ => settings.with(&object.properties, &place, self.problems),
        };
        self.labels.push(([object.id().to_string(), object.name.trim().to_owned()], hint));
        self.things.objects.push(Thing {
            place,
            class,
            role: role.unwrap_or(Role::Scenery),
            figures,
            settings,
        });
        Ok(())
    }

    fn tiles(&mut self, layer: TileLayer, inherited: &Inherited) -> Result<(), String> {
        let (place, cell) = (inherited.place.clone(), self.cell);
        let origin = ((inherited.offset + cell.with_x(0.0)) * vec2(1.0, -1.0)) + 0.0;
        let mut tiles = Tiles { place, origin, cell, kinds: Vec::new(), cells: Vec::new() };
        let mut known = BTreeMap::new();
        for (at, used) in used_cells(&layer) {
            let flips =
                Flips { horizontal: used.flip_h, vertical: used.flip_v, diagonal: used.flip_d };
            let key = (used.tileset_index(), used.id(), flips);
            let kind = *known.entry(key).or_insert(tiles.kinds.len());
            if kind == tiles.kinds.len() {
                if kind == limits::PIECES {
                    return Err(format!("it can have at most {kind} different tiles"));
                }
                tiles.kinds.push(self.tile(&used, flips, inherited)?);
            }
            if tiles.kinds[kind].role != Role::Scenery {
                tiles.cells.push((at * IVec2::new(1, -1), kind));
            }
        }
        in_reach(tiles.cells.iter().map(|(at, _)| origin + at.as_vec2() * cell))?;
        if !tiles.cells.is_empty() && cell.min_element() < limits::CELL_SIZE as f32 {
            return Err(format!("its tiles must be at least {} pixels across", limits::CELL_SIZE));
        }
        self.things.tiles.push(tiles);
        Ok(())
    }

    fn tile(
        &mut self,
        used: &LayerTile,
        flips: Flips,
        inherited: &Inherited,
    ) -> Result<Thing, String> {
        let tile = used.get_tile().ok_or_else(|| no_such_tile(used.id(), used.get_tileset()))?;
        let tileset = quoted(&used.get_tileset().name);
        let place = format!("tile {} of {tileset} in {}", used.id(), inherited.place);
        let role = Role::named_in(&tile.user_type).or(inherited.role).unwrap_or_else(|| {
            let hint = Role::hint([&*inherited.names, &tile.user_type]);
            let message = format!("it has tiles with no class, which do nothing; {hint}");
            self.problems.warn(&inherited.place, message);
            Role::Scenery
        });
        if !role.is_terrain() && role != Role::Scenery {
            return Err("a tile can only be solid, a platform, a block or scenery; \
                        anything else is an object, in an object layer"
                .into());
        }
        let figures = geometry::of_layer_tile(&tile, flips, self.cell);
        let figures: Vec<_> = figures.into_iter().map(|f| upright(f, Vec2::ZERO)).collect();
        in_reach(figures.iter().flat_map(|figure| figure.points.iter().copied()))?;
        let settings = inherited.settings.with(&tile.properties, &place, self.problems);
        Ok(Thing { place, role, class: String::new(), figures, settings })
    }
}

fn no_such_tile(id: u32, tileset: &tiled::Tileset) -> String {
    format!("it uses tile {id} of tileset {}, which has no such tile", quoted(&tileset.name))
}

/// In reading order, whether the map is infinite or not.
fn used_cells<'map>(layer: &TileLayer<'map>) -> Vec<(IVec2, LayerTile<'map>)> {
    let areas = match layer {
        TileLayer::Finite(all) => {
            vec![(IVec2::ZERO, IVec2::new(all.width() as i32, all.height() as i32))]
        }
        TileLayer::Infinite(chunks) => {
            let size = IVec2::new(ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
            chunks.chunks().map(|(at, _)| (IVec2::from(at) * size, size)).collect()
        }
    };
    let all = areas.into_iter().flat_map(|(first, size)| {
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| first + IVec2::new(x, y)))
    });
    let mut cells: Vec<_> = all.filter_map(|at| Some((at, layer.get_tile(at.x, at.y)?))).collect();
    cells.sort_by_key(|(at, _)| (at.y, at.x));
    cells
}
