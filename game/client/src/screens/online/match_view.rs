//! Showing and controlling an online match, which cannot be paused.
//!
//! A port is a player's index in the match. Coordinates are in UI space, which is 1280 by 720 with
//! y down.

use std::rc::Rc;

use glam::vec2;
use passframe_net::{OnlineMatch, OnlineSession, Seat};
use passframe_platform::console::print_line;
use passframe_render::{Art, Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_runtime::{Input, WorldView};
use passframe_session::RollbackEvent;

use super::overlay::{draw_player_names, draw_waiting_banner};
use crate::context::GameContext;
use crate::error::Result;
use crate::input::{Device, InputFrame};
use crate::match_view::{MatchPresenter, PortInputs};
use crate::ui::hints::draw_player_controls;
use crate::ui::widgets::{ALERT, SUCCESS, draw_panel};
use crate::ui::{Menu, MenuAction, MenuLayout, Row};

/// The pings from which the display turns from green to yellow, and from yellow to red.
const HIGH_PING_MS: u128 = 80;
const BAD_PING_MS: u128 = 160;

/// The y of the first bar that shows a player's controls during the countdown, and the step to the next.
const CONTROLS_Y: f32 = 124.0;
const CONTROLS_PITCH: f32 = 36.0;
const QUIT_ROW: usize = 1;
const QUIT_MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(450.0, 250.0), row_size: vec2(380.0, 52.0), visible_rows: 2 };

/// This machine's view of an online match. The lobby's session owns the match itself.
pub(super) struct OnlineMatchView {
    /// The devices of each port. Only those of this machine's people have any.
    ports: PortInputs,
    presenter: MatchPresenter,
    /// The menu that asks whether to quit. While it is open, the people here stand idle.
    quit_menu: Option<Menu>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PlayerChoice {
    KeepPlaying,
    Quit,
}

impl OnlineMatchView {
    /// `devices_of` lists the devices of a player on this machine, given their index in the lobby.
    pub(super) fn new(
        online_match: &OnlineMatch,
        seat: Seat,
        devices_of: impl Fn(usize) -> Vec<Device>,
    ) -> Result<OnlineMatchView> {
        print_line(format_args!("{}", online_match.confirmed.replay.setup.description()));
        let port_devices = online_match.params.participants.iter().map(|participant| {
            if participant.seat == seat { devices_of(participant.index) } else { Vec::new() }
        });
        Ok(OnlineMatchView {
            ports: PortInputs::new(port_devices.collect()),
            presenter: MatchPresenter::new(online_match.view())?,
            quit_menu: None,
        })
    }

    pub(super) fn art(&self) -> Rc<Art> {
        self.presenter.art.clone()
    }

    /// Advances the match with the player's input, unless they choose to quit.
    pub(super) fn tick(
        &mut self,
        context: &mut GameContext,
        input: &InputFrame,
        online_match: &mut OnlineMatch,
    ) -> PlayerChoice {
        self.ports.update(input);
        if self.tick_quit_menu(context, input) == PlayerChoice::Quit {
            return PlayerChoice::Quit;
        }
        let is_paused = false;
        self.presenter.begin_tick(context, is_paused);

        // The match does not ask for input while it waits for a peer, so a press is latched until
        // it does.
        let mut has_taken_input = false;
        let take_input = |port: usize, _: WorldView| {
            has_taken_input = true;
            if self.quit_menu.is_some() { Input::default() } else { self.ports.input(port) }
        };
        online_match.tick(take_input, |event| {
            // A rumble cannot be taken back, so it waits until its hit is certain.
            if let RollbackEvent::Confirmed(view, events) = event {
                self.ports.rumble(context, view, events);
            }
            self.presenter.handle_rollback_event(context, event)
        });
        self.ports.is_latching = !has_taken_input;
        self.presenter.end_rollback_tick(
            context,
            online_match.view(),
            online_match.confirmed.view(),
        );
        PlayerChoice::KeepPlaying
    }

    fn tick_quit_menu(&mut self, context: &mut GameContext, input: &InputFrame) -> PlayerChoice {
        let Some(menu) = &mut self.quit_menu else {
            if input.is_pause_pressed() {
                self.quit_menu = Some(Menu::default());
            }
            return PlayerChoice::KeepPlaying;
        };
        if let Some(action) = menu.handle_input(context, &input.presses, &quit_menu_rows()) {
            // Start confirms in other menus, but here it only closes the menu that it opened.
            if action == MenuAction::Confirm && menu.cursor == QUIT_ROW && !input.is_pause_pressed()
            {
                return PlayerChoice::Quit;
            }
            self.quit_menu = None;
            self.ports.ignore_held_buttons();
        }
        PlayerChoice::KeepPlaying
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        context: &GameContext,
        online_match: &OnlineMatch,
        session: &OnlineSession,
    ) {
        let view = online_match.view();
        self.presenter.draw(canvas, view);
        draw_player_names(canvas, &online_match.confirmed.replay.setup);
        draw_connection_status(canvas, online_match.ping_ms(), session);

        let config = view.simulation.config();
        if view.world.tick() < config.rules.countdown {
            let mut y = CONTROLS_Y;
            for (port, player) in config.players.iter().enumerate() {
                if let Some(device) = self.ports.active_device(port) {
                    draw_player_controls(canvas, context, y, device, player);
                    y += CONTROLS_PITCH;
                }
            }
        }
        if let Some(&seat) = online_match.interrupted_peers.first() {
            let name = online_match.params.name_of(seat);
            draw_waiting_banner(canvas, &format!("Waiting for {name}..."));
        } else if online_match.is_synchronizing() {
            draw_waiting_banner(canvas, "Synchronising...");
        }
        if let Some(menu) = &self.quit_menu {
            draw_panel(canvas, vec2(420.0, 190.0), vec2(440.0, 180.0), INK.with_alpha(0.8));
            canvas.text(
                "The match is not paused.",
                vec2(640.0, 228.0),
                TextStyle::centred(15.0, WHITE),
            );
            menu.draw(canvas, &quit_menu_rows(), QUIT_MENU_LAYOUT);
        }
    }
}

fn quit_menu_rows() -> [Row; 2] {
    [Row::button("Resume"), Row::button("Quit match")]
}

fn draw_connection_status(canvas: &mut Canvas, ping_ms: Option<u128>, session: &OnlineSession) {
    // A match against one's own CPUs has no connection.
    let Some(link) = session.link() else { return };
    let ping_text = match ping_ms {
        Some(ping_ms) => format!("Ping {ping_ms} ms"),
        None => "Ping -".into(),
    };
    let ping_color = match ping_ms {
        Some(..HIGH_PING_MS) => SUCCESS,
        Some(..BAD_PING_MS) => GOLD,
        _ => ALERT,
    };
    canvas.slanted_box(vec2(1125.0, 28.0), vec2(127.0, 6.0), 8.0, INK.with_alpha(0.7));
    canvas.text(&ping_text, vec2(1002.0, 34.0), TextStyle::left(12.0, ping_color));
    let details = format!("{}  Delay {}", link.path(), session.input_delay);
    canvas.text(&details, vec2(1248.0, 34.0), TextStyle::right(12.0, WHITE));
}
