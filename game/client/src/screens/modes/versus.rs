//! Versus in the menus: up to four people or CPUs fight on a stage, by rules that they choose.

use passframe_session::{MatchSession, MatchSetup, winner};

use super::{CharacterSelectUi, MatchRequest, ModeUi, ResultsUi, Statistic};
use crate::error::Result;
use crate::screens::match_screen::MatchScreen;
use crate::screens::player_slot::SlotField;
use crate::screens::stage_select::StageSelectScreen;
use crate::ui::Screen;

pub(super) const UI: ModeUi = ModeUi {
    title_label: "Versus",
    title_caption: "Local matches for up to four players or CPUs",
    character_select: CharacterSelectUi {
        heading: "Choose your fighters",
        slot_fields: &[
            SlotField::Fighter,
            SlotField::Costume,
            SlotField::Team,
            SlotField::PlayerOrCpu,
        ],
        cpu_label: "CPU",
        continue_label: "Choose a stage",
        next_screen: |mode, slots| Box::new(StageSelectScreen::new(mode, slots)),
    },
    has_rule_choice: true,
    start_match,
    save_progress: |_, _| None,
    terminal_line,
    results: ResultsUi {
        headline,
        shows_ranks: true,
        statistics,
        rematch_label: "Rematch",
        exit_label: "Change fighters",
        cursor_starts_on_exit_row: |_| false,
    },
};

fn start_match(request: MatchRequest) -> Result<Box<dyn Screen>> {
    let MatchRequest { participants, stage, options } = request;
    let setup =
        MatchSetup::new(&participants.players(), stage, options.to_rules(), fastrand::u64(..))?;
    Ok(Box::new(MatchScreen::new(setup, participants.port_devices)?))
}

pub(super) fn terminal_line(session: &MatchSession) -> String {
    match winner(session.view().world) {
        Some(port) => format!("player {} wins", port + 1),
        None => "the match is a draw".into(),
    }
}

pub(super) fn headline(session: &MatchSession) -> String {
    let setup = &session.replay.setup;
    let Some(winning_port) = winner(session.view().world) else { return "Draw".into() };
    let winners: Vec<_> = (0..setup.config().players.len())
        .filter(|&port| session.rank(port) == 1)
        .map(|port| setup.fighter_title(port))
        .collect();
    if winners.len() == 1 {
        format!("{} wins!", setup.fighter_title(winning_port))
    } else {
        format!("{} win!", winners.join(" and "))
    }
}

fn statistics(session: &MatchSession, port: usize) -> Vec<Statistic> {
    let view = session.view();
    let score = view.simulation.score(view.world, port);
    let standing = match session.replay.setup.config().rules.stocks {
        // With no limit on stocks, points decide the match.
        0 => {
            let points = i64::from(score.kos) - i64::from(score.falls);
            Statistic::new("Points", format!("{points:+}"))
        }
        stocks => Statistic::new("Stocks left", u32::from(stocks).saturating_sub(score.falls)),
    };
    vec![
        standing,
        Statistic::new("KOs", score.kos),
        Statistic::new("Falls", score.falls),
        Statistic::new("Self-destructs", score.self_destructs),
        Statistic::damage("Dealt", score.damage_dealt),
        Statistic::damage("Taken", score.damage_taken),
    ]
}
