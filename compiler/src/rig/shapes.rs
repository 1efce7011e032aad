//! The shapes that are drawn on a bone, or by a particle.

use glam::Vec2;
use passframe_runtime::rig::{Outline, Paint, Part};

use super::builder::{NodePart, RigBuilder};
use super::colors::GREY;
use super::parameters::{self, Parameters};
use super::settings::Settings;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::syntax::ast::RigNode;

pub(super) const SHAPE_KEYWORDS: [&str; 4] = ["capsule", "ellipse", "polygon", "sprite"];

/// How far a corner of a convex polygon may be on the wrong side of an edge, as a cross product. It
/// allows for rounding where corners are in line.
const CONVEXITY_TOLERANCE: f32 = 1e-3;

impl RigBuilder<'_> {
    /// Reads a node that starts with one of [`SHAPE_KEYWORDS`], and adds it to `parts` if it is
    /// valid.
    pub(super) fn add_shape(&mut self, node: &RigNode, parts: &mut Vec<Part>) {
        self.check_parts(node, &[NodePart::Arguments]);
        let part = match node.first_word.text.as_str() {
            "capsule" => self.read_vector_shape(node, parameters::CAPSULE, read_capsule),
            "ellipse" => self.read_vector_shape(node, parameters::ELLIPSE, read_ellipse),
            "polygon" => self.read_vector_shape(node, parameters::POLYGON, read_polygon),
            _ => self.read_sprite(node),
        };
        if let Some(part) = part {
            parts.push(part);
        }
    }

    /// Reads a shape that is not a sprite. Its style is checked even if its outline is invalid.
    fn read_vector_shape(
        &mut self,
        node: &RigNode,
        parameters: Parameters,
        read_outline: fn(&mut Settings) -> Option<Outline>,
    ) -> Option<Part> {
        let mut settings = Settings::new(self.context, node, parameters);
        let outline = read_outline(&mut settings);
        let layer = settings.layer().unwrap_or(0);
        let additive = settings.is_additive();
        // An inked shape has a line drawn round it.
        let inked = settings.bool("ink").unwrap_or(!self.is_particle && !additive);
        let shaded = settings.bool("shade").unwrap_or(inked);
        let color = settings.argument("color");
        if let Some(Outline::Polygon { points, .. }) = &outline
            && let Some(points_argument) = settings.argument("points")
            && !is_valid_polygon(points)
        {
            let message =
                format!("a polygon must be convex, with 3 to {} corners", limits::POLYGON_POINTS);
            let error = Diagnostic::new(Code::BadRig, points_argument.span, message).hint(
                "go round its corners in order, and build a shape with a dent from two polygons",
            );
            self.context.report(error);
        }
        let paint = match color {
            Some(color) => self.read_paint(color),
            None => Paint::Fixed(GREY),
        };
        Some(Part { outline: outline?, paint, layer, inked, shaded, additive })
    }

    /// Returns the children of a bone, a look or a burst. If there are too many, not counting
    /// looks, this reports that and returns only as many as the limit.
    pub(super) fn children_within_limit<'n>(&mut self, node: &'n RigNode) -> &'n [RigNode] {
        let limit = limits::PARTS_PER_BONE;
        let mut counted = node.children.iter().filter(|child| child.first_word.text != "look");
        if let Some(first_excess) = counted.nth(limit) {
            self.report_too_many(first_excess.first_word.span, limit, "shapes on one bone");
            return &node.children[..limit];
        }
        &node.children
    }
}

fn read_capsule(settings: &mut Settings) -> Option<Outline> {
    let radius = settings.non_negative("radius").unwrap_or(0.0);
    let from = settings.point("from").unwrap_or_default();
    let to = settings.point("to").unwrap_or_default();
    let end_radius = settings.non_negative("end_radius").unwrap_or(radius);
    Some(Outline::Capsule { from, to, radius, end_radius })
}

fn read_ellipse(settings: &mut Settings) -> Option<Outline> {
    let radii = settings.pair("radius")?.abs();
    let at = settings.point("at").unwrap_or_default();
    Some(Outline::Ellipse { at, radii })
}

fn read_polygon(settings: &mut Settings) -> Option<Outline> {
    let points = settings.points("points")?;
    let round = settings.non_negative("round").unwrap_or(0.0);
    Some(Outline::Polygon { points, round })
}

/// Whether a polygon has an allowed number of corners and is convex, in either winding order.
fn is_valid_polygon(corners: &[Vec2]) -> bool {
    if !(3..=limits::POLYGON_POINTS).contains(&corners.len()) {
        return false;
    }
    // In a convex polygon, every corner is on the same side of every edge.
    let mut has_corner_on_left = false;
    let mut has_corner_on_right = false;
    for (index, &start) in corners.iter().enumerate() {
        let end = corners[(index + 1) % corners.len()];
        for &corner in corners {
            let side = (end - start).perp_dot(corner - start);
            has_corner_on_left |= side > CONVEXITY_TOLERANCE;
            has_corner_on_right |= side < -CONVEXITY_TOLERANCE;
        }
    }
    !(has_corner_on_left && has_corner_on_right)
}
