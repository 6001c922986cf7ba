"""What the gadget and the app both write: wiki markup, messages, and the log of checks."""
