//! Stepping a match between an attacker and a victim, and seeing what each tick means for a combo.

use passframe_runtime::{
    Button, EntityView, EventKind, Handle, Input, InputQueries, Program, Simulation, World,
};

use crate::defence::{Defender, Getaway};
use crate::tracker::{Step, Tracker};

/// The work that a tick costs besides its scripts, in instructions.
const TICK_WORK: u64 = 1000;
/// How many ticks late a hit may land on a victim who has tried to get away, and still count.
const GETAWAY_GRACE_TICKS: usize = 2;

/// Everything that changes in a duel.
pub(crate) struct State {
    pub(crate) world: World,
    pub(crate) tracker: Tracker,
    pub(crate) defender: Defender,
}

impl State {
    pub(crate) fn new(world: World) -> State {
        State { world, tracker: Tracker::default(), defender: Defender::default() }
    }
}

// This is written out because the derived `clone_from` would allocate.
impl Clone for State {
    fn clone(&self) -> State {
        State { world: self.world.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &State) {
        self.world.clone_from(&source.world);
        self.tracker = source.tracker;
        self.defender = source.defender;
    }
}

/// What has happened on one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tick {
    /// What the attacker's scripts have asked about the controls.
    pub(crate) queries: InputQueries,
    /// Whether the victim has been hit or grabbed, as a new step or not.
    pub(crate) has_hit: bool,
    pub(crate) step: Option<Step>,
    pub(crate) is_knockout: bool,
    /// Whether no combo can go on, because a fighter is gone, the attacker has flinched or a script has
    /// had a fault.
    pub(crate) is_over: bool,
}

/// A simulation, with two of its players as the attacker and the victim. Any others press nothing.
pub(crate) struct Duel {
    pub(crate) simulation: Simulation,
    pub(crate) attacker_port: usize,
    pub(crate) victim_port: usize,
    /// Whether the stage has the wall of the test stage, on which a victim can tech.
    pub(crate) has_wall: bool,
    inputs: Vec<Input>,
    /// The world in which the victim's buttons are tried.
    trial_world: World,
    pub(crate) ticks_played: u64,
    /// The simulation's total of work from which no more ticks are played, and every combo is over.
    pub(crate) work_limit: u64,
}

impl Duel {
    /// Starts a duel between the first two players. Nobody may run out of stocks in the simulation.
    pub(crate) fn new(simulation: Simulation) -> Duel {
        Duel {
            attacker_port: 0,
            victim_port: 1,
            has_wall: false,
            inputs: vec![Input::default(); simulation.config().players.len()],
            trial_world: simulation.new_world(),
            simulation,
            ticks_played: 0,
            work_limit: u64::MAX,
        }
    }

    /// Starts a duel in a new world, and plays the tick on which the fighters are placed.
    pub(crate) fn start(simulation: Simulation) -> (Duel, State) {
        let mut state = State::new(simulation.new_world());
        let mut duel = Duel::new(simulation);
        duel.step_world(&mut state.world, Input::default(), Input::default());
        (duel, state)
    }

    pub(crate) fn program(&self) -> &Program {
        self.simulation.program()
    }

    /// Returns the cost of every tick so far, in instructions. This stands in for a clock.
    pub(crate) fn work_done(&self) -> u64 {
        self.simulation.work_done() + self.ticks_played * TICK_WORK
    }

    pub(crate) fn is_out_of_work(&self) -> bool {
        self.simulation.work_done() >= self.work_limit
    }

    pub(crate) fn attacker<'a>(&'a self, state: &'a State) -> EntityView<'a> {
        self.fighter(&state.world, self.attacker_port)
    }

    pub(crate) fn victim<'a>(&'a self, state: &'a State) -> EntityView<'a> {
        self.fighter(&state.world, self.victim_port)
    }

    fn fighter<'a>(&'a self, world: &'a World, port: usize) -> EntityView<'a> {
        self.simulation.fighter(world, port).expect("nobody runs out of stocks")
    }

    /// Plays a tick with no attention to the combo.
    pub(crate) fn step_world(&mut self, world: &mut World, attacker: Input, victim: Input) {
        if self.is_out_of_work() {
            return;
        }
        self.inputs.fill(Input::default());
        self.inputs[self.attacker_port] = attacker;
        self.inputs[self.victim_port] = victim;
        self.simulation.step(world, &self.inputs);
        self.ticks_played += 1;
    }

    /// Plays the tick after `from`, and leaves the result in `to`.
    pub(crate) fn step(&mut self, from: &State, to: &mut State, input: Input) -> Tick {
        to.clone_from(from);
        if self.is_out_of_work() {
            return Tick { is_over: true, ..Tick::default() };
        }
        let victim_input = to.defender.next_input(self.victim(from), self.has_wall);
        self.step_world(&mut to.world, input, victim_input);

        let mut tick =
            Tick { queries: self.simulation.input_queries(self.attacker_port), ..Tick::default() };
        let hit = self.read_events(from, to, &mut tick);
        if to.tracker.has_begun()
            && (to.tracker.gap > 0 || self.could_victim_act(from, to, input, victim_input))
        {
            to.tracker.gap += 1;
        }

        let attacker = self.fighter(&to.world, self.attacker_port);
        let is_spawned = |entity: &EntityView| {
            entity.port() == self.attacker_port && entity.handle() != attacker.handle()
        };
        to.tracker.observe(attacker, self.simulation.entities(&to.world).filter(is_spawned));
        if let Some((hitter, hitstun)) = hit {
            tick.has_hit = true;
            tick.step = to.tracker.record_hit(attacker, hitter, hitstun, &from.tracker);
            to.defender.note_hit(attacker, self.fighter(&to.world, self.victim_port));
        }
        tick
    }

    /// Notes how the latest step has ended any combo. Returns the entity that has hit or grabbed the
    /// victim, with the hitstun.
    fn read_events(&self, from: &State, to: &State, tick: &mut Tick) -> Option<(Handle, i32)> {
        let victim = self.victim(to);
        let attacker = self.attacker(to).handle();
        let grabber = victim.held_by().filter(|_| self.victim(from).held_by().is_none());
        let mut hit = grabber.map(|grabber| (grabber, 0));
        for event in self.simulation.last_events() {
            match event.kind {
                EventKind::Hit { attacker: hitter, hitstun, .. }
                    if event.entity == victim.handle() =>
                {
                    hit = Some((hitter, hitstun));
                }
                EventKind::Hit { hitstun: 1.., .. } if event.entity == attacker => {
                    tick.is_over = true
                }
                EventKind::Knockout { port, .. } => {
                    tick.is_knockout |= port == self.victim_port;
                    tick.is_over |= port == self.victim_port || port == self.attacker_port;
                }
                EventKind::Fault(_) => tick.is_over = true,
                _ => {}
            }
        }
        hit
    }

    /// Whether another press would have put the victim in another action on the latest step. Teching and
    /// mashing out of a grab do not count, since they are defences.
    fn could_victim_act(&mut self, from: &State, to: &State, attacker: Input, held: Input) -> bool {
        let queries = self.simulation.input_queries(self.victim_port);
        let victim = self.victim(from);
        if victim.held_by().is_some() {
            return false;
        }
        let can_shield = victim.on_ground() && queries.includes_hold_of(Button::Shield);
        let action = self.victim(to).action_index();
        for button in [Button::Jump, Button::Attack, Button::Shield] {
            if !queries.includes(button) || (button == Button::Shield && !can_shield) {
                continue;
            }
            self.trial_world.clone_from(&from.world);
            self.inputs[self.attacker_port] = attacker;
            self.inputs[self.victim_port] = held.with_button(button);
            self.simulation.step(&mut self.trial_world, &self.inputs);
            self.ticks_played += 1;
            if self.fighter(&self.trial_world, self.victim_port).action_index() != action {
                return true;
            }
        }
        false
    }

    /// Finds something that the victim can do in a gap to avoid the hit at the end of `inputs`, which are
    /// the attacker's from `start`. Returns its name.
    pub(crate) fn find_getaway(
        &mut self,
        start: &State,
        inputs: &[Input],
        gap: u32,
    ) -> Option<&'static str> {
        let (before_gap, in_gap) = inputs.split_at(inputs.len().saturating_sub(gap as usize));
        let mut state = start.clone();
        let mut next = start.clone();
        for &input in before_gap {
            self.step(&state, &mut next, input);
            std::mem::swap(&mut state, &mut next);
        }
        let is_grounded = self.victim(&state).on_ground();
        let getaway = Getaway::ALL.into_iter().find(|getaway| {
            let victim_input = getaway.input(state.defender.away);
            next.clone_from(&state);
            let grace = [Input::default(); GETAWAY_GRACE_TICKS];
            !in_gap.iter().chain(&grace).any(|&input| {
                self.step_world(&mut next.world, input, victim_input);
                self.read_events(&state, &next, &mut Tick::default()).is_some()
            })
        })?;
        Some(getaway.name(is_grounded))
    }
}
