//! Several windows and sets of targets as one source.
//!
//! Asked one at a time, two of them may each hold every other value, and the mex would climb by
//! single steps. So their values are counted together. A step or a guard shows neighbouring heaps
//! different places, but heaps a modulus apart nearly the same; so each class of heaps has its own
//! counts. One window that jumps can join in too: the counts then pin values in its tree.

use std::ops::Range;

use fearless_simd::Level;

use super::jumping::Latest;
use super::roster::Roster;
use super::sliding::{Counter, Counts};
use super::spans::Spans;
use super::values::Lane;
use crate::engine::{Job, Seen, ValueSource};
use crate::error::Result;
use crate::game::{HeapRange, Part};
use crate::numbers::Bits;
use crate::table::{Cell, Cells, with_cells};

pub(super) fn source<'a>(job: &'a Job, roster: &Roster<'a>) -> Result<Box<dyn ValueSource + 'a>> {
    Ok(match roster.jumping {
        Some(_) => Box::new(Union::<Jumping>::new(job, roster)?),
        None => Box::new(Union::<Counts>::new(job, roster)?),
    })
}

/// The values that one class of heaps can reach.
trait Class {
    fn new(level: Level) -> Self;

    fn counter(&mut self) -> &mut impl Counter;

    /// Moves the window that jumps, if there is one.
    fn jump<C: Cell>(&mut self, _span: HeapRange, _cells: &[C]) {}

    fn next_absent(&self, start: u32) -> u32;
}

impl Class for Counts {
    fn new(_level: Level) -> Counts {
        Counts::default()
    }

    fn counter(&mut self) -> &mut impl Counter {
        self
    }

    fn next_absent(&self, start: u32) -> u32 {
        self.absent.next_from(start)
    }
}

struct Jumping {
    window: Latest,
    is_empty: bool,
}

impl Class for Jumping {
    fn new(level: Level) -> Jumping {
        Jumping { window: Latest::new(level), is_empty: true }
    }

    fn counter(&mut self) -> &mut impl Counter {
        &mut self.window.latest
    }

    fn jump<C: Cell>(&mut self, span: HeapRange, cells: &[C]) {
        self.is_empty = span.is_empty();
        if !self.is_empty {
            let places = span.low as u32..span.high as u32 + 1;
            self.window.cover(places, |place| cells[place as usize].wide());
        }
    }

    fn next_absent(&self, start: u32) -> u32 {
        if self.is_empty {
            self.window.latest.next_free(start)
        } else {
            self.window.next_absent(start)
        }
    }
}

struct Union<'a, K> {
    job: &'a Job<'a>,
    calm: Vec<Calm<'a>>,
    jumping: Option<(&'a Part, Spans)>,
    targets: Vec<Bits>,
    /// Whether a finished heap is a target.
    has_target: bool,
    classes: Vec<K>,
    /// The class of the heap in hand.
    current: usize,
}

/// A window whose ends move a little from one heap of a class to the next.
struct Calm<'a> {
    part: &'a Part,
    step: u32,
    spans: Spans,
    /// For each class, a residue modulo the step and the places of it that are counted.
    covered: Vec<(u32, Range<u32>)>,
}

impl Calm<'_> {
    #[inline(always)]
    fn cover<C: Cell>(&mut self, heap: u64, class: usize, counter: &mut impl Counter, cells: &[C]) {
        let (span, step) = (self.spans.of(heap), self.step);
        let (low, high) = (span.low as u32, span.high as u32);
        let (residue, new) = match step {
            _ if low > high => (0, 0..0),
            1 => (0, low..high + 1),
            _ => (low % step, low / step..high / step + 1),
        };
        let value_in = |residue| move |place: u32| cells[(place * step + residue) as usize].wide();
        let (old_residue, mut old) =
            std::mem::replace(&mut self.covered[class], (residue, new.clone()));
        if old_residue != residue {
            counter.slide(std::mem::take(&mut old), 0..0, value_in(old_residue));
        }
        counter.slide(old, new, value_in(residue));
    }
}

impl<'a, K: Class> Union<'a, K> {
    fn new(job: &'a Job, roster: &Roster<'a>) -> Result<Self> {
        let calm = roster.calm.iter().map(|&(part, step)| Calm {
            part,
            step: step as u32,
            spans: Spans::default(),
            covered: vec![(0, 0..0); roster.modulus],
        });
        let targets = roster.targets.iter().map(|set| set.bits(job.bound, &job.control.quiet()));
        Ok(Union {
            job,
            calm: calm.collect(),
            jumping: roster.jumping.map(|part| (part, Spans::default())),
            targets: targets.collect::<Result<_>>()?,
            has_target: false,
            classes: (0..roster.modulus).map(|_| K::new(job.level)).collect(),
            current: 0,
        })
    }

    fn windows(&mut self) -> impl Iterator<Item = (&'a Part, &mut Spans)> {
        let calm = self.calm.iter_mut().map(|calm| (calm.part, &mut calm.spans));
        calm.chain(self.jumping.iter_mut().map(|(part, spans)| (*part, spans)))
    }
}

impl<K: Class> ValueSource for Union<'_, K> {
    fn prepare(&mut self, mut rest: Range<u64>, _values: &Cells) -> Result<u64> {
        let job = self.job;
        for (part, spans) in self.windows() {
            *spans = Spans::first_of(job, part, rest.clone())?;
            rest.end = spans.end();
        }
        Ok(rest.end)
    }

    fn mark(&mut self, heap: u64, values: &Cells, _seen: &mut Seen) {
        self.current = (heap as u32 % self.classes.len() as u32) as usize;
        let class = &mut self.classes[self.current];
        with_cells!(values, cells => {
            for calm in &mut self.calm {
                calm.cover(heap, self.current, class.counter(), cells);
            }
            if let Some((_, spans)) = &self.jumping {
                class.jump(spans.of(heap), cells);
            }
        });
    }

    fn skips_to_absent(&self) -> bool {
        true
    }

    fn next_absent(&mut self, _heap: u64, value: u32, _values: &Cells) -> u32 {
        self.classes[self.current].next_absent(value)
    }

    fn has_move(&mut self, heap: u64) -> bool {
        self.has_target || self.windows().any(|(_, spans)| !spans.of(heap).is_empty())
    }

    fn record(&mut self, heap: u64, value: u32) {
        if self.targets.iter().any(|targets| targets.get(heap)) {
            self.has_target = true;
            self.classes.iter_mut().for_each(|class| class.counter().add(value));
        }
    }
}
