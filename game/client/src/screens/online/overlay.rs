//! What is drawn over an online match, whether it is played or watched.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::vec2;
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha, player_color};
use passframe_session::MatchSetup;

use crate::ui::widgets::draw_panel;

/// Draws each player's name at the top left, in the player's colour.
pub(super) fn draw_player_names(canvas: &mut Canvas, setup: &MatchSetup) {
    const SIZE: f32 = 11.0;
    const MAX_WIDTH: f32 = 200.0;
    for (port, player) in setup.config().players.iter().enumerate() {
        let name = setup.player_name(port);
        let half_width = canvas.text_width(&name, SIZE).min(MAX_WIDTH) / 2.0;
        let centre = vec2(28.0 + half_width, 20.0 + 24.0 * port as f32);
        canvas.slanted_box(centre, vec2(half_width, 3.0), 7.0, INK.with_alpha(0.7));
        let color = player_color(player.color()).lerp(WHITE, 0.4);
        let style = TextStyle::centred(SIZE, color).max_width(MAX_WIDTH);
        canvas.text(&name, centre + vec2(0.0, SIZE / 2.0), style);
    }
}

/// Says why the match stands still.
pub(super) fn draw_waiting_banner(canvas: &mut Canvas, text: &str) {
    draw_panel(canvas, vec2(430.0, 270.0), vec2(420.0, 52.0), INK.with_alpha(0.85));
    canvas.text(text, vec2(640.0, 306.0), TextStyle::centred(20.0, GOLD).max_width(390.0));
}
