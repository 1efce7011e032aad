//! The gamepads whose sticks report an axis backwards.
//!
//! `gilrs` maps gamepads with SDL_GameControllerDB, but ignores that database's marks of inversion.
//! These are the marked entries for desktops.

use super::event::GamepadAxis::{self, LeftX, LeftY, RightX, RightY};
use super::event::GamepadModel;

/// Each entry is a system, a model's id on that system, and its inverted axes.
#[rustfmt::skip]
const ENTRIES: &[(&str, u128, &[GamepadAxis])] = &[
    ("windows", 0x03000000260900008888000000000000, &[RightY]), // Cyber Gadget GameCube Controller
    ("windows", 0x030000008f0e00001330000000000000, &[RightX]), // Mayflash Adapter
    ("windows", 0x030000005e0400002800000000000000, &[RightY]), // Microsoft Dual Strike
    ("windows", 0x030000007e0500006920000000000000, &[LeftY, RightY]), // Nintendo Switch 2 Pro Controller
    ("windows", 0x030000007e0500007320000000000000, &[LeftY, RightY]), // NSO GameCube Controller
    ("macos", 0x030000008a3500000102000000010000, &[LeftY, RightY]), // Backbone One
    ("macos", 0x030000008a3500000202000000010000, &[LeftY, RightY]), // Backbone One
    ("macos", 0x030000008a3500000302000000010000, &[LeftY, RightY]), // Backbone One PlayStation Edition
    ("macos", 0x03000000260900008888000088020000, &[RightY]), // Cyber Gadget GameCube Controller
    ("macos", 0x030000006d04000019c2000000020000, &[LeftY, RightY]), // Logitech Cordless RumblePad 2
    ("macos", 0x030000006d04000018c2000000010000, &[LeftY, RightY]), // Logitech RumblePad 2
    ("macos", 0x030000008f0e00001330000011010000, &[RightX]), // Mayflash Adapter
    ("macos", 0x030000005e0400002800000002010000, &[RightY]), // Microsoft Dual Strike
    ("macos", 0x030000007e0500006920000001010000, &[LeftY, RightY]), // Nintendo Switch 2 Pro Controller
    ("macos", 0x030000007e0500007320000001010000, &[LeftY, RightY]), // NSO GameCube Controller
    ("macos", 0x03000000110100002014000000000000, &[LeftY, RightY]), // SteelSeries Nimbus
    ("macos", 0x03000000110100002014000001000000, &[LeftY, RightY]), // SteelSeries Nimbus
    ("macos", 0x03000000381000002014000001000000, &[LeftY, RightY]), // SteelSeries Nimbus
    ("macos", 0x05000000484944204465766963650000, &[LeftY, RightY]), // SteelSeries Nimbus Plus
    ("macos", 0x050000004e696d6275732b0000000000, &[LeftY, RightY]), // SteelSeries Nimbus Plus
    ("macos", 0x03000000110100001714000000000000, &[LeftY, RightY]), // SteelSeries Stratus XL
    ("macos", 0x03000000110100001714000020010000, &[LeftY, RightY]), // SteelSeries Stratus XL
    ("macos", 0x030000005e0400008e02000010010000, &[LeftY, RightY]), // Xbox 360 Controller
    ("linux", 0x03000000260900008888000000010000, &[RightY]), // Cyber Gadget GameCube Controller
    ("linux", 0x030000008f0e00001330000010010000, &[RightX]), // Mayflash Adapter
    ("linux", 0x030000005e0400002800000000010000, &[RightY]), // Microsoft Dual Strike
    ("linux", 0x03000000790000004618000010010000, &[RightX, RightY]), // Nintendo GameCube Adapter
    ("linux", 0x030000007e0500006920000011010000, &[LeftY, RightY]), // Nintendo Switch 2 Pro Controller
    ("linux", 0x050000007e0500000620000001800000, &[LeftY]), // Nintendo Switch Left Joy-Con
    ("linux", 0x050000007e0500000720000001800000, &[LeftX]), // Nintendo Switch Right Joy-Con
    ("linux", 0x030000007e0500007320000011010000, &[LeftY, RightY]), // NSO GameCube Controller
    ("linux", 0x03000000250900000017000010010000, &[RightX]), // PS SS N64 Adapter
];

/// `system` is a value of [`std::env::consts::OS`].
pub(super) fn is_inverted(system: &str, model: GamepadModel, axis: GamepadAxis) -> bool {
    let model = u128::from_be_bytes(model);
    ENTRIES.iter().any(|&(entry_system, entry_model, axes)| {
        entry_system == system && entry_model == model && axes.contains(&axis)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_is_inverted_only_for_its_model_and_system() {
        // The id starts with the bus, and then has the vendor 057e and the product 2069.
        let switch_2_pro = [3, 0, 0, 0, 0x7e, 0x05, 0, 0, 0x69, 0x20, 0, 0, 0, 0, 0, 0];
        assert!(is_inverted("windows", switch_2_pro, LeftY));
        assert!(!is_inverted("windows", switch_2_pro, LeftX));
        assert!(!is_inverted("linux", switch_2_pro, LeftY));
    }
}
