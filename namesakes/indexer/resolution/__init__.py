"""Gives every chain an entity, a block of names at a time."""
