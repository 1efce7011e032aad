//! Who won, and how everyone did.

use std::rc::Rc;

use glam::vec2;
use passframe_render as draw;
use passframe_render::{
    Art, Canvas, ColorScheme, FighterPreview, GOLD, INK, InLevel, TextStyle, WHITE,
};
use passframe_runtime::well_known;
use passframe_session::{MatchSession, winner};

use super::menu::{Act, Column, Menu, Row};
use super::seats::Seats;
use super::widgets::{self, PALE, PANEL, panel};
use super::{Flow, GameContext, MatchScreen, ReplayViewer, Screen};
use crate::error::Result;
use crate::input::{Cue, InputFrame};

/// Ticks in which a button that is still being mashed does nothing.
const DEAF: u32 = 45;

pub(super) struct Results {
    bout: MatchSession,
    seats: Seats,
    art: Rc<Art>,
    /// A fighter who has just been unlocked.
    prize: Option<String>,
    menu: Menu,
    age: u32,
}

impl Results {
    pub(super) fn new(
        bout: MatchSession,
        seats: Seats,
        art: Rc<Art>,
        prize: Option<String>,
    ) -> Results {
        let at = if bout.replay.setup.profile_key.is_some() { 2 } else { 0 };
        Results { bout, seats, art, prize, menu: Menu { at }, age: 0 }
    }

    /// The lobby gives its own rows to `steer` and `picture`.
    pub(super) fn online(bout: MatchSession, art: Rc<Art>) -> Results {
        Results::new(bout, Seats::new(Vec::new()), art, None)
    }

    /// Gives what has been done, and to which row.
    pub(super) fn steer(
        &mut self,
        game: &mut GameContext,
        hands: &InputFrame,
        rows: &[Row],
    ) -> Option<(Act, usize)> {
        game.sound(|speaker| speaker.play_music(passframe_audio::RESULTS_MUSIC));
        (self.age, self.menu.at) = (self.age.saturating_add(1), self.menu.at.min(rows.len() - 1));
        let presses = if self.age > DEAF { &hands.presses[..] } else { &[] };
        self.menu.steer(game, presses, rows).map(|act| (act, self.menu.at))
    }

    fn rows(&self, game: &GameContext) -> [Row; 3] {
        let [again, on] = if self.bout.view().level().is_some() {
            ["Play again", "Go on"]
        } else {
            ["Rematch", "Change fighters"]
        };
        [again, "Watch the replay", if game.content.fighters.is_empty() { "Quit" } else { on }]
            .map(Row::button)
    }

    fn model(&self, port: usize) -> FighterPreview<'_> {
        let (lineup, art) = (&self.bout.replay.setup, &self.art);
        let player = &lineup.config().players[port];
        FighterPreview {
            program: lineup.program(),
            art,
            kind: player.fighter,
            scheme: ColorScheme::of_player(player),
        }
    }

    fn draw_column(&self, canvas: &mut Canvas, port: usize, width: f32) {
        let (now, lineup, place) =
            (self.bout.view(), &self.bout.replay.setup, self.bout.rank(port));
        let (score, color) = (
            now.simulation.score(now.world, port),
            draw::player_color(lineup.config().players[port].color()),
        );
        panel(
            canvas,
            vec2(-3.0, -3.0),
            vec2(width + 6.0, 516.0),
            if place == 1 { GOLD } else { INK },
        );
        panel(canvas, vec2(0.0, 0.0), vec2(width, 510.0), PANEL);
        panel(canvas, vec2(6.0, 6.0), vec2(width - 12.0, 130.0), color.lerp(PANEL, 0.3));
        self.model(port).draw_portrait(canvas, vec2(width / 2.0 + 22.0, 72.0), 104.0);
        canvas.text(
            &if now.level().is_some() { String::new() } else { place.to_string() },
            vec2(18.0, 56.0),
            TextStyle::left(36.0, if place == 1 { GOLD } else { WHITE }).bold_italic(),
        );
        canvas.text(
            lineup.fighter_title(port),
            vec2(width / 2.0, 172.0),
            TextStyle::centred(20.0, WHITE).bold_italic().max_width(width - 24.0),
        );
        canvas.text(
            &lineup.player_name(port),
            vec2(width / 2.0, 197.0),
            TextStyle::centred(12.0, PALE),
        );
        let standing = match lineup.config().rules.stocks {
            0 => ("Points", format!("{:+}", i64::from(score.kos) - i64::from(score.falls))),
            stocks => ("Stocks left", u32::from(stocks).saturating_sub(score.falls).to_string()),
        };
        let percent = |damage: f32| format!("{:.0}%", damage);
        let mut figures = [
            standing,
            ("Knockouts", score.kos.to_string()),
            ("Falls", score.falls.to_string()),
            ("Self-destructs", score.self_destructs.to_string()),
            ("Dealt", percent(score.damage_dealt)),
            ("Taken", percent(score.damage_taken)),
        ];
        if let Some(level) = now.level() {
            let progress = now.world.progress();
            figures[0] = ("Gems", progress.gems.to_string());
            figures[3] = (
                "Secrets",
                format!("{} of {}", progress.secrets_found.count_ones(), level.secrets.len()),
            );
            figures[1..4].rotate_right(1);
        }
        for (line, (label, value)) in (0_u8..).zip(figures) {
            let y = 250.0 + 45.0 * f32::from(line);
            canvas.line(
                vec2(14.0, y - 30.0),
                vec2(width - 14.0, y - 30.0),
                0.7,
                WHITE.with_w(0.12),
            );
            canvas.text(
                label,
                vec2(16.0, y - 2.0),
                TextStyle::left(12.0, PALE).max_width(width - 62.0),
            );
            canvas.text(
                &value,
                vec2(width - 16.0, y),
                TextStyle::right(17.0, WHITE).max_width(90.0),
            );
        }
    }

    pub(super) fn picture(&self, canvas: &mut Canvas, game: &GameContext, rows: &[Row]) {
        let (now, lineup) = (self.bout.view(), &self.bout.replay.setup);
        draw::draw_backdrop(
            canvas,
            &lineup.config().stage.scenery.backdrop,
            vec2(0.0, 40.0),
            game.ticks,
        );
        canvas.begin_ui(0.4);
        let mut ports: Vec<_> = (0..lineup.cpu_levels.len()).collect();
        ports.sort_by_key(|&port| self.bout.rank(port));
        let winners: Vec<_> =
            ports.iter().copied().filter(|&port| self.bout.rank(port) == 1).collect();
        let heading = match (winner(now.world), winners.len()) {
            _ if self.prize.is_some() => {
                format!("{} is unlocked!", self.prize.as_deref().unwrap_or_default())
            }
            (Some(_), _) if now.level().is_some() => "Level clear!".into(),
            (None, _) => "It's a draw".into(),
            (Some(port), 1) => format!("{} wins!", lineup.fighter_title(port)),
            _ => {
                winners
                    .iter()
                    .map(|&port| lineup.fighter_title(port))
                    .collect::<Vec<_>>()
                    .join(" and ")
                    + " win!"
            }
        };
        let slide = 900.0 * (1.0 - self.age as f32 / 14.0).max(0.0).powi(2);
        canvas.text(
            &heading,
            vec2(50.0 - slide, 98.0),
            TextStyle::left(58.0, GOLD).bold_italic().max_width(900.0),
        );
        let length = self.bout.duration_ticks().saturating_sub(lineup.config().rules.countdown);
        canvas.text(
            &format!("{}, {}", lineup.stage_title, widgets::clock(length)),
            vec2(1236.0, 120.0),
            TextStyle::right(15.0, WHITE).max_width(260.0),
        );

        let step = (800.0 / ports.len() as f32).min(280.0);
        let left = 1254.0 - step * ports.len() as f32;
        canvas.ellipse(vec2(left / 2.0, 470.0), vec2(150.0, 14.0), INK.with_w(0.45));
        for (index, &port) in winners.iter().enumerate().rev() {
            let x = left / 2.0 + 130.0 * (index as f32 - (winners.len() - 1) as f32 / 2.0);
            let pose =
                if winner(now.world).is_some() { well_known::VICTORY } else { well_known::IDLE };
            self.model(port).draw_animated(
                canvas,
                pose,
                self.age,
                vec2(x, 470.0),
                if winners.len() > 1 { 3.4 } else { 4.6 },
                280.0,
            );
        }
        for (index, port) in (0_u8..).zip(ports) {
            canvas.with_origin(
                vec2(left + step * f32::from(index) + slide, 142.0),
                1.0,
                |canvas| self.draw_column(canvas, port, step - 16.0),
            );
        }
        self.menu.draw(
            canvas,
            rows,
            Column { corner: vec2(left / 2.0 - 180.0, 504.0), row: vec2(360.0, 51.0), most: 3 },
        );
        widgets::hints(canvas, game, &[(Cue::Up, "Move"), (Cue::Confirm, "Choose")]);
    }
}

impl Screen for Results {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        match self.steer(game, hands, &self.rows(game)) {
            Some((Act::Choose, 0)) => return MatchScreen::again(&self.bout, &self.seats),
            Some((Act::Choose, 1)) => {
                return Ok(Flow::Open(Box::new(ReplayViewer::new(self.bout.replay.clone())?)));
            }
            Some((_, 2)) => return Ok(Flow::Back),
            Some(_) => self.menu.at = 2,
            None => {}
        }
        Ok(Flow::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        self.picture(canvas, game, &self.rows(game));
    }
}
