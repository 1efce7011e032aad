//! The results of measuring a fighter. Their fields are those of `passframe frames --json`.

use passframe_runtime::sandbox::TestedHitbox;
use serde::Serialize;

use crate::inputs::InputRun;
use crate::slots::Stance;

/// One fighter's frame data.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FrameData {
    pub fighter: String,
    /// The fighter's doc comment, on one line.
    pub description: Option<String>,
    /// The name and the value of each variable that describes how the fighter moves.
    #[serde(serialize_with = "serialize_as_map")]
    pub attributes: Vec<(&'static str, f32)>,
    pub moves: Vec<Move>,
    /// The moveset's subactions that have a hitbox or a throw, and that no input was found to reach.
    /// One of another entity is named as in `Bolt.Burst`.
    pub unreached: Vec<String>,
}

/// One move's frame data. Frame 1 is the tick of the press, and ticks of hitlag are not counted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The standard name of the move, such as `Jab1`. Any other move has the name of its subaction. A
    /// move of another form is named as in `Wolf.Jab1`.
    pub name: String,
    /// What a player presses for the move, in words.
    pub input: String,
    /// The move's doc comment, on one line.
    pub description: Option<String>,
    /// The action, or state of the fighter, that the move starts.
    pub action: Option<String>,
    /// Every subaction, or timeline of frames, that the move plays.
    pub subactions: Vec<String>,
    /// The first active frame.
    pub startup: Option<u32>,
    pub active: Vec<Active>,
    /// The move's length in frames, or `None` if it is still going after ten seconds.
    pub total: Option<u32>,
    /// The first frame on which the player can act again, or `None` if that is not within a second
    /// of the move's end.
    pub first_actionable: Option<u32>,
    /// The most damage that one use does to a fighter who stands still.
    pub damage: Option<f32>,
    /// The ticks of lag from landing on an aerial's first active frame.
    pub landing_lag: Option<u32>,
    /// The frames on which a landing has less lag than `landing_lag`.
    pub autocancel: Vec<Frames>,
    /// Ticks by which the attacker can act before a defender who shielded the move's first swing,
    /// at the spacing where that swing is strongest.
    pub on_shield: Option<i32>,
    /// The least percent at which the move launches a middleweight from the middle of the stage
    /// through a blast line.
    pub ko_percent: Option<u32>,
    pub intangible: Vec<Frames>,
    pub armored: Vec<Frames>,
    /// Ticks by which the attacker can act before a middleweight at 0 percent, after the move has done
    /// its most damage.
    pub on_hit: Option<i32>,
    /// How far the hitboxes reach forward or back, whichever is farther, in pixels.
    pub reach: Option<f32>,
    pub area: Option<Area>,
    /// The launch angle of the hitbox with the most damage.
    pub angle: Option<f32>,
    pub hitboxes: Vec<HitboxData>,
    /// The move at its strongest, if holding its button makes it stronger.
    pub charged: Option<Charged>,
    /// The frames on which being hit makes the fighter strike back.
    pub counter: Vec<Frames>,
    /// The other form of the fighter that has the move.
    pub form: Option<String>,
    /// The name of the move that this one comes out of.
    pub follows: Option<String>,
    /// The state from which `inputs` start.
    pub stance: Stance,
    /// The buttons that produce the move, for a fighter who faces right.
    pub inputs: Vec<InputRun>,
}

/// A range of frames that includes both of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Frames {
    pub first: u32,
    pub last: u32,
}

/// A run of active frames over which the strongest hitbox that can land stays the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Active {
    #[serde(flatten)]
    pub frames: Frames,
    pub damage: f32,
    pub kind: ActiveKind,
}

/// How a run of active frames deals its damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ActiveKind {
    Hit,
    Grab,
    Throw,
    /// A hitbox of something that the move spawned.
    Projectile,
    /// A windbox, which only pushes.
    Wind,
}

/// How far a move's hitboxes reach each way, in whole pixels. Forward and back are from where the
/// fighter's feet began, and up and down are from where they are on each frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Area {
    pub forward: f32,
    pub back: f32,
    pub up: f32,
    pub down: f32,
}

/// One hitbox or throw, over the frames for which its numbers stay the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HitboxData {
    #[serde(flatten)]
    pub frames: Frames,
    pub id: i32,
    pub kind: ActiveKind,
    pub damage: f32,
    /// The launch angle in degrees, where 0 is forward and 90 is up.
    pub angle: f32,
    pub base: f32,
    pub growth: f32,
    pub set_knockback: f32,
}

/// A move whose button is held for as long as makes it strongest. Frames count from the press.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Charged {
    /// The ticks for which the button is held.
    pub hold: u32,
    pub startup: Option<u32>,
    pub damage: Option<f32>,
    pub on_shield: Option<i32>,
    pub ko_percent: Option<u32>,
}

impl HitboxData {
    pub(crate) fn new(hitbox: &TestedHitbox, frame: u32, kind: ActiveKind) -> HitboxData {
        let [base, growth, set_knockback] = hitbox.knockback_params;
        HitboxData {
            frames: Frames { first: frame, last: frame },
            id: hitbox.id,
            kind: if hitbox.is_grab { ActiveKind::Grab } else { kind },
            damage: hitbox.damage,
            angle: hitbox.angle,
            base,
            growth,
            set_knockback,
        }
    }

    /// Adds one frame's hitbox to a list, by extending an equal one that has lasted up to that frame.
    pub(crate) fn add_to(self, listing: &mut Vec<HitboxData>) {
        let frame = self.frames.first;
        let continued = listing.iter_mut().rev().find(|other| {
            other.frames.last + 1 >= frame && HitboxData { frames: self.frames, ..**other } == self
        });
        match continued {
            Some(other) => other.frames.last = frame,
            None => listing.push(self),
        }
    }
}

/// Adds a frame to a sorted list of ranges, by extending the last range if the frame follows on
/// from it.
pub(crate) fn add_frame(ranges: &mut Vec<Frames>, frame: u32) {
    match ranges.last_mut() {
        Some(range) if range.last + 1 == frame => range.last = frame,
        _ => ranges.push(Frames { first: frame, last: frame }),
    }
}

fn serialize_as_map<S: serde::Serializer>(
    pairs: &[(&str, f32)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}
