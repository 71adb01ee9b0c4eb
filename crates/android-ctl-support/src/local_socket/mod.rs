//! A connection between two processes of one user: a Unix socket, or on Windows a named pipe.
//!
//! Both are found by the path of a file, whose folder must exist. Deleting the file makes room for another listener.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use tokio::io::{AsyncRead, AsyncWrite};

#[cfg(unix)]
pub use self::unix::{Listener, connect};
#[cfg(windows)]
pub use self::windows::{Listener, connect};

/// Either end of a connection.
pub type Stream = Box<dyn Duplex>;

/// Bytes in both directions.
pub trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

#[cfg(test)]
mod tests {
    use std::{fs, io::ErrorKind, path::Path};

    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    async fn carries_a_byte(listener: &Listener, path: &Path) {
        let (mut server, mut client) = tokio::try_join!(listener.accept(), connect(path)).unwrap();
        client.write_u8(7).await.unwrap();
        assert_eq!(server.read_u8().await.unwrap(), 7);
    }

    #[tokio::test]
    async fn a_listener_removes_its_own_file_and_not_its_successors() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("socket");
        let first = Listener::bind(&path).unwrap();
        fs::remove_file(&path).unwrap();
        let second = Listener::bind(&path).unwrap();
        drop(first);
        carries_a_byte(&second, &path).await;
        drop(second);
        assert_eq!(connect(&path).await.err().unwrap().kind(), ErrorKind::NotFound);
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn a_long_path_works_and_its_removal_is_noticed() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("long".repeat(40)).join("socket");
        fs::create_dir(path.parent().unwrap()).unwrap();
        let listener = Listener::bind(&path).unwrap();
        carries_a_byte(&listener, &path).await;
        tokio::join!(listener.removed(), async { root.close().unwrap() });
        assert!(!path.exists());
    }
}
