//! Stepping through this machine's stages in a lobby.

use passframe_net::OnlineSession;
use passframe_runtime::TICKS_PER_SECOND;
use passframe_session::StageEntry;

use crate::context::GameContext;
use crate::error::Result;
use crate::ui::Step;

/// How long a pick must rest on a stage before it is shared, so that stepping past one shares nothing.
const REST_TICKS: u32 = TICKS_PER_SECOND / 2;
/// How long the menu shows a pick rather than the lobby's stage, which takes a moment to follow.
const SHOWN_TICKS: u32 = 3 * TICKS_PER_SECOND;
pub(super) const RANDOM_TITLE: &str = "Random";

pub(super) struct StagePicker {
    stages: Vec<StageEntry>,
    pick: Option<Pick>,
}

struct Pick {
    /// The index of the stage. The one after the last stands for a random stage.
    index: usize,
    tick: u32,
    is_shared: bool,
}

impl StagePicker {
    pub(super) fn new(context: &GameContext) -> StagePicker {
        StagePicker { stages: context.content.stages.clone(), pick: None }
    }

    /// Adds a stage to the choices, unless it is among them.
    pub(super) fn offer(&mut self, stage: StageEntry) {
        let is_same =
            |listed: &StageEntry| listed.title == stage.title && listed.stage == stage.stage;
        if !self.stages.iter().any(is_same) {
            self.stages.push(stage);
        }
    }

    pub(super) fn is_pending(&self) -> bool {
        self.pick.as_ref().is_some_and(|pick| !pick.is_shared)
    }

    /// The title of the stage that has just been picked here, if one has.
    pub(super) fn picked_title(&self) -> Option<&str> {
        let stage = self.stages.get(self.pick.as_ref()?.index);
        Some(stage.map_or(RANDOM_TITLE, |stage| &stage.title))
    }

    /// Steps from the last pick, or else from the stage that has the title of the lobby's.
    pub(super) fn step(&mut self, context: &GameContext, lobby_title: &str, step: Step) {
        let random_index = self.stages.len();
        let lobby_index = self.stages.iter().position(|stage| stage.title == lobby_title);
        let current = self.pick.as_ref().map(|pick| pick.index).or(lobby_index);
        let index = step.cycle_index(current.unwrap_or(random_index), random_index + 1);
        self.pick = Some(Pick { index, tick: context.ticks, is_shared: false });
    }

    /// Shares a pick that has rested.
    pub(super) fn update(&mut self, context: &GameContext, session: &mut OnlineSession) -> Result {
        let age = |pick: &Pick| context.ticks - pick.tick;
        self.pick.take_if(|pick| pick.is_shared && age(pick) > SHOWN_TICKS);
        let due = self.pick.as_mut().filter(|pick| !pick.is_shared && age(pick) >= REST_TICKS);
        let Some(pick) = due else { return Ok(()) };
        pick.is_shared = true;
        let stages = self.stages.get(pick.index..=pick.index).unwrap_or(&self.stages);
        Ok(session.pick_stages(stages)?)
    }
}
