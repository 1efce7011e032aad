//! One player's part in a lobby, and in its matches. The host is a player too, and hears the same
//! messages as a guest.

use std::net::SocketAddr;
use std::rc::Rc;

use passframe_runtime::Stage;
use passframe_session::{Fighter, MatchSetup, PlayerSetup, StageEntry};

use super::cache::AssetCache;
use super::exchange::Exchange;
use super::fight::OnlineMatch;
use super::invite::{Address, Invite};
use super::link::{Link, News, Parting, Seat};
use super::message::{EndReason, Message, Plan, engine};
use super::quic::Quic;
use super::room::{FighterRef, LobbyState, PlayerSelection};
use super::steward::{LobbySettings, Steward};
use super::tidy;
use crate::error::{Error, Result};

/// News that is taken on one tick, so that a flood cannot hold the game up.
const NEWS_AT_ONCE: usize = 1024;
const NONSENSE: &str = "a message made no sense";

pub struct OnlineSession {
    link: Rc<dyn Link>,
    exchange: Exchange,
    steward: Option<Steward>,
    /// None until the host has let this player in.
    pub seat: Option<Seat>,
    pub lobby: LobbyState,
    pub selection: PlayerSelection,
    told: Option<PlayerSelection>,
    /// Ticks by which this player's inputs are held back, from the next match.
    pub input_delay: u8,
    /// The match, from its start until it is taken away.
    pub current_match: Option<OnlineMatch>,
    /// Clauses for the player, until they are taken away.
    pub notices: Vec<String>,
    /// The bytes of the parcels that were here when the present fetching began.
    stocked: Option<usize>,
}

impl OnlineSession {
    /// `address` is for the invite, if friends find this machine by another than its own.
    pub fn host(
        bind: SocketAddr,
        address: Option<Address>,
        seats: usize,
        cache: AssetCache,
    ) -> Result<(OnlineSession, Invite)> {
        let (link, invite) = Quic::host(bind, address, seats, engine())?;
        Ok((OnlineSession::over(Rc::new(link), true, cache), invite))
    }

    pub fn join(invite: Invite, cache: AssetCache) -> Result<OnlineSession> {
        Ok(OnlineSession::over(Rc::new(Quic::join(invite, engine())?), false, cache))
    }

    pub(super) fn over(link: Rc<dyn Link>, is_host: bool, cache: AssetCache) -> OnlineSession {
        let (room, wish, told, delay, fight, notices, stocked) = Default::default();
        let (steward, seat) = is_host.then(|| (Steward::new(), Seat::HOST)).unzip();
        OnlineSession {
            link,
            exchange: Exchange::new(cache),
            steward,
            seat,
            lobby: room,
            selection: wish,
            told,
            input_delay: delay,
            current_match: fight,
            notices,
            stocked,
        }
    }

    /// It does nothing for a guest.
    pub fn apply_settings(&mut self, terms: &LobbySettings) -> Result {
        self.steward.iter_mut().try_for_each(|steward| steward.set_terms(&mut self.exchange, terms))
    }

    /// Nobody else hears of it until it is picked.
    pub fn register_fighter(&mut self, fighter: &Fighter) -> Result<FighterRef> {
        self.exchange.bring(fighter)
    }

    /// Lets a random pick fall on it. It does nothing for a guest.
    pub fn add_to_roster(&mut self, pick: &FighterRef) {
        self.steward.iter_mut().for_each(|steward| steward.offer(pick));
    }

    /// Once it is here.
    pub fn fighter(&self, pick: &FighterRef) -> Option<&Fighter> {
        self.exchange.fighter(pick)
    }

    pub fn stage(&self) -> Option<&Stage> {
        self.exchange.stage(self.lobby.stage.as_ref()?.parcel)
    }

    /// For the next match only.
    pub fn set_ready(&mut self, is_ready: bool) {
        self.selection.ready_for = self.lobby.rounds.saturating_add(is_ready.into());
    }

    /// Call it on every tick. After an error the lobby is over, and any match has its ending.
    pub fn poll(&mut self) -> Result {
        let polled = self.hear().and_then(|()| self.stock()).and_then(|()| self.speak());
        if let Err(failure) = &polled {
            self.current_match.iter_mut().for_each(|fight| fight.end(EndReason::Left(Seat::HOST)));
            self.link.dismiss(Seat::HOST, &failure.to_string());
        }
        polled
    }

    /// Hands over a match that has ended. Call it just after `poll`, which tells the host.
    pub fn take_ended_match(&mut self) -> Option<(OnlineMatch, EndReason)> {
        let ending = self.current_match.as_ref()?.ending?;
        Some((self.current_match.take()?, ending))
    }

    fn hear(&mut self) -> Result {
        let link = self.link.clone();
        for news in std::iter::from_fn(|| link.news()).take(NEWS_AT_ONCE) {
            match news {
                News::Seated(seat) => self.seat = Some(seat),
                News::Arrived(seat) => self.steward.iter_mut().for_each(|it| it.welcome(seat)),
                News::Inputs(from, bytes) => {
                    self.current_match.iter_mut().for_each(|it| it.receive(from, &bytes))
                }
                News::Message(from, bytes) => match postcard::from_bytes(&bytes) {
                    Ok(message) => self.heed(from, message)?,
                    Err(_) => self.part_with(from, Parting::Because(NONSENSE.into()))?,
                },
                News::Gone(seat, parting) => self.part_with(seat, parting)?,
            }
        }
        Ok(())
    }

    fn heed(&mut self, from: Seat, message: Message) -> Result {
        let fight = self.current_match.as_mut();
        let fight = |round| fight.filter(|fight| fight.round == round);
        match (message, &mut self.steward) {
            (Message::Want(parcel), _) => self.exchange.serve(&*self.link, from, parcel),
            (Message::Piece(parcel, piece), _) => self.exchange.receive(from, parcel, &piece),
            (Message::Wish(wish), Some(steward)) => steward.hear_wish(from, wish),
            (Message::Report(report), Some(steward)) => steward.hear_report(from, report),
            _ if from != Seat::HOST => self.part_with(from, Parting::Because(NONSENSE.into()))?,
            (Message::Room(room), _) => {
                self.lobby = *room;
                self.lobby.tidy();
            }
            (Message::Begin(plan), _) => self.begin(&plan)?,
            (Message::Halt(round), _) => fight(round).into_iter().for_each(OnlineMatch::halt),
            (Message::Over(round, ending), _) => {
                fight(round).into_iter().for_each(|it| it.end(ending))
            }
            (Message::Notice(text), _) => self.notices.push(tidy(&text)),
            (Message::Wish(_) | Message::Report(_), None) => {
                return Err(Error::Content(NONSENSE.into()));
            }
        }
        Ok(())
    }

    fn part_with(&mut self, seat: Seat, parting: Parting) -> Result {
        if seat == Seat::HOST {
            return Err(Error::Connection(match parting {
                Parting::Quit => "the host has closed the lobby".into(),
                Parting::Silent => "the connection to the host is lost".into(),
                Parting::Because(why) => why,
            }));
        }
        let (ending, notice) = match parting {
            Parting::Quit => (EndReason::Left(seat), format!("{seat} has left")),
            Parting::Silent => {
                (EndReason::Stalled(Some(seat)), format!("the connection to {seat} is lost"))
            }
            Parting::Because(why) => {
                self.link.dismiss(seat, &why);
                (EndReason::Left(seat), format!("{seat} is out: {why}"))
            }
        };
        self.exchange.forget(seat);
        match self.steward.as_mut().is_some_and(|steward| steward.see_off(seat, ending)) {
            true => self.announce(Message::Notice(notice)),
            false => Ok(()),
        }
    }

    /// As the host, tells everyone.
    fn announce(&mut self, message: Message) -> Result {
        Seat::ALL[1..].iter().for_each(|&seat| message.send(&*self.link, seat));
        self.heed(Seat::HOST, message)
    }

    /// Fetches what this player lacks.
    fn stock(&mut self) -> Result {
        if self.steward.is_some() {
            for seat in Seat::ALL {
                let steward = self.steward.as_mut();
                if let Some(Err(why)) =
                    steward.map(|it| it.take_in(&*self.link, &mut self.exchange, seat))
                {
                    self.part_with(seat, Parting::Because(why))?;
                }
            }
        } else {
            self.exchange.settle(Seat::HOST).map_err(Error::Content)?;
        }
        let parcels: Vec<_> = self.lobby.parcels().collect();
        let Some(&lacked) = parcels.iter().find(|&&parcel| !self.exchange.has(parcel)) else {
            (self.selection.edition, self.selection.download_percent, self.stocked) =
                (self.lobby.edition, None, None);
            return Ok(());
        };
        let here: usize = parcels.iter().map(|&parcel| self.exchange.arrived(parcel)).sum();
        let all = parcels.iter().fold(0, |all: usize, parcel| all.saturating_add(parcel.bytes));
        let before = here.min(*self.stocked.get_or_insert(here));
        self.selection.download_percent =
            Some(((here - before) as f32 / (all - before) as f32 * 100.0) as u8);
        if !self.lobby.is_playing {
            self.exchange.fetch(&*self.link, Seat::HOST, lacked);
        }
        Ok(())
    }

    fn speak(&mut self) -> Result {
        let is_new = self.seat.is_some() && self.told.as_ref() != Some(&self.selection);
        let wish = is_new.then(|| Message::Wish(self.told.insert(self.selection.clone()).clone()));
        let report = self.current_match.as_mut().and_then(OnlineMatch::report).map(Message::Report);
        for message in wish.into_iter().chain(report) {
            match self.steward {
                Some(_) => self.heed(Seat::HOST, message)?,
                None => message.send(&*self.link, Seat::HOST),
            }
        }
        let Some(steward) = &mut self.steward else { return Ok(()) };
        let call = steward.tick(&*self.link, &self.exchange);
        let room = (steward.room != self.lobby).then(|| Message::Room(steward.room.clone().into()));
        room.into_iter().chain(call).try_for_each(|message| self.announce(message))
    }

    /// One who has joined too late for it waits.
    fn begin(&mut self, plan: &Plan) -> Result {
        let Some(port) = plan.entries.iter().position(|entry| Some(entry.seat) == self.seat) else {
            return Ok(());
        };
        let nonsense = || Error::Content(NONSENSE.into());
        let entrants = plan.entries.iter().map(|entry| {
            let (number, costume, team) = (entry.seat.number(), entry.costume, entry.team);
            Some(PlayerSetup {
                fighter: self.fighter(&entry.pick)?,
                number,
                costume,
                team,
                cpu_level: None,
            })
        });
        let entrants: Vec<_> = entrants.collect::<Option<_>>().ok_or_else(nonsense)?;
        let stage = self.exchange.stage(plan.venue.parcel).ok_or_else(nonsense)?.clone();
        if !plan.entries.is_sorted_by(|a, b| a.seat < b.seat) {
            return Err(nonsense());
        }
        let (title, mut rules) = (tidy(&plan.venue.title), plan.rules.to_rules());
        let arena = StageEntry {
            name: title.clone(),
            title,
            stage,
            movesets: Vec::new(),
            files: Vec::new(),
        };
        rules.fair_play = plan.fair_play;
        rules.countdown *= u32::from(plan.has_countdown);
        let lineup = MatchSetup::new(&entrants, &arena, rules, plan.seed)?;
        self.current_match =
            Some(OnlineMatch::new(self.link.clone(), plan, port, lineup, self.input_delay)?);
        Ok(())
    }
}
