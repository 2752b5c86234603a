"""The document model: the table, its edits and the fit configurations."""
