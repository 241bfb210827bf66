//! The links that the extension knows. For any other it would click Submit on the wrong page.

use cf_project::{Site, text};

const HOME: &str = "https://codeforces.com/";

pub enum Target {
    Extension(Pages),
    ByHand { page: Option<String> },
}

/// A problem's two pages on codeforces.com.
pub struct Pages {
    pub problem: String,
    pub submit: String,
}

impl Target {
    pub fn of(url: Option<&str>, site: &Site) -> Self {
        let url: Option<&str> = url.map(str::trim).filter(|url| !url.is_empty());
        match url.filter(|_| site == Site::codeforces()).and_then(Pages::parse) {
            Some(pages) => Self::Extension(pages),
            None => Self::ByHand { page: url.map(text::visible) },
        }
    }
}

impl Pages {
    fn parse(url: &str) -> Option<Self> {
        Site::of_url(url).filter(|site| *site == Site::codeforces())?;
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
    let pages = |url: &str, judge| match Target::of(Some(url), Site::named(judge).unwrap()) {
        Target::Extension(pages) => format!("{} {}", pages.problem, pages.submit),
        Target::ByHand { page } => page.unwrap(),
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
        assert_eq!(pages(&url, "codeforces"), format!("{HOME}{folder}/C1 {HOME}{submit}"));
        assert_eq!(pages(&url, "atcoder"), url);
    }
    for path in ["9", "9/problems", "9/problem/0", "9/problem/..", "x/problem/A"] {
        let url = format!("https://codeforces.com/contest/{path}");
        assert_eq!(pages(&url, "codeforces"), url);
    }
    assert_eq!(pages("\x1b.test/gym/9/problem/A", "codeforces"), r"\u{1b}.test/gym/9/problem/A");
}
