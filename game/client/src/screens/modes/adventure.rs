//! The adventure in the menus: one or two people play levels together, and the profile records each
//! finish.

use passframe_session::profile::LevelRecord;
use passframe_session::{MatchOptions, MatchSession, MatchSetup, winner};

use super::{CharacterSelectUi, MatchRequest, ModeUi, ResultsUi, Statistic, versus};
use crate::context::GameContext;
use crate::error::Result;
use crate::screens::level_select::LevelSelectScreen;
use crate::screens::match_screen::MatchScreen;
use crate::screens::player_slot::SlotField;
use crate::ui::Screen;

pub(super) const UI: ModeUi = ModeUi {
    title_label: "Adventure",
    title_caption: "Brawl through levels of clockwork foes, alone or with a friend",
    character_select: CharacterSelectUi {
        heading: "Adventure",
        slot_fields: &[SlotField::Fighter, SlotField::Costume, SlotField::Player],
        continue_label: "Choose a level",
        next_screen: |mode, slots| Box::new(LevelSelectScreen::new(mode, slots)),
        ..versus::UI.character_select
    },
    has_rule_choice: false,
    start_match,
    save_progress,
    terminal_line,
    results: ResultsUi {
        headline,
        shows_ranks: false,
        statistics,
        rematch_label: "Play again",
        exit_label: "Continue",
        // Only a level from the menus has a profile key, and a next level to go on to.
        cursor_starts_on_exit_row: |setup| setup.profile_key.is_some(),
    },
};

fn start_match(request: MatchRequest) -> Result<Box<dyn Screen>> {
    let MatchRequest { participants, stage, options } = request;
    // A level has no time limit.
    let rules = MatchOptions { minutes: 0, ..options }.to_rules();
    let mut setup = MatchSetup::new(&participants.players(), stage, rules, fastrand::u64(..))?;
    setup.profile_key = Some(stage.name.clone());
    Ok(Box::new(MatchScreen::new(setup, participants.port_devices)?))
}

/// Whether the level has been finished, which the simulation reports as a win.
fn has_reached_goal(session: &MatchSession) -> bool {
    winner(session.view().world).is_some()
}

/// Records a finished level in the profile, and unlocks the locked fighter once every bundled level
/// has a record. A level that was started from the command line has no profile key, and is not
/// recorded.
fn save_progress(context: &mut GameContext, session: &MatchSession) -> Option<String> {
    if !has_reached_goal(session) {
        return None;
    }
    let profile_key = session.replay.setup.profile_key.as_ref()?;
    let progress = session.view().world.progress();
    let record = LevelRecord {
        ticks: session.duration_ticks(),
        gems: progress.gems,
        // `secrets_found` has a bit for each secret.
        secrets: progress.secrets_found.count_ones(),
    };
    let mut saved = context.profile.record_finish(profile_key, record);

    let mut unlocked_title = None;
    let is_complete =
        passframe_stages::levels().all(|name| context.profile.level_record(name).is_some());
    if is_complete && let Some(fighter) = context.locked_fighter.take() {
        let unlock_saved = context.profile.unlock(&fighter.name);
        saved = saved.and(unlock_saved);
        unlocked_title = Some(fighter.title.clone());
        context.content.add_fighter(fighter);
    }
    if let Err(error) = saved {
        context.notify(error);
    }
    unlocked_title
}

fn terminal_line(session: &MatchSession) -> String {
    if has_reached_goal(session) {
        "the level is finished".into()
    } else {
        versus::terminal_line(session)
    }
}

fn headline(session: &MatchSession) -> String {
    if has_reached_goal(session) { "Level clear!".into() } else { versus::headline(session) }
}

fn statistics(session: &MatchSession, port: usize) -> Vec<Statistic> {
    let view = session.view();
    let score = view.simulation.score(view.world, port);
    let progress = view.world.progress();
    let level = session.replay.setup.config().stage.level.as_ref();
    let secret_count = level.map_or(0, |level| level.secrets.len());
    vec![
        Statistic::new("Gems", progress.gems),
        Statistic::new(
            "Secrets",
            format!("{} of {secret_count}", progress.secrets_found.count_ones()),
        ),
        Statistic::new("KOs", score.kos),
        Statistic::new("Falls", score.falls),
        Statistic::damage("Dealt", score.damage_dealt),
        Statistic::damage("Taken", score.damage_taken),
    ]
}
