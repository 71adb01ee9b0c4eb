//! Smali, the text form of dex code, as the smali tool reads it.

mod assemble;
mod class;
mod disassemble;
mod folder;
mod method;
mod printer;

pub use self::{
    assemble::{Assembled, SmaliAssemble},
    disassemble::{Disassembly, SmaliDisassemble},
};
