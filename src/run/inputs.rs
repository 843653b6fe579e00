//! Finds and opens a run's inputs.

use std::collections::HashSet;
use std::fs::{File, Metadata};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::console::{Console, STANDARD_INPUT};
use crate::diagnostic::{Code, Diagnostic, usage};
use crate::io::failure;
use crate::io::find::logs;
use crate::io::read::plain_text::{SEARCHED_LENGTH, is_plain_text};
use crate::io::read::source::{OpenedFile, Source};
use crate::io::sys::identity::Identity;
use crate::io::sys::standard;
use crate::io::write::temporary::Temporary;
use crate::options::InputOptions;
use crate::pipeline::Setup;
use crate::record::ordered::lock;

/// A temporary copy of an input that cannot be read twice.
pub struct Spool {
    temporary: Temporary,
    file: File,
}

impl Spool {
    /// Copies all of `input` to a temporary file.
    pub fn copy_of(input: &Input) -> Result<Self, Diagnostic> {
        let mut file = input.open()?.file;
        let (temporary, mut copy) =
            Temporary::private().map_err(|error| failure("make a temporary file", &error))?;
        io::copy(&mut file, &mut copy)
            .map_err(|error| failure("copy to a temporary file", &error))?;
        Ok(Self { temporary, file: copy })
    }

    pub fn path(&self) -> PathBuf {
        self.temporary.path(&self.file).to_path_buf()
    }
}

/// One input of a run: a file, or standard input.
pub struct Input {
    /// `None` for standard input.
    path: Option<PathBuf>,
    /// Why the input cannot be read, if that is known before it is opened.
    problem: Option<Box<Diagnostic>>,
    /// Whether the search of a folder found it. It is then a regular file, which is safe to open out
    /// of turn.
    was_found: bool,
    /// A file that is already open, for the next [`Input::open`] to return.
    opened: Mutex<Option<Box<OpenedFile>>>,
    /// A temporary copy, which is read in place of a pipe.
    copy: Option<Box<Spool>>,
    /// The text of an input that is not read from anywhere.
    text: Option<&'static [u8]>,
    /// The start of the text, if the input cannot be read again and a name may prove to be missed.
    head: Mutex<Option<Arc<Vec<u8>>>>,
}

impl Input {
    fn new(path: Option<PathBuf>) -> Self {
        let (opened, head) = Default::default();
        Self { path, problem: None, was_found: false, opened, copy: None, text: None, head }
    }

    fn unreadable(path: PathBuf, problem: Box<Diagnostic>) -> Self {
        Self { problem: Some(problem), ..Self::new(Some(path)) }
    }

    pub fn name(&self) -> String {
        match (&self.path, self.text) {
            (Some(path), _) => path.display().to_string(),
            (None, Some(_)) => "--new".into(),
            (None, None) => STANDARD_INPUT.into(),
        }
    }

    /// Whether the search of a folder found it, as against the user naming it.
    pub fn was_found(&self) -> bool {
        self.was_found
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Returns `None` for standard input, or if the metadata cannot be read.
    pub fn metadata(&self) -> Option<Metadata> {
        self.path.as_ref()?.metadata().ok()
    }

    fn file_or_stdin_metadata(&self) -> Option<Metadata> {
        match self.path {
            Some(_) => self.metadata(),
            None if self.text.is_some() => None,
            None => standard::input().and_then(|file| file.metadata()).ok(),
        }
    }

    /// Whether the input is a regular file. Standard input can be one.
    pub fn is_file(&self) -> bool {
        self.was_found || self.file_or_stdin_metadata().is_some_and(|metadata| metadata.is_file())
    }

    /// Whether opening the input again gives the same text.
    pub fn can_be_read_again(&self) -> bool {
        self.copy.is_some() || (self.path.is_some() && self.is_file())
    }

    pub fn keep_head(&self, head: Vec<u8>) {
        *lock(&self.head) = Some(Arc::new(head));
    }

    /// The text that was given to [`Self::keep_head`], or none.
    pub fn head(&self) -> Arc<Vec<u8>> {
        lock(&self.head).clone().unwrap_or_default()
    }

    /// Whether the input is what someone types at a terminal.
    pub fn is_typed(&self) -> bool {
        self.path.is_none() && self.text.is_none() && io::stdin().is_terminal()
    }

    pub fn is_same_file(&self, file: Identity) -> bool {
        if self.text.is_some() {
            return false;
        }
        let open = || self.path.as_ref().map_or_else(standard::input, File::open);
        self.file_or_stdin_metadata().and_then(|metadata| Identity::of(&metadata, open))
            == Some(file)
    }

    /// Starts to read the input as `options` and `setup` say.
    pub fn source(&self, options: &InputOptions, setup: &Setup) -> Result<Source, Diagnostic> {
        match self.text {
            Some(text) => Ok(Source::of_memory(Arc::new(text.into()), setup.reading())),
            None => options.source(self.path(), self.open()?, setup),
        }
    }

    pub fn open(&self) -> Result<OpenedFile, Diagnostic> {
        if let Some(copy) = &self.copy {
            return OpenedFile::new(File::open(copy.path()));
        }
        match (&self.problem, lock(&self.opened).take(), &self.path) {
            (Some(problem), ..) => Err((**problem).clone()),
            (_, Some(opened), _) => Ok(*opened),
            (_, _, Some(path)) => OpenedFile::new(File::open(path)),
            (_, _, None) => OpenedFile::new(standard::input()),
        }
    }

    /// Runs `work` if this is a regular file of fewer than `size` bytes, and otherwise returns
    /// `None`. Most of a small file's time goes on system calls, so if the file is opened to learn
    /// its size, `work` reuses the open file.
    pub fn if_smaller<T>(&self, size: u64, work: impl FnOnce() -> T) -> Option<T> {
        let is_small = |metadata: &Metadata| metadata.is_file() && metadata.len() < size;
        if !self.was_found {
            return self.metadata().filter(is_small).map(|_| work());
        }
        let opened =
            self.open().ok().filter(|opened| opened.metadata.as_ref().is_some_and(is_small))?;
        *lock(&self.opened) = Some(Box::new(opened));
        let result = work();
        *lock(&self.opened) = None;
        Some(result)
    }
}

/// A run's inputs in order, with each directory replaced by the files in it.
pub struct Inputs {
    pub list: Vec<Input>,
}

impl Inputs {
    /// Finds the inputs that `options` names.
    pub fn new(options: &InputOptions, console: &mut Console) -> Result<Self, Diagnostic> {
        console.unavailable_flags.extend(&options.unavailable_flags);
        if options.paths.is_empty() && io::stdin().is_terminal() {
            return Err(usage("no input")
                .hint("name a file, or pipe JSON in; `-` reads what you type, `-h` gives help"));
        }
        // Reading what is being written would never end, or find a report that is not yet JSON.
        let output = standard::output_identity();
        let is_output = |input: &Input| output.is_some_and(|output| input.is_same_file(output));
        let explicit_input = |path| {
            let mut input = Input::new(path);
            input.problem = is_output(&input).then(|| Box::new(input_is_output_error()));
            input
        };
        let mut list = Vec::from_iter(options.paths.is_empty().then(|| explicit_input(None)));
        let mut plain_logs = Vec::new();
        for path in &options.paths {
            if path.as_os_str() == "-" {
                list.push(explicit_input(None));
            } else if path.is_dir() {
                let mut found = inputs_in_folder(path, options);
                found.retain(|input| !is_output(input));
                if options.walk.takes_logs && !options.is_text {
                    skip_plain_logs(path, &mut found, &mut plain_logs);
                }
                list.append(&mut found);
            } else {
                list.push(explicit_input(Some(path.clone())));
            }
        }
        if let Some(warning) = plain_logs_warning(&plain_logs) {
            console.report_to_stderr(None, &warning);
        }
        Ok(Self { list })
    }

    /// One input that is `text`, for `edit --new`.
    pub fn of_text(text: &'static [u8]) -> Self {
        Self { list: vec![Input { text: Some(text), ..Input::new(None) }] }
    }

    /// Returns the first input that is `file`.
    pub fn find(&self, file: Identity) -> Option<&Input> {
        self.list.iter().find(|input| input.is_same_file(file))
    }

    /// Makes each input readable more than once.
    pub fn spool(&mut self) {
        for input in self.list.iter_mut().filter(|input| input.path.is_none() || !input.is_file()) {
            match Spool::copy_of(input) {
                Ok(copy) => input.copy = Some(Box::new(copy)),
                Err(problem) => input.problem = Some(Box::new(problem)),
            }
        }
    }

    /// Makes standard input readable more than once, and gives it the name of the file at `path`.
    pub fn name_standard_input(&mut self, path: &Path) {
        self.spool();
        for input in &mut self.list {
            input.path.get_or_insert_with(|| path.into());
        }
    }

    /// Removes inputs that resolve to the same path as an earlier one. A file and a link to it must
    /// not be replaced by two threads at once.
    pub fn keep_each_file_once(&mut self) {
        let mut seen = HashSet::new();
        let target = |input: &Input| input.path()?.canonicalize().ok();
        self.list.retain(|input| target(input).is_none_or(|target| seen.insert(target)));
    }
}

fn inputs_in_folder(folder: &Path, options: &InputOptions) -> Vec<Input> {
    let inputs = options.walk.files(folder).into_iter().map(|found| match found {
        Ok(path) => Input { was_found: true, ..Input::new(Some(path)) },
        Err((path, problem)) => Input::unreadable(path, problem),
    });
    inputs.collect()
}

/// Takes the logs of plain text out of the inputs that were `found` in `folder`, and adds their names
/// to `skipped`. If there is nothing else, an error takes their place.
fn skip_plain_logs(folder: &Path, found: &mut Vec<Input>, skipped: &mut Vec<String>) {
    let is_plain = |input: &mut Input| {
        input.was_found && input.path().is_some_and(|it| logs::is_dot_log(it) && is_plain_text(it))
    };
    let mut names = Vec::from_iter(found.extract_if(.., is_plain).map(|input| input.name()));
    if found.is_empty() && !names.is_empty() {
        let message = "no JSON files in this directory, only logs of plain text";
        let error = Diagnostic::error(Code::Io, message).hint(plain_log_hint());
        found.push(Input::unreadable(folder.into(), Box::new(error)));
    } else {
        skipped.append(&mut names);
    }
}

fn plain_logs_warning(skipped: &[String]) -> Option<Diagnostic> {
    let message = match skipped {
        [] => return None,
        [only] => format!("skipped 1 log of plain text, {only}"),
        [first, ..] => format!("skipped {} logs of plain text, such as {first}", skipped.len()),
    };
    Some(Diagnostic::warning(Code::BadLines, message).hint(plain_log_hint()))
}

fn plain_log_hint() -> String {
    format!(
        "a .log with no `{{\"` in its first {} KiB is read only if it is named",
        SEARCHED_LENGTH >> 10
    )
}

fn input_is_output_error() -> Diagnostic {
    Diagnostic::error(Code::Io, "this input is also the output")
        .hint("`-o FILE` and `--write` replace a file safely; a shell's `>` empties it first")
}
