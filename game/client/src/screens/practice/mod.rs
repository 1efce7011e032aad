//! The training screen: its menu, and its keys for time.

mod displays;

use passframe_audio::Mixer;
use passframe_cpu::LEVELS;
use passframe_render::Canvas;
use passframe_runtime::Rules;
use passframe_session::training::{
    DiMode, DummyBehaviour, LagSimulator, PING_CHOICES_MS, TrainingSession,
};
use passframe_session::{MatchSetup, PlayerSetup, StageEntry};

use super::live::Live;
use super::menu::{Act, Row};
use super::pause::{Choice, Pause};
use super::seats::Seats;
use super::show::Show;
use super::{Flow, GameContext, Screen, widgets};
use crate::error::Result;
use crate::input::{Cue, Device, InputFrame};

#[derive(Clone, Copy)]
enum Item {
    Reset,
    Dummy,
    Influence,
    Percent,
    Record,
    Speed,
    Lag,
    Hitboxes,
    Meter,
    Inputs,
}

const ITEMS: [Item; 10] = {
    use Item::*;
    [Reset, Dummy, Influence, Percent, Record, Speed, Lag, Hitboxes, Meter, Inputs]
};

pub struct TrainingScreen {
    lineup: MatchSetup,
    training: TrainingSession,
    seats: Seats,
    show: Show,
    live: Live,
    pause: Option<Pause>,
    is_frozen: bool,
    /// The match moves on one tick in this many.
    slowness: u32,
    /// The ping that is imitated, in milliseconds. `lag` is made afresh whenever time has jumped.
    ping: u32,
    lag: Option<LagSimulator>,
    shows_meter: bool,
    shows_inputs: bool,
}

impl TrainingScreen {
    /// The first entrant is the player, and the second is the dummy.
    pub fn new(
        mut entrants: Vec<PlayerSetup>,
        arena: &StageEntry,
        mut rules: Rules,
        mut seats: Vec<Vec<Device>>,
    ) -> Result<TrainingScreen> {
        (passframe_session::mode::ModeInfo::of(passframe_runtime::modes::Mode::Training)
            .adjust_rules)(&mut rules);
        // Whoever is left when the first player has gone is the one who trains.
        if seats[0].is_empty() {
            entrants.reverse();
            seats.reverse();
        }
        let lineup = MatchSetup::new(&entrants, arena, rules, 0)?;
        let training = TrainingSession::new(&lineup);
        let (show, seats) = (Show::new(training.view())?, Seats::new(seats));
        Ok(TrainingScreen {
            lineup,
            training,
            seats,
            show,
            live: Live::default(),
            pause: None,
            is_frozen: false,
            slowness: 1,
            ping: 0,
            lag: None,
            shows_meter: true,
            shows_inputs: true,
        })
    }

    fn rows(&self, game: &GameContext) -> Vec<Row> {
        let drill = self.training.dummy_settings;
        let row = |item| match item {
            Item::Reset => Row::button("Reset"),
            Item::Dummy => Row::dial(
                "Dummy",
                match drill.behaviour {
                    DummyBehaviour::Cpu(level) => format!("CPU {level}"),
                    other => format!("{other:?}"),
                },
            ),
            Item::Influence => Row::dial(
                "Steers launches",
                match drill.di {
                    DiMode::None => "No".into(),
                    other => format!("{other:?}"),
                },
            ),
            Item::Percent => Row::dial("Its damage", format!("{}%", drill.percent)),
            Item::Record => Row::button("Record the dummy"),
            Item::Speed => Row::dial(
                "Speed",
                if self.slowness == 1 { "Full".into() } else { format!("1/{}", self.slowness) },
            ),
            Item::Lag => Row::dial(
                "Online lag",
                if self.ping == 0 { "None".into() } else { format!("{} ms ping", self.ping) },
            ),
            Item::Hitboxes => Row::switch("Hitboxes", game.asked.hitboxes),
            Item::Meter => Row::switch("Frame meter", self.shows_meter),
            Item::Inputs => Row::switch("Inputs", self.shows_inputs),
        };
        ITEMS.map(row).into()
    }

    fn reset(&mut self) {
        self.training.reset();
        self.lag = None;
        self.show.picture.restart(self.training.view());
    }

    fn change(&mut self, game: &mut GameContext, item: Item, act: Act) {
        use DummyBehaviour::*;
        self.lag = None;
        let drill = &mut self.training.dummy_settings;
        match item {
            Item::Dummy => {
                drill.behaviour = act.next(
                    drill.behaviour,
                    &[Stand, Shield, Jump, Repeat]
                        .into_iter()
                        .chain(LEVELS.map(Cpu))
                        .collect::<Vec<_>>(),
                )
            }
            Item::Influence => {
                drill.di =
                    act.next(drill.di, &[DiMode::None, DiMode::In, DiMode::Away, DiMode::Random])
            }
            Item::Percent => {
                drill.percent = 5 * act.turned(drill.percent / 5, 61) as u16;
                self.training.apply_dummy_percent();
            }
            Item::Speed => self.slowness = act.next(self.slowness, &[1, 8, 4, 2]),
            Item::Lag => self.ping = act.next(self.ping, &PING_CHOICES_MS),
            Item::Hitboxes => game.asked.hitboxes ^= true,
            Item::Meter => self.shows_meter ^= true,
            Item::Inputs => self.shows_inputs ^= true,
            Item::Reset => {
                self.reset();
                self.resume();
            }
            Item::Record => {
                self.training.start_recording();
                self.resume();
            }
        }
    }

    fn step(&mut self, game: &mut GameContext) {
        let (training, show) = (&mut self.training, &mut self.show);
        if self.ping == 0 {
            training.step(self.seats.input(0), self.seats.input(1));
            return show.follow(game, training.view(), training.events());
        }
        let lag = self.lag.get_or_insert_with(|| {
            LagSimulator::new(
                self.lineup.simulation(),
                training.view().world,
                self.ping,
                game.settings.online.delay,
            )
        });
        training.step(lag.delay_input(self.seats.input(0)), self.seats.input(1));
        lag.update(training.view(), training.events(), |beat| show.take(game, beat));
        show.settle(game, lag.view(), training.view());
    }

    fn resume(&mut self) {
        self.pause = None;
        self.seats.let_go();
    }
}

impl Screen for TrainingScreen {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        let restart = |lineup: MatchSetup| {
            let mut training = TrainingSession::new(&lineup);
            let mut show = Show::new(training.view())?;
            training
                .replay_from(&self.training, |now, events, left| show.catch_up(now, events, left));
            Ok((lineup, training, show))
        };
        if let Some(new) = self.live.tick(game, &self.lineup, restart) {
            (self.lineup, self.training, self.show) = new;
            self.lag = None;
        }
        self.show.keep_up(game, self.pause.is_some() || self.is_frozen);
        let (interruption, rows) = (self.seats.watch(hands), self.rows(game));
        if let Some(pause) = &mut self.pause {
            match pause.tick(game, hands, rows) {
                Choice::Own(row, act) => self.change(game, ITEMS[row], act),
                Choice::Resume => self.resume(),
                Choice::Go(flow) => return Ok(flow),
            }
            return Ok(Flow::Stay);
        }
        match interruption {
            Some(_) if self.training.is_recording() && self.seats.unplugged.is_empty() => {
                self.training.stop_recording()
            }
            Some(port) => self.pause = Some(Pause::new(&self.lineup, port)),
            None => {}
        }
        let mut moves = !self.is_frozen && game.ticks.is_multiple_of(self.slowness);
        for press in &hands.presses {
            match press.cue {
                Cue::Freeze => self.is_frozen ^= true,
                Cue::Step => (self.is_frozen, moves) = (true, true),
                Cue::Reset => self.reset(),
                // A pad is short of buttons, so this one resets unless time stands still.
                Cue::Rewind if press.device.is_pad() && !self.is_frozen => self.reset(),
                Cue::Rewind => {
                    (self.is_frozen, moves, self.lag) = (true, false, None);
                    self.training.rewind();
                    self.show.picture.rewind(self.training.view());
                }
                _ => {}
            }
        }
        self.seats.is_sticky = !moves && !self.is_frozen;
        if moves && self.pause.is_none() {
            self.step(game);
        }
        Ok(Flow::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        self.show.draw(canvas, self.lag.as_ref().map_or(self.training.view(), LagSimulator::view));
        self.live.draw(canvas);
        if let Some(pause) = &self.pause {
            return pause.draw(canvas, game, &self.seats, &self.show.art, self.rows(game));
        }
        let (readout, device) = (&self.training.hud, self.seats.device(0).unwrap_or(game.device));
        displays::combo(canvas, readout.combo);
        if self.shows_meter {
            displays::meter(canvas, &readout.meter);
        }
        if self.shows_inputs {
            displays::inputs(canvas, &readout.input_history);
        }
        let is_short = device.is_pad() && self.is_frozen;
        let hints = [
            Some((Cue::Start, "Dummy, speed and more")),
            Some((Cue::Freeze, if self.is_frozen { "Go on" } else { "Freeze" })),
            (!device.is_pad() || self.is_frozen).then_some((Cue::Rewind, "Rewind")),
            Some((Cue::Step, "Step")),
            (!is_short).then_some((Cue::Reset, "Reset")),
        ];
        match self.training.is_recording() {
            true => widgets::hints_at(
                canvas,
                device,
                64.0,
                &[(Cue::Start, "You are the dummy. Press this to end the recording")],
            ),
            false => widgets::hints_at(
                canvas,
                device,
                64.0,
                &hints.into_iter().flatten().collect::<Vec<_>>(),
            ),
        }
        let player = &self.lineup.config().players[0];
        widgets::controls(canvas, game, 28.0, device, player.number, player.color());
    }

    fn close(&mut self, game: &mut GameContext) {
        game.sound(Mixer::stop_match_sounds);
    }
}
