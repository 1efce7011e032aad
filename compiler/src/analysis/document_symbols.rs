//! Document symbols, which are a file's declarations as a tree, and the workspace symbol search.

use lsp_types::{DocumentSymbol, Location, OneOf, SymbolKind, Uri, WorkspaceSymbol};

use super::Analysis;
use crate::source::Span;
use crate::syntax::ast::{ExprKind, Item, Member, MemberKind, Name, RigNode};
use crate::syntax::{Token, raw_tokens};

/// The start of the names of the hidden members that a behaviour tree is rewritten into.
const TREE_MEMBER_PREFIX: &str = "tree.";

impl Analysis<'_> {
    pub fn document_symbols(&self, uri: &Uri) -> Vec<DocumentSymbol> {
        let file_id = self.file_id(uri);
        let mut symbols = Vec::new();
        for item in self.files.iter().flat_map(|file| &file.items) {
            if let Some((name, kind)) = item_name_and_kind(item)
                && Some(name.span.file) == file_id
            {
                let detail = "";
                symbols.push(self.document_symbol(&name, detail, kind, self.item_children(item)));
            }
        }
        symbols
    }

    /// Finds the items and their direct members, in any file, whose names contain `query` in any
    /// case.
    pub fn workspace_symbols(&self, query: &str) -> Vec<WorkspaceSymbol> {
        let query = query.to_lowercase();
        let is_match = |symbol: &DocumentSymbol| symbol.name.to_lowercase().contains(&query);
        let mut matches = Vec::new();
        for uri in self.moveset_files().map(|id| self.uri(id)) {
            for item in self.document_symbols(uri) {
                if is_match(&item) {
                    matches.push(workspace_symbol(uri, &item, None));
                }
                for member in item.children.as_deref().unwrap_or_default() {
                    if is_match(member) {
                        matches.push(workspace_symbol(uri, member, Some(item.name.clone())));
                    }
                }
            }
        }
        matches
    }

    fn item_children(&self, item: &Item) -> Vec<DocumentSymbol> {
        match item {
            Item::Entity(entity) | Item::ExtendEntity(entity) => {
                self.member_symbols(&entity.members)
            }
            Item::Rig(rig) | Item::ExtendRig(rig) => {
                rig.children.iter().filter_map(|node| self.rig_node_symbol(node)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn rig_node_symbol(&self, node: &RigNode) -> Option<DocumentSymbol> {
        let name = rig_node_name(node)?;
        Some(self.document_symbol(&name, &node.first_word.text, SymbolKind::FIELD, Vec::new()))
    }

    fn member_symbols(&self, members: &[Member]) -> Vec<DocumentSymbol> {
        members.iter().filter_map(|member| self.member_symbol(member)).collect()
    }

    fn member_symbol(&self, member: &Member) -> Option<DocumentSymbol> {
        use MemberKind::*;
        if member.name().text.starts_with(TREE_MEMBER_PREFIX) {
            return None;
        }
        let (keyword, kind) = match &member.kind {
            Setting(..) => return None,
            Const(_) => ("const", SymbolKind::CONSTANT),
            Var(_) => ("var", SymbolKind::FIELD),
            Flag(_) => ("flag", SymbolKind::FIELD),
            Function(_) | TestFunction(_) => ("fn", SymbolKind::FUNCTION),
            Hook(_) => ("on", SymbolKind::EVENT),
            Test(..) => ("test", SymbolKind::FUNCTION),
            Block(..) => ("", SymbolKind::EVENT),
            Action(_) => ("action", SymbolKind::METHOD),
            Subaction(_) => ("subaction", SymbolKind::METHOD),
        };
        let children = match &member.kind {
            Action(action) => self.member_symbols(&action.members),
            Subaction(subaction) => subaction
                .lists
                .iter()
                .map(|(name, _)| self.document_symbol(name, "list", SymbolKind::ARRAY, Vec::new()))
                .collect(),
            _ => Vec::new(),
        };
        Some(self.document_symbol(member.name(), keyword, kind, children))
    }

    #[expect(deprecated, reason = "the protocol's own field")]
    fn document_symbol(
        &self,
        name: &Name,
        detail: &str,
        kind: SymbolKind,
        children: Vec<DocumentSymbol>,
    ) -> DocumentSymbol {
        let after_name = &self.model.sources.file(name.span.file).text[name.span.end..];
        let end = name.span.end + declaration_length(after_name);
        let mut range = self.range(Span { end, ..name.span });
        for child in &children {
            range.end = range.end.max(child.range.end);
        }
        // Editors refuse a blank name, and a test's title may be blank.
        let shown_name = if name.text.trim().is_empty() { "…" } else { &name.text };
        DocumentSymbol {
            name: shown_name.into(),
            detail: Some(detail.into()),
            kind,
            range,
            selection_range: self.range(name.span),
            children: Some(children),
            tags: None,
            deprecated: None,
        }
    }
}

fn item_name_and_kind(item: &Item) -> Option<(Name, SymbolKind)> {
    Some(match item {
        Item::Import(import) => (import.target.clone(), SymbolKind::MODULE),
        Item::Entity(entity) | Item::ExtendEntity(entity) => {
            (entity.name.clone(), SymbolKind::CLASS)
        }
        Item::Enum { name, .. } => (name.clone(), SymbolKind::ENUM),
        Item::Const(binding) => (binding.name.clone(), SymbolKind::CONSTANT),
        Item::Function(function) => (function.name.clone(), SymbolKind::FUNCTION),
        Item::Rig(node) | Item::ExtendRig(node) | Item::Particle(node) => {
            (rig_node_name(node)?, SymbolKind::STRUCT)
        }
    })
}

fn rig_node_name(node: &RigNode) -> Option<Name> {
    let label = node.label.as_ref()?;
    let (ExprKind::Name(text) | ExprKind::Str(text)) = &label.kind else { return None };
    Some(Name { text: text.clone(), span: label.span })
}

/// Counts the bytes of a declaration that follow its name. It ends at the first newline outside its
/// brackets, or at the bracket that closes its parent.
fn declaration_length(after_name: &str) -> usize {
    let mut depth = 0;
    let mut length = 0;
    for (token, range) in raw_tokens(after_name) {
        match token {
            Token::Newline | Token::Punct("}" | ")") if depth == 0 => break,
            Token::Punct("{" | "(") => depth += 1,
            Token::Punct("}" | ")") => depth -= 1,
            _ => {}
        }
        length = range.end;
    }
    length
}

fn workspace_symbol(
    uri: &Uri,
    symbol: &DocumentSymbol,
    container_name: Option<String>,
) -> WorkspaceSymbol {
    WorkspaceSymbol {
        name: symbol.name.clone(),
        kind: symbol.kind,
        container_name,
        location: OneOf::Left(Location::new(uri.clone(), symbol.selection_range)),
        tags: None,
        data: None,
    }
}
