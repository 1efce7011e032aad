//! Live reload: a match takes up each new version of its fighters and its stage as that is saved.

use glam::vec2;
use passframe_platform::clock::Instant;
use passframe_platform::console::{eprint_line, print_line};
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE};
use passframe_session::load::{ErrorList, Loader};
use passframe_session::text::pluralize;
use passframe_session::{FileWatcher, MatchSetup};

use super::{GameContext, widgets};
use crate::error::Result;

/// Errors that are shown at once, and ticks for which a reload is announced.
const SHOWN: usize = 3;
const NEWS: u32 = 90;

#[derive(Default)]
pub(super) struct Live {
    watch: Option<FileWatcher>,
    has_begun: bool,
    /// While there are any, the last good version plays on.
    problems: Vec<String>,
    news_left: u32,
}

impl Live {
    /// Call it on every tick. `restart` makes the match of a new version, and that is what it gives.
    pub(super) fn tick<T>(
        &mut self,
        game: &mut GameContext,
        lineup: &MatchSetup,
        restart: impl FnOnce(MatchSetup) -> Result<T>,
    ) -> Option<T> {
        self.news_left = self.news_left.saturating_sub(1);
        // The files may have changed since the menus read them, so it begins with a look.
        let saved = match std::mem::replace(&mut self.has_begun, true) {
            true => self.watch.as_mut()?.poll()?,
            false => {
                lineup.source_paths().next()?;
                self.watch = FileWatcher::new(game.storage, lineup.source_paths())
                    .map_err(|why| game.notify(why))
                    .ok();
                Instant::now()
            }
        };
        let errors = ErrorList::default();
        let restarted = match lineup.reloaded(Loader::new(game.storage).reporting_to(&errors)) {
            Ok(changed) => changed.map(restart).transpose(),
            Err(error) => Err(error.into()),
        };
        self.problems.clear();
        match restarted {
            Ok(None) => None,
            Ok(Some(restarted)) => {
                print_line(format_args!("reloaded in {} ms", saved.elapsed().as_millis()));
                self.news_left = NEWS;
                Some(restarted)
            }
            Err(failure) => {
                self.problems = errors.explain(&failure);
                self.problems
                    .iter()
                    .for_each(|problem| eprint_line(format_args!("error: {problem}")));
                None
            }
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        canvas.begin_ui(0.0);
        if self.problems.is_empty() {
            if self.news_left > 0 {
                widgets::panel(canvas, vec2(560.0, 130.0), vec2(160.0, 38.0), INK.with_w(0.85));
                canvas.text("Reloaded", vec2(640.0, 157.0), TextStyle::centred(16.0, GOLD));
            }
            return;
        }
        let style = TextStyle::left(13.0, WHITE).max_width(940.0);
        let shown = self.problems.iter().take(SHOWN);
        let lines: Vec<_> = shown.flat_map(|problem| canvas.wrap_text(problem, style, 3)).collect();
        let size = vec2(1000.0, 58.0 + 22.5 * lines.len() as f32);
        widgets::panel(canvas, vec2(140.0, 124.0), size, INK.with_w(0.9));
        let title = format!(
            "{}. The last good version is playing.",
            pluralize(self.problems.len(), "error")
        );
        canvas.text(&title, vec2(170.0, 154.0), TextStyle::left(15.0, widgets::ALARM));
        canvas.paragraph(&lines, vec2(170.0, 184.0), style);
    }
}
