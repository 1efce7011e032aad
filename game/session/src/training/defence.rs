//! How the dummy defends itself: in a hit, on landing, on the floor, on a ledge and after a block.
//!
//! *DI* (directional influence) steers a launch with the stick. *SDI* (smash DI) shifts a fighter with each
//! tap during the freeze of a hit. A *tech* is a press of shield just before hitting a floor or a wall.

use fastrand::Rng;
use glam::{Vec2, vec2};
use passframe_runtime::Button::{self, Attack, Down, Grab, Jump, Shield, Special, Strong, Up};
use passframe_runtime::collision::{Shape, cast};
use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{EventKind, Input};

use super::{DUMMY, PLAYER};

/// How much "up" counts toward [`Di::In`], beside "toward the player". It decides only for a launch that is
/// nearly level, where neither way of steering leads toward the player.
const UPWARD_DI_BIAS: f32 = 0.01;
/// The ticks from one tap of SDI to the next. Fifteen a second is about as fast as anyone can tap.
const SDI_INTERVAL: u32 = 4;
/// The dummy techs when it is this many ticks from a floor or a wall.
const TECH_LEAD_TICKS: f32 = 4.0;

/// One of the dummy's choices, of which the menu also offers a random one.
pub trait Choice: Copy + PartialEq + 'static {
    /// Every value, with its name in the menu. The first is the default.
    const NAMED: &[(Self, &str)];
}

/// A fixed choice, or a new random one each time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick<T> {
    Fixed(T),
    Random,
}

impl<T: Choice> Default for Pick<T> {
    fn default() -> Pick<T> {
        Pick::Fixed(T::NAMED[0].0)
    }
}

impl<T: Choice> Pick<T> {
    /// Lists what the menu offers, in order.
    pub fn all() -> Vec<Pick<T>> {
        let fixed = T::NAMED.iter().map(|&(choice, _)| Pick::Fixed(choice));
        fixed.chain([Pick::Random]).collect()
    }

    pub fn label(self) -> &'static str {
        let named = T::NAMED.iter().find(|&&(choice, _)| self == Pick::Fixed(choice));
        named.map_or("Random", |&(_, name)| name)
    }

    fn resolve(self, random: &mut Rng) -> T {
        // A number is drawn for a fixed choice too, so that one setting does not change another's picks.
        let (random_choice, _) = T::NAMED[usize::from(random.u8(..T::NAMED.len() as u8))];
        match self {
            Pick::Fixed(choice) => choice,
            Pick::Random => random_choice,
        }
    }
}

/// Declares a [`Choice`] from its variants and their names. "In" is toward the player.
macro_rules! choice {
    ($name:ident { $($variant:ident $label:literal),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $name { $($variant),* }

        impl Choice for $name {
            const NAMED: &[($name, &str)] = &[$(($name::$variant, $label)),*];
        }
    };
}

choice!(Di { None "None", In "In", Away "Away" });
choice!(Sdi { None "None", In "In", Away "Away", Up "Up", Down "Down" });
choice!(Tech { Miss "Miss", InPlace "In place", In "Roll in", Away "Roll away" });
choice!(GetUp { Stand "Stand", Attack "Attack", In "Roll in", Away "Roll away" });
choice!(Ledge { Climb "Climb", Attack "Attack", Roll "Roll", Jump "Jump", Hang "Hang" });
choice!(OutOfShield {
    Hold "Hold",
    Grab "Grab",
    NeutralAir "Neutral air",
    UpSmash "Up smash",
    UpSpecial "Up special",
    SpotDodge "Spot dodge",
    RollAway "Roll away"
});

#[derive(Clone, Copy, Default)]
pub struct DefenceSettings {
    pub di: Pick<Di>,
    pub sdi: Pick<Sdi>,
    pub tech: Pick<Tech>,
    pub get_up: Pick<GetUp>,
    pub ledge: Pick<Ledge>,
    pub out_of_shield: Pick<OutOfShield>,
}

/// What the dummy's defence remembers. A rewind restores this and a reset does not, so a moment plays the
/// same way again, and each new try gets new random choices.
#[derive(Clone, Copy, Default)]
pub(super) struct Defender {
    /// The seed of the present choices. It changes with each hit, block and ledge grab.
    seed: u64,
    /// Whether the dummy has blocked a hit, and has yet to answer it.
    has_blocked: bool,
    was_hanging: bool,
}

impl Defender {
    /// Notes what the latest tick has done to the dummy.
    pub(super) fn observe(&mut self, sandbox: &Sandbox) {
        let dummy = sandbox.fighter(DUMMY);
        for event in sandbox.state.events.iter().filter(|event| event.entity == dummy.handle()) {
            let is_block = matches!(event.kind, EventKind::Shielded { .. });
            self.has_blocked |= is_block;
            if is_block || matches!(event.kind, EventKind::Hit { .. }) {
                self.choose_again();
            }
        }
        self.has_blocked &= matches!(dummy.action(), Some("Shield" | "JumpSquat"));

        let is_hanging = dummy.action() == Some("Hang");
        if is_hanging && !self.was_hanging {
            self.choose_again();
        }
        self.was_hanging = is_hanging;
    }

    fn choose_again(&mut self) {
        self.seed = Rng::with_seed(self.seed).u64(..);
    }

    /// Returns the dummy's input for the next tick, or `None` if it has nothing to defend against.
    pub(super) fn input(&self, sandbox: &Sandbox, settings: DefenceSettings) -> Option<Input> {
        let random = &mut Rng::with_seed(self.seed);
        let di = settings.di.resolve(random);
        let sdi = settings.sdi.resolve(random);
        let tech = settings.tech.resolve(random);
        let get_up = settings.get_up.resolve(random);
        let ledge = settings.ledge.resolve(random);
        let out_of_shield = settings.out_of_shield.resolve(random);

        let sides = Sides::of(sandbox);
        match sandbox.fighter(DUMMY).action()? {
            "Hitstun" => sdi_input(sandbox, sdi, sides)
                .or_else(|| tech_input(sandbox, tech, sides))
                .or_else(|| di_input(sandbox, di, sides)),
            "Tumble" => tech_input(sandbox, tech, sides),
            "Knockdown" => Some(get_up_input(sandbox, get_up, sides)),
            "Hang" => Some(ledge_input(sandbox, ledge, settings.ledge == Pick::Random)),
            _ if self.has_blocked => out_of_shield_input(sandbox, out_of_shield, sides),
            _ => None,
        }
    }
}

/// The directions toward the player and away from them.
#[derive(Clone, Copy)]
struct Sides {
    inward: Button,
    away: Button,
}

impl Sides {
    fn of(sandbox: &Sandbox) -> Sides {
        if is_player_to_left(sandbox) {
            Sides { inward: Button::Left, away: Button::Right }
        } else {
            Sides { inward: Button::Right, away: Button::Left }
        }
    }
}

pub(super) fn is_player_to_left(sandbox: &Sandbox) -> bool {
    sandbox.fighter(PLAYER).position().x < sandbox.fighter(DUMMY).position().x
}

/// Presses some buttons on every other tick, so that each counts as a new press.
pub(super) fn mash(sandbox: &Sandbox, buttons: &[Button]) -> Input {
    let is_pressed = sandbox.view().world.tick().is_multiple_of(2);
    if is_pressed { Input::holding(buttons.iter().copied()) } else { Input::default() }
}

fn sdi_input(sandbox: &Sandbox, sdi: Sdi, sides: Sides) -> Option<Input> {
    let direction = match sdi {
        Sdi::None => return None,
        Sdi::In => sides.inward,
        Sdi::Away => sides.away,
        Sdi::Up => Up,
        Sdi::Down => Down,
    };
    // The taps are timed from the end of hitlag, so that the shortest hitlag has one.
    let is_due = sandbox.fighter(DUMMY).hitlag() % SDI_INTERVAL == 1;
    is_due.then(|| Input::holding([direction]))
}

fn di_input(sandbox: &Sandbox, di: Di, sides: Sides) -> Option<Input> {
    let inward_amount = match di {
        Di::None => return None,
        Di::In => 1.0,
        Di::Away => -1.0,
    };
    // DI is read as hitlag ends. The stick is then let go, so that the dummy is free for its behaviour.
    let dummy = sandbox.fighter(DUMMY);
    if dummy.frame() > 1 {
        return None;
    }
    // DI is strongest at a right angle to the launch. Of those two directions, "in" is the one that
    // leads toward the player.
    let perpendicular = dummy.launch().try_normalize()?.perp();
    let toward_player = Input::holding([sides.inward]).stick().x;
    let alignment = perpendicular.dot(vec2(toward_player, UPWARD_DI_BIAS));
    Some(Input::default().with_stick(perpendicular * alignment.signum() * inward_amount))
}

fn tech_input(sandbox: &Sandbox, tech: Tech, sides: Sides) -> Option<Input> {
    let roll = match tech {
        Tech::Miss => return None,
        Tech::InPlace => None,
        Tech::In => Some(sides.inward),
        Tech::Away => Some(sides.away),
    };
    // Only the stick picks the roll, since a direction's button would end the tumble.
    let stick = Input::holding(roll).stick();
    is_about_to_crash(sandbox).then(|| Input::holding([Shield]).with_stick(stick))
}

/// Whether the dummy is tumbling, and about to meet a floor or a wall.
fn is_about_to_crash(sandbox: &Sandbox) -> bool {
    let dummy = sandbox.fighter(DUMMY);
    let view = sandbox.view();
    let terrain = view.simulation.terrain(view.world);
    let path = (dummy.velocity() + dummy.launch()) * TECH_LEAD_TICKS;
    // The rays start just above the floor that the dummy may be leaving, at the side that leads.
    let half_width = dummy.bounds().size().x / 2.0;
    let starts = [0.0, half_width * path.x.signum()].map(|x| dummy.position() + vec2(x, 1.0));
    let meets_terrain = |start| cast(&Shape::point(start), Vec2::ZERO, path, &terrain).is_some();
    dummy.is_tumbling() && starts.into_iter().any(meets_terrain)
}

fn get_up_input(sandbox: &Sandbox, get_up: GetUp, sides: Sides) -> Input {
    match get_up {
        GetUp::Stand => Input::holding([Up]),
        GetUp::Attack => mash(sandbox, &[Attack]),
        GetUp::In => Input::holding([sides.inward]),
        GetUp::Away => Input::holding([sides.away]),
    }
}

fn ledge_input(sandbox: &Sandbox, ledge: Ledge, is_random: bool) -> Input {
    /// A random dummy that has chosen to hang climbs after this many ticks, as a person who waits would.
    const WAIT_TICKS: f32 = 50.0;
    let ticks_hanging = sandbox.fighter(DUMMY).number("ticks_hanging").unwrap_or_default();
    let button = match ledge {
        Ledge::Hang if !is_random || ticks_hanging < WAIT_TICKS => return Input::default(),
        Ledge::Climb | Ledge::Hang => Up,
        Ledge::Attack => Attack,
        Ledge::Roll => Shield,
        Ledge::Jump => Jump,
    };
    mash(sandbox, &[button])
}

fn out_of_shield_input(sandbox: &Sandbox, option: OutOfShield, sides: Sides) -> Option<Input> {
    let is_jumping = sandbox.fighter(DUMMY).action() == Some("JumpSquat");
    let buttons: &[Button] = match option {
        OutOfShield::Hold => return None,
        OutOfShield::Grab => &[Grab],
        OutOfShield::NeutralAir if is_jumping => &[Attack],
        OutOfShield::NeutralAir => &[Jump],
        OutOfShield::UpSmash => &[Up, Strong],
        OutOfShield::UpSpecial => &[Up, Special],
        OutOfShield::SpotDodge => &[Down],
        OutOfShield::RollAway => &[sides.away],
    };
    Some(mash(sandbox, buttons).with_button(Shield))
}
