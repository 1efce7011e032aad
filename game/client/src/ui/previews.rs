//! Loading the pictures of the fighters that a menu shows, in the background.

use std::sync::Arc;

use passframe_platform::task::{Task, pause};
use passframe_render::{Art, ColorScheme, FighterPreview, MenuDetail};
use passframe_runtime::{Kind, Program};
use passframe_session::content::FighterEntry;
use passframe_session::load::{FIRST_PACKAGE, PackageCache, kind_named, link};

use crate::context::GameContext;

/// Fighters are loaded this many at a time, which is one row of the fighter grid.
const BATCH_SIZE: usize = 8;

/// A fighter that has finished loading, with no preview if that has failed.
type LoadedFighter = (Arc<FighterEntry>, Option<LoadedPreview>);

/// The fighters that a menu is showing. No other takes any memory.
pub(crate) struct FighterPreviews {
    detail: MenuDetail,
    loaded: Vec<LoadedFighter>,
    /// The loading of the next batch. One task is enough, and leaves the game a processor.
    loading: Option<Task<Vec<LoadedFighter>>>,
}

struct LoadedPreview {
    program: Program,
    kind: Kind,
    art: Art,
}

impl FighterPreviews {
    /// Makes an empty set, which will load only enough to draw portraits.
    pub(crate) fn portraits() -> FighterPreviews {
        FighterPreviews { detail: MenuDetail::Portrait, loaded: Vec::new(), loading: None }
    }

    pub(crate) fn animated() -> FighterPreviews {
        FighterPreviews { detail: MenuDetail::Animated, ..FighterPreviews::portraits() }
    }

    /// Works toward having just the `wanted` fighters loaded, in their order. Call it on every tick.
    pub(crate) fn update(&mut self, context: &GameContext, wanted: &[Arc<FighterEntry>]) {
        if let Some(task) = self.loading.take_if(|task| task.is_finished()) {
            self.loaded.extend(task.join().unwrap_or_default());
        }
        if self.loading.is_none() {
            self.start_next_batch(context, wanted);
        }
    }

    fn start_next_batch(&mut self, context: &GameContext, wanted: &[Arc<FighterEntry>]) {
        let mut batch: Vec<Arc<FighterEntry>> = Vec::new();
        for fighter in wanted {
            let mut started = self.loaded.iter().map(|(loaded, _)| loaded).chain(&batch);
            if batch.len() < BATCH_SIZE && !started.any(|other| other.is_same_version(fighter)) {
                batch.push(fighter.clone());
            }
        }
        let is_unwanted = |(fighter, _): &mut LoadedFighter| {
            !wanted.iter().any(|other| other.is_same_version(fighter))
        };
        let unwanted: Vec<_> = self.loaded.extract_if(.., is_unwanted).collect();
        if batch.is_empty() && unwanted.is_empty() {
            return;
        }
        let cache = context.cache.clone();
        let detail = self.detail;
        self.loading = Some(Task::spawn_async(async move || {
            // Freeing a page of fighters takes most of a frame, so that is done here too.
            for fighter in unwanted {
                drop(fighter);
                pause().await;
            }
            load_batch(&cache, batch, detail).await
        }));
    }

    /// Returns a fighter's preview, once it has loaded.
    pub(crate) fn get(
        &self,
        fighter: &Arc<FighterEntry>,
        scheme: ColorScheme,
    ) -> Option<FighterPreview<'_>> {
        let (_, preview) = self.loaded.iter().find(|(other, _)| other.is_same_version(fighter))?;
        let LoadedPreview { program, kind, art } = preview.as_ref()?;
        Some(FighterPreview { program, art, kind: *kind, scheme })
    }
}

async fn load_batch(
    cache: &PackageCache,
    fighters: Vec<Arc<FighterEntry>>,
    detail: MenuDetail,
) -> Vec<LoadedFighter> {
    let mut loaded = Vec::new();
    for fighter in fighters {
        pause().await;
        let preview = load_preview(cache, &fighter, detail);
        loaded.push((fighter, preview));
    }
    loaded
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
