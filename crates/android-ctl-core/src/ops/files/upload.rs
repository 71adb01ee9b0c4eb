//! Putting files on the device. All arrive in hidden folders, and are checked, before any is moved to its place.

use std::collections::{BTreeMap, BTreeSet};

use android_ctl_support::text::quoted;

use super::{
    DevicePath, FileInfo, FileKind, FileSource,
    journal::{self, Draft, Journal},
    read_back::{self, Expected},
};
use crate::{
    android::toybox::{self, Shell},
    backend::Command,
    engine::{Context, Permit, RANDOM, TransferFailure, TransferProgress},
    host_files::DRAFT_PREFIX,
    types::{Code, Error, Result},
};

const SCRIPT: &str = "move.sh";

pub(crate) struct Upload {
    shell: Shell,
    /// Each folder that gets a staging folder, with the files that go into it by their paths from there.
    folders: BTreeMap<String, Vec<(String, FileSource)>>,
    /// The folders that are made inside the only staging folder and moved whole, by their paths from there.
    subfolders: Vec<String>,
    /// A folder that holds all the files and few others, so that one listing of it can check them.
    listed_folder: Option<String>,
    /// The permissions to give a lone file.
    pub(super) mode: Option<String>,
    /// The folder of an app that is to own what root writes there, which it could not use otherwise.
    pub(super) app_folder: Option<FileInfo>,
    /// Whether a file that is there would be lost.
    pub(super) replaces: bool,
}

/// The hidden folder for drafts. It is inside the destination, so that moving a file out of it is atomic.
pub(super) fn staging_folder(folder: &str, token: &str) -> String {
    format!("{folder}/{DRAFT_PREFIX}{token}")
}

impl Upload {
    pub(crate) fn new(shell: Shell, folders: Vec<String>, files: Vec<(String, FileSource)>) -> Self {
        let mut folders: BTreeMap<_, Vec<_>> = folders.into_iter().map(|folder| (folder, Vec::new())).collect();
        for (path, content) in files {
            let (folder, name) = path.rsplit_once('/').unwrap_or_default();
            folders.entry(folder.to_owned()).or_default().push((name.to_owned(), content));
        }
        Self {
            shell,
            folders,
            subfolders: Vec::new(),
            listed_folder: None,
            mode: None,
            app_folder: None,
            replaces: false,
        }
    }

    pub(crate) fn contents(&mut self) -> impl Iterator<Item = &mut FileSource> {
        self.folders.values_mut().flatten().map(|(_, content)| content)
    }

    /// Each file by its final path or, given a token, by that of its draft.
    fn files(&self, token: Option<&str>) -> Vec<(String, &FileSource)> {
        let mut all = Vec::new();
        for (folder, files) in &self.folders {
            let folder = token.map_or(folder.clone(), |token| staging_folder(folder, token));
            for (name, content) in files {
                all.push((format!("{folder}/{name}"), content));
            }
        }
        all
    }

    pub(super) fn count(&self) -> usize {
        self.folders.values().map(Vec::len).sum()
    }

    pub(super) fn size(&self) -> u64 {
        self.folders.values().flatten().map(|(_, content)| content.size).sum()
    }

    fn staging_folders(&self, token: &str) -> Vec<String> {
        self.folders.keys().map(|folder| staging_folder(folder, token)).collect()
    }

    fn removals(&self, token: &str) -> Vec<Command> {
        self.shell.remove_all(&self.staging_folders(token))
    }

    /// What puts the drafts in their places, as `shell` would run it.
    fn moves(&self, shell: &Shell, token: &str) -> Vec<Command> {
        let mut commands = Vec::new();
        for (folder, files) in &self.folders {
            let paths = files.iter().map(|(path, _)| path).chain(&self.subfolders);
            let names: BTreeSet<_> = paths.filter(|path| !path.contains('/')).collect();
            let staging_folder = staging_folder(folder, token);
            let drafts: Vec<_> = names.iter().map(|name| format!("{staging_folder}/{name}")).collect();
            let batches = toybox::batches(&drafts, |draft| draft);
            commands.extend(batches.into_iter().map(|drafts| shell.move_into(drafts, folder)));
        }
        [commands, shell.remove_all(&self.staging_folders(token))].concat()
    }

    /// Several files are moved by a script on the device, so that all of them are even if this process is killed. It has
    /// a folder of its own, since a draft could have any name.
    fn script_folder(&self, token: &str) -> Option<String> {
        if self.count() <= 1 {
            return None;
        }
        let first = self.folders.keys().next()?;
        Some(format!("{}/{DRAFT_PREFIX}script", staging_folder(first, token)))
    }

    /// It goes on after an error, so that running it again completes a run that was cut short.
    fn script(&self, token: &str) -> Result<FileSource> {
        let lines = self.moves(&Shell::default(), token).iter().map(Command::shell_line).collect::<Result<Vec<_>>>()?;
        let mut script = FileSource::of(lines.join(&b'\n'));
        script.is_unseen = true;
        Ok(script)
    }

    /// What makes every folder that a draft or the script goes into.
    fn folder_commands(&self) -> Vec<Command> {
        let mut folders = Vec::new();
        for staging_folder in self.staging_folders(RANDOM) {
            folders.push(staging_folder.clone());
            folders.extend(self.subfolders.iter().map(|subfolder| format!("{staging_folder}/{subfolder}")));
        }
        folders.extend(self.script_folder(RANDOM));
        toybox::batches(&folders, |folder| folder).into_iter().map(|folders| self.shell.make_folders(folders)).collect()
    }

    pub(crate) fn commands(&self) -> Vec<Command> {
        let drafts = self.files(Some(RANDOM));
        let script = self.script_folder(RANDOM).map(|folder| format!("{folder}/{SCRIPT}"));
        let mut commands = self.folder_commands();
        commands.extend(drafts.iter().map(|(draft, content)| self.shell.write(&content.name, draft)));
        commands.extend(script.iter().map(|script| self.shell.write("-", script)));
        if let Some(mode) = &self.mode {
            commands.extend(drafts.iter().map(|(draft, _)| self.shell.set_mode(draft, mode)));
        }
        let moves = self.moves(&self.shell, RANDOM);
        match script {
            Some(script) => {
                commands.push(self.shell.run_script(&script, moves.iter().map(|command| command.duration).sum()));
            }
            None => commands.extend(moves),
        }
        commands.extend(self.ownership_commands());
        commands
    }

    fn ownership_commands(&self) -> Vec<Command> {
        let Some(app_folder) = &self.app_folder else { return Vec::new() };
        let files = self.files(None).into_iter().map(|(path, _)| path);
        let subfolders =
            self.folders.keys().flat_map(|folder| self.subfolders.iter().map(move |path| format!("{folder}/{path}")));
        let with_parents = files
            .chain(self.folders.keys().cloned())
            .chain(subfolders)
            .flat_map(|path| std::iter::successors(Some(DevicePath::at(&path)), DevicePath::parent));
        let inside: BTreeSet<_> =
            with_parents.map(|at| at.path).filter(|path| path.len() > app_folder.path.len()).collect();
        toybox::batches(&Vec::from_iter(inside), |path| path)
            .into_iter()
            .flat_map(|paths| toybox::give_to_app(paths, &app_folder.owner))
            .collect()
    }

    /// For the upload of a folder to `root`: checks what is there, and chooses the cheapest way to place the files.
    pub(super) async fn fit_to_destination(&mut self, cx: &Context, root: &DevicePath, exists: bool) -> Result<()> {
        let existing = if exists {
            root.below(cx, None).await?.0
        } else {
            self.stage_together(&root.path);
            Vec::new()
        };
        self.listed_folder = (existing.len() <= 2 * (self.count() + self.folders.len())).then(|| root.path.clone());
        // Shared storage ignores letter case.
        let paths: BTreeSet<_> = self.files(None).iter().map(|(path, _)| path.to_lowercase()).collect();
        self.replaces = existing.iter().any(|there| paths.contains(&there.path.to_lowercase()));
        self.check_nothing_is_in_the_way(existing)
    }

    /// Has the subfolders of a new folder moved whole, which saves an `mv` process for each.
    fn stage_together(&mut self, root: &str) {
        let prefix = format!("{root}/");
        // Shared storage takes names that differ only in case for one. Only moving each by name shows the lost file.
        let paths = self.files(None).into_iter().map(|(path, _)| path).chain(self.folders.keys().cloned());
        if BTreeSet::from_iter(paths.map(|path| path.to_lowercase())).len() < self.count() + self.folders.len() {
            return;
        }
        let mut all = Vec::new();
        for (folder, files) in std::mem::take(&mut self.folders) {
            match folder.strip_prefix(&prefix) {
                Some(subfolder) => {
                    all.extend(files.into_iter().map(|(name, content)| (format!("{subfolder}/{name}"), content)));
                    self.subfolders.push(subfolder.to_owned());
                }
                None => all.extend(files),
            }
        }
        self.folders.insert(root.to_owned(), all);
    }

    /// A file cannot replace a folder, and a link could lead a part of a folder anywhere.
    fn check_nothing_is_in_the_way(&self, existing: Vec<FileInfo>) -> Result<()> {
        let files: BTreeSet<_> = self.files(None).into_iter().map(|(path, _)| path).collect();
        let is_in_the_way = |there: &FileInfo| {
            files.contains(&there.path) && there.kind != FileKind::File
                || self.folders.contains_key(&there.path) && there.kind != FileKind::Folder
        };
        match existing.into_iter().find(is_in_the_way) {
            Some(there) => Err(Error::invalid(format!("the {} {} is in the way", there.kind, quoted(&there.path)))),
            None => Ok(()),
        }
    }

    /// Carries out [`commands`](Self::commands), which are the permit's last. Returns each file's digest if they were
    /// compared by it.
    pub(crate) async fn send(&self, cx: &Context, permit: &mut Permit<'_>, checksum: bool) -> Result<Vec<String>> {
        journal::remove_abandoned(cx, Some(permit)).await;
        let journal = Journal::begin(cx)?;
        let token = journal.token.clone();
        let folders = self.folders.keys().cloned().collect();
        journal.add(&Draft::OnDevice { shell: self.shell.clone(), as_root: journal::is_root(cx), folders });
        permit.fill(RANDOM, &token);
        let drafts = permit.unless_done(self.removals(&token));
        let digests = match self.send_drafts(cx, permit, &token, checksum).await {
            Ok(digests) => digests,
            Err(error) => {
                let error = error.with_effect("no file was replaced");
                if drafts.remove().await {
                    journal.end();
                    return Err(error);
                }
                let staging_folders = self.staging_folders(&token);
                let hint =
                    format!("check the link; hidden folders named {DRAFT_PREFIX}{token} remain until the next push");
                return Err(error
                    .with_hint(hint)
                    .with_detail("leftovers", &staging_folders[..staging_folders.len().min(20)]));
            }
        };
        // From here on, a cancelled call leaves all the new files rather than a mixture.
        let moves = permit.unless_done(permit.remaining());
        drafts.dismiss();
        while let Some(mut output) = permit.run_next().await? {
            // The script exits with the code of its last line, so a failed `mv` shows only in its errors.
            output.exit_code |= i32::from(output.stderr.lines().any(|line| line.starts_with("mv: ")));
            if let Err(error) = self.check(&output) {
                moves.dismiss();
                if permit.unless_done(self.removals(&token)).remove().await {
                    journal.end();
                }
                return Err(error.with_effect("other files may have been replaced"));
            }
        }
        moves.dismiss();
        journal.end();
        self.check_moved(cx).await.map(|()| digests)
    }

    /// Looks for each thing that was moved. One file in its place shows that a new subfolder has moved, with all the
    /// drafts that were checked in it.
    async fn check_moved(&self, cx: &Context) -> Result<()> {
        let mut moved = Vec::new();
        for (folder, files) in &self.folders {
            let mut seen = BTreeSet::new();
            for (path, content) in files {
                if seen.insert(path.split('/').next()) {
                    moved.push(Expected { path: format!("{folder}/{path}"), bytes: content.size, sha256: None });
                }
            }
        }
        let listed_folder = self.listed_folder.as_deref().filter(|_| 2 * moved.len() > self.count());
        read_back::check_sizes(cx, &self.shell, listed_folder, &moved).await
    }

    fn first_folder(&self) -> &str {
        self.folders.keys().next().map_or("", String::as_str)
    }

    fn check(&self, output: &crate::backend::Output) -> Result<()> {
        toybox::check(self.first_folder(), output)
    }

    async fn send_drafts(
        &self,
        cx: &Context,
        permit: &mut Permit<'_>,
        token: &str,
        checksum: bool,
    ) -> Result<Vec<String>> {
        for _ in 0..self.folder_commands().len() {
            self.check(&permit.run_next().await?.unwrap_or_default())?;
        }
        let digests = self.write_drafts(permit, token, checksum).await?;
        if self.mode.is_some() {
            for (path, _) in self.files(None) {
                toybox::check(&path, &permit.run_next().await?.unwrap_or_default())?;
            }
        }
        let expected = |(path, content): (String, &FileSource)| Expected { path, bytes: content.size, sha256: None };
        let mut drafts: Vec<_> = self.files(Some(token)).into_iter().map(expected).collect();
        read_back::check_sizes(cx, &self.shell, self.listed_folder.as_deref(), &drafts).await?;
        if !checksum {
            return Ok(Vec::new());
        }
        for (draft, digest) in drafts.iter_mut().zip(digests) {
            draft.sha256 = digest;
        }
        read_back::check_digests(cx, &self.shell, &drafts).await?;
        Ok(drafts.into_iter().filter_map(|draft| draft.sha256).collect())
    }

    /// Writes the drafts, and then the script. Returns the digest of each, if one was taken.
    async fn write_drafts(&self, permit: &mut Permit<'_>, token: &str, checksum: bool) -> Result<Vec<Option<String>>> {
        let progress = TransferProgress::new("push", self.size());
        let script = self.script_folder(token).map(|_| self.script(token)).transpose()?;
        // Each with the path that an error should name.
        let mut files = self.files(None);
        files.extend(script.iter().map(|script| (self.first_folder().to_owned(), script)));

        if self.shell.package().is_some() {
            let mut digests = Vec::new();
            for (path, content) in files {
                let (output, digest) =
                    content.send(permit, &progress, checksum).await.map_err(|error| explain(error, &path))?;
                toybox::check(&path, &output)?;
                digests.push(digest);
            }
            return Ok(digests);
        }
        let mut sources: Vec<_> =
            files.iter().map(|(_, content)| (content.meter(&progress, checksum), content.mode)).collect();
        if let Err(TransferFailure { done, error }) = permit.push_all(&mut sources, &progress).await {
            let local = sources.iter_mut().find_map(|(meter, _)| meter.file.failure.take());
            let path = files.get(done).map_or(self.first_folder(), |(path, _)| path);
            return Err(local.unwrap_or_else(|| explain(error, path)));
        }
        files.iter().zip(&sources).map(|((_, content), (meter, _))| content.check_unchanged(meter)).collect()
    }
}

fn explain(error: Error, path: &str) -> Error {
    if error.code() == Code::CommandFailed { toybox::complaint(path, error.message()) } else { error }
}
