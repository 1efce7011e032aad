//! The broad phase: which boxes overlap.

use std::ops::Range;

use super::Rect;

/// A box that is wider or taller than this many bands is large. In the bands it would have many
/// copies, or make every search to its right start from it.
const LARGE: f32 = 4.0;
const MAX_BANDS: f32 = 1024.0;

/// Sweep and prune along `x`, in horizontal bands. On one axis alone, everything in a column of a
/// tall scene would be tried against everything else in it.
///
/// Each band keeps its order from one tick to the next. Things move little in a tick, so an
/// insertion sort mends it in about linear time. It is only a cache: pairs come out sorted, and so
/// never depend on it.
#[derive(Clone, Debug)]
pub struct SweepAndPrune {
    bottom: f32,
    bands_per_unit: f32,
    bands: Vec<Vec<Entry>>,
    /// By id.
    items: Vec<Item>,
    large: Vec<u32>,
    pairs: Vec<(u32, u32)>,
    /// Working space for sorting them.
    found: Vec<(u32, u32)>,
    starts: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProxyKind {
    Active,
    /// Two passive boxes are never a pair.
    Passive,
}

#[derive(Clone, Debug)]
struct Item {
    /// Empty if the id is not in use.
    bounds: Rect,
    role: ProxyKind,
    /// The bands that have an entry for it.
    listed: Range<u16>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    bounds: Rect,
    /// The farthest right of this box and all before it. It only grows, so it can be searched.
    farthest: f32,
    id: u32,
    role: ProxyKind,
    /// This is the lowest band that it is in.
    is_lowest: bool,
}

impl SweepAndPrune {
    /// Boxes may be anywhere, but bands only divide `heights`. They work best about four boxes high.
    pub fn new(heights: Range<f32>, band_height: f32) -> SweepAndPrune {
        let span = (heights.end - heights.start).max(band_height);
        let count = (span / band_height).ceil().min(MAX_BANDS);
        SweepAndPrune {
            bottom: heights.start,
            bands_per_unit: count / span,
            bands: vec![Vec::new(); count as usize],
            items: Vec::new(),
            large: Vec::new(),
            pairs: Vec::new(),
            found: Vec::new(),
            starts: Vec::new(),
        }
    }

    /// So that this many boxes, with a few pairs for each, need no more memory.
    pub fn reserve(&mut self, boxes: usize) {
        self.bands.iter_mut().for_each(|band| band.reserve(boxes));
        self.items.reserve(boxes);
        [&mut self.large, &mut self.starts].into_iter().for_each(|ids| ids.reserve(boxes + 1));
        [&mut self.pairs, &mut self.found].into_iter().for_each(|pairs| pairs.reserve(4 * boxes));
    }

    /// Adds a box, or moves it. Ids are the caller's own, and should be small. A box that is not
    /// finite meets nothing.
    #[inline]
    pub fn set_proxy(&mut self, id: u32, bounds: Rect, role: ProxyKind) {
        let id = id as usize;
        if id >= self.items.len() {
            self.items.resize(id + 1, Item { bounds: Rect::EMPTY, role, listed: 0..0 });
        }
        let finite = bounds.min.is_finite() && bounds.max.is_finite();
        self.items[id].bounds = if finite { bounds } else { Rect::EMPTY };
        self.items[id].role = role;
    }

    pub fn remove_proxy(&mut self, id: u32) {
        self.set_proxy(id, Rect::EMPTY, ProxyKind::Passive);
    }

    /// Removes every box. Those that are placed again before the next search keep their order.
    pub fn clear(&mut self) {
        self.items.iter_mut().for_each(|item| item.bounds = Rect::EMPTY);
    }

    #[inline]
    fn band(&self, y: f32) -> u16 {
        (((y - self.bottom) * self.bands_per_unit) as u16).min(self.bands.len() as u16 - 1)
    }

    /// Brings the bands up to date with what has been placed and removed.
    pub fn update(&mut self) {
        self.large.clear();
        for id in 0..self.items.len() as u32 {
            let Item { bounds, role, ref listed } = self.items[id as usize];
            let present = bounds.min.x <= bounds.max.x;
            let large = present && bounds.size().max_element() * self.bands_per_unit > LARGE;
            self.large.extend(large.then_some(id));
            let bands = match present && !large {
                true => self.band(bounds.min.y)..self.band(bounds.max.y) + 1,
                false => 0..0,
            };
            if bands != *listed {
                for band in bands.clone().filter(|band| !listed.contains(band)) {
                    let entry = Entry { bounds, farthest: 0.0, id, role, is_lowest: false };
                    self.bands[usize::from(band)].push(entry);
                }
                self.items[id as usize].listed = bands;
            }
        }
        for (index, band) in (0..).zip(&mut self.bands) {
            band.retain_mut(|entry| {
                let item = &self.items[entry.id as usize];
                (entry.bounds, entry.role) = (item.bounds, item.role);
                entry.is_lowest = item.listed.start == index;
                item.listed.contains(&index)
            });
            mend_order(band);
            let mut farthest = f32::MIN;
            for entry in band {
                farthest = farthest.max(entry.bounds.max.x);
                entry.farthest = farthest;
            }
        }
    }

    /// Gives the id of each box that meets `area`, once, as things stood when it last settled.
    pub fn query(&self, area: Rect, mut each: impl FnMut(u32)) {
        self.small_near(area, |entry| each(entry.id));
        let large = self.large.iter().copied();
        large.filter(|&id| self.items[id as usize].bounds.intersects(area)).for_each(each);
    }

    fn small_near(&self, area: Rect, mut each: impl FnMut(&Entry)) {
        for index in self.band(area.min.y)..=self.band(area.max.y) {
            let band = &self.bands[usize::from(index)];
            let first = band.partition_point(|entry| entry.farthest < area.min.x);
            for entry in band[first..].iter().take_while(|e| e.bounds.min.x <= area.max.x) {
                if entry.bounds.intersects(area) && self.reports(index, entry.bounds, area) {
                    each(entry);
                }
            }
        }
    }

    /// Two boxes may share several bands. The one where their overlap begins speaks for them.
    #[inline]
    fn reports(&self, band: u16, a: Rect, b: Rect) -> bool {
        self.band(a.min.y.max(b.min.y)) == band
    }

    /// Every two ids whose boxes overlap or touch, the lower first, in ascending order.
    pub fn pairs(&mut self) -> &[(u32, u32)] {
        self.update();
        let mut pairs = std::mem::take(&mut self.found);
        pairs.clear();
        for band in &self.bands {
            for (at, a) in band.iter().enumerate() {
                for b in band[at + 1..].iter().take_while(|b| b.bounds.min.x <= a.bounds.max.x) {
                    let is_active = (a.role == ProxyKind::Active) | (b.role == ProxyKind::Active);
                    let counts =
                        a.bounds.intersects(b.bounds) & (a.is_lowest | b.is_lowest) & is_active;
                    // Adding it and taking it back is faster than a branch that cannot be foreseen.
                    pairs.push((a.id.min(b.id), a.id.max(b.id)));
                    pairs.truncate(pairs.len() - usize::from(!counts));
                }
            }
        }
        let mut add = |(a, a_role): (u32, ProxyKind), (b, b_role): (u32, ProxyKind)| {
            if a_role == ProxyKind::Active || b_role == ProxyKind::Active {
                pairs.push((a.min(b), a.max(b)));
            }
        };
        for (at, &id) in self.large.iter().enumerate() {
            let Item { bounds, role, .. } = self.items[id as usize];
            self.small_near(bounds, |entry| add((id, role), (entry.id, entry.role)));
            for &other in &self.large[at + 1..] {
                if self.items[other as usize].bounds.intersects(bounds) {
                    add((id, role), (other, self.items[other as usize].role));
                }
            }
        }
        self.found = pairs;
        self.sort_pairs();
        &self.pairs
    }

    /// A counting sort by the lower id leaves each pair a place or two from its own.
    fn sort_pairs(&mut self) {
        let SweepAndPrune { pairs, found, starts, items, .. } = self;
        pairs.clone_from(found);
        if found.len() > items.len() / 4 {
            starts.clear();
            starts.resize(items.len() + 1, 0);
            found.iter().for_each(|pair| starts[pair.0 as usize + 1] += 1);
            (1..starts.len()).for_each(|id| starts[id] += starts[id - 1]);
            for &pair in &*found {
                pairs[starts[pair.0 as usize] as usize] = pair;
                starts[pair.0 as usize] += 1;
            }
            pairs.chunk_by_mut(|a, b| a.0 == b.0).for_each(<[_]>::sort_unstable);
        } else {
            pairs.sort_unstable();
        }
    }
}

/// An insertion sort, which gives way to a full sort if the order turns out to be of no use.
fn mend_order(band: &mut [Entry]) {
    let before = |a: &Entry, b: &Entry| (a.bounds.min.x, a.id) < (b.bounds.min.x, b.id);
    let mut moves_left = 16 * band.len();
    for end in 1..band.len() {
        if band[end - 1].bounds.min.x < band[end].bounds.min.x {
            continue;
        }
        let (entry, mut at) = (band[end], end);
        while at > 0 && before(&entry, &band[at - 1]) {
            band[at] = band[at - 1];
            at -= 1;
        }
        band[at] = entry;
        let Some(left) = moves_left.checked_sub(end - at) else {
            return band.sort_unstable_by(|a, b| before(b, a).cmp(&before(a, b)));
        };
        moves_left = left;
    }
}
