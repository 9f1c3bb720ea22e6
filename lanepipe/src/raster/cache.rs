//! A small cache that forgets what was used longest ago.

/// At most `CAPACITY` entries, the most recently used last.
pub(super) struct Cache<K, V, const CAPACITY: usize>(Vec<(K, V)>);

impl<K, V, const CAPACITY: usize> Default for Cache<K, V, CAPACITY> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq, V: Clone, const CAPACITY: usize> Cache<K, V, CAPACITY> {
    pub fn get_or_insert<E>(&mut self, key: K, make: impl FnOnce(&K) -> Result<V, E>) -> Result<V, E> {
        let value = match self.0.iter().rposition(|(other, _)| *other == key) {
            Some(position) => self.0.remove(position).1,
            None => make(&key)?,
        };
        if self.0.len() == CAPACITY {
            self.0.remove(0);
        }
        self.0.push((key, value.clone()));
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_entry_goes() {
        let mut cache = Cache::<char, usize, 2>::default();
        let made_at = "abacab".chars().enumerate().map(|(step, key)| cache.get_or_insert(key, |_| Ok(step)));
        assert_eq!(made_at.collect::<Result<Vec<_>, ()>>(), Ok(vec![0, 1, 0, 3, 0, 5]));
    }
}
