//! From text to a tree, in three steps: tokens, layout and parsing.
//!
//! Each step mends what it reports, so that the next finds nothing more to say about it and broken
//! code still gives a tree.

pub(crate) mod ast;
mod format;
mod habits;
mod layout;
mod lex;
mod parse;
mod trees;
mod version;

use std::collections::BTreeSet;

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, SourceFile};

pub(crate) use format::format;
pub(crate) use lex::{RESERVED_WORDS, Token, raw_tokens};
pub(crate) use trees::{BARE_NODES, VALUED_NODES};

/// Gives no tree if the file is too broken to tell what it declares.
pub(crate) fn read(
    file: &SourceFile,
    id: FileId,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<ast::File> {
    let mut found = Vec::new();
    let (mut tokens, comments) = lex::lex(&file.text, id, &mut found);
    version::take(&mut tokens).map_err(|later| diagnostics.push(*later)).ok()?;
    diagnostics.extend(lex::no_break_space(&file.text, id));
    let tokens = habits::mend(&tokens, &mut found);
    let tree = layout::arrange(tokens, file, &mut found).map(|tokens| {
        let (mut items, unsure) = parse::parse(&tokens, file, &mut found);
        let outlines = trees::lower(&mut items, file, &mut found);
        ast::File { items, comments, unsure, tree_outlines: outlines }
    });
    // A slip often upsets the rest of its line, so the earliest step's word on a line stands alone.
    let mut lines = BTreeSet::new();
    diagnostics
        .extend(found.into_iter().filter(|d| lines.insert(file.line_number(d.span().start))));
    tree
}
