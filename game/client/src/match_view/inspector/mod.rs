//! The inspector, which shows the state of one entity's script in training and in replays.
//!
//! It keeps only which entity is chosen, and reads the rest from the world that is drawn, so it follows
//! every step and rewind. `report` lists what is shown. Coordinates are in UI space, which is 1280 by 720
//! with y down.

mod report;

use glam::{Vec2, vec2};
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_runtime::{EntityView, Handle, WorldView};
use passframe_session::logs::RecentLogs;
use report::{Line, Report};

use crate::input::UiCommand;
use crate::ui::Step;
use crate::ui::hints::Hint;
use crate::ui::widgets::{MUTED, draw_panel};

const INSPECTOR_WIDTH: f32 = 360.0;
const PANEL_RIGHT: f32 = 1276.0;
const PADDING: f32 = 12.0;
const LINE_PITCH: f32 = 15.0;
const TEXT_SIZE: f32 = 9.5;
/// The lines that fit under the title.
const MAX_LINES: usize = 25;
/// A page has at least this many variables, even if the panel must grow.
const MIN_VARIABLES_PER_PAGE: usize = 6;

/// The choice of an entity to inspect. The default is none.
#[derive(Default)]
pub(crate) struct Inspector {
    subject: Option<Subject>,
    /// How often the page of variables has been turned. It wraps round the pages that there are.
    page: usize,
}

struct Subject {
    handle: Handle,
    /// The entity's title when it was chosen, to show once it has gone.
    title: String,
}

impl Inspector {
    pub(crate) fn is_open(&self) -> bool {
        self.subject.is_some()
    }

    /// Returns how much of the screen's right side the panel covers, in UI space.
    pub(crate) fn covered_width(&self) -> f32 {
        if self.is_open() { INSPECTOR_WIDTH } else { 0.0 }
    }

    /// Acts on a command, if it is one of the inspector's.
    pub(crate) fn handle_command(&mut self, view: WorldView, command: UiCommand) {
        match command {
            UiCommand::InspectNext => self.select(view, Step::Next),
            UiCommand::InspectPrevious => self.select(view, Step::Previous),
            UiCommand::NextInspectorPage => self.page += 1,
            _ => {}
        }
    }

    /// Goes through the players' fighters, their other entities, the level's entities, and then none.
    pub(crate) fn select(&mut self, view: WorldView, step: Step) {
        let is_fighter =
            |entity: &EntityView| view.fighters().any(|it| it.handle() == entity.handle());
        let mut entities: Vec<_> = view.entities().collect();
        entities.sort_by_key(|entity| (!is_fighter(entity), entity.player().is_none()));

        let handle = self.subject.as_ref().map(|subject| subject.handle);
        let current = entities.iter().position(|entity| Some(entity.handle()) == handle);
        // The index past the last entity closes the inspector.
        let index = step.cycle_index(current.unwrap_or(entities.len()), entities.len() + 1);
        self.subject = entities
            .get(index)
            .map(|&entity| Subject { handle: entity.handle(), title: report::title(view, entity) });
        self.page = 0;
    }

    pub(crate) fn hints(&self) -> &'static [Hint<'static>] {
        use UiCommand::{InspectNext, InspectPrevious, NextInspectorPage};
        if !self.is_open() {
            return &[(InspectNext, "Inspect")];
        }
        &[(InspectNext, "Next entity"), (InspectPrevious, "Previous"), (NextInspectorPage, "Page")]
    }

    /// Names the inspected entity, for a menu.
    pub(crate) fn label(&self) -> &str {
        self.subject.as_ref().map_or("Off", |subject| &subject.title)
    }

    /// Lists the lines of the panel, under the title.
    fn lines(&self, view: WorldView, logs: &RecentLogs, handle: Handle) -> Vec<Line> {
        let Report { state, variables, logs } = Report::new(view, logs, handle);
        let mut lines = state;
        if !variables.is_empty() {
            let free_lines = MAX_LINES.saturating_sub(lines.len() + logs.len() + 1);
            let pages: Vec<_> = variables.chunks(free_lines.max(MIN_VARIABLES_PER_PAGE)).collect();
            let page = self.page % pages.len();
            lines.push(Line::heading("Variables", format!("page {} of {}", page + 1, pages.len())));
            lines.extend_from_slice(pages[page]);
        }
        lines.extend(logs);
        lines
    }

    /// Draws the panel down from `top`, if the inspector is open. The canvas must be in UI space.
    pub(crate) fn draw(&self, canvas: &mut Canvas, view: WorldView, logs: &RecentLogs, top: f32) {
        let Some(subject) = &self.subject else { return };
        let lines = self.lines(view, logs, subject.handle);
        let top_left = vec2(PANEL_RIGHT - INSPECTOR_WIDTH, top);
        let height = 42.0 + LINE_PITCH * lines.len() as f32;
        draw_panel(canvas, top_left, vec2(INSPECTOR_WIDTH, height), INK.with_alpha(0.88));

        let entity = view.find(subject.handle);
        let title = entity.map_or(subject.title.clone(), |entity| report::title(view, entity));
        let title_style = TextStyle::left(13.0, WHITE).bold_italic().max_width(240.0);
        canvas.text(&title, top_left + vec2(PADDING, 24.0), title_style);
        let tick = format!("tick {}", view.world.tick());
        let tick_position = top_left + vec2(INSPECTOR_WIDTH - PADDING, 24.0);
        canvas.text(&tick, tick_position, TextStyle::right(TEXT_SIZE, MUTED));
        for (index, line) in lines.iter().enumerate() {
            draw_line(canvas, line, top_left + vec2(PADDING, 44.0 + LINE_PITCH * index as f32));
        }
    }

    /// Returns the entity to mark on the stage, if the inspector is open and it is there.
    pub(crate) fn entity<'a>(&self, view: WorldView<'a>) -> Option<EntityView<'a>> {
        view.find(self.subject.as_ref()?.handle)
    }
}

fn draw_line(canvas: &mut Canvas, line: &Line, left: Vec2) {
    let width = INSPECTOR_WIDTH - 2.0 * PADDING;
    let (name_color, value_color) = match line.style {
        report::Style::Heading => (GOLD, MUTED),
        report::Style::Normal => (WHITE, WHITE),
        report::Style::Faint => (MUTED, MUTED),
    };
    let name_width = canvas.text_width(&line.name, TEXT_SIZE).min(width / 2.0);
    canvas.text(&line.name, left, TextStyle::left(TEXT_SIZE, name_color).max_width(width / 2.0));
    let value_style =
        TextStyle::right(TEXT_SIZE, value_color).max_width(width - name_width - PADDING);
    canvas.text(&line.value, left + Vec2::X * width, value_style);
}
