"""Search that knows which one you mean."""
