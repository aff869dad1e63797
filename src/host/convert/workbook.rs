//! Opening an Excel workbook within the limits, and choosing its sheets.

use std::io::{self, Cursor, Read};

use calamine::{Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::sheet::Sheet;
use super::{Converted, warning};
use crate::engine::diagnostic::{Code, Problem, Result, abbreviate, counted, did_you_mean, listed};
use crate::engine::input::Hints;
use crate::engine::table::Limits;
use crate::host::loose::InputFile;

pub fn is_workbook(file: &InputFile) -> bool {
    let zip = std::fs::File::open(file.path()).ok().and_then(|file| ZipArchive::new(file).ok());
    zip.is_some_and(|zip| zip.index_for_name("xl/workbook.xml").is_some())
}

pub fn convert(file: &InputFile, hints: &Hints, limits: &Limits) -> Result<Vec<Converted>> {
    let most = limits.plausible_bytes(file.size());
    let sheets = read(file, &hints.sheets, most).map_err(|problem| problem.in_file(&file.name))?;
    let convert = |sheet: &Sheet| {
        let name = match sheets.len() {
            1 => format!("{}.rows.csv", file.name),
            _ => format!("{}.{}.rows.csv", file.name, sheet.name),
        };
        let mut converted = sheet.converted(name, hints, limits, most)?;
        if sheet.is_uncalculated {
            let message = format!("the formulas in the sheet `{}` have no results", sheet.name);
            let help = "open the workbook in a spreadsheet program, recalculate it and save it";
            converted.warnings.push(warning(&file.name, message, help));
        }
        if sheet.last_empty_rows > 0 && hints.empty_rows.is_none() {
            let rows = counted(sheet.last_empty_rows as usize, "empty row");
            let message = format!("n leaves out {rows} at the end of the sheet `{}`", sheet.name);
            let help = "pass `--empty-rows keep` if they are results whose values are all missing, \
                        or `--empty-rows skip` if they are only formatted";
            converted.warnings.push(warning(&file.name, message, help));
        }
        Ok(converted)
    };
    sheets.iter().map(convert).collect()
}

pub fn damaged(cause: impl std::fmt::Display) -> Problem {
    let message = format!("this is no whole workbook: {}", abbreviate(&cause.to_string(), 200));
    Problem::new(Code::BadRows, message)
        .help("copy it again, or save it as `.xlsx` without a password")
}

/// Reads the named sheets, or else the only one that is shown and not empty.
fn read(file: &InputFile, wanted: &[String], most: u64) -> Result<Vec<Sheet>> {
    let mut bytes = Vec::new();
    let source = file.unsealed().decompressed()?;
    source.take(most.saturating_add(1)).read_to_end(&mut bytes).map_err(damaged)?;
    check_size(&bytes, most)?;
    let mut workbook = Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    let mut all = workbook.sheets_metadata().to_vec();
    all.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(absent) = wanted.iter().find(|name| all.iter().all(|it| it.name != **name)) {
        let help = did_you_mean(absent, "sheets", all.iter().map(|sheet| &sheet.name));
        return Err(Problem::new(Code::BadRows, format!("there is no sheet `{absent}`")).help(help));
    }
    all.retain(|sheet| match wanted {
        [] => sheet.visible == SheetVisible::Visible,
        _ => wanted.contains(&sheet.name),
    });
    let (mut sheets, mut room) = (Vec::new(), Room::new(most));
    for sheet in all {
        sheets.push(Sheet::read(&mut workbook, sheet.name, &mut room)?);
    }
    sheets.retain(|sheet| !sheet.is_empty());
    if sheets.len() < wanted.len().max(1) {
        let problem = Problem::new(Code::BadRows, "the sheet is empty, or is named twice");
        return Err(problem.help("name each sheet that holds rows once with `--sheet`"));
    }
    if wanted.is_empty() && sheets.len() > 1 {
        let names = listed(sheets.iter().map(|sheet| &sheet.name));
        let message = format!("the workbook has {}: {names}", counted(sheets.len(), "sheet"));
        let help =
            "name the one that holds the rows with `--sheet NAME`, or repeat that for several";
        return Err(Problem::new(Code::BadRows, message).help(help));
    }
    Ok(sheets)
}

/// Inflates every entry once without keeping it, since the parser trusts their sizes.
fn check_size(bytes: &[u8], most: u64) -> Result<()> {
    let mut room = Room::new(most);
    room.take(bytes.len() as u64)?;
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    for index in 0..zip.len() {
        // What cannot be opened here cannot be opened by the parser either, which may not need it.
        let Ok(entry) = zip.by_index(index) else { continue };
        let size = entry.size();
        room.take(size)?;
        if io::copy(&mut entry.take(size + 1), &mut io::sink()).map_err(damaged)? != size {
            return Err(damaged("an entry is not of its recorded size"));
        }
    }
    Ok(())
}

/// Counts bytes against a limit. One shared text can fill any number of cells.
pub struct Room {
    most: u64,
    used: u64,
}

impl Room {
    pub fn new(most: u64) -> Room {
        Room { most, used: 0 }
    }

    pub fn take(&mut self, bytes: u64) -> Result<()> {
        self.used = self.used.saturating_add(bytes);
        if self.used > self.most { Err(Limits::inflated_past(self.most)) } else { Ok(()) }
    }
}
