//! Encoded pictures.

use std::{fmt, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Size;

/// How a picture is encoded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ImageFormat {
    /// Exact.
    Png,
    /// Small.
    #[serde(alias = "jpg")]
    Jpeg,
}

impl ImageFormat {
    /// Its media type, such as `image/png`.
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
        }
    }
}

/// An encoded picture. Its bytes are not part of the JSON envelope.
#[derive(Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Image {
    /// How it is encoded.
    pub format: ImageFormat,
    /// Its size in pixels.
    pub size: Size,
    #[serde(skip)]
    pub(crate) bytes: Arc<[u8]>,
}

impl Image {
    /// The content of its file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} {}, {} bytes)", self.size, self.format.media_type(), self.bytes.len())
    }
}

/// One picture of a stream.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Frame {
    /// Counting from 1.
    pub number: u64,
    /// The size of the display, of which it shows all.
    pub display: Size,
    /// The picture.
    pub image: Image,
    /// The content of its file, in Base64.
    pub base64: String,
}
