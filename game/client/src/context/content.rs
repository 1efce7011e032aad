//! Keeping the menus' content in step with the content folder.

use passframe_platform::console::print_line;
use passframe_platform::task::processor_count;
use passframe_session::content::{Content, ContentScan};
use passframe_session::text::pluralize;

use super::GameContext;

impl GameContext {
    /// Loads the bundled content, and starts to load the content folder in the background.
    pub fn load_content(&mut self) {
        self.content = Content::bundled();
        // The prize is the bundled fighter that finishing the adventure unlocks.
        let locked_index = self.content.fighters.iter().position(|fighter| {
            fighter.name == passframe_movesets::PRIZE && !self.profile.has_unlocked(&fighter.name)
        });
        self.locked_fighter = locked_index.map(|index| self.content.fighters.remove(index));
        self.start_content_scan();
    }

    fn start_content_scan(&mut self) {
        self.is_content_stale = false;
        // One processor is left for the game.
        let parallel_builds = processor_count() - 1;
        let scan = ContentScan::start(&self.folders.content, &self.cache, parallel_builds);
        self.content_scan = Some(scan);
    }

    /// Takes in what the scan has loaded, and starts another if the folder may have changed. This
    /// changes the lists in `content`, so a screen that holds an index into one must not call it.
    pub(crate) fn update_content(&mut self) {
        if self.is_content_stale {
            self.start_content_scan();
        }
        let has_ended = self.content_scan.take_if(|scan| scan.poll(&mut self.content)).is_some();
        let item_count = self.content.custom_items.len();
        if has_ended && item_count > 0 {
            print_line(format_args!("the content folder has {}", pluralize(item_count, "item")));
        }
    }

    /// Has the next [`GameContext::update_content`] look for changes, unless a scan is under way. A page
    /// is told of each change, and need not look.
    pub(crate) fn check_for_content_changes(&mut self) {
        self.is_content_stale |= !self.is_page() && !self.is_scanning_content();
    }

    /// Waits until the stages, the rules and the unchanged fighters are listed.
    #[cfg(not(target_family = "wasm"))]
    pub fn wait_for_quick_content(&mut self) {
        if let Some(scan) = &self.content_scan {
            scan.wait_for_first_results(&mut self.content);
        }
    }

    #[cfg(test)]
    pub(crate) fn finish_content_scan(&mut self) {
        if let Some(scan) = self.content_scan.take() {
            scan.finish(&mut self.content);
        }
    }

    pub fn is_scanning_content(&self) -> bool {
        self.content_scan.is_some()
    }
}
