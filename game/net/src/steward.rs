//! The host's part in a lobby: it takes in fighters, judges them, and starts each match.

use std::time::Duration;

use passframe_platform::Task;
use passframe_platform::clock::Instant;
use passframe_session::fair::{FairPlayRules, check_fighter};
use passframe_session::{Fighter, MatchOptions, StageEntry};

use super::exchange::Exchange;
use super::link::{Link, Seat};
use super::message::{EndReason, Entry, Message, Plan, Report};
use super::referee::Referee;
use super::room::{
    FairPlayVerdict, FighterRef, LobbyMember, LobbyState, OFFERS, PlayerSelection, RosterEntry,
    StageChoice,
};
use super::tidy;
use crate::error::Result;

/// A fighter of one's own is shared once it has been picked for this long, and not on the way past.
const DWELL: Duration = Duration::from_millis(600);
const PING_INTERVAL: Duration = Duration::from_secs(1);

/// What the host decides.
#[derive(Clone)]
pub struct LobbySettings {
    /// With more than one, each match draws its own.
    pub stages: Vec<StageEntry>,
    pub rules: MatchOptions,
    /// With its name.
    pub fair_play: Option<(String, FairPlayRules)>,
    /// How many a match waits for.
    pub players: u8,
    /// The last tick of a match that has not ended by then.
    pub tick_limit: u32,
}

pub(super) struct Steward {
    pub(super) room: LobbyState,
    venues: Vec<StageChoice>,
    ticks: u32,
    /// When each seat last changed its pick.
    picked: [Instant; Seat::ALL.len()],
    pinged: Instant,
    judging: Vec<(FighterRef, Task<FairPlayVerdict>)>,
    referee: Option<Referee>,
}

impl Steward {
    pub(super) fn new() -> Steward {
        let (now, (room, venues, judging, referee)) = (Instant::now(), Default::default());
        let mut steward =
            Steward { room, venues, ticks: 0, picked: [now; _], pinged: now, judging, referee };
        steward.welcome(Seat::HOST);
        steward
    }

    pub(super) fn set_terms(&mut self, exchange: &mut Exchange, terms: &LobbySettings) -> Result {
        let venue = |StageEntry { title, stage, .. }: &StageEntry| {
            let (parcel, spawn_points) =
                (exchange.bring_stage(title, stage)?, stage.spawn_points.len());
            Ok(StageChoice {
                parcel,
                title: tidy(title),
                spawn_points,
                is_random: terms.stages.len() > 1,
            })
        };
        self.venues = terms.stages.iter().map(venue).collect::<Result<_>>()?;
        self.room.stage.take_if(|venue| !self.venues.contains(venue));
        if self.room.fair_play != terms.fair_play {
            self.room.fair_play.clone_from(&terms.fair_play);
            self.room.roster.iter_mut().for_each(|offer| offer.verdict = None);
            self.judging.clear();
        }
        (self.room.rules, self.room.players_needed, self.ticks) =
            (terms.rules, terms.players, terms.tick_limit);
        Ok(())
    }

    pub(super) fn welcome(&mut self, seat: Seat) {
        self.room.members[seat.index()] = Some(LobbyMember::default());
    }

    /// False if they were gone already.
    pub(super) fn see_off(&mut self, seat: Seat, ending: EndReason) -> bool {
        self.referee.iter_mut().for_each(|referee| referee.miss(seat, ending));
        self.room.members[seat.index()].take().is_some()
    }

    pub(super) fn hear_wish(&mut self, from: Seat, mut wish: PlayerSelection) {
        let Some(member) = &mut self.room.members[from.index()] else { return };
        wish.tidy();
        if member.selection.fighter != wish.fighter {
            self.picked[from.index()] = Instant::now();
        }
        member.selection = wish;
    }

    pub(super) fn hear_report(&mut self, from: Seat, report: Report) {
        if let Some(referee) = &mut self.referee {
            referee.hear(from, report);
        }
    }

    pub(super) fn offer(&mut self, pick: &FighterRef) {
        let LobbyState { roster: offers, members, edition, .. } = &mut self.room;
        if offers.iter().all(|offer| offer.fighter != *pick) {
            let is_picked = |pick| {
                members.iter().flatten().any(|it| it.selection.fighter.as_ref() == Some(pick))
            };
            let spare = offers.iter().position(|offer| !is_picked(&offer.fighter));
            spare.filter(|_| offers.len() == OFFERS).map(|place| offers.remove(place));
            offers.push(RosterEntry { fighter: pick.clone(), verdict: None });
            *edition += 1;
        }
    }

    /// Fetches a member's fighter, and then offers it. The error is a reason to send them away.
    pub(super) fn take_in(
        &mut self,
        link: &dyn Link,
        exchange: &mut Exchange,
        seat: Seat,
    ) -> Result<(), String> {
        exchange.settle(seat)?;
        let Some(member) = &self.room.members[seat.index()] else { return Ok(()) };
        let is_settled =
            self.picked[seat.index()].elapsed() > DWELL || self.room.is_ready(&member.selection);
        let mut sent = None;
        // During a match, the connection is for inputs.
        if let Some(pick) =
            member.selection.fighter.clone().filter(|_| is_settled && !self.room.is_playing)
        {
            if exchange.has(pick.parcel) {
                exchange.fighter(&pick).ok_or(format!("{seat}'s package has no such fighter"))?;
                self.offer(&pick);
            } else {
                exchange.fetch(link, seat, pick.parcel);
                sent = Some((exchange.arrived(pick.parcel) * 100 / pick.parcel.bytes.max(1)) as u8);
            }
        }
        self.room.members[seat.index()].iter_mut().for_each(|member| member.upload_percent = sent);
        Ok(())
    }

    /// Gives what to tell everyone, after the room.
    pub(super) fn tick(&mut self, link: &dyn Link, exchange: &Exchange) -> Option<Message> {
        if self.pinged.elapsed() > PING_INTERVAL {
            self.pinged = Instant::now();
            for (seat, member) in Seat::ALL.into_iter().zip(&mut self.room.members) {
                let ping = link.ping(seat).unwrap_or_default().as_millis().min(9999) as u16;
                member.iter_mut().for_each(|member| member.ping_ms = ping);
            }
        }
        if let Some(referee) = &mut self.referee {
            let call = referee.call()?;
            if matches!(call, Message::Over(..)) {
                (self.referee, self.room.is_playing) = (None, false);
                self.room.stage.take_if(|venue| venue.is_random);
                self.draw_venue();
            }
            return Some(call);
        }
        self.draw_venue();
        self.judge_offers(exchange);
        self.begin().map(|plan| Message::Begin(plan.into()))
    }

    /// Keeps the one that there is, unless another has more room for those who are here.
    fn draw_venue(&mut self) {
        let players = self.room.seated_members().count();
        let room_for = |venue: &StageChoice| venue.spawn_points.min(players);
        let best = self.venues.iter().map(room_for).max();
        if self.room.stage.as_ref().map(room_for) != best {
            let roomy: Vec<_> =
                self.venues.iter().filter(|it| Some(room_for(it)) == best).collect();
            self.room.stage = fastrand::choice(roomy).cloned();
            self.room.edition += 1;
        }
    }

    /// Each has a thread, since judging plays the fighter's moves.
    fn judge_offers(&mut self, exchange: &Exchange) {
        let Some((_, rules)) = self.room.fair_play else { return };
        for RosterEntry { fighter: pick, verdict: standing } in
            self.room.roster.iter_mut().filter(|it| it.verdict.is_none())
        {
            match self.judging.iter().position(|judging| judging.0 == *pick) {
                Some(place) if self.judging[place].1.is_finished() => {
                    let failed = FairPlayVerdict {
                        cost: 0.0,
                        objection: Some("it cannot be judged".into()),
                    };
                    *standing = Some(self.judging.remove(place).1.join().unwrap_or(failed));
                }
                Some(_) => {}
                None => {
                    self.judging.extend(exchange.fighter(pick).cloned().map(|fighter| {
                        (pick.clone(), Task::spawn(move || stand(&fighter, &rules)))
                    }))
                }
            }
        }
    }

    fn begin(&mut self) -> Option<Plan> {
        let room = &mut self.room;
        let venue = room.stage.clone().filter(|_| room.start_blocker().is_none())?;
        let allowed: Vec<_> = room.allowed().collect();
        let mut entries = Vec::<Entry>::new();
        for (seat, LobbyMember { selection: wish, .. }) in room.seated_members() {
            let pick = wish.fighter.as_ref().or(fastrand::choice(&allowed).copied())?.clone();
            let is_worn =
                |&costume: &u8| entries.iter().any(|it| (&it.pick, it.costume) == (&pick, costume));
            let costume = (wish.costume..=u8::MAX).find(|it| !is_worn(it)).unwrap_or(0);
            // Once anyone has a team, so do the rest, each in a colour that nobody else wears.
            let teams = || {
                room.seated_members()
                    .filter_map(|it| it.1.selection.team)
                    .chain(entries.iter().filter_map(|it| it.team))
            };
            let free = (0..).find(|&color| teams().all(|team| team != color));
            let team = wish.team.or(free.filter(|_| teams().next().is_some()));
            entries.push(Entry { seat, pick, costume, team });
        }
        (room.rounds, room.is_playing) = (room.rounds + 1, true);
        self.referee = Some(Referee::new(room.rounds, entries.iter().map(|it| it.seat).collect()));
        Some(Plan {
            round: room.rounds,
            entries,
            venue,
            rules: room.rules,
            fair_play: room.fair_play.as_ref().map(|it| it.1.clamps()),
            has_countdown: room.seated_members().any(|it| !it.1.selection.is_cpu),
            seed: fastrand::u64(..),
            ticks: self.ticks,
        })
    }
}

fn stand(fighter: &Fighter, rules: &FairPlayRules) -> FairPlayVerdict {
    let (cost, objection) = match check_fighter(fighter, rules) {
        Ok(verdict) => (
            verdict.total_cost(),
            verdict.disqualifications().next().map(|it| it.message.replacen("this ", "a ", 1)),
        ),
        Err(failure) => (0.0, Some(failure.to_string())),
    };
    FairPlayVerdict { cost, objection: objection.as_deref().map(tidy) }
}
