//! Drawing the lobby: its menu, a panel for each seat, and the settings of the next match.
//!
//! A seat is one player's place in the lobby, and fair play is the host's set of limits on
//! fighters. Coordinates are in UI space, which is 1280 by 720 with y down. Inside a seat's panel,
//! they are relative to its top left corner.

use glam::{Vec2, vec2};
use passframe_net::{FighterRef, LobbyMember, Seat};
use passframe_render::{
    Canvas, Color, ColorScheme, GOLD, INK, TextStyle, WHITE, WithAlpha, draw_stage_preview,
    player_color,
};
use passframe_runtime::{Rect, TICKS_PER_SECOND, well_known};

use super::LobbyScreen;
use super::menu::Item;
use crate::context::GameContext;
use crate::input::UiCommand;
use crate::screens::online::host_controls::HostControls;
use crate::screens::online::{INPUT_DELAY_HELP, to_sentence};
use crate::screens::player_slot::pick_title;
use crate::ui::hints::{Hint, draw_hints};
use crate::ui::widgets::{
    ALERT, MUTED, PANEL, SUCCESS, begin_menu_screen, draw_caption, draw_panel, draw_question_mark,
};
use crate::ui::{MenuLayout, rule_rows};

const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(26.0, 90.0), row_size: vec2(416.0, 52.0), visible_rows: 10 };
/// The left edge of everything beside the menu.
const PANELS_LEFT: f32 = 462.0;
const SEAT_SIZE: Vec2 = vec2(186.0, 340.0);
/// The distance from one seat's left edge to the next one's.
const SEAT_PITCH: f32 = 200.0;
const SEAT_CENTRE_X: f32 = SEAT_SIZE.x / 2.0;
const SEAT_TEXT_WIDTH: f32 = SEAT_SIZE.x - 24.0;
/// How long the screen says that the invite has been copied.
const COPIED_LABEL_TICKS: u32 = 4 * TICKS_PER_SECOND;

impl LobbyScreen {
    pub(super) fn draw_lobby(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Lobby");
        let lobby = &self.session.lobby;
        // A guest knows of no members until the host has sent the lobby's state.
        if lobby.seated_members().count() == 0 {
            draw_panel(canvas, vec2(420.0, 310.0), vec2(440.0, 80.0), INK.with_alpha(0.85));
            canvas.text(
                "Connecting to host...",
                vec2(640.0, 361.0),
                TextStyle::centred(22.0, GOLD),
            );
            draw_hints(canvas, context, &[(UiCommand::Back, "Cancel")]);
            return;
        }
        if let Some(host) = &self.host_controls {
            draw_invite(canvas, context, host);
        }
        self.menu.draw(canvas, &self.rows(), MENU_LAYOUT);
        for (seat, member) in Seat::ALL.into_iter().zip(&lobby.members) {
            let top_left = vec2(PANELS_LEFT + SEAT_PITCH * f32::from(seat.number()), 96.0);
            canvas.with_offset(top_left, |canvas| match member {
                Some(member) => self.draw_member(canvas, context, seat, member),
                None => draw_empty_seat(canvas),
            });
        }
        self.draw_match_settings(canvas);
        let (caption, caption_color) = self.caption();
        draw_caption(canvas, &caption, caption_color);
        draw_hints(canvas, context, &self.hints());
    }

    /// Returns the warning or the help that matters most now, and its colour.
    fn caption(&self) -> (String, Color) {
        if self.is_confirming_leave {
            let warning = match self.host_controls {
                Some(_) => "Press Back again to close the lobby for everyone.",
                None => "Press Back again to leave the lobby.",
            };
            return (warning.into(), ALERT);
        }
        let item = self.selected_item();
        let pick = self.session.selection.fighter.as_ref();
        let pick = pick.filter(|_| !self.fighters.is_pick_pending());
        // Fair play's objection to the picked fighter replaces all help but the input delay's.
        if item != Item::InputDelay
            && let Some(fighter_ref) = pick
            && let Some(objection) = self.session.lobby.objection(fighter_ref)
        {
            return (
                to_sentence(&format!("{} is not allowed: {objection}", fighter_ref.title)),
                ALERT,
            );
        }
        let help = match item {
            Item::Fighter => {
                let fighter = self.fighters.picked();
                fighter.and_then(|fighter| fighter.description.as_deref()).unwrap_or_default()
            }
            Item::InputDelay => INPUT_DELAY_HELP,
            Item::FairPlay => {
                "Fair play bans overpowered fighters, and caps the rest at its limits."
            }
            _ => "",
        };
        (help.into(), WHITE)
    }

    fn hints(&self) -> [Hint<'static>; 5] {
        let confirm = match self.selected_item() {
            Item::CopyInvite => "Copy",
            _ if self.is_ready() => "Not ready",
            _ => "Ready",
        };
        let back = if self.is_ready() { "Not ready" } else { "Leave" };
        [
            (UiCommand::Up, "Navigate"),
            (UiCommand::Left, "Change"),
            (UiCommand::Browse, "All fighters"),
            (UiCommand::Confirm, confirm),
            (UiCommand::Back, back),
        ]
    }

    /// Draws a seated player's fighter, connection and status.
    fn draw_member(
        &self,
        canvas: &mut Canvas,
        context: &GameContext,
        seat: Seat,
        member: &LobbyMember,
    ) {
        let is_local = self.session.seat == Some(seat);
        // The local player's changes are shown at once, before the host has heard of them.
        let selection = if is_local { &self.session.selection } else { &member.selection };
        let pick = selection.fighter.as_ref();
        let (fighter, title) = match pick {
            Some(pick) if !is_local => (self.fighters.get(pick), pick.title.as_str()),
            None if !is_local => (None, pick_title(None)),
            _ => (self.fighters.picked(), pick_title(self.fighters.picked())),
        };
        let is_loading = is_local && self.fighters.is_pick_pending();
        let is_ready = self.session.lobby.is_ready(selection);
        let scheme = ColorScheme {
            color: selection.team.map_or(seat.index(), usize::from),
            costume: selection.costume,
        };

        draw_panel(canvas, Vec2::splat(-3.0), SEAT_SIZE + 6.0, if is_local { WHITE } else { INK });
        draw_panel(canvas, Vec2::ZERO, SEAT_SIZE, PANEL);
        let background = player_color(scheme.color).lerp(PANEL, 0.3);
        draw_panel(canvas, Vec2::splat(6.0), vec2(SEAT_SIZE.x - 12.0, 214.0), background);
        canvas.ellipse(vec2(SEAT_CENTRE_X, 202.0), vec2(56.0, 8.0), INK.with_alpha(0.3));
        match fighter.and_then(|fighter| self.previews.get(fighter, scheme)) {
            Some(preview) => {
                let subaction = if is_ready { well_known::VICTORY } else { well_known::IDLE };
                let feet = vec2(SEAT_CENTRE_X - 4.0, 202.0);
                let scale = 2.6;
                let max_size = 150.0;
                preview.draw_animated(canvas, subaction, context.ticks, feet, scale, max_size);
            }
            None if fighter.is_some() => {}
            None => draw_question_mark(canvas, vec2(SEAT_CENTRE_X - 6.0, 172.0), 96.0),
        }

        canvas.text(
            &seat.to_string(),
            vec2(16.0, 36.0),
            TextStyle::left(18.0, WHITE).bold_italic(),
        );
        let connection = match seat {
            Seat::HOST if is_local => "You".into(),
            Seat::HOST => "Host".into(),
            _ if is_local => format!("You, {} ms", member.ping_ms),
            _ if selection.is_cpu => format!("CPU, {} ms", member.ping_ms),
            _ => format!("{} ms", member.ping_ms),
        };
        canvas.text(
            &connection,
            vec2(SEAT_SIZE.x - 16.0, 31.0),
            TextStyle::right(12.0, WHITE).max_width(108.0),
        );
        let title_style = TextStyle::centred(19.0, WHITE).bold_italic().max_width(SEAT_TEXT_WIDTH);
        canvas.text(title, vec2(SEAT_CENTRE_X, 252.0), title_style);
        if self.session.lobby.fair_play.is_some()
            && !is_loading
            && let Some(fighter_ref) = pick
        {
            self.draw_fair_play_verdict(canvas, fighter_ref);
        }

        if let Some(percent) = member.upload_percent {
            draw_progress_bar(canvas, "Uploading", percent);
        } else if let Some(percent) = selection.download_percent {
            draw_progress_bar(canvas, "Downloading", percent);
        } else if is_ready {
            canvas.text(
                "Ready!",
                vec2(SEAT_CENTRE_X, 318.0),
                TextStyle::centred(18.0, GOLD).bold_italic(),
            );
        } else {
            canvas.text("Not ready", vec2(SEAT_CENTRE_X, 316.0), TextStyle::centred(13.0, MUTED));
        }
    }

    fn draw_fair_play_verdict(&self, canvas: &mut Canvas, fighter_ref: &FighterRef) {
        let entry = self.session.lobby.roster_entry(fighter_ref);
        let (text, color) = match entry.and_then(|entry| entry.verdict.as_ref()) {
            None => ("Checking...".into(), MUTED),
            Some(verdict) if verdict.objection.is_some() => ("Not allowed".into(), ALERT),
            Some(verdict) if verdict.cost > 0.0 => {
                (format!("Fair: costs {}", verdict.cost), SUCCESS)
            }
            Some(_) => ("Fair".into(), SUCCESS),
        };
        let style = TextStyle::centred(12.0, color).max_width(SEAT_TEXT_WIDTH);
        canvas.text(&text, vec2(SEAT_CENTRE_X, 278.0), style);
    }

    /// Draws the next match's stage and rules, and what it is waiting for.
    fn draw_match_settings(&self, canvas: &mut Canvas) {
        let lobby = &self.session.lobby;
        draw_panel(
            canvas,
            vec2(PANELS_LEFT - 3.0, 452.0),
            vec2(792.0, 160.0),
            INK.with_alpha(0.85),
        );
        let top_left = vec2(PANELS_LEFT + 12.0, 466.0);
        let area = Rect { min: top_left, max: top_left + vec2(235.0, 132.0) };
        let is_revealed = lobby.stage.as_ref().is_some_and(|choice| !choice.is_random);
        if is_revealed && let Some(stage) = self.session.stage() {
            draw_stage_preview(canvas, stage, area);
        } else {
            canvas.rectangle(area.min, area.max, 0.0, PANEL);
            draw_question_mark(canvas, area.centre() + vec2(-4.0, 28.0), 56.0);
        }

        let fair_play = match &lobby.fair_play {
            Some((title, rules)) => match rules.budget {
                Some(budget) => format!("{title}, with a budget of {budget}"),
                None => title.clone(),
            },
            None => "off".into(),
        };
        let x = area.max.x + 22.0;
        let max_width = 500.0;
        let title_style = TextStyle::left(19.0, WHITE).bold_italic().max_width(max_width);
        canvas.text(self.stage_title(), vec2(x, 492.0), title_style);
        let rules = [rule_rows::describe_limits(lobby.rules), format!("Fair play: {fair_play}")];
        canvas.paragraph(&rules, vec2(x, 522.0), TextStyle::left(13.0, MUTED).max_width(max_width));
        if let Some(blocker) = lobby.start_blocker() {
            canvas.text(&blocker, vec2(x, 590.0), TextStyle::left(17.0, GOLD).max_width(max_width));
        }
    }
}

fn draw_invite(canvas: &mut Canvas, context: &GameContext, host: &HostControls) {
    let was_just_copied = context.ticks - host.invite_copied_tick < COPIED_LABEL_TICKS;
    let (label, color) = if was_just_copied {
        ("Copied! Send it to your friends:", GOLD)
    } else {
        ("Your invite:", MUTED)
    };
    draw_panel(canvas, vec2(PANELS_LEFT - 3.0, 16.0), vec2(792.0, 62.0), INK.with_alpha(0.85));
    canvas.text(label, vec2(PANELS_LEFT + 16.0, 40.0), TextStyle::left(12.0, color));
    let style = TextStyle::left(13.0, WHITE).max_width(756.0);
    canvas.text(&host.invite.to_string(), vec2(PANELS_LEFT + 16.0, 64.0), style);
}

fn draw_empty_seat(canvas: &mut Canvas) {
    draw_panel(canvas, Vec2::ZERO, SEAT_SIZE, INK.with_alpha(0.55));
    canvas.text("Open slot", SEAT_SIZE / 2.0, TextStyle::centred(16.0, MUTED));
}

/// Draws a transfer's progress at the bottom of a seat's panel.
fn draw_progress_bar(canvas: &mut Canvas, label: &str, percent: u8) {
    let percent = percent.min(100);
    canvas.text(
        &format!("{label} {percent}%"),
        vec2(SEAT_CENTRE_X, 308.0),
        TextStyle::centred(12.0, WHITE),
    );
    let start = vec2(22.0, 320.0);
    let full_length = vec2(SEAT_SIZE.x - 44.0, 0.0);
    canvas.line(start, start + full_length, 5.0, INK);
    canvas.line(start, start + full_length * f32::from(percent) / 100.0, 3.5, GOLD);
}
