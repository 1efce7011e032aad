//! Drawing the lobby.

use glam::{Vec2, vec2};
use passframe_net::{LobbyMember, Seat};
use passframe_render as draw;
use passframe_render::{Canvas, Color, ColorScheme, GOLD, INK, TextStyle, WHITE, rgb};
use passframe_runtime::{Rect, well_known};

use super::lobby::{Item, LobbyScreen};
use super::{DELAY_ADVICE, sentence};
use crate::input::Cue;
use crate::screens::menu::Column;
use crate::screens::widgets::{self, ALARM, PALE, PANEL, panel};
use crate::screens::{GameContext, house_rules};

const CARD: Vec2 = vec2(186.0, 340.0);
const LEFT: f32 = 462.0;
const FAIR: Color = rgb(0x8fe3a0);
/// Ticks for which it says that the invite has been copied.
const COPIED: u32 = 240;

fn progress_bar(canvas: &mut Canvas, y: f32, doing: &str, percent: u8) {
    let (percent, from, length) = (percent.min(100), vec2(22.0, y + 12.0), CARD.x - 44.0);
    canvas.text(
        &format!("{doing} {percent}%"),
        vec2(CARD.x / 2.0, y),
        TextStyle::centred(12.0, WHITE),
    );
    canvas.line(from, from + Vec2::X * length, 5.0, INK);
    canvas.line(from, from + Vec2::X * length * f32::from(percent) / 100.0, 3.5, GOLD);
}

impl LobbyScreen {
    pub(super) fn picture(&self, canvas: &mut Canvas, game: &GameContext) {
        widgets::scene(canvas, game, "Lobby");
        let room = &self.session.lobby;
        if room.seated_members().count() == 0 {
            panel(canvas, vec2(420.0, 310.0), vec2(440.0, 80.0), INK.with_w(0.85));
            canvas.text("Calling the host...", vec2(640.0, 361.0), TextStyle::centred(22.0, GOLD));
            return widgets::hints(canvas, game, &[(Cue::Back, "Give up")]);
        }
        if let Some(hosting) = &self.hosting {
            let is_fresh = game.ticks - hosting.copied < COPIED;
            let (label, color) = if is_fresh {
                ("Copied! Send it to your friends:", GOLD)
            } else {
                ("Your invite:", PALE)
            };
            panel(canvas, vec2(LEFT - 3.0, 16.0), vec2(792.0, 62.0), INK.with_w(0.85));
            canvas.text(label, vec2(LEFT + 16.0, 40.0), TextStyle::left(12.0, color));
            canvas.text(
                &hosting.invite.to_string(),
                vec2(LEFT + 16.0, 64.0),
                TextStyle::left(13.0, WHITE).max_width(756.0),
            );
        }
        self.menu.draw(
            canvas,
            &self.rows(),
            Column { corner: vec2(26.0, 90.0), row: vec2(416.0, 52.0), most: 10 },
        );
        for (seat, member) in Seat::ALL.into_iter().zip(&room.members) {
            canvas.with_origin(
                vec2(LEFT + 200.0 * f32::from(seat.number()), 96.0),
                1.0,
                |canvas| match member {
                    Some(member) => self.draw_card(canvas, game, seat, member),
                    None => {
                        panel(canvas, Vec2::ZERO, CARD, INK.with_w(0.55));
                        canvas.text("Free seat", CARD / 2.0, TextStyle::centred(16.0, PALE));
                    }
                },
            );
        }
        self.draw_terms(canvas);

        let pick = self.session.selection.fighter.as_ref();
        let about = self.place(pick).and_then(|place| self.fighters[place].description.as_deref());
        let objection = pick.and_then(|pick| {
            Some(sentence(&format!("{} may not play: {}", pick.title, room.objection(pick)?)))
        });
        let (advice, color) = match (self.items()[self.menu.at], &objection) {
            _ if self.is_leaving && self.hosting.is_some() => {
                ("Go back once more to close the lobby for everyone.", ALARM)
            }
            _ if self.is_leaving => ("Go back once more to leave the lobby.", ALARM),
            (Item::Delay, _) => (DELAY_ADVICE, WHITE),
            (_, Some(objection)) => (&objection[..], ALARM),
            (Item::Fighter, _) => (about.unwrap_or_default(), WHITE),
            (Item::FairPlay, _) => (
                "It keeps out fighters that are too strong, and holds the rest to its limits.",
                WHITE,
            ),
            _ => ("", WHITE),
        };
        widgets::caption(canvas, advice, color);
        let [confirm, back] = match (self.items()[self.menu.at], self.is_ready()) {
            (Item::Invite, is_ready) => ["Copy", if is_ready { "Not ready" } else { "Leave" }],
            (_, true) => ["Not ready"; 2],
            (_, false) => ["Ready", "Leave"],
        };
        widgets::hints(
            canvas,
            game,
            &[(Cue::Up, "Move"), (Cue::Left, "Change"), (Cue::Confirm, confirm), (Cue::Back, back)],
        );
    }

    fn draw_card(&self, canvas: &mut Canvas, game: &GameContext, seat: Seat, member: &LobbyMember) {
        let (room, is_own) = (&self.session.lobby, self.session.seat == Some(seat));
        // One's own changes show before the host has heard of them.
        let wish = if is_own { &self.session.selection } else { &member.selection };
        let (color, middle) = (wish.team.map_or(seat.index(), usize::from), CARD.x / 2.0);
        panel(canvas, Vec2::splat(-3.0), CARD + 6.0, if is_own { WHITE } else { INK });
        panel(canvas, Vec2::ZERO, CARD, PANEL);
        panel(
            canvas,
            Vec2::splat(6.0),
            vec2(CARD.x - 12.0, 214.0),
            draw::player_color(color).lerp(PANEL, 0.3),
        );
        canvas.ellipse(vec2(middle, 202.0), vec2(56.0, 8.0), INK.with_w(0.3));
        let pose = if room.is_ready(wish) { well_known::VICTORY } else { well_known::IDLE };
        match self
            .place(wish.fighter.as_ref())
            .and_then(|place| self.cast.model(place, ColorScheme { color, costume: wish.costume }))
        {
            Some(model) => {
                model.draw_animated(canvas, pose, game.ticks, vec2(middle - 4.0, 202.0), 2.6, 150.0)
            }
            None => canvas.text(
                "?",
                vec2(middle - 6.0, 172.0),
                TextStyle::centred(96.0, WHITE).bold_italic(),
            ),
        }
        canvas.text(
            &seat.to_string(),
            vec2(16.0, 36.0),
            TextStyle::left(18.0, WHITE).bold_italic(),
        );
        let who = match seat {
            Seat::HOST if is_own => "You".into(),
            Seat::HOST => "Host".into(),
            _ => format!(
                "{}{} ms",
                if is_own {
                    "You, "
                } else if wish.is_cpu {
                    "CPU, "
                } else {
                    ""
                },
                member.ping_ms
            ),
        };
        canvas.text(
            &who,
            vec2(CARD.x - 16.0, 31.0),
            TextStyle::right(12.0, WHITE).max_width(108.0),
        );
        let title = wish.fighter.as_ref().map_or("Random", |pick| &pick.title);
        canvas.text(
            title,
            vec2(middle, 252.0),
            TextStyle::centred(19.0, WHITE).bold_italic().max_width(CARD.x - 24.0),
        );

        if let Some(pick) = wish.fighter.as_ref().filter(|_| room.fair_play.is_some()) {
            let (verdict, color) =
                match room.roster_entry(pick).and_then(|offer| offer.verdict.as_ref()) {
                    None => ("Being judged...".into(), PALE),
                    Some(standing) if standing.objection.is_some() => {
                        ("Breaks the rules".into(), ALARM)
                    }
                    Some(standing) if standing.cost > 0.0 => {
                        (format!("Fair: costs {}", standing.cost), FAIR)
                    }
                    Some(_) => ("Fair".into(), FAIR),
                };
            canvas.text(
                &verdict,
                vec2(middle, 278.0),
                TextStyle::centred(12.0, color).max_width(CARD.x - 24.0),
            );
        }
        match (member.upload_percent, wish.download_percent) {
            (Some(percent), _) => progress_bar(canvas, 308.0, "Sending", percent),
            (_, Some(percent)) => progress_bar(canvas, 308.0, "Fetching", percent),
            _ if room.is_ready(wish) => canvas.text(
                "Ready!",
                vec2(middle, 318.0),
                TextStyle::centred(18.0, GOLD).bold_italic(),
            ),
            _ => canvas.text("Choosing", vec2(middle, 316.0), TextStyle::centred(13.0, PALE)),
        }
    }

    fn draw_terms(&self, canvas: &mut Canvas) {
        let (room, min) = (&self.session.lobby, vec2(LEFT + 12.0, 466.0));
        let area = Rect { min, max: min + vec2(235.0, 132.0) };
        panel(canvas, vec2(LEFT - 3.0, 452.0), vec2(792.0, 160.0), INK.with_w(0.85));
        match self.session.stage().filter(|_| room.stage.as_ref().is_some_and(|it| !it.is_random)) {
            Some(stage) => draw::draw_stage_preview(canvas, stage, area),
            None => {
                canvas.rectangle(area.min, area.max, 0.0, PANEL);
                canvas.text(
                    "?",
                    area.centre() + vec2(-4.0, 28.0),
                    TextStyle::centred(56.0, WHITE).bold_italic(),
                );
            }
        }
        let fair_play = match &room.fair_play {
            Some((name, rules)) => format!(
                "{name}{}",
                rules.budget.map(|it| format!(", with a budget of {it}")).unwrap_or_default()
            ),
            None => "off".into(),
        };
        let (x, style) = (area.max.x + 22.0, TextStyle::left(13.0, PALE).max_width(500.0));
        canvas.text(
            self.stage_title(),
            vec2(x, 492.0),
            TextStyle::left(19.0, WHITE).bold_italic().max_width(500.0),
        );
        canvas.paragraph(
            &[house_rules::summary(room.rules), format!("Fair play: {fair_play}")],
            vec2(x, 522.0),
            style,
        );
        canvas.text(
            &room.start_blocker().unwrap_or_default(),
            vec2(x, 590.0),
            TextStyle::left(17.0, GOLD).max_width(500.0),
        );
    }
}
