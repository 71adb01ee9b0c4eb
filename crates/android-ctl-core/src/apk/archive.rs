//! Reading a zip file within limits.

use std::{
    fmt,
    fs::{self, File},
    io::{self, BufReader, BufWriter, Read, Seek, Write},
    path::Path,
};

use android_ctl_support::text::{excerpt, quoted};
use zip::ZipArchive;

use super::Part;
use crate::types::{Code, Error, Result};

const MIB: u64 = 1 << 20;
const LARGEST_IN_MEMORY: u64 = 8 * MIB;
const MOST_UNPACKED: u64 = 16 * 1024 * MIB;
/// APKs shrink to a third or so. Only a zip bomb comes near this.
const MOST_GROWTH: u64 = 100;
const ALWAYS_ALLOWED: u64 = 64 * MIB;

/// The name that error messages give to a file, or to a member of an archive.
#[derive(Clone)]
pub struct Origin(pub String);

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Origin {
    /// An invalid-input error. `why` continues a sentence that starts with this name, as in "is empty".
    pub fn refusal(&self, why: &str) -> Error {
        Error::invalid(format!("{self} {why}"))
    }

    pub(super) fn damaged(&self, why: &str) -> Error {
        self.refusal(why).with_hint("give an APK, or an .apks, .xapk or unencrypted .apkm; build or download it again")
    }

    pub(super) fn incompatible(&self, why: &str) -> Error {
        Error::new(Code::Unsupported, format!("{self} {why}")).with_hint("get a build of the app for this device")
    }

    /// The name of a member of this archive.
    pub fn member(&self, name: &str) -> Self {
        Self(format!("{} in {self}", excerpt(name)))
    }

    fn unreadable(&self, cause: &dyn fmt::Display) -> Error {
        self.damaged(&format!("cannot be unpacked: {}", excerpt(&cause.to_string())))
    }

    fn io(&self, cause: &io::Error) -> Error {
        Error::new(Code::Io, format!("cannot read or unpack {self}: {cause}"))
    }
}

/// An open zip file: an APK, or an archive of APKs.
pub struct Archive {
    /// Its name in error messages.
    pub origin: Origin,
    zip: ZipArchive<BufReader<File>>,
    size: u64,
}

impl Archive {
    /// Opens a file. Fails if it is not a complete zip file.
    pub fn open(path: &Path) -> Result<Self> {
        let origin = Origin(quoted(&path.to_string_lossy()));
        // Check the type first, because opening a pipe would wait for a writer.
        let found = fs::metadata(path).map_err(|cause| Error::io("read", path, &cause))?;
        if !found.is_file() {
            let why = if found.is_dir() { "is a folder" } else { "is not a regular file" };
            return Err(origin.refusal(why).with_hint("name the APK files themselves"));
        }
        Self::new(origin, File::open(path).map_err(|cause| Error::io("read", path, &cause))?, found.len())
    }

    pub(crate) fn new(origin: Origin, mut file: File, size: u64) -> Result<Self> {
        let mut magic = Vec::new();
        (&mut file).take(2).read_to_end(&mut magic).map_err(|cause| origin.io(&cause))?;
        if magic != b"PK" {
            return Err(origin.damaged(if size == 0 { "is empty" } else { "is not a zip file, as every APK is" }));
        }
        match ZipArchive::new(BufReader::new(file)) {
            // In an archive that is cut off, the last index found is that of an APK inside it, at some offset.
            Ok(zip) if zip.offset() == 0 => Ok(Self { origin, zip, size }),
            _ => Err(origin.damaged("is cut off or damaged")),
        }
    }

    /// Whether it has a member of this name.
    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    /// The names of its members.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.zip.file_names().flatten().map(String::from)
    }

    /// Unpacks a small member, such as a manifest. Fails if it is over 8 MiB.
    pub fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        self.read_up_to(name, LARGEST_IN_MEMORY)
    }

    /// Unpacks a member. Fails if it is over `limit` bytes.
    pub fn read_up_to(&mut self, name: &str, limit: u64) -> Result<Vec<u8>> {
        if self.size_of(name)? > limit {
            return Err(self.origin.member(name).damaged(&format!("is over the limit of {} MiB", limit / MIB)));
        }
        self.check_unpacked_size([name.to_owned()].iter())?;
        let mut bytes = Vec::new();
        self.copy(name, &mut bytes)?;
        Ok(bytes)
    }

    /// Fails if these members would unpack to far more than the archive's own size, as a zip bomb does.
    pub fn check_unpacked_size<'a>(&self, names: impl Iterator<Item = &'a String>) -> Result<()> {
        let mut total = 0_u64;
        for name in names {
            total = total.saturating_add(self.size_of(name)?);
        }
        if total > self.size.saturating_mul(MOST_GROWTH).clamp(ALWAYS_ALLOWED, MOST_UNPACKED) {
            let why =
                format!("unpacks to {} MiB, over the limit of 16 GiB or {MOST_GROWTH} times its size", total / MIB);
            return Err(self.origin.refusal(&why).with_hint("if you trust it, unzip it and name the APKs"));
        }
        Ok(())
    }

    /// A member as a temporary file at offset 0, with its size.
    pub(super) fn unpack(&mut self, name: &str) -> Result<(File, u64)> {
        let mut file = tempfile::tempfile().map_err(|cause| self.origin.io(&cause))?;
        let size = self.copy(name, &mut BufWriter::with_capacity(MIB as usize, &mut file))?;
        file.rewind().map_err(|cause| self.origin.io(&cause))?;
        Ok((file, size))
    }

    pub(super) fn inner(&mut self, name: &str) -> Result<Self> {
        let (file, size) = self.unpack(name)?;
        Self::new(self.origin.member(name), file, size)
    }

    /// Returns the underlying file, and the offset of its central directory.
    pub fn into_file(self) -> (File, u64) {
        let index = self.zip.central_directory_start();
        (self.zip.into_inner().into_inner(), index)
    }

    pub(super) fn into_part(self, name: String) -> Result<Part> {
        let mut file = self.zip.into_inner().into_inner();
        file.rewind().map_err(|cause| self.origin.io(&cause))?;
        Ok(Part { name, size: self.size, file })
    }

    fn size_of(&self, name: &str) -> Result<u64> {
        self.sizes(name).map(|(unpacked, _)| unpacked)
    }

    /// A member's unpacked size and its compressed size, in bytes.
    pub fn sizes(&self, name: &str) -> Result<(u64, u64)> {
        let entry = self.zip.index_for_name(name).and_then(|index| self.zip.by_index_data(index).ok());
        let sizes = entry.map(|entry| (entry.size(), entry.compressed_size()));
        sizes.ok_or_else(|| self.origin.member(name).damaged("is missing"))
    }

    fn copy(&mut self, name: &str, to: &mut impl Write) -> Result<u64> {
        let origin = self.origin.member(name);
        let member = self.zip.by_name(name).map_err(|cause| origin.unreadable(&cause))?;
        let stated = member.size();
        // The limits were checked against the stated size. Asking for one more byte also checks the checksum.
        match io::copy(&mut member.take(stated.saturating_add(1)), to).and_then(|size| to.flush().map(|()| size)) {
            Ok(size) if size == stated => Ok(size),
            Ok(_) => Err(origin.damaged("is not of the size that the archive states")),
            Err(cause) if cause.raw_os_error().is_some() => Err(origin.io(&cause)),
            Err(cause) => Err(origin.unreadable(&cause)),
        }
    }
}
