//! Reads a crate as one text, with its modules and included files inlined.

use crate::syntax::tokens::{
    self, Kind, Token, comma_separated, find, range_of, text_at, text_before,
};
use crate::syntax::{Edit, Source, items, lex};
use anyhow::{Context, Result, bail, ensure};
use cf_project::text;
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_DEPTH: usize = 32;
const FILE_WORDS: [&str; 4] = ["mod", "include", "include_str", "include_bytes"];

/// Adds every file that it reads to `files`.
pub fn load(root: &Path, files: &mut Vec<PathBuf>) -> Result<Source> {
    let (source, folder) = (&Source::default(), folder_of(root));
    let top =
        Scope { file: root, source, modules: folder, paths: folder, under_cfg: false, depth: 0 };
    top.file(root, folder, files)
}

/// Where some code stands, which decides the files that it names.
#[derive(Clone, Copy)]
struct Scope<'a> {
    file: &'a Path,
    source: &'a Source,
    /// Where `mod name;` looks.
    modules: &'a Path,
    /// What `#[path]` is relative to.
    paths: &'a Path,
    /// Under a `#[cfg]`, a missing file is an error only if the code is compiled.
    under_cfg: bool,
    depth: usize,
}

impl Scope<'_> {
    fn file(self, file: &Path, modules: &Path, files: &mut Vec<PathBuf>) -> Result<Source> {
        ensure!(self.depth < MAX_DEPTH, "{} includes itself", file.display());
        admit(file, files)?;
        // The compiler reads CRLF as LF too, also inside strings. A lone CR is no line end to it, but
        // would become one in the judge's form.
        let text: String = text::read(file)?.replace("\r\n", "\n").replace('\r', " ");
        let hides_shebang: &str = if text.starts_with("#!/") { "//" } else { "" };
        let text: String = text::ending_in_newline(format!("{hides_shebang}{text}"));
        let source: &Source = &one_module_for_each_path(Source::of_file(file, text))?;
        let (paths, depth) = (folder_of(file), self.depth + 1);
        let scope = Scope { file, source, modules, paths, depth, ..self };
        Ok(source.edited(scope.inline(&lex(source)?, files)?))
    }

    fn inline(self, list: &[Token], files: &mut Vec<PathBuf>) -> Result<Vec<Edit>> {
        let names_file = |list: &[Token], i: usize| FILE_WORDS.contains(&list[i].text);
        let mut edits: Vec<Edit> = Vec::new();
        for (index, token) in list.iter().enumerate() {
            let scope = || Scope { under_cfg: self.under_cfg || has_cfg(list, index), ..self };
            if index >= 2 && list[index - 2].text == "mod" && list[index - 1].kind == Kind::Word {
                edits.extend(scope().module(list, index - 2, files)?);
            } else if names_file(list, index) && tokens::is_macro_call(list, index) {
                edits.extend(scope().include(list, index, files)?);
            } else if !find(&token.children, names_file).is_empty() {
                edits.extend(scope().inline(&token.children, files)?);
            }
        }
        Ok(edits)
    }

    fn module(self, list: &[Token], keyword: usize, files: &mut Vec<PathBuf>) -> Result<Vec<Edit>> {
        let (name, body) = (list[keyword + 1].name(), &list[keyword + 2]);
        let attribute = tokens::attributes_named(list, keyword, "path").next();
        let path = attribute.and_then(|attribute| attribute.children.last()?.string_value());
        let path: Option<PathBuf> = path.map(|path| self.paths.join(path));
        let mut edits = Vec::from_iter(attribute.map(|path| self.source.removal(path.range())));
        let folder: PathBuf = self.modules.join(name);
        if body.text != ";" {
            let modules: &Path = path.as_ref().unwrap_or(&folder);
            edits.extend(Scope { modules, paths: modules, ..self }.inline(&body.children, files)?);
            return Ok(edits);
        }

        let (beside, inside) = (self.modules.join(format!("{name}.rs")), folder.join("mod.rs"));
        let (file, modules): (&Path, &Path) = match &path {
            Some(path) => (path, folder_of(path)),
            None if !beside.exists() && inside.exists() => (&inside, &folder),
            None => (&beside, &folder),
        };
        let mut replacement = Source::generated(" {\n");
        if file.exists() {
            replacement.push(&self.file(file, modules, files)?);
        } else {
            replacement.push_str(&(self.missing(body, file)? + ";"));
        }
        replacement.push_str(if replacement.text().ends_with('\n') { "}" } else { "\n}" });
        edits.push(Edit { range: body.range(), replacement });
        Ok(edits)
    }

    fn include(self, list: &[Token], index: usize, files: &mut Vec<PathBuf>) -> Result<Vec<Edit>> {
        let (call, arguments, mut first) = (&list[index], &list[index + 2], index);
        while matches!(text_before(list, first), "::" | "std" | "core") {
            first -= 1;
        }
        let mut range = list[first].start..arguments.end();
        let Some(path) = arguments.children.first().and_then(Token::string_value) else {
            let text: String = format!("{}! needs a plain string here", call.text);
            ensure!(self.under_cfg, self.source.error(call.start, text));
            return Ok(Vec::new());
        };
        let file: &Path = &folder_of(self.file).join(path);
        if !file.exists() {
            return Ok(vec![Edit::replace(range, self.missing(call, file)?)]);
        } else if call.text != "include" {
            admit(file, files)?;
            return Ok(vec![Edit::replace(range, literal(file, call.text == "include_bytes")?)]);
        }

        let code: Source = self.file(file, folder_of(file), files)?;
        let inner: Vec<Token> = lex(&code)?;
        let is_items: bool = inner.is_empty()
            || inner.iter().any(|token| token.text == ";")
            || items(&inner).any(|item| item.is_declaration());
        if is_items && text_at(list, index + 3) == ";" {
            range.end = list[index + 3].end();
        }
        let mut replacement = Source::generated(if is_items { "" } else { "{ " });
        replacement.push(&code);
        replacement.push_str(if is_items { "\n" } else { "\n}" });
        Ok(vec![Edit { range, replacement }])
    }

    fn missing(self, token: &Token, file: &Path) -> Result<String> {
        let text: String = format!("there is no file {}", file.display());
        ensure!(self.under_cfg, self.source.error(token.start, text));
        let name = file.file_name().unwrap_or_default().display();
        Ok(format!("compile_error!({:?})", format!("{name} was missing")))
    }
}

fn admit(file: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    let metadata = file.metadata().with_context(|| format!("cannot read {}", file.display()))?;
    ensure!(metadata.is_file(), "{} is not a file", file.display());
    ensure!(metadata.len() <= MAX_FILE_BYTES, "{} is larger than 8 MB", file.display());
    files.push(file.to_owned());
    Ok(())
}

/// Whether the item or statement that holds `index` has a `#[cfg]`.
fn has_cfg(list: &[Token], index: usize) -> bool {
    let own = list[..index].iter().rev().take_while(|t| t.text != ";" && t.kind != Kind::Braces);
    own.into_iter().any(|token| token.attribute() == "cfg")
}

/// Turns `#[cfg_attr(a, path = "a.rs")] mod m;` into one `mod m;` under `a`, and one for otherwise.
fn one_module_for_each_path(source: Source) -> Result<Source> {
    if !source.text().contains("cfg_attr") || !source.has_word("path") {
        return Ok(source);
    }
    let text = |tokens: &[Token]| &source.text()[range_of(tokens)];
    let mut edits = Vec::new();
    tokens::walk(&lex(&source)?, &mut |list, index| {
        let Some(declaration) = list.get(index..index + 3).filter(|d| d[0].text == "mod") else {
            return;
        };
        let (mut earlier, mut plain, mut copies) = (Vec::new(), Vec::new(), Vec::new());
        let start = tokens::item_start(list, index);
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

/// A file's content as a string or byte string, on short lines.
fn literal(file: &Path, is_bytes: bool) -> Result<String> {
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let pieces: Vec<String> = match str::from_utf8(&bytes) {
        _ if is_bytes => bytes.iter().map(|byte| byte.escape_ascii().to_string()).collect(),
        Ok(text) => text.chars().map(|c| c.escape_debug().to_string()).collect(),
        Err(_) => bail!("{} is not UTF-8 text", file.display()),
    };
    let mut literal: String = if is_bytes { "b\"" } else { "\"" }.to_owned();
    let (mut width, mut must_break) = (0, false);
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
    Ok(literal + "\"")
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
