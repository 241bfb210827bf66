//! A project with no problems yet.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/commands");

pub const SUM: &str = "fn main() {
    proconio::input! { a: [i64] }
    println!(\"{}\", a.iter().sum::<i64>());
}";

/// How the lines start that a slow build adds. Whether there are any depends on the machine's load.
const PROGRESS: [&str; 8] = [
    "waiting for ",
    "Blocking ",
    "Compiling ",
    "Updating ",
    "Locking ",
    "Adding ",
    "Downloading ",
    "Downloaded ",
];

pub struct Scratch {
    pub root: PathBuf,
}

/// How a command ended. `text` is its standard output, then its standard error without progress.
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub text: String,
}

impl Scratch {
    /// All projects share one target folder, so no two may use the same name for a problem.
    pub fn new(name: &str) -> Self {
        let scratch = Self { root: Path::new(FOLDER).join(name) };
        let _ = fs::remove_dir_all(&scratch.root);
        let real = fs::read_to_string(Path::new(ROOT).join("Cargo.toml")).unwrap();
        let dependencies = real.split("\n\n").find(|table| table.starts_with("[dependencies]"));
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2021'\n[workspace]\n{}\n\
             [features]\ndefault = ['local']\nlocal = []\n\
             [dev-dependencies]\ncf-judge.path = {:?}\n\
             [lints.rust]\nunexpected_cfgs = 'allow'\n\
             [profile.dev]\ndebug = false\n[profile.release]\nopt-level = 0\n",
            dependencies.unwrap(),
            Path::new(ROOT).join("tools/judge"),
        );
        scratch.write("Cargo.toml", &manifest).write("src/lib.rs", "");
        fs::copy(Path::new(ROOT).join("Cargo.lock"), scratch.root.join("Cargo.lock")).unwrap();
        scratch
    }

    pub fn write(&self, path: &str, content: &str) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Adds a solution, with a sample that `SUM` passes.
    pub fn add(&self, name: &str, source: &str) -> &Self {
        self.write(&format!("src/bin/{name}.rs"), source)
            .write(&format!("samples/{name}/1.in"), "2\n1 2\n")
            .write(&format!("samples/{name}/1.out"), "3\n")
    }

    /// Every folder and file, with its content.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut found, mut pending) = (BTreeMap::new(), vec![self.root.clone()]);
        while let Some(path) = pending.pop() {
            pending.extend(path.read_dir().into_iter().flatten().map(|e| e.unwrap().path()));
            found.insert(path.clone(), fs::read(path).unwrap_or_default());
        }
        found.retain(|path, _| !path.ends_with("Cargo.lock"));
        found
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.in_project(env!("CARGO_BIN_EXE_cf-tools"), arguments)
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn cargo(&self, arguments: &str) -> Ran {
        self.in_project(env!("CARGO"), arguments).output().unwrap().into()
    }

    fn in_project(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).args(arguments.split_whitespace());
        command.env("CARGO_TARGET_DIR", Path::new(FOLDER).join("target"));
        command.env_remove("CLICOLOR_FORCE").env_remove("DISPLAY").env_remove("WSL_DISTRO_NAME");
        command
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        let is_progress =
            |line: &str| PROGRESS.iter().any(|word| line.trim_start().starts_with(word));
        let messages = stderr.split_inclusive('\n').filter(|line| !is_progress(line));
        let text = stdout.clone() + &messages.collect::<String>();
        Self { status: output.status.code().unwrap(), stdout, text }
    }
}

impl Ran {
    /// Spacing does not count, and neither does the direction of a path's slashes.
    #[track_caller]
    pub fn expect(&self, status: i32, parts: &[&str]) -> &Self {
        let plain = self.text.replace('\\', "/").split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(self.status, status, "{}", self.text);
        for part in parts {
            assert!(plain.contains(part), "no `{part}` in:\n{}", self.text);
        }
        self
    }
}
