//! What is fixed for a whole match: who sits where, and how the world's pools are shared out.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::builtins::fields::{FACING, POSITION};
use crate::bytecode::Word;
use crate::collision::SweepAndPrune;
use crate::fair::Clamps;
use crate::limits::{INSTRUCTIONS_PER_TICK, LEVEL_SPAWNS, SPAWNS_PER_PLAYER};
use crate::movement::GroundContact;
use crate::pathfinding::{Chart, VISITS};
use crate::program::UsedFeatures;
use crate::random::Random;
use crate::terrain::{BlockState, Terrain};
use crate::vm::EntryPoint;
use crate::world::{Entity, OptionalState, Participant, ParticipantState, Slot, SlotLayout};
use crate::{Kind, MatchConfig, Program, World};

#[derive(Debug)]
pub(crate) struct Setup {
    pub(crate) program: Arc<Program>,
    pub(crate) config: MatchConfig,
    pub(crate) terrain: Terrain,
    /// In order of spawn point.
    pub(crate) participants: Vec<Participant>,
    pub(crate) slot_layouts: Vec<SlotLayout>,
    /// By any entity of the match. If none looks at another, phases need no snapshot.
    pub(crate) uses: UsedFeatures,
    /// It is empty unless an entity asks for ways.
    pub(crate) chart: Chart,
    /// The first slot after the players'.
    pub(crate) first_placement: usize,
}

impl Setup {
    pub(super) fn new(program: Arc<Program>, config: MatchConfig) -> Setup {
        let mut ports: Vec<_> = (0..config.players.len()).collect();
        ports.sort_by_key(|&port| config.players[port].spawn_point);
        let terrain = Terrain::new(&config.stage);
        let (seats, shares, uses, chart) = Default::default();
        let mut setup = Setup {
            program,
            config,
            terrain,
            participants: seats,
            slot_layouts: shares,
            uses,
            chart,
            first_placement: 0,
        };
        for port in ports {
            let kind = setup.config.players[port].fighter;
            let fighter = setup.slot_layouts.len();
            setup.add_slots(1, &BTreeSet::from([kind]));
            setup.add_slots(SPAWNS_PER_PLAYER, &setup.offspring(kind));
            let (players, seats) = (&setup.config.players, &setup.participants);
            let team = players[port].team.and_then(|team| {
                seats.iter().position(|seat| players[seat.port].team == Some(team))
            });
            let team = if setup.config.mode_rules().is_cooperative() { Some(0) } else { team };
            setup.participants.push(Participant {
                port,
                team: team.unwrap_or(seats.len()),
                fighter_slot: fighter,
                spawn_slots: fighter + 1..setup.slot_layouts.len(),
            });
        }
        setup.first_placement = setup.slot_layouts.len();
        if let Some(kinds) = setup.config.mode_rules().placed_kinds(&setup.config) {
            setup.seat_level(kinds);
        }
        if setup.uses.pathfinding {
            setup.chart = Chart::new(&setup.config.stage, setup.terrain.at_start());
        }
        setup
    }

    fn seat_level(&mut self, placed: Vec<Kind>) {
        placed.iter().for_each(|&kind| self.add_slots(1, &BTreeSet::from([kind])));
        let (first, kinds) = (self.slot_layouts.len(), BTreeSet::from_iter(placed));
        self.add_slots(
            LEVEL_SPAWNS,
            &kinds.into_iter().flat_map(|kind| self.offspring(kind)).collect(),
        );
        let side = self.participants.len();
        self.participants.push(Participant {
            port: side,
            team: side,
            fighter_slot: usize::MAX,
            spawn_slots: first..self.slot_layouts.len(),
        });
    }

    /// All that a kind can spawn, and all that those can.
    fn offspring(&self, kind: Kind) -> BTreeSet<Kind> {
        let (mut found, mut parents) = (BTreeSet::new(), vec![kind]);
        while let Some(parent) = parents.pop() {
            let spawns = self.program.class(parent).spawnable_kinds.iter();
            parents.extend(spawns.filter(|&&child| found.insert(child)));
        }
        found
    }

    /// Adds slots for the next seat, each with room for any of `kinds`. No kinds need no slots.
    fn add_slots(&mut self, count: usize, kinds: &BTreeSet<Kind>) {
        let classes = kinds.iter().map(|&kind| self.program.class(kind));
        let Some(words) = classes.clone().map(|class| class.layout.total_words).max() else {
            return;
        };
        let uses =
            classes.clone().fold(UsedFeatures::default(), |uses, class| uses.union(class.features));
        self.uses = self.uses.union(uses);
        let hitboxes = classes.map(|class| class.hitbox_capacity).max().unwrap_or(0);
        for _ in 0..count {
            let (memory, hitbox) = (self.memory_words(), self.hitbox_count());
            self.slot_layouts.push(SlotLayout {
                participant: self.participants.len(),
                memory: memory..memory + words,
                hitboxes: hitbox..hitbox + hitboxes,
                path_follower: uses.pathfinding.then(|| self.trip_count()),
            });
        }
    }

    pub(super) fn memory_words(&self) -> usize {
        self.slot_layouts.last().map_or(0, |share| share.memory.end)
    }

    fn trip_count(&self) -> usize {
        self.slot_layouts
            .iter()
            .rev()
            .find_map(|share| share.path_follower)
            .map_or(0, |last| last + 1)
    }

    fn hitbox_count(&self) -> usize {
        self.slot_layouts.last().map_or(0, |share| share.hitboxes.end)
    }

    /// How many victims all hitbox groups together can remember. A hit beyond that misses.
    pub(crate) fn struck_capacity(&self) -> usize {
        4 * self.slot_layouts.len().max(16)
    }

    /// How many things a tick's lists have room for from the start, so that it need not allocate.
    pub(crate) fn room(&self) -> usize {
        (2 * self.slot_layouts.len()).clamp(64, 256)
    }

    /// An empty one, for things about as large as a fighter.
    pub(crate) fn broad_phase(&self) -> SweepAndPrune {
        const BAND: f32 = 160.0;
        /// Each band costs a little on every tick. Few matches reach farther than this, in pixels.
        const REACH: f32 = 2000.0;
        let zone = self.config.stage.blast_zone;
        let mut broad_phase =
            SweepAndPrune::new(zone.min.y.max(-REACH)..zone.max.y.min(REACH), BAND);
        broad_phase.reserve(self.room());
        broad_phase
    }

    /// Those of fair play, if it is on and this is a player's fighter.
    pub(crate) fn clamps_on(&self, slot: usize) -> Option<&Clamps> {
        let clamps = self.config.rules.fair_play.as_ref();
        clamps
            .filter(|_| self.participants[self.slot_layouts[slot].participant].fighter_slot == slot)
    }

    pub(crate) fn seat(&self, port: usize) -> Option<&Participant> {
        self.players().iter().find(|seat| seat.port == port)
    }

    pub(super) fn new_world(&self) -> World {
        let player = ParticipantState {
            stocks: self.config.rules.stocks.max(1),
            ..ParticipantState::default()
        };
        let mut world = World {
            tick: 0,
            outcome: None,
            sudden_death: None,
            participants: vec![player; self.participants.len()],
            slots: vec![Slot::default(); self.slot_layouts.len()],
            entities: vec![Entity::default(); self.slot_layouts.len()],
            memory: vec![0; self.memory_words()],
            hitboxes: vec![Default::default(); self.hitbox_count()],
            struck: Vec::with_capacity(self.struck_capacity()),
            trails: Vec::with_capacity(self.hitbox_count()),
            blocks: self.config.stage.blocks.iter().map(BlockState::whole).collect(),
            optional: OptionalState {
                joints: vec![
                    Default::default();
                    if self.uses.joints { self.slot_layouts.len() } else { 0 }
                ],
                path_followers: vec![Default::default(); self.trip_count()],
                visits: Vec::with_capacity(if self.uses.pathfinding { VISITS } else { 0 }),
                ..OptionalState::default()
            },
        };
        let mut fields = world.memory.clone();
        for (side, seat) in (0..).zip(self.players()) {
            let player = self.config.players[seat.port];
            let point = self.config.stage.spawn_points[player.spawn_point];
            world.slots[seat.fighter_slot] =
                Slot { occupied: true, generation: 0, kind: player.fighter };
            let starting = &self.program.class(player.fighter).initial_fields;
            let own = &mut fields[self.slot_layouts[seat.fighter_slot].memory.clone()];
            own[..starting.len()].copy_from_slice(starting);
            POSITION.set(own, point.position);
            FACING.set(own, if point.faces_left { -1.0 } else { 1.0 });
            self.settle(&mut world, seat.fighter_slot, side, &fields, 0);
        }
        self.config.mode_rules().populate(self, &mut world, &mut fields);
        world
    }

    /// Brings an entity to life in a slot that it has claimed. `fields` is laid out like the
    /// world's memory. The entity stands in the terrain of `terrain_tick`.
    pub(crate) fn settle(
        &self,
        world: &mut World,
        slot: usize,
        side: u16,
        fields: &[Word],
        terrain_tick: u32,
    ) {
        let share = &self.slot_layouts[slot];
        let Slot { kind, generation, .. } = world.slots[slot];
        let words = self.program.class(kind).initial_fields.len();
        let memory = &mut world.memory[share.memory.clone()];
        memory.fill(0);
        memory[..words].copy_from_slice(&fields[share.memory.start..][..words]);
        let footing =
            GroundContact::find(self.terrain.at_tick(terrain_tick, &world.blocks), memory);

        // A stream goes by the player's spawn point and own slots, so no opponent can shift it.
        let seat = &self.participants[share.participant];
        let place = match self.config.players.get(seat.port) {
            Some(player) => player.spawn_point * (1 + SPAWNS_PER_PLAYER) + slot - seat.fighter_slot,
            None => 0x8000 + slot - self.first_placement,
        };
        share
            .path_follower
            .into_iter()
            .for_each(|trip| world.optional.path_followers[trip] = Default::default());
        world.entities[slot] = Entity {
            present: true,
            side,
            ground_contact: footing,
            newborn: slot != seat.fighter_slot,
            entry: Some(EntryPoint::Start),
            instructions_left: INSTRUCTIONS_PER_TICK,
            random: Random::new(self.config.seed, u32::from(generation) << 16 ^ place as u32),
            ..Entity::default()
        };
    }
}
