"""Rebuilds the shipped models."""
