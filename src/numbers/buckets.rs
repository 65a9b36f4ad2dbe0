//! Items grouped by a small key, by a counting sort.

#[derive(Default)]
pub(crate) struct Buckets<T> {
    /// Where each key's items start, and the last key's end. Empty if there are no items.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    /// Each of `entries`, which are fewer than 2^32, has a key below `keys`. Items of one key keep
    /// their order.
    pub(crate) fn new(keys: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        if entries.clone().next().is_none() {
            return Buckets::default();
        }
        // Shifted by one more place, so that filling moves each start to where it belongs.
        let mut starts = vec![0; keys + 2];
        entries.clone().for_each(|(key, _)| starts[key + 2] += 1);
        (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut items = vec![T::default(); starts[keys + 1] as usize];
        entries.for_each(|(key, item)| {
            let next = &mut starts[key + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        Buckets { starts, items }
    }

    #[inline(always)]
    pub(crate) fn of(&self, key: usize) -> &[T] {
        match self.starts.get(key..key + 2) {
            Some(ends) => &self.items[ends[0] as usize..ends[1] as usize],
            None => &[],
        }
    }

    pub(crate) fn all(&self) -> &[T] {
        &self.items
    }
}
