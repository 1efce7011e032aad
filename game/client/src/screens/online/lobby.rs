//! The lobby. Its matches and their results are inside it, since the session must go on through them.

use passframe_audio::{MenuSound, Mixer};
use passframe_net::{
    EndReason, FighterRef, Invite, LobbySettings, MAX_SEATS, OnlineMatch, OnlineSession,
};
use passframe_platform::console::print_line;
use passframe_render::{Canvas, ColorScheme};
use passframe_session::Fighter;

use super::fighting::Fighting;
use super::hosting::Hosting;
use super::{delay_row, sentence, turn_delay};
use crate::error::Result;
use crate::input::InputFrame;
use crate::screens::cast::Cast;
use crate::screens::menu::{Act, Menu, Row};
use crate::screens::results::Results;
use crate::screens::select::team_name;
use crate::screens::versus::keep;
use crate::screens::{Flow, GameContext, Screen, house_rules};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    Fighter,
    Colours,
    Team,
    Delay,
    Stage,
    Stocks,
    Time,
    FairPlay,
    Invite,
    Ready,
}

pub struct LobbyScreen {
    pub(super) session: OnlineSession,
    pub(super) hosting: Option<Hosting>,
    /// Every fighter that has been seen here, this player's own first. `picks` names each.
    pub(super) fighters: Vec<Fighter>,
    pub(super) picks: Vec<FighterRef>,
    own: usize,
    pub(super) cast: Cast,
    pub(super) menu: Menu,
    /// Back has been pressed once, with others here.
    pub(super) is_leaving: bool,
    /// The lobby is over, and only results are still up.
    is_closed: bool,
    fighting: Option<Fighting>,
    results: Option<Results>,
}

impl LobbyScreen {
    /// `first` is picked from the start, and need not be in the content folder.
    pub fn new(
        game: &GameContext,
        mut session: OnlineSession,
        first: Option<Fighter>,
        delay: u8,
    ) -> Result<LobbyScreen> {
        let (mut fighters, mut picks) = (Vec::new(), Vec::new());
        session.selection.fighter =
            first.as_ref().map(|fighter| session.register_fighter(fighter)).transpose()?;
        for fighter in game.content.fighters.iter().chain(&first) {
            let pick = session.register_fighter(fighter)?;
            if fighter.path.is_none() {
                session.add_to_roster(&pick);
            }
            if !picks.contains(&pick) {
                fighters.push(fighter.clone());
                picks.push(pick);
            }
        }
        session.selection.fighter = session.selection.fighter.take().or(picks.first().cloned());
        session.input_delay = delay;
        let (own, (hosting, cast, menu, is_leaving, is_closed, fighting, results)) =
            (picks.len(), Default::default());
        Ok(LobbyScreen {
            session,
            hosting,
            fighters,
            picks,
            own,
            cast,
            menu,
            is_leaving,
            is_closed,
            fighting,
            results,
        })
    }

    pub fn with_host_controls(
        mut self,
        game: &mut GameContext,
        invite: Invite,
        terms: LobbySettings,
    ) -> Result<LobbyScreen> {
        self.session.apply_settings(&terms)?;
        Ok(LobbyScreen { hosting: Some(Hosting::new(game, invite, terms)), ..self })
    }

    pub(super) fn items(&self) -> &'static [Item] {
        use Item::*;
        match self.hosting {
            Some(_) => {
                &[Fighter, Colours, Team, Delay, Stage, Stocks, Time, FairPlay, Invite, Ready]
            }
            None => &[Fighter, Colours, Team, Delay, Ready],
        }
    }

    pub(super) fn place(&self, pick: Option<&FighterRef>) -> Option<usize> {
        self.picks.iter().position(|known| Some(known) == pick)
    }

    pub(super) fn is_ready(&self) -> bool {
        self.session.lobby.is_ready(&self.session.selection)
    }

    fn costumes(&self) -> Vec<String> {
        let model = self
            .place(self.session.selection.fighter.as_ref())
            .and_then(|place| self.cast.model(place, ColorScheme::default()));
        model.map_or(vec!["Usual".into()], |model| {
            model.costumes().take(u8::MAX.into()).map(passframe_session::text::title_case).collect()
        })
    }

    pub(super) fn rows(&self) -> Vec<Row> {
        let OnlineSession { lobby: room, selection: wish, input_delay: delay, .. } = &self.session;
        let row = |item: &Item| match item {
            Item::Fighter => {
                Row::dial("Fighter", wish.fighter.as_ref().map_or("Random", |pick| &pick.title))
            }
            Item::Colours => Row::dial(
                "Colours",
                self.costumes().get(usize::from(wish.costume)).map_or("Usual", |it| it),
            ),
            Item::Team => Row::dial("Team", team_name(wish.team)),
            Item::Delay => delay_row(*delay),
            Item::Stage => Row::dial("Stage", self.stage_title()),
            Item::Stocks => house_rules::stocks_row(room.rules),
            Item::Time => house_rules::time_row(room.rules),
            Item::FairPlay => {
                Row::dial("Fair play", room.fair_play.as_ref().map_or("Off", |it| &it.0))
            }
            Item::Invite => Row::button("Copy the invite"),
            Item::Ready => Row::button(if self.is_ready() { "Ready!" } else { "I am ready" }),
        };
        self.items().iter().map(row).collect()
    }

    pub(super) fn stage_title(&self) -> &str {
        self.session
            .lobby
            .stage
            .as_ref()
            .filter(|venue| !venue.is_random)
            .map_or("Random", |venue| &venue.title)
    }

    /// Takes in the fighters that have arrived, and poses those that are picked.
    fn muster(&mut self) -> Result {
        for pick in self.session.lobby.roster.iter().map(|offer| &offer.fighter) {
            if let Some(fighter) = self.session.fighter(pick).filter(|_| !self.picks.contains(pick))
            {
                self.fighters.push(fighter.clone());
                self.picks.push(pick.clone());
            }
        }
        let wishes = self
            .session
            .lobby
            .seated_members()
            .map(|it| &it.1.selection)
            .chain([&self.session.selection]);
        let mut wanted: Vec<_> =
            wishes.filter_map(|wish| self.place(wish.fighter.as_ref())).collect();
        wanted.sort_unstable();
        wanted.dedup();
        self.cast.call(&self.fighters, wanted.into_iter())
    }

    fn change(&mut self, game: &mut GameContext, item: Item, act: Act) -> Result {
        let (costumes, wish) = (self.costumes().len(), &mut self.session.selection);
        match (item, &mut self.hosting) {
            (Item::Fighter, _) => {
                let is_there = |&(place, pick): &(usize, &FighterRef)| {
                    place < self.own || self.session.lobby.roster_entry(pick).is_some()
                };
                let choices: Vec<_> = self
                    .picks
                    .iter()
                    .enumerate()
                    .filter(is_there)
                    .map(|it| Some(it.1))
                    .chain([None])
                    .collect();
                (wish.fighter, wish.costume) =
                    (act.next(wish.fighter.as_ref(), &choices).cloned(), 0);
            }
            (Item::Colours, _) => wish.costume = act.turned(wish.costume, costumes) as u8,
            (Item::Team, _) => {
                wish.team = act.next(
                    wish.team,
                    &[None].into_iter().chain((0..MAX_SEATS as u8).map(Some)).collect::<Vec<_>>(),
                )
            }
            (Item::Delay, _) => {
                self.session.input_delay = turn_delay(self.session.input_delay, act);
                game.settings.online.delay = self.session.input_delay;
            }
            (Item::Stage, Some(hosting)) => hosting.turn_stage(act),
            (Item::Stocks, Some(hosting)) => {
                house_rules::turn_stocks(&mut hosting.terms.rules, act)
            }
            (Item::Time, Some(hosting)) => house_rules::turn_time(&mut hosting.terms.rules, act),
            (Item::FairPlay, Some(hosting)) => hosting.turn_fair_play(act),
            _ => {}
        }
        self.session.set_ready(false);
        Ok(self
            .hosting
            .iter()
            .try_for_each(|hosting| self.session.apply_settings(&hosting.terms))?)
    }

    fn choose(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        game.play_menu_tune();
        let (act, is_ready) =
            (self.menu.steer(game, &hands.presses, &self.rows()), self.is_ready());
        let was_leaving = self.is_leaving;
        self.is_leaving &= hands.presses.is_empty();
        match (act, self.items()[self.menu.at]) {
            (None, _) => {}
            (Some(Act::Back), _) if is_ready => self.session.set_ready(false),
            (Some(Act::Back), _)
                if was_leaving || self.session.lobby.seated_members().count() < 2 =>
            {
                return Ok(Flow::Back);
            }
            (Some(Act::Back), _) => self.is_leaving = true,
            (Some(Act::Choose), Item::Invite) => {
                self.hosting.iter_mut().for_each(|it| it.copy(game))
            }
            (Some(Act::Choose), _) => {
                self.session.set_ready(!is_ready);
                self.menu.at = self.items().len() - 1;
            }
            (Some(act), item) => self.change(game, item, act)?,
        }
        self.muster().map(|()| Flow::Stay)
    }

    fn conclude(&mut self, game: &mut GameContext, fight: OnlineMatch, ending: EndReason) {
        game.sound(Mixer::stop_match_sounds);
        let (saved, fighting) = (
            keep(game, &fight.confirmed, matches!(ending, EndReason::Desync(_))),
            self.fighting.take(),
        );
        let now = fight.confirmed.view();
        print_line(format_args!(
            "the match ended on tick {} with hash {:016x}",
            now.world.tick(),
            now.simulation.hash(now.world)
        ));
        match (ending.error_message(), saved) {
            (None, _) => {
                self.results = fighting.map(|it| Results::online(fight.confirmed, it.art()))
            }
            _ if self.session.seat.map(EndReason::Left) == Some(ending) => {}
            (Some(why), Some(file)) if matches!(ending, EndReason::Desync(_)) => {
                game.notify(sentence(&format!("{why}. Its replay is {}", file.display())));
            }
            (Some(why), _) => game.notify(sentence(&why)),
        }
    }

    fn result_rows(&self) -> Vec<Row> {
        let labels: &[_] =
            if self.is_closed { &["Leave"] } else { &["Rematch", "Back to the lobby"] };
        labels.iter().map(Row::button).collect()
    }
}

impl Screen for LobbyScreen {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        if !self.is_closed {
            let polled = self.session.poll();
            self.session.notices.drain(..).for_each(|notice| game.notify(sentence(&notice)));
            if let Some((fight, ending)) = self.session.take_ended_match() {
                self.conclude(game, fight, ending);
            }
            self.is_closed = polled.map_err(|why| game.notify(sentence(&why.to_string()))).is_err();
        }
        if let Some(fight) = &mut self.session.current_match {
            let fighting = match &mut self.fighting {
                Some(fighting) => fighting,
                None => {
                    game.blip(MenuSound::Confirm);
                    self.fighting.insert(Fighting::new(game, fight)?)
                }
            };
            if fighting.tick(game, hands, fight) {
                self.session.seat.inspect(|&seat| fight.end(EndReason::Left(seat)));
            }
            return Ok(Flow::Stay);
        }
        let rows = self.result_rows();
        match &mut self.results {
            Some(results) => {
                if let Some((act, row)) = results.steer(game, hands, &rows) {
                    self.session.set_ready((act, row) == (Act::Choose, 0));
                    self.results = None;
                }
                Ok(Flow::Stay)
            }
            None if self.is_closed => Ok(Flow::Back),
            None => self.choose(game, hands),
        }
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        match (self.fighting.as_ref().zip(self.session.current_match.as_ref()), &self.results) {
            (Some((fighting, fight)), _) => {
                fighting.draw(canvas, game, fight, self.session.input_delay)
            }
            (_, Some(results)) => results.picture(canvas, game, &self.result_rows()),
            _ => self.picture(canvas, game),
        }
    }

    fn close(&mut self, game: &mut GameContext) {
        game.sound(Mixer::stop_match_sounds);
        self.session.current_match.iter().for_each(|fight| _ = keep(game, &fight.confirmed, false));
    }
}
