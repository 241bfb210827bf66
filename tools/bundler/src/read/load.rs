//! Reads a crate as one text, with its modules and included files inlined.

use crate::syntax::items::items;
use crate::syntax::lexer;
use crate::syntax::source::{Edit, Source};
use crate::syntax::tokens::{
    Kind, Token, attributes_named, comma_separated, has_cfg, is_macro_call, item_start, range_of,
    text_at, text_before, walk,
};
use anyhow::{Context, Result, bail, ensure};
use cf_project::text;
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_DEPTH: usize = 32;

/// Adds every file that it reads to `files`.
pub fn load(root: &Path, files: &mut Vec<PathBuf>) -> Result<Source> {
    Loader { files, depth: 0 }.file(root, folder_of(root), false)
}

struct Loader<'a> {
    files: &'a mut Vec<PathBuf>,
    depth: usize,
}

#[derive(Clone)]
struct Place<'a> {
    file: &'a Path,
    source: &'a Source,
    /// Where `mod name;` looks.
    modules: PathBuf,
    /// What `#[path]` is relative to.
    paths: PathBuf,
    /// Under a `#[cfg]`, a missing file is an error only if the code is compiled.
    under_cfg: bool,
}

impl Loader<'_> {
    fn file(&mut self, file: &Path, modules: PathBuf, under_cfg: bool) -> Result<Source> {
        ensure!(self.depth < MAX_DEPTH, "{} includes itself", file.display());
        let source = Source::of_file(file, without_shebang(self.read_text(file)?));
        let source = one_module_for_each_path(source)?;
        let place = Place { file, source: &source, modules, paths: folder_of(file), under_cfg };
        let mut edits = Vec::new();
        self.depth += 1;
        let inlined = self.inline(&lexer::lex(&source)?, &place, &mut edits);
        self.depth -= 1;
        inlined.map(|()| source.edited(edits))
    }

    fn inline(&mut self, tokens: &[Token], place: &Place, edits: &mut Vec<Edit>) -> Result<()> {
        for (index, token) in tokens.iter().enumerate() {
            let is_include = token.text.starts_with("include") && is_macro_call(tokens, index);
            let is_module = index >= 2
                && tokens[index - 2].text == "mod"
                && tokens[index - 1].kind == Kind::Word;
            let may_hold_one = !token.children.is_empty()
                && (token.text.contains("mod") || token.text.contains("include"));
            if !is_include && !is_module && !may_hold_one {
                continue;
            }
            let place =
                Place { under_cfg: place.under_cfg || has_cfg(tokens, index), ..place.clone() };
            if is_module {
                self.module(tokens, index - 2, &place, edits)?;
            } else if is_include {
                edits.extend(self.include(tokens, index, &place)?);
            } else {
                self.inline(&token.children, &place, edits)?;
            }
        }
        Ok(())
    }

    fn module(
        &mut self,
        tokens: &[Token],
        keyword: usize,
        place: &Place,
        edits: &mut Vec<Edit>,
    ) -> Result<()> {
        let (name, body) = (tokens[keyword + 1].name(), &tokens[keyword + 2]);
        let attribute = attributes_named(tokens, keyword, "path").next();
        let path = attribute
            .and_then(|a| a.children.last()?.string_value())
            .map(|path| place.paths.join(path));
        edits.extend(attribute.map(|attribute| place.source.removal(attribute.range())));
        let folder = place.modules.join(name);

        if body.text != ";" {
            let modules = path.unwrap_or(folder);
            return self.inline(
                &body.children,
                &Place { paths: modules.clone(), modules, ..place.clone() },
                edits,
            );
        }
        let beside = place.modules.join(format!("{name}.rs"));
        let (file, modules) = match path {
            Some(path) => (path.clone(), folder_of(&path)),
            None if !beside.exists() && folder.join("mod.rs").exists() => {
                (folder.join("mod.rs"), folder)
            }
            None => (beside, folder),
        };
        let mut replacement = Source::generated(" {\n");
        if file.exists() {
            replacement.push(&self.file(&file, modules, place.under_cfg)?);
        } else {
            replacement.push_str(&(missing(place, body, &file)? + ";"));
        }
        replacement.push_str(if replacement.text().ends_with('\n') { "}" } else { "\n}" });
        edits.push(Edit { range: body.range(), replacement });
        Ok(())
    }

    fn include(&mut self, tokens: &[Token], index: usize, place: &Place) -> Result<Option<Edit>> {
        let (call, arguments) = (&tokens[index], &tokens[index + 2]);
        if !matches!(call.text, "include" | "include_str" | "include_bytes") {
            return Ok(None);
        }
        let mut first = index;
        while matches!(text_before(tokens, first), "::" | "std" | "core") {
            first -= 1;
        }
        let mut range = tokens[first].start..arguments.end();
        let file = match arguments.children.first().and_then(Token::string_value) {
            Some(path) => folder_of(place.file).join(path),
            None if place.under_cfg => return Ok(None),
            None => bail!(
                place.source.error(call.start, format!("{}! needs a plain string here", call.text))
            ),
        };
        let replacement = match call.text {
            _ if !file.exists() => Source::generated(missing(place, call, &file)?),
            "include_bytes" => {
                let bytes = self.read_bytes(&file)?;
                Source::generated(literal(
                    "b\"",
                    bytes.iter().map(|byte| byte.escape_ascii().to_string()),
                ))
            }
            "include_str" => {
                let text = String::from_utf8(self.read_bytes(&file)?);
                let text = text.with_context(|| format!("{} is not UTF-8 text", file.display()))?;
                Source::generated(literal("\"", text.chars().map(|c| c.escape_debug().to_string())))
            }
            _ => {
                let code = self.file(&file, folder_of(&file), place.under_cfg)?;
                let inner = lexer::lex(&code)?;
                let is_items = inner.is_empty()
                    || inner.iter().any(|token| token.text == ";")
                    || items(&inner).any(|item| item.is_declaration());
                if is_items && text_at(tokens, index + 3) == ";" {
                    range.end = tokens[index + 3].end();
                }
                let mut wrapped = Source::generated(if is_items { "" } else { "{ " });
                wrapped.push(&code);
                wrapped.push_str(if is_items { "\n" } else { "\n}" });
                wrapped
            }
        };
        Ok(Some(Edit { range, replacement }))
    }

    fn read_text(&mut self, file: &Path) -> Result<String> {
        self.admit(file)?;
        // The compiler reads CRLF as LF too, also inside strings. A lone CR is no line end to it, but
        // would become one in the judge's form.
        let text: String = text::read(file)?.replace("\r\n", "\n").replace('\r', " ");
        Ok(text::ending_in_newline(text))
    }

    fn read_bytes(&mut self, file: &Path) -> Result<Vec<u8>> {
        self.admit(file)?;
        std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))
    }

    fn admit(&mut self, file: &Path) -> Result<()> {
        let metadata =
            file.metadata().with_context(|| format!("cannot read {}", file.display()))?;
        ensure!(metadata.is_file(), "{} is not a file", file.display());
        ensure!(metadata.len() <= MAX_FILE_BYTES, "{} is larger than 8 MB", file.display());
        self.files.push(file.to_owned());
        Ok(())
    }
}

/// Turns `#[cfg_attr(a, path = "a.rs")] mod m;` into one `mod m;` under `a`, and one for otherwise.
fn one_module_for_each_path(source: Source) -> Result<Source> {
    if !source.text().contains("cfg_attr") || !source.has_word("path") {
        return Ok(source);
    }
    let text = |tokens: &[Token]| &source.text()[range_of(tokens)];
    let mut edits = Vec::new();
    walk(&lexer::lex(&source)?, &mut |list, index| {
        let Some(declaration) = list.get(index..index + 3).filter(|d| d[0].text == "mod") else {
            return;
        };
        let (mut earlier, mut plain, mut copies) = (Vec::new(), Vec::new(), Vec::new());
        let start = item_start(list, index);
        for token in &list[start..index] {
            let mut parts = comma_separated(token.arguments());
            match (token.attribute(), parts.next()) {
                ("cfg_attr", Some(when)) if parts.any(|part| part[0].text == "path") => {
                    let attributes = comma_separated(token.arguments()).skip(1);
                    let attributes: String =
                        attributes.map(|part| format!("#[{}] ", text(part))).collect();
                    let (when, others) = (text(when), earlier.join(", "));
                    copies.push(format!("#[cfg(all({when}, not(any({others}))))] {attributes}"));
                    earlier.push(when);
                }
                _ if token.kind != Kind::Doc => plain.push(token.text),
                _ => {}
            }
        }
        if !copies.is_empty() {
            copies.push(format!("#[cfg(not(any({})))] ", earlier.join(", ")));
            let item = format!("{} {}\n", plain.join(" "), text(declaration));
            let copies: String = copies.into_iter().map(|copy| copy + item.trim_start()).collect();
            edits.push(Edit::replace(range_of(&list[start..index + 3]), copies.trim_end()));
        }
    });
    Ok(source.edited(edits))
}

fn missing(place: &Place, token: &Token, file: &Path) -> Result<String> {
    if !place.under_cfg {
        bail!(place.source.error(token.start, format!("there is no file {}", file.display())));
    }
    Ok(format!(
        "compile_error!({:?})",
        format!("{} was missing", file.file_name().unwrap_or_default().display())
    ))
}

/// Joins escaped characters into a literal, on short lines.
fn literal(opening: &str, pieces: impl Iterator<Item = String>) -> String {
    let (mut literal, mut width, mut must_break) = (opening.to_owned(), 0, false);
    for piece in pieces {
        if must_break {
            literal.push_str("\\\n");
            width = 0;
        }
        // Spaces at the start of a continued line would be skipped.
        literal.push_str(if must_break && piece == " " { "\\x20" } else { &piece });
        width += piece.len();
        must_break = piece == "\\n" || width >= 100;
    }
    literal + "\""
}

fn without_shebang(text: String) -> String {
    if text.starts_with("#!/") { format!("//{text}") } else { text }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).to_owned()
}
