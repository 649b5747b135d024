"""Learning topics and property profiles from documents."""
