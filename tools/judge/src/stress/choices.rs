//! Searches for the smallest list of choices that still makes a failing case.

/// The first few choices of a generator usually set the case's size and shape.
const LEADING: usize = 4;
const REDRAWS: u64 = 12;

/// Why shrinking ended early.
#[derive(Debug)]
pub enum Stopped {
    OutOfBudget,
    Interrupted,
}

pub trait Shrinkable {
    /// The choices of the best case so far.
    fn choices(&self) -> &[u64];
    /// Tries a case, and keeps it if it is smaller and fails alike. Choices that run out are drawn
    /// from `seed`.
    fn attempt(&mut self, choices: Vec<u64>, seed: u64) -> Result<bool, Stopped>;
}

pub fn shrink(case: &mut impl Shrinkable) -> Result<(), Stopped> {
    loop {
        let before = case.choices().to_vec();
        redraw_smaller(case)?;
        zero_blocks(case)?;
        delete_items(case)?;
        lower_values(case)?;
        if case.choices() == before {
            return Ok(());
        }
    }
}

/// Lowers a leading choice and draws the rest afresh, since a new size changes what the rest means.
fn redraw_smaller(case: &mut impl Shrinkable) -> Result<(), Stopped> {
    for index in 0..LEADING {
        let mut value = 0;
        while case.choices().get(index).is_some_and(|&now| value < now) {
            let start = [&case.choices()[..index], &[value]].concat();
            for seed in 1..=REDRAWS {
                if case.attempt(start.clone(), seed)? {
                    break;
                }
            }
            value = if value < 16 { value + 1 } else { value.saturating_mul(2) };
        }
    }
    Ok(())
}

fn zero_blocks(case: &mut impl Shrinkable) -> Result<(), Stopped> {
    let mut width = case.choices().len().next_power_of_two();
    while width > 0 {
        // Blocks are counted from the end, so that the leading choices are the last to be touched.
        let mut end = case.choices().len();
        while end > 0 {
            end = end.min(case.choices().len());
            let block = end.saturating_sub(width)..end;
            end = block.start;
            if case.choices()[block.clone()].iter().any(|&choice| choice > 0) {
                let mut choices = case.choices().to_vec();
                choices[block].fill(0);
                case.attempt(choices, 0)?;
            }
        }
        width /= 2;
    }
    Ok(())
}

/// Deletes an item of a list, which takes a few choices, along with one from the list's length.
fn delete_items(case: &mut impl Shrinkable) -> Result<(), Stopped> {
    const LONGEST: usize = 300;
    for (length, width) in (0..LEADING).flat_map(|length| (1..=3).map(move |width| (length, width)))
    {
        let mut start = length + 1;
        while (start + width..=LONGEST).contains(&case.choices().len())
            && case.choices()[length] > 0
        {
            let mut choices = case.choices().to_vec();
            choices[length] -= 1;
            choices.drain(start..start + width);
            if !case.attempt(choices, 0)? {
                start += 1;
            }
        }
    }
    Ok(())
}

fn lower_values(case: &mut impl Shrinkable) -> Result<(), Stopped> {
    for index in 0..case.choices().len() {
        let mut low = 0;
        while let Some(&high) = case.choices().get(index).filter(|&&high| low < high) {
            let middle = low + (high - low) / 2;
            let mut choices = case.choices().to_vec();
            choices[index] = middle;
            if !case.attempt(choices, 0)? {
                low = middle + 1;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Shrinkable, Stopped, shrink};
    use crate::Random;

    /// A list of numbers that fails if it holds a 700 or more, later followed by a 50 or less.
    struct List(Vec<u64>, Vec<u32>);

    impl Shrinkable for List {
        fn choices(&self) -> &[u64] {
            &self.0
        }

        fn attempt(&mut self, choices: Vec<u64>, seed: u64) -> Result<bool, Stopped> {
            let mut random = Random::replaying(seed, choices);
            let items: Vec<u32> = (0..random.int(1..=100)).map(|_| random.int(1..=1000)).collect();
            let choices = random.choices;
            let fails = items.iter().skip_while(|&&item| item < 700).any(|&item| item <= 50);
            let better =
                fails && (self.0.is_empty() || (choices.len(), &choices) < (self.0.len(), &self.0));
            if better {
                *self = List(choices, items);
            }
            Ok(better)
        }
    }

    #[test]
    fn a_list_shrinks_to_its_smallest_failing_form() {
        for seed in 0..20 {
            let mut list = List(Vec::new(), Vec::new());
            assert!((seed * 100..).any(|seed| list.attempt(Vec::new(), seed).unwrap()));
            shrink(&mut list).unwrap();
            assert_eq!(list.1, [700, 1]);
        }
    }
}
