"""The pages. Each view reads its parameters, asks the index and fills a template."""
