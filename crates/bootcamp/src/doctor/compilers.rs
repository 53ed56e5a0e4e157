//! The table of `doctor --compilers`.

use causes::{Failure, Result};
use machine::compilers::{self, Answer, Row};
use runner::Setting;
use toolkits::{Archs, Vendor};

use crate::table;

pub(super) struct Table {
    pub(super) rows: Vec<Row>,
    vendor: Option<Vendor>,
}

impl Table {
    pub(super) fn of(setting: &Setting) -> Result<Self> {
        let env = setting.env_with_arch();
        let of_arch = || Some(env.get("BOOTCAMP_ARCH")?.parse::<Archs>().ok()?.vendor());
        let chosen = setting.request.backend.and_then(|backend| backend.vendor(&env));
        let vendor = compilers::vendor_to_try(&env, chosen.or_else(of_arch));
        crate::note("Compiling and linking with each compiler on PATH");
        let rows = compilers::table(&env, vendor)?;
        if rows.is_empty() {
            return Err(Failure::unavailable("found no compiler on PATH")
                .fix("install gcc, or load a compiler's module"));
        }
        Ok(Self { rows, vendor })
    }

    /// The table, with a footnote for each set of flags. `in_full` adds why each answer is no.
    pub(super) fn text(&self, in_full: bool) -> String {
        let runtime = match self.vendor {
            Some(Vendor::Nvidia) => "Links CUDA",
            Some(Vendor::Amd) => "Links HIP",
            None => "Links runtime",
        };
        let heading =
            ["Compiler", "Family", "GPU code", "Links MPI", runtime, "Adds GTL", "Also called"];
        let (mut lines, mut footnotes, mut notes) =
            (vec![heading.map(String::from)], Vec::new(), Vec::new());
        for row in &self.rows {
            let answers = [&row.gpu_code, &row.links_mpi, &row.links_gpu_runtime, &row.adds_gtl];
            let [gpu, mpi, runtime, gtl] = answers.map(|answer| cell(answer, &mut footnotes));
            let (name, family) = (row.name.clone(), row.family.clone());
            lines.push([name, family, gpu, mpi, runtime, gtl, row.aliases.join(" ")]);

            notes.extend(
                row.broken.iter().map(|error| format!("{} builds nothing: {error}\n", row.name)),
            );
            for (question, answer) in heading[2..].iter().zip(answers) {
                if let (Answer::No(why), true) = (answer, in_full) {
                    notes.push(format!("{}, {question}: {why}\n", row.name));
                }
            }
        }
        let mut text = table::aligned(&lines);
        text.extend(
            footnotes
                .iter()
                .zip(1..)
                .map(|(flags, number)| format!("({number}) only with {flags}\n")),
        );
        if self.vendor.is_none() {
            text += "GPU code and the runtime were not tried: there is no CUDA or ROCm toolkit.\n";
        }
        text + &notes.concat()
    }
}

fn cell<'a>(answer: &'a Answer, footnotes: &mut Vec<&'a String>) -> String {
    match answer {
        Answer::Yes => "yes".into(),
        Answer::No(_) => "no".into(),
        Answer::NotTried(_) => "-".into(),
        Answer::With(flags) => {
            let known = footnotes.iter().position(|known| *known == flags);
            if known.is_none() {
                footnotes.push(flags);
            }
            format!("({})", known.map_or(footnotes.len(), |index| index + 1))
        }
    }
}
