//! Hosting a lobby, or joining one.

use glam::vec2;
use miniquad::KeyCode;
use passframe_net::{Address, Invite, LobbySettings, MAX_SEATS, OnlineSession};
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE};

use super::{DELAY_ADVICE, LobbyScreen, delay_row, sentence, turn_delay};
use crate::error::{Error, Result};
use crate::input::{Cue, InputFrame, Switch};
use crate::screens::menu::{Act, Column, Menu, Row};
use crate::screens::widgets::{self, panel};
use crate::screens::{Flow, GameContext, Screen};

const HOST: usize = 0;
const JOIN: usize = 1;
const ADDRESS: usize = 2;

#[derive(Default)]
pub(in crate::screens) struct Entrance {
    menu: Menu,
}

fn rows(game: &GameContext) -> [Row; 4] {
    let online = &game.settings.online;
    [
        Row::button("Host a lobby"),
        Row::button("Join: paste an invite"),
        Row::dial(
            "Friends find me",
            online.public_address().map_or("On my network".into(), |it| it.to_string()),
        ),
        delay_row(online.delay),
    ]
}

fn host(game: &mut GameContext) -> Result<LobbyScreen> {
    let online = &game.settings.online;
    let (session, invite) = OnlineSession::host(
        online.bind,
        online.public_address(),
        MAX_SEATS,
        passframe_net::AssetCache::new(game.storage, game.folders.downloads.clone()),
    )?;
    let (stages, rules) = (game.content.stages[..1].to_vec(), game.settings.rules);
    let terms = LobbySettings { stages, rules, fair_play: None, players: 2, tick_limit: u32::MAX };
    LobbyScreen::new(game, session, None, online.delay)?.with_host_controls(game, invite, terms)
}

fn join(game: &mut GameContext) -> Result<LobbyScreen> {
    let wrong = |why| Error::Clipboard(sentence(&format!("copy the host's invite first; {why}")));
    let invite: Invite = game.clipboard.paste().parse().map_err(wrong)?;
    let session = OnlineSession::join(
        invite,
        passframe_net::AssetCache::new(game.storage, game.folders.downloads.clone()),
    )?;
    LobbyScreen::new(game, session, None, game.settings.online.delay)
}

impl Screen for Entrance {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        game.play_menu_tune();
        let mut act = self.menu.steer(game, &hands.presses, &rows(game));
        // As in Ctrl+V.
        if hands.switches.contains(&Switch::Key(KeyCode::V)) {
            (act, self.menu.at) =
                (Some(Act::Choose), if self.menu.at == ADDRESS { ADDRESS } else { JOIN });
        }
        match (act, self.menu.at) {
            (None, _) => {}
            (Some(Act::Back), _) => return Ok(Flow::Back),
            (Some(_), HOST) => return Ok(Flow::Open(Box::new(host(game)?))),
            (Some(_), JOIN) => return Ok(Flow::Open(Box::new(join(game)?))),
            (Some(Act::Choose), ADDRESS) => {
                let wrong = |why| {
                    Error::Clipboard(sentence(&format!("copy your public address first; {why}")))
                };
                let address: Address = game.clipboard.paste().parse().map_err(wrong)?;
                game.settings.online.address = address.to_string();
            }
            (Some(_), ADDRESS) => game.settings.online.address.clear(),
            (Some(act), _) => {
                game.settings.online.delay = turn_delay(game.settings.online.delay, act)
            }
        }
        Ok(Flow::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        widgets::scene(canvas, game, "Online");
        self.menu.draw(
            canvas,
            &rows(game),
            Column { corner: vec2(40.0, 96.0), row: vec2(560.0, 54.0), most: 4 },
        );
        let port = game.settings.online.bind.port();
        let (heading, texts) = match self.menu.at {
            HOST => ("Invite up to three friends", vec![
                "You get an invite to send them, in any chat. Only those who have it can get in.".into(),
                "Each can bring a fighter of their own, and it reaches the rest by itself.".into(),
                "If they are not on your network, see \"Friends find me\" first.".into(),
            ]),
            JOIN => ("Join a friend", vec![
                "Copy the invite that the host sent you, and choose this.".into(),
                "You need no setting up: only the host must be reachable.".into(),
            ]),
            ADDRESS => ("Hosting across the internet", vec![
                format!("1. In your router, forward UDP port {port} to this machine."),
                "2. Copy your public address from the router's status page.".into(),
                "3. Choose this row to paste it. Your invites then lead there.".into(),
                "If you cannot forward a port, let a friend host, or share a VPN.".into(),
            ]),
            _ => ("Input delay", vec!["Your presses are held back for a moment, to give them time to travel.".into(), DELAY_ADVICE.into()]),
        };
        let style = TextStyle::left(14.0, WHITE).max_width(540.0);
        let paragraph =
            |text: &String| canvas.wrap_text(text, style, 3).into_iter().chain([String::new()]);
        let lines: Vec<_> = texts.iter().flat_map(paragraph).collect();
        panel(
            canvas,
            vec2(634.0, 98.0),
            vec2(606.0, 66.0 + 24.0 * lines.len() as f32),
            INK.with_w(0.88),
        );
        canvas.text(heading, vec2(664.0, 142.0), TextStyle::left(21.0, GOLD).bold_italic());
        canvas.paragraph(&lines, vec2(664.0, 184.0), style);
        widgets::hints(
            canvas,
            game,
            match self.menu.at {
                ADDRESS => {
                    &[(Cue::Confirm, "Paste"), (Cue::Left, "On my network"), (Cue::Back, "Back")]
                }
                HOST | JOIN => &[(Cue::Up, "Move"), (Cue::Confirm, "Choose"), (Cue::Back, "Back")],
                _ => &[(Cue::Up, "Move"), (Cue::Left, "Change"), (Cue::Back, "Back")],
            },
        );
    }
}
