//! `passframe trace`: plays one move on a flat floor, and prints a line for each tick.
//!
//! An action is an entity's state, and a subaction is the timeline of frames that it plays. A fault
//! is a runtime error in a script.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{ArgGroup, Args, value_parser};
use glam::Vec2;
use passframe_platform::console::eprint_line;
use passframe_runtime::well_known::FIGHTER;
use passframe_runtime::{
    Entrance, Fault, Handle, Kind, Program, Trace, TracedCall, TracedHit, TracedTick, WorldView,
    limits,
};
use passframe_session::load::{FIRST_PACKAGE, choose_fighter, find_entity_with_move, link};
use passframe_session::logs::format_log;
use passframe_session::text::pluralize;

use super::args::{InputScript, MovesetArg, parse_position};
use crate::failure::{Failure, Result};
use crate::lookup::loader;

pub(super) const AFTER_HELP: &str = "\
Each line shows the entity's state at the moment in that tick when hits are tested.

Examples:
  passframe trace mallet --subaction Jab1 --input '8:attack 16:attack'
  passframe trace mallet --action NeutralSpecial --input '4-12:right' --json
  passframe trace mallet --subaction ForwardSmash --against wick --against-input '1-60:shield'";

/// How long a trace runs if `--ticks` is left out, unless its subaction is done sooner.
const DEFAULT_TICKS: u32 = 120;
/// The traced entity is the match's first player.
const TRACED_PORT: usize = 0;

#[derive(Args)]
#[command(group = ArgGroup::new("move").required(true))]
pub(super) struct TraceArgs {
    #[command(flatten)]
    moveset: MovesetArg,

    /// The entity to trace, if several entities have the move
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,

    /// Play this subaction, with no action running
    #[arg(long, value_name = "NAME", group = "move")]
    subaction: Option<String>,

    /// Start the subaction on this frame, skipping the earlier frames
    #[arg(long, value_name = "FRAME", conflicts_with = "action")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(limits::FRAMES)))]
    from: Option<u32>,

    /// Enter this action
    #[arg(long, value_name = "NAME", group = "move")]
    action: Option<String>,

    /// How many ticks to run [default: until the subaction is done, at most 120]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=1_000_000))]
    ticks: Option<u32>,

    /// Buttons to hold on given ticks, such as "3:attack 5-9:up 12:up+special"
    #[arg(long, value_name = "HELD")]
    input: Option<InputScript>,

    /// Add an opponent: a moveset, a package or a bundled fighter, or `Fighter` for the standard one
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,

    /// Where the opponent's feet start, in pixels forward and up from the traced entity's
    #[arg(long, value_name = "X,Y", requires = "against", default_value = "24,0")]
    #[arg(value_parser = parse_position, allow_hyphen_values = true)]
    against_at: Vec2,

    /// The opponent's damage at the start
    #[arg(long, value_name = "PERCENT", requires = "against", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u16).range(0..=999))]
    against_percent: u16,

    /// Buttons for the opponent to hold, as for --input
    #[arg(long, value_name = "HELD", requires = "against")]
    against_input: Option<InputScript>,

    /// Print each tick as a JSON object, one to a line
    #[arg(long)]
    json: bool,
}

impl TraceArgs {
    pub(super) fn run(self) -> Result {
        let moveset = loader().allowing_unused().moveset(&self.moveset.path)?;
        let opponent_moveset = match &self.against {
            Some(path) if path != Path::new(FIGHTER) => {
                Some(loader().allowing_unused().moveset(path)?)
            }
            _ => None,
        };
        let movesets: Vec<_> = [&moveset].into_iter().chain(&opponent_moveset).collect();
        let program = Arc::new(link(&movesets)?);
        let move_name = self.action.as_deref().or(self.subaction.as_deref()).unwrap_or_default();
        let entrance = if self.action.is_some() {
            Entrance::Action(move_name)
        } else {
            Entrance::Subaction(move_name, self.from.unwrap_or(1))
        };
        let kind = find_entity_with_move(&program, self.entity.as_deref(), entrance)?;
        let opponent = match &opponent_moveset {
            Some(loaded) => Some(choose_fighter(&program, FIRST_PACKAGE + 1, loaded, None)?),
            None => self.against.as_ref().and(program.library_kind(FIGHTER)),
        };
        let trace = match opponent {
            Some(opponent) => {
                let percent = self.against_percent.into();
                Trace::against(program.clone(), kind, entrance, opponent, self.against_at, percent)
            }
            None => Trace::new(program.clone(), kind, entrance),
        };
        let trace = trace
            .map_err(|error| Failure::Request(format!("cannot trace `{move_name}`: {error}")))?;

        let faults = self.print_ticks(trace, &TraceTable::new(&program, kind, opponent))?;
        if !faults.is_empty() {
            let faults = pluralize(faults.len(), "fault");
            return Err(Failure::Content(format!("the trace met {faults}")));
        }
        Ok(())
    }

    /// Plays and prints each tick, and returns the distinct faults. Standard output is flushed before
    /// each line on standard error, so that a terminal shows the two in order.
    fn print_ticks(&self, mut trace: Trace, table: &TraceTable) -> io::Result<Vec<Fault>> {
        let mut out = BufWriter::new(io::stdout().lock());
        if !self.json {
            table.write_headings(&mut out)?;
        }
        let script = self.input.clone().unwrap_or_default();
        let opponent_script = self.against_input.clone().unwrap_or_default();
        let mut faults = Vec::new();
        for tick in 1..=self.ticks.unwrap_or(DEFAULT_TICKS) {
            let handle_before = traced_handle(&trace);
            let traced =
                trace.step_with_opponent(script.input_at(tick), opponent_script.input_at(tick));
            if self.json {
                serde_json::to_writer(&mut out, &traced)?;
                writeln!(out)?;
            } else {
                table.write_tick(&mut out, &traced)?;
            }
            for log in spawned_entity_logs(&trace, handle_before) {
                out.flush()?;
                eprint_line(log);
            }
            // Each fault is printed once, since a `start` action that faults does so on every tick.
            for fault in traced.faults {
                if !faults.contains(&fault) {
                    out.flush()?;
                    eprint_line(format_args!("{fault} (tick {tick})"));
                    faults.push(fault);
                }
            }
            let is_idle = traced.action.is_none() && (traced.done || traced.subaction.is_none());
            if is_idle && self.ticks.is_none() {
                break;
            }
        }
        out.flush()?;
        Ok(faults)
    }
}

/// Returns the traced entity's handle, unless it is out of the match.
fn traced_handle(trace: &Trace) -> Option<Handle> {
    let (simulation, world) = trace.sandbox().simulation_and_world();
    simulation.fighter(world, TRACED_PORT).map(|entity| entity.handle())
}

/// Formats what other entities logged on the last tick, since the traced entity's own logs are among
/// its events. That entity may have left the match during the tick, so its earlier handle is needed.
fn spawned_entity_logs(trace: &Trace, handle_before: Option<Handle>) -> Vec<String> {
    let (simulation, world) = trace.sandbox().simulation_and_world();
    let view = WorldView { simulation, world };
    let traced_handles = [handle_before, traced_handle(trace)];
    let events = trace.sandbox().state.events.iter();
    let other_events = events.filter(|event| !traced_handles.contains(&Some(event.entity)));
    other_events.filter_map(|event| format_log(view, event)).collect()
}

/// The layout of a trace as text. The columns of names fit any name that the entity has.
struct TraceTable {
    action_width: usize,
    subaction_width: usize,
    /// The width of the opponent's column, if there is one.
    opponent_width: Option<usize>,
}

impl TraceTable {
    fn new(program: &Program, kind: Kind, opponent: Option<Kind>) -> TraceTable {
        let actions =
            |kind| program.forms_of(kind).into_iter().flat_map(|form| program.action_names(form));
        let subactions =
            program.forms_of(kind).into_iter().flat_map(|form| program.subaction_names(form));
        TraceTable {
            action_width: column_width("action", actions(kind)),
            subaction_width: column_width("subaction", subactions),
            opponent_width: opponent
                .map(|kind| column_width("opponent", actions(kind)) + " 999.9%".len()),
        }
    }

    fn write_headings(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_row(
            out,
            ["tick", "action", "subaction", "frame", "hitboxes", "opponent", "events"],
        )
    }

    fn write_tick(&self, out: &mut impl Write, traced: &TracedTick) -> io::Result<()> {
        let tick = traced.tick.to_string();
        let action = traced.action.as_deref().unwrap_or("-");
        let subaction = traced.subaction.as_deref().unwrap_or("-");
        let frame = if traced.done { "done".into() } else { traced.frame.to_string() };
        let hitboxes: Vec<_> = traced.hitboxes.iter().map(|hitbox| hitbox.id.to_string()).collect();
        let mut events: Vec<_> = traced.events.iter().map(format_call).collect();
        let mut opponent_state = String::new();
        if let Some(opponent) = &traced.opponent {
            let action = opponent.action.as_deref().unwrap_or("-");
            opponent_state = format!("{action} {:.1}%", opponent.percent);
            events.extend(opponent.hits.iter().map(format_hit));
        }
        self.write_row(
            out,
            [
                &tick,
                action,
                subaction,
                &frame,
                &hitboxes.join(" "),
                &opponent_state,
                &events.join("; "),
            ],
        )
    }

    fn write_row(&self, out: &mut impl Write, cells: [&str; 7]) -> io::Result<()> {
        let [tick, action, subaction, frame, hitboxes, opponent, events] = cells;
        let TraceTable { action_width, subaction_width, opponent_width } = *self;
        let opponent =
            opponent_width.map(|width| format!("{opponent:<width$}  ")).unwrap_or_default();
        let row = format!(
            "{tick:>4}  {action:<action_width$}  {subaction:<subaction_width$}  {frame:>5}  \
             {hitboxes:<8}  {opponent}{events}"
        );
        writeln!(out, "{}", row.trim_end())
    }
}

fn column_width<'a>(heading: &str, names: impl Iterator<Item = &'a str>) -> usize {
    names.map(|name| name.chars().count()).fold(heading.len(), usize::max)
}

fn format_hit(hit: &TracedHit) -> String {
    if hit.shielded {
        return format!("shielded {:.1}%", hit.damage);
    }
    format!("hit for {:.1}%, knockback {:.0}, hitstun {}", hit.damage, hit.knockback, hit.hitstun)
}

/// Formats a call with its first argument only. `--json` prints all the arguments.
fn format_call(call: &TracedCall) -> String {
    match (call.name, &call.args[..]) {
        ("flag", [(_, name), (_, value)]) => format!("{name} = {value}"),
        ("play" | "pass" | "goto", [(_, target), ..]) => format!("{} {target}", call.name),
        (name, [(_, first_argument), ..]) => format!("{name}({first_argument})"),
        (name, []) => format!("{name}()"),
    }
}
