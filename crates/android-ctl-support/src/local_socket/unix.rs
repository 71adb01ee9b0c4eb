//! The local socket on Unix.

use std::{
    fs::{self, File, Permissions},
    io,
    os::{
        fd::AsRawFd,
        unix::{
            fs::{MetadataExt, PermissionsExt, symlink},
            net::SocketAddr,
        },
    },
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use tokio::net::{UnixListener, UnixStream};

use super::Stream;

const LINK: &str = "folder";

/// Accepts connections from this user's processes. Dropping it removes its file.
pub struct Listener {
    socket: UnixListener,
    path: PathBuf,
    inode: u64,
}

impl Listener {
    /// Fails if there is a file at `path` already.
    pub fn bind(path: &Path) -> io::Result<Self> {
        let shortcut = Shortcut::for_socket(path)?;
        let socket = UnixListener::bind(shortcut.address(path))?;
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
        Ok(Self { socket, path: path.to_owned(), inode: fs::metadata(path)?.ino() })
    }

    /// Waits for the next connection. Dropping the future loses none.
    pub async fn accept(&self) -> io::Result<Stream> {
        loop {
            let (stream, _) = self.socket.accept().await?;
            if is_own_user(&stream) {
                return Ok(Box::new(stream));
            }
        }
    }

    /// Ends when its file has been deleted. Only Linux and Android tell of that, so elsewhere it never ends.
    pub async fn removed(&self) {
        #[cfg(any(target_os = "linux", target_os = "android"))]
        if self.watch_folder().await.is_ok() {
            return;
        }
        std::future::pending().await
    }

    #[cfg(any(target_os = "linux", target_os = "android"))]
    async fn watch_folder(&self) -> io::Result<()> {
        use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
        use tokio::{io::AsyncReadExt, net::unix::pipe::Receiver};

        let watcher = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        let watched = inotify::add_watch(&watcher, folder_of(&self.path), WatchFlags::DELETE | WatchFlags::MOVE);
        let mut events = Receiver::from_owned_fd_unchecked(watcher)?;
        while self.has_its_file() {
            watched?;
            _ = events.read(&mut [0; 4096]).await?;
        }
        Ok(())
    }

    fn has_its_file(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|file| file.ino() == self.inode)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if self.has_its_file() {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// With nobody listening, the error is [`io::ErrorKind::NotFound`] or [`io::ErrorKind::ConnectionRefused`].
pub async fn connect(path: &Path) -> io::Result<Stream> {
    let shortcut = Shortcut::for_socket(path)?;
    let stream = UnixStream::connect(shortcut.address(path)).await?;
    if is_own_user(&stream) { Ok(Box::new(stream)) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}

/// Not every system honours the mode of a socket's file, and root passes any.
fn is_own_user(stream: &UnixStream) -> bool {
    stream.peer_cred().is_ok_and(|peer| peer.uid() == rustix::process::geteuid().as_raw())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// A socket's address has room for about 100 bytes, so a longer path needs a short name for its folder.
enum Shortcut {
    None,
    Descriptor(File),
    /// For systems without `/proc`.
    Link(TempDir),
}

impl Shortcut {
    fn for_socket(path: &Path) -> io::Result<Self> {
        if SocketAddr::from_pathname(path).is_ok() {
            Ok(Self::None)
        } else if cfg!(any(target_os = "linux", target_os = "android")) {
            File::open(folder_of(path)).map(Self::Descriptor)
        } else {
            Self::link_to(folder_of(path))
        }
    }

    fn link_to(folder: &Path) -> io::Result<Self> {
        let scratch = tempfile::tempdir_in("/tmp")?;
        symlink(std::path::absolute(folder)?, scratch.path().join(LINK))?;
        Ok(Self::Link(scratch))
    }

    /// It leads to `path` until this is dropped.
    fn address(&self, path: &Path) -> PathBuf {
        let folder = match self {
            Self::None => return path.to_owned(),
            Self::Descriptor(folder) => format!("/proc/self/fd/{}", folder.as_raw_fd()).into(),
            Self::Link(scratch) => scratch.path().join(LINK),
        };
        folder.join(path.file_name().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_link_reaches_a_long_path_and_leaves_its_folder_alone() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("long".repeat(40)).join("socket");
        fs::create_dir(folder_of(&path)).unwrap();
        let _listener = Listener::bind(&path).unwrap();
        let shortcut = Shortcut::link_to(folder_of(&path)).unwrap();
        let address = shortcut.address(&path);
        UnixStream::connect(&address).await.unwrap();
        drop(shortcut);
        assert!(path.exists() && !address.exists());
    }
}
