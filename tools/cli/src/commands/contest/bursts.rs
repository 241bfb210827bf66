//! Turns changes into saves. The first change to a problem counts at once. If more follow, it is being
//! written in pieces, and counts again only when the writing has stopped.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// Changes that are closer than this belong together.
const BURST: Duration = Duration::from_millis(500);
const QUIET: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Bursts {
    last_changes: BTreeMap<String, Instant>,
    due: BTreeMap<String, Instant>,
    last_save: Option<Instant>,
}

impl Bursts {
    pub fn change(&mut self, problem: String, now: Instant) {
        let last: Option<Instant> = self.last_changes.insert(problem.clone(), now);
        let waits: bool = last.is_some_and(|last| now - last < BURST);
        self.due.insert(problem, if waits { now + QUIET } else { now });
    }

    /// The problems that count as saved now, and whether that is in one burst with the previous ones.
    pub fn take(&mut self, now: Instant) -> (Vec<String>, bool) {
        let due = self.due.iter().filter(|&(_, &time)| time <= now);
        let saved: Vec<String> = due.map(|(problem, _)| problem.clone()).collect();
        self.due.retain(|_, &mut time| time > now);
        let is_same_burst: bool = self.last_save.is_some_and(|last| now - last < BURST);
        if !saved.is_empty() {
            self.last_save = Some(now);
        }
        (saved, is_same_burst)
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.due.values().min().copied()
    }

    /// Once the user has seen a result, whatever comes next is a new save.
    pub fn close(&mut self, problem: &str) {
        self.last_changes.remove(problem);
        self.last_save = None;
    }
}

#[cfg(test)]
mod tests {
    use super::Bursts;
    use std::time::{Duration, Instant};

    #[test]
    fn a_file_in_many_pieces_counts_twice_and_holds_up_no_other() {
        let (mut bursts, start, mut saves) = (Bursts::default(), Instant::now(), Vec::new());
        for ms in (0..5000).step_by(10) {
            let now = start + Duration::from_millis(ms);
            if ms <= 3000 {
                bursts.change("pieces".into(), now);
            }
            if ms == 1000 || ms == 1100 {
                bursts.change(format!("at-{ms}"), now);
            }
            let (saved, is_same_burst) = bursts.take(now);
            saves.extend(saved.into_iter().map(|name| (ms, name, is_same_burst)));
        }
        let expected = [
            (0, "pieces", false),
            (1000, "at-1000", false),
            (1100, "at-1100", true),
            (3250, "pieces", false),
        ];
        assert_eq!(saves, expected.map(|(ms, name, burst)| (ms, name.to_owned(), burst)));
    }
}
