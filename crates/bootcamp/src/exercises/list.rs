//! The verb `list`.

use std::path::PathBuf;

use causes::Result;
use clap::Args;
use course::{Catalog, Exercise, Workbook};
use serde_json::{Value, json};

use crate::print;

#[derive(Args)]
pub(crate) struct List {
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl List {
    pub(super) fn run(self, catalog: &Catalog) -> Result {
        let workbook = Workbook::open(catalog)?;
        if self.json {
            let rows = catalog.exercises.iter().map(|exercise| row(catalog, &workbook, exercise));
            return print(&format!("{:#}\n", rows.collect::<Value>()));
        }
        catalog.exercises.iter().try_for_each(|Exercise { step, name, title, .. }| {
            print(&format!("{step}  {name:24} {title}\n"))
        })
    }
}

fn row(catalog: &Catalog, workbook: &Workbook, exercise: &Exercise) -> Value {
    let files_in = |folder: PathBuf| -> Vec<String> {
        exercise
            .files
            .iter()
            .map(|file| catalog.relative(&folder).join(file).display().to_string())
            .collect()
    };
    json!({
        "name": exercise.name,
        "step": exercise.step,
        "title": exercise.title,
        "points": exercise.points,
        "needs": exercise.needs,
        "files": files_in(workbook.folder_of(exercise)),
        "starter": files_in(exercise.starter()),
        "solution": files_in(exercise.solution()),
    })
}
