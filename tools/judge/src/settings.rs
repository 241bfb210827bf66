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

    /// Reads the settings in a samples folder. Without the file, all are left at their defaults.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::parse(&text::with_lf(&text::read(&path)?)).with_context(|| path.display().to_string())
    }

    fn parse(source: &str) -> Result<Self> {
        let settings: Self = toml::from_str(source).map_err(|error| {
            let before = error.span().and_then(|span| source.get(..span.start)).unwrap_or_default();
            anyhow!("line {}: {}", before.split('\n').count(), error.message())
        })?;
        settings.validate()?;
        Ok(settings)
    }

    pub fn validate(&self) -> Result<()> {
        let in_range =
            |value: Option<u64>, most: u64| value.is_none_or(|v| (1..=most).contains(&v));
        ensure!(in_range(self.time_limit_ms, 3_600_000), "time-limit-ms must be from 1 to 3600000");
        ensure!(
            in_range(self.memory_limit_mb, 1 << 20),
            "memory-limit-mb must be from 1 to 1048576"
        );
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
