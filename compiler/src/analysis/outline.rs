//! The declarations of a file, as a tree.

use lsp_types::{DocumentSymbol, Location, OneOf, SymbolKind, Uri, WorkspaceSymbol};

use super::Analysis;
use crate::source::Span;
use crate::syntax::ast::{ExprKind, Item, Member, MemberKind, Name, RigNode};
use crate::syntax::{Token, raw_tokens};

impl Analysis<'_> {
    pub fn document_symbols(&self, uri: &Uri) -> Vec<DocumentSymbol> {
        let items = self.files.iter().flat_map(|file| &file.items);
        let file = self.file(uri);
        let branch = |item: &Item| {
            let (name, kind) = match item {
                Item::Entity(entity) | Item::ExtendEntity(entity) => {
                    (entity.name.clone(), SymbolKind::CLASS)
                }
                Item::Enum { name, .. } => (name.clone(), SymbolKind::ENUM),
                Item::Const(binding) => (binding.name.clone(), SymbolKind::CONSTANT),
                Item::Function(function) => (function.name.clone(), SymbolKind::FUNCTION),
                Item::Rig(node) | Item::ExtendRig(node) | Item::Particle(node) => {
                    (label(node)?, SymbolKind::STRUCT)
                }
            };
            file.filter(|&file| file == name.span.file)?;
            let children = match item {
                Item::Entity(entity) | Item::ExtendEntity(entity) => {
                    entity.members.iter().filter_map(|member| self.member(member)).collect()
                }
                Item::Rig(rig) | Item::ExtendRig(rig) => rig
                    .children
                    .iter()
                    .filter_map(|line| {
                        Some(self.symbol(
                            &label(line)?,
                            &line.first_word.text,
                            SymbolKind::FIELD,
                            Vec::new(),
                        ))
                    })
                    .collect(),
                _ => Vec::new(),
            };
            Some(self.symbol(&name, "", kind, children))
        };
        items.filter_map(branch).collect()
    }

    /// The top two levels of every file's outline, where they have `query` in their names.
    pub fn workspace_symbols(&self, query: &str) -> Vec<WorkspaceSymbol> {
        let mut found = Vec::new();
        for uri in self.own_files().map(|id| &self.uris[id.0]) {
            for item in self.document_symbols(uri) {
                let members =
                    item.children.iter().flatten().map(|member| (member, Some(item.name.clone())));
                let all = [(&item, None)].into_iter().chain(members);
                found.extend(
                    all.filter(|(symbol, _)| {
                        symbol.name.to_lowercase().contains(&query.to_lowercase())
                    })
                    .map(|(symbol, container_name)| {
                        let location =
                            OneOf::Left(Location::new(uri.clone(), symbol.selection_range));
                        WorkspaceSymbol {
                            name: symbol.name.clone(),
                            kind: symbol.kind,
                            container_name,
                            location,
                            tags: None,
                            data: None,
                        }
                    }),
                );
            }
        }
        found
    }

    fn member(&self, member: &Member) -> Option<DocumentSymbol> {
        if member.name().text.starts_with("tree.") {
            return None;
        }
        use MemberKind::*;
        let (word, kind, children) = match &member.kind {
            Setting(..) => return None,
            Const(_) => ("const", SymbolKind::CONSTANT, Vec::new()),
            Var(_) => ("var", SymbolKind::FIELD, Vec::new()),
            Flag(_) => ("flag", SymbolKind::FIELD, Vec::new()),
            Function(_) | TestFunction(_) => ("fn", SymbolKind::FUNCTION, Vec::new()),
            Hook(_) => ("on", SymbolKind::EVENT, Vec::new()),
            Test(..) => ("test", SymbolKind::FUNCTION, Vec::new()),
            Block(..) => ("", SymbolKind::EVENT, Vec::new()),
            Action(action) => (
                "action",
                SymbolKind::METHOD,
                action.members.iter().filter_map(|member| self.member(member)).collect(),
            ),
            Subaction(subaction) => {
                let lists = subaction
                    .lists
                    .iter()
                    .map(|(name, _)| self.symbol(name, "list", SymbolKind::ARRAY, Vec::new()));
                ("subaction", SymbolKind::METHOD, lists.collect())
            }
        };
        Some(self.symbol(member.name(), word, kind, children))
    }

    #[expect(deprecated, reason = "the protocol's own field")]
    fn symbol(
        &self,
        name: &Name,
        word: &str,
        kind: SymbolKind,
        children: Vec<DocumentSymbol>,
    ) -> DocumentSymbol {
        // It reaches to the first line end outside its brackets.
        let (rest, mut depth) = (&self.model.sources.file(name.span.file).text[name.span.end..], 0);
        let inside = raw_tokens(rest).take_while(|(token, _)| {
            depth += i32::from(matches!(token, Token::Punct("{" | "(")))
                - i32::from(matches!(token, Token::Punct("}" | ")")));
            depth > 0 || depth == 0 && *token != Token::Newline
        });
        let mut range = self.range(Span {
            end: name.span.end + inside.last().map_or(0, |token| token.1.end),
            ..name.span
        });
        range.end = children.iter().map(|child| child.range.end).fold(range.end, Ord::max);
        DocumentSymbol {
            // An editor refuses a blank one, which a test's title may be.
            name: Some(name.text.clone())
                .filter(|text| !text.trim().is_empty())
                .unwrap_or("…".into()),
            detail: Some(word.into()),
            kind,
            range,
            selection_range: self.range(name.span),
            children: Some(children),
            tags: None,
            deprecated: None,
        }
    }
}

fn label(node: &RigNode) -> Option<Name> {
    let label = node.label.as_ref()?;
    let (ExprKind::Name(text) | ExprKind::Str(text)) = &label.kind else { return None };
    Some(Name { text: text.clone(), span: label.span })
}
