//! Recording the declarative calls of a character's scripts, such as `set_hitbox_value`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use glam::{DVec2, dvec2};

use crate::gml::{Calls, Setting, Value};
use crate::limits;
use crate::report::Place;

/// The settings of an attack, a window or a hitbox, by keys such as `HG_DAMAGE`.
pub(super) type Table = BTreeMap<Rc<str>, Setting>;

pub(super) struct AttackTables {
    /// The first call that names the attack.
    pub(super) place: Place,
    pub(super) values: Table,
    pub(super) windows: BTreeMap<u32, Table>,
    pub(super) hitboxes: BTreeMap<u32, Table>,
    pub(super) hitbox_count: Option<f64>,
    /// The calls whose key, window or hitbox could not be worked out.
    pub(super) unclear_calls: Vec<Place>,
}

/// The point of a sprite that is at the character's feet, in pixels from the top left of a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) point: DVec2,
    /// Whether the origin of the sprite's hurt mask is twice this one.
    pub(crate) doubles_for_mask: bool,
}

/// The costumes. Each recolours the same *slots*, which are the base colours of costume 0.
#[derive(Default)]
pub(crate) struct Colors {
    /// The colour of each slot in each costume, with the line that sets it.
    pub(crate) costumes: BTreeMap<u32, BTreeMap<u32, ([u8; 3], u32)>>,
    /// How far from each slot's colour its shades are, in hue, saturation and value.
    pub(crate) ranges: BTreeMap<u32, [f64; 3]>,
    pub(crate) costume_count: Option<f64>,
    /// The comments in `colors.gml` by line, which are the only names that slots and costumes have.
    pub(crate) comments: BTreeMap<u32, String>,
}

#[derive(Default)]
pub(super) struct Declarations {
    pub(super) attacks: BTreeMap<Rc<str>, AttackTables>,
    pub(super) origins: BTreeMap<String, Origin>,
    pub(super) colors: Colors,
    pub(super) victory_theme: Value,
    /// The number of each `user_event` script that has been called.
    pub(super) user_events: BTreeSet<u32>,
    /// The size of one frame of each sprite, and its number of frames.
    pub(super) sprite_shapes: BTreeMap<String, (DVec2, f64)>,
}

/// Returns the name of an attack or a setting. One that is only a number gets a name from that.
fn key_name(value: &Value, prefix: &str) -> Option<Rc<str>> {
    match value {
        Value::Key(name) => Some(name.clone()),
        Value::Number(number) => Some(format!("{prefix}{}", *number as u32).into()),
        _ => None,
    }
}

/// Returns the number of a window, a hitbox, a costume or a slot.
fn index(value: &Value) -> Option<u32> {
    let number = value.number()?;
    (0.0..=f64::from(limits::HIGHEST_NUMBER)).contains(&number).then_some(number as u32)
}

/// Which of an attack's tables a call is about.
#[derive(Clone, Copy)]
enum TableKind<'v> {
    Attack,
    Window(&'v Value),
    Hitbox(&'v Value),
}

impl AttackTables {
    fn table(&mut self, kind: TableKind) -> Option<&mut Table> {
        Some(match kind {
            TableKind::Attack => &mut self.values,
            TableKind::Window(number) => self.windows.entry(index(number)?).or_default(),
            TableKind::Hitbox(number) => self.hitboxes.entry(index(number)?).or_default(),
        })
    }
}

impl Declarations {
    fn attack(&mut self, attack: &Value, place: &Place) -> Option<&mut AttackTables> {
        let entry = self.attacks.entry(key_name(attack, "AT_")?);
        Some(entry.or_insert_with(|| AttackTables {
            place: place.clone(),
            values: Table::new(),
            windows: BTreeMap::new(),
            hitboxes: BTreeMap::new(),
            hitbox_count: None,
            unclear_calls: Vec::new(),
        }))
    }

    fn set(
        &mut self,
        attack: &Value,
        kind: TableKind,
        key: &Value,
        setting: Setting,
    ) -> Option<()> {
        let tables = self.attack(attack, &setting.place)?;
        match (key_name(key, "setting "), tables.table(kind)) {
            (Some(key), Some(table)) => _ = table.insert(key, setting),
            _ => tables.unclear_calls.push(setting.place),
        }
        Some(())
    }

    fn get(&mut self, attack: &Value, kind: TableKind, key: &Value) -> Option<Value> {
        let table = self.attacks.get_mut(&key_name(attack, "AT_")?)?.table(kind)?;
        let setting = table.get(&key_name(key, "setting ")?);
        Some(setting.map_or(Value::Number(0.0), |setting| setting.value.clone()))
    }

    fn set_origin(&mut self, arguments: &[Value]) -> Option<()> {
        let [sprite, x, y, rest @ ..] = arguments else { return None };
        let point = dvec2(x.number()?, y.number()?).clamp_length_max(4.0 * limits::MAGNITUDE);
        let doubles_for_mask = rest.first().and_then(Value::truth).unwrap_or(false);
        self.origins.insert(sprite.text()?.to_lowercase(), Origin { point, doubles_for_mask });
        Some(())
    }

    /// Records a call that gives no value, or returns `None` if it is unknown or unclear.
    fn declare(&mut self, name: &str, arguments: &[Value], place: &Place) -> Option<()> {
        let setting = |value: &Value| Setting { value: value.clone(), place: place.clone() };
        match (name, arguments) {
            ("set_attack_value", [attack, key, value]) => {
                self.set(attack, TableKind::Attack, key, setting(value))?;
            }
            ("set_window_value", [attack, window, key, value]) => {
                self.set(attack, TableKind::Window(window), key, setting(value))?;
            }
            ("set_hitbox_value", [attack, hitbox, key, value]) => {
                self.set(attack, TableKind::Hitbox(hitbox), key, setting(value))?;
            }
            ("set_num_hitboxes", [attack, count]) => {
                self.attack(attack, place)?.hitbox_count = Some(count.number()?);
            }
            ("sprite_change_offset", _) => self.set_origin(arguments)?,
            ("set_num_palettes", [count]) => self.colors.costume_count = Some(count.number()?),
            ("set_color_profile_slot", [costume, slot, red, green, blue]) => {
                let color = [red.number()?, green.number()?, blue.number()?].map(|part| part as u8);
                let costume = self.colors.costumes.entry(index(costume)?).or_default();
                costume.insert(index(slot)?, (color, place.line?));
            }
            ("set_color_profile_slot_range", [slot, hue, saturation, value]) => {
                let range = [hue.number()?, saturation.number()?, value.number()?];
                self.colors.ranges.insert(index(slot)?, range);
            }
            ("set_victory_theme", [sound]) => self.victory_theme = sound.clone(),
            ("user_event", [number]) => _ = self.user_events.insert(index(number)?),
            _ => return None,
        }
        Some(())
    }

    fn sprite_property(&self, function: &str, sprite: &str) -> Option<f64> {
        let &(size, count) = self.sprite_shapes.get(sprite)?;
        let origin = self.origins.get(sprite).map_or(DVec2::ZERO, |origin| origin.point);
        Some(match function.strip_prefix("sprite_get_")? {
            "width" => size.x,
            "height" => size.y,
            "number" => count,
            "xoffset" => origin.x,
            "yoffset" => origin.y,
            _ => return None,
        })
    }

    fn color_part(&self, costume: &Value, slot: &Value, part: usize) -> Option<Value> {
        let (color, _) = self.colors.costumes.get(&index(costume)?)?.get(&index(slot)?)?;
        Some(Value::Number(color[part].into()))
    }
}

impl Calls for Declarations {
    fn call(&mut self, name: &str, arguments: &[Value], place: &Place) -> Option<Value> {
        match (name, arguments) {
            ("get_attack_value", [attack, key]) => self.get(attack, TableKind::Attack, key),
            ("get_window_value", [attack, window, key]) => {
                self.get(attack, TableKind::Window(window), key)
            }
            ("get_hitbox_value", [attack, hitbox, key]) => {
                self.get(attack, TableKind::Hitbox(hitbox), key)
            }
            ("get_num_hitboxes", [attack]) => {
                self.attacks.get(&key_name(attack, "AT_")?)?.hitbox_count.map(Value::Number)
            }
            ("get_color_profile_slot_r", [costume, slot]) => self.color_part(costume, slot, 0),
            ("get_color_profile_slot_g", [costume, slot]) => self.color_part(costume, slot, 1),
            ("get_color_profile_slot_b", [costume, slot]) => self.color_part(costume, slot, 2),
            ("sprite_get", [Value::Text(name)]) => Some(Value::Sprite(name.to_lowercase().into())),
            ("sound_get", [Value::Text(name)]) => Some(Value::Sound(name.to_lowercase().into())),
            ("asset_get", [Value::Text(name)]) => Some(Value::Asset(name.clone())),
            ("hit_fx_create", [Value::Sprite(sprite), Value::Number(ticks)]) => {
                Some(Value::HitEffect { sprite: sprite.clone(), ticks: *ticks })
            }
            (_, [Value::Sprite(sprite)]) => self.sprite_property(name, sprite).map(Value::Number),
            // The character is imported as it is in an ordinary match: with no runes, out of season,
            // and in its first costume.
            ("has_rune" | "get_match_setting" | "get_player_color", _) => Some(Value::Number(0.0)),
            _ => self.declare(name, arguments, place).map(|()| Value::Unknown),
        }
    }
}
