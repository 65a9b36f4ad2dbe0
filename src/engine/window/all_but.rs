//! "Take anything but X": every earlier heap is an option, except those at a distance in X.
//!
//! A value that has occurred is absent only when all its occurrences lie in holes at once, and
//! most [spacings](super::patterns) of them seldom or never do. So each value sleeps until the next
//! heap that misses it, and costs nothing meanwhile.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::absent::Absent;
use super::patterns::{Pattern, Patterns};
use super::values::Tally;
use crate::game::HeapRange;
use crate::numbers::Bits;
use crate::table::Cell;

const STEPS_PER_ALARM: u64 = 10;

/// `heap` misses the value whose last occurrence, at `place`, is in the hole at `index` of its list.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Alarm {
    heap: u64,
    place: u32,
    index: u32,
}

pub(super) struct AllBut {
    holes: Bits,
    patterns: Patterns,
    /// The least amount that is not a hole.
    least_move: u64,
    /// The next heap to learn.
    learnt: u32,
    /// For each heap, the distance back to the last with its value, or 0.
    gaps: Vec<u32>,
    /// For each value, one more than its last place, or 0; and its pattern.
    latest: Vec<(u32, Pattern)>,
    alarms: BinaryHeap<Reverse<Alarm>>,
    never_seen: Absent,
    /// The values that the heap in hand finds only in holes, ascending, with their alarms.
    hidden: Vec<(u32, Alarm)>,
    /// The work so far, for estimates, in units of one occurrence tested.
    steps: u64,
}

impl AllBut {
    /// `holes` ends at the bound.
    pub(super) fn new(holes: Bits, from: u64) -> AllBut {
        AllBut {
            patterns: Patterns::new(&holes),
            least_move: (1..holes.len()).find(|&amount| !holes.get(amount)).unwrap_or(u64::MAX),
            learnt: from as u32,
            gaps: vec![0; holes.len() as usize],
            latest: Vec::new(),
            alarms: BinaryHeap::new(),
            never_seen: Absent::default(),
            hidden: Vec::new(),
            steps: 0,
            holes,
        }
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps + self.patterns.steps
    }

    #[inline]
    fn learn(&mut self, place: u32, value: u32) {
        if value as usize >= self.latest.len() {
            self.latest.resize(value as usize + 1, Default::default());
        }
        let (latest, pattern) = &mut self.latest[value as usize];
        match std::mem::replace(latest, place + 1) {
            0 => self.never_seen.remove(value),
            previous => {
                self.gaps[place as usize] = place + 1 - previous;
                *pattern = self.patterns.extend(*pattern, place + 1 - previous, &self.holes);
            }
        }
        self.set_alarm(value, place, 0);
    }

    fn is_latest(&self, place: u32, value: u32) -> bool {
        self.latest[value as usize].0 == place + 1
    }

    /// Wakes `value`, last at `place`, when all its occurrences next lie in holes, from `index` on.
    #[inline]
    fn set_alarm(&mut self, value: u32, place: u32, index: u32) {
        let AllBut { holes, gaps, patterns, steps, .. } = self;
        let list = patterns.holes(self.latest[value as usize].1);
        let earlier =
            |&place: &u32| Some(place - gaps[place as usize]).filter(|&earlier| earlier < place);
        let heaps = list[index as usize..].iter().map(|&hole| u64::from(place) + u64::from(hole));
        for (heap, index) in heaps.take_while(|&heap| heap < holes.len()).zip(index..) {
            let mut occurrences =
                std::iter::successors(earlier(&place), earlier).inspect(|_| *steps += 1);
            if occurrences.all(|earlier| holes.get(heap - u64::from(earlier))) {
                self.alarms.push(Reverse(Alarm { heap, place, index }));
                *steps += STEPS_PER_ALARM;
                return;
            }
        }
    }
}

impl Tally for AllBut {
    #[inline]
    fn cover<C: Cell>(&mut self, heap: u64, span: HeapRange, cells: &[C]) -> bool {
        for place in std::mem::replace(&mut self.learnt, heap as u32)..heap as u32 {
            self.learn(place, cells[place as usize].wide());
        }
        // Most of these values have recurred since, and have a new alarm.
        while let Some((value, alarm)) = self.hidden.pop() {
            if self.is_latest(alarm.place, value) {
                self.set_alarm(value, alarm.place, alarm.index + 1);
            }
        }
        while self.alarms.peek().is_some_and(|alarm| alarm.0.heap <= heap)
            && let Some(Reverse(alarm)) = self.alarms.pop()
        {
            let value = cells[alarm.place as usize].wide();
            match (self.is_latest(alarm.place, value), alarm.heap == heap) {
                (true, true) => self.hidden.push((value, alarm)),
                (true, false) => self.set_alarm(value, alarm.place, alarm.index + 1),
                (false, _) => {}
            }
        }
        self.hidden.sort_unstable();
        self.least_move <= heap - span.low
    }

    #[inline]
    fn next_absent(&self, start: u32) -> u32 {
        let hidden = self.hidden.get(self.hidden.partition_point(|(value, _)| *value < start));
        self.never_seen.next_from(start).min(hidden.map_or(u32::MAX, |(value, _)| *value))
    }
}
