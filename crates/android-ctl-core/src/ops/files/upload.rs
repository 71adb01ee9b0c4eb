//! Putting files on the device. All arrive in hidden folders, and are checked, before any is moved to its place.

use std::collections::{BTreeMap, BTreeSet};

use android_ctl_support::text::quoted;

use super::{
    DevicePath, FileInfo, FileKind, FileSource,
    journal::{self, Draft, Journal},
};
use crate::{
    android::toybox::{self, PATHS_PER_COMMAND, Shell},
    backend::Command,
    engine::{Context, Permit, RANDOM, TransferProgress},
    host_files::DRAFT_PREFIX,
    types::{Code, Error, Result},
};

const SCRIPT: &str = "move.sh";

pub(crate) struct Upload {
    shell: Shell,
    /// Each absolute path, with the files that go into it by their names.
    folders: BTreeMap<String, Vec<(String, FileSource)>>,
    /// The permissions to give a lone file.
    pub(super) mode: Option<String>,
    /// The folder of an app that is to own what root writes there, which it could not use otherwise.
    pub(super) app_folder: Option<FileInfo>,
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
        Self { shell, folders, mode: None, app_folder: None }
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
            let drafts: Vec<_> =
                files.iter().map(|(name, _)| format!("{}/{name}", staging_folder(folder, token))).collect();
            commands.extend(drafts.chunks(PATHS_PER_COMMAND).map(|drafts| shell.move_into(drafts, folder)));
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
        Ok(FileSource::of(lines.join(&b'\n')))
    }

    pub(crate) fn commands(&self) -> Vec<Command> {
        let mut commands: Vec<_> = self
            .staging_folders(RANDOM)
            .chunks(PATHS_PER_COMMAND)
            .map(|staging_folders| self.shell.make_folders(staging_folders))
            .collect();
        for (draft, content) in self.files(Some(RANDOM)) {
            commands.push(self.shell.write(&content.name, &draft));
            if let Some(mode) = &self.mode {
                commands.push(self.shell.set_mode(&draft, mode));
            }
        }
        let moves = self.moves(&self.shell, RANDOM);
        let Some(folder) = self.script_folder(RANDOM) else {
            return [commands, moves, self.ownership_commands()].concat();
        };
        let script = format!("{folder}/{SCRIPT}");
        let time = moves.iter().map(|command| command.duration).sum();
        let by_script = vec![
            self.shell.make_folders(&[folder]),
            self.shell.write("-", &script),
            self.shell.run_script(&script, time),
        ];
        [commands, by_script, self.ownership_commands()].concat()
    }

    fn ownership_commands(&self) -> Vec<Command> {
        let Some(app_folder) = &self.app_folder else { return Vec::new() };
        let files = self.files(None).into_iter().map(|(path, _)| path);
        let with_parents = files
            .chain(self.folders.keys().cloned())
            .flat_map(|path| std::iter::successors(Some(DevicePath::at(&path)), DevicePath::parent));
        let inside: BTreeSet<_> =
            with_parents.map(|at| at.path).filter(|path| path.len() > app_folder.path.len()).collect();
        Vec::from_iter(inside)
            .chunks(PATHS_PER_COMMAND)
            .flat_map(|paths| toybox::give_to_app(paths, &app_folder.owner))
            .collect()
    }

    /// A file cannot replace a folder, and a link could lead a part of a folder anywhere.
    pub(super) async fn check_nothing_is_in_the_way(&self, cx: &Context, root: &DevicePath) -> Result<()> {
        if root.find(cx).await?.is_none() {
            return Ok(());
        }
        let files: BTreeSet<_> = self.files(None).into_iter().map(|(path, _)| path).collect();
        let is_in_the_way = |there: &FileInfo| {
            files.contains(&there.path) && there.kind != FileKind::File
                || self.folders.contains_key(&there.path) && there.kind != FileKind::Folder
        };
        match root.below(cx, None).await?.0.into_iter().find(is_in_the_way) {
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
        self.check_sizes(cx, None).await.map(|()| digests)
    }

    fn check(&self, output: &crate::backend::Output) -> Result<()> {
        toybox::check(self.folders.keys().next().map_or("", String::as_str), output)
    }

    async fn send_drafts(
        &self,
        cx: &Context,
        permit: &mut Permit<'_>,
        token: &str,
        checksum: bool,
    ) -> Result<Vec<String>> {
        for _ in 0..self.folders.len().div_ceil(PATHS_PER_COMMAND) {
            self.check(&permit.run_next().await?.unwrap_or_default())?;
        }
        let progress = TransferProgress::new("push", self.size());
        let mut digests = Vec::new();
        for ((path, content), (draft, _)) in self.files(None).into_iter().zip(self.files(Some(token))) {
            let (output, digest) =
                content.send(permit, &progress, checksum).await.map_err(|error| match error.code() {
                    Code::CommandFailed => toybox::complaint(&path, error.message()),
                    _ => error,
                })?;
            toybox::check(&path, &output)?;
            if self.mode.is_some() {
                toybox::check(&path, &permit.run_next().await?.unwrap_or_default())?;
            }
            if checksum {
                let on_device = DevicePath { shell: self.shell.clone(), path: draft };
                digests.push(on_device.compare_digest(cx, content.size, digest).await?);
            }
        }
        if self.script_folder(token).is_some() {
            self.check(&permit.run_next().await?.unwrap_or_default())?;
            self.check(&self.script(token)?.send(permit, &TransferProgress::unseen(), false).await?.0)?;
        }
        self.check_sizes(cx, Some(token)).await.map(|()| digests)
    }

    async fn check_sizes(&self, cx: &Context, token: Option<&str>) -> Result<()> {
        for files in self.files(token).chunks(PATHS_PER_COMMAND) {
            let paths: Vec<_> = files.iter().map(|(path, _)| path).collect();
            let [listing] = cx.query([self.shell.stat_all(&paths)]).await?;
            let found = toybox::parse(&listing.text());
            let is_whole = |(path, content): &&(String, &FileSource)| {
                found.iter().any(|file| file.path == *path && file.bytes == Some(content.size))
            };
            if let Some((path, _)) = files.iter().find(|file| !is_whole(file)) {
                return Err(Error::new(Code::NotApplied, format!("{} did not arrive whole", quoted(path))));
            }
        }
        Ok(())
    }
}
