//! Who plays in a lobby's next match, and what that match is waiting for.
//!
//! The members are a queue. Each in turn takes places for its players if they all fit, and CPUs that
//! were added as fillers take what is left.

use passframe_session::text::pluralize;

use super::member::{LobbyMember, MAX_PLAYERS, PlayerSelection};
use super::state::LobbyState;
use crate::rollback::MAX_INPUT_DELAY_TICKS;
use crate::transport::Seat;

const MIN_PLAYERS: usize = 2;
/// An input delay of one tick is suggested for each span of ping as long as this. A tick is about
/// 17 ms, and an input travels only half of a round trip.
const PING_MS_PER_DELAY_TICK: u32 = 35;

/// One player of the next match.
#[derive(Clone, Copy)]
pub struct LineupEntry<'a> {
    pub member: &'a LobbyMember,
    /// The player's index among the member's players.
    pub index: usize,
}

impl<'a> LineupEntry<'a> {
    pub fn player(self) -> &'a PlayerSelection {
        &self.member.selection.players[self.index]
    }

    /// Names the player, as "Ada", "Ada (2)" or "CPU 3".
    pub fn name(self) -> String {
        match (self.index, self.player().cpu_level) {
            (0, _) => self.member.name.clone(),
            (_, Some(level)) => format!("CPU {level}"),
            (index, None) => format!("{} ({})", self.member.name, index + 1),
        }
    }
}

impl LobbyState {
    /// Lists the players of the next match, in order of seat.
    pub fn lineup(&self) -> Vec<LineupEntry<'_>> {
        let capacity = self.exact_players.map_or(MAX_PLAYERS, usize::from).min(MAX_PLAYERS);
        let mut lineup = Vec::new();
        let mut fillers = Vec::new();
        for member in &self.members {
            if lineup.len() + member.selection.places_needed() > capacity {
                continue;
            }
            for index in 0..member.selection.players.len() {
                let list =
                    if member.selection.is_filler(index) { &mut fillers } else { &mut lineup };
                list.push(LineupEntry { member, index });
            }
        }
        lineup.append(&mut fillers);
        lineup.truncate(capacity);
        lineup.sort_by_key(|entry| (entry.member.seat, entry.index));
        lineup
    }

    /// Lists the members who want to play but have no place in the next match, with the next in turn
    /// first.
    pub fn waiting_members(&self) -> Vec<&LobbyMember> {
        let lineup = self.lineup();
        let has_place = |seat: Seat| lineup.iter().any(|entry| entry.member.seat == seat);
        let wanting = self.members.iter().filter(|member| !member.selection.players.is_empty());
        wanting.filter(|member| !has_place(member.seat)).collect()
    }

    /// The round-trip time from a member to the farthest other one in the next match, if there is one.
    pub fn ping_to_farthest_ms(&self, seat: Seat) -> Option<u32> {
        let others = self.lineup().into_iter().filter(|entry| entry.member.seat != seat);
        let farthest = others.map(|entry| entry.member.ping_ms()).max()?;
        // Inputs travel through the host.
        Some(self.member(seat)?.ping_ms() + farthest)
    }

    /// The input delay, in ticks, that suits a member's ping.
    pub fn suggested_delay(&self, seat: Seat) -> Option<u8> {
        let ping_ms = self.ping_to_farthest_ms(seat)?;
        let rounded = (ping_ms + PING_MS_PER_DELAY_TICK / 2) / PING_MS_PER_DELAY_TICK;
        Some(rounded.clamp(1, MAX_INPUT_DELAY_TICKS.into()) as u8)
    }

    /// Tells the players why the next match cannot start yet. Returns `None` if it can.
    pub fn start_blocker(&self) -> Option<String> {
        if self.is_playing() {
            return Some("A match is being played".into());
        }
        let lineup = self.lineup();
        let find_name = |condition: &dyn Fn(LineupEntry) -> bool| {
            lineup.iter().find(|&&entry| condition(entry)).map(|entry| entry.name())
        };

        let players_needed = self.exact_players.map_or(MIN_PLAYERS, usize::from);
        let missing_count = players_needed.saturating_sub(lineup.len());
        if missing_count > 0 {
            return Some(format!("Waiting for {} to join", pluralize(missing_count, "friend")));
        }
        if let Some(name) = find_name(&|entry| self.breaks_fair_play(entry.player())) {
            return Some(format!("{name}'s fighter breaks the rules of fair play"));
        }
        if self.is_stage_uploading {
            return Some("Waiting for the stage".into());
        }
        if let Some(stage) = &self.stage
            && stage.capacity < lineup.len()
        {
            let capacity = pluralize(stage.capacity, "player");
            return Some(format!("{} has room for only {capacity}", stage.title));
        }
        if is_everyone_on_one_team(&lineup) {
            return Some("Everyone is on one team".into());
        }
        if let Some(name) = find_name(&|entry| !self.is_ready(&entry.member.selection)) {
            return Some(format!("Waiting for {name} to be ready"));
        }
        if let Some(name) = find_name(&|entry| !self.has_eligible_fighter(entry.player())) {
            return Some(format!("Waiting for {name}'s fighter"));
        }
        let name =
            find_name(&|entry| entry.member.selection.assets_version != self.assets_version)?;
        Some(format!("{name} is fetching"))
    }

    fn breaks_fair_play(&self, player: &PlayerSelection) -> bool {
        player.fighter.as_ref().is_some_and(|fighter| self.objection(fighter).is_some())
    }

    /// Whether the selected fighter may play. A random selection needs any one fighter that may.
    fn has_eligible_fighter(&self, player: &PlayerSelection) -> bool {
        match &player.fighter {
            Some(selected) => self.eligible_fighters().any(|fighter| fighter == selected),
            None => self.eligible_fighters().next().is_some(),
        }
    }
}

fn is_everyone_on_one_team(lineup: &[LineupEntry]) -> bool {
    let mut teams = lineup.iter().map(|entry| entry.player().team);
    let Some(Some(first_team)) = teams.next() else { return false };
    teams.all(|team| team == Some(first_team))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transport::Link;

    /// Makes a lobby with a member for each text, in which `h` is a person and `c` a CPU.
    fn lobby_of(members: &[&str]) -> LobbyState {
        let mut lobby = LobbyState::default();
        for (number, players) in (0..).zip(members) {
            let mut member = LobbyMember::new(Seat::try_from(number).unwrap());
            for kind in players.chars() {
                let cpu_level = (kind == 'c').then_some(3);
                member.selection.players.push(PlayerSelection { cpu_level, ..Default::default() });
            }
            lobby.members.push(member);
        }
        lobby
    }

    fn names(members: &[&str]) -> Vec<String> {
        lobby_of(members).lineup().into_iter().map(LineupEntry::name).collect()
    }

    #[test]
    fn a_cpu_gives_its_place_to_a_friend() {
        assert_eq!(names(&["hccc"]), ["P1", "CPU 3", "CPU 3", "CPU 3"]);
        assert_eq!(names(&["hccc", "hh"]), ["P1", "CPU 3", "P2", "P2 (2)"]);
    }

    #[test]
    fn two_on_one_machine_wait_together_and_a_spectator_does_not_wait() {
        let members = ["hh", "", "h", "hh", "h", "h"];
        assert_eq!(names(&members), ["P1", "P1 (2)", "P3", "P5"]);
        let lobby = lobby_of(&members);
        let waiting: Vec<_> = lobby.waiting_members().iter().map(|member| &member.name).collect();
        assert_eq!(waiting, ["P4", "P6"]);
    }

    #[test]
    fn the_suggested_delay_covers_both_hops_to_the_farthest_player() {
        let mut lobby = lobby_of(&["h", "h", "h", ""]);
        for (member, ping_ms) in lobby.members[1..].iter_mut().zip([40, 100, 900]) {
            member.link = Some(Link { ping_ms, is_relayed: false });
        }
        let delays: Vec<_> =
            lobby.members[..3].iter().map(|member| lobby.suggested_delay(member.seat)).collect();
        assert_eq!(delays, [Some(3), Some(4), Some(4)]);
        assert_eq!(lobby_of(&["hc"]).suggested_delay(Seat::HOST), None);
    }
}
