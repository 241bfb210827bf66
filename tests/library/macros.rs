//! Programs that read and print with the macros of `stdio`.

use crate::{program, Program};
use cf_solutions::stdio::{debug, input, is_stdin_empty, print, println, read_value};
use cf_solutions::{Input, Number};
use itertools::Itertools;
use proconio::marker::{Chars, Usize1};
use proconio::source::once::OnceSource;
use std::hint::black_box;
use std::process::exit;
use std::{fmt, thread};

pub fn programs() -> Vec<Program> {
    [reading(), printing(), ending(), debugging()].into_iter().flatten().collect()
}

fn reading() -> Vec<Program> {
    let numbers = format!("2000000\n{}", "1000000000 ".repeat(2_000_000));
    vec![
        program("input_has_all_of_proconios_syntax", "2 ab\n1 2\n3 4\n1 9 7 5 6", || {
            input! { mut n: usize, s: Chars, edges: [(Usize1, i8); n], jagged: [u8] }
            input! { digit: with Number("a digit", 0..=9), }
            input! { from: u8, to: u8 }
            input! { from OnceSource::from("8"), other: u8 }
            n += read_value!(from OnceSource::from("8"), usize);
            print!("{n} {s:?} {edges:?} {jagged:?} {digit} {from} {to} {other}");
        })
        .printing("10 ['a', 'b'] [(0, 2), (2, 4)] [9] 7 5 6 8"),
        program("the_macros_share_their_position_with_input", "1 2\n3\n\n4 x\n", || {
            input! { a: u8 }
            input! { from Input::stdin(), b: u8 }
            let rest = thread::spawn(|| read_value!([u8; 2])).join().unwrap();
            println!("{a} {b} {rest:?}");
            crate::digit(&mut Input::stdin());
        })
        .printing("1 2 [3, 4]\n")
        .refusing("line 4: expected a digit from 0 to 9, found \"x\""),
        program("any_blank_parts_words", "\u{FEFF}é\u{A0}b\r\n\t\u{B}c \r\n\r\n", || {
            while !is_stdin_empty() {
                print!("<{}>", read_value!(String));
            }
        })
        .printing("<é><b><c>"),
        program("the_macros_take_a_line_of_over_16_mb", &numbers, || {
            println!("{}", read_value!([u64]).iter().sum::<u64>());
        })
        .printing("2000000000000000\n"),
        program("no_word_is_cut_where_a_buffer_ends", &"12 яя\r\n".repeat(50_000), || {
            assert!(read_value!([(u8, String); 50_000]).iter().all(|x| (x.0, &*x.1) == (12, "яя")));
            assert!(is_stdin_empty());
        }),
        program("no_word_is_cut_in_a_long_line", &uneven_words().join(" "), || {
            assert!(uneven_words().all(|word| word == read_value!(String)));
            assert!(is_stdin_empty());
        }),
        program("too_little_input_is_a_panic", "1", || print!("{:?}", read_value!((u8, u8))))
            .panicking("end of input"),
        #[cfg(feature = "local")]
        program("a_read_inside_input_is_named_and_does_not_hang", "", || {
            input! { _a: [u8; read_value!(usize)] }
        })
        .panicking("cannot read inside `input!`"),
    ]
}

fn uneven_words() -> impl Iterator<Item = String> {
    (0..30_000).map(|i| format!("{i}{}", uneven_line(i)))
}

struct Talkative;

impl fmt::Display for Talkative {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        print!("<{}>", read_value!(u8));
        f.write_str("value")
    }
}

fn uneven_line(i: usize) -> String {
    "é".repeat(if i % 1000 == 999 { 100_000 } else { i % 7 })
}

fn printing() -> Vec<Program> {
    let asks = |name, main| Program { greeting: "? 1", ..program(name, "5\n", main) }.printing("5");
    vec![
        asks("a_query_is_written_before_its_reply_is_read", || {
            print!("? 1");
            print!("{}", read_value!(u8));
        }),
        asks("a_query_is_written_before_another_thread_reads", || {
            print!("? 1");
            print!("{}", thread::spawn(|| crate::digit(&mut Input::stdin())).join().unwrap());
        }),
        program("an_argument_may_print_and_read", "1 2", || {
            let inner = || {
                println!("inner");
                read_value!(u8)
            };
            println!("{} {Talkative}", inner());
            println!();
        })
        .printing("inner\n1 <2>value\n\n"),
        program("long_and_empty_texts_come_out_whole", "", || {
            print!("");
            (0..30_000).for_each(|i| println!("{i} {}", uneven_line(i)));
        })
        .printing(&(0..30_000).map(|i| format!("{i} {}\n", uneven_line(i))).join("")),
        program("threads_that_take_turns_print_in_order", "", || {
            for i in 0..3 {
                print!("{i}");
                let big = thread::Builder::new().stack_size(64 << 20);
                big.spawn(|| print!("t")).unwrap().join().unwrap();
            }
            print!(".");
        })
        .printing("0t1t2t."),
        program("threads_that_print_at_once_keep_their_lines_whole", "", || {
            let work =
                || (0..50_000).for_each(|_| println!("{} {}", black_box(12), black_box('a')));
            thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(work)));
            println!("end");
        })
        .printing(&("12 a\n".repeat(200_000) + "end\n")),
    ]
}

fn ending() -> Vec<Program> {
    let exits = |name, main| Program { status: 3, ..program(name, "", main) }.printing("a\nb");
    vec![
        exits("exit_writes_the_output", || {
            print!("a\nb");
            exit(3);
        }),
        exits("exit_in_a_thread_that_never_printed_writes_the_output", || {
            print!("a\nb");
            thread::spawn(|| exit(3)).join().unwrap();
        }),
        exits("exit_writes_what_a_running_thread_printed", || {
            let (sender, printed) = std::sync::mpsc::channel();
            thread::spawn(move || {
                print!("a\nb");
                sender.send(()).unwrap();
                loop {
                    thread::park();
                }
            });
            printed.recv().unwrap();
            exit(3);
        }),
        program("output_outlives_its_thread", "", || thread::spawn(|| print!("a")).join().unwrap())
            .printing("a"),
        program("a_panic_writes_the_output", "", || {
            print!("a");
            panic!("late");
        })
        .printing("a")
        .panicking("late"),
    ]
}

fn debugging() -> Vec<Program> {
    let shows = program("debug_shows_names_and_values", "", || {
        let (a, name) = (vec![1, 2, 3], "x");
        debug!(a, a[1..], name.len() + 1,);
        drop(a);
    });
    let shown = "a = [1, 2, 3], a[1..] = [2, 3], name.len() + 1 = 2";
    vec![
        Program { message: if cfg!(feature = "local") { shown } else { "" }, ..shows },
        #[cfg(feature = "local")]
        program("debug_must_not_read", "", || debug!(read_value!(u8))).panicking("must not read"),
        #[cfg(feature = "local")]
        program("debug_must_not_print", "", || debug!(print!("a"))).panicking("must not print"),
        #[cfg(not(feature = "local"))]
        program("a_paste_evaluates_nothing_in_debug", "", || debug!(None::<u8>.unwrap())),
    ]
}
