//! A phone whose `screencap` answers at once, with a frame that is as hard to compress as a photograph.

use android_ctl_core::{
    Result,
    backend::{Command, DeviceBackend, Identity, Output},
};
use android_ctl_virtual::VirtualPhone;

const SIZE: [u32; 2] = [1080, 2400];

pub(crate) struct Camera {
    phone: VirtualPhone,
    frame: Vec<u8>,
}

impl Camera {
    pub(crate) fn new() -> Self {
        let pixel = |at: u32| at.wrapping_mul(2_654_435_761).rotate_left(at % 13) | 0xff00_0000;
        let words = [SIZE[0], SIZE[1], 1, 1].into_iter().chain((0..SIZE[0] * SIZE[1]).map(pixel));
        Self { phone: VirtualPhone::default(), frame: words.flat_map(u32::to_le_bytes).collect() }
    }
}

#[async_trait::async_trait]
impl DeviceBackend for Camera {
    fn identity(&self) -> Identity {
        Identity::new("camera", "camera")
    }

    async fn run(&self, command: &Command) -> Result<Output> {
        match *command == Command::new("screencap") {
            true => Ok(Output::new(self.frame.clone(), "", 0)),
            false => self.phone.run(command).await,
        }
    }
}
