//! What a GML expression can be worked out to.

use std::rc::Rc;

use crate::report::Place;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    /// A finite number. GML's `true` and `false` are 1 and 0.
    Number(f64),
    Text(Rc<str>),
    Array(Rc<[Value]>),
    /// The name of an attack or of one of its settings, such as `AT_JAB` or `HG_DAMAGE`.
    Key(Rc<str>),
    /// One of the character's own sprites.
    Sprite(Rc<str>),
    /// One of the character's own sounds.
    Sound(Rc<str>),
    /// A sprite or a sound that belongs to Rivals itself.
    Asset(Rc<str>),
    /// A hit effect that plays one of the character's own sprites for some ticks.
    HitEffect {
        sprite: Rc<str>,
        ticks: f64,
    },
    /// A value that depends on the match, or on code that could not be read.
    #[default]
    Unknown,
}

impl Value {
    pub(crate) fn from_number(number: f64) -> Value {
        if number.is_finite() { Value::Number(number) } else { Value::Unknown }
    }

    pub(crate) fn from_bool(is_true: bool) -> Value {
        Value::Number(is_true.into())
    }

    pub(crate) fn number(&self) -> Option<f64> {
        match self {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// Returns the value as a condition. In GML, a number is true if it is over a half.
    pub(crate) fn truth(&self) -> Option<bool> {
        self.number().map(|number| number > 0.5)
    }

    pub(crate) fn text(&self) -> Option<&Rc<str>> {
        match self {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// A value, with the line that set it.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) value: Value,
    pub(crate) place: Place,
}
