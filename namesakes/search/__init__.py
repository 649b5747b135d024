"""From a query to choices, hits and previews."""
