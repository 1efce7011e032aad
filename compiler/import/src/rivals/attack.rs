//! An attack's windows and hitboxes, read from its tables of settings.
//!
//! A *window* is a span of an attack's frames. A setting that is not given is 0, as in Rivals.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use glam::{DVec2, dvec2};

use super::declarations::{AttackTables, Table};
use crate::gml::{Setting, Value};
use crate::limits;
use crate::report::{Issue, Place};

/// The settings that a hitbox keeps for itself when it takes the rest from `HG_PARENT_HITBOX`.
const OWN_HITBOX_KEYS: [&str; 8] = [
    "HG_PARENT_HITBOX",
    "HG_HITBOX_TYPE",
    "HG_WINDOW",
    "HG_WINDOW_CREATION_FRAME",
    "HG_LIFETIME",
    "HG_HITBOX_X",
    "HG_HITBOX_Y",
    "HG_HITBOX_GROUP",
];

pub(crate) struct Attack {
    /// The attack's name in scripts, such as `AT_JAB`.
    pub(crate) name: Rc<str>,
    pub(crate) place: Place,
    pub(crate) category: Category,
    pub(crate) sprite: Value,
    pub(crate) mask: Value,
    pub(crate) air_sprite: Value,
    pub(crate) air_mask: Value,
    /// The window after which the attack ends. Only a script or a cancel reaches later ones.
    pub(crate) last_window: u32,
    /// The frames of lag if landing ends the attack.
    pub(crate) landing_lag: Option<f64>,
    pub(crate) slides_off_ledges: bool,
    pub(crate) charge_window: u32,
    /// The windows that last at least a frame, by number.
    pub(crate) windows: BTreeMap<u32, Window>,
    pub(crate) hitboxes: Vec<Hitbox>,
    /// Whether code that runs during a match names the attack.
    pub(crate) is_scripted: bool,
    /// What was not understood.
    pub(crate) issues: Vec<Issue>,
    /// Where each setting that has no equivalent is first given.
    pub(crate) unused_settings: BTreeMap<Rc<str>, Place>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Category {
    Ground,
    Air,
    Anywhere,
}

pub(crate) struct Window {
    pub(crate) number: u32,
    pub(crate) place: Place,
    pub(crate) length: u32,
    /// The first of the sprite's pictures that the window shows, counting from 0.
    pub(crate) first_picture: u32,
    pub(crate) picture_count: u32,
    pub(crate) end: WindowEnd,
    /// The window that follows, if it is not the next in order.
    pub(crate) jump_to: Option<u32>,
    /// The button that leads to the next window, and how many frames pass before it can. Without a
    /// press, the attack ends with this window.
    pub(crate) cancel: Option<(&'static str, u32)>,
    pub(crate) has_whiff_lag: bool,
    pub(crate) is_invincible: bool,
    pub(crate) horizontal_speed: Speed,
    pub(crate) vertical_speed: Speed,
    pub(crate) gravity: Option<f64>,
    /// The friction on the ground and in the air.
    pub(crate) friction: Option<(f64, f64)>,
    /// A sound, and how many frames into the window it plays.
    pub(crate) sound: Option<(Value, u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WindowEnd {
    Normal,
    /// The attack ends in pratfall, which is Rivals' helpless fall.
    Pratfall,
    /// Being on the ground ends the window early.
    OrOnLanding,
    /// The window repeats until a script ends it.
    Loop,
    LoopUntilLanding,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Speed {
    /// A speed that is added as the window starts.
    Boost(f64),
    /// A speed that is set on every frame of the window.
    Constant(f64),
    /// A speed that is set as the window starts.
    Initial(f64),
}

#[derive(Clone)]
pub(crate) struct Hitbox {
    pub(crate) number: u32,
    pub(crate) place: Place,
    /// The window that creates the hitbox, or `None` if only a script does.
    pub(crate) window: Option<u32>,
    /// How many frames into its window the hitbox is created.
    pub(crate) delay: u32,
    pub(crate) lifetime: u32,
    pub(crate) center: DVec2,
    pub(crate) size: DVec2,
    pub(crate) shape: Shape,
    /// When several hitboxes touch a victim, the highest priority counts.
    pub(crate) priority: u32,
    /// The hitboxes of one group hit a victim once between them. `None` is a group of its own.
    pub(crate) group: Option<u32>,
    pub(crate) damage: f64,
    pub(crate) angle: f64,
    pub(crate) angle_flipper: u32,
    pub(crate) base_knockback: f64,
    pub(crate) knockback_scaling: f64,
    pub(crate) base_hitpause: f64,
    pub(crate) hitpause_scaling: f64,
    pub(crate) hitstun_multiplier: f64,
    pub(crate) sdi_multiplier: f64,
    pub(crate) hits_grounded: bool,
    pub(crate) hits_airborne: bool,
    pub(crate) effect: u32,
    pub(crate) sound: Value,
    pub(crate) visual_effect: Value,
    pub(crate) projectile: Option<Projectile>,
    settings: Table,
}

impl Hitbox {
    /// Returns the line that gives one of the hitbox's settings, which may be its parent's.
    pub(crate) fn place_of(&self, key: &str) -> &Place {
        self.settings.get(key).map_or(&self.place, |setting| &setting.place)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Ellipse,
    /// A rectangle, with square or slightly rounded corners.
    Rectangle,
}

#[derive(Clone)]
pub(crate) struct Projectile {
    pub(crate) sprite: Value,
    /// A sprite whose outline takes the place of the hitbox's shape.
    pub(crate) mask: Value,
    pub(crate) pictures_per_frame: f64,
    pub(crate) velocity: DVec2,
    pub(crate) gravity: f64,
    /// The friction on the ground and in the air.
    pub(crate) friction: (f64, f64),
    /// What a wall and the ground do to the projectile: 0 stops it, 1 nothing, and 2 bounces it.
    pub(crate) wall_behavior: i32,
    pub(crate) ground_behavior: i32,
    pub(crate) passes_through_victims: bool,
    pub(crate) is_transcendent: bool,
}

/// Reads one table, and keeps track of which of its settings have been understood.
struct TableReader<'a> {
    table: &'a Table,
    read_keys: BTreeSet<&'static str>,
    attack: &'a mut Attack,
}

impl<'a> TableReader<'a> {
    /// Runs `read` on a table, and then notes in the attack each setting that it left.
    fn read<T>(table: &'a Table, attack: &'a mut Attack, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut reader = TableReader { table, read_keys: BTreeSet::new(), attack };
        let result = read(&mut reader);
        for (key, Setting { value, place }) in table {
            if !reader.read_keys.contains(&**key) && *value != Value::Number(0.0) {
                reader.attack.unused_settings.entry(key.clone()).or_insert_with(|| place.clone());
            }
        }
        result
    }

    /// Returns the first line that sets anything in the table.
    fn place(&self) -> Place {
        let places = self.table.values().map(|setting| &setting.place);
        places.min().unwrap_or(&self.attack.place).clone()
    }

    fn value(&mut self, key: &'static str) -> Value {
        self.read_keys.insert(key);
        self.table.get(key).map_or(Value::Number(0.0), |setting| setting.value.clone())
    }

    fn number(&mut self, key: &'static str) -> f64 {
        let number = self.value(key).number();
        if number.is_none() {
            self.report(key, format!("the value of {key} could not be worked out, so it is 0"));
        }
        number.unwrap_or(0.0).clamp(-limits::MAGNITUDE, limits::MAGNITUDE)
    }

    fn count(&mut self, key: &'static str) -> u32 {
        self.number(key).ceil() as u32
    }

    fn flag(&mut self, key: &'static str) -> bool {
        self.number(key) > 0.5
    }

    /// Reads a multiplier, for which 0 means 1 and a negative number means 0.
    fn multiplier(&mut self, key: &'static str) -> f64 {
        match self.number(key) {
            0.0 => 1.0,
            multiplier => multiplier.max(0.0),
        }
    }

    fn report(&mut self, key: &str, message: String) {
        self.attack.issues.push(Issue::new(&self.table[key].place, message));
    }

    fn speed(&mut self, key: &'static str, type_key: &'static str) -> Speed {
        let speed = self.number(key);
        match self.count(type_key) {
            1 => Speed::Constant(speed),
            2 => Speed::Initial(speed),
            _ => Speed::Boost(speed),
        }
    }

    fn window_length(&mut self) -> u32 {
        const KEY: &str = "AG_WINDOW_LENGTH";
        /// The frames of a window that was too long.
        const STAND_IN_LENGTH: u32 = 30;
        let length = self.count(KEY);
        if length <= limits::WINDOW_FRAMES {
            return length;
        }
        let message =
            format!("this window waits for a script, and was cut to {STAND_IN_LENGTH} frames");
        self.report(KEY, message);
        STAND_IN_LENGTH
    }

    fn window(&mut self, number: u32, has_custom_gravity: bool) -> Window {
        let cancel_button = match self.count("AG_WINDOW_CANCEL_TYPE") {
            1 => Some("attack"),
            2 => Some("special"),
            _ => None,
        };
        let friction = (
            self.number("AG_WINDOW_CUSTOM_GROUND_FRICTION"),
            self.number("AG_WINDOW_CUSTOM_AIR_FRICTION"),
        );
        let sound = (self.value("AG_WINDOW_SFX"), self.count("AG_WINDOW_SFX_FRAME"));
        let invincibility = self.number("AG_WINDOW_INVINCIBILITY");
        if invincibility != 0.0 && invincibility != 1.0 {
            let message = "this kind of invincibility or armor was not converted";
            self.report("AG_WINDOW_INVINCIBILITY", message.into());
        }
        Window {
            number,
            place: self.place(),
            length: self.window_length(),
            first_picture: self.number("AG_WINDOW_ANIM_FRAME_START") as u32,
            picture_count: self.count("AG_WINDOW_ANIM_FRAMES"),
            end: match self.count("AG_WINDOW_TYPE") {
                7 => WindowEnd::Pratfall,
                8 => WindowEnd::OrOnLanding,
                9 => WindowEnd::Loop,
                10 => WindowEnd::LoopUntilLanding,
                _ => WindowEnd::Normal,
            },
            jump_to: Some(self.count("AG_WINDOW_GOTO")).filter(|&window| window > 0),
            cancel: cancel_button.zip(Some(self.count("AG_WINDOW_CANCEL_FRAME"))),
            has_whiff_lag: self.flag("AG_WINDOW_HAS_WHIFFLAG"),
            is_invincible: invincibility == 1.0,
            horizontal_speed: self.speed("AG_WINDOW_HSPEED", "AG_WINDOW_HSPEED_TYPE"),
            vertical_speed: self.speed("AG_WINDOW_VSPEED", "AG_WINDOW_VSPEED_TYPE"),
            gravity: has_custom_gravity.then_some(self.number("AG_WINDOW_CUSTOM_GRAVITY")),
            friction: self.flag("AG_WINDOW_HAS_CUSTOM_FRICTION").then_some(friction),
            sound: self.flag("AG_WINDOW_HAS_SFX").then_some(sound),
        }
    }

    fn hitbox(&mut self, number: u32, is_counted: bool) -> Hitbox {
        self.value("HG_PARENT_HITBOX");
        let window = self.count("HG_WINDOW");
        let group = self.number("HG_HITBOX_GROUP");
        let groundedness = self.count("HG_GROUNDEDNESS");
        let projectile = self.projectile();
        Hitbox {
            number,
            place: self.place(),
            window: (is_counted && self.attack.windows.contains_key(&window)).then_some(window),
            delay: self.count("HG_WINDOW_CREATION_FRAME"),
            lifetime: self.count("HG_LIFETIME").max(1),
            center: dvec2(self.number("HG_HITBOX_X"), self.number("HG_HITBOX_Y")),
            size: dvec2(self.number("HG_WIDTH"), self.number("HG_HEIGHT")).abs(),
            shape: if self.count("HG_SHAPE") == 0 { Shape::Ellipse } else { Shape::Rectangle },
            priority: self.count("HG_PRIORITY"),
            group: (group >= 0.0).then_some(group as u32),
            damage: self.number("HG_DAMAGE").max(0.0),
            angle: self.number("HG_ANGLE"),
            angle_flipper: self.count("HG_ANGLE_FLIPPER"),
            base_knockback: self.number("HG_BASE_KNOCKBACK").max(0.0),
            knockback_scaling: self.number("HG_KNOCKBACK_SCALING").max(0.0),
            base_hitpause: self.number("HG_BASE_HITPAUSE").max(0.0),
            hitpause_scaling: self.number("HG_HITPAUSE_SCALING").max(0.0),
            hitstun_multiplier: self.multiplier("HG_HITSTUN_MULTIPLIER"),
            sdi_multiplier: self.multiplier("HG_SDI_MULTIPLIER"),
            hits_grounded: groundedness != 2,
            hits_airborne: groundedness != 1,
            effect: self.count("HG_EFFECT"),
            sound: self.value("HG_HIT_SFX"),
            visual_effect: self.value("HG_VISUAL_EFFECT"),
            projectile: (self.count("HG_HITBOX_TYPE") == 2).then_some(projectile),
            settings: self.table.clone(),
        }
    }

    fn projectile(&mut self) -> Projectile {
        Projectile {
            sprite: self.value("HG_PROJECTILE_SPRITE"),
            mask: self.value("HG_PROJECTILE_MASK"),
            pictures_per_frame: self.number("HG_PROJECTILE_ANIM_SPEED"),
            velocity: dvec2(
                self.number("HG_PROJECTILE_HSPEED"),
                self.number("HG_PROJECTILE_VSPEED"),
            ),
            gravity: self.number("HG_PROJECTILE_GRAVITY"),
            friction: (
                self.number("HG_PROJECTILE_GROUND_FRICTION"),
                self.number("HG_PROJECTILE_AIR_FRICTION"),
            ),
            wall_behavior: self.number("HG_PROJECTILE_WALL_BEHAVIOR") as i32,
            ground_behavior: self.number("HG_PROJECTILE_GROUND_BEHAVIOR") as i32,
            passes_through_victims: self.flag("HG_PROJECTILE_ENEMY_BEHAVIOR"),
            is_transcendent: self.flag("HG_PROJECTILE_IS_TRANSCENDENT"),
        }
    }

    /// Reads the settings of the attack as a whole. Returns whether its windows set its gravity.
    fn attack_settings(&mut self) -> bool {
        self.attack.category = match self.count("AG_CATEGORY") {
            1 => Category::Air,
            2 => Category::Anywhere,
            _ => Category::Ground,
        };
        self.attack.sprite = self.value("AG_SPRITE");
        self.attack.mask = self.value("AG_HURTBOX_SPRITE");
        self.attack.air_sprite = self.value("AG_AIR_SPRITE");
        self.attack.air_mask = self.value("AG_HURTBOX_AIR_SPRITE");
        self.attack.last_window = self.count("AG_NUM_WINDOWS");
        let landing_lag = self.number("AG_LANDING_LAG").max(0.0);
        let ends_on_landing =
            self.flag("AG_HAS_LANDING_LAG") && self.attack.category == Category::Air;
        self.attack.landing_lag = ends_on_landing.then_some(landing_lag);
        self.attack.slides_off_ledges = self.flag("AG_OFF_LEDGE");
        self.attack.charge_window = self.count("AG_STRONG_CHARGE_WINDOW");
        self.flag("AG_USES_CUSTOM_GRAVITY")
    }
}

impl Attack {
    pub(crate) fn does_damage(&self) -> bool {
        self.hitboxes.iter().any(|hitbox| hitbox.damage > 0.0)
    }

    pub(super) fn from_tables(name: Rc<str>, tables: &AttackTables) -> Attack {
        let unclear =
            |place| Issue::new(place, "the arguments of this call could not be worked out");
        let mut attack = Attack {
            name,
            place: tables.place.clone(),
            category: Category::Ground,
            sprite: Value::Unknown,
            mask: Value::Unknown,
            air_sprite: Value::Unknown,
            air_mask: Value::Unknown,
            last_window: 0,
            landing_lag: None,
            slides_off_ledges: false,
            charge_window: 0,
            windows: BTreeMap::new(),
            hitboxes: Vec::new(),
            is_scripted: false,
            issues: tables.unclear_calls.iter().map(unclear).collect(),
            unused_settings: BTreeMap::new(),
        };
        // Another attack's file may have set one stray value, so the sprite's line says more.
        if let Some(sprite) = tables.values.get("AG_SPRITE") {
            attack.place = sprite.place.clone();
        }
        let has_custom_gravity =
            TableReader::read(&tables.values, &mut attack, TableReader::attack_settings);
        for (&number, table) in tables.windows.range(1..) {
            let read = |reader: &mut TableReader| reader.window(number, has_custom_gravity);
            let window = TableReader::read(table, &mut attack, read);
            if window.length > 0 {
                attack.windows.insert(number, window);
            }
        }
        for (&number, table) in tables.hitboxes.iter().filter(|(_, table)| !table.is_empty()) {
            let table = with_parent_settings(table, tables);
            let is_counted = tables.hitbox_count.is_none_or(|count| f64::from(number) <= count);
            let read = |reader: &mut TableReader| reader.hitbox(number, is_counted);
            let mut hitbox = TableReader::read(&table, &mut attack, read);
            hitbox.place = hitbox.place_of("HG_WINDOW").clone();
            attack.hitboxes.push(hitbox);
        }
        attack
    }
}

/// Returns a hitbox's settings, most of which are its parent's if it has one.
fn with_parent_settings(own: &Table, tables: &AttackTables) -> Table {
    let parent_number = own.get("HG_PARENT_HITBOX").and_then(|setting| setting.value.number());
    let parent = parent_number.and_then(|number| tables.hitboxes.get(&(number as u32)));
    let Some(parent) = parent.filter(|parent| !parent.is_empty()) else { return own.clone() };
    let is_own = |key: &str| OWN_HITBOX_KEYS.contains(&key);
    let inherited = parent.iter().filter(|(key, _)| !is_own(key));
    let settings = inherited.chain(own.iter().filter(|(key, _)| is_own(key)));
    settings.map(|(key, setting)| (key.clone(), setting.clone())).collect()
}
