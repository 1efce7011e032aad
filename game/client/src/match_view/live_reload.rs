//! Live reload: a running match picks up each new version of its fighters and its stage when it is
//! saved.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::vec2;
use passframe_platform::clock::Instant;
use passframe_platform::console::{eprint_line, print_line};
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_session::load::{ErrorList, Loader};
use passframe_session::text::pluralize;
use passframe_session::{FileWatcher, MatchSetup};

use crate::context::GameContext;
use crate::error::Result;
use crate::ui::widgets::{ALERT, draw_panel};

const MAX_LINES_PER_ERROR: usize = 3;
const MAX_SHOWN_ERRORS: usize = 3;
/// How long "Reloaded" stays on the screen.
const BANNER_TICKS: u32 = 90;

/// Watches a match's source files, reloads them, and shows how that went.
#[derive(Default)]
pub(crate) struct LiveReload {
    /// Whether the first tick has tried to start the watcher.
    has_started: bool,
    /// The watcher of the match's files. It is `None` if there are none, or they cannot be watched.
    watcher: Option<FileWatcher>,
    /// The errors in the latest save. While there are any, the last good version keeps playing.
    errors: Vec<String>,
    banner_ticks_left: u32,
}

impl LiveReload {
    /// Checks for a save, and should be called on every tick. If the save changes the match, this
    /// passes the new setup to `rebuild`, and returns what that makes.
    pub(crate) fn tick<T>(
        &mut self,
        context: &mut GameContext,
        setup: &MatchSetup,
        rebuild: impl FnOnce(MatchSetup) -> Result<T>,
    ) -> Option<T> {
        self.banner_ticks_left = self.banner_ticks_left.saturating_sub(1);
        let saved_at = self.poll_save(context, setup)?;

        let diagnostics = ErrorList::default();
        let loader = Loader::cached(&context.cache).reporting_to(&diagnostics);
        self.errors.clear();
        let rebuilt = match setup.reloaded(loader) {
            // The save has changed nothing that the match uses.
            Ok(None) => return None,
            Ok(Some(new_setup)) => rebuild(new_setup),
            Err(error) => Err(error.into()),
        };
        match rebuilt {
            Ok(rebuilt) => {
                print_line(format_args!("reloaded in {} ms", saved_at.elapsed().as_millis()));
                self.banner_ticks_left = BANNER_TICKS;
                Some(rebuilt)
            }
            Err(error) => {
                self.errors = diagnostics.explain(&error);
                for message in &self.errors {
                    eprint_line(format_args!("error: {message}"));
                }
                None
            }
        }
    }

    /// Returns the time of a save that has not been handled yet. The first call starts the watcher
    /// and counts as a save, since the files may have changed since the menus read them.
    fn poll_save(&mut self, context: &mut GameContext, setup: &MatchSetup) -> Option<Instant> {
        if self.has_started {
            return self.watcher.as_mut()?.poll();
        }
        self.has_started = true;
        if setup.source_paths().count() == 0 {
            return None;
        }
        match FileWatcher::new(context.storage, setup.source_paths()) {
            Ok(watcher) => self.watcher = Some(watcher),
            Err(error) => context.notify(error),
        }
        Some(Instant::now())
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        canvas.begin_ui();
        if !self.errors.is_empty() {
            self.draw_errors(canvas);
        } else if self.banner_ticks_left > 0 {
            draw_panel(canvas, vec2(560.0, 130.0), vec2(160.0, 38.0), INK.with_alpha(0.85));
            canvas.text("Reloaded", vec2(640.0, 157.0), TextStyle::centred(16.0, GOLD));
        }
    }

    fn draw_errors(&self, canvas: &mut Canvas) {
        let style = TextStyle::left(13.0, WHITE).max_width(940.0);
        let mut lines = Vec::new();
        for error in self.errors.iter().take(MAX_SHOWN_ERRORS) {
            lines.extend(canvas.wrap_text(error, style, MAX_LINES_PER_ERROR));
        }
        let size = vec2(1000.0, 58.0 + 22.5 * lines.len() as f32);
        draw_panel(canvas, vec2(140.0, 124.0), size, INK.with_alpha(0.9));
        let count = pluralize(self.errors.len(), "error");
        let heading = format!("{count}. The last good version is playing.");
        canvas.text(&heading, vec2(170.0, 154.0), TextStyle::left(15.0, ALERT));
        canvas.paragraph(&lines, vec2(170.0, 184.0), style);
    }
}
