"""Tables of named columns, and the file readers that build them."""
