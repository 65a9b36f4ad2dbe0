//! The spacings of a value's occurrences, each with the holes at which they all fall into holes.
//!
//! Most values share a few spacings, so each list is made once, from that of the spacing without
//! the newest occurrence.

use std::collections::HashMap;

use crate::numbers::Bits;

/// A value's first two occurrences get a list only if they are closer than this.
const CLOSE: u32 = 64;
/// Once there are this many patterns, or this many entries for each heap, only such pairs do.
const MOST_PATTERNS: usize = 1 << 16;
const ENTRIES_A_HEAP: u64 = 1;

/// Stands for the latest few occurrences of a value, and perhaps for all.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Pattern(u32);

impl Pattern {
    /// One occurrence.
    pub(super) const SINGLE: Pattern = Pattern(0);
}

pub(super) struct Patterns {
    lists: Vec<Vec<u32>>,
    /// What a pattern becomes when its value recurs after a gap.
    longer: HashMap<(Pattern, u32), Pattern>,
    entries: u64,
    /// The holes tried in making the lists.
    pub(super) steps: u64,
}

impl Patterns {
    pub(super) fn new(holes: &Bits) -> Patterns {
        let lists = vec![holes.ones_from(1).map(|hole| hole as u32).collect()];
        Patterns { lists, longer: HashMap::new(), entries: 0, steps: 0 }
    }

    /// The holes for the newest occurrence that put the rest of `pattern` in holes too, ascending.
    #[inline]
    pub(super) fn holes(&self, pattern: Pattern) -> &[u32] {
        &self.lists[pattern.0 as usize]
    }

    /// The pattern of a value that had `old`, and has recurred after `gap` heaps.
    pub(super) fn extend(&mut self, old: Pattern, gap: u32, holes: &Bits) -> Pattern {
        if let Some(known) = self.longer.get(&(old, gap)) {
            return *known;
        }
        let is_full =
            self.lists.len() >= MOST_PATTERNS || self.entries >= ENTRIES_A_HEAP * holes.len();
        match old {
            _ if self.holes(old).is_empty() => return old,
            Pattern::SINGLE if gap >= CLOSE => return old,
            Pattern::SINGLE => {}
            _ if is_full => return self.extend(Pattern::SINGLE, gap, holes),
            _ => {}
        }
        let moved = self.holes(old).iter().filter_map(|hole| hole.checked_sub(gap));
        let list: Vec<u32> = moved.filter(|hole| holes.get((*hole).into())).collect();
        self.steps += self.holes(old).len() as u64;
        self.entries += list.len() as u64;
        let new = Pattern(self.lists.len() as u32);
        self.lists.push(list);
        self.longer.insert((old, gap), new);
        new
    }
}
