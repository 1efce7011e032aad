//! [`SourceNode`], a line of a rig or a call in code, and the methods that read one.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;

use super::{ValueToken, value_tokens};

/// A rig, a particle, a line inside one, or a call in code, with the byte range of each part.
///
/// The parts are `first_word label: base(arguments) = value { children }`, and all but the first
/// word are optional. A call has only a first word and arguments.
///
/// Methods that take `parameters` use those names, in order, to name the positional arguments. A
/// trailing `?`, which marks a parameter as optional, is ignored.
#[derive(Clone, Debug)]
pub struct SourceNode {
    /// The name of the node's file.
    pub file: Arc<str>,
    /// The whole text of the file when the node was found. Every range is an index into this.
    pub source: Arc<str>,
    /// The range of the whole node, with its children.
    pub range: Range<usize>,
    pub(super) first_word: Range<usize>,
    pub label: Option<Range<usize>>,
    pub(super) base: Option<Range<usize>>,
    /// The range from the `(` to the `)`, with both.
    pub(super) parentheses: Option<Range<usize>>,
    pub arguments: Vec<Argument>,
    /// The range of the value after `=`.
    pub value: Option<Range<usize>>,
    /// The range from the `{` to the `}`, with both.
    pub(super) braces: Option<Range<usize>>,
    pub children: Vec<SourceNode>,
}

/// The byte ranges of one argument of a [`SourceNode`].
#[derive(Clone, Debug)]
pub struct Argument {
    pub(super) name: Option<Range<usize>>,
    pub value: Range<usize>,
    /// The ranges of `x` and `y`, if the value is written as `(x, y)`.
    pub(super) components: Option<[Range<usize>; 2]>,
}

impl Argument {
    /// Returns the offset of the argument's name, or of its value if it is positional.
    pub(super) fn start(&self) -> usize {
        self.name.as_ref().unwrap_or(&self.value).start
    }
}

impl SourceNode {
    pub fn text(&self, range: &Range<usize>) -> &str {
        &self.source[range.clone()]
    }

    pub fn first_word(&self) -> &str {
        self.text(&self.first_word)
    }

    /// Returns the label without any quotes, or the first word if there is no label.
    pub fn name(&self) -> &str {
        self.text(self.label.as_ref().unwrap_or(&self.first_word)).trim_matches('"')
    }

    pub fn base(&self) -> Option<&str> {
        self.base.as_ref().map(|base| self.text(base))
    }

    /// Returns the line on which the node starts, counting from 1.
    pub fn line_number(&self) -> usize {
        let before = self.source[..self.range.start].replace("\r\n", "\n");
        1 + before.matches(['\n', '\r']).count()
    }

    pub fn child(&self, first_word: &str, name: &str) -> Option<&SourceNode> {
        self.children.iter().find(|child| child.first_word() == first_word && child.name() == name)
    }

    /// Lists each argument with its name. A positional argument with no parameter has an empty name.
    pub fn named_arguments<'a>(
        &'a self,
        parameters: &'a [&str],
    ) -> impl Iterator<Item = (&'a str, &'a Argument)> {
        self.arguments.iter().enumerate().map(move |(index, argument)| {
            let name = match &argument.name {
                Some(name) => self.text(name),
                None => parameters.get(index).map_or("", |name| name.trim_end_matches('?')),
            };
            (name, argument)
        })
    }

    pub(super) fn argument_index(&self, parameters: &[&str], name: &str) -> Option<usize> {
        self.named_arguments(parameters).position(|(argument_name, _)| argument_name == name)
    }

    pub fn argument(&self, parameters: &[&str], name: &str) -> Option<&Argument> {
        self.arguments.get(self.argument_index(parameters, name)?)
    }

    /// Returns the source of an argument's value.
    pub fn argument_text(&self, parameters: &[&str], name: &str) -> Option<&str> {
        self.argument(parameters, name).map(|argument| self.text(&argument.value))
    }

    /// Takes the value of one of this node's arguments, and returns the ranges of `x` and `y` if it
    /// is written as `(x, y)`.
    pub fn vec_components(&self, value: &Range<usize>) -> Option<[Range<usize>; 2]> {
        self.arguments.iter().find(|argument| argument.value == *value)?.components.clone()
    }

    /// Returns the number that a value is written as, if it is a single literal.
    pub fn number_literal(&self, value: &Range<usize>) -> Option<f32> {
        match value_tokens(&self.source, value.clone())[..] {
            [(ValueToken::Number(number), _)] => Some(number),
            _ => None,
        }
    }

    /// Lists each `(x, y)` of two number literals inside a value, with its range.
    pub fn point_literals(&self, value: &Range<usize>) -> Vec<(Vec2, Range<usize>)> {
        use ValueToken::{Number, Punct};
        let mut points = Vec::new();
        for tokens in value_tokens(&self.source, value.clone()).windows(5) {
            if let [
                (Punct("("), open),
                (Number(x), _),
                (Punct(","), _),
                (Number(y), _),
                (Punct(")"), close),
            ] = tokens
            {
                points.push((Vec2::new(*x, *y), open.start..close.end));
            }
        }
        points
    }
}
