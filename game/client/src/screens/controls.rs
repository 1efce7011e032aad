//! The screen for rebinding keys and buttons, and for naming the players whose controls they are.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::vec2;
use passframe_net::MAX_NAME_CHARS;
use passframe_render::{Canvas, GOLD, TextStyle, WHITE};
use passframe_runtime::TICKS_PER_SECOND;

use crate::context::GameContext;
use crate::error::Result;
use crate::input::{Control, Device, InputFrame, Inversion, RightStick, UiCommand};
use crate::settings::{BindMode, MAX_DEAD_ZONE_PERCENT, Settings};
use crate::ui::hints::{Hint, draw_hints};
use crate::ui::text_prompt::{PromptAnswer, TextPrompt};
use crate::ui::widgets::{MUTED, PANEL, begin_menu_screen, draw_panel};
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Screen, Transition};

/// How long the screen waits for a button to bind.
const CAPTURE_TIMEOUT_TICKS: u32 = 5 * TICKS_PER_SECOND;
const DEAD_ZONE_STEP_PERCENT: u8 = 5;
const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(280.0, 84.0), row_size: vec2(720.0, 38.0), visible_rows: 15 };

#[derive(Clone, Copy)]
enum Item {
    Device,
    Player,
    NewPlayer,
    Binding(Control),
    TapJump,
    RightStick,
    Rumble,
    DeadZone,
    InvertLeftStick,
    InvertRightStick,
    Reset,
    DeletePlayer,
}

pub(super) struct ControlsScreen {
    /// The device whose layout is shown.
    device: Device,
    menu: Menu,
    state: State,
}

enum State {
    Browsing,
    Naming(TextPrompt),
    /// The row that deletes a player has been selected once, and waits for a second time.
    ConfirmingDeletion,
    Capturing(Capture),
    /// A capture has ended. The menu is ignored until every button is released, since the one just
    /// bound may now work the menu.
    AwaitingRelease,
}

/// A wait for the button that is to be bound to a control.
#[derive(Clone, Copy)]
struct Capture {
    control: Control,
    mode: BindMode,
    ticks_left: u32,
}

impl ControlsScreen {
    pub(super) fn new(device: Device) -> ControlsScreen {
        let device = if Device::BINDABLE.contains(&device) { device } else { Device::BINDABLE[0] };
        ControlsScreen { device, menu: Menu::default(), state: State::Browsing }
    }

    fn items(&self, context: &GameContext) -> Vec<Item> {
        let mut items = vec![Item::Device, Item::Player, Item::NewPlayer];
        for control in Control::ALL {
            // A gamepad's directions are always its stick and its d-pad, which also work the menus.
            if self.device.is_keyboard() || !control.is_direction() {
                items.push(Item::Binding(control));
            }
        }
        items.push(Item::TapJump);
        if self.device.is_gamepad() {
            items.push(Item::RightStick);
            if !context.is_page() {
                items.push(Item::Rumble);
            }
            items.extend([Item::DeadZone, Item::InvertLeftStick, Item::InvertRightStick]);
        }
        items.push(Item::Reset);
        if context.settings.player_on(self.device).is_some() {
            items.push(Item::DeletePlayer);
        }
        items
    }

    fn rows(&self, context: &GameContext) -> Vec<Row> {
        self.items(context).into_iter().map(|item| self.row(item, context)).collect()
    }

    fn row(&self, item: Item, context: &GameContext) -> Row {
        let layout = context.settings.layout(self.device);
        let player = context.settings.player_on(self.device).unwrap_or("Guest");
        match item {
            Item::Device => Row::selector("Device", self.device),
            Item::Player => Row::selector("Player", player),
            Item::NewPlayer => Row::button("New player"),
            Item::Binding(control) => {
                Row::selector(control.label(), self.describe_binding(context, control))
            }
            Item::TapJump => Row::toggle("Tap jump", layout.tap_jump),
            Item::RightStick => Row::selector("Right stick", format!("{:?}", layout.right_stick)),
            Item::Rumble => Row::toggle("Rumble", layout.rumble),
            Item::DeadZone => Row::selector("Dead zone", format!("{}%", layout.dead_zone)),
            Item::InvertLeftStick => {
                Row::selector("Invert left stick", format!("{:?}", layout.invert_left_stick))
            }
            Item::InvertRightStick => {
                Row::selector("Invert right stick", format!("{:?}", layout.invert_right_stick))
            }
            Item::Reset => Row::button("Reset to defaults"),
            Item::DeletePlayer if matches!(self.state, State::ConfirmingDeletion) => {
                Row::button(format!("Select again to delete {player}"))
            }
            Item::DeletePlayer => Row::button(format!("Delete {player}")),
        }
    }

    fn describe_binding(&self, context: &GameContext, control: Control) -> String {
        let mut names = Vec::new();
        let layout = context.settings.layout(self.device);
        if self.device.is_gamepad() && control == layout.right_stick.control() {
            names.push("Right stick".to_string());
        }
        for button in layout.buttons(self.device, control) {
            names.push(button.label(&context.keyboard_layout));
        }
        if names.is_empty() { "-".into() } else { names.join(", ") }
    }

    fn apply(&mut self, context: &mut GameContext, action: MenuAction) {
        let item = self.items(context)[self.menu.cursor];
        let settings = &mut context.settings;
        let player = settings.player_on(self.device).map(str::to_owned);
        let layout = settings.layout_mut(self.device);
        match item {
            Item::Device => self.device = action.step().cycle(self.device, Device::BINDABLE),
            Item::Player => {
                let choices = settings.player_choices(self.device);
                let next = action.step().cycle(player.as_deref(), &choices).map(str::to_owned);
                context.set_player(self.device, next);
            }
            Item::NewPlayer => {
                let suggestion = unused_name(&settings.player_choices(self.device));
                let prompt = TextPrompt::new("Name the player", suggestion, MAX_NAME_CHARS);
                self.state = State::Naming(prompt);
            }
            Item::Binding(control) => {
                let mode =
                    if action == MenuAction::Confirm { BindMode::Replace } else { BindMode::Add };
                self.state =
                    State::Capturing(Capture { control, mode, ticks_left: CAPTURE_TIMEOUT_TICKS });
            }
            Item::TapJump => layout.tap_jump = !layout.tap_jump,
            Item::RightStick => {
                layout.right_stick = action.step().cycle(layout.right_stick, &RightStick::ALL);
            }
            Item::Rumble => layout.rumble = !layout.rumble,
            Item::DeadZone => {
                let steps = layout.dead_zone / DEAD_ZONE_STEP_PERCENT;
                let max_steps = MAX_DEAD_ZONE_PERCENT / DEAD_ZONE_STEP_PERCENT;
                layout.dead_zone =
                    action.step().cycle_number(steps, max_steps) * DEAD_ZONE_STEP_PERCENT;
            }
            Item::InvertLeftStick => {
                layout.invert_left_stick =
                    action.step().cycle(layout.invert_left_stick, &Inversion::ALL);
            }
            Item::InvertRightStick => {
                layout.invert_right_stick =
                    action.step().cycle(layout.invert_right_stick, &Inversion::ALL);
            }
            Item::Reset => settings.reset_layout(self.device),
            Item::DeletePlayer if matches!(self.state, State::ConfirmingDeletion) => {
                settings.remove_player(&player.unwrap_or_default());
                self.menu = Menu::default();
                self.state = State::Browsing;
            }
            Item::DeletePlayer => self.state = State::ConfirmingDeletion,
        }
    }

    /// Runs one tick of a capture, which ends with a binding, a timeout or a press of pause.
    fn tick_capture(
        &self,
        settings: &mut Settings,
        input: &InputFrame,
        mut capture: Capture,
    ) -> State {
        let mut pressed = input.pressed_buttons.iter();
        if let Some(&button) =
            pressed.find(|button| button.is_bindable() && button.is_on(self.device))
        {
            settings.bind(self.device, capture.control, button, capture.mode);
            return State::AwaitingRelease;
        }
        capture.ticks_left -= 1;
        if capture.ticks_left == 0 || input.is_pause_pressed() {
            return State::AwaitingRelease;
        }
        State::Capturing(capture)
    }

    fn draw_capture_prompt(&self, canvas: &mut Canvas, capture: Capture) {
        canvas.dim_window(0.5);
        canvas.begin_ui();
        draw_panel(canvas, vec2(337.0, 277.0), vec2(606.0, 146.0), GOLD);
        draw_panel(canvas, vec2(340.0, 280.0), vec2(600.0, 140.0), PANEL);
        let noun = if self.device.is_gamepad() { "button" } else { "key" };
        let prompt = format!("Press a {noun} for {}", capture.control.label());
        canvas.text(&prompt, vec2(640.0, 345.0), TextStyle::centred(26.0, WHITE).bold_italic());
        let seconds_left = capture.ticks_left.div_ceil(TICKS_PER_SECOND);
        let countdown = format!("Cancelling in {seconds_left}...");
        canvas.text(&countdown, vec2(640.0, 385.0), TextStyle::centred(14.0, MUTED));
    }

    fn hints(&self, context: &GameContext) -> &'static [Hint<'static>] {
        use UiCommand::{Back, Confirm, Left};
        match self.items(context)[self.menu.cursor] {
            Item::Binding(_) => &[(Confirm, "Rebind"), (Left, "Add binding"), (Back, "Back")],
            _ => &[(Left, "Change"), (Confirm, "Select"), (Back, "Back")],
        }
    }
}

/// Returns a name such as "Player 1" that nobody has, for someone who has no keyboard to type with.
fn unused_name(taken: &[Option<&str>]) -> String {
    let mut names = (1..).map(|number| format!("Player {number}"));
    names.find(|name| !taken.contains(&Some(name))).expect("there is no last number")
}

impl Screen for ControlsScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        match &mut self.state {
            State::Browsing | State::ConfirmingDeletion => {
                let rows = self.rows(context);
                match self.menu.handle_input(context, &input.presses, &rows) {
                    None if input.presses.is_empty() => {}
                    None => self.state = State::Browsing,
                    Some(MenuAction::Back) => return Ok(Transition::Pop),
                    Some(action) => self.apply(context, action),
                }
            }
            State::Naming(prompt) => {
                let Some(answer) = prompt.handle_input(input) else { return Ok(Transition::Stay) };
                if let PromptAnswer::Accepted(name) = answer
                    && !name.trim().is_empty()
                {
                    context.settings.add_player(self.device, name.trim());
                }
                self.state = State::Browsing;
            }
            &mut State::Capturing(capture) => {
                self.state = self.tick_capture(&mut context.settings, input, capture)
            }
            State::AwaitingRelease => {
                if input.fighter_input(self.device).buttons().next().is_none() {
                    self.state = State::Browsing;
                }
            }
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Controls");
        if let State::Naming(prompt) = &self.state {
            return prompt.draw(canvas, context, "Create");
        }
        self.menu.draw(canvas, &self.rows(context), MENU_LAYOUT);
        match self.state {
            State::Capturing(capture) => self.draw_capture_prompt(canvas, capture),
            _ => draw_hints(canvas, context, self.hints(context)),
        }
    }

    fn has_text_field(&self) -> bool {
        matches!(self.state, State::Naming(_))
    }
}
