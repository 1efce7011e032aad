//! The pause menu's move list. Moves are found by pressing a fighter's buttons, and described by
//! its doc comments.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down. Inside an entry, they are
//! relative to its top left corner.

use glam::{Vec2, vec2};
use passframe_frames::{MoveSummary, Stance, Trigger, form_summaries};
use passframe_render::{Canvas, FighterPreview, GOLD, INK, TextStyle, WHITE};
use passframe_runtime::{Button, Kind, well_known};
use passframe_session::MatchSetup;

use crate::ui::widgets::{MUTED, PANEL, display_name, draw_panel};

const LIST_HEIGHT: f32 = 566.0;
const MAX_ENTRY_HEIGHT: f32 = 140.0;
/// A category with more moves than this takes several pages.
const MAX_PAGE_ENTRIES: usize = 7;

/// A group of moves. The variants' names are shown in the menu.
#[derive(Clone, Copy, Debug, PartialEq)]
enum MoveCategory {
    Specials,
    Attacks,
    Smashes,
    Aerials,
    Grabs,
    Defence,
}

impl MoveCategory {
    const ALL: [MoveCategory; 6] = {
        use MoveCategory::*;
        [Specials, Attacks, Smashes, Aerials, Grabs, Defence]
    };

    /// Finds a move's category, which for a follow-up is that of the move that it comes out of.
    fn of(summary: &MoveSummary, moves: &[MoveSummary]) -> MoveCategory {
        let followed = moves.iter().find(|other| Some(&other.name) == summary.follows.as_ref());
        if let Some(followed) = followed {
            return MoveCategory::of(followed, moves);
        }
        let press = summary.press();
        match summary.stance {
            _ if press.holds(Button::Special) || summary.trigger == Trigger::Command => {
                MoveCategory::Specials
            }
            _ if press.holds(Button::Grab) => MoveCategory::Grabs,
            _ if press.holds(Button::Shield) => MoveCategory::Defence,
            Stance::Holding => MoveCategory::Grabs,
            Stance::Hanging | Stance::Lying => MoveCategory::Defence,
            Stance::Airborne => MoveCategory::Aerials,
            _ if press.holds(Button::Strong) => MoveCategory::Smashes,
            _ => MoveCategory::Attacks,
        }
    }
}

/// The moves that are shown together.
struct Page {
    title: String,
    /// The form of the fighter that has the moves.
    form: Kind,
    moves: Vec<MoveSummary>,
}

/// One fighter's moves, and then those that differ in its other forms.
pub(super) struct MoveList {
    pages: Vec<Page>,
    pub(super) page_index: usize,
}

impl MoveList {
    pub(super) fn new(setup: &MatchSetup, port: usize) -> MoveList {
        let program = setup.program();
        let fighter = setup.config().players[port].fighter;
        let mut forms = form_summaries(program, fighter).moves;
        let own_moves = forms.remove(&fighter).unwrap_or_default();
        let mut list = MoveList { pages: Vec::new(), page_index: 0 };
        list.add_form(fighter, "", &own_moves, &[]);
        for (form, moves) in forms {
            list.add_form(form, &format!("{} ", program.kind_name(form)), &moves, &own_moves);
        }
        list
    }

    /// Adds the pages of one form, without the moves that it shares with `shown`.
    fn add_form(&mut self, form: Kind, prefix: &str, moves: &[MoveSummary], shown: &[MoveSummary]) {
        let is_shown = |summary: &MoveSummary| {
            shown.iter().any(|other| {
                other.name == summary.name
                    && other.description == summary.description
                    && other.strength == summary.strength
            })
        };
        for category in MoveCategory::ALL {
            let is_wanted =
                |it: &&MoveSummary| MoveCategory::of(it, moves) == category && !is_shown(it);
            let wanted: Vec<_> = moves.iter().filter(is_wanted).cloned().collect();
            let page_count = wanted.len().div_ceil(MAX_PAGE_ENTRIES).max(1);
            let page_length = wanted.len().div_ceil(page_count).max(1);
            for (index, page_moves) in wanted.chunks(page_length).enumerate() {
                let number = if page_count > 1 { format!(" {}", index + 1) } else { String::new() };
                let title = format!("{prefix}{category:?}{number}");
                self.pages.push(Page { title, form, moves: page_moves.to_vec() });
            }
        }
    }

    /// Returns the number of pages, which counts as 1 for a fighter with no moves.
    pub(super) fn page_count(&self) -> usize {
        self.pages.len().max(1)
    }

    pub(super) fn page_title(&self) -> &str {
        self.pages.get(self.page_index).map_or("None", |page| &page.title)
    }

    /// Draws the moves of the chosen page, which share the list's height.
    pub(super) fn draw(&self, canvas: &mut Canvas, preview: FighterPreview, ticks: u32) {
        let Some(page) = self.pages.get(self.page_index) else { return };
        let preview = FighterPreview { kind: page.form, ..preview };
        let height = (LIST_HEIGHT / page.moves.len() as f32).min(MAX_ENTRY_HEIGHT);
        for (index, summary) in page.moves.iter().enumerate() {
            let top_left = vec2(464.0, 90.0 + height * index as f32);
            canvas.with_offset(top_left, |canvas| {
                draw_entry(canvas, summary, &preview, height, ticks)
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
    let hold = if summary.charged.is_some() { " (hold to charge)" } else { "" };
    let input_style = TextStyle::right(14.0, GOLD).max_width(380.0);
    canvas.text(&format!("{}{hold}", summary.input), vec2(756.0, baseline), input_style);

    let style = TextStyle::left(12.5, MUTED).max_width(580.0);
    let max_lines = if height > 110.0 { 3 } else { 2 };
    let lines =
        canvas.wrap_text(summary.description.as_deref().unwrap_or_default(), style, max_lines);
    canvas.paragraph(&lines, vec2(176.0, baseline + 26.0), style);
}
