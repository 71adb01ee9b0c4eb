//! Makes a JVM's agent answer as ART is documented to, where the two differ. It is not ART.

use std::{collections::HashMap, sync::Mutex};

/// The registers that every method is said to have before its arguments.
const LOCALS: u32 = 3;
const HEADER: usize = 11;

#[derive(Clone, Copy)]
pub struct Art {
    pub api_level: u32,
    pub has_debug_information: bool,
}

/// For each command that is under way: what it is, and any error that it is to get.
type Asked = Mutex<HashMap<u32, ([u8; 2], u16)>>;

fn int(packet: &[u8], at: usize) -> u32 {
    u32::from_be_bytes(packet[at..at + 4].try_into().unwrap())
}

fn text(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_be_bytes(), text.as_bytes()].concat()
}

impl Art {
    fn shift(self) -> u32 {
        if self.api_level >= 28 { LOCALS } else { 0 }
    }

    pub(super) fn command(self, packet: &mut Vec<u8>, asked: &Asked) {
        let (command, mut error) = ([packet[9], packet[10]], 0);
        match command {
            [16, 1 | 2] if !self.has_debug_information && (28..30).contains(&self.api_level) => error = 35,
            // A thread, a frame and a count come first. One value is set at a time.
            [16, 1 | 2] => {
                for at in (HEADER + 20..).step_by(5).take(int(packet, HEADER + 16) as usize) {
                    match int(packet, at).checked_sub(self.shift()) {
                        Some(slot) => packet[at..at + 4].copy_from_slice(&slot.to_be_bytes()),
                        None => error = 35,
                    }
                }
            }
            // ART reports an exception only where it was made. Here none is.
            [15, 1] if packet[HEADER] == 4 => packet.iter_mut().rev().take(2).for_each(|flag| *flag = 0),
            [6, 2] if !self.has_debug_information => error = 101,
            [11, 14] if self.api_level < 30 => error = 99,
            _ => {}
        }
        if error != 0 {
            // Something harmless, to have a reply to change.
            packet.splice(9.., [1, 7]);
        }
        asked.lock().unwrap().insert(int(packet, 4), (command, error));
    }

    pub(super) fn reply(self, packet: &mut Vec<u8>, asked: &Asked) {
        let is_a_reply = packet[8] == 0x80;
        let question = is_a_reply.then(|| asked.lock().unwrap().remove(&int(packet, 4))).flatten();
        match question.filter(|_| packet[9..HEADER] == [0, 0]) {
            Some((_, error @ 1..)) => drop(packet.splice(9.., error.to_be_bytes())),
            Some(([1, 1], _)) => {
                let agent = if self.api_level >= 28 {
                    "Java Debug Wire Protocol (Reference Implementation)"
                } else {
                    "Android Runtime 2.1.0"
                };
                packet
                    .splice(HEADER.., [text(agent), vec![0, 0, 0, 1, 0, 0, 0, 6], text("0"), text("Dalvik")].concat());
            }
            Some(([1, 17], _)) if self.api_level < 30 => packet[HEADER + 20] = 0,
            Some(([6, 2], _)) => {
                let mut at = HEADER + 8;
                while at < packet.len() {
                    // A code index, a name, a signature and a length come before each slot.
                    at += 8;
                    (0..2).for_each(|_| at += 4 + int(packet, at) as usize);
                    let slot = int(packet, at + 4) + self.shift();
                    packet[at + 4..at + 8].copy_from_slice(&slot.to_be_bytes());
                    at += 8;
                }
            }
            _ => {}
        }
    }
}
