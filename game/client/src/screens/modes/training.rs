//! Training in the menus: one player and a dummy on a stage, with no rules to choose.

use super::{CharacterSelectUi, MatchRequest, ModeUi, versus};
use crate::error::Result;
use crate::screens::player_slot::SlotField;
use crate::screens::training::TrainingScreen;
use crate::ui::Screen;

pub(super) const UI: ModeUi = ModeUi {
    title_label: "Training",
    title_caption: "Practise on a dummy, with frame data and frame advance",
    character_select: CharacterSelectUi {
        heading: "Training",
        slot_fields: &[SlotField::Fighter, SlotField::Costume, SlotField::Player],
        cpu_label: "Dummy",
        ..versus::UI.character_select
    },
    has_rule_choice: false,
    start_match,
    // Training never ends, so it has no ending or results of its own.
    ..versus::UI
};

fn start_match(request: MatchRequest) -> Result<Box<dyn Screen>> {
    let MatchRequest { participants, stage, options } = request;
    let screen = TrainingScreen::new(
        participants.players(),
        stage,
        options.to_rules(),
        participants.port_devices.clone(),
    )?;
    Ok(Box::new(screen))
}
