//! The menu for hosting a lobby or joining one. Nothing is contacted until the player chooses one of
//! those two.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use std::str::FromStr;

use glam::vec2;
use passframe_net::{
    Address, AssetCache, Invite, LobbySettings, MAX_INPUT_DELAY_TICKS, MAX_NAME_CHARS,
    OnlineSession, Relay, RelayChoice,
};
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_window::KeyCode;

use super::{HostSetup, INPUT_DELAY_HELP, LobbyScreen, input_delay_row, to_sentence};
use crate::context::GameContext;
use crate::error::{Error, Result};
use crate::input::{InputFrame, PhysicalButton, UiCommand};
use crate::settings::OnlineSettings;
use crate::ui::hints::{Hint, draw_hints};
use crate::ui::text_prompt::{PromptAnswer, TextPrompt};
use crate::ui::widgets::{begin_menu_screen, draw_panel, wrap_paragraphs};
use crate::ui::{Menu, MenuAction, MenuLayout, Row, Screen, Transition};

const MAX_LINES_PER_PARAGRAPH: usize = 5;
const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(40.0, 96.0), row_size: vec2(560.0, 54.0), visible_rows: 6 };
const WHAT_A_RELAY_SEES: &str =
    "A relay sees IP addresses, and how much is sent and when. It cannot read what is sent.";
const WHAT_MEMBERS_SEE: &str = "The host and each guest can see each other's IP address. The whole lobby sees your name, your \
     chat and the fighters that you pick.";

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Host,
    Join,
    Name,
    InputDelay,
    Relay,
    PublicAddress,
}

#[derive(Default)]
pub struct OnlineMenuScreen {
    menu: Menu,
    /// The invite of the link that has opened the game.
    linked_invite: Option<Invite>,
    name_prompt: Option<TextPrompt>,
}

impl OnlineMenuScreen {
    /// Opens the menu on the row that joins the lobby of a link.
    pub fn for_link(link: &str) -> Result<OnlineMenuScreen> {
        let invite = link.parse().map_err(|reason: &str| Error::Request(reason.into()))?;
        let menu = Menu { cursor: Item::Join as usize };
        Ok(OnlineMenuScreen { menu, linked_invite: Some(invite), name_prompt: None })
    }

    /// Lists the menu's items, which are in the order of their declaration.
    fn items(context: &GameContext) -> &'static [Item] {
        use Item::*;
        if context.is_page() {
            &[Host, Join, Name, InputDelay, Relay]
        } else {
            &[Host, Join, Name, InputDelay, Relay, PublicAddress]
        }
    }

    fn selected_item(&self, context: &GameContext) -> Item {
        OnlineMenuScreen::items(context)[self.menu.cursor]
    }

    fn rows(&self, context: &GameContext) -> Vec<Row> {
        let items = OnlineMenuScreen::items(context).iter();
        items.map(|&item| self.row(item, &context.settings.online)).collect()
    }

    fn row(&self, item: Item, settings: &OnlineSettings) -> Row {
        match item {
            Item::Host => Row::button("Host a lobby"),
            Item::Join if self.linked_invite.is_some() => Row::button("Join your friend's lobby"),
            Item::Join => Row::button("Join (paste invite)"),
            Item::Name if settings.name.is_empty() => Row::selector("Name", "None"),
            Item::Name => Row::selector("Name", &settings.name),
            Item::InputDelay => input_delay_row(settings.delay),
            Item::Relay => match &settings.relay {
                RelayChoice::Public => Row::selector("Relay", "Public"),
                RelayChoice::None => Row::selector("Relay", "None"),
                RelayChoice::Own(relay) => Row::selector("Relay", relay),
            },
            Item::PublicAddress => {
                let address = settings.public_address().map(|address| address.to_string());
                Row::selector("Public address", address.as_deref().unwrap_or("None"))
            }
        }
    }

    /// Returns the heading and the paragraphs that explain an item.
    fn help(&self, item: Item, settings: &OnlineSettings) -> (&'static str, Vec<String>) {
        match item {
            Item::Host => (
                "Invite your friends",
                vec![
                    "You get an invite to send in any chat. Only those who have it can join."
                        .into(),
                    describe_relay(&settings.host_options().relay),
                    WHAT_MEMBERS_SEE.into(),
                ],
            ),
            Item::Join => ("Join a friend", self.join_help(settings)),
            Item::Name => ("Your name", vec!["The others in a lobby see this name.".into()]),
            Item::InputDelay => (
                "Input delay",
                vec![
                    "Your inputs are delayed slightly, so that they reach the others in time."
                        .into(),
                    "The lobby suggests a delay for your ping.".into(),
                    INPUT_DELAY_HELP.into(),
                ],
            ),
            Item::Relay => (
                "Getting through routers",
                vec![
                    "A relay is a server that helps two games to connect directly, and that passes \
                     the match on when they cannot."
                        .into(),
                    describe_relay(&settings.relay),
                    "To use a relay of your own, copy its address and select this row.".into(),
                ],
            ),
            Item::PublicAddress => (
                "Hosting with no relay",
                vec![
                    "With a relay, you need none of this.".into(),
                    format!(
                        "1. In your router, forward UDP port {} to this machine.",
                        settings.bind.port()
                    ),
                    "2. Copy your public IP address from the router's status page.".into(),
                    "3. Select this row to paste it. Your invites will use it.".into(),
                ],
            ),
        }
    }

    fn join_help(&self, settings: &OnlineSettings) -> Vec<String> {
        let instruction = match self.linked_invite {
            Some(_) => "You have been invited. Select this to join.",
            None => "Copy the host's invite, then select this.",
        };
        let linked_relay = self.linked_invite.as_ref().and_then(Invite::relay);
        let relay = match (&settings.relay, linked_relay) {
            (RelayChoice::None, _) => describe_relay(&RelayChoice::None),
            (_, Some(relay)) if relay.is_public() => describe_relay(&RelayChoice::Public),
            (_, Some(relay)) => describe_relay(&RelayChoice::Own(relay.clone())),
            (_, None) => {
                format!("The game contacts the relay that the invite names. {WHAT_A_RELAY_SEES}")
            }
        };
        vec![instruction.into(), relay, WHAT_MEMBERS_SEE.into()]
    }

    fn act(&mut self, context: &mut GameContext, action: MenuAction) -> Result<Transition> {
        let item = self.selected_item(context);
        match (action, item) {
            (MenuAction::Back, _) => return Ok(Transition::Pop),
            (_, Item::Host) => return Ok(Transition::push(host_lobby(context)?)),
            (_, Item::Join) => return Ok(Transition::push(self.join_lobby(context)?)),
            (MenuAction::Confirm, Item::Name) => {
                let current = context.settings.online.name.clone();
                self.name_prompt =
                    Some(TextPrompt::new("What is your name?", current, MAX_NAME_CHARS));
            }
            (MenuAction::Adjust(_), Item::Name) => context.settings.online.name.clear(),
            (_, Item::InputDelay) => {
                let settings = &mut context.settings.online;
                settings.delay = action.step().cycle_number(settings.delay, MAX_INPUT_DELAY_TICKS);
            }
            (MenuAction::Confirm, Item::Relay) => {
                let relay: Relay = paste(context, "your relay's address")?;
                context.settings.online.relay = RelayChoice::Own(relay);
            }
            (MenuAction::Adjust(_), Item::Relay) => {
                let relay = &mut context.settings.online.relay;
                let is_public = *relay == RelayChoice::Public;
                *relay = if is_public { RelayChoice::None } else { RelayChoice::Public };
            }
            (MenuAction::Confirm, Item::PublicAddress) => {
                let address: Address = paste(context, "your public address")?;
                context.settings.online.address = address.to_string();
            }
            (MenuAction::Adjust(_), Item::PublicAddress) => context.settings.online.address.clear(),
        }
        Ok(Transition::Stay)
    }

    /// Joins the lobby of the link, or else the one whose invite is on the clipboard.
    fn join_lobby(&mut self, context: &GameContext) -> Result<LobbyScreen> {
        let invite = match self.linked_invite.take() {
            Some(invite) => invite,
            None => paste(context, "the host's invite")?,
        };
        let invite = context.settings.online.restrict(invite);
        let session = OnlineSession::join(invite, asset_cache(context))?;
        let initial_fighter = None;
        LobbyScreen::new(context, session, initial_fighter)
    }
}

impl Screen for OnlineMenuScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        context.play_menu_music();
        if let Some(prompt) = &mut self.name_prompt {
            let Some(answer) = prompt.handle_input(input) else { return Ok(Transition::Stay) };
            if let PromptAnswer::Accepted(name) = answer {
                context.settings.online.name = name.trim().into();
            }
            self.name_prompt = None;
            return Ok(Transition::Stay);
        }
        let rows = self.rows(context);
        let mut action = self.menu.handle_input(context, &input.presses, &rows);
        // V pastes, as in Ctrl+V or Cmd+V. It pastes an address on a row for one, and else an invite.
        if input.pressed_buttons.iter().any(|&button| is_paste_key(context, button)) {
            action = Some(MenuAction::Confirm);
            if !matches!(self.selected_item(context), Item::Relay | Item::PublicAddress) {
                self.menu.cursor = Item::Join as usize;
                self.linked_invite = None;
            }
        }
        action.map_or(Ok(Transition::Stay), |action| self.act(context, action))
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Online");
        if let Some(prompt) = &self.name_prompt {
            return prompt.draw(canvas, context, "OK");
        }
        self.menu.draw(canvas, &self.rows(context), MENU_LAYOUT);

        let item = self.selected_item(context);
        let (heading, paragraphs) = self.help(item, &context.settings.online);
        let style = TextStyle::left(14.0, WHITE).max_width(540.0);
        let lines = wrap_paragraphs(canvas, &paragraphs, style, MAX_LINES_PER_PARAGRAPH);
        let panel_size = vec2(606.0, 66.0 + 24.0 * lines.len() as f32);
        draw_panel(canvas, vec2(634.0, 98.0), panel_size, INK.with_alpha(0.88));
        canvas.text(heading, vec2(664.0, 142.0), TextStyle::left(21.0, GOLD).bold_italic());
        canvas.paragraph(&lines, vec2(664.0, 184.0), style);
        draw_hints(canvas, context, hints(item));
    }

    fn has_text_field(&self) -> bool {
        self.name_prompt.is_some()
    }
}

fn hints(item: Item) -> &'static [Hint<'static>] {
    use UiCommand::{Back, Confirm, Left, Up};
    match item {
        Item::Host | Item::Join => &[(Up, "Navigate"), (Confirm, "Select"), (Back, "Back")],
        Item::Name => &[(Confirm, "Type"), (Left, "Clear"), (Back, "Back")],
        Item::InputDelay => &[(Up, "Navigate"), (Left, "Change"), (Back, "Back")],
        Item::Relay => &[(Left, "Change"), (Confirm, "Paste"), (Back, "Back")],
        Item::PublicAddress => &[(Confirm, "Paste"), (Left, "Clear"), (Back, "Back")],
    }
}

/// Says who is contacted, and what they can see.
fn describe_relay(choice: &RelayChoice) -> String {
    match choice {
        RelayChoice::Public => {
            format!(
                "The game contacts iroh's public relays, which the company n0 runs. {WHAT_A_RELAY_SEES}"
            )
        }
        RelayChoice::Own(relay) => format!("The game contacts {relay}. {WHAT_A_RELAY_SEES}"),
        RelayChoice::None => "No relay is contacted, so play needs one home network, a VPN or a \
                              forwarded port."
            .into(),
    }
}

fn is_paste_key(context: &GameContext, button: PhysicalButton) -> bool {
    matches!(button, PhysicalButton::Key(key) if context.keyboard_layout.shortcut_key(key) == KeyCode::V)
}

/// Reads the clipboard. `expected` names what it should hold.
fn paste<T: FromStr<Err = &'static str>>(context: &GameContext, expected: &str) -> Result<T> {
    let parsed = context.clipboard.paste(expected).trim().parse();
    parsed
        .map_err(|reason| Error::Request(to_sentence(&format!("copy {expected} first; {reason}"))))
}

fn asset_cache(context: &GameContext) -> AssetCache {
    AssetCache::new(context.storage, context.folders.downloads.clone())
}

/// Opens a lobby on the first stage, with the player's own rules.
fn host_lobby(context: &GameContext) -> Result<LobbyScreen> {
    let online = &context.settings.online;
    let mut session = OnlineSession::host(online.host_options(), asset_cache(context))?;
    session.pick_stages(&context.content.stages[..1])?;
    let settings = LobbySettings {
        rules: context.settings.rules,
        fair_play: None,
        exact_players: None,
        is_stage_locked: false,
        tick_limit: u32::MAX,
    };
    // A page's invites lead to the page itself, unless the settings name another site.
    let site = online.site().or_else(|| context.page_address()?.parse().ok());
    let initial_fighter = None;
    let lobby = LobbyScreen::new(context, session, initial_fighter)?;
    Ok(lobby.with_host_setup(HostSetup { settings, site }))
}
