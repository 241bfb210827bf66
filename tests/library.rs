//! The library in small programs. Each one is this test's own binary, started again with an input.

#[path = "library/macros.rs"]
mod macros;

use cf_solutions::{bits, reject, BitGrid, Input, Number};
use libtest_mimic::{Arguments, Trial};
use proconio::source::{once::OnceSource, Source};
use proconio::{input, read_value};
use std::io::{Read, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, thread};

const PANICKED: i32 = 101;
const CHOSEN: &str = "LIBRARY_TEST_PROGRAM";

struct Program {
    name: &'static str,
    main: fn(),
    input: String,
    /// What it must print before it is given the input.
    greeting: &'static str,
    /// What it must print after that.
    output: String,
    status: i32,
    /// All of its standard error, or a part of it after a panic.
    message: &'static str,
}

fn program(name: &'static str, input: &str, main: fn()) -> Program {
    let (input, output) = (input.to_owned(), String::new());
    Program { name, main, input, greeting: "", output, status: 0, message: "" }
}

impl Program {
    fn refusing(self, message: &'static str) -> Self {
        Self { status: 2, message, ..self }
    }

    fn panicking(self, message: &'static str) -> Self {
        Self { status: PANICKED, message, ..self }
    }

    fn printing(self, output: &str) -> Self {
        Self { output: output.to_owned(), ..self }
    }

    fn check(&self) {
        let mut command = Command::new(env::current_exe().unwrap());
        command.env(CHOSEN, self.name).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();

        let (mut stdout, mut bytes) = (child.stdout.take().unwrap(), vec![0; self.greeting.len()]);
        let (sender, greeted) = std::sync::mpsc::channel();
        let rest = thread::spawn(move || {
            stdout.read_exact(&mut bytes).unwrap();
            sender.send(bytes).unwrap();
            std::io::read_to_string(stdout).unwrap()
        });
        assert_eq!(greeted.recv_timeout(Duration::from_secs(60)), Ok(self.greeting.into()));

        child.stdin.take().unwrap().write_all(self.input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        if self.status == PANICKED {
            assert!(stderr.contains(self.message), "{stderr}");
        } else {
            // `debug!` starts with its own line number.
            let place = stderr.strip_prefix("[line ").and_then(|rest| rest.split_once("] "));
            assert_eq!(place.map_or(&*stderr, |(_, rest)| rest).trim_end(), self.message);
        }
        assert_eq!(output.status.code(), Some(self.status));
        let printed = rest.join().unwrap();
        assert!(printed == self.output, "it printed {printed:.200}");
    }
}

fn digit(input: &mut Input) -> usize {
    read_value!(from input, with Number("a digit", 0..=9))
}

fn programs() -> Vec<Program> {
    let speaks_first = program("a_solution_may_speak_first", "1\n", || {
        let mut judge = Input::stdin();
        println!("?");
        assert_eq!(digit(&mut judge), 1);
    });
    vec![
        Program { greeting: "?\n", ..speaks_first },
        program("inputs_made_in_turn_share_one_position", "1\n2 3\n", || {
            input! { from Input::stdin(), a: u8 }
            input! { from Input::stdin(), b: u8 }
            input! { from Input::stdin(), c: u8 }
            assert_eq!([a, b, c], [1, 2, 3]);
        }),
        program("inputs_alive_at_once_share_one_position", "a b\nc\n", || {
            let (mut one, mut other) = (Input::stdin(), Input::stdin());
            assert_eq!([one.next_token(), other.next_token()], [Some("a"), Some("b")]);
            assert!(!other.is_empty());
            assert_eq!(one.next_token(), Some("c"));
            assert!(other.is_empty());
        }),
        program("threads_read_each_word_once", "1 2 3\n4 5\n6 7 8\n", || {
            let read_two =
                |mut input: Input| thread::spawn(move || [digit(&mut input), digit(&mut input)]);
            let threads = [(); 4].map(|()| Input::stdin()).map(read_two);
            let mut digits = threads.map(|thread| thread.join().unwrap()).concat();
            digits.sort_unstable();
            assert_eq!(digits, [1, 2, 3, 4, 5, 6, 7, 8]);
        }),
        program("another_thread_counts_the_lines_on", "1\n\n2 x\n", || {
            let mut input = Input::stdin();
            assert_eq!([digit(&mut input), digit(&mut input)], [1, 2]);
            thread::spawn(|| digit(&mut Input::stdin())).join().unwrap();
        })
        .refusing("line 3: expected a digit from 0 to 9, found \"x\""),
        program("a_thread_blames_the_line_that_it_read", "1\n2\n", || {
            let first = digit(&mut Input::stdin());
            thread::spawn(|| digit(&mut Input::stdin())).join().unwrap();
            reject(format!("{first} is odd"));
        })
        .refusing("line 1: 1 is odd"),
        program("plain_input_names_no_line", "\n10\n", || {
            input! { _n: with Number("a digit", 0..=9) }
        })
        .refusing("expected a digit from 0 to 9, found \"10\""),
        program("another_source_does_not_take_the_place_of_stdin", "1 2\n", || {
            digit(&mut Input::stdin());
            input! { from OnceSource::from("01\n1"), _grid: with BitGrid(2, "01") }
        })
        .refusing("expected 2 cells, found 1"),
    ]
}

/// Layers in which column `c` is first set in layer `c % (count + 1)`, or in none.
fn bits_come_back_as_they_were_packed() {
    for (count, width) in itertools::iproduct!(1..=15, [1, 63, 64, 65, 200]) {
        let firsts: Vec<u8> = (0..width).map(|c: u8| c % (count + 1)).collect();
        let layers: Vec<_> = (0..count).map(|i| bits::pack(&firsts, |first| first <= i)).collect();
        assert_eq!(bits::count_misses(&layers)[..firsts.len()], firsts);
        for (column, &first) in firsts.iter().enumerate() {
            assert_eq!(bits::is_set(&layers[0], column), first == 0);
        }
    }
}

fn main() -> ExitCode {
    let mut programs = programs().into_iter().chain(macros::programs());
    if let Ok(name) = env::var(CHOSEN) {
        (programs.find(|program| program.name == name).unwrap().main)();
        return ExitCode::SUCCESS;
    }
    let mut trials: Vec<Trial> =
        programs.map(|each| trial(each.name, move || each.check())).collect();
    trials.push(trial("bits_come_back_as_they_were_packed", bits_come_back_as_they_were_packed));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}
