//! Drawing a panel for each place in the lobby's next match.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down. Inside a panel, they are relative to
//! its top left corner.

use glam::{Vec2, vec2};
use passframe_net::{FighterRef, LineupEntry, MAX_PLAYERS};
use passframe_render::{Canvas, ColorScheme, GOLD, INK, TextStyle, WHITE, WithAlpha, player_color};
use passframe_runtime::well_known;

use super::LobbyScreen;
use crate::context::GameContext;
use crate::screens::player_slot::pick_title;
use crate::ui::widgets::{ALERT, MUTED, PANEL, SUCCESS, draw_panel, draw_question_mark};

const SIZE: Vec2 = vec2(186.0, 254.0);
/// The distance from one panel's left edge to the next one's.
const PITCH: f32 = 200.0;
const CENTRE_X: f32 = SIZE.x / 2.0;
const TEXT_WIDTH: f32 = SIZE.x - 24.0;
const FEET_Y: f32 = 160.0;

impl LobbyScreen {
    pub(super) fn draw_player_panels(
        &self,
        canvas: &mut Canvas,
        context: &GameContext,
        top_left: Vec2,
    ) {
        let lineup = self.session.lobby.lineup();
        for port in 0..MAX_PLAYERS {
            let offset = top_left + vec2(PITCH * port as f32, 0.0);
            canvas.with_offset(offset, |canvas| match lineup.get(port) {
                Some(&entry) => self.draw_player(canvas, context, port, entry),
                None => draw_empty_place(canvas),
            });
        }
    }

    /// Draws a player's name, fighter and status.
    fn draw_player(
        &self,
        canvas: &mut Canvas,
        context: &GameContext,
        port: usize,
        entry: LineupEntry,
    ) {
        let is_local = self.session.seat == Some(entry.member.seat);
        // This machine's changes are shown at once, before the host has heard of them.
        let selection = if is_local { &self.session.selection } else { &entry.member.selection };
        let player = selection.players.get(entry.index).unwrap_or(entry.player());
        let (fighter, title) = match &player.fighter {
            _ if is_local => {
                let fighter = self.players.fighter(entry.index);
                (fighter, pick_title(fighter))
            }
            Some(pick) => (self.fighters.get(pick), pick.title.as_str()),
            None => (None, pick_title(None)),
        };
        let is_ready = self.session.lobby.is_ready(selection);
        let scheme =
            ColorScheme { color: player.team.map_or(port, usize::from), costume: player.costume };

        draw_panel(canvas, Vec2::splat(-3.0), SIZE + 6.0, if is_local { WHITE } else { INK });
        draw_panel(canvas, Vec2::ZERO, SIZE, PANEL);
        let background = player_color(scheme.color).lerp(PANEL, 0.3);
        draw_panel(canvas, Vec2::splat(6.0), vec2(SIZE.x - 12.0, 168.0), background);
        canvas.ellipse(vec2(CENTRE_X, FEET_Y), vec2(56.0, 8.0), INK.with_alpha(0.3));
        match fighter.and_then(|fighter| self.previews.get(fighter, scheme)) {
            Some(preview) => {
                let subaction = if is_ready { well_known::VICTORY } else { well_known::IDLE };
                let feet = vec2(CENTRE_X - 4.0, FEET_Y);
                let scale = 2.1;
                let max_size = 120.0;
                preview.draw_animated(canvas, subaction, context.ticks, feet, scale, max_size);
            }
            None if fighter.is_some() => {}
            None => draw_question_mark(canvas, vec2(CENTRE_X - 6.0, 140.0), 80.0),
        }
        let name_style = TextStyle::left(14.0, WHITE).bold_italic().max_width(TEXT_WIDTH - 6.0);
        canvas.text(&entry.name(), vec2(16.0, 30.0), name_style);
        let title_style = TextStyle::centred(17.0, WHITE).bold_italic().max_width(TEXT_WIDTH);
        canvas.text(title, vec2(CENTRE_X, 199.0), title_style);

        let is_loading = is_local && self.players.is_pending(entry.index);
        if let Some(percent) = entry.member.upload_percent {
            return draw_progress_bar(canvas, "Uploading", percent);
        }
        if let Some(percent) = selection.download_percent {
            return draw_progress_bar(canvas, "Downloading", percent);
        }
        if self.session.lobby.fair_play.is_some()
            && !is_loading
            && let Some(fighter_ref) = &player.fighter
        {
            self.draw_fair_play_verdict(canvas, fighter_ref);
        }
        let (status, style) = match is_ready {
            true => ("Ready!", TextStyle::centred(15.0, GOLD).bold_italic()),
            false => ("Not ready", TextStyle::centred(12.0, MUTED)),
        };
        canvas.text(status, vec2(CENTRE_X, 243.0), style);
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
        let style = TextStyle::centred(11.0, color).max_width(TEXT_WIDTH);
        canvas.text(&text, vec2(CENTRE_X, 219.0), style);
    }
}

fn draw_empty_place(canvas: &mut Canvas) {
    draw_panel(canvas, Vec2::ZERO, SIZE, INK.with_alpha(0.55));
    canvas.text("Open slot", SIZE / 2.0, TextStyle::centred(16.0, MUTED));
}

/// Draws a transfer's progress at the bottom of a panel.
fn draw_progress_bar(canvas: &mut Canvas, label: &str, percent: u8) {
    let percent = percent.min(100);
    canvas.text(
        &format!("{label} {percent}%"),
        vec2(CENTRE_X, 224.0),
        TextStyle::centred(12.0, WHITE),
    );
    let start = vec2(22.0, 238.0);
    let full_length = vec2(SIZE.x - 44.0, 0.0);
    canvas.line(start, start + full_length, 5.0, INK);
    canvas.line(start, start + full_length * f32::from(percent) / 100.0, 3.5, GOLD);
}
