//! A way into the JDWP client, for the target in `fuzz/`.

use android_ctl_core::{Result, backend::Process, blocking};

use super::{Attachment, Callee, Holder, Location, Vm};

/// Attaches, asks the question of that number, and returns whether its answer made sense.
pub async fn ask(socket: Process, question: u8) -> Result<bool> {
    let attachment = Attachment::open(socket).await?;
    blocking(move || Ok(ask_of(&attachment, question))).await
}

/// One for each shape of reply.
fn ask_of(vm: &Vm, question: u8) -> bool {
    let method = Location { kind: 1, class: 1, method: 1, index: 0 };
    match question % 12 {
        0 => vm.loaded_classes("La;").is_ok(),
        1 => vm.string(1).is_ok(),
        2 => vm.methods(1).is_ok(),
        3 => vm.interfaces(1).is_ok(),
        4 => vm.variables(method).is_ok(),
        5 => vm.bytecodes(method).is_ok(),
        6 => vm.class_of(1).is_ok(),
        7 => vm.get(Holder::Object(1), &[1]).is_ok(),
        8 => vm.invoke(1, Callee::Static, method, &[]).is_ok(),
        9 => vm.items(1, 0, 1).is_ok(),
        10 => vm.frames(1, 1).is_ok(),
        _ => vm.new_array(1, 1).is_ok(),
    }
}
