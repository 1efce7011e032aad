//! The workshop's colours, and the egui style that is made of them.

use egui::style::{ScrollStyle, Widgets};
use egui::{Color32, Context, TextStyle, Theme, Visuals, vec2};

pub(crate) const PANEL: Color32 = Color32::from_rgb(0x26, 0x21, 0x3a);
/// The background of text fields and timeline rows, and the outline of what is drawn over art.
pub(crate) const DARK: Color32 = Color32::from_rgb(0x1a, 0x16, 0x29);
/// The colour of separators, and the background of buttons and highlighted cells.
pub(crate) const BORDER: Color32 = Color32::from_rgb(0x3d, 0x36, 0x59);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xe6, 0xe1, 0xf5);
/// The colour of hints, of the labels of fields, and of whatever is inherited.
pub(crate) const FAINT: Color32 = Color32::from_rgb(0x9d, 0x94, 0xbd);
pub(crate) const GOLD: Color32 = Color32::from_rgb(0xff, 0xd4, 0x5c);
pub(crate) const RED: Color32 = Color32::from_rgb(0xff, 0x7a, 0x70);
pub(crate) const GREEN: Color32 = Color32::from_rgb(0x7b, 0xe0, 0x8e);
pub(crate) const BLUE: Color32 = Color32::from_rgb(0x7c, 0xc4, 0xff);
pub(crate) const VIOLET: Color32 = Color32::from_rgb(0xc9, 0xa6, 0xff);
const SELECTION: Color32 = Color32::from_rgb(0x5b, 0x48, 0xb0);

pub(crate) const PREVIOUS_ONION_SKIN_RGB: u32 = 0xd8203c;
pub(crate) const NEXT_ONION_SKIN_RGB: u32 = 0x1258e8;

/// The size of ordinary text, in points.
pub(crate) const FONT_SIZE: f32 = 13.0;
/// The size of headings and of the tabs' titles, in points.
pub(crate) const HEADING_FONT_SIZE: f32 = 14.0;

pub(crate) fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut(|style| {
        style.visuals = visuals();
        for text_style in [TextStyle::Body, TextStyle::Button] {
            if let Some(font) = style.text_styles.get_mut(&text_style) {
                font.size = FONT_SIZE;
            }
        }
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.scroll = ScrollStyle::solid();
        style.interaction.selectable_labels = false;
    });
}

fn visuals() -> Visuals {
    let mut visuals = Visuals {
        panel_fill: PANEL,
        window_fill: PANEL,
        extreme_bg_color: DARK,
        clip_rect_margin: 0.0,
        ..Visuals::dark()
    };
    visuals.selection.bg_fill = SELECTION;
    visuals.selection.stroke.color = Color32::WHITE;

    let Widgets { noninteractive, inactive, open, hovered, active } = &mut visuals.widgets;
    noninteractive.bg_stroke.color = BORDER;
    noninteractive.fg_stroke.color = TEXT;
    for (state, lightening) in [(inactive, 0.0), (open, 0.1), (hovered, 0.2), (active, 0.3)] {
        let fill = BORDER.lerp_to_gamma(FAINT, lightening);
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.fg_stroke.color = TEXT;
    }
    visuals
}
