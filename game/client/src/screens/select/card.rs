//! What has been chosen for one place in a match.

use passframe_cpu::LEVELS;
use passframe_session::PlayerSetup;

use super::Mode;
use crate::input::Device;
use crate::screens::GameContext;
use crate::screens::menu::Act;

const TEAMS: [&str; 4] = ["Red", "Blue", "Yellow", "Green"];
/// One that a newcomer can beat.
const FIRST_LEVEL: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::screens) struct Card {
    /// A place in the content's list. One past its end is a random pick.
    pub(super) fighter: usize,
    pub(super) costume: u8,
    pub(super) team: Option<u8>,
    /// The person who joined here. They can still hand it to a CPU, and watch.
    pub(super) owner: Option<Device>,
    /// With neither this nor an owner, the card is about to be put away.
    pub(super) level: Option<u8>,
    /// It is the opponent that the screen began with, and nobody has touched it.
    pub(super) is_stand_in: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Line {
    Fighter,
    Colours,
    Team,
    Player,
}

impl Line {
    pub(super) fn all(mode: Mode) -> &'static [Line] {
        &[Line::Fighter, Line::Colours, Line::Team, Line::Player]
            [..if mode == Mode::Versus { 4 } else { 2 }]
    }
}

impl Card {
    pub(super) fn new(game: &GameContext, slot: usize, owner: Option<Device>) -> Card {
        let (fighter, level) =
            (slot % game.content.fighters.len(), owner.is_none().then_some(FIRST_LEVEL));
        Card { fighter, costume: 0, team: None, owner, level, is_stand_in: false }
    }

    pub(super) fn turned(self, game: &GameContext, line: Line, way: Act, costumes: usize) -> Card {
        let turn = |value: Option<u8>, first: u8, count: usize| {
            way.turned(value.map_or(0, |value| value + 1 - first), count + 1)
                .checked_sub(1)
                .map(|value| value as u8 + first)
        };
        match line {
            Line::Fighter => Card {
                fighter: way.turned(self.fighter, game.content.fighters.len() + 1),
                costume: 0,
                ..self
            },
            Line::Colours => Card { costume: way.turned(self.costume, costumes) as u8, ..self },
            Line::Team => Card { team: turn(self.team, 0, TEAMS.len()), ..self },
            Line::Player => Card { level: turn(self.level, *LEVELS.start(), LEVELS.len()), ..self },
        }
    }

    pub(super) fn player_name(self) -> String {
        match (self.level, self.owner) {
            (Some(level), _) => format!("CPU level {level}"),
            (None, Some(_)) => "Human".into(),
            (None, None) => "Nobody".into(),
        }
    }
}

pub(in crate::screens) fn team_name(team: Option<u8>) -> String {
    team.map_or("No team".into(), |team| format!("{} team", TEAMS[usize::from(team)]))
}

/// Each card's team. Once anyone has one, so do the rest, each in a colour that nobody else wears.
pub(super) fn teams(cards: &[Option<Card>]) -> Vec<Option<u8>> {
    let mut teams: Vec<_> = cards.iter().map(|card| card.and_then(|card| card.team)).collect();
    for slot in (0..cards.len()).filter(|&slot| cards[slot].is_some()) {
        let mut colors = (slot..).take(TEAMS.len()).map(|color| (color % TEAMS.len()) as u8);
        let free = colors.find(|&color| !teams.contains(&Some(color)));
        teams[slot] = teams[slot].or(free.filter(|_| teams.iter().any(Option::is_some)));
    }
    teams
}

/// With random picks made, and the devices that work each.
pub(in crate::screens) fn entrants<'g>(
    game: &'g GameContext,
    cards: &[Option<Card>],
) -> (Vec<PlayerSetup<'g>>, Vec<Vec<Device>>) {
    let (fighters, taken) = (&game.content.fighters, (0..).zip(cards).zip(teams(cards)));
    let each = taken.filter_map(|((number, card), team)| {
        let Card { fighter, costume, level, owner, .. } = (*card)?;
        let fighter =
            fighters.get(fighter).unwrap_or_else(|| &fighters[fastrand::usize(..fighters.len())]);
        Some((
            PlayerSetup { fighter, number, costume, team, cpu_level: level },
            Vec::from_iter(owner),
        ))
    });
    each.unzip()
}
