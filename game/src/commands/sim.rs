//! `passframe sim`: plays one match between CPUs with no display, as fast as it can.

use std::path::PathBuf;

use clap::Args;
use glam::{Vec2, vec2};
use passframe_platform::console::eprint_line;
use passframe_platform::interrupt;
use passframe_render::{Art, Canvas, Gpu, MatchRenderer, RenderOptions, capture};
use passframe_runtime::{Input, Rules, WorldView};
use passframe_session::logs::print_logs;
use passframe_session::mode::ModeInfo;
use passframe_session::{FaultReporter, MatchOptions, MatchSession, MatchSetup, PlayerSetup};

use super::args::{MAX_CPU_LEVEL, cpu_level_parser};
use super::match_summary::MatchSummary;
use super::mode_limits::{player_limit, player_range};
use crate::failure::{Failure, Result};
use crate::json::print_json;
use crate::lookup::{find_fighters, find_rules, find_stage};
use crate::offscreen;
use crate::output::{OutputFile, OutputGuard, OutputKind, has_extension};

pub(super) const AFTER_HELP: &str = "\
The match has 3 stocks and a time limit of 8 minutes. The same arguments give the
same match on every machine. A moveset's logs and faults (runtime errors) are
printed on standard error.

Examples:
  passframe sim --fighters mallet,my_fighter/ --cpu 9,3 --json
  passframe sim --fighters mallet,thistle,cairn,wick --record four.pfreplay
  passframe sim --fighters mallet,wick --ticks 600 --shot ten_seconds.png";

/// The time limit of a match between CPUs, which might otherwise never end.
const CPU_MATCH_MINUTES: u8 = 8;
const SCREENSHOT_SIZE: Vec2 = vec2(1280.0, 720.0);

#[derive(Args)]
pub(super) struct SimArgs {
    /// Two to four fighters (one or two in a level): names or paths, separated by commas
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    fighters: Vec<PathBuf>,

    /// A .tmx file, or the name of a stage or a level
    #[arg(long, value_name = "STAGE", default_value = "islet")]
    stage: PathBuf,

    /// The CPU level from 1 to 9: one for all fighters, or one for each
    #[arg(long, value_name = "LEVELS", value_delimiter = ',', default_values_t = [MAX_CPU_LEVEL])]
    #[arg(value_parser = cpu_level_parser())]
    cpu: Vec<u8>,

    /// Hold the fighters to fair-play limits: a rules file, or `standard`
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// The random seed; a different seed gives a different match
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Stop at this tick, if the match has not ended
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,

    /// Save a replay to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// Save a screenshot of the last tick
    #[arg(long, value_name = "FILE.png")]
    shot: Option<PathBuf>,

    /// Show hitboxes, pathfinding routes and behaviour trees in the screenshot
    #[arg(long, requires = "shot")]
    hitboxes: bool,

    /// Print the result as a JSON object
    #[arg(long)]
    json: bool,
}

/// Returns the options of a match between CPUs. They ignore the player's settings, so that a result can
/// be repeated on any machine.
pub(super) fn cpu_match_options() -> MatchOptions {
    MatchOptions { minutes: CPU_MATCH_MINUTES, ..MatchOptions::default() }
}

/// Returns the rules of an offline match between CPUs, which has no countdown.
pub(super) fn cpu_match_rules() -> Rules {
    let mut rules = cpu_match_options().to_rules();
    rules.countdown = 0;
    rules
}

/// The screenshot that `--shot` asks for.
struct Screenshot {
    file: OutputFile,
    /// The renderer follows every tick, so that the camera and the effects are right on the last.
    renderer: MatchRenderer,
}

impl SimArgs {
    pub(super) fn run(self) -> Result {
        let setup = self.load_setup()?;
        let mut guard = OutputGuard::new(setup.source_paths().chain(self.rules.as_deref()));
        let replay_file = guard.claim_optional(self.record.as_deref(), OutputKind::Replay)?;
        let screenshot_file = guard.claim_optional(self.shot.as_deref(), OutputKind::Png)?;

        let mut session = MatchSession::new(setup);
        let mut screenshot = match screenshot_file {
            Some(file) => Some(Screenshot { file, renderer: self.new_renderer(&session)? }),
            None => None,
        };
        // With no replay to save, a signal may end the process at once.
        if replay_file.is_some() {
            interrupt::listen();
        }
        self.play(&mut session, &mut screenshot);

        if let Some(file) = &replay_file {
            file.save(&session.replay.to_bytes())?;
            if interrupt::is_requested() {
                let path = file.path().display();
                eprint_line(format_args!("interrupted; the match so far is in {path}"));
            }
        }
        match screenshot {
            // The process may end with the drawing, so the result is printed inside that step.
            Some(screenshot) if !interrupt::is_requested() => offscreen::run(move |gpu| {
                screenshot.save(gpu, session.view())?;
                self.print_result(&session)
            }),
            _ => self.print_result(&session),
        }
    }

    /// Checks the arguments, and loads what they name.
    fn load_setup(&self) -> Result<MatchSetup> {
        let stage = find_stage(&self.stage)?;
        self.check_fighter_count(ModeInfo::of(stage.stage.mode()))?;
        let cpu_levels = self.cpu_levels()?;
        if self.shot.as_ref().is_some_and(|path| !has_extension(path, "png")) {
            return Err(Failure::Request("the file for --shot must end in .png".into()));
        }
        let fighters = find_fighters(&self.fighters)?;
        let players = PlayerSetup::free_for_all(&fighters, |port| Some(cpu_levels[port]));
        let mut rules = cpu_match_rules();
        rules.fair_play = find_rules(self.rules.as_deref())?.map(|fair_play| fair_play.clamps());
        Ok(MatchSetup::new(&players, &stage, rules, self.seed)?)
    }

    fn check_fighter_count(&self, mode: &ModeInfo) -> Result {
        let count = self.fighters.len();
        if mode.players.contains(&count) {
            return Ok(());
        }
        let allows_duel = mode.has_opponents && mode.players.contains(&2);
        let message = if allows_duel {
            format!("--fighters needs {}, such as mallet,wick; it has {count}", player_range(mode))
        } else {
            format!("{}, and --fighters has {count}", player_limit(mode, "fighter", "fighters"))
        };
        Err(Failure::Request(message))
    }

    /// Returns the CPU level of each player.
    fn cpu_levels(&self) -> Result<Vec<u8>> {
        let fighter_count = self.fighters.len();
        match self.cpu.len() {
            1 => Ok(vec![self.cpu[0]; fighter_count]),
            level_count if level_count == fighter_count => Ok(self.cpu.clone()),
            level_count => Err(Failure::Request(format!(
                "--cpu needs one level, or one for each of the {fighter_count} fighters; \
                 it has {level_count}"
            ))),
        }
    }

    fn new_renderer(&self, session: &MatchSession) -> Result<MatchRenderer> {
        let art = Art::load(session.replay.setup.program())?;
        let options = RenderOptions { hitboxes: self.hitboxes, ..RenderOptions::default() };
        Ok(MatchRenderer::new(session.view(), art, options))
    }

    /// Plays until the match ends, `--ticks` is reached, or a signal interrupts it.
    fn play(&self, session: &mut MatchSession, screenshot: &mut Option<Screenshot>) {
        let tick_limit = self.ticks.unwrap_or(u32::MAX);
        let mut fault_reporter = FaultReporter::default();
        while session.view().world.outcome().is_none()
            && session.view().world.tick() < tick_limit
            && !interrupt::is_requested()
        {
            // Every player is a CPU, so no person's input is ever asked for.
            session.step(|_| Input::default());
            if let Some(screenshot) = screenshot {
                screenshot.renderer.update(session.view(), &session.events);
            }
            print_logs(session.view(), &session.events);
            fault_reporter.report(&session.events);
        }
    }

    fn print_result(&self, session: &MatchSession) -> Result {
        let summary = MatchSummary::of_session(session);
        if self.json {
            print_json(&summary)?;
        } else {
            summary.print_table()?;
        }
        Ok(())
    }
}

impl Screenshot {
    fn save(&self, gpu: &mut Gpu, view: WorldView) -> Result {
        let mut canvas = Canvas::default();
        canvas.begin(SCREENSHOT_SIZE);
        self.renderer.draw(&mut canvas, view);
        self.file.save(&capture::encode_png(&gpu.capture(&canvas)))
    }
}
