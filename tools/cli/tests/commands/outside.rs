//! Outside programs in the four roles.

use crate::scratch::{Ran, SUM, Scratch};

const CHECKER: &str = include_str!("../programs/checker.rs");
const INTERACTOR: &str = include_str!("../programs/interactor.rs");
const PLAYER: &str = include_str!("../programs/player.rs");

#[test]
fn a_checker_rules_in_both_conventions() {
    let project = Scratch::new("checking");
    project.add("checked", "fn main() { println!(\"3.0\") }");
    project.write("samples/checked/a b; $x/-c.rs", CHECKER);
    for (case, input, answer) in
        [("2", "0", "4"), ("3", "crash", "3"), ("4", "odd", "3"), ("5", "flood", "3")]
    {
        project.write(&format!("samples/checked/{case}.in"), input);
        project.write(&format!("samples/checked/{case}.ans"), answer);
    }
    for convention in ["testlib", "kattis"] {
        let settings = format!("checker = 'a b; $x/-c.rs'\nconvention = '{convention}'");
        project.write("samples/checked/problem.toml", &settings);
        let blame = "the checker failed, not the solution";
        let parts = [
            "MB saw 3.0 checked/2.in WA",
            "message: saw 3.0",
            blame,
            "status 9",
            "output limit",
            "1 AC, 1 WA, 3 FAIL",
        ];
        project.run("judge checked").expect(2, &parts);
    }
    project.write("free.txt", "0").run("judge checked free.txt").expect(0, &["ran", "output: 3.0"]);
    project.run("bundle checked").expect(1, &["WA"]);

    project.write("samples/checked/a b; $x/-c.rs", &CHECKER.replace("saw", "has seen"));
    project.run("judge checked 1").expect(0, &["has seen 3.0"]);
    project.write("samples/checked/a b; $x/-c.rs", "fn main() {");
    project.run("judge checked").expect(2, &["FAIL", "it does not compile"]);
}

#[test]
fn validator_args_follow_the_usual_ones_as_whole_words() {
    let project = Scratch::new("arguing");
    let checker = "fn main() {
        eprintln!(\"{:?}\", std::env::args().skip(4).collect::<Vec<_>>());
        std::process::exit(if std::env::args().nth(3).unwrap().ends_with(\".txt\") { 0 } else { 42 });
    }";
    project.add("argued", SUM).write("samples/argued/check.rs", checker);
    for convention in ["testlib", "kattis"] {
        let settings = format!(
            "checker = 'check.rs'\nconvention = '{convention}'\n\
             validator-args = ['case_sensitive', 'a b; $HOME', '']"
        );
        project.write("samples/argued/problem.toml", &settings);
        project.run("judge argued").expect(0, &[r#"["case_sensitive", "a b; $HOME", ""]"#]);
    }
}

/// It gives the status and the message that its input holds, in the way that `testlib.h` does.
const TESTLIB: &str = r#"fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let input = std::fs::read_to_string(&arguments[1]).unwrap();
    let [_, status, outcome, message] = input.trim().split(';').collect::<Vec<_>>()[..] else { panic!() };
    match arguments.get(4) {
        Some(report) => {
            std::fs::write(report, message).unwrap();
            eprintln!("See file to check exit message");
        }
        None => eprintln!("{outcome} {message}\nbye"),
    }
    std::process::exit(status.parse().unwrap());
}"#;

#[test]
fn partial_points_are_shown_and_are_no_verdict() {
    let project = Scratch::new("scoring");
    project.add("scored", "fn main() {}").write("samples/scored/check.rs", TESTLIB);
    for role in ["checker", "interactor"] {
        project.write("samples/scored/problem.toml", &format!("{role} = 'check.rs'"));
        let with = |input: &str| project.write("samples/scored/1.in", input).run("judge scored");
        for (input, shown) in
            [(";7;points;37", "points 37"), (";5;partially correct (5);so-so", "(5)")]
        {
            assert!(!with(input).expect(0, &["1.in ran", shown, "1 ran"]).text.contains("AC"));
        }
        with(";7;points;0").expect(1, &["WA"]);
        with(";0;ok;fine").expect(0, &["1 AC"]);
    }

    let validator = "fn main() {
        let arguments: Vec<String> = std::env::args().collect();
        let input = std::fs::read_to_string(&arguments[1]).unwrap();
        let (file, score) = input.split_once(' ').unwrap();
        std::fs::write(arguments[3].clone() + file, score).unwrap();
        std::process::exit(42);
    }";
    project.write("samples/scored/check.rs", validator);
    project.write("samples/scored/problem.toml", "checker = 'check.rs'\nconvention = 'kattis'");
    for (input, shown) in [
        ("score.txt 37", ["1 ran", "points 37"]),
        ("score_multiplier.txt 0.5", ["1 ran", "0.5 of the points"]),
        ("score_multiplier.txt 1.0", ["1 AC", "passed"]),
    ] {
        project.write("samples/scored/1.in", input).run("judge scored").expect(0, &shown);
    }
}

#[test]
fn a_message_that_testlib_writes_to_its_fourth_argument_is_shown() {
    let project = Scratch::new("reporting");
    project.add("reported", "fn main() {}").write("samples/reported/check.rs", TESTLIB);
    project.write(
        "samples/reported/problem.toml",
        "checker = 'check.rs'\nvalidator-args = ['strict']",
    );
    for (input, status, shown) in [
        (";1;wrong answer;too small", 1, ["WA", "too small"]),
        (";0;ok;3 numbers", 0, ["1 AC", "3 numbers"]),
        (";7;points;37 nearly", 0, ["1 ran", "points 37 nearly"]),
    ] {
        let before = project.write("samples/reported/1.in", input).snapshot();
        project.run("judge reported").expect(status, &shown);
        assert!(project.snapshot() == before);
    }
}

#[test]
fn a_profile_that_aborts_on_a_panic_does_not_break_a_rust_program() {
    let project = Scratch::new("aborting");
    let manifest = project
        .read("Cargo.toml")
        .replace("[profile.release]", "[profile.release]\npanic = 'abort'");
    project
        .write("Cargo.toml", &manifest)
        .write("src/lib.rs", "pub fn fine() { eprintln!(\"fine\") }");
    project.add("aborted", SUM).write("samples/aborted/problem.toml", "checker = 'check.rs'");
    project.write("samples/aborted/check.rs", "fn main() { aborting::fine() }");
    project.run("judge aborted").expect(0, &["fine", "1 AC"]);
}

#[test]
#[ignore = "needs git"]
fn a_rust_program_uses_a_crate_from_a_repository_of_its_own_name() {
    let project = Scratch::new("fetching");
    let manifest = "[package]\nname = 'fetched'\nversion = '0.1.0-alpha'\nedition = '2021'";
    project.write("fetched/Cargo.toml", manifest);
    project.write("fetched/src/lib.rs", "pub fn fine() { eprintln!(\"fine\") }");
    let repository = project.root.join("fetched");
    for step in ["init", "add .", "-c user.name=a -c user.email=a@a.test commit -m a"] {
        let mut git = std::process::Command::new("git");
        assert!(
            git.current_dir(&repository).args(step.split(' ')).output().unwrap().status.success()
        );
    }
    let url = format!("file:///{}", repository.to_str().unwrap().trim_start_matches('/'));
    let package = "[package]\nname = 'fetching'\nedition = '2021'\n[workspace]";
    project.write("Cargo.toml", &format!("{package}\n[dependencies]\nfetched.git = {url:?}"));
    project.add("by-git", "fn main() {}");
    project.write("samples/by-git/problem.toml", "checker = 'check.rs'");
    project.write("samples/by-git/check.rs", "fn main() { fetched::fine() }");
    let mut judge = project.command("judge by-git");
    let ran = judge.env("CARGO_HOME", project.root.join("home")).output().unwrap();
    crate::scratch::Ran::from(ran).expect(0, &["fine", "1 AC"]);
}

#[test]
fn endless_queries_to_a_slow_interactor_are_the_solutions_fault() {
    let project = Scratch::new("lagging");
    let interactor = "fn main() {
        for _ in std::io::stdin().lines() {
            std::thread::sleep(std::time::Duration::from_millis(1));
            println!(\"0\");
        }
    }";
    project.write("samples/lagged/talk.rs", interactor).write("samples/lagged/1.secret", "1");
    project.write("samples/lagged/problem.toml", "interactor = 'talk.rs'\ntime-limit-ms = 300");
    for body in ["", "std::io::stdin().read_line(&mut String::new()).unwrap();"] {
        project.write(
            "src/bin/lagged.rs",
            &format!("fn main() {{ loop {{ println!(\"? 1\"); {body} }} }}"),
        );
        project.run("judge lagged").expect(1, &["1 TLE"]);
    }
}

#[test]
fn an_interactor_that_waits_long_for_the_solutions_end_does_not_hang() {
    let project = Scratch::new("lingering");
    // Longer than an interactor's own time.
    let solution = "fn main() { std::thread::sleep(std::time::Duration::from_secs(11)) }";
    project.write("src/bin/late.rs", solution).write("samples/late/1.secret", "1");
    project.write("samples/late/talk.rs", "fn main() { std::io::stdin().lines().count(); }");
    project.write("samples/late/problem.toml", "interactor = 'talk.rs'\ntime-limit-ms = 600000");
    project.run("judge late").expect(0, &["1 AC"]);
}

#[test]
#[ignore = "needs a C compiler"]
fn a_c_program_is_built_as_c() {
    let project = Scratch::new("plain-c");
    // It is not C++: a keyword is a name, and a `void *` is not cast.
    let checker = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
        int main(int count, char **words) {
            double *new = malloc(sizeof *new);
            return fscanf(fopen(words[2], \"r\"), \"%lf\", new) != 1 || pow(*new, count) != 81;
        }";
    project.add("sea", SUM).write("samples/sea/problem.toml", "checker = 'check.c'");
    project.write("samples/sea/check.c", checker).write("samples/sea/2.in", "1 4");
    project.write("samples/sea/2.out", "4").run("judge sea").expect(1, &["1 AC, 1 WA"]);
}

#[test]
fn an_interactor_gives_each_fault_to_its_owner() {
    let project = Scratch::new("interacting");
    project.write("src/bin/player.rs", PLAYER).write("samples/player/play.rs", INTERACTOR);
    let play = |settings: &str, input: &str| {
        // Only the cases in which both sides wait need a limit to end them.
        let ms = if matches!(input, "wait" | "interactor-hangs") { 300 } else { 60_000 };
        let settings = format!("interactor = 'play.rs'\ntime-limit-ms = {ms}\n{settings}");
        project.write("samples/player/problem.toml", &settings);
        project.write("samples/player/1.secret", input).run("judge player -v")
    };
    for (input, status, parts) in [
        ("double 4", 0, &["AC", "referee: double 4 solution: 8"][..]),
        ("nothing", 1, &["WA", "`` is no number"]),
        ("nonsense-then-crash", 1, &["WA", "`nonsense` is no number"]),
        ("crash-in-mid-line", 1, &["RE", "solution: - (with no line end)"]),
        ("right-then-crash", 1, &["RE", "status 3"]),
        ("wait", 1, &["ILE", "flush"]),
        ("interactor-crashes", 2, &["FAIL", "the interactor failed"]),
        ("interactor-hangs", 2, &["FAIL", "it hangs"]),
    ] {
        play("", input).expect(status, parts);
    }

    let (twice, kattis) = ("double 4\ndouble", "convention = 'kattis'");
    let both_runs =
        ["solution: 8 judge: (starts the solution again) referee: double 8 solution: 16"];
    play(&format!("{kattis}\nruns = 2"), twice).expect(0, &both_runs);
    play(kattis, twice).expect(2, &["FAIL", "set `runs = 2`"]);
    project.write("samples/player/check.rs", CHECKER).write("samples/player/1.ans", "16");
    play("runs = 2\nchecker = 'check.rs'", twice).expect(0, &both_runs);
    play("checker = 'check.rs'", "double 4").expect(1, &["WA", "saw 8"]);
}

#[test]
fn outside_programs_mix_with_a_referee() {
    let project = Scratch::new("mixing");
    project.add("mixed", &SUM.replace("a.iter()", "a.iter().take(2)")).add("mixed-slow", SUM);
    project.write("src/lib.rs", "pub fn ones(n: u64) -> String { \" 1\".repeat(n as usize) }");
    let generator = "fn main() {
        let seed: i32 = std::env::args().nth(1).unwrap().parse().unwrap();
        let n = itertools::max([1, seed as u64 % 9]).unwrap();
        println!(\"{n}{}\", mixing::ones(n));
    }";
    project.write("samples/mixed/gen.rs", generator);
    project.write("samples/mixed/problem.toml", "generator = 'gen.rs'");
    project
        .run("stress mixed --cases 9")
        .expect(0, &["passed: 9 cases", "crashes and limits only"]);

    let smallest = ["found: 3 1 1 1 line 1: expected `3`, found `2`", "worst: "];
    project.run("stress mixed --against mixed-s --seed 1").expect(1, &smallest);
    project
        .write("slow.rs", SUM)
        .run("stress mixed --against slow.rs --seed 2")
        .expect(1, &smallest);
    crate::stress::add_brute_force(&project, "mixed");
    project.run("stress mixed --seed 3").expect(1, &smallest).expect(1, &["already saved as"]);
    project.write("slow.rs", "fn main() { panic!(\"planted\") }");
    project.run("stress mixed --against slow.rs").expect(2, &["the brute force failed", "planted"]);
}

#[test]
fn a_missing_program_or_tool_is_named() {
    let project = Scratch::new("missing");
    project.add("lacking", SUM);
    for (file, variable, message) in [
        ("c.py", "PYTHON", "install Python 3"),
        ("c.cpp", "CXX", "install a C++ compiler"),
        ("c.c", "CC", "install a C compiler"),
        ("c.java", "NONE", "is not a .rs, .c, .cpp, .cc or .py file"),
    ] {
        project.write("samples/lacking/problem.toml", &format!("checker = '{file}'"));
        project.run("judge lacking").expect(2, &["the checker: there is no file"]);
        project.write(&format!("samples/lacking/{file}"), "");
        let output = project.command("judge lacking").env(variable, "no-such-tool").output();
        Ran::from(output.unwrap()).expect(2, &[message]);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_python_crash_is_no_wrong_answer() {
    let project = Scratch::new("python");
    project.add("snake", SUM).write("samples/snake/problem.toml", "checker = 'check.py'");
    for (script, status, verdict) in [
        ("import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())", 0, "AC"),
        ("import sys\nsys.exit('too small')", 1, "too small"),
        ("1 / 0", 2, "ZeroDivisionError"),
        ("def", 2, "SyntaxError"),
    ] {
        project
            .write("samples/snake/check.py", script)
            .run("judge snake")
            .expect(status, &[verdict]);
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_cpp_program_is_built_again_only_when_it_or_its_header_changes() {
    let project = Scratch::new("cpp");
    project.add("plus", SUM).write("samples/plus/problem.toml", "checker = 'my check.cc'");
    let program = "#include <filesystem>\n#include <iostream>\n#include <my rule.h>\n\
        int main(int, char **words) {
            std::cerr << \"built at \" << (long long) std::filesystem::last_write_time(words[0]).time_since_epoch().count();
            return STATUS;
        }";
    project.write("samples/plus/my check.cc", program);
    project.write("samples/plus/my rule.h", "#define STATUS 0");
    let built_at = || {
        let ran = project.run("judge plus");
        let (_, time) = ran.expect(0, &[]).stdout.split_once("built at ").unwrap();
        time.lines().next().unwrap().parse::<i64>().unwrap()
    };
    assert_eq!(built_at(), built_at());
    project
        .write("samples/plus/my rule.h", "#define STATUS 2")
        .run("judge plus")
        .expect(1, &["WA"]);
}
