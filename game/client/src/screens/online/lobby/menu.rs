//! The pages of the lobby's menu, and their rows.
//!
//! Fair play is the host's set of limits on fighters. A number in a page or an item is the index of
//! one of this machine's players, unless it is said to be something else.

use passframe_net::{MAX_PLAYERS, Seat};
use passframe_session::text::{pluralize, title_case};

use super::LobbyScreen;
use super::fighters::Keeping;
use super::matches::Activity;
use super::stage_picker::RANDOM_TITLE;
use crate::screens::online::input_delay_row;
use crate::screens::player_slot::{pick_title, team_label};
use crate::ui::{Row, rule_rows};

/// The only costume of a random pick.
const DEFAULT_COSTUME: &str = "Default";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Page {
    Main,
    /// Who plays on this machine.
    Players,
    /// The choices of a player other than the first, whose choices are on the main page.
    Player(usize),
    Rules,
    Members,
    /// The fighters that have been downloaded.
    Keep,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    Open(Page),
    Back,
    Fighter(usize),
    Costume(usize),
    Team(usize),
    CpuLevel(usize),
    Device(usize),
    RemovePlayer(usize),
    PlayOrWatch,
    AddPerson,
    AddCpu,
    Stage,
    InputDelay,
    Stocks,
    Time,
    FairPlay,
    StageLock,
    Member(Seat),
    /// The number is the fighter's index among the downloads.
    Keep(usize),
    Chat,
    CopyInvite,
    /// Goes back to a match that is being watched.
    Watch,
    Ready,
}

impl Page {
    /// The page to which going back leads.
    pub(super) fn parent(self) -> Option<Page> {
        match self {
            Page::Main => None,
            Page::Player(_) => Some(Page::Players),
            _ => Some(Page::Main),
        }
    }
}

impl LobbyScreen {
    pub(super) fn items(&self) -> Vec<Item> {
        let mut items = match self.page {
            Page::Main => return self.main_items(),
            Page::Players => self.players_items(),
            Page::Player(index) => {
                let is_cpu = self.session.selection.players[index].cpu_level.is_some();
                let control = if is_cpu { Item::CpuLevel(index) } else { Item::Device(index) };
                [&choice_items(index)[..], &[control, Item::RemovePlayer(index)]].concat()
            }
            Page::Rules => vec![Item::Stocks, Item::Time, Item::FairPlay, Item::StageLock],
            Page::Members => {
                self.session.lobby.members.iter().map(|member| Item::Member(member.seat)).collect()
            }
            Page::Keep => (0..self.fighters.downloads().count()).map(Item::Keep).collect(),
        };
        items.push(Item::Back);
        items
    }

    fn main_items(&self) -> Vec<Item> {
        let is_host = self.session.is_host();
        let is_playing = !self.session.selection.players.is_empty();
        let optional_items = [
            (Item::Stage, is_host || !self.session.lobby.is_stage_locked),
            (Item::InputDelay, is_playing),
            (Item::Open(Page::Players), true),
            (Item::Open(Page::Rules), is_host),
            (Item::Open(Page::Members), true),
            (Item::Open(Page::Keep), self.fighters.downloads().next().is_some()),
            (Item::Chat, true),
            (Item::CopyInvite, is_host),
            (Item::Watch, matches!(self.activity, Activity::Watching(_))),
            (Item::Ready, is_playing),
        ];
        let mut items = if is_playing { choice_items(0).to_vec() } else { Vec::new() };
        items.extend(
            optional_items.into_iter().filter_map(|(item, is_shown)| is_shown.then_some(item)),
        );
        items
    }

    fn players_items(&self) -> Vec<Item> {
        let player_count = self.session.selection.players.len();
        let mut items = vec![Item::PlayOrWatch];
        items.extend((1..player_count).map(|index| Item::Open(Page::Player(index))));
        if (1..MAX_PLAYERS).contains(&player_count) {
            items.extend([Item::AddPerson, Item::AddCpu]);
        }
        items
    }

    pub(super) fn rows(&self) -> Vec<Row> {
        self.items().into_iter().map(|item| self.row(item)).collect()
    }

    fn row(&self, item: Item) -> Row {
        let lobby = &self.session.lobby;
        let players = &self.session.selection.players;
        match item {
            Item::Open(page) => Row::button(self.page_label(page)),
            Item::Back => Row::button("Back"),
            Item::Fighter(index) => {
                Row::selector("Fighter", pick_title(self.players.fighter(index)))
            }
            Item::Costume(index) => {
                let costumes = self.costume_names(index);
                let name = costumes.get(usize::from(players[index].costume));
                Row::selector("Colours", name.map_or(DEFAULT_COSTUME, String::as_str))
            }
            Item::Team(index) => Row::selector("Team", team_label(players[index].team)),
            Item::CpuLevel(index) => Row::selector("Level", players[index].cpu_level.unwrap_or(0)),
            Item::Device(index) => Row::selector("Controls", self.controller_label(index)),
            Item::RemovePlayer(_) => Row::button("Remove"),
            Item::PlayOrWatch => {
                Row::selector("You", if players.is_empty() { "Watch" } else { "Play" })
            }
            Item::AddPerson => Row::button("Add a player on this machine"),
            Item::AddCpu => Row::button("Add a CPU"),
            Item::Stage => Row::selector(
                "Stage",
                self.stage_picker.picked_title().unwrap_or(self.stage_title()),
            ),
            Item::InputDelay => input_delay_row(self.session.input_delay),
            Item::Stocks => rule_rows::stocks_row(lobby.rules),
            Item::Time => rule_rows::time_row(lobby.rules),
            Item::FairPlay => Row::selector(
                "Fair play",
                lobby.fair_play.as_ref().map_or("Off", |(title, _)| title),
            ),
            Item::StageLock => Row::selector(
                "Stage picked by",
                if lobby.is_stage_locked { "Host" } else { "Anyone" },
            ),
            Item::Member(seat) => match lobby.member(seat) {
                Some(member) => {
                    Row::with_columns(&member.name, vec![pluralize(member.wins as usize, "win")])
                }
                None => Row::button(""),
            },
            Item::Keep(index) => self.keep_row(index),
            Item::Chat => Row::button("Chat"),
            Item::CopyInvite => Row::button("Copy invite"),
            Item::Watch => Row::button("Watch the match"),
            Item::Ready => Row::button(if self.is_ready() { "Ready!" } else { "Ready up" }),
        }
    }

    fn page_label(&self, page: Page) -> String {
        match page {
            Page::Main => "Lobby".into(),
            Page::Players => "Players and CPUs...".into(),
            Page::Player(index) => {
                let fighter = pick_title(self.players.fighter(index));
                format!("{}: {fighter}...", self.controller_label(index))
            }
            Page::Rules => "Rules...".into(),
            Page::Members => "Who is here...".into(),
            Page::Keep => "Keep a fighter...".into(),
        }
    }

    /// Names the CPU or the device that controls a player other than the first.
    fn controller_label(&self, index: usize) -> String {
        match (self.session.selection.players[index].cpu_level, self.players.device(index)) {
            (Some(level), _) => format!("CPU {level}"),
            (None, device) => device.map(|device| device.to_string()).unwrap_or_default(),
        }
    }

    fn keep_row(&self, download_index: usize) -> Row {
        let Some((title, keeping)) = self.fighters.downloads().nth(download_index) else {
            return Row::button("");
        };
        let status = match keeping {
            Keeping::Allowed => "Keep",
            Keeping::Forbidden => "Not allowed",
            Keeping::Kept => "Kept!",
        };
        Row::with_columns(title, vec![status.into()])
    }

    /// Lists the costumes of a player's fighter, as many as a `u8` can count.
    pub(super) fn costume_names(&self, index: usize) -> Vec<String> {
        let Some(fighter) = self.players.fighter(index) else {
            return vec![DEFAULT_COSTUME.into()];
        };
        fighter.costumes.iter().take(u8::MAX.into()).map(|name| title_case(name)).collect()
    }

    /// Names the next stage. A random one stays a surprise, even though it has been drawn already.
    pub(super) fn stage_title(&self) -> &str {
        match &self.session.lobby.stage {
            Some(choice) if !choice.is_random => &choice.title,
            _ => RANDOM_TITLE,
        }
    }
}

/// The choices that every player has.
fn choice_items(index: usize) -> [Item; 3] {
    [Item::Fighter(index), Item::Costume(index), Item::Team(index)]
}
