//! The broad phase: finding which bounding boxes overlap. Each box in it is called a proxy.

use std::ops::Range;

use super::Rect;

/// A proxy that is wider or taller than this many bands is large, and is kept out of the bands. In
/// them it would have many entries, or make every query to its right start from it.
const LARGE_PROXY_BANDS: f32 = 4.0;
const MAX_BANDS: f32 = 1024.0;

/// Sweep and prune along `x`, in horizontal bands. With no bands, everything in a column of a tall
/// scene would be tested against everything else in that column.
///
/// Each band keeps its order from one tick to the next. Proxies move little in a tick, so an
/// insertion sort restores the order in about linear time. No result depends on an earlier tick.
#[derive(Clone, Debug)]
pub struct SweepAndPrune {
    /// The `y` at which the lowest band starts.
    bottom: f32,
    bands_per_unit: f32,
    /// The entries of each band, sorted by their left edges.
    bands: Vec<Vec<BandEntry>>,
    /// Every proxy, indexed by id.
    proxies: Vec<Proxy>,
    large_ids: Vec<u32>,
    sorted_pairs: Vec<(u32, u32)>,
    unsorted_pairs: Vec<(u32, u32)>,
    /// Scratch space for the counting sort of pairs.
    bucket_starts: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Proxy {
    /// The proxy's bounding box, or [`Rect::EMPTY`] if the id is not in use.
    bounds: Rect,
    /// The bands that have an entry for this proxy.
    bands: Range<u16>,
}

/// A copy of a proxy in one of the bands that it crosses.
#[derive(Clone, Copy, Debug)]
struct BandEntry {
    bounds: Rect,
    /// The greatest right edge of this entry and all before it. Since that never decreases along the
    /// band, a query can find its first entry by binary search.
    running_max_x: f32,
    id: u32,
    /// Whether this entry is in the lowest of the proxy's bands.
    is_lowest: bool,
}

impl BandEntry {
    fn sorts_before(&self, other: &BandEntry) -> bool {
        (self.bounds.min.x, self.id) < (other.bounds.min.x, other.id)
    }
}

impl SweepAndPrune {
    /// Makes a broad phase whose bands divide `heights`. Proxies may still be above or below that
    /// range. Bands work best when they are about four proxies high.
    pub fn new(heights: Range<f32>, band_height: f32) -> SweepAndPrune {
        let total_height = (heights.end - heights.start).max(band_height);
        let band_count = (total_height / band_height).ceil().min(MAX_BANDS);
        SweepAndPrune {
            bottom: heights.start,
            bands_per_unit: band_count / total_height,
            bands: vec![Vec::new(); band_count as usize],
            proxies: Vec::new(),
            large_ids: Vec::new(),
            sorted_pairs: Vec::new(),
            unsorted_pairs: Vec::new(),
            bucket_starts: Vec::new(),
        }
    }

    /// Reserves memory for this many proxies, with a few pairs for each.
    pub fn reserve(&mut self, proxy_count: usize) {
        const PAIRS_PER_PROXY: usize = 4;
        for band in &mut self.bands {
            band.reserve(proxy_count);
        }
        self.proxies.reserve(proxy_count);
        self.large_ids.reserve(proxy_count + 1);
        self.bucket_starts.reserve(proxy_count + 1);
        self.sorted_pairs.reserve(PAIRS_PER_PROXY * proxy_count);
        self.unsorted_pairs.reserve(PAIRS_PER_PROXY * proxy_count);
    }

    /// Adds a proxy, or moves it. The caller chooses the ids, which should be small. A proxy whose
    /// bounds are not finite overlaps nothing.
    #[inline]
    pub fn set_proxy(&mut self, id: u32, bounds: Rect) {
        let index = id as usize;
        if index >= self.proxies.len() {
            self.proxies.resize(index + 1, Proxy { bounds: Rect::EMPTY, bands: 0..0 });
        }
        self.proxies[index].bounds = if bounds.is_finite() { bounds } else { Rect::EMPTY };
    }

    pub fn remove_proxy(&mut self, id: u32) {
        self.set_proxy(id, Rect::EMPTY);
    }

    /// Removes every proxy. Any that is set again before the next update keeps its place in the order.
    pub fn clear(&mut self) {
        for proxy in &mut self.proxies {
            proxy.bounds = Rect::EMPTY;
        }
    }

    /// Returns the band that contains a height, or the nearest band if none does.
    #[inline]
    fn band_at(&self, y: f32) -> u16 {
        (((y - self.bottom) * self.bands_per_unit) as u16).min(self.bands.len() as u16 - 1)
    }

    /// Brings the bands up to date with the proxies that have been set and removed.
    pub fn update(&mut self) {
        self.large_ids.clear();
        for id in 0..self.proxies.len() as u32 {
            self.assign_bands(id);
        }
        for (index, band) in (0..).zip(&mut self.bands) {
            refresh_band(band, index, &self.proxies);
        }
    }

    /// Works out which bands a proxy belongs in, and adds an entry to each that lacks one.
    #[inline]
    fn assign_bands(&mut self, id: u32) {
        let bounds = self.proxies[id as usize].bounds;
        let is_in_use = bounds.min.x <= bounds.max.x;
        let new_bands = if !is_in_use {
            0..0
        } else if bounds.size().max_element() * self.bands_per_unit > LARGE_PROXY_BANDS {
            self.large_ids.push(id);
            0..0
        } else {
            self.band_at(bounds.min.y)..self.band_at(bounds.max.y) + 1
        };

        let proxy = &mut self.proxies[id as usize];
        if new_bands != proxy.bands {
            for band in new_bands.clone().filter(|band| !proxy.bands.contains(band)) {
                let entry = BandEntry { bounds, running_max_x: 0.0, id, is_lowest: false };
                self.bands[usize::from(band)].push(entry);
            }
            proxy.bands = new_bands;
        }
    }

    /// Calls `visitor` once with the id of each proxy that intersects `area`, as of the last
    /// [`update`](Self::update). The order depends on nothing but the proxies' bounds and ids.
    pub fn query(&self, area: Rect, mut visitor: impl FnMut(u32)) {
        self.query_bands(area, |entry| visitor(entry.id));
        for &id in &self.large_ids {
            if self.proxies[id as usize].bounds.intersects(area) {
                visitor(id);
            }
        }
    }

    /// Calls `visitor` once for each proxy that intersects `area` and is not large.
    fn query_bands(&self, area: Rect, mut visitor: impl FnMut(&BandEntry)) {
        for index in self.band_at(area.min.y)..=self.band_at(area.max.y) {
            let band = &self.bands[usize::from(index)];
            let first = band.partition_point(|entry| entry.running_max_x < area.min.x);
            for entry in band[first..].iter().take_while(|entry| entry.bounds.min.x <= area.max.x) {
                // A proxy may share several bands with the area. Only the lowest of them reports it.
                if entry.bounds.intersects(area)
                    && self.band_at(entry.bounds.min.y.max(area.min.y)) == index
                {
                    visitor(entry);
                }
            }
        }
    }

    /// Updates the bands, and returns the ids of every two proxies that overlap or touch. The lower
    /// id of a pair comes first, and the pairs are in ascending order.
    pub fn pairs(&mut self) -> &[(u32, u32)] {
        self.update();
        let mut pairs = std::mem::take(&mut self.unsorted_pairs);
        pairs.clear();
        for band in &self.bands {
            find_pairs_in_band(band, &mut pairs);
        }
        self.find_pairs_with_large_proxies(&mut pairs);
        self.unsorted_pairs = pairs;
        self.sort_pairs();
        &self.sorted_pairs
    }

    fn find_pairs_with_large_proxies(&self, pairs: &mut Vec<(u32, u32)>) {
        for (index, &id) in self.large_ids.iter().enumerate() {
            let bounds = self.proxies[id as usize].bounds;
            self.query_bands(bounds, |entry| pairs.push(ordered_pair(id, entry.id)));
            for &other_id in &self.large_ids[index + 1..] {
                if self.proxies[other_id as usize].bounds.intersects(bounds) {
                    pairs.push(ordered_pair(id, other_id));
                }
            }
        }
    }

    /// Sorts `unsorted_pairs` into `sorted_pairs`.
    fn sort_pairs(&mut self) {
        let SweepAndPrune { sorted_pairs, unsorted_pairs, bucket_starts, proxies, .. } = self;
        sorted_pairs.clone_from(unsorted_pairs);
        // A counting sort walks over every id, which is wasted work when there are few pairs.
        if unsorted_pairs.len() <= proxies.len() / 4 {
            sorted_pairs.sort_unstable();
            return;
        }

        // A counting sort by the lower id leaves only the few pairs in each bucket to be sorted.
        bucket_starts.clear();
        bucket_starts.resize(proxies.len() + 1, 0);
        for &(lower, _) in &*unsorted_pairs {
            bucket_starts[lower as usize + 1] += 1;
        }
        for id in 1..bucket_starts.len() {
            bucket_starts[id] += bucket_starts[id - 1];
        }
        for &(lower, higher) in &*unsorted_pairs {
            let next_index = &mut bucket_starts[lower as usize];
            sorted_pairs[*next_index as usize] = (lower, higher);
            *next_index += 1;
        }
        for bucket in sorted_pairs.chunk_by_mut(|(a, _), (b, _)| a == b) {
            bucket.sort_unstable();
        }
    }
}

#[inline(always)]
fn ordered_pair(a: u32, b: u32) -> (u32, u32) {
    (a.min(b), a.max(b))
}

/// Drops the entries whose proxies have left band number `index`, updates the rest, and sorts them.
fn refresh_band(band: &mut Vec<BandEntry>, index: u16, proxies: &[Proxy]) {
    band.retain_mut(|entry| {
        let proxy = &proxies[entry.id as usize];
        entry.bounds = proxy.bounds;
        entry.is_lowest = proxy.bands.start == index;
        proxy.bands.contains(&index)
    });
    sort_band(band);
    let mut max_x = f32::MIN;
    for entry in band {
        max_x = max_x.max(entry.bounds.max.x);
        entry.running_max_x = max_x;
    }
}

/// Runs an insertion sort, and falls back on a full sort if the band proves to be far out of order.
fn sort_band(band: &mut [BandEntry]) {
    const MAX_MOVES_PER_ENTRY: usize = 16;
    let mut moves_left = MAX_MOVES_PER_ENTRY * band.len();
    for start in 1..band.len() {
        if band[start - 1].bounds.min.x < band[start].bounds.min.x {
            continue;
        }
        let entry = band[start];
        let mut index = start;
        while index > 0 && entry.sorts_before(&band[index - 1]) {
            band[index] = band[index - 1];
            index -= 1;
        }
        band[index] = entry;

        let moves = start - index;
        if moves > moves_left {
            // As `false < true`, this gives `Less` if `a` sorts first, and `Greater` if `b` does.
            band.sort_unstable_by(|a, b| b.sorts_before(a).cmp(&a.sorts_before(b)));
            return;
        }
        moves_left -= moves;
    }
}

/// Sweeps one band from left to right. Two proxies that share several bands are paired only in the
/// lowest of those.
fn find_pairs_in_band(band: &[BandEntry], pairs: &mut Vec<(u32, u32)>) {
    for (index, a) in band.iter().enumerate() {
        for b in band[index + 1..].iter().take_while(|b| b.bounds.min.x <= a.bounds.max.x) {
            // Pushing every candidate and taking it back is faster than an unpredictable branch.
            let is_pair = a.bounds.intersects(b.bounds) & (a.is_lowest | b.is_lowest);
            pairs.push(ordered_pair(a.id, b.id));
            pairs.truncate(pairs.len() - usize::from(!is_pair));
        }
    }
}
