//! Turns a file's text into a syntax tree.
//!
//! The steps are `lex`, `version`, `foreign_syntax`, `layout`, `parse` and `behavior_trees`. Each
//! step repairs the errors that it reports, so that later steps do not report them again and broken
//! code still gives a tree. `ast` defines the tree, and `visit` walks it. The formatter, `format`,
//! is here too, since it works on the same tokens.

pub(crate) mod ast;
mod behavior_trees;
mod foreign_syntax;
mod format;
mod layout;
mod lex;
mod parse;
mod version;
mod visit;

use std::collections::BTreeSet;

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, SourceFile};
use lex::{LexedFile, SpannedToken};
use parse::ParsedFile;

pub(crate) use format::format;
pub(crate) use lex::{RESERVED_WORDS, Token, path_in_quotes, raw_tokens};
pub(crate) use visit::all_expressions;

/// Parses a file for the compiler, and lowers its behaviour trees to ordinary code.
///
/// Returns `None` if the file is too broken to tell what it declares. The parser recurses, so this
/// must run inside [`run_on_large_stack`](crate::pipeline::run_on_large_stack).
pub(crate) fn parse_file(
    file: &SourceFile,
    id: FileId,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<ast::File> {
    let mut errors = Vec::new();
    let LexedFile { mut tokens, comments } = lex::lex(&file.text, id, &mut errors);
    if let Err(error) = version::strip_version_line(&mut tokens) {
        diagnostics.push(*error);
        return None;
    }
    diagnostics.extend(lex::check_no_break_spaces(&file.text, id));

    let mut tree = None;
    if let Some(ParsedFile { mut items, skipped_words }) = parse_tokens(&tokens, file, &mut errors)
    {
        let tree_outlines = behavior_trees::lower(&mut items, file, &mut errors);
        tree = Some(ast::File { items, comments, skipped_words, tree_outlines });
    }

    // One mistake often upsets the rest of its line, so only the first error found on a line is kept.
    let mut reported_lines = BTreeSet::new();
    for error in errors {
        if reported_lines.insert(file.line_number(error.span().start)) {
            diagnostics.push(error);
        }
    }
    tree
}

/// Parses a file for a tool that edits it: behaviour trees stay as written, and errors are ignored.
///
/// Returns no items where [`parse_file`] returns `None`, and needs the same large stack.
pub(crate) fn parse_as_written(file: &SourceFile) -> Vec<ast::Item> {
    let mut ignored_errors = Vec::new();
    // The file is in no source map, so any id will do.
    let mut tokens = lex::lex(&file.text, FileId(0), &mut ignored_errors).tokens;
    if version::strip_version_line(&mut tokens).is_err() {
        return Vec::new();
    }
    match parse_tokens(&tokens, file, &mut ignored_errors) {
        Some(parsed) => parsed.items,
        None => Vec::new(),
    }
}

/// Repairs the tokens and parses them. Returns `None` if their brackets cannot be repaired.
fn parse_tokens(
    tokens: &[SpannedToken],
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<ParsedFile> {
    let tokens = foreign_syntax::translate(tokens, diagnostics);
    match layout::normalize(&tokens, file, diagnostics) {
        Ok(tokens) => Some(parse::parse(&tokens, file, diagnostics)),
        Err(fatal_error) => {
            diagnostics.push(fatal_error);
            None
        }
    }
}
