//! Loading the pictures of the fighters that a menu shows, in the background.

use std::sync::Arc;
use std::time::Duration;

use passframe_platform::Task;
use passframe_platform::clock::Instant;
use passframe_render::{Art, ColorScheme, FighterPreview, MenuDetail};
use passframe_runtime::{Kind, Program};
use passframe_session::content::FighterEntry;
use passframe_session::load::{FIRST_PACKAGE, PackageCache, kind_named, link};

use crate::context::GameContext;

const MAX_PARALLEL_LOADS: usize = 8;
/// A web page loads between frames, and stops for the tick once it has spent this long.
const TIME_PER_TICK: Duration = Duration::from_millis(5);

/// The fighters that a menu is showing. No other takes any memory.
pub(crate) struct FighterPreviews {
    detail: MenuDetail,
    /// Each fighter that has finished loading, with no preview if that has failed.
    loaded: Vec<(Arc<FighterEntry>, Option<LoadedPreview>)>,
    loading: Vec<(Arc<FighterEntry>, Task<Option<LoadedPreview>>)>,
}

struct LoadedPreview {
    program: Program,
    kind: Kind,
    art: Art,
}

impl FighterPreviews {
    /// Makes an empty set, which will load only enough to draw portraits.
    pub(crate) fn portraits() -> FighterPreviews {
        FighterPreviews { detail: MenuDetail::Portrait, loaded: Vec::new(), loading: Vec::new() }
    }

    pub(crate) fn animated() -> FighterPreviews {
        FighterPreviews { detail: MenuDetail::Animated, ..FighterPreviews::portraits() }
    }

    /// Works toward having just the `wanted` fighters loaded, in their order. Call it on every tick.
    pub(crate) fn update(&mut self, context: &GameContext, wanted: &[Arc<FighterEntry>]) {
        self.collect_finished();
        self.loaded.retain(|(fighter, _)| wanted.iter().any(|other| Arc::ptr_eq(other, fighter)));
        for fighter in wanted {
            if self.loading.len() < MAX_PARALLEL_LOADS && !self.has_started(fighter) {
                self.start_loading(context, fighter);
            }
        }
    }

    fn collect_finished(&mut self) {
        let start = Instant::now();
        let has_finished =
            |(_, task): &mut (_, Task<_>)| start.elapsed() < TIME_PER_TICK && task.is_finished();
        for (fighter, task) in self.loading.extract_if(.., has_finished) {
            self.loaded.push((fighter, task.join().flatten()));
        }
    }

    fn has_started(&self, fighter: &Arc<FighterEntry>) -> bool {
        self.loaded.iter().any(|(other, _)| Arc::ptr_eq(other, fighter))
            || self.loading.iter().any(|(other, _)| Arc::ptr_eq(other, fighter))
    }

    fn start_loading(&mut self, context: &GameContext, fighter: &Arc<FighterEntry>) {
        let cache = context.cache.clone();
        let detail = self.detail;
        let entry = fighter.clone();
        let task = Task::spawn(move || load_preview(&cache, &entry, detail));
        self.loading.push((fighter.clone(), task));
    }

    /// Returns a fighter's preview, once it has loaded.
    pub(crate) fn get(
        &self,
        fighter: &Arc<FighterEntry>,
        scheme: ColorScheme,
    ) -> Option<FighterPreview<'_>> {
        let (_, preview) = self.loaded.iter().find(|(other, _)| Arc::ptr_eq(other, fighter))?;
        let LoadedPreview { program, kind, art } = preview.as_ref()?;
        Some(FighterPreview { program, art, kind: *kind, scheme })
    }
}

/// A fighter that cannot be loaded has no picture. The player is told why when a match needs it.
fn load_preview(
    cache: &PackageCache,
    fighter: &FighterEntry,
    detail: MenuDetail,
) -> Option<LoadedPreview> {
    let program = link(&[&fighter.load_preview(cache).ok()?]).ok()?;
    let kind = kind_named(&program, FIRST_PACKAGE, &fighter.title)?;
    let art = Art::load_for_menu(&program, kind, detail).ok()?;
    Some(LoadedPreview { program, kind, art })
}
