use crate::subject::{Subject, assert_ruled};
use cf_judge::{Random, play};
use cf_project::{Case, Verdict};
use itertools::{Itertools, iproduct};
use std::sync::LazyLock;

pub static SUBJECT: LazyLock<Subject> = LazyLock::new(|| Subject::build("valentines-day"));

/// The solution's setting, which its page tells when to switch.
static FLIPS_TWICE: LazyLock<bool> = LazyLock::new(|| {
    let source = std::fs::read_to_string(SUBJECT.problem.solution().unwrap()).unwrap();
    source.contains(&setting(true))
});

/// The solution with the other setting of its constant.
static OTHER_RULE: LazyLock<Subject> =
    LazyLock::new(|| SUBJECT.changed(&setting(*FLIPS_TWICE), &setting(!*FLIPS_TWICE)));

fn setting(flips_twice: bool) -> String {
    format!("CROSSING_FLIPS_TWICE: bool = {flips_twice}")
}

type Grid = Vec<Vec<bool>>;

/// Each of the 4,096 special cells, on a seeded grid of its own.
fn all_cases() -> impl Iterator<Item = (Grid, usize, usize)> {
    iproduct!(1..=64, 1..=64).map(|(i, j)| {
        let mut random = Random::new((64 * i + j) as u64);
        ((0..64).map(|_| (0..64).map(|_| random.chance(0.5)).collect()).collect(), i, j)
    })
}

fn show(grid: &Grid) -> String {
    let row =
        |row: &Vec<bool>| String::from_iter(row.iter().map(|&set| if set { '1' } else { '0' }));
    grid.iter().map(row).join("\n")
}

fn secret((grid, i, j): (Grid, usize, usize)) -> String {
    format!("{}\n{i} {j}", show(&grid))
}

#[test]
fn bob_finds_all_4096_special_cells() {
    SUBJECT.assert_passes(all_cases().map(secret).map(Case::Secret));
}

#[test]
fn the_other_setting_is_right_under_the_other_rule() {
    // The step is coprime with 64, so every row and column comes up.
    for (mut grid, i, j) in all_cases().step_by(9) {
        let result = play(&OTHER_RULE.program, |solution| {
            solution.send(format!("Alice\n{}\n{i} {j}", show(&grid)));
            let (x, y): (usize, usize) = (solution.read("x")?, solution.read("y")?);
            for (r, c) in iproduct!(1..=64, 1..=64) {
                grid[r - 1][c - 1] ^=
                    if *FLIPS_TWICE { r == x || c == y } else { (r == x) ^ (c == y) };
            }
            solution.restart()?;
            solution.send(format!("Bob\n{}", show(&grid)));
            assert_eq!((solution.read("i")?, solution.read("j")?), (i, j));
            Ok(())
        });
        assert_ruled(&result, Verdict::Accepted, "");
    }
}

/// Alice has to play in the first row, where the two rules differ for both sets of weights.
#[test]
fn the_other_setting_is_rejected_under_this_rule() {
    let mut grid: Grid = vec![vec![false; 64]; 64];
    grid[0][1] = true;
    let result = OTHER_RULE.play(&secret((grid, 1, 1)));
    assert_ruled(&result, Verdict::WrongAnswer, "but the special cell is 1 1");
}

#[test]
fn a_move_out_of_range_is_rejected() {
    let secret = secret((vec![vec![false; 64]; 64], 1, 1));
    for (row, reason) in [("0", "0 1, is out of the range"), ("65", "65 1, is out of the range")] {
        let result = SUBJECT.changed("answer / SIZE + 1", row).play(&secret);
        assert_ruled(&result, Verdict::WrongAnswer, &format!("Alice's move, {reason}"));
    }
}

#[test]
fn a_bad_secret_is_not_the_solutions_fault() {
    for secret in [String::new(), secret((vec![vec![false; 64]; 64], 0, 65))] {
        assert_ruled(&SUBJECT.play(&secret), Verdict::RefereeFailed, "the case is not valid");
    }
}

#[test]
fn stress_shrinks_a_planted_bug_to_one_set_cell() {
    let alice_drops_a_bit = SUBJECT.changed("signature(&grid) ^", "signature(&grid) % 2048 ^");
    let case = alice_drops_a_bit.smallest_failure();
    let (grid, special) = case.trim_end().rsplit_once('\n').unwrap();
    assert_eq!((grid.matches('1').count(), special), (1, "1 1"), "{case}");
}
