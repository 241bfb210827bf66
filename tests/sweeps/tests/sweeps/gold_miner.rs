use crate::subject::Subject;
use cf_project::Case;
use itertools::{Itertools, iproduct};
use std::sync::LazyLock;

pub static SUBJECT: LazyLock<Subject> = LazyLock::new(|| Subject::build("gold-miner"));

#[test]
fn seeded_grids_match_the_brute_force() {
    SUBJECT.assert_passes_seeded(500);
}

#[test]
fn one_piece_of_gold_spreads_across_word_boundaries() {
    let sizes = [63, 64, 65, 127, 128, 129, 192, 193];
    let places = iproduct!(sizes, [0, 54, 55, 62, 63, 64, 72, 73, 127, 128, 191, 192]);
    SUBJECT.assert_passes(places.filter(|(n, gold)| gold < n).map(|(n, gold): (usize, usize)| {
        let draw = |symbols: &str| {
            let cell =
                |r: usize, c: usize| symbols.chars().nth(r.abs_diff(gold) + c.abs_diff(gold));
            (0..n).map(|r| String::from_iter((0..n).map(|c| cell(r, c).unwrap_or('.')))).join("\n")
        };
        Case::Batch { input: format!("{n}\n{}", draw("X")), answer: Some(draw("X123456789")) }
    }));
}

#[test]
fn stress_shrinks_a_planted_bug_to_the_smallest_grid() {
    let stops_early = SUBJECT.changed("MAX_DISTANCE: usize = 9", "MAX_DISTANCE: usize = 8");
    let case = stops_early.smallest_failure();
    // No grid smaller than 6 × 6 holds a distance of 9.
    assert_eq!((case.lines().next(), case.matches('X').count()), (Some("6"), 1), "{case}");
}
