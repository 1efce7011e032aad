//! The panels around the viewport. All tabs use the same ones, so a resized panel keeps its size.

use std::ops::RangeInclusive;
use std::panic::Location;

use egui::{Align, Context, Layout, ScrollArea, SidePanel, TopBottomPanel, Ui};

/// The default width of the left panel in points, which is also its minimum.
pub(crate) const LEFT_PANEL_WIDTH: f32 = 190.0;
/// The default width of the right panel in points, which is also its minimum.
const RIGHT_PANEL_WIDTH: f32 = 320.0;
/// The default height of the bottom panel, in points.
const BOTTOM_PANEL_HEIGHT: f32 = 250.0;

pub(crate) fn left_panel(context: &Context, add_contents: impl FnOnce(&mut Ui)) {
    let panel = with_widths(SidePanel::left("left"), LEFT_PANEL_WIDTH..=400.0);
    panel.show(context, |ui| {
        ui.add_space(4.0);
        ui.with_layout(Layout::top_down_justified(Align::LEFT), add_contents);
    });
}

pub(crate) fn right_panel(context: &Context, add_contents: impl FnOnce(&mut Ui)) {
    let panel = with_widths(SidePanel::right("right"), RIGHT_PANEL_WIDTH..=600.0);
    panel.show(context, |ui| scroll_area(ui, add_contents));
}

/// Lets a panel be resized within a range, starting at the narrowest.
fn with_widths(panel: SidePanel, widths: RangeInclusive<f32>) -> SidePanel {
    panel.default_width(*widths.start()).width_range(widths)
}

pub(crate) fn bottom_panel(context: &Context, add_contents: impl FnOnce(&mut Ui)) {
    let panel = TopBottomPanel::bottom("bottom").resizable(true);
    panel.default_height(BOTTOM_PANEL_HEIGHT).min_height(120.0).show(context, |ui| {
        ui.add_space(4.0);
        add_contents(ui);
    });
}

/// Shows a vertical scroll area. Its id is the caller's location in the code, so each tab's list
/// keeps its own scroll position although the tabs share a panel.
#[track_caller]
pub(crate) fn scroll_area(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui)) {
    let caller = Location::caller();
    ScrollArea::vertical().id_salt(caller).auto_shrink(false).show(ui, add_contents);
}
