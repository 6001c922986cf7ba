"""Installing the gadget and its runtimes, and finding what is wrong with a set-up."""
