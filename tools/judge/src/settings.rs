//! `problem.toml`.

use crate::text;
use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mb: Option<u64>,
    pub tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    pub memory_bytes: u64,
    /// The absolute or relative error within which numbers match.
    pub tolerance: Option<f64>,
}

impl Settings {
    pub const FILE: &str = "problem.toml";
    pub const DEFAULT_TIME_LIMIT_MS: u64 = 2000;
    pub const DEFAULT_MEMORY_LIMIT_MB: u64 = 256;
    pub const MAX_TIME_LIMIT_MS: u64 = 3_600_000;
    pub const MAX_MEMORY_LIMIT_MB: u64 = 1 << 20;

    /// Reads the settings in a samples folder. Without the file, all are left at their defaults.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::parse(&text::with_lf(&text::read(&path)?)).with_context(|| path.display().to_string())
    }

    fn parse(source: &str) -> Result<Self> {
        // Text copied from a web page may have no-break spaces, which TOML allows only in strings.
        let plain = source.replace('\u{A0}', " ");
        let parsed = toml::from_str(source).or_else(|_| toml::from_str(&plain));
        let settings: Self = parsed.map_err(|error| {
            let before = error.span().and_then(|span| plain.get(..span.start)).unwrap_or_default();
            anyhow!("line {}: {}", before.split('\n').count(), error.message())
        })?;
        settings.validate()?;
        Ok(settings)
    }

    fn validate(&self) -> Result<()> {
        for (key, value, most) in [
            ("time-limit-ms", self.time_limit_ms, Self::MAX_TIME_LIMIT_MS),
            ("memory-limit-mb", self.memory_limit_mb, Self::MAX_MEMORY_LIMIT_MB),
        ] {
            ensure!(
                value.is_none_or(|value| (1..=most).contains(&value)),
                "{key} must be from 1 to {most}"
            );
        }
        let tolerance = self.tolerance.unwrap_or_default();
        ensure!(tolerance.is_finite() && tolerance >= 0.0, "tolerance must be a number, 0 or more");
        Ok(())
    }

    pub fn to_toml(&self) -> Result<String> {
        Ok(toml::to_string(self)?)
    }

    pub fn limits(&self) -> Limits {
        Limits {
            time: Duration::from_millis(self.time_limit_ms.unwrap_or(Self::DEFAULT_TIME_LIMIT_MS)),
            memory_bytes: self.memory_limit_mb.unwrap_or(Self::DEFAULT_MEMORY_LIMIT_MB) << 20,
            tolerance: self.tolerance,
        }
    }
}
