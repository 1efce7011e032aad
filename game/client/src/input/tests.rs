use PadSignal::*;
use passframe_runtime::Button::*;

use super::*;

const PAD: Device = Device::Gamepad(0);

#[derive(Default)]
struct Desk {
    devices: Devices,
    settings: Settings,
}

impl Desk {
    fn with_pad() -> Desk {
        let mut desk = Desk::default();
        desk.pad(&[Plugged([1; 16])]);
        desk
    }

    fn feed(&mut self, signals: impl IntoIterator<Item = Signal>) -> InputFrame {
        signals.into_iter().for_each(|signal| self.devices.feed(signal));
        self.devices.poll(&self.settings)
    }

    fn keys(&mut self, keys: &[(KeyCode, bool)]) -> [Input; 2] {
        let hands = self.feed(keys.iter().map(|&(key, pressed)| Signal::Key(key, pressed)));
        [0, 1].map(|half| hands.input(Device::Keyboard(half)))
    }

    fn pad(&mut self, signals: &[PadSignal]) -> Input {
        self.feed(signals.iter().map(|&signal| Signal::Pad(7, signal))).input(PAD)
    }
}

#[test]
fn two_taps_between_ticks_are_both_seen() {
    let mut desk = Desk::default();
    let first = desk.keys(&[true, false, true, false].map(|pressed| (KeyCode::J, pressed)))[0];
    let rest = [(); 4].map(|()| desk.keys(&[])[0].holds(Attack));
    assert_eq!((first.holds(Attack), rest), (true, [false, true, false, false]));
}

#[test]
fn of_two_opposite_directions_the_later_wins_until_it_is_let_go() {
    let mut desk = Desk::default();
    let both = desk.keys(&[(KeyCode::Left, true), (KeyCode::Up, true), (KeyCode::Right, true)]);
    assert_eq!(both, [Input::default(), Input::holding([Right, Up])]);
    assert_eq!(desk.keys(&[(KeyCode::Right, false)])[1], Input::holding([Left, Up]));
}

#[test]
fn the_walk_key_tilts_its_own_players_stick_halfway() {
    let inputs = Desk::default()
        .keys(&[KeyCode::LeftShift, KeyCode::D, KeyCode::Right].map(|key| (key, true)));
    assert_eq!(inputs.map(|input| (input.stick().x * 10.0).round()), [5.0, 10.0]);
}

#[test]
fn a_pad_has_the_usual_layout() {
    use PadButton as P;
    let all = [
        (P::South, Attack),
        (P::East, Special),
        (P::West, Jump),
        (P::North, Jump),
        (P::LeftTrigger, Shield),
        (P::RightBumper, Grab),
        (P::Left, Left),
    ];
    for (pressed, button) in all {
        assert_eq!(
            Desk::with_pad().pad(&[PadSignal::Button(pressed, true)]),
            Input::holding([button])
        );
    }
}

#[test]
fn a_stick_is_still_in_its_dead_zone_and_full_at_its_rim() {
    let mut desk = Desk::with_pad();
    let mut tilt = |value| (desk.pad(&[Axis(0, 0, value)]).stick().x * 100.0).round();
    assert_eq!([0.19, 0.5, 0.96, -1.0].map(&mut tilt), [0.0, 40.0, 100.0, -100.0]);
    desk.settings.layout_mut(PAD).dead_zone = 50;
    assert_eq!(desk.pad(&[Axis(0, 0, 0.5)]), Input::default());
}

#[test]
fn a_trembling_stick_presses_its_direction_once() {
    let mut desk = Desk::with_pad();
    let held =
        [0.58, 0.65, 0.58, 0.65, 0.45].map(|value| desk.pad(&[Axis(0, 1, -value)]).holds(Down));
    assert_eq!(held, [false, true, true, true, false]);
}

#[test]
fn the_right_stick_aims_a_strong_attack_and_then_gives_the_steering_back() {
    let mut desk = Desk::with_pad();
    assert_eq!(
        desk.pad(&[Axis(0, 0, 1.0), Axis(1, 0, -0.9), Axis(1, 1, 0.3)]),
        Input::holding([Left, Strong])
    );
    assert_eq!(
        [(); 6].map(|()| desk.pad(&[]))[4..],
        [Input::holding([Left, Strong]), Input::holding([Right, Strong])]
    );
    assert_eq!(desk.pad(&[Axis(1, 0, 0.0)]), Input::holding([Right]));
}

#[test]
fn up_jumps_only_with_tap_jump_and_never_with_an_attack() {
    let (up, attack) = (Axis(0, 1, 1.0), PadSignal::Button(PadButton::South, true));
    for (tap_jump, signals, jumps) in [
        (false, &[up][..], false),
        (true, &[up], true),
        (true, &[up, attack], false),
        (true, &[Axis(1, 1, 1.0)], false),
    ] {
        let mut desk = Desk::with_pad();
        desk.settings.layout_mut(PAD).tap_jump = tap_jump;
        assert_eq!(desk.pad(signals).holds(Jump), jumps, "{signals:?}");
    }
}

#[test]
fn pads_return_to_their_own_slots_in_any_order_and_a_spare_fills_a_gap() {
    let mut desk = Desk::default();
    desk.feed(
        [(0, 1), (1, 1), (2, 2)].map(|(number, model)| Signal::Pad(number, Plugged([model; 16]))),
    );
    assert_eq!(
        desk.feed([0, 1, 2].map(|number| Signal::Pad(number, Unplugged))).unplugged.len(),
        3
    );
    for (number, model, slot) in [(9, 2, 2), (1, 1, 1), (5, 3, 0)] {
        let hands = desk.feed(
            [Plugged([model; 16]), PadSignal::Button(PadButton::Start, true)]
                .map(|signal| Signal::Pad(number, signal)),
        );
        assert_eq!(hands.presses[0].device, Device::Gamepad(slot));
    }
}

#[test]
fn a_held_direction_repeats_in_menus_and_confirm_does_not() {
    let mut desk = Desk::default();
    let first =
        desk.feed([KeyCode::Down, KeyCode::Enter].map(|key| Signal::Key(key, true))).presses;
    assert_eq!(
        first.iter().map(|press| (press.device, press.cue)).collect::<Vec<_>>(),
        [Cue::Down, Cue::Confirm].map(|cue| (Device::Keyboard(1), cue))
    );
    let later: Vec<_> =
        (0..30).flat_map(|_| desk.feed([]).presses).map(|press| press.cue).collect();
    assert_eq!(later, [Cue::Down; 2]);
}

#[test]
fn binding_a_key_that_is_in_use_swaps_it_even_across_the_keyboard() {
    let mut desk = Desk::default();
    desk.settings.bind(Device::Keyboard(0), Control::Jump, Switch::Key(KeyCode::J), false);
    desk.settings.bind(Device::Keyboard(0), Control::Grab, Switch::Key(KeyCode::Up), false);
    desk.settings.bind(Device::Keyboard(0), Control::Shield, Switch::Key(KeyCode::X), true);
    assert_eq!(
        desk.keys(&[KeyCode::J, KeyCode::Up, KeyCode::L].map(|key| (key, true))),
        [Input::holding([Jump, Grab, Shield]), Input::default()]
    );
    desk.devices.feed(Signal::FocusLost);
    assert_eq!(
        desk.keys(&[KeyCode::Space, KeyCode::U, KeyCode::X].map(|key| (key, true))),
        [Input::holding([Attack, Shield]), Input::holding([Up])]
    );
}
