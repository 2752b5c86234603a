"""Opening, saving, exporting and recovering documents."""
