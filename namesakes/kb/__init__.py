"""Knowledge bases: building and look-up."""
