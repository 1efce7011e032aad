//! The debug view of what entities are thinking: their ways and their behaviour trees.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::bytecode::NodeState;
use passframe_runtime::pathfinding::Traversal;
use passframe_runtime::{EntityView, Rect, WorldView};

use super::color::{GOLD, INK, WHITE, rgb};
use super::{Canvas, TextStyle};

/// Trees that are shown at once, and lines of each.
const TREES: usize = 3;
const LINES: usize = 28;

/// On the stage. A walk or a flight is a white line, and any other stretch a gold arc.
pub(super) fn ways(canvas: &mut Canvas, now: WorldView) {
    for stretch in now.entities().flat_map(|entity| entity.path()) {
        let (from, to) = (stretch.from + Vec2::Y * 3.0, stretch.to + Vec2::Y * 3.0);
        let color = if matches!(stretch.traversal, Traversal::Walk | Traversal::Fly) {
            WHITE
        } else {
            GOLD
        };
        let lift = match stretch.traversal {
            Traversal::Jump => 90.0 + (to.y - from.y).abs(),
            Traversal::Fall => from.y - to.y,
            _ => 0.0,
        };
        let at = |step: u8| {
            from.lerp(to, f32::from(step) / 10.0)
                + Vec2::Y * lift * f32::from(step * (10 - step)) / 100.0
        };
        (0..10).for_each(|step| canvas.line(at(step), at(step + 1), 0.7, color));
        canvas.circle(to, 2.0, color);
    }
}

/// On the page, for the entities that are nearest to the first player. The running branch is gold.
pub(super) fn trees(canvas: &mut Canvas, page: Vec2, now: WorldView, stage_to_page: Affine2) {
    let player = now.fighters().next().map_or(Vec2::ZERO, |fighter| fighter.position());
    let is_shown = |entity: &EntityView| {
        let has_begun = entity
            .tree_nodes()
            .and_then(|mut nodes| nodes.next())
            .is_some_and(|root| root.1 != NodeState::Waiting);
        has_begun
            && Rect { min: Vec2::ZERO, max: page }
                .contains(stage_to_page.transform_point2(entity.position()))
    };
    let mut thinkers: Vec<_> = now
        .entities()
        .filter(is_shown)
        .filter_map(|entity| Some((entity, entity.tree_nodes()?)))
        .collect();
    thinkers.sort_by(|a, b| {
        a.0.position().distance(player).total_cmp(&b.0.position().distance(player))
    });
    for (column, (entity, nodes)) in (1_u8..).zip(thinkers.into_iter().take(TREES)) {
        let (nodes, corner) = (
            nodes.take(LINES).collect::<Vec<_>>(),
            vec2(page.x - 272.0 * f32::from(column), 110.0),
        );
        let bottom = corner + vec2(250.0, 22.0 + 16.0 * nodes.len() as f32);
        canvas.line(
            bottom - vec2(125.0, 0.0),
            stage_to_page.transform_point2(entity.bounds().centre()),
            0.8,
            WHITE.with_w(0.7),
        );
        canvas.rectangle(corner, bottom, 6.0, INK.with_w(0.8));
        canvas.text(
            now.simulation.program().kind_name(entity.kind()),
            corner + vec2(2.0, 14.0),
            TextStyle::left(11.0, WHITE).bold_italic().max_width(240.0),
        );
        // A node under one that is not running still has the state that it was left with.
        let mut stale_below = usize::MAX;
        for (row, (line, state)) in (0_u8..).zip(nodes) {
            let depth = line.len() - line.trim_start().len();
            let color = match if depth > stale_below { NodeState::Waiting } else { state } {
                NodeState::Running => GOLD,
                NodeState::Succeeded => rgb(0x7be39a),
                NodeState::Failed => rgb(0xff8a7a),
                NodeState::Waiting => rgb(0x9a93b8),
            };
            if depth <= stale_below {
                stale_below = if state == NodeState::Running { usize::MAX } else { depth };
            }
            let indent = 2.0 + 10.0 * depth.min(12) as f32;
            canvas.text(
                line.trim_start(),
                corner + vec2(indent, 34.0 + 16.0 * f32::from(row)),
                TextStyle::left(9.0, color).max_width(246.0 - indent),
            );
        }
    }
}
