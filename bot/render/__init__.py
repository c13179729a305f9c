"""This layer turns views and events into cards and files. It sees no table and changes nothing."""
