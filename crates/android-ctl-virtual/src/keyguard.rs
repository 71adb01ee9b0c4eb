//! Sleeping, waking and the lock screen.

use crate::{
    phone::Phone,
    view::{Column, View},
};

impl Phone {
    pub(crate) fn wake(&mut self) {
        self.asleep = false;
        self.log_event("screen_toggled", "1");
    }

    pub(crate) fn fall_asleep(&mut self) {
        if !self.asleep {
            self.log_event("screen_toggled", "0");
        }
        self.asleep = true;
        self.locked = !self.model.television;
        self.keyboard = false;
        self.pin_pad = None;
    }

    pub(crate) fn dismiss_keyguard(&mut self) {
        if self.asleep || !self.locked {
            return;
        }
        if self.model.pin.is_some() {
            self.pin_pad.get_or_insert_default();
        } else {
            self.locked = false;
        }
    }

    pub(crate) fn submit_pin(&mut self) {
        self.locked = self.pin_pad != self.model.pin.map(|pin| pin.to_string());
        self.pin_pad = self.locked.then(String::new);
    }

    pub(crate) fn lock_screen(&self) -> View {
        let mut column = Column::new(self, self.app_area());
        column.title(if self.pin_pad.is_some() { "Enter your PIN" } else { "Locked" });
        match &self.pin_pad {
            Some(typed) => column.text("pinEntry", &"•".repeat(typed.len())),
            None => column.text("hint", "Swipe up to open"),
        };
        column.finish(self.display())
    }
}
