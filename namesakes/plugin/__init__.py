"""Ways into other systems."""
