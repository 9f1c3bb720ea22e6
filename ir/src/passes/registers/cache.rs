//! What the registers hold at one point.

use super::liveness::{NextUses, Time};
use crate::Value;

/// A value in a register.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub value: Value,
    /// The value itself, or the load or the parameter that it has come back as.
    pub name: Value,
    pub next_use: Time,
    /// Whether its home lacks it.
    pub is_dirty: bool,
}

#[derive(Clone, Default)]
pub(super) struct Cache(pub Vec<Held>);

impl Cache {
    pub fn get(&self, value: Value) -> Option<Held> {
        self.0.iter().copied().find(|held| held.value == value)
    }

    /// Notes when `value` is next used, or frees its register if it never is.
    pub fn expect(&mut self, value: Value, next_use: Option<Time>) {
        let Some(position) = self.0.iter().position(|held| held.value == value) else { return };
        match next_use {
            Some(time) => self.0[position].next_use = time,
            None => _ = self.0.remove(position),
        }
    }

    /// The same for every value.
    pub fn expect_all(&mut self, next_uses: &NextUses) {
        self.0.retain(|held| next_uses.contains_key(&held.value));
        self.0.iter_mut().for_each(|held| held.next_use = next_uses[&held.value]);
    }

    /// Takes out the idlest value, if over `room` are held.
    pub fn evict_beyond(&mut self, room: usize, idleness: impl Fn(&Held) -> Time) -> Option<Held> {
        if self.0.len() <= room {
            return None;
        }
        let idlest = (0..self.0.len()).max_by_key(|&position| idleness(&self.0[position]))?;
        Some(self.0.remove(idlest))
    }
}
