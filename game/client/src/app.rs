//! The game as a stack of screens. It runs in fixed ticks, so it is equally fast on any display,
//! and it knows nothing of the window.

use passframe_render::Canvas;

use crate::context::GameContext;
use crate::input::{InputEvent, InputPoller};
use crate::tick_clock::TickClock;
use crate::ui::widgets::draw_notice;
use crate::ui::{Screen, Transition};

/// The running game. Only the top screen of its stack is ticked and drawn.
pub struct App {
    pub context: GameContext,
    pub(crate) poller: InputPoller,
    screens: Vec<Box<dyn Screen>>,
    clock: TickClock,
}

impl App {
    pub fn new(context: GameContext, first_screen: Box<dyn Screen>) -> App {
        App {
            context,
            poller: InputPoller::default(),
            screens: vec![first_screen],
            clock: TickClock::default(),
        }
    }

    /// Whether the last screen has closed.
    pub(crate) fn has_quit(&self) -> bool {
        self.screens.is_empty()
    }

    /// Takes an event, which the next tick acts on.
    pub fn handle_event(&mut self, event: InputEvent) {
        self.poller.handle_event(event);
    }

    /// Whether the top screen has a text field.
    pub(crate) fn is_typing(&self) -> bool {
        self.screens.last().is_some_and(|screen| screen.has_text_field())
    }

    /// Closes every screen but the first, which saves whatever is under way in them.
    pub fn return_to_first_screen(&mut self) {
        while self.screens.len() > 1 {
            self.pop_screen();
        }
    }

    /// Has the menus load the content folder again, when they next can.
    pub fn content_has_changed(&mut self) {
        self.context.is_content_stale = true;
    }

    /// Whether other machines depend on this one, so that it must be ticked even while it is hidden.
    pub fn is_online(&self) -> bool {
        self.screens.last().is_some_and(|screen| screen.is_online())
    }

    /// Runs the ticks that have fallen due since the last call.
    pub fn run_due_ticks(&mut self) {
        for _ in 0..self.clock.take_due_ticks() {
            self.tick();
        }
    }

    pub fn tick(&mut self) {
        let input = self.poller.poll(|device| self.context.settings.layout(device));
        self.context.begin_tick(&input);
        if let Some(screen) = self.screens.last_mut() {
            match screen.tick(&mut self.context, &input) {
                Ok(transition) => self.apply(transition),
                Err(error) => self.context.notify(error),
            }
        }
        self.context.save_settings();
    }

    pub fn apply(&mut self, transition: Transition) {
        match transition {
            Transition::Stay => {}
            Transition::Push(screen) => self.screens.push(screen),
            Transition::Replace(screen) => {
                self.pop_screen();
                self.screens.push(screen);
            }
            Transition::Pop => self.pop_screen(),
        }
    }

    fn pop_screen(&mut self) {
        if let Some(mut screen) = self.screens.pop() {
            screen.close(&mut self.context);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        if let Some(screen) = self.screens.last() {
            screen.draw(canvas, &self.context);
        }
        if let Some(message) = self.context.notice() {
            draw_notice(canvas, message);
        }
    }

    /// Ends the game, and saves whatever is under way: a match's replay, progress and settings.
    pub(crate) fn quit(&mut self) {
        while !self.has_quit() {
            self.pop_screen();
        }
        self.context.save_settings();
    }
}
