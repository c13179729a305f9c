"""This package makes requests to Discord, keeps them within its limits, and retries them."""
