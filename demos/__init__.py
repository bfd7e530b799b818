"""The demos: a folder per chapter and a file per demo. Files that start with `_` are shared by siblings."""
