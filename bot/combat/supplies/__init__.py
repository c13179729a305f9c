"""A supply is anything that a sheet counts: an item, or the uses of an ability or a weapon."""
