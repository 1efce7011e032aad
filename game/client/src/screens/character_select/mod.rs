//! The character select. Each person who joins gets a slot and a cursor, and can fill other slots
//! with CPUs.
//!
//! A slot is one player's place, from P1 on, and the roster is the row of portraits, which `roster`
//! loads. `browse` shows the grid of all fighters in this screen's place.

mod browse;
mod draw;
mod roster;

use browse::Browsing;
use passframe_audio::MenuSound;
use passframe_render::Canvas;
use passframe_runtime::modes::Mode;
use passframe_session::mode::ModeInfo;

use super::modes::{CharacterSelectUi, ModeUi};
use super::player_slot::{PlayerSlot, PlayerSlots};
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{Device, InputFrame, UiCommand, UiPress};
use crate::ui::{FighterPreviews, Screen, Step, Transition};

pub(super) struct CharacterSelectScreen {
    mode: Mode,
    slots: PlayerSlots,
    /// A cursor for each person who has joined.
    cursors: Vec<Cursor>,
    /// The index of the slot that was changed last. The roster shows the page with its fighter.
    last_changed_slot: usize,
    portraits: FighterPreviews,
    /// The fighters that stand in the slots.
    previews: FighterPreviews,
    browsing: Option<Browsing>,
    /// Whether this has only just become the top screen. Files may have been edited meanwhile.
    is_newly_shown: bool,
}

#[derive(Clone, PartialEq)]
struct Cursor {
    device: Device,
    focus: Focus,
}

/// Where a cursor is. A player who is not editing a slot is ready.
#[derive(Clone, PartialEq)]
enum Focus {
    Editing(SlotEdit),
    /// The cursor points at the slot with this index.
    Slot(usize),
    ContinueButton,
}

/// An edit of a slot that is under way.
#[derive(Clone, PartialEq)]
struct SlotEdit {
    slot_index: usize,
    /// An index in the mode's slot fields.
    field_index: usize,
    /// The slot as it was before the edit, which cancelling restores.
    original: Option<PlayerSlot>,
}

impl CharacterSelectScreen {
    /// Opens the screen with the device that was used last already joined, and with a CPU if the
    /// mode has opponents.
    pub(super) fn new(context: &GameContext, mode: Mode) -> CharacterSelectScreen {
        let info = ModeInfo::of(mode);
        let mut screen = CharacterSelectScreen {
            mode,
            slots: vec![None; *info.players.end()],
            cursors: Vec::new(),
            last_changed_slot: 0,
            portraits: FighterPreviews::portraits(),
            previews: FighterPreviews::animated(),
            browsing: None,
            is_newly_shown: true,
        };
        screen.join(context, context.last_device);
        if info.has_opponents {
            let slot_index = 1;
            let owner = None;
            let cpu = PlayerSlot::new(context, slot_index, owner);
            screen.slots[slot_index] = Some(PlayerSlot { is_placeholder: true, ..cpu });
        }
        screen.load_pictures(context);
        screen
    }

    fn ui(&self) -> &'static CharacterSelectUi {
        &ModeUi::of(self.mode).character_select
    }

    /// Whether a ready player can move their cursor to the other slots, to add and change CPUs.
    fn can_edit_other_slots(&self) -> bool {
        ModeInfo::of(self.mode).has_opponents
    }

    /// Finds the index of the slot in which a device has joined.
    fn owned_slot(&self, device: Device) -> Option<usize> {
        self.slots
            .iter()
            .position(|slot| slot.as_ref().is_some_and(|slot| slot.owner == Some(device)))
    }

    /// Finds the edit of a slot that someone has under way.
    fn edit_of(&self, slot_index: usize) -> Option<&SlotEdit> {
        self.cursors.iter().find_map(|cursor| match &cursor.focus {
            Focus::Editing(edit) if edit.slot_index == slot_index => Some(edit),
            _ => None,
        })
    }

    /// Whether a device may start to edit a slot: nobody else owns it, and nobody is editing it.
    fn can_edit(&self, slot_index: usize, device: Device) -> bool {
        let owner = self.slots[slot_index].as_ref().and_then(|slot| slot.owner);
        owner.is_none_or(|owner| owner == device) && self.edit_of(slot_index).is_none()
    }

    /// Adds a person. They replace the CPU that the screen began with, if nobody has edited it, or
    /// else take an empty slot, or else another CPU's.
    fn join(&mut self, context: &GameContext, device: Device) {
        let available = (0..self.slots.len()).filter(|&index| self.can_edit(index, device));
        let preferred = available.min_by_key(|&index| match &self.slots[index] {
            Some(slot) if slot.is_placeholder => 0,
            None => 1,
            Some(_) => 2,
        });
        let Some(slot_index) = preferred else { return };
        self.slots[slot_index] = Some(PlayerSlot::new(context, slot_index, Some(device)));
        self.last_changed_slot = slot_index;
        let focus = Focus::Editing(SlotEdit { slot_index, field_index: 0, original: None });
        self.cursors.push(Cursor { device, focus });
        self.avoid_duplicate_costume(slot_index, Step::Next);
    }

    /// Removes a person's slot and cursor.
    fn leave(&mut self, device: Device) {
        if let Some(slot_index) = self.owned_slot(device) {
            self.slots[slot_index] = None;
        }
        self.cursors.retain(|cursor| cursor.device != device);
    }

    /// Steps a slot's costume past any that the same fighter wears in another slot, if one is free.
    fn avoid_duplicate_costume(&mut self, slot_index: usize, step: Step) {
        // The slot is taken out meanwhile, so that it is not compared with itself.
        let Some(mut slot) = self.slots[slot_index].take() else { return };
        let costume_count = slot.costume_count();
        for _ in 0..costume_count {
            let mut others = self.slots.iter().flatten();
            if others.any(|other| other.fighter == slot.fighter && other.costume == slot.costume) {
                slot.costume = step.cycle_index(slot.costume.into(), costume_count) as u8;
            }
        }
        self.slots[slot_index] = Some(slot);
    }

    /// Says why the players cannot continue yet.
    fn start_blocker(&self) -> Option<String> {
        if let Some(cursor) =
            self.cursors.iter().find(|cursor| matches!(cursor.focus, Focus::Editing(_)))
            && let Some(slot_index) = self.owned_slot(cursor.device)
        {
            return Some(format!("Waiting for P{}", slot_index + 1));
        }
        let teams: Vec<_> = self.slots.iter().flatten().map(|slot| slot.team).collect();
        if teams.len() < *ModeInfo::of(self.mode).players.start() {
            return Some("Add an opponent".into());
        }
        if teams.iter().all(|&team| team.is_some() && team == teams[0]) {
            return Some("Everyone is on one team".into());
        }
        None
    }

    /// Finds the index of the cursor that a press moves. A half of the keyboard that has not joined
    /// moves the other half's cursor, so a lone player can use either set of directions. Only its
    /// own attack or jump key makes it join.
    fn cursor_index_for(&self, press: UiPress) -> Option<usize> {
        if let Some(index) = self.cursors.iter().position(|cursor| cursor.device == press.device) {
            return Some(index);
        }
        let is_joining = press.command == UiCommand::Confirm && !press.is_shared_key;
        if !press.device.is_keyboard() || is_joining {
            return None;
        }
        self.cursors.iter().position(|cursor| cursor.device.is_keyboard())
    }

    /// Handles one press, and returns a transition if the press leaves this screen.
    fn handle_press(&mut self, context: &mut GameContext, press: UiPress) -> Option<Transition> {
        let is_confirm = matches!(press.command, UiCommand::Confirm | UiCommand::Start);
        let Some(cursor_index) = self.cursor_index_for(press) else {
            if is_confirm {
                self.join(context, press.device);
            } else if press.is_pause() {
                // Esc must lead out even if all who joined have walked away with their gamepads.
                return Some(Transition::Pop);
            }
            return None;
        };

        if press.command == UiCommand::Browse {
            self.open_grid(context, cursor_index);
            return None;
        }

        let Cursor { device, focus } = self.cursors[cursor_index].clone();
        let wants_to_continue =
            press.command == UiCommand::Start || (is_confirm && focus == Focus::ContinueButton);
        if wants_to_continue && self.start_blocker().is_none() {
            context.play_menu_sound(MenuSound::Confirm);
            self.remember_picks(context);
            self.is_newly_shown = true;
            let next_screen = (self.ui().next_screen)(self.mode, self.slots.clone());
            return Some(Transition::Push(next_screen));
        }

        let own_slot = self.owned_slot(device).unwrap_or(0);
        self.cursors[cursor_index].focus = match focus {
            Focus::Editing(edit)
                if press.command == UiCommand::Back && edit.slot_index == own_slot =>
            {
                self.leave(device);
                return None;
            }
            Focus::Editing(edit) => self.edit_slot(context, edit, press.command),
            _ if press.command == UiCommand::Back => self.begin_edit(own_slot),
            _ if self.can_edit_other_slots() => {
                self.navigate(context, device, focus, press.command)
            }
            _ => focus,
        };
        None
    }

    fn remember_picks(&self, context: &mut GameContext) {
        let chosen = self.slots.iter().flatten().filter(|slot| !slot.is_placeholder);
        context.recent_picks.add(chosen.filter_map(|slot| slot.fighter.as_ref()));
    }

    fn begin_edit(&self, slot_index: usize) -> Focus {
        let original = self.slots[slot_index].clone();
        Focus::Editing(SlotEdit { slot_index, field_index: 0, original })
    }

    /// Starts to edit a slot that a cursor points at, and adds a CPU there if it is empty.
    fn enter_slot(&mut self, context: &GameContext, index: usize) -> Focus {
        // The edit begins before a CPU is added, so that cancelling empties the slot again.
        let editing = self.begin_edit(index);
        let slot = self.slots[index].get_or_insert_with(|| PlayerSlot::new(context, index, None));
        slot.is_placeholder = false;
        self.last_changed_slot = index;
        self.avoid_duplicate_costume(index, Step::Next);
        editing
    }

    /// Applies a command to the slot that a cursor is editing, and returns the cursor's next focus.
    fn edit_slot(
        &mut self,
        context: &mut GameContext,
        mut edit: SlotEdit,
        command: UiCommand,
    ) -> Focus {
        let fields = self.ui().slot_fields;
        let slot_index = edit.slot_index;
        let step = Step::of(command);
        match command {
            UiCommand::Up | UiCommand::Down => {
                edit.field_index = step.cycle_index(edit.field_index, fields.len());
            }
            UiCommand::Left | UiCommand::Right => {
                if let Some(slot) = &mut self.slots[slot_index] {
                    slot.adjust(context, fields[edit.field_index], step);
                    self.last_changed_slot = slot_index;
                    self.avoid_duplicate_costume(slot_index, step);
                }
            }
            UiCommand::Confirm | UiCommand::Start => {
                // A slot that has been left with neither a person nor a CPU is removed.
                self.slots[slot_index]
                    .take_if(|slot| slot.owner.is_none() && slot.cpu_level.is_none());
                return Focus::ContinueButton;
            }
            UiCommand::Back => {
                self.slots[slot_index] = edit.original;
                return Focus::Slot(slot_index);
            }
            _ => {}
        }
        Focus::Editing(edit)
    }

    /// Moves a ready player's cursor among the slots and the continue button, and returns its next
    /// focus. Confirming an empty slot adds a CPU there.
    fn navigate(
        &mut self,
        context: &GameContext,
        device: Device,
        focus: Focus,
        command: UiCommand,
    ) -> Focus {
        match (focus, command) {
            (Focus::ContinueButton, UiCommand::Up | UiCommand::Left | UiCommand::Right) => {
                let own_slot = self.owned_slot(device).unwrap_or(0);
                let other_slot = (0..self.slots.len())
                    .find(|&index| index != own_slot && self.can_edit(index, device));
                Focus::Slot(other_slot.unwrap_or(own_slot))
            }
            (Focus::Slot(index), UiCommand::Left | UiCommand::Right) => {
                Focus::Slot(Step::of(command).cycle_index(index, self.slots.len()))
            }
            (Focus::Slot(_), UiCommand::Down) => Focus::ContinueButton,
            (Focus::Slot(index), UiCommand::Confirm) if self.can_edit(index, device) => {
                self.enter_slot(context, index)
            }
            (focus, _) => focus,
        }
    }
}

fn sound_of(command: UiCommand) -> MenuSound {
    match command {
        UiCommand::Confirm | UiCommand::Start => MenuSound::Confirm,
        UiCommand::Back => MenuSound::Back,
        _ => MenuSound::Move,
    }
}

impl Screen for CharacterSelectScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        context.play_menu_music();
        if std::mem::take(&mut self.is_newly_shown) {
            context.check_for_content_changes();
        }
        context.update_content();
        self.refresh_picks(context);
        let mut presses = &input.presses[..];
        if self.browsing.is_some() {
            self.tick_grid(context, input);
            presses = &[];
        } else if let Some(point) = input.click {
            self.handle_click(context, point);
        }
        for &press in presses {
            let slots_before = self.slots.clone();
            let cursors_before = self.cursors.clone();
            let player_before = context.settings.player_on(press.device).map(str::to_owned);
            if let Some(transition) = self.handle_press(context, press) {
                return Ok(transition);
            }
            let is_new_player =
                context.settings.player_on(press.device) != player_before.as_deref();
            if self.slots != slots_before || self.cursors != cursors_before || is_new_player {
                context.play_menu_sound(sound_of(press.command));
            }
        }
        // A player whose gamepad is unplugged leaves, so that they keep nobody waiting.
        for &device in &input.unplugged {
            self.leave(device);
        }
        self.load_pictures(context);
        Ok(if self.cursors.is_empty() { Transition::Pop } else { Transition::Stay })
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        match &self.browsing {
            Some(browsing) => browsing.grid.draw(canvas, context),
            None => self.draw_screen(canvas, context),
        }
    }

    fn has_text_field(&self) -> bool {
        self.browsing.as_ref().is_some_and(|browsing| browsing.grid.is_typing())
    }
}
