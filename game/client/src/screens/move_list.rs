//! A fighter's moves, found by pressing its buttons and described by its doc comments.

use glam::vec2;
use passframe_frames::{MoveSummary, Stance, move_summaries};
use passframe_render::{Canvas, FighterPreview, GOLD, INK, TextStyle, WHITE};
use passframe_runtime::well_known;
use passframe_session::MatchSetup;

use super::widgets::{PALE, PANEL, panel};

pub(super) const PAGES: [&str; 6] =
    ["Specials", "Attacks", "Smashes", "Aerials", "Grabs", "Defence"];

pub(super) struct MoveList(Vec<MoveSummary>);

fn page(reach: &MoveSummary) -> usize {
    match reach.stance {
        _ if reach.name.ends_with("Special") => 0,
        _ if reach.name.ends_with("Smash") => 2,
        _ if reach.name.ends_with("Air") => 3,
        _ if reach.name == "Grab" => 4,
        Stance::Standing | Stance::Running => 1,
        Stance::Holding => 4,
        _ => 5,
    }
}

/// "Forward tilt" from `ForwardTilt`, and "Jab" from `Jab1`.
fn spoken(name: &str) -> String {
    let letters = name.trim_end_matches('1').chars().enumerate();
    letters
        .map(|(index, letter)| {
            if index > 0 && letter.is_uppercase() {
                format!(" {}", letter.to_lowercase())
            } else {
                letter.into()
            }
        })
        .collect()
}

impl MoveList {
    pub(super) fn of(lineup: &MatchSetup, port: usize) -> MoveList {
        MoveList(move_summaries(lineup.program(), lineup.config().players[port].fighter))
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        model: &FighterPreview,
        shown: usize,
        ticks: u32,
    ) {
        let moves: Vec<_> = self.0.iter().filter(|reach| page(reach) == shown).collect();
        let height = (566.0 / moves.len().max(1) as f32).min(140.0);
        for (place, reach) in (0_u8..).zip(moves) {
            canvas.with_origin(vec2(464.0, 90.0 + height * f32::from(place)), 1.0, |canvas| {
                panel(canvas, vec2(0.0, 0.0), vec2(776.0, height - 6.0), INK.lerp(PANEL, 0.6));
                panel(canvas, vec2(4.0, 4.0), vec2(150.0, height - 14.0), PANEL.lerp(WHITE, 0.25));
                model.draw_animated(
                    canvas,
                    reach.subaction.as_deref().unwrap_or(well_known::IDLE),
                    ticks,
                    vec2(72.0, height - 18.0),
                    height / 78.0,
                    height - 26.0,
                );
                let (style, top) =
                    (TextStyle::left(12.5, PALE).max_width(580.0), height / 2.0 - 17.0);
                canvas.text(
                    &spoken(reach.name),
                    vec2(176.0, top),
                    TextStyle::left(17.0, WHITE).bold_italic(),
                );
                canvas.text(reach.input, vec2(756.0, top), TextStyle::right(14.0, GOLD));
                let lines = canvas.wrap_text(
                    reach.description.as_deref().unwrap_or_default(),
                    style,
                    if height > 110.0 { 3 } else { 2 },
                );
                canvas.paragraph(&lines, vec2(176.0, top + 26.0), style);
            });
        }
    }
}
