"""Entries from Wikimedia's dumps: read into a work database, then counted and joined there."""
