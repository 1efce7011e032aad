//! Colours, bones, and the shapes on them.

use glam::Vec2;
use passframe_runtime::rig::{BoneSource, Hurtbox, Outline, Part};

use super::settings::Settings;
use super::{Builder, Has};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::syntax::ast::{Expr, ExprKind, Name, Node};

#[derive(Clone, Copy, Debug)]
pub(super) struct Color {
    rgb: [u8; 3],
    team: bool,
}

const GREY: Color = Color { rgb: [0xc8; 3], team: false };

#[derive(Clone, Debug)]
pub(super) struct Bone {
    pub(super) name: String,
    /// Each with the name of its colour, so that an heir can paint it again.
    parts: Vec<(Part, Option<String>)>,
}

impl Bone {
    pub(super) fn new(name: &str) -> Bone {
        Bone { name: name.into(), parts: Vec::new() }
    }
}

const SHAPES: [(&str, &[&str]); 4] = [
    ("capsule", &["to", "radius", "from?", "end_radius?"]),
    ("ellipse", &["radius", "at?"]),
    ("polygon", &["points", "round?"]),
    ("hurtbox", &["radius", "from?", "to?"]),
];

impl Builder<'_> {
    pub(super) fn color(&mut self, node: &Node) {
        self.allow(node, &[Has::Label, Has::Arguments, Has::Value]);
        let team = Settings::new(self.context, node, &["team?"]).switch("team").unwrap_or(false);
        let Some(name) = self.declared(node) else { return };
        let missing = Expr { kind: ExprKind::None, span: name.span };
        let rgb = self.rgb(node.value.as_ref().unwrap_or(&missing));
        self.rig.colors.insert(name.text, Color { rgb, team });
    }

    fn rgb(&mut self, value: &Expr) -> [u8; 3] {
        if let ExprKind::Text(text) = &value.kind
            && let Some(digits) =
                text.strip_prefix('#').filter(|d| d.len() == 6 && !d.starts_with('+'))
            && let Ok(number) = u32::from_str_radix(digits, 16)
        {
            let [_, red, green, blue] = number.to_be_bytes();
            return [red, green, blue];
        }
        let error = Diagnostic::new(
            Code::BadRig,
            value.span,
            "a colour is six hex digits after a `#`, in quotes",
        );
        self.context.report(error.hint("for instance: color gold = \"#f2b632\""));
        GREY.rgb
    }

    pub(super) fn bone_index(&mut self, name: &Name, otherwise: &str) -> Option<usize> {
        let index = self.rig.bone_names().position(|bone| bone == name.text);
        if index.is_none() {
            self.missing("bone", name, |rig| rig.bone_names().collect(), otherwise);
        }
        index
    }

    pub(super) fn bone(&mut self, node: &Node) {
        self.allow(node, &[Has::Label, Has::Arguments, Has::Children]);
        let Some(name) = self.declared(node) else { return };
        let mut settings = Settings::new(self.context, node, &["parent?", "at?", "angle?"]);
        let (parent, at, angle) =
            (settings.word("parent"), settings.point("at"), settings.number("angle"));
        let parent_index = parent.as_ref().and_then(|parent| {
            self.bone_index(parent, "a parent must be written before its children")
        });

        let index = self
            .rig
            .bone_names()
            .position(|bone| bone == name.text)
            .unwrap_or(self.rig.bones.len());
        if index == limits::BONES {
            self.rig.incomplete = true;
            return self.context.report(Diagnostic::too_many(
                name.span,
                limits::BONES,
                "bones in one rig",
            ));
        }
        self.rig.bones.extend((index == self.rig.bones.len()).then(|| Bone::new(&name.text)));
        if let Some(parent) = parent.as_ref().filter(|_| parent_index >= Some(index)) {
            let message = format!(
                "`{}` cannot hang from `{}`, which does not come before it",
                name.text, parent.text
            );
            self.context.report(
                Diagnostic::new(Code::BadRig, parent.span, message)
                    .hint("add a new bone there instead"),
            );
        }

        let (mut parts, mut hurtboxes) = (Vec::new(), Vec::new());
        for child in node.children.iter().take(limits::PARTS_PER_BONE) {
            match SHAPES.into_iter().find(|shape| shape.0 == child.word.text) {
                Some(("hurtbox", parameters)) => hurtboxes.push(self.hurtbox(child, parameters)),
                Some((_, parameters)) => parts.push(self.part(child, parameters)),
                None => self.unknown_word(child, "a bone", &SHAPES.map(|shape| shape.0)),
            }
        }
        if let Some(extra) = node.children.get(limits::PARTS_PER_BONE) {
            self.context.report(Diagnostic::too_many(
                extra.word.span,
                limits::PARTS_PER_BONE,
                "shapes on one bone",
            ));
        }
        let (parent, drawn) =
            (parent.map(|parent| parent.text), parts.iter().map(|part| part.0.clone()).collect());
        self.rig.source.bones.push(BoneSource {
            name: name.text,
            parent,
            at,
            angle,
            parts: drawn,
            hurtboxes,
        });
        if !parts.is_empty() {
            self.rig.bones[index].parts = parts;
        }
    }

    fn hurtbox(&mut self, node: &Node, parameters: &[&'static str]) -> Hurtbox {
        self.allow(node, &[Has::Arguments]);
        let mut settings = Settings::new(self.context, node, parameters);
        let from = settings.point("from").unwrap_or_default();
        Hurtbox {
            from,
            to: settings.point("to").unwrap_or(from),
            radius: settings.size("radius").unwrap_or(0.0),
        }
    }

    fn part(&mut self, node: &Node, parameters: &[&'static str]) -> (Part, Option<String>) {
        self.allow(node, &[Has::Arguments]);
        let mut settings = Settings::new(
            self.context,
            node,
            &[parameters, &["color?", "layer?", "ink?"]].concat(),
        );
        let outline = match &node.word.text[..] {
            "capsule" => {
                let radius = settings.size("radius").unwrap_or(0.0);
                let [from, to] = ["from", "to"].map(|end| settings.point(end).unwrap_or_default());
                Some(Outline::Capsule {
                    from,
                    to,
                    radius,
                    end_radius: settings.size("end_radius").unwrap_or(radius),
                })
            }
            "ellipse" => settings.pair("radius").map(|radii| Outline::Ellipse {
                at: settings.point("at").unwrap_or_default(),
                radii: radii.abs(),
            }),
            _ => settings.points("points").map(|points| Outline::Polygon {
                points,
                round: settings.size("round").unwrap_or(0.0),
            }),
        };
        let layer = settings.whole("layer", -limits::RIG_NUMBER, limits::RIG_NUMBER).unwrap_or(0);
        let inked = settings.switch("ink").unwrap_or(true);
        let (paint, corners) = (settings.written("color"), settings.written("points"));
        if let (Some(Outline::Polygon { points, .. }), Some(corners)) = (&outline, corners)
            && !is_drawable(points)
        {
            let message =
                format!("a polygon must be convex, with 3 to {} corners", limits::POLYGON_POINTS);
            let hint =
                "go round its corners in order, and build a shape with a dent from two polygons";
            self.context.report(Diagnostic::new(Code::BadRig, corners.span, message).hint(hint));
        }

        let (Color { rgb, team }, named) = paint.map_or((GREY, None), |paint| self.paint(paint));
        let outline = outline.unwrap_or(Outline::Ellipse { at: Vec2::ZERO, radii: Vec2::ZERO });
        (Part { outline, color: rgb, layer, inked, team }, named)
    }

    fn paint(&mut self, value: &Expr) -> (Color, Option<String>) {
        let ExprKind::Name(text) = &value.kind else {
            return (Color { rgb: self.rgb(value), team: false }, None);
        };
        let color = self.rig.colors.get(text).copied();
        if color.is_none() {
            let (name, hint) = (
                Name { text: text.clone(), span: value.span },
                format!("declare it: color {text} = \"#f2b632\""),
            );
            self.missing(
                "colour",
                &name,
                |rig| rig.colors.keys().map(String::as_str).collect(),
                &hint,
            );
        }
        (color.unwrap_or(GREY), Some(text.clone()))
    }

    /// Writes again each inherited bone that has a colour which this rig changes.
    pub(super) fn repaint(&mut self) {
        for bone in &mut self.rig.bones {
            let mut changed = false;
            for (part, name) in &mut bone.parts {
                if let Some(&Color { rgb, team }) =
                    name.as_ref().and_then(|name| self.rig.colors.get(name))
                {
                    changed |= (part.color, part.team) != (rgb, team);
                    (part.color, part.team) = (rgb, team);
                }
            }
            if changed {
                let (bones, parts) = (
                    &mut self.rig.source.bones,
                    bone.parts.iter().map(|part| part.0.clone()).collect(),
                );
                match bones.iter_mut().find(|written| written.name == bone.name) {
                    Some(written) => written.parts = parts,
                    None => bones.push(BoneSource {
                        name: bone.name.clone(),
                        parts,
                        ..BoneSource::default()
                    }),
                }
            }
        }
    }
}

/// Whether every corner lies on the same side of every edge.
fn is_drawable(points: &[Vec2]) -> bool {
    const SLACK: f32 = 1e-3;
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    let sides =
        edges.flat_map(|(&a, &b)| points.iter().map(move |&corner| (b - a).perp_dot(corner - a)));
    (3..=limits::POLYGON_POINTS).contains(&points.len())
        && (sides.clone().all(|side| side >= -SLACK) || sides.clone().all(|side| side <= SLACK))
}
