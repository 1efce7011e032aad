//! Drawing the character select: the roster, a panel for each slot, and the continue button.
//!
//! The roster is the row of portraits, and a slot is one player's place, from P1 on. Coordinates
//! are in UI space, which is 1280 by 720 with y down. Inside a slot's panel, they are relative to
//! its top left corner.

use glam::{Vec2, vec2};
use passframe_render::{
    Canvas, Color, ColorScheme, GOLD, INK, TextStyle, WHITE, WithAlpha, player_color,
};
use passframe_runtime::well_known;
use passframe_session::text::{pluralize, title_case};

use super::roster::{TILE_SIZE, tile_centre};
use super::{CharacterSelectScreen, Focus};
use crate::context::GameContext;
use crate::input::{Control, Device, UiCommand};
use crate::screens::player_slot::{PlayerSlot, SlotField, pick_title, resolve_teams, team_label};
use crate::ui::hints::{Hint, draw_hints};
use crate::ui::widgets::{
    ALERT, MUTED, PANEL, begin_menu_screen, draw_arrow, draw_loading_progress, draw_panel,
    draw_question_mark,
};

const SLOT_SIZE: Vec2 = vec2(280.0, 392.0);
/// The distance from one slot's left edge to the next one's.
const SLOT_PITCH: f32 = 300.0;
const SLOTS_TOP: f32 = 214.0;
const FIELD_HEIGHT: f32 = 34.0;

impl CharacterSelectScreen {
    pub(super) fn draw_screen(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, self.ui().heading);
        let broken_count = context.content.broken_items().count();
        if broken_count > 0 {
            let warning =
                format!("{} failed to load: see Custom content", pluralize(broken_count, "item"));
            canvas.text(&warning, vec2(1230.0, 52.0), TextStyle::right(13.0, ALERT));
        }
        draw_loading_progress(canvas, context);
        self.draw_roster(canvas, context);
        self.draw_fighter_description(canvas);
        for slot_index in 0..self.slots.len() {
            self.draw_slot(canvas, context, slot_index);
        }
        self.draw_continue_button(canvas);
        draw_hints(canvas, context, self.hints(context));
    }

    /// Returns the index of a slot's player colour, which is its team's if it has one.
    fn color_index(&self, slot_index: usize) -> usize {
        resolve_teams(&self.slots)[slot_index].map_or(slot_index, usize::from)
    }

    /// Returns the colour of the first cursor that is at `focus`, if any is.
    fn cursor_color_at(&self, focus: Focus) -> Option<Color> {
        let cursor = self.cursors.iter().find(|cursor| cursor.focus == focus)?;
        let slot_index = self.owned_slot(cursor.device)?;
        Some(player_color(self.color_index(slot_index)))
    }

    /// Draws the row of portraits, with an arrow on each side that has another page.
    fn draw_roster(&self, canvas: &mut Canvas, context: &GameContext) {
        let page = self.roster_page(context);
        for fighter_index in page.clone() {
            self.draw_tile(
                canvas,
                context,
                fighter_index,
                tile_centre(&page, fighter_index as f32),
            );
        }
        if page.start > 0 {
            draw_arrow(
                canvas,
                tile_centre(&page, page.start as f32 - 0.7),
                Vec2::NEG_X * 1.6,
                GOLD,
            );
        }
        // The random pick comes after the last fighter, so it may have a page to itself.
        if page.end <= context.content.fighters.len() {
            draw_arrow(canvas, tile_centre(&page, page.end as f32 - 0.3), Vec2::X * 1.6, GOLD);
        }
    }

    /// Draws a fighter's portrait, with a numbered token for each slot that has picked it.
    fn draw_tile(
        &self,
        canvas: &mut Canvas,
        context: &GameContext,
        fighter_index: usize,
        centre: Vec2,
    ) {
        let top_left = centre - TILE_SIZE / 2.0;
        draw_panel(canvas, top_left - 3.0, Vec2::splat(TILE_SIZE + 6.0), INK);
        draw_panel(canvas, top_left, Vec2::splat(TILE_SIZE), PANEL.lerp(WHITE, 0.18));
        let pick = context.content.fighters.get(fighter_index);
        match pick.map(|fighter| self.portraits.get(fighter, ColorScheme::default())) {
            Some(Some(preview)) => preview.draw_portrait(canvas, centre, TILE_SIZE - 14.0),
            // The portrait is still loading.
            Some(None) => {}
            None => draw_question_mark(canvas, centre + vec2(-3.0, 22.0), 44.0),
        }
        for (slot_index, slot) in self.slots.iter().enumerate() {
            if slot.as_ref().is_some_and(|slot| slot.fighter.as_ref() == pick) {
                let token = centre + vec2(-33.0 + 22.0 * slot_index as f32, TILE_SIZE / 2.0);
                canvas.circle(token, 13.0, INK);
                canvas.circle(token, 10.5, player_color(self.color_index(slot_index)));
                let number = (slot_index + 1).to_string();
                canvas.text(&number, token + vec2(0.0, 5.5), TextStyle::centred(11.0, WHITE));
            }
        }
    }

    /// Draws one line about the fighter in the slot that was changed last.
    fn draw_fighter_description(&self, canvas: &mut Canvas) {
        let Some(slot) = &self.slots[self.last_changed_slot] else { return };
        let Some(fighter) = &slot.fighter else { return };
        let Some(description) = &fighter.description else { return };
        let max_width = 1180.0;
        let max_lines = 1;
        // The line is cut at a smaller size than it is drawn at, so that it shrinks a little before
        // it is cut.
        let cut_style = TextStyle::left(11.0, WHITE).max_width(max_width);
        let lines = canvas.wrap_text(description, cut_style, max_lines);
        canvas.paragraph(
            &lines,
            vec2(640.0, 199.0),
            TextStyle::centred(13.0, WHITE).max_width(max_width),
        );
    }

    fn draw_slot(&self, canvas: &mut Canvas, context: &GameContext, slot_index: usize) {
        let slots_from_middle = slot_index as f32 - self.slots.len() as f32 / 2.0;
        let top_left = vec2(650.0 + SLOT_PITCH * slots_from_middle, SLOTS_TOP);
        if let Some(color) = self.cursor_color_at(Focus::Slot(slot_index)) {
            draw_panel(canvas, top_left - 7.0, SLOT_SIZE + 14.0, WHITE);
            let below = top_left + vec2(SLOT_SIZE.x / 2.0, SLOT_SIZE.y + 14.0);
            draw_arrow(canvas, below, Vec2::NEG_Y * 1.6, color);
        }
        canvas.with_offset(top_left, |canvas| match &self.slots[slot_index] {
            Some(slot) => self.draw_filled_slot(canvas, context, slot_index, slot),
            None => self.draw_empty_slot(canvas, context, slot_index),
        });
    }

    /// Draws a slot's fighter above its fields.
    fn draw_filled_slot(
        &self,
        canvas: &mut Canvas,
        context: &GameContext,
        slot_index: usize,
        slot: &PlayerSlot,
    ) {
        let fields = self.ui().slot_fields;
        let edit = self.edit_of(slot_index);
        let is_ready = slot.owner.is_some() && edit.is_none();
        let scheme = ColorScheme { color: self.color_index(slot_index), costume: slot.costume };
        let preview_height = SLOT_SIZE.y - 22.0 - FIELD_HEIGHT * fields.len() as f32;

        draw_panel(canvas, Vec2::splat(-3.0), SLOT_SIZE + 6.0, INK);
        draw_panel(canvas, Vec2::ZERO, SLOT_SIZE, PANEL);
        let dimming = if slot.owner.is_some() { 0.3 } else { 0.62 };
        let background = player_color(scheme.color).lerp(PANEL, dimming);
        draw_panel(canvas, Vec2::splat(6.0), vec2(SLOT_SIZE.x - 12.0, preview_height), background);

        let feet = vec2(130.0, preview_height - 12.0);
        canvas.ellipse(feet, vec2(70.0, 9.0), INK.with_alpha(0.3));
        match slot.fighter.as_ref().map(|fighter| self.previews.get(fighter, scheme)) {
            Some(Some(preview)) => {
                let subaction = if is_ready { well_known::VICTORY } else { well_known::IDLE };
                let scale = 3.1;
                let max_size = preview_height - 46.0;
                preview.draw_animated(canvas, subaction, context.ticks, feet, scale, max_size);
            }
            // The fighter is still loading.
            Some(None) => {}
            None => draw_question_mark(canvas, vec2(132.0, preview_height - 45.0), 120.0),
        }

        let player = format!("P{}", slot_index + 1);
        canvas.text(&player, vec2(18.0, 38.0), TextStyle::left(20.0, WHITE).bold_italic());
        let (status, status_color) = match slot.owner {
            Some(_) if is_ready => ("Ready!".into(), GOLD),
            Some(device) => (device.to_string(), WHITE),
            None => (self.ui().cpu_label.into(), WHITE),
        };
        canvas.text(&status, vec2(SLOT_SIZE.x - 18.0, 32.0), TextStyle::right(13.0, status_color));

        for (field_index, &field) in fields.iter().enumerate() {
            let centre = vec2(140.0, preview_height + 30.0 + FIELD_HEIGHT * field_index as f32);
            let is_selected = edit.is_some_and(|edit| edit.field_index == field_index);
            if is_selected {
                draw_field_highlight(canvas, centre);
            }
            let style = match field {
                SlotField::Fighter => TextStyle::centred(19.0, WHITE).bold_italic(),
                _ => TextStyle::centred(13.0, if is_selected { WHITE } else { MUTED }),
            };
            let text = field_text(context, slot, field);
            canvas.text(&text, centre + vec2(0.0, style.size / 2.0), style.max_width(190.0));
        }
    }

    /// Draws an invitation to join, with the button to press on each device that has not joined.
    fn draw_empty_slot(&self, canvas: &mut Canvas, context: &GameContext, slot_index: usize) {
        let has_cursor = self.cursor_color_at(Focus::Slot(slot_index)).is_some();
        draw_panel(
            canvas,
            Vec2::ZERO,
            SLOT_SIZE,
            if has_cursor { INK } else { INK.with_alpha(0.6) },
        );
        canvas.text(
            "Press to join",
            vec2(140.0, 160.0),
            TextStyle::centred(20.0, WHITE).bold_italic(),
        );

        let mut lines = vec!["Start on a gamepad".to_string()];
        for device in (0..Device::KEYBOARD_HALVES).map(Device::Keyboard) {
            let attack_keys = context.settings.layout(device).buttons(device, Control::Attack);
            if self.owned_slot(device).is_none()
                && let Some(key) = attack_keys.first()
            {
                let key = key.label(&context.keyboard_layout);
                lines.push(format!("{key} on {}", device.to_string().to_lowercase()));
            }
        }
        canvas.paragraph(
            &lines,
            vec2(140.0, 202.0),
            TextStyle::centred(13.0, MUTED).max_width(250.0),
        );
        if has_cursor {
            canvas.text(
                "or add a CPU",
                vec2(140.0, 300.0),
                TextStyle::centred(18.0, GOLD).bold_italic(),
            );
        }
    }

    /// Draws the continue button. While the players cannot continue, its label says why.
    fn draw_continue_button(&self, canvas: &mut Canvas) {
        let centre = vec2(640.0, 644.0);
        let half_size = vec2(170.0, 12.0);
        let blocker = self.start_blocker();
        let is_selected =
            blocker.is_none() && self.cursor_color_at(Focus::ContinueButton).is_some();
        let outline = if is_selected { GOLD } else { INK.with_alpha(0.0) };
        let fill = if is_selected { PANEL.lerp(GOLD, 0.2) } else { INK.with_alpha(0.82) };
        canvas.slanted_box(centre, half_size, 10.0, outline);
        canvas.slanted_box(centre, half_size, 7.0, fill);
        let label = blocker.as_deref().unwrap_or(self.ui().continue_label);
        let style = TextStyle::centred(19.0, if is_selected { WHITE } else { MUTED }).bold_italic();
        canvas.text(label, centre + vec2(0.0, 9.0), style);
    }

    /// Lists the hints for the cursor of the device that was used last, or else for the first
    /// cursor.
    fn hints(&self, context: &GameContext) -> &'static [Hint<'static>] {
        use UiCommand::{Back, Browse, Confirm, Left, Up};
        let last_used = self.cursors.iter().find(|cursor| cursor.device == context.last_device);
        let cursor = last_used.or(self.cursors.first());
        match cursor.map(|cursor| &cursor.focus) {
            Some(Focus::Slot(_)) => {
                &[(Left, "Select slot"), (Confirm, "Add or edit"), (Back, "Cancel")]
            }
            Some(Focus::ContinueButton) if self.can_edit_other_slots() => {
                &[(Confirm, "Continue"), (Left, "Edit other slots"), (Back, "Cancel")]
            }
            Some(Focus::ContinueButton) => &[(Confirm, "Continue"), (Back, "Cancel")],
            Some(Focus::Editing(_)) | None => &[
                (Left, "Change"),
                (Up, "Navigate"),
                (Browse, "All fighters"),
                (Confirm, "Ready"),
                (Back, "Back"),
            ],
        }
    }
}

fn draw_field_highlight(canvas: &mut Canvas, centre: Vec2) {
    let half_size = vec2(122.0, 8.0);
    canvas.slanted_box(centre, half_size, 8.0, GOLD);
    canvas.slanted_box(centre, half_size, 5.5, PANEL.lerp(GOLD, 0.2));
    draw_arrow(canvas, centre - vec2(112.0, 0.0), Vec2::NEG_X, GOLD);
    draw_arrow(canvas, centre + vec2(112.0, 0.0), Vec2::X, GOLD);
}

fn field_text(context: &GameContext, slot: &PlayerSlot, field: SlotField) -> String {
    match field {
        SlotField::Fighter => pick_title(slot.fighter.as_ref()).into(),
        SlotField::Costume => {
            let index = usize::from(slot.costume);
            let costume = slot.fighter.as_ref().and_then(|fighter| fighter.costumes.get(index));
            format!("{} colours", title_case(costume.map_or("default", String::as_str)))
        }
        SlotField::Team => team_label(slot.team),
        SlotField::Player if slot.owner.is_none() => "-".into(),
        SlotField::Player | SlotField::PlayerOrCpu => slot.player_label(context),
    }
}
