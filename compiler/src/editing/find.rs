//! Parses a file, and makes [`SourceNode`]s of the rigs, particles and calls in its syntax tree.

use std::cell::RefCell;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::{Argument, SourceNode};
use crate::limits;
use crate::pipeline::run_on_large_stack;
use crate::source::{SourceFile, Span};
use crate::syntax::ast::{self, ExprKind, Item, RigNode};
use crate::syntax::{self, Token, raw_tokens};

/// Finds each named `rig`, `extend rig` and `particle` in a file. The node of an `extend rig` starts
/// at its `rig`.
pub fn find_declarations(file: &Arc<str>, source: &Arc<str>) -> Vec<SourceNode> {
    with_syntax_tree(file, source, |items, converter| {
        let mut declarations = Vec::new();
        for item in items {
            if let Item::Rig(node) | Item::ExtendRig(node) | Item::Particle(node) = item
                && node.label.is_some()
            {
                declarations.push(converter.convert_rig_node(node));
            }
        }
        declarations
    })
}

/// Finds the subactions that a file declares for an entity. A node's first word is the subaction's name,
/// and its children are the lists, whose statements are not read.
pub fn find_subactions(file: &Arc<str>, source: &Arc<str>, entity: &str) -> Vec<SourceNode> {
    with_syntax_tree(file, source, |items, converter| {
        let mut nodes = Vec::new();
        for item in items {
            let (Item::Entity(declared) | Item::ExtendEntity(declared)) = item else { continue };
            for member in declared.members.iter().filter(|_| declared.name.text == entity) {
                if let ast::MemberKind::Subaction(subaction) = &member.kind {
                    let lists = subaction.lists.iter();
                    let children =
                        lists.filter_map(|(name, _)| converter.convert_block(name, Vec::new()));
                    nodes.extend(converter.convert_block(&subaction.name, children.collect()));
                }
            }
        }
        nodes
    })
}

/// Finds the calls of `name` that lie on a line, in whole or in part. Lines count from 1. A call
/// inside another call of the same name is left out.
pub fn find_calls(
    file: &Arc<str>,
    source: &Arc<str>,
    name: &str,
    line_number: usize,
) -> Vec<SourceNode> {
    LAST_CALL_INDEX.with_borrow_mut(|last_index| {
        let index = match last_index {
            Some(index) if index.file == *file && index.source == *source => index,
            _ => last_index.insert(CallIndex::new(file, source)),
        };
        index.find(name, line_number)
    })
}

thread_local! {
    /// The calls of the file that was searched last. An editor repeats one search on every frame,
    /// and parsing a file takes milliseconds.
    static LAST_CALL_INDEX: RefCell<Option<CallIndex>> = const { RefCell::new(None) };
}

/// Every call in one version of a file.
struct CallIndex {
    file: Arc<str>,
    source: Arc<str>,
    /// The calls in source order, each with the numbers of the lines that it covers.
    calls: Vec<(SourceNode, RangeInclusive<usize>)>,
}

impl CallIndex {
    fn new(file: &Arc<str>, source: &Arc<str>) -> CallIndex {
        let calls = with_syntax_tree(file, source, |items, converter| {
            let mut calls = Vec::new();
            for expression in syntax::all_expressions(items) {
                if let ExprKind::Call(callee, arguments) = &expression.kind
                    && let Some(call) = converter.convert_call(callee, arguments)
                {
                    let lines = converter.line_numbers(&call.range);
                    calls.push((call, lines));
                }
            }
            calls
        });
        CallIndex { file: file.clone(), source: source.clone(), calls }
    }

    fn find(&self, name: &str, line_number: usize) -> Vec<SourceNode> {
        let mut matches: Vec<SourceNode> = Vec::new();
        for (call, lines) in &self.calls {
            let is_nested = matches.last().is_some_and(|last| call.range.start < last.range.end);
            if call.first_word() == name && lines.contains(&line_number) && !is_nested {
                matches.push(call.clone());
            }
        }
        matches
    }
}

/// Parses a file and searches its syntax tree. Finds nothing in a file that is too large to compile.
fn with_syntax_tree<T: Send>(
    file: &Arc<str>,
    source: &Arc<str>,
    search: impl FnOnce(&[Item], &Converter) -> Vec<T> + Send,
) -> Vec<T> {
    if source.len() > limits::SOURCE_BYTES {
        return Vec::new();
    }
    run_on_large_stack(|| {
        let converter = Converter { file, source, parsed_file: SourceFile::new(file, source) };
        search(&syntax::parse_as_written(&converter.parsed_file), &converter)
    })
}

/// Converts parts of one file's syntax tree to [`SourceNode`]s.
struct Converter<'a> {
    file: &'a Arc<str>,
    source: &'a Arc<str>,
    /// The text that spans refer to, which is `source` without any byte order mark.
    parsed_file: SourceFile,
}

impl Converter<'_> {
    fn byte_order_mark_length(&self) -> usize {
        self.source.len() - self.parsed_file.text.len()
    }

    /// Converts a span to a range of `source`.
    fn range(&self, span: Span) -> Range<usize> {
        let offset = self.byte_order_mark_length();
        offset + span.start..offset + span.end
    }

    /// Returns the numbers of the lines that a range of `source` covers.
    fn line_numbers(&self, range: &Range<usize>) -> RangeInclusive<usize> {
        let line_at = |offset| self.parsed_file.line_number(offset - self.byte_order_mark_length());
        line_at(range.start)..=line_at(range.end)
    }

    fn convert_rig_node(&self, node: &RigNode) -> SourceNode {
        SourceNode {
            file: self.file.clone(),
            source: self.source.clone(),
            range: self.range(node.span()),
            first_word: self.range(node.first_word.span),
            label: node.label.as_ref().map(|label| self.range(label.span)),
            base: node.base.as_ref().map(|base| self.range(base.span)),
            parentheses: node.parentheses.map(|span| self.range(span)),
            arguments: self.convert_arguments(&node.arguments),
            value: node.value.as_ref().map(|value| self.range(value.span)),
            braces: node.braces.map(|span| self.range(span)),
            children: node.children.iter().map(|child| self.convert_rig_node(child)).collect(),
        }
    }

    fn convert_call(&self, callee: &ast::Name, arguments: &[ast::Argument]) -> Option<SourceNode> {
        let first_word = self.range(callee.span);
        let arguments = self.convert_arguments(arguments);
        // The span of a call cannot give its own parentheses, since it also covers any that group
        // the call. They are the first `(` after the name and the first `)` after the arguments.
        let open = self.find_punct("(", first_word.end)?;
        let close =
            self.find_punct(")", arguments.last().map_or(open.end, |last| last.value.end))?;
        Some(SourceNode {
            file: self.file.clone(),
            source: self.source.clone(),
            range: first_word.start..close.end,
            first_word,
            label: None,
            base: None,
            parentheses: Some(open.start..close.end),
            arguments,
            value: None,
            braces: None,
            children: Vec::new(),
        })
    }

    /// Makes the node that runs from a name to the end of the first `{ }` after it.
    fn convert_block(&self, name: &ast::Name, children: Vec<SourceNode>) -> Option<SourceNode> {
        let first_word = self.range(name.span);
        let open = self.find_punct("{", first_word.end)?.start;
        let mut depth = 0;
        let (_, close) = raw_tokens(&self.source[open..]).find(|(token, _)| {
            match token {
                Token::Punct("{") => depth += 1,
                Token::Punct("}") => depth -= 1,
                _ => {}
            }
            depth == 0
        })?;
        Some(SourceNode {
            file: self.file.clone(),
            source: self.source.clone(),
            range: first_word.start..open + close.end,
            first_word,
            label: None,
            base: None,
            parentheses: None,
            arguments: Vec::new(),
            value: None,
            braces: Some(open..open + close.end),
            children,
        })
    }

    fn convert_arguments(&self, arguments: &[ast::Argument]) -> Vec<Argument> {
        let convert = |argument: &ast::Argument| Argument {
            name: argument.name.as_ref().map(|name| self.range(name.span)),
            value: self.range(argument.value.span),
            components: self.vec_components(&argument.value),
        };
        arguments.iter().map(convert).collect()
    }

    /// Returns the ranges of `x` and `y` if a value is `(x, y)`, with no more parentheses around it.
    fn vec_components(&self, value: &ast::Expr) -> Option<[Range<usize>; 2]> {
        let ExprKind::Vec(components) = &value.kind else { return None };
        let [x, y] = &**components;
        let before_x = &self.parsed_file.text[value.span.start..x.span.start];
        let openers = raw_tokens(before_x).filter(|(token, _)| *token == Token::Punct("("));
        (openers.count() == 1).then(|| [self.range(x.span), self.range(y.span)])
    }

    /// Returns the range of the next token after `offset` that is `symbol`.
    fn find_punct(&self, symbol: &str, offset: usize) -> Option<Range<usize>> {
        let (_, range) =
            raw_tokens(&self.source[offset..]).find(|(token, _)| *token == Token::Punct(symbol))?;
        Some(offset + range.start..offset + range.end)
    }
}
