//! Finding *links*: the ways of landing one more move on a victim before it can get away.
//!
//! The attacker's ways of moving (`movement`) are each played once, as a `path`. On each tick of a path,
//! a `menu` says which attacks could be pressed, and `aiming` estimates which would reach. A few of those
//! `candidates` are then played for real.

mod aiming;
mod candidates;
mod menu;
mod movement;
mod path;

use std::sync::Arc;

use passframe_frames::{Stance, Trigger};
use passframe_runtime::{Button, Input};

use crate::duel::{Duel, State};
use crate::move_table::MoveTable;
use crate::tracker::{MoveId, Step};
use candidates::{Candidate, Candidates, command_steps};
use menu::Menus;
use movement::{Movement, Opportunity, Steering, Takeoff};
use path::{Path, PathLimits, PathStore};

/// The distance from the victim, in pixels, from which most moves can hit. Any nearer, they pass it by.
pub(crate) const GOOD_SPACING: f32 = 18.0;

/// The most ticks for which a moving attacker is followed once it is free to act.
const MAX_MOVING_TICKS: usize = 45;
/// The most ticks from a press to its hit.
const MAX_ATTEMPT_TICKS: usize = 200;
/// The most inputs that are tried as cancels or as setups, besides attacks.
const MAX_DETOURS: usize = 5;
/// A command whose first input is held for longer than this is a charge.
const MAX_MOTION_TICKS: usize = 12;

/// What counts as a link, and how hard to look for one.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    /// The most ticks for which the victim may be able to act, if nothing that it does then saves it.
    pub(crate) max_gap: u32,
    /// The most attempts at each move.
    pub(crate) attempts: usize,
    /// The only moves to try, or `None` for all.
    pub(crate) moves: Option<&'a [MoveId]>,
    /// Whether a hit after a gap counts even if the victim could have got away.
    pub(crate) allows_getaways: bool,
}

impl Rules<'_> {
    /// Makes rules that allow every move, and no hit that the victim could get away from.
    pub(crate) fn new(max_gap: u32, attempts: usize) -> Self {
        Rules { max_gap, attempts, moves: None, allows_getaways: false }
    }

    fn allows_any(&self, ids: &[MoveId]) -> bool {
        self.moves.is_none_or(|moves| ids.iter().any(|id| moves.contains(id)))
    }
}

/// A way to land one more step.
pub(crate) struct Link {
    /// The attacker's input on each tick, up to that of the hit.
    pub(crate) inputs: Vec<Input>,
    pub(crate) step: Step,
    /// The state just after the hit.
    pub(crate) state: State,
}

/// What a search for links has found.
#[derive(Default)]
pub(crate) struct Links {
    pub(crate) links: Vec<Link>,
    /// What the victim could do to avoid a hit that would otherwise have been a link.
    pub(crate) getaway: Option<&'static str>,
}

/// How a combo ends if the attacker presses nothing more.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    /// The victim's percent once the latest step has landed all its hits.
    pub(crate) percent: f32,
    pub(crate) is_knockout: bool,
    /// The ticks for which the attacker can press something before the victim can act.
    pub(crate) spare_ticks: usize,
}

/// The search for links, with what it remembers from one to the next.
pub(crate) struct LinkFinder {
    table: Arc<MoveTable>,
    menus: Menus,
    paths: PathStore,
    /// How many states have been searched for links.
    pub(crate) searches: u64,
}

impl LinkFinder {
    pub(crate) fn new(table: Arc<MoveTable>) -> LinkFinder {
        let menus = Menus::default();
        LinkFinder { table, menus, paths: PathStore::default(), searches: 0 }
    }

    /// Plays on from a hit with nothing more pressed.
    pub(crate) fn play_out(&mut self, duel: &mut Duel, start: &State) -> Ending {
        let limits = PathLimits { max_gap: 0, max_free_ticks: usize::MAX };
        let path = self.paths.restart(duel, start, limits);
        let step_end = path.frames.iter().position(|frame| frame.tick.step.is_some());
        let own_frames = &path.frames[..step_end.unwrap_or(path.frames.len())];
        let last_hit = own_frames.iter().rfind(|frame| frame.tick.has_hit);
        let percent =
            duel.victim(last_hit.map_or(start, |frame| self.paths.after(frame))).percent();
        let can_press = |frame: &&path::Frame| !frame.tick.queries.presses.is_empty();
        let spare_ticks = path.frames.iter().filter(can_press).count();

        let last = path.frames.last().expect("a path has a tick");
        let is_knockout = step_end.is_none()
            && (last.tick.is_knockout || is_launched_out(duel, self.paths.after(last)));
        Ending {
            percent,
            is_knockout,
            spare_ticks: spare_ticks + usize::from(step_end.is_some()) * 30,
        }
    }

    /// Finds links from a state. `held` is what the attacker last pressed, which it may keep down.
    pub(crate) fn find(
        &mut self,
        duel: &mut Duel,
        start: &State,
        held: Input,
        rules: &Rules,
    ) -> Links {
        self.searches += 1;
        let max_free_ticks = if start.tracker.has_begun() { usize::MAX } else { MAX_MOVING_TICKS };
        let limits = PathLimits { max_gap: rules.max_gap, max_free_ticks };
        let mut paths = vec![self.paths.restart(duel, start, limits)];
        let mut still_paths = vec![0];
        self.add_movements(duel, &mut paths, 0, rules, false);
        self.add_holds(duel, &mut paths, held, limits);
        for (tick, press) in self.find_detours(duel, &paths[0]) {
            let still = Movement::default();
            let path = self.paths.branch(duel, &paths[0], tick, &[press], still, limits);
            still_paths.push(paths.len());
            paths.push(Path { branch_tick: tick + 1, ..path });
            self.add_movements(duel, &mut paths, still_paths[still_paths.len() - 1], rules, true);
        }

        let mut found = Links::default();
        let mut candidates = Candidates::new();
        for (index, path) in paths.iter().enumerate() {
            let is_still = still_paths.contains(&index);
            self.add_candidates(duel, index, path, rules, is_still, &mut candidates);
            self.add_unpressed_link(duel, start, path, rules, &mut found);
        }
        for move_candidates in candidates.into_values() {
            for candidate in candidates::order(move_candidates, rules.attempts) {
                if let Some(link) =
                    self.attempt(duel, &paths[candidate.path_index], candidate, rules)
                {
                    found.add(duel, start, link, rules);
                }
            }
        }
        found
    }

    /// Adds a path for each way of moving, from the first tick of a still path on which input matters.
    fn add_movements(
        &mut self,
        duel: &mut Duel,
        paths: &mut Vec<Path>,
        base_index: usize,
        rules: &Rules,
        is_detour: bool,
    ) {
        let base = &paths[base_index];
        let own_frames = || base.frames.iter().enumerate().skip(base.branch_tick);
        let can_move = |frame: &path::Frame| {
            frame.tick.queries.stick || frame.tick.queries.presses.contains(Button::Jump)
        };
        let Some((tick, frame)) = own_frames().find(|(_, frame)| can_move(frame)) else { return };
        let state = self.paths.before(frame);
        // A direction would throw a victim who is held.
        if duel.victim(state).held_by() == Some(duel.attacker(state).handle()) {
            return;
        }
        let is_airborne = !duel.attacker(state).on_ground();
        let jump_tick = own_frames().find(|(_, it)| it.tick.queries.presses.contains(Button::Jump));
        let free_ticks = jump_tick.map_or(0, |(tick, _)| base.frames.len() - tick);
        let heights = base.frames[tick..].iter().map(|frame| frame.victim_bounds.min.y);
        let is_too_near = jump_tick.is_some_and(|(_, frame)| {
            (frame.victim_bounds.centre().x - frame.feet.x).abs() < GOOD_SPACING / 2.0
        });
        let opportunity = Opportunity {
            is_too_near,
            is_airborne,
            // A fast fall can free the attacker sooner than the still path shows.
            free_ticks: if is_airborne { free_ticks + 6 } else { free_ticks },
            victim_height: heights.fold(f32::MIN, f32::max) - frame.feet.y.min(0.0),
        };
        let mut movements = Movement::list(&opportunity);
        if !self.may_attack_in_air(rules) {
            movements.retain(|movement| !movement.stays_in_air());
        }
        if is_detour {
            movements.retain(|movement| {
                movement.steering == Steering::Toward
                    && movement.run_ticks == 0
                    && movement.first_steps.is_none()
                    && movement.takeoff != Some(Takeoff::Wavedash)
            });
        }
        let limits = PathLimits { max_gap: rules.max_gap, max_free_ticks: MAX_MOVING_TICKS };
        for movement in movements {
            let path = self.paths.branch(duel, &paths[base_index], tick, &[], movement, limits);
            // Only the part from the first input that differs from an earlier path's is new.
            let shared_ticks = |other: &Path| {
                let pairs = other.frames.iter().zip(&path.frames);
                pairs.take_while(|(a, b)| a.input == b.input).count()
            };
            let branch_tick = paths.iter().map(shared_ticks).max().unwrap_or(tick);
            if branch_tick < path.frames.len() {
                paths.push(Path { branch_tick, ..path });
            }
        }
    }

    /// Whether the rules allow any move that can be done in the air.
    fn may_attack_in_air(&self, rules: &Rules) -> bool {
        self.table.moves.iter().any(|known| {
            let summary = &known.summary;
            let is_ground_move = !known.is_airborne()
                && summary.trigger == Trigger::Press
                && !summary.press().holds(Button::Special);
            !is_ground_move && summary.stance != Stance::Holding && rules.allows_any(&known.plays)
        })
    }

    /// Adds a path that keeps the last press down if a script watches it, and one for each command's charge.
    fn add_holds(
        &mut self,
        duel: &mut Duel,
        paths: &mut Vec<Path>,
        held: Input,
        limits: PathLimits,
    ) {
        let is_watched = |button: Button| {
            let mut frames = paths[0].frames.iter().take_while(|frame| !frame.is_attacker_free());
            frames.any(|frame| frame.tick.queries.holds.contains(button))
        };
        let mut holds = vec![Input::holding(held.buttons().filter(|&button| is_watched(button)))];
        let attacker = duel.attacker(self.paths.before(&paths[0].frames[0]));
        for steps in self.table.moves.iter().map(command_steps) {
            if steps.len() > MAX_MOTION_TICKS {
                holds.push(if attacker.facing() < 0.0 { steps[0].mirrored() } else { steps[0] });
            }
        }
        holds.dedup();
        for held in holds.into_iter().filter(|&held| held != Input::default()) {
            let movement = Movement { held, ..Movement::default() };
            let path = self.paths.branch(duel, &paths[0], 0, &[], movement, limits);
            paths.push(path);
        }
    }

    /// Lists the inputs on the still path that hit nothing by themselves and yet may lead to a link, each
    /// at its first chance. They are cancels of the last move, and moves that set something up.
    fn find_detours(&mut self, duel: &mut Duel, path: &Path) -> Vec<(usize, Input)> {
        let mut detours = Vec::new();
        let mut seen = Vec::new();
        for (tick, frame) in path.frames.iter().enumerate() {
            if frame.tick.queries.is_empty() {
                continue;
            }
            let ticks_left = (path.frames.len() - tick) as u32;
            for choice in self.menus.choices(duel, self.paths.before(frame), frame).iter() {
                let indices = choice.starts.map_or(&[][..], |id| self.table.starting_with(id));
                let known = indices.first().map(|&index| &self.table.moves[index]);
                let is_useful = match known {
                    Some(known) if known.has_melee_hitbox() => false,
                    Some(known) if known.summary.stance == Stance::Holding => false,
                    Some(known) => {
                        let is_quick =
                            known.summary.first_actionable.is_some_and(|it| it < ticks_left);
                        let is_dodge = known.summary.press().holds(Button::Shield);
                        (is_quick && !is_dodge) || known.has_follow_ups || !frame.is_attacker_free()
                    }
                    None if choice.input.holds(Button::Jump) && choice.starts.is_some() => false,
                    None => {
                        !frame.is_attacker_free()
                            || choice.starts.is_some_and(|it| self.table.is_original(it))
                    }
                };
                let key = (choice.starts, choice.starts.is_none().then_some(choice.input));
                if is_useful && !choice.turns_round && !seen.contains(&key) {
                    seen.push(key);
                    detours.push((tick, choice.input));
                }
            }
        }
        detours.truncate(MAX_DETOURS);
        detours
    }

    /// Adds the first step that a path lands by itself, as by a projectile or a move that plays on.
    fn add_unpressed_link(
        &self,
        duel: &mut Duel,
        start: &State,
        path: &Path,
        rules: &Rules,
        found: &mut Links,
    ) {
        let mut steps = path.frames.iter().enumerate();
        let Some((tick, step)) = steps.find_map(|(tick, frame)| Some((tick, frame.tick.step?)))
        else {
            return;
        };
        if tick + 1 >= path.branch_tick {
            let state = self.paths.after(&path.frames[tick]).clone();
            found.add(duel, start, Link { inputs: path.inputs(tick + 1), step, state }, rules);
        }
    }

    /// Plays a candidate up to its first new step, or returns `None` if the victim gets away first.
    fn attempt(
        &self,
        duel: &mut Duel,
        path: &Path,
        candidate: Candidate,
        rules: &Rules,
    ) -> Option<Link> {
        let known = candidate.move_index.map(|index| &self.table.moves[index]);
        let oriented = |input: Input| if candidate.faces_left { input.mirrored() } else { input };
        let all_steps = known.filter(|_| candidate.is_command).map_or(&[][..], command_steps);
        // A charge may have been held since before this link.
        let steps = &all_steps[all_steps.len().saturating_sub(candidate.tick)..];
        let later_inputs =
            known.map_or(&[][..], |known| known.summary.inputs.get(1..).unwrap_or(&[]));
        let charge = all_steps.first().filter(|_| all_steps.len() > MAX_MOTION_TICKS);
        let mut presses = steps.iter().map(|&input| oriented(input)).chain([candidate.press]);
        let mut holds =
            later_inputs.iter().chain(charge.into_iter().cycle()).map(|&input| oriented(input));

        let first_tick = candidate.tick - steps.len();
        if path.frames[..first_tick].iter().any(|frame| frame.tick.step.is_some()) {
            return None;
        }
        let mut inputs = path.inputs(first_tick);
        let mut state = self.paths.before(&path.frames[first_tick]).clone();
        let mut next = state.clone();
        let last_frame = known.and_then(|known| known.summary.areas.last()).map(|area| area.frame);
        let has_begun = state.tracker.has_begun();
        let patience =
            last_frame.filter(|_| !has_begun).map_or(MAX_ATTEMPT_TICKS, |it| it as usize + 8);
        while inputs.len() < candidate.tick + patience.min(MAX_ATTEMPT_TICKS) {
            let input = presses.next().or_else(|| holds.next()).unwrap_or_else(|| {
                if duel.attacker(&state).on_ground() {
                    return Input::default();
                }
                let drift = drift_input(path, inputs.len());
                if !duel.attacker(&state).is_aiming() {
                    return drift;
                }
                // A new direction would change the move that has just begun.
                Input::holding(drift.buttons().filter(|&button| candidate.press.holds(button)))
            });
            inputs.push(input);
            let tick = duel.step(&state, &mut next, input);
            std::mem::swap(&mut state, &mut next);
            if let Some(step) = tick.step {
                return Some(Link { inputs, step, state });
            }
            if tick.is_over || state.tracker.gap > rules.max_gap {
                break;
            }
        }
        None
    }
}

impl Links {
    /// Adds a link, unless it repeats another or the victim can get away from it.
    fn add(&mut self, duel: &mut Duel, start: &State, link: Link, rules: &Rules) {
        let is_repeat = self.links.iter().any(|other| other.inputs == link.inputs);
        if is_repeat || link.step.gap > rules.max_gap || !rules.allows_any(&[link.step.id]) {
            return;
        }
        if link.step.gap > 0
            && !rules.allows_getaways
            && let Some(getaway) = duel.find_getaway(start, &link.inputs, link.step.gap)
        {
            self.getaway.get_or_insert(getaway);
            return;
        }
        self.links.push(link);
    }
}

/// Returns the drift and the fast fall that a path has on a tick, or on its last.
fn drift_input(path: &Path, tick: usize) -> Input {
    let frame = path.frames.get(tick).or(path.frames.last()).expect("a path has a tick");
    Input::holding(frame.input.buttons().filter(|button| button.is_direction()))
}

/// Whether a victim whose stun has ended is still carried through a side or the top by its launch.
pub(crate) fn is_launched_out(duel: &mut Duel, state: &State) -> bool {
    /// A launch that is slower than this, in pixels a tick, carries a victim less than a body's length.
    const LEAST_SPEED: f32 = 2.0;
    let mut world = state.clone();
    let floor = duel.simulation.config().stage.blast_zone.min.y;
    for _ in 0..MAX_ATTEMPT_TICKS {
        let victim = duel.victim(&world);
        if victim.launch().length() < LEAST_SPEED
            || victim.on_ground()
            || victim.position().y < floor / 2.0
        {
            return false;
        }
        let falls = duel.simulation.score(&world.world, duel.victim_port).falls;
        duel.step_world(&mut world.world, Input::default(), Input::default());
        if duel.simulation.score(&world.world, duel.victim_port).falls > falls {
            return true;
        }
    }
    false
}
