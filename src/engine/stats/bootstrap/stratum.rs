//! The units that are drawn together, in an order that only their content decides.

use foldhash::HashMap;

use super::draw::Seating;
use super::reader::{Reader, Resample};
use crate::engine::stats::aggregate::{Point, Sample};
use crate::engine::stats::side::Side;
use crate::engine::stats::units::{Numbering, tally};

/// An entry pairs the number of an aggregate within the stratum with one of its points.
type Entry = (u32, Point);

/// This holds an aggregate's position among those of all arms, its arm, and its sample.
type Aggregate<'a> = (usize, &'a Side<'a>, &'a Sample<'a>);

/// Arms linked by shared units. Arms that share none are in different strata and drawn apart.
pub struct Stratum {
    seating: Seating,
    /// For each aggregate, its position among those of all arms, and how to evaluate it.
    readers: Vec<(usize, Reader)>,
}

impl Stratum {
    pub fn all(sides: &[&Side]) -> Vec<Stratum> {
        let groups = linked(sides, canonical_order(sides));
        groups.iter().map(|arms| Stratum::new(sides, arms)).collect()
    }

    fn new(sides: &[&Side], arms: &[usize]) -> Stratum {
        let aggregates: Vec<Aggregate> = arms
            .iter()
            .flat_map(|&arm| {
                let first = sides[..arm].iter().map(|side| side.samples.len()).sum();
                let samples = (first..).zip(&sides[arm].samples);
                samples.map(move |(position, sample)| (position, sides[arm], sample))
            })
            .collect();
        let kinds = match aggregates[..] {
            [(_, side, only)] if side.units == only.x.len() => Kinds::of_lone_points(only),
            _ => Kinds::of(&aggregates),
        };
        let seating = Seating::new(kinds.sizes);
        let readers = aggregates.iter().zip(kinds.points);
        let readers = readers
            .map(|((position, _, sample), points)| {
                (*position, Reader::new(sample, &points, &seating))
            })
            .collect();
        Stratum { seating, readers }
    }

    /// Writes this stratum's aggregates, as one resample has them, into their positions.
    pub fn resample(&self, seed: u64, number: u32, stratum: usize, values: &mut [Option<f64>]) {
        let resample = Resample::new(self.seating.draw(seed, number, stratum));
        for (position, reader) in &self.readers {
            values[*position] = reader.value(&resample).filter(|value| value.is_finite());
        }
    }
}

/// Units with the same content are of one kind. Kinds are numbered in ascending order of content.
struct Kinds {
    sizes: Vec<u32>,
    /// For each aggregate, the points of one unit of each kind.
    points: Vec<Vec<(u32, Point)>>,
}

impl Kinds {
    fn of(aggregates: &[Aggregate]) -> Kinds {
        let codes = aggregates.iter().flat_map(|(_, side, one)| side.units_of(&one.rows));
        let numbered = (0..).zip(aggregates);
        let entries = numbered.flat_map(|(slot, (.., one))| one.points().map(move |at| (slot, at)));
        let contents = Contents::new(&Numbering::of(codes), entries);
        let (distinct, sizes): (Vec<_>, _) = tally(contents.units()).into_iter().unzip();
        let mut points = vec![Vec::new(); aggregates.len()];
        for (kind, entries) in (0..).zip(distinct) {
            for (slot, point) in entries {
                points[*slot as usize].push((kind, *point));
            }
        }
        Kinds { sizes, points }
    }

    /// Finds the kinds in one pass, where each unit is one point of one aggregate.
    fn of_lone_points(sample: &Sample) -> Kinds {
        let (distinct, sizes): (Vec<_>, _) = tally(sample.points()).into_iter().unzip();
        Kinds { sizes, points: vec![(0..).zip(distinct).collect()] }
    }
}

/// Every unit's entries, sorted within the unit.
struct Contents {
    entries: Vec<Entry>,
    ends: Vec<usize>,
}

impl Contents {
    fn new(units: &Numbering, entries: impl Iterator<Item = Entry>) -> Contents {
        let mut next = vec![0; units.count];
        for unit in &units.numbers {
            next[*unit as usize] += 1;
        }
        let mut start = 0;
        for slot in &mut next {
            start += std::mem::replace(slot, start);
        }
        let mut placed = vec![Entry::default(); units.numbers.len()];
        for (unit, entry) in units.numbers.iter().zip(entries) {
            let slot = &mut next[*unit as usize];
            placed[*slot] = entry;
            *slot += 1;
        }
        let mut start = 0;
        for end in &next {
            placed[std::mem::replace(&mut start, *end)..*end].sort_unstable();
        }
        Contents { entries: placed, ends: next }
    }

    fn units(&self) -> impl Iterator<Item = &[Entry]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(start, end)| &self.entries[*start..*end])
    }
}

/// The arms in the order of their points, so that swapping two mirrors their interval.
fn canonical_order(sides: &[&Side]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..sides.len()).collect();
    order.sort_by_cached_key(|arm| {
        let samples = sides[*arm].samples.iter();
        samples.map(|one| tally(one.points())).collect::<Vec<_>>()
    });
    order
}

/// Groups arms that share units, directly or through others. Groups and members keep the order given.
pub fn linked(sides: &[&Side], order: Vec<usize>) -> Vec<Vec<usize>> {
    // Each arm points to an earlier one of its group, and the first to itself.
    let mut earlier: Vec<usize> = (0..sides.len()).collect();
    let first = |earlier: &[usize], mut arm: usize| {
        while earlier[arm] != arm {
            arm = earlier[arm];
        }
        arm
    };
    let mut first_arm: HashMap<u32, usize> = HashMap::default();
    for (arm, side) in sides.iter().enumerate() {
        if sides.len() == 1 || !side.has_units() {
            continue;
        }
        for unit in side.used_units() {
            let [a, b] = [arm, *first_arm.entry(unit).or_insert(arm)].map(|it| first(&earlier, it));
            earlier[a.max(b)] = a.min(b);
        }
    }
    let numbering = Numbering::of(order.iter().map(|arm| first(&earlier, *arm) as u32));
    let mut groups = vec![Vec::new(); numbering.count];
    for (number, arm) in numbering.numbers.into_iter().zip(order) {
        groups[number as usize].push(arm);
    }
    groups
}
