//! Debug panels that list the nodes of entities' behaviour trees, coloured by their states.
//!
//! The panels are laid out in HUD space, which covers the window and has y down.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::bytecode::NodeState;
use passframe_runtime::{EntityView, Rect, WorldView};

use crate::canvas::{Canvas, TextStyle};
use crate::color::{Color, GOLD, INK, WHITE, WithAlpha, rgb};

const MAX_PANELS: usize = 3;
const MAX_ROWS: usize = 28;
/// Nodes that are deeper than this are indented no farther.
const MAX_INDENT_LEVELS: usize = 12;

// These sizes are in HUD space.
const PANEL_WIDTH: f32 = 250.0;
const PANEL_PITCH: f32 = 272.0;
const PANEL_TOP: f32 = 110.0;
const ROW_HEIGHT: f32 = 16.0;

/// Draws a panel for each of the visible entities that are nearest to the first player, from the
/// right edge inward. The canvas must be in HUD space.
pub(crate) fn draw_behaviour_trees(
    canvas: &mut Canvas,
    view: WorldView,
    hud_size: Vec2,
    stage_to_hud: Affine2,
) {
    let screen = Rect { min: Vec2::ZERO, max: hud_size };
    let mut entities: Vec<_> = view
        .entities()
        .filter(has_started_tree)
        .filter(|entity| screen.contains(stage_to_hud.transform_point2(entity.position())))
        .collect();
    let player_position = view.fighters().next().map_or(Vec2::ZERO, |fighter| fighter.position());
    let distance = |entity: &EntityView| entity.position().distance(player_position);
    entities.sort_by(|a, b| distance(a).total_cmp(&distance(b)));

    for (column, entity) in (1_u8..).zip(entities).take(MAX_PANELS) {
        let Some(nodes) = entity.tree_nodes() else { continue };
        let nodes: Vec<_> = nodes.take(MAX_ROWS).collect();
        let top_left = vec2(hud_size.x - PANEL_PITCH * f32::from(column), PANEL_TOP);
        let bottom_right = top_left + vec2(PANEL_WIDTH, 22.0 + ROW_HEIGHT * nodes.len() as f32);

        let bottom_middle = bottom_right - vec2(PANEL_WIDTH / 2.0, 0.0);
        let entity_centre = stage_to_hud.transform_point2(entity.bounds().centre());
        canvas.line(bottom_middle, entity_centre, 0.8, WHITE.with_alpha(0.7));
        canvas.rectangle(top_left, bottom_right, 6.0, INK.with_alpha(0.8));

        let title = view.simulation.program().kind_name(entity.kind());
        let title_style = TextStyle::left(11.0, WHITE).bold_italic().max_width(240.0);
        canvas.text(title, top_left + vec2(2.0, 14.0), title_style);
        draw_nodes(canvas, &nodes, top_left);
    }
}

fn has_started_tree(entity: &EntityView) -> bool {
    let root = entity.tree_nodes().and_then(|mut nodes| nodes.next());
    root.is_some_and(|(_, state)| state != NodeState::Waiting)
}

/// Draws one row for each node. The leading spaces of a node's line give its depth.
fn draw_nodes(canvas: &mut Canvas, nodes: &[(&str, NodeState)], panel_top_left: Vec2) {
    // The descendants of a node that is not running keep stale states, so they are shown as waiting.
    let mut stopped_ancestor_depth = None;
    for (row, &(line, state)) in (0_u8..).zip(nodes) {
        let label = line.trim_start();
        let depth = line.len() - label.len();
        let is_stale = stopped_ancestor_depth.is_some_and(|ancestor_depth| depth > ancestor_depth);
        if !is_stale {
            stopped_ancestor_depth = (state != NodeState::Running).then_some(depth);
        }

        let color = state_color(if is_stale { NodeState::Waiting } else { state });
        let indent = 2.0 + 10.0 * depth.min(MAX_INDENT_LEVELS) as f32;
        let position = panel_top_left + vec2(indent, 34.0 + ROW_HEIGHT * f32::from(row));
        canvas.text(label, position, TextStyle::left(9.0, color).max_width(246.0 - indent));
    }
}

fn state_color(state: NodeState) -> Color {
    match state {
        NodeState::Running => GOLD,
        NodeState::Succeeded => rgb(0x7be39a),
        NodeState::Failed => rgb(0xff8a7a),
        NodeState::Waiting => rgb(0x9a93b8),
    }
}
