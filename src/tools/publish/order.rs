//! What is asked of `publish`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use indexmap::IndexSet;

use crate::engine::archive::{Record, Store, Supersedes};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::project::{Project, Version};
use crate::engine::value::is_day;
use crate::host::clock;

#[derive(clap::Args, Default)]
pub struct Order {
    /// Files or folders of results; they are never changed [default: the series' source]
    #[arg(value_name = "PATH", required_unless_present = "series")]
    pub paths: Vec<PathBuf>,
    /// The run's name, which starts every address in it
    #[arg(long, required_unless_present = "series")]
    pub name: Option<String>,
    /// Seal it as the next run of this series
    #[arg(long, value_name = "NAME")]
    pub series: Option<String>,
    /// The day on which it was measured [default: now]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = day)]
    pub date: Option<String>,
    /// The version of the rules to seal with it [default: the series', or the newest]
    #[arg(long, value_name = "VERSION")]
    pub methodology: Option<String>,
    /// A name for readers
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// What sort of run it is, for gates and the column `_kind`
    #[arg(long, value_name = "WORD")]
    pub kind: Option<String>,
    /// Anything else worth recording, such as the hardware; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    pub meta: Vec<(String, String)>,
    /// Refuse unless the default table reads this many rows
    #[arg(long, value_name = "N")]
    pub expect_rows: Option<usize>,
    /// Mark the rows as made up, so that they can establish nothing
    #[arg(long)]
    pub illustrative: bool,
    /// The run that this one corrects; it stays published; repeatable
    #[arg(long, value_name = "RUN", requires = "reason")]
    pub supersedes: Vec<String>,
    /// What was wrong with the superseded run
    #[arg(long, value_name = "TEXT", requires = "supersedes")]
    pub reason: Option<String>,
    #[command(flatten)]
    pub fields: Fields,
    /// Publish even what looks like an API key or a private key
    #[arg(long)]
    pub allow_secrets: bool,
    /// Sign the run with this OpenSSH private key
    #[arg(long, value_name = "KEY")]
    pub sign: Option<PathBuf>,
    /// List the files, fields and figures that would go out, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(clap::Args, Clone, Default)]
#[group(multiple = false)]
pub struct Fields {
    /// Publish only these fields, and no attachment that is not named
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    pub keep: Vec<String>,
    /// Publish all but these fields, and no attachment that is not named
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    pub drop: Vec<String>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => {
            Ok((key.trim().to_owned(), value.to_owned()))
        }
        _ => Err("write it as KEY=VALUE"),
    }
}

fn day(text: &str) -> Result<String, &'static str> {
    is_day(text).then(|| text.to_owned()).ok_or("write it as YYYY-MM-DD")
}

impl Order {
    /// The run's name: the one that was given, or else the next of its series.
    pub(super) fn name_in(&self, project: &Project) -> Result<String> {
        if let Some(name) = &self.name {
            return Ok(name.clone());
        }
        let series = self.series.as_deref().unwrap_or_default();
        project.series.next_name(series, &project.config, &project.store).ok_or_else(|| {
            Problem::cannot_run(format!("the `runs` of the series `{series}` give no next name"))
                .help("give the run a `--name`, or start `runs` with a glob such as `week-*`")
        })
    }

    /// The version of the rules, as its file now has it.
    pub(super) fn version_in<'a>(&self, project: &'a Project) -> Result<Option<&'a Version>> {
        let series = self.series.as_ref().and_then(|name| project.config.series.get(name));
        let of_series = series.and_then(|series| series.methodology.as_deref());
        let name = self.methodology.as_ref().or(of_series).map(String::as_str);
        Ok(project.methodologies.choose(name)?.map(|version| &**version))
    }

    /// The record, as yet without its sources.
    pub(super) fn record(
        &self,
        name: &str,
        version: Option<&Version>,
        store: &Store,
    ) -> Result<Record> {
        let mut meta = BTreeMap::new();
        for (key, value) in &self.meta {
            if meta.insert(key.clone(), value.clone()).is_some() {
                return Err(Problem::cannot_run(format!("`--meta {key}` is given twice"))
                    .help("give each key once"));
            }
        }
        let now = clock::date_to_record()?;
        let other_day = self.date.as_ref().filter(|day| !now.starts_with(*day));
        let corrected: IndexSet<&String> = self.supersedes.iter().collect();
        let links = corrected.into_iter().map(|old| self.link_to(old, name, store));
        let mut links = links.collect::<Result<Vec<_>>>()?.into_iter();
        Ok(Record {
            name: name.to_owned(),
            title: self.title.clone(),
            kind: self.kind.clone(),
            backdated: other_day.is_some(),
            date: other_day.map_or(now, |day| format!("{day}T00:00:00Z")),
            methodology: version.map(|version| version.name.clone()),
            supersedes: links.next(),
            also_supersedes: links.collect(),
            warnings: Vec::new(),
            illustrative: self.illustrative,
            meta,
            sources: Vec::new(),
        })
    }

    fn link_to(&self, old: &str, name: &str, store: &Store) -> Result<Supersedes> {
        let reason = self.reason.as_deref().unwrap_or_default().trim();
        if reason.is_empty() {
            return Err(Problem::cannot_run("the reason is empty")
                .help("say what was wrong; readers will see it"));
        }
        if old == name {
            return Err(Problem::cannot_run(format!("the run `{old}` cannot supersede itself"))
                .help("give the corrected run a new `--name`"));
        }
        let run = store.get(old)?;
        if let Some(next) = run.superseded_by.as_ref().filter(|next| next.run != name) {
            return Err(Problem::cannot_run(format!(
                "`{old}` is already superseded by `{}`",
                next.run
            ))
            .help(format!("supersede the newer run: `--supersedes {}`", next.run)));
        }
        Ok(Supersedes {
            run: old.to_owned(),
            hash: run.hash().to_owned(),
            reason: reason.to_owned(),
        })
    }
}
