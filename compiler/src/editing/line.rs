//! The lines of rigs and particles, and calls in code, with the bytes of each part.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;

use crate::syntax::Token::{self, Comment, Ident, Newline, Number, Punct, Str};
use crate::syntax::raw_tokens;

/// Deeper blocks than these are no rig's.
const DEPTH: usize = 8;

/// `word label: base(arguments) = value { children }`. All but the first word are optional.
#[derive(Clone, Debug)]
pub struct SourceNode {
    pub file: Arc<str>,
    /// All of its file, as it was when this was read.
    pub source: Arc<str>,
    pub range: Range<usize>,
    pub(super) first_word: Range<usize>,
    pub label: Option<Range<usize>>,
    pub(super) base: Option<Range<usize>>,
    pub(super) brackets: Option<Range<usize>>,
    pub arguments: Vec<Argument>,
    pub value: Option<Range<usize>>,
    pub(super) braces: Option<Range<usize>>,
    pub children: Vec<SourceNode>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub(super) name: Option<Range<usize>>,
    pub value: Range<usize>,
}

/// A piece of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueToken<'s> {
    Number(f32),
    /// Without its quotes.
    Str(&'s str),
    Name(&'s str),
    /// A bracket, a comma or an operator.
    Punct(&'s str),
}

impl SourceNode {
    pub fn text(&self, range: &Range<usize>) -> &str {
        &self.source[range.clone()]
    }

    pub fn first_word(&self) -> &str {
        self.text(&self.first_word)
    }

    /// Its label without any quotes, or else its word.
    pub fn name(&self) -> &str {
        self.text(self.label.as_ref().unwrap_or(&self.first_word)).trim_matches('"')
    }

    pub fn base(&self) -> Option<&str> {
        self.base.as_ref().map(|base| self.text(base))
    }

    /// From 1.
    pub fn line_number(&self) -> usize {
        line_of(&self.source, self.range.start)
    }

    pub fn child(&self, word: &str, name: &str) -> Option<&SourceNode> {
        self.children.iter().find(|child| child.first_word() == word && child.name() == name)
    }

    /// Each argument with its name, which is that of its place if it is written with none.
    pub fn named_arguments<'a>(
        &'a self,
        parameters: &'a [&str],
    ) -> impl Iterator<Item = (&'a str, &'a Argument)> {
        self.arguments.iter().enumerate().map(move |(place, argument)| {
            let implied = parameters.get(place).map_or("", |name| name.trim_end_matches('?'));
            (argument.name.as_ref().map_or(implied, |name| self.text(name)), argument)
        })
    }

    pub fn argument(&self, parameters: &[&str], name: &str) -> Option<&Argument> {
        self.arguments.get(self.named_arguments(parameters).position(|found| found.0 == name)?)
    }

    pub fn argument_text(&self, parameters: &[&str], name: &str) -> Option<&str> {
        self.argument(parameters, name).map(|argument| self.text(&argument.value))
    }

    /// The two parts of a value that is written as `(x, y)`.
    pub fn vec_components(&self, value: &Range<usize>) -> Option<[Range<usize>; 2]> {
        let mut reader = Reader::new(&self.file, &self.source, value.clone());
        let (brackets, parts) = reader.arguments()?;
        let [x, y] = <[Argument; 2]>::try_from(parts).ok().filter(|_| brackets == *value)?;
        Some([x.value, y.value])
    }

    /// A value that is one number, as written.
    pub fn number_literal(&self, value: &Range<usize>) -> Option<f32> {
        match value_tokens(&self.source, value.clone())[..] {
            [(ValueToken::Number(number), _)] => Some(number),
            _ => None,
        }
    }

    /// Each `(x, y)` of plain numbers in a value.
    pub fn point_literals(&self, value: &Range<usize>) -> Vec<(Vec2, Range<usize>)> {
        use ValueToken::{Number, Punct};
        let pieces = value_tokens(&self.source, value.clone());
        let points = pieces.windows(5).filter_map(|five| match five {
            [
                (Punct("("), open),
                (Number(x), _),
                (Punct(","), _),
                (Number(y), _),
                (Punct(")"), close),
            ] => Some((Vec2::new(*x, *y), open.start..close.end)),
            _ => None,
        });
        points.collect()
    }
}

fn line_of(text: &str, offset: usize) -> usize {
    1 + text[..offset].replace("\r\n", "\n").matches(['\n', '\r']).count()
}

/// The pieces of some text. A minus that subtracts nothing is part of its number.
pub fn value_tokens(text: &str, range: Range<usize>) -> Vec<(ValueToken<'_>, Range<usize>)> {
    let mut pieces: Vec<(ValueToken, Range<usize>)> = Vec::new();
    for (token, at) in raw_tokens(&text[range.clone()]) {
        let mut at = range.start + at.start..range.start + at.end;
        let literal = match token {
            Number(digits) => {
                let mut before = pieces.iter().rev().map(|piece| piece.0);
                let is_negative = before.next() == Some(ValueToken::Punct("-"))
                    && before
                        .next()
                        .is_none_or(|it| matches!(it, ValueToken::Punct("(" | "[" | ",")));
                let minus = pieces.pop_if(|_| is_negative);
                at.start = minus.map_or(at.start, |minus| minus.1.start);
                let size: f32 = digits.parse().unwrap_or_default();
                ValueToken::Number(if is_negative { 0.0 - size } else { size })
            }
            Str(quoted) => ValueToken::Str(quoted.trim_matches('"')),
            Ident(name) => ValueToken::Name(name),
            Punct(sign) => ValueToken::Punct(sign),
            _ => continue,
        };
        pieces.push((literal, at));
    }
    pieces
}

/// Each `rig`, `extend rig` and `particle` of a file. The word of an extension is `rig` too.
pub fn find_declarations(file: &Arc<str>, source: &Arc<str>) -> Vec<SourceNode> {
    let (mut reader, mut found, mut depth) =
        (Reader::new(file, source, 0..source.len()), vec![], 0);
    while let Some(token) = reader.peek(0) {
        if depth == 0
            && matches!(
                (token, reader.peek(1)),
                (Ident("rig" | "particle"), Some(Ident(_) | Str(_)))
            )
        {
            found.extend(reader.line(0));
        } else {
            depth += i32::from(token == Punct("{")) - i32::from(token == Punct("}"));
            reader.next += 1;
        }
    }
    found
}

/// The calls of one name that lie on a line, in whole or in part.
pub fn find_calls(
    file: &Arc<str>,
    source: &Arc<str>,
    name: &str,
    number: usize,
) -> Vec<SourceNode> {
    let (mut reader, mut found) = (Reader::new(file, source, 0..source.len()), Vec::new());
    while let Some(token) = reader.peek(0) {
        let mut call = (token == Ident(name)).then(|| reader.begin());
        reader.next += 1;
        if let Some(call) = &mut call
            && let Some((brackets, arguments)) = reader.arguments()
            && (call.line_number()..=line_of(source, brackets.end)).contains(&number)
        {
            (call.range.end, call.brackets, call.arguments) =
                (brackets.end, Some(brackets), arguments);
            found.push(call.clone());
        }
    }
    found
}

struct Reader<'s> {
    file: &'s Arc<str>,
    source: &'s Arc<str>,
    tokens: Vec<(Token<'s>, Range<usize>)>,
    next: usize,
}

impl<'s> Reader<'s> {
    fn new(file: &'s Arc<str>, source: &'s Arc<str>, range: Range<usize>) -> Reader<'s> {
        let all = raw_tokens(&source[range.clone()]).filter(|token| token.0 != Comment);
        let tokens = all.map(|(token, at)| (token, range.start + at.start..range.start + at.end));
        Reader { file, source, tokens: tokens.collect(), next: 0 }
    }

    fn peek(&self, ahead: usize) -> Option<Token<'s>> {
        self.tokens.get(self.next + ahead).map(|token| token.0)
    }

    fn take(&mut self, fits: impl Fn(Token) -> bool) -> Option<Range<usize>> {
        let (_, range) = self.tokens.get(self.next).filter(|token| fits(token.0))?;
        self.next += 1;
        Some(range.clone())
    }

    fn sign(&mut self, sign: &str) -> Option<Range<usize>> {
        self.take(|token| token == Punct(sign))
    }

    fn skip_line_ends(&mut self) {
        while self.take(|token| token == Newline).is_some() {}
    }

    /// A line of just the word that is next.
    fn begin(&self) -> SourceNode {
        let (file, source, word) =
            (self.file.clone(), self.source.clone(), self.tokens[self.next].1.clone());
        let (label, base, brackets, arguments, value, braces, children) = Default::default();
        SourceNode {
            file,
            source,
            range: word.clone(),
            first_word: word,
            label,
            base,
            brackets,
            arguments,
            value,
            braces,
            children,
        }
    }

    fn line(&mut self, depth: usize) -> Option<SourceNode> {
        let mut line = matches!(self.peek(0), Some(Ident(_))).then(|| self.begin())?;
        self.next += 1;
        line.label = self.take(|token| matches!(token, Ident(_) | Number(_) | Str(_)));
        line.base = self.sign(":").and_then(|_| self.take(|token| matches!(token, Ident(_))));
        if let Some((brackets, arguments)) = self.arguments() {
            (line.brackets, line.arguments) = (Some(brackets), arguments);
        }
        if self.sign("=").is_some() {
            self.skip_line_ends();
            line.value = self.take(|token| matches!(token, Str(_)));
        }
        let header_end = self.next;
        self.skip_line_ends();
        match self.sign("{").filter(|_| depth < DEPTH) {
            None => self.next = header_end,
            Some(open) => {
                while self.peek(0).is_some_and(|token| token != Punct("}")) {
                    match self.line(depth + 1) {
                        Some(child) => line.children.push(child),
                        None => self.next += 1,
                    }
                }
                line.braces = self.sign("}").map(|close| open.start..close.end);
            }
        }
        line.range.end = self.tokens[self.next - 1].1.end;
        Some(line)
    }

    fn arguments(&mut self) -> Option<(Range<usize>, Vec<Argument>)> {
        let (open, mut arguments) = (self.sign("(")?, Vec::new());
        loop {
            while self.take(|token| matches!(token, Newline | Punct(","))).is_some() {}
            if let Some(close) = self.sign(")") {
                return Some((open.start..close.end, arguments));
            }
            let is_named = self.peek(1) == Some(Punct(":"));
            let name = self.take(|_| is_named).inspect(|_| self.next += 1);
            self.skip_line_ends();
            let (mut value, mut depth) = (self.tokens.get(self.next)?.1.clone(), 0);
            while let token = self.peek(0)?
                && (depth > 0 || !matches!(token, Punct("," | ")")))
            {
                depth += i32::from(matches!(token, Punct("(" | "[")))
                    - i32::from(matches!(token, Punct(")" | "]")));
                let range = self.take(|_| true)?;
                value.end = if token == Newline { value.end } else { range.end };
            }
            arguments.push(Argument { name, value });
        }
    }
}
