//! Hint bars: rows of button prompts, each followed by what the button does.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down. Inside a bar, they are relative
//! to its centre.

use glam::{Vec2, vec2};
use passframe_render::{
    Canvas, Color, GOLD, INK, TextStyle, UI_SIZE, WHITE, WithAlpha, player_color, rgb,
};
use passframe_runtime::PlayerConfig;

use crate::context::GameContext;
use crate::input::{Control, Device, UiCommand};

/// A command, and what it does on the current screen.
pub(crate) type Hint<'a> = (UiCommand, &'a str);

/// The directions of a gamepad's face buttons from their centre. A prompt for one of these is a
/// diagram and not a name, since makers disagree on the letters.
const FACE_BUTTONS: [(&str, Vec2); 4] =
    [("South", Vec2::Y), ("East", Vec2::X), ("West", Vec2::NEG_X), ("North", Vec2::NEG_Y)];
/// The y of the hints along the bottom of the screen.
const BOTTOM_HINTS_Y: f32 = 696.0;
const BUTTON_TEXT_SIZE: f32 = 11.0;
const LABEL_TEXT_SIZE: f32 = 12.0;
/// The space that a prompt takes besides its button and its label.
const PROMPT_SPACING: f32 = 28.0;

/// A button's name, and what the button does.
struct Prompt<'a> {
    button: String,
    label: &'a str,
}

/// The player's name at the start of a bar of controls.
struct PlayerTag {
    text: String,
    color: Color,
}

/// Draws hints along the bottom of the screen, for the device that was used last.
pub(crate) fn draw_hints(canvas: &mut Canvas, context: &GameContext, hints: &[Hint]) {
    draw_hints_for(canvas, context.last_device, hints);
}

pub(crate) fn draw_hints_for(canvas: &mut Canvas, device: Device, hints: &[Hint]) {
    draw_hints_at(canvas, device, BOTTOM_HINTS_Y, hints);
}

pub(crate) fn draw_hints_at(canvas: &mut Canvas, device: Device, y: f32, hints: &[Hint]) {
    let mut prompts = Vec::new();
    for &(command, label) in hints {
        if let Some(button) = button_name(device, command) {
            prompts.push(Prompt { button: button.into(), label });
        }
    }
    let player_tag = None;
    draw_bar(canvas, y, player_tag, &prompts);
}

/// Draws one player's controls for a match, as they are bound now.
pub(crate) fn draw_player_controls(
    canvas: &mut Canvas,
    context: &GameContext,
    y: f32,
    device: Device,
    player: &PlayerConfig,
) {
    // The on-screen buttons have their names on them.
    if device == Device::Touch {
        return;
    }
    let mut prompts = vec![Prompt { button: movement_name(context, device), label: "Move" }];
    for (control, label) in [
        (Control::Jump, "Jump"),
        (Control::ShortHop, "Short hop"),
        (Control::Attack, "Attack"),
        (Control::Special, "Special"),
        (Control::Strong, "Strong"),
        (Control::Shield, "Shield"),
        (Control::Grab, "Grab"),
        (Control::Walk, "Walk"),
        (Control::Taunt, "Taunt"),
    ] {
        let right_stick = context.settings.layout(device).right_stick;
        if let Some(button) = first_button_name(context, device, control) {
            prompts.push(Prompt { button, label });
        } else if device.is_gamepad() && control == right_stick.control() {
            prompts.push(Prompt { button: "Right stick".into(), label });
        }
    }
    if let Some(button) = button_name(device, UiCommand::Start) {
        prompts.push(Prompt { button: button.into(), label: "Menu" });
    }

    let tag = PlayerTag {
        text: format!("P{}", u32::from(player.number) + 1),
        color: player_color(player.color()).lerp(WHITE, 0.25),
    };
    draw_bar(canvas, y, Some(tag), &prompts);
}

/// Names the button that sends a command, if the device has one.
fn button_name(device: Device, command: UiCommand) -> Option<&'static str> {
    let (key, gamepad_button, touch_button) = match command {
        UiCommand::Up | UiCommand::Down => return Some("Up / Down"),
        UiCommand::Left | UiCommand::Right => return Some("Left / Right"),
        UiCommand::Confirm => ("Enter", "South", Some("Attack")),
        UiCommand::Back => ("Esc", "East", Some("Special")),
        UiCommand::Start => ("Esc", "Start", Some("Start")),
        UiCommand::Browse => ("Tab", "North", Some("Strong")),
        UiCommand::PreviousPage | UiCommand::NextPage => {
            ("Page Up / Down", "Bumpers", Some("Taunt / Grab"))
        }
        UiCommand::ToggleHitboxes => ("F1", "Left stick click", None),
        UiCommand::Freeze => ("F2", "Left stick click", None),
        UiCommand::Rewind => ("F3", "Select", None),
        UiCommand::FrameAdvance => ("F4", "Right stick click", None),
        UiCommand::Reset => ("F5", "Select", None),
        UiCommand::SavePosition => return device.is_keyboard().then_some("F9"),
        UiCommand::InspectNext => ("F6", "Right stick click", None),
        UiCommand::InspectPrevious => return device.is_keyboard().then_some("F7"),
        UiCommand::NextInspectorPage => ("F8", "Select", None),
    };
    match device {
        Device::Keyboard(_) => Some(key),
        Device::Gamepad(_) => Some(gamepad_button),
        Device::Touch => touch_button,
    }
}

fn first_button_name(context: &GameContext, device: Device, control: Control) -> Option<String> {
    let buttons = context.settings.layout(device).buttons(device, control);
    Some(buttons.first()?.label(&context.keyboard_layout))
}

/// Names what moves a fighter, such as "W A S D".
fn movement_name(context: &GameContext, device: Device) -> String {
    if device.is_gamepad() {
        return "Left stick".into();
    }
    let directions = [Control::Up, Control::Left, Control::Down, Control::Right];
    let keys =
        directions.map(|control| first_button_name(context, device, control).unwrap_or("?".into()));
    if keys == ["Up", "Left", "Down", "Right"] { "Arrows".into() } else { keys.join(" ") }
}

/// Draws a bar of prompts, centred across the screen. A bar that is too wide shrinks to fit.
fn draw_bar(canvas: &mut Canvas, y: f32, tag: Option<PlayerTag>, prompts: &[Prompt]) {
    let tag_width = if tag.is_some() { 46.0 } else { 0.0 };
    let prompts_width: f32 = prompts.iter().map(|prompt| prompt.width(canvas)).sum();
    // The last prompt needs no gap after it.
    let width = tag_width + prompts_width - 20.0;
    let scale = ((UI_SIZE.x - 70.0) / width).min(1.0);
    canvas.with_origin(vec2(UI_SIZE.x / 2.0, y), scale, |canvas| {
        canvas.slanted_box(Vec2::ZERO, vec2(width / 2.0 + 6.0, 7.0), 9.0, INK.with_alpha(0.85));
        let mut x = -width / 2.0 + tag_width;
        if let Some(tag) = tag {
            let style = TextStyle::left(15.0, tag.color).bold_italic();
            canvas.text(&tag.text, vec2(x - tag_width, 7.0), style);
        }
        for prompt in prompts {
            prompt.draw(canvas, x);
            x += prompt.width(canvas);
        }
    });
}

impl Prompt<'_> {
    fn is_face_button(&self) -> bool {
        FACE_BUTTONS.iter().any(|&(name, _)| name == self.button)
    }

    fn button_width(&self, canvas: &mut Canvas) -> f32 {
        if self.is_face_button() {
            20.0
        } else {
            canvas.text_width(&self.button, BUTTON_TEXT_SIZE) + 14.0
        }
    }

    fn width(&self, canvas: &mut Canvas) -> f32 {
        self.button_width(canvas) + canvas.text_width(self.label, LABEL_TEXT_SIZE) + PROMPT_SPACING
    }

    /// Draws the prompt with its left edge at `x`, centred on y = 0.
    fn draw(&self, canvas: &mut Canvas, x: f32) {
        let button_width = self.button_width(canvas);
        if self.is_face_button() {
            for (name, direction) in FACE_BUTTONS {
                let color = if name == self.button { GOLD } else { rgb(0x5a5086) };
                canvas.circle(vec2(x + 10.0, 0.0) + direction * 7.0, 4.2, color);
            }
        } else {
            canvas.rectangle(
                vec2(x + 5.0, -6.0),
                vec2(x + button_width - 5.0, 6.0),
                5.0,
                rgb(0x4a4078),
            );
            let style = TextStyle::centred(BUTTON_TEXT_SIZE, GOLD);
            canvas.text(&self.button, vec2(x + button_width / 2.0, 5.0), style);
        }
        let style = TextStyle::left(LABEL_TEXT_SIZE, WHITE);
        canvas.text(self.label, vec2(x + button_width + 8.0, 6.0), style);
    }
}
