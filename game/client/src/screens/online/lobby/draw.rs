//! Drawing the lobby: its menu, its invite, the settings of the next match, and its members.
//!
//! Fair play is the host's set of limits on fighters. Coordinates are in UI space, which is 1280 by
//! 720 with y down.

use glam::{Vec2, vec2};
use passframe_net::{LobbyMember, Seat};
use passframe_render::{Canvas, Color, GOLD, INK, TextStyle, WHITE, WithAlpha, draw_stage_preview};
use passframe_runtime::{Rect, TICKS_PER_SECOND};
use passframe_session::text::pluralize;

use super::fighters::Keeping;
use super::host_controls::HostControls;
use super::menu::{Item, Page};
use super::{Confirmation, LobbyScreen};
use crate::context::GameContext;
use crate::input::UiCommand;
use crate::screens::online::{INPUT_DELAY_HELP, to_sentence};
use crate::ui::hints::{Hint, draw_hints};
use crate::ui::widgets::{
    ALERT, MUTED, PANEL, SUCCESS, begin_menu_screen, draw_caption, draw_panel, draw_question_mark,
    shorten_to_fit,
};
use crate::ui::{MenuLayout, rule_rows};

const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(26.0, 88.0), row_size: vec2(416.0, 44.0), visible_rows: 12 };
/// The left edge and the width of everything beside the menu.
const PANELS_LEFT: f32 = 459.0;
const PANELS_WIDTH: f32 = 792.0;
const PLAYERS_TOP_LEFT: Vec2 = vec2(PANELS_LEFT + 3.0, 90.0);
const MATCH_TOP_LEFT: Vec2 = vec2(PANELS_LEFT, 356.0);
const MEMBERS_AREA: Rect = Rect { min: vec2(PANELS_LEFT, 464.0), max: vec2(849.0, 618.0) };
const CHAT_AREA: Rect = Rect { min: vec2(857.0, 464.0), max: vec2(1251.0, 618.0) };
const MAX_MEMBER_ROWS: usize = 7;
/// How long the screen says that the invite has been copied.
const COPIED_LABEL_TICKS: u32 = 4 * TICKS_PER_SECOND;

impl LobbyScreen {
    /// Says what is being waited for, until the lobby has been opened or joined.
    pub(super) fn connecting_message(&self) -> Option<&'static str> {
        match &self.host_controls {
            Some(host) => host.invite.is_none().then_some("Opening the lobby..."),
            // A guest knows of no members until the host has sent the lobby's state.
            None => self.session.lobby.members.is_empty().then_some("Connecting to host..."),
        }
    }

    pub(super) fn draw_lobby(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Lobby");
        if let Some(message) = self.connecting_message() {
            draw_panel(canvas, vec2(420.0, 310.0), vec2(440.0, 80.0), INK.with_alpha(0.85));
            canvas.text(message, vec2(640.0, 361.0), TextStyle::centred(22.0, GOLD));
            return draw_hints(canvas, context, &[(UiCommand::Back, "Cancel")]);
        }
        match &self.host_controls {
            Some(host) => draw_invite(canvas, context, host),
            None => self.draw_path_to_host(canvas),
        }
        self.menu.draw(canvas, &self.rows(), MENU_LAYOUT);
        self.draw_player_panels(canvas, context, PLAYERS_TOP_LEFT);
        canvas.with_offset(MATCH_TOP_LEFT, |canvas| self.draw_match_settings(canvas));
        self.draw_members(canvas);
        self.chat.draw_log(canvas, CHAT_AREA);
        if !self.chat.is_typing() {
            let (caption, caption_color) = self.caption();
            draw_caption(canvas, &caption, caption_color);
            draw_hints(canvas, context, &self.hints());
        }
    }

    /// Returns the warning or the help that matters most now, and its colour.
    fn caption(&self) -> (String, Color) {
        let warning = match self.confirmation {
            Some(Confirmation::Leave) if self.session.is_host() => {
                Some("Press Back again to close the lobby for everyone.".into())
            }
            Some(Confirmation::Leave) => Some("Press Back again to leave the lobby.".into()),
            Some(Confirmation::Remove(seat)) => self.session.lobby.member(seat).map(|member| {
                format!("Press again to remove {}. The old invite will stop working.", member.name)
            }),
            // Fair play's objection replaces all help but the input delay's.
            None if self.selected_item == Some(Item::InputDelay) => None,
            None => self.objection(),
        };
        match warning {
            Some(warning) => (warning, ALERT),
            None => (self.selected_item.map(|item| self.help(item)).unwrap_or_default(), WHITE),
        }
    }

    /// Says how one of this machine's picks breaks the rules of fair play, if any does.
    fn objection(&self) -> Option<String> {
        let mut players = self.session.selection.players.iter().enumerate();
        players.find_map(|(index, player)| {
            let pick = player.fighter.as_ref().filter(|_| !self.players.is_pending(index))?;
            let objection = self.session.lobby.objection(pick)?;
            Some(to_sentence(&format!("{} is not allowed: {objection}", pick.title)))
        })
    }

    fn help(&self, item: Item) -> String {
        let help = match item {
            Item::Fighter(index) => {
                let fighter = self.players.fighter(index);
                fighter.and_then(|fighter| fighter.description.as_deref()).unwrap_or_default()
            }
            Item::InputDelay => return self.delay_help(),
            Item::Stage => "Anyone's own stages can be picked, and the latest pick counts.",
            Item::Open(Page::Players) => "Add a second player or a CPU, or only watch.",
            Item::AddCpu => "A CPU gives its place up to a friend who joins.",
            Item::Device(_) => "The first player keeps every other keyboard half and gamepad.",
            Item::FairPlay => {
                "Fair play refuses overpowered fighters, and holds the rest to its limits."
            }
            Item::Keep(index) => match self.fighters.downloads().nth(index) {
                Some((_, Keeping::Forbidden)) => {
                    "This fighter's author has not allowed it to be kept."
                }
                _ => "A fighter that you keep goes in your content folder.",
            },
            _ => "",
        };
        help.into()
    }

    fn delay_help(&self) -> String {
        let lobby = &self.session.lobby;
        let seat = self.session.seat.unwrap_or(Seat::HOST);
        match (lobby.ping_to_farthest_ms(seat), lobby.suggested_delay(seat)) {
            (Some(ping_ms), Some(delay)) => format!(
                "More delay means fewer rollbacks. For your ping of {ping_ms} ms, try {}.",
                pluralize(delay.into(), "frame")
            ),
            _ => INPUT_DELAY_HELP.into(),
        }
    }

    fn hints(&self) -> Vec<Hint<'static>> {
        let is_main_page = self.page == Page::Main;
        let confirm = match self.selected_item {
            Some(Item::CopyInvite) => Some("Copy"),
            Some(Item::Chat) => Some("Type"),
            Some(Item::Member(seat)) => self.can_remove(seat).then_some("Remove"),
            Some(Item::InputDelay) if self.better_delay().is_some() => Some("Use suggestion"),
            Some(Item::Open(_) | Item::Watch) => Some("Select"),
            _ if !is_main_page => Some("Select"),
            _ if self.is_ready() => Some("Not ready"),
            _ => self.page_player().map(|_| "Ready"),
        };
        let back = match is_main_page {
            true if self.is_ready() => "Not ready",
            true => "Leave",
            false => "Back",
        };
        let mut hints = vec![(UiCommand::Up, "Navigate"), (UiCommand::Left, "Change")];
        hints.extend(self.page_player().map(|_| (UiCommand::Browse, "All fighters")));
        hints.extend(confirm.map(|label| (UiCommand::Confirm, label)));
        hints.push((UiCommand::Back, back));
        hints
    }

    fn draw_path_to_host(&self, canvas: &mut Canvas) {
        let member = self.session.seat.and_then(|seat| self.session.lobby.member(seat));
        let Some(link) = member.and_then(|member| member.link) else { return };
        let (label, detail) = match link.is_relayed {
            true => {
                ("Connected through a relay", "It passes your packets on, and cannot read them.")
            }
            false => ("Connected directly", "Your packets go straight to the host."),
        };
        draw_banner(canvas, label, MUTED, detail);
    }

    /// Draws the next match's stage and rules, and what it is waiting for.
    fn draw_match_settings(&self, canvas: &mut Canvas) {
        let lobby = &self.session.lobby;
        draw_panel(canvas, Vec2::ZERO, vec2(PANELS_WIDTH, 100.0), INK.with_alpha(0.85));
        let area = Rect { min: vec2(12.0, 8.0), max: vec2(161.0, 92.0) };
        let is_revealed = lobby.stage.as_ref().is_some_and(|choice| !choice.is_random);
        if is_revealed && let Some(stage) = self.session.stage() {
            draw_stage_preview(canvas, stage, area);
        } else {
            canvas.rectangle(area.min, area.max, 0.0, PANEL);
            draw_question_mark(canvas, area.centre() + vec2(-4.0, 22.0), 44.0);
        }

        let fair_play = match &lobby.fair_play {
            Some((title, rules)) => match rules.budget {
                Some(budget) => format!("{title}, with a budget of {budget}"),
                None => title.clone(),
            },
            None => "off".into(),
        };
        let x = area.max.x + 20.0;
        let max_width = PANELS_WIDTH - x - 16.0;
        let title_style = TextStyle::left(17.0, WHITE).bold_italic().max_width(max_width);
        canvas.text(self.stage_title(), vec2(x, 30.0), title_style);
        let rules = format!("{}. Fair play: {fair_play}", rule_rows::describe_limits(lobby.rules));
        canvas.text(&rules, vec2(x, 55.0), TextStyle::left(12.0, MUTED).max_width(max_width));
        if let Some(blocker) = lobby.start_blocker() {
            canvas.text(&blocker, vec2(x, 85.0), TextStyle::left(16.0, GOLD).max_width(max_width));
        }
    }

    /// Draws a row for each member. If they do not all fit, this machine's row is still among them.
    fn draw_members(&self, canvas: &mut Canvas) {
        let size = MEMBERS_AREA.max - MEMBERS_AREA.min;
        draw_panel(canvas, MEMBERS_AREA.min, size, INK.with_alpha(0.85));
        let baseline = |row: usize| MEMBERS_AREA.min + vec2(14.0, 25.0 + 19.0 * row as f32);
        let mut shown: Vec<_> = self.session.lobby.members.iter().collect();
        if shown.len() > MAX_MEMBER_ROWS {
            let last_row = MAX_MEMBER_ROWS - 1;
            let hidden = shown.split_off(last_row);
            if let Some(own) = hidden.iter().find(|member| Some(member.seat) == self.session.seat) {
                shown[last_row - 1] = own;
            }
            let more = format!("and {} more", hidden.len());
            canvas.text(&more, baseline(last_row), TextStyle::left(11.0, MUTED));
        }
        for (row, member) in shown.into_iter().enumerate() {
            canvas.with_offset(baseline(row), |canvas| self.draw_member(canvas, member));
        }
    }

    /// Draws a member's name, score, place in the queue and path, along a baseline at the origin.
    fn draw_member(&self, canvas: &mut Canvas, member: &LobbyMember) {
        let style = |color, width| TextStyle::left(11.0, color).max_width(width);
        let name_color = if Some(member.seat) == self.session.seat { GOLD } else { WHITE };
        canvas.text(&member.name, Vec2::ZERO, style(name_color, 108.0));
        canvas.text(&pluralize(member.wins as usize, "win"), vec2(116.0, 0.0), style(WHITE, 56.0));

        let waiting = self.session.lobby.waiting_members();
        let role = match waiting.iter().position(|other| other.seat == member.seat) {
            _ if member.selection.players.is_empty() => "Watching".into(),
            Some(index) => format!("Queue {}", index + 1),
            None => "Playing".into(),
        };
        canvas.text(&role, vec2(180.0, 0.0), style(MUTED, 72.0));

        let (path, color) = match member.link {
            _ if member.seat == Seat::HOST => ("Host".into(), MUTED),
            Some(link) => {
                let color = if link.is_relayed { GOLD } else { SUCCESS };
                (format!("{} ms {}", link.ping_ms, link.path()), color)
            }
            None => (String::new(), MUTED),
        };
        canvas.text(&path, vec2(362.0, 0.0), TextStyle::right(11.0, color).max_width(104.0));
    }
}

fn draw_invite(canvas: &mut Canvas, context: &GameContext, host: &HostControls) {
    let was_just_copied = context.ticks - host.invite_copied_tick < COPIED_LABEL_TICKS;
    let (label, color) = if was_just_copied {
        ("Copied! Send it to your friends:", GOLD)
    } else {
        ("Your invite:", MUTED)
    };
    draw_banner(canvas, label, color, host.invite.as_deref().unwrap_or_default());
}

/// Draws the panel at the top of the screen. A long text loses its end, which in an invite is the
/// secret.
fn draw_banner(canvas: &mut Canvas, label: &str, label_color: Color, text: &str) {
    draw_panel(canvas, vec2(PANELS_LEFT, 16.0), vec2(PANELS_WIDTH, 62.0), INK.with_alpha(0.85));
    canvas.text(label, vec2(PANELS_LEFT + 19.0, 40.0), TextStyle::left(12.0, label_color));
    let style = TextStyle::left(13.0, WHITE).max_width(756.0);
    let shortened = shorten_to_fit(canvas, text, style);
    canvas.text(&shortened, vec2(PANELS_LEFT + 19.0, 64.0), style);
}
