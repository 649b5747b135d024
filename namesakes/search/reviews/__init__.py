"""What a set of reviews likes and dislikes, aspect by aspect."""
