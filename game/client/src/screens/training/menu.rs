//! The rows that training adds to the pause menu.
//!
//! DI is directional influence, which is how the dummy steers a launch with the stick.

use passframe_cpu::LEVELS;
use passframe_session::training::{DiMode, DummyBehaviour, PING_CHOICES_MS};

use super::TrainingScreen;
use super::trials::TrialsScreen;
use crate::context::GameContext;
use crate::input::UiCommand;
use crate::ui::{MenuAction, Row, Transition};

const DUMMY_PERCENT_STEP: u16 = 5;
const MAX_DUMMY_PERCENT: u16 = 300;
const DI_MODES: [DiMode; 4] = [DiMode::None, DiMode::In, DiMode::Away, DiMode::Random];
/// The choices of how many times slower the match runs. The list wraps, so pressing left from full
/// speed goes slower step by step.
const SLOWDOWNS: [u32; 4] = [1, 8, 4, 2];

#[derive(Clone, Copy)]
enum Item {
    Reset,
    Trials,
    DummyBehaviour,
    Di,
    DummyPercent,
    RecordDummy,
    Speed,
    SimulatedLag,
    Hitboxes,
    FrameMeter,
    InputHistory,
    Inspector,
}

const ITEMS: [Item; 12] = {
    use Item::*;
    [
        Reset,
        Trials,
        DummyBehaviour,
        Di,
        DummyPercent,
        RecordDummy,
        Speed,
        SimulatedLag,
        Hitboxes,
        FrameMeter,
        InputHistory,
        Inspector,
    ]
};

impl TrainingScreen {
    pub(super) fn pause_rows(&self, context: &GameContext) -> Vec<Row> {
        ITEMS.iter().map(|&item| self.row(context, item)).collect()
    }

    fn row(&self, context: &GameContext, item: Item) -> Row {
        let dummy = self.session.dummy_settings;
        match item {
            Item::Reset => Row::button("Reset"),
            Item::Trials => Row::button("Combo trials"),
            Item::DummyBehaviour => Row::selector("Dummy", behaviour_label(dummy.behaviour)),
            Item::Di => Row::selector("DI", di_label(dummy.di)),
            Item::DummyPercent => Row::selector("Dummy damage", format!("{}%", dummy.percent)),
            Item::RecordDummy => Row::button("Record dummy"),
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
        let dummy = &mut self.session.dummy_settings;
        match ITEMS[index] {
            Item::Reset => {
                self.reset();
                self.resume();
            }
            Item::Trials => {
                return Transition::push(TrialsScreen::new(&self.setup, self.devices.clone()));
            }
            Item::DummyBehaviour => dummy.behaviour = step.cycle(dummy.behaviour, &behaviours()),
            Item::Di => dummy.di = step.cycle(dummy.di, &DI_MODES),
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

fn di_label(di: DiMode) -> &'static str {
    match di {
        DiMode::None => "None",
        DiMode::In => "In",
        DiMode::Away => "Away",
        DiMode::Random => "Random",
    }
}

fn speed_label(slowdown: u32) -> String {
    if slowdown == 1 { "Normal".into() } else { format!("1/{slowdown}") }
}

fn lag_label(ping_ms: u32) -> String {
    if ping_ms == 0 { "Off".into() } else { format!("{ping_ms} ms ping") }
}
