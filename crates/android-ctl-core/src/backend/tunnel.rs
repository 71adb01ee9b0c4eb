//! A forwarded port.

use crate::types::{choice, record};

choice! {
    /// Which side of a [`Tunnel`] listens.
    TunnelDirection {
        /// This computer listens, and the device is called.
        Forward,
        /// The device listens, and this computer is called.
        Reverse,
    }
}

record! {
    /// A socket that leads to one on the other side. Each end is written as adb writes it, such as `tcp:8080`.
    #[derive(serde::Deserialize)]
    Tunnel {
        /// Which side listens.
        direction: TunnelDirection,
        /// The end that listens.
        from: String,
        /// The end that is called.
        to: String,
    }
}

impl Tunnel {
    /// A tunnel between two ends.
    pub fn new(direction: TunnelDirection, from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { direction, from: from.into(), to: to.into() }
    }
}
