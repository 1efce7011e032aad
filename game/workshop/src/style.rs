//! The workshop's colours, and the few controls that all its tabs share.

use egui::{Color32, Context, Key, RichText, TextEdit, TextStyle, Ui, Visuals, vec2};

pub(super) const PANEL: Color32 = Color32::from_rgb(0x26, 0x21, 0x3a);
pub(super) const WELL: Color32 = Color32::from_rgb(0x1a, 0x16, 0x29);
pub(super) const RULE: Color32 = Color32::from_rgb(0x3d, 0x36, 0x59);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xe6, 0xe1, 0xf5);
pub(super) const FAINT: Color32 = Color32::from_rgb(0x9d, 0x94, 0xbd);
pub(super) const GOLD: Color32 = Color32::from_rgb(0xff, 0xd4, 0x5c);
pub(super) const RED: Color32 = Color32::from_rgb(0xff, 0x7a, 0x70);
pub(super) const GREEN: Color32 = Color32::from_rgb(0x7b, 0xe0, 0x8e);
pub(super) const BLUE: Color32 = Color32::from_rgb(0x7c, 0xc4, 0xff);

/// In points.
pub(super) const LEFT: f32 = 190.0;
pub(super) const RIGHT: f32 = 320.0;
pub(super) const BOTTOM: f32 = 250.0;

pub(super) fn dress(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        style.visuals = Visuals {
            panel_fill: PANEL,
            window_fill: PANEL,
            extreme_bg_color: WELL,
            ..Visuals::dark()
        };
        let widgets = &mut style.visuals.widgets;
        widgets.noninteractive.bg_stroke.color = RULE;
        for (state, lift) in [
            (&mut widgets.inactive, 0.0),
            (&mut widgets.open, 0.1),
            (&mut widgets.hovered, 0.2),
            (&mut widgets.active, 0.3),
        ] {
            (state.bg_fill, state.weak_bg_fill) =
                (RULE.lerp_to_gamma(FAINT, lift), RULE.lerp_to_gamma(FAINT, lift));
            state.fg_stroke.color = TEXT;
        }
        widgets.noninteractive.fg_stroke.color = TEXT;
        style.visuals.selection.bg_fill = Color32::from_rgb(0x5b, 0x48, 0xb0);
        style.visuals.selection.stroke.color = Color32::WHITE;
        style.text_styles.entry(TextStyle::Body).and_modify(|font| font.size = 13.0);
        style.text_styles.entry(TextStyle::Button).and_modify(|font| font.size = 13.0);
        style.visuals.clip_rect_margin = 0.0;
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
    });
}

pub(super) fn left_panel(context: &Context, fill: impl FnOnce(&mut Ui)) {
    egui::SidePanel::left("left").default_width(LEFT).width_range(LEFT..=400.0).show(
        context,
        |ui| {
            ui.add_space(4.0);
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), fill);
        },
    );
}

pub(super) fn right_panel(context: &Context, fill: impl FnOnce(&mut Ui)) {
    egui::SidePanel::right("right").default_width(RIGHT).width_range(RIGHT..=600.0).show(
        context,
        |ui| {
            scrolling(ui, fill);
        },
    );
}

pub(super) fn bottom_panel(context: &Context, fill: impl FnOnce(&mut Ui)) {
    let panel = egui::TopBottomPanel::bottom("bottom").resizable(true);
    panel.default_height(BOTTOM).min_height(120.0).show(context, |ui| {
        ui.add_space(4.0);
        fill(ui);
    });
}

#[track_caller]
pub(super) fn scrolling(ui: &mut Ui, fill: impl FnOnce(&mut Ui)) {
    // The tabs share their panels, but each list keeps its own place.
    let list = std::panic::Location::caller();
    egui::ScrollArea::vertical().id_salt(list).auto_shrink(false).show(ui, fill);
}

pub(super) fn heading(ui: &mut Ui, text: impl Into<String>) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).color(GOLD).size(14.0));
}

pub(super) fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.vertical(|ui| ui.add(egui::Label::new(RichText::new(text).color(FAINT)).wrap()));
}

/// A row of a list, which is faint if the thing is inherited. True if it has been clicked.
pub(super) fn item(ui: &mut Ui, name: &str, is_chosen: bool, is_own: bool) -> bool {
    let text = RichText::new(name).color(if is_own || is_chosen { TEXT } else { FAINT });
    let row = ui.selectable_label(is_chosen, text);
    // Each newly chosen row is brought into view once.
    let shown = ui.id().with("shown");
    if is_chosen && ui.data(|data| data.get_temp::<String>(shown)).as_deref() != Some(name) {
        ui.data_mut(|data| data.insert_temp(shown, name.to_owned()));
        row.scroll_to_me(None);
    }
    row.clicked()
}

/// Gives the option that has just been picked.
pub(super) fn choose(
    ui: &mut Ui,
    id: impl std::hash::Hash,
    now: &str,
    options: &[String],
) -> Option<String> {
    let menu = egui::ComboBox::from_id_salt(id).selected_text(now).width(0.0).height(400.0);
    let picked = menu.show_ui(ui, |ui| {
        let clicked =
            options.iter().filter(|option| ui.selectable_label(*option == now, *option).clicked());
        clicked.fold(None, |_, option| Some(option.clone()))
    });
    picked.inner.flatten().filter(|option| option != now)
}

/// A box to type in, inside a menu. It gives its text when Enter is pressed.
pub(super) fn typed(ui: &mut Ui, start: &str) -> Option<String> {
    let (id, pass) = (ui.id().with("typed"), ui.ctx().cumulative_pass_nr());
    let kept = ui.data(|data| data.get_temp::<(u64, String)>(id)).filter(|kept| kept.0 + 1 >= pass);
    let (is_new, mut text) = (kept.is_none(), kept.map_or(start.into(), |kept| kept.1));
    let mut field = TextEdit::singleline(&mut text)
        .desired_width(200.0)
        .hint_text("Type a name, then Enter")
        .show(ui);
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
    if is_new || !field.response.has_focus() && !is_entered {
        field.response.request_focus();
        let ends = [0, start.chars().count()].map(egui::text::CCursor::new);
        field.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
        field.state.store(ui.ctx(), field.response.id);
    }
    ui.data_mut(|data| data.insert_temp(id, (pass, text.clone())));
    is_entered.then(|| {
        ui.close_menu();
        text.trim().into()
    })
}

/// A button that asks for a name.
pub(super) fn ask_name(ui: &mut Ui, button: &str, start: &str) -> Option<String> {
    ui.menu_button(button, |ui| typed(ui, start)).inner.flatten()
}

/// A button that offers some options.
pub(super) fn offer<T: AsRef<str> + Clone>(ui: &mut Ui, button: &str, options: &[T]) -> Option<T> {
    let menu = ui.add_enabled_ui(!options.is_empty(), |ui| {
        ui.menu_button(button, |ui| {
            let list = egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
                options
                    .iter()
                    .filter(|option| ui.button(option.as_ref()).clicked())
                    .fold(None, |_, it| Some(it))
            });
            list.inner.inspect(|_| ui.close_menu()).cloned()
        })
    });
    menu.inner.inner.flatten()
}
