//! What the inspector knows about each kind of node: its parameters, the values that they start
//! with, and how their numbers are dragged.

use std::ops::RangeInclusive;

use passframe_compiler::editing::SourceNode;
use passframe_compiler::editing::parameters::{
    ANIMATION, BONE, BURST, CAPSULE, ELLIPSE, HURTBOX, KEY, MOTION, POLYGON, Parameters, SPRITE,
    SUBANIMATION,
};
use passframe_runtime::rig::PLAIN;

/// The colour that a `color` or a `tint` starts with, as a string literal.
pub(super) const WHITE_LITERAL: &str = "\"#ffffff\"";
/// The colour that a new shape or a new named colour starts with, as a string literal.
pub(crate) const NEW_COLOR_LITERAL: &str = "\"#f2b632\"";

/// Returns the parameters of a node in a rig or a particle. The list is empty for any other first
/// word, such as the name of a bone or a builtin.
pub(crate) fn parameters_of(keyword: &str) -> Parameters {
    match keyword {
        "bone" => BONE,
        "capsule" => CAPSULE,
        "ellipse" => ELLIPSE,
        "polygon" => POLYGON,
        "sprite" => SPRITE,
        "hurtbox" => HURTBOX,
        "animation" => ANIMATION,
        "subanimation" => SUBANIMATION,
        "key" => KEY,
        "burst" => BURST,
        "position" | "rotation" | "scale" | "offset" => MOTION,
        _ => &[],
    }
}

/// Lists the names of parameters, without the `?` that marks an optional one.
pub(crate) fn parameter_names<'p>(parameters: &[&'p str]) -> impl Iterator<Item = &'p str> {
    parameters.iter().map(|parameter| parameter.trim_end_matches('?'))
}

/// Lists the names of the parameters that a node has no argument for.
pub(crate) fn omitted_parameters<'p>(node: &SourceNode, parameters: &[&'p str]) -> Vec<&'p str> {
    parameter_names(parameters).filter(|name| node.argument(parameters, name).is_none()).collect()
}

/// Returns the source of the value that an argument starts with when it is added.
pub(crate) fn initial_value(keyword: &str, parameter: &str) -> &'static str {
    match (keyword, parameter) {
        ("position" | "offset", "start" | "velocity" | "acceleration") => "(0, 0)",
        ("scale", "start") => "1",
        (_, "at" | "from" | "to" | "move" | "origin") => "(0, 0)",
        (_, "scale" | "alpha" | "frame" | "time" | "speed" | "weight") => "1",
        (_, "count" | "end_radius") => "1",
        (_, "cell") => "(16, 16)",
        (_, "color" | "tint") => WHITE_LITERAL,
        (_, "ink" | "shade" | "visible") => "false",
        (_, "smooth" | "looping" | "follow") => "true",
        (_, "blend") => "add",
        (_, "ease") => "linear",
        (_, "look" | "palette") => PLAIN,
        (_, "prefix") => "art",
        (_, "hide") => "\"sketch\"",
        (_, "parent") => "root",
        (_, "bones") => "[root]",
        _ => "0",
    }
}

/// How a drag changes a number.
pub(super) struct DragSettings {
    /// A dragged number is rounded to a multiple of this.
    pub(super) step: f64,
    pub(super) range: RangeInclusive<f64>,
}

impl DragSettings {
    const FRACTION: DragSettings = DragSettings { step: 0.01, range: 0.0..=1.0 };

    fn at_least(min: f64, step: f64) -> DragSettings {
        DragSettings { step, range: min..=f64::INFINITY }
    }

    fn unbounded(step: f64) -> DragSettings {
        DragSettings::at_least(f64::NEG_INFINITY, step)
    }

    /// Chooses the settings for a number in an argument. `literal` is the number as it is written.
    pub(super) fn choose(keyword: &str, parameter: &str, literal: &str) -> DragSettings {
        // A node that is not in a rig or a particle is a call of a builtin.
        let is_art_node = !parameters_of(keyword).is_empty();
        match (keyword, parameter) {
            (_, "alpha" | "weight" | "drag") => DragSettings::FRACTION,
            (_, "fade") if is_art_node => DragSettings::FRACTION,
            (_, "frames" | "frame" | "count" | "cell") => DragSettings::at_least(1.0, 1.0),
            (_, "layer" | "turn" | "angle" | "skew") => DragSettings::unbounded(1.0),
            (_, "life" | "delay" | "time") => DragSettings::unbounded(1.0),
            ("rotation", _) => DragSettings::unbounded(0.5),
            (_, "acceleration") | ("scale", "velocity") => DragSettings::unbounded(0.002),
            ("scale", _) => DragSettings::unbounded(0.02),
            (_, "scale" | "velocity" | "speed" | "cycle") => DragSettings::unbounded(0.02),
            _ => {
                // A whole number in a call stays whole, since its parameter may be an `int`.
                let step = if is_art_node || literal.contains('.') { 0.1 } else { 1.0 };
                let min = if parameter.ends_with("radius") { 0.0 } else { f64::NEG_INFINITY };
                DragSettings::at_least(min, step)
            }
        }
    }
}
