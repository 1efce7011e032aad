//! Choosing which of a starter's combos to report, and finding at what percents each works and what
//! escapes it. A *route* is a combo's moves in order, whatever inputs land them.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Situation;
use super::combos::Sighting;
use super::line::Line;
use super::task::{Task, note_escape};
use crate::report::{Combo, PercentRange, VictimPercents};
use crate::tracker::{MAX_GAP, MoveId};

/// The highest percent at which a combo is tried.
const MAX_PERCENT: u32 = 200;
/// How many steps of percent from where a route was found it is tried, on a victim for whom it fails there.
const MAX_SEED_STEPS: u32 = 3;
/// In how many of the situations where it was seen a route is tested, to find one that is guaranteed.
const TRIES_PER_ROUTE: usize = 3;
/// The damage that each further step must add, since it is one more that a player can drop.
const COST_PER_STEP: f32 = 3.0;

/// A route that has been tested on every victim.
struct Tested {
    /// Where the route is best shown.
    demonstration: Sighting,
    percents: Vec<(usize, VictimPercents)>,
    escapes: Vec<String>,
}

impl Tested {
    fn is_guaranteed(&self) -> bool {
        self.percents.iter().any(|(_, percents)| percents.guaranteed.is_some())
    }

    fn covers(&self, situation: Situation) -> bool {
        self.percents.iter().any(|(victim, VictimPercents { works, .. })| {
            *victim == situation.victim && (works.from..=works.to).contains(&situation.percent)
        })
    }
}

impl Task<'_> {
    /// Reports one starter's strongest guaranteed combo, its strongest of all on the first victim, its
    /// strongest wherever that one fails, and its shortest KO confirm.
    pub(super) fn choose_combos(&mut self, sightings: &[Sighting]) -> Vec<Combo> {
        let mut by_damage: Vec<_> = sightings.iter().filter(|it| !it.is_knockout).collect();
        let merit =
            |sighting: &Sighting| sighting.damage - COST_PER_STEP * sighting.route.len() as f32;
        by_damage.sort_by(|a, b| merit(b).total_cmp(&merit(a)));

        let mut chosen: Vec<Tested> = Vec::new();
        if let Some(sighting) = self.find_guaranteed(&by_damage) {
            chosen.extend(self.test_route(&sighting));
        }
        let guaranteed_count = chosen.len();
        for is_first_victim_only in [true, false] {
            let is_new = |sighting: &&&Sighting| {
                (sighting.situation.victim == 0 || !is_first_victim_only)
                    && chosen[guaranteed_count..].iter().all(|it| !it.covers(sighting.situation))
            };
            let strongest = by_damage.iter().find(is_new).filter(|sighting| {
                chosen.iter().all(|it| it.demonstration.route != sighting.route)
            });
            chosen.extend(strongest.and_then(|sighting| self.test_route(sighting)));
        }
        let knockouts = sightings.iter().filter(|sighting| sighting.is_knockout);
        if let Some(sighting) =
            knockouts.min_by_key(|it| (it.route.len(), it.situation.victim, it.situation.percent))
        {
            chosen.extend(self.test_route(sighting));
        }
        chosen.into_iter().filter_map(|tested| self.to_combo(tested)).collect()
    }

    /// Finds a strong route that nothing escapes where it was seen. Short routes are the likeliest, so
    /// the strongest of each length is tried, from the shortest, until a length has none.
    fn find_guaranteed(&mut self, by_damage: &[&Sighting]) -> Option<Sighting> {
        let mut best: Option<&Sighting> = None;
        let shortest = by_damage.iter().map(|sighting| sighting.route.len()).min()?;
        for length in shortest.. {
            let mut tried: Vec<&[MoveId]> = Vec::new();
            let start = best.map_or(&[][..], |best| &best.route);
            let mut found = None;
            for &sighting in by_damage {
                let route = sighting.route.as_slice();
                let tries = tried.iter().filter(|&&other| other == route).count();
                if route.len() != length || !route.starts_with(start) || tries == TRIES_PER_ROUTE {
                    continue;
                }
                tried.push(route);
                if self.escape_from(sighting).is_none() {
                    found = Some(sighting);
                }
                if found.is_some() || tried.len() == self.search.effort.extra_routes {
                    break;
                }
            }
            if found.is_none() {
                break;
            }
            best = found;
        }
        best.cloned()
    }

    /// Finds where one sighting's route works and is guaranteed, or returns `None` if it works nowhere.
    pub(super) fn test_combo(&mut self, sighting: &Sighting) -> Option<Combo> {
        let tested = self.test_route(sighting)?;
        self.to_combo(tested)
    }

    fn test_route(&mut self, sighting: &Sighting) -> Option<Tested> {
        let mut tested =
            Tested { demonstration: sighting.clone(), percents: Vec::new(), escapes: Vec::new() };
        let mut demonstration = None;
        for victim in 0..self.search.victims.len() {
            let works = self.find_percents(sighting, victim);
            let (Some((&from, _)), Some((&to, _))) =
                (works.first_key_value(), works.last_key_value())
            else {
                continue;
            };
            let lowest = self.first_guaranteed(works.values(), &mut tested.escapes);
            let guaranteed = lowest.map(|lowest| {
                let from = lowest.situation.percent;
                let higher = works.values().rev().take_while(|it| it.situation.percent > from);
                let highest = self.first_guaranteed(higher, &mut tested.escapes).unwrap_or(lowest);
                PercentRange { from, to: highest.situation.percent }
            });
            // The first victim on whom the route is guaranteed shows it, or else the first of all.
            let is_better =
                demonstration.is_none() || (lowest.is_some() && !tested.is_guaranteed());
            if is_better {
                demonstration = lowest.or(works.values().next()).cloned();
            }
            let name = self.search.victims[victim].name.clone();
            let percents =
                VictimPercents { victim: name, works: PercentRange { from, to }, guaranteed };
            tested.percents.push((victim, percents));
        }
        // Without the work to test its defences, a route would look escapable.
        (!self.is_out_of_work()).then_some(Tested { demonstration: demonstration?, ..tested })
    }

    /// Returns the first of some sightings that nothing escapes, and notes what escapes those before it.
    fn first_guaranteed<'s>(
        &mut self,
        mut sightings: impl Iterator<Item = &'s Sighting>,
        escapes: &mut Vec<String>,
    ) -> Option<&'s Sighting> {
        sightings.find(|sighting| match self.escape_from(sighting) {
            Some(escape) => {
                note_escape(escapes, escape);
                false
            }
            None => true,
        })
    }

    /// Finds the unbroken range of percents, near a sighting's, at which its route works on a victim.
    fn find_percents(&mut self, sighting: &Sighting, victim: usize) -> BTreeMap<u32, Sighting> {
        let step = self.search.effort.percent_step;
        let centre = sighting.situation.percent;
        let mut seeds = vec![Some(centre)];
        for distance in (1..=MAX_SEED_STEPS).map(|steps| steps * step) {
            seeds.extend([centre.checked_add(distance), centre.checked_sub(distance)]);
        }
        let mut works = BTreeMap::new();
        let mut seeds = seeds.into_iter().flatten();
        let Some(seed) = seeds.find_map(|percent| self.try_route(sighting, victim, percent)) else {
            return works;
        };
        for direction in [-1, 1] {
            let mut latest = seed.clone();
            while let Some(percent) =
                latest.situation.percent.checked_add_signed(direction * step as i32)
                && let Some(next) = self.try_route(&latest, victim, percent)
            {
                works.insert(percent, next.clone());
                latest = next;
            }
        }
        works.insert(seed.situation.percent, seed);
        works
    }

    /// Tries a sighting's route in another situation, against a victim who does nothing.
    fn try_route(&mut self, model: &Sighting, victim: usize, percent: u32) -> Option<Sighting> {
        if percent > MAX_PERCENT {
            return None;
        }
        let situation = Situation { victim, percent, ..model.situation };
        let start = self.open(situation, model.opening)?;
        for line in self.follow_route(start, model, 0) {
            let ending = self.finder.play_out(&mut self.duel, &line.state);
            if ending.is_knockout || !model.is_knockout {
                let is_knockout = model.is_knockout;
                return Some(Sighting { is_knockout, ..Sighting::new(situation, &line, ending) });
            }
        }
        None
    }

    /// Finds a defence against which a sighting's route cannot be finished, however the attacker reacts.
    fn escape_from(&mut self, sighting: &Sighting) -> Option<String> {
        let opening = self.open(sighting.situation, sighting.opening)?;
        // A victim can mash out of a grab before the opening's throw.
        let start = opening.ancestry().last()?.clone();
        self.find_escape(&start, |task, start| {
            !task.follow_route(start, sighting, MAX_GAP).is_empty()
        })
    }

    /// Lists lines that go on from `start` to the end of a model's route. The model's own inputs are
    /// tried first, since they often work as they are.
    fn follow_route(&mut self, start: Rc<Line>, model: &Sighting, max_gap: u32) -> Vec<Rc<Line>> {
        let route = &model.route;
        let mut replayed = start.clone();
        let mut inputs = model.inputs.get(start.all_inputs().len()..).unwrap_or_default();
        while let Some(&id) = route.get(replayed.length as usize)
            && let Some(link) = self.play_link(&replayed.state, inputs, max_gap)
            && link.step.id == id
        {
            inputs = &inputs[link.inputs.len()..];
            replayed = Line::new(&self.duel, Some(&replayed), replayed.opening, link);
        }
        if replayed.length as usize == route.len() {
            let is_enough = !model.is_knockout
                || max_gap > 0
                || self.finder.play_out(&mut self.duel, &replayed.state).is_knockout;
            if is_enough {
                return vec![replayed];
            }
        }
        self.follow_moves(start, route, max_gap)
    }

    fn to_combo(&self, tested: Tested) -> Option<Combo> {
        let escapable = !tested.is_guaranteed();
        let Tested { demonstration: sighting, percents, escapes } = tested;
        let search = self.search;
        let opening = &search.openings[sighting.situation.condition][sighting.opening];
        let combo = Combo {
            moves: search.names(&sighting.route),
            starter: opening.starter.name(&search.matchup.program).to_owned(),
            ko: sighting.is_knockout,
            damage: (sighting.damage * 10.0).round() / 10.0,
            escapable,
            escapes,
            percents: percents.into_iter().map(|(_, percents)| percents).collect(),
            demonstration: search.demonstration(
                sighting.situation,
                sighting.opening,
                &sighting.inputs,
            ),
        };
        combo.plays_as_reported(search.matchup).then_some(combo)
    }
}
