"""Results as text, tables, code and workbooks."""
