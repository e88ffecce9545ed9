//! Orders a module's entries so that each follows what it refers to, and so that those of one file,
//! and those under one heading, stay together wherever references allow it.

use std::collections::{BTreeMap, HashSet};

/// An entry, by its position among the module's.
type Position = usize;

pub(super) struct Schedule {
    /// What each entry refers to, without the references that would close a cycle.
    needs: Vec<Vec<Position>>,
}

impl Schedule {
    pub fn new(needs: Vec<Vec<Position>>) -> Self {
        let mut schedule = Self { needs };
        let mut placed = HashSet::new();
        for position in schedule.depth_first(Vec::from_iter(0..schedule.needs.len())) {
            schedule.needs[position].retain(|it| placed.contains(it));
            placed.insert(position);
        }
        schedule
    }

    /// With a stack of its own, since a chain of references can be of any length.
    pub fn depth_first(&self, mut members: Vec<Position>) -> Vec<Position> {
        members.sort();
        let (mut order, mut unseen) = (Vec::new(), HashSet::<_>::from_iter(members.clone()));
        let mut pending: Vec<_> = members.into_iter().rev().map(|it| (it, false)).collect();
        while let Some((position, is_ready)) = pending.pop() {
            if is_ready {
                order.push(position);
            } else if unseen.remove(&position) {
                pending.push((position, true));
                pending.extend(self.needs[position].iter().rev().map(|&it| (it, false)));
            }
        }
        order
    }

    /// Groups `members` by their units, lower ones first. Each group needs only those before it, so
    /// units that need each other come in several groups.
    pub fn grouped<U: Ord + Copy>(
        &self,
        members: Vec<Position>,
        unit: impl Fn(Position) -> U,
    ) -> Vec<Vec<Position>> {
        let (mut left, mut groups) = (self.depth_first(members), Vec::new());
        while let Some(&earliest) = left.first() {
            let waiting: HashSet<Position> = left.iter().copied().collect();
            let mut blocked = HashSet::new();
            // For each unit, the entries that can come now, and a unit that its others wait for.
            let mut units: BTreeMap<U, (Vec<Position>, Option<U>)> = BTreeMap::new();
            for &position in &left {
                let (own, needs) = (unit(position), &self.needs[position]);
                let (ready, awaited) = units.entry(own).or_default();
                let others = needs.iter().filter(|it| waiting.contains(it));
                let other = others.map(|&it| unit(it)).find(|it| *it != own);
                *awaited = awaited.or(other);
                match other.is_some() || needs.iter().any(|it| blocked.contains(it)) {
                    true => drop(blocked.insert(position)),
                    false => ready.push(position),
                }
            }
            let next = first_to_start(&units).unwrap_or(unit(earliest));
            left.retain(|it| unit(*it) != next || blocked.contains(it));
            groups.extend(units.remove(&next).map(|(ready, _)| ready));
        }
        groups
    }
}

/// Follows what the lowest unit waits for, up to one that can come whole. If that leads to units which
/// wait for each other, it is the lowest of those that can start.
fn first_to_start<U: Ord + Copy>(units: &BTreeMap<U, (Vec<Position>, Option<U>)>) -> Option<U> {
    let (mut path, mut unit) = (Vec::new(), *units.keys().next()?);
    while !path.contains(&unit) {
        path.push(unit);
        match units[&unit].1 {
            Some(awaited) => unit = awaited,
            None => return Some(unit),
        }
    }
    let cycle = path.into_iter().skip_while(|it| *it != unit);
    cycle.filter(|it| !units[it].0.is_empty()).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_units_that_need_each_other_are_taken_apart() {
        // Unit 0 waits for unit 1, which waits for unit 2, which waits for unit 1.
        let schedule = Schedule::new(vec![vec![], vec![3], vec![], vec![4], vec![2], vec![]]);
        let groups = schedule.grouped(Vec::from_iter(0..6), |it| it / 2);
        assert_eq!(groups, [vec![2], vec![4, 5], vec![3], vec![0, 1]]);
    }
}
