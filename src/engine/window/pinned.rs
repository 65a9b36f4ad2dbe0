//! The keys of a jumping window, beside values that other windows hold.

use fearless_simd::Level;

use super::min_tree::MinTree;
use super::sliding::Counter;

/// Above every place.
const PINNED: u32 = u32::MAX;

/// A key for each value. A value that has been [added](Counter::add) is *pinned*: a search of the
/// tree passes over it, whatever its key.
pub(super) struct Pinned {
    pub(super) tree: MinTree,
    /// Empty until a value is pinned.
    pins: Vec<Pin>,
}

#[derive(Clone, Copy, Default)]
struct Pin {
    count: u32,
    /// The value's own key, while the count is not 0.
    key: u32,
}

impl Pinned {
    pub(super) fn new(level: Level) -> Pinned {
        Pinned { tree: MinTree::new(level), pins: Vec::new() }
    }

    #[inline]
    pub(super) fn get(&self, value: u32) -> u32 {
        match self.pins.get(value as usize) {
            Some(Pin { count: 1.., key }) => *key,
            _ => self.tree.get(value),
        }
    }

    #[inline]
    pub(super) fn set(&mut self, value: u32, key: u32) {
        match self.pins.get_mut(value as usize) {
            Some(pin @ Pin { count: 1.., .. }) => pin.key = key,
            _ => self.tree.set(value, key),
        }
    }

    /// Makes every key 0. The pins stay.
    pub(super) fn clear(&mut self) {
        self.tree.clear();
        for (pin, value) in self.pins.iter_mut().zip(0..).filter(|(pin, _)| pin.count > 0) {
            pin.key = 0;
            self.tree.set(value, PINNED);
        }
    }

    /// The least value from `start` on that is not pinned.
    pub(super) fn next_free(&self, start: u32) -> u32 {
        self.tree.first_at_most(start, PINNED - 1)
    }
}

impl Counter for Pinned {
    fn add(&mut self, value: u32) {
        self.pins.resize(self.pins.len().max(value as usize + 1), Pin::default());
        let pin = &mut self.pins[value as usize];
        pin.count += 1;
        if pin.count == 1 {
            pin.key = self.tree.get(value);
            self.tree.set(value, PINNED);
        }
    }

    fn remove(&mut self, value: u32) {
        let pin = &mut self.pins[value as usize];
        pin.count -= 1;
        if pin.count == 0 {
            self.tree.set(value, pin.key);
        }
    }
}
