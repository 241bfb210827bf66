use crate::scratch::{SUM, Scratch};

/// Replaces the `todo!` whose message starts with some words.
fn fill_in(project: &Scratch, path: &str, words: &str, code: &str) {
    let source = project.read(path);
    let gap = source.lines().find(|line| line.contains(&format!("todo!(\"{words}"))).unwrap();
    project.write(path, &source.replace(gap, code));
}

#[test]
fn each_template_builds_cleanly_and_fails_until_it_is_solved() {
    let project = Scratch::new("templates");
    project.run("new-problem plain").expect(0, &["src/bin/plain.rs", "samples/plain"]);
    for kind in ["brute-force", "checker", "interactor", "run-twice"] {
        let made = project.run(&format!("new-problem {kind} --referee {kind}"));
        made.expect(0, &[&format!("tests/referees/{kind}.rs")]);
    }
    let built = project.cargo("build --bins --examples");
    assert!(!built.expect(0, &[]).text.contains("warning"), "{}", built.text);

    project.write("samples/plain/1.in", "1 5").write("samples/plain/1.out", "5");
    project.write("samples/checker/1.in", "2 5 6");
    project.write("samples/interactor/1.secret", "9 4").write("samples/run-twice/1.secret", "8");
    for (name, gaps) in [
        ("checker", &[("decide", "a.contains(&answer)")][..]),
        ("interactor", &[("reply", "i64::from(x == hidden)")]),
        ("run-twice", &[("check", "Ok(-message)")]),
    ] {
        let path = format!("tests/referees/{name}.rs");
        gaps.iter().for_each(|(words, code)| fill_in(&project, &path, words, code));
    }
    for (name, gaps) in [
        ("plain", &[("solve", "a[0]")][..]),
        ("checker", &[("solve", "a[0]")]),
        ("interactor", &[("solve", "(1..=n).find(|&x| ask(x) == 1).unwrap()")]),
        ("run-twice", &[("make", "secret + 1"), ("find", "-message - 1")]),
    ] {
        project.run(&format!("judge {name}")).expect(1, &["RE", "not yet implemented"]);
        let path = format!("src/bin/{name}.rs");
        gaps.iter().for_each(|(words, code)| fill_in(&project, &path, words, code));
        project.run(&format!("judge {name}")).expect(0, &["1 AC"]);
    }
    project.run("stress checker --cases 20").expect(0, &[]);
    project.run("stress run-twice --cases 20").expect(0, &[]);
    project.run("stress interactor --seed 1").expect(1, &["31 31", "more than 30 queries"]);
}

#[test]
fn nothing_is_overwritten_or_left_half_made() {
    let project = Scratch::new("existing");
    project.add("my-task", SUM).write("tests/referees/taken.rs", "mine");
    project.write("samples/only-samples/1.in", "mine");
    let before = project.snapshot();
    for (arguments, message) in [
        ("my-task", "exists already"),
        ("My_Task", "exists already"),
        ("only-samples", "exists already"),
        ("taken --referee checker", "exists already"),
        ("../outside", "not a valid name"),
        ("задача", "such as `zadacha`"),
        ("nul", "reserved"),
        ("missing --add-referee checker", "no problem is named `missing`"),
    ] {
        project.run(&format!("new-problem {arguments}")).expect(2, &[message]);
        assert!(project.snapshot() == before, "{arguments}");
    }
}
