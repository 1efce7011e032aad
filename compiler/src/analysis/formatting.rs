//! Document formatting.

use lsp_types::{TextEdit, Uri};

use super::Analysis;
use crate::Moveset;
use crate::source::Span;

impl Analysis<'_> {
    /// Formats a file with one edit that replaces all of its text. There is no edit for a file that
    /// is already formatted, or that has a syntax error.
    pub fn formatting(&self, uri: &Uri) -> Option<Vec<TextEdit>> {
        let file_id = self.file_id(uri)?;
        let file = self.model.sources.file(file_id);
        let mut single_file = Moveset::new();
        single_file.add(&file.name, file.text.clone());
        let changed_files = crate::format(&single_file).changed;
        let whole_file = self.range(Span::new(file_id, 0..file.text.len()));
        Some(changed_files.into_iter().map(|(_, text)| TextEdit::new(whole_file, text)).collect())
    }
}
