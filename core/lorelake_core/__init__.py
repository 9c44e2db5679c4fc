"""Plain typed functions over books and maps. Nothing here knows of Dagster or of the lake."""
