//! The referee's side: answers the judge's requests.

use super::{REPLY_MARK, Referee, Request, Roles, guard};
use crate::text::{self, ending_in_newline};
use crate::{Case, Fault, Program, Random, Report, Ruling, play};
use serde::Serialize;
use std::io::{self, IsTerminal, Write};
use std::process::exit;
use std::sync::mpsc;
use std::thread;

/// A brute force may recurse as deeply as a solution.
const STACK_BYTES: usize = 256 << 20;

impl Referee {
    /// Serves the judge until it goes away.
    pub fn run(self) -> ! {
        if io::stdin().is_terminal() {
            eprintln!("This is a referee. `cargo test`, `cargo judge` and `cargo stress` run it.");
            exit(2);
        }
        guard::record_panics();
        let (sender, requests) = mpsc::channel();
        // Always reading, so that the judge's end is noticed in the middle of a case too.
        thread::spawn(move || {
            let _ =
                io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
            exit(0)
        });
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            for line in requests {
                if let Err(fault) =
                    guard::on_the_clock(|| guard::catch_panic(|| self.answer(&line))).flatten()
                {
                    reply(Err::<(), Fault>(fault));
                }
            }
        });
        reply(Err::<(), Fault>(
            worker.map_or_else(Fault::of_referee, |_| guard::wait_for_overrun()),
        ));
        exit(1)
    }

    fn answer(&self, line: &str) -> Ruling {
        match serde_json::from_str(line).map_err(Fault::of_referee)? {
            Request::Describe => reply(Ok(Roles {
                generator: self.generator.is_some(),
                brute_force: self.brute_force.is_some(),
                checker: self.checker.is_some(),
                interactor: self.interactor.is_some(),
            })),
            Request::Judge(program, case) => reply(self.judge(&program, &case)),
            Request::Generate { seed, choices } => {
                let mut random = Random::replaying(seed, choices);
                let text = role(self.generator, "generator")?(&mut random);
                reply(Ok((ending_in_newline(text), random.into_choices())));
            }
            Request::Solve(input) => {
                reply(Ok(ending_in_newline(role(self.brute_force, "brute force")?(&input))));
            }
        }
        Ok(())
    }

    fn judge(&self, program: &Program, case: &Case) -> Ruling<Report> {
        Ok(match case {
            Case::Secret(secret) => {
                let interact = role(self.interactor, "interactor")?;
                play(program, |solution| interact(secret, solution))
            }
            Case::Batch { input, answer } => {
                let check = role(self.checker, "checker")?;
                play(program, |solution| {
                    solution.run_batch(input, None)?;
                    check(&text::with_lf(input), answer.as_deref(), solution)
                })
            }
        })
    }
}

fn role<T>(function: Option<T>, name: &str) -> Ruling<T> {
    function.ok_or_else(|| Fault::of_referee(format!("it has no {name}")))
}

fn reply(ruling: Ruling<impl Serialize>) {
    let sent = serde_json::to_string(&ruling)
        .map_err(io::Error::from)
        .and_then(|json| io::stdout().write_all(format!("{REPLY_MARK}{json}\n").as_bytes()));
    if sent.is_err() {
        exit(1);
    }
}
