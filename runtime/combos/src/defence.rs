//! How a victim fights back while it cannot act.
//!
//! *DI* (directional influence) steers a launch with the stick. *SDI* (smash DI) shifts the victim with
//! each tap in hitlag. A *tech* is a press of shield just before hitting a floor or a wall, and *mashing*
//! shortens a grab or a stun.

use glam::{Vec2, vec2};
use passframe_runtime::sandbox::WALL_X;
use passframe_runtime::{Button, EntityView, Input};

/// The fewest ticks from one tap to the next. Fifteen a second is about as fast as anyone can tap.
const TAP_INTERVAL: u32 = 4;
/// A victim presses shield when it is this many ticks from a floor or a wall.
const TECH_LEAD_TICKS: f32 = 4.0;
/// The ticks after a press of shield before the next, which outlast the lockout on teching.
const TECH_INTERVAL: u32 = 41;
/// The ticks after a press of shield for which the stick picks a tech roll.
const TECH_ROLL_TICKS: u32 = 12;

/// A way of pushing the stick. Its `x` is 1 for away from the attacker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Direction {
    name: &'static str,
    stick: Vec2,
}

const AWAY: Direction = Direction { name: "away", stick: Vec2::X };
const IN: Direction = Direction { name: "in", stick: Vec2::NEG_X };
const UP: Direction = Direction { name: "up", stick: Vec2::Y };
const DOWN: Direction = Direction { name: "down", stick: Vec2::NEG_Y };
const UP_AWAY: Direction = Direction { name: "up and away", stick: vec2(1.0, 1.0) };
const UP_IN: Direction = Direction { name: "up and in", stick: vec2(-1.0, 1.0) };
const DOWN_AWAY: Direction = Direction { name: "down and away", stick: vec2(1.0, -1.0) };
const DOWN_IN: Direction = Direction { name: "down and in", stick: vec2(-1.0, -1.0) };
const DIRECTIONS: [Direction; 8] = [AWAY, IN, UP, DOWN, UP_AWAY, UP_IN, DOWN_AWAY, DOWN_IN];

/// What a victim does throughout a combo.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Defence {
    #[default]
    Nothing,
    Di(Direction),
    /// The victim techs, and rolls if there is a direction.
    Tech(Option<Direction>),
    Mash,
    /// The victim uses SDI and DI one way, and also techs and mashes.
    Sdi(Direction),
    /// As for `Sdi`, with another direction for each hit. The seed picks the directions.
    Mixed(u64),
}

impl Defence {
    /// The defences that use one technique each.
    pub(crate) const SIMPLE: [Defence; 10] = {
        use Defence::{Di, Mash, Tech};
        [
            Di(AWAY),
            Di(IN),
            Di(UP),
            Di(DOWN),
            Di(UP_AWAY),
            Di(DOWN_AWAY),
            Tech(None),
            Tech(Some(AWAY)),
            Tech(Some(IN)),
            Mash,
        ]
    };

    /// The defences that use every technique at once.
    pub(crate) const COMBINED: [Defence; 10] = {
        use Defence::{Mixed, Sdi};
        [
            Sdi(AWAY),
            Sdi(IN),
            Sdi(UP),
            Sdi(DOWN),
            Sdi(UP_AWAY),
            Sdi(UP_IN),
            Sdi(DOWN_AWAY),
            Sdi(DOWN_IN),
            Mixed(1),
            Mixed(2),
        ]
    };

    /// Returns the defence that ends the most combos, on an open floor or against a wall.
    pub(crate) fn strongest(is_at_wall: bool) -> Defence {
        Defence::Sdi(if is_at_wall { UP_IN } else { AWAY })
    }

    /// Names the defence as a player would.
    pub(crate) fn name(self) -> String {
        match self {
            Defence::Nothing => "doing nothing".into(),
            Defence::Di(direction) => format!("DI {}", direction.name),
            Defence::Tech(None) => "teching".into(),
            Defence::Tech(Some(direction)) => format!("a tech roll {}", direction.name),
            Defence::Mash => "mashing".into(),
            Defence::Sdi(direction) => format!("SDI {}", direction.name),
            Defence::Mixed(_) => "changing DI and SDI".into(),
        }
    }

    fn direction(self, hits: u32) -> Option<Direction> {
        match self {
            Defence::Di(direction) | Defence::Sdi(direction) => Some(direction),
            Defence::Mixed(seed) => {
                let mut random = fastrand::Rng::with_seed(seed << 32 | u64::from(hits));
                Some(DIRECTIONS[usize::from(random.u8(..DIRECTIONS.len() as u8))])
            }
            _ => None,
        }
    }

    fn is_combined(self) -> bool {
        matches!(self, Defence::Sdi(_) | Defence::Mixed(_))
    }
}

/// The victim's controller.
#[derive(Clone, Copy, Default)]
pub(crate) struct Defender {
    pub(crate) defence: Defence,
    /// The direction along `x` that led away from the attacker at the latest hit: 1 or -1.
    pub(crate) away: f32,
    hits: u32,
    ticks_until_tap: u32,
    ticks_until_tech: u32,
}

impl Defender {
    pub(crate) fn note_hit(&mut self, attacker: EntityView, victim: EntityView) {
        let offset = victim.position().x - attacker.position().x;
        self.away = if offset == 0.0 { attacker.facing() } else { offset.signum() };
        self.hits += 1;
    }

    /// Chooses the victim's input for the next tick.
    pub(crate) fn next_input(&mut self, victim: EntityView, has_wall: bool) -> Input {
        if self.defence == Defence::Nothing || self.hits == 0 {
            return Input::default();
        }
        self.ticks_until_tap = self.ticks_until_tap.saturating_sub(1);
        self.ticks_until_tech = self.ticks_until_tech.saturating_sub(1);

        let is_stuck = victim.held_by().is_some()
            || matches!(victim.action(), Some("Grabbed" | "Dizzy" | "Restrained"));
        if is_stuck {
            let mashes = self.defence == Defence::Mash || self.defence.is_combined();
            return if mashes && self.try_tap() { self.tap(AWAY) } else { Input::default() };
        }

        let direction = self.defence.direction(self.hits);
        let mut input = match direction {
            Some(way) if self.defence.is_combined() && victim.hitlag() > 0 && self.try_tap() => {
                self.tap(way)
            }
            Some(way) => self.lean(way),
            None => Input::default(),
        };
        let techs = matches!(self.defence, Defence::Tech(_)) || self.defence.is_combined();
        if techs && self.ticks_until_tech == 0 && is_about_to_crash(victim, has_wall) {
            self.ticks_until_tech = TECH_INTERVAL;
            input = input.with_button(Button::Shield);
        }
        if let Defence::Tech(Some(way)) = self.defence
            && self.ticks_until_tech > TECH_INTERVAL - TECH_ROLL_TICKS
        {
            input = input.with_stick(self.lean(way).stick());
        }
        input
    }

    fn try_tap(&mut self) -> bool {
        let can_tap = self.ticks_until_tap == 0;
        if can_tap {
            self.ticks_until_tap = TAP_INTERVAL;
        }
        can_tap
    }

    /// Pushes the stick without pressing a direction's button, which gives DI and no SDI.
    fn lean(&self, direction: Direction) -> Input {
        Input::default().with_stick(direction.stick.normalize() * vec2(self.away, 1.0))
    }

    fn tap(&self, direction: Direction) -> Input {
        let stick = self.lean(direction).stick();
        let buttons = [
            (Button::Right, stick.x > 0.0),
            (Button::Left, stick.x < 0.0),
            (Button::Up, stick.y > 0.0),
            (Button::Down, stick.y < 0.0),
        ];
        let pressed = buttons.into_iter().filter_map(|(button, is_down)| is_down.then_some(button));
        Input::holding(pressed).with_stick(stick)
    }
}

/// Whether a tumbling victim is about to meet the floor or the wall of a test stage.
fn is_about_to_crash(victim: EntityView, has_wall: bool) -> bool {
    let velocity = victim.velocity() + victim.launch();
    let bounds = victim.bounds().translated(velocity * TECH_LEAD_TICKS);
    let meets_surface = bounds.min.y < 0.0 || (has_wall && bounds.max.x > WALL_X);
    meets_surface && victim.is_tumbling()
}

/// Something that a victim can do once it is able to act.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Getaway {
    Shield,
    Jump,
    Dodge,
    Roll,
    Attack,
    UpSpecial,
    Run,
}

impl Getaway {
    pub(crate) const ALL: [Getaway; 7] = {
        use Getaway::*;
        [Shield, Jump, Dodge, Roll, Attack, UpSpecial, Run]
    };

    /// Returns the input to hold. `away` is the direction along `x` that leads away from the attacker.
    pub(crate) fn input(self, away: f32) -> Input {
        let away = if away < 0.0 { Button::Left } else { Button::Right };
        let buttons: &[Button] = match self {
            Getaway::Shield => &[Button::Shield],
            Getaway::Jump => &[Button::Jump, away],
            Getaway::Dodge => &[Button::Shield, Button::Down],
            Getaway::Roll => &[Button::Shield, away],
            Getaway::Attack => &[Button::Attack],
            Getaway::UpSpecial => &[Button::Up, Button::Special],
            Getaway::Run => &[away],
        };
        Input::holding(buttons.iter().copied())
    }

    pub(crate) fn name(self, is_grounded: bool) -> &'static str {
        match self {
            Getaway::Shield if is_grounded => "shielding",
            Getaway::Dodge if is_grounded => "a spot dodge",
            Getaway::Roll if is_grounded => "a roll",
            Getaway::Shield | Getaway::Dodge | Getaway::Roll => "an air dodge",
            Getaway::Jump => "jumping",
            Getaway::Attack => "attacking",
            Getaway::UpSpecial => "an up special",
            Getaway::Run => "moving away",
        }
    }
}
