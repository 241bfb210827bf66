//! The links that the extension knows. For any other it would click Submit on the wrong page.

use cf_project::Site;

const HOME: &str = "https://codeforces.com/";

/// A problem's two pages on codeforces.com.
pub struct Pages {
    pub problem: String,
    pub submit: String,
}

impl Pages {
    /// There are none unless the link is to Codeforces, and the paste is made for it.
    pub fn of(url: &str, judge: &Site) -> Option<Self> {
        Site::of_url(url).filter(|&site| site == Site::codeforces() && site == judge)?;
        let parts: Vec<&str> = cf_project::path_of(url);
        let (letter, path) = parts.split_last()?;
        let (letter, folder): (String, String) = (letter.to_uppercase(), path.join("/"));
        let (number, submit): (&str, String) = match *path {
            ["contest" | "gym", number, "problem"]
            | ["group", _, "contest", number, "problem"]
            | ["edu", "course", _, "lesson", _, _, "practice", "contest", number, "problem"] => {
                (number, format!("{}submit", folder.strip_suffix("problem")?))
            }
            ["problemset", "gymProblem", number] => (number, format!("gym/{number}/submit")),
            ["problemset", "problem", number] | ["problemsets", "acmsguru", "problem", number] => {
                (number, format!("{}/{letter}", folder.replace("/problem/", "/submit/")))
            }
            _ => return None,
        };
        let is_plain: bool = parts.concat().chars().all(|c| c.is_ascii_alphanumeric());
        // Codeforces takes `0` for a contest's first problem, but its submit form does not.
        (is_plain && number.chars().all(|c| c.is_ascii_digit()) && letter != "0").then(|| Self {
            problem: format!("{HOME}{folder}/{letter}"),
            submit: format!("{HOME}{submit}"),
        })
    }
}

#[test]
fn only_a_link_that_the_extension_knows_is_offered() {
    let pages = |url: &str, judge| {
        let pages = Pages::of(url, Site::named(judge).unwrap());
        pages.map(|pages| format!("{} {}", pages.problem, pages.submit))
    };
    let edu = "edu/course/2/lesson/4/1/practice/contest/9";
    for (folder, submit) in [
        ("contest/9/problem", "contest/9/submit"),
        ("gym/9/problem", "gym/9/submit"),
        ("group/Ab/contest/9/problem", "group/Ab/contest/9/submit"),
        (&format!("{edu}/problem"), &format!("{edu}/submit")),
        ("problemset/gymProblem/9", "gym/9/submit"),
        ("problemset/problem/9", "problemset/submit/9/C1"),
        ("problemsets/acmsguru/problem/9", "problemsets/acmsguru/submit/9/C1"),
    ] {
        let url = format!("http://m1.codeforces.net/{folder}/c1/?locale=ru");
        assert_eq!(pages(&url, "codeforces").unwrap(), format!("{HOME}{folder}/C1 {HOME}{submit}"));
        assert_eq!(pages(&url, "atcoder"), None);
    }
    for path in ["9", "9/problems", "9/problem/0", "9/problem/..", "x/problem/A"] {
        let url = format!("https://codeforces.com/contest/{path}");
        assert_eq!(pages(&url, "codeforces"), None);
    }
    assert_eq!(pages("judge.test/gym/9/problem/A", "codeforces"), None);
}
