//! The rows that training adds to the pause menu.
//!
//! The settings are on several pages, since they would not fit on one.

use passframe_cpu::LEVELS;
use passframe_session::training::defence::{Choice, Pick};
use passframe_session::training::{DummyBehaviour, PING_CHOICES_MS, POSITION_SLOTS};

use super::trials::TrialsScreen;
use super::{DUMMY_PORT, TrainingScreen};
use crate::context::GameContext;
use crate::input::UiCommand;
use crate::ui::{MenuAction, Row, Step, Transition};

const DUMMY_PERCENT_STEP: u16 = 5;
const MAX_DUMMY_PERCENT: u16 = 300;
/// The choices of how many times slower the match runs. The list wraps, so pressing left from full
/// speed goes slower step by step.
const SLOWDOWNS: [u32; 4] = [1, 8, 4, 2];

/// A group of settings. The menu shows the variants' names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Page {
    Dummy,
    Defence,
    Match,
    Display,
}

const PAGES: [Page; 4] = [Page::Dummy, Page::Defence, Page::Match, Page::Display];

#[derive(Clone, Copy)]
enum Item {
    Reset,
    Trials,
    Page,
    DummyBehaviour,
    DummyPercent,
    DummyFighter,
    RecordDummy,
    Di,
    Sdi,
    Tech,
    GetUp,
    Ledge,
    OutOfShield,
    ResetTo,
    SavePosition,
    Speed,
    SimulatedLag,
    Hitboxes,
    FrameMeter,
    InputHistory,
    Inspector,
}

impl TrainingScreen {
    fn items(&self) -> Vec<Item> {
        let settings: &[Item] = match self.page {
            Page::Dummy => {
                &[Item::DummyBehaviour, Item::DummyPercent, Item::DummyFighter, Item::RecordDummy]
            }
            Page::Defence => {
                &[Item::Di, Item::Sdi, Item::Tech, Item::GetUp, Item::Ledge, Item::OutOfShield]
            }
            Page::Match => &[Item::ResetTo, Item::SavePosition, Item::Speed, Item::SimulatedLag],
            Page::Display => {
                &[Item::Hitboxes, Item::FrameMeter, Item::InputHistory, Item::Inspector]
            }
        };
        [&[Item::Reset, Item::Trials, Item::Page], settings].concat()
    }

    pub(super) fn pause_rows(&self, context: &GameContext) -> Vec<Row> {
        self.items().into_iter().map(|item| self.row(context, item)).collect()
    }

    fn position_label(&self) -> String {
        match self.session.position_slot {
            None => "Start".into(),
            Some(slot) if self.session.has_position(slot) => format!("Position {}", slot + 1),
            Some(slot) => format!("{} (empty)", slot + 1),
        }
    }

    fn row(&self, context: &GameContext, item: Item) -> Row {
        let dummy = self.session.dummy_settings;
        match item {
            Item::Reset => Row::button("Reset"),
            Item::Trials => Row::button("Combo trials"),
            Item::Page => Row::selector("Settings", format!("{:?}", self.page)),
            Item::DummyBehaviour => Row::selector("Dummy", behaviour_label(dummy.behaviour)),
            Item::DummyPercent => Row::selector("Dummy damage", format!("{}%", dummy.percent)),
            Item::DummyFighter => {
                Row::button(format!("Change dummy ({})", self.setup.fighter_title(DUMMY_PORT)))
            }
            Item::RecordDummy => Row::button("Record dummy"),
            Item::Di => Row::selector("DI", dummy.defence.di.label()),
            Item::Sdi => Row::selector("SDI", dummy.defence.sdi.label()),
            Item::Tech => Row::selector("Tech", dummy.defence.tech.label()),
            Item::GetUp => Row::selector("Get-up", dummy.defence.get_up.label()),
            Item::Ledge => Row::selector("Ledge", dummy.defence.ledge.label()),
            Item::OutOfShield => {
                Row::selector("Out of shield", dummy.defence.out_of_shield.label())
            }
            Item::ResetTo => Row::selector("Reset to", self.position_label()),
            Item::SavePosition => Row::button("Save position"),
            Item::Speed => Row::selector("Speed", speed_label(self.slowdown)),
            Item::SimulatedLag => Row::selector("Simulated lag", lag_label(self.simulated_ping_ms)),
            Item::Hitboxes => Row::toggle("Hitboxes", context.render_options().hitboxes),
            Item::FrameMeter => Row::toggle("Frame meter", self.shows_frame_meter),
            Item::InputHistory => Row::toggle("Input display", self.shows_input_history),
            Item::Inspector => Row::selector("Inspector", self.inspector.label()),
        }
    }

    /// Acts on the row at an index in [`TrainingScreen::pause_rows`].
    pub(super) fn apply_pause_row(
        &mut self,
        context: &mut GameContext,
        index: usize,
        action: MenuAction,
    ) -> Transition {
        let step = action.step();
        // The next step makes a new lag simulator, with whatever is changed here.
        self.lag = None;
        let item = self.items()[index];
        let dummy = &mut self.session.dummy_settings;
        match item {
            Item::Reset => {
                self.reset();
                self.resume();
            }
            Item::Trials => {
                return Transition::push(TrialsScreen::new(&self.setup, self.devices.clone()));
            }
            Item::DummyBehaviour => dummy.behaviour = step.cycle(dummy.behaviour, &behaviours()),
            Item::Page => self.page = step.cycle(self.page, &PAGES),
            Item::DummyFighter => self.open_dummy_grid(context),
            Item::Di => step_pick(&mut dummy.defence.di, step),
            Item::Sdi => step_pick(&mut dummy.defence.sdi, step),
            Item::Tech => step_pick(&mut dummy.defence.tech, step),
            Item::GetUp => step_pick(&mut dummy.defence.get_up, step),
            Item::Ledge => step_pick(&mut dummy.defence.ledge, step),
            Item::OutOfShield => step_pick(&mut dummy.defence.out_of_shield, step),
            Item::ResetTo => {
                let slots: Vec<_> =
                    [None].into_iter().chain((0..POSITION_SLOTS).map(Some)).collect();
                self.session.position_slot = step.cycle(self.session.position_slot, &slots);
            }
            Item::SavePosition => {
                self.save_position(context);
                self.resume();
            }
            Item::DummyPercent => {
                let choices: Vec<_> =
                    (0..=MAX_DUMMY_PERCENT).step_by(DUMMY_PERCENT_STEP.into()).collect();
                dummy.percent = step.cycle(dummy.percent, &choices);
                self.session.apply_dummy_percent();
            }
            Item::RecordDummy => {
                self.session.start_recording();
                self.resume();
            }
            Item::Speed => self.slowdown = step.cycle(self.slowdown, &SLOWDOWNS),
            Item::SimulatedLag => {
                self.simulated_ping_ms = step.cycle(self.simulated_ping_ms, &PING_CHOICES_MS)
            }
            Item::Hitboxes => context.toggle_hitboxes(),
            Item::FrameMeter => self.shows_frame_meter = !self.shows_frame_meter,
            Item::InputHistory => self.shows_input_history = !self.shows_input_history,
            // A gamepad has no button for turning the page, so selecting the row does that.
            Item::Inspector if action == MenuAction::Confirm && self.inspector.is_open() => {
                self.inspector.handle_command(self.session.view(), UiCommand::NextInspectorPage);
                self.resume();
            }
            Item::Inspector => self.inspector.select(self.session.view(), step),
        }
        Transition::Stay
    }
}

fn behaviours() -> Vec<DummyBehaviour> {
    use DummyBehaviour::{Cpu, Jump, Repeat, Shield, Stand};
    let mut behaviours = vec![Stand, Shield, Jump, Repeat];
    behaviours.extend(LEVELS.map(Cpu));
    behaviours
}

fn behaviour_label(behaviour: DummyBehaviour) -> String {
    match behaviour {
        DummyBehaviour::Stand => "Stand".into(),
        DummyBehaviour::Shield => "Shield".into(),
        DummyBehaviour::Jump => "Jump".into(),
        DummyBehaviour::Repeat => "Playback".into(),
        DummyBehaviour::Cpu(level) => format!("CPU {level}"),
    }
}

fn step_pick<T: Choice>(pick: &mut Pick<T>, step: Step) {
    *pick = step.cycle(*pick, &Pick::all());
}

fn speed_label(slowdown: u32) -> String {
    if slowdown == 1 { "Normal".into() } else { format!("1/{slowdown}") }
}

fn lag_label(ping_ms: u32) -> String {
    if ping_ms == 0 { "Off".into() } else { format!("{ping_ms} ms ping") }
}
