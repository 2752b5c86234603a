"""The menus, toolbar, banner and status bar."""
