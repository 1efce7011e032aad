//! The game in the page's canvas.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use passframe_client::input::{Device, GamepadAxis, GamepadButton, GamepadEvent, InputEvent};
use passframe_client::screens::{
    CustomContentScreen, OnlineMenuScreen, Opponent, ReplayViewer, TitleScreen, start_quick_match,
};
use passframe_client::{App, GameContext, Screen, Transition, open_window};
use passframe_platform::job::RUNNER;
use passframe_platform::speaker::{self, SampleFormat};
use passframe_render::RenderOptions;
use passframe_session::replay::Replay;
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::page::PageHost;
use crate::preview::{Preview, PreviewScreen};
use crate::{files, jobs};

/// The running game. A page starts one, once it has given the game its files.
#[wasm_bindgen]
pub struct Game {
    app: Rc<RefCell<App>>,
}

/// A button of the on-screen controls.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum TouchButton {
    Attack = "attack",
    Special = "special",
    Jump = "jump",
    Strong = "strong",
    Shield = "shield",
    Grab = "grab",
    Taunt = "taunt",
    Start = "start",
}

fn create_context(seed: f64) -> Result<GameContext, JsError> {
    // WebAssembly has no source of randomness of its own.
    fastrand::seed(seed.to_bits());
    _ = RUNNER.set(jobs::send_to_worker);
    files::report_changes()?;
    let options = RenderOptions::default();
    let mut context =
        GameContext::new(files::storage(), files::folders(), Box::new(PageHost), options);
    context.clipboard.attach(PageHost);
    Ok(context)
}

#[wasm_bindgen]
impl Game {
    #[wasm_bindgen(js_name = atTitle)]
    pub fn at_title(seed: f64) -> Result<Game, JsError> {
        let mut context = create_context(seed)?;
        let title = TitleScreen::new(&mut context);
        Game::open(context, title)
    }

    #[wasm_bindgen(js_name = atPreview)]
    pub fn at_preview(seed: f64, preview: &Preview) -> Result<Game, JsError> {
        Game::open(create_context(seed)?, PreviewScreen::new(preview))
    }

    fn open(context: GameContext, first_screen: impl Screen + 'static) -> Result<Game, JsError> {
        let app = Rc::new(RefCell::new(App::new(context, Box::new(first_screen))));
        let fullscreen = false;
        let mute = false;
        open_window(app.clone(), fullscreen, mute)?;
        Ok(Game { app })
    }

    /// Pauses a match, since the page can no longer be seen or played.
    pub fn pause(&self) {
        self.app.borrow_mut().handle_event(InputEvent::Hidden);
    }

    /// Leaves whatever is being played, which saves its replay and its progress.
    #[wasm_bindgen(js_name = returnToFirstScreen)]
    pub fn return_to_first_screen(&self) {
        self.app.borrow_mut().return_to_first_screen();
    }

    #[wasm_bindgen(js_name = contentHasChanged)]
    pub fn content_has_changed(&self) {
        self.app.borrow_mut().content_has_changed();
    }

    /// Shows what has come of adding something to the content folder.
    #[wasm_bindgen(js_name = showContent)]
    pub fn show_content(&self, path: &str) {
        let mut app = self.app.borrow_mut();
        app.return_to_first_screen();
        let screen = CustomContentScreen::showing(&mut app.context, Path::new(path));
        app.apply(Transition::Push(Box::new(screen)));
    }

    #[wasm_bindgen(js_name = watchReplay)]
    pub fn watch_replay(&self, path: &str) -> Result<(), JsError> {
        let viewer = ReplayViewer::new(Replay::open(files::storage(), Path::new(path))?)?;
        let mut app = self.app.borrow_mut();
        app.return_to_first_screen();
        app.apply(Transition::Push(Box::new(viewer)));
        Ok(())
    }

    /// Offers to join the lobby that a link leads to. Nothing is contacted until the player agrees.
    #[wasm_bindgen(js_name = showInvite)]
    pub fn show_invite(&self, link: &str) -> Result<(), JsError> {
        let menu = OnlineMenuScreen::for_link(link)?;
        let mut app = self.app.borrow_mut();
        app.return_to_first_screen();
        app.apply(Transition::Push(Box::new(menu)));
        Ok(())
    }

    /// Whether the game is in a lobby, and so must keep running while the page gets no frames.
    #[wasm_bindgen(js_name = isOnline)]
    pub fn is_online(&self) -> bool {
        self.app.borrow().is_online()
    }

    /// Does a frame's work, but for the drawing.
    #[wasm_bindgen(js_name = runDueTicks)]
    pub fn run_due_ticks(&self) {
        self.app.borrow_mut().run_due_ticks();
    }

    /// Starts a match between the fighter in the preview and a CPU, or a training dummy.
    pub fn fight(&self, preview: &Preview, is_training: bool) -> Result<(), JsError> {
        let opponent = if is_training { Opponent::TrainingDummy } else { Opponent::Cpu };
        let mut app = self.app.borrow_mut();
        app.return_to_first_screen();
        let transition = start_quick_match(&app.context, preview.fighter()?, opponent)?;
        app.apply(transition);
        preview.begin_fight();
        Ok(())
    }

    /// Moves the on-screen stick. Each axis is from -1 to 1, with right and up positive.
    #[wasm_bindgen(js_name = moveStick)]
    pub fn move_stick(&self, x: f32, y: f32) {
        self.touch(GamepadEvent::AxisMoved(GamepadAxis::LeftX, x));
        self.touch(GamepadEvent::AxisMoved(GamepadAxis::LeftY, y));
    }

    #[wasm_bindgen(js_name = setButton)]
    pub fn set_button(&self, button: TouchButton, is_down: bool) {
        let button = match button {
            TouchButton::Attack => GamepadButton::South,
            TouchButton::Special => GamepadButton::East,
            TouchButton::Jump => GamepadButton::West,
            TouchButton::Strong => GamepadButton::North,
            TouchButton::Shield => GamepadButton::LeftTrigger,
            TouchButton::Grab => GamepadButton::RightBumper,
            TouchButton::Taunt => GamepadButton::LeftBumper,
            _ => GamepadButton::Start,
        };
        self.touch(if is_down {
            GamepadEvent::ButtonDown(button)
        } else {
            GamepadEvent::ButtonUp(button)
        });
    }

    /// Has the hints name the on-screen buttons before any has been touched.
    #[wasm_bindgen(js_name = expectTouch)]
    pub fn expect_touch(&self) {
        self.app.borrow_mut().context.last_device = Device::Touch;
    }

    fn touch(&self, event: GamepadEvent) {
        self.app.borrow_mut().handle_event(InputEvent::Touch(event));
    }
}

/// Returns the next samples of the game's sound, with left and right interleaved.
#[wasm_bindgen(js_name = mixSound)]
pub fn mix_sound(samples_per_channel: usize, sample_rate: u32) -> Vec<f32> {
    let format = SampleFormat { sample_rate, channels: 2 };
    let mut samples = vec![0.0; samples_per_channel * usize::from(format.channels)];
    speaker::fill(&mut samples, format);
    samples
}

#[wasm_bindgen(js_name = setKeyLabel)]
pub fn set_key_label(us_label: char, character: char) {
    passframe_window::set_key_label(us_label, character);
}
