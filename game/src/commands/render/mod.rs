//! `passframe render`: draws a move as a GIF or a contact sheet. This file has the arguments and loads
//! what they name, and `job` plays and draws.

mod job;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{ArgGroup, Args, value_parser};
use glam::{Vec2, vec2};
use job::{Clip, ImageFormat, RenderJob};
use passframe_render::Art;
use passframe_runtime::rig::parse_color;
use passframe_runtime::well_known::FIGHTER;
use passframe_runtime::{Entrance, Kind, MatchConfig, Program, SpawnPoint, Stage};
use passframe_session::load::{LoadedMoveset, choose_fighter, find_entity_with_move, link};
use passframe_session::mode::ModeInfo;

use super::args::{GraphicsArgs, InputScript, MovesetArg, parse_position};
use super::mode_limits::stage_phrase;
use crate::failure::{Failure, Result};
use crate::lookup::{MOVESET_INDEX, loader};
use crate::offscreen;
use crate::output::{OutputGuard, has_extension};

pub(super) const AFTER_HELP: &str = "\
Examples:
  passframe render mallet --subaction ForwardSmash -o smash.gif
  passframe render mallet --subaction Jab1 --subaction Jab2 --hitboxes -o jabs.png
  passframe render mallet --stage islet --against mallet --input '1-50:right 52:strong' -o match.gif";

/// The limit of `--ticks` and `--every`, which is ten minutes of play.
const MAX_TICKS: i64 = 36_000;
/// Where the opponent stands if there is no `--stage`, in art pixels from the fighter's feet.
const OPPONENT_POSITION: Vec2 = vec2(32.0, 0.0);
/// The opponent comes second among the linked packages, and among the players.
const OPPONENT_INDEX: usize = 1;

#[derive(Args)]
#[command(group = ArgGroup::new("subject").required(true).multiple(true))]
pub(super) struct RenderArgs {
    #[command(flatten)]
    moveset: MovesetArg,

    /// The file to write: a .gif, or a .png for a contact sheet
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The entity to draw, if several entities have the move
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,

    /// Play this subaction, with no action running; repeat the flag for more subactions
    #[arg(long, value_name = "NAME", group = "subject")]
    subaction: Vec<String>,

    /// Enter this action
    #[arg(long, value_name = "NAME", group = "subject", conflicts_with = "subaction")]
    action: Option<String>,

    /// Draw the in-game view on this stage; with no move named, the fighter follows --input
    #[arg(long, value_name = "STAGE", group = "subject")]
    stage: Option<PathBuf>,

    /// Where the fighter's feet start, in stage coordinates; it then faces right
    #[arg(long, value_name = "X,Y", value_parser = parse_position, allow_hyphen_values = true)]
    at: Option<Vec2>,

    /// Add an opponent: a moveset, a package or a bundled fighter, or `Fighter` for the standard one
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,

    /// Where the opponent's feet start, in pixels right and up from the fighter's
    #[arg(long, value_name = "X,Y", requires = "against")]
    #[arg(value_parser = parse_position, allow_hyphen_values = true)]
    against_at: Option<Vec2>,

    /// Buttons for the opponent to hold, as for --input
    #[arg(long, value_name = "HELD", requires = "against")]
    against_input: Option<InputScript>,

    /// Buttons to hold on given ticks, such as "3:attack 5-9:up 12:up+special"
    #[arg(long, value_name = "HELD")]
    input: Option<InputScript>,

    /// How many ticks to run [default: until the subaction ends or loops, at most 120]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_TICKS))]
    ticks: Option<u32>,

    /// The first tick to draw
    #[arg(long, value_name = "TICK", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    start: u32,

    /// Draw every Nth tick; a GIF shows at most 50 fps [default: 1 for a sheet, 2 for a GIF]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_TICKS))]
    every: Option<u32>,

    /// Image pixels for each art pixel; with --stage, the image is N times 320 by 180
    #[arg(long, value_name = "N", default_value_t = 2)]
    #[arg(value_parser = value_parser!(u8).range(1..=12))]
    scale: u8,

    /// Frames in each row of a contact sheet
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u8).range(1..))]
    columns: u8,

    /// The background colour, when there is no --stage
    #[arg(long, value_name = "#RRGGBB", default_value = "#a79ac9", value_parser = parse_hex_color)]
    background: [u8; 3],

    #[command(flatten)]
    graphics: GraphicsArgs,
}

/// Parses a colour, with or without its `#`.
fn parse_hex_color(text: &str) -> Result<[u8; 3], &'static str> {
    parse_color(&format!("#{}", text.trim_start_matches('#'))).ok_or("a colour is six hex digits")
}

impl RenderArgs {
    pub(super) fn run(self) -> Result {
        let job = self.into_job()?;
        let viewport = job.dry_run()?;
        offscreen::run(move |gpu| job.draw_and_save(gpu, viewport))
    }

    /// Checks the arguments, loads what they name, and claims the output.
    fn into_job(self) -> Result<RenderJob> {
        let format = self.image_format()?;
        let movesets = self.load_movesets()?;
        let program = Arc::new(link(&movesets.iter().collect::<Vec<_>>())?);
        let opponent = match movesets.get(OPPONENT_INDEX) {
            Some(moveset) => Some(choose_fighter(&program, OPPONENT_INDEX, moveset, None)?),
            None => self.against.as_ref().and(program.library_kind(FIGHTER)),
        };
        let (mut stage, stage_files) = self.load_stage()?;
        self.move_spawn_points(&mut stage);

        let moveset_paths = movesets.iter().filter_map(|moveset| moveset.path.as_deref());
        let stage_paths = stage_files.iter().map(PathBuf::as_path);
        let mut guard = OutputGuard::new(moveset_paths.chain(stage_paths));
        let output = guard.claim(&self.output, format.output_kind())?;

        let mut clips = Vec::new();
        for subaction in self.clip_subactions() {
            let mut kinds = vec![self.choose_entity(
                &program,
                &movesets[MOVESET_INDEX],
                subaction.as_deref(),
            )?];
            if let Some(opponent) = opponent {
                kinds.push(opponent);
            }
            clips.push(Clip { config: MatchConfig::new(stage.clone(), kinds), subaction });
        }
        let art = Art::load(&program)?;
        Ok(RenderJob { args: self, format, output, program, art, clips })
    }

    fn image_format(&self) -> Result<ImageFormat> {
        if has_extension(&self.output, "gif") {
            Ok(ImageFormat::Gif)
        } else if has_extension(&self.output, "png") {
            Ok(ImageFormat::ContactSheet)
        } else {
            Err(Failure::Request(format!("`{}` must end in .gif or .png", self.output.display())))
        }
    }

    /// Loads the moveset to draw, and then the opponent's if there is one.
    fn load_movesets(&self) -> Result<Vec<LoadedMoveset>> {
        let loader = loader().allowing_unused();
        let mut movesets = vec![loader.moveset(&self.moveset.path)?];
        if let Some(path) = self.against.as_ref().filter(|path| *path != Path::new(FIGHTER)) {
            movesets.push(loader.moveset(path)?);
        }
        Ok(movesets)
    }

    /// Returns the stage, with the files that it was read from. The default is a flat floor.
    fn load_stage(&self) -> Result<(Stage, Vec<PathBuf>)> {
        let Some(path) = &self.stage else { return Ok((flat_stage(), Vec::new())) };
        let loaded = loader().stage(path)?;
        // A render is set up as training is, with one fighter and perhaps a dummy.
        let mode = ModeInfo::of(loaded.stage.mode());
        if !mode.has_opponents {
            return Err(Failure::Request(format!(
                "that is {}; `passframe sim --shot` takes pictures of those",
                stage_phrase(mode)
            )));
        }
        Ok((loaded.stage, loaded.files))
    }

    /// Applies `--at` and `--against-at`.
    fn move_spawn_points(&self, stage: &mut Stage) {
        if let Some(position) = self.at {
            let faces_left = false;
            stage.spawn_points[MOVESET_INDEX] = SpawnPoint::new(position, faces_left);
        }
        if let Some(offset) = self.against_at {
            let position = stage.spawn_points[MOVESET_INDEX].position + offset;
            let faces_left = offset.x > 0.0;
            stage.spawn_points.insert(OPPONENT_INDEX, SpawnPoint::new(position, faces_left));
        }
    }

    /// Lists the subaction of each clip. With no `--subaction` there is one clip, which has none.
    fn clip_subactions(&self) -> Vec<Option<String>> {
        if self.subaction.is_empty() {
            return vec![None];
        }
        self.subaction.iter().cloned().map(Some).collect()
    }

    /// Chooses the entity that has a clip's move, or the moveset's fighter if no move is named.
    fn choose_entity(
        &self,
        program: &Program,
        moveset: &LoadedMoveset,
        subaction: Option<&str>,
    ) -> Result<Kind> {
        Ok(match self.entrance(subaction) {
            Some(entrance) => find_entity_with_move(program, self.entity.as_deref(), entrance)?,
            None => choose_fighter(program, MOVESET_INDEX, moveset, self.entity.as_ref())?,
        })
    }

    /// Returns the move that a clip starts with: `--action`, or else its subaction from frame 1.
    fn entrance<'a>(&'a self, subaction: Option<&'a str>) -> Option<Entrance<'a>> {
        match &self.action {
            Some(action) => Some(Entrance::Action(action)),
            None => subaction.map(|name| Entrance::Subaction(name, 1)),
        }
    }
}

/// Builds a flat floor, on which an opponent starts close to the fighter and faces it.
fn flat_stage() -> Stage {
    let mut stage = Stage::flat();
    stage.scenery = passframe_stages::default_scenery();
    let faces_left = true;
    stage.spawn_points.insert(OPPONENT_INDEX, SpawnPoint::new(OPPONENT_POSITION, faces_left));
    stage
}
