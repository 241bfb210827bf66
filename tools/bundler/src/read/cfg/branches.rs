//! Removes the branch of an `if cfg!(..)` that only `local` takes.

use crate::syntax::tokens::{Kind, Token, range_of, spelled};
use crate::syntax::{Edit, Source, extent};

/// Stands in for a branch of any type.
const NEVER: &str = "{ unreachable!() }";

/// `tokens` begin with `if`. `decide` gives a predicate's value, if `local` is what decides it.
pub fn remove_local(
    tokens: &[Token],
    is_statement: bool,
    source: &Source,
    decide: impl Fn(&[Token]) -> Option<bool>,
) -> Option<Edit> {
    let value = |term: &[Token]| {
        let (arguments, call) = term.split_last()?;
        match spelled(call).as_str() {
            "cfg!" | "std::cfg!" => decide(&arguments.children),
            "!cfg!" | "!std::cfg!" => decide(&arguments.children).map(|value| !value),
            _ => None,
        }
    };
    let (first, whole) =
        (&tokens[..=extent::body(tokens, 0)?], &tokens[..extent::block(tokens, 0)?]);
    let (head, otherwise) = (&first[1..first.len() - 1], whole.get(first.len() + 1..));
    let (term, value) = terms(head).into_iter().find_map(|term| Some((term, value(term)?)))?;

    let has_or = head.windows(2).any(|pair| is_doubled(pair, "|"));
    let from_term = term[0].start..range_of(first).end;
    match (value, otherwise) {
        (true, Some(rest)) if term.len() + 2 == first.len() && !may_set_type(rest) => {
            Some(Edit::replace(range_of(rest), NEVER))
        }
        (true, _) => None,
        _ if has_or => None,
        (false, None) if is_statement && term[0].start == head[0].start => {
            Some(source.removal(range_of(whole)))
        }
        (false, None) => Some(Edit::replace(from_term, "false {}")),
        (false, Some(_)) if may_set_type(first) => None,
        (false, Some(_)) => Some(Edit::replace(from_term, format!("false {NEVER}"))),
    }
}

/// The operands of `&&`. Those of a single `&` are all evaluated, so none of them can go.
fn terms<'t, 'a>(mut condition: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut terms: Vec<&[Token]> = Vec::new();
    while let Some(end) = condition.windows(2).position(|pair| is_doubled(pair, "&")) {
        terms.push(&condition[..end]);
        condition = &condition[end + 2..];
    }
    terms.push(condition);
    terms
}

fn is_doubled(pair: &[Token], sign: &str) -> bool {
    pair[0].text == sign && pair[1].text == sign && pair[0].end() == pair[1].start
}

/// A branch's value also types the other branch: beside `{ 1_u64 }`, `{ 2 }` is no `i32`.
fn may_set_type(branches: &[Token]) -> bool {
    let mut blocks = branches.iter().filter(|token| token.kind == Kind::Braces);
    blocks.any(|block| match block.children.rsplit(|token| token.text == ";").next() {
        None | Some([]) => false,
        Some([only]) => only.string_value().is_none(),
        Some([name, bang, _]) if bang.text == "!" => {
            !matches!(name.text, "print" | "println" | "eprint" | "eprintln")
        }
        Some(_) => true,
    })
}
