//! Signature help: the parameters of the call that the cursor is in.

use lsp_types::{
    Documentation, ParameterInformation, ParameterLabel, Position, SignatureHelp,
    SignatureInformation, Uri,
};

use super::symbol::{Symbol, SymbolParameter, describe};
use super::{Analysis, markdown, utf16_len};
use crate::context::Context;
use crate::source::Span;
use crate::syntax::{Token, raw_tokens};

/// A call whose bracket is still open at the cursor.
struct OpenCall<'s> {
    /// The byte offset of the callee's name.
    callee_start: usize,
    /// The index of the argument that the cursor is in.
    argument_index: usize,
    /// The name of that argument, if it is written as `name: value`.
    argument_name: Option<&'s str>,
}

impl Analysis<'_> {
    pub fn signature_help(&self, uri: &Uri, position: Position) -> Option<SignatureHelp> {
        let cursor = self.cursor_span(uri, position)?;
        let call = innermost_call(&self.model.sources.file(cursor.file).text[..cursor.start])?;
        let callee = self.resolve_callee(cursor, &call)?;

        let active_parameter = Some(active_parameter_index(&callee, &call) as u32);
        let open_bracket = callee.signature.find('(')?;
        let signature = SignatureInformation {
            parameters: parameter_information(&callee, open_bracket),
            label: callee.signature,
            documentation: Some(Documentation::MarkupContent(markdown(callee.doc))),
            active_parameter,
        };
        Some(SignatureHelp {
            signatures: vec![signature],
            active_signature: Some(0),
            active_parameter,
        })
    }

    /// Finds what a half-typed call refers to, by repairing it as completion does.
    fn resolve_callee(&self, cursor: Span, call: &OpenCall) -> Option<Symbol> {
        // The completion marker replaces the word at the cursor, and any digits that would run into
        // it.
        let mut replaced = self.word_at(cursor).unwrap_or(cursor);
        let before = self.model.sources.file(cursor.file).line_up_to(replaced.start);
        replaced.start -= before.bytes().rev().take_while(u8::is_ascii_digit).count();

        self.check_with_marker(replaced, |Context { model, name_refs: mentions, .. }| {
            let callee = mentions.iter().find(|mention| {
                mention.span.file == cursor.file && mention.span.start == call.callee_start
            })?;
            Some(describe(&model, &callee.definition))
        })
    }
}

/// Finds the innermost call that is still open at the end of `text`.
fn innermost_call(text: &str) -> Option<OpenCall<'_>> {
    // Each open bracket has an entry, which is `None` if no name came before the bracket.
    let mut open_brackets: Vec<Option<OpenCall>> = Vec::new();
    let mut previous_name = None;
    let mut previous_start = 0;
    for (token, range) in raw_tokens(text) {
        match (&token, open_brackets.last_mut()) {
            (Token::Punct("(" | "["), _) => {
                let call = OpenCall {
                    callee_start: previous_start,
                    argument_index: 0,
                    argument_name: None,
                };
                open_brackets.push(previous_name.is_some().then_some(call));
            }
            (Token::Punct(")" | "]"), _) => {
                open_brackets.pop();
            }
            // No call spans a brace, so any bracket that is still open there is abandoned.
            (Token::Punct("{" | "}"), _) => open_brackets.clear(),
            (Token::Punct(","), Some(Some(call))) => {
                call.argument_index += 1;
                call.argument_name = None;
            }
            (Token::Punct(":"), Some(Some(call))) => call.argument_name = previous_name,
            _ => {}
        }
        previous_name = if let Token::Ident(name) = token { Some(name) } else { None };
        previous_start = range.start;
    }
    open_brackets.into_iter().flatten().next_back()
}

/// Matches the argument at the cursor to a parameter, by its name or else by its position.
fn active_parameter_index(callee: &Symbol, call: &OpenCall) -> usize {
    let Some(name) = call.argument_name else { return call.argument_index };
    let has_name = |parameter: &SymbolParameter| parameter.label.split(':').next() == Some(name);
    callee.parameters.iter().position(has_name).unwrap_or(call.argument_index)
}

/// Locates each parameter in the callee's signature, searching on from the byte `open_bracket`.
///
/// The labels are offsets and not text, since an editor would also find `base: float` at the end of
/// `a_base: float`.
fn parameter_information(
    callee: &Symbol,
    open_bracket: usize,
) -> Option<Vec<ParameterInformation>> {
    let signature = &callee.signature;
    let mut parameters = Vec::new();
    let mut end = open_bracket;
    for SymbolParameter { label, doc } in &callee.parameters {
        let start = end + signature[end..].find(label)?;
        end = start + label.len();
        let offsets = [utf16_len(&signature[..start]), utf16_len(&signature[..end])];
        parameters.push(ParameterInformation {
            label: ParameterLabel::LabelOffsets(offsets),
            documentation: Some(Documentation::MarkupContent(markdown(doc.clone()))),
        });
    }
    Some(parameters)
}
