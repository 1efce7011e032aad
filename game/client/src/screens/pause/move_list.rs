//! The pause menu's move list. Moves are found by pressing a fighter's buttons, and described by
//! its doc comments.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down. Inside an entry, they are
//! relative to its top left corner.

use glam::{Vec2, vec2};
use passframe_frames::{MoveSummary, Stance, move_summaries};
use passframe_render::{Canvas, FighterPreview, GOLD, INK, TextStyle, WHITE};
use passframe_runtime::well_known;
use passframe_session::MatchSetup;

use crate::ui::widgets::{MUTED, PANEL, draw_panel};

const LIST_HEIGHT: f32 = 566.0;
const MAX_ENTRY_HEIGHT: f32 = 140.0;

/// A page of the move list. The variants' names are shown in the menu.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MoveCategory {
    Specials,
    Attacks,
    Smashes,
    Aerials,
    Grabs,
    Defence,
}

impl MoveCategory {
    pub(super) const ALL: [MoveCategory; 6] = {
        use MoveCategory::*;
        [Specials, Attacks, Smashes, Aerials, Grabs, Defence]
    };

    fn of(summary: &MoveSummary) -> MoveCategory {
        if summary.name.ends_with("Special") || summary.is_command {
            MoveCategory::Specials
        } else if summary.name.ends_with("Smash") {
            MoveCategory::Smashes
        } else if summary.name.ends_with("Air") {
            MoveCategory::Aerials
        } else if summary.name == "Grab" || matches!(summary.stance, Stance::Holding) {
            MoveCategory::Grabs
        } else if matches!(summary.stance, Stance::Standing | Stance::Running) {
            MoveCategory::Attacks
        } else {
            MoveCategory::Defence
        }
    }
}

/// One fighter's moves.
pub(super) struct MoveList {
    moves: Vec<MoveSummary>,
}

impl MoveList {
    pub(super) fn new(setup: &MatchSetup, port: usize) -> MoveList {
        MoveList { moves: move_summaries(setup.program(), setup.config().players[port].fighter) }
    }

    /// Draws the moves of one category, which share the list's height.
    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        preview: &FighterPreview,
        category: MoveCategory,
        ticks: u32,
    ) {
        let moves: Vec<_> =
            self.moves.iter().filter(|summary| MoveCategory::of(summary) == category).collect();
        let height = (LIST_HEIGHT / moves.len().max(1) as f32).min(MAX_ENTRY_HEIGHT);
        for (index, summary) in moves.into_iter().enumerate() {
            let top_left = vec2(464.0, 90.0 + height * index as f32);
            canvas.with_offset(top_left, |canvas| {
                draw_entry(canvas, summary, preview, height, ticks)
            });
        }
    }
}

/// Draws one move's animation, name, input and description.
fn draw_entry(
    canvas: &mut Canvas,
    summary: &MoveSummary,
    preview: &FighterPreview,
    height: f32,
    ticks: u32,
) {
    draw_panel(canvas, Vec2::ZERO, vec2(776.0, height - 6.0), INK.lerp(PANEL, 0.6));
    draw_panel(canvas, Vec2::splat(4.0), vec2(150.0, height - 14.0), PANEL.lerp(WHITE, 0.25));
    // A subaction is the part of a move that has its animation.
    let subaction = summary.subaction.as_deref().unwrap_or(well_known::IDLE);
    let feet = vec2(72.0, height - 18.0);
    let scale = height / 78.0;
    let max_size = height - 26.0;
    preview.draw_animated(canvas, subaction, ticks, feet, scale, max_size);

    let baseline = height / 2.0 - 17.0;
    let name_style = TextStyle::left(17.0, WHITE).bold_italic();
    canvas.text(&display_name(&summary.name), vec2(176.0, baseline), name_style);
    canvas.text(&summary.input, vec2(756.0, baseline), TextStyle::right(14.0, GOLD));

    let style = TextStyle::left(12.5, MUTED).max_width(580.0);
    let max_lines = if height > 110.0 { 3 } else { 2 };
    let lines =
        canvas.wrap_text(summary.description.as_deref().unwrap_or_default(), style, max_lines);
    canvas.paragraph(&lines, vec2(176.0, baseline + 26.0), style);
}

/// Spells a move's name as words: `ForwardTilt` is "Forward tilt", and `Jab1` is "Jab".
fn display_name(name: &str) -> String {
    let mut words = String::new();
    for letter in name.trim_end_matches('1').chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
            words.extend(letter.to_lowercase());
        } else {
            words.push(letter);
        }
    }
    words
}
