//! What is drawn on a bone, or by a particle.

use glam::Vec2;
use passframe_runtime::rig::{Outline, Paint, Part};

use super::colors::GREY;
use super::parameters;
use super::settings::Settings;
use super::{Builder, Has};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::syntax::ast::RigNode;

pub(super) const SHAPES: [&str; 4] = ["capsule", "ellipse", "polygon", "sprite"];

impl Builder<'_> {
    /// A line that starts with one of [`SHAPES`]. `inked` is whether it is, unless it says.
    pub(super) fn part(&mut self, node: &RigNode, inked: bool) -> Option<Part> {
        self.allow(node, &[Has::Arguments]);
        let parameters = match &node.first_word.text[..] {
            "capsule" => parameters::CAPSULE,
            "ellipse" => parameters::ELLIPSE,
            "polygon" => parameters::POLYGON,
            _ => return self.sprite(node),
        };
        let mut settings = Settings::new(self.context, node, parameters);
        let outline = match &node.first_word.text[..] {
            "capsule" => {
                let radius = settings.size("radius").unwrap_or(0.0);
                let [from, to] = ["from", "to"].map(|end| settings.point(end).unwrap_or_default());
                let end_radius = settings.size("end_radius").unwrap_or(radius);
                Some(Outline::Capsule { from, to, radius, end_radius })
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
        let (layer, additive) = (settings.layer().unwrap_or(0), settings.is_additive());
        let inked = settings.switch("ink").unwrap_or(inked && !additive);
        let shaded = settings.switch("shade").unwrap_or(inked);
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
        let paint = paint.map_or(Paint::Fixed(GREY), |paint| self.paint(paint));
        Some(Part { outline: outline?, paint, layer, inked, shaded, additive })
    }

    /// The lines of a block, unless there are too many.
    pub(super) fn within_limit<'n>(&mut self, lines: &'n [RigNode]) -> &'n [RigNode] {
        let most = limits::PARTS_PER_BONE;
        if let Some(extra) = lines.iter().filter(|line| line.first_word.text != "look").nth(most) {
            self.context.report(Diagnostic::too_many(
                extra.first_word.span,
                most,
                "shapes on one bone",
            ));
            return &lines[..most];
        }
        lines
    }
}

fn is_drawable(points: &[Vec2]) -> bool {
    const SLACK: f32 = 1e-3;
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    let sides =
        edges.flat_map(|(&a, &b)| points.iter().map(move |&corner| (b - a).perp_dot(corner - a)));
    (3..=limits::POLYGON_POINTS).contains(&points.len())
        && (sides.clone().all(|side| side >= -SLACK) || sides.clone().all(|side| side <= SLACK))
}
