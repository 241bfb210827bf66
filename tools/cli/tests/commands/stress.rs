use crate::running::Running;
use crate::scratch::{SUM, Scratch};

/// The template, with its brute force filled in, for inputs that have no `t`.
pub fn add_brute_force(project: &Scratch, name: &str) {
    project.run(&format!("new-problem {name} --add-referee brute-force")).expect(0, &[]);
    let path = format!("tests/referees/{name}.rs");
    let gap = "todo!(\"write the brute force for {a:?}\")";
    let template = project.read(&path).replace("HAS_T: bool = true", "HAS_T: bool = false");
    project.write(&path, &template.replace(gap, "a.iter().sum::<i64>().to_string()"));
}

#[test]
fn a_failure_is_shrunk_saved_and_repeatable() {
    let project = Scratch::new("hunting");
    project.add("skips", &SUM.replace("a.iter()", "a.iter().filter(|&&x| x != 7)"));
    project.add("in-progress", "fn main() {");
    add_brute_force(&project, "skips");
    project.run("judge skips").expect(0, &["1 AC"]);

    let [first, second] = [(); 2].map(|()| project.run("stress skips --seed 5"));
    first.expect(1, &["seed 5 WA on case", "found: 1 7 line 1: expected `7`, found `0`"]);
    let [first, second] = [&first, &second].map(|ran| ran.text.split_once("saved as").unwrap());
    assert_eq!(first.0.to_owned() + "already ", second.0);
    assert_eq!(project.read("samples/skips/stress-1.in"), "1\n7\n");
    assert_eq!(project.read("samples/skips/stress-1.out"), "7\n");
    project.run("judge skips").expect(1, &["1 AC, 1 WA"]);
}

#[test]
fn a_right_solution_passes_and_nothing_is_saved() {
    let project = Scratch::new("passing");
    project.add("adds", SUM).add("lonely", SUM);
    add_brute_force(&project, "adds");
    let before = project.snapshot();
    project.run("stress adds --cases 25").expect(0, &["passed: 25 cases"]);
    let timed = project.run("stress adds --seconds 0.01");
    let (_, count) = timed.expect(0, &[" ms of 2000 ms"]).text.split_once("passed: ").unwrap();
    assert!(count.split(' ').next().unwrap().parse::<u64>().unwrap() > 0, "{count}");
    project.run("stress adds --cases 0").expect(2, &["--cases"]);
    project.run("stress lonely").expect(2, &["lonely has no referee"]);
    assert!(project.snapshot() == before);
}

#[test]
fn a_referees_failure_saves_nothing() {
    let project = Scratch::new("unready");
    project.add("waiting", SUM).run("new-problem waiting --add-referee brute-force");
    let before = project.snapshot();
    project.run("stress waiting").expect(2, &["FAIL", "the referee failed, not the solution"]);
    assert!(project.snapshot() == before);
}

#[test]
fn a_wrong_brute_force_is_stopped_by_a_sample_and_a_slow_one_is_not() {
    let project = Scratch::new("auditing");
    project.add("audited", SUM);
    add_brute_force(&project, "audited");
    let (path, sum) = ("tests/referees/audited.rs", "a.iter().sum::<i64>().to_string()");
    let right = project.read(path);
    for (old, new, cause) in [
        (sum, "a.len().to_string()", "expected `3`, found `2`"),
        ("HAS_T: bool = false", "HAS_T: bool = true", "it panicked"),
    ] {
        let before = project.write(path, &right.replace(old, new)).snapshot();
        let parts = ["FAIL: the brute force fails samples/audited/1.in", cause];
        project.run("stress audited").expect(2, &parts);
        assert!(project.snapshot() == before);
    }

    project.write("samples/audited/0.in", "1 99").write("samples/audited/0.out", "99");
    let stalls = "while a == [99] { std::hint::black_box(()); }";
    project.write(path, &right.replace(sum, &format!("{stalls} {sum}")));
    project.run("stress audited --cases 5").expect(0, &["too slow", "on 0.in", "passed: 5 cases"]);
    project.write(path, &right.replace(sum, &format!("assert!(a != [99]); {sum}")));
    project.run("stress audited").expect(2, &["fails samples/audited/0.in", "--no-check"]);
    project.run("stress audited --no-check --cases 5").expect(0, &["passed: 5 cases"]);
}

#[test]
fn a_program_that_was_edited_meanwhile_does_not_rule_on_a_limit() {
    let project = Scratch::new("editing");
    let source = "fn main() {
        while !std::path::Path::new(\"go\").exists() { std::thread::sleep(std::time::Duration::from_millis(20)) }
    }";
    project.add("edited", source).write("samples/edited/gen.rs", "fn main() {}");
    project.write("samples/edited/problem.toml", "generator = 'gen.rs'\ntime-limit-ms = 3000000");
    let stress = Running::start(project.command("stress edited --large"));
    stress.until("seed");
    project.write("src/bin/edited.rs", "fn main() { panic!() }").write("go", "");
    assert!(stress.until("worst:").contains("the solution has changed since this run began"));
}

#[test]
fn a_checker_rules_on_the_brute_force() {
    let project = Scratch::new("spelling");
    project.add("spelled", SUM);
    let settings = "generator = 'gen.rs'\nchecker = 'check.rs'\nbrute-force = 'slow.rs'";
    project.write("samples/spelled/problem.toml", settings);
    project.write("samples/spelled/gen.rs", "fn main() { println!(\"1 5\") }");
    project.write("samples/spelled/check.rs", include_str!("../programs/checker.rs"));
    project.write("samples/spelled/slow.rs", &SUM.replace("{}", "{}.0"));
    project.run("stress spelled --cases 2").expect(0, &["passed: 2 cases"]);
    project.write("samples/spelled/slow.rs", &SUM.replace("{}", "{}.5"));
    project.run("stress spelled").expect(2, &["the brute force failed", "saw 3.5"]);
}

#[test]
fn a_hard_version_borrows_the_easy_ones_generator() {
    let project = Scratch::new("borrowing");
    project
        .add("easy", &SUM.replace("println", "assert!(a.iter().all(|x| x.abs() < 99)); println"));
    project.add("hard", &SUM.replace("a.iter()", "a.iter().filter(|&&x| x != 7)"));
    project.write("samples/hard/2.in", "1 99").write("samples/hard/2.out", "99");
    project.run("stress hard --against easy").expect(2, &["hard has no referee or generator"]);
    // Its own brute force is not written yet, and is not asked.
    project.run("new-problem easy --add-referee brute-force").expect(0, &[]);
    let path = "tests/referees/easy.rs";
    project.write(path, &project.read(path).replace("HAS_T: bool = true", "HAS_T: bool = false"));
    let parts = ["with the generator of easy", "found: 1 7 line", "samples/hard/stress-1.in"];
    project.run("stress hard --against easy --seed 5").expect(1, &parts);
}

#[test]
fn large_inputs_also_come_as_many_small_cases() {
    let project = Scratch::new("splitting");
    project.add("split", "fn main() { assert!(proconio::read_value!(usize) < 10_000) }");
    project.run("new-problem split --add-referee brute-force").expect(0, &[]);
    project.run("stress split --large").expect(1, &["RE on case 2"]);
    assert!(project.read("target/stress/split-large.in").starts_with("10000\n20\n"));
}

#[test]
fn large_cases_catch_a_quadratic_solution_that_passes_its_samples() {
    let project = Scratch::new("large");
    let by_pairs = "(0..a.len()).map(|i| std::hint::black_box(&a[..=i]).iter().rfold(0, |x, y| x ^ y) ^ a[..i].iter().fold(0, |x, y| x ^ y))";
    project.add("quadratic", &SUM.replace("a.iter()", by_pairs)).add("linear", SUM);
    project.write("samples/quadratic/problem.toml", "time-limit-ms = 500");
    ["quadratic", "linear"].iter().for_each(|name| add_brute_force(&project, name));
    project.run("judge quadratic").expect(0, &["1 AC"]);
    project.run("stress quadratic --cases 20").expect(0, &[]);

    let saved = "saved as target/stress/quadratic-large.in";
    project.run("stress quadratic --large").expect(1, &["TLE on case 1", saved, "ms of 500 ms"]);
    assert!(project.read("target/stress/quadratic-large.in").starts_with("200000\n"));
    assert_eq!(project.root.join("samples/quadratic").read_dir().unwrap().count(), 3);
    project.run("stress linear --large").expect(0, &["passed: 3 cases", "MB of 256 MB"]);
}

#[test]
fn a_crash_that_a_generator_alone_finds_becomes_a_sample_that_only_has_to_run() {
    let project = Scratch::new("crashing");
    project.add("fragile", &SUM.replace("println", "assert!(!a.is_empty()); println"));
    project.write("samples/fragile/problem.toml", "generator = 'gen.rs'");
    project.write("samples/fragile/gen.rs", "fn main() { println!(\"0\") }");
    project.run("stress fragile").expect(1, &["RE on case 1", "stress-1.in"]);
    project.run("judge fragile").expect(1, &["1 AC, 1 RE"]);
    project.write("src/bin/fragile.rs", SUM).run("judge fragile").expect(0, &["1 AC, 1 ran"]);
}

#[test]
fn a_rebuild_does_not_reach_a_running_stress() {
    let project = Scratch::new("swapping");
    // Each case waits for the file that the test writes after the rebuild.
    let waits = "while !std::path::Path::new(\"go\").exists() { std::thread::sleep(std::time::Duration::from_millis(20)) }";
    project.add("swapped", &SUM.replace("println", &format!("{waits} println")));
    project.write("samples/swapped/problem.toml", "time-limit-ms = 3000000");
    add_brute_force(&project, "swapped");
    let stress = Running::start(project.command("stress swapped --cases 200"));
    stress.until("seed");
    project.write("src/bin/swapped.rs", "fn main() {}").run("judge swapped").expect(1, &["WA"]);
    project.write("go", "");
    assert!(stress.until("worst:").contains("passed: 200 cases"));
}

/// A problem whose input is a number, and whose answer is the same. The solution is wrong from 600 on.
/// Under 500 it waits until there is a file `go`.
fn shrinkable(name: &str, generator: &str) -> Scratch {
    let project = Scratch::new(&format!("{name}-project"));
    let source = "fn main() {
        proconio::input! { n: u64 }
        while n < 500 && !std::path::Path::new(\"go\").exists() {
            std::fs::write(\"waiting\", \"\").unwrap();
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        println!(\"{}\", n.min(599));
    }";
    project.write(&format!("src/bin/{name}.rs"), source);
    project.write(&format!("samples/{name}/problem.toml"), "time-limit-ms = 3000000");
    project.run(&format!("new-problem {name} --add-referee brute-force")).expect(0, &[]);
    let referee = format!(
        "fn main() {{ cf_judge::Referee::new().generator(generate).brute_force(str::to_owned).run() }}
         fn generate(random: &mut cf_judge::Random) -> String {{ {generator}.to_string() }}"
    );
    project.write(&format!("tests/referees/{name}.rs"), &referee);
    project
}

#[test]
fn shrinking_says_when_its_budget_runs_out() {
    // Each of the draws takes some 60 attempts, and hardly any change of one still fails.
    let generator = "use std::hash::{DefaultHasher, Hasher};
        let mut hasher = DefaultHasher::new();
        (0..500).for_each(|_| hasher.write_u64(random.int(0..=u64::MAX)));
        (if hasher.finish() % 200 == 0 { 700 } else { 500 })";
    let ran = shrinkable("tiring", generator).run("stress tiring --seed 1 --cases 100000");
    ran.expect(1, &["shrinking ran out of its budget", "saved as samples/tiring/stress-1.in"]);
}

/// Its first case is 900. Shrinking finds 700, and then waits on 100.
fn stuck_in_shrinking(name: &str) -> (Scratch, Running) {
    let generator = "let draws = [(); 2].map(|()| random.int(0..=u64::MAX));
        (match draws { [0, 0] => 100, [0, _] => 700, _ => 900 })";
    let project = shrinkable(name, generator);
    let mut command = project.command(&format!("stress {name}"));
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(not(unix))]
    let _ = &mut command;
    let stress = Running::start(command);
    stress.until("WA on case 1");
    assert!((0..60_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        project.root.join("waiting").exists()
    }));
    (project, stress)
}

#[test]
fn a_kill_while_shrinking_leaves_the_smallest_case_so_far() {
    let (project, stress) = stuck_in_shrinking("killed");
    drop(stress);
    assert_eq!(project.read("samples/killed/stress-1.in"), "700\n");
    assert_eq!(project.read("samples/killed/stress-1.out"), "700\n");
    assert_eq!(project.root.join("samples/killed").read_dir().unwrap().count(), 3);
}

#[test]
#[cfg(unix)]
fn ctrl_c_while_shrinking_shows_the_smallest_case_so_far() {
    let (project, mut stress) = stuck_in_shrinking("stopped");
    // SAFETY: takes no pointers. A terminal signals the whole group too.
    unsafe { libc::kill(-(stress.process.id() as i32), libc::SIGINT) };
    project.write("go", "");
    assert!(stress.until("worst:").contains("saved as samples/stopped/stress-1.in"));
    assert_eq!(stress.process.wait().unwrap().code(), Some(1));
    project.run("judge stopped stress-1").expect(1, &["WA", "expected `700`"]);
}
