//! What only the host chooses.

use passframe_net::{Invite, LobbySettings};
use passframe_session::StageEntry;
use passframe_session::fair::FairPlayRules;

use crate::screens::GameContext;
use crate::screens::menu::Act;

pub(super) struct Hosting {
    pub(super) invite: Invite,
    pub(super) terms: LobbySettings,
    /// The tick on which the invite was last copied.
    pub(super) copied: u32,
    stages: Vec<StageEntry>,
    rulebooks: Vec<Option<(String, FairPlayRules)>>,
}

impl Hosting {
    /// What the terms begin with is among the choices, even if it is not in the content folder.
    pub(super) fn new(game: &mut GameContext, invite: Invite, terms: LobbySettings) -> Hosting {
        let mut stages = game.content.stages.clone();
        stages.extend(
            terms
                .stages
                .iter()
                .filter(|it| game.content.stages.iter().all(|known| !is_same(known, it)))
                .cloned(),
        );
        let mut rulebooks = vec![None];
        rulebooks.extend(game.content.rule_sets.iter().cloned().map(Some));
        rulebooks.extend((!rulebooks.contains(&terms.fair_play)).then(|| terms.fair_play.clone()));
        let mut hosting = Hosting { invite, terms, copied: 0, stages, rulebooks };
        hosting.copy(game);
        hosting
    }

    pub(super) fn copy(&mut self, game: &mut GameContext) {
        game.clipboard.copy(self.invite.to_string());
        self.copied = game.ticks;
    }

    /// After the last stage comes a random one.
    pub(super) fn turn_stage(&mut self, act: Act) {
        let place = self
            .stages
            .iter()
            .position(|known| matches!(&self.terms.stages[..], [only] if is_same(known, only)));
        let place = act.turned(place.unwrap_or(self.stages.len()), self.stages.len() + 1);
        self.terms.stages = self.stages.get(place..=place).unwrap_or(&self.stages).to_vec();
    }

    pub(super) fn turn_fair_play(&mut self, act: Act) {
        let place = self.rulebooks.iter().position(|known| *known == self.terms.fair_play);
        self.terms.fair_play =
            self.rulebooks[act.turned(place.unwrap_or(0), self.rulebooks.len())].clone();
    }
}

fn is_same(a: &StageEntry, b: &StageEntry) -> bool {
    (&a.title, &a.stage) == (&b.title, &b.stage)
}
