"""What comes from outside the code: settings, users' files, and the gadget's built files."""
