"""The dashboard's pages: a module or folder for each entry of the menu."""
