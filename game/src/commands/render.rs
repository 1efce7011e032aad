//! `passframe render`

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use clap::{ArgGroup, Args, value_parser};
use glam::{Vec2, vec2};
use passframe_platform::console::eprint_line;
use passframe_render::capture::GifFrame;
use passframe_render::{Art, Canvas, Gpu, MatchRenderer, MoveRenderer, capture};
use passframe_runtime::rig::parse_color;
use passframe_runtime::{
    Entrance, Event, MatchConfig, Program, Rect, SpawnPoint, Stage, Trace, WorldView,
};
use passframe_session::load::link;
use passframe_session::logs::print_logs;
use passframe_session::text::pluralize;

use super::held::Held;
use super::picture_flags::PictureFlags;
use super::{Target, choose_fighter, find_entity_with_move};
use crate::failure::{Failure, Result};
use crate::lookup::loader;
use crate::offscreen;
use crate::output::{Output, OutputKind, Outputs};

pub(super) const AFTER_HELP: &str = "\
Examples:
  passframe render mallet --subaction ForwardSmash -o smash.gif
  passframe render mallet --subaction Jab1 --subaction Jab2 --hitboxes -o jabs.png
  passframe render mallet --stage islet --against mallet --input '1-50:right 52:strong' -o match.gif";

/// How long it runs if `--ticks` is left out, unless its subaction ends or loops sooner.
const TICKS: u32 = 120;
/// In all frames together, which are kept until the file is made: 1 GB.
const PIXELS: f32 = 256e6;
/// The longest side of a frame, which any GPU can draw.
const SIDE: f32 = 4096.0;
/// What a stage is seen through, at a scale of 1.
const WINDOW: Vec2 = vec2(320.0, 180.0);

#[derive(Args)]
#[command(group = ArgGroup::new("subject").required(true).multiple(true))]
pub(super) struct Render {
    #[command(flatten)]
    target: Target,

    /// The file to write: a .gif, or a .png for a contact sheet
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Whose move it is, if several entities have it
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,

    /// Play this subaction, with no action running. Give it again to show more
    #[arg(long, value_name = "NAME", group = "subject")]
    subaction: Vec<String>,

    /// Enter this action
    #[arg(long, value_name = "NAME", group = "subject", conflicts_with = "subaction")]
    action: Option<String>,

    /// Show it as the game does, on this stage. With no move named, the fighter just follows --input
    #[arg(long, value_name = "STAGE", group = "subject")]
    stage: Option<PathBuf>,

    /// Add this moveset's fighter as an opponent who stands still
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,

    /// Buttons to hold on given ticks, such as "3:attack 5-9:up 12:up+special"
    #[arg(long, value_name = "HELD")]
    input: Option<Held>,

    /// How many ticks to run [default: until the subaction ends or loops, at most 120]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=36_000))]
    ticks: Option<u32>,

    /// Show nothing before this tick
    #[arg(long, value_name = "TICK", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    start: u32,

    /// Show one tick in this many; a GIF has at most 50 frames a second [default: 1 for a sheet, 2 for a GIF]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=36_000))]
    every: Option<u32>,

    /// Pixels for each art pixel; on a stage, the picture is this many times 320 by 180
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=12))]
    scale: u8,

    /// Cells in a row of a contact sheet
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u8).range(1..))]
    columns: u8,

    /// The colour behind a move that is not on a stage
    #[arg(long, value_name = "#RRGGBB", default_value = "#a79ac9", value_parser = color)]
    background: [u8; 3],

    #[command(flatten)]
    options: PictureFlags,
}

fn color(text: &str) -> Result<[u8; 3], &'static str> {
    parse_color(&format!("#{}", text.trim_start_matches('#'))).ok_or("a colour is six hex digits")
}

/// A render that is ready to run.
struct Shoot {
    asked: Render,
    output: Output,
    program: Arc<Program>,
    art: Rc<Art>,
    /// Each with the subaction that it plays, if it was given one.
    takes: Vec<(MatchConfig, Option<String>)>,
    every: u32,
}

impl Render {
    pub(super) fn run(self) -> Result {
        let ending = self.output.extension().map(|ending| ending.to_ascii_lowercase());
        let is_gif = ending.as_ref().is_some_and(|ending| ending == "gif");
        if !is_gif && ending.is_none_or(|ending| ending != "png") {
            return Err(Failure::Call(format!(
                "`{}` must end in .gif or .png",
                self.output.display()
            )));
        }
        let paths = [Some(&self.target.path), self.against.as_ref()];
        let movesets = paths
            .into_iter()
            .flatten()
            .map(|path| loader().allowing_unused().moveset(path))
            .collect::<Result<Vec<_>, _>>()?;
        let program = Arc::new(link(&movesets.iter().collect::<Vec<_>>())?);
        let opponent =
            movesets.get(1).map(|loaded| choose_fighter(&program, 1, loaded, None)).transpose()?;
        let mut stage_files = Vec::new();
        let mut stage = match &self.stage {
            Some(path) => {
                let loaded = loader().stage(path)?;
                stage_files = loaded.files;
                loaded.stage
            }
            None => {
                let mut flat = Stage::flat();
                flat.scenery = passframe_stages::default_scenery();
                flat
            }
        };
        if stage.level.is_some() {
            return Err(Failure::Call(
                "that is a level; `passframe sim --shot` takes pictures of those".into(),
            ));
        } else if self.stage.is_none() {
            stage.spawn_points.insert(1, SpawnPoint::new(vec2(32.0, 0.0), true));
        }

        let inputs = movesets.iter().filter_map(|loaded| loaded.path.as_deref());
        let kind = if is_gif { OutputKind::Gif } else { OutputKind::Picture };
        let output = Outputs::new(inputs.chain(stage_files.iter().map(PathBuf::as_path)))
            .claim(&self.output, kind)?;

        let mut subactions: Vec<_> = self.subaction.iter().cloned().map(Some).collect();
        subactions.extend(subactions.is_empty().then_some(None));
        let takes = subactions.into_iter().map(|subaction| {
            let kind = match self.entrance(&subaction) {
                Some(entrance) => {
                    find_entity_with_move(&program, self.entity.as_deref(), entrance)?
                }
                None => choose_fighter(&program, 0, &movesets[0], self.entity.as_ref())?,
            };
            Ok((MatchConfig::new(stage.clone(), [kind].into_iter().chain(opponent)), subaction))
        });
        let (takes, every) =
            (takes.collect::<Result<_>>()?, self.every.unwrap_or(1 + u32::from(is_gif)));
        let shoot = Shoot { art: Art::load(&program)?, program, takes, every, output, asked: self };
        let frame = shoot.frame()?;
        offscreen::run(move |gpu| shoot.finish(gpu, frame, is_gif))
            .unwrap_or_else(|| Err(Failure::Call(format!("cannot draw: {}", offscreen::NO_OPENGL))))
    }

    fn entrance<'a>(&'a self, subaction: &'a Option<String>) -> Option<Entrance<'a>> {
        let action = self.action.as_deref().map(Entrance::Action);
        action.or(subaction.as_deref().map(|name| Entrance::Subaction(name, 1)))
    }
}

impl Shoot {
    /// Plays a take. `each` is given every tick, with a caption if that tick is to be shown.
    fn play(
        &self,
        (config, subaction): &(MatchConfig, Option<String>),
        mut each: impl FnMut(WorldView, &[Event], Option<String>),
    ) -> Result {
        let asked = &self.asked;
        let mut trace =
            Trace::in_match(self.program.clone(), config.clone(), asked.entrance(subaction))
                .map_err(|error| Failure::Call(format!("cannot render that: {error}")))?;
        let (idle, mut last) = (Held::default(), (None, 0));
        for tick in 1..=asked.ticks.unwrap_or(TICKS) {
            let traced = trace.step(asked.input.as_ref().unwrap_or(&idle).on(tick));
            let (simulation, world) = trace.sandbox().simulation_and_world();
            let events = &trace.sandbox().state.events;
            let now = WorldView { simulation, world };
            if let Some(fault) = traced.faults.first() {
                // The last logs may show the cause. A fault ends the dry run, so they are told once.
                print_logs(now, events);
                return Err(Failure::Content(format!("{fault} (tick {tick})")));
            }
            let looped = traced.subaction == last.0 && traced.frame < last.1;
            if asked.ticks.is_none()
                && traced.action.is_none()
                && (traced.done || looped)
                && tick > 1
            {
                break;
            }
            let is_new = traced.subaction != last.0 || tick == asked.start;
            let name = traced.subaction.as_deref().filter(|_| is_new).unwrap_or_default();
            let is_shown =
                tick.checked_sub(asked.start).is_some_and(|since| since % self.every == 0);
            each(now, events, is_shown.then(|| format!("{} {name}", traced.frame)));
            last = (traced.subaction, traced.frame);
        }
        Ok(())
    }

    fn studio(&self, now: WorldView) -> MoveRenderer {
        MoveRenderer::new(now, self.art.clone(), self.asked.options.into(), self.asked.background)
    }

    /// What every picture shows, in whole art pixels from the entity's feet. It takes a dry run, which
    /// also prints the logs.
    fn frame(&self) -> Result<Rect> {
        let (mut canvas, mut shown) = (Canvas::default(), 0_u32);
        let mut frame = Rect {
            min: vec2(-16.0, 0.0),
            max: vec2(if self.asked.against.is_some() { 70.0 } else { 16.0 }, 24.0),
        };
        for take in &self.takes {
            let mut studio = None;
            self.play(take, |now, events, caption| {
                let studio = studio.get_or_insert_with(|| self.studio(now));
                studio.update(now, events);
                print_logs(now, events);
                canvas.begin(Vec2::ONE);
                frame = studio
                    .measure_fighter(&mut canvas, now)
                    .map_or(frame, |extent| frame.union(extent));
                shown += u32::from(caption.is_some());
            })?;
        }
        let frame = match self.asked.stage {
            Some(_) => Rect { min: Vec2::ZERO, max: WINDOW },
            None => {
                Rect { min: (frame.min - 6.0).floor(), max: (frame.max + vec2(6.0, 10.0)).ceil() }
            }
        };
        let size = frame.size() * f32::from(self.asked.scale);
        if shown == 0 {
            return Err(Failure::Call("it is over before --start; give more --ticks".into()));
        }
        if size.max_element() > SIDE || size.element_product() * shown as f32 > PIXELS {
            let (frames, x, y) = (pluralize(shown as usize, "frame"), size.x, size.y);
            return Err(Failure::Call(format!(
                "{frames} of {x} by {y} is too much; lower --scale or --ticks, or raise --every"
            )));
        }
        Ok(frame)
    }

    fn finish(&self, gpu: &mut Gpu, frame: Rect, is_gif: bool) -> Result {
        let asked = &self.asked;
        let mut canvas = Canvas::default();
        let mut runs = Vec::new();
        for take in &self.takes {
            let mut studio = None;
            let mut picture = None;
            let mut run = Vec::new();
            self.play(take, |now, events, caption| {
                canvas.begin(frame.size() * f32::from(asked.scale));
                if asked.stage.is_some() {
                    let picture = picture.get_or_insert_with(|| {
                        MatchRenderer::new(now, self.art.clone(), asked.options.into())
                    });
                    picture.update(now, events);
                    caption.iter().for_each(|_| picture.draw(&mut canvas, now));
                } else {
                    let studio = studio.get_or_insert_with(|| self.studio(now));
                    studio.update(now, events);
                    caption.iter().for_each(|caption| {
                        studio.draw(&mut canvas, now, frame, if is_gif { "" } else { caption })
                    });
                }
                if caption.is_some() {
                    run.push(GifFrame { image: gpu.capture(&canvas), ticks: 0 });
                }
                if let Some(latest) = run.last_mut() {
                    latest.ticks += 1;
                }
            })?;
            runs.push(run);
        }
        if is_gif { self.save_gif(runs) } else { self.save_sheet(runs) }
    }

    fn save_gif(&self, runs: Vec<Vec<GifFrame>>) -> Result {
        let stills: Vec<_> = runs.into_iter().flatten().collect();
        let gif = capture::encode_gif(&stills)
            .map_err(|error| Failure::Call(format!("cannot make the GIF: {error}")))?;
        self.save(&gif.bytes, gif.frames)?;
        if gif.frames < stills.len() {
            eprint_line(format_args!(
                "note: to keep time, it leaves out {}, since a GIF shows at most 50 a second; a .png has them all",
                pluralize(stills.len() - gif.frames, "frame")
            ));
        }
        Ok(())
    }

    fn save_sheet(&self, runs: Vec<Vec<GifFrame>>) -> Result {
        let images = |run: Vec<GifFrame>| run.into_iter().map(|still| still.image).collect();
        let runs: Vec<Vec<_>> = runs.into_iter().map(images).collect();
        let sheet = capture::contact_sheet(&runs, self.asked.columns.into());
        self.save(&capture::encode_png(&sheet), runs.iter().map(Vec::len).sum())
    }

    fn save(&self, bytes: &[u8], frames: usize) -> Result {
        self.output.save(bytes)?;
        eprint_line(format_args!(
            "wrote {}, {}",
            self.output.path().display(),
            pluralize(frames, "frame")
        ));
        Ok(())
    }
}
