//! An online match on the screen. It cannot be paused.

use std::rc::Rc;

use glam::vec2;
use passframe_net::OnlineMatch;
use passframe_platform::console::print_line;
use passframe_render::{Art, Canvas, GOLD, INK, TextStyle, WHITE, rgb};
use passframe_runtime::Input;

use crate::error::Result;
use crate::input::{Device, InputFrame};
use crate::screens::GameContext;
use crate::screens::menu::{Act, Column, Menu, Row};
use crate::screens::seats::Seats;
use crate::screens::show::Show;
use crate::screens::widgets::{self, ALARM, panel};

pub(super) struct Fighting {
    /// Every device works the one fighter.
    seats: Seats,
    show: Show,
    /// It asks whether to leave, while the fighter stands idle.
    menu: Option<Menu>,
}

fn rows() -> [Row; 2] {
    ["Go on", "Leave the match"].map(Row::button)
}

impl Fighting {
    pub(super) fn new(game: &GameContext, fight: &OnlineMatch) -> Result<Fighting> {
        print_line(format_args!("{}", fight.confirmed.replay.setup.description()));
        let others = Device::ALL.into_iter().filter(|&device| device != game.device);
        let seats = Seats::new(vec![[game.device].into_iter().chain(others).collect()]);
        Ok(Fighting { seats, show: Show::new(fight.view())?, menu: None })
    }

    pub(super) fn art(&self) -> Rc<Art> {
        self.show.art.clone()
    }

    /// True if the player has chosen to leave.
    pub(super) fn tick(
        &mut self,
        game: &mut GameContext,
        hands: &InputFrame,
        fight: &mut OnlineMatch,
    ) -> bool {
        self.seats.watch(hands);
        let asks = hands.presses.iter().any(|press| press.pauses());
        match self.menu.as_mut().map(|menu| (menu.steer(game, &hands.presses, &rows()), menu.at)) {
            None => self.menu = asks.then(Menu::default),
            Some((Some(Act::Choose), 1)) if !asks => return true,
            Some((Some(_), _)) => {
                self.menu = None;
                self.seats.let_go();
            }
            Some((None, _)) => {}
        }
        self.show.keep_up(game, false);
        let input = if self.menu.is_some() { Input::default() } else { self.seats.input(0) };
        self.seats.is_sticky = true;
        let take = |_: passframe_runtime::WorldView| {
            self.seats.is_sticky = false;
            input
        };
        fight.tick(take, |beat| self.show.take(game, beat));
        self.show.settle(game, fight.view(), fight.confirmed.view());
        false
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        game: &GameContext,
        fight: &OnlineMatch,
        delay: u8,
    ) {
        self.show.draw(canvas, fight.view());
        let (ping, color) = match fight.ping_ms() {
            Some(ping @ ..80) => (format!("{ping} ms"), rgb(0x8fe3a0)),
            Some(ping @ ..160) => (format!("{ping} ms"), GOLD),
            ping => (ping.map_or("-".into(), |ping| format!("{ping} ms")), ALARM),
        };
        canvas.slanted_box(vec2(1160.0, 28.0), vec2(92.0, 6.0), 8.0, INK.with_w(0.7));
        canvas.text(&format!("Ping {ping}"), vec2(1072.0, 34.0), TextStyle::left(12.0, color));
        canvas.text(&format!("Delay {delay}"), vec2(1248.0, 34.0), TextStyle::right(12.0, WHITE));

        let config = fight.view().simulation.config();
        if let Some(device) =
            self.seats.device(0).filter(|_| fight.view().world.tick() < config.rules.countdown)
        {
            let player = &config.players[fight.local_port];
            widgets::controls(canvas, game, 84.0, device, player.number, player.color());
        }
        let awaited = fight.interrupted_peers.first().map(|seat| format!("Waiting for {seat}..."));
        if let Some(words) =
            awaited.or(fight.is_synchronizing().then(|| "Finding the others...".into()))
        {
            panel(canvas, vec2(460.0, 120.0), vec2(360.0, 52.0), INK.with_w(0.85));
            canvas.text(&words, vec2(640.0, 156.0), TextStyle::centred(20.0, GOLD));
        }
        if let Some(menu) = &self.menu {
            panel(canvas, vec2(420.0, 190.0), vec2(440.0, 180.0), INK.with_w(0.8));
            canvas.text(
                "The match goes on behind this.",
                vec2(640.0, 228.0),
                TextStyle::centred(15.0, WHITE),
            );
            menu.draw(
                canvas,
                &rows(),
                Column { corner: vec2(450.0, 250.0), row: vec2(380.0, 52.0), most: 2 },
            );
        }
    }
}
