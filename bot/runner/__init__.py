"""Running an action: the one path that commands, buttons, forms and timers all take."""
