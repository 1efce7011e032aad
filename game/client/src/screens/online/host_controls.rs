//! The lobby's settings, which only the host can change.
//!
//! Fair play is a set of limits on fighters, which the host may enforce.

use passframe_net::{Invite, LobbySettings};
use passframe_session::StageEntry;
use passframe_session::fair::FairPlayRules;

use crate::context::GameContext;
use crate::ui::Step;

/// The host's invite and settings, and the choices that the lobby's menu steps through.
pub(super) struct HostControls {
    pub(super) invite: Invite,
    pub(super) settings: LobbySettings,
    /// The tick on which the invite was last copied.
    pub(super) invite_copied_tick: u32,
    stage_choices: Vec<StageEntry>,
    /// The rule sets of fair play, each with its title. The first choice is `None`, for off.
    fair_play_choices: Vec<Option<(String, FairPlayRules)>>,
}

impl HostControls {
    /// Gathers the choices, and copies the invite. The stages and the rule set in `settings` are
    /// among the choices even if they are not in the content folder.
    pub(super) fn new(
        context: &mut GameContext,
        invite: Invite,
        settings: LobbySettings,
    ) -> HostControls {
        let content = &context.content;
        let mut stage_choices = content.stages.clone();
        for stage in &settings.stages {
            if !content.stages.iter().any(|listed| is_same_stage(listed, stage)) {
                stage_choices.push(stage.clone());
            }
        }
        let mut fair_play_choices = vec![None];
        fair_play_choices.extend(content.rule_sets.iter().cloned().map(Some));
        if !fair_play_choices.contains(&settings.fair_play) {
            fair_play_choices.push(settings.fair_play.clone());
        }
        let mut controls = HostControls {
            invite,
            settings,
            invite_copied_tick: 0,
            stage_choices,
            fair_play_choices,
        };
        controls.copy_invite(context);
        controls
    }

    pub(super) fn copy_invite(&mut self, context: &mut GameContext) {
        context.clipboard.copy(self.invite.to_string());
        self.invite_copied_tick = context.ticks;
    }

    /// Steps through the stages. After the last comes the random choice, which sets all of them.
    pub(super) fn adjust_stage(&mut self, step: Step) {
        let random_index = self.stage_choices.len();
        let current_index = match &self.settings.stages[..] {
            [stage] => self.stage_choices.iter().position(|choice| is_same_stage(choice, stage)),
            // Several stages are the random choice.
            _ => None,
        };
        let index = step.cycle_index(current_index.unwrap_or(random_index), random_index + 1);
        self.settings.stages = match self.stage_choices.get(index) {
            Some(stage) => vec![stage.clone()],
            None => self.stage_choices.clone(),
        };
    }

    pub(super) fn adjust_fair_play(&mut self, step: Step) {
        let choices = &self.fair_play_choices;
        let current_index = choices.iter().position(|choice| *choice == self.settings.fair_play);
        let index = step.cycle_index(current_index.unwrap_or(0), choices.len());
        self.settings.fair_play = choices[index].clone();
    }
}

fn is_same_stage(a: &StageEntry, b: &StageEntry) -> bool {
    a.title == b.title && a.stage == b.stage
}
