//! The host's care of a lobby's members: who is one, their names, their queue and their score.

use std::time::Duration;

use passframe_platform::clock::Instant;

use super::LobbyHost;
use crate::lobby::chat::{ChatLine, ChatRateLimit};
use crate::lobby::member::{LobbyMember, Selection};
use crate::lobby::plan::MatchPlan;
use crate::rollback::EndReason;
use crate::text::MAX_NAME_CHARS;
use crate::transport::{Seat, Transport};

const LINK_UPDATE_INTERVAL: Duration = Duration::from_secs(1);
/// Each update sends everyone the lobby's state, and during a match the bandwidth is kept for inputs.
const LINK_UPDATE_INTERVAL_IN_MATCH: Duration = Duration::from_secs(10);
/// The rank of a match's winners.
const WINNING_RANK: usize = 1;

/// What only the host knows about a seat.
pub(super) struct Connection {
    /// When the member last selected a different fighter.
    pub(super) fighter_change_time: Instant,
    chat_limit: ChatRateLimit,
}

impl LobbyHost {
    pub(in crate::lobby) fn admit(&mut self, seat: Seat) {
        let connection = Connection {
            fighter_change_time: Instant::now(),
            chat_limit: ChatRateLimit::default(),
        };
        self.connections.insert(seat, connection);
    }

    /// Empties a seat, and returns its member if it had one. If that is playing, the match ends with
    /// `end_reason`.
    pub(in crate::lobby) fn remove_member(
        &mut self,
        seat: Seat,
        end_reason: EndReason,
    ) -> Option<LobbyMember> {
        self.connections.remove(&seat);
        self.feed.remove_spectator(seat);
        self.drop_stage_from(seat);
        if let Some(collector) = &mut self.report_collector {
            collector.player_left(seat, end_reason);
        }
        let index = self.state.members.iter().position(|member| member.seat == seat)?;
        Some(self.state.members.remove(index))
    }

    /// Updates a member's choices. A seat's first selection puts it at the back of the queue. The error
    /// is a reason to disconnect the seat.
    pub(in crate::lobby) fn receive_selection(
        &mut self,
        from: Seat,
        mut selection: Selection,
    ) -> Result<(), &'static str> {
        selection.sanitize();
        let name = self.unique_name(from, &selection.name);
        let Some(connection) = self.connections.get_mut(&from) else { return Ok(()) };
        if self.state.member(from).is_none() {
            if !self.state.has_room_for(&selection) {
                return Err("the lobby is full");
            }
            self.state.members.push(LobbyMember::new(from));
        }
        let member = self.state.member_mut(from).expect("it has been added");
        if !member.selection.fighters().eq(selection.fighters()) {
            connection.fighter_change_time = Instant::now();
        }
        member.name = name;
        member.selection = selection;
        Ok(())
    }

    /// Gives a member the name that it asks for, with a number after it if another has that name.
    fn unique_name(&self, seat: Seat, wanted: &str) -> String {
        if let Some(member) = self.state.member(seat)
            && member.selection.name == wanted
        {
            return member.name.clone();
        }
        let is_taken = |name: &str| {
            let mut others = self.state.members.iter().filter(|member| member.seat != seat);
            others.any(|member| member.name.to_lowercase() == name.to_lowercase())
        };
        let base = if wanted.is_empty() { seat.to_string() } else { wanted.into() };
        let mut name = base.clone();
        let mut number = 1;
        while is_taken(&name) {
            number += 1;
            let suffix = format!(" {number}");
            name = base.chars().take(MAX_NAME_CHARS - suffix.len()).collect();
            name += &suffix;
        }
        name
    }

    /// Turns a member's text into a line for everyone. The error is a clause for the sender.
    pub(in crate::lobby) fn receive_chat(
        &mut self,
        from: Seat,
        text: &str,
    ) -> Result<ChatLine, &'static str> {
        let line = ChatLine::new(&self.state.name_of(from), text);
        let connection = self.connections.get_mut(&from);
        if connection.is_some_and(|connection| connection.chat_limit.try_send()) {
            Ok(line)
        } else {
            Err("your message was not sent, since you are sending them too fast")
        }
    }

    pub(super) fn update_links(&mut self, transport: &dyn Transport) {
        let interval = match self.state.running_match {
            Some(_) => LINK_UPDATE_INTERVAL_IN_MATCH,
            None => LINK_UPDATE_INTERVAL,
        };
        let is_due = self.last_link_update.elapsed() > interval;
        if is_due {
            self.last_link_update = Instant::now();
        }
        for member in &mut self.state.members {
            if is_due || member.link.is_none() {
                member.link = transport.link(member.seat).or(member.link);
            }
        }
    }

    /// Scores a match, and puts those who played it at the back of the queue, with the best first.
    /// `ranks` has each port's rank, and is empty if the match had no winner.
    pub(super) fn record_result(&mut self, plan: &MatchPlan, ranks: &[usize]) {
        let best_rank = |seat: Seat| {
            let ranked = plan.players.iter().zip(ranks);
            let own = ranked.filter(|(player, _)| player.seat == seat && !player.is_filler);
            own.map(|(_, &rank)| rank).min()
        };
        for member in &mut self.state.members {
            if best_rank(member.seat) == Some(WINNING_RANK) {
                member.wins += 1;
            }
        }
        let seats = plan.seats();
        // The sort is stable, and `false` comes first.
        let queue = &mut self.state.members;
        queue.sort_by_key(|member| (seats.contains(&member.seat), best_rank(member.seat)));
    }
}
