//! What a problem's link says of its contest.

use crate::Site;

/// A problem's place in a contest. All links to one problem give the same value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// Such as `cf118`, `gym102697` or `abc096`.
    pub contest: String,
    /// Such as `a` or `c1`, in lower case.
    pub letter: String,
}

impl Link {
    /// Knows Codeforces, with its gyms, groups and mirrors, and AtCoder. The title gives the letter
    /// where the link does not: on a page of all problems, and on AtCoder, whose `arc070_d` is F.
    pub fn with_title(url: &str, title: &str) -> Option<Self> {
        let (url, title): (String, String) = (url.trim().to_lowercase(), title.to_lowercase());
        let letter_before = |mark: &str| Some(title.split_once(mark)?.0).filter(|l| is_plain(l, 4));
        let (contest, letter) = match (Site::of_url(&url)?.name, &path_of(&url)[..]) {
            ("codeforces", path) => match path {
                [.., "contest" | "gym", number, "problems"]
                | [.., "contest" | "gym", number, "problem", "0"] => {
                    (codeforces_contest(number)?, letter_before(". ")?)
                }
                [.., "contest" | "gym", number, "problem", letter]
                | ["problemset", "problem" | "gymproblem", number, letter] => {
                    (codeforces_contest(number)?, *letter)
                }
                ["problemsets", "acmsguru", "problem", _, number] => ("sgu".to_owned(), *number),
                _ => return None,
            },
            ("atcoder", ["contests", contest, "tasks", task]) => {
                let contest: String = contest.replace('_', "-");
                // A task that another contest lent has that contest's letter in its link.
                let (owner, own_letter) = task.rsplit_once('_').unwrap_or_default();
                let own_letter = (owner.replace('_', "-") == contest).then_some(own_letter);
                (contest, letter_before(" - ").or(own_letter)?)
            }
            _ => return None,
        };
        (is_plain(&contest, 32) && is_plain(letter, 4))
            .then(|| Self { contest, letter: letter.to_owned() })
    }

    /// How the problem's name starts: `cf118a`, or `gym102697-146` where the two would run together.
    pub fn prefix(&self) -> String {
        let is_digit = |c: char| c.is_ascii_digit();
        let is_clear = self.contest.ends_with(is_digit) && !self.letter.starts_with(is_digit);
        format!("{}{}{}", self.contest, if is_clear { "" } else { "-" }, self.letter)
    }
}

/// The parts of a link's path. The scheme may be left out.
pub fn path_of(url: &str) -> Vec<&str> {
    let url: &str = url.split(['?', '#']).next().unwrap_or_default();
    let address: &str = url.split_once("://").map_or(url, |(_, address)| address);
    address.split('/').skip(1).filter(|part| !part.is_empty()).collect()
}

fn codeforces_contest(number: &str) -> Option<String> {
    const FIRST_GYM: u32 = 100_000;
    let number: u32 = number.parse().ok()?;
    Some(format!("{}{number}", if number < FIRST_GYM { "cf" } else { "gym" }))
}

fn is_plain(text: &str, most: usize) -> bool {
    (1..=most).contains(&text.len())
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

#[cfg(test)]
mod tests {
    use super::Link;

    #[test]
    fn a_link_and_a_title_give_the_contest_and_the_letter() {
        for (address, title, prefix) in [
            ("codeforces.com/contest/118/problem/A", "", "cf118a"),
            ("codeforces.com/problemset/problem/118/A?locale=en", "", "cf118a"),
            ("m1.codeforces.com/contest/118/problem/a/#top", "Mr. X", "cf118a"),
            ("codeforc.es/contest/2168/problem/A1", "", "cf2168a1"),
            ("codeforces.com/contest/1/problems", "B. Spreadsheets", "cf1b"),
            ("codeforces.com/contest/1/problem/0", "A. Theatre Square", "cf1a"),
            ("codeforces.com/problemset/gymProblem/102697/146", "", "gym102697-146"),
            ("codeforces.com/group/AbC/contest/219856/problem/A", "", "gym219856a"),
            ("codeforces.com/problemsets/acmsguru/problem/99999/123", "", "sgu-123"),
            ("atcoder.jp/contests/abc096/tasks/abc096_d", "", "abc096d"),
            ("atcoder.jp/contests/arc070/tasks/arc070_d", "F - HonestOrUnkind", "arc070f"),
            ("atcoder.jp/contests/abc058/tasks/arc071_a", "C - Lent", "abc058c"),
            ("atcoder.jp/contests/cup-final/tasks/cup_final_a", "", "cup-final-a"),
        ] {
            let link = Link::with_title(&format!("https://{address}"), title);
            assert_eq!(link.map(|link| link.prefix()).as_deref(), Some(prefix), "{address}");
        }
    }

    #[test]
    fn a_link_that_names_no_letter_for_sure_gives_nothing() {
        for url in [
            "",
            "https://judge.test/contest/118/problem/A",
            "https://codeforces.com/contest/1/problems",
            "https://codeforces.com/contest/x/problem/A",
            "https://codeforces.com/contest/118/problem/..",
            "https://atcoder.jp/contests/abc058/tasks/arc071_a",
        ] {
            assert_eq!(Link::with_title(url, ""), None, "{url}");
        }
    }
}
