//! `passframe trace`

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use clap::{ArgGroup, Args, value_parser};
use passframe_platform::console::eprint_line;
use passframe_runtime::{
    self as runtime, Entrance, Handle, Kind, Program, TracedCall, TracedTick, WorldView, limits,
};
use passframe_session::load::link;
use passframe_session::logs::format_log;
use passframe_session::text::pluralize;

use super::held::Held;
use super::{Target, find_entity_with_move};
use crate::failure::{Failure, Result};
use crate::lookup::loader;

pub(super) const AFTER_HELP: &str = "\
Each line shows how things stand at that tick's hit test.

Examples:
  passframe trace mallet --subaction Jab1 --input '8:attack 16:attack'
  passframe trace mallet --action NeutralSpecial --input '4-12:right' --json";

/// How long a trace runs if `--ticks` is left out and its subaction is not done sooner.
const TICKS: u32 = 120;

#[derive(Args)]
#[command(group = ArgGroup::new("move").required(true))]
pub(super) struct Trace {
    #[command(flatten)]
    target: Target,

    /// Whose move it is, if several entities have it
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,

    /// Play this subaction, with no action running
    #[arg(long, value_name = "NAME", group = "move")]
    subaction: Option<String>,

    /// Start the subaction on this frame, skipping those before it
    #[arg(long, value_name = "FRAME", conflicts_with = "action", value_parser = value_parser!(u32).range(1..=i64::from(limits::FRAMES)))]
    from: Option<u32>,

    /// Enter this action
    #[arg(long, value_name = "NAME", group = "move")]
    action: Option<String>,

    /// How many ticks to run [default: until the subaction is done, at most 120]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=1_000_000))]
    ticks: Option<u32>,

    /// Buttons to hold on given ticks, such as "3:attack 5-9:up 12:up+special"
    #[arg(long, value_name = "HELD")]
    input: Option<Held>,

    /// Print a JSON object for each tick, one to a line
    #[arg(long)]
    json: bool,
}

impl Trace {
    pub(super) fn run(self) -> Result {
        let program = Arc::new(link(&[&loader().allowing_unused().moveset(&self.target.path)?])?);
        let entrance = match &self.action {
            Some(action) => Entrance::Action(action),
            None => Entrance::Subaction(self.name(), self.from.unwrap_or(1)),
        };
        let kind = find_entity_with_move(&program, self.entity.as_deref(), entrance)?;
        let mut trace = runtime::Trace::new(program.clone(), kind, entrance)
            .map_err(|error| Failure::Call(format!("cannot trace `{}`: {error}", self.name())))?;

        let mut out = BufWriter::new(io::stdout().lock());
        let table = Table::new(&program, kind);
        if !self.json {
            table.row(&mut out, ["tick", "action", "subaction", "frame", "hitboxes", "events"])?;
        }
        let (held, mut faults) = (self.input.unwrap_or_default(), Vec::new());
        for tick in 1..=self.ticks.unwrap_or(TICKS) {
            let handle_before = traced_handle(&trace);
            let traced = trace.step(held.on(tick));
            if self.json {
                serde_json::to_writer(&mut out, &traced).map_err(io::Error::from)?;
                writeln!(out)?;
            } else {
                table.tick(&mut out, &traced)?;
            }
            for line in logs_of_spawns(&trace, handle_before) {
                out.flush()?;
                eprint_line(line);
            }
            // A `start` action that faults does so again on every tick.
            for fault in traced.faults {
                if !faults.contains(&fault) {
                    out.flush()?;
                    eprint_line(format_args!("{fault} (tick {tick})"));
                    faults.push(fault);
                }
            }
            if self.ticks.is_none()
                && traced.action.is_none()
                && (traced.done || traced.subaction.is_none())
            {
                break;
            }
        }
        out.flush()?;
        match faults.len() {
            0 => Ok(()),
            faults => {
                Err(Failure::Content(format!("the trace met {}", pluralize(faults, "fault"))))
            }
        }
    }

    fn name(&self) -> &str {
        self.action.as_deref().or(self.subaction.as_deref()).unwrap_or_default()
    }
}

fn traced_handle(trace: &runtime::Trace) -> Option<Handle> {
    let (simulation, world) = trace.sandbox().simulation_and_world();
    simulation.fighter(world, 0).map(|entity| entity.handle())
}

/// What other entities logged on the last tick. The traced one's own logs are among its events. It
/// may have left the match during the tick, so its handle from before that is needed too.
fn logs_of_spawns(trace: &runtime::Trace, handle_before: Option<Handle>) -> Vec<String> {
    let (simulation, world) = trace.sandbox().simulation_and_world();
    let events = &trace.sandbox().state.events;
    let traced = [handle_before, traced_handle(trace)];
    let others = events.iter().filter(|event| !traced.contains(&Some(event.entity)));
    others.filter_map(|event| format_log(WorldView { simulation, world }, event)).collect()
}

/// The widths of the columns that hold names.
struct Table {
    action: usize,
    subaction: usize,
}

impl Table {
    fn new(program: &Program, kind: Kind) -> Table {
        let width = |name: &str| name.chars().count();
        Table {
            action: program.action_names(kind).chain(["action"]).map(width).fold(0, usize::max),
            subaction: program
                .subaction_names(kind)
                .chain(["subaction"])
                .map(width)
                .fold(0, usize::max),
        }
    }

    fn row(
        &self,
        out: &mut impl Write,
        [tick, action, subaction, frame, hitboxes, events]: [&str; 6],
    ) -> io::Result<()> {
        let Table { action: a, subaction: s } = *self;
        let row = format!(
            "{tick:>4}  {action:<a$}  {subaction:<s$}  {frame:>5}  {hitboxes:<8}  {events}"
        );
        writeln!(out, "{}", row.trim_end())
    }

    fn tick(&self, out: &mut impl Write, traced: &TracedTick) -> io::Result<()> {
        let frame = if traced.done { "done".into() } else { traced.frame.to_string() };
        let hitboxes: Vec<_> = traced.hitboxes.iter().map(|hitbox| hitbox.id.to_string()).collect();
        let events: Vec<_> = traced.events.iter().map(brief).collect();
        let [action, subaction] =
            [&traced.action, &traced.subaction].map(|name| name.as_deref().unwrap_or("-"));
        self.row(
            out,
            [
                &traced.tick.to_string(),
                action,
                subaction,
                &frame,
                &hitboxes.join(" "),
                &events.join("; "),
            ],
        )
    }
}

/// An event with its first argument. The JSON has them all.
fn brief(call: &TracedCall) -> String {
    match (call.name, &call.args[..]) {
        ("flag", [(_, name), (_, value)]) => format!("{name} = {value}"),
        ("play" | "pass" | "goto", [(_, target), ..]) => format!("{} {target}", call.name),
        (name, [(_, first), ..]) => format!("{name}({first})"),
        (name, []) => format!("{name}()"),
    }
}
