//! The menu for hosting a lobby or joining one.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::vec2;
use passframe_net::{
    Address, AssetCache, Invite, LobbySettings, MAX_INPUT_DELAY_TICKS, MAX_SEATS, OnlineSession,
};
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_window::KeyCode;

use super::{INPUT_DELAY_HELP, LobbyScreen, input_delay_row, to_sentence};
use crate::context::GameContext;
use crate::error::{Error, Result};
use crate::input::{InputFrame, PhysicalButton, UiCommand};
use crate::settings::OnlineSettings;
use crate::ui::hints::{Hint, draw_hints};
use crate::ui::widgets::{begin_menu_screen, draw_panel, wrap_paragraphs};
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Screen, Transition};

const MAX_LINES_PER_PARAGRAPH: usize = 3;
/// How many players a match waits for.
const PLAYERS_NEEDED: u8 = 2;
const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(40.0, 96.0), row_size: vec2(560.0, 54.0), visible_rows: 4 };

/// The menu's items. Each one's discriminant is its index in [`ITEMS`].
#[derive(Clone, Copy, PartialEq)]
enum Item {
    Host,
    Join,
    PublicAddress,
    InputDelay,
}

const ITEMS: [Item; 4] = [Item::Host, Item::Join, Item::PublicAddress, Item::InputDelay];

impl Item {
    fn row(self, settings: &OnlineSettings) -> Row {
        match self {
            Item::Host => Row::button("Host a lobby"),
            Item::Join => Row::button("Join (paste invite)"),
            Item::PublicAddress => {
                let address = settings.public_address().map(|address| address.to_string());
                Row::selector("Public address", address.as_deref().unwrap_or("None (LAN only)"))
            }
            Item::InputDelay => input_delay_row(settings.delay),
        }
    }

    fn help_heading(self) -> &'static str {
        match self {
            Item::Host => "Invite up to three friends",
            Item::Join => "Join a friend",
            Item::PublicAddress => "Hosting over the internet",
            Item::InputDelay => "Input delay",
        }
    }

    fn help_paragraphs(self, settings: &OnlineSettings) -> Vec<String> {
        match self {
            Item::Host => vec![
                "You get an invite link to send in any chat. Only players with the link can join."
                    .into(),
                "Custom fighters are shared with the lobby automatically.".into(),
                "For friends outside your LAN, set \"Public address\" first.".into(),
            ],
            Item::Join => vec![
                "Copy the host's invite link, then select this.".into(),
                "Only the host needs port forwarding.".into(),
            ],
            Item::PublicAddress => vec![
                format!(
                    "1. In your router, forward UDP port {} to this machine.",
                    settings.bind.port()
                ),
                "2. Copy your public IP address from the router's status page.".into(),
                "3. Select this row to paste it. Your invites will use it.".into(),
                "If you cannot forward a port, let a friend host, or share a VPN.".into(),
            ],
            Item::InputDelay => vec![
                "Your inputs are delayed slightly, so that they reach the other players in time."
                    .into(),
                INPUT_DELAY_HELP.into(),
            ],
        }
    }

    fn hints(self) -> &'static [Hint<'static>] {
        use UiCommand::{Back, Confirm, Left, Up};
        match self {
            Item::Host | Item::Join => &[(Up, "Navigate"), (Confirm, "Select"), (Back, "Back")],
            Item::PublicAddress => &[(Confirm, "Paste"), (Left, "Clear"), (Back, "Back")],
            Item::InputDelay => &[(Up, "Navigate"), (Left, "Change"), (Back, "Back")],
        }
    }
}

#[derive(Default)]
pub(in crate::screens) struct OnlineMenuScreen {
    menu: Menu,
}

impl Screen for OnlineMenuScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        context.play_menu_music();
        let rows = rows(context);
        let mut action = self.menu.handle_input(context, &input.presses, &rows);
        // V pastes, as in Ctrl+V or Cmd+V. It pastes an address on that row, and an invite on any other.
        if input.pressed_buttons.iter().any(|&button| is_paste_key(context, button)) {
            action = Some(MenuAction::Confirm);
            if ITEMS[self.menu.cursor] != Item::PublicAddress {
                self.menu.cursor = Item::Join as usize;
            }
        }
        let Some(action) = action else { return Ok(Transition::Stay) };
        match (action, ITEMS[self.menu.cursor]) {
            (MenuAction::Back, _) => return Ok(Transition::Pop),
            (_, Item::Host) => return Ok(Transition::push(host_lobby(context)?)),
            (_, Item::Join) => return Ok(Transition::push(join_lobby(context)?)),
            (MenuAction::Confirm, Item::PublicAddress) => paste_public_address(context)?,
            (MenuAction::Adjust(_), Item::PublicAddress) => context.settings.online.address.clear(),
            (_, Item::InputDelay) => {
                let settings = &mut context.settings.online;
                settings.delay = action.step().cycle_number(settings.delay, MAX_INPUT_DELAY_TICKS);
            }
        }
        Ok(Transition::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Online");
        self.menu.draw(canvas, &rows(context), MENU_LAYOUT);

        let item = ITEMS[self.menu.cursor];
        let style = TextStyle::left(14.0, WHITE).max_width(540.0);
        let lines = wrap_paragraphs(
            canvas,
            &item.help_paragraphs(&context.settings.online),
            style,
            MAX_LINES_PER_PARAGRAPH,
        );
        let panel_size = vec2(606.0, 66.0 + 24.0 * lines.len() as f32);
        draw_panel(canvas, vec2(634.0, 98.0), panel_size, INK.with_alpha(0.88));
        canvas.text(
            item.help_heading(),
            vec2(664.0, 142.0),
            TextStyle::left(21.0, GOLD).bold_italic(),
        );
        canvas.paragraph(&lines, vec2(664.0, 184.0), style);
        draw_hints(canvas, context, item.hints());
    }
}

fn is_paste_key(context: &GameContext, button: PhysicalButton) -> bool {
    matches!(button, PhysicalButton::Key(key) if context.keyboard_layout.shortcut_key(key) == KeyCode::V)
}

fn rows(context: &GameContext) -> [Row; ITEMS.len()] {
    ITEMS.map(|item| item.row(&context.settings.online))
}

fn asset_cache(context: &GameContext) -> AssetCache {
    AssetCache::new(context.storage, context.folders.downloads.clone())
}

/// Opens a lobby on the first stage, with the player's own rules.
fn host_lobby(context: &mut GameContext) -> Result<LobbyScreen> {
    let online = &context.settings.online;
    let (session, invite) =
        OnlineSession::host(online.bind, online.public_address(), MAX_SEATS, asset_cache(context))?;
    let settings = LobbySettings {
        stages: vec![context.content.stages[0].clone()],
        rules: context.settings.rules,
        fair_play: None,
        players: PLAYERS_NEEDED,
        tick_limit: u32::MAX,
    };
    let initial_fighter = None;
    let lobby = LobbyScreen::new(context, session, initial_fighter, online.delay)?;
    lobby.with_host_controls(context, invite, settings)
}

/// Joins the lobby whose invite is on the clipboard.
fn join_lobby(context: &GameContext) -> Result<LobbyScreen> {
    let pasted = context.clipboard.paste();
    let invite: Invite =
        pasted.parse().map_err(|reason| paste_error("the host's invite", reason))?;
    let session = OnlineSession::join(invite, asset_cache(context))?;
    let initial_fighter = None;
    LobbyScreen::new(context, session, initial_fighter, context.settings.online.delay)
}

fn paste_public_address(context: &mut GameContext) -> Result {
    let pasted = context.clipboard.paste();
    let address: Address =
        pasted.parse().map_err(|reason| paste_error("your public address", reason))?;
    context.settings.online.address = address.to_string();
    Ok(())
}

fn paste_error(expected: &str, reason: impl std::fmt::Display) -> Error {
    Error::Request(to_sentence(&format!("copy {expected} first; {reason}")))
}
