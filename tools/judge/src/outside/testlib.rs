//! The three ways in which `testlib.h` gives points in place of a verdict.

const POINTS_STATUS: i32 = 7;
/// `_pc(n)` ends with status `n`, or with `50 + n` if it was built for Testsys. Without the message,
/// that would pass for another verdict.
const PARTIAL_BASES: [i32; 2] = [0, 50];

/// Whether the output scores above zero, and the line that says so, if points were given.
pub fn points(status: i32, stderr: &str) -> Option<(bool, &str)> {
    stderr.lines().rev().find_map(|line| Some((scores(status, line)?, line)))
}

fn scores(status: i32, line: &str) -> Option<bool> {
    if let Some(rest) = line.strip_prefix("partially correct (") {
        let points: i32 = rest.split_once(')')?.0.parse().ok()?;
        // Unix keeps only the lowest byte of a status.
        let fits = |base: &i32| base.wrapping_add(points) as u8 == status as u8;
        return PARTIAL_BASES.iter().any(fits).then_some(points > 0);
    }
    let word: &str =
        line.strip_prefix("points ").filter(|_| status == POINTS_STATUS)?.split(' ').next()?;
    match word.strip_prefix("points_info=") {
        // `quitpi` takes any word. One that is no number is a label for an output that was not rejected.
        Some(info) => Some(info.parse().ok().is_none_or(|points: f64| points > 0.0)),
        None => word.parse().ok().map(|points: f64| points > 0.0),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn points_are_read_from_the_message_that_fits_the_status() {
        for (status, stderr, scores) in [
            (0, "partially correct (0) none\n", Some(false)),
            (50, "partially correct (0) none\r\n", Some(false)),
            (1, "debug\npartially correct (1) some\n", Some(true)),
            (3, "partially correct (3) \n", Some(true)),
            (0, "partially correct (256) many\n", Some(true)),
            (1, "partially correct (2) of 5, so no\n", None),
            (1, "wrong answer partially correct (1)\n", None),
            (0, "ok 3 numbers\n", None),
            (7, "points 0.0 none\n", Some(false)),
            (7, "points 12.5\r\n", Some(true)),
            (1, "points 3 and 4 coincide\n", None),
            (7, "points points_info=0 none\n", Some(false)),
            (7, "points points_info=0.5\n", Some(true)),
            (7, "points points_info=subtask-2 fine\n", Some(true)),
        ] {
            assert_eq!(
                super::points(status, stderr).map(|found| found.0),
                scores,
                "{status} {stderr}"
            );
        }
    }
}
