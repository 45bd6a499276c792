"""Results as JUnit, Markdown and HTML, and pictures."""
