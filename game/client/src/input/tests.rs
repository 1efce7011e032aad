//! Tests of how events become input frames.

use passframe_runtime::Button::{
    Attack, Down, Grab, Jump, Left, Right, Shield, Special, Strong, Up,
};
use passframe_runtime::Input;
use passframe_window::KeyCode;

use super::GamepadAxis::{LeftX, LeftY, RightX, RightY};
use super::GamepadEvent::{AxisMoved, ButtonDown, Connected, Disconnected};
use super::InputEvent::{KeyDown, KeyUp};
use super::{
    Control, Device, GamepadButton, GamepadEvent, InputEvent, InputFrame, InputPoller, Inversion,
    Layout, PhysicalButton, RightStick, UiCommand,
};

/// The system's id for the gamepad in tests that have only one.
const GAMEPAD_ID: usize = 7;

/// A poller whose devices all have one layout. Each method that takes events also polls one tick.
#[derive(Default)]
struct Fixture {
    poller: InputPoller,
    layout: Layout,
}

impl Fixture {
    fn with_gamepad() -> Fixture {
        let mut fixture = Fixture::default();
        fixture.gamepad(&[Connected([1; 16])]);
        fixture
    }

    fn tick(&mut self, events: impl IntoIterator<Item = InputEvent>) -> InputFrame {
        for event in events {
            self.poller.handle_event(event);
        }
        self.poller.poll(|_| &self.layout)
    }

    /// Returns the input of each half of the keyboard.
    fn keyboard(&mut self, events: &[InputEvent]) -> [Input; 2] {
        let frame = self.tick(events.iter().copied());
        [frame.fighter_input(Device::Keyboard(0)), frame.fighter_input(Device::Keyboard(1))]
    }

    fn gamepad(&mut self, events: &[GamepadEvent]) -> Input {
        let frame = self.tick(events.iter().map(|&event| InputEvent::Gamepad(GAMEPAD_ID, event)));
        frame.fighter_input(Device::Gamepad(0))
    }
}

#[test]
fn two_taps_between_ticks_are_both_seen() {
    let mut fixture = Fixture::default();
    let key = KeyCode::J;
    // J is the first half's attack key.
    let [input, _] = fixture.keyboard(&[KeyDown(key), KeyUp(key), KeyDown(key), KeyUp(key)]);
    assert!(input.holds(Attack));
    for is_held in [false, true, false, false] {
        let [input, _] = fixture.keyboard(&[]);
        assert_eq!(input.holds(Attack), is_held);
    }
}

#[test]
fn of_two_opposite_directions_the_later_wins_until_it_is_released() {
    let mut fixture = Fixture::default();
    let inputs = fixture.keyboard(&[KeyCode::Left, KeyCode::Up, KeyCode::Right].map(KeyDown));
    assert_eq!(inputs, [Input::default(), Input::holding([Right, Up])]);
    let [_, input] = fixture.keyboard(&[KeyUp(KeyCode::Right)]);
    assert_eq!(input, Input::holding([Left, Up]));
}

#[test]
fn the_walk_key_tilts_its_own_players_stick_halfway() {
    let keys = [KeyCode::Z, KeyCode::D, KeyCode::Right];
    let inputs = Fixture::default().keyboard(&keys.map(KeyDown));
    assert_eq!(inputs.map(|input| (input.stick().x * 10.0).round()), [5.0, 10.0]);
}

#[test]
fn a_gamepad_has_the_default_layout() {
    let bindings = [
        (GamepadButton::South, Attack),
        (GamepadButton::East, Special),
        (GamepadButton::West, Jump),
        (GamepadButton::North, Jump),
        (GamepadButton::LeftTrigger, Shield),
        (GamepadButton::RightBumper, Grab),
        (GamepadButton::Left, Left),
    ];
    for (gamepad_button, fighter_button) in bindings {
        let input = Fixture::with_gamepad().gamepad(&[ButtonDown(gamepad_button)]);
        assert_eq!(input, Input::holding([fighter_button]));
    }
}

#[test]
fn a_stick_is_neutral_in_its_dead_zone_and_full_at_its_rim() {
    let mut fixture = Fixture::with_gamepad();
    for (raw_tilt, percent) in [(0.19, 0.0), (0.5, 40.0), (0.96, 100.0), (-1.0, -100.0)] {
        let input = fixture.gamepad(&[AxisMoved(LeftX, raw_tilt)]);
        assert_eq!((input.stick().x * 100.0).round(), percent);
    }
    fixture.layout.dead_zone = 50;
    assert_eq!(fixture.gamepad(&[AxisMoved(LeftX, 0.5)]), Input::default());
}

#[test]
fn each_stick_can_be_inverted() {
    let mut fixture = Fixture::with_gamepad();
    fixture.layout.invert_left_stick = Inversion::Vertical;
    fixture.layout.invert_right_stick = Inversion::Horizontal;
    assert_eq!(fixture.gamepad(&[AxisMoved(LeftY, 1.0)]), Input::holding([Down]));
    assert_eq!(fixture.gamepad(&[AxisMoved(RightX, 1.0)]), Input::holding([Left, Strong]));
}

#[test]
fn the_on_screen_controls_are_a_device_with_a_button_for_strong_attacks() {
    let events = [AxisMoved(LeftX, 1.0), ButtonDown(GamepadButton::North)];
    let frame = Fixture::default().tick(events.map(InputEvent::Touch));
    assert_eq!(frame.fighter_input(Device::Touch), Input::holding([Right, Strong]));
    assert_eq!(frame.fighter_input(Device::Gamepad(0)), Input::default());
}

#[test]
fn a_trembling_stick_presses_its_direction_once() {
    let mut fixture = Fixture::with_gamepad();
    // Past the dead zone, 0.58 lies between the release and press tilts, and 0.45 is below both.
    let tilts = [0.58, 0.65, 0.58, 0.65, 0.45];
    let is_held = tilts.map(|tilt| fixture.gamepad(&[AxisMoved(LeftY, -tilt)]).holds(Down));
    assert_eq!(is_held, [false, true, true, true, false]);
}

#[test]
fn the_right_stick_aims_a_strong_attack_and_then_yields_to_the_left_stick() {
    let mut fixture = Fixture::with_gamepad();
    let flick = [AxisMoved(LeftX, 1.0), AxisMoved(RightX, -0.9), AxisMoved(RightY, 0.3)];
    assert_eq!(fixture.gamepad(&flick), Input::holding([Left, Strong]));
    // The flick aims for six ticks, of which that was the first.
    for _ in 0..5 {
        assert_eq!(fixture.gamepad(&[]), Input::holding([Left, Strong]));
    }
    assert_eq!(fixture.gamepad(&[]), Input::holding([Right, Strong]));
    assert_eq!(fixture.gamepad(&[AxisMoved(RightX, 0.0)]), Input::holding([Right]));
}

#[test]
fn up_jumps_only_with_tap_jump_and_never_with_an_attack() {
    let up = AxisMoved(LeftY, 1.0);
    let attack = ButtonDown(GamepadButton::South);
    for (tap_jump, events, jumps) in [
        (false, &[up][..], false),
        (true, &[up], true),
        (true, &[up, attack], false),
        (true, &[AxisMoved(RightY, 1.0)], false),
    ] {
        let mut fixture = Fixture::with_gamepad();
        fixture.layout.tap_jump = tap_jump;
        assert_eq!(fixture.gamepad(events).holds(Jump), jumps, "{events:?}");
    }
}

#[test]
fn gamepads_return_to_their_own_slots_in_any_order_and_a_spare_takes_a_vacated_one() {
    let connect = |id, model| InputEvent::Gamepad(id, Connected([model; 16]));
    let mut fixture = Fixture::default();
    fixture.tick([connect(0, 1), connect(1, 1), connect(2, 2)]);
    let frame = fixture.tick((0..3).map(|id| InputEvent::Gamepad(id, Disconnected)));
    assert_eq!(frame.unplugged.len(), 3);

    // The first is known by its model, the second by its model and id, and the third is a spare.
    for (id, model, slot) in [(9, 2, 2), (1, 1, 1), (5, 3, 0)] {
        let press_start = InputEvent::Gamepad(id, ButtonDown(GamepadButton::Start));
        let frame = fixture.tick([connect(id, model), press_start]);
        assert_eq!(frame.presses[0].device, Device::Gamepad(slot));
    }
}

#[test]
fn a_held_direction_repeats_in_menus_and_confirm_does_not() {
    let mut fixture = Fixture::default();
    let frame = fixture.tick([KeyDown(KeyCode::Down), KeyDown(KeyCode::Enter)]);
    let presses: Vec<_> = frame.presses.iter().map(|press| (press.device, press.command)).collect();
    let device = Device::Keyboard(1);
    assert_eq!(presses, [(device, UiCommand::Down), (device, UiCommand::Confirm)]);

    let mut repeats = Vec::new();
    // This is long enough for the repeats at 22 and 27 ticks.
    for _ in 0..30 {
        repeats.extend(fixture.tick([]).presses.iter().map(|press| press.command));
    }
    assert_eq!(repeats, [UiCommand::Down; 2]);
}

#[test]
fn the_short_hop_button_taps_jump_once_however_long_it_is_held() {
    let mut fixture = Fixture::default();
    fixture.layout.set_buttons(Control::ShortHop, vec![PhysicalButton::Key(KeyCode::X)]);
    let [input, _] = fixture.keyboard(&[KeyDown(KeyCode::X)]);
    assert_eq!(input, Input::holding([Jump]));
    let [input, _] = fixture.keyboard(&[]);
    assert_eq!(input, Input::default());
}

#[test]
fn the_right_stick_can_make_tilts_and_angle_them() {
    let mut fixture = Fixture::with_gamepad();
    fixture.layout.right_stick = RightStick::Tilt;
    let input = fixture.gamepad(&[AxisMoved(RightX, 0.8), AxisMoved(RightY, 0.6)]);
    assert_eq!(input, Input::holding([Attack, Right]).with_stick(glam::vec2(0.8, 0.6)));
}
