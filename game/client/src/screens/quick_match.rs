//! Starting a match with no menus, for an author who wants to try a fighter.

use passframe_session::{Fighter, MatchSetup, PlayerSetup, StageEntry};

use super::match_screen::MatchScreen;
use super::training::TrainingScreen;
use crate::context::GameContext;
use crate::error::Result;
use crate::input::Device;
use crate::ui::Transition;

/// The CPU fights back, and still leaves time to try a move.
const CPU_LEVEL: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Opponent {
    Cpu,
    TrainingDummy,
}

/// Opens a match against the first bundled fighter on the first stage. Every device controls `fighter`.
pub fn start_quick_match(
    context: &GameContext,
    fighter: Fighter,
    opponent: Opponent,
) -> Result<Transition> {
    let rival_name = passframe_movesets::fighters().next().expect("a fighter is bundled");
    let fighters = [fighter, Fighter::bundled(rival_name)?];
    let stage = StageEntry::bundled(passframe_movesets::STAGES[0]).expect("the stage is bundled");
    let rules = context.settings.rules.to_rules();
    let mut devices = Device::ALL.to_vec();
    // The hints name the buttons of a port's first device. `false` sorts first.
    devices.sort_by_key(|&device| device != context.last_device);
    let port_devices = vec![devices, Vec::new()];

    if opponent == Opponent::TrainingDummy {
        let players = PlayerSetup::free_for_all(&fighters, |_| None);
        return Ok(Transition::push(TrainingScreen::new(players, &stage, rules, port_devices)?));
    }
    let cpu_levels = [None, Some(CPU_LEVEL)];
    let players = PlayerSetup::free_for_all(&fighters, |port| cpu_levels[port]);
    let setup = MatchSetup::new(&players, &stage, rules, fastrand::u64(..))?;
    Ok(Transition::push(MatchScreen::new(setup, port_devices)?))
}
