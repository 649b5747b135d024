"""What can be said of one document alone: chains, contexts, topics, links."""
