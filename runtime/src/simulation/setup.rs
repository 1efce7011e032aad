//! What is fixed for a whole match: its participants, and how the world's pools are divided.
//!
//! A *participant* is a player or the level. Each owns a run of *slots*, which are the places that
//! entities can take in the world's pools. A player's *port* is their index in the configuration,
//! and an entity's *side* is the index of the participant that it fights for.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;

use crate::builtins::fields::{FACING, POSITION};
use crate::bytecode::Word;
use crate::collision::SweepAndPrune;
use crate::fair::{Clamps, FairPlayState, OutcomeLimits};
use crate::hitbox::StoredHitbox;
use crate::input::{Controller, WaitingPresses};
use crate::joints::Joint;
use crate::limits::{self, DEFAULT_SPAWNS, LEVEL_SPAWNS};
use crate::movement::GroundContact;
use crate::pathfinding::{Heightfield, MAX_SEARCH_NODES, PathFollower};
use crate::program::UsedFeatures;
use crate::random::Random;
use crate::terrain::{BlockState, Terrain};
use crate::vm::EntryPoint;
use crate::world::{Entity, OptionalState, Participant, ParticipantState, Slot, SlotLayout};
use crate::{Kind, MatchConfig, Program, SpawnPoint, World};

/// The number of the random stream of the level's first slot. The players' streams come before it.
const FIRST_LEVEL_STREAM: usize = 0x8000;

/// The number of the first random stream for players' spawn slots beyond the default number.
const FIRST_EXTRA_STREAM: usize = 0x4000;

/// The data that is worked out once for a match, and never changes during play.
#[derive(Debug)]
pub(crate) struct Setup {
    pub(crate) program: Arc<Program>,
    pub(crate) config: MatchConfig,
    pub(crate) terrain: Terrain,
    /// The players in order of spawn point, and then the level if there is one.
    pub(crate) participants: Vec<Participant>,
    pub(crate) slot_layouts: Vec<SlotLayout>,
    /// The features that any entity of the match uses.
    pub(crate) features: UsedFeatures,
    /// The terrain as pathfinding sees it, which is empty unless an entity uses pathfinding.
    pub(crate) heightfield: Heightfield,
    /// The slot of a level's first placement, which is the first slot after the players'.
    pub(crate) first_placement_slot: usize,
    /// Fair play's limits on outcomes. They are for a fight between players, so a level has none.
    pub(crate) outcome_limits: Option<OutcomeLimits>,
}

impl Setup {
    pub(super) fn new(program: Arc<Program>, config: MatchConfig) -> Setup {
        let mut ports: Vec<_> = (0..config.players.len()).collect();
        ports.sort_by_key(|&port| config.players[port].spawn_point);
        let clamps = config.rules.fair_play.filter(|_| config.stage.level.is_none());
        let mut setup = Setup {
            outcome_limits: clamps.and_then(|clamps| clamps.outcomes),
            program,
            terrain: Terrain::new(&config.stage),
            config,
            participants: Vec::new(),
            slot_layouts: Vec::new(),
            features: UsedFeatures::default(),
            heightfield: Heightfield::default(),
            first_placement_slot: 0,
        };
        for port in ports {
            setup.add_player(port);
        }
        setup.first_placement_slot = setup.slot_layouts.len();
        if let Some(kinds) = setup.config.mode_rules().placed_kinds(&setup.config) {
            setup.add_level(&kinds);
        }
        if setup.features.pathfinding {
            setup.heightfield = Heightfield::new(&setup.config.stage, setup.terrain.at_start());
        }
        setup
    }

    /// Adds a participant with a slot for its fighter, and slots for what that can spawn.
    fn add_player(&mut self, port: usize) {
        let kind = self.config.players[port].fighter;
        let fighter_slot = self.slot_layouts.len();
        self.add_slots(1, &self.program.forms_of(kind));
        let spawnable_kinds = self.spawnable_kinds(&[kind]);
        self.add_slots(self.program.max_spawns(kind), &spawnable_kinds);
        if self.config.revision.players_share_a_work_budget() {
            for layout in &mut self.slot_layouts[fighter_slot..] {
                layout.work_account = fighter_slot;
            }
        }
        self.participants.push(Participant {
            port,
            team: self.first_teammate(port).unwrap_or(self.participants.len()),
            fighter_slot,
            spawn_slots: fighter_slot + 1..self.slot_layouts.len(),
            spawnable_kinds,
        });
    }

    /// Returns the first of the participants added so far that is on the same team as `port`.
    fn first_teammate(&self, port: usize) -> Option<usize> {
        if self.config.mode_rules().is_cooperative() {
            return Some(0);
        }
        let players = &self.config.players;
        let team = players[port].team?;
        self.participants.iter().position(|other| players[other.port].team == Some(team))
    }

    /// Adds a participant with a slot for each placed entity, and slots for what those can spawn.
    fn add_level(&mut self, placed_kinds: &[Kind]) {
        for &kind in placed_kinds {
            self.add_slots(1, &self.program.forms_of(kind));
        }
        let first_spawn_slot = self.slot_layouts.len();
        let spawnable_kinds = self.spawnable_kinds(placed_kinds);
        self.add_slots(LEVEL_SPAWNS, &spawnable_kinds);
        let index = self.participants.len();
        self.participants.push(Participant {
            port: index,
            team: index,
            // The level has no fighter, and no slot has this index.
            fighter_slot: usize::MAX,
            spawn_slots: first_spawn_slot..self.slot_layouts.len(),
            spawnable_kinds,
        });
    }

    /// Returns every kind that any of `spawners` can spawn, directly or through what it spawns, and
    /// every form that those can take.
    fn spawnable_kinds(&self, spawners: &[Kind]) -> BTreeSet<Kind> {
        let mut spawnable = BTreeSet::new();
        let mut unvisited: Vec<_> =
            spawners.iter().flat_map(|&kind| self.program.forms_of(kind)).collect();
        while let Some(spawner) = unvisited.pop() {
            for &kind in &self.program.class(spawner).spawnable_kinds {
                for form in self.program.forms_of(kind) {
                    if spawnable.insert(form) {
                        unvisited.push(form);
                    }
                }
            }
        }
        spawnable
    }

    /// Adds slots for the next participant, each large enough for any of `kinds`. If `kinds` is
    /// empty, no slots are added.
    fn add_slots(&mut self, count: usize, kinds: &BTreeSet<Kind>) {
        if kinds.is_empty() {
            return;
        }
        let mut words = 0;
        let mut hitboxes = 0;
        let mut features = UsedFeatures::default();
        for &kind in kinds {
            let class = self.program.class(kind);
            words = words.max(class.layout.total_words);
            hitboxes = hitboxes.max(class.hitbox_capacity);
            features = features.union(class.features);
        }
        self.features = self.features.union(features);

        for _ in 0..count {
            let first_word = self.memory_words();
            let first_hitbox = self.hitbox_count();
            self.slot_layouts.push(SlotLayout {
                participant: self.participants.len(),
                work_account: self.slot_layouts.len(),
                memory: first_word..first_word + words,
                hitboxes: first_hitbox..first_hitbox + hitboxes,
                path_follower: features.pathfinding.then(|| self.path_follower_count()),
                delayed_controller: features.delayed_input.then(|| self.delayed_controller_count()),
            });
        }
    }

    /// Returns the length of the world's memory.
    pub(super) fn memory_words(&self) -> usize {
        self.slot_layouts.last().map_or(0, |layout| layout.memory.end)
    }

    fn path_follower_count(&self) -> usize {
        let last_index = self.slot_layouts.iter().rev().find_map(|layout| layout.path_follower);
        last_index.map_or(0, |index| index + 1)
    }

    fn delayed_controller_count(&self) -> u16 {
        let last_index =
            self.slot_layouts.iter().rev().find_map(|layout| layout.delayed_controller);
        last_index.map_or(0, |index| index + 1)
    }

    fn hitbox_count(&self) -> usize {
        self.slot_layouts.last().map_or(0, |layout| layout.hitboxes.end)
    }

    /// Returns how many victims all hitbox groups together can remember. A hit beyond that misses.
    pub(crate) fn max_hit_records(&self) -> usize {
        4 * self.slot_layouts.len().max(16)
    }

    /// Returns how many items to reserve in each of a tick's buffers, so that ticks need not allocate.
    pub(crate) fn scratch_capacity(&self) -> usize {
        (2 * self.slot_layouts.len()).clamp(64, 256)
    }

    /// Makes an empty broad phase that suits boxes about as large as a fighter.
    pub(crate) fn new_broad_phase(&self) -> SweepAndPrune {
        const BAND_HEIGHT: f32 = 160.0;
        /// Bands end this many pixels above and below the origin. Each band costs a little on every
        /// tick, and few matches reach farther.
        const MAX_EXTENT: f32 = 2000.0;
        let zone = self.config.stage.blast_zone;
        let heights = zone.min.y.max(-MAX_EXTENT)..zone.max.y.min(MAX_EXTENT);
        let mut broad_phase = SweepAndPrune::new(heights, BAND_HEIGHT);
        broad_phase.reserve(self.scratch_capacity());
        broad_phase
    }

    /// Returns the addresses of a slot's part of the world's memory.
    #[inline]
    pub(crate) fn memory_range(&self, slot: usize) -> Range<usize> {
        self.slot_layouts[slot].memory.clone()
    }

    /// Returns the participants that are players, which is all but the level.
    pub(crate) fn players(&self) -> &[Participant] {
        &self.participants[..self.config.players.len()]
    }

    pub(crate) fn player_at_port(&self, port: usize) -> Option<&Participant> {
        self.players().iter().find(|player| player.port == port)
    }

    /// Returns the index of the participant that owns a slot.
    pub(crate) fn player_of_slot(&self, slot: usize) -> usize {
        self.slot_layouts[slot].participant
    }

    /// Returns the index of the player whose fighter is in `slot`, if that is a fighter's slot.
    pub(crate) fn player_of_fighter(&self, slot: usize) -> Option<usize> {
        let index = self.slot_layouts[slot].participant;
        (self.participants[index].fighter_slot == slot).then_some(index)
    }

    /// Returns the spawn point of a player, given by their index among the participants.
    pub(crate) fn spawn_point(&self, player: usize) -> SpawnPoint {
        let port = self.participants[player].port;
        self.config.stage.spawn_points[self.config.players[port].spawn_point]
    }

    /// Returns the side of the entities that fight for the level.
    pub(crate) fn level_side(&self) -> u16 {
        self.config.players.len() as u16
    }

    /// Returns the host's limits on movesets, if fair play is on and `slot` is a fighter's.
    pub(crate) fn fighter_clamps(&self, slot: usize) -> Option<&Clamps> {
        let clamps = self.config.rules.fair_play.as_ref()?;
        self.player_of_fighter(slot).is_some().then_some(clamps)
    }

    pub(super) fn new_world(&self) -> World {
        let mut world = self.empty_world();
        let mut fields = world.memory.clone();
        for (index, player) in self.players().iter().enumerate() {
            let slot = player.fighter_slot;
            let kind = self.config.players[player.port].fighter;
            world.slots[slot] = Slot { occupied: true, generation: 0, kind };

            let spawn_point = self.spawn_point(index);
            let memory = self.write_initial_fields(&mut fields, slot, kind);
            Setup::set_start_position(memory, spawn_point.position, spawn_point.faces_left);
            for start in &self.config.starting_values {
                if start.port == player.port
                    && let Some(address) = start.address(&self.program, &self.config)
                {
                    memory[address] = start.value.to_bits();
                }
            }
            let side = index as u16;
            let terrain_tick = 0;
            self.init_entity(&mut world, slot, side, &fields, terrain_tick);
        }
        self.config.mode_rules().populate(self, &mut world, &mut fields);
        world
    }

    /// Makes a world with every pool at its full size or capacity, and no entity in any slot.
    fn empty_world(&self) -> World {
        let slot_count = self.slot_layouts.len();
        let joint_count = if self.features.joints { slot_count } else { 0 };
        let max_search_nodes = if self.features.pathfinding { MAX_SEARCH_NODES } else { 0 };
        let max_modifications = if self.features.modifiers {
            limits::MODIFIED_WORDS * self.participants.len()
        } else {
            0
        };
        // With no limit on stocks, each player holds 1, since 0 means out of the match.
        let stocks = self.config.rules.stocks.max(1);
        let participant = ParticipantState { stocks, ..ParticipantState::default() };
        World {
            tick: 0,
            outcome: None,
            sudden_death_start: None,
            participants: vec![participant; self.participants.len()],
            slots: vec![Slot::default(); slot_count],
            entities: vec![Entity::default(); slot_count],
            memory: vec![0; self.memory_words()],
            hitboxes: vec![StoredHitbox::default(); self.hitbox_count()],
            hit_records: Vec::with_capacity(self.max_hit_records()),
            previous_hitboxes: Vec::with_capacity(self.hitbox_count()),
            blocks: self.config.stage.blocks.iter().map(BlockState::intact).collect(),
            solids: Vec::with_capacity(slot_count),
            delayed_controllers: vec![
                Controller::default();
                self.delayed_controller_count().into()
            ],
            modifications: Vec::with_capacity(max_modifications),
            optional: OptionalState {
                joints: vec![Joint::default(); joint_count],
                path_followers: vec![PathFollower::default(); self.path_follower_count()],
                search_nodes: Vec::with_capacity(max_search_nodes),
                fair_play: FairPlayState::new(self),
                ..OptionalState::default()
            },
        }
    }

    /// Writes a kind's starting variables and flags into a slot's part of `fields`, and returns that
    /// part. `fields` is laid out like the world's memory.
    pub(crate) fn write_initial_fields<'a>(
        &self,
        fields: &'a mut [Word],
        slot: usize,
        kind: Kind,
    ) -> &'a mut [Word] {
        let initial_fields = &self.program.class(kind).initial_fields;
        let memory = &mut fields[self.memory_range(slot)];
        memory[..initial_fields.len()].copy_from_slice(initial_fields);
        memory
    }

    /// Sets a new entity's position and facing from a spawn point's or a placement's.
    pub(crate) fn set_start_position(memory: &mut [Word], position: Vec2, faces_left: bool) {
        POSITION.set(memory, position);
        FACING.set(memory, if faces_left { -1.0 } else { 1.0 });
    }

    /// Activates a new entity in a slot that has already been claimed for it.
    ///
    /// The entity's variables and flags are copied from `fields`, which is laid out like the world's
    /// memory. The entity stands in the terrain of `terrain_tick`.
    pub(crate) fn init_entity(
        &self,
        world: &mut World,
        slot: usize,
        side: u16,
        fields: &[Word],
        terrain_tick: u32,
    ) {
        let layout = &self.slot_layouts[slot];
        let Slot { kind, generation, .. } = world.slots[slot];
        let field_words = self.program.class(kind).initial_fields.len();
        let memory = &mut world.memory[layout.memory.clone()];
        memory.fill(0);
        memory[..field_words].copy_from_slice(&fields[layout.memory.start..][..field_words]);
        let terrain =
            self.terrain.at_tick(terrain_tick, &world.blocks).as_met_by(memory, &world.solids);
        let ground_contact = GroundContact::snap_to_floor(terrain, memory);

        if let Some(index) = layout.path_follower {
            world.optional.path_followers[index] = PathFollower::default();
        }
        let is_spawned = self.player_of_fighter(slot).is_none();
        let needs_controller = is_spawned && self.program.class(kind).features.delayed_input;
        let own_controller = if needs_controller { layout.delayed_controller } else { None };
        if let Some(index) = own_controller {
            // Starting from the player's controller keeps a held button from counting as a new press.
            let mut controller = world.participants[layout.participant].controller;
            controller.waiting_presses = WaitingPresses::default();
            world.delayed_controllers[usize::from(index)] = controller;
        }
        world.entities[slot] = Entity {
            active: true,
            side,
            ground_contact,
            just_spawned: is_spawned,
            own_controller,
            entry: Some(EntryPoint::Start),
            random: Random::new(self.config.seed, self.random_stream(slot, generation)),
            ..Entity::default()
        };
    }

    /// Returns the number of an entity's random stream. The number depends only on the player's
    /// spawn point and own slots, so no opponent's choice of fighter can change it.
    fn random_stream(&self, slot: usize, generation: u16) -> u32 {
        let owner = &self.participants[self.slot_layouts[slot].participant];
        // Each spawn point has a run of streams: one for the fighter, and one for each spawn slot.
        let slot_stream = match self.config.players.get(owner.port) {
            Some(player) if slot - owner.fighter_slot <= DEFAULT_SPAWNS => {
                player.spawn_point * (1 + DEFAULT_SPAWNS) + slot - owner.fighter_slot
            }
            Some(player) => {
                FIRST_EXTRA_STREAM + player.spawn_point * limits::SPAWNS + slot
                    - owner.spawn_slots.start
            }
            None => FIRST_LEVEL_STREAM + slot - self.first_placement_slot,
        };
        (u32::from(generation) << 16) ^ slot_stream as u32
    }
}
