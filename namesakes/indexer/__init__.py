"""From files to resolved records."""
