"""Chat services: a catalogue row per service, a module per wire format, and the judge that calls them."""
