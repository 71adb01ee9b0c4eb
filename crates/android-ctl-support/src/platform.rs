//! What differs between operating systems, besides where files are.

use std::{
    io,
    process::{Command, Stdio},
    time::Duration,
};

use tempfile::{PathPersistError, TempPath};
use tokio::io::AsyncRead;

/// Lets a program outlive this process, and keeps this terminal's Ctrl-C from it.
pub fn detach(program: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(program, 0);
    #[cfg(windows)]
    {
        // With DETACHED_PROCESS instead, a `.cmd` script would open a console of its own and print there.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(program, CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP);
        withhold_standard_handles();
    }
    program
}

/// Keeps from a program the descriptors that our own caller left open, such as the lock of `flock` or a pipe of `bats`.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has no call for this")]
pub(crate) fn withhold_descriptors(program: &mut Command) {
    let withhold = || {
        close_fds::set_fds_cloexec(3, &[]);
        Ok(())
    };
    // SAFETY: The call is async-signal-safe, and only marks descriptors to be closed by the `exec` that follows.
    unsafe { std::os::unix::process::CommandExt::pre_exec(program, withhold) };
}

/// Keeps our standard handles from the programs that we start, unless one is given them as its own.
///
/// Windows hands a child every inheritable handle, whatever its own streams are. One that outlived us would hold our
/// caller's pipes open, and the caller would wait for their end.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no call for this")]
pub(crate) fn withhold_standard_handles() {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: The call touches no memory of ours and closes nothing. For a missing handle it only fails.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// `path` with its links resolved, in the form that people write. On Windows that has no `\\?\` before it, unless the
/// path needs one, so it is for showing and passing on. Compare paths from [`std::fs::canonicalize`].
pub fn real_path(path: &std::path::Path) -> io::Result<std::path::PathBuf> {
    #[cfg(windows)]
    return dunce::canonicalize(path);
    #[cfg(not(windows))]
    path.canonicalize()
}

/// Puts `draft` in the place of `path`. Windows refuses that while anybody has the old file open, as a reader or a virus
/// scanner does for a moment, so there it is tried for about two seconds.
pub fn replace_file(draft: TempPath, path: &std::path::Path) -> Result<(), PathPersistError> {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let is_in_use = |cause: &io::Error| {
        cfg!(windows) && matches!(cause.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
    };
    let mut placed = draft.persist(path);
    for pause in (1..64).map(Duration::from_millis) {
        match placed {
            Err(failure) if is_in_use(&failure.error) => {
                std::thread::sleep(pause);
                placed = failure.path.persist(path);
            }
            _ => break,
        }
    }
    placed
}

/// The permissions that a pushed copy of this file should have.
pub fn mode_of(file: &std::fs::Metadata) -> u32 {
    #[cfg(unix)]
    let is_program = std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o100 != 0;
    #[cfg(not(unix))]
    let is_program = !file.is_file();
    if is_program { 0o755 } else { 0o644 }
}

/// Whether a device's name for a file means just that one file here.
pub fn is_plain_file_name(name: &str) -> bool {
    let forbidden = if cfg!(windows) { "/\\:*?\"<>|" } else { "/" };
    !["", ".", ".."].contains(&name) && !name.contains(|c| forbidden.contains(c))
}

/// Makes a new file unreadable to other users. On Windows, the user's own folder is private already.
pub fn private(options: &mut std::fs::OpenOptions) -> &mut std::fs::OpenOptions {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    options
}

/// Makes a folder, and any missing parents, that other users cannot enter.
pub fn create_private_folder(folder: &std::path::Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// A program, with all that it started. On Unix, those can be ended after it has exited.
pub struct ProcessGroup(Option<u32>);

impl ProcessGroup {
    /// The group that a [detached](detach) program leads.
    pub fn of(program: &tokio::process::Child) -> Self {
        Self(program.id())
    }

    /// Call this when the leader has exited. It forgets an empty group, whose id the system may give to another.
    pub fn orphan(&mut self) {
        #[cfg(unix)]
        let has_members = self.group().is_some_and(|group| rustix::process::test_kill_process_group(group).is_ok());
        #[cfg(not(unix))]
        let has_members = false;
        if !has_members {
            self.0 = None;
        }
    }

    /// Ends them all at once.
    pub fn kill(&self) {
        #[cfg(unix)]
        self.signal(rustix::process::Signal::KILL);
        #[cfg(windows)]
        if let Some(id) = self.0 {
            _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).output();
        }
    }

    /// Sends SIGTERM, so that they can clean up. Windows has no such signal, so there they are killed.
    pub fn ask_to_end(&self) {
        #[cfg(unix)]
        self.signal(rustix::process::Signal::TERM);
        #[cfg(not(unix))]
        self.kill();
    }

    #[cfg(unix)]
    fn group(&self) -> Option<rustix::process::Pid> {
        rustix::process::Pid::from_raw(self.0?.try_into().ok()?)
    }

    #[cfg(unix)]
    fn signal(&self, signal: rustix::process::Signal) {
        if let Some(group) = self.group() {
            _ = rustix::process::kill_process_group(group, signal);
        }
    }
}

/// Opens a pseudo-terminal. Returns the side that we read, and the side to give to a program.
pub fn terminal() -> io::Result<(Box<dyn AsyncRead + Send + Unpin>, Stdio)> {
    #[cfg(unix)]
    {
        use rustix::{
            fs::{Mode, OFlags, open},
            pty,
        };
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let ours = open("/dev/ptmx", flags | OFlags::NONBLOCK, Mode::empty())?;
        pty::grantpt(&ours).and_then(|()| pty::unlockpt(&ours))?;
        let theirs = open(pty::ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
        Ok((Box::new(tokio::net::unix::pipe::Receiver::from_owned_fd_unchecked(ours)?), theirs.into()))
    }
    #[cfg(not(unix))]
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
#[cfg(windows)]
mod tests {
    use super::*;

    #[test]
    fn a_real_path_is_written_as_people_write_it() {
        let folder = tempfile::tempdir().unwrap();
        let verbatim = folder.path().canonicalize().unwrap();
        let real = real_path(&verbatim).unwrap();
        assert_eq!(format!(r"\\?\{}", real.display()), verbatim.display().to_string());
    }
}
